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
