//! The project's own `*-opt` in the editor: diagnostics on save, pipelines, lenses on `RUN:` lines, and bytecode.

use std::borrow::Cow;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use atomic_write_file::AtomicWriteFile;
use ir_analyzer_ide::{Diagnostic, Severity, diagnostics};
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::{Span, TokenKind, comments, lex};
use ropey::Rope;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{CodeLens, Command, Position, Range, TextDocumentIdentifier, Url};

use super::extract::failure;
use super::lenses::LensFile;
use super::workspace::file_path;
use super::{Server, compute, scratch};
use crate::project::Settings;
use crate::project::opt::{Finding, Opt, PipelineResult, run_lines};

pub const PIPELINE_RESULT: &str = "ir-analyzer.pipelineResult";
pub const SHOW_PIPELINE: &str = "ir-analyzer.showPipeline";
pub const READ_BYTECODE: &str = "ir-analyzer.readBytecode";
pub const WRITE_BYTECODE: &str = "ir-analyzer.writeBytecode";

/// Lenses are listed after every edit, and tests have their `RUN:` lines at the top.
const LENS_LINES: usize = 2000;
const MAX_LENS_LINE_BYTES: usize = 1 << 14;
const MAX_FINDINGS: usize = 1000;
/// After this long, a diff settles for hunks that are larger than they need be.
const DIFF_TIME: Duration = Duration::from_secs(2);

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

#[derive(Deserialize)]
pub struct BytecodeArgument {
    uri: Url,
    text: String,
}

/// Adds the tool's diagnostics to ours. An edit stops the tool, and takes them away.
pub fn check_on_save(server: &Server, uri: &Url) {
    let Some(file) = server.file(uri) else { return };
    let revision = file.revision();
    if revision.setup.settings.opt.is_none() {
        return;
    }
    let (file, workspace) = (Arc::downgrade(&file), server.workspace.clone());
    tokio::spawn(async move {
        let (version, settings) = (revision.version, revision.setup.settings.clone());
        let Ok(document) = revision.document().await else { return };
        tokio::task::spawn_blocking(move || {
            let is_outdated = || file.upgrade().is_none_or(|file| file.revision().version != version);
            let found = Opt::find(&workspace.context(), &settings, &is_outdated)
                .and_then(|opt| check(&opt, &document, &settings));
            let Some(file) = file.upgrade().filter(|_| !is_outdated()) else { return };
            let found = found.inspect_err(|why| workspace.reporter().problem(format!("{why:#}")));
            file.publisher().set_from_tool(version, document.text(), &found.unwrap_or_default());
        });
    });
}

/// A line on which we report an error gets none from the tool, which would say the same.
fn check(opt: &Opt, document: &Document, settings: &Settings) -> anyhow::Result<Vec<Diagnostic>> {
    let (rope, text) = (document.text(), Cow::from(document.text()));
    // A log of pass dumps is not a program.
    if comments(&text).any(|span| lex(&text[span.range()], 0).kind == TokenKind::DumpHeader) {
        return Ok(Vec::new());
    }
    let ours = settings.grade(diagnostics::errors(document)).into_iter().filter(|it| it.severity == Severity::Error);
    let lines: FxHashSet<usize> = ours.map(|error| rope.byte_to_line(error.span.start as usize)).collect();
    let news = opt.check(&text)?.into_iter().filter(|it| it.place.is_none_or(|(line, _)| !lines.contains(&line)));
    Ok(news.take(MAX_FINDINGS).map(|finding| diagnostic(rope, finding)).collect())
}

/// It covers the token that the tool points at. One from another file goes to the start.
fn diagnostic(text: &Rope, Finding { place, severity, message }: Finding) -> Diagnostic {
    let span = place.and_then(|(line, column)| {
        let content = Cow::from(text.get_line(line)?);
        let token = lex(&content, content.floor_char_boundary(column) as u32).span;
        let start = text.line_to_byte(line) as u32;
        let end = content.trim_end().len() as u32;
        Some(Span::new(start + token.start.min(end), start + token.end.min(end)))
    });
    let span = span.unwrap_or(Span::new(0, 0));
    Diagnostic { code: "opt", severity, span, message, is_unnecessary: false, related: None }
}

pub fn lenses(file: &LensFile) -> Vec<CodeLens> {
    let Some(tool) = &file.revision.setup.settings.opt else { return Vec::new() };
    let lines = file.revision.text.lines().take(LENS_LINES);
    let lines = lines.map(|line| if line.len_bytes() > MAX_LENS_LINE_BYTES { Cow::from("") } else { line.into() });
    let lens = |line: usize| {
        let argument = json!({ "textDocument": { "uri": file.uri }, "runLine": line });
        let command = Command::new("Run and diff".to_owned(), SHOW_PIPELINE.to_owned(), Some(vec![argument]));
        let start = Position::new(line as u32, 0);
        CodeLens { range: Range::new(start, start), command: Some(command), data: None }
    };
    run_lines(lines, &tool.name).iter().map(|found| lens(found.line)).collect()
}

pub async fn pipeline_result(server: &Server, argument: PipelineArgument) -> Result<PipelineResult> {
    let uri = argument.text_document.uri;
    let file = server.file(&uri).ok_or_else(|| Error::invalid_params("the document is not open"))?;
    let (rope, path) = (file.revision().text.clone(), file_path(&uri));
    drop(file);
    with_tool(server, &uri, move |opt| match argument.passes {
        Passes::Pipeline(pipeline) => opt.run_pipeline(&Cow::from(&rope), &pipeline),
        Passes::RunLine(line) => opt.run_line(&Cow::from(&rope), line, path.as_deref()),
    })
    .await
}

/// For editors with no diff view of ours.
pub async fn show_pipeline(server: &Server, argument: PipelineArgument) -> Result<Option<Value>> {
    let PipelineResult { before, after, log } = pipeline_result(server, argument).await?;
    let diff = compute(move || {
        let diff = similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(&before, &after);
        let diff = diff.unified_diff().header("before", "after").to_string();
        log + if diff.is_empty() { "The passes changed nothing.\n" } else { &diff }
    });
    scratch::show(server, "pipeline", ".diff", diff.await?).await
}

pub async fn read_bytecode(server: &Server, file: TextDocumentIdentifier) -> Result<Option<Value>> {
    let path = file_path(&file.uri).ok_or_else(|| Error::invalid_params("expected a file"))?;
    let text = with_tool(server, &file.uri, move |opt| {
        opt.read_bytecode(&std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?)
    });
    Ok(Some(text.await?.into()))
}

/// The file is replaced whole or not at all.
pub async fn write_bytecode(
    server: &Server,
    BytecodeArgument { uri, text }: BytecodeArgument,
) -> Result<Option<Value>> {
    let path = file_path(&uri).filter(|path| path.extension().is_some_and(|it| it == "mlirbc"));
    let path = path.ok_or_else(|| Error::invalid_params("expected a file whose name ends in .mlirbc"))?;
    with_tool(server, &uri, move |opt| {
        let bytes = opt.write_bytecode(&text)?;
        // A link stays a link.
        let mut file = AtomicWriteFile::open(std::fs::canonicalize(&path).unwrap_or(path))?;
        file.write_all(&bytes)?;
        file.commit()?;
        Ok(None)
    })
    .await
}

/// Runs `work` with the tool that is set for `uri`. Cancelling the request stops the tool.
async fn with_tool<T: Send + 'static>(
    server: &Server,
    uri: &Url,
    work: impl FnOnce(&Opt) -> anyhow::Result<T> + Send + 'static,
) -> Result<T> {
    let (workspace, path, request) = (server.workspace.clone(), file_path(uri), Arc::new(()));
    let waiting = Arc::downgrade(&request);
    let outcome = compute(move || {
        let context = workspace.context();
        let settings = context.configure(path.as_deref(), workspace.reporter());
        work(&Opt::find(&context, &settings, &|| waiting.strong_count() == 0)?)
    });
    outcome.await?.map_err(|why| failure(format!("{why:#}")))
}
