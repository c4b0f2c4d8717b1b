//! The line breaks and indentation that go with an edit.

use ir_analyzer_ir::lines::{blanks_after, blanks_before, line_break, line_content, line_start};
use ir_analyzer_ir::{Block, BodyRef, Document, Region};
use ir_analyzer_syntax::Span;

use super::TextEdit;

/// Puts `text` on a line of its own above the one that holds `offset`, indented like it.
pub fn line_above(document: &Document, offset: u32, text: &str) -> TextEdit {
    let start = blanks_after(document, line_start(document, offset));
    let has_mark = start == 0 && document.text().get_char(0) == Some('\u{feff}');
    TextEdit::replace(Span::empty_at(if has_mark { 3 } else { start }), format!("{text}{}", new_line(document, offset)))
}

/// Puts `text` on a line of its own before the `}` of `region`.
pub fn line_at_end(body: BodyRef, region: Region, text: &str) -> TextEdit {
    let (document, span) = (body.document, body.region_span(region));
    let (brace, outside) = (span.end - 1, new_line(document, span.end - 1));
    let last = body.blocks_of(region).last().and_then(|&block| body.last_operation(block));
    let own_line =
        last.map(|op| body.operation_span(op).start).filter(|&start| line_start(document, start) > span.start);
    let inside = own_line.map_or_else(|| format!("{outside}  "), |start| new_line(document, start));
    let blanks = Span::new(blanks_before(document, brace), brace);
    let has_own_line = blanks.start == line_start(document, brace);
    let before = if has_own_line { inside.trim_start_matches(['\r', '\n']) } else { &inside };
    TextEdit::replace(blanks, format!("{before}{text}{outside}"))
}

/// Puts `text` after all of `block`, on a line of its own unless more follows on the block's last.
pub fn line_after(body: BodyRef, block: Block, text: &str) -> TextEdit {
    let (document, end) = (body.document, body.block_span(block).end);
    let last_phi = body.arguments(block).next_back().and_then(|argument| body.statement_span(argument));
    let last = body.last_operation(block).map(|op| body.operation_span(op)).or(last_phi);
    let end = last.map_or(end, |last| last.end.max(end));
    let rest = Span::new(end, line_content(document, end).end.max(end));
    let after = document.slice(rest);
    if !after.trim().is_empty() && !after.trim().starts_with(document.spelling().comment_sign()) {
        return TextEdit::replace(Span::empty_at(end), format!(" {text}"));
    }
    let before = last.map_or_else(|| new_line(document, end) + "  ", |last| new_line(document, last.start));
    TextEdit::replace(Span::empty_at(rest.end), before + text)
}

/// What to delete so that `span` goes: its whole lines if nothing else is on them, else it and the blanks on one side.
pub(super) fn deletion(document: &Document, span: Span) -> Span {
    let (start, end) = (blanks_before(document, span.start), blanks_after(document, span.end));
    let byte = |offset: u32| document.text().get_byte(offset as usize);
    let break_bytes = match (byte(end), byte(end + 1)) {
        (Some(b'\r'), Some(b'\n')) => 2,
        (Some(b'\r' | b'\n'), _) => 1,
        (None, _) => 0,
        _ => return Span::new(span.start, end),
    };
    Span::new(start, if start == line_start(document, start) { end + break_bytes } else { end })
}

/// A line break, and the indentation of the line that holds `offset`.
pub(super) fn new_line(document: &Document, offset: u32) -> String {
    let (line_break, start) = (line_break(document, offset), line_start(document, offset));
    format!("{line_break}{}", document.slice(Span::new(start, blanks_after(document, start))))
}
