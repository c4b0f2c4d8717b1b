//! Float operations and casts that several dialects share.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::integers::shared_rows;
use super::laws::Law::*;
use super::laws::Special::*;
use super::options::Options;
use super::rule::Row;
use super::rule::Rule::*;
use crate::constant::{Constant, Float, Int, Rounding, Scalar};

shared_rows! {
    neg: Float1(Float::negated), [];
    add: Scalars(|operands, _, options| nearest(operands, options, Float::plus)), [Neutral(NegativeZero)];
    sub: Scalars(|operands, _, options| nearest(operands, options, Float::minus)), [RightNeutral(Zero)];
    mul: Scalars(|operands, _, options| nearest(operands, options, Float::times)), [Neutral(One)];
    div: Scalars(|operands, _, options| nearest(operands, options, Float::divided_by)), [RightNeutral(One)];
    rem: Float2(Float::remainder), [];
    maximum: Float2(|a, b| Some(extreme(a, b, Ordering::Greater))), [Idempotent];
    minimum: Float2(|a, b| Some(extreme(a, b, Ordering::Less))), [Idempotent];
    max_number: Float2(|a, b| extreme_number(a, b, Ordering::Greater)), [Idempotent];
    min_number: Float2(|a, b| extreme_number(a, b, Ordering::Less)), [Idempotent];
    compare: Scalars(|operands, _, options| {
        let (a, b) = pair(operands)?;
        Some(options.predicate?.holds(a.compare(b)).into())
    }), [];
    convert: Scalars(|operands, to, options| {
        Some(only(operands)?.as_float()?.convert(to.float_kind()?, options.rounding)?.into())
    }), [];
    from_signed: Scalars(|operands, to, _| from_integer(only(operands)?.as_int()?.signed(), to)), [];
    from_unsigned: Scalars(|operands, to, options| {
        let int = only(operands)?.as_int().filter(|int| !(options.non_negative && int.is_negative()))?;
        from_integer(int.unsigned().into(), to)
    }), [];
    to_signed: Scalars(|operands, to, _| to_integer(only(operands)?, to, Int::signed)), [];
    to_unsigned: Scalars(|operands, to, _| to_integer(only(operands)?, to, |int| int.unsigned().into())), [];
    bitcast: Scalars(|operands, to, _| Constant::from_bits(to, only(operands)?.bits()?)), [Cast];
}

fn only<'a>(operands: &[&'a Constant]) -> Option<&'a Constant> {
    if let [operand] = operands { Some(operand) } else { None }
}

fn pair(operands: &[&Constant]) -> Option<(Float, Float)> {
    match operands {
        [Constant::Float(a), Constant::Float(b)] if a.kind() == b.kind() => Some((*a, *b)),
        _ => None,
    }
}

/// Arithmetic folds only under the default rounding mode.
fn nearest(operands: &[&Constant], options: Options, compute: fn(Float, Float) -> Option<Float>) -> Option<Constant> {
    let (a, b) = pair(operands).filter(|_| options.rounding == Rounding::NearestEven)?;
    compute(a, b).map(Constant::Float)
}

/// A NaN wins, and -0.0 is less than +0.0.
fn extreme(a: Float, b: Float, wanted: Ordering) -> Float {
    let ordering = a.compare(b).map(|ordering| ordering.then(b.is_negative().cmp(&a.is_negative())));
    Float::first_nan(&[a, b]).unwrap_or(if ordering == Some(wanted) { a } else { b })
}

/// A quiet NaN loses. Targets differ on a signalling one, and on which of two zeros they pick.
fn extreme_number(a: Float, b: Float, wanted: Ordering) -> Option<Float> {
    match a.compare(b) {
        None if a.is_signalling() || b.is_signalling() => None,
        None => Some(if a.is_nan() { b } else { a }),
        Some(Ordering::Equal) => (a == b).then_some(a),
        Some(ordering) => Some(if ordering == wanted { a } else { b }),
    }
}

fn from_integer(value: BigInt, to: Scalar) -> Option<Constant> {
    Float::from_integer(to.float_kind()?, value).map(Constant::Float)
}

/// Poison unless `read` gives the truncated value back.
fn to_integer(operand: &Constant, to: Scalar, read: fn(&Int) -> BigInt) -> Option<Constant> {
    let value = operand.as_float()?.truncated()?;
    let int = Int::from_signed(to.width(), value.clone());
    (read(&int) == value).then(|| int.into())
}
