//! Formats a document, or the lines of a range.

use ir_analyzer_syntax::Span;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Position, Range, TextEdit, Url};

use super::{Server, answer};

pub async fn format(server: &Server, uri: Url, range: Option<Range>) -> Result<Option<Vec<TextEdit>>> {
    let Some(revision) = server.revision(&uri) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || {
        let positions = revision.positions();
        let wanted = range.map_or(Span::new(0, u32::MAX), |range| positions.span(whole_lines(range)));
        let edits = ir_analyzer_ide::format(&document).into_iter().filter(|edit| wanted.covers(edit.span));
        edits.map(|edit| TextEdit::new(positions.range(edit.span), edit.text)).collect::<Vec<_>>()
    })
    .await
}

/// A selection of whole lines ends at the start of the next, which is no part of it.
fn whole_lines(range: Range) -> Range {
    let (start, end) = (range.start.min(range.end), range.start.max(range.end));
    let last = end.line - u32::from(end.character == 0 && end.line > start.line);
    Range::new(Position::new(start.line, 0), Position::new(last, u32::MAX))
}
