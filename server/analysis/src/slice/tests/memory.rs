use super::{Backward, Dependence, Forward, dependences, lines};
use crate::slice::{Root, SliceOptions, slice};
use crate::{Dataflow, DataflowOptions};

#[test]
fn a_load_has_the_earlier_stores_to_its_allocation_and_its_views() {
    let text = r#"
func.func @f(%x: i32, %i: index, %other: memref<4xi32>) {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %view = memref.cast %a : memref<4xi32> to memref<?xi32>
  memref.store %x, %view[%i] : memref<?xi32>
  memref.store %x, %b[%i] : memref<4xi32>
  memref.store %x, %other[%i] : memref<4xi32>
  %v = memref.load %a[%i] : memref<4xi32>
  memref.store %x, %a[%i] : memref<4xi32>
  return
}"#;
    assert_eq!(dependences(text, "%v", Backward), [2, 4, 5, 8]);
    assert_eq!(dependences(text, "%x", Forward), [5, 6, 7, 8, 9]);
}

#[test]
fn an_allocation_that_escapes_may_be_written_by_anything_unknown() {
    let text = r#"
func.func @f(%x: i32, %c: i1, %other: memref<i32>) {
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  %either = arith.select %c, %a, %other : memref<i32>
  memref.store %x, %either[] : memref<i32>
  "t.anything"() : () -> ()
  vector.print %x : i32
  %from_a = memref.load %a[] : memref<i32>
  %from_b = memref.load %b[] : memref<i32>
  return
}"#;
    assert_eq!(dependences(text, "%from_a", Backward), [2, 4, 5, 6, 8]);
    assert_eq!(dependences(text, "%from_b", Backward), [3, 9]);
}

#[test]
fn a_later_store_reaches_round_a_loop_but_not_across_a_choice() {
    let text = r#"
func.func @f(%x: i32, %c: i1, %m: memref<i32>) {
  scf.if %c {
    memref.store %x, %m[] : memref<i32>
  } else {
    %apart = memref.load %m[] : memref<i32>
  }
  cf.br ^head
^end:
  memref.store %x, %m[] : memref<i32>
  return
^head:
  %looped = memref.load %m[] : memref<i32>
  cf.br ^latch
^latch:
  memref.store %x, %m[] : memref<i32>
  cf.cond_br %c, ^head, ^end
}"#;
    assert_eq!(dependences(text, "%apart", Backward), [2, 5]);
    assert_eq!(dependences(text, "%looped", Backward), [2, 3, 12, 15, 16]);
}

#[test]
fn a_callee_writes_only_what_it_is_given() {
    let text = r#"
func.func @set(%m: memref<i32>, %x: i32) {
  memref.store %x, %m[] : memref<i32>
  return
}
func.func @f() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  call @set(%a, %one) : (memref<i32>, i32) -> ()
  call @set(%b, %two) : (memref<i32>, i32) -> ()
  %v = memref.load %a[] : memref<i32>
  return
}"#;
    assert_eq!(dependences(text, "%v", Backward), [2, 6, 8, 10, 12]);
}

#[test]
fn a_global_carries_a_value_between_functions() {
    let text = r#"
memref.global @g : memref<i32>
func.func @get() -> i32 {
  %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32
}
func.func @f(%x: i32) {
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  %idle = call @get() : () -> i32
  %r = call @get() : () -> i32
  return
}"#;
    assert_eq!(dependences(text, "%r", Backward), [3, 4, 5, 8, 9, 11]);
}

#[test]
fn a_callee_may_fill_the_allocation_that_it_returns() {
    let text = r#"
func.func @make(%x: i32) -> memref<i32> {
  %m = memref.alloc() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return %m : memref<i32>
}
func.func @f() {
  %one = arith.constant 1 : i32
  %made = call @make(%one) : (i32) -> memref<i32>
  %v = memref.load %made[] : memref<i32>
  return
}"#;
    assert_eq!(dependences(text, "%v", Backward), [2, 3, 4, 7, 8, 9]);
}

#[test]
fn many_loads_and_stores_need_few_edges() {
    const PAIRS: usize = 50_000;
    let pair = |n| format!("memref.store %v{n}, %m[] : memref<i32>\n%v{} = memref.load %m[] : memref<i32>\n", n + 1);
    let text =
        format!("func.func @f(%v0: i32, %m: memref<i32>) {{\n{}return }}", (0..PAIRS).map(pair).collect::<String>());
    assert_eq!(dependences(&text, &format!("%v{PAIRS}"), Backward).len(), 2 * PAIRS);
}

#[test]
fn a_store_does_not_reach_the_other_side_of_any_kind_of_choice() {
    let text = r#"
func.func @f(%x: i32, %c: i1, %which: tensor<i32>, %m: memref<i32>) {
  "stablehlo.case"(%which) ({
    memref.store %x, %m[] : memref<i32>
    "stablehlo.return"() : () -> ()
  }, {
    %in_region = memref.load %m[] : memref<i32>
    "stablehlo.return"() : () -> ()
  }) : (tensor<i32>) -> ()
  cf.cond_br %c, ^left, ^right
^left:
  memref.store %x, %m[] : memref<i32>
  cf.br ^end
^right:
  %in_block = memref.load %m[] : memref<i32>
  cf.br ^end
^end:
  %after = memref.load %m[] : memref<i32>
  return
}"#;
    assert_eq!(dependences(text, "%in_region", Backward), [2, 6]);
    assert_eq!(dependences(text, "%in_block", Backward), [2, 3, 9, 14]);
    assert_eq!(dependences(text, "%after", Backward), [2, 3, 9, 11, 17]);
}

#[test]
fn an_overwritten_store_and_another_cell_are_left_out() {
    let text = r#"
func.func @f(%old: i32, %new: i32, %beside: i32, %c: i1, %m: memref<4xi32>) {
  affine.store %old, %m[1] : memref<4xi32>
  %view = memref.subview %m[1] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 1>>
  scf.if %c {
    affine.store %new, %view[0] : memref<2xi32, strided<[1], offset: 1>>
  } else {
    affine.store %new, %m[1] : memref<4xi32>
  }
  affine.store %beside, %m[2] : memref<4xi32>
  %v = affine.load %m[1] : memref<4xi32>
  return
}"#;
    assert_eq!(dependences(text, "%v", Backward), [3, 4, 5, 7, 10]);
    assert_eq!(dependences(text, "%old", Forward), [2]);
    assert_eq!(dependences(text, "%beside", Forward), [9]);
}

#[test]
fn an_index_is_another_in_an_earlier_trip() {
    let text = r#"
func.func @f(%x: i32, %m: memref<4x2xi32>) {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i, 0] : memref<4x2xi32>
    %fresh = affine.load %m[%i, 0] : memref<4x2xi32>
    %stale = affine.load %m[%i, 1] : memref<4x2xi32>
    affine.store %x, %m[%i, 1] : memref<4x2xi32>
  }
  return
}"#;
    assert_eq!(dependences(text, "%fresh", Backward), [2, 3, 4]);
    assert!(dependences(text, "%stale", Backward).contains(&6));
}

#[test]
fn in_a_parallel_region_no_store_hides_another() {
    let text = r#"
func.func @f(%x: i32) {
  %m = memref.alloc() : memref<i32>
  %apart = memref.alloc() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  scf.forall (%i) in (4) {
    memref.store %x, %m[] : memref<i32>
    %v = memref.load %m[] : memref<i32>
    memref.store %x, %m[] : memref<i32>
    memref.store %x, %apart[] : memref<i32>
    "t.anything"() : () -> ()
  }
  return
}"#;
    let found = dependences(text, "%v", Backward);
    assert!([4, 6, 8].iter().all(|line| found.contains(line)) && !found.contains(&3), "{found:?}");
}

#[test]
fn a_callee_shows_only_its_last_store_and_lets_nothing_escape() {
    let text = r#"
func.func @set(%m: memref<i32>, %old: i32, %new: i32) {
  memref.store %old, %m[] : memref<i32>
  memref.store %new, %m[] : memref<i32>
  return
}
func.func @f(%x: i32) {
  %a = memref.alloca() : memref<i32>
  call @set(%a, %x, %x) : (memref<i32>, i32, i32) -> ()
  "t.anything"() : () -> ()
  %v = memref.load %a[] : memref<i32>
  return
}"#;
    assert_eq!(dependences(text, "%v", Backward), [3, 7, 8, 10]);
}

#[test]
fn a_store_in_a_block_that_never_runs_reaches_where_that_leads() {
    let text = r#"
func.func @f(%x: i32, %m: memref<i32>) {
  cf.br ^end
^never:
  memref.store %x, %m[] : memref<i32>
  %near = memref.load %m[] : memref<i32>
  cf.br ^end
^end:
  %far = memref.load %m[] : memref<i32>
  return
}"#;
    assert_eq!(dependences(text, "%x", Forward), [4, 5, 8]);
}

#[test]
fn in_a_function_with_an_error_no_store_hides_another() {
    let text = r#"
func.func @f(%x: i32, %m: memref<i32>) {
  memref.store %x, %m[] : memref<i32>
  memref.store %missing, %m[] : memref<i32>
  %v = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return
}"#;
    assert_eq!(lines(&ir_analyzer_mlir::parse(text), "%v", Backward, Dependence), [2, 3, 4]);
}

#[test]
fn without_the_setting_two_symbols_may_be_one_variable() {
    let text = r#"
@g = global i32 0
@same = alias i32, ptr @g
define i32 @f() {
  store i32 1, ptr @same
  %v = load i32, ptr @g
  ret i32 %v
}"#;
    let document = ir_analyzer_llvm::parse(text);
    let mut values = document.bodies().flat_map(|body| body.values().map(move |value| (body, value)));
    let (body, value) = values.find(|&(body, value)| body.value_name(value) == "%v").unwrap();
    for memory in [true, false] {
        let options = DataflowOptions { memory, ..DataflowOptions::default() };
        let dataflow = Dataflow::run(&document, None, &options, &false.into()).unwrap();
        assert_eq!(slice(&dataflow, Root::Value(body.id, value), &SliceOptions::default()).len(), 1);
    }
}

#[test]
fn past_the_cut_off_a_load_still_has_its_store() {
    const CELLS: usize = 5_000;
    let ty = format!("memref<{CELLS}xi8>");
    let stores: String = (0..CELLS).map(|n| format!("affine.store %x, %m[{n}] : {ty}\n")).collect();
    let loads: String = (0..CELLS).map(|n| format!("%v{n} = affine.load %m[{n}] : {ty}\n")).collect();
    let text = format!("func.func @f(%x: i8, %m: {ty}) {{\n{stores}{loads}return }}");
    assert_eq!(dependences(&text, "%v0", Backward), [1, CELLS + 1]);
    assert!(dependences(&text, "%v4000", Backward).contains(&4001));
}
