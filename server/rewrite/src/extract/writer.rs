//! Builds indented text from pieces of a document.

use ir_analyzer_ir::Document;
use ir_analyzer_ir::lines::{blanks_before, is_blank};
use ir_analyzer_syntax::Span;

use crate::edit::TextEdit;

pub(super) struct Writer<'a> {
    pub document: &'a Document,
    pub text: String,
    pub depth: usize,
}

impl<'a> Writer<'a> {
    pub fn new(document: &'a Document) -> Writer<'a> {
        Writer { document, text: String::new(), depth: 0 }
    }

    pub fn line(&mut self, line: &str) {
        if !line.is_empty() {
            self.text.extend(std::iter::repeat_n("  ", self.depth).chain([line]));
        }
        self.text.push('\n');
    }

    /// Writes `span` after `edits`, which lie inside it and in order. Its lines keep their indentation relative to the first.
    pub fn copy(&mut self, span: Span, edits: &[TextEdit]) {
        let inside = |edit: &TextEdit| TextEdit::replace(edit.span.minus(span.start), &edit.text);
        let text = TextEdit::apply_all(&self.document.slice(span), &edits.iter().map(inside).collect::<Vec<_>>());
        let margin = (span.start - blanks_before(self.document, span.start)) as usize;
        for line in text.lines() {
            self.line(&line[line.bytes().take(margin).take_while(is_blank).count()..]);
        }
    }
}

/// The lines of `span`, moved left by the indentation of the first. The last has no line break.
pub fn unindented(document: &Document, span: Span) -> String {
    let mut writer = Writer::new(document);
    writer.copy(span, &[]);
    writer.text.pop();
    writer.text
}
