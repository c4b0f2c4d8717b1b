//! What each operation does to memory, and which addresses it lets escape.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use ir_analyzer_dialects::{
    Access, Atomicity, Computation, Effects, Extent, Promises, Signature, Stored, Traits, is_plain_value,
};
use ir_analyzer_ir::{BodyRef, Operation, Region, Use, Value};
use ir_analyzer_syntax::{LlvmType, Type, TypeData};

use super::addresses::{Addresses, Index};
use super::location::{Address, Location, Root, Size};
use super::objects::{HeapCall, Kind, Object, Objects};
use super::segments::{SegmentOperations, Segments, is_sequential};
use super::versions::Version;
use crate::Flow;
use crate::constant::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EventId(u32);
entity_impl!(EventId);

/// Memory that no other class overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class(u32);
entity_impl!(Class);

impl Class {
    /// All but the private buffers.
    pub const SHARED: Class = Class(0);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub op: Operation,
    pub action: Action,
    pub location: Location,
    pub class: Class,
    /// Of its class, just before it.
    pub before: Version,
    /// Whether its operation does nothing else that the program could need.
    pub can_go: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// The only result of its operation is just what it reads.
    Load,
    Read,
    Write(Written),
    /// It may read and write any part of its location.
    Clobber,
    /// Its buffer is allocated or starts its lifetime, and holds nothing yet.
    Begin,
    End,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Value(Use),
    /// The same byte throughout.
    Byte(u8),
    /// What the event before it reads.
    Copy,
    Unknown,
    /// It may leave some of its location as it was.
    Partly,
}

impl Action {
    #[inline]
    pub fn reads(self) -> bool {
        matches!(self, Action::Load | Action::Read | Action::Clobber)
    }

    #[inline]
    pub fn changes(self) -> bool {
        !matches!(self, Action::Load | Action::Read)
    }
}

/// Also tells `segments` where their events are.
pub(super) fn gather(
    body: BodyRef<'_>,
    flow: &Flow,
    segments: &mut Segments,
    operations: &SegmentOperations,
) -> (PrimaryMap<EventId, Event>, Objects) {
    let mut gatherer = Gatherer {
        body,
        flow,
        addresses: Addresses::new(body),
        objects: objects(body, flow),
        events: PrimaryMap::new(),
    };
    for run in operations.runs() {
        segments.event_starts.push(gatherer.events.len() as u32);
        run.iter().for_each(|&op| gatherer.operation(op));
    }
    // What a sequential operation hands to its regions is no view.
    let owners = body.regions().filter_map(|region| body[region].owner.expand());
    owners.filter(|&op| is_sequential(body, flow, op)).for_each(|op| gatherer.escape_operands(op, 0));
    let Gatherer { addresses, mut objects, mut events, .. } = gatherer;
    segments.event_starts.push(events.len() as u32);
    events.shrink_to_fit();
    objects.varying_terms = addresses.varying_terms;
    events.values_mut().for_each(|event| event.class = objects.class(event.location.address.root));
    (events, objects)
}

/// The arguments and the allocations, none of which has escaped yet.
pub(super) fn objects(body: BodyRef<'_>, flow: &Flow) -> Objects {
    let (entry, declared) = (body.entry_block(Region::ROOT), flow.declared_memory());
    let object =
        |value, kind| Object { value, kind, escapes: false, is_invariant: Some(body.defining_block(value)) == entry };
    let arguments = entry.into_iter().flat_map(|entry| body.arguments(entry)).zip(0..);
    let argument = |(value, place)| {
        object(
            value,
            if declared.is_some_and(|it| it.exclusive.contains(&place)) {
                Kind::ExclusiveArgument
            } else {
                Kind::Argument
            },
        )
    };
    let mut all: Vec<Object> = arguments.map(argument).collect();
    for op in flow.allocations() {
        let Some(value) = body.results(op).get(0) else { continue };
        let kind = if body.signature(op).has(Traits::ON_STACK) { Kind::Stack } else { Kind::Heap };
        // Threads may share a buffer in any other space.
        let has_space = matches!(body.interner().type_data(body[value].ty), TypeData::MemRef { space: Some(_), .. });
        all.extend((!has_space).then(|| object(value, kind)));
    }
    all.sort_unstable_by_key(|object| object.value);
    let places = all.iter().map(|object| object.value.index()).collect();
    Objects {
        all,
        places,
        doubtful_globals: declared.map(|it| it.doubtful_globals.clone()).unwrap_or_default(),
        varying_terms: Vec::new(),
    }
}

pub(super) struct Gatherer<'a> {
    pub body: BodyRef<'a>,
    pub flow: &'a Flow,
    pub addresses: Addresses<'a>,
    pub objects: Objects,
    pub events: PrimaryMap<EventId, Event>,
}

impl Gatherer<'_> {
    #[inline]
    fn operation(&mut self, op: Operation) {
        if self.flow.has_regions(op) {
            self.opaque_regions(op);
        }
        self.without_regions(op);
    }

    #[inline]
    pub fn without_regions(&mut self, op: Operation) {
        let (body, flow) = (self.body, self.flow);
        let signature = body.signature(op);
        if flow.is_debug_record(op) {
            return;
        }
        if let Some(call) = flow.call_index(op) {
            return self.call(op, call);
        }
        if signature.has(Traits::STARTS_LIFETIME | Traits::ENDS_LIFETIME) && self.lifetime_marker(op, signature) {
            return;
        }
        if !flow.is_understood(op) || signature.def.is_none() || signature.effects.contains(Effects::UNKNOWN) {
            self.escape_operands(op, 0);
            return self.add(op, Action::Clobber, Location::anywhere_in(Root::Shared), false);
        }
        if signature.effects.is_empty() || signature.effects == Effects::NESTED {
            let is_viewed = signature.has(Traits::VIEW)
                || matches!(signature.computation(), Some(Computation::Dimension | Computation::Rank));
            return self.escape_operands(op, usize::from(is_viewed));
        }
        self.accesses(op, signature);
    }

    #[inline]
    fn add(&mut self, op: Operation, action: Action, location: Location, can_go: bool) {
        self.events.push(Event { op, action, location, class: Class::SHARED, before: Version::Entry, can_go });
    }

    #[inline]
    fn escape_operands(&mut self, op: Operation, skipped: usize) {
        self.body.operands(op).skip(skipped).for_each(|operand| self.escape_operand(operand));
    }

    #[inline]
    fn escape_operand(&mut self, operand: Use) {
        let is_number = |ty: Type| ty == Type::I32 || ty == Type::I64 || ty == Type::I1 || ty == Type::INDEX;
        if let Some(value) = self.body.used_value(operand).filter(|&value| !is_number(self.body[value].ty)) {
            self.objects.escape(self.addresses.of(value).root);
        }
    }

    fn opaque_regions(&mut self, op: Operation) {
        let (body, mut touches_memory) = (self.body, false);
        for inner in body.nested_operations(op) {
            self.escape_operands(inner, 0);
            touches_memory |= !(body.signature(inner).effects - Effects::NESTED).is_empty();
        }
        if touches_memory || body.regions_of(op).any(|region| body.nested_body(region).is_some()) {
            self.add(op, Action::Clobber, Location::anywhere_in(Root::Shared), false);
        }
    }

    fn call(&mut self, op: Operation, index: usize) {
        let (body, promises) = (self.body, self.flow.calls()[index].promises);
        match (self.flow.heap_call(index), body.results(op).get(0), body.operand(op, 0)) {
            (Some(HeapCall::Allocates), Some(buffer), _) => {
                return self.add(op, Action::Begin, Location::anywhere_in(Root::Value(buffer)), false);
            }
            (Some(HeapCall::Frees), _, Some(pointer)) => return self.free(op, pointer, true),
            _ => self.escape_operands(op, 0),
        }
        // One that unwinds or never returns shows the memory to whoever looks next.
        let action = if promises.contains(Promises::NO_WRITE) { Action::Read } else { Action::Clobber };
        if !promises.effects().is_empty() {
            self.add(op, action, Location::anywhere_in(Root::Shared), false);
        }
    }

    fn free(&mut self, op: Operation, pointer: Value, does_nothing_else: bool) {
        let root = self.addresses.of(pointer).root;
        if self.objects.kind(root) != Kind::Heap {
            self.objects.escape(root);
        }
        self.add(op, Action::Free, Location::anywhere_in(root), does_nothing_else);
    }

    /// Returns false unless it certainly marks all of one buffer on the stack.
    fn lifetime_marker(&mut self, op: Operation, signature: &Signature) -> bool {
        let operands = self.body.operands(op);
        let Some(pointer) = operands.clone().next_back().and_then(|last| self.body.used_value(last)) else {
            return false;
        };
        let address = self.addresses.of(pointer);
        let Some(object) = self.objects.get(address.root).filter(|it| it.kind == Kind::Stack) else { return false };
        // Older versions say how many bytes they mean.
        let size = self.body.operand(op, 0).filter(|_| operands.len() > 1).map(|size| self.addresses.index(size));
        let is_whole = match size {
            None | Some(Index::Number(-1)) => true,
            Some(Index::Number(bytes)) => self.addresses.allocated_bytes(object.value).is_some_and(|all| all <= bytes),
            Some(Index::Value(_)) => false,
        };
        if is_whole && address == Address::of(address.root) {
            let action = if signature.has(Traits::STARTS_LIFETIME) { Action::Begin } else { Action::End };
            self.add(op, action, Location::anywhere_in(address.root), true);
        }
        is_whole && address == Address::of(address.root)
    }

    /// For an operation whose effects are all stated.
    fn accesses(&mut self, op: Operation, signature: &Signature) {
        let (body, accesses) = (self.body, signature.settled_accesses(self.body.interner()));
        let stated = accesses.iter().fold(Effects::ALLOCATE | Effects::NESTED, |all, access| all | access.effects);
        let unplaced =
            signature.effects & (!stated | signature.def.as_ref().map_or(Effects::empty(), |def| def.effects));
        let unplaced = unplaced & (Effects::READ | Effects::WRITE | Effects::FREE);
        let is_ordinary = accesses.iter().all(|it| !it.is_volatile && it.atomicity == Atomicity::NotAtomic);
        // A result may be another way to the memory, or a token for an access that is still going on.
        let gives_only_data = body.results(op).all(|result| {
            let (interner, ty) = (body.interner(), body[result].ty);
            accesses.iter().any(|it| it.loaded.is_some())
                || Scalar::of(interner, ty).is_some()
                || is_plain_value(interner, ty)
        });
        for (place, operand) in body.operands(op).enumerate() {
            let is_only_accessed = accesses.iter().any(|access| access.operand == place);
            if !(is_only_accessed && is_ordinary && gives_only_data) {
                self.escape_operand(operand);
            }
        }
        if !is_ordinary || !unplaced.is_empty() {
            let action = if is_ordinary && unplaced == Effects::READ { Action::Read } else { Action::Clobber };
            self.add(op, action, Location::anywhere_in(Root::Shared), false);
        }
        if is_ordinary {
            let writes = accesses.iter().filter(|it| it.effects != Effects::READ).count();
            let can_go =
                writes == 1 && unplaced.is_empty() && signature.result_types.is_empty() && !self.flow.has_regions(op);
            for reads in [true, false] {
                let wanted = accesses.iter().filter(|access| (access.effects == Effects::READ) == reads);
                wanted.for_each(|access| self.access(op, access, can_go && !reads));
            }
        }
        if let Some(buffer) = body.results(op).get(0).filter(|&it| self.objects.get(Root::Value(it)).is_some()) {
            self.add(op, Action::Begin, Location::anywhere_in(Root::Value(buffer)), false);
        }
    }

    #[inline]
    pub fn access(&mut self, op: Operation, access: &Access, can_go: bool) {
        let Some(pointer) = self.body.operand(op, access.operand) else { return };
        if access.effects == Effects::FREE && self.body.signature(op).has(Traits::FREES) {
            return self.free(op, pointer, can_go);
        }
        let root = self.addresses.of(pointer).root;
        let is_left_alone = self.may_be_shared_by_threads(pointer, root);
        let located = self.location(op, pointer, access).filter(|_| !is_left_alone);
        let is_whole = located.is_some() && access.is_whole;
        let action = match access.effects {
            Effects::READ if is_whole && access.loaded == Some(0) && self.body.results(op).len() == 1 => Action::Load,
            Effects::READ => Action::Read,
            Effects::WRITE if is_whole => Action::Write(self.written(op, access.stored)),
            // Only a row that gives details vouches that the operation reads nothing there.
            Effects::WRITE if access.extent.is_some() && !is_left_alone => Action::Write(Written::Partly),
            _ => Action::Clobber,
        };
        self.add(op, action, located.unwrap_or(Location::anywhere_in(root)), can_go && action != Action::Clobber);
    }

    #[inline]
    fn may_be_shared_by_threads(&self, pointer: Value, root: Root) -> bool {
        let interner = self.body.interner();
        let is_in_plain_space = match interner.type_data(self.body[pointer].ty) {
            TypeData::Llvm(LlvmType::Pointer { space }) => *space == 0,
            TypeData::MemRef { space, .. } => space.is_none(),
            TypeData::Dialect(item) => item.body.is_empty(),
            _ => false,
        };
        !is_in_plain_space && self.objects.kind(root) != Kind::Stack
    }

    #[inline]
    fn location(&mut self, op: Operation, pointer: Value, access: &Access) -> Option<Location> {
        let (interner, addresses) = (self.body.interner(), &mut self.addresses);
        let address = match &access.indices {
            Some(indices) => addresses.indexed(op, pointer, indices)?,
            None => addresses.of(pointer),
        };
        let size = match access.extent? {
            Extent::Element => addresses.elements_size(pointer, 1)?,
            Extent::Type(ty) if access.indices.is_none() => addresses.stored_size(ty),
            Extent::Type(ty) => {
                let is_row = interner.shape(ty)?.len() == 1
                    && interner.element_type(ty) == interner.element_type(self.body[pointer].ty);
                addresses.elements_size(pointer, interner.element_count(ty).filter(|_| is_row)?)?
            }
            Extent::Buffer => addresses.buffer_size(pointer)?,
            Extent::Bytes(bytes) => Size::Bytes(bytes.try_into().ok()?),
            Extent::BytesInOperand(place) => match addresses.index(self.body.operand(op, place)?) {
                Index::Number(bytes) => Size::Bytes(bytes.try_into().ok()?),
                Index::Value(_) => return None,
            },
        };
        Some(Location { address, size })
    }

    fn written(&self, op: Operation, stored: Option<Stored>) -> Written {
        let known = match stored {
            Some(Stored::Value(place)) => self.body.operands(op).get(place).map(Written::Value),
            Some(Stored::RepeatedByte(place)) => {
                let byte = self.body.operand(op, place).and_then(|byte| self.addresses.literal(byte)?.as_i64());
                byte.map(|byte| Written::Byte(byte as u8))
            }
            Some(Stored::CopyOf(_)) => self.events.last().filter(|(_, read)| read.op == op).map(|_| Written::Copy),
            None => None,
        };
        known.unwrap_or(Written::Unknown)
    }
}
