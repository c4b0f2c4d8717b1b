use expect_test::{Expect, expect};
use ir_analyzer_analysis::Dataflow;

use super::extract_slice;

/// `^` stands for the cursor, since `$` starts a comdat.
fn check(text: &str, expected: Expect) {
    let document = ir_analyzer_llvm::parse(&text.replacen('^', "", 1));
    assert_eq!(document.diagnostics(), []);
    let module = extract_slice(&Dataflow::of(&document), text.find('^').unwrap() as u32);
    expected.assert_eq(&module.unwrap_or_else(|refusal| refusal.to_string()));
}

#[test]
fn takes_what_it_needs_but_no_debug_information() {
    check(
        r#"
source_filename = "a.c"
target datalayout = "e-i64:64"
%Pair = type { i32, %Inner }
%Inner = type { i32 }
%Idle = type { i8 }
$read = comdat any
@pair = global %Pair zeroinitializer, comdat($read), align 4, !dbg !0
@idle = global %Idle zeroinitializer
define linkonce_odr i32 @read(i32 %k) #0 comdat !dbg !0 {
    #dbg_value(ptr @idle, !0, !DIExpression(), !0)
  %v = load i32, ptr @pair, !dbg !0, !range !1
  %w = add i32 %k, %k
  ret i32 %v, !dbg !DILocation(line: 1, scope: !0)
  uselistorder i32 %k, { 1, 0 }
}
define void @f(i32 %unused, i32 %x) #1 {
  %a = call i32 @read(i32 %x), !dbg !0
  %^r = add i32 %a, 1, !dbg !0
  ret void
}
attributes #0 = { nounwind }
attributes #1 = { noreturn strictfp "target-cpu"="z" }
!0 = distinct !DISubprogram(name: "read")
!1 = !{i32 0, i32 9}"#,
        expect![[r#"
            target datalayout = "e-i64:64"
            %Pair = type { i32, %Inner }
            %Inner = type { i32 }
            attributes #0 = { nounwind }
            @pair = global %Pair zeroinitializer, align 4
            define linkonce_odr i32 @read(i32 %k) #0 {
              %v = load i32, ptr @pair, !range !1
              %w = add i32 %k, %k
              ret i32 %v
            }
            define i32 @slice(i32 %x) strictfp "target-cpu"="z" {
              %a = call i32 @read(i32 %x)
              %r = add i32 %a, 1
              ret i32 %r
            }
            !1 = !{i32 0, i32 9}
        "#]],
    );
}

#[test]
fn hidden_numbers_are_written_out() {
    check(
        "
define i32 @f(i32, i32, i1) {
  add i32 %0, 1
  add i32 %1, 2
  br i1 %2, label %6, label %9
  phi i32 [ %4, %3 ]
  phi i32 [ %5, %3 ]
  ret i32 %^8
  ret i32 0
}",
        expect![[r#"
            define i32 @slice(i32 %1, i1 %2) {
            3:
              %5 = add i32 %1, 2
              br i1 %2, label %6, label %9
            6:
              %8 = phi i32 [ %5, %3 ]
              ret i32 %8
            9:
              ret i32 poison
            }
        "#]],
    );
}

#[test]
fn a_named_entry_takes_no_number_and_an_unnamed_argument_is_a_root() {
    check(
        "define void @f(ptr %p, ...) {\nentry:\n  %^0 = load i8, ptr %p\n  ret void\n}",
        expect![[r#"
        define i8 @slice(ptr %p, ...) {
        entry:
          %0 = load i8, ptr %p
          ret i8 %0
        }
    "#]],
    );
    check(
        "define void @f(i1, i^8) {\n  ret void\n}",
        expect![[r#"
        define i8 @slice(i8 %1) {
          ret i8 %1
        }
    "#]],
    );
}

#[test]
fn a_phi_loses_the_entries_of_branches_that_are_gone() {
    check(
        "
define void @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %loop
side:
  br label %loop
loop:
  %i = phi i32 [ %next, %loop ], [ 0, %entry ], [ 5, %back ], [ %x, %side ], [ 6, %last ]
  %^next = add i32 %i, 1
  br i1 %c, label %loop, label %back
back:
  br i1 %c, label %loop, label %last
last:
  br label %loop
}",
        expect![[r#"
            define i32 @slice(i1 %c, i32 %x) {
            entry:
              br i1 %c, label %side, label %loop
            side:
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %x, %side ]
              %next = add i32 %i, 1
              ret i32 %next
            }
        "#]],
    );
}

const EXCEPTIONS: &str = "
declare i32 @may_throw(i32)
declare i32 @handler(...)
define i32 @f() personality ptr @handler {
  %a = invoke i32 @may_throw(i32 0)
          to label %on unwind label %pad
on:
  %b = invoke i32 @may_throw(i32 %a)
          to label %end unwind label %pad
pad:
  %which = phi i32 [ 0, %0 ], [ 1, %on ]
  %caught = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %caught
end:
  ret i32 %b
}";

#[test]
fn an_invoke_at_the_root_becomes_a_call_and_pads_stay() {
    check(
        &EXCEPTIONS.replacen("%b", "%^b", 1),
        expect![[r#"
        declare i32 @may_throw(i32)
        declare i32 @handler(...)
        define i32 @slice() personality ptr @handler {
        0:
          %a = invoke i32 @may_throw(i32 0)
                  to label %on unwind label %pad
        on:
          %b = call i32 @may_throw(i32 %a)
          ret i32 %b
        pad:
          %caught = landingpad { ptr, i32 }
                  cleanup
          ret i32 poison
        }
    "#]],
    );
    check(
        &EXCEPTIONS.replacen("%which", "%^which", 1),
        expect![[r#"
        declare i32 @may_throw(i32)
        declare i32 @handler(...)
        define i32 @slice() personality ptr @handler {
        0:
          %a = invoke i32 @may_throw(i32 0)
                  to label %on unwind label %pad
        on:
          %b = invoke i32 @may_throw(i32 %a)
                  to label %end unwind label %pad
        pad:
          %which = phi i32 [ 0, %0 ], [ 1, %on ]
          %caught = landingpad { ptr, i32 }
                  cleanup
          ret i32 %which
        end:
          ret i32 poison
        }
    "#]],
    );
}

#[test]
fn a_tail_call_need_not_be_one_any_more() {
    check(
        "declare i8 @g(i8, i8)\ndefine i8 @f(i8 %a, i8 %b) {\n  %^r = musttail call i8 @g(i8 %a, i8 %a)\n  ret i8 %r\n}",
        expect![[r#"
            declare i8 @g(i8, i8)
            define i8 @slice(i8 %a) {
              %r = tail call i8 @g(i8 %a, i8 %a)
              ret i8 %r
            }
        "#]],
    );
}

#[test]
fn a_swifterror_address_is_handed_on_but_not_returned() {
    let text = "declare i8 @g(ptr swifterror)
define void @f(ptr swifterror %e) {\n  %r = call i8 @g(ptr swifterror %e)\n  %own = alloca swifterror ptr\n  ret void\n}";
    check(
        &text.replace("%r", "%^r"),
        expect![[r#"
        declare i8 @g(ptr swifterror)
        define i8 @slice(ptr swifterror %e) {
          %r = call i8 @g(ptr swifterror %e)
          ret i8 %r
        }
    "#]],
    );
    check(
        &text.replace("%own", "%^own"),
        expect!["the slice cannot be extracted: a function cannot return a `swifterror` address"],
    );
}

#[test]
fn what_no_function_can_do_is_refused() {
    check(
        "declare token @llvm.coro.save(ptr)\ndefine void @f() {\n  %^t = call token @llvm.coro.save(ptr null)\n  ret void\n}",
        expect!["the slice cannot be extracted: a function cannot take or return a `token`"],
    );
    check(
        "define i8 @f(ptr %p) {\n  indirectbr ptr %p, [label %b]\nb:\n  %^r = add i8 1, 2\n  ret i8 %r\n}",
        expect!["the slice cannot be extracted: an `indirectbr` on the way goes to blocks of the original function"],
    );
    check(
        "define i8 @f() {\n  %^r = callbr i8 asm \"\", \"=r\"() to label %b []\nb:\n  ret i8 %r\n}",
        expect!["the slice cannot be extracted: nothing can be returned at a `callbr`"],
    );
}
