//! Says over which lines and blocks a value is still needed.

use ir_analyzer_analysis::BodyFacts;
use ir_analyzer_analysis::live_range::{LastUse, LiveRanges};
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_ir::{BodyRef, Value};
use ir_analyzer_syntax::{Namespace, Span};

use super::{link_user, list};
use crate::Markup;

pub(super) fn describe(out: &mut Markup, body: BodyRef, facts: &BodyFacts, value: Value) {
    let mut range = LiveRanges::new(body).of(value);
    let Some(end) = range.end.filter(|_| !body.is_excerpt()) else { return };
    // An operand is read before the regions of its operation run.
    let ends_at_use = range.last_uses.last() == Some(&LastUse::Operand(end));
    let end = if ends_at_use { body.header_span(end) } else { body.operation_span(end) };
    let blocks = range.live_in.iter().map(|&block| body.block_span(block).start);
    let covered = blocks.fold(body.value_span(value).union(end), |span, start| span.union(Span::empty_at(start)));
    let (first, last) = (line_number(body.document, covered.start), line_number(body.document, covered.end));

    out.paragraph_break().strong("Live range").text(if first == last { ": line " } else { ": lines " }).number(first);
    if first != last {
        out.text("–").number(last);
    }
    if !range.live_in.is_empty() {
        list(out.text(", live into "), &range.live_in, |out, block| {
            let label = body.block_name(block).unwrap_or_else(|| body.document.spell_name(Namespace::Block, ""));
            out.link(body.block_span(block).start, |link| link.code(&label));
        });
    }
    // Without a use that never runs, the others need not be the last.
    if range.last_uses.iter().any(|last| !facts.is_reachable(body[last.operation()].block)) {
        range.last_uses.clear();
    }
    if !range.last_uses.is_empty() {
        list(out.text(", last used "), &range.last_uses, |out, last| {
            out.text(if matches!(last, LastUse::Loop(_)) { "inside " } else { "by " });
            link_user(out, body, last.operation(), value);
        });
    }
}
