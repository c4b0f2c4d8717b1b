use expect_test::{Expect, expect};

use super::tests::hover;

const TEXT: &str = "func.func @f(%x: i8, %y: i8, %c: i1, %out: memref<i8>) -> i8 {
  %cell = memref.alloc() : memref<i8>
  %lost = arith.muli %y, %y : i8
  memref.store %lost, %cell[] : memref<i8>
  %square = arith.muli %x, %x : i8
  memref.store %square, %cell[] : memref<i8>
  %first = memref.load %cell[] : memref<i8>
  scf.if %c {
    memref.store %x, %cell[] : memref<i8>
  }
  %got = memref.load %cell[] : memref<i8>
  memref.dealloc %cell : memref<i8>
  %old = memref.load %out[] : memref<i8>
  memref.store %old, %out[] : memref<i8>
  return %got : i8
}";

/// Leaves out what the catalog says of an operation.
fn check(place: &str, wanted: Expect) {
    let text = hover(&TEXT.replacen(place, &format!("$0{place}"), 1)).unwrap().to_plain_text();
    let own = text.split_once("https://").map_or(&*text, |(_, rest)| rest.split_once('\n').unwrap().1);
    wanted.assert_eq(&format!("{own}\n"));
}

#[test]
fn a_load_links_to_the_stores_that_it_may_read() {
    check(
        "%first",
        expect![[r#"
        %first: i8
        Dead: nothing uses it
        Reads: what is written by memref.store on line 6
    "#]],
    );
    check(
        "%got",
        expect![[r#"
        %got: i8
        Live: needed by func.return on line 15, as a result of @f
        May read: what is written by memref.store on line 6 and memref.store on line 9
        Live range: lines 11–15, last used by func.return on line 15
    "#]],
    );
    check(
        "memref.load %out",
        expect![[r#"
        Reads: what was there when the function began
    "#]],
    );
}

#[test]
fn a_store_names_its_readers_and_what_ends_it() {
    check(
        "memref.store %lost",
        expect![[r#"
        Dead store: nothing reads it
        Overwritten by: memref.store on line 6
    "#]],
    );
    check(
        "memref.store %square",
        expect![[r#"
        May be read by: memref.load on line 7 and memref.load on line 11
        Overwritten by: memref.store on line 9
        Freed by: memref.dealloc on line 12
    "#]],
    );
    check(
        "memref.store %old",
        expect![[r#"
        May be read by: code outside this function
    "#]],
    );
}

#[test]
fn reasons_pass_through_memory() {
    check(
        "%square",
        expect![[r#"
        %square: i8
        Live: needed by func.return on line 15, as a result of @f
        %square → stored on line 6, loaded on line 11 → %got → func.return
        Live range: lines 5–6, last used by memref.store on line 6
    "#]],
    );
    check(
        "%lost",
        expect![[r#"
        %lost: i8
        Dead: it only feeds memref.store on line 4, which nothing needs
        Used by memref.store on line 4
    "#]],
    );
}
