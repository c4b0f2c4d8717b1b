//! The tool's diagnostics, each time that a file is saved.

use std::borrow::Cow;
use std::sync::Arc;

use ir_analyzer_ide::{Diagnostic, Severity, diagnostics};
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::{Span, TokenKind, comments, lex};
use ropey::Rope;
use rustc_hash::FxHashSet;
use tower_lsp::lsp_types::Url;

use crate::project::Settings;
use crate::project::opt::{Finding, Opt};
use crate::server::Server;

const MAX_FINDINGS: usize = 1000;

/// Adds the tool's diagnostics to ours. An edit stops the tool, and takes them away.
pub fn check(server: &Server, uri: &Url) {
    let Some(file) = server.file(uri) else { return };
    let revision = file.revision();
    if revision.setup.settings.opt.is_none() {
        return;
    }
    let (file, workspace) = (Arc::downgrade(&file), server.workspace.clone());
    tokio::spawn(async move {
        let (version, settings) = (revision.text_id.version, revision.setup.settings.clone());
        let Ok(document) = revision.document().await else { return };
        tokio::task::spawn_blocking(move || {
            let is_outdated = || file.upgrade().is_none_or(|file| file.revision().text_id.version != version);
            let found = Opt::find(&workspace.context(), &settings, &is_outdated)
                .and_then(|opt| findings(&opt, &document, &settings));
            let Some(file) = file.upgrade().filter(|_| !is_outdated()) else { return };
            let found = found.inspect_err(|why| workspace.reporter().problem(format!("{why:#}")));
            file.background.publisher.set_from_tool(version, document.text(), &found.unwrap_or_default());
        });
    });
}

/// A line on which we report an error gets none from the tool, which would say the same.
fn findings(opt: &Opt, document: &Document, settings: &Settings) -> anyhow::Result<Vec<Diagnostic>> {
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
