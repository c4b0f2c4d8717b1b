//! Folds that move the bits of an integer, or clamp it to its type.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};

use super::lanes::LaneType;
use super::modifiers::Modifiers;
use crate::constant::{Constant, Int, Scalar};
use crate::environment::ByteOrder;

/// Each lane takes a shift of them all.
const MAX_REGROUPED_BITS: usize = 1 << 16;

pub(super) fn swap_bytes(a: &Int) -> Int {
    let mut bytes = a.unsigned().to_bytes_le();
    bytes.resize(a.width().div_ceil(8) as usize, 0);
    Int::from_unsigned(a.width(), BigUint::from_bytes_be(&bytes))
}

pub(super) fn reverse(a: &Int) -> Int {
    let mut reversed = BigUint::ZERO;
    (0..a.width()).filter(|&bit| a.bit(bit)).for_each(|bit| reversed.set_bit((a.width() - 1 - bit).into(), true));
    Int::from_unsigned(a.width(), reversed)
}

/// Shifts the first two operands as one number, and gives the half that they move toward.
pub(super) fn funnel<const LEFT: bool>(operands: &[&Constant], _: Scalar, _: Modifiers) -> Option<Constant> {
    let [Constant::Int(high), Constant::Int(low), Constant::Int(amount)] = operands else { return None };
    let width = high.width();
    let amount = u32::try_from(amount.unsigned() % width).ok()?;
    let both = high.unsigned() << width | low.unsigned();
    Some(Int::from_unsigned(width, both >> if LEFT { width - amount } else { amount }).into())
}

/// The value of `width` bits that is nearest to `exact`.
pub(super) fn saturate<const SIGNED: bool>(width: u32, exact: BigInt) -> Option<Int> {
    let (least, most) = if SIGNED {
        (Int::signed_min(width).signed(), Int::signed_max(width).signed())
    } else {
        (BigInt::ZERO, Int::new(width, -1).unsigned().into())
    };
    Some(Int::from_signed(width, exact.clamp(least, most)))
}

pub(super) fn unsigned(a: &Int) -> BigInt {
    a.unsigned().into()
}

/// -1, 0 or 1.
pub(super) fn order(operands: &[&Constant], to: Scalar, compare: fn(&Int, &Int) -> Ordering) -> Option<Constant> {
    let [Constant::Int(a), Constant::Int(b)] = operands else { return None };
    (a.width() == b.width()).then(|| Int::new(to.width(), compare(a, b) as i64).into())
}

/// The product of two numbers that have as many bits after the point as the third operand says.
pub(super) fn fixed_product<const SIGNED: bool, const SATURATES: bool>(
    operands: &[&Constant],
    _: Scalar,
    _: Modifiers,
) -> Option<Constant> {
    let [Constant::Int(a), Constant::Int(b), Constant::Int(scale)] = operands else { return None };
    let scale = scale.to_u64().filter(|&scale| scale <= a.width().into())?;
    let read = |int: &Int| if SIGNED { int.signed() } else { unsigned(int) };
    let product = read(a) * read(b);
    // A target may round either way.
    let [down, up] = [&product >> scale, -(-&product >> scale)].map(|rounded| {
        saturate::<SIGNED>(a.width(), rounded.clone()).filter(|nearest| SATURATES || read(nearest) == rounded)
    });
    down.filter(|down| Some(down) == up.as_ref()).map(Constant::Int)
}

/// The bits of `source` as a value with other lanes. The first lane is the one at the lowest address.
pub(super) fn regroup(source: &Constant, from: LaneType, to: LaneType, order: ByteOrder) -> Option<Constant> {
    let count = |ty: LaneType| if ty.has_elements { ty.shaped?.count } else { Some(1) };
    let offset = |ty: LaneType, lane: usize| {
        let place = if order == ByteOrder::Big { count(ty)? - 1 - lane } else { lane };
        Some(place * ty.element?.width() as usize)
    };
    let size = |ty: LaneType| Some(count(ty)? * ty.element?.width() as usize);
    if size(from)? != size(to)? || size(from)? > MAX_REGROUPED_BITS {
        return None;
    }
    let mut all = BigUint::ZERO;
    for lane in 0..count(from)? {
        all |= source.lane(lane)?.bits()?.unsigned() << offset(from, lane)?;
    }
    let lane =
        |lane| Constant::from_bits(to.element?, Int::from_unsigned(to.element?.width(), &all >> offset(to, lane)?));
    if to.has_elements { to.shaped?.generate(lane) } else { lane(0) }
}
