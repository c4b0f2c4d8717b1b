use expect_test::{Expect, expect};
use ir_analyzer_analysis::Dataflow;

use super::{Extent, Request, Steps, edits, simplified};
use crate::edit::TextEdit;

pub(super) fn simplify(text: &str) -> String {
    simplified(&Dataflow::of(&ir_analyzer_mlir::parse(text))).unwrap_or_else(|| text.to_owned())
}

/// Also expects that a second run changes nothing, and the same result with CRLF and from an editor's edits.
pub(super) fn check(text: &str, expected: Expect) {
    let result = simplify(text);
    expected.assert_eq(&format!("{}\n", result.trim()));
    assert_eq!(simplify(&result), result);
    assert_eq!(simplify(&text.replace('\n', "\r\n")), result.replace('\n', "\r\n"));
    let request = Request { steps: Steps::USUAL, extent: Extent::Everything };
    assert_eq!(TextEdit::apply_all(text, &edits(&Dataflow::of(&ir_analyzer_mlir::parse(text)), request)), result);
}

#[test]
fn plan_for_one_function_reads_only_that_and_its_callers() {
    let function =
        |n: usize| format!("func.func @f{n}() {{\n  call @f{}() : () -> ()\n  return\n}}\n", n.saturating_sub(1));
    let text = format!("module {{\n{}}}", String::from_iter((0..20).map(function)));
    let dataflow = Dataflow::of(&ir_analyzer_mlir::parse(&text));
    let span =
        ir_analyzer_syntax::Span::new(0, function(7).len() as u32 - 1).plus(text.find(&function(7)).unwrap() as u32);
    let request = Request { steps: Steps::all(), extent: Extent::Span(span) };
    let plan = super::Plan::new(&dataflow, &request, &[Steps::all()]);
    let name = |plan: &super::plan::BodyPlan| {
        let (outer, op) = plan.site.body.owner().unwrap();
        outer.document.slice(outer.symbol_name_span(op)).into_owned()
    };
    assert_eq!(Vec::from_iter(plan.bodies.iter().map(name)), ["@f7", "@f8"]);
}

#[test]
fn a_cancelled_run_does_no_round() {
    let dataflow =
        Dataflow::of(&ir_analyzer_mlir::parse("func.func @f() {\n  %a = arith.constant 1 : i8\n  return\n}"));
    let request = Request { steps: Steps::all(), extent: Extent::Everything };
    let count = |is_cancelled: bool| super::edits_until(&dataflow, request.clone(), &is_cancelled.into()).len();
    assert_eq!([count(false), count(true)], [1, 0]);
}

#[test]
fn a_taken_region_is_inlined_without_a_clash_of_names() {
    check(
        r#"
func.func @f(%x: i32, %p: i1) -> i32 {
  %yes = arith.constant true
  %r = scf.if %yes -> i32 { // why
    %0 = arith.muli %x, %x : i32
    %zero = arith.constant 0 : i32
    %same = arith.addi %0, %zero : i32
    scf.yield %same : i32
  } else {
    scf.yield %x : i32
  }
  %0 = arith.subi %r, %x : i32
  return %0 : i32
}"#,
        expect![[r#"
            func.func @f(%x: i32, %p: i1) -> i32 {
              // why
              %v0 = arith.muli %x, %x : i32
              %0 = arith.subi %v0, %x : i32
              return %0 : i32
            }
        "#]],
    );
}

#[test]
fn dead_loop_values_go_and_their_group_is_renumbered() {
    check(
        r#"
func.func @f(%x: i32, %n: i32) -> (i32, i32) {
  %r:3 = scf.for %i = %x to %n step %n iter_args(%junk = %x, %a = %x, %b = %n) -> (i32, i32, i32) : i32 {
    %more = arith.addi %junk, %i : i32
    scf.yield %more, %b, %a : i32, i32, i32
  }
  %idle = scf.while (%v = %x) : (i32) -> i32 {
    %go = "t.ask"() : () -> i1
    scf.condition(%go) %v : i32
  } do {
  ^bb0(%w: i32):
    scf.yield %w : i32
  }
  return %r#1, %r#2 : i32, i32
}"#,
        expect![[r#"
            func.func @f(%x: i32, %n: i32) -> (i32, i32) {
              %r:2 = scf.for %i = %x to %n step %n iter_args(%a = %x, %b = %n) -> (i32, i32) : i32 {
                scf.yield %b, %a : i32, i32
              }
              scf.while : () -> () {
                %go = "t.ask"() : () -> i1
                scf.condition(%go)
              } do {
              ^bb0:
                scf.yield
              }
              return %r#0, %r#1 : i32, i32
            }
        "#]],
    );
}

#[test]
fn only_a_private_signature_changes() {
    check(
        r#"
func.func private @g(%unread: i8 {llvm.noundef}, %a: i8, %k: i8) -> (i8, i8) {
  %s = arith.muli %k, %a : i8
  return %a, %s : i8, i8
}
func.func @f(%x: i8, %unread: i8) -> i8 {
  %three = arith.constant 3 : i8
  %first, %second = call @g(%x, %x, %three) : (i8, i8, i8) -> (i8, i8)
  return %second : i8
}"#,
        expect![[r#"
            func.func private @g(%a: i8) -> (i8) {
              %k = arith.constant 3 : i8
              %s = arith.muli %a, %k : i8
              return %s : i8
            }
            func.func @f(%x: i8, %unread: i8) -> i8 {
              %second = call @g(%x) : (i8) -> (i8)
              return %second : i8
            }
        "#]],
    );
}

#[test]
fn generic_lists_keep_their_counts() {
    check(
        r#"
"func.func"() <{function_type = (i1, i8) -> i8, sym_name = "g", sym_visibility = "private", arg_attrs = [{}, {llvm.noundef}]}> ({
^bb0(%p: i1, %x: i8):
  "cf.cond_br"(%p, %x, %x)[^a, ^a] <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (i1, i8, i8) -> ()
^a(%y: i8):
  "toy.act"() : () -> ()
  "func.return"(%y) : (i8) -> ()
}) : () -> ()
func.func @f(%p: i1, %x: i8) {
  %r = "func.call"(%p, %x) <{callee = @g}> : (i1, i8) -> i8
  return
}"#,
        expect![[r#"
            "func.func"() <{function_type = (i1) -> (), sym_name = "g", sym_visibility = "private", arg_attrs = [{}]}> ({
            ^bb0(%p: i1):
              "cf.cond_br"(%p)[^a, ^a] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
            ^a:
              "toy.act"() : () -> ()
              "func.return"() : () -> ()
            }) : () -> ()
            func.func @f(%p: i1, %x: i8) {
              "func.call"(%p) <{callee = @g}> : (i1) -> ()
              return
            }
        "#]],
    );
}

#[test]
fn a_constant_switch_becomes_a_jump() {
    check(
        r#"
llvm.func @f(%x: i32) -> i32 {
  %two = llvm.mlir.constant(2 : i32) : i32
  llvm.switch %two : i32, ^other [
    2: ^end(%x, %two : i32, i32)
  ]
^other:
  llvm.return %two : i32
^end(%y: i32, %z: i32):
  llvm.return %y : i32
}"#,
        expect![[r#"
            llvm.func @f(%x: i32) -> i32 {
              llvm.br ^end(%x : i32)
            ^end(%y: i32):
              llvm.return %y : i32
            }
        "#]],
    );
}

#[test]
fn duplicate_constants_meet_at_the_top() {
    check(
        r#"
func.func @f(%p: i1) {
  scf.if %p {
    %c = arith.constant 4 : i8 loc("a":1:1)
    "t.use"(%c) : (i8) -> ()
  } else {
    %two = arith.constant 2 : i8
    %c = arith.addi %two, %two : i8
    "t.use"(%c) : (i8) -> ()
  }
  return
}"#,
        expect![[r#"
            func.func @f(%p: i1) {
              %c = arith.constant 4 : i8 loc("a":1:1)
              scf.if %p {
                "t.use"(%c) : (i8) -> ()
              } else {
                "t.use"(%c) : (i8) -> ()
              }
              return
            }
        "#]],
    );
}

#[test]
fn a_use_that_is_read_by_shape_keeps_its_name() {
    let text = "func.func @f(%x: i8) {\n  %y = arith.andi %x, %x : i8\n  acme.use %y : i8\n  return\n}";
    assert_eq!(simplify(text), text);
}

#[test]
fn a_section_with_an_error_stays() {
    let good = "func.func @f() {\n  %dead = arith.constant 1 : i8\n  return\n}\n";
    let bad = format!("{good}func.func @g() {{\n  return %missing : i8\n}}\n// -----\n");
    assert_eq!(simplify(&format!("{bad}{good}")), format!("{bad}func.func @f() {{\n  return\n}}\n"));
}

#[test]
fn a_function_with_a_c_interface_keeps_its_signature() {
    let text = "func.func private @g(%unread: i8) attributes {llvm.emit_c_interface} {\n  \"toy.act\"() : () -> ()\n  return\n}
func.func @f(%x: i8) {\n  call @g(%x) : (i8) -> ()\n  return\n}";
    assert_eq!(simplify(text), text);
    assert!(!simplify(&text.replace("llvm.emit_c_interface", "no_inline")).contains("%unread"));
}

#[test]
fn a_constant_does_not_move_into_a_block_of_fixed_form() {
    let text = "
spirv.module Logical GLSL450 {
  spirv.func @f(%p: i1, %to: !spirv.ptr<i32, Function>) \"None\" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      %a = spirv.Constant 1 : i32
      spirv.Store \"Function\" %to, %a : i32
      spirv.BranchConditional %p, ^continue, ^merge
    ^continue:
      %b = spirv.Constant 1 : i32
      spirv.Store \"Function\" %to, %b : i32
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}";
    assert!(simplify(text).contains("spirv.mlir.loop {\n      spirv.Branch ^header"));
}

#[test]
fn a_dispatch_region_keeps_its_code_and_its_results() {
    let text = "util.func @f(%t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %r:2 = flow.dispatch.region -> (tensor<?xf32>{%n}, tensor<?xf32>{%n}) {
    %zero = arith.constant 0.0 : f32
    %filled = linalg.fill ins(%zero : f32) outs(%t : tensor<?xf32>) -> tensor<?xf32>
    flow.return %t, %filled : tensor<?xf32>, tensor<?xf32>
  }
  util.return %r#1 : tensor<?xf32>
}";
    assert_eq!(simplify(text), text);
}

#[test]
fn a_torch_loop_loses_what_it_carries_for_nothing() {
    check(
        "
func.func @f(%n: !torch.int, %go: !torch.bool) -> !torch.int {
  %a, %b = torch.prim.Loop %n, %go, init(%n, %n) {
  ^bb0(%i: !torch.int, %x: !torch.int, %y: !torch.int):
    %next = torch.aten.add.int %x, %i : !torch.int, !torch.int -> !torch.int
    %other = torch.aten.mul.int %y, %y : !torch.int, !torch.int -> !torch.int
    torch.prim.Loop.condition %go, iter(%next, %other : !torch.int, !torch.int)
  } : (!torch.int, !torch.bool, !torch.int, !torch.int) -> (!torch.int, !torch.int)
  return %a : !torch.int
}",
        expect![[r#"
            func.func @f(%n: !torch.int, %go: !torch.bool) -> !torch.int {
              %a = torch.prim.Loop %n, %go, init(%n) {
              ^bb0(%i: !torch.int, %x: !torch.int):
                %next = torch.aten.add.int %x, %i : !torch.int, !torch.int -> !torch.int
                torch.prim.Loop.condition %go, iter(%next : !torch.int)
              } : (!torch.int, !torch.bool, !torch.int) -> (!torch.int)
              return %a : !torch.int
            }
        "#]],
    );
}
