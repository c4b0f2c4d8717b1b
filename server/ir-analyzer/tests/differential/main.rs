//! Runs random programs under `mlir-runner-22` and `lli-22` before and after our edits, and compares what they print.
//!
//! `PROGRAMS=1000` runs more than the quick sample, and `FIRST_SEED` picks others.

mod control;
mod memory;
mod memory_tests;
mod program;
mod runner;
mod values;

use std::ops::Range;

use runner::{count_operations, execute, pipe};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ir-analyzer");
/// Starting MLIR's tools takes longer than running a program, so one module holds several.
const BATCH: u64 = 10;

fn batches(size: u64) -> impl Iterator<Item = Range<u64>> {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, count) = (number("FIRST_SEED", 0), number("PROGRAMS", 40));
    (first..first + count).step_by(size as usize).map(move |seed| seed..(seed + size).min(first + count))
}

fn module(seeds: Range<u64>) -> String {
    seeds.map(program::generate).collect::<String>() + program::PRELUDE
}

fn entries(prefix: &str, seeds: Range<u64>) -> Vec<String> {
    seeds.map(|seed| format!("{prefix}{seed}")).collect()
}

fn extension(text: &str) -> &'static str {
    if text.contains("\ndefine ") { "ll" } else { "mlir" }
}

fn keep(name: &str, text: &str) -> String {
    let path = format!("{}/{name}.{}", env!("CARGO_TARGET_TMPDIR"), extension(text));
    std::fs::write(&path, text).unwrap();
    path
}

#[test]
#[ignore = "needs MLIR 22"]
fn fix_keeps_what_programs_print() {
    let (mut before, mut after_fix, mut after_sccp) = (0, 0, 0);
    for seeds in batches(BATCH) {
        let original = module(seeds.clone());
        let fixed = pipe(PROGRAM, &["fix", "-"], &original);
        let files = || format!("{} and {}", keep("before", &original), keep("after", &fixed));
        let entries = entries("program", seeds.clone());
        for (seed, (expected, found)) in
            seeds.zip(execute(&original, &entries).into_iter().zip(execute(&fixed, &entries)))
        {
            assert!(expected == found, "seed {seed} prints otherwise: see {}", files());
        }
        assert!(pipe(PROGRAM, &["fix", "-"], &fixed) == fixed, "a second run changes something: see {}", files());
        let (ours, theirs) = (count_operations(&fixed, &[]), count_operations(&original, &["--sccp"]));
        assert!(ours <= theirs, "`fix` leaves {ours} operations and `--sccp` {theirs}: see {}", files());
        (before, after_fix, after_sccp) =
            (before + count_operations(&original, &[]), after_fix + ours, after_sccp + theirs);
    }
    println!("{before} operations; {after_fix} after `fix`; {after_sccp} after `mlir-opt --sccp`");
}

#[test]
#[ignore = "needs MLIR 22"]
fn an_extracted_slice_computes_its_root() {
    for seeds in batches(BATCH) {
        let printed = execute(&module(seeds.clone()), &entries("program", seeds.clone()));
        for (seed, printed) in seeds.zip(printed) {
            let original = module(seed..seed + 1);
            let line = original.lines().position(|line| line.starts_with("  %root =")).unwrap() + 1;
            let slice = pipe(PROGRAM, &["slice", &format!("-:{line}:3"), "--backward", "--extract"], &original);
            let root = execute(&slice, &["slice".to_owned()]).remove(0).pop();
            assert!(
                root.as_ref() == printed.last(),
                "seed {seed}: see {} and {}",
                keep("whole", &original),
                keep("slice", &slice)
            );
        }
    }
}

#[test]
fn generated_programs_have_no_error() {
    assert!(pipe(PROGRAM, &["check", "-"], &module(0..20)).contains(" 0 errors"));
}
