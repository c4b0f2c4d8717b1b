//! The two rules of each computation: what is known of its result, and what it demands of its operands.

use ir_analyzer_dialects::Computation;

use super::pattern::Pattern;
use super::{demanded, known};
use crate::fold::Modifiers;

/// One operation on one target.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub operands: &'a [Pattern],
    /// Of the result.
    pub width: u32,
    pub modifiers: Modifiers,
    /// Where an extraction starts.
    pub low_bit: u32,
}

/// What is asked of a rule for demands.
#[derive(Clone, Copy)]
pub(super) struct Question {
    /// Which operand.
    pub place: usize,
    /// The demanded bits of the result.
    pub result: u128,
    /// Whether the answer must also hold once masks are dropped.
    pub for_edits: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub shape: Shape,
    pub known: fn(Case<'_>) -> Pattern,
    pub demanded: fn(Case<'_>, Question) -> u128,
}

/// The operands that a rule takes.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// So many, as wide as the result.
    Same(usize),
    /// At least one, as wide as the result.
    Many,
    /// One as wide as the result, and maybe a flag.
    Guarded,
    /// One of any width.
    Resize,
    Compare,
    Select,
    Concatenate,
    Replicate,
    Extract,
}

impl Shape {
    pub fn fits(self, Case { operands, width, low_bit, .. }: Case<'_>) -> bool {
        let are_same = |operands: &[Pattern]| operands.iter().all(|operand| operand.width == width);
        match (self, operands) {
            (Shape::Same(count), _) => operands.len() == count && are_same(operands),
            (Shape::Many, [_, ..]) => are_same(operands),
            (Shape::Guarded, [a] | [a, _]) => a.width == width,
            (Shape::Resize, [_]) => true,
            (Shape::Compare, [a, b]) => a.width == b.width && width == 1,
            (Shape::Select, [condition, _, _]) => condition.width == 1 && are_same(&operands[1..]),
            (Shape::Concatenate, _) => operands.iter().map(|part| part.width).sum::<u32>() == width,
            (Shape::Replicate, [part]) => width.is_multiple_of(part.width),
            (Shape::Extract, [whole]) => low_bit.saturating_add(width) <= whole.width,
            _ => false,
        }
    }
}

pub(super) fn rule(computation: Computation) -> Option<Rule> {
    use Computation as C;
    use Shape::*;
    let row = |shape, known, demanded| Some(Rule { shape, known, demanded });
    match computation {
        C::And | C::AndAll => row(Many, known::and, demanded::and),
        C::Or | C::OrAll => row(Many, known::or, demanded::or),
        C::Xor | C::XorAll => row(Many, known::xor, demanded::same),
        C::Not => row(Same(1), known::not, demanded::same),
        C::Add | C::AddAll => row(Many, known::add, demanded::add),
        C::Sub => row(Same(2), known::sub, demanded::sub),
        C::Negate => row(Same(1), known::negate, demanded::lower),
        C::Mul | C::MulAll => row(Many, known::mul, demanded::lower),
        C::DivUnsigned => row(Same(2), known::div_unsigned, demanded::all),
        C::DivSigned => row(Same(2), known::div_signed, demanded::all),
        C::RemUnsigned => row(Same(2), known::rem_unsigned, demanded::all),
        C::RemSigned => row(Same(2), known::rem_signed, demanded::all),
        C::Shl => row(Same(2), known::shift_left::<false>, demanded::shift_left),
        C::ShrUnsigned => row(Same(2), known::shift_right::<false, false>, demanded::shift_right::<false>),
        C::ShrSigned => row(Same(2), known::shift_right::<true, false>, demanded::shift_right::<true>),
        C::TotalShl => row(Same(2), known::shift_left::<true>, demanded::shift_left),
        C::TotalShrUnsigned => row(Same(2), known::shift_right::<false, true>, demanded::shift_right::<false>),
        C::TotalShrSigned => row(Same(2), known::shift_right::<true, true>, demanded::shift_right::<true>),
        C::FunnelLeft => row(Same(3), known::funnel::<true>, demanded::funnel::<true>),
        C::FunnelRight => row(Same(3), known::funnel::<false>, demanded::funnel::<false>),
        C::MaxSigned => row(Same(2), known::max::<true>, demanded::higher),
        C::MaxUnsigned => row(Same(2), known::max::<false>, demanded::higher),
        C::MinSigned => row(Same(2), known::min::<true>, demanded::higher),
        C::MinUnsigned => row(Same(2), known::min::<false>, demanded::higher),
        C::AddSaturatingUnsigned => row(Same(2), known::add_saturating, demanded::all),
        C::SubSaturatingUnsigned => row(Same(2), known::sub_saturating, demanded::all),
        C::Compare | C::Equal | C::Unequal | C::Less | C::LessOrEqual | C::Greater | C::GreaterOrEqual => {
            row(Compare, known::compare, demanded::all)
        }
        C::Select => row(Select, known::select, demanded::select),
        C::ResizeSigned | C::Truncate => row(Resize, known::resize::<true>, demanded::resize::<true>),
        C::ResizeUnsigned => row(Resize, known::resize::<false>, demanded::resize::<false>),
        C::Abs => row(Guarded, known::abs, demanded::all),
        C::LeadingZeros => row(Guarded, known::leading_zeros, demanded::leading_zeros),
        C::TrailingZeros => row(Guarded, known::trailing_zeros, demanded::trailing_zeros),
        C::CountOnes => row(Same(1), known::count_ones, demanded::all),
        C::SwapBytes => row(Same(1), known::swap_bytes, demanded::swap_bytes),
        C::ReverseBits => row(Same(1), known::reverse, demanded::reverse),
        C::ConcatenateBits => row(Concatenate, known::concatenate, demanded::concatenate),
        C::ReplicateBits => row(Replicate, known::replicate, demanded::replicate),
        C::ExtractBits => row(Extract, known::extract, demanded::extract),
        _ => None,
    }
}

/// Whether its rules also hold of bits that may be `x` or `z`. In a sum, one such bit spoils all.
pub(super) fn holds_in_four_states(computation: Computation) -> bool {
    use Computation::*;
    matches!(computation, AndAll | OrAll | XorAll | Select | ConcatenateBits | ReplicateBits | ExtractBits)
}
