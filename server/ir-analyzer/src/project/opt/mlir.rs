//! How to speak to an MLIR project's `*-opt`.

use anyhow::{Result, ensure};
use ir_analyzer_ir::spelling::Spelling;
use ir_analyzer_mlir::Mlir;

use super::flags::includes;
use super::{BinaryForm, Conventions, Finding, RunLine, mlir_findings};

const ANY_DIALECT: &str = "--allow-unregistered-dialect";
const SPLIT: &str = "--split-input-file";
const VERIFY_DIAGNOSTICS: &str = "--verify-diagnostics";
/// These decide whether a text parses.
const READING: [&str; 3] = [ANY_DIALECT, "--no-implicit-module", "--mlir-very-unsafe-disable-verifier-on-parsing"];
/// These decide how any operation is printed.
const PRINTING: [&str; 5] = [
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--mlir-print-local-scope",
    "--mlir-use-nameloc-as-prefix",
    "--mlir-print-unique-ssa-ids",
];

pub struct MlirOpt;

impl Conventions for MlirOpt {
    fn name(&self) -> &'static str {
        "*-opt"
    }

    fn setting(&self) -> &'static str {
        "opt.path"
    }

    fn reading_flags(&self, text: &str, lines: &[RunLine]) -> Vec<String> {
        let has_markers = || Mlir.comments(text).iter().any(|span| text[span.range()].trim_end().ends_with("// -----"));
        let is_used = |flag: &&str| lines.iter().any(|line| includes(&line.stages[0], flag));
        // In a test that is not run by section, a marker is only a comment, and names may cross it.
        let is_split = if lines.is_empty() { has_markers() } else { is_used(&SPLIT) };
        READING.into_iter().filter(is_used).chain(is_split.then_some(SPLIT)).map(String::from).collect()
    }

    fn checking_flag(&self, text: &str) -> Option<&'static str> {
        // The tool then keeps quiet about what the file announces.
        Mlir.comments(text).iter().any(|span| text[span.range()].contains("expected-")).then_some(VERIFY_DIAGNOSTICS)
    }

    fn findings(&self, log: &str, _text: &str) -> Option<Vec<Finding>> {
        log.lines().any(|line| mlir_findings::parse(line).is_some()).then(|| mlir_findings::all(log))
    }

    fn pipeline_flag(&self, pipeline: &str) -> Result<String> {
        ensure!(pipeline.ends_with(')'), "expected flags such as --cse, or a pipeline such as builtin.module(cse)");
        Ok(format!("--pass-pipeline={pipeline}"))
    }

    fn printing_text(&self, stage: &[String]) -> Vec<String> {
        stage.to_vec()
    }

    fn without_passes(&self, stages: &[Vec<String>]) -> Vec<String> {
        let used = |stage: Option<&Vec<String>>, flag: &str| stage.is_some_and(|stage| includes(stage, flag));
        let reading = READING.into_iter().chain([SPLIT]).filter(|flag| used(stages.first(), flag));
        reading.chain(PRINTING.into_iter().filter(|flag| used(stages.last(), flag))).map(String::from).collect()
    }

    fn passes_of<'a>(&self, argument: &'a str) -> Option<&'a str> {
        let name = argument.trim_start_matches('-');
        let mut others = READING.into_iter().chain(PRINTING).chain([SPLIT, VERIFY_DIAGNOSTICS]);
        let is_pass = !others.any(|flag| flag.trim_start_matches('-') == name);
        is_pass.then(|| name.trim_start_matches("pass-pipeline").trim_start_matches('='))
    }

    fn binary_form(&self) -> BinaryForm {
        BinaryForm {
            name: "bytecode",
            magics: &[b"ML\xefR"],
            // With locations, so that writing it back loses none.
            reading: &[ANY_DIALECT, "--mlir-print-debuginfo"],
            writing: &[ANY_DIALECT, "--emit-bytecode"],
        }
    }
}
