//! Turns the places that a body holds into positions in the file.

use cranelift_entity::EntityRef;
use ir_analyzer_syntax::Span;

use super::Layout;
use crate::seam::{Chunks, Place, RowKind, RowRef};
use crate::{Block, Body, BodyId, Operation, Region};

#[derive(Clone, Copy)]
pub(crate) struct Positions<'a> {
    pub chunks: &'a Chunks,
    pub layout: &'a Layout,
    pub id: BodyId,
    pub body: &'a Body,
}

impl<'a> Positions<'a> {
    pub fn of(chunks: &'a Chunks, layout: &'a Layout, id: BodyId) -> Positions<'a> {
        Positions { chunks, layout, id, body: layout.body(id) }
    }

    /// The number in the file of a local row.
    #[inline]
    pub fn row_number(self, local: u32) -> u32 {
        let (body, holes) = (self.body, &self.body.holes);
        match holes.partition_point(|&region| body[region].rows.start <= local).checked_sub(1) {
            None => self.layout.job(self.id).origin() + local,
            Some(hole) => self.end_of_hole(hole) + (local - body[holes[hole]].rows.start),
        }
    }

    /// How many local rows are among the first `count` of the file.
    pub fn local_count(self, count: u32) -> u32 {
        match self.layout.last_starting_by(self.layout.node(self.id).children, count) {
            None => count.saturating_sub(self.layout.job(self.id).origin()),
            Some(hole) => self.body[self.body.holes[hole]].rows.start + count.saturating_sub(self.end_of_hole(hole)),
        }
    }

    fn end_of_hole(self, hole: usize) -> u32 {
        self.layout.interior(BodyId::new(self.layout.node(self.id).children.indices().start + hole)).end
    }

    /// `None` past the end of the file, where a region that lacks its `}` may end.
    #[inline]
    pub fn try_row(self, local: u32) -> Option<RowRef<'a>> {
        self.chunks.row(self.row_number(local))
    }

    #[inline]
    pub fn row(self, local: u32) -> RowRef<'a> {
        self.try_row(local).expect("a body has only rows that the file has")
    }

    #[inline]
    pub fn span(self, place: Place) -> Span {
        let start = |local| self.row(local).span().start;
        match place {
            Place::Mention(place) => self.row(place.row).mention(place.index()).expect("it was linked from that").span,
            Place::Row(local) => self.row(local).span(),
            Place::Before(local) => Span::empty_at(start(local)),
            Place::FirstByte(local) => Span::new(0, 1).plus(start(local)),
            Place::LastByte(local) => Span::new(0, 1).plus(self.row(local).span().end - 1),
            Place::OperationName(local) => {
                let row = self.row(local);
                let RowKind::Operation { name, .. } = row.kind else { return row.span() };
                name.plus(row.span().start)
            }
            Place::Fault(local) => self.row(local).fault_span().expect("it was linked from that"),
        }
    }

    #[inline]
    pub fn operation_span(self, op: Operation) -> Span {
        let data = &self.body[op];
        if data.is_implied {
            return self.span(self.body.name_place(op));
        }
        let first = self.row(data.first_row).span();
        if data.last_row == data.first_row {
            return first;
        }
        Span::new(first.start, self.end_at(data.last_row, |continuation| continuation.end))
    }

    /// From `{` to `}`. Not for the root of a section.
    pub fn region_span(self, region: Region) -> Span {
        let rows = self.body[region].rows;
        let end = self.end_at(rows.end, |continuation| continuation.start + 1);
        Span::new(self.row(rows.start - 1).span().end - 1, end)
    }

    /// Where a construct ends that the row `local` closes or cuts short.
    fn end_at(self, local: u32, end_if_closed: fn(Span) -> u32) -> u32 {
        match self.try_row(local) {
            Some(row) if row.kind.is_continuation() => end_if_closed(row.span()),
            Some(row) => row.span().start,
            None => self.chunks.text_length(),
        }
    }

    /// From its label or first operation to the end of its last.
    pub fn block_span(self, block: Block) -> Span {
        let (body, data) = (self.body, &self.body[block]);
        let header = data.label.is_some().then(|| self.row(data.first_row).span());
        let Some((first, last)) = body.operations_within(block).get(0).zip(body.last_operation(block)) else {
            return header.unwrap_or_else(|| Span::empty_at(self.span(body.opening_brace(data.region)).end));
        };
        // A block without a label may start with a `phi`, which is no operation.
        let is_entry = body.entry_block(data.region) == Some(block);
        let first_row = if is_entry { body[first].first_row } else { data.first_row };
        let start = header.unwrap_or_else(|| self.row(first_row).span()).start;
        Span::new(start, self.operation_span(last).end)
    }

    /// The text between its braces, or the whole section.
    pub fn interior_span(self) -> Span {
        let rows = self.layout.interior(self.id);
        let start = match self.layout.node(self.id).parent.expand() {
            Some(_) => self.row(0).span().end,
            None if self.id.index() == 0 => 0,
            None => self.chunks.start_of(rows.start),
        };
        Span::new(start, self.chunks.start_of(rows.end))
    }
}
