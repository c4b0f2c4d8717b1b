//! Runs `fix` or `fmt` on many files, and reports how each went.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;

use super::{COULD_NOT_RUN, FOUND_ERRORS, print, source};

pub struct Outcome {
    pub patch: String,
    /// Why the command should end with status 1.
    pub complaint: Option<String>,
}

/// Runs `rewrite` on the files in parallel, and reports on them in order.
pub fn each_file(
    paths: &[PathBuf],
    rewrite: impl Fn(&Path) -> anyhow::Result<Outcome> + Sync,
) -> anyhow::Result<ExitCode> {
    let paths: Vec<_> = paths.iter().flat_map(|path| source::expand(path)).collect();
    let outcomes: Vec<_> = paths.into_par_iter().map(|path| source::alone(&path?, &rewrite)).collect();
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
            Err(error) => {
                status = COULD_NOT_RUN;
                writeln!(io::stderr(), "error: {error:#}")?;
            }
        }
    }
    Ok(ExitCode::from(status))
}
