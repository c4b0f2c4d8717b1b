//! Where a feature says less so that its cost stays linear, and the nearest input for which it does not.

use ir_analyzer_analysis::slice::SliceOptions;
use ir_analyzer_ide::{diagnostics, outline, slice_at};
use ir_analyzer_rewrite::extract_slice;
use ir_analyzer_rewrite::simplify::simplified;

use crate::explosive::doubling_aliases;
use crate::{function, hover, joined, lines, offset, valid};

fn is_constant(body: &str) -> bool {
    hover(&function(&format!("{body}\nreturn %x : i32")), "%v").contains("Constant")
}

#[test]
fn a_long_affine_map_is_neither_evaluated_nor_taken_for_indices() {
    let sum = |count| joined(count, " + ", |_| "symbol(%c)".to_owned());
    let applied = |count| {
        let map = format!("affine_map<()[s0] -> ({})>", sum(count).replace("symbol(%c)", "s0"));
        is_constant(&format!("%c = arith.constant 1 : index\n%v = affine.apply {map}()[%c]"))
    };
    assert_eq!([512, 513].map(applied), [true, false]);
    let load =
        format!("%m = memref.alloca() : memref<1000xi32>\n%v = affine.load %m[1000 + {}] : memref<1000xi32>", sum(600));
    let text = function(&format!("%c = arith.constant -1 : index\n{load}\nreturn %v : i32"));
    assert!(diagnostics::all(&valid(&text)).iter().all(|found| found.code != "undefined-behavior"));
}

#[test]
fn a_type_or_loop_of_many_dimensions_gets_no_facts() {
    let splat = |rank| is_constant(&format!("%v = arith.constant dense<1> : tensor<{}i32>", "1x".repeat(rank)));
    assert_eq!([64, 65].map(splat), [true, false]);
    let last_variable = |rank: usize| {
        let others = joined(rank - 1, ", ", |n| format!("%i{n}"));
        is_constant(&format!("scf.forall ({others}, %v) in ({}1) {{\n}}", "1, ".repeat(rank - 1)))
    };
    assert_eq!([64, 65].map(last_variable), [true, false]);
}

#[test]
fn a_wide_power_folds_only_with_a_small_exponent() {
    let power = |n| is_constant(&format!("%c = arith.constant {n} : i65536\n%v = math.ipowi %c, %c : i65536"));
    assert_eq!([255, 256].map(power), [true, false]);
}

#[test]
fn a_huge_number_is_shown_by_its_start() {
    let text = function("%c = arith.constant 1000 : i2048\n%v = arith.shli %c, %c : i2048\nreturn %x : i32");
    assert!(hover(&text, "%v").contains("always 0x3e80000000000000… (1010 bits)"));
}

#[test]
fn a_type_too_long_to_print_is_never_written_cut() {
    let with_encoding = |encoding: &str| {
        let body = "%c = arith.constant dense<1> : TYPE\n%d = arith.addi %c, %c : TYPE\nreturn %d : TYPE";
        let text = format!("{}func.func @f() -> TYPE {{\n{body}\n}}", doubling_aliases());
        text.replace("TYPE", &format!("tensor<2xi32, {encoding}>"))
    };
    let folded = simplified(&valid(&with_encoding("#a3"))).unwrap();
    assert!(folded.contains("%d = arith.constant dense<2> : tensor<2xi32, #a3>"));
    let text = with_encoding("#a100");
    let dataflow = valid(&text);
    assert_eq!(diagnostics::all(&dataflow), []);
    assert!(outline(dataflow.document())[0].detail.as_ref().unwrap().len() < 600);
    let module = extract_slice(&dataflow, offset(&text, "%d")).unwrap();
    assert!(module.contains("func.func @slice() -> tensor<2xi32, #a100> {"));
}

#[test]
fn simplify_stops_on_text_that_yields_one_step_to_each_round() {
    let chain = |count| {
        let step = |n| format!("%a{0} = arith.addi %a{n}, %z{n} : i32\n%z{0} = arith.subi %a{0}, %a0 : i32", n + 1);
        let start = "%a0 = arith.muli %x, %x : i32\n%z0 = arith.constant 0 : i32";
        let text = function(&format!("{start}\n{}\nreturn %a{count} : i32", lines(count, step)));
        simplified(&valid(&text)).unwrap().matches("arith.addi").count()
    };
    assert_eq!([32, 40].map(chain), [0, 8]);
}

#[test]
fn a_function_inherits_only_so_many_assumptions() {
    let link = |n| {
        let attributes = format!("attributes {{passthrough = [[\"llvm.assume\", \"a{n}\"]]}}");
        format!("llvm.func internal @f{n}() {attributes} {{\nllvm.call @f{}() : () -> ()\nllvm.return\n}}", n + 1)
    };
    let text = lines(100, link) + "\nllvm.func internal @f100() {\nllvm.return\n}";
    assert_eq!(diagnostics::all(&valid(&text)).pop().unwrap().message.split(", ").count(), 64);
}

#[test]
fn a_later_store_stays_out_of_a_slice_however_deep_it_lies() {
    let lists_later_store = |depth| {
        let core = "%v = memref.load %m[] : memref<i32>\nmemref.store %x, %m[] : memref<i32>\n";
        let nest = "scf.if %p {\n".repeat(depth) + core + &"}\n".repeat(depth);
        let text = function(&format!("%m = memref.alloca() : memref<i32>\n{nest}return %x : i32"));
        let slice = slice_at(&valid(&text), offset(&text, "%v"), &SliceOptions::default()).unwrap();
        slice.iter().any(|member| member.start == offset(&text, "memref.store"))
    };
    assert_eq!([1, 65, 200].map(lists_later_store), [false; 3]);
}

#[test]
fn a_test_with_very_many_prefixes_is_not_searched_for_slips() {
    let slips = |count| {
        let prefixes = joined(count, ",", |n| format!("P{n}"));
        diagnostics::errors(&ir_analyzer_mlir::parse(&format!(
            "// RUN: FileCheck --check-prefixes={prefixes}\n// CHEK: a"
        )))
        .len()
    };
    assert_eq!([63, 64].map(slips), [1, 0]);
}
