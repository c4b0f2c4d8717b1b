//! How each computation folds.

use std::cmp::Ordering;

use ir_analyzer_dialects::Computation;

use super::laws::Law::{self, *};
use super::laws::Special::*;
use super::modifiers::Modifiers;
use super::rule::Rule::{self, *};
use super::{
    Folded, affine, basis, bits, complex, elements, floats, hardware, integers, literals, math, rearrange, shapes,
    typed,
};
use crate::constant::{Constant, Float, Int, Rounding};

/// How to compute a result from constants, and what is known without all of them.
pub(super) type Fold = (Rule, &'static [Law]);

pub(super) fn fold_of(computation: Computation, modifiers: Modifiers) -> Option<Fold> {
    use Computation as C;
    let fold: Fold = match if modifiers.float_operands { typed::on_floats(computation) } else { computation } {
        C::Add => (Int2(integers::checked_add), &[Neutral(Zero)]),
        C::Sub => (Int2(integers::checked_sub), &[RightNeutral(Zero), Cancels]),
        C::Mul => (Int2(integers::checked_mul), &[Absorbing(Zero), Neutral(One)]),
        C::DivUnsigned => (Int2(integers::div_unsigned), &[RightNeutral(One)]),
        C::DivSigned => (Int2(integers::div_signed), &[RightNeutral(SignedOne)]),
        C::CeilDivUnsigned => (Int2(integers::ceil_div_unsigned), &[RightNeutral(One)]),
        C::CeilDivSigned => (Int2(integers::ceil_div_signed), &[RightNeutral(SignedOne)]),
        C::FloorDivSigned => (Int2(integers::floor_div_signed), &[RightNeutral(SignedOne)]),
        C::RemUnsigned => (Int2(|a, b, _| Some(a.divide_unsigned(b)?.1)), &[ZeroBy(One)]),
        C::RemSigned => (Int2(|a, b, _| Some(a.divide_signed(b)?.1)), &[ZeroBy(SignedOne)]),
        C::FloorRemSigned => (Int2(integers::floor_rem_signed), &[ZeroBy(SignedOne)]),
        C::And => (Int2(|a, b, _| Some(a.and(b))), &[Absorbing(Zero), Neutral(AllOnes), Idempotent, Complements(Zero)]),
        C::Or if modifiers.disjoint => (Int2(|a, b, _| a.and(b).is_zero().then(|| a.or(b))), &[Neutral(Zero)]),
        C::Or => {
            (Int2(|a, b, _| Some(a.or(b))), &[Absorbing(AllOnes), Neutral(Zero), Idempotent, Complements(AllOnes)])
        }
        C::Xor => (Int2(|a, b, _| Some(a.xor(b))), &[Neutral(Zero), Cancels]),
        C::Not => (Int1(Int::not), &[]),
        C::Negate => (Int1(|a| Int::new(a.width(), 0).sub(a)), &[]),
        C::Shl => (Int2(integers::checked_shl), &[RightNeutral(Zero)]),
        C::ShrUnsigned => (Int2(integers::shr_unsigned), &[RightNeutral(Zero)]),
        C::ShrSigned => (Int2(integers::shr_signed), &[RightNeutral(Zero)]),
        C::MaxSigned => (
            Int2(|a, b, _| integers::pick(a.cmp_signed(b).is_ge(), a, b)),
            &[Absorbing(SignedMax), Neutral(SignedMin), Idempotent],
        ),
        C::MinSigned => (
            Int2(|a, b, _| integers::pick(a.cmp_signed(b).is_le(), a, b)),
            &[Absorbing(SignedMin), Neutral(SignedMax), Idempotent],
        ),
        C::MaxUnsigned => (
            Int2(|a, b, _| integers::pick(a.cmp_unsigned(b).is_ge(), a, b)),
            &[Absorbing(AllOnes), Neutral(Zero), Idempotent],
        ),
        C::MinUnsigned => (
            Int2(|a, b, _| integers::pick(a.cmp_unsigned(b).is_le(), a, b)),
            &[Absorbing(Zero), Neutral(AllOnes), Idempotent],
        ),
        C::Compare | C::Equal | C::Unequal | C::Less | C::LessOrEqual | C::Greater | C::GreaterOrEqual => {
            (Int2(integers::compare), &[Compares])
        }
        C::Select => (Whole(integers::select), &[Chooses]),
        C::ResizeSigned => (Resize(|a, width, _| Some(a.resize_signed(width))), &[]),
        C::ResizeUnsigned => (Resize(integers::resize_unsigned), &[]),
        C::Truncate => (Resize(integers::checked_truncate), &[]),
        C::Abs => (Guarded(Int::abs, |a| *a == Int::signed_min(a.width())), &[]),
        C::LeadingZeros => (Guarded(|a| Int::new(a.width(), a.leading_zeros().into()), Int::is_zero), &[]),
        C::TrailingZeros => (Guarded(|a| Int::new(a.width(), a.trailing_zeros().into()), Int::is_zero), &[]),
        C::CountOnes => (Int1(|a| Int::new(a.width(), a.count_ones().into())), &[]),
        C::Power => (Int2(math::integer_power), &[]),
        C::AddWithCarry => (IntPair(|a, b| [a.add(b), a.add(b).cmp_unsigned(a).is_lt().into()]), &[]),
        C::WideMulSigned => (IntPair(|a, b| [a.mul(b), a.mul_high_signed(b)]), &[Absorbing(Zero)]),
        C::WideMulUnsigned => (IntPair(|a, b| [a.mul(b), a.mul_high_unsigned(b)]), &[Absorbing(Zero)]),
        C::SwapBytes => (Int1(bits::swap_bytes), &[]),
        C::ReverseBits => (Int1(bits::reverse), &[]),
        C::FunnelLeft => (Scalars(bits::funnel::<true>), &[]),
        C::FunnelRight => (Scalars(bits::funnel::<false>), &[]),
        C::AddSaturatingSigned => {
            (Int2(|a, b, _| bits::saturate::<true>(a.width(), a.signed() + b.signed())), &[Neutral(Zero)])
        }
        C::SubSaturatingSigned => {
            (Int2(|a, b, _| bits::saturate::<true>(a.width(), a.signed() - b.signed())), &[RightNeutral(Zero), Cancels])
        }
        C::AddSaturatingUnsigned => (
            Int2(|a, b, _| bits::saturate::<false>(a.width(), bits::unsigned(a) + bits::unsigned(b))),
            &[Neutral(Zero)],
        ),
        C::SubSaturatingUnsigned => (
            Int2(|a, b, _| bits::saturate::<false>(a.width(), bits::unsigned(a) - bits::unsigned(b))),
            &[RightNeutral(Zero), Cancels],
        ),
        C::FixedMulSigned => (Scalars(bits::fixed_product::<true, false>), &[]),
        C::FixedMulUnsigned => (Scalars(bits::fixed_product::<false, false>), &[]),
        C::FixedMulSaturatingSigned => (Scalars(bits::fixed_product::<true, true>), &[]),
        C::FixedMulSaturatingUnsigned => (Scalars(bits::fixed_product::<false, true>), &[]),
        C::OrderSigned => (Scalars(|operands, to, _| bits::order(operands, to, Int::cmp_signed)), &[Cancels]),
        C::OrderUnsigned => (Scalars(|operands, to, _| bits::order(operands, to, Int::cmp_unsigned)), &[Cancels]),

        C::AddAll => (Chain(Int::add), &[Neutral(Zero)]),
        C::MulAll => (Chain(Int::mul), &[Absorbing(Zero), Neutral(One)]),
        C::AndAll => (Chain(Int::and), &[Absorbing(Zero), Neutral(AllOnes), Idempotent]),
        C::OrAll => (Chain(Int::or), &[Absorbing(AllOnes), Neutral(Zero), Idempotent]),
        C::XorAll => (Chain(Int::xor), &[Neutral(Zero), Cancels]),
        C::TotalShl => (Int2(|a, b, _| hardware::shift(a, b, Int::shl, Int::new(a.width(), 0))), &[RightNeutral(Zero)]),
        C::TotalShrUnsigned => {
            (Int2(|a, b, _| hardware::shift(a, b, Int::shr_unsigned, Int::new(a.width(), 0))), &[RightNeutral(Zero)])
        }
        C::TotalShrSigned => {
            (Int2(|a, b, _| hardware::shift(a, b, Int::shr_signed, a.sign_mask())), &[RightNeutral(Zero)])
        }
        C::Parity => (Int1(|a| (a.count_ones() % 2 == 1).into()), &[]),
        C::ConcatenateBits => (Scalars(|operands, to, _| hardware::concatenate(operands, to)), &[Cast]),
        C::ReplicateBits => (Resize(|a, width, _| hardware::replicate(a, width)), &[Cast]),
        C::ExtractBits => (Whole(hardware::extract), &[Cast]),

        C::TypedAdd => (Int2(|a, b, _| Some(if a.width() == 1 { a.or(b) } else { a.add(b) })), &[Neutral(Zero)]),
        C::TypedDiv => (Int2(|a, b, modifiers| Some(typed::divide(a, b, modifiers)?.0)), &[RightNeutral(SignedOne)]),
        C::TypedRem => (Int2(|a, b, modifiers| Some(typed::divide(a, b, modifiers)?.1)), &[ZeroBy(SignedOne)]),
        C::TypedMax => (Int2(|a, b, modifiers| Some(typed::ordered(a, b, modifiers)[1].clone())), &[Idempotent]),
        C::TypedMin => (Int2(|a, b, modifiers| Some(typed::ordered(a, b, modifiers)[0].clone())), &[Idempotent]),
        C::TypedAbs => (Resize(|a, _, modifiers| (!modifiers.unsigned_operands).then(|| a.abs())), &[]),
        C::TypedSign if modifiers.float_operands => (Float1(floats::sign), &[]),
        C::TypedSign => {
            (Resize(|a, width, modifiers| (!modifiers.unsigned_operands).then(|| typed::sign(a, width))), &[])
        }
        C::TypedClamp => (Scalars(|operands, _, modifiers| typed::clamp(operands, modifiers)), &[]),
        C::TypedConvert => (Scalars(typed::convert), &[Cast]),

        C::FloatNegate => (Float1(Float::negated), &[]),
        C::FloatAdd => (
            Scalars(|operands, _, modifiers| floats::nearest(operands, modifiers, Float::plus)),
            &[Neutral(NegativeZero)],
        ),
        C::FloatSub => (
            Scalars(|operands, _, modifiers| floats::nearest(operands, modifiers, Float::minus)),
            &[RightNeutral(Zero)],
        ),
        C::FloatMul => {
            (Scalars(|operands, _, modifiers| floats::nearest(operands, modifiers, Float::times)), &[Neutral(One)])
        }
        C::FloatDiv => (
            Scalars(|operands, _, modifiers| floats::nearest(operands, modifiers, Float::divided_by)),
            &[RightNeutral(One)],
        ),
        C::FloatRem => (Float2(Float::remainder), &[]),
        C::FloatMax => (Float2(|a, b| Some(floats::extreme(a, b, Ordering::Greater))), &[Idempotent]),
        C::FloatMin => (Float2(|a, b| Some(floats::extreme(a, b, Ordering::Less))), &[Idempotent]),
        C::FloatMaxNumber => (Float2(|a, b| floats::extreme_number(a, b, Ordering::Greater)), &[Idempotent]),
        C::FloatMinNumber => (Float2(|a, b| floats::extreme_number(a, b, Ordering::Less)), &[Idempotent]),
        C::FloatCompare => (Scalars(floats::compare), &[ComparesFloats]),
        C::FloatConvert => (Scalars(floats::convert), &[]),
        C::SignedToFloat => (Scalars(floats::from_signed), &[]),
        C::UnsignedToFloat => (Scalars(floats::from_unsigned), &[]),
        C::FloatToSigned => (Scalars(|operands, to, _| floats::to_integer(operands, to, Int::signed)), &[]),
        C::FloatToUnsigned => {
            (Scalars(|operands, to, _| floats::to_integer(operands, to, |int| int.unsigned().into())), &[])
        }
        C::Bitcast => (Scalars(floats::bitcast), &[Cast]),
        C::FloatAbs => (Float1(|a| a.with_sign(false)), &[]),
        C::CopySign => (Float2(|a, b| a.with_sign(b.is_negative())), &[]),
        C::RoundUp => (Float1(|a| a.round_to_whole(Rounding::Up)), &[]),
        C::RoundDown => (Float1(|a| a.round_to_whole(Rounding::Down)), &[]),
        C::RoundTowardZero => (Float1(|a| a.round_to_whole(Rounding::TowardZero)), &[]),
        C::RoundTiesAway => (Float1(|a| a.round_to_whole(Rounding::NearestAway)), &[]),
        C::RoundTiesEven => (Float1(|a| a.round_to_whole(Rounding::NearestEven)), &[]),
        C::FusedMultiplyAdd => (Scalars(math::fused_multiply_add), &[]),
        C::IsFinite => (FloatTest(Float::is_finite), &[]),
        C::IsInfinite => (FloatTest(Float::is_infinite), &[]),
        C::IsNan => (FloatTest(Float::is_nan), &[]),
        C::IsNormal => (FloatTest(Float::is_normal), &[]),

        C::Sqrt => (Float1(|a| a.exact_root(2)), &[]),
        C::Cbrt => (Float1(|a| a.exact_root(3)), &[]),
        C::Rsqrt => (Float1(|a| a.exact_root(2)?.exact_power(&(-1).into())), &[]),
        C::FloatPower => (Float2(|a, b| a.exact_power(&b.to_integer()?)), &[]),
        C::FloatIntegerPower => (Scalars(math::float_integer_power), &[]),
        C::Exp2 => (Float1(|a| Float::from_f64(a.kind(), 2.0)?.exact_power(&a.to_integer()?)), &[]),
        C::Log2 => (Float1(|a| a.exact_logarithm(2)), &[]),
        C::Log10 => (Float1(|a| a.exact_logarithm(10)), &[]),
        C::Atan2 => (Float2(math::atan2), &[]),
        C::Exp | C::Cos | C::Cosh | C::Erfc => (Float1(math::one_at_zero), &[]),
        C::Log | C::Acos | C::Acosh => (Float1(math::zero_at_one), &[]),
        C::Sin
        | C::Sinh
        | C::Asin
        | C::Asinh
        | C::Tan
        | C::Tanh
        | C::Atan
        | C::Atanh
        | C::Erf
        | C::Expm1
        | C::Log1p => (Float1(math::zero_at_zero), &[]),
        C::Logistic => (Float1(|a| Float::from_f64(a.kind(), 0.5).filter(|_| a.is_zero())), &[]),

        C::ComplexLiteral => (Whole(complex::literal), &[]),
        C::ComplexFromParts => (Whole(|_, _, operands| complex::from_parts(operands)), &[]),
        C::RealPart => (Whole(|_, _, operands| complex::part(operands, 0)), &[]),
        C::ImaginaryPart => (Whole(|_, _, operands| complex::part(operands, 1)), &[]),
        C::ComplexNegate => (Whole(|_, _, operands| complex::negate(operands)), &[]),
        C::Conjugate => (Whole(|_, _, operands| complex::conjugate(operands)), &[]),
        C::ComplexAdd => (Whole(|_, _, operands| complex::add(operands)), &[]),
        C::ComplexSub => (Whole(|_, _, operands| complex::sub(operands)), &[]),
        C::ComplexMul => (Whole(|_, _, operands| complex::mul(operands)), &[]),
        C::ComplexEqual => (Whole(|_, _, operands| Some(Folded::Constant(complex::are_equal(operands)?.into()))), &[]),
        C::ComplexUnequal => {
            (Whole(|_, _, operands| Some(Folded::Constant((!complex::are_equal(operands)?).into()))), &[])
        }

        C::ResizedLiteral => (Whole(literals::resized), &[]),
        C::ZeroBits => (Scalars(|_, ty, _| Constant::from_bits(ty, Int::new(ty.width(), 0))), &[]),
        C::OpaqueCast => (Whole(|_, _, _| None), &[Cast]),

        C::Extract | C::ExtractLane => (Whole(elements::extract), &[]),
        C::Insert => (Whole(elements::insert), &[]),
        C::InsertLane => (Whole(elements::insert_lane), &[]),
        C::FromElements => (Whole(elements::from_elements), &[]),
        C::Spread => (Whole(elements::spread), &[]),
        C::Broadcast => (Whole(elements::broadcast), &[Cast]),
        C::Reshape => (Whole(elements::reshape), &[Cast]),
        C::Step => (Whole(elements::step), &[]),
        C::Iota => (Whole(rearrange::iota), &[]),
        C::CountFrom => (Whole(rearrange::count_from), &[]),
        C::ToElements => {
            (EachResult(|_, _, whole, at| (*whole.first()?)?.lane(at).cloned().map(Folded::Constant)), &[])
        }
        C::BroadcastAlong => (Whole(rearrange::broadcast_along), &[]),
        C::Transpose => (Whole(rearrange::transpose), &[]),
        C::Slice => (Whole(rearrange::slice), &[Cast]),
        C::Reverse => (Whole(rearrange::reverse), &[]),
        C::Concatenate => (Whole(rearrange::concatenate), &[Cast]),
        C::Pad => (Whole(rearrange::pad), &[]),
        C::Dimension => (Whole(shapes::dimension), &[]),
        C::DimensionFromEitherEnd => (Whole(shapes::dimension_from_either_end), &[]),
        C::NamedDimension => (Whole(shapes::named_dimension), &[]),
        C::Rank => (Whole(shapes::rank), &[]),
        C::Layout => (EachResult(shapes::layout), &[]),
        C::Linearize => (Whole(basis::linearize), &[]),
        C::Delinearize => (EachResult(basis::delinearize), &[]),

        C::AffineApply => (Whole(|op, interner, operands| affine::fold_map(op, interner, operands, |_| None)), &[]),
        C::AffineMin => {
            (Whole(|op, interner, operands| affine::fold_map(op, interner, operands, |all| all.iter().min())), &[])
        }
        C::AffineMax => {
            (Whole(|op, interner, operands| affine::fold_map(op, interner, operands, |all| all.iter().max())), &[])
        }

        _ => return None,
    };
    Some(fold)
}
