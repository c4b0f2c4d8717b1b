//! What an edit changed: first in the text, then in the parsed rows.

use std::borrow::Cow;

use ir_analyzer_dialects::Form;
use ir_analyzer_syntax::Span;
use ropey::Rope;

use crate::seam::{Chunks, Context, RowKind, RowRef};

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

    /// This change from `old` to `new`, widened to the lines that it touches.
    pub(crate) fn whole_lines(self, old: &Rope, new: &Rope) -> Change {
        let line_start = |text: &Rope| text.line_to_byte(text.byte_to_line(self.start as usize)) as u32;
        let rest_of_line = |text: &Rope, end: u32| text.line_to_byte(text.byte_to_line(end as usize) + 1) as u32 - end;
        // The two differ only if the edit joins or parts a `\r` and a `\n`.
        let rest = rest_of_line(old, self.old_end).max(rest_of_line(new, self.new_end));
        Change {
            start: line_start(old).min(line_start(new)),
            old_end: self.old_end + rest,
            new_end: self.new_end + rest,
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

/// Which rows an edit changed in more than their layout.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Damage {
    /// In numbers of rows, not in bytes.
    pub rows: Change,
    /// Whether an alias or a section marker is among them.
    pub touches_sections: bool,
}

/// One version's text and its parse.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub text: &'a Rope,
    pub chunks: &'a Chunks,
}

impl Damage {
    /// `None` if only white space and comments differ.
    pub fn between(context: &Context, old: Version, new: Version, edit: Change) -> Option<Damage> {
        let (head, tail) = old.chunks.shared_rows(new.chunks);
        let [old_rows, new_rows] = [old.chunks, new.chunks]
            .map(|chunks| Vec::from_iter(chunks.rows(head).take((chunks.row_count() - head - tail) as usize)));
        let is_same = |(a, b): &(&RowRef, &RowRef)| {
            let is_text_alike = a.kind == RowKind::Metadata || edit.shift(a.span()) == Some(b.span());
            link_alike(**a, **b) && (is_text_alike || differ_only_in_layout(context, (old.text, **a), (new.text, **b)))
        };
        let before = old_rows.iter().zip(&new_rows).take_while(is_same).count();
        let (old_rows, new_rows) = (&old_rows[before..], &new_rows[before..]);
        let after = old_rows.iter().rev().zip(new_rows.iter().rev()).take_while(is_same).count();
        let (old_rows, new_rows) = (&old_rows[..old_rows.len() - after], &new_rows[..new_rows.len() - after]);
        if old_rows.is_empty() && new_rows.is_empty() {
            return None;
        }
        let start = head + before as u32;
        Some(Damage {
            rows: Change { start, old_end: start + old_rows.len() as u32, new_end: start + new_rows.len() as u32 },
            touches_sections: old_rows.iter().chain(new_rows).any(|row| row.kind.concerns_sections()),
        })
    }
}

/// Whether a linker can tell no difference.
fn link_alike(a: RowRef, b: RowRef) -> bool {
    let has_same_kind = match (a.kind, b.kind) {
        // Whether an operation that is read by shape can be removed depends on where the next one starts.
        (RowKind::Operation { segment: first, .. }, RowKind::Operation { segment: second, .. }) => {
            let starts_line = |row: RowRef| row.indent.is_some() || row.number() == 0;
            first == second && starts_line(a) == starts_line(b)
        }
        (first, second) => first == second,
    };
    let [a_names, b_names] = [a, b].map(|row| row.mentions_in_chunk().iter().map(|it| (it.kind, it.name)));
    let [a_fault, b_fault] = [a, b].map(|row| row.fault().map(|it| (it.error.kind, &it.error.message, it.mismatch)));
    has_same_kind && a_names.eq(b_names) && a_fault == b_fault
}

/// A row does not hold all of its text, and what is kept with a body may rest on the rest, such as the digits of a long constant.
fn differ_only_in_layout(context: &Context, old: (&Rope, RowRef), new: (&Rope, RowRef)) -> bool {
    /// Comparing a longer row costs more than linking again.
    const MAX_COMPARED_BYTES: u32 = 64 * 1024;
    if old.1.span().len().max(new.1.span().len()) > MAX_COMPARED_BYTES {
        return false;
    }
    let [old_text, new_text] = [old, new].map(|(text, row)| Cow::from(text.byte_slice(row.span().range())));
    // Without a grammar, the layout is part of the meaning.
    let is_read_in_full = old.1.fault().is_none()
        && old.1.kind.segment().is_none_or(|it| matches!(context.shape(it.shape).form, Form::Generic | Form::Custom));
    old_text == new_text || is_read_in_full && without_layout(context, &old_text) == without_layout(context, &new_text)
}

fn without_layout(context: &Context, text: &str) -> String {
    let (mut code, mut start) = (String::new(), 0);
    for comment in context.language.spelling().comments(text) {
        code.extend(text[start..comment.start as usize].split_ascii_whitespace());
        start = comment.end as usize;
    }
    code.extend(text[start..].split_ascii_whitespace());
    code
}
