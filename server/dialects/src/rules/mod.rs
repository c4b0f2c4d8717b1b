//! What neither a `.td` file nor a row can say about an operation. Each dialect has one file, with a table of hooks.

mod affine;
mod amdg;
mod arith;
mod r#async;
mod bufferization;
mod chlo;
mod comb;
mod emitc;
mod gpu;
mod hw;
mod index;
mod iree;
mod linalg;
mod llvm;
mod memref;
mod omp;
mod pdl;
mod scf;
mod sdy;
mod seq;
mod shared;
mod smt;
mod spirv;
mod stablehlo;
mod sv;
mod tensor;
mod torch;
mod tosa;
mod tt;
mod ttg;
mod ttng;
mod vector;

pub use llvm::array as llvm_array;

use ir_analyzer_syntax::{Interner, Type};

use crate::definition::Verdict;
use crate::{BoundsHook, Hooks, RegionHook, Signature, rows};

const DIALECTS: &[(&str, &[Rule])] = &[
    ("affine", affine::RULES),
    ("amdg", amdg::RULES),
    ("arith", arith::RULES),
    ("async", r#async::RULES),
    ("bufferization", bufferization::RULES),
    ("chlo", chlo::RULES),
    ("comb", comb::RULES),
    ("emitc", emitc::RULES),
    ("gpu", gpu::RULES),
    ("hal", iree::HAL),
    ("hw", hw::RULES),
    ("index", index::RULES),
    ("iree_codegen", iree::CODEGEN),
    ("iree_linalg_ext", iree::LINALG_EXT),
    ("iree_tensor_ext", iree::TENSOR_EXT),
    ("iree_vector_ext", iree::VECTOR_EXT),
    ("linalg", linalg::RULES),
    ("llvm", llvm::RULES),
    ("memref", memref::RULES),
    ("omp", omp::RULES),
    ("pdl", pdl::RULES),
    ("pdl_interp", pdl::RULES),
    ("scf", scf::RULES),
    ("seq", seq::RULES),
    ("sdy", sdy::RULES),
    ("smt", smt::RULES),
    ("spirv", spirv::RULES),
    ("sv", sv::RULES),
    ("stablehlo", stablehlo::RULES),
    ("stream", iree::STREAM),
    ("tensor", tensor::RULES),
    ("tm_tensor", torch::TM_TENSOR),
    ("torch", torch::RULES),
    ("torch_c", torch::CONVERSIONS),
    ("tosa", tosa::RULES),
    ("tt", tt::RULES),
    ("ttg", ttg::RULES),
    ("ttng", ttng::RULES),
    ("util", iree::UTIL),
    ("vector", vector::RULES),
    ("vm", iree::VM),
];

/// A hook, and the operations that have it: names without the dialect, or patterns, between spaces. The last match wins.
enum Rule {
    Complete(&'static str, fn(&mut Signature, &Interner)),
    Verify(&'static str, fn(&Signature, &Interner) -> Verdict),
    Region(&'static str, RegionHook),
    Differ(&'static str, fn(&Interner, Type, Type) -> bool),
    Bounds(&'static str, BoundsHook),
}

pub(crate) fn hooks(operation: &str) -> Hooks {
    let (dialect, name) = operation.split_once('.').unwrap_or_default();
    let applies = |patterns: &str| patterns.split_whitespace().any(|pattern| rows::matches(pattern, name));
    let mut hooks = Hooks::default();
    for rule in DIALECTS.iter().filter(|(known, _)| *known == dialect).flat_map(|(_, rules)| *rules) {
        match *rule {
            Rule::Complete(patterns, hook) if applies(patterns) => hooks.complete = Some(hook),
            Rule::Verify(patterns, hook) if applies(patterns) => hooks.verify = Some(hook),
            Rule::Region(patterns, hook) if applies(patterns) => hooks.region = Some(hook),
            Rule::Differ(patterns, hook) if applies(patterns) => hooks.differ = Some(hook),
            Rule::Bounds(patterns, hook) if applies(patterns) => hooks.bounds = Some(hook),
            _ => {}
        }
    }
    hooks
}
