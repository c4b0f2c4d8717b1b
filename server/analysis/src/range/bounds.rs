//! The signed and unsigned bounds of an integer of 1 to 64 bits.
//!
//! Invariant: bounds are never empty, and some value within both pairs attains each of the four.

/// Inclusive, and exact: nothing in it has wrapped.
pub(super) type Interval = (i128, i128);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub width: u32,
    pub signed: (i64, i64),
    pub unsigned: (u64, u64),
}

impl Bounds {
    /// Every value of the width.
    pub fn full(width: u32) -> Bounds {
        let spare = 64 - width;
        Bounds { width, signed: (i64::MIN >> spare, i64::MAX >> spare), unsigned: (0, u64::MAX >> spare) }
    }

    pub fn is_full(self) -> bool {
        self == Bounds::full(self.width)
    }

    /// The low bits of `value` alone.
    pub(super) fn exactly(width: u32, value: i128) -> Bounds {
        let (spare, bits) = (64 - width, (value as u64) << (64 - width));
        let (signed, unsigned) = (bits as i64 >> spare, bits >> spare);
        Bounds { width, signed: (signed, signed), unsigned: (unsigned, unsigned) }
    }

    /// Covers the low bits of each number in the interval.
    pub(super) fn wrapping(width: u32, (low, high): Interval) -> Bounds {
        let full = Bounds::full(width);
        if high.abs_diff(low) >> width != 0 {
            return full;
        }
        let (low, high) = (Bounds::exactly(width, low), Bounds::exactly(width, high));
        Bounds {
            width,
            signed: if low.signed <= high.signed { (low.signed.0, high.signed.0) } else { full.signed },
            unsigned: if low.unsigned <= high.unsigned { (low.unsigned.0, high.unsigned.0) } else { full.unsigned },
        }
    }

    pub(super) fn as_signed(self) -> Interval {
        (self.signed.0.into(), self.signed.1.into())
    }

    pub(super) fn as_unsigned(self) -> Interval {
        (self.unsigned.0.into(), self.unsigned.1.into())
    }

    pub(super) fn read(self, signed: bool) -> Interval {
        if signed { self.as_signed() } else { self.as_unsigned() }
    }

    /// The signed value, if there is just one.
    pub(super) fn single(self) -> Option<i64> {
        (self.signed.0 == self.signed.1).then_some(self.signed.0)
    }

    pub(super) fn contains(self, value: i128) -> bool {
        self.meet(Bounds::exactly(self.width, value)).is_some()
    }

    pub(super) fn join(self, other: Bounds) -> Bounds {
        Bounds {
            width: self.width,
            signed: (self.signed.0.min(other.signed.0), self.signed.1.max(other.signed.1)),
            unsigned: (self.unsigned.0.min(other.unsigned.0), self.unsigned.1.max(other.unsigned.1)),
        }
    }

    /// `None` if no value is within both.
    pub(super) fn meet(self, other: Bounds) -> Option<Bounds> {
        let signed = (self.signed.0.max(other.signed.0), self.signed.1.min(other.signed.1));
        let unsigned = (self.unsigned.0.max(other.unsigned.0), self.unsigned.1.min(other.unsigned.1));
        Bounds { width: self.width, signed, unsigned }.halves().reduce(Bounds::join)
    }

    /// Leaves out `value` if it is at an end of its half. `None` if nothing else is left.
    pub(super) fn without(self, value: i128) -> Option<Bounds> {
        let value = Bounds::exactly(self.width, value).as_signed().0;
        let trimmed = |half: Bounds| {
            let (low, high) = half.as_signed();
            let (low, high) = (low + i128::from(low == value), high - i128::from(high == value));
            (low <= high).then(|| Bounds::wrapping(self.width, (low, high)))
        };
        self.halves().filter_map(trimmed).reduce(Bounds::join)
    }

    /// The values from zero up, then the negative ones. Within a half, both readings order the values alike.
    pub(super) fn halves(self) -> impl Iterator<Item = Bounds> {
        let ((least, most), (low, high), span) = (self.as_signed(), self.as_unsigned(), 1 << self.width);
        let half = move |low: i128, high: i128, shift: i128| {
            let unsigned = ((low + shift) as u64, (high + shift) as u64);
            (low <= high).then_some(Bounds { width: self.width, signed: (low as i64, high as i64), unsigned })
        };
        let negative = half(least.max(low - span), most.min(high - span), span);
        half(least.max(low), most.min(high), 0).into_iter().chain(negative)
    }

    /// Sends each bound that has moved since `previous` to the end of its half, so it can move only once more.
    pub(super) fn widen(self, previous: Bounds) -> Bounds {
        let Bounds { signed: (least, most), unsigned: (_, all), .. } = Bounds::full(self.width);
        let mut wide = self;
        if self.signed.0 < previous.signed.0 {
            wide.signed.0 = if self.signed.0 < 0 { least } else { 0 };
        }
        if self.signed.1 > previous.signed.1 {
            wide.signed.1 = if self.signed.1 < 0 { -1 } else { most };
        }
        if self.unsigned.0 < previous.unsigned.0 {
            wide.unsigned.0 = if self.unsigned.0 > most as u64 { most as u64 + 1 } else { 0 };
        }
        if self.unsigned.1 > previous.unsigned.1 {
            wide.unsigned.1 = if self.unsigned.1 > most as u64 { all } else { most as u64 };
        }
        wide.meet(wide).unwrap_or(wide)
    }
}
