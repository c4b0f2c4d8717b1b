//! With `opt-22` installed, `cargo test -- --ignored` also has it verify what the actions make of the files under
//! `IR_ANALYZER_CORPUS`, or else of the examples.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use expect_test::{Expect, expect};
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_syntax::Span;

use super::{ActionKind, actions};
use crate::{diagnostics, fixture};

fn apply(fixture: &str, prefix: &str) -> Option<(String, String)> {
    let (cursor, text) = (fixture.find("$0").unwrap() as u32, fixture.replace("$0", ""));
    let document = ir_analyzer_llvm::parse(&text);
    let dataflow = Dataflow::of(&document);
    let action =
        actions(&document, &dataflow, Span::empty_at(cursor)).into_iter().find(|it| it.title.starts_with(prefix))?;
    let result = TextEdit::apply_all(&text, &action.edits(&document, &dataflow));
    assert_eq!(ir_analyzer_llvm::parse(&result).diagnostics(), [], "{result}");
    Some((action.title, result))
}

/// Expects the title and the changed lines, no error, and the same result with CRLF line ends.
pub(super) fn check(prefix: &str, fixture: &str, expected: Expect) {
    let Some((title, result)) = apply(fixture, prefix) else { return expected.assert_eq("not offered") };
    assert_eq!(apply(&fixture.replace('\n', "\r\n"), prefix).unwrap().1, result.replace('\n', "\r\n"));
    expected.assert_eq(&format!("{title}\n{}", super::tests::changed_lines(&fixture.replace("$0", ""), &result)));
}

const SAMPLE: &str = "
declare i32 @source(i32)
define internal void @unused() {
  ret void
}
define i32 @f(i32 %0, i1) {
  %3 = mul i32 %0, %0
    #dbg_value(i32 %3, !0, !DIExpression(), !0)
  call i32 @source(i32 7)
  %six = mul i32 2, 3
  %same = or i32 %4, 0
  %x = sub i32 %same, 1
  %again = sub i32 %same, 1, !dbg !0
  br i1 true, label %yes, label %no
yes:
  br label %end
no:
  br label %end
end:
  %idle = phi i32 [ %0, %yes ], [ 1, %no ]
  %one = phi i32 [ 1, %yes ], [ 2, %no ]
  %r = phi i32 [ %six, %yes ], [ %x, %no ]
  %s = add i32 %x, %again
  call i32 @source(i32 %r)
  call i32 @source(i32 %one)
  ret i32 %s
}
!0 = !{}";

fn at(text: &str) -> String {
    SAMPLE.replacen(text, &format!("$0{text}"), 1)
}

#[test]
fn only_what_has_text_gets_a_hint() {
    let dataflow = Dataflow::of(&ir_analyzer_llvm::parse(SAMPLE));
    let show =
        |it: diagnostics::Diagnostic| format!("{}: {}\n", fixture::show(dataflow.document(), it.span), it.message);
    expect![[r#"
        3:22 @unused: this private function is never used
        6:19 %0: `%0` is dead: nothing live depends on it
        7:3 %3 = mul i32 %0, %0: `%3` is never used
        10:3 %six = mul i32 2, 3: `%six` is always 6
        13:3 %again = sub i32 %same, 1, !dbg !0: already computed as `%x` above
        14:3 br i1 true, label %yes, label %no: this always branches to `%yes`
        17:1 no:: this code never runs
        20:3 %idle = phi i32 [ %0, %yes ], [ 1, %no ]: `%idle` is never used
        21:3 %one = phi i32 [ 1, %yes ], [ 2, %no ]: `%one` is always 1
        22:3 %r = phi i32 [ %six, %yes ], [ %x, %no ]: `%r` is always 6
    "#]]
    .assert_eq(&String::from_iter(diagnostics::all(&dataflow).into_iter().map(show)));
}

#[test]
fn each_fix_changes_only_its_own_subject() {
    check(
        "Remove dead %",
        &at("%3 ="),
        expect![[r#"
        Remove dead %3
        -  %3 = mul i32 %0, %0
        -    #dbg_value(i32 %3, !0, !DIExpression(), !0)
        -  call i32 @source(i32 7)
        +    #dbg_value(i32 poison, !0, !DIExpression(), !0)
        +  %4 = call i32 @source(i32 7)
    "#]],
    );
    check(
        "Remove dead %",
        &at("[ %0, %yes ]"),
        expect![[r#"
        Remove dead %idle
        -  %idle = phi i32 [ %0, %yes ], [ 1, %no ]
    "#]],
    );
    check(
        "Remove dead function",
        &at("@unused"),
        expect![[r#"
        Remove dead function @unused
        -define internal void @unused() {
        -  ret void
    "#]],
    );
    check(
        "Remove dead blocks",
        &at("no:"),
        expect![[r#"
        Remove dead blocks
        -  br i1 true, label %yes, label %no
        -no:
        -  %idle = phi i32 [ %0, %yes ], [ 1, %no ]
        -  %one = phi i32 [ 1, %yes ], [ 2, %no ]
        -  %r = phi i32 [ %six, %yes ], [ %x, %no ]
        +  br label %yes
        +  %idle = phi i32 [ %0, %yes ]
        +  %one = phi i32 [ 1, %yes ]
        +  %r = phi i32 [ %six, %yes ]
    "#]],
    );
    check(
        "Fold constant %",
        &at("2, 3"),
        expect![[r#"
        Fold constant %six to 6
        -  %six = mul i32 2, 3
        -  %r = phi i32 [ %six, %yes ], [ %x, %no ]
        +  %r = phi i32 [ 6, %yes ], [ %x, %no ]
    "#]],
    );
    check(
        "Fold constant %",
        &at("%one ="),
        expect![[r#"
        Fold constant %one to 1
        -  %one = phi i32 [ 1, %yes ], [ 2, %no ]
        -  call i32 @source(i32 %one)
        +  call i32 @source(i32 1)
    "#]],
    );
    check(
        "Replace with %",
        &at("%same ="),
        expect![[r#"
        Replace with %4
        -  %same = or i32 %4, 0
        -  %x = sub i32 %same, 1
        -  %again = sub i32 %same, 1, !dbg !0
        +  %x = sub i32 %4, 1
        +  %again = sub i32 %4, 1, !dbg !0
    "#]],
    );
    check(
        "Replace with %",
        &at("%again ="),
        expect![[r#"
        Replace with %x
        -  %again = sub i32 %same, 1, !dbg !0
        -  %s = add i32 %x, %again
        +  %s = add i32 %x, %x
    "#]],
    );
    check(
        "Replace with the branch",
        &at("br i1"),
        expect![[r#"
        Replace with the branch that is taken
        -  br i1 true, label %yes, label %no
        +  br label %yes
    "#]],
    );
}

#[test]
fn a_function_stays_if_a_comdat_or_metadata_names_it() {
    let text = "$f = comdat any\ndeclare void @g()\n\n; Function Attrs: cold\ndefine internal void $0@f() cold {\n  ret void\n}\n";
    assert_eq!(apply(text, "Remove dead function").unwrap().1, "$f = comdat any\ndeclare void @g()\n");
    assert_eq!(apply(&text.replace("cold {", "cold comdat {"), "Remove dead function"), None);
    assert_eq!(apply(&format!("{text}!0 = !{{ptr @f}}"), "Remove dead function"), None);
}

#[test]
fn no_tool_of_llvm_reads_an_expected_error() {
    check("Add `expected", "define void @f() {\n  ret i8 $0%x\n}", expect!["not offered"]);
}

#[test]
fn renumbering_is_offered_until_the_numbers_are_in_order() {
    let text = "define i8 @f(i8 %0) {\n  %2 = add i8 %0, 1\n  %2 = add i8 %2, 2\n  ret i8 %2\n}";
    check(
        "Renumber",
        &text.replace("ret", "$0ret"),
        expect![[r#"
        Renumber values and blocks
        -  %2 = add i8 %2, 2
        -  ret i8 %2
        +  %3 = add i8 %2, 2
        +  ret i8 %3
    "#]],
    );
    check(
        "Renumber",
        &text.replace("@f", "$0@f"),
        expect![[r#"
        Renumber values and blocks
        -  %2 = add i8 %2, 2
        -  ret i8 %2
        +  %3 = add i8 %2, 2
        +  ret i8 %3
    "#]],
    );
    check("Renumber", &at("%3 ="), expect!["not offered"]);
}

#[test]
fn near_names() {
    let text = "%pair = type { i8, i8 }
define i8 @f(i8 %count) {
entry:
  %slot = alloca %pair
  br label %exit
exit:
  %r = phi i8 [ %count, %entry ]
  ret i8 %r
}";
    check(
        "Change to",
        &text.replace("label %exit", "label $0%exti"),
        expect![[r#"
        Change to `%exit`
        -  br label %exti
        +  br label %exit
    "#]],
    );
    check(
        "Change to",
        &text.replace("[ %count", "[ $0%cuont"),
        expect![[r#"
        Change to `%count`
        -  %r = phi i8 [ %cuont, %entry ]
        +  %r = phi i8 [ %count, %entry ]
    "#]],
    );
    check(
        "Change to",
        &text.replace("%entry ]", "$0%enrty ]"),
        expect![[r#"
        Change to `%entry`
        -  %r = phi i8 [ %count, %enrty ]
        +  %r = phi i8 [ %count, %entry ]
    "#]],
    );
    check(
        "Change to",
        &text.replace("alloca %pair", "alloca $0%piar"),
        expect![[r#"
        Change to `%pair`
        -  %slot = alloca %piar
        +  %slot = alloca %pair
    "#]],
    );
}

#[test]
fn a_block_gets_a_branch_to_the_next_or_a_return() {
    let text = "define i8 @f(i8 %a) {\n  %b = add i8 %a, 1 ; one\n  br label %next\nnext:\n  %c = add i8 %b, 2\n  ret i8 %c\n}";
    check(
        "Add `br",
        &text.replace("  br label %next\n", "").replace("%b =", "$0%b ="),
        expect![[r#"
        Add `br label %next`
        +  br label %next
    "#]],
    );
    check(
        "Add `ret",
        &text.replace("  ret i8 %c\n", "").replace("%c =", "$0%c ="),
        expect![[r#"
        Add `ret i8 %c`
        +  ret i8 %c
    "#]],
    );
    check(
        "Add `ret",
        "define void @f() $0{\n}",
        expect![[r#"
        Add `ret void`
        +  ret void
    "#]],
    );
    check("Add", &text.replace("%b =", "$0%b ="), expect!["not offered"]);
}

#[test]
fn assumptions_are_written_on_the_function_and_not_on_its_group() {
    let with = |attributes: &str| {
        format!(
            r#"define internal void $0@f(){attributes} {{ ret void }}
define void @main() "llvm.assume"="a,b" {{ call void @f() ret void }}
attributes #0 = {{ nounwind }}
attributes #1 = {{ alignstack=8 "llvm.assume"="a" memory(argmem: read) "frame-pointer"="all" }}"#
        )
    };
    check(
        "Append",
        &with(" unnamed_addr align 4"),
        expect![[r#"
        Append inherited assumptions
        -define internal void @f() unnamed_addr align 4 { ret void }
        +define internal void @f() unnamed_addr "llvm.assume"="a,b" align 4 { ret void }
    "#]],
    );
    check(
        "Append",
        &with(" #0"),
        expect![[r#"
        Append inherited assumptions
        -define internal void @f() #0 { ret void }
        +define internal void @f() #0 "llvm.assume"="a,b" { ret void }
    "#]],
    );
    check(
        "Append",
        &with(r#" "llvm.assume"="b" #0"#),
        expect![[r#"
        Append inherited assumptions
        -define internal void @f() "llvm.assume"="b" #0 { ret void }
        +define internal void @f() "llvm.assume"="b,a" #0 { ret void }
    "#]],
    );
    check(
        "Append",
        &with(" #1"),
        expect![[r#"
        Append inherited assumptions
        -define internal void @f() #1 { ret void }
        +define internal void @f() alignstack(8) memory(argmem: read) "frame-pointer"="all" "llvm.assume"="a,b" { ret void }
    "#]],
    );
}

fn opt_accepts(text: &str) -> bool {
    let mut command = Command::new("opt-22");
    command.args(["-passes=verify", "-disable-output"]).stdin(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().expect("opt-22 is installed");
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    child.wait().unwrap().success()
}

/// In each file, the first quick fix of each kind that a hint leads to.
#[test]
#[ignore = "needs opt-22"]
fn opt_accepts_the_fixes_of_hints() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    let folder = std::env::var_os("IR_ANALYZER_CORPUS").unwrap_or(examples.into());
    let paths = ignore::Walk::new(folder).map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| Some((std::fs::read_to_string(&path).ok()?, path));
    let files = paths.filter(|path| path.extension().is_some_and(|it| it == "ll")).filter_map(read);
    let (mut tried, mut refused) = (0, Vec::new());
    for (text, path) in files {
        let document = ir_analyzer_llvm::parse(&text);
        let (dataflow, mut kinds) = (Dataflow::of(&document), BTreeSet::new());
        for hint in diagnostics::all(&dataflow).into_iter().filter(|hint| kinds.insert(hint.code)) {
            let offered = actions(&document, &dataflow, Span::empty_at(hint.span.start));
            for action in offered.iter().filter(|it| it.kind == ActionKind::QuickFix && it.fixes == Some(hint.code)) {
                let result = TextEdit::apply_all(&text, &action.edits(&document, &dataflow));
                tried += 1;
                if result == text || !opt_accepts(&result) && opt_accepts(&text) {
                    refused.push(format!("{}: {}", path.display(), action.title));
                }
            }
        }
    }
    assert!(tried > 0 && refused.is_empty(), "of {tried}: {refused:#?}");
}
