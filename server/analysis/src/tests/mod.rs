//! Tests of the analyses: MLIR in, facts out.

mod accesses;
mod assumptions;
mod calls;
mod constants;
mod doubt;
mod errors;
mod globals;
mod hooks;
mod incremental;
mod liveness;
mod llvm;
mod programs;
mod ranges;
mod reductions;
mod regions;
mod resources;
mod scale;

use expect_test::Expect;
use ir_analyzer_ir::{BodyRef, Document, Value};

use crate::{Dataflow, DataflowOptions, DeadReason};

fn valid(text: &str) -> Dataflow {
    let document = ir_analyzer_mlir::parse(text);
    assert_eq!(document.diagnostics(), []);
    Dataflow::of(&document)
}

fn run(document: &Document, previous: Option<&Dataflow>, options: DataflowOptions) -> Dataflow {
    Dataflow::run(document, previous, &options, &false.into()).unwrap()
}

/// Lists the computed constants, the dead and unreachable values, and the unused functions of valid text.
fn check(text: &str, expected: Expect) {
    expected.assert_eq(&summary(&valid(text)));
}

fn summary(dataflow: &Dataflow) -> String {
    let document = dataflow.document();
    let mut lists = ["constant:", "dead:", "unreachable:", "unused:"].map(String::from);
    for (body, value) in values(document) {
        let (facts, name) = (dataflow.body(body.id), body.value_name(value));
        let is_literal = body.defining_operation(value).is_some_and(|op| body.operation_name(op).ends_with("constant"));
        if let Some(constant) = facts.constant(value).filter(|_| !is_literal) {
            lists[0] += &format!(" {name}={}", constant.as_i64().unwrap());
        }
        match facts.dead_reason(&body, value) {
            Some(DeadReason::Unreachable) => lists[2] += &format!(" {name}"),
            Some(_) => lists[1] += &format!(" {name}"),
            None => {}
        }
    }
    for symbol in dataflow.unused_functions() {
        let name = document.body(symbol.body).symbol_name(symbol.op).unwrap();
        lists[3] += &format!(" @{}", document.interner().text(name));
    }
    lists.into_iter().filter(|list| !list.ends_with(':')).collect::<Vec<_>>().join("\n")
}

/// In the order of the text.
fn values(document: &Document) -> Vec<(BodyRef<'_>, Value)> {
    let mut all: Vec<_> = document.bodies().flat_map(|body| body.values().map(move |value| (body, value))).collect();
    all.sort_by_key(|&(body, value)| body.value_span(value).start);
    all
}

fn named<'a>(document: &'a Document, name: &str) -> (BodyRef<'a>, Value) {
    values(document).into_iter().find(|&(body, value)| body.value_name(value) == name).unwrap()
}
