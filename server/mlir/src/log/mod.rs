//! The logs of `--mlir-print-ir-after-all` and its kin.

mod header;
mod layout;
mod line;
mod pieces;

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::log::{Habits, Header, Layout, LogFormat, Piece};
use ir_analyzer_syntax::Span;

use crate::Mlir;
pub(crate) use header::tells_of_failure;

impl LogFormat for Mlir {
    fn header(&self, line: &str) -> Option<(usize, Header)> {
        header::read(line)
    }

    fn layout<'t>(&self, _: &Header, text: &'t str, traits: &mut dyn FnMut(&str) -> Option<Traits>) -> Layout<'t> {
        layout::read(text, traits)
    }

    fn pieces(&self, text: &str, within: Span, found: &mut Vec<Piece>) {
        pieces::find(text, within, found);
    }

    fn qualifiers(&self, code: &str) -> Vec<Span> {
        pieces::qualifiers(code)
    }

    fn operation_name<'t>(&self, line: &'t str) -> Option<&'t str> {
        line::Start::of(line.trim_ascii_start()).map(|start| start.operation)
    }

    fn habits(&self) -> Habits {
        Habits { reuses_names: true, dumps_outer_passes: true, passes_reach_outside: false }
    }
}
