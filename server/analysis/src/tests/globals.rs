//! Globals that always hold their initial value.

use expect_test::expect;

use super::{summary, valid};

fn constants(text: &str) -> String {
    summary(&valid(text)).lines().find(|line| line.starts_with("constant:")).unwrap_or_default().to_owned()
}

#[test]
fn memref_global_is_constant_or_only_read() {
    let text = r#"
memref.global constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global "private" @idle : memref<2xindex> = dense<[5, 6]>
memref.global "private" @written : memref<i32> = dense<7>
memref.global "private" @blank : memref<i32> = uninitialized
memref.global @public : memref<i32> = dense<8>
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.get_global @table : memref<2x2xi32>
  %table = memref.load %t[%c1, %c0] : memref<2x2xi32>
  %i = memref.get_global @idle : memref<2xindex>
  %idle = memref.load %i[%c1] : memref<2xindex>
  %w = memref.get_global @written : memref<i32>
  %written = memref.load %w[] : memref<i32>
  %b = memref.get_global @blank : memref<i32>
  %blank = memref.load %b[] : memref<i32>
  %p = memref.get_global @public : memref<i32>
  %public = memref.load %p[] : memref<i32>
  return
}
func.func @g(%v: i32) {
  %w = memref.get_global @written : memref<i32>
  linalg.fill ins(%v : i32) outs(%w : memref<i32>)
  return
}"#;
    expect!["constant: %table=3 %idle=6"].assert_eq(&constants(text));
}

#[test]
fn global_of_the_llvm_dialect() {
    let text = r#"
llvm.mlir.global internal @number(1 : i32) : i32
llvm.mlir.global external constant @list(dense<[2, 3]> : tensor<2xi16>) : !llvm.array<2 x i16>
llvm.mlir.global private constant @text("a\00")  : !llvm.array<2 x i8>
llvm.mlir.global weak constant @weak(4 : i32) : i32
llvm.mlir.global internal @taken(5 : i32) : i32
llvm.mlir.global external @pointer() : !llvm.ptr {
  %a = llvm.mlir.addressof @taken : !llvm.ptr
  llvm.return %a : !llvm.ptr
}
llvm.func @f() {
  %n = llvm.mlir.addressof @number : !llvm.ptr
  %number = llvm.load %n : !llvm.ptr -> i32
  %l = llvm.mlir.addressof @list : !llvm.ptr
  %e = llvm.getelementptr %l[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i16>
  %list = llvm.load %e : !llvm.ptr -> i16
  %half = llvm.load %l : !llvm.ptr -> i8
  %s = llvm.mlir.addressof @text : !llvm.ptr
  %text = llvm.load %s : !llvm.ptr -> i8
  %w = llvm.mlir.addressof @weak : !llvm.ptr
  %weak = llvm.load %w : !llvm.ptr -> i32
  %t = llvm.mlir.addressof @taken : !llvm.ptr
  %taken = llvm.load %t : !llvm.ptr -> i32
  llvm.return
}"#;
    expect!["constant: %number=1 %list=3 %text=97"].assert_eq(&constants(text));
}
