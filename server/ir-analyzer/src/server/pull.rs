//! Serves a client that asks for diagnostics, and tells a client when to ask again for what no edit of its own changed.
//!
//! An answer waits for dataflow. It then has errors and hints together, so neither blinks.

use serde_json::value::RawValue;
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::{Server, answer};

const SERVER_CANCELLED: i64 = -32802;

pub fn options() -> DiagnosticServerCapabilities {
    DiagnosticServerCapabilities::Options(DiagnosticOptions::default())
}

pub async fn diagnostics(server: &Server, uri: Url) -> Result<DocumentDiagnosticReportResult> {
    if let Some(file) = server.file(&uri) {
        let revision = file.revision();
        revision.dataflow().await?;
        let report = file.report(revision.version).await.ok_or_else(|| Error {
            code: ErrorCode::ServerError(SERVER_CANCELLED),
            message: "the file has changed".into(),
            data: Some(serde_json::json!({ "retriggerRequest": true })),
        })?;
        answer::<_, ()>(move || serde_json::from_slice::<Box<RawValue>>(&report).expect("the report is JSON")).await?;
    }
    // What `answer` has written takes the place of this.
    Ok(DocumentDiagnosticReport::Full(RelatedFullDocumentDiagnosticReport::default()).into())
}

/// It can be used from any thread. A client that refuses a request loses only the refresh.
pub struct Refresher {
    client: Client,
    runtime: Handle,
}

impl Refresher {
    pub fn new(client: Client) -> Refresher {
        Refresher { client, runtime: Handle::current() }
    }

    pub fn diagnostics(&self) {
        let client = self.client.clone();
        self.runtime.spawn(async move { client.workspace_diagnostic_refresh().await });
    }

    pub fn inlay_hints(&self) {
        let client = self.client.clone();
        self.runtime.spawn(async move { client.inlay_hint_refresh().await });
    }

    pub fn semantic_tokens(&self) {
        let client = self.client.clone();
        self.runtime.spawn(async move { client.semantic_tokens_refresh().await });
    }
}
