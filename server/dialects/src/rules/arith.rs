use ir_analyzer_syntax::{Interner, Type};

use super::Rule::{self, Complete, Verify};
use super::helpers::{casts_index, check_widths, narrows, set_type, widens};
use crate::{Form, Signature};

pub(super) const RULES: &[Rule] = &[
    Complete("select", select),
    Verify("extf extsi extui", widens),
    Verify("truncf trunci", narrows),
    Verify("index_cast index_castui", casts_index),
    Verify("bitcast", |op, interner| check_widths(op, interner, "the widths must be equal", |from, to| from == to)),
];

/// The format takes the first type for the condition's. If it is the only one, it is that of everything else.
fn select(op: &mut Signature, _: &Interner) {
    if op.form == Form::Custom && op.ty("result") == Type::UNKNOWN {
        let ty = op.ty("condition");
        set_type(op, "condition", Type::I1);
        ["true_value", "false_value", "result"].into_iter().for_each(|group| set_type(op, group, ty));
    }
}
