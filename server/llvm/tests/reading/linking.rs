use expect_test::expect;
use ir_analyzer_ir::Target;
use ir_analyzer_llvm::parse;

use crate::{check_clean, check_outline};

#[test]
fn what_has_no_name_takes_the_next_number() {
    check_outline(
        "declare i8 @next()
define i8 @f(i1, i8 %x) {
  call i8 @next()
  %5 = add i8 %2, %x
  br i1 %0, label %6, label %9
  ret i8 %5
9:
  ret i8 7
}",
        expect![[r#"
            %1(i1 %0, i8 %x)
              call -> i8 %2
              add i8 %2, i8 %x, -> i8 %5
              br i1 %0, %6, %9
            %6()
              ret i8 %5
            %9()
              ret i8 7
        "#]],
    );
}

#[test]
fn a_branch_passes_what_the_phis_take_from_each_edge() {
    check_outline(
        "define i8 @f(i8 %x) {
entry:
  switch i8 %x, label %loop [ i8 1, label %end  i8 2, label %end ]
loop:
  %i = phi i8 [ %next, %loop ], [ 0, %entry ]
  %next = add i8 %i, 1
  br i1 undef, label %loop, label %end
end:
  %a = phi i8 [ %x, %entry ], [ %i, %loop ], [ %x, %entry ]
  %b = phi ptr [ null, %entry ], [ null, %entry ], [ @f, %loop ]
  ret i8 %a
}",
        expect![[r#"
            %entry(i8 %x)
              switch i8 %x, i8 0, i8 %x, ptr null, i8 %x, ptr null, %loop, %end, %end
            %loop(i8 %i)
              add i8 %i, i8 1, -> i8 %next
              br i1 undef, i8 %next, i8 %i, ptr @f, %loop, %end
            %end(i8 %a, ptr %b)
              ret i8 %a
        "#]],
    );
}

#[test]
fn an_invoke_may_hand_its_result_to_a_phi() {
    check_clean(
        "define i8 @f() personality ptr @f {
  %r = invoke i8 @f() to label %next unwind label %pad
next:
  %same = phi i8 [ %r, %0 ]
  ret i8 %same
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}",
    );
}

#[test]
fn types_are_printed_as_llvm_prints_them() {
    check_outline(
        r#"%"a b" = type <{ i8, [2 x %inner] }>
%inner = type { half, <vscale x 2 x i8 addrspace(3)*> }
%word = type i16
define void @f(%"a b" %s, %word %w, void (i8, ...)* %code, target("t.image", i8, 2) %image) {
  %part = extractvalue %"a b" %s, 1, 0, 1
  %pair = cmpxchg i16* null, i16 %w, %word 1 seq_cst monotonic
  %lanes = getelementptr i8, ptr %code, <2 x i64> zeroinitializer
  %same = icmp eq <2 x ptr> %lanes, splat (ptr null)
  ret void
}"#,
        expect![[r#"
            %0(%"a b" %s, i16 %w, ptr %code, target("t.image", i8, 2) %image)
              extractvalue %"a b" %s, -> <vscale x 2 x ptr addrspace(3)> %part
              cmpxchg ptr null, i16 %w, i16 1, -> { i16, i1 } %pair
              getelementptr ptr %code, <2 x i64> zeroinitializer, -> <2 x ptr> %lanes
              icmp <2 x ptr> %lanes, <2 x ptr> splat (ptr null), -> <2 x i1> %same
              ret
        "#]],
    );
}

#[test]
fn a_quoted_number_is_a_name_and_escapes_are_not_part_of_one() {
    check_outline(
        r#"define i8 @f(i8 %0, i8 %"0", i8 %"\61") {
"two words":
  %"\FF" = select i1 true, i8 %"0", i8 %a
  ret i8 %"\ff"
}"#,
        expect![[r#"
            %"two words"(i8 %0, i8 %"0", i8 %a)
              select i1 true, i8 %"0", i8 %a, -> i8 %"\FF"
              ret i8 %"\FF"
        "#]],
    );
}

#[test]
fn a_debug_record_may_name_a_value_before_its_definition() {
    check_outline(
        "define void @f(i8 %x) {
    #dbg_value(!DIArgList(i8 %x, i8 %late, i8 1), !0, !DIExpression(DW_OP_LLVM_arg, 0), !0)
  %late = add i8 %x, 1
  call void @llvm.dbg.value(metadata i8 %late, metadata !0, metadata !DIExpression())
  ret void
}
!0 = !{}",
        expect![[r#"
            %0(i8 %x)
              #dbg_value i8 %x, i8 %late
              add i8 %x, i8 1, -> i8 %late
              call i8 %late
              ret
        "#]],
    );
}

#[test]
fn names_in_phis_addresses_and_metadata_lead_to_their_definitions() {
    let text = "@table = global ptr blockaddress(@f, %end)
define i8 @f(i8 %x) {
start:
  br label %end
end:
  %y = phi i8 [ %x, %start ], !note !7
  ret i8 %y
}
!7 = !{ptr @table}";
    let document = parse(text);
    let defined = |context: &str| match document.target_at(text.find(context).unwrap() as u32 + 1).unwrap().0 {
        Target::Value { body, value, .. } => document.body(body).value_span(value),
        Target::Block { body, block } => document.body(body).label_span(block).unwrap(),
        Target::Symbol(symbol) => document.body(symbol.body).symbol_name_span(symbol.op),
        Target::Metadata(number) => document.body_at(0).metadata_span(number).unwrap(),
        other => panic!("{other:?}"),
    };
    let found = ["%end)", "%x, ", "%start ]", "!7\n", "@table}"].map(|context| defined(context).start as usize);
    assert_eq!(found, ["end:", "%x)", "start:", "!7 =", "@table ="].map(|context| text.find(context).unwrap()));
}
