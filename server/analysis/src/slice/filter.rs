//! Which operations a slice may pass through, by name.

use ir_analyzer_dialects::matches;
use ir_analyzer_ir::{BodyRef, Operation};

/// The default admits every operation.
#[derive(Clone, Debug, Default)]
pub struct NameFilter {
    wanted: Vec<String>,
    unwanted: Vec<String>,
}

impl NameFilter {
    /// Takes patterns such as `arith.*`. One that starts with `!` rules names out.
    pub fn new(patterns: &[String]) -> NameFilter {
        let mut filter = NameFilter::default();
        for pattern in patterns {
            match pattern.strip_prefix('!') {
                Some(rest) => filter.unwanted.push(rest.to_owned()),
                None => filter.wanted.push(pattern.clone()),
            }
        }
        filter
    }

    pub(super) fn admits(&self, body: BodyRef, op: Operation) -> bool {
        let fits = |pattern: &String| matches(pattern, body.operation_name(op));
        (self.wanted.is_empty() || self.wanted.iter().any(fits)) && !self.unwanted.iter().any(fits)
    }
}
