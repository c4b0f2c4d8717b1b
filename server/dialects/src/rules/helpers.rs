//! What the hooks of several dialects share.

use ir_analyzer_syntax::{Interner, Type, TypeData};

use super::Verdict;
use crate::{Problem, Signature, Slot};

/// Gives every value of the operand or result group `name` the type `ty`.
pub(super) fn set_type(op: &mut Signature, name: &str, ty: Type) {
    let Some(slot) = op.def.as_ref().and_then(|def| def.slot(name)) else { return };
    let range = op.slot_range(slot);
    let types = if matches!(slot, Slot::Operand(_)) { &mut op.operand_types } else { &mut op.result_types };
    range.and_then(|range| types.get_mut(range)).unwrap_or_default().fill(ty);
}

/// Replaces the results of an operation that has one group of them.
pub(super) fn set_results(op: &mut Signature, types: impl IntoIterator<Item = Type>) {
    op.result_types = types.into_iter().collect();
    op.result_ends = Some([op.result_types.len() as u32].into_iter().collect());
}

pub(super) fn integers(op: &Signature, interner: &Interner, attribute: &str) -> Option<Vec<i64>> {
    interner.integers(op.attribute(interner, attribute)?)
}

/// The types of the first operand and the first result, if both are builtin types.
fn cast_types(op: &Signature, interner: &Interner) -> Option<(Type, Type)> {
    let is_builtin = |ty: &&Type| {
        !matches!(interner.type_data(interner.element_type(**ty)), TypeData::Unknown | TypeData::Dialect(_))
    };
    Some((*op.operand_types.first().filter(is_builtin)?, *op.result_types.first().filter(is_builtin)?))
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

/// Rejects a cast unless `allows` holds for the widths of the operand's and the result's elements.
pub(super) fn check_widths(op: &Signature, interner: &Interner, rule: &str, allows: fn(u32, u32) -> bool) -> Verdict {
    check_cast(op, interner, rule, |from, to| {
        interner.bit_width(from).zip(interner.bit_width(to)).is_none_or(|(from, to)| allows(from, to))
    })
}

pub(super) fn widens(op: &Signature, interner: &Interner) -> Verdict {
    check_widths(op, interner, "the result must be wider", |from, to| from < to)
}

pub(super) fn narrows(op: &Signature, interner: &Interner) -> Verdict {
    check_widths(op, interner, "the result must be narrower", |from, to| from > to)
}

pub(super) fn casts_index(op: &Signature, interner: &Interner) -> Verdict {
    check_cast(op, interner, "exactly one of them must be index", |from, to| {
        (from == Type::INDEX) != (to == Type::INDEX)
    })
}

/// Gives the values of the group `name` the type `ty`, if the text left theirs out.
pub(super) fn infer_type(op: &mut Signature, name: &str, ty: Option<Type>) {
    if let Some(ty) = ty.filter(|_| op.ty(name) == Type::UNKNOWN) {
        set_type(op, name, ty);
    }
}

/// The type that the attribute `name` holds.
pub(super) fn held_type(op: &Signature, interner: &Interner, name: &str) -> Option<Type> {
    match interner.attr_data(op.attribute(interner, name)?) {
        ir_analyzer_syntax::AttrData::Type(ty) => Some(*ty),
        _ => None,
    }
}

/// Type `index` of the types in `!dialect.name<A, B, ...>`.
pub(super) fn type_parameter(interner: &Interner, ty: Type, name: &str, index: usize) -> Option<Type> {
    interner.parse_parameters(ty, name, |cursor| {
        for _ in 0..index {
            cursor.ty()?;
            cursor.bump();
        }
        cursor.ty()
    })
}

/// Rejects the group `name` unless it has the type `expected`, if that is known. `source` says where that comes from.
pub(super) fn require_type(
    op: &Signature,
    interner: &Interner,
    name: &str,
    expected: Option<Type>,
    source: &str,
) -> Verdict {
    match expected.filter(|&expected| interner.types_differ(op.ty(name), expected)) {
        Some(expected) => {
            let (expected, found) = (interner.brief_type(expected), interner.brief_type(op.ty(name)));
            Err(Problem::mismatch(format!("needs `{name}` to be `{expected}` to match {source}, but it is `{found}`")))
        }
        None => Ok(()),
    }
}
