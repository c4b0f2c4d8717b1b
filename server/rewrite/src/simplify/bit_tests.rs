//! The folds that known and demanded bits allow.

use expect_test::{Expect, expect};
use ir_analyzer_analysis::Dataflow;

use super::{Steps, simplified_by};

fn function(lines: &str) -> String {
    format!("declare void @use(...)\ndefine void @f(i16 %x, i16 %y) {{\n{}\nret void\n}}", lines.trim())
}

fn simplify(text: &str) -> String {
    let document = ir_analyzer_llvm::parse(text);
    assert_eq!(document.diagnostics(), []);
    simplified_by(&Dataflow::of(&document), Steps::all()).unwrap_or_else(|| text.to_owned())
}

fn check(lines: &str, expected: Expect) {
    let result = simplify(&function(lines));
    let lines: Vec<&str> = result.lines().skip(2).take_while(|&line| line != "ret void").collect();
    expected.assert_eq(&lines.join("\n"));
}

fn check_unchanged(lines: &str) {
    assert_eq!(simplify(&function(lines)), function(lines));
}

#[test]
fn known_bits_decide_a_comparison() {
    let lines = "%even = shl i16 %x, 1\n%is = icmp eq i16 %even, 7\ncall void (...) @use(i1 %is)";
    check(lines, expect!["call void (...) @use(i1 false)"]);
    check_unchanged(&lines.replace('7', "8"));
    check_unchanged(&lines.replace("icmp", "icmp samesign"));
}

#[test]
fn a_mask_goes_unless_a_flag_rests_on_it() {
    let lines = |shift: &str| format!("%a = and i16 %x, -8\n%b = {shift} i16 %a, 3\ncall void (...) @use(i16 %b)");
    assert_eq!(simplify(&function(&lines("lshr"))), function("%b = lshr i16 %x, 3\ncall void (...) @use(i16 %b)"));
    check_unchanged(&lines("lshr exact"));
    check_unchanged(
        "%a = and i16 %x, 255\n%b = add nuw i16 %a, %y\n%c = trunc i16 %b to i8\ncall void (...) @use(i8 %c)",
    );
}

#[test]
fn of_two_masks_that_excuse_each_other_one_stays() {
    check(
        "%a = and i16 %x, 255\n%b = and i16 %a, 255\ncall void (...) @use(i16 %b)",
        expect![[r#"
            %a = and i16 %x, 255
            call void (...) @use(i16 %a)"#]],
    );
}

#[test]
fn merging_does_not_spread_a_dropped_mask() {
    check(
        "
%a = and i16 %x, 255
%first = add i16 %a, %y
%low = trunc i16 %first to i8
%b = and i16 %x, 255
%second = add i16 %b, %y
call void (...) @use(i8 %low, i16 %second)",
        expect![[r#"
            %first = add i16 %x, %y
            %low = trunc i16 %first to i8
            %b = and i16 %x, 255
            %second = add i16 %b, %y
            call void (...) @use(i8 %low, i16 %second)"#]],
    );
}

#[test]
fn mlir_gets_a_constant_operation_and_loses_the_mask() {
    let text = "func.func @f(%x: i16) -> (i1, i8) {
  %c = arith.constant 256 : i16
  %tagged = arith.ori %x, %c : i16
  %low = arith.trunci %tagged : i16 to i8
  %scaled = arith.muli %x, %c : i16
  %one = arith.constant 1 : i16
  %is = arith.cmpi ne, %scaled, %one : i16
  return %is, %low : i1, i8
}";
    expect![[r#"
        func.func @f(%x: i16) -> (i1, i8) {
          %low = arith.trunci %x : i16 to i8
          %is = arith.constant true
          return %is, %low : i1, i8
        }"#]]
    .assert_eq(&super::tests::simplify(text));
}
