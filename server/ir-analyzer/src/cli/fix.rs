//! `ir-analyzer fix`: simplifies files in place.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ir_analyzer_ide::{Severity, diagnostics};
use ir_analyzer_rewrite::simplify::{Steps, simplified_by, simplifying_edits};

use super::original::Original;
use super::project::Project;
use super::rewrite::{self, Outcome};
use crate::source;

const EXAMPLES: &str = "\
Examples:
  ir-analyzer fix --diff a.mlir             show what would change
  ir-analyzer fix - < a.mlir > small.mlir   leave the original as it is";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct FixArguments {
    /// Files or folders; `-` is standard input, and prints the result
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a patch, and change no file
    #[arg(long)]
    diff: bool,
    /// Also merge common subexpressions
    #[arg(long)]
    common: bool,
}

pub fn run(options: &FixArguments, project: &Project) -> anyhow::Result<ExitCode> {
    rewrite::each_file(&options.paths, project, |path| fix(path, options, project))
}

fn fix(path: &Path, options: &FixArguments, project: &Project) -> anyhow::Result<Outcome> {
    let (original, parsed) = Original::read(path, project)?;
    let steps = if options.common { Steps::all() } else { Steps::USUAL };
    let patch = if options.diff {
        original.diff(&simplifying_edits(&parsed.dataflow(), steps))
    } else {
        rewrite::refuse_log(path, &parsed.document)?;
        original.replace(simplified_by(&parsed.dataflow(), steps).as_deref().unwrap_or(&original.text))?;
        String::new()
    };
    let error = diagnostics::errors(&parsed.document).into_iter().find(|found| found.severity == Severity::Error);
    let complaint = error.map(|error| {
        let ([line, column], name) = (source::position(&parsed.document, error.span.start), source::name(path));
        let message = error.message.replace(char::is_control, " ");
        format!("{name}:{line}:{column}: {message}; sections with errors are left as they are")
    });
    Ok(Outcome { patch, complaint })
}
