use expect_test::{Expect, expect};

use super::*;
use crate::fixture::{show, with_cursor};

const LOG: &str = r#"
// -----// IR Dump After Inliner (inline) ('builtin.module' operation) //----- //
#map = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #map(%arg0)
    return %0 : index
  }
  func.func @g() {
    %c1 = arith.constant 1 : i8
    return
  }
}
// -----// IR Dump After CSE (cse) //----- //
func.func @f(%x: index) -> index {
  %7 = affine.apply affine_map<(d0) -> (d0 + 1)>(%x)
  return %7 : index
}
// -----// IR Dump After CSE (cse) //----- //
func.func @g() {
  return
}
// -----// IR Dump After SymbolDCE (symbol-dce) //----- //
#map3 = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #map3(%arg0)
    return %0 : index
  }
  func.func @g() {
    return
  }
}
// *** IR Dump After Other ***
#map3 = affine_map<(d0) -> (d0 + 2)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #map3(%arg0)
    return %0 : index
  }
  func.func @g() {
    return
  }
}
"#;

fn passes(text: &str) -> String {
    let items = outline_with_passes(&Document::parse(text));
    assert!(items.iter().all(|item| item.parent.is_none_or(|parent| items[parent].span.covers(item.span))));
    let passes = items.iter().filter(|item| matches!(item.kind, OutlineKind::Pass | OutlineKind::IdlePass));
    passes.map(|item| format!("{}: {}\n", item.name, item.detail.as_deref().unwrap_or("-"))).collect()
}

fn log_of(dumps: &[(&str, &str)]) -> String {
    dumps.iter().map(|(title, text)| format!("// -----// IR Dump {title} //----- //\n{text}\n")).collect()
}

fn check_diff(before: &str, after: &str, wanted: Expect) {
    let (document, offset) = with_cursor(&log_of(&[("After A", before), ("After B", after)]));
    let diff = Log::of(&document).diff_at(offset).unwrap();
    let lines = similar::TextDiff::from_lines(&diff.before.text, &diff.after.text);
    let changes = lines.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    wanted.assert_eq(&changes.map(|change| format!("{}{change}", change.tag())).collect::<String>());
}

#[test]
fn passes_that_changed_nothing_are_marked() {
    expect![[r#"
        After Inliner (inline): -
        After CSE (cse): unchanged · @f
        After CSE (cse): @g
        After SymbolDCE (symbol-dce): unchanged
        After Other: -
    "#]]
    .assert_eq(&passes(LOG));
    assert_eq!(passes(&LOG.replace('\n', "\r\n")), passes(LOG));
}

#[test]
fn a_file_without_dumps_has_no_passes() {
    let text = "func.func private @f()\n// -----\nfunc.func private @f()";
    assert_eq!(passes(text), "");
    assert_eq!(Log::of(&Document::parse(text)).comparable_functions().count(), 0);
}

#[test]
fn removed_symbols_swapped_operands_and_new_locations_are_changes() {
    let subtract =
        |operands| format!("func.func @f(%a: i8, %b: i8) {{\n  %0 = arith.subi {operands} : i8\n  return\n}}");
    for (before, after) in [
        ("module {\n  func.func private @f()\n}", "module {\n}"),
        (&subtract("%a, %b"), &subtract("%b, %a")),
        ("module {\n} loc(#loc)\n#loc = loc(\"a\":1:1)", "module {\n} loc(#loc)\n#loc = loc(unknown)"),
    ] {
        assert!(!passes(&log_of(&[("After A", before), ("After B", after)])).contains("unchanged"), "{after}");
    }
}

#[test]
fn a_dump_before_a_pass_is_compared_with_the_next() {
    let (empty, full) = ("module {\n}", "module {\n  func.func private @f()\n}");
    let log = log_of(&[("Before A", empty), ("Before B", empty), ("Before C", full), ("After C Failed", full)]);
    assert_eq!(passes(&log), "Before A: unchanged\nBefore B: -\nBefore C: unchanged\nAfter C Failed: -\n");
}

#[test]
fn a_diff_ignores_renumbering() {
    check_diff(
        r#"func.func @f(%arg0: i32) -> i32 {
  %0 = arith.addi %arg0, %arg0 : i32
  %1 = arith.addi %arg0, %arg0 : i32
  %2 = arith.muli %0, %0 : i32 loc("a":1:1)
  %3 = arith.subi %2, %arg0 : i32
  cf.br ^bb2
^bb2:  // pred: ^bb0
  return %3 : i32
}"#,
        r#"func.func @f$0(%arg0: i32) -> i32 {
  %0 = arith.addi %arg0, %arg0 : i32
  %1 = arith.muli %0, %0 : i32
  %2 = arith.subi %arg0, %1 : i32
  cf.br ^bb1
^bb1:
  return %2 : i32
}"#,
        expect![[r#"
            -  %old.1 = arith.addi %arg0, %arg0 : i32
            -  %2 = arith.subi %1, %arg0 : i32
            +  %2 = arith.subi %arg0, %1 : i32
        "#]],
    );
}

#[test]
fn steps_skip_dumps_without_the_function() {
    let step = |needle: &str, step| {
        let document = Document::parse(LOG);
        Log::of(&document).step(LOG.find(needle).unwrap() as u32, step).map(|span| show(&document, span))
    };
    assert_eq!(step("%c1", Step::Next).unwrap(), "20:11 @g");
    assert_eq!(step("%7", Step::Previous).unwrap(), "5:13 @f");
    assert!(step("#map", Step::Next).unwrap().starts_with("14:1 // -----// IR Dump After CSE"));
    assert_eq!(step("%c1", Step::Previous), None);
}

#[test]
fn namesakes_in_other_modules_are_not_confused() {
    let both = "module {\n  module @a { func.func private @k() }\n  module @b { func.func private @k(i1) }\n}";
    let text = log_of(&[("After A", both), ("After B", "func.func private @k()"), ("After C", both)]);
    let document = Document::parse(&text);
    let log = Log::of(&document);
    let changes = log.comparable_functions().map(|name| log.change_at(name.start).unwrap());
    assert_eq!(Vec::from_iter(changes), [Change::Nothing; 2]);
}
