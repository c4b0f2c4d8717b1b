//! Bounds that the text puts on some values or uses, whatever is computed for them.

use ir_analyzer_dialects::StatedRange;
use ir_analyzer_ir::{BodyRef, Value};

use super::Bounds;
use crate::constant::Scalar;
use crate::grouped::Places;

/// By the index of a value or of a use.
#[derive(Debug, Default)]
pub(crate) struct Limits {
    sorted: Vec<(usize, Bounds)>,
    places: Places,
}

impl Limits {
    #[inline]
    pub fn get(&self, index: usize) -> Option<Bounds> {
        Some(self.sorted[self.places.of(index)?].1)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    /// An index that comes again keeps what is within both, or its first bounds if nothing is.
    pub fn extend(&mut self, more: impl IntoIterator<Item = (usize, Bounds)>) {
        let count = self.sorted.len();
        self.sorted.extend(more);
        if self.sorted.len() == count {
            return;
        }
        self.sorted.sort_by_key(|&(index, _)| index);
        self.sorted.dedup_by(|later, first| {
            if later.0 == first.0 {
                first.1 = first.1.meet(later.1).unwrap_or(first.1);
            }
            later.0 == first.0
        });
        self.sorted.shrink_to_fit();
        self.places = self.sorted.iter().map(|&(index, _)| index).collect();
    }
}

impl Bounds {
    /// What `range` says of `value`, if that is an integer of up to 64 bits.
    pub(crate) fn stated(body: BodyRef<'_>, value: Value, range: StatedRange) -> Option<Bounds> {
        let width = width_of(body, value)?;
        let lower = range.lower.rem_euclid(1 << width);
        let count = range.upper.wrapping_sub(lower).rem_euclid(1 << width);
        (count > 0).then(|| Bounds::wrapping(width, (lower, lower + count - 1))).filter(|bounds| !bounds.is_full())
    }
}

pub(super) fn width_of(body: BodyRef<'_>, value: Value) -> Option<u32> {
    match Scalar::of(body.interner(), body[value].ty)? {
        Scalar::Int(width @ 1..=64) => Some(width),
        _ => None,
    }
}
