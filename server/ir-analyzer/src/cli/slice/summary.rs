//! `ir-analyzer slice --summary`, as text and as JSON.

use std::io::{self, Write};

use ir_analyzer_analysis::slice::Doubt;
use ir_analyzer_ide::slice_summary::SliceSummary;
use ir_analyzer_ir::{Document, counted};
use ir_analyzer_syntax::Span;
use serde_json::{Value, json};

use super::remark;
use crate::cli::printable;
use crate::source;
use crate::summary_record::{Places, summary_record};

struct LinesAndColumns<'a>(&'a Document);

impl Places for LinesAndColumns<'_> {
    fn one(&self, span: Span) -> Value {
        json!({ "at": source::position(self.0, span.start) })
    }

    fn several(&self, spans: &[Span]) -> Value {
        json!({ "at": Vec::from_iter(spans.iter().map(|span| source::position(self.0, span.start))) })
    }
}

pub fn write_json(out: &mut impl Write, summary: &SliceSummary, document: &Document) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &summary_record(summary, &LinesAndColumns(document)))?;
    writeln!(out)
}

pub fn write_text(out: &mut impl Write, summary: &SliceSummary, document: &Document, name: &str) -> io::Result<()> {
    let possible =
        if summary.possible > 0 { format!(", {} of them only possibly", summary.possible) } else { String::new() };
    writeln!(out, "{} comes from {}{possible}", summary.root, counted(summary.operations, "operation"))?;
    let entry = |span: Span, text: String, doubt: Option<Doubt>| {
        let [line, column] = source::position(document, span.start);
        format!("{name}:{line}:{column}: {text}{}", remark(document, doubt))
    };
    let inputs = summary.inputs.iter().map(|input| {
        let label = input.label.map(|label| format!(" is {label}")).unwrap_or_default();
        let ty = input.ty.as_ref().map(|ty| format!(": {ty}")).unwrap_or_default();
        entry(input.span, format!("{}{label}{ty}", input.name), input.doubt)
    });
    write_section(out, "Inputs", inputs)?;
    let sources = summary.sources.iter().map(|source| {
        format!("{}:{}: {}", source.place.file, source.place.line, counted(source.operations.len(), "operation"))
    });
    write_section(out, "Source lines", sources)?;
    let hazards = summary.hazards.iter().map(|found| {
        let source = found.source.map(|place| format!(" from {}:{}", place.file, place.line)).unwrap_or_default();
        entry(found.span, format!("{}{source}: {}", found.operation, found.hazard.reason), found.doubt)
    });
    write_section(out, "Can make a NaN or an infinity", hazards)
}

fn write_section(out: &mut impl Write, title: &str, lines: impl ExactSizeIterator<Item = String>) -> io::Result<()> {
    writeln!(out, "\n{title}:{}", if lines.len() == 0 { " none found" } else { "" })?;
    lines.into_iter().try_for_each(|line| writeln!(out, "  {}", printable(&line)))
}
