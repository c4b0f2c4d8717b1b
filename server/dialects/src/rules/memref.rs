use super::Rule::{self, Verify};
use super::shapes::{check_ranks, check_slice, collapses, expands};

pub(super) const RULES: &[Rule] = &[
    Verify("collapse_shape", collapses),
    Verify("expand_shape", expands),
    Verify("reinterpret_cast", |op, interner| check_ranks(op, interner, "result", &["sizes", "strides"])),
    Verify("subview", |op, interner| check_slice(op, interner, "source", "result")),
];
