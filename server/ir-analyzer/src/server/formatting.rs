//! Formats a document, or the lines of a range.

use ir_analyzer_syntax::Span;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Position, Range, TextEdit, Url};

use super::{Server, answer};

pub async fn format(server: &Server, uri: Url, range: Option<Range>) -> Result<Option<Vec<TextEdit>>> {
    let Some(revision) = server.file(&uri).map(|file| file.revision()) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || {
        let positions = revision.positions();
        let lines =
            |range: Range| Range::new(Position::new(range.start.line, 0), Position::new(range.end.line, u32::MAX));
        let wanted = range.map_or(Span::new(0, u32::MAX), |range| positions.span(lines(range)));
        let edits = ir_analyzer_ide::format(&document).into_iter().filter(|edit| wanted.covers(edit.span));
        edits.map(|edit| TextEdit::new(positions.range(edit.span), edit.text)).collect::<Vec<_>>()
    })
    .await
}
