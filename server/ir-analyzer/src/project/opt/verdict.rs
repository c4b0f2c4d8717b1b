//! What the tool finds in a document, as diagnostics beside ours.

use std::borrow::Cow;

use ir_analyzer_ide::dumps::is_log;
use ir_analyzer_ide::locations::without_operation_locations;
use ir_analyzer_ide::{Diagnostic, Severity, diagnostics};
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::{Span, lex};
use ropey::Rope;
use rustc_hash::FxHashSet;

use super::{Finding, Opt};
use crate::language::LanguageId;
use crate::project::Settings;

/// Of the tool's diagnostics.
pub const CODE: &str = "opt";
const MAX_FINDINGS: usize = 1000;

/// A line on which we report an error gets none from the tool, which would say the same.
pub fn verdict(opt: &Opt, document: &Document, settings: &Settings) -> anyhow::Result<Vec<Diagnostic>> {
    let (rope, text) = (document.text(), Cow::from(document.text()));
    // A log of pass dumps is not a program.
    if is_log(document) {
        return Ok(Vec::new());
    }
    let ours = settings.grade(diagnostics::errors(document)).into_iter().filter(|it| it.severity == Severity::Error);
    let lines: FxHashSet<usize> = ours.map(|error| rope.byte_to_line(error.span.start as usize)).collect();
    let mut found = opt.check(&text)?;
    // The tool names an operation by its `loc(...)`. Without those, it names its place in this file.
    let is_placeless = found.iter().any(|finding| finding.place.is_none());
    if let Some(bare) = is_placeless.then(|| without_operation_locations(document)).filter(|bare| *bare != text) {
        let placed = opt.check(&bare)?;
        for (finding, again) in
            found.iter_mut().zip(placed).filter(|(first, again)| first.message.ends_with(&again.message))
        {
            finding.place = finding.place.or(again.place);
        }
    }
    let news = found.into_iter().filter(|it| it.place.is_none_or(|(line, _)| !lines.contains(&line)));
    Ok(news.take(MAX_FINDINGS).map(|finding| diagnostic(rope, opt.language, finding)).collect())
}

/// It covers the token that the tool points at. One with no place in this file goes to the start.
#[expect(clippy::disallowed_methods, reason = "the tool may have read the text in another way than we did")]
fn diagnostic(text: &Rope, language: LanguageId, Finding { place, severity, message }: Finding) -> Diagnostic {
    let span = place.and_then(|(line, column)| {
        let content = Cow::from(text.get_line(line)?);
        let offset = content.floor_char_boundary(column) as u32;
        let token = match language {
            LanguageId::Mlir => lex(&content, offset).span,
            LanguageId::Llvm => ir_analyzer_llvm::lexer::lex(&content, offset).span,
        };
        let start = text.line_to_byte(line) as u32;
        let end = content.trim_end().len() as u32;
        Some(Span::new(start + token.start.min(end), start + token.end.min(end)))
    });
    let span = span.unwrap_or(Span::new(0, 0));
    Diagnostic { code: CODE, severity, span, message, is_unnecessary: false, related: None }
}
