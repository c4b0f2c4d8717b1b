//! The logs of `-print-after-all`, `-print-changed` and their kin.

mod header;
mod layout;
mod pieces;

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::log::{Habits, Header, Layout, LogFormat, Piece};
use ir_analyzer_syntax::Span;

use crate::Llvm;

impl LogFormat for Llvm {
    fn header(&self, line: &str) -> Option<(usize, Header)> {
        header::read(line)
    }

    fn layout<'t>(&self, header: &Header, text: &'t str, _: &mut dyn FnMut(&str) -> Option<Traits>) -> Layout<'t> {
        layout::read(header, text)
    }

    fn pieces(&self, text: &str, within: Span, found: &mut Vec<Piece>) {
        pieces::find(text, within, found);
    }

    fn operation_name<'t>(&self, line: &'t str) -> Option<&'t str> {
        // Deeper lines go on with an `invoke`, a `landingpad` or a `switch`.
        let instruction = line.strip_prefix("  ").filter(|rest| !rest.starts_with(' '))?;
        let named = if instruction.starts_with('%') { instruction.split_once(" = ")?.1 } else { instruction };
        let opcode =
            &named[..named.bytes().position(|byte| !byte.is_ascii_lowercase() && byte != b'_').unwrap_or(named.len())];
        match opcode {
            "" => None,
            "tail" | "musttail" | "notail" => Some("call"),
            _ => Some(opcode),
        }
    }

    fn habits(&self) -> Habits {
        Habits { reuses_names: false, dumps_outer_passes: false, passes_reach_outside: true }
    }
}
