//! Finds every use of a name.

use ir_analyzer_ir::structure::group;
use ir_analyzer_ir::{Block, BlockAddress, BodyRef, Document, Target, Value};
use ir_analyzer_syntax::{Mention, MentionKind, Namespace, Span};

use crate::definition::definition_of;
use crate::names::{name_at, visit_nodes};

/// The uses of what is under the cursor, in the order of the text. An operation's name stands for all its results.
pub fn references(document: &Document, offset: u32, with_definition: bool) -> Vec<Span> {
    let Some((target, span)) = name_at(document, offset) else { return Vec::new() };
    references_to(document, target, span, with_definition, u32::MAX)
}

/// `span` is one name of `target`. A node of metadata is looked for only within `reach` bytes of that.
pub(crate) fn references_to(
    document: &Document,
    target: Target,
    span: Span,
    with_definition: bool,
    reach: u32,
) -> Vec<Span> {
    let mut found = match target {
        Target::Value { body, value, operand: Some(_) } => uses(document.body(body), [value]),
        Target::Value { body, value, operand: None } => uses(document.body(body), group(document.body(body), value)),
        Target::Operation { body, op } => uses(document.body(body), document.body(body).results(op)),
        Target::Block { body, block } => block_mentions(document.body(body), block),
        Target::Symbol(_) | Target::TypeAlias(_) | Target::AttributeAlias(_) => mentions(document, target, span),
        Target::Metadata(number) => node_mentions(document, number, span, reach),
    };
    let defined = definition_of(document, target, span.start);
    found.retain(|&span| Some(span) != defined);
    found.extend(defined.filter(|_| with_definition));
    found.sort_unstable();
    found.dedup();
    found
}

fn uses(body: BodyRef, values: impl IntoIterator<Item = Value>) -> Vec<Span> {
    let values = values.into_iter().flat_map(|value| body.namesakes(value));
    values.flat_map(|value| body.body.uses_of(value)).map(|&operand| body.use_span(operand)).collect()
}

/// In branches, in `phi`s, and in the addresses that any function or global of the section takes.
fn block_mentions(body: BodyRef, block: Block) -> Vec<Span> {
    let operations = body.blocks_of(body[block].region).iter().flat_map(|&other| body.operations_of(other));
    let edges = operations.flat_map(|op| body.successor_spans(op).zip(body.body.successors(op)));
    let mut found = Vec::from_iter(edges.filter(|&(_, successor)| successor == Some(block)).map(|(span, _)| span));
    let arrivals = body.arrivals().iter().filter(|arrival| arrival.from == Some(block));
    found.extend(arrivals.map(|arrival| body.mention_span(arrival.block_place)));
    let function = body.owner().and_then(|(outer, op)| outer.symbol_name(op));
    let section = body.document.body(body.section().body);
    for other in section.children().map(|id| body.document.body(id)).chain([section]) {
        let is_same = |it: &&BlockAddress| (Some(it.function), Some(it.label)) == (function, body[block].name());
        found.extend(other.block_addresses().iter().filter(is_same).map(|it| other.mention_span(it.place)));
    }
    found
}

fn node_mentions(document: &Document, number: u32, one: Span, reach: u32) -> Vec<Span> {
    let section = document.body(document.section_at(one.start).body).span();
    let scope =
        Span::new(section.start.max(one.start.saturating_sub(reach)), section.end.min(one.end.saturating_add(reach)));
    let noted = document.mentions_in(scope).filter(|mention| mention.kind == MentionKind::Metadata { number });
    let mut found = Vec::from_iter(noted.map(|mention| mention.span));
    visit_nodes(document, scope, |other, span| found.extend((other == number).then_some(span)));
    found
}

fn mentions(document: &Document, target: Target, one: Span) -> Vec<Span> {
    let name = match target {
        Target::Symbol(symbol) => document.body(symbol.body).symbol_name(symbol.op),
        _ => document.mentions_in(one).find(|mention| mention.span == one).map(|mention| mention.name),
    };
    let section = document.body(document.section_at(one.start).body).span();
    let namesakes = document.mentions_in(section).filter(|mention| Some(mention.name) == name);
    // An alias needs no lookup, and one location's may have a mention on every line.
    let is_same = |mention: &Mention| match target {
        Target::TypeAlias(_) => mention.kind.namespace() == Namespace::TypeAlias,
        Target::AttributeAlias(_) => mention.kind.namespace() == Namespace::AttributeAlias,
        _ => document.target_of(*mention) == Some(target),
    };
    namesakes.filter(is_same).map(|mention| mention.span).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture;

    fn found(text: &str, with_definition: bool) -> String {
        let (document, offset) = fixture::with_cursor(text);
        fixture::show_all(&document, references(&document, offset, with_definition))
    }

    #[test]
    fn group_stands_for_all_its_values_and_a_use_for_one() {
        let text = "%x:2 = \"a.b\"() : () -> (i1, i1)\n\"a.c\"(%x#0) : (i1) -> ()\n\"a.c\"(%x#1) : (i1) -> ()";
        assert_eq!(found(&text.replace("%x:", "%$0x:"), false), "2:7 %x\n3:7 %x\n");
        assert_eq!(found(&text.replace("%x#1", "%$0x#1"), true), "1:1 %x\n3:7 %x\n");
    }

    #[test]
    fn block_lists_each_edge() {
        let text = "func.func @f(%c: i1) {\n  cf.cond_br %c, ^a, ^a\n^a$0:\n  return\n}";
        assert_eq!(found(text, false), "2:18 ^a\n2:22 ^a\n");
    }

    #[test]
    fn symbol_is_not_confused_with_a_namesake() {
        let text = "
func.func @f$0() { call @f() : () -> () return }
module { func.func @f() { call @f() : () -> () return } }";
        assert_eq!(found(text, true), "1:11 @f\n1:23 @f\n");
    }

    #[test]
    fn alias_is_found_in_other_aliases() {
        assert_eq!(found("!t$0 = i1\n#t = 1\n!u = tuple<!t>\nfunc.func private @f(!t)", false), "3:12 !t\n4:22 !t\n");
    }
}
