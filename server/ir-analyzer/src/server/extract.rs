//! "Extract backward slice": a command that returns the module, and a code action that shows it in any editor.

use ir_analyzer_ide::extract_slice;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::notices::without_links;
use super::{Server, compute, scratch};

pub const TEXT: &str = "ir-analyzer.extractSlice";
pub const SHOW: &str = "ir-analyzer.showExtractedSlice";
pub const KIND: CodeActionKind = CodeActionKind::REFACTOR_EXTRACT;
const TITLE: &str = "Extract backward slice as a module";
/// LSP's `RequestFailed`.
const REFUSED: ErrorCode = ErrorCode::ServerError(-32803);

pub async fn text(server: &Server, place: TextDocumentPositionParams) -> Result<String> {
    let unopened = || Error::invalid_params("the document is not open");
    let (revision, offset) = server.locate(&place.text_document.uri, place.position).ok_or_else(unopened)?;
    let document = revision.document().await?;
    compute(move || extract_slice(&document, offset)).await?.map_err(|refusal| failure(refusal.to_string()))
}

pub async fn show(server: &Server, place: TextDocumentPositionParams) -> Result<Option<Value>> {
    scratch::show(server, "slice", ".mlir", text(server, place).await?).await
}

/// It fits nearly every line, so it waits to be asked for: a light bulb that is always on says nothing.
pub fn is_asked_for(context: &CodeActionContext) -> bool {
    match &context.only {
        Some(kinds) => kinds.contains(&KIND) || kinds.contains(&CodeActionKind::REFACTOR),
        None => context.trigger_kind == Some(CodeActionTriggerKind::INVOKED),
    }
}

pub fn offer(uri: Url, position: Position, as_literal: bool) -> CodeActionOrCommand {
    let place = TextDocumentPositionParams::new(TextDocumentIdentifier::new(uri), position);
    let command = Command::new(TITLE.to_owned(), SHOW.to_owned(), Some(vec![json!(place)]));
    if !as_literal {
        return command.into();
    }
    CodeAction { title: TITLE.to_owned(), kind: Some(KIND), command: Some(command), ..CodeAction::default() }.into()
}

/// A command's refusal, for the user to read.
pub fn failure(message: String) -> Error {
    Error { code: REFUSED, message: without_links(&message).into(), data: None }
}
