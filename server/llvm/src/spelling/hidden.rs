//! Writes out a name where the text has left it to the next number.

use ir_analyzer_ir::lines::{blanks_before, line_break, line_start};
use ir_analyzer_ir::spelling::Local;
use ir_analyzer_ir::{Block, BodyRef, Definition, Value};
use ir_analyzer_syntax::spell_llvm_name;

use super::lists::parameter_brackets;

pub(super) fn name(body: BodyRef, local: Local, bare: &str) -> Option<(u32, String)> {
    match local {
        Local::Value(value) => name_value(body, value, &spell_llvm_name("%", bare)),
        Local::Block(block) => Some(name_block(body, block, &spell_llvm_name("", bare))),
    }
}

fn name_value(body: BodyRef, value: Value, name: &str) -> Option<(u32, String)> {
    let statement = match body[value].definition {
        Definition::Result(op) => body.operation_span(op),
        Definition::Argument(_) if let Some(phi) = body.statement_span(value) => phi,
        Definition::Argument(block) => {
            let (outer, function) = body.owner()?;
            let parts = outer.parts(function);
            let parameter = *parts.items(parameter_brackets(&parts)?)?.get(body.arguments(block).index_of(value)?)?;
            return Some((parameter.end, format!(" {name}")));
        }
    };
    Some((statement.start, format!("{name} = ")))
}

/// The label gets a line of its own if the block starts one.
fn name_block(body: BodyRef, block: Block, label: &str) -> (u32, String) {
    let (document, start) = (body.document, body.block_span(block).start);
    match line_start(document, start) {
        line if line == blanks_before(document, start) => (line, format!("{label}:{}", line_break(document, line))),
        _ => (start, format!("{label}: ")),
    }
}
