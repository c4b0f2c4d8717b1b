//! How LLVM IR writes names and strings.
//!
//! A *bare* name has no sigil, quotes or escapes. The exceptions keep their quotes and escapes, as LLVM prints them: a quoted
//! number, since `%"1"` is not `%1`, and a name that is no UTF-8 or starts with a quote.

use std::borrow::Cow;
use std::fmt::Write;

/// The bare name for one that is `written` so after its sigil.
#[inline]
pub fn bare_llvm_name(written: &str) -> Cow<'_, str> {
    let Some(inside) = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        // `%01` is `%1`.
        let is_padded = written.len() > 1 && written.starts_with('0') && is_number(written);
        let padding =
            if is_padded { written[..written.len() - 1].bytes().take_while(|&it| it == b'0').count() } else { 0 };
        return written[padding..].into();
    };
    if !inside.contains('\\') && !is_number(inside) {
        return inside.into();
    }
    let bytes = unescape_llvm(inside);
    match std::str::from_utf8(&bytes) {
        Ok(name) if !is_number(name) && !name.starts_with('"') => name.to_owned().into(),
        _ => quote_llvm(&bytes).into(),
    }
}

pub fn spell_llvm_name(sigil: &str, bare: &str) -> String {
    let is_identifier =
        !bare.is_empty() && !bare.starts_with(|it: char| it.is_ascii_digit()) && bare.bytes().all(is_llvm_name_byte);
    if is_identifier || is_number(bare) || bare.starts_with('"') {
        format!("{sigil}{bare}")
    } else {
        format!("{sigil}{}", quote_llvm(bare.as_bytes()))
    }
}

#[inline]
pub fn is_llvm_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// The bytes of a string whose text between the quotes is `inside`. A backslash that starts no escape stands for itself.
pub fn unescape_llvm(inside: &str) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    let (mut bytes, mut rest) = (Vec::with_capacity(inside.len()), inside.as_bytes());
    loop {
        let (byte, after) = match rest {
            [] => return bytes,
            [b'\\', b'\\', after @ ..] => (b'\\', after),
            [b'\\', high, low, after @ ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                (16 * high + low, after)
            }
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}

pub fn quote_llvm(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b'\\' => text += r"\\",
            b' '..=b'~' if byte != b'"' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
