//! Undefined values, members, floats, globals and debug records.

use expect_test::expect;

use super::{check_dead, check_known, valid};
use crate::DeadReason;
use crate::tests::named;

#[test]
fn undefined_values_give_no_facts() {
    check_known(
        "define void @f(i1 %c, i8 %x) {
         entry:
           br i1 %c, label %other, label %join
         other:
           br label %join
         join:
           %maybe = phi i8 [ 3, %entry ], [ undef, %other ]
           %poison = add i8 poison, 1
           %signs = icmp samesign ult i8 -1, 1
           %low = and i8 %x, 7
           %frozen_low = freeze i8 %low
           %zero = mul i8 %x, 0
           %frozen_zero = freeze i8 %zero
           %frozen = freeze i8 %x
           %bit = and i8 %frozen, 1
           %frozen_bit = freeze i8 %bit
           ret void
         }",
        expect!["%low=0..7 %zero=0 %bit=0..1 %frozen_bit=0..1"],
    );
}

#[test]
fn members_keep_their_own_facts() {
    check_known(
        "define internal {i8, i8} @pair(i1 %c, i8 %x) {
           br i1 %c, label %literal, label %built
         literal:
           ret {i8, i8} {i8 1, i8 undef}
         built:
           %half = insertvalue {i8, i8} poison, i8 2, 0
           %whole = insertvalue {i8, i8} %half, i8 5, 1
           %five = extractvalue {i8, i8} %whole, 1
           ret {i8, i8} %whole
         }
         define void @f(i1 %flag, i8 %y) {
           %pair = call {i8, i8} @pair(i1 %flag, i8 %y)
           %tag = extractvalue {i8, i8} %pair, 0
           %payload = extractvalue {i8, i8} %pair, 1
           %replaced = insertvalue {i8, i8} %pair, i8 %y, 0
           %unknown = extractvalue {i8, i8} %replaced, 0
           %nested = insertvalue {{i8, i8}} zeroinitializer, i8 9, 0, 0
           %not_nine = extractvalue {{i8, i8}} %nested, 0, 1
           %zero = extractvalue {{i8, i8}} zeroinitializer, 0, 1
           ret void
         }",
        expect!["%five=5 %tag=1..2 %zero=0"],
    );
}

#[test]
fn a_member_that_a_loop_carries_is_widened() {
    check_known(
        "define void @f() {
         entry:
           br label %again
         again:
           %state = phi {i64, i8} [ {i64 0, i8 7}, %entry ], [ %next, %again ]
           %count = extractvalue {i64, i8} %state, 0
           %same = extractvalue {i64, i8} %state, 1
           %more = add i64 %count, 1
           %next = insertvalue {i64, i8} %state, i64 %more, 0
           br label %again
         }",
        expect!["%same=7"],
    );
}

#[test]
fn floats_fold_only_in_the_default_environment() {
    check_known(
        r#"define void @plain() "denormal-fp-math"="ieee,ieee" {
           %tiny = fadd float 0x36A0000000000000, 0x36A0000000000000
           %floor = call float @llvm.floor.f32(float 1.5)
           ret void
         }
         define void @flushing() #0 {
           %flushed = fadd float 0x36A0000000000000, 0x36A0000000000000
           %normal = fadd float 1.0, 1.0
           ret void
         }
         define void @strict() strictfp {
           %strict = fadd float 1.0, 1.0
           ret void
         }
         attributes #0 = { "denormal-fp-math-f32"="preserve-sign,ieee" }"#,
        expect!["%tiny=0x2 %floor=0x3f800000 %normal=0x40000000"],
    );
}

#[test]
fn lanes_are_regrouped_in_the_stated_byte_order() {
    let function = "define void @f() {
           %joined = bitcast <2 x i8> <i8 1, i8 2> to i16
           %split = bitcast i16 258 to <2 x i8>
           %first = extractelement <2 x i8> %split, i32 0
           ret void
         }";
    check_known(&format!("target datalayout = \"e\"\n{function}"), expect!["%joined=513 %first=2"]);
    check_known(&format!("target datalayout = \"E\"\n{function}"), expect!["%joined=258 %first=1"]);
    check_known(function, expect![""]);
}

#[test]
fn a_constant_global_is_loaded_unless_it_may_differ() {
    check_known(
        "@fixed = constant i8 1
         @shared = linkonce_odr constant i8 2
         @weak = weak constant i8 3
         @outside = externally_initialized constant i8 4
         @variable = global i8 5
         @wide = constant i16 6
         define void @f() {
           %fixed = load i8, ptr @fixed
           %shared = load i8, ptr @shared
           %weak = load i8, ptr @weak
           %outside = load i8, ptr @outside
           %variable = load i8, ptr @variable
           %part = load i8, ptr @wide
           %beside = load i8, ptr getelementptr (i8, ptr @fixed, i64 1)
           %volatile = load volatile i8, ptr @fixed
           ret void
         }",
        expect!["%fixed=1 %shared=2"],
    );
}

#[test]
fn a_debug_record_keeps_nothing_alive_and_stays() {
    let text = "define void @f(i8 %x, i8 %old) {
           %shown = add i8 %x, 1
             #dbg_value(i8 %shown, !0, !DIExpression(), !0)
             #dbg_value(i8 %x, !0, !DIExpression(), !0)
           call void @llvm.dbg.value(metadata i8 %old, metadata !0, metadata !DIExpression())
           ret void
         }
         !0 = !{}";
    check_dead(text, expect!["%x %old %shown"]);
    let dataflow = valid(text);
    let ((body, shown), (_, x)) = (named(dataflow.document(), "%shown"), named(dataflow.document(), "%x"));
    let facts = dataflow.body(body.id);
    assert_eq!(facts.dead_reason(&body, shown), Some(DeadReason::NoUses));
    assert_eq!(dataflow.dead_ends(body.id, x).map(|ends| ends.values), Some(vec![(body.id, shown)]));
    assert_eq!(
        body.operations().filter(|&op| facts.flow().is_debug_record(op) && !facts.is_dead(&body, op)).count(),
        3
    );
}
