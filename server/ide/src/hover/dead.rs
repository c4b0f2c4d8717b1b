//! Says why a value is dead or unreachable, and why it has to stay in the text if it does.

use ir_analyzer_analysis::{Dataflow, DeadEnds, DeadReason};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Block, BodyRef, Operation, Value};
use ir_analyzer_rewrite::edit::Site;
use ir_analyzer_rewrite::removal::{self, Obstacle};

use super::{link_operation, link_user, link_value, list};
use crate::Markup;

pub(super) fn describe(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, value: Value, reason: DeadReason) {
    let site = Site::new(body, dataflow);
    match reason {
        DeadReason::Unreachable => describe_unreachable(out, &site, body.defining_block(value)),
        DeadReason::NoUses => _ = out.strong("Dead").text(": nothing uses it"),
        DeadReason::OnlyUnreachableUses => _ = out.strong("Dead").text(": it is used only by code that never runs"),
        DeadReason::OnlyDeadUses => describe_what_it_feeds(out.strong("Dead"), &site, value),
    }
    let mut users: Vec<Operation> = body.uses_of(value).iter().map(|&operand| body.user(operand)).collect();
    users.retain(|&user| !body.signature(user).has(Traits::DEBUG_RECORD));
    body.sort_operations(&mut users);
    if !users.is_empty() && reason != DeadReason::Unreachable {
        list(out.line_break().text("Used by "), &users, |out, op| _ = link_user(out, body, op, value));
    }
    if !site.facts.flow().users_of_undefined().is_empty() {
        out.line_break().text("This may change once the undefined values here are mended");
    } else if let Some(obstacle) = removal::obstacle_to_value(&site, value) {
        describe_obstacle(out, obstacle);
    }
}

/// For an operation or a label in `block`. It says nothing if that block may run.
pub(super) fn describe_block(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, block: Block) {
    let site = Site::new(body, dataflow);
    if !site.facts.is_analysed() || site.facts.is_reachable(block) {
        return;
    }
    describe_unreachable(out.paragraph_break(), &site, block);
    if let Some(obstacle) = removal::obstacle_to_block(&site, block) {
        describe_obstacle(out, obstacle);
    }
}

/// It says nothing unless `op` is an unused function that has to stay.
pub(super) fn describe_function(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, op: Operation) {
    let site = Site::new(body, dataflow);
    if removal::is_unused_function(&site, op)
        && let Some(obstacle) = removal::obstacle_to_function(&site, op)
    {
        describe_obstacle(out.paragraph_break().strong("Dead").text(": nothing uses it"), obstacle);
    }
}

fn describe_unreachable(out: &mut Markup, site: &Site, block: Block) {
    let (body, block) = (site.body, site.outermost_unreachable(block));
    let is_entry = |block: Block| body.entry_block(body[block].region) == Some(block);
    out.strong("Unreachable").text(": ");
    match block.filter(|&block| is_entry(block)).map(|block| body[body[block].region].owner.expand()) {
        Some(Some(owner)) => link_operation(out, body, owner).text(" never enters this region"),
        Some(None) => out.text("no call that runs leads to this function"),
        None => out.text("no branch that is taken leads to this block"),
    };
}

fn describe_what_it_feeds(out: &mut Markup, site: &Site, value: Value) {
    let Some(DeadEnds { values: ends, accesses }) = site.dataflow.dead_ends(site.body.id, value) else {
        out.text(": all that it feeds is dead, or never runs");
        return;
    };
    if !accesses.is_empty() {
        let link = |out: &mut Markup, (id, op)| _ = link_operation(out, site.body.document.body(id), op);
        list(out.text(": it only feeds "), &accesses, link);
        out.text(", which nothing needs").text(if ends.is_empty() { "" } else { ", and values that are never used" });
        return;
    }
    if ends.is_empty() {
        let is_stored = site.body.uses_of(value).iter().any(|&it| site.facts.is_dead_access(site.body.user(it)));
        out.text(if is_stored {
            ": it only feeds memory that nothing live reads"
        } else {
            ": it only feeds values that go round a loop, and that nothing else reads"
        });
        return;
    }
    list(out.text(": it only feeds "), &ends, |out, (id, end)| _ = link_value(out, site.body.document.body(id), end));
    out.text(if ends.len() == 1 { ", which is never used" } else { ", which are never used" });
}

pub(super) fn describe_obstacle(out: &mut Markup, obstacle: Obstacle) {
    out.line_break().text("It cannot be removed: ");
    match obstacle {
        Obstacle::Error => out.text("the code around it has an error"),
        Obstacle::NeededBlock => out.text("an operation that has to stay needs this block"),
        Obstacle::OnlyOperation => out.text("the block around it may not be empty"),
        Obstacle::Effects(name) => out.code(name).text(" may have effects"),
        Obstacle::LiveResult(name) => out.code(name).text(" also gives a live result"),
        Obstacle::FixedArgument(name) => out.code(name).text(" fixes the arguments of its region"),
        Obstacle::UnknownCallers => out.text("callers that are not in this text may rely on the signature"),
        Obstacle::FixedSignature => out.text("the signature, or a call of this function, cannot be rewritten safely"),
        Obstacle::ReaderStays => out.text("dead code that has to stay uses this memory"),
        Obstacle::FixedText => {
            out.text("that would change an operation whose text or attributes we do not fully know, or that needs it")
        }
    };
}
