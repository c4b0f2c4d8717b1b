//! What must hold for any input, and ways to make up inputs.
//!
//! `cargo test` runs each target on a few seeded inputs. `cargo xtask fuzz` runs one under libFuzzer.

// The lexer is a target, and mutations go by tokens.
#![allow(clippy::disallowed_methods)]

mod json;
mod llvm;
mod mlir;
mod targets;
mod text;

use fastrand::Rng;
use targets::{fix, importer, incremental, lexer, parser};

pub struct Target {
    pub name: &'static str,
    pub inputs: &'static Inputs,
    /// Panics if something does not hold.
    pub check: fn(&str),
}

pub struct Inputs {
    pub seeds: fn() -> Vec<String>,
    /// Changes the first text a little, perhaps with a piece of the second.
    pub mutate: fn(&str, &str, &mut Rng) -> String,
    pub max_bytes: usize,
}

const TARGETS: &[Target] = &[
    Target { name: "lexer", inputs: &mlir::INPUTS, check: lexer::check_mlir },
    Target { name: "parser", inputs: &mlir::INPUTS, check: |text| parser::check(&mlir::GRAMMAR, text) },
    Target { name: "incremental", inputs: &mlir::INPUTS, check: |text| incremental::check(&mlir::GRAMMAR, text) },
    Target { name: "fix", inputs: &mlir::INPUTS, check: |text| fix::check(&mlir::GRAMMAR, text) },
    Target { name: "importer", inputs: &json::INPUTS, check: importer::check },
    Target { name: "llvm-lexer", inputs: &llvm::INPUTS, check: lexer::check_llvm },
    Target { name: "llvm-parser", inputs: &llvm::INPUTS, check: |text| parser::check(&llvm::GRAMMAR, text) },
    Target { name: "llvm-incremental", inputs: &llvm::INPUTS, check: |text| incremental::check(&llvm::GRAMMAR, text) },
    Target { name: "llvm-fix", inputs: &llvm::INPUTS, check: |text| fix::check(&llvm::GRAMMAR, text) },
];

pub fn target(name: &str) -> Option<&'static Target> {
    TARGETS.iter().find(|target| target.name == name)
}

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
