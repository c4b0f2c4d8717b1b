use expect_test::{Expect, expect};

use super::{llvm, mlir, read, with_headers};
use crate::{Diff, unified_diff};

/// The lines that differ in the diff of the dump at `line`.
#[track_caller]
fn check(text: &str, line: usize, function: Option<&str>, expected: Expect) {
    let log = read(with_headers(text));
    let symbol = function.map(|name| log.symbols_named(name)[0]);
    let Diff { before, after } = log.diff(log.dump_at_line(line).unwrap(), symbol).unwrap();
    for side in [&before, &after] {
        assert_eq!(side.origins.len(), side.text.lines().count());
        for (&(dump, start), line) in side.origins.iter().zip(side.text.lines()) {
            let original = &log.text(dump).unwrap().text[start as usize..];
            let is_name = line.trim_start().starts_with('@') || line.ends_with(':');
            assert!(is_name || line.trim_start()[..1] == original[..1], "{line}");
        }
    }
    let patch = unified_diff(("", &before.text), ("", &after.text));
    let changed = patch.lines().skip(2).filter(|line| line.starts_with(['+', '-']));
    expected.assert_eq(&changed.map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn a_module_shows_only_what_its_own_pass_changed() {
    check(mlir::LOG, 22, None, expect![[""]]);
    check(
        mlir::LOG,
        33,
        None,
        expect![[r#"
        -  @g
        -  %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg0)
        +  %0 = affine.apply affine_map<(d0) -> (d0 + 2)>(%arg0)
        -}
        -func.func private @g() {
        -  return
    "#]],
    );
    check(
        mlir::LOG,
        33,
        Some("g"),
        expect![[r#"
        -func.func private @g() {
        -  return
        -}
    "#]],
    );
}

#[test]
fn a_dump_before_a_pass_shows_what_that_pass_did() {
    check(
        &mlir::LOG.replace("== After", "== Before"),
        1,
        Some("g"),
        expect![[r#"
        -  %c1 = arith.constant 1 : i8
    "#]],
    );
}

#[test]
fn numbers_in_llvm_are_no_noise_unless_they_are_the_change() {
    check(llvm::LOG, 13, None, expect![[""]]);
    check(
        llvm::LOG,
        20,
        None,
        expect![[r#"
        -  %old.2 = add i32 %0, 0
    "#]],
    );
    check(
        llvm::LOG,
        26,
        None,
        expect![[r#"
        -  %2 = load i32, ptr @g, !tbaa !1
        +  %2 = load i32, ptr @g, !tbaa !5
    "#]],
    );
}

#[test]
fn labels_in_llvm_are_no_noise() {
    let text = "== After A on f
define i8 @f(i1 %0) {
  %2 = xor i1 %0, true
  br i1 %0, label %3, label %4

3:     ; preds = %1
  br label %4

4:     ; preds = %3, %1
  %5 = phi i8 [ 1, %3 ], [ 2, %1 ]
  ret i8 %5
}
== After B on f
define i8 @f(i1 %0) {
  br i1 %0, label %2, label %3

2:     ; preds = %1
  br label %3

3:     ; preds = %2, %1
  %4 = phi i8 [ 1, %2 ], [ 2, %1 ]
  ret i8 %4
}";
    check(
        text,
        13,
        None,
        expect![[r#"
        -  %old.2 = xor i1 %0, true
    "#]],
    );
}

#[test]
fn a_moved_line_keeps_its_name_and_a_constant_takes_no_other() {
    let text = "== After A
func.func @f() {
  %c0 = arith.constant 0 : index
  %0 = acme.a : i8
  %1 = acme.b : i8
  %2 = acme.c : i8
  acme.use %c0, %0, %1, %2
  return
}
== After B
func.func @f() {
  %c1 = arith.constant 1 : index
  %0 = acme.b : i8
  %1 = acme.c : i8
  %2 = acme.a : i8
  acme.use %c1, %2, %0, %1
  return
}";
    check(
        text,
        10,
        None,
        expect![[r#"
        -  %c0 = arith.constant 0 : index
        -  %2 = acme.a : i8
        +  %c1 = arith.constant 1 : index
        -  acme.use %c0, %2, %0, %1
        +  %2 = acme.a : i8
        +  acme.use %c1, %2, %0, %1
    "#]],
    );
}

#[test]
fn the_users_of_a_lowered_operation_are_unchanged() {
    let dump = |pass: &str, root: &str| {
        format!(
            "// -----// IR Dump After {pass} //----- //\nfunc.func @f(%arg0: f32) -> f32 {{\n  %0 = {root}\n  \
             %1 = arith.divf %arg0, %0 : f32\n  return %1 : f32\n}}\n"
        )
    };
    let log = dump("A", "math.sqrt %arg0 : f32") + &dump("B", "llvm.intr.sqrt(%arg0) : (f32) -> f32");
    check(
        &log,
        7,
        None,
        expect![[r#"
        -  %0 = math.sqrt %arg0 : f32
        +  %0 = llvm.intr.sqrt(%arg0) : (f32) -> f32
    "#]],
    );
}

#[test]
fn a_loop_is_compared_with_its_own_blocks_of_the_function() {
    let text = "== After LCSSAPass on f
define i8 @f(i8 %0, i1 %1) {
  br i1 %1, label %3, label %9

3:
  br label %4

4:
  %5 = add i8 %0, 0
  %6 = mul i8 %5, %0
  %7 = icmp eq i8 %6, 0
  br i1 %7, label %4, label %8

8:
  br label %9

9:
  ret i8 %0
}
== After LoopInstSimplifyPass on loop %4 in function f

; Preheader:
3:
  br label %4

; Loop:
4:
  %5 = mul i8 %0, %0
  %6 = icmp eq i8 %5, 0
  br i1 %6, label %4, label %7

; Exit blocks
7:
  br label %8";
    check(
        text,
        20,
        None,
        expect![[r#"
        -  %old.5 = add i8 %0, 0
        -  %5 = mul i8 %old.5, %0
        +  %5 = mul i8 %0, %0
    "#]],
    );
}
