//! What is known of each bit of an integer of 1 to 128 bits.
//!
//! Invariant: no bit is both zero and one, and none above the width is either.

use crate::constant::Int;
use crate::range::Bounds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub width: u32,
    /// The bits that are certainly zero.
    pub zero: u128,
    /// The bits that are certainly one.
    pub one: u128,
}

/// A mask of the lowest `count` bits.
pub(super) fn low_bits(count: u32) -> u128 {
    u128::MAX.checked_shr(u128::BITS.saturating_sub(count)).unwrap_or(0)
}

/// A mask of the highest bit of `mask` and all below it.
pub(super) fn up_to_highest(mask: u128) -> u128 {
    low_bits(u128::BITS - mask.leading_zeros())
}

impl Pattern {
    pub(super) fn unknown(width: u32) -> Pattern {
        Pattern { width, zero: 0, one: 0 }
    }

    pub(super) fn new(width: u32, zero: u128, one: u128) -> Pattern {
        Pattern { width, zero: zero & low_bits(width), one: one & low_bits(width) }
    }

    pub(super) fn exactly(width: u32, value: u128) -> Pattern {
        Pattern::new(width, !value, value)
    }

    pub(super) fn of_int(int: &Int) -> Option<Pattern> {
        let value = int.to_u64().map(u128::from).or_else(|| int.unsigned().try_into().ok())?;
        (int.width() <= u128::BITS).then(|| Pattern::exactly(int.width(), value))
    }

    /// The leading bits that all numbers from `least` to `most` share.
    pub(super) fn between(width: u32, least: u128, most: u128) -> Pattern {
        Pattern::exactly(width, least).without(up_to_highest(least ^ most))
    }

    pub fn of_bounds(bounds: Bounds) -> Pattern {
        Pattern::between(bounds.width, bounds.unsigned.0.into(), bounds.unsigned.1.into())
    }

    /// A mask of every bit of the width.
    pub fn all(self) -> u128 {
        low_bits(self.width)
    }

    pub fn known(self) -> u128 {
        self.zero | self.one
    }

    pub(super) fn sign(self) -> u128 {
        1 << (self.width - 1)
    }

    pub(super) fn is_negative(self) -> bool {
        self.one & self.sign() != 0
    }

    pub(super) fn is_non_negative(self) -> bool {
        self.zero & self.sign() != 0
    }

    pub(super) fn single(self) -> Option<u128> {
        (self.known() == self.all()).then_some(self.one)
    }

    /// The least value, without sign.
    pub(super) fn least(self) -> u128 {
        self.one
    }

    /// The greatest value, without sign.
    pub(super) fn most(self) -> u128 {
        !self.zero & self.all()
    }

    pub(super) fn admits(self, value: u128) -> bool {
        value & !self.most() == 0 && self.one & !value == 0
    }

    /// The values below `limit` that it admits.
    pub(super) fn values_below(self, limit: u32) -> impl Iterator<Item = u32> {
        let (first, end) = (self.least().min(limit.into()), self.most().saturating_add(1).min(limit.into()));
        (first as u32..end as u32).filter(move |&value| self.admits(value.into()))
    }

    pub(super) fn without(self, bits: u128) -> Pattern {
        Pattern { zero: self.zero & !bits, one: self.one & !bits, ..self }
    }

    /// What holds of a value that fits either pattern.
    pub(super) fn join(self, other: Pattern) -> Pattern {
        Pattern { zero: self.zero & other.zero, one: self.one & other.one, ..self }
    }

    /// What holds of a value that fits both. If none can, it is poison, and `self` is as true as anything.
    pub(super) fn meet(self, other: Pattern) -> Pattern {
        let both = Pattern::new(self.width, self.zero | other.zero, self.one | other.one);
        if both.zero & both.one == 0 { both } else { self }
    }

    pub(super) fn with_sign(self, is_negative: bool) -> Pattern {
        let sign = Pattern { zero: self.sign(), ..Pattern::unknown(self.width) };
        self.meet(if is_negative { sign.not() } else { sign })
    }

    pub(super) fn not(self) -> Pattern {
        Pattern { zero: self.one, one: self.zero, ..self }
    }

    /// With the sign inverted, the order without sign is the order with it.
    pub(super) fn flip_sign(self) -> Pattern {
        let flipped = self.known() & self.sign();
        Pattern { zero: self.zero ^ flipped, one: self.one ^ flipped, ..self }
    }

    /// Moves the bits as `shuffle` does. Any that it brings in are unknown.
    pub(super) fn moved(self, width: u32, shuffle: impl Fn(u128) -> u128) -> Pattern {
        Pattern::new(width, shuffle(self.zero), shuffle(self.one))
    }

    /// Drops high bits, or adds unknown ones.
    pub(super) fn resized(self, width: u32) -> Pattern {
        Pattern::new(width, self.zero, self.one)
    }

    /// Drops high bits, or adds zeros or copies of the sign.
    pub(super) fn extended(self, width: u32, signed: bool) -> Pattern {
        let added = |is_set: bool| if is_set { !self.all() } else { 0 };
        let (zero, one) = (added(!signed || self.is_non_negative()), added(signed && self.is_negative()));
        Pattern::new(width, self.zero | zero, self.one | one)
    }

    /// `amount` is less than the width.
    pub(super) fn shifted_left(self, amount: u32) -> Pattern {
        Pattern::new(self.width, self.zero << amount | low_bits(amount), self.one << amount)
    }

    /// `amount` is less than the width.
    pub(super) fn shifted_right(self, amount: u32, signed: bool) -> Pattern {
        self.moved(self.width - amount, |bits| bits >> amount).extended(self.width, signed)
    }
}
