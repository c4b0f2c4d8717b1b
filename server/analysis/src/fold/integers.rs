//! Folds of integer arithmetic.

use ir_analyzer_dialects::Signature;
use ir_analyzer_syntax::Interner;

use super::modifiers::Modifiers;
use super::rule::Operands;
use super::{Folded, elements};
use crate::constant::{Constant, Int};

pub(super) fn div_unsigned(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    quotient(a.divide_unsigned(b)?, modifiers)
}

pub(super) fn div_signed(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    quotient(a.divide_signed(b)?, modifiers)
}

pub(super) fn ceil_div_unsigned(a: &Int, b: &Int, _: Modifiers) -> Option<Int> {
    Some(step_if_inexact(a.divide_unsigned(b)?, 1))
}

pub(super) fn ceil_div_signed(a: &Int, b: &Int, _: Modifiers) -> Option<Int> {
    Some(step_if_inexact(a.divide_signed(b)?, 1 - signs_differ(a, b)))
}

pub(super) fn floor_div_signed(a: &Int, b: &Int, _: Modifiers) -> Option<Int> {
    Some(step_if_inexact(a.divide_signed(b)?, -signs_differ(a, b)))
}

pub(super) fn floor_rem_signed(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    Some(a.sub(&floor_div_signed(a, b, modifiers)?.mul(b)))
}

pub(super) fn shr_unsigned(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    Some(a.shr_unsigned(right_shift(a, b, modifiers)?))
}

pub(super) fn shr_signed(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    Some(a.shr_signed(right_shift(a, b, modifiers)?))
}

pub(super) fn resize_unsigned(a: &Int, width: u32, modifiers: Modifiers) -> Option<Int> {
    let is_poison = modifiers.non_negative && a.is_negative();
    (!is_poison).then(|| a.resize_unsigned(width))
}

pub(super) fn select(signature: &Signature, interner: &Interner, operands: &Operands) -> Option<Folded> {
    select_lanes(signature, interner, operands).or_else(|| select_operand(operands))
}

/// `value`, unless it wrapped in a way that the flags forbid.
fn unless_wrapped(
    value: Int,
    modifiers: Modifiers,
    signed: impl Fn(&Int) -> bool,
    unsigned: impl Fn(&Int) -> bool,
) -> Option<Int> {
    let is_poison = modifiers.no_signed_wrap && signed(&value) || modifiers.no_unsigned_wrap && unsigned(&value);
    (!is_poison).then_some(value)
}

pub(super) fn checked_add(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    let signed = |sum: &Int| sum.cmp_signed(a).is_lt() != b.is_negative();
    unless_wrapped(a.add(b), modifiers, signed, |sum| sum.cmp_unsigned(a).is_lt())
}

pub(super) fn checked_sub(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    let signed = |difference: &Int| difference.cmp_signed(a).is_gt() != b.is_negative();
    unless_wrapped(a.sub(b), modifiers, signed, |_| a.cmp_unsigned(b).is_lt())
}

pub(super) fn checked_mul(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    let signed = |low: &Int| a.mul_high_signed(b) != low.sign_mask();
    unless_wrapped(a.mul(b), modifiers, signed, |_| !a.mul_high_unsigned(b).is_zero())
}

pub(super) fn checked_shl(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    let amount = shift_amount(b)?;
    unless_wrapped(a.shl(amount), modifiers, |x| x.shr_signed(amount) != *a, |x| x.shr_unsigned(amount) != *a)
}

pub(super) fn checked_truncate(a: &Int, width: u32, modifiers: Modifiers) -> Option<Int> {
    let signed = |low: &Int| low.resize_signed(a.width()) != *a;
    unless_wrapped(a.resize_unsigned(width), modifiers, signed, |low| low.resize_unsigned(a.width()) != *a)
}

pub(super) fn shift_amount(amount: &Int) -> Option<u32> {
    u32::try_from(amount.to_u64()?).ok().filter(|&count| count < amount.width())
}

fn right_shift(a: &Int, b: &Int, modifiers: Modifiers) -> Option<u32> {
    shift_amount(b).filter(|&amount| !modifiers.exact || a.trailing_zeros() >= amount)
}

fn quotient((quotient, remainder): (Int, Int), modifiers: Modifiers) -> Option<Int> {
    (!modifiers.exact || remainder.is_zero()).then_some(quotient)
}

fn step_if_inexact((quotient, remainder): (Int, Int), step: i64) -> Int {
    if remainder.is_zero() { quotient } else { quotient.add(&Int::new(quotient.width(), step)) }
}

fn signs_differ(a: &Int, b: &Int) -> i64 {
    (a.is_negative() != b.is_negative()).into()
}

pub(super) fn pick(first: bool, a: &Int, b: &Int) -> Option<Int> {
    Some(if first { a } else { b }.clone())
}

pub(super) fn compare(a: &Int, b: &Int, modifiers: Modifiers) -> Option<Int> {
    let predicate = modifiers.predicate?;
    if modifiers.same_sign && a.is_negative() != b.is_negative() {
        return None;
    }
    Some(predicate.holds(Some(if predicate.unsigned { a.cmp_unsigned(b) } else { a.cmp_signed(b) })).into())
}

/// With a condition for each element.
fn select_lanes(signature: &Signature, interner: &Interner, operands: &Operands) -> Option<Folded> {
    let [Some(Constant::Dense(condition)), Some(if_true), Some(if_false)] = *operands else { return None };
    let element = |at| if condition.get(at)?.as_bool()? { if_true } else { if_false }.lane(at).cloned();
    elements::result(signature, interner)?.generate(element).map(Folded::Constant)
}

fn select_operand(operands: &Operands) -> Option<Folded> {
    let [condition, if_true, if_false] = *operands else { return None };
    let Some(condition) = condition else {
        let truth = |operand: Option<&Constant>| operand?.uniform()?.as_bool();
        if (truth(if_true), truth(if_false)) == (Some(true), Some(false)) {
            return Some(Folded::Operand(0));
        }
        return if if_true == if_false { if_true.cloned().map(Folded::Constant) } else { None };
    };
    let chosen = if condition.uniform()?.as_bool()? { 1 } else { 2 };
    Some(operands[chosen].cloned().map_or(Folded::Operand(chosen), Folded::Constant))
}
