//! With `mlir-opt-22` installed, `cargo test -- --ignored` also has it verify what the actions produce.

use std::io::Write;
use std::process::{Command, Stdio};

use expect_test::{Expect, expect};
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_syntax::Span;

use super::{actions, foldable_operations};

/// The title of the action at `$0` that starts with `prefix`, and the text after it.
fn apply(fixture: &str, prefix: &str) -> Option<(String, String)> {
    let (before, after) = fixture.split_once("$0").unwrap();
    let text = format!("{before}{after}");
    let document = ir_analyzer_mlir::parse(&text);
    let dataflow = Dataflow::of(&document);
    let listed = actions(&document, &dataflow, Span::empty_at(before.len() as u32));
    let action = listed.into_iter().find(|action| action.title.starts_with(prefix))?;
    let result = TextEdit::apply_all(&text, &action.edits(&document, &dataflow));
    assert_eq!(ir_analyzer_mlir::parse(&result).diagnostics().len(), document.diagnostics().len(), "{result}");
    Some((action.title, result))
}

/// Expects the title and the changed lines, and the same result with CRLF line ends.
pub(super) fn check(prefix: &str, fixture: &str, expected: Expect) {
    let Some((title, result)) = apply(fixture, prefix) else { return expected.assert_eq("not offered") };
    assert_eq!(apply(&fixture.replace('\n', "\r\n"), prefix).unwrap().1, result.replace('\n', "\r\n"));
    expected.assert_eq(&format!("{title}\n{}", changed_lines(&fixture.replace("$0", ""), &result)));
}

pub(super) fn changed_lines(original: &str, result: &str) -> String {
    let only_in = |text: &str, other: &str, sign: char| -> String {
        let lines = text.lines().filter(|line| !other.lines().any(|same| same == *line));
        lines.map(|line| format!("{sign}{line}\n")).collect()
    };
    only_in(original, result, '-') + &only_in(result, original, '+')
}

const SAMPLE: &str = r#"
!word = i32
func.func private @noisy() -> i32 {
  "t.log"() : () -> ()
  %five = arith.constant 5 : i32
  return %five : i32
}
func.func @f(%x: i32, %flag: i1, %unused: i32) {
  %six = arith.constant 6 : i32
  %n = index.constant 3
  %half = arith.constant 0.5 : f16
  %product = arith.muli %six, // left
                        %six : !word  loc("a.py":1:2) // right
  %less = index.cmp ult(%n, %n)
  %sum = llvm.add %six, %six : i32
  %zero = arith.subf %half, %half : f16
  %nan = arith.divf %zero, %zero : f16
  %0 = func.call @noisy() : () -> i32 loc("b.py":3:4)
  %wide:2 = arith.mului_extended %six, %six : i32
  %picked = scf.if %flag -> i32 {
    scf.yield %six : i32
  } else {
    scf.yield %six : i32
  }
  %open = arith.addi %x, %six : i32
  "t.use"(%product, %less, %sum, %nan, %0) : (i32, i1, i32, f16, i32) -> ()
  "t.use"(%wide, %wide#1, %picked, %open) : (i32, i32, i32, i32) -> ()
  %root = arith.muli %x, %x : i32 // why
  %leaf = arith.addi %root, %x : i32  %twig = arith.xori %leaf, %x : i32
  %fed = arith.subi %x, %six : i32
  %idle = scf.if %flag -> i32 {
    scf.yield %fed : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %flag {
    %lone = arith.ori %x, %six : i32
  }
  "t.scope"() ({
    %only = arith.andi %x, %six : i32
  }) : () -> ()
  %passed = arith.shli %x, %six : i32
  cf.br ^end(%passed : i32)
^end(%ignored: i32):
  return
}
"#;

/// The sample, with the cursor at the definition that starts with `start`.
fn at(start: &str) -> String {
    SAMPLE.replacen(&format!(" {start}"), &format!(" $0{start}"), 1)
}

#[test]
fn a_fold_keeps_name_alias_comments_and_location() {
    check(
        "Fold",
        &at("%product ="),
        expect![[r#"
        Fold constant %product to 36
        -  %product = arith.muli %six, // left
        -                        %six : !word  loc("a.py":1:2) // right
        +  // left
        +  %product = arith.constant 36 : !word  loc("a.py":1:2) // right
    "#]],
    );
}

#[test]
fn a_constant_comes_from_the_operations_own_family() {
    check(
        "Fold",
        &at("%less ="),
        expect![[r#"
        Fold constant %less to false
        -  %less = index.cmp ult(%n, %n)
        +  %less = index.bool.constant false
    "#]],
    );
    check(
        "Fold",
        &at("%sum ="),
        expect![[r#"
        Fold constant %sum to 12
        -  %sum = llvm.add %six, %six : i32
        +  %sum = llvm.mlir.constant(12 : i32) : i32
    "#]],
    );
    check(
        "Fold",
        &at("%nan ="),
        expect![[r#"
        Fold constant %nan to NaN
        -  %nan = arith.divf %zero, %zero : f16
        +  %nan = arith.constant 0x7E00 : f16
    "#]],
    );
    check(
        "Fold",
        &at("%picked ="),
        expect![[r#"
        Fold constant %picked to 6
        -  %picked = scf.if %flag -> i32 {
        -    scf.yield %six : i32
        -    scf.yield %six : i32
        +  %picked = arith.constant 6 : i32
    "#]],
    );
}

#[test]
fn an_operation_with_effects_or_other_results_stays() {
    check(
        "Fold",
        &at("%0 ="),
        expect![[r#"
        Fold constant %0 to 5
        -  %0 = func.call @noisy() : () -> i32 loc("b.py":3:4)
        +  %0 = arith.constant 5 : i32 loc("b.py":3:4)
        +  %unused_1 = func.call @noisy() : () -> i32 loc("b.py":3:4)
    "#]],
    );
    check(
        "Fold",
        &at("%wide:2 ="),
        expect![[r#"
        Fold constant %wide#0 to 36, %wide#1 to 0
        -  "t.use"(%wide, %wide#1, %picked, %open) : (i32, i32, i32, i32) -> ()
        +  %cst = arith.constant 36 : i32
        +  %cst_1 = arith.constant 0 : i32
        +  "t.use"(%cst, %cst_1, %picked, %open) : (i32, i32, i32, i32) -> ()
    "#]],
    );
}

#[test]
fn literals_and_unknown_values_do_not_fold() {
    check("Fold", &at("%six ="), expect!["not offered"]);
    check("Fold", &at("%open ="), expect!["not offered"]);
}

#[test]
fn dead_users_go_too() {
    check(
        "Remove",
        &at("%root ="),
        expect![[r#"
        Remove dead %root and 2 dead users
        -  %root = arith.muli %x, %x : i32 // why
        -  %leaf = arith.addi %root, %x : i32  %twig = arith.xori %leaf, %x : i32
        +  // why
    "#]],
    );
    check(
        "Remove",
        &at("%twig ="),
        expect![[r#"
        Remove dead %twig
        -  %leaf = arith.addi %root, %x : i32  %twig = arith.xori %leaf, %x : i32
        +  %leaf = arith.addi %root, %x : i32
    "#]],
    );
    check(
        "Remove",
        &at("%fed ="),
        expect![[r#"
        Remove dead %fed and its dead user
        -  %fed = arith.subi %x, %six : i32
        -  %idle = scf.if %flag -> i32 {
        -    scf.yield %fed : i32
        -    scf.yield %x : i32
    "#]],
    );
}

#[test]
fn a_block_is_emptied_only_if_its_owner_allows_that() {
    check(
        "Remove",
        &at("%lone ="),
        expect![[r#"
        Remove dead %lone
        -    %lone = arith.ori %x, %six : i32
    "#]],
    );
    check("Remove", &at("%only ="), expect!["not offered"]);
}

#[test]
fn what_is_handed_on_goes_with_what_it_becomes() {
    check("Remove", &at("%open ="), expect!["not offered"]);
    check(
        "Remove",
        &at("%passed ="),
        expect![[r#"
        Remove dead %passed
        -  %passed = arith.shli %x, %six : i32
        -  cf.br ^end(%passed : i32)
        -^end(%ignored: i32):
        +  cf.br ^end
        +^end:
    "#]],
    );
    check(
        "Remove",
        &SAMPLE.replace("(%ignored", "($0%ignored"),
        expect![[r#"
        Remove dead %ignored
        -  cf.br ^end(%passed : i32)
        -^end(%ignored: i32):
        +  cf.br ^end
        +^end:
    "#]],
    );
}

const CALLS: &str = r#"
func.func private @g(%a: i8, %unread: i8) -> i8 {
  %yes = arith.constant true
  %again = arith.constant true
  %one = arith.constant 1 : i8
  %same = arith.muli %a, %one : i8
  %next = arith.addi %one, %same : i8
  "t.use"(%again) : (i1) -> ()
  cf.cond_br %yes, ^end, ^lost
^lost:
  cf.br ^end
^end:
  return %next : i8
^orphan:
  return %a : i8
}
func.func @f(%x: i8, %ignored: i8) -> i8 {
  %r = call @g(%x, %x) : (i8, i8) -> i8
  return %r : i8
}
"#;

fn in_calls(start: &str) -> String {
    CALLS.replacen(start, &format!("$0{start}"), 1)
}

#[test]
fn an_operation_folds_to_an_operand_or_in_place() {
    check(
        "Replace",
        &in_calls("%same ="),
        expect![[r#"
        Replace with %a
        -  %same = arith.muli %a, %one : i8
        -  %next = arith.addi %one, %same : i8
        +  %next = arith.addi %one, %a : i8
    "#]],
    );
    check(
        "Move",
        &in_calls("%next ="),
        expect![[r#"
        Move the constant to the right
        -  %next = arith.addi %one, %same : i8
        +  %next = arith.addi %same, %one : i8
    "#]],
    );
    check("Replace", &in_calls("%next ="), expect!["not offered"]);
}

#[test]
fn branches_blocks_and_duplicates_have_fixes_of_their_own() {
    check(
        "Replace",
        &in_calls("cf.cond_br"),
        expect![[r#"
        Replace with the branch that is taken
        -  cf.cond_br %yes, ^end, ^lost
    "#]],
    );
    check(
        "Remove",
        &in_calls("^orphan"),
        expect![[r#"
            Remove dead blocks
            -  cf.cond_br %yes, ^end, ^lost
            -^lost:
            -^orphan:
            -  return %a : i8
        "#]],
    );
    check(
        "Merge",
        &in_calls("%again ="),
        expect![[r#"
        Merge duplicate constants
        -  %again = arith.constant true
        -  "t.use"(%again) : (i1) -> ()
        +  "t.use"(%yes) : (i1) -> ()
    "#]],
    );
    check("Merge", &in_calls("%one ="), expect!["not offered"]);
}

#[test]
fn an_argument_goes_with_its_call_sites_unless_it_is_public() {
    check(
        "Remove",
        &in_calls("%unread"),
        expect![[r#"
        Remove dead %unread
        -func.func private @g(%a: i8, %unread: i8) -> i8 {
        -  %r = call @g(%x, %x) : (i8, i8) -> i8
        +func.func private @g(%a: i8) -> i8 {
        +  %r = call @g(%x) : (i8) -> i8
    "#]],
    );
    check("Remove", &in_calls("%ignored"), expect!["not offered"]);
}

#[test]
fn simplify_is_offered_where_it_has_work() {
    check(
        "Simplify function",
        &in_calls("%one ="),
        expect![[r#"
        Simplify function
        -func.func private @g(%a: i8, %unread: i8) -> i8 {
        -  %yes = arith.constant true
        -  %same = arith.muli %a, %one : i8
        -  %next = arith.addi %one, %same : i8
        -  cf.cond_br %yes, ^end, ^lost
        -^lost:
        -^orphan:
        -  return %a : i8
        -  %r = call @g(%x, %x) : (i8, i8) -> i8
        +func.func private @g(%a: i8) -> i8 {
        +  %next = arith.addi %a, %one : i8
        +  %r = call @g(%x) : (i8) -> i8
    "#]],
    );
    check("Simplify function", &in_calls("%r ="), expect!["not offered"]);
}

#[test]
fn an_error_stops_removal_in_its_function_and_folding_only_where_it_is() {
    let broken = |start: &str| at(start).replace("arith.shli %x,", "arith.shli %rot,");
    check("Remove", &broken("%root ="), expect!["not offered"]);
    assert!(apply(&broken("%sum ="), "Fold").is_some());
    check("Fold", &at("%sum =").replace("add %six, %six : i32", "add %six, %n : i32"), expect!["not offered"]);
}

#[test]
fn hints_and_actions_agree() {
    let document = ir_analyzer_mlir::parse(SAMPLE);
    let dataflow = Dataflow::of(&document);
    let body = document.bodies().last().unwrap();
    let hinted: Vec<_> = foldable_operations(body, &dataflow).map(|(op, ..)| op).collect();
    let has_action = |&op: &_| {
        let listed = actions(&document, &dataflow, body.name_span(op));
        listed.iter().any(|action| action.fixes == Some("foldable"))
    };
    assert_eq!(hinted.len(), 8);
    assert_eq!(hinted, body.operations().filter(has_action).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn mlir_accepts_the_result_of_every_action() {
    let document = ir_analyzer_mlir::parse(SAMPLE);
    let dataflow = Dataflow::of(&document);
    let body = document.bodies().last().unwrap();
    let all = body.operations().flat_map(|op| actions(&document, &dataflow, body.name_span(op)));
    let results: Vec<String> =
        all.map(|action| TextEdit::apply_all(SAMPLE, &action.edits(&document, &dataflow))).collect();
    assert!(results.len() > 10);
    let mut verifier = Command::new("mlir-opt-22");
    verifier.args(["--allow-unregistered-dialect", "--split-input-file"]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut verifier = verifier.spawn().expect("mlir-opt-22 is on the path");
    verifier.stdin.take().unwrap().write_all(results.join("// -----\n").as_bytes()).unwrap();
    assert!(verifier.wait().unwrap().success());
}

#[test]
fn a_dead_block_goes_with_the_edge_that_is_never_taken() {
    let text = "
func.func @f(%a: i8, %b: i8) -> i8 {
  %no = arith.constant false
  cf.cond_br %no, ^never, ^always
^never$0:
  return %a : i8
^always:
  return %b : i8
}";
    check(
        "Remove dead blocks",
        text,
        expect![[r#"
        Remove dead blocks
        -  cf.cond_br %no, ^never, ^always
        -^never:
        -  return %a : i8
        +  cf.br ^always
    "#]],
    );
}

#[test]
fn an_unused_function_and_a_region_that_never_runs_can_go() {
    let text = "
func.func private @unused() {
  return
}
func.func @f(%m: memref<i8>, %a: i8) {
  %no = arith.constant false
  scf.if %no {
    memref.store %a, %m[] : memref<i8>
  }
  return
}";
    let (_, without_function) = apply(&text.replace("@unused", "@un$0used"), "Remove dead function").unwrap();
    assert!(without_function.trim_start().starts_with("func.func @f"), "{without_function}");
    let (_, without_region) = apply(&text.replace("memref.store", "memref.$0store"), "Remove dead region").unwrap();
    assert!(!without_region.contains("scf.if") && !without_region.contains("store"), "{without_region}");
}

#[test]
fn a_pure_operation_that_is_read_by_shape_goes_only_if_it_is_one_line() {
    let text = "func.func @f(%a: tensor<2xf32>) {
  %t$0 = mhlo.transpose %a, dims = [0] : (tensor<2xf32>) -> tensor<2xf32>
  return
}";
    assert_eq!(apply(text, "Remove dead %t").unwrap().1, "func.func @f(%a: tensor<2xf32>) {\n  return\n}");
    assert_eq!(apply(&text.replace(" dims", "\n    dims"), "Remove dead %t"), None);
}
