//! Integer ranges: the state of one value, and the rules that compute it. They run inside constant propagation.
//!
//! Invariants: a range covers every result that is neither poison nor undefined. An `index` has bounds for a 64-bit and for a
//! 32-bit target, and a value of any other type has bounds that hold on both.

mod affine;
mod bounds;
mod conditions;
mod gpu;
mod integers;
mod iteration;
mod limits;
mod loops;
mod overflow;
mod site;
mod table;
#[cfg(test)]
mod tests;
mod transfer;
mod undefined;

pub use bounds::Bounds;
pub(crate) use conditions::narrowed_uses;
pub(crate) use gpu::has_same_known_sizes;
pub(crate) use limits::Limits;
pub(crate) use overflow::WithOverflow;
pub(crate) use transfer::RangeTransfer;
pub use undefined::Undefined;

use crate::constant::{Constant, Int};

/// [`Bounds`] for both targets, packed. The narrow ones are those of the low half if the value is no `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    width: u8,
    signed: (i64, i64),
    unsigned: (u64, u64),
    narrow_signed: (i32, i32),
    narrow_unsigned: (u32, u32),
}

impl Range {
    fn new(wide: Bounds, narrow: Bounds) -> Range {
        Range {
            width: wide.width as u8,
            signed: wide.signed,
            unsigned: wide.unsigned,
            narrow_signed: (narrow.signed.0 as i32, narrow.signed.1 as i32),
            narrow_unsigned: (narrow.unsigned.0 as u32, narrow.unsigned.1 as u32),
        }
    }

    /// Of a value that is the same on both targets, but for the bits that a narrow `index` lacks.
    fn portable(bounds: Bounds) -> Range {
        let low_half = if bounds.width == 64 { integers::resize(bounds, 32, true) } else { None };
        Range::new(bounds, low_half.unwrap_or(Bounds::full(32)))
    }

    pub fn of_constant(constant: &Constant) -> Option<Range> {
        let int = constant.as_int().filter(|int| int.width() <= 64)?;
        let (width, value) = (int.width(), int.to_u64()?.into());
        let narrow = if width == 64 { Bounds::exactly(32, value) } else { Bounds::full(32) };
        Some(Range::new(Bounds::exactly(width, value), narrow))
    }

    /// What is within `bounds` of an integer that is no `index`, and has the range `known` if any. `None` if nothing is.
    pub fn within(known: Option<Range>, bounds: Bounds) -> Option<Range> {
        let known = known.map(|range| range.wide()).filter(|known| known.width == bounds.width);
        Some(Range::portable(known.map_or(Some(bounds), |known| known.meet(bounds))?))
    }

    pub fn wide(&self) -> Bounds {
        Bounds { width: self.width.into(), signed: self.signed, unsigned: self.unsigned }
    }

    fn narrow(&self) -> Bounds {
        let ((least, most), (low, high)) = (self.narrow_signed, self.narrow_unsigned);
        Bounds { width: 32, signed: (least.into(), most.into()), unsigned: (low.into(), high.into()) }
    }

    pub fn is_full(&self) -> bool {
        self.wide().is_full() && self.narrow().is_full()
    }

    /// The only value, if both targets agree on it.
    pub fn constant(&self) -> Option<Constant> {
        let value = self.wide().single()?;
        let agrees = self.width != 64 || self.narrow() == Bounds::exactly(32, value.into());
        agrees.then(|| Int::new(self.width.into(), value).into())
    }

    /// Signed bounds that hold on both targets.
    pub fn on_any_target(&self) -> (i64, i64) {
        if self.width == 64 { self.wide().join(self.narrow()).signed } else { self.signed }
    }

    /// `None` if the widths differ, as they may in text with errors.
    pub fn join(&self, other: &Range) -> Option<Range> {
        (self.width == other.width)
            .then(|| Range::new(self.wide().join(other.wide()), self.narrow().join(other.narrow())))
    }

    pub fn widen(&self, previous: &Range) -> Range {
        Range::new(self.wide().widen(previous.wide()), self.narrow().widen(previous.narrow()))
    }
}
