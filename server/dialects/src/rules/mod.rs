//! What neither a `.td` file nor a row can say about an operation. Each dialect has one file, with a table of hooks.

mod arith;
mod r#async;
mod comb;
mod gpu;
mod helpers;
mod index;
mod linalg;
mod llvm;
mod memref;
mod seq;
mod shapes;
mod spirv;
mod tensor;
mod tosa;
mod tt;

use ir_analyzer_syntax::Interner;

use crate::definition::Verdict;
use crate::{Hooks, Signature, rows};

// One to a line, so that two people can each add one.
#[rustfmt::skip]
const DIALECTS: &[(&str, &[Rule])] = &[
    ("arith", arith::RULES),
    ("async", r#async::RULES),
    ("gpu", gpu::RULES),
    ("comb", comb::RULES),
    ("index", index::RULES),
    ("linalg", linalg::RULES),
    ("llvm", llvm::RULES),
    ("memref", memref::RULES),
    ("seq", seq::RULES),
    ("spirv", spirv::RULES),
    ("tensor", tensor::RULES),
    ("tosa", tosa::RULES),
    ("tt", tt::RULES),
];

/// A hook, and the operations that have it: names without the dialect, or patterns, between spaces. The last match wins.
enum Rule {
    Complete(&'static str, fn(&mut Signature, &Interner)),
    Verify(&'static str, fn(&Signature, &Interner) -> Verdict),
}

pub(crate) fn hooks(operation: &str) -> Hooks {
    let (dialect, name) = operation.split_once('.').unwrap_or_default();
    let applies = |patterns: &str| patterns.split_whitespace().any(|pattern| rows::matches(pattern, name));
    let mut hooks = Hooks::default();
    for rule in DIALECTS.iter().filter(|(known, _)| *known == dialect).flat_map(|(_, rules)| *rules) {
        match *rule {
            Rule::Complete(patterns, hook) if applies(patterns) => hooks.complete = Some(hook),
            Rule::Verify(patterns, hook) if applies(patterns) => hooks.verify = Some(hook),
            _ => {}
        }
    }
    hooks
}
