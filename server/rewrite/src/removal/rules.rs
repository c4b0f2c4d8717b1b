//! What the text lets go, one operation, block or argument at a time.

use ir_analyzer_dialects::{Form, Traits};
use ir_analyzer_ir::lines::line_span;
use ir_analyzer_ir::structure::{dialect_of, owner_of};
use ir_analyzer_ir::{Block, BodyRef, Definition, Document, Operation, Region, Value};

use crate::edit::Site;

/// Whether the text counts uses or instructions somewhere, as LLVM's `uselistorder` does. Then none may come or go.
pub fn has_tally(document: &Document) -> bool {
    document.bodies().any(|body| body.side_tables().has_tally)
}

/// Whether the text of `op`, regions and all, can go once nothing uses its results, reads what it writes, or needs its buffer.
pub fn can_erase(site: &Site, op: Operation) -> bool {
    let body = site.body;
    let has_known_extent = |op: Operation| site.is_editable(op) || has_own_line(site, op);
    let holds_body = |op: Operation| body.regions_of(op).any(|region| body.nested_body(region).is_some());
    let flow = site.facts.flow();
    !body[op].is_implied
        && (flow.is_erasable(op) || flow.memory().is_some_and(|memory| memory.is_optional(op)))
        && !site.is_debug_record(op)
        && body.with_nested(op).all(|inner| has_known_extent(inner) && !holds_body(inner))
        && !is_part_of_parent(body, op)
}

/// Whether an operation that is read by shape is certainly one whole line, so that it can go though it cannot be changed.
fn has_own_line(site: &Site, op: Operation) -> bool {
    let (body, span) = (site.body, site.body.operation_span(op));
    let line = line_span(body.document, span.start);
    // What follows might be the rest of this operation, unless it starts as only a statement does.
    let is_new_statement = |next: Operation| {
        body.operation_span(next).start >= line.end
            && (body.signature(next).def.is_some() || !body.results(next).is_empty())
    };
    let is_read_by_shape = body.signature(op).form == Form::ByShape && !site.facts.flow().is_faulty(op);
    let is_one_line = body.regions_of(op).next().is_none() && line.covers(span);
    is_read_by_shape && is_one_line && body.next_in_block(op).is_none_or(is_new_statement)
}

/// Whether the operation around `op` may demand it, as a loop wrapper does its loop.
fn is_part_of_parent(body: BodyRef, op: Operation) -> bool {
    let is_construct = body.results(op).is_empty() || body.regions_of(op).next().is_some();
    is_construct
        && owner_of(body, body.region_of(op)).is_some_and(|(outer, parent)| {
            let signature = outer.signature(parent);
            let has_unknown_flow = signature.def.as_ref().is_some_and(|def| def.flow.is_none());
            has_unknown_flow && !signature.has(Traits::FUNCTION) && dialect_of(outer, parent) == dialect_of(body, op)
        })
}

/// Whether `block` can go once nothing branches to it or uses its values.
pub(crate) fn can_erase_block(body: BodyRef, block: Block) -> bool {
    let region = body[block].region;
    body.entry_block(region) != Some(block)
        && has_free_blocks(body, region)
        && !body.operations_of(block).any(|op| is_referred_to(body, op))
}

/// Whether text elsewhere may name `op`, by its symbol or by the tag that gives its block an address.
fn is_referred_to(body: BodyRef, op: Operation) -> bool {
    let signature = body.signature(op);
    signature.has(Traits::SYMBOL)
        || signature.def.as_ref().is_some_and(|def| def.operands.is_empty() && def.slot("tag").is_some())
}

/// Without a label or an operation a block vanishes, unless its owner's parser puts one back.
pub fn may_be_empty(body: BodyRef, block: Block) -> bool {
    owner_of(body, body[block].region).is_none_or(|(outer, op)| {
        let signature = outer.signature(op);
        let adds_terminator = signature.def.as_ref().is_some_and(|def| def.implicit_terminator.is_some());
        signature.form == Form::Custom && (adds_terminator || signature.has(Traits::SYMBOL_TABLE))
    })
}

/// Whether blocks mean nothing to the region's owner beyond the branches among them. An operation with branches of its own
/// dialect, such as a SPIR-V loop, may need its blocks in a fixed pattern.
pub(crate) fn has_free_blocks(body: BodyRef, region: Region) -> bool {
    let Some((outer, owner)) = owner_of(body, region) else { return false };
    let signature = outer.signature(owner);
    let Some(def) = &signature.def else { return false };
    let first_terminator = body.entry_block(region).and_then(|entry| body.last_operation(entry));
    let has_foreign_branches = || first_terminator.is_some_and(|last| dialect_of(body, last) != def.dialect());
    signature.has(Traits::FUNCTION) || def.flow.is_some() || def.is_described && has_foreign_branches()
}

/// Whether it is an argument that no edit could take away, such as a loop's counter, the `%out` of a `linalg.generic`, or a port of
/// an operation that we do not know. A function's arguments are the writer's to choose, unless it is only declared.
pub fn is_fixed_argument(site: &Site, value: Value) -> bool {
    let body = site.body;
    let Definition::Argument(block) = body[value].definition else { return false };
    let is_entry = body.entry_block(body[block].region) == Some(block);
    let is_function =
        owner_of(body, body[block].region).is_some_and(|(outer, op)| outer.signature(op).function.is_some());
    let is_parameter = is_function && body.last_operation(block).is_some();
    let flow = site.facts.flow();
    is_entry && !is_parameter && flow.sources(value).all(|(edge, _)| flow.edge(edge).combines)
}
