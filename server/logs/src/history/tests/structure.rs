//! MLIR without locations.

use expect_test::expect;

use super::{check, history_at, read, with_headers};

#[test]
fn a_change_of_type_operands_or_attributes_is_named() {
    let log = r#"
== After Input
func.func @f(%a: i32, %b: i32) -> i64 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.extsi %0 : i32 to i64
  return %1 : i64
}
== After Idle
module {
  func.func @f(%a: i32, %b: i32) -> i64 {
    %0 = arith.addi %a, %a : i32
    %1 = arith.extsi %0 : i32 to i64
    return %1 : i64
  }
}
== After Flags
func.func @f(%a: i32, %b: i32) -> i64 {
  %0 = arith.addi %a, %b overflow<nsw> : i32
  %1 = arith.extsi %0 : i32 to i64
  return %1 : i64
}
== After Narrow
func.func @f(%a: i16, %b: i16) -> i64 {
  %0 = arith.addi %a, %b overflow<nsw> : i16
  %1 = arith.extsi %0 : i16 to i64
  return %1 : i64
}"#;
    check(
        &log.replacen("arith.addi", "$0arith.addi", 1),
        expect![[r#"
            1 : first ()
                %0 = arith.addi %a, %a : i32
            2 Idle: unchanged (same-code)
                %0 = arith.addi %a, %a : i32
            3 Flags: changed operand 1: %a → %b; added attribute overflowFlags = nsw (structure)
                %0 = arith.addi %a, %b overflow<nsw> : i32
            4 Narrow: changed type: i32 → i16 (structure)
                %0 = arith.addi %a, %b overflow<nsw> : i16
        "#]],
    );
    check(
        &log.replacen("%0 : i16 to", "$0%0 : i16 to", 1),
        expect![[r#"
            1 : first ()
                %0 = arith.addi %a, %a : i32
            2 Idle: unchanged (same-code)
                %0 = arith.addi %a, %a : i32
            3 Flags: changed operand 1: %a → %b; added attribute overflowFlags = nsw (structure)
                %0 = arith.addi %a, %b overflow<nsw> : i32
            4 Narrow: changed type: i32 → i16 (structure)
                %0 = arith.addi %a, %b overflow<nsw> : i16
        "#]],
    );
}

#[test]
fn of_equal_operations_the_first_stays() {
    let log = r#"
== After Input
func.func @f(%a: i32, %m: memref<i32>) -> i32 {
  %0 = arith.muli %a, %a : i32
  %1 = arith.subi %a, %0 : i32
  %2 = arith.muli %a, %a : i32
  %3 = arith.xori %1, %a : i32
  memref.store %2, %m[] : memref<i32>
  return %1 : i32
}
== After CSE
func.func @f(%a: i32, %m: memref<i32>) -> i32 {
  %0 = arith.muli %a, %a : i32
  %1 = arith.subi %a, %0 : i32
  memref.store %0, %m[] : memref<i32>
  return %1 : i32
}"#;
    check(
        &log.replacen("%0 = ", "$0%0 = ", 1),
        expect![[r#"
            1 : first ()
                %0 = arith.muli %a, %a : i32
            2 CSE: unchanged (structure)
                %0 = arith.muli %a, %a : i32
        "#]],
    );
    check(
        &log.replacen("%2 = ", "$0%2 = ", 1),
        expect![[r#"
            1 : first ()
                %2 = arith.muli %a, %a : i32
            2 CSE: merged into %0 (structure)
                => %0 = arith.muli %a, %a : i32
        "#]],
    );
    check(
        &log.replacen("%3 = ", "$0%3 = ", 1),
        expect![[r#"
            1 : first ()
                %3 = arith.xori %1, %a : i32
            2 CSE: removed (structure)
        "#]],
    );
}

#[test]
fn among_dumps_before_passes_the_earlier_header_is_to_blame() {
    let log = r#"
== Before LICM
func.func @f(%a: index, %m: memref<?xindex>) {
  scf.for %i = %a to %a step %a {
    %0 = arith.muli %a, %a : index
    memref.store %0, %m[%i] : memref<?xindex>
  }
  return
}
== Before Verify
func.func @f(%a: index, %m: memref<?xindex>) {
  %0 = arith.muli %a, %a : index
  scf.for %i = %a to %a step %a {
    memref.store %0, %m[%i] : memref<?xindex>
  }
  return
}"#;
    check(
        &log.replacen("arith.muli", "$0arith.muli", 1),
        expect![[r#"
            1 : first ()
                %0 = arith.muli %a, %a : index
            2 LICM: moved out of scf.for (structure)
                %0 = arith.muli %a, %a : index
        "#]],
    );
    check(
        &log.replacen("%i]", "$0%i]", 1),
        expect![[r#"
            1 : first ()
                scf.for %i = %a to %a step %a {
            2 LICM: unchanged (structure)
                scf.for %i = %a to %a step %a {
        "#]],
    );
}

#[test]
fn neighbours_that_are_lowered_together_each_get_their_own() {
    let log = r#"
== After Input
func.func @f(%x: f32, %a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}
== After ToLoops
func.func @f(%x: f32, %a: memref<4xf32>, %b: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    affine.store %x, %a[%i] : memref<4xf32>
  }
  affine.for %i = 0 to 4 {
    %0 = affine.load %a[%i] : memref<4xf32>
    affine.store %0, %b[%i] : memref<4xf32>
  }
  return
}"#;
    check(
        &log.replacen("linalg.fill", "$0linalg.fill", 1),
        expect![[r#"
            1 : first ()
                linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
            2 ToLoops: lowered linalg.fill to affine.for, affine.store (guess)
                affine.for %i = 0 to 4 {
                affine.store %x, %a[%i] : memref<4xf32>
        "#]],
    );
    check(
        &log.replacen("linalg.copy", "$0linalg.copy", 1),
        expect![[r#"
            1 : first ()
                linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
            2 ToLoops: lowered linalg.copy to affine.for, affine.load, affine.store (guess)
                affine.for %i = 0 to 4 {
                %0 = affine.load %a[%i] : memref<4xf32>
                affine.store %0, %b[%i] : memref<4xf32>
        "#]],
    );
    check(
        &log.replacen("affine.load", "$0affine.load", 1),
        expect![[r#"
            1 : first (, after a guess)
                linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
            2 ToLoops: lowered linalg.copy to affine.load, among others (guess)
                %0 = affine.load %a[%i] : memref<4xf32>
        "#]],
    );
}

#[test]
fn a_loop_is_lowered_to_code_on_both_sides_of_its_body() {
    check(
        r#"
== After Input
func.func @f(%lo: index, %hi: index, %by: index) {
  $0scf.for %i = %lo to %hi step %by {
    vector.print %i : index
  }
  return
}
== After ToBranches
func.func @f(%lo: index, %hi: index, %by: index) {
  cf.br ^bb1(%lo : index)
^bb1(%0: index):
  %1 = arith.cmpi slt, %0, %hi : index
  cf.cond_br %1, ^bb2, ^bb3
^bb2:
  vector.print %0 : index
  %2 = arith.addi %0, %by : index
  cf.br ^bb1(%2 : index)
^bb3:
  return
}"#,
        expect![[r#"
            1 : first ()
                scf.for %i = %lo to %hi step %by {
            2 ToBranches: lowered scf.for to 2 cf.br, arith.cmpi, cf.cond_br, arith.addi (guess)
                cf.br ^bb1(%lo : index)
                %1 = arith.cmpi slt, %0, %hi : index
                cf.cond_br %1, ^bb2, ^bb3
                %2 = arith.addi %0, %by : index
                cf.br ^bb1(%2 : index)
        "#]],
    );
}

#[test]
fn what_a_pass_adds_is_made_by_it() {
    check(
        r#"
== After Input
func.func @f(%a: i32) -> i32 {
  return %a : i32
}
== After Trace
func.func @f(%a: i32) -> i32 {
  $0gpu.barrier
  return %a : i32
}"#,
        expect![[r#"
            2 Trace: made (structure)
                gpu.barrier
        "#]],
    );
}

#[test]
fn a_long_type_is_shown_where_it_differs() {
    let layout =
        |last: u32| format!("tensor<4xf32, #toy.layout<{}, last = {last}>>", ["size = [1, 2, 3]"; 8].join(", "));
    let dump = |pass: &str, ty: String| {
        format!("== After {pass}\nfunc.func @f() {{\n  %0 = tensor.empty() : {ty}\n  return\n}}\n")
    };
    let log = read(with_headers(&(dump("Input", layout(1)) + &dump("Relayout", layout(2)))));
    expect!["changed type: …= [1, 2, 3], last = 1>> → …= [1, 2, 3], last = 2>>"]
        .assert_eq(&history_at(&log, [3, 3]).unwrap().steps[1].summary());
}

#[test]
fn an_argument_stays_the_same_when_another_jump_passes_it() {
    check(
        r#"
== After Input
func.func @f(%c: i1, %a: f32) -> f32 {
  cf.cond_br %c, ^bb1, ^bb3
^bb1:
  cf.br ^bb2(%a : f32)
^bb2(%0: f32):
  %1 = $0math.exp %0 : f32
  cf.cond_br %c, ^bb2(%1 : f32), ^bb3
^bb3:
  return %a : f32
}
== After Canonicalizer
func.func @f(%c: i1, %a: f32) -> f32 {
  cf.cond_br %c, ^bb1(%a : f32), ^bb2
^bb1(%0: f32):
  %1 = math.exp %0 : f32
  cf.cond_br %c, ^bb1(%1 : f32), ^bb2
^bb2:
  return %a : f32
}"#,
        expect![[r#"
            1 : first ()
                %1 = math.exp %0 : f32
            2 Canonicalizer: unchanged (structure)
                %1 = math.exp %0 : f32
        "#]],
    );
}

#[test]
fn unrolling_copies() {
    check(
        r#"
== After Input
func.func @f(%m: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %0 = affine.load %m[%i] : memref<8xf32>
    %1 = $0math.exp %0 : f32
    affine.store %1, %m[%i] : memref<8xf32>
  }
  return
}
== After Unroll
func.func @f(%m: memref<8xf32>) {
  affine.for %i = 0 to 8 step 2 {
    %0 = affine.load %m[%i] : memref<8xf32>
    %1 = math.exp %0 : f32
    affine.store %1, %m[%i] : memref<8xf32>
    %2 = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    %3 = affine.load %m[%2] : memref<8xf32>
    %4 = math.exp %3 : f32
    affine.store %4, %m[%2] : memref<8xf32>
  }
  return
}"#,
        expect![[r#"
            1 : first ()
                %1 = math.exp %0 : f32
            2 Unroll: copied to math.exp (guess)
                %1 = math.exp %0 : f32
                %4 = math.exp %3 : f32
        "#]],
    );
}

#[test]
fn an_alias_is_compared_by_its_meaning() {
    check(
        r#"
== After Input
#a = #toy.layout<1>
#b = #toy.layout<2>
module {
  func.func @f(%x: i32) {
    $0toy.use %x with #b
    toy.other #a
    return
  }
}
== After Renumber
#a = #toy.layout<2>
module {
  func.func @f(%x: i32) {
    toy.use %x with #a
    return
  }
}
== After Relayout
#a = #toy.layout<3>
module {
  func.func @f(%x: i32) {
    toy.use %x with #a
    return
  }
}"#,
        expect![[r#"
            1 : first ()
                toy.use %x with #b
            2 Renumber: unchanged (structure)
                toy.use %x with #a
            3 Relayout: changed its attributes or types (structure)
                toy.use %x with #a
        "#]],
    );
}
