//! What an edit changed: first in the text, then in the parsed rows.

use ir_analyzer_syntax::Span;
use ropey::Rope;

use crate::chunks::{Chunks, RowPosition, RowRef};

/// The bytes from `start` to `old_end` were replaced by those that now end at `new_end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub start: u32,
    pub old_end: u32,
    pub new_end: u32,
}

impl Change {
    /// Replaces `span`, which must lie on character boundaries.
    pub fn apply(text: &mut Rope, span: Span, replacement: &str) -> Change {
        let (start, end) = (text.byte_to_char(span.start as usize), text.byte_to_char(span.end as usize));
        text.remove(start..end);
        text.insert(start, replacement);
        Change { start: span.start, old_end: span.end, new_end: span.start.saturating_add(replacement.len() as u32) }
    }

    /// One change that covers this one and the `next` after it.
    pub fn then(self, next: Change) -> Change {
        let middle_end = self.new_end.max(next.old_end);
        Change {
            start: self.start.min(next.start),
            old_end: self.backward(middle_end),
            new_end: next.forward(middle_end),
        }
    }

    /// Where `span` is after the change, unless the change touched its inside.
    pub fn shift(self, span: Span) -> Option<Span> {
        if span.end <= self.start {
            Some(span)
        } else {
            (span.start >= self.old_end).then(|| Span::new(self.forward(span.start), self.forward(span.end)))
        }
    }

    /// For an old offset at or after the change.
    pub(crate) fn forward(self, offset: u32) -> u32 {
        (offset - self.old_end).saturating_add(self.new_end)
    }

    /// For a new offset at or after the change.
    pub(crate) fn backward(self, offset: u32) -> u32 {
        (offset - self.new_end).saturating_add(self.old_end)
    }
}

/// Outside `change`, the old and the new parse have the same rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Damage {
    pub change: Change,
    /// Whether an alias or a section marker is among the rows that differ.
    pub touches_sections: bool,
    /// If just one row differs: where it was, and where it is.
    pub only_row: Option<(Span, RowPosition)>,
}

impl Damage {
    pub fn between(old: &Chunks, new: &Chunks, edit: Change) -> Damage {
        let (old_rows, new_rows) = old.unshared_rows(new, edit);
        let (mut old_rows, mut new_rows) = (old_rows.as_slice(), new_rows.as_slice());
        while let ([a, old_rest @ ..], [b, new_rest @ ..]) = (old_rows, new_rows)
            && a.span().end <= edit.start
            && a.span() == b.span()
            && a.same_content(b)
        {
            (old_rows, new_rows) = (old_rest, new_rest);
        }
        while let ([old_rest @ .., a], [new_rest @ .., b]) = (old_rows, new_rows)
            && a.span().start >= edit.old_end
            && edit.forward(a.span().start) == b.span().start
            && a.same_content(b)
        {
            (old_rows, new_rows) = (old_rest, new_rest);
        }
        let start = old_rows
            .first()
            .into_iter()
            .chain(new_rows.first())
            .fold(edit.start, |start, row| start.min(row.span().start));
        let past = |rows: &[RowRef], end: u32| rows.last().map_or(0, |row| row.span().end.saturating_sub(end));
        let past = past(old_rows, edit.old_end).max(past(new_rows, edit.new_end));
        Damage {
            change: Change { start, old_end: edit.old_end + past, new_end: edit.new_end + past },
            only_row: match (old_rows, new_rows) {
                ([old], [new]) => Some((old.span(), new.position)),
                _ => None,
            },
            touches_sections: old_rows.iter().chain(new_rows).any(|row| row.kind.concerns_sections()),
        }
    }
}
