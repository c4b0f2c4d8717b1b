//! The predicates of integer and float comparisons.

use std::cmp::Ordering;

/// The outcomes for which a comparison holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Predicate {
    /// Starts with `u`: unsigned for integers, and true of NaN for floats.
    pub unsigned: bool,
    less: bool,
    equal: bool,
    greater: bool,
}

impl Predicate {
    pub fn parse(keyword: &str) -> Option<Predicate> {
        let keyword = keyword.trim_start_matches('_');
        let (less, equal, greater) = match keyword.strip_prefix(['s', 'u', 'o']).unwrap_or(keyword) {
            "eq" => (false, true, false),
            "ne" => (true, false, true),
            "lt" => (true, false, false),
            "le" => (true, true, false),
            "gt" => (false, false, true),
            "ge" => (false, true, true),
            "rd" | "true" => (true, true, true),
            "no" | "false" => (false, false, false),
            _ => return None,
        };
        Some(Predicate { unsigned: keyword.starts_with('u') || keyword == "true", less, equal, greater })
    }

    pub fn with_signedness(self, unsigned: bool) -> Predicate {
        Predicate { unsigned, ..self }
    }

    /// `None` stands for floats that are unordered.
    pub fn holds(self, ordering: Option<Ordering>) -> bool {
        match ordering {
            Some(Ordering::Less) => self.less,
            Some(Ordering::Equal) => self.equal,
            Some(Ordering::Greater) => self.greater,
            None => self.unsigned,
        }
    }
}
