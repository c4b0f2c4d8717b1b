//! "Expand selection": from a token, through its brackets, operations, blocks and regions, to the file.

use ir_analyzer_ir::lines::whole_span;
use ir_analyzer_ir::{Document, Region, StatementKind};
use ir_analyzer_syntax::{PartKind, Span};

/// Each holds the one before it, and the first holds `offset`.
pub fn selection_ranges(document: &Document, offset: u32) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut body = document.body_at(offset);
    let mut op = body.operation_at(offset);
    spans.extend(body.block_at(offset).map(|block| body.block_span(block)));
    spans.extend(body.argument_stated_at(offset).and_then(|phi| body.statement_span(phi)));
    loop {
        for op in std::iter::successors(op, |&op| body.parent(op)) {
            spans.extend([body.operation_span(op), body.block_span(body[op].block)]);
            spans.extend(body.regions_of(op).map(|region| body.region_span(region)));
        }
        spans.push(body.region_span(Region::ROOT));
        let Some((outer, owner)) = body.owner() else { break };
        (body, op) = (outer, Some(owner));
    }
    for part in document.parts_at(offset).iter() {
        match part.kind {
            PartKind::Brackets => spans.extend([Span::new(part.span.start + 1, part.span.end - 1), part.span]),
            PartKind::Word | PartKind::Type(_) | PartKind::Attribute(_) => spans.push(part.span),
            _ => {}
        }
    }
    let nodes = document.statements_in(Span::empty_at(offset)).filter(|it| it.kind == StatementKind::Metadata);
    spans.extend(nodes.map(|node| node.span));
    spans.push(whole_span(document));
    spans.retain(|span| span.touches(offset));
    spans.sort_by_key(|span| span.len());
    spans.dedup_by(|outer, inner| outer == inner || !outer.covers(*inner));
    spans
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::fixture::{show_all, with_cursor};

    #[test]
    fn from_a_token_to_the_file() {
        let (document, offset) = with_cursor(
            "
#a = 1
func.func @f() {
  acme.loop {
    acme.first
    %t = acme.make : tuple<i8, f$032>
  }
  %broken = arith.addi ,
}",
        );
        expect![[r#"
            5:32 f32
            5:28 i8, f32
            5:27 <i8, f32>
            5:22 tuple<i8, f32>
            5:5 %t = acme.make : tuple<i8, f32>
            4:5 acme.first
            3:13 {
            3:3 acme.loop {
            3:3 acme.loop {
            2:16 {
            2:1 func.func @f() {
            1:1 #a = 1
        "#]]
        .assert_eq(&show_all(&document, selection_ranges(&document, offset)));
    }

    #[test]
    fn between_statements_there_is_only_the_file() {
        let (document, offset) = with_cursor("#a = 1\n$0\n#b = 2");
        assert_eq!(selection_ranges(&document, offset), [Span::new(0, 14)]);
    }
}
