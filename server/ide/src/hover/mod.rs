//! What is shown for the thing under the pointer. For a value: its name and type, why it is live or dead, its constant and
//! its live range, a line each. For an operation's name: what the catalog knows.

mod across_calls;
mod assumptions;
mod live_range;
mod liveness;
mod operation;
mod range;
mod upstream_pages;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::assumptions::can_hold;
use ir_analyzer_ir::{BodyId, BodyRef, Document, Operation, Target, Value};
use ir_analyzer_syntax::{Span, Type};

use crate::Markup;
use crate::references::group;

/// How many things a list names before it only counts the rest.
const MAX_LISTED: usize = 3;

/// Finding this needs no dataflow, so a hover on nothing does not wait for that.
#[derive(Clone, Debug)]
pub struct HoverSubject {
    pub span: Span,
    body: BodyId,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    /// Several where a group such as `%x:2` is defined.
    Values(Vec<Value>),
    Operation(Operation),
}

impl HoverSubject {
    pub fn at(document: &Document, offset: u32) -> Option<HoverSubject> {
        let (target, span) = document.target_at(offset)?;
        let (body, kind) = match target {
            Target::Value { body, value, operand: Some(_) } => (body, Kind::Values(vec![value])),
            Target::Value { body, value, .. } => (body, Kind::Values(group(document.body(body), value).collect())),
            Target::Operation { body, op } => (body, Kind::Operation(op)),
            Target::Symbol(symbol) if can_hold(document.body(symbol.body), symbol.op) => {
                (symbol.body, Kind::Operation(symbol.op))
            }
            _ => return None,
        };
        Some(HoverSubject { span, body, kind })
    }

    /// `dataflow` must be that of the document in which the subject was found.
    pub fn describe(&self, dataflow: &Dataflow) -> Markup {
        let (mut out, body) = (Markup::default(), dataflow.document().body(self.body));
        let values = match &self.kind {
            Kind::Values(values) => values,
            Kind::Operation(op) => {
                operation::describe(&mut out, body, *op);
                assumptions::describe(&mut out, dataflow, body, *op);
                return out;
            }
        };
        for (index, &value) in values.iter().enumerate().take(MAX_LISTED) {
            if index > 0 {
                out.paragraph_break();
            }
            describe_value(&mut out, dataflow, body, value);
        }
        if values.len() > MAX_LISTED {
            out.paragraph_break().text("And ").number(values.len() - MAX_LISTED).text(" more in this group");
        }
        out
    }
}

fn describe_value(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, value: Value) {
    let (facts, name, ty) = (dataflow.body(body.id), body.value_name(value), body[value].ty);
    if ty == Type::UNKNOWN {
        out.code(&name).text(", of unknown type");
    } else {
        out.code(&format!("{name}: {}", body.interner().print_type(ty)));
    }
    liveness::describe(out.line_break(), dataflow, body, value);
    if let Some(constant) = facts.constant(value) {
        out.paragraph_break().strong("Constant").text(": always ").code(&constant.display(body.interner(), ty));
    } else if let Some(bounds) = facts.range(value) {
        range::describe(out, bounds, ty);
    }
    across_calls::describe(out, dataflow, body, value);
    if facts.is_analysed() && facts.is_live(value) {
        live_range::describe(out, body, value);
    }
}

fn line_of(body: BodyRef, offset: u32) -> usize {
    body.document.text().byte_to_line(offset as usize) + 1
}

fn link_operation<'a>(out: &'a mut Markup, body: BodyRef, op: Operation) -> &'a mut Markup {
    let start = body.operation_span(op).start;
    out.link(start, |label| label.code(body.operation_name(op)).text(" on line ").number(line_of(body, start)))
}

/// "a", "a and b", "a, b, c and 4 more"
fn list<T: Copy>(out: &mut Markup, items: &[T], write: impl Fn(&mut Markup, T)) {
    for (index, &item) in items.iter().enumerate().take(MAX_LISTED) {
        if index > 0 {
            out.text(if index + 1 == items.len() { " and " } else { ", " });
        }
        write(out, item);
    }
    if items.len() > MAX_LISTED {
        out.text(" and ").number(items.len() - MAX_LISTED).text(" more");
    }
}

#[cfg(test)]
mod tests;
