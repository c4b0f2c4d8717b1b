//! Shows a place or a result in any editor. LSP cannot open a text that is no file, so a result goes to a temporary one.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{MessageType, Range, ShowDocumentParams, Url};

use crate::server::protocol::errors::{self, refusal};
use crate::server::protocol::{notices, uri};
use crate::server::{Server, compute};
use crate::temporary_files;
use crate::transport::Json;

pub fn place(server: &Server, uri: Url, range: Range) {
    let notice = format!("See {}, line {}", uri::display(&uri), u64::from(range.start.line) + 1);
    document(server, uri, Some(range), notice);
}

/// Answers with the file's URI.
pub async fn text(server: &Server, noun: &'static str, suffix: &str, text: String) -> Result<Json> {
    let suffix = suffix.to_owned();
    let saved = compute(move || temporary_files::create(noun, &suffix, &text)).await?;
    let path = saved.map_err(|error| refusal(format!("{error}, so the {noun} could not be saved")))?;
    let uri = Url::from_file_path(&path).map_err(|()| errors::bug())?;
    document(server, uri.clone(), None, format!("The {noun} is in {}", path.display()));
    Ok(Json::of(&uri))
}

/// A client that cannot open it gets `notice` instead.
fn document(server: &Server, uri: Url, selection: Option<Range>, notice: String) {
    let (client, output, can_show) = (server.client.clone(), server.output.clone(), server.support().show_document);
    // If a handler were cancelled while it awaited the client, the client's reply would panic tower-lsp.
    tokio::spawn(async move {
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
        if !can_show || client.show_document(params).await != Ok(true) {
            notices::show(&output, MessageType::INFO, &notice);
        }
    });
}
