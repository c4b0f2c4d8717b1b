use expect_test::{Expect, expect};

use super::{Backward, Forward, dependences, lines_with};
use crate::Dataflow;
use crate::slice::{Root, SliceOptions, graded_slice};

/// Each line of the backward slice, with its doubt. `--certain` must give just those that have none.
fn check(text: &str, name: &str, expected: Expect) {
    let document = ir_analyzer_mlir::parse(text);
    assert_eq!(document.diagnostics(), []);
    let mut values = document.bodies().flat_map(|body| body.values().map(move |value| (body, value)));
    let (body, value) = values.find(|&(body, value)| body.value_name(value) == name).unwrap();
    let options = SliceOptions { include_root: true, ..SliceOptions::default() };
    let members = graded_slice(&Dataflow::of(&document), Root::Value(body.id, value), &options).members;
    let graded = Vec::from_iter(lines_with(&document, name, &options).into_iter().zip(members.iter().map(|it| it.1)));
    assert_eq!(graded.len(), members.len());
    let certain = Vec::from_iter(graded.iter().filter(|(_, doubt)| doubt.is_none()).map(|&(line, _)| line));
    assert_eq!(lines_with(&document, name, &SliceOptions { certain: true, ..options }), certain);
    let shown = graded.iter().map(|(line, doubt)| doubt.map_or(line.to_string(), |it| format!("{line} {}", it.name())));
    expected.assert_eq(&Vec::from_iter(shown).join(", "));
}

#[test]
fn only_a_store_to_the_same_object_is_certain() {
    let text = r#"
func.func @f(%x: i32, %m: memref<4xi32>, %other: memref<i32>, %i: index) {
  %twice = arith.addi %x, %x : i32
  memref.store %twice, %other[] : memref<i32>
  %square = arith.muli %x, %x : i32
  "t.anything"(%square, %twice) : (i32, i32) -> ()
  %view = memref.cast %m : memref<4xi32> to memref<?xi32>
  memref.store %x, %view[%i] : memref<?xi32>
  %v = affine.load %m[0] : memref<4xi32>
  return
}"#;
    check(text, "%v", expect!["2 aliasing, 3 aliasing, 4 unknown-effects, 5 unknown-effects, 6, 7, 8"]);
}

#[test]
fn a_global_is_one_object_in_all_functions() {
    let text = r#"
memref.global @g : memref<i32>
memref.global @h : memref<i32>
func.func @get() -> i32 {
  %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32
}
func.func @f(%x: i32) {
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  %h = memref.get_global @h : memref<i32>
  memref.store %x, %h[] : memref<i32>
  %r = call @get() : () -> i32
  return
}"#;
    check(text, "%r", expect!["4, 5, 6, 9, 10, 13"]);
}

#[test]
fn an_unknown_region_certainly_gives_only_what_it_yields() {
    let text = r#"
func.func @f(%x: i32) {
  %k = arith.muli %x, %x : i32
  %r = "t.map"(%x) ({
  ^body(%item: i32):
    "t.log"(%k) : (i32) -> ()
    "t.yield"(%item) : (i32) -> ()
  }) : (i32) -> i32
  return
}"#;
    check(text, "%r", expect!["2 unknown-effects, 3, 5 unknown-effects, 6"]);
}

#[test]
fn an_unknown_function_is_no_lump() {
    let text = r#"
my.module {
  my.func @before() {
    my.launch
  }
  my.func public @f(%a: f32, %b: f32) -> (f32, f32) {
    my.log %a
    %x = arith.addf %a, %a : f32
    %y = arith.mulf %b, %b : f32
    %z = my.twice %y : f32
    my.log %x
    my.return %x, %z : f32, f32
  }
}"#;
    check(text, "%y", expect!["8"]);
    check(text, "%z", expect!["6 unknown-effects, 8, 9"]);
    assert_eq!(dependences(text, "%b", Forward), [8, 9, 10, 11]);
}

#[test]
fn a_named_region_among_values_runs_where_it_stands() {
    let text = r#"
func.func @f(%x: i32, %m: memref<i32>) {
  my.repeat @label {
    memref.store %x, %m[] : memref<i32>
  }
  %v = memref.load %m[] : memref<i32>
  return
}"#;
    assert_eq!(dependences(text, "%v", Backward), [2, 3, 5]);
}
