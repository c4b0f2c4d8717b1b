//! Programs on memory, in both languages, before and after `fix` and extraction.

use std::collections::HashSet;
use std::ops::Range;

use crate::memory::{Llvm, Mlir, Writer, generate};
use crate::runner::{execute_llvm, execute_mlir, pipe};
use crate::{PROGRAM, batches, entries, keep};

const BATCH: u64 = 25;

type Execute = fn(&str, &[String]) -> Vec<Vec<String>>;

fn module<W: Writer>(seeds: Range<u64>) -> String {
    W::PRELUDE.to_owned() + &seeds.map(generate::<W>).collect::<String>()
}

fn fix(text: &str) -> String {
    pipe(PROGRAM, &["fix", "-"], text)
}

/// One module with the slice of each program, as `@slice<seed>`.
fn slices<W: Writer>(seeds: Range<u64>) -> String {
    let (mut text, mut declared) = (String::new(), HashSet::new());
    for seed in seeds {
        let original = module::<W>(seed..seed + 1);
        let line = original.lines().position(|line| line.starts_with("  %root =")).unwrap() + 1;
        let slice = pipe(PROGRAM, &["slice", &format!("-:{line}:3"), "--backward", "--extract"], &original);
        let inside = slice.strip_prefix("module {").and_then(|rest| rest.trim_end().strip_suffix('}'));
        for line in inside.unwrap_or(&slice).lines() {
            if !W::PRELUDE.lines().any(|shared| shared == line.trim()) || declared.insert(line.trim().to_owned()) {
                text += &line.replace("@slice(", &format!("@slice{seed}("));
                text.push('\n');
            }
        }
    }
    text
}

fn check<W: Writer>(execute: Execute) {
    let (mut faults, mut lines) = (Vec::new(), [0; 3]);
    for seeds in batches(BATCH) {
        let (original, programs) = (module::<W>(seeds.clone()), entries("program", seeds.clone()));
        let (fixed, slices) = (fix(&original), slices::<W>(seeds.clone()));
        let (expected, after_fix) = (execute(&original, &programs), execute(&fixed, &programs));
        let sliced = execute(&slices, &entries("slice", seeds.clone()));
        let files = |name, text| {
            let [before, after] = [("before", &original), (name, text)];
            [before, after].map(|(name, text)| keep(&format!("{name}{}", seeds.start), text)).join(" and ")
        };
        for (index, seed) in seeds.clone().enumerate() {
            if after_fix[index] != expected[index] {
                faults.push(format!("seed {seed} prints otherwise after `fix`: see {}", files("fixed", &fixed)));
            }
            if sliced[index].last() != expected[index].last() {
                faults.push(format!("the slice of seed {seed} gives another value: see {}", files("slices", &slices)));
            }
        }
        if fix(&fixed) != fixed {
            faults.push(format!("a second `fix` changes something: see {}", files("fixed", &fixed)));
        }
        for (sum, text) in lines.iter_mut().zip([&original, &fixed, &slices]) {
            *sum += text.lines().count();
        }
    }
    println!("{} lines; {} after `fix`; {} in the slices", lines[0], lines[1], lines[2]);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs MLIR 22"]
fn fix_and_slices_keep_what_mlir_programs_compute() {
    check::<Mlir>(execute_mlir);
}

#[test]
#[ignore = "needs LLVM and MLIR 22"]
fn fix_and_slices_keep_what_llvm_programs_compute() {
    check::<Llvm>(execute_llvm);
}

#[test]
fn generated_programs_have_no_error_and_no_undefined_behavior() {
    for text in [module::<Mlir>(0..BATCH), module::<Llvm>(0..BATCH)] {
        let report = pipe(PROGRAM, &["check", "-"], &text);
        assert!(report.contains(" 0 errors") && !report.contains("undefined-behavior"), "{report}");
    }
}
