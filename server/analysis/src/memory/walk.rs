//! Walks up from each read to what it may find, and makes the links.

use cranelift_entity::{EntityRef, PrimaryMap};
use ir_analyzer_ir::{BodyRef, Operation, Use};
use ir_analyzer_syntax::Type;
use rustc_hash::FxHashMap;

use super::events::Written;
use super::globals::FixedValues;
use super::location::{Address, Overlap, Root, Size, Term};
use super::objects::{Kind, Objects};
use super::versions::Join;
use super::{Action, Class, Contents, Event, EventId, Link, Location, Merge, Sink, Source, Version, Versions};
use crate::constant::{Int, Scalar};
use crate::flow::EdgeId;
use crate::{Constant, Flow};

/// How many writes to other places one walk may pass, in a private buffer and in shared memory.
const MAX_PRIVATE_WALK: usize = 1024;
const MAX_SHARED_WALK: usize = 64;
/// For each event of a body, so many steps may go into all walks, and so many links may be made.
const STEPS_PER_EVENT: usize = 64;
const LINKS_PER_EVENT: usize = 8;
const SPARE_STEPS: usize = 1 << 16;

pub(super) fn link_reads(
    body: BodyRef<'_>,
    flow: &Flow,
    events: &PrimaryMap<EventId, Event>,
    objects: &Objects,
    versions: &mut Versions,
) -> Contents {
    let mut walker = Walker {
        body,
        fixed_values: FixedValues::new(body, flow),
        events,
        objects,
        versions,
        links: Vec::new(),
        constants: Vec::new(),
        merges: FxHashMap::default(),
        pending: Vec::new(),
        steps_left: STEPS_PER_EVENT * events.len() + SPARE_STEPS,
    };
    let first_writes = FirstWrites::of(events);
    for (id, event) in events.iter().filter(|(_, event)| event.action.reads()) {
        let is_own_buffer = matches!(objects.kind(event.location.address.root), Kind::Stack | Kind::Heap);
        let is_promising = event.class != Class::SHARED || is_own_buffer || first_writes.precede(id, event);
        // From the entry, it still finds what a global always holds.
        walker.link_read(event, if is_promising { event.before } else { Version::Entry });
    }
    Contents::new(body, walker.links, walker.constants, walker.merges.len())
}

/// For each root and term in shared memory, its first write among the events, and its first in the text.
///
/// Only such a write can give a load its value there. Most loads follow none, and their walks would find nothing at great cost.
struct FirstWrites(FxHashMap<(Root, Term), (EventId, Operation)>);

impl FirstWrites {
    fn of(events: &PrimaryMap<EventId, Event>) -> FirstWrites {
        let mut firsts = FxHashMap::<_, (EventId, Operation)>::default();
        for (id, event) in events.iter().filter(|(_, it)| it.class == Class::SHARED) {
            if let Action::Write(_) = event.action {
                let Address { root, term, .. } = event.location.address;
                let (_, op) = firsts.entry((root, term)).or_insert((id, event.op));
                *op = event.op.min(*op);
            }
        }
        FirstWrites(firsts)
    }

    fn precede(&self, id: EventId, read: &Event) -> bool {
        let Address { root, term, .. } = read.location.address;
        self.0.get(&(root, term)).is_some_and(|&(first, op)| first < id || op < read.op)
    }
}

/// What a walk looks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sought {
    location: Location,
    /// `None` once only the writes matter, and not the value.
    ty: Option<Type>,
}

struct Walker<'a> {
    body: BodyRef<'a>,
    fixed_values: FixedValues<'a>,
    events: &'a PrimaryMap<EventId, Event>,
    objects: &'a Objects,
    versions: &'a mut Versions,
    links: Vec<Link>,
    constants: Vec<Constant>,
    merges: FxHashMap<(Version, Sought), Merge>,
    /// The links that lack their source, each with where to look for that.
    pending: Vec<(Version, Sought, Sink, Option<EdgeId>)>,
    steps_left: usize,
}

impl Walker<'_> {
    fn link_read(&mut self, event: &Event, start: Version) {
        let (sink, ty) = match event.action {
            Action::Load => (Sink::Load(event.op), self.body.signature(event.op).result_types.first().copied()),
            _ => (Sink::Read(event.op), None),
        };
        self.pending.push((start, Sought { location: event.location, ty }, sink, None));
        while let Some((version, sought, sink, edge)) = self.pending.pop() {
            let source = self.walk(version, sought);
            // With no link at all, a load is left to the analysis.
            if source != Source::Unknown || matches!(sink, Sink::Merge(_)) {
                self.links.push(Link { source, sink, edge });
            }
        }
    }

    fn walk(&mut self, mut version: Version, sought: Sought) -> Source {
        let class = self.objects.class(sought.location.address.root);
        if let Some(constant) = sought.ty.and_then(|ty| self.fixed_values.at(sought.location, ty)) {
            return self.constant(constant);
        }
        if class == Class::SHARED && sought.ty.is_none() {
            return Source::Unknown;
        }
        for _ in 0..if class == Class::SHARED { MAX_SHARED_WALK } else { MAX_PRIVATE_WALK } {
            let has_room = self.links.len() + self.pending.len() < LINKS_PER_EVENT * self.events.len() + SPARE_STEPS;
            let Some(steps_left) = self.steps_left.checked_sub(1).filter(|_| has_room) else { break };
            self.steps_left = steps_left;
            let id = match version {
                Version::Entry | Version::Untracked => return Source::Unknown,
                Version::Join(join) => {
                    return self.merge(version, sought, |walker, sink| walker.follow_inputs(join, sought, sink));
                }
                Version::After(id) => id,
            };
            if let Some(source) = self.left_by(id, sought) {
                return source;
            }
            version = self.events[id].before;
        }
        // Past a cut-off in shared memory, no write is taken for unread anyway.
        if class != Class::SHARED {
            self.versions.stop_tracking(class);
        }
        Source::Unknown
    }

    fn follow_inputs(&mut self, join: Join, sought: Sought, sink: Sink) {
        for input in self.versions.inputs(join) {
            let location = if input.is_back { self.objects.in_other_trip(sought.location) } else { sought.location };
            let sought = Sought { location, ty: sought.ty.filter(|_| location == sought.location) };
            self.pending.push((input.version, sought, sink, Some(input.edge)));
        }
    }

    /// `None` if the event leaves the location alone.
    #[inline]
    fn left_by(&mut self, id: EventId, sought: Sought) -> Option<Source> {
        let event = self.events[id];
        let is_own_buffer = event.location.address.root == sought.location.address.root;
        let overlap = self.objects.overlap(event.location, sought.location);
        Some(match event.action {
            _ if overlap == Overlap::None => return None,
            Action::Begin if is_own_buffer => Source::Unwritten,
            Action::End | Action::Free if is_own_buffer => Source::Unknown,
            Action::Write(Written::Value(operand)) if overlap == Overlap::Same && self.has_type(operand, sought) => {
                Source::Stored(operand)
            }
            Action::Write(written) if overlap.is_whole() && written != Written::Partly => {
                self.merge(Version::After(id), sought, |walker, sink| {
                    walker.follow_whole_write(id, written, sought, sink)
                })
            }
            _ if event.class == Class::SHARED => Source::Unknown,
            _ => self.merge(Version::After(id), sought, |walker, sink| {
                walker.links.extend([Source::Writer(event.op), Source::Unknown].map(|source| Link {
                    source,
                    sink,
                    edge: None,
                }));
                walker.pending.push((event.before, Sought { ty: None, ..sought }, sink, None));
            }),
        })
    }

    fn has_type(&self, operand: Use, sought: Sought) -> bool {
        let ty = self.body.used_value(operand).map(|value| self.body[value].ty);
        sought.ty.is_none_or(|_| ty == sought.ty)
    }

    fn follow_whole_write(&mut self, id: EventId, written: Written, sought: Sought, sink: Sink) {
        let event = self.events[id];
        self.links.push(Link { source: Source::Writer(event.op), sink, edge: None });
        let read = || self.events[EventId::new(id.index() - 1)];
        let source = match (written, sought.ty) {
            (Written::Byte(byte), Some(ty)) if let Some(constant) = self.filled(byte, ty) => self.constant(constant),
            (Written::Copy, Some(_))
                if let Some(location) = copied_from(read().location, event.location, sought.location) =>
            {
                return self.pending.push((read().before, Sought { location, ..sought }, sink, None));
            }
            _ => Source::Unknown,
        };
        self.links.push(Link { source, sink, edge: None });
    }

    fn filled(&self, byte: u8, ty: Type) -> Option<Constant> {
        let scalar = Scalar::of(self.body.interner(), ty)
            .filter(|it| *it != Scalar::Index && it.width() <= 64 && it.width().is_multiple_of(8))?;
        Constant::from_bits(scalar, Int::new(scalar.width(), i64::from_ne_bytes([byte; 8])))
    }

    fn constant(&mut self, constant: Constant) -> Source {
        self.constants.push(constant);
        Source::Constant(self.constants.len() as u32 - 1)
    }

    /// The merge for `sought` at `version`. If it is new, `fill` gives it its links.
    fn merge(&mut self, version: Version, sought: Sought, fill: impl FnOnce(&mut Self, Sink)) -> Source {
        let new = Merge::new(self.merges.len());
        let merge = *self.merges.entry((version, sought)).or_insert(new);
        if merge == new {
            fill(self, Sink::Merge(merge));
        }
        Source::Merge(merge)
    }
}

/// Where `part` of `target` was in `source`, before that was copied.
fn copied_from(source: Location, target: Location, part: Location) -> Option<Location> {
    let offset = source.address.offset.checked_add(part.address.offset.checked_sub(target.address.offset)?)?;
    let is_exact = matches!(source.size, Size::Bytes(_)) && source.size == target.size;
    is_exact.then_some(Location { address: Address { offset, ..source.address }, ..part })
}
