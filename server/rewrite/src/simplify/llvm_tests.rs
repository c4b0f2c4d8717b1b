use expect_test::{Expect, expect};
use ir_analyzer_analysis::Dataflow;

use super::guard_tests::guard_fires;
use super::{Steps, simplified_by};

fn simplify(text: &str, steps: Steps) -> String {
    let document = ir_analyzer_llvm::parse(text);
    assert_eq!(document.diagnostics(), [], "{text}");
    simplified_by(&Dataflow::of(&document), steps).unwrap_or_else(|| text.to_owned())
}

/// Also expects that a second run changes nothing, and the same result with CRLF.
fn check_with(steps: Steps, text: &str, expected: Expect) {
    let result = simplify(text, steps);
    expected.assert_eq(&format!("{}\n", result.trim()));
    assert!(!guard_fires(ir_analyzer_llvm::parse(text)));
    assert_eq!(simplify(&result, steps), result);
    assert_eq!(simplify(&text.replace('\n', "\r\n"), steps), result.replace('\n', "\r\n"));
}

pub(super) fn check(text: &str, expected: Expect) {
    check_with(Steps::USUAL, text, expected);
}

pub(super) fn check_unchanged(text: &str) {
    assert_eq!(simplify(text, Steps::all()), text);
}

#[test]
fn a_literal_takes_over_the_uses() {
    check(
        "
declare void @use(...)
define internal i8 @noisy() {
  call void (...) @use()
  ret i8 200
}
define void @f() {
  %sum = add i32 40, 2 ; why
  %less = icmp slt i32 %sum, 50
  %third = fdiv float 1.0, 3.0
  %half = fadd half 0xH3800, 0xH3800
  %lanes = add <2 x i8> <i8 1, i8 2>, <i8 1, i8 1>
  %same = mul <4 x i8> splat (i8 2), splat (i8 3)
  %byte = call i8 @noisy()
  call void (...) @use(i32 noundef %sum, i1 %less, float %third, half %half, <2 x i8> %lanes, <4 x i8> %same, i8 %byte)
  ret void
}",
        expect![[r#"
            declare void @use(...)
            define internal void @noisy() {
              call void (...) @use()
              ret void
            }
            define void @f() {
              ; why
              call void @noisy()
              call void (...) @use(i32 noundef 42, i1 true, float 0x3FD5555560000000, half 0xH3C00, <2 x i8> <i8 2, i8 3>, <4 x i8> splat (i8 6), i8 -56)
              ret void
            }
        "#]],
    );
}

#[test]
fn an_operand_takes_over_the_uses() {
    check(
        "
@g = global i8 0
declare i32 @llvm.smax.i32(i32, i32)
define i32 @f(i32 %x, ptr %p) {
  %same = add i32 %x, 0
  %where = select i1 true, ptr getelementptr (i8, ptr @g, i64 1), ptr %p
  %swapped = mul nsw i32 3, %same
  %most = call i32 @llvm.smax.i32(i32 range(i32 0, 4) 3, i32 %swapped)
  store i32 %same, ptr %where
  ret i32 %most
}",
        expect![[r#"
            @g = global i8 0
            declare i32 @llvm.smax.i32(i32, i32)
            define i32 @f(i32 %x, ptr %p) {
              %swapped = mul nsw i32 %x, 3
              %most = call i32 @llvm.smax.i32(i32 range(i32 0, 4) 3, i32 %swapped)
              store i32 %x, ptr getelementptr (i8, ptr @g, i64 1)
              ret i32 %most
            }
        "#]],
    );
}

#[test]
fn a_phi_loses_one_entry_for_each_edge() {
    check(
        r#"
define i32 @f(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %pick, label %join

pick:                                             ; preds = %entry
  %same = or i32 %x, 0
  switch i8 2, label %never [
    i8 1, label %join
    i8 2, label %join
  ], !prof !0, !annotation !1

never:                                            ; preds = %pick
  br label %join

join:                                             ; preds = %never, %pick, %pick, %entry
  %dead = phi i32 [ 1, %entry ], [ 2, %pick ], [ 2, %pick ], [ 3, %never ]
  %five = phi i32 [ 5, %entry ], [ 5, %pick ], [ 5, %pick ], [ 3, %never ]
  %kept = phi i32 [ 0, %never ], [ %same, %pick ], [ %y, %entry ], [ %same, %pick ]
  %sum = add i32 %kept, %five
  ret i32 %sum
}
!0 = !{!"branch_weights", i32 1, i32 2, i32 3}
!1 = !{!"note"}"#,
        expect![[r#"
            define i32 @f(i32 %x, i32 %y, i1 %c) {
            entry:
              br i1 %c, label %pick, label %join

            pick:                                             ; preds = %entry
              br label %join, !annotation !1

            join:                                             ; preds = %pick, %entry
              %kept = phi i32 [ %y, %entry ], [ %x, %pick ]
              %sum = add i32 %kept, 5
              ret i32 %sum
            }
            !0 = !{!"branch_weights", i32 1, i32 2, i32 3}
            !1 = !{!"note"}
        "#]],
    );
}

#[test]
fn a_loop_stays_without_what_it_carries_for_nobody() {
    check(
        "
define void @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %i
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}",
        expect![[r#"
            define void @f(i32 %n) {
            entry:
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %loop ]
              %next = add i32 %i, 2
              %done = icmp eq i32 %next, %n
              br i1 %done, label %exit, label %loop
            exit:
              ret void
            }
        "#]],
    );
}

#[test]
fn a_block_whose_address_is_taken_stays() {
    check(
        "
@table = global ptr blockaddress(@f, %named)
define i32 @f(i32 %x) {
  ret i32 %x
lost:
  br label %named
named:                                            ; preds = %lost
  %y = phi i32 [ %x, %lost ]
  ret i32 %y
}",
        expect![[r#"
            @table = global ptr blockaddress(@f, %named)
            define i32 @f(i32 %x) {
              ret i32 %x
            named:                                            ; No predecessors!
              %y = phi i32
              ret i32 %y
            }
        "#]],
    );
}

#[test]
fn hidden_numbers_do_not_slide() {
    check(
        "
declare i32 @source()
define i32 @f(i32 %0) {
  %2 = mul i32 %0, %0
  call i32 @source()
  call i32 @source()
  %5 = mul i32 %0, %4
  br label %6
  ret i32 %4
}",
        expect![[r#"
            declare i32 @source()
            define i32 @f(i32 %0) {
              call i32 @source()
              %4 = call i32 @source()
              br label %6
            6:
              ret i32 %4
            }
        "#]],
    );
}

#[test]
fn a_debug_record_gets_a_constant_or_poison() {
    check(
        "
declare void @llvm.dbg.value(metadata, metadata, metadata)
define i32 @f(i32 %x) {
  %dead = mul i32 %x, %x
  %six = mul i32 2, 3
  %same = add i32 %x, 0
    #dbg_value(!DIArgList(i32 %dead, i32 %six, i32 %same), !0, !DIExpression(), !0)
  ret i32 %x
}
define void @old(i32 %x) {
  %dead = mul i32 %x, %x
  call void @llvm.dbg.value(metadata i32 %dead, metadata !0, metadata !DIExpression())
  ret void
}
!0 = !{}",
        expect![[r#"
            declare void @llvm.dbg.value(metadata, metadata, metadata)
            define i32 @f(i32 %x) {
                #dbg_value(!DIArgList(i32 poison, i32 6, i32 %x), !0, !DIExpression(), !0)
              ret i32 %x
            }
            define void @old(i32 %x) {
              call void @llvm.dbg.value(metadata i32 poison, metadata !0, metadata !DIExpression())
              ret void
            }
            !0 = !{}
        "#]],
    );
}

#[test]
fn dead_arguments_and_results_go() {
    check(
        "
declare void @use(i32)
define internal fastcc noundef i32 @f(ptr align 4 captures(none) %0, i32 noundef, i8 %2) {
  call void @use(i32 %1)
  br label %4
4:
  %5 = phi i32 [ %1, %3 ]
  call void @use(i32 %5)
  ret i32 %1
}
define void @caller(i32 %x) {
  %1 = tail call fastcc noundef i32 @f(ptr null, i32 noundef %x, i8 7)
  call fastcc i32 @f(ptr nonnull @use, i32 3, i8 7)
  ret void
}",
        expect![[r#"
            declare void @use(i32)
            define internal fastcc void @f(i32 noundef %1) {
            3:
              call void @use(i32 %1)
              br label %4
            4:
              %5 = phi i32 [ %1, %3 ]
              call void @use(i32 %5)
              ret void
            }
            define void @caller(i32 %x) {
              tail call fastcc void @f(i32 noundef %x)
              call fastcc void @f(i32 3)
              ret void
            }
        "#]],
    );
}

#[test]
fn a_signature_stays_if_something_counts_on_it() {
    let program = |header: &str, call: &str| {
        format!(
            "declare void @use(i32)
define internal i32 @f{header} {{\n  call void @use(i32 %b)\n  ret i32 %b\n}}
define void @caller(i32 %x) {{\n  %r = call i32 {call}\n  ret void\n}}\n!0 = !{{i32 0, i32 9}}"
        )
    };
    let (header, call) = ("(i32 %a, i32 %b)", "@f(i32 %x, i32 %x)");
    assert!(simplify(&program(header, call), Steps::USUAL).contains("call void @f(i32 %x)"));
    check_unchanged(&program("(i32 %a, i32 returned %b)", call));
    check_unchanged(&program("(i32 %a, i32 %b) allocsize(1)", call));
    check_unchanged(&program("(i32 %a, i32 %b) !kernel_arg_type !0", call));
    check_unchanged(&program(header, "@f(i32 %x, i32 %x), !range !0"));
    check_unchanged(&program(header, "@f(i32 %x, i32 %x) [ \"deopt\"(i32 %x) ]"));
    check_unchanged(&program(header, "(i32, i32) @f(i32 %x, i32 %x)"));
}

#[test]
fn common_subexpressions_have_equal_literals_and_attachments() {
    check_with(
        Steps::all(),
        "
@g = global [4 x i8] zeroinitializer
declare void @use(...)
define void @f(i32 %x, float %y) {
  %a = add i32 %x, 1
  %b = add i32 %x, 1
  %c = add i32 %x, 2
  %d = add nsw i32 %x, 1
  %e = getelementptr i8, ptr getelementptr (i8, ptr @g, i64 1), i32 %x
  %f = getelementptr i8, ptr getelementptr (i8, ptr @g, i64 2), i32 %x
  %g = fdiv float %y, 3.0, !fpmath !0
  %h = fdiv float %y, 3.0
  %i = alloca i8
  %j = alloca i8
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, ptr %e, ptr %f, float %g, float %h, ptr %i, ptr %j)
  ret void
}
!0 = !{float 2.5}",
        expect![[r#"
            @g = global [4 x i8] zeroinitializer
            declare void @use(...)
            define void @f(i32 %x, float %y) {
              %a = add i32 %x, 1
              %c = add i32 %x, 2
              %d = add nsw i32 %x, 1
              %e = getelementptr i8, ptr getelementptr (i8, ptr @g, i64 1), i32 %x
              %f = getelementptr i8, ptr getelementptr (i8, ptr @g, i64 2), i32 %x
              %g = fdiv float %y, 3.0, !fpmath !0
              %h = fdiv float %y, 3.0
              %i = alloca i8
              %j = alloca i8
              call void (...) @use(i32 %a, i32 %a, i32 %c, i32 %d, ptr %e, ptr %f, float %g, float %h, ptr %i, ptr %j)
              ret void
            }
            !0 = !{float 2.5}
        "#]],
    );
}

#[test]
fn a_stated_order_of_uses_forbids_edits() {
    check_unchanged(
        "
define i32 @f(i32 %x) {
  %dead = add i32 %x, 1
  ret i32 %x
  uselistorder i32 %x, { 1, 0 }
}",
    );
}

#[test]
fn a_cast_between_typed_pointers_stays() {
    let text = "define i32* @f(i8* %p) {\n  %q = bitcast i8* %p to i32*\n  ret i32* %q\n}";
    check_unchanged(text);
    assert!(!simplify(&text.replace("i32*", "ptr").replace("i8*", "ptr"), Steps::USUAL).contains("bitcast"));
}

#[test]
fn a_function_returns_what_it_deoptimizes_to() {
    check_unchanged(
        r#"
declare i32 @llvm.experimental.deoptimize.i32(...)
define internal i32 @f() {
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %r
}
define void @caller() {
  %unused = call i32 @f()
  ret void
}"#,
    );
}
