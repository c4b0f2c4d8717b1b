//! Writes one diagnostic, for people or for programs.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use ir_analyzer_ide::{Diagnostic, Severity};
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::Span;
use serde::Serialize;

use crate::source;

/// A line that goes on for longer than this to either side of the mark is cut, since it may hold megabytes.
const MAX_CONTEXT_CHARACTERS: usize = 2000;
/// Past these, the renderer may cut a line to fit a terminal.
const MAX_PLAIN_LINE_BYTES: usize = 120;
const MAX_PLAIN_INDENT: usize = 20;

/// A document that holds whole lines of a file, or all of it.
#[derive(Clone, Copy)]
pub struct FilePart<'a> {
    /// Of the file.
    pub name: &'a str,
    pub document: &'a Document,
    pub lines_before: usize,
}

#[derive(Serialize)]
pub struct Record<'a> {
    file: &'a str,
    at: [usize; 2],
    end: [usize; 2],
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    related: Option<Related<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    at: [usize; 2],
    message: &'a str,
}

impl<'a> Record<'a> {
    pub fn new(part: FilePart<'a>, diagnostic: &'a Diagnostic) -> Record<'a> {
        let position = |offset: u32| {
            let [line, column] = source::position(part.document, offset);
            [part.lines_before + line, column]
        };
        Record {
            file: part.name,
            at: position(diagnostic.span.start),
            end: position(diagnostic.span.end),
            severity: diagnostic.severity.name(),
            code: diagnostic.code,
            message: &diagnostic.message,
            related: diagnostic.related.as_ref().map(|(span, message)| Related { at: position(span.start), message }),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record holds only text and numbers")
    }
}

pub fn excerpt(part: FilePart, diagnostic: &Diagnostic, is_styled: bool) -> String {
    let plain = if is_styled { None } else { plain_hint(part, diagnostic) };
    plain.unwrap_or_else(|| rendered(part, diagnostic, is_styled))
}

/// What the renderer gives for a hint on a short line of plain characters. A compiler's output may have 100,000 of those, and
/// the renderer would then take a third of all the time.
fn plain_hint(part: FilePart, diagnostic: &Diagnostic) -> Option<String> {
    let Diagnostic { severity: Severity::Hint, related: None, code, message, span, .. } = diagnostic else {
        return None;
    };
    let (text, file) = (part.document.text(), part.name);
    let index = text.byte_to_line(span.start as usize);
    let (first, next) = (text.line_to_byte(index), text.line_to_byte(index + 1));
    let line = Cow::from(text.byte_slice(Some(first..next).filter(|line| line.len() <= MAX_PLAIN_LINE_BYTES)?));
    let (line, start) = (line.trim_end_matches(['\r', '\n']), span.start as usize - first);
    let is_plain = |text: &str| text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let is_barely_indented = line.bytes().take_while(|&byte| byte == b' ').count() <= MAX_PLAIN_INDENT;
    let marks = line.len().saturating_sub(start).min(span.len() as usize);
    if !is_plain(line)
        || !is_plain(message)
        || !is_plain(file)
        || !is_barely_indented
        || marks == 0
        || line.ends_with(' ')
    {
        return None;
    }
    let number = (part.lines_before + index + 1).to_string();
    let (margin, column) = (" ".repeat(number.len()), (start + 1).to_string());
    let (indent, marks) = (" ".repeat(start), "^".repeat(marks));
    let heading = ["hint[", code, "]: ", message, "\n", &margin, "--> ", file, ":", &number, ":", &column, "\n"];
    let source = [&margin, " |\n", &number, " | ", line, "\n", &margin, " | ", &indent, &marks];
    Some([&heading[..], &source].concat().concat())
}

fn rendered(part: FilePart, diagnostic: &Diagnostic, is_styled: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Information => Level::INFO,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let title = level.primary_title(&diagnostic.message).id(diagnostic.code);
    let mut groups = vec![title.elements(source_line(part, diagnostic.span))];
    if let Some((span, message)) = &diagnostic.related {
        groups.push(Level::NOTE.primary_title(message).elements(source_line(part, *span)));
    }
    if is_styled { Renderer::styled() } else { Renderer::plain() }.render(&groups)
}

/// The first line of `span`, with the span marked.
fn source_line(part: FilePart<'_>, span: Span) -> Vec<Element<'_>> {
    let [number, column] = source::position(part.document, span.start);
    let (line, number, file) = (part.document.text().line(number - 1), part.lines_before + number, part.name);
    let marked = line.byte_to_char(column - 1);
    let first = marked.saturating_sub(MAX_CONTEXT_CHARACTERS);
    let shown = Cow::from(line.slice(first..line.len_chars().min(marked + MAX_CONTEXT_CHARACTERS)));
    let shown = shown.trim_end_matches(['\r', '\n']).to_owned();
    let start = (column - 1 - line.char_to_byte(first)).min(shown.len());
    let mark = AnnotationKind::Primary.span(start..shown.len().min(start + span.len() as usize));
    let snippet = Snippet::source(shown).line_start(number).annotation(mark);
    if first == 0 {
        return vec![snippet.path(file).into()];
    }
    // The renderer would count the column from where the line was cut.
    vec![Origin::path(file).line(number).char_column(marked + 1).into(), snippet.into()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_hint_reads_as_the_renderer_writes_it() {
        let (mut random, mut plain) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..2000 {
            let words = (0..random.usize(1..40)).map(|_| random.choice(["%a", " ", "= b.c", ", "]).unwrap());
            let words = String::from_iter(words);
            let (indent, end) =
                (" ".repeat(random.usize(..30)), random.choice(["\n", "\r\n", "", "\t\n", "é\n"]).unwrap());
            let text = format!("// first\n{indent}{words}{end}");
            let start = 9 + random.u32(..(indent.len() + words.len()) as u32);
            let diagnostic = Diagnostic {
                code: "dead-value",
                severity: Severity::Hint,
                span: Span::new(start, text.floor_char_boundary((start + random.u32(..150)) as usize) as u32),
                message: "`%a` is never used".to_owned(),
                is_unnecessary: true,
                related: None,
            };
            let document = ir_analyzer_mlir::parse(&text);
            let part = FilePart { name: "a b.mlir", document: &document, lines_before: 10usize.pow(random.u32(..10)) };
            if let Some(quick) = plain_hint(part, &diagnostic) {
                assert_eq!(quick, rendered(part, &diagnostic, false));
                plain += 1;
            }
        }
        assert!(plain > 200, "{plain}");
    }
}
