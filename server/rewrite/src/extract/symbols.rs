//! The functions, globals and other symbols that a slice needs, and those that they need in turn.

use std::collections::BTreeMap;

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::structure::interior;
use ir_analyzer_ir::{BodyRef, Operation, Symbol};
use ir_analyzer_syntax::{AttrData, Span};

use super::writer::Writer;
use super::{ENTRY, Refusal, fits_in};
use crate::edit::{TextEdit, remove_operations};

#[derive(Default)]
pub(super) struct Symbols {
    /// By where they start.
    needed: BTreeMap<u32, Needed>,
}

#[derive(Clone, Copy)]
struct Needed {
    symbol: Symbol,
    span: Span,
    /// If not, it is a table that a reference only passes through.
    is_whole: bool,
}

impl Symbols {
    /// Also those that the `header` of a function names. They are to stand in an operation with the name `parent`.
    pub fn needed_by<'a>(
        root: BodyRef<'a>,
        operations: impl Iterator<Item = Operation>,
        header: Option<(BodyRef<'a>, Operation)>,
        parent: &str,
    ) -> Result<Symbols, Refusal> {
        let (document, mut symbols, mut pending) = (root.document, Symbols::default(), Vec::from_iter(header));
        let operations: Vec<Operation> = operations.collect();
        operations.iter().for_each(|&op| push_with_bodies(root, op, &mut pending));
        while let Some((body, op)) = pending.pop() {
            if body.signature(op).has(Traits::DEBUG_RECORD) {
                continue;
            }
            for &reference in &body.signature(op).symbol_references {
                let AttrData::SymbolRef(path) = body.interner().attr_data(reference) else { continue };
                for length in 1..=path.len() {
                    let Some(symbol) = body.resolve_path(op, &path[..length]).symbol() else { break };
                    let holder = document.body(symbol.body);
                    let is_whole = length == path.len() || !holder.signature(symbol.op).has(Traits::SYMBOL_TABLE);
                    if !symbols.add(holder, symbol, is_whole) {
                        continue;
                    }
                    if is_whole {
                        let all = holder.nested_operations(symbol.op).chain([symbol.op]);
                        all.for_each(|inner| push_with_bodies(holder, inner, &mut pending));
                    } else {
                        pending.push((holder, symbol.op));
                    }
                }
            }
        }
        // One that is defined inside the slice comes with it.
        symbols.needed.retain(|_, needed| {
            let mut around = std::iter::successors(Some(needed.symbol), |symbol| {
                document.body(symbol.body).owner().map(|(outer, op)| Symbol { body: outer.id, op })
            });
            !around.any(|Symbol { body, op }| body == root.id && operations.binary_search(&op).is_ok())
        });
        symbols
            .outermost()
            .try_for_each(|needed| check(document.body(needed.symbol.body), needed.symbol.op, parent))?;
        Ok(symbols)
    }

    /// Debug records stay behind, with the metadata that they describe.
    pub fn write(&self, writer: &mut Writer) {
        for needed in self.outermost() {
            let holder = writer.document.body(needed.symbol.body);
            let mut edits = self.pruning(holder, needed);
            for body in holder.regions_of(needed.symbol.op).filter_map(|region| holder.nested_body(region)) {
                let records = body.operations().filter(|&op| body.signature(op).has(Traits::DEBUG_RECORD));
                edits.extend(remove_operations(body, &Vec::from_iter(records)));
            }
            edits.sort_by_key(|edit| edit.span);
            writer.copy(needed.span, &edits);
        }
    }

    /// Whether that is more than was needed before.
    fn add(&mut self, holder: BodyRef, symbol: Symbol, is_whole: bool) -> bool {
        let span = holder.operation_span(symbol.op);
        let is_new = self.needed.get(&span.start).is_none_or(|old| is_whole && !old.is_whole);
        if is_new {
            self.needed.insert(span.start, Needed { symbol, span, is_whole });
        }
        is_new
    }

    fn outermost(&self) -> impl Iterator<Item = Needed> {
        let mut end = 0;
        self.needed.values().copied().filter(move |needed| {
            let is_outside = needed.span.start >= end;
            end = end.max(needed.span.end);
            is_outside
        })
    }

    /// Empties the tables in `outermost` of what is not needed.
    fn pruning(&self, holder: BodyRef, outermost: Needed) -> Vec<TextEdit> {
        let (mut edits, mut pending) = (Vec::new(), vec![outermost]);
        while let Some(Needed { symbol, is_whole, .. }) = pending.pop() {
            let outer = holder.document.body(symbol.body);
            for region in outer.regions_of(symbol.op).filter(|_| !is_whole) {
                let (body, region) = interior(outer, region);
                let mut dropped = Vec::new();
                for op in body.blocks_of(region).iter().flat_map(|&block| body.operations_of(block)) {
                    match self.needed.get(&body.operation_span(op).start) {
                        Some(&inner) => pending.push(inner),
                        None if body.signature(op).has(Traits::TERMINATOR) => {}
                        None => dropped.push(op),
                    }
                }
                edits.extend(remove_operations(body, &dropped));
            }
        }
        edits
    }
}

/// `op`, and all that its isolated regions hold.
fn push_with_bodies<'a>(body: BodyRef<'a>, op: Operation, pending: &mut Vec<(BodyRef<'a>, Operation)>) {
    pending.push((body, op));
    let mut bodies: Vec<BodyRef> = body.regions_of(op).filter_map(|region| body.nested_body(region)).collect();
    while let Some(inner) = bodies.pop() {
        pending.extend(inner.symbol_users().iter().map(|&user| (inner, user)));
        bodies.extend(inner.children().map(|id| body.document.body(id)));
    }
}

fn check(holder: BodyRef, op: Operation, parent: &str) -> Result<(), Refusal> {
    let name = holder.symbol_name(op).map_or("", |name| holder.interner().text(name));
    if name == ENTRY {
        Err(Refusal(format!("it needs a symbol that is already named @{ENTRY}")))
    } else if !fits_in(holder, op, parent) {
        Err(Refusal(format!("it needs @{name}, and `{}` cannot stand in a plain module", holder.operation_name(op))))
    } else {
        Ok(())
    }
}
