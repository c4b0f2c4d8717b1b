use expect_test::expect;

use super::{llvm_tests, tests};

const TEXT: &str = "
func.func @f(%x: i8, %y: i8) -> (i8, i8) {
  %five = arith.constant 5 : i8
  %square = arith.muli %y, %y : i8
  %cell = memref.alloca() : memref<i8>
  memref.store %square, %cell[] : memref<i8>
  %peek = memref.load %cell[] : memref<i8>
  %ratio = arith.divui %x, %peek : i8
  memref.store %x, %cell[] : memref<i8>
  %same = memref.load %cell[] : memref<i8>
  memref.store %five, %cell[] : memref<i8>
  %known = memref.load %cell[] : memref<i8>
  %idle = memref.alloc() : memref<i8>
  memref.store %x, %idle[] : memref<i8>
  memref.dealloc %idle : memref<i8>
  return %same, %known : i8, i8
}";

fn at(place: &str) -> String {
    TEXT.replacen(place, &format!("$0{place}"), 1)
}

#[test]
fn a_load_folds_or_gives_way_to_what_was_stored() {
    tests::check(
        "Fold constant",
        &at("%known"),
        expect![[r#"
        Fold constant %known to 5
        -  %known = memref.load %cell[] : memref<i8>
        +  %known = arith.constant 5 : i8
    "#]],
    );
    tests::check(
        "Replace with",
        &at("%same"),
        expect![[r#"
        Replace with %x
        -  %same = memref.load %cell[] : memref<i8>
        -  return %same, %known : i8, i8
        +  return %x, %known : i8, i8
    "#]],
    );
    tests::check("Replace with", &at("%known"), expect!["not offered"]);
}

#[test]
fn a_dead_store_takes_its_dead_readers_along() {
    tests::check(
        "Remove dead",
        &at("memref.store %square"),
        expect![[r#"
        Remove dead store and the dead code that reads it
        -  memref.store %square, %cell[] : memref<i8>
        -  %peek = memref.load %cell[] : memref<i8>
        -  %ratio = arith.divui %x, %peek : i8
    "#]],
    );
    tests::check(
        "Remove dead",
        &at("%square"),
        expect![[r#"
        Remove dead %square and 3 dead users
        -  %square = arith.muli %y, %y : i8
        -  memref.store %square, %cell[] : memref<i8>
        -  %peek = memref.load %cell[] : memref<i8>
        -  %ratio = arith.divui %x, %peek : i8
    "#]],
    );
    tests::check(
        "Remove dead",
        &at("memref.store %x, %idle"),
        expect![[r#"
        Remove dead store
        -  memref.store %x, %idle[] : memref<i8>
    "#]],
    );
    tests::check("Remove dead", &at("memref.store %five"), expect!["not offered"]);
}

#[test]
fn a_free_goes_only_with_its_buffer() {
    tests::check(
        "Remove dead",
        &at("memref.dealloc"),
        expect![[r#"
        Remove dead buffer %idle
        -  %idle = memref.alloc() : memref<i8>
        -  memref.store %x, %idle[] : memref<i8>
        -  memref.dealloc %idle : memref<i8>
    "#]],
    );
    tests::check(
        "Remove dead",
        &at("%idle"),
        expect![[r#"
        Remove dead %idle and 2 dead users
        -  %idle = memref.alloc() : memref<i8>
        -  memref.store %x, %idle[] : memref<i8>
        -  memref.dealloc %idle : memref<i8>
    "#]],
    );
}

#[test]
fn hidden_numbers_stay_right_when_a_buffer_goes() {
    llvm_tests::check(
        "Remove dead",
        "
declare ptr @malloc(i64)
declare void @free(ptr)
define i8 @f(i8 %x) {
  %1 = call ptr @malloc(i64 1)
  store i8 %x, ptr %1
  $0call void @free(ptr %1)
  add i8 %x, 1
  ret i8 %2
}",
        expect![[r#"
            Remove dead buffer %1
            -  %1 = call ptr @malloc(i64 1)
            -  store i8 %x, ptr %1
            -  call void @free(ptr %1)
            -  add i8 %x, 1
            +  %2 = add i8 %x, 1
        "#]],
    );
}
