// Signatures and constants are made here without a document.
#![allow(clippy::disallowed_methods)]

mod aggregates;
mod edges;
mod exhaustive;
mod indices;
mod tensors;

use ir_analyzer_dialects::{Effects, Form, Registry, Signature, Traits};
use ir_analyzer_syntax::{Cursor, Interner, Type};

use super::{Folded, Folder};
use crate::constant::{Constant, Scalar};

/// `attributes` is a dictionary without its braces, and `types` reads like `i8 i8 -> i1`.
fn signature(interner: &Interner, name: &str, attributes: &str, types: &str) -> Signature {
    let parse = |list: &str| list.split_whitespace().map(|ty| interner.parse_type(ty).unwrap()).collect();
    let (operands, results) = types.split_once("->").unwrap();
    Signature {
        name: interner.name(name),
        def: Registry::builtin().operation(name),
        form: Form::Generic,
        traits: if operands.is_empty() { Traits::CONSTANT } else { Traits::empty() },
        effects: Effects::empty(),
        promises: Default::default(),
        stated_ranges: Default::default(),
        range_node: None,
        operand_types: parse(operands),
        result_types: parse(results),
        operand_ends: None,
        result_ends: None,
        attributes: Cursor::new(interner, &format!("{{{attributes}}}"), 0).dictionary().unwrap(),
        function: None,
        successor_operands: None,
        symbol_references: Box::default(),
        known_accesses: Default::default(),
        problem: None,
    }
}

/// A number, `re,im` for a complex one, or what stands inside `dense<...>`.
fn constant(interner: &Interner, text: &str, ty: Type) -> Constant {
    if let Some(scalar) = Scalar::of(interner, ty) {
        return Constant::parse(text, scalar).unwrap();
    }
    if interner.shape(ty).is_none() {
        let (re, im) = text.split_once(',').unwrap();
        return Constant::Complex(
            [re, im]
                .map(|part| constant(interner, part, interner.parse_type("f32").unwrap()).as_float().unwrap())
                .into(),
        );
    }
    let dictionary = format!("{{value = dense<{text}> : {}}}", interner.print_type(ty));
    Constant::from_attribute(interner, Cursor::new(interner, &dictionary, 0).dictionary().unwrap()[0].1).unwrap()
}

/// Each line is `name | attributes | types | operands | result`, with `?` for what is unknown and `%0` for an operand.
fn check(cases: &str) {
    let interner = Interner::default();
    for case in cases.lines().filter(|line| !line.trim().is_empty()) {
        let [name, attributes, types, operands, expected] = case.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("malformed: {case}");
        };
        let signature = signature(&interner, name, attributes, types);
        let parse = |(text, &ty)| (text != "?").then(|| constant(&interner, text, ty));
        let operands: Vec<_> = operands.split_whitespace().zip(&signature.operand_types).map(parse).collect();
        let operands: Vec<_> = operands.iter().map(Option::as_ref).collect();
        let folded = Folder::of(&signature, &interner)
            .map(|folder| folder.fold(&signature, &interner, &operands, Default::default()));
        let found = match folded.as_ref().map_or(&Folded::Unknown, |folded| &folded[0]) {
            Folded::Unknown => "?".to_owned(),
            Folded::Constant(constant) => constant.display(&interner, signature.result_types[0]),
            Folded::Operand(index) => format!("%{index}"),
        };
        assert_eq!(found, expected, "{case}");
    }
}

#[test]
fn literals() {
    check(
        r#"
arith.constant     | value = 7 : i32      | -> i32 | | 7
arith.constant     | value = 7 : i64      | -> i32 | | ?
mine.constant      | value = 0.5 : bf16   | -> bf16 | | 0.5
llvm.mlir.constant | value = -1 : index   | -> i16 | | -1
llvm.mlir.constant | value = true         | -> i16 | | 1
llvm.mlir.zero     |                      | -> f32 | | 0.0
llvm.mlir.zero     |                      | -> !llvm.ptr | | ?
llvm.mlir.undef    |                      | -> i32 | | ?
ub.poison          | value = #ub.poison   | -> i32 | | ?"#,
    );
}

#[test]
fn an_index_folds_only_if_both_widths_agree() {
    check(
        r#"
index.mul          | | index index -> index | 100000 100000 | 10000000000
index.divu         | | index index -> index | 10000000000 3 | ?
index.shl          | | index index -> index | 1 31          | 2147483648
index.shl          | | index index -> index | 1 32          | ?
index.mul          | | index index -> index | ? 4294967296  | ?
index.add          | | index index -> index | 0 ?           | %1
arith.index_cast   | | index -> i64         | -5            | -5
arith.index_castui | | index -> i64         | -5            | ?
arith.index_cast   | | index -> i8          | 4294967297    | 1
index.cmp | pred = #index<cmp_predicate slt> | index index -> i1 | -1 0 | true
index.cmp | pred = #index<cmp_predicate slt> | index index -> i1 | 2147483648 0 | ?"#,
    );
}

#[test]
fn floats() {
    check(
        r#"
arith.addf     | | f16 f16 -> f16 | 2048.0 1.0 | 2048.0
arith.addf     | | f32 f32 -> f32 | ? 0.0      | ?
arith.addf     | | f32 f32 -> f32 | ? -0.0     | %0
arith.mulf     | | f32 f32 -> f32 | ? 0.0      | ?
arith.divf     | | f32 f32 -> f32 | -1.0 0.0   | -inf
arith.divf     | fastmath = #arith.fastmath<ninf> | f32 f32 -> f32 | -1.0 0.0 | ?
arith.remf     | | f32 f32 -> f32 | -7.0 4.0   | -3.0
arith.minimumf | | f32 f32 -> f32 | 0.0 -0.0   | -0.0
arith.minimumf | | f32 f32 -> f32 | 0x7FC00000 1.0 | NaN
arith.minnumf  | | f32 f32 -> f32 | 0x7FC00000 1.0 | 1.0
arith.minnumf  | | f32 f32 -> f32 | 0.0 -0.0   | ?
arith.cmpf     | predicate = "une" | f32 f32 -> i1 | 0x7FC00000 1.0 | true
arith.cmpf     | predicate = "ord" | f32 f32 -> i1 | 0x7FC00000 1.0 | false
arith.cmpf     | predicate = "uno" | f32 f32 -> i1 | 2.0 1.0 | false
arith.truncf   | roundingmode = "upward" | f32 -> f16 | 2049.0 | 2050.0
arith.truncf   | | f32 -> f8E4M3FN | 1000.0 | ?
arith.fptosi   | | f32 -> i8  | -128.9 | -128
arith.fptosi   | | f32 -> i8  | 128.0  | ?
arith.fptoui   | | f32 -> i8  | -1.0   | ?
arith.uitofp   | | i8 -> f32  | -1     | 255.0
arith.bitcast  | | f32 -> i32 | 1.0    | 1065353216"#,
    );
}

#[test]
fn math_folds_only_where_it_is_exact() {
    check(
        r#"
math.sqrt  | | f32 -> f32 | 6.25  | 2.5
math.sqrt  | | f32 -> f32 | 2.0   | ?
math.sqrt  | | f32 -> f32 | -4.0  | ?
math.cbrt  | | f32 -> f32 | -27.0 | -3.0
math.rsqrt | | f32 -> f32 | 16.0  | 0.25
math.rsqrt | | f32 -> f32 | 9.0   | ?
math.sin   | | f32 -> f32 | -0.0  | -0.0
math.sin   | | f32 -> f32 | 1.0   | ?
math.log2  | | f32 -> f32 | 0.125 | -3.0
math.log10 | | f32 -> f32 | 1000.0 | 3.0
math.log10 | | f32 -> f32 | 2.5   | ?
math.log2  | | f32 -> f32 | 0.0   | ?
math.exp2  | | f32 -> f32 | 200.0 | ?
math.powf  | | f32 f32 -> f32 | -3.0 3.0 | -27.0
math.powf  | | f32 f32 -> f32 | 3.0 30.0 | ?
math.fpowi | | f32 i8 -> f32  | 0.0 -1   | ?
math.ceil  | | f32 -> f32 | -0.5  | -0.0"#,
    );
}

#[test]
fn an_or_is_absorbed_unless_it_must_be_disjoint() {
    check(
        r#"
llvm.or |            | i8 i8 -> i8 | ? -1 | -1
llvm.or | isDisjoint | i8 i8 -> i8 | ? -1 | ?
llvm.or | isDisjoint | i8 i8 -> i8 | ? 0  | %0"#,
    );
}

#[test]
fn select_needs_only_what_it_picks() {
    check(
        r#"
arith.select | | i1 i8 i8 -> i8 | 1 5 ? | 5
arith.select | | i1 i8 i8 -> i8 | 0 5 ? | %2
arith.select | | i1 i8 i8 -> i8 | ? 5 5 | 5
arith.select | | i1 f32 f32 -> f32 | ? 0.0 -0.0 | ?"#,
    );
}

#[test]
fn a_static_shape_gives_sizes_and_rank() {
    check(
        r#"
tensor.dim  | | tensor<4x?xf32> index -> index | ? 0 | 4
tensor.dim  | | tensor<4x?xf32> index -> index | ? 1 | ?
memref.dim  | | memref<4xf32> index -> index   | ? 1 | ?
memref.rank | | memref<?x?xf32> -> index       | ?   | 2
tensor.rank | | tensor<*xf32> -> index         | ?   | ?"#,
    );
}
