//! What one line of a dump shows without being parsed.

use std::borrow::Cow;

use ir_analyzer_syntax::{is_bare_identifier, string_length};
use memchr::memchr3;

/// The start of an operation.
pub(super) struct Start<'t> {
    /// With its dialect, where that is certain.
    pub operation: &'t str,
    pub has_results: bool,
    pub is_generic: bool,
    /// What follows the name.
    rest: &'t str,
}

impl<'t> Start<'t> {
    /// `line` has no indentation.
    pub fn of(line: &'t str) -> Option<Start<'t>> {
        let has_results = line.starts_with('%');
        let named = if has_results { after_results(line)? } else { line };
        let is_generic = named.starts_with('"');
        let named = &named[usize::from(is_generic)..];
        let (written, rest) = named.split_at(length_of(named, is_in_name));
        let operation = match written {
            "module" => "builtin.module",
            "return" => "func.return",
            "call" => "func.call",
            "call_indirect" => "func.call_indirect",
            "constant" => "func.constant",
            _ if written.starts_with(|first: char| first.is_ascii_lowercase()) && written.contains('.') => written,
            _ => return None,
        };
        // A path in a diagnostic has dots too.
        let is_name = !rest.starts_with([':', '/']) && !rest.starts_with(" = ");
        is_name.then_some(Start { operation, has_results, is_generic, rest })
    }

    /// The symbol that follows its name and keywords, and the text after that.
    pub fn symbol(&self) -> Option<(Cow<'t, str>, &'t str)> {
        if self.is_generic {
            return Some((generic_symbol(self.rest)?, ""));
        }
        let before = length_of(self.rest, |byte| is_in_name(byte) || matches!(byte, b' ' | b'"'));
        let spelled = &self.rest[before..];
        let bare = spelled.strip_prefix('@')?;
        let length = match bare.strip_prefix('"') {
            Some(quoted) => 1 + string_length(quoted.as_bytes())?,
            None => length_of(bare, is_in_name),
        };
        let (name, after) = spelled.split_at(1 + length);
        Some((name.into(), after.split(" attributes ").next().unwrap_or(after)))
    }
}

/// The attribute `sym_name` on `line`, as the custom form spells it.
pub(super) fn generic_symbol(line: &str) -> Option<Cow<'_, str>> {
    let (_, quoted) = line.split_once("sym_name = \"")?;
    let name = &quoted[..string_length(quoted.as_bytes())? - 1];
    Some(if is_bare_identifier(name) { format!("@{name}") } else { format!("@\"{name}\"") }.into())
}

/// How many more braces `line` opens than it closes, and whether it opens any.
pub(super) fn count_braces(line: &str) -> (i64, bool) {
    let (mut rest, mut balance, mut opens) = (line.as_bytes(), 0, false);
    while let Some(at) = memchr3(b'{', b'}', b'"', rest) {
        let found = rest[at];
        rest = &rest[at + 1..];
        match found {
            b'{' => (balance, opens) = (balance + 1, true),
            b'}' => balance -= 1,
            _ => rest = &rest[string_length(rest).unwrap_or(rest.len())..],
        }
    }
    (balance, opens)
}

fn after_results(line: &str) -> Option<&str> {
    let names = length_of(line, |byte| is_in_name(byte) || matches!(byte, b'%' | b':' | b',' | b' '));
    line[names..].strip_prefix("= ")
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-')
}

/// Of the run of ASCII that `text` starts with.
pub(super) fn length_of(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !belongs(byte)).unwrap_or(text.len())
}
