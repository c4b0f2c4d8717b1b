//! The Pass Explorer's commands. Each names a log, which need not be open, and is answered from the log's index.
//!
//! A log may take minutes to read, so all of this runs on threads of its own, and holds up no request about a document.
//! In the protocol, a dump is known by its header's line in the log, from 0.

pub mod dumps;
mod functions;
pub mod history;
mod index;
pub mod list;
mod origin;
mod places;
pub mod search;
mod store;

use std::sync::Arc;

use ir_analyzer_dialects::Registry;
use ir_analyzer_logs::Log;
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Url, WorkDoneProgressCancelParams};

use crate::language::LanguageId;
use crate::server::protocol::errors::{cancelled, failure};
use crate::server::scheduling::workers::{Cancel, compute_for_log};
use crate::server::{Server, answer};
use crate::transport::Json;
use index::Index;
pub use store::LogStore;

/// The argument of a command: which log, and `rest`.
#[derive(Deserialize)]
pub struct AboutLog<T> {
    uri: Url,
    /// Whether to read the open document, and not its file.
    #[serde(default)]
    unsaved: bool,
    #[serde(flatten)]
    rest: T,
}

#[derive(Deserialize)]
pub struct Head {
    text: String,
}

/// The language of the first dump in a text that has any IR.
pub async fn recognize(server: &Server, Head { text }: Head) -> Result<Json> {
    let languages = LanguageId::in_logs(server.language);
    answer(move || {
        let source = Arc::new(text.into_bytes());
        let log =
            Log::read(source, &languages, Registry::builtin(), &mut |_| std::ops::ControlFlow::Continue(())).ok()?;
        log.dumps().find(|&dump| log[dump].items().len() > 0).map(|dump| log[dump].language.id())
    })
    .await
}

pub async fn cancel_progress(server: &Server, params: WorkDoneProgressCancelParams) {
    server.cancellable_work.cancel(&params.token);
}

/// Brings the log's index up to date, and answers with what `question` finds in it.
async fn ask<A: Send + 'static, T: Serialize>(
    server: &Server,
    AboutLog { uri, unsaved, rest }: AboutLog<A>,
    question: impl FnOnce(&Index, A, &Cancel) -> anyhow::Result<T> + Send + 'static,
) -> Result<Json> {
    let index = server.logs.current(server, uri, unsaved).await?;
    compute_for_log(move |cancel| {
        let found = question(&index, rest, cancel);
        if found.as_ref().is_err_and(|error| matches!(error.downcast_ref(), Some(ir_analyzer_logs::Error::Rewritten))) {
            index.distrust();
        }
        found.map(|found| Json::of(&found)).map_err(as_response)
    })
    .await?
}

fn as_response(error: anyhow::Error) -> tower_lsp::jsonrpc::Error {
    match error.downcast_ref() {
        Some(ir_analyzer_logs::Error::Cancelled) => cancelled("reading the log was cancelled"),
        _ => failure(error),
    }
}
