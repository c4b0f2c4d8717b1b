//! Follows the links back from reads to the writes that they need.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use ir_analyzer_ir::{Body, Operation};

use super::{Contents, Memory, Sink, Source};
use crate::flow::EdgeId;

/// Finds the optional writes that reads need. Over all reads together it takes linear time, since it follows each link once.
pub struct NeededWrites<'a> {
    contents: &'a Contents,
    followed: FixedBitSet,
    pending: Vec<Sink>,
}

impl Memory {
    pub fn needed_writes(&self) -> NeededWrites<'_> {
        let followed = FixedBitSet::with_capacity(self.contents.merge_count());
        NeededWrites { contents: &self.contents, followed, pending: Vec::new() }
    }
}

impl NeededWrites<'_> {
    /// Visits the writes that `reader` needs by edges that are taken. It may leave out those that earlier calls have visited.
    #[inline]
    pub fn of(
        &mut self,
        body: &Body,
        reader: Operation,
        is_taken: impl Fn(EdgeId) -> bool,
        mut visit: impl FnMut(Operation),
    ) {
        let mut next = Some(Sink::Read(reader));
        while let Some(sink) = next {
            for link in self.contents.links_into(sink).iter().filter(|link| link.edge.is_none_or(&is_taken)) {
                match link.source {
                    Source::Stored(operand) => visit(body.user(operand)),
                    Source::Writer(op) => visit(op),
                    Source::Merge(merge) if !self.followed.put(merge.index()) => self.pending.push(Sink::Merge(merge)),
                    _ => {}
                }
            }
            next = self.pending.pop();
        }
    }
}
