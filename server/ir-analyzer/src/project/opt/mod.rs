//! The project's own `*-opt`, or its `opt` for LLVM IR: its diagnostics, its passes and its binary form.
//!
//! The text goes to the tool's standard input and comes back from its standard output, so it is given no path of the user's.

mod flags;
mod llvm;
mod llvm_findings;
mod mlir;
mod mlir_findings;
mod run_lines;
mod verdict;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use ir_analyzer_ide::Severity;
use serde::Serialize;

use super::program::{Input, NamedProgram, Outcome, Program};
use super::{Context, Settings};
use crate::language::LanguageId;
use run_lines::RunLine;
pub use run_lines::run_lines;
pub use verdict::{CODE, verdict};

pub struct Opt<'a> {
    program: Program,
    named: &'a NamedProgram,
    language: LanguageId,
    conventions: &'static dyn Conventions,
    context: &'a Context,
    time_limit: Duration,
    is_cancelled: &'a dyn Fn() -> bool,
}

/// What differs between the tools of the languages.
trait Conventions {
    /// What messages call the tool.
    fn name(&self) -> &'static str;
    /// The key that names it.
    fn setting(&self) -> &'static str;
    /// The flags that the file's markers and `RUN:` lines say it needs in order to parse.
    fn reading_flags(&self, text: &str, lines: &[RunLine]) -> Vec<String>;
    /// What to add to those for a verdict alone.
    fn checking_flag(&self, text: &str) -> Option<&'static str>;
    /// What the tool's standard error says about `text`. `None` if it holds no judgement.
    fn findings(&self, log: &str, text: &str) -> Option<Vec<Finding>>;
    /// The flag that runs a bare pipeline.
    fn pipeline_flag(&self, pipeline: &str) -> Result<String>;
    /// The flags of `stage`, changed so that its output is text.
    fn printing_text(&self, stage: &[String]) -> Vec<String>;
    /// The flags that read what `stages` read and print as they print.
    fn without_passes(&self, stages: &[Vec<String>]) -> Vec<String>;
    /// The passes that an argument names, for a title. `None` if it is about reading or printing.
    fn passes_of<'a>(&self, argument: &'a str) -> Option<&'a str>;
    fn binary_form(&self) -> BinaryForm;
}

struct BinaryForm {
    name: &'static str,
    /// It starts with one of these.
    magics: &'static [&'static [u8]],
    /// The flags that turn it into text, and back.
    reading: &'static [&'static str],
    writing: &'static [&'static str],
}

#[derive(Debug, PartialEq)]
struct Finding {
    /// The line and the column in bytes, both from 0. `None` if the tool names no place in this file.
    place: Option<(usize, usize)>,
    severity: Severity,
    message: String,
}

#[derive(Serialize)]
pub struct PipelineResult {
    /// The input as the tool prints it, so that a diff shows only what the passes did.
    pub before: String,
    pub after: String,
    /// The tool's standard error.
    pub log: String,
    /// The flags that ran them, without their dashes.
    pub passes: String,
}

impl<'a> Opt<'a> {
    pub fn find(
        context: &'a Context,
        settings: &'a Settings,
        language: LanguageId,
        is_cancelled: &'a dyn Fn() -> bool,
    ) -> Result<Opt<'a>> {
        let conventions: &dyn Conventions = match language {
            LanguageId::Mlir => &mlir::MlirOpt,
            LanguageId::Llvm => &llvm::LlvmOpt,
        };
        let (name, key) = (conventions.name(), conventions.setting());
        let advice = format!("Check the setting `ir-analyzer.{key}`, or `{key}` in ir-analyzer.toml");
        let named = settings.tool(language).with_context(|| format!("no {name} program is set. {advice}"))?;
        let program = Program::named(named, context).map_err(|why| anyhow::anyhow!("{why}. {advice}"))?;
        Ok(Opt { program, named, language, conventions, context, time_limit: settings.time_limit, is_cancelled })
    }

    /// What the tool's parser and verifier say. No pass runs.
    fn check(&self, text: &str) -> Result<Vec<Finding>> {
        let mut flags = self.reading_flags(text);
        flags.extend(self.conventions.checking_flag(text).map(String::from));
        let outcome = self.run(&flags, text.as_bytes())?;
        let found = self.conventions.findings(&outcome.stderr, text);
        ensure!(outcome.status.success() || found.is_some(), self.program.failure(&outcome.stderr, outcome.status));
        Ok(found.unwrap_or_default())
    }

    /// Runs flags that the user typed, or a bare pipeline.
    pub fn run_pipeline(&self, text: &str, pipeline: &str) -> Result<PipelineResult> {
        let mut flags = flags::of_pipeline(pipeline, self.conventions)?;
        let implied = self.reading_flags(text).into_iter().filter(|flag| !flags::includes(&flags, flag));
        flags.extend(implied.collect::<Vec<_>>());
        self.run_stages(text, &[flags])
    }

    /// Runs the `RUN:` command that starts on `line` of the file at `path`.
    pub fn run_line(&self, text: &str, line: usize, path: Option<&Path>) -> Result<PipelineResult> {
        if let Some(path) = path {
            // The file chooses the flags, so it needs trust as a project file does.
            Program::named(&NamedProgram { named_in: Some(path.to_owned()), ..self.named.clone() }, self.context)?;
        }
        let found = self.run_lines(text).into_iter().find(|found| found.line == line);
        let found = found.with_context(|| format!("no RUN: line there starts with {}", self.named.name.display()))?;
        self.run_stages(text, &found.stages)
    }

    pub fn read_bytecode(&self, bytes: &[u8]) -> Result<String> {
        as_text(self.succeed(self.conventions.binary_form().reading, bytes)?.stdout)
    }

    /// What has no location, or no `source_filename`, gets one in the file `name`.
    pub fn write_bytecode(&self, text: &str, name: &str) -> Result<Vec<u8>> {
        let form = self.conventions.binary_form();
        let (flags, input) = (Vec::from_iter(form.writing.iter().map(OsString::from)), without_mark(text.as_bytes()));
        let outcome = self.program.run_on(Input::Named(name, input), &flags, self.time_limit, self.is_cancelled)?;
        ensure!(outcome.status.success(), self.program.failure(&outcome.stderr, outcome.status));
        let is_binary = form.magics.iter().any(|magic| outcome.stdout.starts_with(magic));
        ensure!(is_binary, "no {} came from {}", form.name, self.program.path().display());
        Ok(outcome.stdout)
    }

    pub fn path(&self) -> &Path {
        self.program.path()
    }

    fn run_stages(&self, text: &str, stages: &[Vec<String>]) -> Result<PipelineResult> {
        stages.iter().try_for_each(|stage| flags::check(stage))?;
        let (mut bytes, mut log) = (text.as_bytes().to_vec(), String::new());
        for stage in stages {
            let outcome = self.succeed(&self.conventions.printing_text(stage), &bytes)?;
            log += &outcome.stderr;
            bytes = outcome.stdout;
        }
        let after = as_text(bytes)?;
        let printed = self.run(&self.conventions.without_passes(stages), text.as_bytes())?;
        // A test of diagnostics may not even parse.
        let before = if printed.status.success() { as_text(printed.stdout)? } else { text.to_owned() };
        let passes = stages.iter().flatten().filter_map(|argument| self.conventions.passes_of(argument));
        let passes = Vec::from_iter(passes.filter(|name| !name.is_empty())).join(", ");
        Ok(PipelineResult { before, after, log, passes })
    }

    fn reading_flags(&self, text: &str) -> Vec<String> {
        self.conventions.reading_flags(text, &self.run_lines(text))
    }

    fn run_lines(&self, text: &str) -> Vec<RunLine> {
        run_lines(text.lines(), self.language, &self.named.name)
    }

    fn succeed(&self, flags: &[impl AsRef<str>], input: &[u8]) -> Result<Outcome> {
        let outcome = self.run(flags, input)?;
        ensure!(outcome.status.success(), self.program.failure(&outcome.stderr, outcome.status));
        Ok(outcome)
    }

    fn run(&self, flags: &[impl AsRef<str>], input: &[u8]) -> Result<Outcome> {
        let arguments: Vec<OsString> = flags.iter().map(|flag| flag.as_ref().into()).collect();
        self.program.run_on(Input::Piped(without_mark(input)), &arguments, self.time_limit, self.is_cancelled)
    }
}

fn without_mark(input: &[u8]) -> &[u8] {
    input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input)
}

fn as_text(output: Vec<u8>) -> Result<String> {
    String::from_utf8(output).ok().context("the tool's output is not text")
}
