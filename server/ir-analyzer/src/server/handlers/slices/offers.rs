//! Slices as code actions, for editors with no plugin. Each opens a temporary file.

use ir_analyzer_analysis::slice::{Direction, SliceOptions};
use ir_analyzer_ide::slice_at;
use ir_analyzer_ir::Document;
use ir_analyzer_rewrite::can_extract_slice;
use ir_analyzer_syntax::Span;
use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use crate::server::handlers::show;
use crate::server::protocol::errors::{not_open, refusal};
use crate::server::protocol::uri;
use crate::server::{Server, compute_cancellable};
use crate::transport::Json;

pub const SHOW_MODULE: &str = "ir-analyzer.showExtractedSlice";
pub const LIST_BACKWARD: &str = "ir-analyzer.listBackwardSlice";
pub const LIST_FORWARD: &str = "ir-analyzer.listForwardSlice";
/// VS Code, which has commands for slices, keeps this kind out of its light bulb.
pub const LIST_KIND: CodeActionKind = CodeActionKind::new("source.slice");
const MAX_QUOTED_CHARACTERS: usize = 200;

/// They fit nearly every line, so they wait to be asked for: a light bulb that is always on says nothing.
/// Actions that run on save ask for `source`, and get none.
pub fn at(
    document: &Document,
    offset: u32,
    place: &TextDocumentPositionParams,
    context: &CodeActionContext,
) -> Vec<(CodeActionKind, Command)> {
    let is_asked_for = |kinds: &[CodeActionKind]| match &context.only {
        Some(only) => only.iter().any(|kind| kinds.contains(kind)),
        None => context.trigger_kind == Some(CodeActionTriggerKind::INVOKED),
    };
    let extracts = is_asked_for(&[CodeActionKind::REFACTOR, CodeActionKind::REFACTOR_EXTRACT])
        && can_extract_slice(document, offset);
    let lists = is_asked_for(&[LIST_KIND]);
    let all = [
        (extracts, CodeActionKind::REFACTOR_EXTRACT, "Extract backward slice as a module", SHOW_MODULE),
        (lists, LIST_KIND, "List backward slice", LIST_BACKWARD),
        (lists, LIST_KIND, "List forward slice", LIST_FORWARD),
    ];
    let command = |title: &str, name: &str| Command::new(title.to_owned(), name.to_owned(), Some(vec![json!(place)]));
    all.into_iter().filter(|(fits, ..)| *fits).map(|(_, kind, title, name)| (kind, command(title, name))).collect()
}

pub async fn show_module(server: &Server, place: TextDocumentPositionParams) -> Result<Json> {
    let suffix = format!(".{}", server.language_of(&place.text_document.uri).extensions()[0]);
    show::text(server, "slice", &suffix, super::module(server, place).await?).await
}

/// Each line is `path:line:column: text`, which editors can follow.
pub async fn show_list(server: &Server, place: TextDocumentPositionParams, direction: Direction) -> Result<Json> {
    let uri = place.text_document.uri;
    let (revision, offset) = server.locate(&uri, place.position).ok_or_else(not_open)?;
    let dataflow = revision.dataflow().await?;
    let name = uri::display(&uri);
    let list = compute_cancellable(move |cancel| {
        let document = dataflow.document();
        let entry = |span: Span| {
            let [line, column] = crate::source::position(document, span.start);
            let header = document.text().byte_slice(span.range());
            let start: String =
                header.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(MAX_QUOTED_CHARACTERS).collect();
            format!("{name}:{line}:{column}: {start}\n")
        };
        let options = SliceOptions { direction, include_root: true, cancel: cancel.clone(), ..SliceOptions::default() };
        slice_at(&dataflow, offset, &options).map(|members| members.into_iter().map(entry).collect::<String>())
    });
    let list = list.await?.ok_or_else(|| refusal("there is no value or operation here"))?;
    show::text(server, "slice", ".txt", list).await
}
