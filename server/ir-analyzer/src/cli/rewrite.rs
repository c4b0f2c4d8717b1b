//! Runs `fix` or `fmt` on many files, and reports how each went.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use ir_analyzer_ide::dumps::is_log;
use ir_analyzer_ir::Document;
use rayon::prelude::*;

use super::project::Project;
use super::{COULD_NOT_RUN, FOUND_ERRORS, print};
use crate::source;

pub struct Outcome {
    pub patch: String,
    /// Why the command should end with status 1.
    pub complaint: Option<String>,
}

/// Why a log is not rewritten.
#[derive(Debug)]
struct IsLog(PathBuf);

impl fmt::Display for IsLog {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = self.0.display();
        write!(out, "{name} is a log, so it is left as it is: give it as `-` on standard input to print the result")
    }
}

/// A log records what a compiler printed, and a rewritten one would be a false record.
pub fn refuse_log(path: &Path, document: &Document) -> anyhow::Result<()> {
    ensure!(source::is_stdin(path) || !is_log(document), IsLog(path.to_owned()));
    Ok(())
}

/// Runs `rewrite` on the files in parallel, and reports on them in order.
pub fn each_file(
    paths: &[PathBuf],
    project: &Project,
    rewrite: impl Fn(&Path) -> anyhow::Result<Outcome> + Sync,
) -> anyhow::Result<ExitCode> {
    let files = project.files(paths);
    let outcomes: Vec<_> = files.into_par_iter().map(|path| source::alone(&path?, &rewrite)).collect();
    let mut status = 0;
    for outcome in outcomes {
        match outcome {
            Ok(Outcome { patch, complaint }) => {
                print(patch.as_bytes())?;
                if let Some(complaint) = complaint {
                    status = status.max(FOUND_ERRORS);
                    writeln!(io::stderr(), "error: {complaint}")?;
                }
            }
            // A log that lies in a folder was not asked for.
            Err(error) if error.downcast_ref().is_some_and(|IsLog(log)| !paths.contains(log)) => {
                writeln!(io::stderr(), "warning: {error}")?;
            }
            Err(error) => {
                status = COULD_NOT_RUN;
                writeln!(io::stderr(), "error: {error:#}")?;
            }
        }
    }
    Ok(ExitCode::from(status))
}
