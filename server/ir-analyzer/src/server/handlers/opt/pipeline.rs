//! Runs passes, as the user typed them or from a lens on a `RUN:` line.

use std::borrow::Cow;
use std::sync::Arc;

use ir_analyzer_dialects::Registry;
use ir_analyzer_ide::locations::written_locations;
use ir_analyzer_ir::Document;
use ir_analyzer_logs::{comparable_texts, unified_diff};
use serde::Deserialize;
use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{CodeLens, Command, Position, Range, TextDocumentIdentifier};

use super::with_tool;
use crate::language::LanguageId;
use crate::project::opt::{PipelineResult, run_lines};
use crate::server::handlers::lenses::LensFile;
use crate::server::handlers::show;
use crate::server::protocol::errors::not_open;
use crate::server::protocol::uri::file_path;
use crate::server::{Server, compute};
use crate::transport::Json;

pub const SHOW: &str = "ir-analyzer.showPipeline";

/// Lenses are listed after every edit, and tests have their `RUN:` lines at the top.
const LENS_LINES: usize = 2000;
const MAX_LENS_LINE_BYTES: usize = 1 << 14;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PipelineArgument {
    text_document: TextDocumentIdentifier,
    #[serde(flatten)]
    passes: Passes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Passes {
    Pipeline(String),
    RunLine(usize),
}

pub fn lenses(file: &LensFile) -> Vec<CodeLens> {
    let language = LanguageId::of_document(file.document);
    let Some(tool) = file.revision.setup.settings.tool(language) else { return Vec::new() };
    let lines = file.revision.text.lines().take(LENS_LINES);
    let lines = lines.map(|line| if line.len_bytes() > MAX_LENS_LINE_BYTES { Cow::from("") } else { line.into() });
    let lens = |line: usize| {
        let argument = json!({ "textDocument": { "uri": file.uri }, "runLine": line });
        let command = Command::new("Run and diff".to_owned(), SHOW.to_owned(), Some(vec![argument]));
        let start = Position::new(line as u32, 0);
        CodeLens { range: Range::new(start, start), command: Some(command), data: None }
    };
    run_lines(lines, language, &tool.name).iter().map(|found| lens(found.line)).collect()
}

pub async fn result(server: &Server, argument: PipelineArgument) -> Result<Json> {
    Ok(Json::of(&run(server, argument).await?))
}

/// For editors with no diff view of ours.
pub async fn show(server: &Server, argument: PipelineArgument) -> Result<Json> {
    let PipelineResult { before, after, log, passes } = run(server, argument).await?;
    let diff = compute(move || unified_diff(("before", &before), (&format!("after {passes}"), &after))).await?;
    show::text(server, "pipeline", ".diff", log + if diff.is_empty() { "The passes changed nothing.\n" } else { &diff })
        .await
}

async fn run(server: &Server, argument: PipelineArgument) -> Result<PipelineResult> {
    let uri = argument.text_document.uri;
    let (revision, path) = (server.revision(&uri).ok_or_else(not_open)?, file_path(&uri));
    let (rope, registry) = (revision.text.clone(), revision.setup.registry.clone());
    drop(revision);
    let language = server.language_of(&uri);
    with_tool(server, &uri, language, move |opt| {
        let result = match argument.passes {
            Passes::Pipeline(pipeline) => opt.run_pipeline(&Cow::from(&rope), &pipeline),
            Passes::RunLine(line) => opt.run_line(&Cow::from(&rope), line, path.as_deref()),
        };
        // The normal form is not valid LLVM IR: it would lose the labels of blocks.
        Ok(if language == LanguageId::Mlir { without_renumbering(result?, &registry) } else { result? })
    })
    .await
}

/// The normal form has no locations, so output that was asked to show them stays as it was printed.
fn without_renumbering(result: PipelineResult, registry: &Arc<Registry>) -> PipelineResult {
    let [old, new] =
        [&result.before, &result.after].map(|text| Document::new(text, &ir_analyzer_mlir::Mlir, registry.clone()));
    if written_locations(&new).next().is_some() {
        return result;
    }
    match comparable_texts(&old, &new) {
        Some((before, after)) => PipelineResult { before, after, ..result },
        None => result,
    }
}
