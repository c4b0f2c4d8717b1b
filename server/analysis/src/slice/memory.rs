//! Dependences through memory, within one body.
//!
//! Its touches are put in memory SSA form. Each read then walks up from the version that it sees, past the writes that it cannot
//! overlap, until one hides all earlier ones. Walks that seek one place at one version share a junction, which keeps the edges few.

use cranelift_entity::{EntityRef, PrimaryMap};
use ir_analyzer_ir::{BodyRef, Operation};
use rustc_hash::FxHashMap;

use super::certainty::Doubt;
use super::graph::{GraphBuilder, Node, Vertex};
use super::runs::{self, Item};
use super::summaries::{Outside, Summaries};
use super::touches::{Deed, Place, Touch};
use crate::Dataflow;
use crate::memory::{Action, Class, Event, EventId, Objects, Overlap, Root, Segments, Version, Versions, Written};

/// All walks of a body take so many steps. Those that are left then seek a whole class, of which there is one walk for all.
const STEPS_PER_OPERATION: usize = 32;
const SPARE_STEPS: usize = 1 << 18;
/// How far ahead of a write we look for one that hides it from the callers.
const MAX_LOOK_AHEAD: usize = 32;

/// Where the contents of memory enter and leave a body or a call.
#[derive(Clone, Copy)]
pub(super) struct Ports {
    pub read: Node,
    pub written: Node,
}

pub(super) struct DoubtfulEdge {
    pub source: Vertex,
    pub dependent: Vertex,
    pub doubt: Doubt,
}

/// Adds the edges that are certain, and returns the others. An operation that is not among `calls` reads and writes as a whole.
pub(super) fn add_edges(
    dataflow: &Dataflow,
    body: BodyRef,
    summaries: &Summaries,
    own: Ports,
    calls: &FxHashMap<Operation, Ports>,
    graph: &mut GraphBuilder,
) -> Vec<DoubtfulEdge> {
    let objects = summaries.objects(body.id);
    let (segments, touches) = ordered_touches(dataflow, body, summaries);
    if touches.is_empty() {
        return Vec::new();
    }
    let mut events = touches.iter().map(|touch| event(objects, touch)).collect();
    let versions = Versions::of(&segments, &mut events, objects);
    let (junctions, pending, doubtful) = Default::default();
    let mut walker = Walker {
        body,
        objects,
        touches: &touches,
        events: &events,
        versions: &versions,
        own,
        calls,
        graph,
        junctions,
        pending,
        doubtful,
        steps_left: STEPS_PER_OPERATION * body.operations().len() + SPARE_STEPS,
    };
    for (index, touch) in touches.iter().enumerate() {
        match touch.deed {
            Deed::Begin => {}
            Deed::Read => walker.link_read(touch, events[EventId::new(index)].before),
            Deed::Write | Deed::Overwrite => {
                walker.show_to_callers(touch, &touches[index + 1..segments.events(segments.holding(index)).end]);
            }
        }
    }
    walker.link_untracked();
    walker.doubtful
}

/// In the order of their segments, which are told where theirs are.
fn ordered_touches(dataflow: &Dataflow, body: BodyRef, summaries: &Summaries) -> (Segments, Vec<Touch>) {
    let ((mut segments, runs), mut touches) = (runs::segments(dataflow, body), Vec::new());
    let objects = summaries.objects(body.id);
    for run in runs {
        segments.event_starts.push(touches.len() as u32);
        for item in run {
            let first = touches.len();
            match item {
                Item::Operation(op) => {
                    summaries.touches(body.id, op, &mut touches);
                    touches[first..].sort_by_key(|touch| touch.deed);
                }
                Item::Unordered(operations) => {
                    operations.into_iter().for_each(|op| summaries.touches(body.id, op, &mut touches));
                    let mut unordered = touches.split_off(first);
                    let allocates = |touch: &Touch| body.results(touch.op).get(0).map(Root::Value);
                    unordered.retain(|touch| touch.deed != Deed::Begin || allocates(touch) == Some(touch.place.origin));
                    // Every write comes before every read, and hides nothing.
                    unordered.sort_by_key(|touch| (touch.deed == Deed::Read, touch.deed));
                    touches.extend(unordered.into_iter().map(|touch| Touch {
                        deed: touch.deed.min(Deed::Write),
                        place: in_other_trip(objects, touch.place),
                        ..touch
                    }));
                }
            }
        }
    }
    segments.event_starts.push(touches.len() as u32);
    (segments, touches)
}

fn event(objects: &Objects, touch: &Touch) -> Event {
    let action = match touch.deed {
        Deed::Begin => Action::Begin,
        Deed::Read => Action::Read,
        Deed::Write => Action::Write(Written::Partly),
        Deed::Overwrite => Action::Write(Written::Unknown),
    };
    let (location, class) = (touch.place.location, objects.class(touch.place.root()));
    Event { op: touch.op, action, location, class, before: Version::Entry, can_go: false }
}

fn in_other_trip(objects: &Objects, place: Place) -> Place {
    Place { location: objects.in_other_trip(place.location), ..place }
}

/// The widest place in the class of `place`.
fn whole_class(objects: &Objects, place: Place) -> Place {
    Place::anywhere_in(if objects.class(place.root()) == Class::SHARED { Root::Shared } else { place.root() })
}

/// A junction stands for all that this may hold at some version.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sought {
    Place(Place),
    /// By its number. It includes the `noalias` arguments, which no shared place overlaps.
    Class(usize),
}

struct Walker<'a> {
    body: BodyRef<'a>,
    objects: &'a Objects,
    /// One for each event.
    touches: &'a [Touch],
    events: &'a PrimaryMap<EventId, Event>,
    versions: &'a Versions,
    own: Ports,
    calls: &'a FxHashMap<Operation, Ports>,
    graph: &'a mut GraphBuilder,
    junctions: FxHashMap<(Version, Sought), Node>,
    /// The junctions that lack their sources.
    pending: Vec<(Version, Place, Node)>,
    doubtful: Vec<DoubtfulEdge>,
    steps_left: usize,
}

impl Walker<'_> {
    fn link_read(&mut self, read: &Touch, version: Version) {
        let reader = self.calls.get(&read.op).map_or(Node::Operation(read.op), |ports| ports.read);
        let found = self.seek(version, read.place);
        self.edge(found, reader, read.is_guess.then_some(Doubt::UnknownEffects));
        while let Some((version, place, junction)) = self.pending.pop() {
            self.add_sources(version, place, junction);
        }
    }

    /// The junction for what `place` holds at `version`.
    fn seek(&mut self, mut version: Version, mut place: Place) -> Node {
        let sought = loop {
            if self.steps_left == 0 || version == Version::Untracked {
                place = whole_class(self.objects, place);
                break Sought::Class(self.objects.class(place.root()).index());
            }
            self.steps_left -= 1;
            match version {
                Version::After(id) if !self.affects(&self.touches[id.index()], place) => {
                    version = self.events[id].before
                }
                _ => break Sought::Place(place),
            }
        };
        *self.junctions.entry((version, sought)).or_insert_with(|| {
            let junction = self.graph.junction();
            self.pending.push((version, place, junction));
            junction
        })
    }

    fn affects(&self, touch: &Touch, place: Place) -> bool {
        match touch.deed {
            Deed::Begin => touch.place.root() == place.root(),
            _ => self.objects.overlap(touch.place.location, place.location) != Overlap::None,
        }
    }

    fn add_sources(&mut self, version: Version, place: Place, junction: Node) {
        match version {
            Version::Entry | Version::Untracked => {
                if let Some(outside) = Outside::of(self.body, self.objects, place) {
                    self.edge(self.own.read, junction, (outside == Outside::Elsewhere).then_some(Doubt::Aliasing));
                }
            }
            Version::Join(join) => {
                for input in self.versions.inputs(join) {
                    let found = self
                        .seek(input.version, if input.is_back { in_other_trip(self.objects, place) } else { place });
                    self.graph.edge(found, junction);
                }
            }
            Version::After(id) => {
                let touch = &self.touches[id.index()];
                if touch.deed != Deed::Begin {
                    self.link_write(touch, place, junction);
                }
                if !self.hides(touch, place) {
                    // It may be a barrier, past which lie the writes of other threads, with other indices.
                    let may_synchronize = touch.place.root() == Root::Shared;
                    let earlier = if may_synchronize { in_other_trip(self.objects, place) } else { place };
                    let found = self.seek(self.events[id].before, earlier);
                    self.graph.edge(found, junction);
                }
            }
        }
    }

    /// Whether nothing that `place` held is left after `touch`.
    fn hides(&self, touch: &Touch, place: Place) -> bool {
        match touch.deed {
            Deed::Begin => touch.place.root() == place.root() && !self.body.has_errors(),
            Deed::Overwrite => self.objects.overlap(touch.place.location, place.location).is_whole(),
            Deed::Read | Deed::Write => false,
        }
    }

    fn link_write(&mut self, write: &Touch, place: Place, junction: Node) {
        let is_one_object = write.place.origin == place.origin && place.origin != Root::Shared;
        self.edge_from(write, junction, is_one_object);
    }

    /// `later` are the touches that follow it in its segment.
    fn show_to_callers(&mut self, write: &Touch, later: &[Touch]) {
        let Some(outside) = Outside::of(self.body, self.objects, write.place) else { return };
        // A call in between may unwind, or never return.
        let mut ahead = later.iter().take(MAX_LOOK_AHEAD).take_while(|touch| !touch.is_guess);
        if !ahead.any(|touch| touch.deed == Deed::Overwrite && self.hides(touch, write.place)) {
            self.edge_from(write, self.own.written, outside != Outside::Elsewhere);
        }
    }

    /// In a class that has no SSA form, every write reaches every read.
    fn link_untracked(&mut self) {
        for (touch, event) in self.touches.iter().zip(self.events.values()) {
            let place = whole_class(self.objects, touch.place);
            if event.before == Version::Untracked
                && touch.deed >= Deed::Write
                && let Some(&junction) = self.junctions.get(&(Version::Untracked, Sought::Class(event.class.index())))
            {
                self.link_write(touch, place, junction);
            }
        }
    }

    fn edge_from(&mut self, write: &Touch, dependent: Node, is_certain: bool) {
        let writer = self.calls.get(&write.op).map_or(Node::Operation(write.op), |ports| ports.written);
        let doubt = if write.is_guess { Some(Doubt::UnknownEffects) } else { (!is_certain).then_some(Doubt::Aliasing) };
        self.edge(writer, dependent, doubt);
    }

    fn edge(&mut self, source: Node, dependent: Node, doubt: Option<Doubt>) {
        let Some(doubt) = doubt else { return self.graph.edge(source, dependent) };
        self.doubtful.push(DoubtfulEdge {
            source: self.graph.vertex(source),
            dependent: self.graph.vertex(dependent),
            doubt,
        });
    }
}
