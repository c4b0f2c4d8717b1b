//! Ranges that attributes, metadata and conditions give.

use expect_test::expect;

use super::{check_dead, check_known};

#[test]
fn attributes_and_metadata_state_ranges() {
    check_known(
        "declare range(i8 -3, 4) i8 @small()
         define void @f(i8 noundef range(i8 1, -128) %positive, i8 range(i8 5, 6) %one_or_poison, ptr %p) {
           %declared = call i8 @small()
           %both = call range(i8 0, 9) i8 @small()
           %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
           %loaded = load i8, ptr %p, !range !0
           %inline = load i8, ptr %p, !range !{i8 0, i8 2}
           %poison = call range(i8 0, 3) i8 @llvm.smax.i8(i8 7, i8 8)
           ret void
         }
         !0 = !{i8 -9, i8 -5, i8 2, i8 4}",
        expect!["%positive=1..127 %declared=-3..3 %both=0..3 %id=0..63 %loaded=-9..3 %inline=0..1 %poison=0..2"],
    );
}

#[test]
fn a_branch_narrows_what_only_it_leads_to() {
    check_known(
        "define void @f(i8 %x, i1 %other) {
         entry:
           %small = icmp slt i8 %x, 10
           br i1 %small, label %below, label %join
         below:
           %below10 = add i8 %x, 0
           %positive = icmp slt i8 0, %x
           %both = select i1 %positive, i1 %other, i1 false
           br i1 %both, label %within, label %outside
         within:
           %nested = add i8 %x, 1
           br label %join
         outside:
           %outer_only = add i8 %x, 0
           br label %join
         join:
           %edge = phi i8 [ %x, %entry ], [ 20, %within ], [ 30, %outside ]
           %any = add i8 %x, 0
           ret void
         }",
        expect!["%below10=-128..9 %nested=2..10 %outer_only=-128..9 %edge=10..127"],
    );
}

#[test]
fn a_case_narrows_unless_its_block_has_another_way_in() {
    check_known(
        "define void @f(i8 %x) {
           switch i8 %x, label %default [ i8 1, label %one  i8 2, label %two  i8 3, label %two  i8 4, label %default ]
         one:
           %one1 = add i8 %x, 1
           ret void
         two:
           %shared = add i8 %x, 1
           ret void
         default:
           %rest = add i8 %x, 1
           ret void
         }",
        expect!["%one1=2"],
    );
}

#[test]
fn an_assumption_narrows_what_follows_it() {
    check_known(
        "define void @f(i8 %x, i1 %c) {
           br i1 %c, label %assumed, label %end
         assumed:
           %before = add i8 %x, 0
           %small = icmp ult i8 %x, 4
           call void @llvm.assume(i1 %small)
           %after = add i8 %x, 0
           br label %end
         end:
           %elsewhere = add i8 %x, 0
           ret void
         }",
        expect!["%after=0..3"],
    );
}

#[test]
fn a_repeated_condition_is_decided() {
    check_dead(
        "define i8 @f(i1 %c) {
           br i1 %c, label %again, label %end
         again:
           br i1 %c, label %end, label %never
         never:
           %never1 = add i8 1, 1
           ret i8 %never1
         end:
           ret i8 0
         }",
        expect!["%never1(unreachable)"],
    );
}

#[test]
fn a_loop_counter_stays_below_its_bound() {
    check_known(
        "define void @f() {
         entry:
           br label %head
         head:
           %i = phi i8 [ 0, %entry ], [ %next, %body ]
           %more = icmp slt i8 %i, 100
           br i1 %more, label %body, label %end
         body:
           %next = add i8 %i, 1
           br label %head
         end:
           ret void
         }",
        expect!["%i=0..127 %next=1..100"],
    );
}
