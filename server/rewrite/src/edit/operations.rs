//! Edits that add, replace and remove operations. The caller has checked that their text is read in full and has no error.

use ir_analyzer_ir::lines::{blanks_after, line_start};
use ir_analyzer_ir::{BodyRef, Document, Operation, Use};
use ir_analyzer_syntax::Span;

use super::TextEdit;
use super::lines::{deletion, new_line};

/// Deletes the operations, which may be nested in one another. A comment beside one stays.
pub fn remove_operations(body: BodyRef, operations: &[Operation]) -> Vec<TextEdit> {
    let whole = |&op: &Operation| body.document.spelling().with_introduction(body.document, body.operation_span(op));
    remove_spans(body.document, operations.iter().map(whole).collect())
}

/// Deletes the spans, and the lines that this leaves blank.
pub(crate) fn remove_spans(document: &Document, mut spans: Vec<Span>) -> Vec<TextEdit> {
    spans.sort_unstable();
    spans.dedup_by(|next, previous| {
        let joins = next.start <= blanks_after(document, previous.end);
        if joins {
            *previous = previous.union(*next);
        }
        joins
    });
    spans.into_iter().map(|span| TextEdit::replace(deletion(document, span), "")).collect()
}

/// Puts `text` in place of all between the result names and the location. Comments in there move above the operation.
pub fn replace_operation(body: BodyRef, op: Operation, text: String) -> Vec<TextEdit> {
    let span = core_span(body, op);
    let old = body.document.slice(span);
    let comments = body.document.spelling().comments(&old).into_iter();
    let moved = comments.map(|comment| insert_before(body, op, &old[comment.range()]));
    moved.chain([TextEdit::replace(span, text)]).collect()
}

/// Adds `line` above the operation, indented like it.
pub fn insert_before(body: BodyRef, op: Operation, line: &str) -> TextEdit {
    let start = body.operation_span(op).start;
    TextEdit::replace(Span::empty_at(start), format!("{line}{}", new_line(body.document, start)))
}

/// Like [`insert_before`], but it touches none of the operation's line, so that line can be removed.
pub(crate) fn insert_line(body: BodyRef, op: Operation, line: &str) -> TextEdit {
    let start = body.operation_span(op).start;
    let line_start = line_start(body.document, start);
    if blanks_after(body.document, line_start) != start {
        return TextEdit::replace(Span::empty_at(start), format!("{line} "));
    }
    let new_line = new_line(body.document, start);
    let (line_break, indentation) = new_line.split_at(new_line.len() - (start - line_start) as usize);
    TextEdit::replace(Span::empty_at(line_start), format!("{indentation}{line}{line_break}"))
}

/// All between the result names and the location.
pub(crate) fn operation_text(body: BodyRef, op: Operation) -> String {
    body.document.slice(core_span(body, op)).into_owned()
}

fn core_span(body: BodyRef, op: Operation) -> Span {
    let end = body.location_part(op).map_or(body.operation_span(op).end, |location| location.previous_end);
    Span::new(body.name_span(op).start, end)
}

/// Makes the operand name another value. A result number such as `#1` goes with the old name.
pub fn rename_use(body: BodyRef, operand: Use, name: &str) -> TextEdit {
    TextEdit::replace(body.whole_use_span(operand), name)
}

/// The operation's location with a space before it, or nothing.
pub(super) fn location_text(body: BodyRef, op: Operation) -> String {
    body.location_part(op).map(|location| format!(" {}", body.document.slice(location.span))).unwrap_or_default()
}
