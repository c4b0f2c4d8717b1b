use ir_analyzer_syntax::{FloatKind, Interner, Type};
use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{FloatConvert, Round};

use super::{Constant, Float, Int, Rounding, Scalar};

#[test]
fn a_constant_is_small() {
    assert_eq!(size_of::<Constant>(), 24);
    assert_eq!(size_of::<Option<Constant>>(), 24);
}

#[test]
fn wide_integers_agree_with_the_hosts() {
    let mut random = fastrand::Rng::with_seed(1);
    let int = |value: i128| Int::from_signed(128, value.into());
    for _ in 0..500 {
        let [a, b] = [(); 2].map(|()| random.i128(..) >> random.u32(..128));
        let amount = random.u32(..128);
        assert_eq!(int(a).add(&int(b)), int(a.wrapping_add(b)));
        assert_eq!(int(a).sub(&int(b)), int(a.wrapping_sub(b)));
        assert_eq!(int(a).mul(&int(b)), int(a.wrapping_mul(b)));
        assert_eq!(int(a).divide_signed(&int(b)), a.checked_div(b).map(|quotient| (int(quotient), int(a % b))));
        assert_eq!(int(a).shr_signed(amount), int(a >> amount));
        assert_eq!(int(a).shl(amount), int(a << amount));
        assert_eq!(int(a).cmp_signed(&int(b)), a.cmp(&b));
        assert_eq!(int(a).leading_zeros(), a.leading_zeros());
        let (x, y) = (a as i64, b as i64);
        assert_eq!(int(a).resize_signed(64).resize_signed(128), int(x.into()));
        let high = (i128::from(x) * i128::from(y)) >> 64;
        assert_eq!(Int::new(64, x).mul_high_signed(&Int::new(64, y)), Int::new(64, high as i64));
    }
}

/// Random bits, often with long runs of ones or zeros: those make the ties, the denormals and the infinities.
fn random_bits(random: &mut fastrand::Rng, width: u32) -> u128 {
    let run = (u128::MAX >> random.u32(128 - width..128)) << random.u32(..width);
    let bits = [random.u128(..), random.u128(..) | run, random.u128(..) & !run, run][random.usize(..4)];
    bits & (u128::MAX >> (128 - width))
}

fn check_against_apfloat<F: rustc_apfloat::Float + FloatConvert<Half>>(kind: FloatKind) {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..1500 {
        let theirs = [(); 3].map(|()| F::from_bits(random_bits(&mut random, kind.width())));
        if theirs.iter().any(|operand| operand.is_nan()) {
            continue;
        }
        let [x, y, z] = theirs;
        let [a, b, c] = theirs.map(|operand| Float::from_bits(kind, operand.to_bits()).unwrap());
        let check = |name: &str, ours: Option<Float>, theirs: F| {
            let ours = ours.filter(|ours| !ours.is_nan()).map(Float::bits);
            assert_eq!(ours, (!theirs.is_nan()).then(|| theirs.to_bits()), "{name} of {a:x?} {b:x?} {c:x?}");
        };
        check("sum", a.plus(b), (x + y).value);
        check("difference", a.minus(b), (x - y).value);
        check("product", a.times(b), (x * y).value);
        check("quotient", a.divided_by(b), (x / y).value);
        check("fma", a.fused_multiply_add(b, c), x.mul_add(y, z).value);
        if kind.width() <= 32 {
            check("remainder", a.remainder(b), x.c_fmod(y).value);
        }
        assert_eq!(a.compare(b), x.partial_cmp(&y));
        for (rounding, round) in [
            (Rounding::NearestEven, Round::NearestTiesToEven),
            (Rounding::NearestAway, Round::NearestTiesToAway),
            (Rounding::TowardZero, Round::TowardZero),
            (Rounding::Up, Round::TowardPositive),
            (Rounding::Down, Round::TowardNegative),
        ] {
            check("rounding", a.round_to_whole(rounding), x.round_to_integral(round).value);
            let half: Half = x.convert_r(round, &mut false).value;
            assert_eq!(a.convert(FloatKind::F16, rounding).map(Float::bits), Some(rustc_apfloat::Float::to_bits(half)));
        }
    }
}

#[test]
fn float_arithmetic_agrees_with_apfloat() {
    check_against_apfloat::<Float8E5M2>(FloatKind::F8E5M2);
    check_against_apfloat::<Float8E4M3FN>(FloatKind::F8E4M3FN);
    check_against_apfloat::<Half>(FloatKind::F16);
    check_against_apfloat::<BFloat>(FloatKind::BF16);
    check_against_apfloat::<Single>(FloatKind::F32);
    check_against_apfloat::<Double>(FloatKind::F64);
    check_against_apfloat::<X87DoubleExtended>(FloatKind::F80);
    check_against_apfloat::<Quad>(FloatKind::F128);
}

#[test]
fn small_formats_have_their_published_limits() {
    for (kind, largest) in [
        (FloatKind::F4E2M1FN, 6.0),
        (FloatKind::F6E2M3FN, 7.5),
        (FloatKind::F6E3M2FN, 28.0),
        (FloatKind::F8E3M4, 15.5),
        (FloatKind::F8E4M3, 240.0),
        (FloatKind::F8E4M3FNUZ, 240.0),
        (FloatKind::F8E4M3B11FNUZ, 30.0),
        (FloatKind::F8E5M2FNUZ, 57344.0),
        (FloatKind::F8E8M0FNU, 2f64.powi(127)),
    ] {
        let finite = (0..1 << kind.width()).filter_map(|bits| Float::from_bits(kind, bits)).filter(|x| x.is_finite());
        assert_eq!(finite.map(Float::to_f64).fold(0.0, f64::max), largest, "{kind:?}");
    }
}

#[test]
fn a_float_literal_reads_back_to_the_same_bits() {
    let (interner, mut random) = (Interner::default(), fastrand::Rng::with_seed(3));
    for &kind in FloatKind::ALL {
        let ty = interner.parse_type(kind.keyword()).unwrap();
        for float in (0..300).filter_map(|_| Float::from_bits(kind, random_bits(&mut random, kind.width()))) {
            let text = Constant::Float(float).literal(&interner, ty);
            assert_eq!(Constant::parse(&text, Scalar::Float(kind)), Some(float.into()), "{text} : {kind:?}");
        }
    }
}

#[test]
fn text_follows_the_type() {
    let interner = Interner::default();
    let show = |text: &str, ty: &str| {
        let ty: Type = interner.parse_type(ty)?;
        Some(Constant::parse(text, Scalar::of(&interner, ty)?)?.display(&interner, ty))
    };
    for (text, ty, shown) in [
        ("200", "i8", Some("-56")),
        ("200", "ui8", Some("200")),
        ("256", "i8", None),
        ("1", "i1", Some("true")),
        ("-0x1", "i65536", Some("-1")),
        ("1", "i65537", None),
        ("0.1", "f32", Some("0.1")),
        ("100000000000000000000.0", "f64", Some("1.0e20")),
        ("0xFC00", "f16", Some("-inf")),
        ("0x7FC00000", "f32", Some("NaN")),
    ] {
        assert_eq!(show(text, ty).as_deref(), shown, "{text} : {ty}");
    }
}
