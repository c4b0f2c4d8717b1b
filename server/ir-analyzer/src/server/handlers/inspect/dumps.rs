//! The lens that diffs a function with its previous dump, and steps between dumps.

use ir_analyzer_ide::dumps::{FunctionDiff, Log, Version};
use ir_analyzer_logs::lineage::Step;
use ir_analyzer_logs::{Change, unified_diff};
use serde::Deserialize;
use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::label;
use crate::server::handlers::lenses::LensFile;
use crate::server::handlers::show;
use crate::server::protocol::positions::Positions;
use crate::server::{Server, compute};
use crate::transport::Json;

pub const SHOW_DIFF: &str = "ir-analyzer.showDumpDiff";

#[derive(Deserialize)]
pub struct StepArgument {
    #[serde(flatten)]
    place: TextDocumentPositionParams,
    #[serde(with = "StepName")]
    direction: Step,
}

#[derive(Deserialize)]
#[serde(remote = "Step", rename_all = "kebab-case")]
enum StepName {
    Previous,
    Next,
}

pub fn lens_command(file: &LensFile, log: &Log, position: Position) -> Command {
    let place = TextDocumentPositionParams::new(TextDocumentIdentifier::new(file.uri.clone()), position);
    match log.change_at(file.revision.positions().offset(position)) {
        Some(Change::Code | Change::Unknown) => {
            Command::new("Diff with previous dump".to_owned(), SHOW_DIFF.to_owned(), Some(vec![json!(place)]))
        }
        Some(Change::Locations) => label("Only locations changed".to_owned()),
        Some(Change::Nothing) => label("Unchanged".to_owned()),
        None => label("No previous dump".to_owned()),
    }
}

pub async fn diff(server: &Server, place: TextDocumentPositionParams) -> Result<Json> {
    let side = |Version { title, text }| json!({ "title": title, "text": text });
    let diff = find_diff(server, place).await?;
    Ok(Json::of(&diff.map(|diff| json!({ "name": diff.name, "before": side(diff.before), "after": side(diff.after) }))))
}

/// For editors with no diff view of ours.
pub async fn show_diff(server: &Server, place: TextDocumentPositionParams) -> Result<Json> {
    let Some(FunctionDiff { before, after, .. }) = find_diff(server, place).await? else { return Ok(Json::null()) };
    let diff = compute(move || unified_diff((&before.title, &before.text), (&after.title, &after.text)));
    show::text(server, "diff", ".diff", diff.await?).await
}

/// Moves the client's cursor, and returns the place too.
pub async fn step(server: &Server, StepArgument { place, direction }: StepArgument) -> Result<Json> {
    let uri = place.text_document.uri.clone();
    let found = ask_log(server, place, move |log, offset, positions| {
        Some(positions.position(log.step(offset, direction)?.start))
    });
    let Some(start) = found.await? else { return Ok(Json::null()) };
    show::place(server, uri.clone(), Range::new(start, start));
    Ok(Json::of(&Location::new(uri, Range::new(start, start))))
}

async fn find_diff(server: &Server, place: TextDocumentPositionParams) -> Result<Option<FunctionDiff>> {
    ask_log(server, place, |log, offset, _| log.diff_at(offset)).await
}

async fn ask_log<T: Send + 'static>(
    server: &Server,
    place: TextDocumentPositionParams,
    ask: impl FnOnce(&Log, u32, Positions) -> Option<T> + Send + 'static,
) -> Result<Option<T>> {
    let uri = &place.text_document.uri;
    let Some(((revision, offset), (_, views))) = server.locate(uri, place.position).zip(server.views(uri)) else {
        return Ok(None);
    };
    let document = revision.document().await?;
    compute(move || views.with_log(&document, |log| ask(log, offset, revision.positions()))).await
}
