//! What a module has besides its symbols: a target, named types and metadata.

use std::collections::BTreeSet;

use ir_analyzer_ir::lines::whole_span;
use ir_analyzer_ir::standalone::Notes;
use ir_analyzer_ir::{BodyRef, Document, Operation, StatementKind};
use ir_analyzer_syntax::{MentionKind, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::inferred_types;
use super::words::{replaced, words};
use crate::lexer::TokenKind;
use crate::spelling::whole_file::{needed_nodes, pruned, target};

/// Without these, LLVM drops the debug information or compiles for other settings.
const NEEDED_NAMED_NODES: [&str; 2] = ["!llvm.dbg.cu", "!llvm.module.flags"];

/// Whether the dump defines the numbers that it uses.
pub(super) fn is_whole(section: BodyRef) -> bool {
    section
        .operations()
        .next()
        .is_some_and(|op| matches!(section.operation_name(op), "source_filename" | "datalayout" | "triple"))
}

/// A function of a whole module, followed by the nodes that it leads to.
pub(super) fn with_metadata(section: BodyRef, function: Operation) -> Result<String, String> {
    let document = section.document;
    let mut text = pruned(&document.slice(section.operation_span(function)), |_| true) + "\n\n";
    let is_named = |start: u32| document.text().get_byte(start as usize + 1) == Some(b'l');
    let nodes = document.statements_in(section.span()).filter(|it| it.kind == StatementKind::Metadata);
    for node in nodes.filter(|node| is_named(node.span.start)).map(|node| document.slice(node.span)) {
        if node.split_once(" = ").is_some_and(|(name, _)| NEEDED_NAMED_NODES.contains(&name)) {
            text.extend([&node, "\n"]);
        }
    }
    let numbered = needed_nodes(section, &text, |_| true)?;
    Ok(numbered.into_values().fold(text, |text, node| text + &node + "\n").trim_end().to_owned())
}

pub(super) fn completed(draft: &Document, own: &Document, modules: &[&Document], notes: &mut Notes) -> String {
    let section = |document: &'_ Document| document.sections().last().map(|section| section.body);
    let targets = [own].into_iter().chain(modules.iter().copied()).filter_map(|it| Some(target(it.body(section(it)?))));
    let mut text = targets.into_iter().find(|target| !target.is_empty()).unwrap_or_default();
    if text.is_empty() && modules.is_empty() && !section(own).is_some_and(|id| is_whole(own.body(id))) {
        notes.insert("Not in the log: the data layout and the triple.".to_owned());
    }
    let mut missing = undefined_types(draft);
    for module in modules {
        text += &take_types(module, &mut missing, draft);
    }
    if !missing.is_empty() {
        notes.insert("Inferred from their uses, so with other sizes than the real ones: named types.".to_owned());
        text += &inferred_types::definitions(draft, &missing);
    }
    let separator = if text.is_empty() { "" } else { "\n" };
    text + separator + &with_globals_named(&draft.text().to_string(), notes)
}

/// As they are spelled.
fn undefined_types(draft: &Document) -> BTreeSet<String> {
    let aliases = draft.section_at(0).aliases();
    let types = draft.mentions_in(whole_span(draft)).filter(|it| matches!(it.kind, MentionKind::TypeAlias { .. }));
    types.filter(|it| aliases.type_alias(it.name).is_none()).map(|it| draft.slice(it.span).into_owned()).collect()
}

fn defined_types(document: &Document) -> FxHashMap<String, Span> {
    let definitions = document.alias_definitions(whole_span(document));
    let types = definitions.filter(|it| matches!(it.mention.kind, MentionKind::TypeAlias { .. }));
    types.map(|it| (document.slice(it.mention.span).into_owned(), it.span)).collect()
}

/// The definitions that `module` has for the `missing` types, and for those in them. What it lacks stays missing.
fn take_types(module: &Document, missing: &mut BTreeSet<String>, draft: &Document) -> String {
    let (defined, mut taken) = (defined_types(module), Vec::new());
    let mut seen: FxHashSet<String> = defined_types(draft).into_keys().collect();
    let mut pending = Vec::from_iter(std::mem::take(missing));
    while let Some(name) = pending.pop() {
        if !seen.insert(name.clone()) {
            continue;
        }
        let definition = defined.get(&name).map(|&span| (span, module.slice(span)));
        match definition.filter(|(_, text)| !words(text).iter().any(|word| word.is_numbered_name())) {
            Some((span, text)) => {
                pending
                    .extend(words(&text).iter().filter(|it| it.kind == TokenKind::Local).map(|it| it.text.to_owned()));
                taken.push((span, text));
            }
            None => _ = missing.insert(name),
        }
    }
    taken.sort();
    taken.into_iter().map(|(_, text)| text.into_owned() + "\n").collect()
}

/// The numbers of globals must rise through the file, which the order of the declarations does not follow.
fn with_globals_named(text: &str, notes: &mut Notes) -> String {
    let globals = Vec::from_iter(words(text).into_iter().filter(|word| word.kind == TokenKind::Global));
    let mut prefix = "@unnamed.".to_owned();
    while globals.iter().any(|word| word.text.starts_with(&prefix)) {
        prefix.push('_');
    }
    let numbered = Vec::from_iter(globals.iter().filter(|word| word.is_numbered_name()));
    if !numbered.is_empty() {
        notes.insert(format!("Renamed: each @N to {prefix}N."));
    }
    replaced(text, numbered.iter().map(|word| (word.span, format!("{prefix}{}", &word.text[1..]))))
}
