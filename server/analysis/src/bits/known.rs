//! The rules for known bits. Each covers every result that is neither poison nor undefined.

use std::cmp::Ordering;

use super::pattern::{Pattern, low_bits};
use super::table::Case;

fn chain(case: Case<'_>, combine: impl Fn(Pattern, Pattern) -> Pattern) -> Pattern {
    case.operands.iter().copied().reduce(combine).expect("the shape has an operand")
}

fn any_of(width: u32, results: impl Iterator<Item = Pattern>) -> Pattern {
    results.reduce(Pattern::join).unwrap_or(Pattern::unknown(width))
}

fn at_most(width: u32, most: u128) -> Pattern {
    Pattern::between(width, 0, most.min(low_bits(width)))
}

fn at_least(width: u32, least: u128) -> Pattern {
    Pattern::between(width, least.min(low_bits(width)), low_bits(width))
}

pub(super) fn and(case: Case<'_>) -> Pattern {
    chain(case, |a, b| Pattern::new(a.width, a.zero | b.zero, a.one & b.one))
}

pub(super) fn or(case: Case<'_>) -> Pattern {
    chain(case, |a, b| Pattern::new(a.width, a.zero & b.zero, a.one | b.one))
}

pub(super) fn xor(case: Case<'_>) -> Pattern {
    chain(case, |a, b| Pattern::exactly(a.width, a.one ^ b.one).without(!(a.known() & b.known())))
}

pub(super) fn not(case: Case<'_>) -> Pattern {
    case.operands[0].not()
}

/// Carries only grow with the operands. So a carry is known where the least and the greatest sum have the same.
fn sum(a: Pattern, b: Pattern, carry: u128) -> Pattern {
    let total = |a: u128, b: u128| a.wrapping_add(b).wrapping_add(carry);
    let (least, most) = (total(a.least(), b.least()), total(a.most(), b.most()));
    Pattern::exactly(a.width, least).without(!(a.known() & b.known()) | (least ^ most))
}

/// Terms of one sign that do not overflow give that sign.
fn with_sign_of_terms(sum: Pattern, a: Pattern, b: Pattern) -> Pattern {
    sum.meet(a.join(b).without(!a.sign()))
}

pub(super) fn add(case: Case<'_>) -> Pattern {
    chain(case, |a, b| {
        let mut result = sum(a, b, 0);
        if case.modifiers.no_signed_wrap {
            result = with_sign_of_terms(result, a, b);
        }
        if case.modifiers.no_unsigned_wrap {
            result = result.meet(at_least(a.width, a.least().saturating_add(b.least())));
        }
        result
    })
}

pub(super) fn sub(case: Case<'_>) -> Pattern {
    chain(case, |a, b| {
        let mut result = sum(a, b.not(), 1);
        if case.modifiers.no_signed_wrap {
            result = with_sign_of_terms(result, a, b.not());
        }
        if case.modifiers.no_unsigned_wrap {
            result = result.meet(at_most(a.width, a.most().saturating_sub(b.least())));
        }
        result
    })
}

fn negated(a: Pattern) -> Pattern {
    sum(Pattern::exactly(a.width, 0), a.not(), 1)
}

pub(super) fn negate(case: Case<'_>) -> Pattern {
    negated(case.operands[0])
}

pub(super) fn mul(case: Case<'_>) -> Pattern {
    chain(case, |a, b| {
        // The first unknown bit of one factor enters the product shifted by the other's trailing zeros.
        let settled = |a: Pattern, b: Pattern| a.known().trailing_ones() + b.zero.trailing_ones();
        let unsettled = !low_bits(settled(a, b).min(settled(b, a)));
        let low = Pattern::exactly(a.width, a.one.wrapping_mul(b.one)).without(unsettled);
        let result = low.meet(at_most(a.width, a.most().saturating_mul(b.most())));
        let have_one_sign = a.join(b).known() & a.sign() != 0;
        if case.modifiers.no_signed_wrap && have_one_sign { result.with_sign(false) } else { result }
    })
}

/// An exact quotient has the trailing zeros that the divisor leaves of the dividend's.
fn exact_quotient(case: Case<'_>) -> Pattern {
    let (a, b) = (case.operands[0], case.operands[1]);
    let zeros = a.zero.trailing_ones().saturating_sub(b.one.trailing_zeros());
    let is_odd = a.one & 1 == 1;
    if case.modifiers.exact { Pattern::new(a.width, low_bits(zeros), is_odd.into()) } else { Pattern::unknown(a.width) }
}

pub(super) fn div_unsigned(case: Case<'_>) -> Pattern {
    let (a, b) = (case.operands[0], case.operands[1]);
    Pattern::between(a.width, a.least() / b.most().max(1), a.most() / b.least().max(1)).meet(exact_quotient(case))
}

pub(super) fn div_signed(case: Case<'_>) -> Pattern {
    match case.operands[0].join(case.operands[1]) {
        both if both.is_non_negative() => div_unsigned(case),
        both if both.is_negative() => exact_quotient(case).with_sign(false),
        _ => exact_quotient(case),
    }
}

/// A remainder keeps the bits below the divisor's lowest one. One by zero is undefined, and gets no bits.
fn low_remainder(a: Pattern, b: Pattern) -> Pattern {
    if b.most() == 0 { Pattern::unknown(a.width) } else { a.without(!low_bits(b.zero.trailing_ones())) }
}

pub(super) fn rem_unsigned(case: Case<'_>) -> Pattern {
    chain(case, |a, b| low_remainder(a, b).meet(at_most(a.width, a.most().min(b.most().wrapping_sub(1)))))
}

pub(super) fn rem_signed(case: Case<'_>) -> Pattern {
    let (a, b) = (case.operands[0], case.operands[1]);
    let low = low_remainder(a, b);
    if a.is_non_negative() && b.is_non_negative() {
        rem_unsigned(case)
    } else if a.is_non_negative() {
        low.meet(at_most(a.width, a.most()))
    } else if b.single().is_some_and(|b| b.is_power_of_two() && (b - 1) & !a.zero == 0) {
        Pattern::exactly(a.width, 0)
    } else if a.is_negative() && low.one != 0 {
        low.with_sign(true)
    } else {
        low
    }
}

/// A `TOTAL` shift is also defined for an amount of the width or more.
pub(super) fn shift_left<const TOTAL: bool>(case: Case<'_>) -> Pattern {
    let (a, amounts, width) = (case.operands[0], case.operands[1], case.width);
    let shifted = amounts.values_below(width).filter_map(|amount| {
        let (lost, mut result) = (!low_bits(width - amount), a.shifted_left(amount));
        if case.modifiers.no_unsigned_wrap && a.one & lost != 0 {
            return None;
        }
        if case.modifiers.no_signed_wrap {
            // The bits that are lost all equal the new sign.
            let signs = !low_bits(width - amount - 1);
            result = match (a.zero & signs != 0, a.one & signs != 0) {
                (true, true) => return None,
                (false, false) => result,
                (_, is_negative) => result.with_sign(is_negative),
            };
        }
        Some(result)
    });
    let shifted_out = (TOTAL && amounts.most() >= width.into()).then(|| Pattern::exactly(width, 0));
    any_of(width, shifted.chain(shifted_out))
}

pub(super) fn shift_right<const SIGNED: bool, const TOTAL: bool>(case: Case<'_>) -> Pattern {
    let (a, amounts, width) = (case.operands[0], case.operands[1], case.width);
    let defined = amounts.values_below(width).filter(|&amount| !case.modifiers.exact || a.one & low_bits(amount) == 0);
    let shifted_out = (TOTAL && amounts.most() >= width.into())
        .then(|| if SIGNED { a.shifted_right(width - 1, true) } else { Pattern::exactly(width, 0) });
    any_of(width, defined.map(|amount| a.shifted_right(amount, SIGNED)).chain(shifted_out))
}

/// How far a funnel shift moves its high half up, if that is known. It may be the whole width.
pub(super) fn funnel_rise<const LEFT: bool>(case: Case<'_>) -> Option<u32> {
    let amount = (case.operands[2].single()? % u128::from(case.width)) as u32;
    Some(if LEFT { amount } else { case.width - amount })
}

pub(super) fn funnel<const LEFT: bool>(case: Case<'_>) -> Pattern {
    let (high, low, width) = (case.operands[0], case.operands[1], case.width);
    let Some(rise) = funnel_rise::<LEFT>(case) else { return Pattern::unknown(width) };
    high.moved(width, |bits| bits.unbounded_shl(rise)).meet(low.moved(width, |bits| bits.unbounded_shr(width - rise)))
}

fn greater(a: Pattern, b: Pattern, signed: bool) -> Pattern {
    if signed {
        greater(a.flip_sign(), b.flip_sign(), false).flip_sign()
    } else if a.least() >= b.most() {
        a
    } else if b.least() >= a.most() {
        b
    } else {
        a.join(b).meet(Pattern::between(a.width, a.least().max(b.least()), a.most().max(b.most())))
    }
}

pub(super) fn max<const SIGNED: bool>(case: Case<'_>) -> Pattern {
    chain(case, |a, b| greater(a, b, SIGNED))
}

pub(super) fn min<const SIGNED: bool>(case: Case<'_>) -> Pattern {
    chain(case, |a, b| greater(a.not(), b.not(), SIGNED).not())
}

/// Each result is the plain sum, or all ones.
fn saturated_sum(a: Pattern, b: Pattern) -> Pattern {
    let (plain, may_wrap) = (sum(a, b, 0), a.most() > a.all() - b.most());
    let either = if may_wrap { plain.without(plain.zero) } else { plain };
    either.meet(at_least(a.width, a.least().saturating_add(b.least())))
}

pub(super) fn add_saturating(case: Case<'_>) -> Pattern {
    chain(case, saturated_sum)
}

pub(super) fn sub_saturating(case: Case<'_>) -> Pattern {
    chain(case, |a, b| saturated_sum(a.not(), b).not())
}

pub(super) fn compare(case: Case<'_>) -> Pattern {
    let Some(predicate) = case.modifiers.predicate else { return Pattern::unknown(1) };
    let [a, b] = [case.operands[0], case.operands[1]].map(|it| if predicate.unsigned { it } else { it.flip_sign() });
    let outcomes = [
        (Ordering::Less, a.least() < b.most()),
        (Ordering::Equal, a.zero & b.one == 0 && a.one & b.zero == 0),
        (Ordering::Greater, a.most() > b.least()),
    ];
    let possible = outcomes.into_iter().filter(|&(_, is_possible)| is_possible);
    any_of(1, possible.map(|(ordering, _)| Pattern::exactly(1, predicate.holds(Some(ordering)).into())))
}

pub(super) fn select(case: Case<'_>) -> Pattern {
    any_of(case.width, case.operands[0].values_below(2).map(|condition| case.operands[2 - condition as usize]))
}

pub(super) fn resize<const SIGNED: bool>(case: Case<'_>) -> Pattern {
    let mut a = case.operands[0];
    if case.modifiers.non_negative {
        a = a.with_sign(false);
    }
    let result = a.extended(case.width, SIGNED);
    // What a truncation without signed wrap drops equals its new sign.
    let signs = if case.modifiers.no_signed_wrap { !low_bits(case.width - 1) } else { 0 };
    if a.known() & signs == 0 { result } else { result.with_sign(a.one & signs != 0) }
}

pub(super) fn abs(case: Case<'_>) -> Pattern {
    let a = case.operands[0];
    let kept = (!a.is_negative()).then(|| a.with_sign(false));
    let inverted = (!a.is_non_negative()).then(|| negated(a.with_sign(true)));
    let result = any_of(a.width, kept.into_iter().chain(inverted));
    // Only the least value stays negative.
    let excludes_least = a.one & !a.sign() != 0 || case.operands.get(1).is_some_and(|flag| flag.one != 0);
    if excludes_least { result.with_sign(false) } else { result }
}

pub(super) fn leading_zeros(case: Case<'_>) -> Pattern {
    count_trailing_zeros(case, reverse(case))
}

pub(super) fn trailing_zeros(case: Case<'_>) -> Pattern {
    count_trailing_zeros(case, case.operands[0])
}

fn count_trailing_zeros(case: Case<'_>, a: Pattern) -> Pattern {
    let is_zero_poison = case.operands.get(1).is_some_and(|flag| flag.one != 0);
    let most = a.one.trailing_zeros().min(a.width - u32::from(is_zero_poison));
    Pattern::between(a.width, a.zero.trailing_ones().into(), most.into())
}

pub(super) fn count_ones(case: Case<'_>) -> Pattern {
    let a = case.operands[0];
    Pattern::between(a.width, a.least().count_ones().into(), a.most().count_ones().into())
}

pub(super) fn swap_bytes(case: Case<'_>) -> Pattern {
    if !case.width.is_multiple_of(8) {
        return Pattern::unknown(case.width);
    }
    case.operands[0].moved(case.width, |bits| bits.swap_bytes() >> (u128::BITS - case.width))
}

pub(super) fn reverse(case: Case<'_>) -> Pattern {
    case.operands[0].moved(case.width, |bits| bits.reverse_bits() >> (u128::BITS - case.width))
}

fn appended(high: Pattern, low: Pattern) -> Pattern {
    high.moved(high.width + low.width, |bits| bits << low.width).meet(low)
}

pub(super) fn concatenate(case: Case<'_>) -> Pattern {
    chain(case, appended)
}

pub(super) fn replicate(case: Case<'_>) -> Pattern {
    let part = case.operands[0];
    (1..case.width / part.width).fold(part, |whole, _| appended(whole, part))
}

pub(super) fn extract(case: Case<'_>) -> Pattern {
    case.operands[0].moved(case.width, |bits| bits >> case.low_bit)
}
