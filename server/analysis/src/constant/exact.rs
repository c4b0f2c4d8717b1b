//! Binary fractions of unlimited precision. Float arithmetic is done on these and rounded once.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::Zero;

use super::Rounding;

/// More than two beyond the precision of any format, so that a sticky last bit is enough to round a quotient.
const QUOTIENT_BITS: u64 = 120;

/// `magnitude * 2^exponent`. A zero has a sign, and any other magnitude is odd.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Exact {
    pub negative: bool,
    pub magnitude: BigUint,
    pub exponent: i64,
}

impl Exact {
    pub fn new(negative: bool, magnitude: BigUint, exponent: i64) -> Exact {
        match magnitude.trailing_zeros() {
            Some(zeros) => Exact { negative, magnitude: magnitude >> zeros, exponent: exponent + zeros as i64 },
            None => Exact { negative, magnitude, exponent: 0 },
        }
    }

    pub fn from_integer(value: BigInt) -> Exact {
        let (sign, magnitude) = value.into_parts();
        Exact::new(sign == Sign::Minus, magnitude, 0)
    }

    pub fn is_zero(&self) -> bool {
        self.magnitude.is_zero()
    }

    /// The magnitude in units of `2^exponent`, rounded.
    pub fn in_units(&self, exponent: i64, rounding: Rounding) -> BigUint {
        if self.is_zero() || self.exponent >= exponent {
            return &self.magnitude << (self.exponent - exponent).max(0);
        }
        let shift = (exponent - self.exponent) as u64;
        let (whole, has_half) = (&self.magnitude >> shift, self.magnitude.bit(shift - 1));
        let goes_up = match rounding {
            // The magnitude is odd, so only a shift of one can be a tie.
            Rounding::NearestEven => has_half && (shift > 1 || whole.bit(0)),
            Rounding::NearestAway => has_half,
            Rounding::TowardZero => false,
            Rounding::Up => !self.negative,
            Rounding::Down => self.negative,
        };
        whole + u8::from(goes_up)
    }

    /// The signed value in units of `2^exponent`, rounded toward zero.
    pub fn scaled(&self, exponent: i64) -> BigInt {
        let sign = if self.negative { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, self.in_units(exponent, Rounding::TowardZero))
    }

    pub fn compare(&self, other: &Exact) -> Ordering {
        let unit = self.exponent.min(other.exponent);
        self.scaled(unit).cmp(&other.scaled(unit))
    }

    pub fn add(&self, other: &Exact) -> Exact {
        let unit = self.exponent.min(other.exponent);
        let (sign, magnitude) = (self.scaled(unit) + other.scaled(unit)).into_parts();
        Exact::new(sign == Sign::Minus || self.negative && other.negative, magnitude, unit)
    }

    pub fn mul(&self, other: &Exact) -> Exact {
        Exact::new(self.negative != other.negative, &self.magnitude * &other.magnitude, self.exponent + other.exponent)
    }

    /// The quotient, or a value that every format rounds as it would the quotient. `divisor` is not zero.
    pub fn div(&self, divisor: &Exact) -> Exact {
        let shift = QUOTIENT_BITS + divisor.magnitude.bits();
        let dividend = &self.magnitude << shift;
        let sticky = u8::from(!(&dividend % &divisor.magnitude).is_zero());
        let magnitude = ((dividend / &divisor.magnitude) << 1u8) + sticky;
        Exact::new(self.negative != divisor.negative, magnitude, self.exponent - divisor.exponent - shift as i64 - 1)
    }

    /// With the dividend's sign. `divisor` is not zero.
    pub fn rem(&self, divisor: &Exact) -> Exact {
        let unit = self.exponent.min(divisor.exponent);
        Exact::new(self.negative, (self.scaled(unit) % divisor.scaled(unit)).into_parts().1, unit)
    }

    pub fn pow(&self, power: u32) -> Exact {
        Exact::new(self.negative && power % 2 == 1, self.magnitude.pow(power), self.exponent * i64::from(power))
    }

    /// The root, if it is a binary fraction too.
    pub fn root(&self, degree: u32) -> Option<Exact> {
        let root = Exact::new(self.negative, self.magnitude.nth_root(degree), self.exponent / i64::from(degree));
        (self.is_zero() || root.pow(degree) == *self).then_some(root)
    }
}
