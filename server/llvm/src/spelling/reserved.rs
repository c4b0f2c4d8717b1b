//! The names of globals that mean something to LLVM, or that stand in text which it does not parse.

use ir_analyzer_dialects::Signature;
use ir_analyzer_ir::BodyRef;
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_syntax::{Interner, Namespace};
use rustc_hash::FxHashSet;

/// The attributes whose values name functions.
const NAMING_ATTRIBUTES: [&str; 9] = [
    "alloc-variant-zeroed",
    "instrument-function-entry",
    "instrument-function-entry-inlined",
    "instrument-function-exit",
    "instrument-function-exit-inlined",
    "modular-format",
    "probe-stack",
    "trap-func-name",
    "vector-function-abi-variant",
];

pub(super) fn reason(module: BodyRef, bare: &str) -> Option<String> {
    if bare.starts_with("llvm.") {
        return Some("A name that starts with `llvm.` has a meaning of its own to LLVM.".to_owned());
    }
    let (document, mut seen) = (module.document, FxHashSet::default());
    let bodies = module.children().map(|id| document.body(id)).chain([module]);
    let mut operations = bodies.flat_map(|body| body.operations().map(move |op| (body, op)));
    let (body, op) = operations.find(|&(body, op)| {
        seen.insert(body.signature_key(op))
            && opaque_strings(body.signature(op), body.interner()).any(|text| has_word(text, bare))
    })?;
    let (name, line) = (document.spell_name(Namespace::Symbol, bare), line_number(document, body.name_span(op).start));
    Some(format!("Assembly or an attribute on line {line} may name {name}, so nothing was renamed."))
}

fn opaque_strings<'a>(signature: &Signature, interner: &'a Interner) -> impl Iterator<Item = &'a str> {
    let assembly =
        signature.attribute(interner, if interner.text(signature.name) == "asm" { "value" } else { "asm_string" });
    let entries = signature.attribute(interner, "passthrough").and_then(|list| interner.members(list));
    let values = entries.unwrap_or_default().iter().filter_map(|&entry| match *interner.members(entry)? {
        [key, value] if NAMING_ATTRIBUTES.contains(&interner.string(key)?) => Some(value),
        _ => None,
    });
    assembly.into_iter().chain(values).filter_map(|text| interner.string(text))
}

/// Some targets put an underscore before each name.
fn has_word(text: &str, name: &str) -> bool {
    let name = name.trim_start_matches('\u{1}');
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + name.len()..].starts_with(|next: char| next.is_alphanumeric() || next == '_')
    })
}
