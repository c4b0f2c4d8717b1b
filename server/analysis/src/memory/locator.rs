//! Roots, locations and escapes for a client that decides by itself what calls and regions do, as a slice does.

use cranelift_entity::{EntityRef, PrimaryMap};
use ir_analyzer_dialects::{Access, Atomicity};
use ir_analyzer_ir::{BodyRef, Operation, Region, Use, Value};

use super::addresses::Addresses;
use super::events::{Gatherer, objects};
use super::objects::{Kind, Object};
use super::{Action, Location, Objects, Root, Written};
use crate::Flow;

pub(crate) struct Locator<'a>(Gatherer<'a>);

impl<'a> Locator<'a> {
    /// `allocations` count as new buffers too, in whatever space they lie.
    pub fn new(body: BodyRef<'a>, flow: &'a Flow, allocations: impl Iterator<Item = Value>) -> Locator<'a> {
        let (mut objects, entry) = (objects(body, flow), body.entry_block(Region::ROOT));
        for value in allocations.filter(|value| objects.places.of(value.index()).is_none()) {
            let is_invariant = Some(body.defining_block(value)) == entry;
            objects.all.push(Object { value, kind: Kind::Heap, escapes: false, is_invariant });
        }
        objects.all.sort_unstable_by_key(|object| object.value);
        objects.places = objects.all.iter().map(|object| object.value.index()).collect();
        Locator(Gatherer { body, flow, addresses: Addresses::new(body), objects, events: PrimaryMap::new() })
    }

    /// Notes which operands of `op` escape, and tells the buffer that it allocates or whose lifetime it starts.
    pub fn visit(&mut self, op: Operation) -> Option<Root> {
        self.0.events.clear();
        self.0.without_regions(op);
        self.0.events.values().find(|event| event.action == Action::Begin).map(|event| event.location.address.root)
    }

    /// Where `access` lands, and whether it certainly writes all of that.
    pub fn locate(&mut self, op: Operation, access: &Access) -> (Location, bool) {
        self.0.events.clear();
        self.0.access(op, access, false);
        let Some((_, event)) = self.0.events.last() else { return (Location::anywhere_in(Root::Shared), false) };
        if access.is_volatile || access.atomicity != Atomicity::NotAtomic {
            // What another thread runs has other indices.
            return (Location::anywhere_in(event.location.address.root), false);
        }
        (event.location, matches!(event.action, Action::Write(written) if written != Written::Partly))
    }

    pub fn root(&mut self, pointer: Value) -> Root {
        self.0.addresses.of(pointer).root
    }

    pub fn escape(&mut self, operand: Use) {
        if let Some(value) = self.0.body.used_value(operand) {
            let root = self.root(value);
            self.0.objects.escape(root);
        }
    }

    pub fn objects(&self) -> &Objects {
        &self.0.objects
    }

    pub fn into_objects(self) -> Objects {
        Objects { varying_terms: self.0.addresses.varying_terms, ..self.0.objects }
    }
}
