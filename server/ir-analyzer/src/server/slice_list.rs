//! Code actions that list a slice, for editors with no plugin. Each line is `path:line:column: text`, which they can follow.

use ir_analyzer_analysis::slice::{Direction, SliceOptions};
use ir_analyzer_ide::slice_at;
use ir_analyzer_syntax::Span;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::extract::failure;
use super::workspace::file_path;
use super::{Server, compute, scratch};

pub const BACKWARD: &str = "ir-analyzer.listBackwardSlice";
pub const FORWARD: &str = "ir-analyzer.listForwardSlice";
/// VS Code, which has commands for slices, keeps this kind out of its light bulb.
pub const KIND: CodeActionKind = CodeActionKind::new("source.slice");
const MAX_QUOTED_CHARACTERS: usize = 200;

/// They fit every line, so they wait to be asked for. Actions that run on save ask by kind, and get none.
pub fn offers(uri: &Url, position: Position, context: &CodeActionContext, as_literal: bool) -> CodeActionResponse {
    let is_asked_for = match &context.only {
        Some(kinds) => kinds.contains(&KIND),
        None => context.trigger_kind == Some(CodeActionTriggerKind::INVOKED),
    };
    let offer = |(title, name): (&str, &str)| {
        let place = json!({ "textDocument": { "uri": uri }, "position": position });
        let command = Command::new(title.to_owned(), name.to_owned(), Some(vec![place]));
        if !as_literal {
            return command.into();
        }
        CodeAction { title: title.to_owned(), kind: Some(KIND), command: Some(command), ..CodeAction::default() }.into()
    };
    let all = [("List backward slice", BACKWARD), ("List forward slice", FORWARD)];
    all.into_iter().filter(|_| is_asked_for).map(offer).collect()
}

pub async fn show(server: &Server, place: TextDocumentPositionParams, direction: Direction) -> Result<Option<Value>> {
    let uri = place.text_document.uri;
    let unopened = || Error::invalid_params("the document is not open");
    let (revision, offset) = server.locate(&uri, place.position).ok_or_else(unopened)?;
    let document = revision.document().await?;
    let name = file_path(&uri).map_or(uri.to_string(), |path| path.display().to_string());
    let list = compute(move || {
        let entry = |span: Span| {
            let [line, column] = crate::cli::source::position(&document, span.start);
            let header = document.text().byte_slice(span.range());
            let start: String =
                header.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(MAX_QUOTED_CHARACTERS).collect();
            format!("{name}:{line}:{column}: {start}\n")
        };
        let options = SliceOptions { direction, include_root: true, ..SliceOptions::default() };
        slice_at(&document, offset, &options).map(|members| members.into_iter().map(entry).collect::<String>())
    });
    let list = list.await?.ok_or_else(|| failure("there is no value or operation here".to_owned()))?;
    scratch::show(server, "slice", ".txt", list).await
}
