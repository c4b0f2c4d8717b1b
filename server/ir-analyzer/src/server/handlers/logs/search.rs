//! The first dump with a text, and the first with an error.

use ir_analyzer_logs::Finding;
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;

use super::index::Index;
use super::places::{InDump, Located};
use super::{AboutLog, ask};
use crate::server::Server;
use crate::server::protocol::notices::as_plain_text;
use crate::transport::Json;

#[derive(Deserialize)]
pub struct Scope {
    function: Option<String>,
}

#[derive(Deserialize)]
pub struct Wanted {
    function: Option<String>,
    text: String,
}

#[derive(Serialize)]
struct Found {
    #[serde(flatten)]
    place: Located,
    message: Option<String>,
}

pub async fn with_text(server: &Server, about: AboutLog<Wanted>) -> Result<Json> {
    ask(server, about, |index, Wanted { function, text }, cancel| {
        Ok(index.log.first_with_text(&text, index.scope(function.as_deref())?, cancel)?.map(|it| found(index, it)))
    })
    .await
}

pub async fn with_error(server: &Server, about: AboutLog<Scope>) -> Result<Json> {
    ask(server, about, |index, Scope { function }, cancel| {
        Ok(index.log.first_with_error(index.scope(function.as_deref())?, cancel)?.map(|it| found(index, it)))
    })
    .await
}

fn found(index: &Index, Finding { dump, text, span, message }: Finding) -> Found {
    Found { place: InDump { dump, text, span }.located(index), message: message.as_deref().map(as_plain_text) }
}
