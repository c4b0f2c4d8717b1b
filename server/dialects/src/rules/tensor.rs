use super::Rule::{self, Verify};
use super::shapes::{check_ranks, check_slice, collapses, expands};

pub(super) const RULES: &[Rule] = &[
    Verify("collapse_shape", collapses),
    Verify("expand_shape", expands),
    Verify("extract_slice", |op, interner| check_slice(op, interner, "source", "result")),
    Verify("insert_slice parallel_insert_slice", |op, interner| check_slice(op, interner, "dest", "source")),
    Verify("pad", |op, interner| check_ranks(op, interner, "source", &["low", "high"])),
];
