//! Whatever is faded has a fix, or its hover says why it has to stay.

use expect_test::{Expect, expect};
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ide::actions::actions;
use ir_analyzer_ide::{HoverSubject, diagnostics};
use ir_analyzer_syntax::Span;

/// For each faded place, its line and the title of its fix, or else the obstacle that its hover names.
fn outcomes(text: &str) -> String {
    let document = ir_analyzer_mlir::parse(text);
    let dataflow = Dataflow::of(&document);
    let mut listed = String::new();
    for hint in diagnostics::all(&dataflow).into_iter().filter(|hint| hint.is_unnecessary) {
        let offset = hint.span.start;
        let offered = actions(&document, &dataflow, Span::empty_at(offset));
        let fix = offered.into_iter().find(|action| action.fixes == Some(hint.code)).map(|action| action.title);
        let obstacle = || {
            let hover = HoverSubject::at(&document, offset)?.describe(&dataflow).to_plain_text();
            hover.lines().find(|line| line.starts_with("It cannot be removed")).map(str::to_owned)
        };
        let outcome = fix.or_else(obstacle).unwrap_or_else(|| "UNEXPLAINED".to_owned());
        listed += &format!("{}: {outcome}\n", document.text().byte_to_line(offset as usize));
    }
    listed
}

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&outcomes(text));
}

#[test]
fn values_and_blocks() {
    check(
        r#"
func.func @f(%spare: i8, %a: i8, %n: index) -> i8 {
  %square = arith.muli %a, %a : i8
  %noisy = "my.effect"() : () -> i8
  %low, %high = arith.mului_extended %a, %a : i8
  %sum = scf.for %i = %n to %n step %n iter_args(%carried = %a) -> i8 {
    vector.print %i : index
    scf.yield %carried : i8
  }
  return %high : i8
^lost:
  return %a : i8
}"#,
        expect![[r#"
            1: It cannot be removed: callers that are not in this text may rely on the signature
            2: Remove dead %square
            3: It cannot be removed: my.effect may have effects
            4: It cannot be removed: arith.mului_extended also gives a live result
            5: Remove dead %sum
            5: Remove dead %carried
            10: Remove dead blocks
        "#]],
    );
}

#[test]
fn unused_function_stays_if_its_module_would_lose_its_block() {
    check(
        "module {\n  func.func private @f()\n}",
        expect![[r#"
        1: Remove dead function @f
    "#]],
    );
    check(
        "\"builtin.module\"() ({\n  func.func private @f()\n}) : () -> ()",
        expect![[r#"
        1: It cannot be removed: the block around it may not be empty
    "#]],
    );
}

#[test]
fn dead_result_of_a_reduction() {
    check(
        r#"
func.func @f(%a: i8) -> i8 {
  %kept, %idle = affine.parallel (%i) = (0) to (9) reduce ("addi", "addi") -> (i8, i8) {
    %square = arith.muli %a, %a : i8
    affine.yield %a, %square : i8, i8
  }
  return %kept : i8
}"#,
        expect![[r#"
            2: It cannot be removed: affine.parallel also gives a live result
            3: It cannot be removed: that would change an operation whose text or attributes we do not fully know, or that needs it
        "#]],
    );
}

#[test]
fn stores_and_buffers() {
    check(
        r#"
func.func @f(%a: i8) {
  %square = arith.muli %a, %a : i8
  %idle = memref.alloc() : memref<i8>
  memref.store %square, %idle[] : memref<i8>
  memref.dealloc %idle : memref<i8>
  vector.print %a : i8
  return
}
func.func @g(%a: i8) {
  %cell = memref.alloca() : memref<i8>
  memref.store %a, %cell[] : memref<i8>
  %got = memref.load %cell[] : memref<i8>
  %sum = scf.execute_region -> i8 {
    vector.print %a : i8
    scf.yield %got : i8
  } {my.places = [0]}
  return
}"#,
        expect![[r#"
            2: Remove dead %square and its dead user
            3: Remove dead %idle and 2 dead users
            4: Remove dead store
            5: Remove dead buffer %idle
            10: It cannot be removed: that would change an operation whose text or attributes we do not fully know, or that needs it
            11: It cannot be removed: dead code that has to stay uses this memory
            12: It cannot be removed: that would change an operation whose text or attributes we do not fully know, or that needs it
            13: It cannot be removed: scf.execute_region may have effects
        "#]],
    );
}
