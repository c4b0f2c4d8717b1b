//! IR in, bits out.

mod exhaustive;

use expect_test::{Expect, expect};
use ir_analyzer_ir::Document;

use super::Bits;
use crate::Dataflow;

/// A line for each value that is no literal and has something to say.
fn check(document: Document, expected: Expect) {
    assert_eq!(document.diagnostics(), []);
    let (dataflow, mut lines) = (Dataflow::of(&document), String::new());
    for body in document.bodies() {
        let facts = dataflow.body(body.id);
        for value in body.values().filter(|&value| facts.constant(value).is_none()) {
            let Some(bits) = facts.analysis::<Bits>(body).of(value) else { continue };
            let mask = body.defining_operation(value).and_then(|op| facts.needless_mask(body, op));
            let parts = [
                (bits.known.zero != 0).then(|| format!(" zero={:#x}", bits.known.zero)),
                (bits.known.one != 0).then(|| format!(" one={:#x}", bits.known.one)),
                bits.demanded.map(|demanded| format!(" demanded={demanded:#x}")),
                facts.constant_with_bits(body, value).map(|_| " decided".to_owned()),
                mask.map(|_| " needless".to_owned()),
            ];
            lines += &format!("{}{}\n", body.value_name(value), parts.into_iter().flatten().collect::<String>());
        }
    }
    expected.assert_eq(&lines);
}

#[test]
fn bits_go_round_loops_and_through_memory_but_not_through_a_freeze() {
    let text = "
define i8 @f(i8 %x, i8 %n) {
entry:
  %cell = alloca i8
  %odd = or i8 %x, 1
  store i8 %odd, ptr %cell
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  %next = add i8 %i, 4
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %end
end:
  %loaded = load i8, ptr %cell
  %frozen = freeze i8 %loaded
  ret i8 %frozen
}";
    check(
        ir_analyzer_llvm::parse(text),
        expect![[r#"
        %x demanded=0xfe
        %odd one=0x1
        %i zero=0x3
        %next zero=0x3
        %loaded one=0x1
    "#]],
    );
}

#[test]
fn wide_integers_have_bits() {
    let text = "
define i16 @f(i128 %x, i256 %huge) {
  %high = shl i128 %x, 120
  %back = lshr i128 %high, 112
  %low = trunc i128 %back to i16
  %swapped = call i16 @llvm.bswap.i16(i16 %low)
  %byte = and i16 %swapped, 15
  %unknown = shl i256 %huge, 1
  ret i16 %byte
}";
    check(
        ir_analyzer_llvm::parse(text),
        expect![[r#"
        %x demanded=0xf
        %high zero=0xffffffffffffffffffffffffffffff demanded=0xf000000000000000000000000000000
        %back zero=0xffffffffffffffffffffffffffff00ff demanded=0xf00
        %low zero=0xff demanded=0xf00
        %swapped zero=0xff00 demanded=0xf
        %byte zero=0xfff0
    "#]],
    );
}

#[test]
fn a_dead_division_and_a_stated_range_keep_a_mask() {
    let text = "
define i8 @free(i16 %x) {
  %free = or i16 %x, 256
  %low = trunc i16 %free to i8
  ret i8 %low
}
define i8 @divides(i16 %x) {
  %divisor = or i16 %x, 256
  %dead = udiv i16 %x, %divisor
  %low = trunc i16 %divisor to i8
  ret i8 %low
}
define i16 @stated(i16 %x) {
  %ranged = and i16 %x, 255
  %turned = call i16 @llvm.bitreverse.i16(i16 range(i16 0, 256) %ranged)
  %top = lshr i16 %turned, 8
  ret i16 %top
}";
    check(
        ir_analyzer_llvm::parse(text),
        expect![[r#"
        %x demanded=0xff
        %free one=0x100 demanded=0xff needless
        %x demanded=0xff
        %divisor one=0x100 demanded=0xff
        %dead zero=0xff00
        %x demanded=0xff
        %ranged zero=0xff00
        %turned zero=0xff demanded=0xff00
        %top zero=0xff00
    "#]],
    );
}

#[test]
fn an_index_has_only_the_bits_of_both_widths() {
    let text = "
func.func @f(%x: index, %y: i8) -> (index, index, i1, i64) {
  %c1 = arith.constant 1 : index
  %c28 = arith.constant 28 : index
  %even = arith.shli %x, %c1 : index
  %top = arith.shrui %x, %c28 : index
  %is = arith.cmpi eq, %even, %c1 : index
  %high = arith.shli %x, %c28 : index
  %wide = arith.index_castui %high : index to i64
  return %even, %top, %is, %wide : index, index, i1, i64
}";
    check(
        ir_analyzer_mlir::parse(text),
        expect![[r#"
        %even zero=0x1
        %top zero=0xfffffff000000000
        %is zero=0x1 decided
        %high zero=0xfffffff
        %wide zero=0xfffffff
    "#]],
    );
}

#[test]
fn a_sum_of_four_states_has_no_bits() {
    let text = "
hw.module @m(in %x: i4, in %y: i4, out a: i2, out b: i2) {
  %c = hw.constant 12 : i4
  %loose = comb.and %x, %c : i4
  %loose_sum = comb.add %loose, %loose : i4
  %a = comb.extract %loose_sum from 1 : (i4) -> i2
  %strict = comb.and bin %y, %c : i4
  %strict_sum = comb.add bin %strict, %strict : i4
  %b = comb.extract %strict_sum from 1 : (i4) -> i2
  hw.output %a, %b : i2, i2
}";
    check(
        ir_analyzer_mlir::parse(text),
        expect![[r#"
        %x demanded=0xc
        %y demanded=0x4
        %loose zero=0x3
        %loose_sum demanded=0x6
        %strict zero=0x3 demanded=0x7
        %strict_sum zero=0x3 demanded=0x6
        %b zero=0x1
    "#]],
    );
}

#[test]
fn a_term_of_a_reduction_is_demanded_whole() {
    let text = "
func.func @f(%x: i8) -> i8 {
  %c = arith.constant 128 : i8
  %sum = affine.parallel (%i) = (0) to (4) reduce (\"addi\") -> i8 {
    %term = arith.andi %x, %c : i8
    affine.yield %term : i8
  }
  %top = arith.andi %sum, %c : i8
  return %top : i8
}";
    check(
        ir_analyzer_mlir::parse(text),
        expect![[r#"
        %x demanded=0x80
        %i demanded=0x0
        %term zero=0x7f
        %sum demanded=0x80
        %top zero=0x7f
    "#]],
    );
}
