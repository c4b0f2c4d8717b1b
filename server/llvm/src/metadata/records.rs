//! What a debug record, or a call of `llvm.dbg.*`, says about a value.

use ir_analyzer_ir::metadata::{Relation, SourceVariable};
use ir_analyzer_ir::{BodyRef, Operation, Value};

use super::attachments::locations;
use super::node::{Node, number_in};
use crate::words::first_list;

/// `None` if the variable is computed from the value, and is not the value itself.
pub(super) fn variable(body: BodyRef, record: Operation, value: Value) -> Option<SourceVariable> {
    let span = body.header_span(record);
    let whole = body.document.slice(span);
    let start = whole.find("#dbg_").or_else(|| whole.find("@llvm.dbg."))?;
    let (text, origin) = (&whole[start..], span.start + start as u32);
    let (opening, items) = first_list(text)?;
    let item = |index: usize| Some(text[items.get(index)?.range()].trim_start_matches("metadata").trim_start());
    let holds_value = |index: usize| {
        let is_here = |operand| items[index].plus(origin).covers(body.use_span(operand));
        item(index).is_some_and(|text| !text.starts_with('!'))
            && body.operands(record).any(|operand| body.used_value(operand) == Some(value) && is_here(operand))
    };
    // Before LLVM 6, an offset stood between the value and the variable.
    let named = if item(1)? == "i64 0" { 2 } else { 1 };
    let expression = |index: usize| Node::written(body, item(index)?).filter(|node| node.kind() == "DIExpression");
    let kind = text[..opening as usize].trim_end().trim_start_matches("#dbg_").trim_start_matches("@llvm.dbg.");
    let relation = match kind {
        // With a fragment, the address is that of the fragment.
        "assign" if holds_value(4) && expression(2)?.items().next().is_none() => {
            relation(Relation::Address, &expression(5)?)?
        }
        "value" | "assign" if holds_value(0) => relation(Relation::Value, &expression(named + 1)?)?,
        "declare" | "addr" if holds_value(0) => relation(Relation::Address, &expression(named + 1)?)?,
        _ => return None,
    };
    let node = number_in(item(named)?)?;
    let location = locations(body.document, span).into_iter().find(|location| span.covers(location.span));
    let location = location.and_then(|location| Node::numbered(body, location.node));
    let is_inlined = location.is_some_and(|location| location.field("inlinedAt").is_some());
    Some(SourceVariable { name: Node::numbered(body, node)?.string("name")?, node, relation, is_inlined })
}

/// `plain` is what the record says with an empty expression.
fn relation(plain: Relation, expression: &Node) -> Option<Relation> {
    match (&Vec::from_iter(expression.items())[..], plain) {
        ([], _) | (["DW_OP_stack_value"], Relation::Value) => Some(plain),
        (["DW_OP_deref"], Relation::Value) => Some(Relation::Address),
        (["DW_OP_LLVM_fragment", _, _], Relation::Value) => Some(Relation::Part),
        _ => None,
    }
}
