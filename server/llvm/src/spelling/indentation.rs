//! Where LLVM's printer puts debug records, and the later lines of an instruction.

use ir_analyzer_ir::indentation::Indentation;
use ir_analyzer_ir::lines::line_content;
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::Span;

use crate::Llvm;
use crate::lexer;

/// For a debug record, and for a case of a `switch`.
const NESTED: usize = 2;
/// For the labels of an `invoke`, and the clauses of a `landingpad`.
const CLAUSE: usize = 8;

impl Indentation for Llvm {
    fn further_indent(&self, body: BodyRef, op: Operation, start: u32) -> Option<usize> {
        let (name, span) = (body.operation_name(op), body.operation_span(op));
        if start == span.start {
            return name.starts_with("#dbg_").then_some(NESTED);
        }
        if !matches!(name, "switch" | "invoke" | "callbr" | "landingpad") {
            return None;
        }
        let line = body.document.slice(Span::new(start, line_content(body.document, start).end));
        match (name, &line[lexer::lex(&line, 0).span.range()]) {
            ("switch", "]") => Some(0),
            // A case starts with its type.
            ("switch", word) if word.starts_with('i') => Some(NESTED),
            ("invoke" | "callbr", "to") | ("landingpad", "cleanup" | "catch" | "filter") => Some(CLAUSE),
            _ => None,
        }
    }

    fn multiline_tokens(&self, text: &str) -> Vec<Span> {
        let (bytes, mut offset, mut found) = (text.as_bytes(), 0, Vec::new());
        while let Some(start) = memchr::memchr3(b';', b'"', b'/', &bytes[offset..]).map(|distance| offset + distance) {
            // One that `text` cuts off runs to its end.
            let after = |closing: &str, from: usize| {
                text[from..].find(closing).map_or(text.len(), |at| from + at + closing.len())
            };
            offset = match bytes[start..] {
                [b';', ..] => lexer::line_end(bytes, start),
                [b'"', ..] => after("\"", start + 1),
                [b'/', b'*', ..] => after("*/", start + 2),
                _ => start + 1,
            };
            if lexer::line_end(&bytes[..offset], start) < offset {
                found.push(Span::new(start as u32, offset as u32));
            }
        }
        found
    }
}
