//! Spells out the attributes that a function's header names by the number of their group.

use ir_analyzer_ir::lines::line_content;
use ir_analyzer_ir::standalone::{Detaching, Dumped, Notes};
use ir_analyzer_syntax::{Attr, quote_llvm};

use super::words::{replaced, words};
use crate::lexer::TokenKind;
use crate::parse::keywords::is_attribute;
use crate::spelling::notes::FUNCTION_ATTRIBUTES;

/// The whole function. Its string attributes, such as the target's features, are those that it has in a dump of its module.
pub(super) fn with_attributes_restated(subject: Detaching, notes: &mut Notes) -> String {
    let (section, op) = subject.symbol;
    let (header, whole) = (section.header_span(op), section.document.slice(section.operation_span(op)));
    let (header, rest) = whole.split_at(header.len() as usize);
    let strings = match group_of(subject.symbol) {
        Group::Missing => strings_elsewhere(subject, notes),
        Group::Known(strings) => strings,
    };
    with_group_replaced(header, subject.symbol, strings) + rest
}

/// Without its callers, a local function is dead to a pass on the module, and no pass on the call graph visits it.
pub(super) fn made_visible(function: String, notes: &mut Notes) -> String {
    let Some(rest) = ["define internal ", "define private "].iter().find_map(|start| function.strip_prefix(start))
    else {
        return function;
    };
    notes.insert("Left out, since its callers are: the function's local linkage.".to_owned());
    format!("define {rest}")
}

pub(super) fn strings_elsewhere(subject: Detaching, notes: &mut Notes) -> Vec<String> {
    let known = subject.elsewhere.iter().find_map(|&function| match group_of(function) {
        Group::Known(strings) => Some(strings),
        Group::Missing => None,
    });
    match &known {
        Some(strings) if strings.is_empty() => {}
        Some(_) => {
            _ = notes.insert("From the nearest dump of the module: the function's string attributes.".to_owned())
        }
        None => _ = notes.insert("Not in the log: string attributes, such as the target's features.".to_owned()),
    }
    known.unwrap_or_default()
}

/// The header alone, with the attributes that its own dump tells.
pub(super) fn restated(function @ (section, op): Dumped) -> String {
    let strings = if let Group::Known(strings) = group_of(function) { strings } else { Vec::new() };
    with_group_replaced(&section.document.slice(section.header_span(op)), function, strings)
}

fn with_group_replaced(header: &str, function: Dumped, strings: Vec<String>) -> String {
    let attributes = Vec::from_iter(commented(function).into_iter().chain(strings)).join(" ");
    let group = words(header).into_iter().find(|word| word.kind == TokenKind::Group && !attributes.is_empty());
    replaced(header, group.map(|group| (group.span, attributes)))
}

/// The printer lists all but the string attributes above the header.
pub(super) fn commented((section, op): Dumped) -> Option<String> {
    let above = line_content(section.document, section.header_span(op).start.checked_sub(1)?);
    Some(section.document.slice(above).strip_prefix(FUNCTION_ATTRIBUTES)?.trim_end().to_owned())
}

enum Group {
    Missing,
    /// Its string attributes.
    Known(Vec<String>),
}

fn group_of(function @ (section, op): Dumped) -> Group {
    let (interner, comment) = (section.interner(), commented(function).unwrap_or_default());
    let list = section.signature(op).attribute(interner, "passthrough");
    let entries = list.and_then(|list| interner.members(list)).unwrap_or_default();
    if entries.contains(&Attr::UNKNOWN) {
        return Group::Missing;
    }
    let is_word = |key: &str| is_attribute(key) || comment.split([' ', '(']).any(|word| word == key);
    let written = |entry: &Attr| {
        let parts = interner.members(*entry).unwrap_or(std::slice::from_ref(entry));
        let parts: Vec<&str> = parts.iter().map(|&part| interner.string(part)).collect::<Option<_>>()?;
        (!is_word(parts.first()?)).then(|| Vec::from_iter(parts.iter().map(|it| quote_llvm(it.as_bytes()))).join("="))
    };
    Group::Known(entries.iter().filter_map(written).collect())
}
