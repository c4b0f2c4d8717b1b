//! The rules for demanded bits.
//!
//! Invariant: let all operands change in all their other bits at once, the known ones included. Then a result that was defined stays
//! defined, and keeps its demanded bits. So a rule that relies on a known bit also demands it, and a flag demands the bits that could
//! break it even if none of the result is demanded.

use super::known::funnel_rise;
use super::pattern::{Pattern, low_bits, up_to_highest};
use super::table::{Case, Question};

pub(super) const ALL: u128 = u128::MAX;

fn if_set(flag: bool, bits: u128) -> u128 {
    if flag { bits } else { 0 }
}

fn forbids_wrap(case: Case<'_>) -> bool {
    case.modifiers.no_signed_wrap || case.modifiers.no_unsigned_wrap
}

pub(super) fn all(_: Case<'_>, _: Question) -> u128 {
    ALL
}

pub(super) fn same(_: Case<'_>, question: Question) -> u128 {
    question.result
}

/// The bits of an operand that another one overrules, by having them among its `deciding` ones.
///
/// If several decide a bit, one must be demanded, and that is the last. But a mask may be dropped because its other operand has
/// the bit already, so for edits each of them is.
fn overruled(case: Case<'_>, question: Question, deciding: fn(&Pattern) -> u128) -> u128 {
    let decided = |operands: &[Pattern]| operands.iter().fold(0, |bits, operand| bits | deciding(operand));
    let by_others_alone = decided(case.operands) & !deciding(&case.operands[question.place]);
    by_others_alone | if_set(!question.for_edits, decided(&case.operands[question.place + 1..]))
}

pub(super) fn and(case: Case<'_>, question: Question) -> u128 {
    question.result & !overruled(case, question, |operand| operand.zero)
}

pub(super) fn or(case: Case<'_>, question: Question) -> u128 {
    let may_collide = if_set(case.modifiers.disjoint, !overruled(case, question, |operand| operand.zero));
    question.result & !overruled(case, question, |operand| operand.one) | may_collide
}

/// For an operation in which a bit affects only itself and higher ones.
pub(super) fn lower(case: Case<'_>, question: Question) -> u128 {
    if forbids_wrap(case) { ALL } else { up_to_highest(question.result) }
}

/// For an operation in which a bit affects only itself and lower ones.
pub(super) fn higher(_: Case<'_>, question: Question) -> u128 {
    ALL.unbounded_shl(question.result.trailing_zeros())
}

/// Where both terms are known to have the same bit, the carry out does not depend on the carry in.
fn terms(a: Pattern, b: Pattern, result: u128) -> u128 {
    let (stops, mut rest, mut demanded) = (a.join(b).known(), result, 0);
    while rest != 0 {
        let below = up_to_highest(rest) >> 1;
        let before_stop = up_to_highest(stops & below) >> 1;
        let run = up_to_highest(rest) & !before_stop;
        demanded |= run;
        // If the bit at the stop is itself demanded, a new run starts there.
        rest &= up_to_highest(stops & below);
    }
    demanded
}

pub(super) fn add(case: Case<'_>, question: Question) -> u128 {
    match *case.operands {
        [a, b] if !forbids_wrap(case) => terms(a, b, question.result),
        _ => lower(case, question),
    }
}

pub(super) fn sub(case: Case<'_>, question: Question) -> u128 {
    if forbids_wrap(case) { ALL } else { terms(case.operands[0], case.operands[1].not(), question.result) }
}

pub(super) fn shift_left(case: Case<'_>, Question { place, result, .. }: Question) -> u128 {
    if place == 1 {
        return ALL;
    }
    let by = |amount: u32| {
        let lost = if_set(case.modifiers.no_unsigned_wrap, !low_bits(case.width - amount));
        result >> amount | lost | if_set(case.modifiers.no_signed_wrap, !low_bits(case.width - amount - 1))
    };
    case.operands[1].values_below(case.width).fold(0, |bits, amount| bits | by(amount))
}

pub(super) fn shift_right<const SIGNED: bool>(case: Case<'_>, Question { place, result, .. }: Question) -> u128 {
    if place == 1 {
        return ALL;
    }
    let (a, amounts) = (case.operands[0], case.operands[1]);
    let by = |amount: u32| result << amount | if_set(case.modifiers.exact, low_bits(amount));
    let copies_of_sign = !low_bits(case.width - amounts.most().min(case.width.into()) as u32);
    let sign = if_set(SIGNED && result & copies_of_sign != 0, a.sign());
    amounts.values_below(case.width).fold(sign, |bits, amount| bits | by(amount))
}

pub(super) fn funnel<const LEFT: bool>(case: Case<'_>, Question { place, result, .. }: Question) -> u128 {
    match (place, funnel_rise::<LEFT>(case)) {
        (0, Some(rise)) => result.unbounded_shr(rise),
        (1, Some(rise)) => result.unbounded_shl(case.width - rise),
        (2, _) if case.width.is_power_of_two() => (case.width - 1).into(),
        _ => ALL,
    }
}

/// The condition is always demanded, since the other choice may be poison.
pub(super) fn select(_: Case<'_>, question: Question) -> u128 {
    if question.place == 0 { ALL } else { question.result }
}

pub(super) fn resize<const SIGNED: bool>(case: Case<'_>, Question { result, .. }: Question) -> u128 {
    let (a, modifiers) = (case.operands[0], case.modifiers);
    let sign = if_set(SIGNED && result & !a.all() != 0 || modifiers.non_negative, a.sign());
    let dropped = if_set(modifiers.no_unsigned_wrap, !low_bits(case.width));
    result | sign | dropped | if_set(modifiers.no_signed_wrap, !low_bits(case.width - 1))
}

/// The count stops at the first known one.
pub(super) fn leading_zeros(case: Case<'_>, question: Question) -> u128 {
    if question.place == 0 { !(up_to_highest(case.operands[0].one) >> 1) } else { ALL }
}

pub(super) fn trailing_zeros(case: Case<'_>, question: Question) -> u128 {
    if question.place == 0 { low_bits(case.operands[0].one.trailing_zeros() + 1) } else { ALL }
}

pub(super) fn swap_bytes(case: Case<'_>, question: Question) -> u128 {
    if case.width.is_multiple_of(8) { question.result.swap_bytes() >> (u128::BITS - case.width) } else { ALL }
}

pub(super) fn reverse(case: Case<'_>, question: Question) -> u128 {
    question.result.reverse_bits() >> (u128::BITS - case.width)
}

pub(super) fn concatenate(case: Case<'_>, question: Question) -> u128 {
    question.result >> case.operands[question.place + 1..].iter().map(|part| part.width).sum::<u32>()
}

pub(super) fn replicate(case: Case<'_>, question: Question) -> u128 {
    let starts = (0..case.width).step_by(case.operands[0].width as usize);
    starts.fold(0, |bits, start| bits | question.result >> start)
}

pub(super) fn extract(case: Case<'_>, question: Question) -> u128 {
    question.result << case.low_bit
}
