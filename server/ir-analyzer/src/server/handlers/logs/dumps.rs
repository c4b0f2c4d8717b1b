//! One dump: its text, its diff, a test made of it, and what is at a place in it.

use ir_analyzer_logs::{Diff, DiffSide, StandaloneError};
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;

use super::index::sendable;
use super::places::Place;
use super::{AboutLog, ask};
use crate::server::Server;
use crate::transport::Json;

#[derive(Deserialize)]
pub struct InScope {
    dump: usize,
    function: Option<String>,
}

#[derive(Serialize)]
struct Sides {
    before: Version,
    after: Version,
}

#[derive(Serialize)]
struct Version {
    /// `None` if the log has nothing for this side.
    dump: Option<usize>,
    title: String,
    text: String,
}

#[derive(Serialize)]
struct Test {
    language: &'static str,
    text: String,
}

pub async fn text(server: &Server, about: AboutLog<InScope>) -> Result<Json> {
    ask(server, about, |index, InScope { dump, .. }, _| sendable(index.log.text(index.dump(dump)?)?.text)).await
}

pub async fn diff(server: &Server, about: AboutLog<InScope>) -> Result<Json> {
    ask(server, about, |index, InScope { dump, function }, _| {
        let Diff { before, after } = index.log.diff(index.dump(dump)?, index.scope(function.as_deref())?)?;
        let version = |DiffSide { dump, text, .. }| {
            let title = dump.map_or_else(|| "Nothing".to_owned(), |dump| index.log[dump].pass.title());
            anyhow::Ok(Version { dump: dump.map(|dump| index.line_of(dump)), title, text: sendable(text)? })
        };
        Ok(Sides { before: version(before)?, after: version(after)? })
    })
    .await
}

pub async fn test(server: &Server, about: AboutLog<InScope>) -> Result<Json> {
    ask(server, about, |index, InScope { dump, function }, _| {
        let dump = index.dump(dump)?;
        let text = index.log.standalone(dump, index.scope(function.as_deref())?).map_err(|error| match error {
            StandaloneError::Log(error) => anyhow::Error::from(error),
            StandaloneError::Refused(reason) => anyhow::anyhow!("{reason}, so it gives no test"),
        })?;
        Ok(Test { language: index.log[dump].language.id(), text: sendable(text)? })
    })
    .await
}

pub async fn place(server: &Server, about: AboutLog<Place>) -> Result<Json> {
    ask(server, about, |index, place, _| Ok(place.find(index)?.map(|found| found.located(index)))).await
}
