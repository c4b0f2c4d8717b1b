//! Two's complement integers of any width from 1 up.
//!
//! Invariant: no bit above the width is set, and only a width over 64 is on the heap. Both operands of a binary operation
//! have one width. Arithmetic wraps; `None` means that the result is undefined.

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, Zero};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Int(Bits);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Bits {
    Word(u32, u64),
    Wide(u32, Arc<BigUint>),
}

impl Int {
    /// `value`, wrapped or sign-extended to `width`.
    pub fn new(width: u32, value: i64) -> Int {
        if width <= 64 { Int::word(width, value as u64) } else { Int::from_signed(width, value.into()) }
    }

    fn word(width: u32, bits: u64) -> Int {
        Int(Bits::Word(width, bits & (u64::MAX >> (64 - width))))
    }

    /// The low `width` bits of `value`.
    pub fn from_unsigned(width: u32, value: BigUint) -> Int {
        if width <= 64 {
            return Int::word(width, value.iter_u64_digits().next().unwrap_or(0));
        }
        Int(Bits::Wide(width, Arc::new(value & ((BigUint::one() << width) - 1u8))))
    }

    pub fn from_signed(width: u32, value: BigInt) -> Int {
        let (sign, magnitude) = value.into_parts();
        Int::from_unsigned(width, magnitude).negated_if(sign == Sign::Minus)
    }

    pub fn signed_min(width: u32) -> Int {
        Int::new(width, 1).shl(width - 1)
    }

    pub fn signed_max(width: u32) -> Int {
        Int::signed_min(width).not()
    }

    pub fn width(&self) -> u32 {
        let (Bits::Word(width, _) | Bits::Wide(width, _)) = self.0;
        width
    }

    pub fn unsigned(&self) -> BigUint {
        match &self.0 {
            Bits::Word(_, bits) => (*bits).into(),
            Bits::Wide(_, bits) => (**bits).clone(),
        }
    }

    pub fn signed(&self) -> BigInt {
        BigInt::from_biguint(if self.is_negative() { Sign::Minus } else { Sign::Plus }, self.abs().unsigned())
    }

    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Bits::Word(_, bits) => Some(*bits),
            Bits::Wide(_, bits) => u64::try_from(&**bits).ok(),
        }
    }

    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Bits::Word(width, bits) => Some((bits << (64 - width)) as i64 >> (64 - width)),
            Bits::Wide(..) => self.signed().try_into().ok(),
        }
    }

    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Bits::Word(_, bits) => bits >> index & 1 == 1,
            Bits::Wide(_, bits) => bits.bit(index.into()),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_negative(&self) -> bool {
        self.bit(self.width() - 1)
    }

    pub fn leading_zeros(&self) -> u32 {
        match &self.0 {
            Bits::Word(width, bits) => bits.leading_zeros() - (64 - width),
            Bits::Wide(width, bits) => width - bits.bits() as u32,
        }
    }

    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Bits::Word(width, bits) => bits.trailing_zeros().min(*width),
            Bits::Wide(width, bits) => bits.trailing_zeros().map_or(*width, |count| count as u32),
        }
    }

    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Bits::Word(_, bits) => bits.count_ones(),
            Bits::Wide(_, bits) => bits.count_ones() as u32,
        }
    }

    pub fn cmp_unsigned(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Bits::Word(_, a), Bits::Word(_, b)) => a.cmp(b),
            _ => self.unsigned().cmp(&other.unsigned()),
        }
    }

    pub fn cmp_signed(&self, other: &Int) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.cmp_unsigned(other))
    }

    /// Truncates, or extends with zeros.
    pub fn resize_unsigned(&self, width: u32) -> Int {
        match self.0 {
            Bits::Word(_, bits) if width <= 64 => Int::word(width, bits),
            _ => Int::from_unsigned(width, self.unsigned()),
        }
    }

    /// Truncates, or extends with the sign.
    pub fn resize_signed(&self, width: u32) -> Int {
        if self.is_negative() { self.not().resize_unsigned(width).not() } else { self.resize_unsigned(width) }
    }

    fn combine(
        &self,
        other: &Int,
        word: impl FnOnce(u64, u64) -> u64,
        wide: impl FnOnce(BigUint, BigUint) -> BigUint,
    ) -> Int {
        match (&self.0, &other.0) {
            (&Bits::Word(width, a), &Bits::Word(_, b)) => Int::word(width, word(a, b)),
            _ => Int::from_unsigned(self.width(), wide(self.unsigned(), other.unsigned())),
        }
    }

    pub fn and(&self, other: &Int) -> Int {
        self.combine(other, |a, b| a & b, |a, b| a & b)
    }

    pub fn or(&self, other: &Int) -> Int {
        self.combine(other, |a, b| a | b, |a, b| a | b)
    }

    pub fn xor(&self, other: &Int) -> Int {
        self.combine(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    pub fn not(&self) -> Int {
        self.xor(&Int::new(self.width(), -1))
    }

    pub fn add(&self, other: &Int) -> Int {
        self.combine(other, u64::wrapping_add, |a, b| a + b)
    }

    pub fn sub(&self, other: &Int) -> Int {
        self.combine(other, u64::wrapping_sub, |a, b| (BigUint::one() << self.width()) + a - b)
    }

    pub fn mul(&self, other: &Int) -> Int {
        self.combine(other, u64::wrapping_mul, |a, b| a * b)
    }

    /// The upper half of the product at twice the width.
    pub fn mul_high_unsigned(&self, other: &Int) -> Int {
        let width = self.width();
        self.combine(other, |a, b| ((u128::from(a) * u128::from(b)) >> width) as u64, |a, b| (a * b) >> width)
    }

    pub fn mul_high_signed(&self, other: &Int) -> Int {
        self.mul_high_unsigned(other).sub(&self.sign_mask().and(other)).sub(&other.sign_mask().and(self))
    }

    /// All ones if it is negative, else zero.
    pub fn sign_mask(&self) -> Int {
        Int::new(self.width(), -i64::from(self.is_negative()))
    }

    fn negated_if(self, negate: bool) -> Int {
        if negate { Int::from_unsigned(self.width(), BigUint::zero()).sub(&self) } else { self }
    }

    /// The minimum stays as it is, which is right if the result is read as unsigned.
    pub fn abs(&self) -> Int {
        self.clone().negated_if(self.is_negative())
    }

    /// The quotient and the remainder.
    pub fn divide_unsigned(&self, divisor: &Int) -> Option<(Int, Int)> {
        let quotient = (!divisor.is_zero()).then(|| self.combine(divisor, |a, b| a / b, |a, b| a / b))?;
        let remainder = self.sub(&quotient.mul(divisor));
        Some((quotient, remainder))
    }

    /// The quotient rounded toward zero, and the remainder with the dividend's sign.
    pub fn divide_signed(&self, divisor: &Int) -> Option<(Int, Int)> {
        let (quotient, remainder) = self.abs().divide_unsigned(&divisor.abs())?;
        let is_negative = self.is_negative() != divisor.is_negative();
        let overflows = !is_negative && quotient.is_negative();
        (!overflows).then(|| (quotient.negated_if(is_negative), remainder.negated_if(self.is_negative())))
    }

    /// `amount` is less than the width, here and in the other shifts.
    pub fn shl(&self, amount: u32) -> Int {
        self.combine(self, |a, _| a << amount, |a, _| a << amount)
    }

    pub fn shr_unsigned(&self, amount: u32) -> Int {
        self.combine(self, |a, _| a >> amount, |a, _| a >> amount)
    }

    pub fn shr_signed(&self, amount: u32) -> Int {
        self.xor(&self.sign_mask()).shr_unsigned(amount).xor(&self.sign_mask())
    }
}

impl From<bool> for Int {
    fn from(value: bool) -> Int {
        Int::word(1, value.into())
    }
}
