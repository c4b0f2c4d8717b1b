//! Shows a result in any editor. LSP cannot open a document that is no file, so it goes to a temporary one.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url};

use super::extract::failure;
use super::{Server, compute};

/// Answers with the file's URI.
pub async fn show(server: &Server, noun: &'static str, suffix: &'static str, text: String) -> Result<Option<Value>> {
    let saved = compute(move || save(noun, suffix, &text)).await?;
    let path = saved.map_err(|error| failure(format!("the {noun} could not be saved: {error}")))?;
    let uri = Url::from_file_path(&path).map_err(|()| Error::internal_error())?;
    let (client, reply) = (server.client.clone(), json!(uri));
    // If this handler were cancelled while it awaited the client, the client's reply would panic tower-lsp.
    tokio::spawn(async move {
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
        if client.show_document(params).await != Ok(true) {
            client.show_message(MessageType::INFO, format!("The {noun} is in {}", path.display())).await;
        }
    });
    Ok(Some(reply))
}

/// Only its owner can read the file.
fn save(noun: &str, suffix: &str, text: &str) -> io::Result<PathBuf> {
    let (mut file, path) = tempfile::Builder::new().prefix(&format!("{noun}-")).suffix(suffix).tempfile()?.keep()?;
    file.write_all(text.as_bytes())?;
    Ok(path)
}
