//! Writes what a function promises as its attributes.

use ir_analyzer_dialects::{Promises, Signature};
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::{Interner, PartKind, Span};

use super::attributes::place_of_attributes;
use crate::promises::text_of;

pub(super) fn append(body: BodyRef, function: Operation, promises: Promises) -> Option<(Span, String)> {
    let (signature, parts) = (body.signature(function), body.parts(function));
    let missing = (promises - signature.promises) - Promises::NO_CALLBACK;
    let words =
        Promises::WORDS.iter().filter(|&&(_, promise)| missing.contains(promise)).map(|(word, _)| format!(" {word}"));
    let memory = memory(promises).filter(|_| can_take_memory(body.interner(), signature));
    let text: String = words.chain(memory).collect();
    let list = parts.iter().rfind(|part| part.kind == PartKind::Attributes);
    let place = list.map(|part| part.span.end).or_else(|| place_of_attributes(body, &parts))?;
    (!text.is_empty()).then(|| (Span::empty_at(place), text))
}

/// A second attribute about memory would override the first or be overridden, and `writable` must not contradict one.
fn can_take_memory(interner: &Interner, function: &Signature) -> bool {
    let members = |name| function.attribute(interner, name).and_then(|all| interner.members(all)).unwrap_or_default();
    let name = |&entry| text_of(interner, interner.members(entry).and_then(<[_]>::first).copied().unwrap_or(entry));
    let is_about_memory = |name: &str| name == "memory" || name.ends_with("memonly");
    !function.promises.intersects(Promises::NO_ACCESS)
        && !members("passthrough").iter().map(name).any(is_about_memory)
        && !members("arg_attrs").iter().any(|&attributes| text_of(interner, attributes).contains("writable"))
}

fn memory(promises: Promises) -> Option<String> {
    let access = |no_read, no_write| match (promises.contains(no_read), promises.contains(no_write)) {
        (true, true) => "none",
        (false, true) => "read",
        (true, false) => "write",
        (false, false) => "readwrite",
    };
    let of_arguments = access(Promises::NO_READ, Promises::NO_WRITE);
    Some(match access(Promises::NO_OTHER_READ, Promises::NO_OTHER_WRITE) {
        "readwrite" => return None,
        other if other == of_arguments => format!(" memory({other})"),
        "none" => format!(" memory(argmem: {of_arguments})"),
        other => format!(" memory({other}, argmem: {of_arguments})"),
    })
}
