use ir_analyzer_syntax::{AttrData, Interner, Signedness, Type, TypeData};

use super::Rule::{self, Complete, Verify};
use super::Verdict;
use super::shared::{casts_index, check_widths, narrows, set_type, widens};
use crate::{Form, Problem, Signature};

pub(super) const RULES: &[Rule] = &[
    Complete("select", select),
    Verify("constant", constant),
    Verify("extf extsi extui", widens),
    Verify("truncf trunci", narrows),
    Verify("index_cast index_castui", casts_index),
    Verify("bitcast", |op, interner| check_widths(op, interner, "the widths must be equal", |from, to| from == to)),
];

fn constant(op: &Signature, interner: &Interner) -> Verdict {
    let value = op.attribute(interner, "value").map(|value| interner.attr_data(value));
    if matches!(
        value,
        Some(AttrData::String(_) | AttrData::Array(_) | AttrData::Type(_) | AttrData::Unit | AttrData::SymbolRef(_))
    ) {
        return Err(Problem::invalid("needs an integer, a float or elements for its value"));
    }
    match interner.type_data(op.ty("result")) {
        TypeData::Integer { signedness: Signedness::Signed | Signedness::Unsigned, .. } => {
            Err(Problem::mismatch("needs a signless integer type"))
        }
        _ => Ok(()),
    }
}

/// The format takes the first type for the condition's. If it is the only one, it is that of everything else.
fn select(op: &mut Signature, _: &Interner) {
    if op.form == Form::Custom && op.ty("result") == Type::UNKNOWN {
        let ty = op.ty("condition");
        set_type(op, "condition", Type::I1);
        ["true_value", "false_value", "result"].into_iter().for_each(|group| set_type(op, group, ty));
    }
}
