//! LLVM IR.

use expect_test::expect;

use super::check;

#[test]
fn an_instruction_is_followed_through_renumbering() {
    let log = r#"
== After InputPass on f
define i32 @f(i32 %0) {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr %2, align 4
  %4 = mul i32 %3, 8
  ret i32 %4
}
== After SROAPass on f
define i32 @f(i32 %0) {
  %2 = mul i32 %0, 8
  ret i32 %2
}
== After InstCombinePass on f
define i32 @f(i32 %0) {
  %2 = shl i32 %0, 3
  ret i32 %2
}"#;
    check(
        &log.replacen("mul i32", "$0mul i32", 1),
        expect![[r#"
            1 : first ()
                %4 = mul i32 %3, 8
            2 SROAPass: changed operand 0: %3 → %0 (structure)
                %2 = mul i32 %0, 8
            3 InstCombinePass: lowered mul to shl (guess)
                %2 = shl i32 %0, 3
        "#]],
    );
    check(
        &log.replacen("load i32", "$0load i32", 1),
        expect![[r#"
            1 : first ()
                %3 = load i32, ptr %2, align 4
            2 SROAPass: replaced by %0 (structure)
        "#]],
    );
}

#[test]
fn a_pass_on_a_loop_gets_its_own_step() {
    let log = r#"
== After LCSSAPass on f
define i32 @f(i32 %n) {
entry:
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %k = mul i32 %n, 3
  %next = add i32 %i, %k
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:                                             ; preds = %loop
  ret i32 %next
}
== After LoopInstSimplifyPass on loop %loop in function f

; Preheader:
  br label %loop

; Loop:
loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %k = mul i32 %n, 3
  %next = add i32 %i, %k
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

; Exit blocks
done:                                             ; preds = %loop
  ret i32 %next
== After LICMPass on loop %loop in function f

; Preheader:
  %k = mul i32 %n, 3
  br label %loop

; Loop:
loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, %k
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

; Exit blocks
done:                                             ; preds = %loop
  ret i32 %next
== After SimplifyCFGPass on f
define i32 @f(i32 %n) {
entry:
  %k = mul i32 %n, 3
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, %k
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:                                             ; preds = %loop
  ret i32 %next
}"#;
    check(
        &log.replacen("%k = ", "$0%k = ", 1),
        expect![[r#"
            1 : first ()
                %k = mul i32 %n, 3
            2 LoopInstSimplifyPass: unchanged (name)
                %k = mul i32 %n, 3
            3 LICMPass: moved (name)
                %k = mul i32 %n, 3
            4 SimplifyCFGPass: unchanged (name)
                %k = mul i32 %n, 3
        "#]],
    );
    check(
        &log.replacen("phi i32", "$0phi i32", 1),
        expect![[r#"
            1 : first ()
                %i = phi i32 [ 0, %entry ], [ %next, %loop ]
            2 LoopInstSimplifyPass: unchanged (name)
                %i = phi i32 [ 0, %entry ], [ %next, %loop ]
            3 LICMPass: unchanged (name)
                %i = phi i32 [ 0, %entry ], [ %next, %loop ]
            4 SimplifyCFGPass: unchanged (name)
                %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        "#]],
    );
}

#[test]
fn a_loop_that_does_not_show_the_operation_shares_the_blame() {
    check(
        r#"
== After LCSSAPass on f
define i32 @f(i32 %n) {
entry:
  %k = $0mul i32 %n, 3
  br label %before

before:
  br label %loop

loop:                                             ; preds = %loop, %before
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %next = add i32 %i, %k
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:                                             ; preds = %loop
  ret i32 %next
}
== After IndVarSimplifyPass on loop %loop in function f

; Preheader:
  br label %loop

; Loop:
loop:                                             ; preds = %loop, %before
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %next = add i32 %i, %k
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

; Exit blocks
done:                                             ; preds = %loop
  ret i32 %next
== After SimplifyCFGPass on f
define i32 @f(i32 %n) {
entry:
  %k = mul nsw i32 %n, 3
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, %k
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:                                             ; preds = %loop
  ret i32 %next
}"#,
        expect![[r#"
            1 : first ()
                %k = mul i32 %n, 3
            3 SimplifyCFGPass or IndVarSimplifyPass: added attribute overflowFlags = nsw (name)
                %k = mul nsw i32 %n, 3
        "#]],
    );
}

#[test]
fn unrolling_copies_what_goes_round_the_loop() {
    check(
        r#"
== After InputPass on f
define i32 @f(i32 %0) {
  br label %2
2:
  %3 = phi i32 [ 0, %1 ], [ %7, %2 ]
  %4 = phi i32 [ %0, %1 ], [ %6, %2 ]
  %5 = $0lshr i32 %4, 1
  %6 = xor i32 %5, 77
  %7 = add i32 %3, 1
  %8 = icmp ult i32 %7, 3
  br i1 %8, label %2, label %9
9:
  ret i32 %6
}
== After LoopUnrollPass on f
define i32 @f(i32 %0) {
  %2 = lshr i32 %0, 1
  %3 = xor i32 %2, 77
  %4 = lshr i32 %3, 1
  %5 = xor i32 %4, 77
  %6 = lshr i32 %5, 1
  %7 = xor i32 %6, 77
  ret i32 %7
}"#,
        expect![[r#"
            1 : first ()
                %5 = lshr i32 %4, 1
            2 LoopUnrollPass: copied to 2 lshr; changed operand 0: %4 → %0 (guess)
                %2 = lshr i32 %0, 1
                %4 = lshr i32 %3, 1
                %6 = lshr i32 %5, 1
        "#]],
    );
}

#[test]
fn a_branch_that_goes_elsewhere_has_changed() {
    let dump = |pass: &str, targets: &str| {
        let blocks = "a:\n  ret i32 %x\nb:\n  ret i32 0\n";
        format!("== After {pass} on f\ndefine i32 @f(i1 %c, i32 %x) {{\n  br i1 %c, {targets}\n{blocks}}}\n")
    };
    check(
        &(dump("InputPass", "$0label %a, label %b") + &dump("SwapPass", "label %b, label %a")),
        expect![[r#"
        1 : first ()
            br i1 %c, label %a, label %b
        2 SwapPass: changed where it jumps (structure)
            br i1 %c, label %b, label %a
    "#]],
    );
}

#[test]
fn debug_locations_count_by_their_place_and_not_their_number() {
    check(
        r#"
== After InputPass on [module]
; ModuleID = 'a'
source_filename = "a"

define i32 @f(i32 %0) {
  %2 = $0udiv i32 %0, 4, !dbg !1
  ret i32 %2, !dbg !2
}

!0 = distinct !DISubprogram(name: "f", line: 1)
!1 = !DILocation(line: 2, column: 3, scope: !0)
!2 = !DILocation(line: 3, column: 3, scope: !0)
== After InstCombinePass on [module]
; ModuleID = 'a'
source_filename = "a"

define i32 @f(i32 %0) {
  %2 = lshr i32 %0, 2, !dbg !2
  ret i32 %2, !dbg !1
}

!0 = distinct !DISubprogram(name: "f", line: 1)
!1 = !DILocation(line: 3, column: 3, scope: !0)
!2 = !DILocation(line: 2, column: 3, scope: !0)"#,
        expect![[r#"
            1 : first ()
                %2 = udiv i32 %0, 4, !dbg !1
            2 InstCombinePass: lowered udiv to lshr (location)
                %2 = lshr i32 %0, 2, !dbg !2
        "#]],
    );
}
