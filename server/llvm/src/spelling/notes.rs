//! Reads what LLVM's printer says about a block or a function in a comment: `; preds = %3, %loop`, and before LLVM 9 also `; <label>:7:`.

use ir_analyzer_ir::lines::{blanks_after, blanks_before, line_content, line_start};
use ir_analyzer_ir::spelling::BlockNotes;
use ir_analyzer_ir::{Block, BodyRef, Document};
use ir_analyzer_syntax::{Namespace, Span};

const PREDECESSORS: &str = "; preds = ";
pub(crate) const FUNCTION_ATTRIBUTES: &str = "; Function Attrs: ";
const OWN_NUMBER: &str = "; <label>:";

pub(super) fn of_block(body: BodyRef, block: Block) -> BlockNotes {
    let mut notes = BlockNotes::default();
    let Some(span) = comment_span(body, block) else { return notes };
    let (document, text) = (body.document, body.document.slice(span));
    let mut rest = text.trim_start();
    let start_of = |rest: &str| span.end - rest.len() as u32;
    if let Some(after) = rest.strip_prefix(OWN_NUMBER) {
        rest = after.trim_start_matches(|it: char| it.is_ascii_digit());
        let number = &after[..after.len() - rest.len()];
        let place = Span::new(start_of(after), start_of(rest));
        notes.own_number = (!number.is_empty()).then(|| (place, body.interner().name(number)));
        rest = rest.trim_start_matches(':').trim_start();
    }
    if let Some(list) = rest.strip_prefix(PREDECESSORS) {
        document.spelling().spelled_names(list, Namespace::Block, &mut |name| {
            notes.predecessors.push((name.span.plus(start_of(list)), body.interner().name(&name.bare)));
        });
        let end = notes.predecessors.last().map_or(span.end, |(last, _)| last.end);
        notes.emptied = (Span::new(start_of(rest), end), "; No predecessors!");
    }
    notes
}

/// The printer leaves a line blank, and may put one comment under that.
pub(super) fn with_introduction(document: &Document, span: Span) -> Span {
    let above = |start: u32, is_wanted: fn(&str) -> bool| {
        let own = Some(line_start(document, start)).filter(|&own| own == blanks_before(document, start))?;
        let line = line_content(document, own.checked_sub(1)?);
        is_wanted(document.slice(line).trim()).then_some(line.start)
    };
    let is_note = |line: &str| line.starts_with(OWN_NUMBER) || line.starts_with(FUNCTION_ATTRIBUTES);
    let start = above(span.start, is_note).unwrap_or(span.start);
    // A comment beside the last line stays, and must keep its distance.
    let ends_line = blanks_after(document, span.end) >= line_content(document, span.end).end;
    Span::new(above(start, str::is_empty).filter(|_| ends_line).unwrap_or(start), span.end)
}

/// The rest of the label's line, or else the line above the block.
fn comment_span(body: BodyRef, block: Block) -> Option<Span> {
    let document = body.document;
    if let Some(label) = body.block_header_span(block) {
        return Some(Span::new(label.end, line_content(document, label.end).end.max(label.end)));
    }
    let start = body.block_span(block).start;
    let line = line_start(document, start);
    (blanks_before(document, start) == line).then_some(line_content(document, line.checked_sub(1)?))
}
