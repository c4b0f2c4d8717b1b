//! `ir-analyzer fmt`: indents files in place.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ir_analyzer_rewrite::edit::TextEdit;

use super::original::Original;
use super::project::{Parsed, Project};
use super::rewrite::{self, Outcome};
use crate::source;

const EXAMPLES: &str = "\
Examples:
  ir-analyzer fmt a.mlir          indent in place
  ir-analyzer fmt --check test/   fail if a file would change";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct FmtArguments {
    /// Files or folders; `-` is standard input, and prints the result
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change no file, and fail if one would change
    #[arg(long)]
    check: bool,
}

pub fn run(options: &FmtArguments, project: &Project) -> anyhow::Result<ExitCode> {
    rewrite::each_file(&options.paths, project, |path| format(path, options, project))
}

fn format(path: &Path, options: &FmtArguments, project: &Project) -> anyhow::Result<Outcome> {
    let ((original, Parsed { document, .. }), name) = (Original::read(path, project)?, source::name(path));
    rewrite::refuse_log(path, &document)?;
    let edits = ir_analyzer_rewrite::format(&document);
    if options.check {
        let line = edits.first().map(|edit| source::position(&document, edit.span.start)[0]);
        return Ok(Outcome {
            patch: String::new(),
            complaint: line.map(|line| format!("{name}:{line}: not formatted")),
        });
    }
    original.replace(&TextEdit::apply_all(&original.text, &edits))?;
    Ok(Outcome { patch: String::new(), complaint: None })
}
