//! The part of the `undefined-behavior` notice that is about memory.
//!
//! Compilers load unwritten memory on purpose: to set one bit field of a word, or to move a structure with its padding. Such a
//! value does no harm until something looks at it, so these loads get no notice.

use ir_analyzer_analysis::memory::Mistake;
use ir_analyzer_dialects::Computation;
use ir_analyzer_ir::{BodyRef, Operation, Use};
use ir_analyzer_syntax::{Span, TypeData};

use super::{Anchor, Scope, short_name};

pub(super) fn find(scope @ Scope { body, facts, .. }: Scope, report: &mut dyn FnMut(Anchor)) {
    for &(op, mistake) in facts.flow().memory().map_or(&[][..], |memory| memory.mistakes()) {
        let is_harmless = || match mistake {
            Mistake::NeverWritten => !is_looked_at(scope, op),
            Mistake::DoubleFree { .. } => frees_null(body, op),
            Mistake::UseAfterFree { .. } | Mistake::ReturnsStackAddress { .. } => false,
        };
        let has_other_notice = facts.undefined_behavior().binary_search_by_key(&op, |&(op, _)| op).is_ok();
        if facts.is_reachable(body[op].block) && !has_other_notice && !is_harmless() {
            report(Anchor::Mistake(op));
        }
    }
}

pub(super) fn message(scope: Scope, op: Operation) -> String {
    match mistake_of(scope, op) {
        Mistake::NeverWritten => "reads memory that nothing wrote".to_owned(),
        Mistake::UseAfterFree { .. } => "uses memory that is already freed".to_owned(),
        Mistake::DoubleFree { .. } => "frees memory that is already freed".to_owned(),
        Mistake::ReturnsStackAddress { allocation } => {
            let buffer = scope.body.results(allocation).next().expect("it gives the address");
            format!("returns the address of `{}`, which ends with this function", short_name(scope.body, buffer))
        }
    }
}

pub(super) fn related(scope @ Scope { body, facts, .. }: Scope, op: Operation) -> Option<(Span, String)> {
    let (other, words) = match mistake_of(scope, op) {
        Mistake::NeverWritten => (body.defining_operation(facts.flow().memory()?.buffer_of(op)?)?, "allocated here"),
        Mistake::UseAfterFree { free } => (free, "freed here"),
        Mistake::DoubleFree { first } => (first, "first freed here"),
        Mistake::ReturnsStackAddress { allocation } => (allocation, "allocated on the stack here"),
    };
    Some((body.header_span(other), words.to_owned()))
}

fn mistake_of(scope: Scope, op: Operation) -> Mistake {
    let all = scope.facts.flow().memory().expect("it has a mistake").mistakes();
    all[all.partition_point(|&(other, _)| other < op)].1
}

fn frees_null(body: BodyRef, free: Operation) -> bool {
    let source = body.operand(free, 0).and_then(|pointer| body.defining_operation(pointer));
    source.is_some_and(|op| body.operands(op).is_empty() && body.signature(op).effects.is_empty())
}

/// Whether the result of `load` is live, and is more than carried along.
fn is_looked_at(Scope { body, facts, .. }: Scope, load: Operation) -> bool {
    let (flow, Some(memory)) = (facts.flow(), facts.flow().memory()) else { return false };
    let Some(result) = body.results(load).next().filter(|&result| facts.is_live(result)) else { return false };
    // A memref has neither padding nor bit fields.
    let is_memref =
        |buffer: ir_analyzer_ir::Value| matches!(body.interner().type_data(body[buffer].ty), TypeData::MemRef { .. });
    let only_carries = |operand: Use| {
        let user = body.user(operand);
        memory.stored_operand(user) == Some(operand)
            || matches!(body.signature(user).computation(), Some(Computation::And))
            || CARRIERS.contains(&body.operation_name(user).trim_start_matches("llvm."))
    };
    memory.buffer_of(load).is_some_and(is_memref) || !flow.real_uses(&body, result).all(only_carries)
}

const CARRIERS: [&str; 4] = ["freeze", "insertelement", "insertvalue", "shufflevector"];
