//! "Extract backward slice": a command that returns the module, and a code action that shows it in any editor.

use std::io::{self, Write};
use std::path::PathBuf;

use ir_analyzer_ide::extract_slice;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::{Server, compute};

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

/// LSP cannot open a document that is no file, so the module goes to a temporary one.
pub async fn show(server: &Server, place: TextDocumentPositionParams) -> Result<Option<Value>> {
    let text = text(server, place).await?;
    let saved = compute(move || save(&text)).await?;
    let path = saved.map_err(|error| failure(format!("the slice could not be saved: {error}")))?;
    let uri = Url::from_file_path(&path).map_err(|()| Error::internal_error())?;
    let (client, reply) = (server.client.clone(), json!(uri));
    // If this handler were cancelled while it awaited the client, the client's reply would panic tower-lsp.
    tokio::spawn(async move {
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
        if client.show_document(params).await != Ok(true) {
            client.show_message(MessageType::INFO, format!("The slice is in {}", path.display())).await;
        }
    });
    Ok(Some(reply))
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

/// Only its owner can read the file.
fn save(text: &str) -> io::Result<PathBuf> {
    let (mut file, path) = tempfile::Builder::new().prefix("slice-").suffix(".mlir").tempfile()?.keep()?;
    file.write_all(text.as_bytes())?;
    Ok(path)
}

pub fn failure(message: String) -> Error {
    Error { code: REFUSED, message: message.into(), data: None }
}
