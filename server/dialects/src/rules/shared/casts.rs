//! Checks on casts between builtin types.

use ir_analyzer_syntax::{Interner, Type, TypeData};

use crate::definition::Verdict;
use crate::{Problem, Signature};

pub(crate) fn widens(op: &Signature, interner: &Interner) -> Verdict {
    check_widths(op, interner, "the result must be wider", |from, to| from < to)
}

pub(crate) fn narrows(op: &Signature, interner: &Interner) -> Verdict {
    check_widths(op, interner, "the result must be narrower", |from, to| from > to)
}

pub(crate) fn casts_index(op: &Signature, interner: &Interner) -> Verdict {
    check_cast(op, interner, "exactly one of them must be index", |from, to| {
        (from == Type::INDEX) != (to == Type::INDEX)
    })
}

/// Rejects a cast unless `allows` holds for the widths of the operand's and the result's elements.
pub(crate) fn check_widths(op: &Signature, interner: &Interner, rule: &str, allows: fn(u32, u32) -> bool) -> Verdict {
    check_cast(op, interner, rule, |from, to| {
        interner.bit_width(from).zip(interner.bit_width(to)).is_none_or(|(from, to)| allows(from, to))
    })
}

/// Rejects a cast between builtin types unless `allows` holds for their element types. `rule` says what it needs.
fn check_cast(op: &Signature, interner: &Interner, rule: &str, allows: impl Fn(Type, Type) -> bool) -> Verdict {
    match cast_types(op, interner) {
        Some((from, to)) if !allows(interner.element_type(from), interner.element_type(to)) => {
            let (from, to) = (interner.brief_type(from), interner.brief_type(to));
            Err(Problem::mismatch(format!("cannot turn {from} into {to}: {rule}")))
        }
        _ => Ok(()),
    }
}

/// The types of the first operand and the first result, if both are builtin types.
fn cast_types(op: &Signature, interner: &Interner) -> Option<(Type, Type)> {
    let is_builtin = |ty: &&Type| {
        !matches!(interner.type_data(interner.element_type(**ty)), TypeData::Unknown | TypeData::Dialect(_))
    };
    Some((*op.operand_types.first().filter(is_builtin)?, *op.result_types.first().filter(is_builtin)?))
}
