//! Which constant branches can be taken.

use ir_analyzer_analysis::flow::{Edge, EdgeId, Target, runs_at_most_one_region};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::structure::dialect_of;
use ir_analyzer_ir::{Block, BodyRef, Operation};

use crate::edit::Site;
use crate::removal::{has_free_blocks, may_be_empty};

/// The only edge that `op` takes, if the text can be rewritten to say so.
pub fn taken_edge(site: &Site, op: Operation) -> Option<EdgeId> {
    let (body, flow) = (site.body, site.facts.flow());
    let (place, target) = site.facts.only_target(op)?;
    let (id, edge) = flow.edges_from(op).nth(place)?;
    let is_possible = match target {
        _ if !site.is_editable(op) || body.signature(op).has(Traits::BOUNDARY) => false,
        Target::Block(_) if body.successors(op).len() > 0 => can_become_jump(site, op, edge),
        Target::Block(block) => can_give_way(site, op) && can_inline(site, op, block),
        Target::Results(_) => can_give_way(site, op) && flow.handovers(edge).len() >= body.results(op).len(),
        Target::Caller => false,
    };
    is_possible.then_some(id)
}

fn can_become_jump(site: &Site, branch: Operation, edge: &Edge) -> bool {
    let body = site.body;
    let passes_all_arguments = edge.unfed.is_empty();
    passes_all_arguments
        && !site.facts.flow().has_effects(branch)
        && site.facts.flow().call_index(branch).is_none()
        && has_free_blocks(body, body.region_of(branch))
        && jump_name(body, branch).is_some()
}

/// Whether the region operation `op` can go, once other values take over its results.
fn can_give_way(site: &Site, op: Operation) -> bool {
    let (body, block) = (site.body, site.body[op].block);
    let can_replace = |result| site.can_rename(result) && site.uses_take_literal(result);
    let is_needed_as_last = body.last_operation(block) == Some(op) && !may_be_empty(body, block);
    site.facts.flow().is_structured(op) && body.results(op).all(can_replace) && !is_needed_as_last
}

/// Whether the operations of `block` can stand in place of its owner `op`.
fn can_inline(site: &Site, op: Operation, block: Block) -> bool {
    let body = site.body;
    let is_whole_region = body.blocks_of(body[block].region).len() == 1;
    let can_drop_yield = yield_of(site, block).map_or(body.results(op).is_empty(), |last| site.is_editable(last));
    runs_at_most_one_region(body, op) && is_whole_region && body.arguments(block).is_empty() && can_drop_yield
}

/// The terminator by which `block` hands control back to its parent, unless the text leaves it out.
pub(super) fn yield_of(site: &Site, block: Block) -> Option<Operation> {
    let last = site.body.last_operation(block)?;
    (site.facts.flow().has_edges(last) && site.body.signature(last).has(Traits::TERMINATOR)).then_some(last)
}

/// The unconditional branch of the dialect of `op`.
pub(super) fn jump_name<'a>(body: BodyRef<'a>, op: Operation) -> Option<&'a str> {
    const JUMPS: [&str; 3] = ["cf.br", "llvm.br", "spirv.Branch"];
    JUMPS.into_iter().find(|jump| jump.split('.').next() == Some(dialect_of(body, op)))
}
