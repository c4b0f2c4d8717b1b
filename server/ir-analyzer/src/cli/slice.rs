//! `ir-analyzer slice`: the operations that a value depends on, or affects.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use ir_analyzer_analysis::slice::{Direction, Mode};
use ir_analyzer_ide::slice_at;
use ir_analyzer_ir::Document;

use super::project::Project;
use super::source;

/// A longer operation is cut, since a constant may hold megabytes.
const MAX_SHOWN_CHARACTERS: usize = 400;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("direction").required(true))]
pub struct Options {
    /// A value, or any place on an operation
    #[arg(value_name = "FILE:LINE:COLUMN", value_parser = parse_place, allow_hyphen_values = true)]
    place: Place,
    /// What it affects
    #[arg(long, group = "direction")]
    forward: bool,
    /// What it depends on
    #[arg(long, group = "direction")]
    backward: bool,
    /// Follow only uses and definitions, and stop at block arguments
    #[arg(long)]
    use_def: bool,
}

#[derive(Clone)]
struct Place {
    path: PathBuf,
    line: NonZeroUsize,
    column: NonZeroUsize,
}

pub fn run(options: &Options, project: &Project) -> anyhow::Result<ExitCode> {
    let Place { path, line, column } = &options.place;
    let (document, name) = (project.parse(path)?.document, source::name(path));
    let direction = if options.forward { Direction::Forward } else { Direction::Backward };
    let mode = if options.use_def { Mode::UseDef } else { Mode::Dependence };
    let members = options.place.offset(&document).and_then(|offset| slice_at(&document, offset, direction, mode));
    let mut out = BufWriter::new(io::stdout().lock());
    for span in members.with_context(|| format!("{name} has no value or operation at {line}:{column}"))? {
        let [line, column] = source::position(&document, span.start);
        let mut characters = document.text().byte_slice(span.range()).chars();
        let shown: String = characters.by_ref().take(MAX_SHOWN_CHARACTERS).collect();
        let one_line = shown.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        writeln!(out, "{name}:{line}:{column}: {one_line}{}", characters.next().map_or("", |_| "…"))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn parse_place(text: &str) -> Result<Place, &'static str> {
    let place = || {
        let (rest, column) = text.rsplit_once(':')?;
        let (path, line) = rest.rsplit_once(':')?;
        Some(Place { path: path.into(), line: line.parse().ok()?, column: column.parse().ok()? })
    };
    place().ok_or("expected FILE:LINE:COLUMN, with the line and column counted from 1")
}

impl Place {
    fn offset(&self, document: &Document) -> Option<u32> {
        let (line, column) = (self.line.get() - 1, self.column.get() - 1);
        let is_inside = column < document.text().get_line(line)?.len_bytes();
        is_inside.then(|| (document.text().line_to_byte(line) + column) as u32)
    }
}
