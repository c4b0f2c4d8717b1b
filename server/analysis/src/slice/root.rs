//! Finds the value or the operation that a position stands for.

use ir_analyzer_ir::lines::{blanks_after, line_start};
use ir_analyzer_ir::structure::group;
use ir_analyzer_ir::{Document, Region, Target};

use super::Root;

pub fn root_at(document: &Document, offset: u32) -> Option<Root> {
    value_at(document, offset)
        .or_else(|| unnamed_argument_at(document, offset))
        .or_else(|| phi_at(document, offset))
        .or_else(|| operation_at(document, offset))
}

/// The `%x` of `%x:2` is no single value.
fn value_at(document: &Document, offset: u32) -> Option<Root> {
    let (Target::Value { body, value, operand }, _) = document.target_at(offset)? else { return None };
    (operand.is_some() || group(document.body(body), value).len() == 1).then_some(Root::Value(body, value))
}

/// Its type stands for it.
fn unnamed_argument_at(document: &Document, offset: u32) -> Option<Root> {
    let outer = document.body_at(offset);
    let body = outer.nested_body(outer.regions_of(outer.operation_at(offset)?).next()?)?;
    let mut unnamed = body.arguments(body.entry_block(Region::ROOT)?).filter(|&value| body[value].mention.is_none());
    let is_there = |&value: &_| body.value_span(value).touches(offset) && offset < body.region_span(Region::ROOT).start;
    Some(Root::Value(body.id, unnamed.find(is_there)?))
}

fn phi_at(document: &Document, offset: u32) -> Option<Root> {
    let holding = |offset: u32| {
        let body = document.body_at(offset);
        Some(Root::Value(body.id, body.argument_stated_at(offset)?))
    };
    let is_on_operation = document.body_at(offset).operation_at(offset).is_some();
    holding(offset)
        .or_else(|| holding(blanks_after(document, line_start(document, offset))).filter(|_| !is_on_operation))
}

/// The indentation before an operation and a comment after it count as the operation, not as the one around it.
fn operation_at(document: &Document, offset: u32) -> Option<Root> {
    let innermost = |offset: u32| {
        let body = document.body_at(offset);
        Some((body, body.operation_at(offset)?))
    };
    let under_cursor = innermost(offset).filter(|&(body, op)| body.header_span(op).touches(offset));
    let (body, op) = under_cursor.or_else(|| innermost(blanks_after(document, line_start(document, offset))))?;
    Some(Root::Operation(body.id, op))
}
