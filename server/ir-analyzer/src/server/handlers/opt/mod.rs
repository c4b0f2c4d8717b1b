//! The project's own `*-opt` or `opt` in the editor.

pub mod bytecode;
pub mod on_save;
pub mod pipeline;

use std::sync::Arc;

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{TextDocumentIdentifier, Url};

use crate::language::LanguageId;
use crate::project::opt::Opt;
use crate::server::Server;
use crate::server::protocol::errors::{bug, failure};
use crate::server::protocol::uri::file_path;
use crate::transport::Json;

/// The tool's path, or why there is none. An editor asks before it troubles the user with a question.
pub async fn find(server: &Server, file: TextDocumentIdentifier) -> Result<Json> {
    with_tool(server, &file.uri, server.language_of(&file.uri), |opt| Ok(Json::of(&opt.path().display().to_string())))
        .await
}

/// Runs `work` with the tool that is set for `uri`. Cancelling the request stops the tool.
async fn with_tool<T: Send + 'static>(
    server: &Server,
    uri: &Url,
    language: LanguageId,
    work: impl FnOnce(&Opt) -> anyhow::Result<T> + Send + 'static,
) -> Result<T> {
    let (workspace, path, request) = (server.workspace.clone(), file_path(uri), Arc::new(()));
    let waiting = Arc::downgrade(&request);
    // A tool may run for minutes, and must not take up a worker.
    let outcome = tokio::task::spawn_blocking(move || {
        let context = workspace.context();
        let settings = context.configure(path.as_deref(), workspace.reporter());
        work(&Opt::find(&context, &settings, language, &|| waiting.strong_count() == 0)?)
    });
    outcome.await.map_err(|_| bug())?.map_err(failure)
}
