//! What the analyses find in LLVM IR.

mod calls;
mod edits;
mod globals;
mod intrinsics;
mod ranges;
mod values;

use expect_test::Expect;
use ir_analyzer_ir::{BodyRef, Value};

use crate::{Dataflow, DeadReason};

fn valid(text: &str) -> Dataflow {
    let document = ir_analyzer_llvm::parse(text);
    assert_eq!(document.diagnostics(), []);
    Dataflow::of(&document)
}

/// The constants and the ranges of valid text.
fn check_known(text: &str, expected: Expect) {
    expected.assert_eq(&known(&valid(text)));
}

/// The dead and the unreachable values of valid text. A `!` marks one whose operation must stay.
fn check_dead(text: &str, expected: Expect) {
    expected.assert_eq(&dead(&valid(text)));
}

fn known(dataflow: &Dataflow) -> String {
    list(dataflow, |body, value| {
        let facts = dataflow.body(body.id);
        match facts.constant(value) {
            Some(constant) => Some(format!("={}", constant.as_i64().map(|it| it.to_string()).or(constant.bits_hex())?)),
            None => facts.range(value).map(|bounds| format!("={}..{}", bounds.signed.0, bounds.signed.1)),
        }
    })
}

fn dead(dataflow: &Dataflow) -> String {
    list(dataflow, |body, value| {
        let facts = dataflow.body(body.id);
        let must_stay = body.defining_operation(value).is_some_and(|op| !facts.flow().is_erasable(op));
        let mark = match facts.dead_reason(&body, value)? {
            DeadReason::Unreachable => "(unreachable)",
            _ if must_stay => "!",
            _ => "",
        };
        Some(mark.to_owned())
    })
}

fn list(dataflow: &Dataflow, fact: impl Fn(BodyRef<'_>, Value) -> Option<String>) -> String {
    let written = super::values(dataflow.document()).into_iter().filter(|(body, value)| body[*value].mention.is_some());
    written.filter_map(|(body, value)| Some(body.value_name(value) + &fact(body, value)?)).collect::<Vec<_>>().join(" ")
}
