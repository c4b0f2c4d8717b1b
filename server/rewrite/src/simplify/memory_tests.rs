use expect_test::expect;
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_syntax::Span;

use super::{Extent, Plan, Request, Steps, edits, llvm_tests, tests};
use crate::edit::TextEdit;

const VARIABLES: &str = "
define i32 @f(i32 %x, i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  %k = alloca i32
  store i32 %x, ptr %a
  store i32 2, ptr %k
  %first = load i32, ptr %a
  store i32 %first, ptr %b
  br i1 %c, label %then, label %end
then:
  store i32 2, ptr %k
  br label %end
end:
  %second = load i32, ptr %b
  %two = load i32, ptr %k
  %product = mul i32 %second, %two
  ret i32 %product
}";

#[test]
fn variables_go_with_their_loads_and_stores() {
    llvm_tests::check(
        VARIABLES,
        expect![[r#"
        define i32 @f(i32 %x, i1 %c) {
        entry:
          br i1 %c, label %then, label %end
        then:
          br label %end
        end:
          %product = mul i32 %x, 2
          ret i32 %product
        }
    "#]],
    );
}

#[test]
fn that_takes_one_round() {
    let dataflow = Dataflow::of(&ir_analyzer_llvm::parse(VARIABLES));
    let request = Request { steps: Steps::USUAL, extent: Extent::Everything };
    let once = TextEdit::apply_all(VARIABLES, &Plan::new(&dataflow, &request, &[Steps::all()]).edits());
    assert_eq!(Some(once), super::simplified(&dataflow));
}

#[test]
fn a_buffer_keeps_its_free_and_its_markers_or_takes_them_along() {
    llvm_tests::check(
        "
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
define i8 @f(i64 %i) {
  %idle = alloca i8
  %table = alloca [2 x i8]
  call void @llvm.lifetime.start.p0(ptr %idle)
  call void @llvm.lifetime.start.p0(ptr %table)
  %spare = call ptr @malloc(i64 1)
  %heap = call ptr @malloc(i64 2)
  store i8 1, ptr %idle
  store i8 1, ptr %spare
  store i16 7, ptr %table
  store i16 9, ptr %heap
  %p = getelementptr i8, ptr %table, i64 %i
  %q = getelementptr i8, ptr %heap, i64 %i
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  call void @free(ptr %spare)
  call void @free(ptr %heap)
  call void @llvm.lifetime.end.p0(ptr %idle)
  call void @llvm.lifetime.end.p0(ptr %table)
  %sum = add i8 %a, %b
  ret i8 %sum
}",
        expect![[r#"
            declare ptr @malloc(i64)
            declare void @free(ptr)
            declare void @llvm.lifetime.start.p0(ptr)
            declare void @llvm.lifetime.end.p0(ptr)
            define i8 @f(i64 %i) {
              %table = alloca [2 x i8]
              call void @llvm.lifetime.start.p0(ptr %table)
              %heap = call ptr @malloc(i64 2)
              store i16 7, ptr %table
              store i16 9, ptr %heap
              %p = getelementptr i8, ptr %table, i64 %i
              %q = getelementptr i8, ptr %heap, i64 %i
              %a = load i8, ptr %p
              %b = load i8, ptr %q
              call void @free(ptr %heap)
              call void @llvm.lifetime.end.p0(ptr %table)
              %sum = add i8 %a, %b
              ret i8 %sum
            }
        "#]],
    );
}

#[test]
fn a_debug_record_of_a_buffer_that_goes_gets_poison() {
    llvm_tests::check(
        "
define void @f(i8 %x) {
  %a = alloca i8
    #dbg_declare(ptr %a, !0, !DIExpression(), !0)
  store i8 %x, ptr %a
  ret void
}
!0 = !{}",
        expect![[r#"
            define void @f(i8 %x) {
                #dbg_declare(ptr poison, !0, !DIExpression(), !0)
              ret void
            }
            !0 = !{}
        "#]],
    );
}

#[test]
fn volatile_escaped_and_called_values_stay() {
    llvm_tests::check_unchanged(
        "
declare void @see(ptr)
define i8 @f(i8 %x) {
  %a = alloca i8
  %b = alloca i8
  %callee = alloca ptr
  store volatile i8 %x, ptr %a
  store i8 %x, ptr %b
  store ptr @see, ptr %callee
  %target = load ptr, ptr %callee
  call void %target(ptr %b)
  %got = load i8, ptr %b
  ret i8 %got
}",
    );
}

#[test]
fn a_value_from_an_inner_region_does_not_replace_a_load() {
    tests::check(
        "
func.func @f(%x: i8, %n: index, %m: memref<?xi8>) -> i8 {
  %cell = memref.alloca() : memref<i8>
  %size = memref.alloca() : memref<index>
  memref.store %n, %size[] : memref<index>
  scf.execute_region {
    %square = arith.muli %x, %x : i8
    memref.store %square, %cell[] : memref<i8>
    scf.yield
  }
  %bound = memref.load %size[] : memref<index>
  affine.for %i = 0 to %bound {
    affine.store %x, %m[symbol(%bound) - %i] : memref<?xi8>
  }
  %got = memref.load %cell[] : memref<i8>
  return %got : i8
}",
        expect![[r#"
            func.func @f(%x: i8, %n: index, %m: memref<?xi8>) -> i8 {
              %cell = memref.alloca() : memref<i8>
              scf.execute_region {
                %square = arith.muli %x, %x : i8
                memref.store %square, %cell[] : memref<i8>
                scf.yield
              }
              affine.for %i = 0 to %n {
                affine.store %x, %m[symbol(%n) - %i] : memref<?xi8>
              }
              %got = memref.load %cell[] : memref<i8>
              return %got : i8
            }
        "#]],
    );
}

#[test]
fn a_selection_keeps_what_the_rest_needs() {
    let text = "func.func @f(%x: i8) {
  %read = memref.alloc() : memref<i8>
  %unread = memref.alloc() : memref<i8>
  memref.store %x, %read[] : memref<i8>
  memref.store %x, %unread[] : memref<i8>
  memref.dealloc %unread : memref<i8>
  %dead = memref.load %read[] : memref<i8>
  return
}";
    let span = Span::new(text.find("memref.store").unwrap() as u32, text.find("%dead").unwrap() as u32 - 1);
    let request = Request { steps: Steps::USUAL, extent: Extent::Span(span) };
    let result = TextEdit::apply_all(text, &edits(&Dataflow::of(&ir_analyzer_mlir::parse(text)), request));
    assert_eq!(result, text.replace("  memref.store %x, %unread[] : memref<i8>\n", ""));
}
