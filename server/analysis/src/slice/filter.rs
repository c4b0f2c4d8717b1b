//! Which operations a slice may pass through, by name.

use ir_analyzer_dialects::matches;
use ir_analyzer_ir::Document;

use super::Member;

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

    /// What has no statement has no name to go by, and always passes.
    pub(super) fn admits(&self, document: &Document, member: Member) -> bool {
        if self.wanted.is_empty() && self.unwanted.is_empty() || !member.is_listed(document) {
            return true;
        }
        let name = member.operation().map_or("phi", |op| document.body(member.body()).operation_name(op));
        let fits = |pattern: &String| matches(pattern, name);
        (self.wanted.is_empty() || self.wanted.iter().any(fits)) && !self.unwanted.iter().any(fits)
    }
}
