//! What a dead write, free or lifetime marker takes with it.
//!
//! Invariant: no read that stays loses a write. Even a dead one would then give an undefined value, which its dead users might
//! divide by or load from.

use ir_analyzer_analysis::memory::Readers;
use ir_analyzer_ir::Operation;

use crate::edit::Site;

/// Whether `op` can run, and is a write that nothing needs, or a free or a lifetime marker of a dead buffer.
pub fn is_dead_access(site: &Site, op: Operation) -> bool {
    site.facts.is_dead_access(op) && site.facts.is_reachable(site.body[op].block)
}

/// The operations that must go if the dead access `op` does: the reads of a write, or the allocation of a free or a marker.
pub(super) fn dependents(site: &Site, op: Operation, readers: &mut Readers) -> Vec<Operation> {
    let Some(memory) = site.facts.flow().memory().filter(|_| is_dead_access(site, op)) else { return Vec::new() };
    if !memory.is_write(op) {
        return Vec::from_iter(memory.buffer_of(op).and_then(|buffer| site.body.defining_operation(buffer)));
    }
    let mut found = readers.of(site.facts, op);
    found.retain(|&reader| site.facts.is_reachable(site.body[reader].block));
    found
}
