//! Follows the links forward from writes to the reads that need them, and tells which values an access is about.

use ir_analyzer_ir::{Operation, Use, Value};
use rustc_hash::FxHashSet;

use super::events::Written;
use super::location::Root;
use super::{Action, Memory, Merge, Sink};
use crate::BodyFacts;

/// Finds the reads that need optional writes of one body. Over all writes together it takes linear time.
#[derive(Default)]
pub struct Readers {
    followed: FxHashSet<Merge>,
}

impl Readers {
    /// Whether any way leads from `write` to a read, though it may be one that is never taken.
    pub fn exist(facts: &BodyFacts, write: Operation) -> bool {
        facts.flow().memory().is_some_and(|memory| memory.contents.links_from_write(write).next().is_some())
    }

    /// Those that may see `write` by edges that are taken. It may leave out what earlier calls have given.
    pub fn of(&mut self, facts: &BodyFacts, write: Operation) -> Vec<Operation> {
        let Some(contents) = facts.flow().memory().map(Memory::contents) else { return Vec::new() };
        let (mut pending, mut readers) = (Vec::from_iter(contents.links_from_write(write)), Vec::new());
        while let Some(link) = pending.pop() {
            match link.sink {
                _ if link.edge.is_some_and(|edge| !facts.is_taken(edge)) => {}
                Sink::Load(op) | Sink::Read(op) => readers.push(op),
                Sink::Merge(merge) if self.followed.insert(merge) => pending.extend(contents.links_from_merge(merge)),
                Sink::Merge(_) => {}
            }
        }
        readers.sort_unstable();
        readers.dedup();
        readers
    }
}

impl Memory {
    /// What the address that `op` writes, frees or else reads is derived from, unless that is a variable.
    pub fn buffer_of(&self, op: Operation) -> Option<Value> {
        let (_, event) = self.events_of(op).last()?;
        if let Root::Value(value) = event.location.address.root { Some(value) } else { None }
    }

    /// The operand that `op` puts in memory as it is.
    pub fn stored_operand(&self, op: Operation) -> Option<Use> {
        self.events_of(op).find_map(|(_, event)| match event.action {
            Action::Write(Written::Value(operand)) => Some(operand),
            _ => None,
        })
    }

    /// Whether `op` reads one place that it names, as a call does not.
    pub fn is_read(&self, op: Operation) -> bool {
        self.events_of(op).any(|(_, event)| !event.action.changes() && event.location.address.root != Root::Shared)
    }
}
