//! Which operations can make a NaN or an infinity out of ordinary finite operands.
//!
//! Sums and products do so only near the limit of their type, and would bury the rest, so they are left out.

use ir_analyzer_dialects::{Computation as C, ShapedView, Traits};
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::FloatKind;

use super::use_def::operands;
use crate::BodyFacts;
use crate::constant::{Float, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub makes_nan: bool,
    pub makes_infinity: bool,
    /// A phrase for the user.
    pub reason: &'static str,
}

pub fn hazard(body: BodyRef, facts: &BodyFacts, op: Operation) -> Option<Hazard> {
    let (signature, result) = (body.signature(op), body.results(op).get(0)?);
    let kind = element_of(body, result)?.float_kind()?;
    if !facts.is_reachable(body[op].block) {
        return None;
    }
    let known = |value: Value| {
        let constant = facts.constant(value)?.uniform()?;
        // A float may be raised to an integer power.
        constant.as_float().or_else(|| Float::from_f64(FloatKind::F64, constant.as_i64()? as f64))
    };
    let operand = |index| body.operand(op, index).and_then(known);
    // A literal has no statement to list, so its user stands for it.
    let is_literal = |&value: &Value| body.defining_operation(value).is_some_and(|source| body[source].is_implied);
    if let Some(literal) = operands(body, op).filter(is_literal).filter_map(known).find(|it| !it.is_finite()) {
        return if literal.is_nan() { nan("an operand is a NaN") } else { infinity("an operand is an infinity") };
    }
    if let Some(value) = known(result) {
        let is_passed_on = (0..body.operands(op).len()).filter_map(operand).any(|it| !it.is_finite());
        let is_origin = signature.has(Traits::CONSTANT) || signature.computation().is_some() && !is_passed_on;
        return match () {
            _ if value.is_finite() || !is_origin => None,
            _ if value.is_nan() => nan("always a NaN"),
            _ => infinity("always an infinity"),
        };
    }
    let is_nonzero = |value: Float| value.is_finite() && !value.is_zero();
    let is_whole = |value: Float| value.to_integer().is_some();
    match signature.computation()? {
        C::FloatDiv | C::TypedDiv | C::FloatRem | C::TypedRem if operand(1).is_some_and(is_nonzero) => None,
        C::FloatDiv | C::TypedDiv if operand(0).is_some_and(is_nonzero) => infinity("infinity for a divisor of 0"),
        C::FloatDiv | C::TypedDiv => either("infinity for a divisor of 0, and NaN for 0 / 0"),
        C::FloatRem | C::TypedRem => nan("NaN for a divisor of 0"),
        C::Sqrt => nan("NaN below 0"),
        C::Rsqrt | C::Log | C::Log2 | C::Log10 => either("infinity at 0, and NaN below 0"),
        C::Log1p => either("infinity at -1, and NaN below -1"),
        C::Exp | C::Exp2 | C::Expm1 | C::Sinh | C::Cosh => infinity("overflows for a large operand"),
        C::Asin | C::Acos => nan("NaN outside -1 to 1"),
        C::Acosh => nan("NaN below 1"),
        C::Atanh => either("infinity at -1 and 1, and NaN beyond them"),
        C::FloatPower | C::FloatIntegerPower
            if operand(1).is_some_and(|power| is_whole(power) && !power.is_negative()) =>
        {
            None
        }
        C::FloatPower if operand(0).is_some_and(|base| is_nonzero(base) && !base.is_negative()) => {
            infinity("overflows for a large power")
        }
        C::FloatPower if !operand(1).is_some_and(is_whole) => {
            either("NaN for a fractional power of a negative number, and infinity for a negative power of 0")
        }
        C::FloatPower | C::FloatIntegerPower => infinity("infinity for a negative power of 0, or by overflow"),
        C::FloatConvert | C::TypedConvert | C::SignedToFloat | C::UnsignedToFloat => {
            conversion(element_of(body, body.operand(op, 0)?)?, kind)
        }
        _ => None,
    }
}

/// As with sums, a type that only rounds up past its limit, as `bf16` may from `f32`, does not count.
fn conversion(from: Scalar, to: FloatKind) -> Option<Hazard> {
    let largest_exponent = match from {
        Scalar::Float(kind) => Float::largest_exponent(kind)?,
        integer => i64::from(integer.width()) - 1,
    };
    if largest_exponent <= Float::largest_exponent(to)? {
        None
    } else if Float::from_f64(to, f64::INFINITY).is_some_and(Float::is_infinite) {
        infinity("overflows in the narrower type")
    } else {
        Float::from_f64(to, f64::NAN).and(nan("may be NaN past the limit of the narrower type"))
    }
}

fn element_of(body: BodyRef, value: Value) -> Option<Scalar> {
    let (interner, ty) = (body.interner(), body[value].ty);
    Scalar::of(interner, ShapedView::of(interner, ty).map_or(interner.element_type(ty), |view| view.element))
}

fn nan(reason: &'static str) -> Option<Hazard> {
    Some(Hazard { makes_nan: true, makes_infinity: false, reason })
}

fn infinity(reason: &'static str) -> Option<Hazard> {
    Some(Hazard { makes_nan: false, makes_infinity: true, reason })
}

fn either(reason: &'static str) -> Option<Hazard> {
    Some(Hazard { makes_nan: true, makes_infinity: true, reason })
}

impl Hazard {
    /// For scripts.
    pub fn makes(self) -> Vec<&'static str> {
        [self.makes_nan.then_some("nan"), self.makes_infinity.then_some("infinity")].into_iter().flatten().collect()
    }
}
