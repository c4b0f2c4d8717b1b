//! Writes constants as operands. LLVM reads each back to the same bits.

use ir_analyzer_ir::spelling::Literal;
use ir_analyzer_syntax::FloatKind;

pub(super) fn write(literal: &Literal) -> Option<String> {
    Some(match literal {
        Literal::Poison => "poison".to_owned(),
        Literal::Bool(truth) => truth.to_string(),
        Literal::Integer(decimal) => decimal.clone(),
        Literal::Float(kind, bits) => float(*kind, *bits)?,
        Literal::Splat(_, element) if is_zero(element) => "zeroinitializer".to_owned(),
        Literal::Splat(ty, element) => format!("splat ({ty} {})", write(element)?),
        Literal::Elements(ty, elements) => {
            let typed = elements.iter().map(|element| Some(format!("{ty} {}", write(element)?)));
            format!("<{}>", typed.collect::<Option<Vec<_>>>()?.join(", "))
        }
    })
}

fn is_zero(literal: &Literal) -> bool {
    matches!(literal, Literal::Bool(false) | Literal::Float(_, 0))
        || matches!(literal, Literal::Integer(it) if it == "0")
}

fn float(kind: FloatKind, bits: u128) -> Option<String> {
    Some(match kind {
        FloatKind::F16 => format!("0xH{bits:04X}"),
        FloatKind::BF16 => format!("0xR{bits:04X}"),
        FloatKind::F32 => double(widened(bits as u32)),
        FloatKind::F64 => double(bits as u64),
        FloatKind::F80 => format!("0xK{bits:020X}"),
        // The low half comes first.
        FloatKind::F128 => format!("0xL{:016X}{:016X}", bits as u64, bits >> 64),
        _ => return None,
    })
}

/// A `float` is written as the `double` of the same value. A cast might change the bits of a NaN.
fn widened(bits: u32) -> u64 {
    const FRACTION: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let fraction = u64::from(bits & FRACTION) << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS);
    u64::from(bits >> 31) << 63 | f64::INFINITY.to_bits() | fraction
}

/// As LLVM prints it: with six decimals if those are exact, or else by its bits.
fn double(bits: u64) -> String {
    let value = f64::from_bits(bits);
    let decimal = format!("{value:.6e}");
    let is_exact = value.is_finite() && decimal.parse().map(f64::to_bits) == Ok(bits);
    match decimal.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if is_exact => format!("{digits}e{exponent:+03}"),
        _ => format!("0x{bits:016X}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_decimal_only_if_that_is_exact() {
        let single = |value: f32| float(FloatKind::F32, value.to_bits().into()).unwrap();
        let double = |value: f64| float(FloatKind::F64, value.to_bits().into()).unwrap();
        assert_eq!([single(1.5), single(-0.0), single(0.1)], ["1.500000e+00", "-0.000000e+00", "0x3FB99999A0000000"]);
        assert_eq!(
            [double(0.1), double(1e300), double(f64::INFINITY)],
            ["1.000000e-01", "1.000000e+300", "0x7FF0000000000000"]
        );
    }

    #[test]
    fn a_signalling_nan_keeps_its_bits() {
        assert_eq!(float(FloatKind::F32, 0xFF80_0001).unwrap(), "0xFFF0000020000000");
    }

    #[test]
    fn other_formats_go_by_their_bits() {
        assert_eq!(float(FloatKind::F16, 0x3C00).unwrap(), "0xH3C00");
        assert_eq!(float(FloatKind::F80, 0x3FFF_8000_0000_0000_0000).unwrap(), "0xK3FFF8000000000000000");
        assert_eq!(float(FloatKind::F128, 0x3FFF << 112).unwrap(), "0xL00000000000000003FFF000000000000");
    }
}
