use std::process::Command;

use expect_test::{Expect, expect};
use ir_analyzer_ir::{BodyRef, Document};

use super::{Local, bare_name, locals, needs_renumbering, rename, renumber};
use crate::edit::{TextEdit, normalized};

fn function(document: &Document) -> BodyRef<'_> {
    document.bodies().find(|body| body.owner().is_some()).unwrap()
}

fn renumbered(text: &str) -> String {
    let document = ir_analyzer_llvm::parse(text);
    let edits = renumber(function(&document));
    assert_eq!(needs_renumbering(function(&document)), !edits.is_empty());
    TextEdit::apply_all(text, &edits)
}

/// Also expects that no error is left, and nothing to do.
fn check(text: &str, expected: Expect) {
    let result = renumbered(text);
    expected.assert_eq(&format!("{}\n", result.trim()));
    assert_eq!(ir_analyzer_llvm::parse(&result).diagnostics(), []);
    assert_eq!(renumbered(&result), result);
    assert_eq!(renumbered(&text.replace('\n', "\r\n")), result.replace('\n', "\r\n"));
}

fn check_rename(text: &str, old: &str, new: &str, expected: Expect) {
    let document = ir_analyzer_llvm::parse(text);
    let body = function(&document);
    let local: Local = locals(body).find(|&local| bare_name(body, local) == old).unwrap();
    let result = TextEdit::apply_all(text, &rename(body, [(local, new.to_owned())]));
    expected.assert_eq(&format!("{}\n", result.trim()));
    assert_eq!(ir_analyzer_llvm::parse(&result).diagnostics(), []);
}

#[test]
fn an_inserted_line_moves_all_below_it() {
    check(
        r#"
%3 = type { i8 }
@table = global ptr blockaddress(@f, %4)
define i32 @f(i32 %0, i1 %1) {
  %3 = add i32 %0, 1
  %3 = mul i32 %3, 2
  br i1 %1, label %4, label %6

4:                                                ; preds = %2
  %5 = alloca %3 ; not %3
  br label %6

6:                                                ; preds = %4, %2
  %7 = phi i32 [ %3, %2 ], [ 0, %4 ]
  %"7" = add i32 %7, %3
  ret i32 %"7"
}"#,
        expect![[r#"
            %3 = type { i8 }
            @table = global ptr blockaddress(@f, %5)
            define i32 @f(i32 %0, i1 %1) {
              %3 = add i32 %0, 1
              %4 = mul i32 %3, 2
              br i1 %1, label %5, label %7

            5:                                                ; preds = %2
              %6 = alloca %3 ; not %3
              br label %7

            7:                                                ; preds = %5, %2
              %8 = phi i32 [ %4, %2 ], [ 0, %5 ]
              %"7" = add i32 %8, %4
              ret i32 %"7"
            }
        "#]],
    );
}

#[test]
fn gaps_close_around_hidden_numbers() {
    check(
        "
declare i32 @source()
define i32 @f(i32 %2, i1) {
  %9 = add i32 %2, 1
  call i32 @source()
  br i1 %3, label %11, label %20
; <label>:11:                                     ; preds = %4
  br label %20
20:
  %30 = phi i32 [ %9, %4 ], [ %10, %11 ]
  ret i32 %30
}",
        expect![[r#"
            declare i32 @source()
            define i32 @f(i32 %0, i1) {
              %3 = add i32 %0, 1
              call i32 @source()
              br i1 %1, label %5, label %6
            ; <label>:5:                                     ; preds = %2
              br label %6
            6:
              %7 = phi i32 [ %3, %2 ], [ %4, %5 ]
              ret i32 %7
            }
        "#]],
    );
}

#[test]
fn a_value_and_a_block_may_have_come_to_share_a_number() {
    check(
        "
define i32 @f(i32 %0) {
  %2 = add i32 %0, 1
  br label %2
2:
  %3 = phi i32 [ %2, %1 ], [ %4, %2 ]
  %4 = add i32 %3, 1
  br label %2
}",
        expect![[r#"
            define i32 @f(i32 %0) {
              %2 = add i32 %0, 1
              br label %3
            3:
              %4 = phi i32 [ %2, %1 ], [ %5, %3 ]
              %5 = add i32 %4, 1
              br label %3
            }
        "#]],
    );
}

#[test]
fn uses_follow_hidden_numbers_that_slid() {
    check(
        "
declare i32 @source()
define i32 @f(i32 %0) {
  call i32 @source()
  br label %4
  %5 = add i32 %3, %0
  ret i32 %5
}",
        expect![[r#"
            declare i32 @source()
            define i32 @f(i32 %0) {
              call i32 @source()
              br label %3
              %4 = add i32 %2, %0
              ret i32 %4
            }
        "#]],
    );
}

#[test]
fn an_undefined_number_is_given_to_nothing() {
    let text = "define i32 @f(i32 %0) {\n  %3 = add i32 %2, 1\n  %9 = add i32 %3, 1\n  ret i32 %9\n}";
    assert_eq!(renumbered(text), text.replace("%9", "%4"));
}

#[test]
fn an_unread_statement_may_have_taken_the_missing_number() {
    let text = "define i32 @f(i32 %0) {\n  frobnicate i32 %0\n  %3 = add i32 %0, 1\n  ret i32 %3\n}";
    assert!(!needs_renumbering(function(&ir_analyzer_llvm::parse(text))));
}

#[test]
fn of_two_with_one_number_a_use_means_the_one_that_it_can() {
    check(
        "
define i32 @f(i32 %0, i1 %1) {
  %3 = add i32 %0, 1
  %3 = icmp eq i32 %0, 1
  br i1 %3, label %4, label %5
4:
  %3 = mul i32 %0, 7
  ret i32 %3
5:
  br label %6
6: ; preds = %5
  br label %6
6: ; preds = %6
  ret i32 %3
}",
        expect![[r#"
            define i32 @f(i32 %0, i1 %1) {
              %3 = add i32 %0, 1
              %4 = icmp eq i32 %0, 1
              br i1 %4, label %5, label %7
            5:
              %6 = mul i32 %0, 7
              ret i32 %6
            7:
              br label %8
            8: ; preds = %7
              br label %9
            9: ; preds = %8
              ret i32 %3
            }
        "#]],
    );
}

#[test]
fn a_name_leaves_a_gap_that_nothing_slides_into() {
    let text = "
declare i32 @source()
define i32 @f(i32 %0, i32) {
  %3 = add i32 %0, %1
  call i32 @source()
  br label %5
  %6 = phi i32 [ %4, %2 ]
  ret i32 %6
}";
    check_rename(
        text,
        "0",
        "first",
        expect![[r#"
        declare i32 @source()
        define i32 @f(i32 %first, i32 %1) {
          %3 = add i32 %first, %1
          call i32 @source()
          br label %5
          %6 = phi i32 [ %4, %2 ]
          ret i32 %6
        }
    "#]],
    );
    check_rename(
        text,
        "3",
        "a sum",
        expect![[r#"
        declare i32 @source()
        define i32 @f(i32 %0, i32) {
          %"a sum" = add i32 %0, %1
          %4 = call i32 @source()
          br label %5
          %6 = phi i32 [ %4, %2 ]
          ret i32 %6
        }
    "#]],
    );
    check_rename(
        text,
        "2",
        "entry",
        expect![[r#"
        declare i32 @source()
        define i32 @f(i32 %0, i32) {
        entry:
          %3 = add i32 %0, %1
          call i32 @source()
          br label %5
          %6 = phi i32 [ %4, %entry ]
          ret i32 %6
        }
    "#]],
    );
    check_rename(
        text,
        "5",
        "next",
        expect![[r#"
        declare i32 @source()
        define i32 @f(i32 %0, i32) {
          %3 = add i32 %0, %1
          call i32 @source()
          br label %next
        next:
          %6 = phi i32 [ %4, %2 ]
          ret i32 %6
        }
    "#]],
    );
    check_rename(
        text,
        "3",
        "5",
        expect![[r#"
        declare i32 @source()
        define i32 @f(i32 %0, i32) {
          %5 = add i32 %0, %1
          call i32 @source()
          br label %7
          %8 = phi i32 [ %6, %2 ]
          ret i32 %8
        }
    "#]],
    );
}

fn in_every_function(text: &str, edits: impl Fn(BodyRef) -> Vec<TextEdit>) -> String {
    let document = ir_analyzer_llvm::parse(text);
    let functions = document.bodies().filter(|body| body.owner().is_some());
    TextEdit::apply_all(text, &normalized(functions.flat_map(edits).collect()))
}

/// Gives every second definition a number, with gaps, and then closes those. On the files under `IR_ANALYZER_CORPUS`, or else
/// on the examples.
#[test]
#[ignore = "needs llvm-diff-22"]
fn llvm_finds_no_difference() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    let folder = std::env::var_os("IR_ANALYZER_CORPUS").unwrap_or(examples.into());
    let paths = ignore::Walk::new(folder).map(|entry| entry.unwrap().into_path());
    let changed = std::env::temp_dir().join(format!("ir-analyzer-renumbered-{}.ll", std::process::id()));
    let (mut compared, mut different) = (0, Vec::new());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "ll")) {
        let is_same = |text: &str| {
            std::fs::write(&changed, text).unwrap();
            Command::new("llvm-diff-22").args([&path, &changed]).output().unwrap().status.success()
        };
        let Some(text) = std::fs::read_to_string(&path).ok().filter(|text| is_same(text)) else { continue };
        let spread = in_every_function(&text, |body| {
            // A constant cannot name a numbered block of a function above it.
            let may_change = |local: &Local| matches!(local, Local::Value(_)) || !text.contains("blockaddress");
            rename(body, locals(body).filter(may_change).step_by(2).zip((3..).step_by(5).map(|it: u32| it.to_string())))
        });
        compared += 1;
        if !is_same(&spread) || !is_same(&in_every_function(&spread, renumber)) {
            different.push(path);
        }
    }
    std::fs::remove_file(changed).unwrap();
    println!("{compared} files were compared");
    assert!(compared > 0 && different.is_empty(), "{different:#?}");
}
