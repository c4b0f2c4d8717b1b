//! Assumption sets, and their comparison with LLVM's.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use expect_test::expect;

use super::{run, valid};
use crate::assumptions::Set;
use crate::{Dataflow, DataflowOptions};

fn attributes(list: &str) -> String {
    format!(r#"{{passthrough = ["noinline", ["llvm.assume", "{list}"]]}}"#)
}

fn function(head: &str, list: &str, callees: &[&str]) -> String {
    let calls: String = callees.iter().map(|callee| format!("  llvm.call @{callee} : () -> ()\n")).collect();
    format!("llvm.func {head}() attributes {} {{\n{calls}  llvm.return\n}}\n", attributes(list))
}

/// Each function and call that inherits something.
fn inherited(dataflow: &Dataflow) -> String {
    let mut lines = Vec::new();
    for body in dataflow.document().bodies() {
        for op in body.operations() {
            let held = dataflow.assumptions().of(dataflow, body, op).unwrap_or_default();
            let name = body.symbol_name(op).map_or("  call", |name| body.interner().text(name));
            let line = (body.operation_span(op).start, format!("{name} {:?}\n", held.inherited));
            lines.extend(Some(line).filter(|_| !held.inherited.is_empty()));
        }
    }
    lines.sort();
    lines.into_iter().map(|(_, line)| line).collect()
}

#[test]
fn callee_holds_what_all_its_calls_hold() {
    let text = function("@one", "a,b", &["deep()"])
        + &function("@two", "a", &[&format!("deep() {}", attributes("b,c"))])
        + &function("internal @deep", "own", &["deep()", "open()"])
        + &function("@open", "", &[]);
    let dataflow = valid(&text);
    expect![[r#"
          call {"a", "b", "own"}
          call {"a", "own"}
        deep {"a", "b"}
          call {"a", "b", "own"}
          call {"a", "b", "own"}
    "#]]
    .assert_eq(&inherited(&dataflow));
    assert!(
        !inherited(&run(dataflow.document(), None, DataflowOptions { interprocedural: false, memory: true }))
            .contains("deep")
    );
}

#[test]
fn taken_address_and_closed_cycle_inherit_nothing() {
    let called = function("@main", "a", &["f()"]) + &function("internal @f", "", &[]);
    assert!(inherited(&valid(&called)).contains("f {"));
    let taken = called
        + "llvm.func @g() -> !llvm.ptr {\n%p = llvm.mlir.addressof @f : !llvm.ptr\nllvm.return %p : !llvm.ptr\n}";
    assert!(!inherited(&valid(&taken)).contains("f {"));
    let cycle = function("internal @f", "a", &["g()"]) + &function("internal @g", "b", &["f()"]);
    assert!(inherited(&valid(&cycle)).lines().all(|line| line.starts_with("  call")));
}

/// Calls hang on an unknown condition and each function has an effect, so that LLVM finds none of them dead.
fn random_graph(random: &mut fastrand::Rng, graph: usize) -> String {
    let (count, mut text) = (random.usize(3..9), String::new());
    let mut callees = vec![Vec::new(); count];
    (1..count).for_each(|callee| callees[random.usize(..callee)].push(callee));
    (0..random.usize(..count)).for_each(|_| callees[random.usize(..count)].push(random.usize(..count)));
    for (index, callees) in callees.iter().enumerate() {
        let linkage = if index == 0 { "" } else { ["", "internal", "internal", "private"][random.usize(..4)] };
        let list: Vec<&str> = ["a", "b", "c", "d"].into_iter().filter(|_| random.bool()).collect();
        let written =
            if list.is_empty() { String::new() } else { format!("attributes {}", attributes(&list.join(","))) };
        text += &format!("llvm.func {linkage} @g{graph}f{index}() {written} {{\n%c = llvm.call @coin() : () -> i1\n");
        if random.usize(..6) == 0 {
            text += &format!("%p = llvm.mlir.addressof @g{graph}f{} : !llvm.ptr\n", random.usize(..count));
            text += "llvm.call @keep(%p) : (!llvm.ptr) -> ()\n";
        }
        text += "llvm.cond_br %c, ^calls, ^end\n^calls:\n";
        text.extend(callees.iter().map(|callee| format!("llvm.call @g{graph}f{callee}() : () -> ()\n")));
        text += "llvm.br ^end\n^end:\nllvm.return\n}\n";
    }
    text
}

fn pipe(program: &str, arguments: &[&str], input: &str) -> String {
    let mut child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program} failed");
    String::from_utf8(output.stdout).unwrap()
}

fn sets_of_llvm(text: &str) -> BTreeMap<String, Set> {
    let output = pipe("opt-22", &["-passes=attributor", "-S"], &pipe("mlir-translate-22", &["--mlir-to-llvmir"], text));
    let group = |id: &str| output.lines().find(|line| line.starts_with(&format!("attributes {id} ")));
    let function = |line: &str| {
        let name = line.split(['@', '(']).nth(1).unwrap().to_owned();
        let attributes = line.split(' ').find(|word| word.starts_with('#')).and_then(group);
        let list = attributes.and_then(|line| line.split_once("\"llvm.assume\"=\"")?.1.split('"').next());
        (name, list.unwrap_or("").split_terminator(',').map(str::to_owned).collect())
    };
    output.lines().filter(|line| line.starts_with("define ")).map(function).collect()
}

#[test]
#[ignore = "needs MLIR 22"]
fn random_call_graphs_agree_with_the_attributor() {
    let (mut random, mut inheriting) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..4 {
        let graphs: String = (0..50).map(|graph| random_graph(&mut random, graph)).collect();
        let text = format!("llvm.func @coin() -> i1\nllvm.func @keep(!llvm.ptr)\n{graphs}");
        let dataflow = valid(&text);
        let mut ours = BTreeMap::new();
        for body in dataflow.document().bodies() {
            let name = body.owner().and_then(|(outer, op)| outer.symbol_name(op));
            ours.extend(name.map(|name| (body.interner().text(name).to_owned(), dataflow.assumptions().of_body(body))));
        }
        assert_eq!(ours, sets_of_llvm(&text));
        inheriting += dataflow.assumptions().inheriting_functions(&dataflow).len();
    }
    assert!(inheriting > 200, "only {inheriting} functions inherit");
}
