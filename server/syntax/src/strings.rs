//! String literals, in both directions.

use std::borrow::Cow;

/// MLIR's strings hold any bytes. One that is no UTF-8 is kept as the private-use character this far above its value.
const RAW_BYTES: u32 = 0x10_FE00;

/// The value of a string token.
pub fn unescape(literal: &str) -> Cow<'_, str> {
    let inner = &literal[1..literal.len() - 1];
    if !inner.contains('\\') {
        return inner.into();
    }
    let (mut bytes, mut rest) = (Vec::with_capacity(inner.len()), inner.as_bytes());
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|value| value as u8);
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped @ (b'"' | b'\\'), ..] => (escaped, 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => (high << 4 | low, 3),
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(RAW_BYTES + u32::from(byte))));
    }
    text.into()
}

/// `text` as a string literal.
pub fn quote(text: &str) -> String {
    let escape = |c: char| match u32::from(c).checked_sub(RAW_BYTES) {
        Some(byte @ 0x80..=0xFF) => format!("\\{byte:02X}"),
        _ if c == '\\' => "\\\\".to_owned(),
        _ if c == '"' || c.is_ascii_control() => format!("\\{:02X}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Whether a symbol or an attribute's name needs no quotes.
pub fn is_bare_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c))
}
