//! The bits of a float, from any of its spellings.

use ir_analyzer_syntax::FloatKind;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

/// Rounding a longer decimal exactly takes quadratic time, and no printer writes one.
const MAX_LITERAL_BYTES: usize = 1024;

/// `None` if `text` is no exact spelling of a value of that kind, or one that we leave unknown.
pub(super) fn bits(text: &str, kind: FloatKind) -> Option<u128> {
    let hexadecimal = |digits: &str| u128::from_str_radix(digits, 16).ok();
    let fits = |bits: &u128| bits.checked_shr(kind.width()).unwrap_or(0) == 0;
    match (text.get(..3)?, kind) {
        ("f0x", _) | ("0xH", FloatKind::F16) | ("0xR", FloatKind::BF16) => hexadecimal(&text[3..]).filter(fits),
        ("0xK", FloatKind::F80) if text.len() == 23 => hexadecimal(&text[3..]),
        // The low half comes first.
        ("0xL", FloatKind::F128) if text.len() == 35 => Some(hexadecimal(&text[3..])?.rotate_left(64)),
        _ => None,
    }
    .or_else(|| match kind {
        FloatKind::F16 => of_format::<Half>(text),
        FloatKind::BF16 => of_format::<BFloat>(text),
        FloatKind::F32 => of_format::<Single>(text),
        FloatKind::F64 => of_format::<Double>(text),
        FloatKind::F80 => of_format::<X87DoubleExtended>(text),
        FloatKind::F128 => of_format::<Quad>(text),
        _ => None,
    })
}

/// Whether the letter after `0x`, if there is one, suits the type.
pub(super) fn prefix_fits(text: &str, type_keyword: &str) -> bool {
    let wanted = match text.get(..3) {
        Some("0xH") => "half",
        Some("0xR") => "bfloat",
        Some("0xK") => "x86_fp80",
        Some("0xL") => "fp128",
        Some("0xM") => "ppc_fp128",
        _ => return true,
    };
    wanted == type_keyword
}

/// Whether `text` gives the bits of a `double` that the narrower `kind` cannot hold.
pub(super) fn is_too_precise(text: &str, kind: FloatKind) -> bool {
    kind.width() < 64 && double_in_hexadecimal(text).is_some_and(|it| !it.is_nan()) && bits(text, kind).is_none()
}

fn double_in_hexadecimal(text: &str) -> Option<Double> {
    Some(Double::from_bits(u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()?.into()))
}

fn of_format<F: Float>(text: &str) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    if let Some(double) = double_in_hexadecimal(text) {
        if F::BITS == Double::BITS {
            return Some(double.to_bits());
        }
        // Converting would make a signalling NaN quiet.
        let mut loses_bits = double.is_signaling();
        let converted: F = double.convert(&mut loses_bits).value;
        return (!loses_bits && !double.is_signaling()).then(|| converted.to_bits());
    }
    let magnitude = match text.trim_start_matches(['-', '+']) {
        "inf" => F::INFINITY,
        "qnan" => F::NAN,
        digits if digits.contains('.') && digits.len() <= MAX_LITERAL_BYTES => digits.parse().ok()?,
        _ => return None,
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude }.to_bits())
}
