//! `ir-analyzer check`: the diagnostics of files and folders.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use ir_analyzer_ide::{Severity, diagnostics};
use rayon::prelude::*;

use super::project::Project;
use super::{COULD_NOT_RUN, FOUND_ERRORS, report, source};

#[derive(clap::Args)]
pub struct Options {
    /// Files or folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Treat the diagnostics with this code as errors
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = PossibleValuesParser::new(diagnostics::codes()))]
    deny: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// With excerpts of the source
    Human,
    /// One array, with an object for each diagnostic
    Json,
}

/// One diagnostic, ready to print.
struct Finding {
    severity: Severity,
    text: String,
}

pub fn run(options: &Options, project: &Project) -> anyhow::Result<ExitCode> {
    let paths: Vec<_> = options.paths.iter().flat_map(|path| source::expand(path)).collect();
    let bar = project.progress_bar(paths.len());
    let is_only = paths.len() == 1;
    let outcomes =
        paths.into_par_iter().map(|path| source::alone(&path?, |path| check(path, options, project, is_only)));
    let outcomes: Vec<_> = outcomes.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    let (mut findings, mut files, mut status) = (Vec::new(), 0, 0);
    for outcome in outcomes {
        match outcome {
            Ok(found) => {
                files += 1;
                findings.extend(found);
            }
            Err(error) => {
                status = COULD_NOT_RUN;
                writeln!(io::stderr(), "error: {error:#}")?;
            }
        }
    }
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        status = status.max(FOUND_ERRORS);
    }
    match print(&findings, files, options.format) {
        // `check | head` must not turn a failure into a success.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(status)),
    }
}

fn check(path: &Path, options: &Options, project: &Project, is_only: bool) -> anyhow::Result<Vec<Finding>> {
    let parsed = project.parse(path)?;
    let (document, name) = (&parsed.document, source::name(path));
    let is_styled = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    let finding = |mut diagnostic: diagnostics::Diagnostic| {
        if options.deny.iter().any(|code| code == diagnostic.code) {
            diagnostic.severity = Severity::Error;
        }
        let text = match options.format {
            Format::Human => report::excerpt(document, &name, &diagnostic, is_styled),
            Format::Json => serde_json::to_string(&report::Record::new(document, &name, &diagnostic))?,
        };
        Ok(Finding { severity: diagnostic.severity, text })
    };
    // `--deny` outranks a setting that turns the code off.
    let mut settings = (*parsed.settings).clone();
    settings.severities.retain(|code, _| !options.deny.iter().any(|denied| denied == code));
    let dataflow = parsed.dataflow();
    let findings = settings.grade(diagnostics::all(&dataflow)).into_par_iter().map(finding).collect();
    if is_only {
        // The process is about to end, which frees a large file's tables far sooner than dropping them would.
        std::mem::forget(dataflow);
    }
    findings
}

fn print(findings: &[Finding], files: usize, format: Format) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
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
    }
    out.flush()
}

fn summary(findings: &[Finding], files: usize) -> String {
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let count = |severity: Severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let hints = counted(findings.len() - errors - warnings, "hint");
    format!("{}: {}, {}, {hints}", counted(files, "file"), counted(errors, "error"), counted(warnings, "warning"))
}
