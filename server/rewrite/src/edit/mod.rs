//! Text edits, and the pieces that actions build them from.
//!
//! Invariant: the edits of one action do not overlap, and change no byte that they need not. New lines end as the file's do.

mod bulk;
mod compose;
mod constant_writer;
mod constants;
mod lines;
mod lists;
mod literals;
mod names;
mod notation;
mod operations;
mod outdent;
mod prying;
mod site;

pub(crate) use compose::compose;
pub use constant_writer::{ConstantWriter, Renaming};
pub use constants::{Style, Styles, origin};
use ir_analyzer_syntax::Span;
pub use lines::{line_above, line_after, line_at_end};
pub(crate) use lists::{Lists, retain_items};
pub use literals::literal_text;
pub use names::FreshNames;
pub(crate) use names::OuterNames;
pub use notation::Notation;
pub use operations::{insert_before, remove_operations, rename_use, replace_operation};
pub(crate) use operations::{insert_line, operation_text, remove_spans};
pub(crate) use outdent::outdent;
pub(crate) use prying::{is_spelled_as_call, is_tail_call};
pub use site::Site;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl TextEdit {
    pub fn replace(span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit { span, text: text.into() }
    }

    /// `text` after `edits`, which are in the order of the text.
    pub fn apply_all(text: &str, edits: &[TextEdit]) -> String {
        let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
        for edit in edits {
            result.extend([&text[copied..edit.span.start as usize], &edit.text]);
            copied = edit.span.end as usize;
        }
        result + &text[copied..]
    }
}

/// Sorts the edits, and joins those that meet: editors disagree on the order of two edits at one place.
pub fn normalized(mut edits: Vec<TextEdit>) -> Vec<TextEdit> {
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by(|next, previous| {
        let meets = previous.span.end >= next.span.start;
        if meets {
            previous.span.end = previous.span.end.max(next.span.end);
            previous.text += &next.text;
        }
        meets
    });
    edits
}
