//! `ir-analyzer check`: the diagnostics of files and folders.

mod log;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use clap::builder::PossibleValuesParser;
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ide::{Diagnostic, Severity, diagnostics};
use ir_analyzer_ir::log::DistinctDumps;
use ir_analyzer_ir::{Code, Document, counted};
use ir_analyzer_syntax::Span;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::project::{Parsed, Project};
use super::report::FilePart;
use super::{COULD_NOT_RUN, FOUND_ERRORS, report, sarif};
use crate::project::{Settings, Setup, opt};
use crate::source;

/// The excerpts of this many take about 10 MB.
const MANY_FINDINGS: usize = 30_000;

const EXAMPLES: &str = "\
Examples:
  ir-analyzer check test/                          every file of IR in a folder
  ir-analyzer check --deny dead-value a.mlir       fail on dead code too
  ir-analyzer check --opt --trust a.mlir           ask the project's *-opt too
  ir-analyzer check --format sarif . > out.sarif   for code scanning";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CheckArguments {
    /// Files or folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Treat the diagnostics with this code as errors
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = PossibleValuesParser::new(diagnostics::codes().chain([opt::CODE])))]
    deny: Vec<String>,
    /// Also run the project's *-opt, which `opt.path` names in ir-analyzer.toml, or for LLVM IR `llvmOpt.path`. Needs --trust
    #[arg(long)]
    opt: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// With excerpts of the source
    Human,
    /// One array, with an object for each diagnostic
    Json,
    /// A SARIF 2.1.0 log
    Sarif,
}

/// One diagnostic, ready to print.
struct Finding {
    severity: Severity,
    text: String,
}

/// A log is checked while it is read, a dump at a time.
enum Input {
    Program(Parsed),
    CheckedLog(Vec<Finding>),
}

/// What checking one file gives.
struct Checked {
    findings: Vec<Finding>,
    /// Why the project's tool gave no verdict. Our own findings still hold.
    tool_failure: Option<anyhow::Error>,
}

/// Finds and writes the diagnostics of one file.
struct Checker<'a> {
    options: &'a CheckArguments,
    settings: Settings,
    name: String,
    is_styled: bool,
}

pub fn run(options: &CheckArguments, project: &Project) -> anyhow::Result<ExitCode> {
    let paths = project.files(&options.paths);
    let bar = project.progress_bar(paths.len());
    let is_only = paths.len() == 1;
    let outcomes =
        paths.into_par_iter().map(|path| source::alone(&path?, |path| check(path, options, project, is_only)));
    let outcomes: Vec<_> = outcomes.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    let (mut findings, mut files, mut failures) = (Vec::new(), 0, Vec::new());
    let mut told = FxHashSet::default();
    for outcome in outcomes {
        let failure = match outcome {
            Ok(checked) => {
                files += 1;
                findings.extend(checked.findings);
                checked.tool_failure
            }
            Err(error) => Some(error),
        };
        // A tool that is missing or not trusted fails alike for every file.
        if let Some(message) = failure.map(|error| format!("{error:#}")).filter(|it| told.insert(it.clone())) {
            let _ = writeln!(io::stderr(), "error: {message}");
            failures.push(message);
        }
    }
    let status = match findings.iter().any(|finding| finding.severity == Severity::Error) {
        _ if !failures.is_empty() => COULD_NOT_RUN,
        true => FOUND_ERRORS,
        false => 0,
    };
    match print(&findings, files, &failures, options.format) {
        // `check | head` must not turn a failure into a success.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(status)),
    }
}

fn check(path: &Path, options: &CheckArguments, project: &Project, is_only: bool) -> anyhow::Result<Checked> {
    let parsed = match read(path, options, project) {
        Ok(Input::Program(parsed)) => parsed,
        Ok(Input::CheckedLog(findings)) => return Ok(Checked { findings, tool_failure: None }),
        Err(error) => {
            let checker = Checker::new(path, options, &Settings::default());
            let findings = vec![checker.render(&ir_analyzer_mlir::parse(""), 0, &as_limit(error)?)];
            return Ok(Checked { findings, tool_failure: None });
        }
    };
    let checker = Checker::new(path, options, &parsed.settings);
    let dataflow = parsed.dataflow();
    let mut found = checker.diagnostics(&dataflow);
    let tool_failure = options.opt.then(|| add_verdict(&mut found, &parsed, project, &checker)).and_then(Result::err);
    // The end of the process frees a large file's tables far sooner than dropping them would. Many excerpts need the room.
    if is_only && found.len() < MANY_FINDINGS {
        std::mem::forget(dataflow);
    } else {
        drop(dataflow);
    }
    let findings = found.into_par_iter().map(|it| checker.render(&parsed.document, 0, &it)).collect();
    Ok(Checked { findings, tool_failure })
}

fn read(path: &Path, options: &CheckArguments, project: &Project) -> anyhow::Result<Input> {
    if let Some(parsed) = project.parse_in_pieces(path) {
        return parsed.map(Input::Program);
    }
    let bytes = source::read(path)?;
    let text = source::decode(&bytes);
    let (language, Setup { settings, registry, .. }) = project.set_up(path, &text)?;
    let checker = Checker::new(path, options, &settings);
    Ok(match DistinctDumps::new(&text, language, registry.clone()).and_then(|it| log::check(&it, &checker)) {
        Some(findings) => Input::CheckedLog(findings),
        None => Input::Program(Parsed { document: Document::new(&text, language, registry), settings }),
    })
}

fn add_verdict(
    found: &mut Vec<Diagnostic>,
    parsed: &Parsed,
    project: &Project,
    checker: &Checker,
) -> anyhow::Result<()> {
    let tool = project.tool(parsed)?;
    let verdict = opt::verdict(&tool, &parsed.document, &checker.settings);
    found.extend(checker.deny(verdict.with_context(|| format!("no verdict on {}", checker.name))?));
    found.sort_by_key(|diagnostic| diagnostic.span.start);
    Ok(())
}

/// A file that is too large to read is a finding, not a failure to run.
fn as_limit(error: anyhow::Error) -> anyhow::Result<Diagnostic> {
    let cause = error.downcast_ref::<io::Error>().filter(|cause| cause.kind() == io::ErrorKind::FileTooLarge);
    let message = cause.map(io::Error::to_string).ok_or(error)?;
    let (code, span) = (Code::Limit.name(), Span::empty_at(0));
    Ok(Diagnostic { code, severity: Severity::Error, span, message, is_unnecessary: false, related: None })
}

impl<'a> Checker<'a> {
    fn new(path: &Path, options: &'a CheckArguments, settings: &Settings) -> Checker<'a> {
        // `--deny` outranks a setting that turns the code off.
        let mut settings = settings.clone();
        settings.severities.retain(|code, _| !options.deny.iter().any(|denied| denied == code));
        let name = if options.format == Format::Sarif { sarif::uri(path) } else { source::name(path) };
        Checker { options, settings, name, is_styled: AutoStream::choice(&io::stdout()) != ColorChoice::Never }
    }

    fn diagnostics(&self, dataflow: &Dataflow) -> Vec<Diagnostic> {
        self.deny(self.settings.grade(diagnostics::all(dataflow)))
    }

    fn deny(&self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let denied = found.iter_mut().filter(|it| self.options.deny.iter().any(|code| code == it.code));
        denied.for_each(|it| it.severity = Severity::Error);
        found
    }

    fn render(&self, document: &Document, lines_before: usize, diagnostic: &Diagnostic) -> Finding {
        let part = FilePart { name: &self.name, document, lines_before };
        let text = match self.options.format {
            Format::Human => report::excerpt(part, diagnostic, self.is_styled),
            Format::Json => report::Record::new(part, diagnostic).to_json(),
            Format::Sarif => sarif::result(part, diagnostic).to_string(),
        };
        Finding { severity: diagnostic.severity, text }
    }
}

fn print(findings: &[Finding], files: usize, failures: &[String], format: Format) -> io::Result<()> {
    let mut out = BufWriter::new(AutoStream::always(io::stdout().lock()));
    match format {
        Format::Human => {
            findings.iter().try_for_each(|finding| writeln!(out, "{}\n", finding.text))?;
            writeln!(out, "{}", summary(findings, files))?;
        }
        Format::Json => {
            write!(out, "[")?;
            for (index, finding) in findings.iter().enumerate() {
                write!(out, "{}\n{}", if index == 0 { "" } else { "," }, finding.text)?;
            }
            writeln!(out, "\n]")?;
        }
        Format::Sarif => {
            let results = findings.iter().map(|finding| Ok((finding.severity, serde_json::from_str(&finding.text)?)));
            let log = sarif::log(results.collect::<io::Result<_>>()?, failures);
            if let Some(omission) = &log.omission {
                let _ = writeln!(io::stderr(), "warning: {omission}");
            }
            serde_json::to_writer(&mut out, &log)?;
            writeln!(out)?;
        }
    }
    out.flush()
}

fn summary(findings: &[Finding], files: usize) -> String {
    let count = |severity: Severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let hints = counted(findings.len() - errors - warnings, "hint");
    format!("{}: {}, {}, {hints}", counted(files, "file"), counted(errors, "error"), counted(warnings, "warning"))
}
