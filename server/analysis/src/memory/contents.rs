//! What each read finds in memory, as links from the writes to the reads. The solver moves states along them, and demands back.
//!
//! Invariant: every write to a tracked private buffer that a read may see has a chain of links to that read.

use cranelift_entity::{EntityRef, entity_impl};
use ir_analyzer_ir::{BodyRef, Operation, Use, Value};

use crate::Constant;
use crate::flow::EdgeId;
use crate::grouped::Grouped;

/// What one location holds where several ways or several writes meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Merge(u32);
entity_impl!(Merge);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The operand of a store of just this location and type.
    Stored(Use),
    /// By its place in [`Contents::constant`].
    Constant(u32),
    Merge(Merge),
    /// The read needs this write. Other links say what that leaves there.
    Writer(Operation),
    Unwritten,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sink {
    /// The result of this operation is what arrives.
    Load(Operation),
    Read(Operation),
    Merge(Merge),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub source: Source,
    pub sink: Sink,
    /// It counts only if control can take this.
    pub edge: Option<EdgeId>,
}

#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// By the key of their sinks: first the operations, and then the merges.
    links: Grouped<Link>,
    /// The places of those that have a write or a merge as their source, by the same keys.
    by_source: Grouped<(u32, u32)>,
    /// The places of those that have an edge.
    by_edge: Grouped<(EdgeId, u32)>,
    constants: Vec<Constant>,
    /// For each merge, what all its ways have in common.
    common: Vec<Common>,
    operation_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Common {
    Undecided,
    Value(Value),
    Unwritten,
    Nothing,
}

impl Contents {
    pub(super) fn new(body: BodyRef<'_>, links: Vec<Link>, constants: Vec<Constant>, merge_count: usize) -> Contents {
        let mut contents = Contents { constants, operation_count: body.operations().len(), ..Contents::default() };
        contents.links = Grouped::new(links, |link| contents.key(link.sink));
        let placed = || contents.links.all().iter().zip(0..);
        let by_source = placed().filter_map(|(link, place)| match link.source {
            Source::Stored(operand) => Some((body.user(operand).index() as u32, place)),
            Source::Writer(op) => Some((op.index() as u32, place)),
            Source::Merge(merge) => Some((contents.key(Sink::Merge(merge)) as u32, place)),
            _ => None,
        });
        let by_source = Grouped::new(by_source.collect(), |&(key, _)| key as usize);
        contents.by_edge =
            Grouped::new(placed().filter_map(|(link, place)| Some((link.edge?, place))).collect(), |(edge, _)| {
                edge.index()
            });
        contents.by_source = by_source;
        contents.find_common(body, merge_count);
        contents
    }

    #[inline]
    fn key(&self, sink: Sink) -> usize {
        match sink {
            Sink::Load(op) | Sink::Read(op) => op.index(),
            Sink::Merge(merge) => self.operation_count + merge.index(),
        }
    }

    pub fn merge_count(&self) -> usize {
        self.common.len()
    }

    pub fn constant(&self, place: u32) -> &Constant {
        &self.constants[place as usize]
    }

    /// Those into an operation are the same whether it is given as a load or a read.
    #[inline]
    pub fn links_into(&self, sink: Sink) -> &[Link] {
        self.links.get(self.key(sink))
    }

    /// Those whose source is what the store `op` stores.
    #[inline]
    pub fn links_from_store(&self, op: Operation) -> impl Iterator<Item = Link> {
        self.links_from_write(op).filter(|link| matches!(link.source, Source::Stored(_)))
    }

    /// Those that need `op`, whether or not they take a value from it.
    #[inline]
    pub fn links_from_write(&self, op: Operation) -> impl Iterator<Item = Link> {
        self.links_from(op.index())
    }

    #[inline]
    pub fn links_from_merge(&self, merge: Merge) -> impl Iterator<Item = Link> {
        self.links_from(self.key(Sink::Merge(merge)))
    }

    #[inline]
    pub fn links_along(&self, edge: EdgeId) -> impl Iterator<Item = Link> {
        self.by_edge.get(edge.index()).iter().map(|&(_, place)| self.links.all()[place as usize])
    }

    /// Those into merges that wait for no edge. They say what one write leaves.
    pub fn links_within_writes(&self) -> impl Iterator<Item = Link> {
        self.links.all().iter().copied().filter(|link| link.edge.is_none() && matches!(link.sink, Sink::Merge(_)))
    }

    #[inline]
    fn links_from(&self, key: usize) -> impl Iterator<Item = Link> {
        self.by_source.get(key).iter().map(|&(_, place)| self.links.all()[place as usize])
    }

    /// The value that was stored on every way to `load`.
    pub(super) fn only_value(&self, body: BodyRef<'_>, load: Operation) -> Option<Value> {
        if let Common::Value(value) = self.found_by(body, load) { Some(value) } else { None }
    }

    pub(super) fn is_never_written(&self, body: BodyRef<'_>, load: Operation) -> bool {
        self.found_by(body, load) == Common::Unwritten
    }

    fn found_by(&self, body: BodyRef<'_>, load: Operation) -> Common {
        match *self.links_into(Sink::Load(load)) {
            [Link { source, sink: Sink::Load(_), .. }] => self.common_to(body, source),
            _ => Common::Nothing,
        }
    }

    fn common_to(&self, body: BodyRef<'_>, source: Source) -> Common {
        match source {
            Source::Stored(operand) => body.used_value(operand).map_or(Common::Nothing, Common::Value),
            Source::Merge(merge) => self.common[merge.index()],
            Source::Writer(_) => Common::Undecided,
            Source::Unwritten => Common::Unwritten,
            Source::Constant(_) | Source::Unknown => Common::Nothing,
        }
    }

    fn find_common(&mut self, body: BodyRef<'_>, merge_count: usize) {
        self.common = vec![Common::Undecided; merge_count];
        let mut pending: Vec<Link> =
            self.links.all().iter().filter(|link| matches!(link.sink, Sink::Merge(_))).copied().collect();
        while let Some(link) = pending.pop() {
            let Sink::Merge(merge) = link.sink else { continue };
            let joined = match (self.common[merge.index()], self.common_to(body, link.source)) {
                (Common::Undecided, other) | (other, Common::Undecided) => other,
                (old, new) if old == new => old,
                _ => Common::Nothing,
            };
            if std::mem::replace(&mut self.common[merge.index()], joined) != joined {
                pending.extend(self.links_from_merge(merge));
            }
        }
    }
}
