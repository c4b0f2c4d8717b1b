use expect_test::{Expect, expect};

use super::{Backward, Dependence, Forward, UseDef, lines, lines_with};
use crate::slice::{Direction, NameFilter, SliceOptions};

/// Lines count from the first line of IR, which is 1.
fn check(text: &str, name: &str, direction: Direction, expected: Expect) {
    let document = ir_analyzer_llvm::parse(text);
    assert_eq!(document.diagnostics(), []);
    let [use_def, dependence] = [UseDef, Dependence].map(|mode| lines(&document, name, direction, mode));
    expected.assert_eq(&format!("use-def {use_def:?}, dependence {dependence:?}"));
}

/// Whether the statement that ends with `; writes` is in the backward slice of `%v`.
fn is_reached(statements: &str) -> bool {
    let text = format!(
        "@g = global i32 0\ndeclare void @any(ptr)\ndeclare i32 @pure(ptr) nounwind willreturn memory(none)
define void @f(ptr %p, ptr %q) {{\n%a = alloca [2 x i32]\n%b = alloca i32\n{statements}\nret void\n}}"
    );
    let document = ir_analyzer_llvm::parse(&text);
    assert_eq!(document.diagnostics(), []);
    let line = text.lines().position(|line| line.ends_with("; writes")).unwrap();
    lines(&document, "%v", Backward, Dependence).contains(&line)
}

const LOOP: &str = "
define i32 @f(i32 %n, i32 %x) {
entry:
  %start = mul i32 %x, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %more, %loop ]
    #dbg_value(i32 %sum, !0, !DIExpression(), !0)
  %more = add i32 %sum, 7
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
!0 = !{}";

#[test]
fn a_phi_is_a_member_and_a_literal_is_none() {
    check(LOOP, "%i", Backward, expect!["use-def [6, 10], dependence [4, 6, 10, 11, 12]"]);
    check(LOOP, "%more", Backward, expect!["use-def [3, 7, 9], dependence [3, 4, 6, 7, 9, 10, 11, 12]"]);
}

#[test]
fn a_value_reaches_a_phi_but_not_its_branch_or_a_debug_record() {
    check(LOOP, "%start", Forward, expect!["use-def [3, 7, 9, 14], dependence [3, 7, 9, 14]"]);
}

#[test]
fn options_stop_at_a_phi() {
    let document = ir_analyzer_llvm::parse(LOOP);
    for mode in [UseDef, Dependence] {
        let filtered = SliceOptions { mode, filter: NameFilter::new(&["add".to_owned()]), ..SliceOptions::default() };
        assert_eq!(lines_with(&document, "%more", &filtered), [0; 0]);
        let skipping = SliceOptions { mode, skip_block_arguments: true, ..SliceOptions::default() };
        assert!(!lines_with(&document, "%more", &skipping).contains(&3));
    }
}

#[test]
fn a_load_depends_on_each_write_that_may_reach_it() {
    for statements in [
        "%e = getelementptr i8, ptr %a, i32 3\nstore i32 1, ptr %e ; writes\n%v = load i32, ptr %a",
        "store i32 1, ptr %a ; writes\nstore i16 2, ptr %a\n%v = load i32, ptr %a",
        "store i32 1, ptr %p ; writes\nstore i32 2, ptr %q\n%v = load i32, ptr %p",
        "store i32 1, ptr %p ; writes\n%v = load i32, ptr @g",
        "store i8 1, ptr getelementptr (i8, ptr @g, i32 1) ; writes\n%v = load i32, ptr %q",
        "store ptr %a, ptr %p\n%r = load ptr, ptr %q\nstore i32 1, ptr %r ; writes\n%v = load i32, ptr %a",
        "%n = ptrtoint ptr %a to i64\n%r = inttoptr i64 %n to ptr\nstore i32 1, ptr %r ; writes\n%v = load i32, ptr %a",
        "%r = select i1 poison, ptr %a, ptr %b\nstore i32 1, ptr %r ; writes\n%v = load i32, ptr %a",
        "br label %on\non:\n%r = phi ptr [ %a, %0 ]\nstore i32 1, ptr %a ; writes\n%v = load i32, ptr %r",
        "%s = insertvalue { ptr } poison, ptr %a, 0\n%r = extractvalue { ptr } %s, 0
store i32 1, ptr %r ; writes\n%v = load i32, ptr %a",
        "call void @any(ptr %a) ; writes\n%v = load i32, ptr %a",
        "%old = atomicrmw add ptr %a, i32 1 seq_cst ; writes\n%v = load i32, ptr %a",
        "store i32 1, ptr %a ; writes\n%v = atomicrmw add ptr %a, i32 1 seq_cst",
        "%old = cmpxchg ptr %a, i32 0, i32 1 seq_cst seq_cst ; writes\n%v = load i32, ptr %a",
        "store i32 1, ptr %a ; writes\n%v = va_arg ptr %a, i32",
        "%old = va_arg ptr %a, i32 ; writes\n%v = load i32, ptr %a",
        "store i32 1, ptr %b ; writes\ncall void @llvm.memcpy.p0.p0.i32(ptr %a, ptr %b, i32 4, i1 false)\n%v = load i32, ptr %a",
        "call void @llvm.memset.p0.i32(ptr %a, i8 0, i32 4, i1 false) ; writes\n%v = load i32, ptr %a",
        "call void @llvm.masked.store.v1i32.p0(<1 x i32> poison, ptr %a, <1 x i1> poison) ; writes\n%v = load i32, ptr %a",
        "%r = call i32 @pure(ptr %p) returns_twice\n%v = load volatile i32, ptr %a\nstore i32 1, ptr %a ; writes",
        "call void asm \"\", \"=*m\"(ptr elementtype(i32) %a) ; writes\n%v = load i32, ptr %a",
    ] {
        assert!(is_reached(statements), "{statements}");
    }
}

#[test]
fn an_allocation_that_does_not_escape_is_apart() {
    for statements in [
        "store i32 1, ptr %b ; writes\n%v = load i32, ptr %a",
        "store i32 1, ptr %p ; writes\n%v = load i32, ptr %a",
        "call void @llvm.lifetime.start.p0(ptr %a)\ncall void @any(ptr %p) ; writes\n%v = load i32, ptr %a",
        "#dbg_declare(ptr %a, !{}, !DIExpression(), !{})\nstore i32 1, ptr @g ; writes\n%v = load i32, ptr %a",
        "%r = call i32 @pure(ptr %p) ; writes\n%v = load i32, ptr %p",
    ] {
        assert!(!is_reached(statements), "{statements}");
    }
}

#[test]
fn an_overwritten_store_and_another_cell_are_left_out() {
    for statements in [
        "%e = getelementptr i32, ptr %a, i32 1\nstore i32 1, ptr %e ; writes\n%v = load i32, ptr %a",
        "store i32 1, ptr %p ; writes\nstore i64 2, ptr %p\n%v = load i32, ptr %p",
        "store i32 1, ptr %q ; writes\nstore i32 2, ptr @g\n%v = load i32, ptr @g",
        "call void @any(ptr %a) ; writes\nstore i32 2, ptr %a\n%v = load i32, ptr %a",
        "store i32 1, ptr %a ; writes\ncall void @llvm.memset.p0.i32(ptr %a, i8 0, i32 8, i1 false)\n%v = load i32, ptr %a",
    ] {
        assert!(!is_reached(statements), "{statements}");
    }
}

#[test]
fn whether_an_invoke_unwinds_depends_on_its_arguments() {
    let text = "
declare void @throw(i32)
define void @check(i32 %c) {
  call void @throw(i32 %c)
  ret void
}
define i32 @f(i32 %x) personality ptr null {
  %y = add i32 %x, 1
  invoke void @check(i32 %y) to label %end unwind label %pad
pad:
  %caught = landingpad i32 cleanup
  br label %end
end:
  %v = phi i32 [ 0, %0 ], [ 1, %pad ]
  ret i32 %v
}";
    assert!(lines(&ir_analyzer_llvm::parse(text), "%v", Backward, Dependence).contains(&7));
}
