//! The hover on the number of a metadata node: its text, and that of the nodes nearest to it.

use ir_analyzer_ir::BodyRef;
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_syntax::Namespace;

use super::expansion::{self, visible_text};
use crate::Markup;

pub(super) fn describe(out: &mut Markup, body: BodyRef, node: u32) {
    let Some(span) = body.metadata_span(node) else { return };
    expansion::describe(out, body.document, span, |span| {
        let mut named = Vec::new();
        body.document.spelling().spelled_names(&visible_text(body.document, span), Namespace::Metadata, &mut |name| {
            named.extend(name.bare.parse().ok().and_then(|node| body.metadata_span(node)));
        });
        named
    });
    out.paragraph_break()
        .link(span.start, |label| label.text("Defined on line ").number(line_number(body.document, span.start)));
}
