//! MLIR as a language of the core: its parser, its rules for the scope of names, and its spelling.

// This is the one place above `syntax` where text is meant to be lexed.
#![allow(clippy::disallowed_methods)]

mod elide;
mod link;
mod log;
mod other_formats;
mod parse;
mod pasted;
mod reader;
mod spelling;
mod standalone;
mod style;

use std::sync::Arc;

use ir_analyzer_dialects::Registry;
use ir_analyzer_ir::log::LogFormat;
use ir_analyzer_ir::seam::{BodyBuilder, LinkInput, Reader};
use ir_analyzer_ir::spelling::Spelling;
use ir_analyzer_ir::{Document, Language, ValueData};

pub use elide::elide_constants;
pub use other_formats::{FORMAT_HEAD_BYTES, is_firrtl};

pub struct Mlir;

/// Parses with the built-in dialects.
pub fn parse(text: &str) -> Document {
    Document::new(text, &Mlir, Registry::builtin())
}

impl Language for Mlir {
    fn id(&self) -> &'static str {
        "mlir"
    }

    fn project(&self) -> &'static str {
        "MLIR"
    }

    fn recognizes(&self, head: &str) -> bool {
        ir_analyzer_ir::formats::is_mlir_text(head.trim_start_matches('\u{feff}'))
    }

    fn reader(&self, parts: &[&str]) -> Arc<dyn Reader> {
        Arc::new(reader::MlirReader::of(parts))
    }

    fn log_format(&self) -> Option<&dyn LogFormat> {
        Some(self)
    }

    fn link(&self, input: LinkInput) -> BodyBuilder {
        link::link(input)
    }

    fn link_fragment(&self, input: LinkInput, visible: &[ValueData]) -> Option<BodyBuilder> {
        link::link_fragment(input, visible)
    }

    fn spelling(&self) -> &dyn Spelling {
        self
    }

    fn other_format(&self, document: &Document) -> Option<&'static str> {
        other_formats::explain(document)
    }
}
