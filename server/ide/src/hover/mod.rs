//! What is shown for the thing under the pointer. For a value: its name and type, the name in its location, why it is live
//! or dead, its constant and its live range, a line each. For an operation's name: what the catalog knows. Symbols, blocks and
//! types have a file each.

mod across_calls;
mod assumptions;
mod behavior;
mod bits;
mod block;
mod dead;
mod expansion;
mod layout;
mod live_range;
mod liveness;
mod memory;
mod metadata;
mod operation;
mod range;
mod symbol;
mod types;
mod upstream_pages;
mod variables;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::assumptions::can_hold;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_ir::structure::group;
use ir_analyzer_ir::{Block, BodyId, BodyRef, Document, Operation, Target, Value};
use ir_analyzer_syntax::{Span, Type};

use crate::constant_text::constant_text;
use crate::names::name_at;
use crate::provenance::location_label;
use crate::{Markup, definition};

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
    Symbol(Operation),
    Block(Block),
    /// By its name at its definition.
    Alias(Span),
    Type(Type),
    Metadata(u32),
}

impl HoverSubject {
    pub fn at(document: &Document, offset: u32) -> Option<HoverSubject> {
        let here = document.body_at(offset).id;
        let Some((target, span)) = name_at(document, offset) else {
            if let Some((argument, span)) = phi_at(document.body(here), offset) {
                return Some(HoverSubject { span, body: here, kind: Kind::Values(vec![argument]) });
            }
            let (ty, span) = types::type_at(document, offset)?;
            return Some(HoverSubject { span, body: here, kind: Kind::Type(ty) });
        };
        let (body, kind) = match target {
            Target::Value { body, value, operand: Some(_) } => (body, Kind::Values(vec![value])),
            Target::Value { body, value, .. } => (body, Kind::Values(group(document.body(body), value).collect())),
            // A keyword such as `define` is no instruction, and has nothing to say of itself.
            Target::Operation { body, op }
                if document.language().grammar().is_some() && document.body(body).symbol_name(op).is_some() =>
            {
                (body, Kind::Symbol(op))
            }
            Target::Operation { body, op } => (body, Kind::Operation(op)),
            Target::Symbol(symbol) => (symbol.body, Kind::Symbol(symbol.op)),
            Target::Block { body, block } => (body, Kind::Block(block)),
            Target::Metadata(node) => (here, document.body(here).metadata_span(node).map(|_| Kind::Metadata(node))?),
            Target::TypeAlias(_) | Target::AttributeAlias(_) => (here, Kind::Alias(definition(document, offset)?)),
        };
        Some(HoverSubject { span, body, kind })
    }

    /// Whether the hover is worth waiting for dataflow. If not, that could add only that the code never runs.
    pub fn needs_dataflow(&self, document: &Document) -> bool {
        match self.kind {
            Kind::Values(_) | Kind::Symbol(_) | Kind::Block(_) => true,
            Kind::Operation(op) => {
                memory::may_access(document.body(self.body), op)
                    || can_hold(document.body(self.body), op)
                    || is_call_or_function(document.body(self.body), op)
            }
            Kind::Alias(_) | Kind::Type(_) | Kind::Metadata(_) => false,
        }
    }

    /// What the text alone says. `document` must be the one in which the subject was found.
    pub fn describe_text(&self, document: &Document) -> Markup {
        let (mut out, body) = (Markup::default(), document.body(self.body));
        match self.kind {
            Kind::Values(_) => {}
            Kind::Operation(op) => operation::describe(&mut out, body, op),
            Kind::Symbol(op) => symbol::describe(&mut out, body, op),
            Kind::Block(block) => block::describe(&mut out, body, block),
            Kind::Alias(name) => types::describe_alias(&mut out, body, name),
            Kind::Type(ty) => types::describe_type(&mut out, body, ty),
            Kind::Metadata(node) => metadata::describe(&mut out, body, node),
        }
        out
    }

    /// `dataflow` must be that of the document in which the subject was found.
    pub fn describe(&self, dataflow: &Dataflow) -> Markup {
        let (mut out, body) = (self.describe_text(dataflow.document()), dataflow.document().body(self.body));
        match self.kind {
            Kind::Values(ref values) => describe_values(&mut out, dataflow, body, values),
            Kind::Operation(op) => dead::describe_block(&mut out, dataflow, body, body[op].block),
            Kind::Block(block) => dead::describe_block(&mut out, dataflow, body, block),
            Kind::Symbol(op) => dead::describe_function(&mut out, dataflow, body, op),
            Kind::Alias(_) | Kind::Type(_) | Kind::Metadata(_) => {}
        }
        if let Kind::Operation(op) = self.kind {
            memory::describe(&mut out, dataflow, body, op);
        }
        if let Kind::Operation(op) | Kind::Symbol(op) = self.kind {
            behavior::describe(&mut out, dataflow, body, op);
            assumptions::describe(&mut out, dataflow, body, op);
        }
        out
    }
}

fn is_call_or_function(body: BodyRef, op: Operation) -> bool {
    let signature = body.signature(op);
    signature.has(Traits::FUNCTION) || signature.def.as_ref().is_some_and(|def| def.call.is_some())
}

/// The word `phi` stands for the value that it defines.
fn phi_at(body: BodyRef, offset: u32) -> Option<(Value, Span)> {
    let argument = body.argument_stated_at(offset)?;
    let mut names = body.document.statements_in(Span::empty_at(offset)).filter_map(|statement| statement.name);
    Some((argument, names.find(|name| name.touches(offset))?))
}

fn describe_values(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, values: &[Value]) {
    for (index, &value) in values.iter().enumerate().take(MAX_LISTED) {
        if index > 0 {
            out.paragraph_break();
        }
        describe_value(out, dataflow, body, value);
    }
    if values.len() > MAX_LISTED {
        out.paragraph_break().text("And ").number(values.len() - MAX_LISTED).text(" more in this group");
    }
}

fn describe_value(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, value: Value) {
    let (facts, name, ty) = (dataflow.body(body.id), body.value_name(value), body[value].ty);
    if ty == Type::UNKNOWN {
        out.code(&name).text(", of unknown type");
    } else {
        out.code(&format!("{name}: {}", body.interner().print_type(ty)));
    }
    if let Some(label) = location_label(body, value) {
        out.line_break().strong("Name").text(": ").code(label);
    }
    variables::describe(out, body, value);
    liveness::describe(out.line_break(), dataflow, body, value);
    if let Some(constant) = facts.constant_with_bits(body, value) {
        out.paragraph_break().strong("Constant").text(": always ").code(&constant_text(body, value, constant));
    } else {
        facts.range(value).into_iter().for_each(|bounds| range::describe(out, bounds, ty));
        bits::describe(out, body, facts, value);
    }
    if let Some(op) = body.defining_operation(value) {
        layout::describe_offset(out, body, op);
        memory::describe(out, dataflow, body, op);
    }
    across_calls::describe(out, dataflow, body, value);
    if facts.is_analysed() && facts.is_live(value) {
        live_range::describe(out, body, facts, value);
    }
}

fn link_operation<'a>(out: &'a mut Markup, body: BodyRef, op: Operation) -> &'a mut Markup {
    let start = body.operation_span(op).start;
    out.link(start, |label| {
        label.code(body.operation_name(op)).text(" on line ").number(line_number(body.document, start))
    })
}

/// The statement whose text holds `offset`. Unlike an operation, it may be a `phi`.
fn link_statement<'a>(out: &'a mut Markup, document: &Document, offset: u32) -> &'a mut Markup {
    let body = document.body_at(offset);
    match (body.argument_stated_at(offset), body.operation_at(offset)) {
        (Some(argument), _) => link_value(out.text("the phi "), body, argument),
        (None, Some(op)) => link_operation(out, body, op),
        (None, None) => out.link(offset, |label| label.text("line ").number(line_number(document, offset))),
    }
}

/// What uses `value` by way of `op`. A branch only carries what a `phi` takes from it.
fn link_user<'a>(out: &'a mut Markup, body: BodyRef, op: Operation, value: Value) -> &'a mut Markup {
    let uses = body.operands(op).filter(|&operand| body.used_value(operand) == Some(value));
    let mut takers = uses.map(|operand| body.argument_stated_at(body.use_span(operand).start));
    match takers.next().flatten().filter(|_| takers.all(|taker| taker.is_some())) {
        Some(argument) => link_value(out.text("the phi "), body, argument),
        None => link_operation(out, body, op),
    }
}

fn link_value<'a>(out: &'a mut Markup, body: BodyRef, value: Value) -> &'a mut Markup {
    out.link(body.value_span(value).start, |label| label.code(&body.value_name(value)))
}

/// "a", "a and b", "a, b, c and 4 more"
fn list<T: Copy>(out: &mut Markup, items: &[T], write: impl Fn(&mut Markup, T)) {
    list_at_most(out, items, MAX_LISTED, write);
}

fn list_at_most<T: Copy>(out: &mut Markup, items: &[T], limit: usize, write: impl Fn(&mut Markup, T)) {
    for (index, &item) in items.iter().enumerate().take(limit) {
        if index > 0 {
            out.text(if index + 1 == items.len() { " and " } else { ", " });
        }
        write(out, item);
    }
    if items.len() > limit {
        out.text(" and ").number(items.len() - limit).text(" more");
    }
}

#[cfg(test)]
mod llvm_tests;
#[cfg(test)]
mod memory_tests;
#[cfg(test)]
mod name_tests;
#[cfg(test)]
mod tests;
