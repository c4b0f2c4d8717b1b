use expect_test::{Expect, expect};

use super::*;
use crate::fixture::{DEBUG_MODULE, llvm_with_cursor};

fn hover(text: &str) -> Option<Markup> {
    let (document, offset) = llvm_with_cursor(text);
    Some(HoverSubject::at(&document, offset)?.describe(&Dataflow::of(&document)))
}

/// The cursor stands in each of `places` in turn, after its first character.
fn check(text: &str, places: &[&str], wanted: Expect) {
    let shown = places.iter().map(|place| {
        let (before, after) = text.split_at(text.find(place).expect(place) + 1);
        hover(&format!("{before}$0{after}")).map_or("nothing".to_owned(), |markup| markup.to_plain_text()) + "\n"
    });
    wanted.assert_eq(&Vec::from_iter(shown).join("\n"));
}

#[test]
fn values_flow_through_a_phi() {
    check(
        "
define i32 @f(i32 %x, i1) {
  %sum = add i32 %x, 1
  %idle = mul i32 %x, 3
  %low = and i32 %x, 7
  %half = fdiv float 1.0, 2.0
  br i1 %0, label %yes, label %end
yes:
  br label %end
end:
  %r = phi i32 [ %sum, %1 ], [ %low, %yes ]
  %lost = phi i32 [ %idle, %1 ], [ 0, %yes ]
  ret i32 %r
}",
        &["%sum", "%idle", "%low", "%half", "phi", "end:", "%1 ]", "%0"],
        expect![[r#"
            %sum: i32
            Live: needed by ret on line 12, as a result of @f
            %sum → %r → ret
            Live range: lines 2–6, last used by the phi %r

            %idle: i32
            Dead: it only feeds %lost, which is never used
            Used by the phi %lost

            %low: i32
            Live: needed by ret on line 12, as a result of @f
            %low → %r → ret
            Range: 0 to 7
            Live range: lines 4–8, live into %yes, last used by the phi %r

            %half: float
            Dead: nothing uses it
            Constant: always 5.000000e-01

            %r: i32
            Live: needed by ret on line 12, as a result of @f
            Live range: lines 10–12, last used by ret on line 12

            %end
            Predecessors: %1 by br on line 6 and %yes by br on line 8
            Live in: none

            %1
            Predecessors: none, it is the entry block
            Live in: none

            %0: i1
            Live: needed by br on line 6, to choose a branch
            Live range: lines 1–6, last used by br on line 6
        "#]],
    );
}

#[test]
fn a_constant_is_spelled_as_an_operand() {
    let constant = |operation: &str| {
        let text =
            hover(&format!("define void @f() {{\n  %c$0 = {operation}\n  ret void\n}}")).unwrap().to_plain_text();
        format!("{}\n", text.lines().find_map(|line| line.strip_prefix("Constant: ")).unwrap())
    };
    let operations =
        ["icmp eq i8 1, 1", "sub i8 0, 1", "fdiv float 1.0, 10.0", "add <2 x i8> <i8 1, i8 2>, splat (i8 1)"];
    expect![[r#"
        always true
        always -1
        always 0.1 (0x3FB99999A0000000)
        always <i8 2, i8 3>
    "#]]
    .assert_eq(&String::from_iter(operations.map(constant)));
}

#[test]
fn instructions_link_to_the_reference_and_literals_are_silent() {
    let text = "define i64 @f(i32 %x) {\n  %y = add nsw i32 %x, 100\n  %z = zext i32 %y to i64\n  ret i64 %z\n}";
    check(
        text,
        &["add", "zext", "100"],
        expect![[r#"
        add [nuw] [nsw] <type> <left>, <right>
        Adds integers. The result wraps, or is poison if a flag rules that out.
        Effects: none
        LLVM's Language Reference: https://llvm.org/docs/LangRef.html#add-instruction

        zext [nneg] <type> <value> to <type>
        Widens an integer with zeros.
        Effects: none
        LLVM's Language Reference: https://llvm.org/docs/LangRef.html#zext-to-instruction

        nothing
    "#]],
    );
}

#[test]
fn a_symbol_is_demangled() {
    let text = "
@count = global i32 0
declare i32 @_ZN5shape4areaEid(i32, ...)
define ptr @f() {
  call i32 (i32, ...) @_ZN5shape4areaEid(i32 1)
  br label %end
end:
  %p = phi ptr [ @count, %0 ]
  ret ptr %p
}";
    check(
        text,
        &["@_ZN", "@count"],
        expect![[r#"
        @_ZN5shape4areaEid : i32 (i32, ...)
        shape::area(int, double)
        Defined by declare on line 2
        Used by call on line 4

        @count : i32
        Defined by global on line 1
        Used by the phi %p
    "#]],
    );
}

const LAYOUT: &str = r#"
target datalayout = "e-i64:64"
%Inner = type { i8, [3 x i16] }
%Outer = type { i8, i64, %Inner, i1 }
%Hidden = type opaque
define void @f(ptr %p, i64 %i) #0 {
  %fixed = getelementptr %Outer, ptr %p, i32 -1, i32 1
  %moving = getelementptr inbounds %Outer, ptr %p, i64 0, i32 2, i32 1, i64 %i
  %wide = load i24, ptr %p
  ret void
}
attributes #0 = { nounwind "frame-pointer"="all" }"#;

#[test]
fn types_and_groups_expand_in_place() {
    check(
        LAYOUT,
        &["%Outer, ptr", "%Hidden", "i24", "#0"],
        expect![[r#"
        %Outer = type { i8, i64, %Inner, i1 }
        %Inner = type { i8, [3 x i16] }
        Defined on line 3
        Size: 32 bytes, aligned to 8
        field  offset   size  type
            0       0      1  i8
                    1      7  (padding)
            1       8      8  i64
            2      16      8  %Inner
            3      24      1  i1
                   25      7  (padding)

        %Hidden = type opaque
        Defined on line 4

        i24
        Size: 4 bytes, of which a store writes 3, aligned to 4

        attributes #0 = { nounwind "frame-pointer"="all" }
        Defined on line 11
    "#]],
    );
}

#[test]
fn getelementptr_shows_its_offset() {
    check(
        LAYOUT,
        &["%fixed", "getelementptr inbounds"],
        expect![[r#"
        %fixed: ptr
        Dead: nothing uses it
        Offset: -24 bytes from %p
        Points to: i64, by field 1 of %Outer

        getelementptr [inbounds] [nuw] <type>, ptr <base>, <type> <index>...
        Computes the address of an element or a field. It reads no memory.
        Effects: none
        Offset: %i × 2 + 18 bytes from %p
        Points to: i16, by field 2 of %Outer, field 1 of %Inner and element %i of [3 x i16]
        LLVM's Language Reference: https://llvm.org/docs/LangRef.html#getelementptr-instruction
    "#]],
    );
}

#[test]
fn a_triple_alone_gives_no_layout() {
    check(
        &LAYOUT.replace(r#"datalayout = "e-i64:64""#, r#"triple = "avr""#),
        &["i24"],
        expect![[r#"
        i24
    "#]],
    );
}

#[test]
fn values_show_their_variables_and_fields() {
    let lines = |place: &str| {
        let markup = hover(&DEBUG_MODULE.replacen(&format!("{place} ="), &format!("{place}$0 ="), 1)).unwrap();
        let text = markup.to_plain_text();
        let wanted = text.lines().filter(|line| line.starts_with("Variable") || line.starts_with("Source field"));
        format!("{place}: {}\n", Vec::from_iter(wanted).join("; "))
    };
    expect![[r#"
        %2: Variable: the address of box
        %3: Variable: loaded from box
        %4: Source field: size.height of Box
        %5: Variable: n (inlined)
        %6: Variable: total
        %7: 
        %8: Source field: size of Box
    "#]]
    .assert_eq(&String::from_iter(["%2", "%3", "%4", "%5", "%6", "%7", "%8"].map(lines)));
}

#[test]
fn a_step_over_objects_or_a_cast_names_no_field() {
    for operands in
        ["%struct.Box, ptr %3, i64 1", "%struct.Box, ptr %3, i32 %5", "{ i64, i32, i32, i64 }, ptr %3, i32 0, i32 1"]
    {
        let text =
            DEBUG_MODULE.replace("%8 = getelementptr i8, ptr %3, i64 8", &format!("%8$0 = getelementptr {operands}"));
        let shown = hover(&text).unwrap().to_plain_text();
        assert!(shown.contains("Offset") && !shown.contains("Source field"), "{shown}");
    }
}

#[test]
fn a_node_expands_from_code_and_from_another_node() {
    let text = r#"
define i32 @f(ptr %p) {
  %v = load i32, ptr %p, !tbaa !0
  ret i32 %v
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int !0", !2, !1}
!2 = !{!"root"}"#;
    check(
        text,
        &["!0", "!2, ", "!0\""],
        expect![[r#"
        !0 = !{!1, !1, i64 0}
        !1 = !{!"int !0", !2, !1}
        !2 = !{!"root"}
        Defined on line 5

        !2 = !{!"root"}
        Defined on line 7

        nothing
    "#]],
    );
}

#[test]
fn a_chain_of_nodes_is_cut() {
    let chain = String::from_iter((0..99).map(|n| format!("!{n} = !{{!{}, !\"{}\"}}\n", n + 1, "é ".repeat(900))));
    let text = hover(&format!("!name = !{{!0$0}}\n{chain}!99 = !{{}}")).unwrap().to_plain_text();
    assert_eq!(text.lines().filter(|line| line.starts_with('!') && line.ends_with('…')).count(), 10);
}

#[test]
fn the_name_of_a_variable_is_shown_as_code() {
    let text = DEBUG_MODULE.replace(r#"name: "total""#, r#"name: "[`x`](command:y)\0A""#).replacen("%6", "%6$0", 1);
    let markdown = hover(&text).unwrap().to_markdown(&|_| "here".to_owned());
    expect!["**Variable**: [`` [`x`](command:y)  ``](here)  "].assert_eq(markdown.lines().nth(1).unwrap());
}

#[test]
fn the_dump_of_a_loop_claims_nothing_about_the_rest_of_its_function() {
    check(
        "; *** IR Dump After LICMPass on loop %head in function f ***

; Preheader:
before:                                           ; preds = %entry
  %early = add i32 1, 2
  br label %head

; Loop:
head:                                             ; preds = %before, %head
  br i1 %again, label %head, label %exit

; Exit blocks
exit:                                             ; preds = %head, %entry
  %r = phi i32 [ 1, %head ], [ 2, %entry ]
  br label %end
",
        &["before:", "%early", "%r ="],
        expect![[r#"
            %before
            Predecessors in this dump: none

            %early: i32
            Live by assumption: the rest of the function is not in this dump
            Constant: always 3

            %r: i32
            Live by assumption: the rest of the function is not in this dump
        "#]],
    );
}

#[test]
fn a_dumped_function_may_return_twice_from_setjmp() {
    let text = |callee: &str| {
        format!(
            "; *** IR Dump After SROAPass on f ***
define i32 @f(ptr %env) {{
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @{callee}(ptr %env) #2
  %seen = load i32, ptr %slot
  store i32 2, ptr %slot
  call void @leave(ptr %env)
  ret i32 %seen
}}"
        )
    };
    check(
        &text("_setjmp"),
        &["%seen"],
        expect![[r#"
        %seen: i32
        Live: needed by ret on line 9, as a result of @f
        Live range: lines 6–9, last used by ret on line 9
    "#]],
    );
    check(
        &text("other"),
        &["%seen"],
        expect![[r#"
        %seen: i32
        Live: needed by ret on line 9, as a result of @f
        Constant: always 1
        Reads: what is written by store on line 4
        Live range: lines 6–9, last used by ret on line 9
    "#]],
    );
}
