//! A row at its place in the file, and a walk over such rows.

use std::ops::Deref;

use ir_analyzer_syntax::{Mention, Span};

use super::Placed;
use crate::rows::{Fault, Row};

#[derive(Clone, Copy)]
pub struct RowRef<'a> {
    placed: &'a Placed,
    row: &'a Row,
    /// In its chunk.
    index: u32,
}

#[derive(Clone)]
pub struct Rows<'a> {
    /// From the chunk of the next row on.
    placed: &'a [Placed],
    index: u32,
}

impl<'a> Iterator for Rows<'a> {
    type Item = RowRef<'a>;

    #[inline]
    fn next(&mut self) -> Option<RowRef<'a>> {
        let row = self.peek()?;
        self.index += 1;
        if self.index as usize == row.placed.chunk.rows.len() {
            *self = Rows::new(&self.placed[1..], 0);
        }
        Some(row)
    }
}

impl<'a> Rows<'a> {
    #[inline]
    pub(super) fn new(placed: &'a [Placed], index: u32) -> Rows<'a> {
        Rows { placed, index }
    }

    #[inline]
    pub fn peek(&self) -> Option<RowRef<'a>> {
        let placed = self.placed.first()?;
        Some(RowRef { placed, row: &placed.chunk.rows[self.index as usize], index: self.index })
    }

    /// Skips the rest of the open region, and returns the row that ends it without consuming that.
    pub fn skip_region(&mut self) -> Option<RowRef<'a>> {
        let mut depth = 0;
        loop {
            let effect = &self.placed.first()?.chunk.effect;
            if self.index == 0 && !effect.clears && effect.pops() <= depth {
                depth = depth - effect.pops() + effect.pushes();
                self.placed = &self.placed[1..];
                continue;
            }
            let row = self.peek()?;
            if row.kind.ends_section() || row.kind.closes_region() && depth == 0 {
                return Some(row);
            }
            depth = depth + usize::from(row.kind.opens_region()) - usize::from(row.kind.closes_region());
            self.next();
        }
    }
}

impl Deref for RowRef<'_> {
    type Target = Row;

    #[inline]
    fn deref(&self) -> &Row {
        self.row
    }
}

impl<'a> RowRef<'a> {
    /// In the file.
    #[inline]
    pub fn number(self) -> u32 {
        self.placed.first_row + self.index
    }

    /// In the file.
    #[inline]
    pub(crate) fn span(self) -> Span {
        self.row.span.plus(self.placed.start)
    }

    /// With its span in the file.
    #[inline]
    pub(crate) fn mention(self, index: usize) -> Option<Mention> {
        self.mentions_in_chunk().get(index).map(|mention| self.in_file(mention))
    }

    pub fn starts_with_mention(self) -> bool {
        self.mentions_in_chunk().first().is_some_and(|mention| mention.span.start == self.row.span.start)
    }

    /// Those that meet `span`. A row may have thousands, and a caller may ask about each.
    pub(crate) fn mentions_in(self, span: Span) -> impl Iterator<Item = Mention> + 'a {
        let all = self.mentions_in_chunk();
        let first = all.partition_point(|mention| self.placed.start + mention.span.end < span.start);
        all[first..].iter().map(move |mention| self.in_file(mention)).take_while(move |it| it.span.start <= span.end)
    }

    /// Their spans count from the start of the chunk.
    #[inline]
    pub(crate) fn mentions_in_chunk(self) -> &'a [Mention] {
        self.placed.chunk.mentions_of(self.index as usize..self.index as usize + 1)
    }

    #[inline]
    fn in_file(self, mention: &Mention) -> Mention {
        Mention { span: mention.span.plus(self.placed.start), ..*mention }
    }

    pub fn has_fault(self) -> bool {
        self.fault().is_some()
    }

    #[inline]
    pub(crate) fn fault(self) -> Option<&'a Fault> {
        let faults = &self.placed.chunk.faults;
        Some(&faults[faults.binary_search_by_key(&self.index, |(row, _)| *row).ok()?].1)
    }

    /// In the file.
    pub(crate) fn fault_span(self) -> Option<Span> {
        Some(self.fault()?.error.span.plus(self.placed.start))
    }
}
