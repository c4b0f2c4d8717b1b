//! Says whether a value is live, and why.

use ir_analyzer_analysis::solver::UnwrittenUse;
use ir_analyzer_analysis::{Dataflow, Reason, Step};
use ir_analyzer_dialects::Effects;
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_ir::{BodyRef, Operation, Use, Value};

use super::{link_operation, link_value};
use crate::Markup;

/// A longer chain loses its middle.
const MAX_CHAIN_VALUES: usize = 5;

pub(super) fn describe(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, value: Value) {
    let facts = dataflow.body(body.id);
    // One name in a loop's header may define an argument of each of its regions. It is dead only if all of them are.
    let is_unused = !facts.is_live(value) && body.uses_of(value).is_empty();
    let weight = |&other: &Value| (facts.is_live(other), body.uses_of(other).len());
    let value = if is_unused { body.namesakes(value).into_iter().max_by_key(weight).unwrap_or(value) } else { value };
    match facts.dead_reason(&body, value) {
        Some(reason) => super::dead::describe(out, dataflow, body, value, reason),
        None => describe_live(out, dataflow, body, value),
    }
}

fn describe_live(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, value: Value) {
    out.strong("Live");
    let chain = if dataflow.body(body.id).is_analysed() { dataflow.explain(body.id, value) } else { Vec::new() };
    let Some((&last, earlier)) = chain.split_last() else {
        out.text(" by assumption: an error hides the structure of this code");
        return;
    };
    if matches!(last.reason, Reason::Unwritten(_, UnwrittenUse::OutsideExcerpt)) {
        out.text(" by assumption: the rest of the function is not in this dump");
        return;
    }
    let last_body = dataflow.document().body(last.body);
    link_operation(out.text(": needed by "), last_body, last.op);
    describe_end(out, dataflow, last_body, last);
    if earlier.is_empty() {
        return;
    }
    let link_step = |out: &mut Markup, step: &Step, is_last: bool| {
        let body = dataflow.document().body(step.body);
        link_value(out, body, step.value).text(" → ");
        if let Reason::Stored(operand, Some(loaded)) = step.reason {
            describe_way_through_memory(out, dataflow, body, operand, loaded);
        }
        // A bound or a condition does not become the result, so the operation between them is named.
        if is_last || matches!(step.reason, Reason::Controls(..) | Reason::Induction(..)) {
            let op = deciding_operation(dataflow, body, step);
            out.link(body.operation_span(op).start, |label| label.code(body.operation_name(op)));
            out.text(if is_last { "" } else { " → " });
        }
    };
    out.line_break();
    let shown = if earlier.len() < MAX_CHAIN_VALUES { earlier.len() } else { MAX_CHAIN_VALUES - 2 };
    earlier[..shown].iter().for_each(|step| link_step(out, step, false));
    if shown < earlier.len() {
        out.number(earlier.len() - shown).text(" more → ");
    }
    link_step(out, &last, true);
}

/// "stored on line 8, loaded on line 20 → "
fn describe_way_through_memory(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, operand: Use, loaded: Value) {
    let (store, memory) = (body.user(operand), dataflow.body(body.id).flow().memory());
    let is_stored = memory.is_some_and(|memory| memory.stored_operand(store) == Some(operand));
    let ends = [
        (if is_stored { "stored on line " } else { "used to write on line " }, body.operation_span(store).start, ", "),
        ("loaded on line ", body.value_span(loaded).start, " → "),
    ];
    for (words, start, after) in ends {
        out.link(start, |label| label.text(words).number(line_number(body.document, start))).text(after);
    }
}

/// The region operation that a step controls, or else the one that needs its value.
fn deciding_operation(dataflow: &Dataflow, body: BodyRef, step: &Step) -> Operation {
    match step.reason {
        Reason::Controls(operand, _) => dataflow.body(body.id).flow().steered_by(&body, operand),
        _ => step.op,
    }
}

/// Why the operation at the end of a chain counts.
fn describe_end(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, last: Step) {
    let function = body.owner().and_then(|(outer, op)| outer.symbol_name(op));
    match (last.reason, function) {
        (Reason::Returned(_), Some(name)) => out.text(", as a result of ").code(&body.interner().print_symbol(name)),
        (Reason::Returned(_) | Reason::Terminator(_), _) => out.text(", which passes it out of the region"),
        (Reason::Unwritten(_, UnwrittenUse::Yield), _) => out.text(", as what its region yields"),
        (Reason::Unwritten(_, UnwrittenUse::Register), _) => {
            out.text(", since a naked function may read it from a register")
        }
        (Reason::Unwritten(_, UnwrittenUse::OutsideExcerpt), _) => out,
        (Reason::Unwritten(_, UnwrittenUse::InnerSymbol), _) => out.text(", whose inner symbol other text may name"),
        (Reason::Stored(..), _) if dataflow.body(body.id).flow().memory().is_some_and(|it| it.is_write(last.op)) => {
            out.text(", which writes memory that is read later")
        }
        (Reason::Effect(_) | Reason::Stored(..), _) => out.text(effect_clause(body.signature(last.op).effects)),
        (Reason::Branch(_), _) => out.text(", to choose a branch"),
        (Reason::FixedCall(_), _) => out.text(", whose callee has a fixed signature"),
        (Reason::Controls(..) | Reason::Induction(..), _) => {
            let facts = dataflow.body(body.id);
            let op = deciding_operation(dataflow, body, &last);
            match facts.flow().effects_within(&body, op).find(|&inner| facts.is_reachable(body[inner].block)) {
                Some(inner) if inner == op => out.text(effect_clause(body.signature(op).effects)),
                Some(inner) => link_operation(out.text(", to run "), body, inner)
                    .text(effect_clause(body.signature(inner).effects)),
                None => out.text(", to decide whether its region runs"),
            }
        }
        (Reason::Computes(..) | Reason::Forwarded(..) | Reason::Argument(_) | Reason::ReturnedToCall(_), _) => out,
    };
}

fn effect_clause(effects: Effects) -> &'static str {
    if effects.contains(Effects::UNKNOWN) {
        ", whose effects are unknown"
    } else if effects.contains(Effects::FREE) {
        ", which frees memory"
    } else if effects.contains(Effects::WRITE) {
        ", which has side effects"
    } else {
        ", which may have effects"
    }
}
