use ir_analyzer_syntax::{Interner, TokenKind, Type};

use super::Rule::{self, Complete};
use super::shared::infer_type;
use crate::Signature;

pub(super) const RULES: &[Rule] = &[
    Complete("apply_func", apply_function),
    Complete("array.broadcast", |op, interner| array(op, interner, "result", "value")),
    Complete("array.select", |op, interner| array(op, interner, "array", "result")),
    Complete("array.store", |op, interner| array(op, interner, "array", "value")),
    Complete("bv.concat", concatenate),
    Complete("bv.repeat", repeat),
];

/// `!smt.func<(arguments) result>`
fn apply_function(op: &mut Signature, interner: &Interner) {
    let result = interner.parse_parameters(op.ty("func"), "smt.func", |cursor| {
        cursor.list(TokenKind::LParen, |cursor| cursor.ty())?;
        cursor.ty()
    });
    infer_type(op, "result", result);
}

/// `!smt.array<[index -> element]>`
fn array(op: &mut Signature, interner: &Interner, array: &str, element: &str) {
    let types = interner.parse_parameters(op.ty(array), "smt.array", |cursor| {
        cursor.expect(TokenKind::LBracket)?;
        let index = cursor.ty()?;
        cursor.expect(TokenKind::Arrow)?;
        Ok((index, cursor.ty()?))
    });
    infer_type(op, "index", types.map(|(index, _)| index));
    infer_type(op, element, types.map(|(_, element)| element));
}

fn concatenate(op: &mut Signature, interner: &Interner) {
    let widths = width(interner, op.ty("lhs")).zip(width(interner, op.ty("rhs")));
    infer_type(op, "result", widths.and_then(|(left, right)| bit_vector(interner, left + right)));
}

fn repeat(op: &mut Signature, interner: &Interner) {
    let count = op.attribute(interner, "count").and_then(|count| interner.integer(count));
    let factors = count.zip(width(interner, op.ty("input")));
    infer_type(op, "result", factors.and_then(|(count, width)| bit_vector(interner, count.checked_mul(width)?)));
}

fn width(interner: &Interner, ty: Type) -> Option<i128> {
    interner.parse_parameters(ty, "smt.bv", |cursor| cursor.integer()).map(i128::from)
}

fn bit_vector(interner: &Interner, width: i128) -> Option<Type> {
    interner.parse_type(&format!("!smt.bv<{width}>"))
}
