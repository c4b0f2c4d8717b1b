mod calls;
mod certainty;
mod llvm;
mod memory;
mod options;
mod values;

use std::collections::BTreeSet;

use expect_test::{Expect, expect};
use ir_analyzer_ir::Document;

use super::Direction::{Backward, Forward};
use super::Mode::{Dependence, UseDef};
use super::{Direction, Mode, Root, SliceOptions, slice};
use crate::Dataflow;

/// The lines of the slice of the value `name`, in its order.
fn lines(document: &Document, name: &str, direction: Direction, mode: Mode) -> Vec<usize> {
    lines_with(document, name, &SliceOptions { direction, mode, include_root: true, ..SliceOptions::default() })
}

fn lines_with(document: &Document, name: &str, options: &SliceOptions) -> Vec<usize> {
    let mut values = document.bodies().flat_map(|body| body.values().map(move |value| (body, value)));
    let (body, value) = values.find(|&(body, value)| body.value_name(value) == name).unwrap();
    slice(&Dataflow::of(document), Root::Value(body.id, value), options)
        .iter()
        .map(|member| document.text().byte_to_line(member.span(document).start as usize))
        .collect()
}

/// Lines count from the first line of MLIR, which is 1.
fn check(text: &str, name: &str, direction: Direction, expected: Expect) {
    let document = ir_analyzer_mlir::parse(text);
    assert_eq!(document.diagnostics(), []);
    let [use_def, dependence] = [UseDef, Dependence].map(|mode| lines(&document, name, direction, mode));
    expected.assert_eq(&format!("use-def {use_def:?}, dependence {dependence:?}"));
}

/// The lines of the dependence slice, sorted.
fn dependences(text: &str, name: &str, direction: Direction) -> Vec<usize> {
    let document = ir_analyzer_mlir::parse(text);
    assert_eq!(document.diagnostics(), []);
    let mut found = lines(&document, name, direction, Dependence);
    found.sort_unstable();
    found
}

#[test]
fn a_name_in_a_header_has_the_users_of_all_regions() {
    let text = "
func.func @f(%x: tensor<i8>, %go: tensor<i1>) {
  %r = stablehlo.while(%carried = %x) : tensor<i8> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %next = stablehlo.add %carried, %carried : tensor<i8>
    stablehlo.return %next : tensor<i8>
  }
  return
}";
    for mode in [UseDef, Dependence] {
        assert!(lines(&ir_analyzer_mlir::parse(text), "%carried", Forward, mode).contains(&5));
    }
}

const LOOP: &str = r#"
func.func @f(%n: index, %x: i32) -> (i32, i32) {
  %step = arith.constant 1 : index
  %a0 = arith.constant 0 : i32
  %b0 = arith.constant 1 : i32
  %k = arith.muli %x, %x : i32
  %a, %b = scf.for %i = %step to %n step %step iter_args(%p = %a0, %q = %b0) -> (i32, i32) {
    %p1 = arith.addi %p, %k : i32
    %q1 = arith.addi %q, %q : i32
    scf.yield %p1, %q1 : i32, i32
  }
  %a2 = arith.addi %a, %a : i32
  %b2 = arith.addi %b, %b : i32
  return %a2, %b2 : i32, i32
}"#;

#[test]
fn one_carried_value_does_not_pull_in_the_others() {
    check(LOOP, "%a2", Backward, expect!["use-def [2, 3, 4, 5, 6, 11], dependence [2, 3, 5, 6, 7, 9, 11]"]);
    check(LOOP, "%b0", Forward, expect!["use-def [4, 6, 7, 8, 9, 11, 12, 13], dependence [4, 6, 8, 9, 12, 13]"]);
    check(LOOP, "%q", Backward, expect!["use-def [], dependence [2, 4, 6, 8, 9]"]);
}

#[test]
fn a_barrier_hands_on_each_value_apart() {
    let text = "
func.func @f(%x: tensor<f32>) {
  %a = stablehlo.negate %x : tensor<f32>
  %b = stablehlo.abs %x : tensor<f32>
  %r:2 = stablehlo.optimization_barrier %a, %b : tensor<f32>, tensor<f32>
  return
}";
    check(text, "%r#1", Backward, expect!["use-def [2, 3, 4], dependence [3, 4]"]);
}

#[test]
fn a_bound_affects_all_that_the_loop_does() {
    check(LOOP, "%n", Forward, expect!["use-def [6, 7, 8, 9, 11, 12, 13], dependence [6, 7, 8, 9, 11, 12, 13]"]);
    check(LOOP, "%i", Backward, expect!["use-def [], dependence [2, 6]"]);
}

#[test]
fn a_while_loops_condition_decides_its_results() {
    let text = r#"
func.func @f(%x: i32, %y: i32) -> i32 {
  %limit = arith.constant 9 : i32
  %r:2 = scf.while (%i = %x, %s = %y) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %i, %limit : i32
    scf.condition(%more) %i, %s : i32, i32
  } do {
  ^body(%j: i32, %t: i32):
    %j1 = arith.addi %j, %j : i32
    %t1 = arith.muli %t, %t : i32
    scf.yield %j1, %t1 : i32, i32
  }
  return %r#1 : i32
}"#;
    check(text, "%r#1", Backward, expect!["use-def [2, 3], dependence [2, 3, 4, 5, 8, 9, 10]"]);
    check(text, "%r#0", Backward, expect!["use-def [2, 3], dependence [2, 3, 4, 5, 8, 10]"]);
}

#[test]
fn a_condition_reaches_what_it_decides_and_no_further() {
    let text = r#"
func.func @f(%x: i32) -> i32 {
  %c = arith.trunci %x : i32 to i1
  cf.cond_br %c, ^then, ^join(%x : i32)
^join(%m: i32):
  %apart = arith.muli %x, %x : i32
  %sum = arith.addi %m, %apart : i32
  return %sum : i32
^then:
  %one = arith.constant 1 : i32
  cf.br ^join(%one : i32)
}"#;
    check(text, "%c", Forward, expect!["use-def [2, 3], dependence [2, 3, 9, 10, 6, 7]"]);
    check(text, "%apart", Backward, expect!["use-def [5], dependence [5]"]);
    check(text, "%sum", Backward, expect!["use-def [5, 6], dependence [2, 3, 9, 10, 5, 6]"]);
}

#[test]
fn an_unknown_region_may_pass_on_all_that_it_yields_or_does() {
    let text = r#"
func.func @f(%x: i32) -> i32 {
  %k = arith.muli %x, %x : i32
  %r = "t.map"(%x) ({
  ^body(%item: i32):
    %idle = arith.subi %item, %item : i32
    "t.log"(%k) : (i32) -> ()
    "t.yield"(%item) : (i32) -> ()
  }) : (i32) -> i32
  return %r : i32
}"#;
    check(text, "%r", Backward, expect!["use-def [2, 3], dependence [2, 3, 6, 7]"]);
}

#[test]
fn a_graph_region_is_sorted_by_its_uses_and_its_cycles_end() {
    let text = r#"
%out = "t.buffer"(%b) : (i8) -> i8
%b = "t.buffer"(%a) : (i8) -> i8
%a = "t.source"() : () -> i8
%ring = "t.register"(%ring, %out) : (i8, i8) -> i8"#;
    check(text, "%ring", Backward, expect!["use-def [3, 2, 1, 4], dependence [3, 2, 1, 4]"]);
    check(text, "%a", Forward, expect!["use-def [3, 2, 1, 4], dependence [3, 2, 1, 4]"]);
}

#[test]
fn a_long_chain_needs_no_stack() {
    const LENGTH: usize = 200_000;
    let link = |n: usize| format!("%v{} = arith.addi %v{n}, %v{n} : i32\n", n + 1);
    let document = ir_analyzer_mlir::parse(&format!(
        "func.func @f(%v0: i32) {{\n{}return\n}}",
        (0..LENGTH).map(link).collect::<String>()
    ));
    for mode in [UseDef, Dependence] {
        assert!(lines(&document, "%v0", Forward, mode).into_iter().eq(1..=LENGTH));
        assert!(lines(&document, &format!("%v{LENGTH}"), Backward, mode).into_iter().eq(1..=LENGTH));
    }
}

#[test]
fn a_long_cycle_needs_no_stack() {
    const LENGTH: usize = 30_000;
    let link = |n: usize| format!("%v{n} = \"t.register\"(%v{}) : (i8) -> i8\n", (n + 1) % LENGTH);
    let document = ir_analyzer_mlir::parse(&(0..LENGTH).map(link).collect::<String>());
    for (mode, direction) in [(UseDef, Forward), (UseDef, Backward), (Dependence, Forward), (Dependence, Backward)] {
        assert_eq!(lines(&document, "%v0", direction, mode).len(), LENGTH);
    }
}

/// Whether a path leads from `from` to the last block without passing `avoided`.
fn escapes(successors: &[[usize; 2]], from: usize, avoided: usize) -> bool {
    let (mut seen, mut pending) = (BTreeSet::from([avoided]), vec![from]);
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            let Some(targets) = successors.get(block) else { return true };
            pending.extend(targets);
        }
    }
    false
}

#[test]
fn control_dependence_meets_its_definition_on_random_graphs() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let count = random.usize(2..10);
        let successors: Vec<[usize; 2]> =
            (0..count).map(|block| [random.usize(block + 1..=count.min(block + 2)), random.usize(1..=count)]).collect();
        let arguments: Vec<String> = (0..count).map(|block| format!("%c{block}: i1")).collect();
        let mut text = format!("func.func @f({}) {{ ", arguments.join(", "));
        for (block, [left, right]) in successors.iter().enumerate() {
            text += &format!("cf.cond_br %c{block}, ^b{left}, ^b{right}\n^b{}: ", block + 1);
        }
        let document = ir_analyzer_mlir::parse(&format!("{text}return }}"));
        let decides = |branch: usize, block: usize| {
            let is_certain = |&next: &usize| !escapes(&successors, next, block);
            successors[branch].iter().any(is_certain) && !successors[branch].iter().all(is_certain)
        };
        for branch in 0..count {
            let (mut expected, mut pending) = (BTreeSet::from([branch]), vec![branch]);
            while let Some(from) = pending.pop() {
                pending.extend((0..count).filter(|&block| decides(from, block) && expected.insert(block)));
            }
            let found: BTreeSet<usize> =
                lines(&document, &format!("%c{branch}"), Forward, Dependence).into_iter().collect();
            assert_eq!(found, expected, "%c{branch} in\n{text}");
        }
    }
}
