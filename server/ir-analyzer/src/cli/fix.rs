//! `ir-analyzer fix`: simplifies files in place.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ir_analyzer_ide::simplify::simplified;
use ir_analyzer_ide::{Severity, diagnostics};
use rayon::prelude::*;

use super::project::Project;
use super::rewrite::{self, Original};
use super::{COULD_NOT_RUN, FOUND_ERRORS, source};

#[derive(clap::Args)]
pub struct Options {
    /// Files or folders; `-` is standard input, and prints the result
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a patch, and change no file
    #[arg(long)]
    diff: bool,
}

struct Outcome {
    patch: String,
    /// About the first error, if there is one.
    complaint: Option<String>,
}

pub fn run(options: &Options, project: &Project) -> anyhow::Result<ExitCode> {
    let paths: Vec<_> = options.paths.iter().flat_map(|path| source::expand(path)).collect();
    let outcomes: Vec<_> = paths.into_par_iter().map(|path| fix_alone(&path?, options, project)).collect();
    let mut status = 0;
    for outcome in outcomes {
        match outcome {
            Ok(Outcome { patch, complaint }) => {
                rewrite::print(patch.as_bytes())?;
                if let Some(complaint) = complaint {
                    status = status.max(FOUND_ERRORS);
                    writeln!(io::stderr(), "error: {complaint}")?;
                }
            }
            Err(error) => {
                status = COULD_NOT_RUN;
                writeln!(io::stderr(), "error: {error:#}")?;
            }
        }
    }
    Ok(ExitCode::from(status))
}

/// A panic fails this file alone.
fn fix_alone(path: &Path, options: &Options, project: &Project) -> anyhow::Result<Outcome> {
    catch_unwind(AssertUnwindSafe(|| fix(path, options, project)))
        .unwrap_or_else(|_| Err(anyhow::anyhow!("a bug in ir-analyzer stopped the fix of {}", source::name(path))))
}

fn fix(path: &Path, options: &Options, project: &Project) -> anyhow::Result<Outcome> {
    let original = Original::read(path)?;
    let parsed = project.parse_text(path, &original.text)?;
    let simplified = simplified(&parsed.dataflow());
    let text = simplified.as_deref().unwrap_or(&original.text);
    let patch = if options.diff { original.diff(text) } else { original.replace(text).map(|()| String::new())? };
    let error = diagnostics::errors(&parsed.document).into_iter().find(|found| found.severity == Severity::Error);
    let complaint = error.map(|error| {
        let ([line, column], name) = (source::position(&parsed.document, error.span.start), source::name(path));
        let message = error.message.replace(char::is_control, " ");
        format!("{name}:{line}:{column}: {message}; sections with errors are left as they are")
    });
    Ok(Outcome { patch, complaint })
}
