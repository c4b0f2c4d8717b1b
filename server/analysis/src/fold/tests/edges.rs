//! Inputs on which a plausible fold is wrong, each beside the nearest one that does fold.

use super::check;

#[test]
fn division_at_the_signed_minimum() {
    check(
        r#"
arith.ceildivsi  | | i8 i8 -> i8 | -128 3  | -42
arith.ceildivsi  | | i8 i8 -> i8 | -128 -3 | 43
arith.floordivsi | | i8 i8 -> i8 | -128 3  | -43
arith.ceildivsi  | | i8 i8 -> i8 | -128 -1 | ?
arith.remsi      | | i8 i8 -> i8 | -128 -1 | ?
arith.divsi      | | i8 i8 -> i8 | -127 -1 | 127
arith.divui      | | i8 i8 -> i8 | 0 ?     | ?
comb.divu        | | i8 i8 -> i8 | 9 0     | ?
stablehlo.divide | | tensor<i8> tensor<i8> -> tensor<i8>    | -128 -1 | ?
stablehlo.divide | | tensor<ui8> tensor<ui8> -> tensor<ui8> | 128 255 | dense<0>"#,
    );
}

#[test]
fn a_shift_amount_is_not_cut_to_a_word() {
    check(
        r#"
arith.shrui | | i80 i80 -> i80 | -1 79 | 1
arith.shrui | | i80 i80 -> i80 | -1 80 | ?
arith.shrui | | i80 i80 -> i80 | -1 0x10000000000000002 | ?
arith.shrui | | i80 i80 -> i80 | 8 0x100000002 | ?
comb.shru   | | i80 i80 -> i80 | -1 0x10000000000000002 | 0
comb.shrs   | | i80 i80 -> i80 | -9 0x10000000000000002 | -1"#,
    );
}

#[test]
fn only_a_cast_to_the_same_type_is_its_operand() {
    check(
        r#"
arith.trunci  | | i32 -> i8  | 456 | -56
arith.trunci  | overflowFlags = #arith.overflow<nsw> | i32 -> i8 | 200 | ?
arith.trunci  | overflowFlags = #arith.overflow<nuw> | i32 -> i8 | 200 | -56
arith.bitcast | | f32 -> f32 | ? | %0
arith.bitcast | | f32 -> i32 | ? | ?
arith.index_cast | | index -> i64 | ? | ?
builtin.unrealized_conversion_cast | | i64 -> i64   | 3 | 3
builtin.unrealized_conversion_cast | | i64 -> index | 3 | ?
memref.cast | | memref<2xi8> -> memref<?xi8> | ? | ?"#,
    );
}

#[test]
fn a_float_may_be_nan_or_either_zero() {
    check(
        r#"
arith.maxnumf | | f32 f32 -> f32 | ? 0xFF800000 | ?
arith.subf    | | f32 f32 -> f32 | ? 0.0  | %0
arith.subf    | | f32 f32 -> f32 | ? -0.0 | ?
arith.subf    | | f32 f32 -> f32 | 0.0 ?  | ?
arith.divf    | | f32 f32 -> f32 | 0.0 ?  | ?
arith.select  | | i1 vector<2xf32> vector<2xf32> -> vector<2xf32> | ? [0.0,1.0] [-0.0,1.0] | ?
arith.select  | | i1 vector<2xf32> vector<2xf32> -> vector<2xf32> | ? [1.0,1.00] 1.0 | dense<[1.0, 1.0]>
math.powf     | | f32 f32 -> f32 | -4.0 0.5 | ?
math.powf     | | f32 f32 -> f32 | -4.0 -1.0 | -0.25"#,
    );
}
