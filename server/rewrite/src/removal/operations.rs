//! Removals that erase whole operations and change nothing else.

use ir_analyzer_analysis::memory::Readers;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Block, Operation, Symbol};
use rustc_hash::FxHashSet;

use super::accesses::dependents;
use super::{can_erase, may_be_empty};
use crate::edit::Site;

/// Whether `op` is there only to give results, and all of those are dead.
pub fn is_dead_operation(site: &Site, op: Operation) -> bool {
    !site.body[op].is_implied && !site.body.results(op).is_empty() && site.facts.is_dead(&site.body, op)
}

/// Whether `op` is a private function that nothing mentions.
pub fn is_unused_function(site: &Site, op: Operation) -> bool {
    site.dataflow.unused_functions().contains(&Symbol { body: site.body.id, op })
}

/// The dead `root` and the dead operations that use it or read what those write, in the order of the text. `None` if some of that cannot go.
pub fn of_operation(site: &Site, root: Operation) -> Option<Vec<Operation>> {
    let body = site.body;
    if site.is_doubtful() || !is_dead_operation(site, root) {
        return None;
    }
    let (mut erased, mut pending) = (FxHashSet::default(), vec![root]);
    let mut readers = Readers::default();
    while let Some(op) = pending.pop() {
        if !erased.insert(op) {
            continue;
        }
        let is_dead = site.facts.is_dead(&body, op) || site.facts.is_dead_access(op);
        if !is_dead || !can_erase(site, op) {
            return None;
        }
        pending.extend(dependents(site, op, &mut readers));
        let users = body.results(op).flat_map(|value| body.body.uses_of(value)).map(|&operand| body.user(operand));
        for user in users.filter(|&user| !site.is_debug_record(user)) {
            // A terminator goes only with its parent.
            pending.push(if body.signature(user).has(Traits::TERMINATOR) { body.parent(user)? } else { user });
        }
    }
    let mut operations: Vec<Operation> = erased.iter().copied().collect();
    body.sort_operations(&mut operations);
    let blocks: FxHashSet<Block> = operations.iter().map(|&op| body[op].block).collect();
    let is_emptied = |block: Block| body.operations_of(block).all(|op| erased.contains(&op));
    blocks.into_iter().all(|block| may_be_empty(body, block) || !is_emptied(block)).then_some(operations)
}
