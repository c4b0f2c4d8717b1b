//! For a read, the writes that it may see. For a write, who may read it and what ends it.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::memory::{Ending, Fate, Memory, Origins};
use ir_analyzer_dialects::Effects;
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_rewrite::edit::Site;
use ir_analyzer_rewrite::removal;

use super::{link_operation, link_value, list};
use crate::Markup;

type EndingKind = fn(Operation) -> Ending;

/// Whether [`describe`] may have anything to say.
pub(super) fn may_access(body: BodyRef, op: Operation) -> bool {
    body.signature(op).effects.intersects(Effects::READ | Effects::WRITE | Effects::FREE)
}

pub(super) fn describe(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, op: Operation) {
    let site = Site::new(body, dataflow);
    let Some(memory) = site.facts.flow().memory().filter(|_| site.facts.is_reachable(body[op].block)) else { return };
    if let Some(origins) = memory.is_read(op).then(|| memory.origins(op)).flatten() {
        describe_origins(out, &site, memory, op, origins);
    }
    if let Some(fate) = memory.fate(op) {
        describe_fate(out, &site, op, fate);
    } else if let Some(buffer) = memory.buffer_of(op).filter(|_| removal::is_dead_access(&site, op)) {
        link_value(out.paragraph_break().strong("Dead").text(": nothing needs "), body, buffer);
    }
    if let Some(obstacle) = removal::obstacle_to_access(&site, op) {
        super::dead::describe_obstacle(out, obstacle);
    }
}

fn describe_origins(out: &mut Markup, site: &Site, memory: &Memory, op: Operation, origins: Origins) {
    let (body, writers) = (site.body, those_that_run(site, origins.writers));
    let others = [
        (origins.is_from_outside, "what was there when the function began"),
        (origins.is_unwritten, "memory that nothing wrote"),
        (origins.is_incomplete, "what a write further back left"),
    ];
    let others = Vec::from_iter(others.into_iter().filter(|&(holds, _)| holds).map(|(_, words)| words));
    if writers.is_empty() && (others.is_empty() || origins.is_incomplete) {
        return;
    }
    let is_certain = match writers[..] {
        [] => others.len() == 1,
        _ => writers.len() == 1 && memory.loaded_value(body, op).is_some(),
    };
    out.paragraph_break().strong(if is_certain { "Reads" } else { "May read" }).text(": ");
    if !writers.is_empty() {
        list(out.text("what is written by "), &writers, |out, writer| _ = link_operation(out, body, writer));
    }
    for (index, words) in others.into_iter().enumerate() {
        out.text(if index > 0 || !writers.is_empty() { ", or " } else { "" }).text(words);
    }
}

fn describe_fate(out: &mut Markup, site: &Site, op: Operation, fate: Fate) {
    let link_all = |out: &mut Markup, operations: &[Operation]| {
        list(out, operations, |out, op| _ = link_operation(out, site.body, op));
    };
    let readers = those_that_run(site, fate.readers);
    let unlisted = match (fate.is_incomplete, fate.outlives_body) {
        (true, _) => Some("code further on"),
        (false, true) => Some("code outside this function"),
        (false, false) => None,
    };
    out.paragraph_break();
    if site.facts.is_dead_access(op) {
        out.strong("Dead store").text(if readers.is_empty() {
            ": nothing reads it"
        } else {
            ": nothing live reads it"
        });
        if !readers.is_empty() {
            link_all(out.line_break().strong("May be read by").text(": "), &readers);
        }
    } else if readers.is_empty() {
        out.strong("May be read by").text(": ").text(unlisted.unwrap_or("nothing"));
    } else {
        link_all(out.strong("May be read by").text(": "), &readers);
        unlisted.into_iter().for_each(|words| _ = out.text(", or ").text(words));
    }
    let kinds: [(&str, EndingKind); 3] =
        [("Overwritten by", Ending::Overwritten), ("Freed by", Ending::Freed), ("Ended by", Ending::Expired)];
    for (words, kind) in kinds {
        let enders = fate.endings.iter().filter_map(|&ending| ender(ending).filter(|&op| kind(op) == ending));
        let enders = those_that_run(site, enders.collect());
        if !enders.is_empty() {
            link_all(out.line_break().strong(words).text(": "), &enders);
        }
    }
}

fn ender(ending: Ending) -> Option<Operation> {
    match ending {
        Ending::Overwritten(op) | Ending::Freed(op) | Ending::Expired(op) => Some(op),
        Ending::OutOfScope => None,
    }
}

/// Each once, in the order of the text.
fn those_that_run(site: &Site, mut operations: Vec<Operation>) -> Vec<Operation> {
    operations.retain(|&op| site.facts.is_reachable(site.body[op].block));
    operations.sort_unstable();
    operations.dedup();
    operations
}
