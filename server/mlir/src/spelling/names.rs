//! Writes, checks and finds the names of values, blocks, symbols and aliases.

use ir_analyzer_ir::spelling::SpelledName;
use ir_analyzer_syntax::{Namespace, TokenKind, is_bare_identifier, lex, quote, unescape};

/// A longer string that starts with `0x` is data.
const MAX_HEXADECIMAL_NAME_BYTES: usize = 64;

/// The sigil, and the kind of token that starts with it.
fn marks(namespace: Namespace) -> (char, TokenKind) {
    match namespace {
        Namespace::Value => ('%', TokenKind::ValueName),
        Namespace::Block => ('^', TokenKind::BlockName),
        Namespace::Symbol => ('@', TokenKind::SymbolName),
        Namespace::TypeAlias | Namespace::Metadata => ('!', TokenKind::BangName),
        Namespace::AttributeAlias => ('#', TokenKind::HashName),
    }
}

pub(crate) fn spell_name(namespace: Namespace, bare: &str) -> String {
    let (sigil, _) = marks(namespace);
    if namespace == Namespace::Symbol && !is_bare_identifier(bare) {
        format!("{sigil}{}", quote(bare))
    } else {
        format!("{sigil}{bare}")
    }
}

pub(super) fn read_name(namespace: Namespace, typed: &str) -> Result<String, &'static str> {
    let name = typed.trim().strip_prefix(marks(namespace).0).unwrap_or(typed.trim());
    let is_token = |text: &str, kind: TokenKind| {
        let token = lex(text, 0);
        token.kind == kind && token.span.len() as usize == text.len()
    };
    match namespace {
        _ if name.is_empty() || name == "\"\"" => Err("A name cannot be empty."),
        Namespace::Symbol if is_token(name, TokenKind::String) => Ok(unescape(name).into_owned()),
        Namespace::Symbol if name.starts_with('"') => Err("The quotes around this name do not match."),
        Namespace::Symbol => Ok(name.to_owned()),
        Namespace::TypeAlias | Namespace::AttributeAlias if name.contains('.') => {
            Err("An alias cannot have a dot: that is for dialects.")
        }
        // Before a `>` it would make an arrow.
        _ if name.ends_with('-') => Err("A name cannot end in a hyphen."),
        _ if is_token(&format!("%{name}"), TokenKind::ValueName) => Ok(name.to_owned()),
        _ => Err("A name is a number, or letters, digits and _ $ . - with no digit first."),
    }
}

/// It lexes only where a name, a string or a comment can start. No token crosses a line, so any run of lines can be searched alone.
pub(super) fn search(text: &str, namespace: Namespace, visit: &mut dyn FnMut(SpelledName)) {
    let ((sigil, name_kind), bytes, mut at) = (marks(namespace), text.as_bytes(), 0);
    while let Some(distance) = memchr::memchr3(sigil as u8, b'"', b'/', &bytes[at..]) {
        at += distance;
        if let rest @ [b'/', ..] = &bytes[at..] {
            at += if rest.starts_with(b"//") { memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()) } else { 1 };
            continue;
        }
        let token = lex(text, at as u32);
        let (span, written) = (token.span, &text[token.span.range()]);
        if token.kind == name_kind {
            let bare = if written[1..].starts_with('"') { unescape(&written[1..]) } else { written[1..].into() };
            visit(SpelledName { span, bare, is_string: false });
        } else if token.kind != TokenKind::String {
            // A name may hide behind a missing quote.
            at += 1;
            continue;
        } else if namespace == Namespace::Symbol && may_name_symbol(written, &bytes[span.end as usize..]) {
            visit(SpelledName { span, bare: unescape(written), is_string: true });
        }
        at = span.end as usize;
    }
}

fn may_name_symbol(string: &str, after: &[u8]) -> bool {
    let is_file_name = matches!(after, [b':', b'0'..=b'9', ..]);
    let is_data = string.starts_with("\"0x") && string.len() > MAX_HEXADECIMAL_NAME_BYTES;
    !is_file_name && !is_data
}
