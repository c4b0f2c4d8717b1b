use super::Rule::{self, Complete};
use crate::Effects;

pub(super) const RULES: &[Rule] = &[Complete("compreg compreg.ce shiftreg clock_gate", |op, interner| {
    if op.attribute(interner, "inner_sym").is_none() {
        op.effects = Effects::empty();
    }
})];
