//! The hover on the number of a metadata node: its text, and that of the nodes nearest to it.

use ir_analyzer_ir::BodyRef;
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_ir::metadata::NodeReference;
use ir_analyzer_syntax::Span;

use super::expansion::{self, visible_text};
use crate::Markup;

/// The text around a position that is searched for a node's number. Within a node, the parser has noted none.
const MAX_STATEMENT_BYTES: u32 = 1 << 20;

pub(super) fn reference_at(body: BodyRef, offset: u32) -> Option<NodeReference> {
    let (document, metadata) = (body.document, body.document.language().metadata()?);
    let statement = document.statements_in(Span::empty_at(offset)).find(|it| it.span.contains(offset))?.span;
    let text = (statement.len() <= MAX_STATEMENT_BYTES).then(|| document.slice(statement))?;
    let found = metadata.references(&text).into_iter().find(|it| it.span.touches(offset - statement.start))?;
    body.metadata_span(found.node).map(|_| NodeReference { span: found.span.plus(statement.start), ..found })
}

pub(super) fn describe(out: &mut Markup, body: BodyRef, node: u32) {
    let (Some(metadata), Some(span)) = (body.document.language().metadata(), body.metadata_span(node)) else { return };
    expansion::describe(out, body.document, span, |span| {
        let named = metadata.references(&visible_text(body.document, span));
        named.into_iter().filter_map(|it| body.metadata_span(it.node)).collect()
    });
    out.paragraph_break()
        .link(span.start, |label| label.text("Defined on line ").number(line_number(body.document, span.start)));
}
