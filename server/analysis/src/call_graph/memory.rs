//! What the symbols that a body names mean for its memory.

use std::hash::BuildHasher;

use ir_analyzer_dialects::{Signature, Traits};
use ir_analyzer_ir::{BodyRef, Operation, Resolution, Symbol};
use ir_analyzer_syntax::{Attr, AttrData, Interner};
use rustc_hash::FxBuildHasher;

use super::links::{Callee, Links};
use crate::Flow;
use crate::attributes::flattened;
use crate::flow::{Call, DeclaredMemory};
use crate::memory::HeapCall;

pub(super) fn declared(body: BodyRef<'_>, links: &Links) -> DeclaredMemory {
    let function = body.owner().map(|(outer, op)| outer.signature(op));
    let interner = body.interner();
    let has_library = !links.heap_calls.is_empty() && function.is_some_and(|it| !refuses_library(it, interner));
    DeclaredMemory {
        exclusive: function.map(|function| exclusive_arguments(function, interner)).unwrap_or_default(),
        doubtful_globals: links.doubtful_globals.clone(),
        heap_calls: if has_library { links.heap_calls.clone() } else { Vec::new() },
        layout: FxBuildHasher.hash_one(body.data_layout()),
    }
}

/// The references of `op` that may mean the same memory as another symbol does.
pub(super) fn doubtful_globals(body: BodyRef<'_>, op: Operation) -> impl Iterator<Item = Attr> {
    let is_own_memory = move |reference| {
        let Resolution::Found(Symbol { body: holder, op }) = body.resolve(op, reference) else { return false };
        body.document.body(holder).signature(op).has(Traits::VARIABLE | Traits::FUNCTION)
    };
    let signature = body.signature(op);
    let references =
        if signature.has(Traits::NAMES_GLOBAL) || body[op].is_implied { &signature.symbol_references[..] } else { &[] };
    references.iter().copied().filter(move |&reference| !is_own_memory(reference))
}

pub(super) fn heap_calls(body: BodyRef<'_>, flow: &Flow, callees: &[Option<Callee>]) -> Vec<(u32, HeapCall)> {
    let calls = (0..).zip(flow.calls().iter().zip(callees));
    calls.filter_map(|(index, (call, &callee))| Some((index, heap_call(body, call, callee?)?))).collect()
}

/// As in LLVM, a declaration with the name and the type of the C library's function is that function.
fn heap_call(body: BodyRef<'_>, call: &Call, callee: Callee) -> Option<HeapCall> {
    let (interner, holder) = (body.interner(), body.document.body(callee.symbol.body));
    let AttrData::SymbolRef(path) = interner.attr_data(call.callee?) else { return None };
    let (signature, function) = (body.signature(call.op), holder.signature(callee.symbol.op));
    let is_number = |&ty| interner.bit_width(ty).is_some();
    let kind = match (interner.text(*path.last()?), &signature.operand_types[..], &signature.result_types[..]) {
        ("malloc", [size], [pointer]) if is_number(size) && !is_number(pointer) => HeapCall::Allocates,
        ("free", [pointer], []) if !is_number(pointer) => HeapCall::Frees,
        _ => return None,
    };
    let has_body = holder.regions_of(callee.symbol.op).next().is_some();
    let is_plain = crate::assumptions::can_hold(body, call.op)
        && body.successors(call.op).len() == 0
        && !signature.has_keyword(interner, "TailCallKind", "musttail");
    let is_refused = refuses_library(signature, interner) || refuses_library(function, interner);
    (callee.fits && is_plain && !has_body && !is_refused).then_some(kind)
}

fn refuses_library(signature: &Signature, interner: &Interner) -> bool {
    flattened(signature, interner).any(|(name, _)| name.starts_with("no") && name.contains("builtin"))
}

fn exclusive_arguments(function: &Signature, interner: &Interner) -> Vec<u32> {
    let is_exclusive = |attributes: Attr| match interner.attr_data(attributes) {
        AttrData::Dictionary(entries) => entries.iter().any(|&(name, _)| interner.text(name) == "llvm.noalias"),
        &AttrData::Keyword(text) => {
            let text = interner.text(text);
            !text.contains(['"', ';', '/']) && text.split_ascii_whitespace().any(|word| word == "noalias")
        }
        _ => false,
    };
    let all = function.attribute(interner, "arg_attrs").and_then(|all| interner.members(all)).unwrap_or_default();
    (0..).zip(all).filter(|&(_, &attributes)| is_exclusive(attributes)).map(|(place, _)| place).collect()
}
