//! The parse of a whole file, as a list of shared chunks. It alone knows where each row lies.

mod per_chunk;
mod row_ref;
mod stitch;
mod window;

use std::sync::Arc;

use ir_analyzer_syntax::{Part, Span};

use crate::mismatch::{Mismatch, Systematic};
use crate::place::RowSpan;
use crate::rows::{Census, Chunk};
pub use per_chunk::{ChunkRef, PerChunk};
pub use row_ref::{RowRef, Rows};
pub(crate) use stitch::Parser;
pub(crate) use window::Window;

pub struct Chunks {
    placed: Vec<Placed>,
    row_count: u32,
    text_length: u32,
    pub(crate) systematic: Systematic<Mismatch>,
}

struct Placed {
    start: u32,
    end: u32,
    /// The number of its first row in the file.
    first_row: u32,
    chunk: Arc<Chunk>,
}

impl Chunks {
    pub(crate) fn text_length(&self) -> u32 {
        self.text_length
    }

    pub fn row_count(&self) -> u32 {
        self.row_count
    }

    /// The rows from the one with `number` on.
    #[inline]
    pub fn rows(&self, number: u32) -> Rows<'_> {
        if number >= self.row_count {
            return Rows::new(&[], 0);
        }
        let chunk = self.placed.partition_point(|placed| placed.first_row <= number) - 1;
        Rows::new(&self.placed[chunk..], number - self.placed[chunk].first_row)
    }

    #[inline]
    pub(crate) fn row(&self, number: u32) -> Option<RowRef<'_>> {
        self.rows(number).next()
    }

    /// Where the row with `number` starts, or the end of the text if there is none.
    pub(crate) fn start_of(&self, number: u32) -> u32 {
        self.row(number).map_or(self.text_length, |row| row.span().start)
    }

    /// The rows that overlap `span` or meet it.
    pub(crate) fn rows_meeting(&self, span: Span) -> impl Iterator<Item = RowRef<'_>> {
        self.rows(self.count_ending_before(span.start)).take_while(move |row| row.span().start <= span.end)
    }

    pub(crate) fn count_starting_before(&self, offset: u32) -> u32 {
        self.count_before(offset, |span| span.start)
    }

    pub(crate) fn count_ending_before(&self, offset: u32) -> u32 {
        self.count_before(offset, |span| span.end)
    }

    fn count_before(&self, offset: u32, edge: impl Fn(Span) -> u32) -> u32 {
        let Some(placed) = self.placed.get(self.placed.partition_point(|placed| placed.end < offset)) else {
            return self.row_count;
        };
        placed.first_row + placed.chunk.rows.partition_point(|row| placed.start + edge(row.span) < offset) as u32
    }

    /// The parts that every parse keeps, as far as they meet `span`.
    pub(crate) fn kept_parts(&self, span: Span) -> impl Iterator<Item = Part> {
        let first = self.placed.partition_point(|placed| placed.end < span.start);
        let chunks = self.placed[first..].iter().take_while(move |placed| placed.start <= span.end);
        chunks.flat_map(move |Placed { start, chunk, .. }| {
            let first = chunk.parts.partition_point(|part| start + part.span.end < span.start);
            chunk.parts[first..].iter().map(|part| part.plus(*start)).take_while(move |it| it.span.start <= span.end)
        })
    }

    pub fn census(&self, span: RowSpan) -> Census {
        let (mut total, first) = (Census::default(), self.placed.partition_point(|it| it.first_row <= span.start));
        for placed in self.placed[first.saturating_sub(1)..].iter().take_while(|it| it.first_row < span.end) {
            let chunk = &placed.chunk;
            let start = (span.start.saturating_sub(placed.first_row) as usize).min(chunk.rows.len());
            let end = ((span.end - placed.first_row) as usize).min(chunk.rows.len());
            total.add(if end - start == chunk.rows.len() {
                chunk.census
            } else {
                Census::of(&chunk.rows[start..end], chunk.mentions_of(start..end))
            });
        }
        total
    }

    /// The aliases and section markers.
    pub(crate) fn section_rows(&self) -> impl Iterator<Item = RowRef<'_>> {
        let chunks = self.placed.chunks(1).filter(|one| one[0].chunk.concerns_sections);
        chunks.flat_map(|one| Rows::new(one, 0)).filter(|row| row.kind.concerns_sections())
    }

    /// How many rows at the start, and how many others at the end, lie in chunks that this shares with `other`.
    pub(crate) fn shared_rows(&self, other: &Chunks) -> (u32, u32) {
        let is_shared = |(a, b): &(&Placed, &Placed)| Arc::ptr_eq(&a.chunk, &b.chunk);
        let head = self.placed.iter().zip(&other.placed).take_while(is_shared).count();
        let tails = self.placed[head..].iter().rev().zip(other.placed[head..].iter().rev());
        let tail = tails.take_while(is_shared).count();
        let rows_before = |chunk: usize| self.placed.get(chunk).map_or(self.row_count, |placed| placed.first_row);
        (rows_before(head), self.row_count - rows_before(self.placed.len() - tail))
    }
}

impl Chunk {
    #[inline]
    fn mentions_of(&self, rows: std::ops::Range<usize>) -> &[ir_analyzer_syntax::Mention] {
        let before = |row: usize| row.checked_sub(1).map_or(0, |previous| self.rows[previous].mentions_end as usize);
        &self.mentions[before(rows.start)..before(rows.end)]
    }
}
