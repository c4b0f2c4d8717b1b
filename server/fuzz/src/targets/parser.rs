//! Any text can be parsed, analysed and printed, and all that is said about it points into it.

use std::fmt::Write;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ide::diagnostics;
use ir_analyzer_ide::semantic_tokens::semantic_tokens;
use ir_analyzer_syntax::Span;

use crate::text::Grammar;

pub fn check(grammar: &Grammar, text: &str) {
    everything(&Dataflow::of(&(grammar.parse)(text)));
}

/// All that is known about a document, with no id that depends on how it was reached.
pub fn everything(dataflow: &Dataflow) -> String {
    let (document, mut all) = (dataflow.document(), String::new());
    let text = document.text().to_string();
    let checked = |span: Span| {
        assert!(text.get(span.range()).is_some(), "{span:?} is not a span of the text");
        span
    };
    for found in diagnostics::all(dataflow) {
        let related = found.related.map(|(span, note)| (checked(span), note));
        _ = writeln!(all, "{:?} {} {} {related:?}", checked(found.span), found.code, found.message);
    }
    for token in semantic_tokens(document, Span::new(0, text.len() as u32)) {
        assert!(!text[checked(token.span).range()].contains(['\n', '\r']), "{token:?} spans lines");
    }
    for body in document.bodies() {
        let facts = dataflow.body(body.id);
        for block in body.blocks() {
            _ = writeln!(all, "{:?} {}", checked(body.block_span(block)), facts.is_reachable(block));
        }
        for op in body.operations() {
            let uses: Vec<_> =
                body.operands(op).map(|used| (checked(body.use_span(used)), body.used_value(used))).collect();
            _ = writeln!(all, "{:?} {} {uses:?}", checked(body.operation_span(op)), body.operation_name(op));
        }
        for value in body.values() {
            let (span, ty) = (checked(body.value_span(value)), body.interner().print_type(body[value].ty));
            let bits = facts.constant(value).map(|constant| constant.bits_hex());
            _ = writeln!(all, "{span:?} {ty} {} {bits:?} {:?}", facts.is_live(value), facts.range(value));
        }
    }
    all
}
