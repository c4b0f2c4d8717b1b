//! Memory SSA for one body: which writes each read may see, and which writes nothing can see.
//!
//! Each buffer whose address never leaves our sight is a *class* of its own, and all other memory is one more. Every class is
//! put in SSA form as if it were a variable. A read then walks up its class, past the writes that it cannot overlap, and the
//! result is a graph of *links* along which the solver moves states and demands.
//!
//! Invariant: what is not modelled may read and write all memory but the private classes, and every address that it names escapes.

mod addresses;
mod contents;
mod displacement;
mod events;
mod fate;
mod globals;
mod location;
mod locator;
mod mistakes;
mod needed;
mod objects;
mod origins;
mod readers;
mod segments;
#[cfg(test)]
mod tests;
mod versions;
mod walk;

use cranelift_entity::{EntityRef, PrimaryMap};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{BodyRef, Operation, Value};

use crate::Flow;
use crate::grouped::{Grouped, Places};
pub(crate) use addresses::viewed;
pub(crate) use contents::{Contents, Link, Merge, Sink, Source};
pub(crate) use events::{Action, Class, Event, EventId, Written};
pub use fate::{Ending, Fate};
pub(crate) use globals::{FixedGlobal, FixedValues, addressed_global};
pub(crate) use location::{Location, Overlap, Root};
pub(crate) use locator::Locator;
pub use mistakes::Mistake;
pub use needed::NeededWrites;
pub(crate) use objects::{HeapCall, Kind, Objects};
pub use origins::Origins;
pub use readers::Readers;
pub(crate) use segments::{Segments, is_sequential};
pub(crate) use versions::{Version, Versions};

#[derive(Debug)]
pub struct Memory {
    /// In the order of their segments. Those of one operation stand together, the reads first.
    events: PrimaryMap<EventId, Event>,
    by_operation: Grouped<(Operation, EventId)>,
    objects: Objects,
    segments: Segments,
    versions: Versions,
    contents: Contents,
    /// The operations that the program needs only if something that it needs reads what they write, or uses their buffer.
    optional: Places,
    optional_count: usize,
    /// The frees and the lifetime markers of each private buffer.
    companions: Grouped<(Value, Operation)>,
    mistakes: Vec<(Operation, Mistake)>,
}

impl Memory {
    /// `None` if the body is no function's, has an error, calls the likes of `setjmp`, or neither loads nor stores.
    pub(crate) fn of(body: BodyRef<'_>, flow: &Flow) -> Option<Memory> {
        let is_function = body.owner().is_some_and(|(outer, op)| outer.signature(op).has(Traits::FUNCTION));
        if !is_function || body.has_errors() || !flow.accesses_memory() || flow.has_second_return() {
            return None;
        }
        let (mut segments, operations) = Segments::of(body, flow)?;
        let (mut events, objects) = events::gather(body, flow, &mut segments, &operations);
        let mut versions = Versions::of(&segments, &mut events, &objects);
        let contents = walk::link_reads(body, flow, &events, &objects, &mut versions);
        let mut memory = Memory {
            by_operation: Grouped::new(events.iter().map(|(id, it)| (it.op, id)).collect(), |(op, _)| op.index()),
            events,
            objects,
            segments,
            versions,
            contents,
            optional: Places::default(),
            optional_count: 0,
            companions: Grouped::default(),
            mistakes: Vec::new(),
        };
        memory.find_optional_operations();
        memory.mistakes = mistakes::find(body, flow, &memory);
        Some(memory)
    }

    fn find_optional_operations(&mut self) {
        let (mut optional, mut companions) = (Vec::new(), Vec::new());
        for (id, event) in self.events.iter().filter(|(_, event)| event.can_go) {
            match (event.action, self.objects.private_buffer(event.class)) {
                (Action::Write(_), Some(_)) if self.versions.is_tracked(event.class) => {}
                (Action::Write(_), _) if self.is_certainly_unread(id) => {}
                (Action::Begin | Action::End | Action::Free, Some(buffer)) => companions.push((buffer, event.op)),
                _ => continue,
            }
            optional.push(event.op.index());
        }
        (self.optional_count, self.optional) = (optional.len(), optional.into_iter().collect());
        self.companions = Grouped::new(companions, |(buffer, _)| buffer.index());
    }

    /// The value that `load` certainly gives, if that is one which is in scope there.
    pub fn loaded_value(&self, body: BodyRef<'_>, load: Operation) -> Option<Value> {
        let value = self.contents.only_value(body, load)?;
        let mut around = std::iter::successors(Some(load), |&op| body.parent(op));
        around.any(|op| body.region_of(op) == body[body.defining_block(value)].region).then_some(value)
    }

    /// Whether `op` is a write, a free or a lifetime marker that can go if nothing needs it.
    #[inline]
    pub fn is_optional(&self, op: Operation) -> bool {
        self.optional_place(op).is_some()
    }

    /// Those that have to stay while `buffer` does: its frees and its lifetime markers.
    #[inline]
    pub fn companions(&self, buffer: Value) -> impl Iterator<Item = Operation> {
        self.companions.get(buffer.index()).iter().map(|&(_, op)| op)
    }

    /// Whether `op` writes data, as a free or a lifetime marker does not.
    pub fn is_write(&self, op: Operation) -> bool {
        self.events_of(op).any(|(_, event)| matches!(event.action, Action::Write(_)))
    }

    /// Those that are certain wherever their operation runs, in the order of the text.
    pub fn mistakes(&self) -> &[(Operation, Mistake)] {
        &self.mistakes
    }

    #[inline]
    pub(crate) fn contents(&self) -> &Contents {
        &self.contents
    }

    #[inline]
    pub(crate) fn optional_place(&self, op: Operation) -> Option<usize> {
        self.optional.of(op.index())
    }

    pub(crate) fn optional_count(&self) -> usize {
        self.optional_count
    }

    pub(crate) fn events_of(&self, op: Operation) -> impl Iterator<Item = (EventId, &Event)> {
        self.by_operation.get(op.index()).iter().map(|&(_, id)| (id, &self.events[id]))
    }
}
