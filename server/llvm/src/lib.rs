//! LLVM IR as a language of the core: its parser, its rules for names and types, and its spelling.
//!
//! Instructions get the catalog's `llvm.*` records, so the analyses need not know which of the two languages they read.

mod check;
mod demangle;
mod elide;
mod grammar;
mod intrinsics;
pub mod lexer;
mod link;
mod log;
mod meaning;
mod metadata;
mod other_formats;
mod parse;
mod promises;
mod reader;
mod resolve;
mod spelling;
mod standalone;
mod words;

use std::sync::Arc;

use ir_analyzer_dialects::{Form, Registry, StatedRange};
use ir_analyzer_ir::grammar::Grammar;
use ir_analyzer_ir::log::LogFormat;
use ir_analyzer_ir::metadata::Metadata;
use ir_analyzer_ir::seam::{BodyBuilder, Context, Finding, Item, KindData, LinkInput, Meaning, Reader};
use ir_analyzer_ir::spelling::Spelling;
use ir_analyzer_ir::{Body, Document, Language, NameLength, formats};
use ir_analyzer_syntax::{Interner, Notation};

pub use elide::elide_constants;

pub struct Llvm;

pub fn parse(text: &str) -> Document {
    Document::new(text, &Llvm, Registry::builtin())
}

impl Language for Llvm {
    fn id(&self) -> &'static str {
        "llvm"
    }

    fn project(&self) -> &'static str {
        "LLVM"
    }

    fn notation(&self) -> Notation {
        Notation::Llvm
    }

    fn recognizes(&self, head: &str) -> bool {
        formats::is_llvm_text(head.trim_start_matches('\u{feff}'))
    }

    fn reader(&self, _: &[&str]) -> Arc<dyn Reader> {
        Arc::new(reader::LlvmReader)
    }

    fn fixed_reader(&self) -> Option<Arc<dyn Reader>> {
        Some(self.reader(&[]))
    }

    fn log_format(&self) -> Option<&dyn LogFormat> {
        Some(self)
    }

    fn meaning(&self, interner: &Interner, kind: &KindData, form: Form, items: &[Item]) -> Meaning {
        meaning::of(interner, kind, form, items)
    }

    fn check_references(&self, context: &Context, body: &Body, section: &Body) -> Option<Vec<Finding>> {
        Some(link::check_references(context, body, section))
    }

    fn range_in_node(&self, statement: &str) -> Option<StatedRange> {
        promises::range_in_node(statement)
    }

    fn terminators(&self) -> Option<&'static str> {
        Some("a terminator, such as `ret` or `br`")
    }

    fn link(&self, input: LinkInput) -> BodyBuilder {
        link::link(input)
    }

    fn announces_errors(&self) -> bool {
        false
    }

    fn spelling(&self) -> &dyn Spelling {
        self
    }

    fn grammar(&self) -> Option<&dyn Grammar> {
        Some(self)
    }

    fn metadata(&self) -> Option<&dyn Metadata> {
        Some(self)
    }

    fn demangle(&self, symbol: &str, length: NameLength) -> Option<String> {
        demangle::demangle(symbol, length)
    }

    fn expands_aliases(&self) -> bool {
        false
    }

    fn other_format(&self, document: &Document) -> Option<&'static str> {
        other_formats::explain(document)
    }
}
