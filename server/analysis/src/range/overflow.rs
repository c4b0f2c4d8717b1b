//! Arithmetic that gives a pair: the wrapped result, and whether it has wrapped.

use ir_analyzer_dialects::Computation;

use super::integers::{self, Exact};
use super::{Bounds, Range};

#[derive(Clone, Copy)]
pub(crate) struct WithOverflow {
    signed: bool,
    apply: Exact,
}

impl WithOverflow {
    pub fn of(computation: Computation) -> Option<WithOverflow> {
        let (signed, apply): (bool, Exact) = match computation {
            Computation::AddOverflowSigned => (true, integers::add),
            Computation::AddOverflowUnsigned => (false, integers::add),
            Computation::SubOverflowSigned => (true, integers::sub),
            Computation::SubOverflowUnsigned => (false, integers::sub),
            Computation::MulOverflowSigned => (true, integers::mul),
            Computation::MulOverflowUnsigned => (false, integers::mul),
            _ => return None,
        };
        Some(WithOverflow { signed, apply })
    }

    /// The ranges of the two members. An operand without a range may be any integer of that width.
    pub fn members(self, width: u32, operands: [Option<Range>; 2]) -> [Option<Range>; 2] {
        let bounds = |range: Option<Range>| range.map(|it| it.wide()).filter(|bounds| bounds.width == width);
        let [a, b] = operands.map(|range| bounds(range).unwrap_or(Bounds::full(width)).read(self.signed));
        let Some((low, high)) = (self.apply)(a, b) else { return [None, None] };
        let (least, most) = Bounds::full(width).read(self.signed);
        let (may_fit, may_wrap) = (low <= most && high >= least, low < least || high > most);
        let has_wrapped = Bounds::wrapping(1, ((!may_fit).into(), may_wrap.into()));
        [Bounds::wrapping(width, (low, high)), has_wrapped].map(|bounds| Some(Range::portable(bounds)))
    }
}
