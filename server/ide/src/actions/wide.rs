//! The actions for a selection, a function or the file: Simplify, and each of its parts.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::lines::whole_span;
use ir_analyzer_ir::structure::owners;
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_rewrite::simplify::{Extent, Plan, Request, Steps};
use ir_analyzer_syntax::Span;

use super::{Action, ActionKind, Recipe, Site};

const PARTS: [(&str, Steps); 3] = [
    ("Fold constants", Steps::FOLD.union(Steps::REWRITE)),
    ("Merge duplicate constants", Steps::MERGE),
    ("Remove dead code", Steps::REMOVE.union(Steps::SHORTEN)),
];

/// Listing must stay cheap, so in more text than this an action is offered without a search for something to do.
const MAX_SEARCHED_BYTES: u32 = 256 << 10;

/// Simplify is offered for each range around the cursor. Its parts are for the range that the cursor points out: a selection
/// of several operations, the function whose header it is in, or the file if it is in no function.
pub(super) fn actions(site: &Site, cursor: Span) -> Vec<Action> {
    let (body, document) = (site.body, site.body.document);
    let here = body.operation_at(cursor.start).map(|op| (body, op));
    let mut around = here.into_iter().chain(owners(body));
    let function = around.find(|(outer, op)| outer.signature(*op).has(Traits::FUNCTION));
    let selected = body.operations_in(cursor).filter(|&op| !body[op].is_implied);
    let is_selection = selected.clone().nth(1).is_some()
        || selected.clone().any(|op| has_body(body, op) && cursor.covers(body.operation_span(op)));
    let ranges = [
        is_selection.then_some(("selection", cursor, true)),
        function.map(|(outer, op)| ("function", outer.operation_span(op), !is_selection && outer.id == body.id)),
        Some(("file", whole_span(document), !is_selection && function.is_none())),
    ];
    let applies = |steps| steps != Steps::MERGE || !site.conventions().inline_literals;
    let mut found = Vec::new();
    for (name, span, has_parts) in ranges.into_iter().flatten() {
        let request = |steps| Request { steps, extent: Extent::Span(span) };
        let action =
            |title, kind, steps| Action { title, kind, fixes: None, span, recipe: Recipe::Request(request(steps)) };
        let is_useful = |steps| span.len() > MAX_SEARCHED_BYTES || changes_anything(site, &request(steps));
        let holds_useful_range = found.last().is_some_and(|inner: &Action| span.covers(inner.span));
        if !holds_useful_range && !is_useful(Steps::USUAL) {
            continue;
        }
        let parts = PARTS.iter().filter(|&&(_, steps)| has_parts && applies(steps) && is_useful(steps));
        found.extend(parts.map(|&(title, steps)| action(format!("{title} in {name}"), ActionKind::QuickFix, steps)));
        found.push(action(format!("Simplify {name}"), ActionKind::Rewrite, Steps::USUAL));
    }
    found
}

fn has_body(body: BodyRef, op: Operation) -> bool {
    body.regions_of(op).any(|region| body.nested_body(region).is_some())
}

fn changes_anything(site: &Site, request: &Request) -> bool {
    let allowed = vec![Steps::all(); site.body.document.sections().len()];
    !Plan::new(site.dataflow, request, &allowed).edits().is_empty()
}
