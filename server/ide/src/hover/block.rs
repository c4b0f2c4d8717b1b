//! The hover on a block's name: its arguments, where it is entered from, and the values that are live there.

use ir_analyzer_analysis::live_range::LiveRanges;
use ir_analyzer_ir::{Block, BodyRef, Operation, Region, Value};

use super::{link_operation, link_value, list, list_at_most};
use crate::Markup;

const MAX_LIVE_VALUES: usize = 16;

pub(super) fn describe(out: &mut Markup, body: BodyRef, block: Block) {
    let region = body[block].region;
    let header = body.block_header_span(block).map(|span| body.document.slice(span));
    // A label may be written without its sigil, or not at all.
    let name = body.block_name(block).unwrap_or_default();
    let header = header.filter(|header| header.starts_with(&name)).unwrap_or(name.into());
    out.code(header.trim_end_matches(':')).line_break().strong("Predecessors");
    out.text(if body.is_excerpt() { " in this dump: " } else { ": " });
    let operations = body.blocks_of(region).iter().flat_map(|&source| body.operations_of(source));
    let branches: Vec<Operation> = operations.filter(|&op| body.successors(op).any(|to| to == Some(block))).collect();
    if branches.is_empty() {
        let is_entry = body.entry_block(region) == Some(block) && !body.is_excerpt();
        out.text(if is_entry { "none, it is the entry block" } else { "none" });
    }
    list(out, &branches, |out, op| {
        if let Some(label) = body.block_name(body[op].block) {
            out.code(&label).text(" by ");
        }
        link_operation(out, body, op);
    });
    let Some(live) = live_in(body, block) else { return };
    out.line_break().strong("Live in").text(if region == Region::ROOT { ": " } else { ", of this region's values: " });
    if live.is_empty() {
        out.text("none");
    }
    list_at_most(out, &live, MAX_LIVE_VALUES, |out, value| _ = link_value(out, body, value));
}

/// `None` if finding them would take too long.
fn live_in(body: BodyRef, block: Block) -> Option<Vec<Value>> {
    let region = body[block].region;
    let leaves_home = |&value: &Value| {
        let home = body.defining_block(value);
        let is_away = |&operand| !body.operations_within(home).contains(body.user(operand));
        home != block && body[home].region == region && body.uses_of(value).iter().any(is_away)
    };
    let values: Vec<Value> = body.values().filter(leaves_home).collect();
    LiveRanges::new(body).live_into(block, &values).filter(|_| !body.is_garbled() && !body.is_excerpt())
}
