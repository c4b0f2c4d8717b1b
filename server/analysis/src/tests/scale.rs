//! Long inputs, on the small stack of a test's thread.

use super::programs::call_chain;
use super::valid;
use crate::Dataflow;

/// The constant of the last value of the last body, and the length of the chain from its first.
fn ends(dataflow: &Dataflow) -> (Option<i64>, usize) {
    let body = dataflow.document().bodies().next_back().unwrap();
    let constant = dataflow.body(body.id).constant(body.values().next_back().unwrap());
    (constant.and_then(|constant| constant.as_i64()), dataflow.chain(body.id, body.values().next().unwrap()).count())
}

#[test]
fn long_chain_of_blocks() {
    let count = 10_000;
    let mut text = "func.func @f() -> i32 {\n%c = arith.constant 3 : i32\ncf.br ^b0(%c : i32)\n".to_owned();
    for n in 0..count {
        text += &format!("^b{n}(%v{n}: i32):\ncf.br ^b{}(%v{n} : i32)\n", n + 1);
    }
    text += &format!("^b{count}(%last: i32):\nreturn %last : i32\n}}");
    assert_eq!(ends(&valid(&text)), (Some(3), count + 2));
}

#[test]
fn long_chain_of_calls() {
    assert_eq!(ends(&valid(&call_chain(5000))), (Some(7), 2 * 5000 + 1));
}

#[test]
fn long_chain_of_operations() {
    let count = 200_000;
    let mut text = "func.func @f() -> i32 {\n%v0 = arith.constant 1 : i32\n".to_owned();
    text.extend((0..count).map(|n| format!("%v{} = arith.addi %v{n}, %v0 : i32\n", n + 1)));
    text += &format!("return %v{count} : i32\n}}");
    let dataflow = valid(&text);
    let body = dataflow.document().bodies().next_back().unwrap();
    assert_eq!(ends(&dataflow).0, Some(count as i64 + 1));
    assert_eq!(dataflow.chain(body.id, body.values().nth(1).unwrap()).count(), count);
}

#[test]
fn long_cycle_in_a_graph_region() {
    let count = 20_000;
    let link = |n| format!("%v{n} = arith.addi %v{0}, %v{0} : i32\n", (n + 1) % count);
    let dataflow =
        valid(&format!("module {{\n{}\"t.use\"(%v0) : (i32) -> ()\n}}", (0..count).map(link).collect::<String>()));
    let body = dataflow.document().bodies().next_back().unwrap();
    let facts = dataflow.body(body.id);
    assert_eq!(body.values().filter(|&value| facts.is_live(value) && facts.constant(value).is_none()).count(), count);
}
