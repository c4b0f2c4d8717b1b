//! Generates valid MLIR from a seed. The text is ASCII, which the client relies on.
//!
//! Halfway through each file is the probe: three operations that the measurements edit and hover over.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use fastrand::Rng;

/// The start of the probe's constant, up to its digits.
pub const KNOB: &str = "%knob = arith.constant ";
/// The probe's last operation, up to the end of its use of `%probe`.
pub const PROBE_USE: &str = "%probed = arith.muli %probe";
/// In a file of many functions, each of them computes with this constant.
pub const SHARED_CONSTANT: &str = "7919";
/// The operations in the chain of a full-sized `OneFunction`.
const CHAIN_LENGTH: usize = 100_000;
const OPERATIONS: [&str; 6] = ["addi", "muli", "ori", "subi", "minui", "xori"];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Shape {
    ManyFunctions,
    OneFunction,
    ManyBlocks,
    Weights,
    Small,
}

pub struct Workload {
    pub shape: Shape,
    /// In lines, operations, blocks or bytes, as suits the shape.
    pub size: usize,
    pub text: String,
    pub path: PathBuf,
}

struct Generator {
    random: Rng,
    text: String,
    lines: usize,
}

/// Appends formatted lines.
macro_rules! emit {
    ($generator:expr, $($format:tt)*) => {{
        let lines = format!($($format)*);
        $generator.push(&lines)
    }};
}

impl Shape {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no shape is hidden").get_name().to_owned()
    }
}

impl Workload {
    pub fn write(shape: Shape, divisor: usize, seed: u64, folder: &Path) -> Result<Workload> {
        let (generate, size): (fn(&mut Generator, usize), usize) = match shape {
            Shape::ManyFunctions => (Generator::many_functions, 100_000 / divisor),
            Shape::OneFunction => (Generator::one_function, CHAIN_LENGTH / divisor),
            Shape::ManyBlocks => (Generator::many_blocks, 10_000 / divisor),
            Shape::Weights => (Generator::weights, 100_000_000 / divisor),
            Shape::Small => (Generator::many_functions, 300),
        };
        let mut generator = Generator::new(seed);
        generate(&mut generator, size);
        let path = folder.join(shape.name()).with_extension("mlir");
        std::fs::write(&path, &generator.text)?;
        Ok(Workload { shape, size, text: generator.text, path })
    }
}

/// New functions that can go between any two of a file of many functions.
pub fn functions_to_paste(lines: usize) -> String {
    let mut generator = Generator::new(lines as u64);
    generator.functions("pasted", lines, usize::MAX);
    generator.text
}

impl Generator {
    fn new(seed: u64) -> Generator {
        Generator { random: Rng::with_seed(seed), text: String::new(), lines: 0 }
    }

    fn many_functions(&mut self, lines: usize) {
        emit!(self, "!buffer = memref<64xi32>\nmodule {{\n  func.func private @record(i32)");
        emit!(self, "  func.func private @shared() -> i32 {{\n    %value = arith.constant {SHARED_CONSTANT} : i32");
        emit!(self, "    return %value : i32\n  }}");
        self.functions("stage", lines, lines / 2);
        emit!(self, "}}");
    }

    fn functions(&mut self, prefix: &str, lines: usize, probe_line: usize) {
        let (mut index, mut has_probe) = (0, false);
        while self.lines < lines {
            let visibility = if index % 3 == 0 { "" } else { "private " };
            emit!(self, "  func.func {visibility}@{prefix}{index}(%n: i32, %data: !buffer) -> i32 {{");
            emit!(self, "    %shared = call @shared() : () -> i32\n    %twice = arith.addi %shared, %shared : i32");
            emit!(self, "    %v0 = arith.xori %n, %twice : i32");
            let steps = self.random.usize(6..30);
            (1..=steps).for_each(|step| self.step(step));
            let mut result = format!("%v{steps}");
            if !has_probe && self.lines >= probe_line {
                self.probe(&result);
                (result, has_probe) = ("%probed".to_owned(), true);
            }
            emit!(self, "    call @record({result}) : (i32) -> ()");
            if index > 0 {
                emit!(self, "    %rest = call @{prefix}{}({result}, %data) : (i32, !buffer) -> i32", index - 1);
                result = "%rest".to_owned();
            }
            emit!(self, "    return {result} : i32\n  }}");
            index += 1;
        }
    }

    /// Defines `%v{at}` from the values before it.
    fn step(&mut self, at: usize) {
        let (last, other, operation) = (at - 1, self.random.usize(..at), self.operation());
        match self.random.usize(..10) {
            0 => {
                emit!(self, "    %v{at} = affine.for %i = 0 to 64 iter_args(%sum = %v{last}) -> (i32) {{");
                emit!(self, "      %item = affine.load %data[%i] : !buffer");
                emit!(self, "      %next = arith.{operation} %sum, %item : i32");
                emit!(self, "      affine.store %next, %data[%i] : !buffer\n      affine.yield %next : i32\n    }}");
            }
            1 => {
                emit!(
                    self,
                    "    %is{at} = arith.cmpi ult, %v{last}, %n : i32\n    %v{at} = scf.if %is{at} -> (i32) {{"
                );
                emit!(self, "      %then = arith.{operation} %v{last}, %n : i32\n      scf.yield %then : i32");
                emit!(self, "    }} else {{\n      scf.yield %v{other} : i32\n    }}");
            }
            2 | 3 => {
                emit!(self, "    %k{at} = arith.constant {} : i32", self.random.u32(2..500));
                emit!(self, "    %v{at} = arith.{operation} %v{last}, %k{at} : i32");
            }
            _ => emit!(self, "    %v{at} = arith.{operation} %v{last}, %v{other} : i32"),
        }
    }

    /// A chain of operations on tensors, and after it the aliases of their locations.
    fn one_function(&mut self, operations: usize) {
        let (tensor, locations) = ("tensor<8x256x512xf32>", operations * 35 / 100);
        emit!(self, "module {{\n  func.func @model(%t0: {tensor}, %n: i32) -> ({tensor}, i32) {{");
        for at in 1..=operations {
            let (last, skip) = (at - 1, at.saturating_sub(self.random.usize(2..40)));
            let operation = match self.random.usize(..4) {
                0 => format!("math.exp %t{last} : {tensor}"),
                1 => format!("arith.mulf %t{last}, %t{skip} : {tensor}"),
                2 => format!("tosa.sigmoid %t{last} : ({tensor}) -> {tensor}"),
                _ => format!("tosa.sub %t{last}, %t{skip} : ({tensor}, {tensor}) -> {tensor}"),
            };
            emit!(self, "    %t{at} = {operation} loc(#site{})", last * locations / operations);
            if at == operations / 2 {
                self.probe("%n");
            }
        }
        emit!(self, "    return %t{operations}, %probed : {tensor}, i32\n  }}\n}}");
        for at in 0..locations {
            emit!(self, "#site{at} = loc(\"net/unit{at}\"(\"net.py\":{}:8))", self.random.u32(1..2000));
        }
    }

    /// Each block goes on to the next, or else jumps a little way forward or back.
    fn many_blocks(&mut self, blocks: usize) {
        emit!(self, "module {{\n  func.func @machine(%n: i32) -> i32 {{\n    cf.br ^state0(%n : i32)");
        for at in 0..blocks {
            emit!(self, "  ^state{at}(%in{at}: i32):");
            emit!(self, "    %k{at} = arith.constant {} : i32", self.random.u32(2..500));
            emit!(self, "    %a{at} = arith.{} %in{at}, %k{at} : i32", self.operation());
            emit!(self, "    %b{at} = arith.addi %a{at}, %n : i32");
            let mut out = format!("%b{at}");
            if at == blocks / 2 {
                self.probe(&out);
                out = "%probed".to_owned();
            }
            let (next, jump) = (at + 1, self.random.usize(at.saturating_sub(6)..=blocks.min(at + 20)));
            emit!(self, "    %is{at} = arith.cmpi sle, {out}, %k{at} : i32");
            emit!(self, "    cf.cond_br %is{at}, ^state{next}({out} : i32), ^state{jump}(%a{at} : i32)");
        }
        emit!(self, "  ^state{blocks}(%result: i32):\n    return %result : i32\n  }}\n}}");
    }

    /// Ten constants in hexadecimal, each on one line.
    fn weights(&mut self, bytes: usize) {
        const DIGITS_PER_ROW: usize = 500 * 8;
        let rows = bytes / 10 / DIGITS_PER_ROW;
        let tensor = format!("tensor<{rows}x500xf32>");
        emit!(self, "module {{\n  func.func @layers(%t0: {tensor}, %n: i32) -> ({tensor}, i32) {{");
        for at in 1..=10 {
            let row: String =
                (0..DIGITS_PER_ROW / 8).map(|_| format!("{:06X}3E", self.random.u32(..1 << 24))).collect();
            emit!(self, "    %w{at} = arith.constant dense<\"0x{}\"> : {tensor}", row.repeat(rows));
            emit!(self, "    %t{at} = arith.mulf %t{}, %w{at} : {tensor}", at - 1);
            if at == 5 {
                self.probe("%n");
            }
        }
        emit!(self, "    return %t10, %probed : {tensor}, i32\n  }}\n}}");
    }

    fn probe(&mut self, input: &str) {
        emit!(self, "    {KNOB}100000 : i32\n    %probe = arith.addi {input}, %knob : i32\n    {PROBE_USE}, %n : i32");
    }

    fn operation(&mut self) -> &'static str {
        OPERATIONS[self.random.usize(..OPERATIONS.len())]
    }

    fn push(&mut self, lines: &str) {
        self.text.extend([lines, "\n"]);
        self.lines += lines.lines().count();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_workload_follows_its_seed_and_has_one_probe() {
        let folder = tempfile::tempdir().unwrap();
        for &shape in Shape::value_variants() {
            let text = |seed| Workload::write(shape, 200, seed, folder.path()).unwrap().text;
            let first = text(1);
            assert!(first == text(1) && first != text(2), "{}", shape.name());
            assert!(first.is_ascii());
            assert_eq!([KNOB, PROBE_USE].map(|marker| first.matches(marker).count()), [1, 1]);
        }
    }
}
