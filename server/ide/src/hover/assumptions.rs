//! The assumptions of a function or call: those written on it, those that it inherits, and from where.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::assumptions::{Set, running_calls, written_on_callee};
use ir_analyzer_ir::{BodyRef, Operation};

use super::{link_operation, list};
use crate::Markup;

pub(super) fn describe(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, op: Operation) {
    let Some(held) = dataflow.assumptions().of(dataflow, body, op) else { return };
    if !held.written.is_empty() {
        strings(out.paragraph_break().strong("Assumptions written here"), &held.written);
    }
    if held.inherited.is_empty() {
        return;
    }
    if let Some(own) = body.region_at(op, 0).and_then(|region| body.nested_body(region)) {
        inherited(out, &held.inherited).text("every call: ");
        return list(out, &running_calls(dataflow, own), |out, (id, call)| {
            let caller = body.document.body(id);
            link_operation(out, caller, call);
            if let Some((outer, function)) = caller.owner() {
                link_function(out.text(" in "), outer, function);
            }
        });
    }
    let from_caller = &held.inherited & &dataflow.assumptions().of_body(body);
    if let Some((outer, caller)) = body.owner().filter(|_| !from_caller.is_empty()) {
        link_function(inherited(out, &from_caller).text("the caller "), outer, caller);
    }
    let from_callee = &held.inherited - &from_caller;
    if let Some((callee, _)) = written_on_callee(dataflow, body, op).filter(|_| !from_callee.is_empty()) {
        link_function(inherited(out, &from_callee).text("the callee "), body.document.body(callee.body), callee.op);
    }
}

fn inherited<'a>(out: &'a mut Markup, set: &Set) -> &'a mut Markup {
    strings(out.paragraph_break().strong("Assumptions inherited"), set).text(", from ")
}

fn strings<'a>(out: &'a mut Markup, set: &Set) -> &'a mut Markup {
    for (index, assumption) in set.iter().enumerate() {
        out.text(if index == 0 { ": " } else { ", " }).code(assumption);
    }
    out
}

fn link_function(out: &mut Markup, body: BodyRef, op: Operation) {
    let span = body.symbol_name_span(op);
    out.link(span.start, |label| label.code(&body.document.slice(span)));
}
