//! Navigation and rename in LLVM IR. `^` stands for the cursor, since `$` starts a comdat.

use expect_test::{Expect, expect};
use ir_analyzer_ide::selection::selection_ranges;
use ir_analyzer_ide::{Calls, Rename, definition, highlights, incoming_calls, outgoing_calls, references};
use ir_analyzer_ir::Document;
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_syntax::Span;

const MODULE: &str = r#"%T = type { i32 }
$f = comdat any
@jump = global ptr blockaddress(@f, %loop), comdat($f)
define i32 @f(i32, %T %T) #0 comdat {
  br label %loop
loop:                                             ; preds = %loop, %1
  %i = phi i32 [ %0, %1 ], [ %2, %loop ]
  add i32 %i, 1, !note !1
  call void @"a b"() #0
  br i1 poison, label %loop, label %3
  ret i32 %2
}
declare void @"a b"()
attributes #0 = { nounwind }
!0 = !{ptr @f, %T poison, !1}
!1 = !DILocation(line: 1, scope: !0, inlinedAt: !2)
!2 = !{}
"#;

fn marked(text: &str, mark: &str) -> (Document, u32) {
    let offset = text.find(&mark.replace('^', "")).unwrap() + mark.find('^').unwrap();
    (ir_analyzer_llvm::parse(text), offset as u32)
}

fn place(document: &Document, span: Span) -> String {
    let line = document.text().byte_to_line(span.start as usize);
    format!("{}:{}", line + 1, span.start as usize - document.text().line_to_byte(line) + 1)
}

/// The lines that change.
fn renamed(text: &str, mark: &str, name: &str) -> String {
    let (document, offset) = marked(text, mark);
    let new = match Rename::at(&document, offset).and_then(|rename| rename.edits(name)) {
        Ok(edits) => TextEdit::apply_all(text, &edits),
        Err(reason) => return reason,
    };
    assert_eq!(ir_analyzer_llvm::parse(&new).diagnostics(), []);
    new.lines().filter(|line| text.lines().all(|old| old != *line)).map(|line| format!("{line}\n")).collect()
}

fn check_rename(mark: &str, name: &str, expected: Expect) {
    expected.assert_eq(&renamed(MODULE, mark, name));
}

#[test]
fn each_kind_of_name_has_its_definition_and_references() {
    let marks = [
        "[ %^0",
        "[ %^2",
        "%^i,",
        "l^oop:",
        "@f, %^loop",
        "%0, %^1",
        "label %^3",
        "ptr @^f",
        "%^T poison",
        "%^T)",
        "comdat($^f",
        "() #^0",
        "scope: !^0",
        "note !^1",
    ];
    let describe = |mark: &str| {
        let (document, offset) = marked(MODULE, mark);
        assert_eq!(document.diagnostics(), []);
        let all = references(&document, offset, true);
        assert_eq!(Vec::from_iter(highlights(&document, offset).into_iter().map(|(span, _)| span)), all);
        let uses = Vec::from_iter(references(&document, offset, false).into_iter().map(|span| place(&document, span)));
        format!("{mark}: {}, used at {}\n", place(&document, definition(&document, offset).unwrap()), uses.join(" "))
    };
    expect![[r#"
        [ %^0: 4:15, used at 7:18
        [ %^2: 8:3, used at 7:30 11:11
        %^i,: 7:3, used at 8:11
        l^oop:: 6:1, used at 3:37 5:12 7:34 10:23
        @f, %^loop: 6:1, used at 3:37 5:12 7:34 10:23
        %0, %^1: 5:3, used at 7:22
        label %^3: 11:3, used at 10:36
        ptr @^f: 4:12, used at 3:33 15:12
        %^T poison: 1:1, used at 4:20 15:16
        %^T): 4:23, used at 
        comdat($^f: 2:1, used at 3:52
        () #^0: 14:12, used at 4:27 9:22
        scope: !^0: 15:1, used at 16:34
        note !^1: 16:1, used at 8:24 15:27
    "#]]
    .assert_eq(&marks.map(describe).concat());
}

#[test]
fn calls_go_both_ways() {
    let names = |mark, find: fn(&Document, u32) -> Vec<Calls>| {
        let (document, offset) = marked(MODULE, mark);
        Vec::from_iter(find(&document, offset).into_iter().map(|(item, _)| item.name))
    };
    assert_eq!(names("i32 @^f", outgoing_calls), ["@\"a b\""]);
    assert_eq!(names("declare void @^", incoming_calls), ["@f"]);
}

#[test]
fn selection_grows_through_a_phi_and_a_node() {
    let selected = |mark| {
        let (document, offset) = marked(MODULE, mark);
        let first_line = |span| document.slice(span).lines().next().unwrap_or_default().to_owned() + "\n";
        selection_ranges(&document, offset).into_iter().map(first_line).collect::<String>()
    };
    expect![[r#"
        %2
         %2, %loop 
        [ %2, %loop ]
        %i = phi i32 [ %0, %1 ], [ %2, %loop ]
        loop:                                             ; preds = %loop, %1
        {
        define i32 @f(i32, %T %T) #0 comdat {
        @jump = global ptr blockaddress(@f, %loop), comdat($f)
        %T = type { i32 }
        !0
        line: 1, scope: !0, inlinedAt: !2
        (line: 1, scope: !0, inlinedAt: !2)
        !1 = !DILocation(line: 1, scope: !0, inlinedAt: !2)
        %T = type { i32 }
    "#]]
    .assert_eq(&(selected("[ %^2") + &selected("scope: !^0")));
}

#[test]
fn a_hidden_number_gets_its_name_written_out() {
    check_rename(
        "[ %^0",
        "x",
        expect![[r#"
        define i32 @f(i32 %x, %T %T) #0 comdat {
        1:
          %i = phi i32 [ %x, %1 ], [ %2, %loop ]
    "#]],
    );
    check_rename(
        "[ %^2",
        "%next one",
        expect![[r#"
          %i = phi i32 [ %0, %1 ], [ %"next one", %loop ]
          %"next one" = add i32 %i, 1, !note !1
        3:
          ret i32 %"next one"
    "#]],
    );
    check_rename(
        "%0, %^1",
        "entry",
        expect![[r#"
        entry:
        loop:                                             ; preds = %loop, %entry
          %i = phi i32 [ %0, %entry ], [ %2, %loop ]
          %2 = add i32 %i, 1, !note !1
    "#]],
    );
    check_rename(
        "label %^3",
        "\"3\"",
        expect![[r#"
          br i1 poison, label %loop, label %"3"
        "3":
    "#]],
    );
}

#[test]
fn a_block_is_renamed_in_phis_and_addresses() {
    check_rename(
        "l^oop:",
        "again",
        expect![[r#"
        @jump = global ptr blockaddress(@f, %again), comdat($f)
          br label %again
        again:                                             ; preds = %again, %1
          %i = phi i32 [ %0, %1 ], [ %2, %again ]
          br i1 poison, label %again, label %3
    "#]],
    );
}

#[test]
fn a_symbol_takes_its_comdat_along_and_is_renamed_in_metadata() {
    check_rename(
        "ptr @^f",
        "g h",
        expect![[r#"
        $"g h" = comdat any
        @jump = global ptr blockaddress(@"g h", %loop), comdat($"g h")
        define i32 @"g h"(i32, %T %T) #0 comdat {
        !0 = !{ptr @"g h", %T poison, !1}
    "#]],
    );
    check_rename(
        "declare void @^",
        "plain",
        expect![[r#"
          call void @plain() #0
        declare void @plain()
    "#]],
    );
}

#[test]
fn a_type_is_apart_from_a_value_of_its_name() {
    check_rename(
        "%^T poison",
        "i",
        expect![[r#"
        %i = type { i32 }
        define i32 @f(i32, %i %T) #0 comdat {
        !0 = !{ptr @f, %i poison, !1}
    "#]],
    );
    check_rename(
        "%^T)",
        "t",
        expect![[r#"
        define i32 @f(i32, %T %t) #0 comdat {
    "#]],
    );
    let text = "%T = type {}\ndefine void @f(%T %x) { ret void }";
    assert_eq!(renamed(text, "%^x", "T"), "define void @f(%T %T) { ret void }\n");
}

#[test]
fn what_cannot_be_safe_is_refused() {
    check_rename("%^i,", "loop", expect!["loop is already in use on line 6."]);
    check_rename("l^oop:", "i", expect!["%i is already in use on line 7."]);
    check_rename(
        "%^i,",
        "9",
        expect!["A number goes by the place of its definition. Give a name, or put the number in quotes."],
    );
    check_rename("ptr @^f", "jump", expect!["@jump is already in use on line 3."]);
    check_rename("ptr @^f", "llvm.f", expect!["A name that starts with `llvm.` has a meaning of its own to LLVM."]);
    check_rename(
        "() #^0",
        "x",
        expect!["An attribute group has only a number, and a comdat is renamed with its symbol."],
    );
    let with = |more: &str, mark| renamed(&format!("{MODULE}{more}"), mark, "g");
    expect!["$g is already in use on line 18."].assert_eq(&with("$g = comdat any", "ptr @^f"));
    expect!["Assembly or an attribute on line 18 may name @f, so nothing was renamed."]
        .assert_eq(&with("module asm \"call _f\"", "ptr @^f"));
    expect!["Assembly or an attribute on line 18 may name @f, so nothing was renamed."]
        .assert_eq(&with("declare void @h() \"probe-stack\"=\"f\"", "ptr @^f"));
    expect!["%loop on line 18 may or may not mean the same, so nothing was renamed."]
        .assert_eq(&with("uselistorder_bb @f, %loop, { 1, 0, 2 }", "l^oop:"));
}
