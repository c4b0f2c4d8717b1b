//! When an edge goes, so does what its target says about it: an entry of each `phi`, and a name in the printer's comment.

use ir_analyzer_analysis::flow::Target;
use ir_analyzer_ir::{Block, Value};
use ir_analyzer_syntax::{Name, PartKind, Span};
use rustc_hash::FxHashMap;

use super::plan::BodyPlan;
use crate::edit::{TextEdit, retain_items};

pub(super) fn shorten(plan: &BodyPlan, edits: &mut Vec<TextEdit>) {
    let (body, flow) = (plan.site.body, plan.site.facts.flow());
    // For each block that stays, how many edges it loses from the block of each name.
    let mut lost: FxHashMap<Block, FxHashMap<Name, usize>> = FxHashMap::default();
    for (id, edge) in flow.edges() {
        let (Some(branch), Target::Block(target)) = (edge.from.operation(), edge.to) else { continue };
        let stays = plan.kept.operations.contains(branch) && plan.keeps_edge(id);
        if let Some(name) = body[body[branch].block].name().filter(|_| !stays && plan.kept.blocks.contains(target)) {
            *lost.entry(target).or_default().entry(name).or_default() += 1;
        }
    }
    for (block, lost) in lost {
        for phi in body.arguments(block).filter(|&phi| plan.kept.values.contains(phi)) {
            drop_entries(plan, phi, edits);
        }
        drop_notes(plan, block, lost, edits);
    }
}

fn drop_entries(plan: &BodyPlan, phi: Value, edits: &mut Vec<TextEdit>) {
    let (body, entries) = (plan.site.body, plan.site.body.body.arrivals_of(phi));
    let Some(statement) = body.statement_span(phi) else { return };
    let parts = body.document.parts_at(statement.start + 1);
    // The type may have brackets too, and so may what is attached.
    let brackets = Vec::from_iter(parts.within(statement).filter(|part| part.kind == PartKind::Brackets));
    let mut brackets = brackets.into_iter();
    let labels = entries.iter().map(|entry| body.mention_span(entry.block_place));
    let found = labels.map(|label| brackets.find(|part| part.span.covers(label))).collect::<Option<Vec<_>>>();
    let Some(found) = found.filter(|found| !found.is_empty()) else { return };
    let items = Vec::from_iter(found.iter().map(|part| part.span));
    let whole = Span::new(found[0].previous_end, items[items.len() - 1].end);
    let stays = |place: usize| entries[place].operand.is_some_and(|operand| plan.kept.uses.contains(operand));
    edits.extend(retain_items(body.document, &items, (whole, ""), stays));
}

fn drop_notes(plan: &BodyPlan, block: Block, mut lost: FxHashMap<Name, usize>, edits: &mut Vec<TextEdit>) {
    let document = plan.site.body.document;
    let notes = document.spelling().block_notes(plan.site.body, block);
    let mut goes = |name| lost.get_mut(name).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    let stay = Vec::from_iter(notes.predecessors.iter().map(|(_, name)| !goes(name)));
    if !stay.is_empty() && !stay.contains(&true) {
        return edits.push(TextEdit::replace(notes.emptied.0, notes.emptied.1));
    }
    let items = Vec::from_iter(notes.predecessors.iter().map(|&(span, _)| span));
    edits.extend(retain_items(document, &items, notes.emptied, |place| stay[place]));
}
