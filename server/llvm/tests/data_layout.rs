//! Sizes, alignments and offsets by a module's data layout.

use std::io::Write;
use std::process::{Command, Stdio};

use ir_analyzer_ir::Document;

const X86_64: &str = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
const I686: &str = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128";
const ARM: &str = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";
const AVR: &str = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8";
const S390X: &str = "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64";
const AMDGPU: &str =
    "e-p:64:64-p1:64:64-p3:32:32-p7:160:256:256:32-i64:64-v16:16-v24:32-v48:64-v96:128-n32:64-S32-A5-G1-ni:7";
const ALIGNED_AGGREGATES: &str = "e-a:64-i24:64";

/// The constant offset of each `getelementptr`.
fn offsets(document: &Document) -> Vec<Option<i64>> {
    let all = document.bodies().flat_map(|body| body.operations().map(move |op| (body, op)));
    let geps = all.filter(|&(body, op)| body.operation_name(op) == "getelementptr");
    geps.map(|(body, op)| Some(body.type_layouts()?.element_offset(body, op)?.bytes)).collect()
}

fn offset(layout: &str, types: &str, operands: &str) -> Option<i64> {
    let function = format!("define void @f(ptr %p) {{\n  %q = getelementptr {operands}\n  ret void\n}}");
    offsets(&ir_analyzer_llvm::parse(&format!("target datalayout = \"{layout}\"\n{types}\n{function}")))[0]
}

#[test]
fn a_size_depends_on_the_target() {
    let size = |layout| offset(layout, "%T = type { i8, double, ptr, i16 }", "%T, ptr %p, i32 1");
    assert_eq!([X86_64, I686, ARM, AVR].map(size), [32, 20, 24, 13].map(Some));
}

#[test]
fn an_index_is_signed_and_the_sum_wraps() {
    assert_eq!(offset(X86_64, "", "i32, ptr %p, i8 255"), Some(-4));
    assert_eq!(offset(X86_64, "", "i32, ptr %p, i1 true"), Some(-4));
    assert_eq!(offset(I686, "", "i32, ptr %p, i64 1073741825"), Some(4));
}

#[test]
fn what_has_no_fixed_size_has_no_offset() {
    assert_eq!(offset(X86_64, "%T = type opaque", "%T, ptr %p, i32 1"), None);
    assert_eq!(offset(X86_64, "%T = type { i8, %T }", "%T, ptr %p, i32 1"), None);
    assert_eq!(offset(X86_64, "", "<vscale x 4 x i32>, ptr %p, i32 1"), None);
    assert_eq!(offset(X86_64, "", "[4294967296 x [4294967296 x i8]], ptr %p, i32 1"), None);
    assert_eq!(offset("e-q32", "", "i32, ptr %p, i32 1"), None);
    assert_eq!(offset("e-i32:0", "", "i32, ptr %p, i32 1"), None);
}

#[test]
fn a_type_that_doubles_is_measured_once_for_each_step() {
    let doubling = String::from_iter((1..=60).map(|n| format!("%T{n} = type {{ %T{0}, %T{0} }}\n", n - 1)));
    assert_eq!(offset(X86_64, &format!("%T0 = type {{ i8 }}\n{doubling}"), "%T60, ptr %p, i32 1"), Some(1 << 60));
}

/// A type, and indices that lead somewhere into it.
fn random_type(random: &mut fastrand::Rng, depth: u32) -> (String, String) {
    const SCALARS: [&str; 18] = [
        "i1",
        "i8",
        "i16",
        "i24",
        "i32",
        "i48",
        "i64",
        "i128",
        "i200",
        "half",
        "bfloat",
        "float",
        "double",
        "x86_fp80",
        "fp128",
        "ppc_fp128",
        "ptr",
        "ptr addrspace(3)",
    ];
    let (scalar, count) = (SCALARS[random.usize(..SCALARS.len())], random.usize(..5));
    match random.u8(..if depth == 0 { 2 } else { 6 }) {
        0 => (scalar.to_owned(), String::new()),
        1 => (format!("<{} x {scalar}>", count + 1), String::new()),
        2 => {
            let (element, path) = random_type(random, depth - 1);
            (format!("[{count} x {element}]"), format!(", i32 {}{path}", random.i32(-2..5)))
        }
        kind => {
            let fields = Vec::from_iter((0..count).map(|_| random_type(random, depth - 1)));
            let path =
                random.choice(0..count).map_or(String::new(), |field| format!(", i32 {field}{}", fields[field].1));
            let fields = Vec::from_iter(fields.into_iter().map(|(ty, _)| ty)).join(", ");
            (if kind == 3 { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") }, path)
        }
    }
}

#[test]
#[ignore = "needs opt-22"]
fn offsets_are_those_of_llvm() {
    let mut random = fastrand::Rng::with_seed(1);
    for layout in [X86_64, I686, ARM, AVR, S390X, AMDGPU, ALIGNED_AGGREGATES, ""] {
        let mut text = format!("target datalayout = \"{layout}\"\n");
        for n in 0..500 {
            let (ty, path) = random_type(&mut random, 3);
            text += &format!(
                "%T{n} = type {{ i8, {ty} }}\ndefine ptr @f{n}(ptr %p) {{\n  \
                 %q = getelementptr %T{n}, ptr null, i32 1, i32 1{path}\n  ret ptr %q\n}}\n"
            );
        }
        let mut opt = Command::new("opt-22");
        let mut opt =
            opt.args(["-S", "-passes=instsimplify"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        opt.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let folded = String::from_utf8(opt.wait_with_output().unwrap().stdout).unwrap();
        // Each is `ret ptr inttoptr (i64 24 to ptr)`, or `ret ptr null`.
        let returned = folded.lines().filter_map(|line| line.strip_prefix("  ret ptr "));
        let wanted = returned.map(|value| Some(value.split(' ').nth(2).map_or(0, |number| number.parse().unwrap())));
        assert_eq!(offsets(&ir_analyzer_llvm::parse(&text)), Vec::from_iter(wanted), "{layout}");
    }
}
