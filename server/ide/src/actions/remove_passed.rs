//! "Remove dead" for what is more than an operation and its users: a value that is handed to a block, a loop or a private
//! function. Every place that hands it on changes too.

use ir_analyzer_analysis::Callers;
use ir_analyzer_ir::structure::interior;
use ir_analyzer_ir::{BodyId, Operation, Value};
use ir_analyzer_rewrite::removal::{self, ValueRemoval};
use ir_analyzer_syntax::Span;

use super::{Action, ActionKind, Recipe, Site, listed};

/// For the `phi` or the label at `offset`, or else the header of `op`.
pub(super) fn action(site: &Site, op: Option<Operation>, offset: u32) -> Option<Action> {
    let body = site.body;
    if let Some(phi) = body.argument_stated_at(offset) {
        return of_values(site, vec![(body.id, phi)], body.statement_span(phi)?, offset);
    }
    let block = body.block_at(offset).filter(|&block| body.block_span(block).touches(offset));
    let label = block.and_then(|block| body.block_header_span(block));
    if let Some((block, label)) = block.zip(label).filter(|(_, label)| label.touches(offset)) {
        return of_values(site, body.arguments(block).map(|value| (body.id, value)).collect(), label, offset);
    }
    let op = op.filter(|&op| removal::of_operation(site, op).is_none())?;
    let mut values: Vec<_> = body.results(op).map(|value| (body.id, value)).collect();
    for region in body.regions_of(op) {
        let (inner, region) = interior(body, region);
        let is_fixed = inner.id != body.id && site.dataflow.body(inner.id).callers() != Callers::Known;
        if !is_fixed && let Some(entry) = inner.entry_block(region) {
            values.extend(inner.arguments(entry).map(|value| (inner.id, value)));
        }
    }
    of_values(site, values, body.header_span(op), offset)
}

/// For the dead value under the cursor, or else for all dead ones.
fn of_values(site: &Site, mut values: Vec<(BodyId, Value)>, span: Span, offset: u32) -> Option<Action> {
    let document = site.body.document;
    values.retain(|&(id, value)| !site.dataflow.body(id).is_live(value));
    let is_under_cursor = |&(id, value): &(BodyId, Value)| document.body(id).value_span(value).touches(offset);
    if values.iter().any(is_under_cursor) {
        values.retain(is_under_cursor);
    }
    let ValueRemoval { request, removed } = removal::of_values(site.dataflow, &values)?;
    let title =
        format!("Remove dead {}", listed(removed.iter().map(|&(id, value)| document.body(id).value_name(value)))?);
    Some(Action {
        title,
        kind: ActionKind::QuickFix,
        fixes: Some("dead-value"),
        span,
        recipe: Recipe::Request(request),
    })
}
