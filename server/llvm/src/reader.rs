//! Reads one version of a file. Nothing in it changes how the rest is read.

use std::borrow::Cow;
use std::sync::Arc;

use ir_analyzer_ir::Change;
use ir_analyzer_ir::seam::{Chunk, Context, Halt, Input, Reader, Row, read_chunks};
use ir_analyzer_syntax::Part;
use ropey::Rope;

use crate::parse::{Parser, record};

pub(crate) struct LlvmReader;

impl Reader for LlvmReader {
    fn after_edit(&self, _: &Rope, _: &Rope, _: Change) -> Option<Arc<dyn Reader>> {
        Some(Arc::new(LlvmReader))
    }

    fn has_line_prefixes(&self) -> bool {
        false
    }

    fn without_prefixes<'t>(&self, lines: &'t str) -> Cow<'t, str> {
        lines.into()
    }

    fn parse(&self, context: &Context, input: &Input) -> Result<Vec<Chunk>, Halt> {
        read_chunks(Parser::new(context, input), input)
    }

    fn record(&self, context: &Context, _: &Row, text: &str) -> Vec<Part> {
        record(context, text)
    }
}
