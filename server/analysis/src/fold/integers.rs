//! Integer operations that several dialects share. Each function makes a row under the name that a dialect gives it.

use ir_analyzer_dialects::Signature;
use ir_analyzer_syntax::Interner;

use super::laws::Law::*;
use super::laws::Special::*;
use super::options::Options;
use super::rule::Row;
use super::rule::Rule::*;
use super::{Folded, elements};
use crate::constant::{Constant, Int};

/// Defines `fn operation(name) -> Row` for each `operation: rule, laws;`.
macro_rules! shared_rows {
    ($($operation:ident: $rule:expr, $laws:expr;)*) => {$(
        pub(super) const fn $operation(name: &'static str) -> Row {
            (name, $rule, &$laws)
        }
    )*};
}
pub(super) use shared_rows;

shared_rows! {
    add: Int2(checked_add), [Neutral(Zero)];
    sub: Int2(checked_sub), [RightNeutral(Zero), Cancels];
    mul: Int2(checked_mul), [Absorbing(Zero), Neutral(One)];
    div_unsigned: Int2(|a, b, options| quotient(a.divide_unsigned(b)?, options)), [RightNeutral(One)];
    div_signed: Int2(|a, b, options| quotient(a.divide_signed(b)?, options)), [RightNeutral(SignedOne)];
    ceil_div_unsigned: Int2(|a, b, _| Some(step_if_inexact(a.divide_unsigned(b)?, 1))), [RightNeutral(One)];
    ceil_div_signed: Int2(|a, b, _| Some(step_if_inexact(a.divide_signed(b)?, 1 - signs_differ(a, b)))),
        [RightNeutral(SignedOne)];
    floor_div_signed: Int2(|a, b, _| Some(step_if_inexact(a.divide_signed(b)?, -signs_differ(a, b)))),
        [RightNeutral(SignedOne)];
    rem_unsigned: Int2(|a, b, _| Some(a.divide_unsigned(b)?.1)), [ZeroBy(One)];
    rem_signed: Int2(|a, b, _| Some(a.divide_signed(b)?.1)), [ZeroBy(SignedOne)];
    and: Int2(|a, b, _| Some(a.and(b))), [Absorbing(Zero), Neutral(AllOnes), Idempotent];
    or: Int2(|a, b, _| Some(a.or(b))), [Absorbing(AllOnes), Neutral(Zero), Idempotent];
    xor: Int2(|a, b, _| Some(a.xor(b))), [Neutral(Zero), Cancels];
    shl: Int2(checked_shl), [RightNeutral(Zero)];
    shr_unsigned: Int2(|a, b, options| Some(a.shr_unsigned(right_shift(a, b, options)?))), [RightNeutral(Zero)];
    shr_signed: Int2(|a, b, options| Some(a.shr_signed(right_shift(a, b, options)?))), [RightNeutral(Zero)];
    max_signed: Int2(|a, b, _| pick(a.cmp_signed(b).is_ge(), a, b)),
        [Absorbing(SignedMax), Neutral(SignedMin), Idempotent];
    min_signed: Int2(|a, b, _| pick(a.cmp_signed(b).is_le(), a, b)),
        [Absorbing(SignedMin), Neutral(SignedMax), Idempotent];
    max_unsigned: Int2(|a, b, _| pick(a.cmp_unsigned(b).is_ge(), a, b)), [Absorbing(AllOnes), Neutral(Zero), Idempotent];
    min_unsigned: Int2(|a, b, _| pick(a.cmp_unsigned(b).is_le(), a, b)), [Absorbing(Zero), Neutral(AllOnes), Idempotent];
    compare: Int2(compare_by_predicate), [Compares];
    resize_signed: Resize(|a, width, _| Some(a.resize_signed(width))), [];
    resize_unsigned: Resize(|a, width, options| {
        (!(options.non_negative && a.is_negative())).then(|| a.resize_unsigned(width))
    }), [];
    truncate: Resize(checked_truncate), [];
    select: Whole(|signature, interner, operands| {
        select_lanes(signature, interner, operands).or_else(|| select_operand(operands))
    }), [Chooses];
}

/// `value`, unless it wrapped in a way that the flags forbid.
fn unless_wrapped(
    value: Int,
    options: Options,
    signed: impl Fn(&Int) -> bool,
    unsigned: impl Fn(&Int) -> bool,
) -> Option<Int> {
    let is_poison = options.no_signed_wrap && signed(&value) || options.no_unsigned_wrap && unsigned(&value);
    (!is_poison).then_some(value)
}

fn checked_add(a: &Int, b: &Int, options: Options) -> Option<Int> {
    let signed = |sum: &Int| sum.cmp_signed(a).is_lt() != b.is_negative();
    unless_wrapped(a.add(b), options, signed, |sum| sum.cmp_unsigned(a).is_lt())
}

fn checked_sub(a: &Int, b: &Int, options: Options) -> Option<Int> {
    let signed = |difference: &Int| difference.cmp_signed(a).is_gt() != b.is_negative();
    unless_wrapped(a.sub(b), options, signed, |_| a.cmp_unsigned(b).is_lt())
}

fn checked_mul(a: &Int, b: &Int, options: Options) -> Option<Int> {
    let signed = |low: &Int| a.mul_high_signed(b) != low.sign_mask();
    unless_wrapped(a.mul(b), options, signed, |_| !a.mul_high_unsigned(b).is_zero())
}

fn checked_shl(a: &Int, b: &Int, options: Options) -> Option<Int> {
    let amount = shift_amount(b)?;
    unless_wrapped(a.shl(amount), options, |x| x.shr_signed(amount) != *a, |x| x.shr_unsigned(amount) != *a)
}

fn checked_truncate(a: &Int, width: u32, options: Options) -> Option<Int> {
    let signed = |low: &Int| low.resize_signed(a.width()) != *a;
    unless_wrapped(a.resize_unsigned(width), options, signed, |low| low.resize_unsigned(a.width()) != *a)
}

pub(super) fn shift_amount(amount: &Int) -> Option<u32> {
    u32::try_from(amount.to_u64()?).ok().filter(|&count| count < amount.width())
}

fn right_shift(a: &Int, b: &Int, options: Options) -> Option<u32> {
    shift_amount(b).filter(|&amount| !options.exact || a.trailing_zeros() >= amount)
}

fn quotient((quotient, remainder): (Int, Int), options: Options) -> Option<Int> {
    (!options.exact || remainder.is_zero()).then_some(quotient)
}

fn step_if_inexact((quotient, remainder): (Int, Int), step: i64) -> Int {
    if remainder.is_zero() { quotient } else { quotient.add(&Int::new(quotient.width(), step)) }
}

fn signs_differ(a: &Int, b: &Int) -> i64 {
    (a.is_negative() != b.is_negative()).into()
}

fn pick(first: bool, a: &Int, b: &Int) -> Option<Int> {
    Some(if first { a } else { b }.clone())
}

fn compare_by_predicate(a: &Int, b: &Int, options: Options) -> Option<Int> {
    let predicate = options.predicate?;
    Some(predicate.holds(Some(if predicate.unsigned { a.cmp_unsigned(b) } else { a.cmp_signed(b) })).into())
}

/// With a condition for each element.
fn select_lanes(signature: &Signature, interner: &Interner, operands: &[Option<&Constant>]) -> Option<Folded> {
    let [Some(Constant::Dense(condition)), Some(if_true), Some(if_false)] = *operands else { return None };
    let element = |at| if condition.get(at)?.as_bool()? { if_true } else { if_false }.lane(at).cloned();
    elements::result(signature, interner)?.generate(element).map(Folded::Constant)
}

fn select_operand(operands: &[Option<&Constant>]) -> Option<Folded> {
    let [condition, if_true, if_false] = *operands else { return None };
    let Some(condition) = condition else {
        let truth = |operand: Option<&Constant>| operand?.uniform()?.as_bool();
        if (truth(if_true), truth(if_false)) == (Some(true), Some(false)) {
            return Some(Folded::Operand(0));
        }
        return if_true.filter(|_| if_true == if_false).cloned().map(Folded::Constant);
    };
    let chosen = if condition.uniform()?.as_bool()? { 1 } else { 2 };
    Some(operands[chosen].cloned().map_or(Folded::Operand(chosen), Folded::Constant))
}
