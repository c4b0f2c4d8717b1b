//! What people who debug passes look at: dumps, source locations and pressure.
//!
//! Their lenses are listed without a title, and measured only when the client shows them.

pub mod dumps;
pub mod locations;
pub mod pressure;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::lenses::LensFile;
use super::{Server, compute, parameters};

const REVEAL: &str = "ir-analyzer.reveal";
pub const COMMANDS: [&str; 6] =
    [REVEAL, dumps::DIFF, dumps::SHOW_DIFF, dumps::STEP, locations::SAME_LINE, pressure::LIVE_RANGE];

#[derive(Serialize, Deserialize)]
struct LensData {
    kind: LensKind,
    uri: Url,
    version: i32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum LensKind {
    Diff,
    Pressure,
}

pub async fn execute(server: &Server, command: &str, argument: Value) -> Result<Option<Value>> {
    match command {
        REVEAL => {
            let Location { uri, range } = parameters(argument)?;
            show(server, uri, Some(range));
            Ok(None)
        }
        dumps::DIFF => dumps::diff(server, parameters(argument)?).await,
        dumps::SHOW_DIFF => dumps::show_diff(server, parameters(argument)?).await,
        dumps::STEP => dumps::step(server, parameters(argument)?).await,
        locations::SAME_LINE => locations::same_line(server, parameters(argument)?).await,
        pressure::LIVE_RANGE => pressure::live_range(server, parameters(argument)?).await,
        other => Err(Error::invalid_params(format!("there is no command {other}"))),
    }
}

pub async fn resolve_lens(server: &Server, lens: CodeLens) -> Result<CodeLens> {
    let Some(data) = lens.data.clone().filter(|_| lens.command.is_none()) else { return Ok(lens) };
    let LensData { kind, uri, version } = parameters(data)?;
    let revision = server.file(&uri).map(|file| file.revision()).filter(|revision| revision.version == version);
    let revision = revision.ok_or_else(Error::content_modified)?;
    let document = revision.document().await?;
    compute(move || {
        let file = LensFile { uri: &uri, revision: &revision, document: &document };
        let command = match kind {
            LensKind::Diff => dumps::lens_command(&file, lens.range.start),
            LensKind::Pressure => pressure::lens_command(&file, lens.range.start),
        };
        CodeLens { command: Some(command), ..lens }
    })
    .await
}

fn unresolved(
    file: &LensFile,
    kind: LensKind,
    names: impl IntoIterator<Item = ir_analyzer_syntax::Span>,
) -> Vec<CodeLens> {
    let data = json!(LensData { kind, uri: file.uri.clone(), version: file.revision.version });
    let lens =
        |name| CodeLens { range: file.revision.positions().range(name), command: None, data: Some(data.clone()) };
    names.into_iter().map(lens).collect()
}

/// A lens that only informs.
fn label(title: String) -> Command {
    Command::new(title, String::new(), None)
}

fn show(server: &Server, uri: Url, selection: Option<Range>) {
    let client = server.client.clone();
    // If a handler were cancelled while it awaited the client, the client's reply would panic tower-lsp.
    tokio::spawn(async move {
        let line = selection.map(|range| format!(", line {}", range.start.line + 1)).unwrap_or_default();
        let message = format!("See {uri}{line}");
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
        if client.show_document(params).await != Ok(true) {
            client.show_message(MessageType::INFO, message).await;
        }
    });
}
