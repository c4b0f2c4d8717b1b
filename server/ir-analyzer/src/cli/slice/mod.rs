//! `ir-analyzer slice`: the operations that a value depends on, or affects.

mod summary;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Context;
use ir_analyzer_analysis::slice::{Direction, Doubt, Mode, NameFilter, SliceOptions};
use ir_analyzer_ide::graded_slice_at;
use ir_analyzer_ide::slice_summary::slice_summary;
use ir_analyzer_ir::Document;
use ir_analyzer_rewrite::extract_slice;

use super::ListFormat;
use super::original::Original;
use super::place::Place;
use super::project::Project;
use crate::source;

/// A longer operation is cut, since a constant may hold megabytes.
const MAX_SHOWN_CHARACTERS: usize = 400;

const EXAMPLES: &str = "\
Examples:
  ir-analyzer slice a.mlir:12:3 --forward   what the value there affects
  ir-analyzer slice a.mlir:12:3 --summary   the inputs and source lines that feed it
  ir-analyzer slice a.mlir:12:3 --extract   a module that computes only that value";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("direction").required(true).multiple(true))]
pub struct SliceArguments {
    /// A value, or any place on an operation
    #[arg(value_name = "FILE:LINE:COLUMN", allow_hyphen_values = true)]
    place: Place,
    /// What it affects
    #[arg(long, group = "direction", conflicts_with = "backward")]
    forward: bool,
    /// What it depends on
    #[arg(long, group = "direction")]
    backward: bool,
    /// Follow only uses and definitions, and stop at block arguments
    #[arg(long)]
    use_def: bool,
    /// Pass only through operations whose names match, such as 'arith.*', or do not, such as '!func.call'. May be repeated
    #[arg(long, value_name = "PATTERN")]
    filter: Vec<String>,
    /// Leave out the operation that the slice starts from
    #[arg(long)]
    exclude_root: bool,
    /// Stop at block arguments, a function's included
    #[arg(long)]
    skip_block_arguments: bool,
    /// Do not follow values that a region captures from above
    #[arg(long)]
    skip_captured: bool,
    /// Do not go into callees or out to callers
    #[arg(long)]
    stay_in_function: bool,
    /// Leave out what is there only because of unknown effects or possible aliasing
    #[arg(long, conflicts_with = "extract")]
    certain: bool,
    /// Print what feeds the value: inputs, source lines, and operations that can make a NaN or an infinity
    #[arg(long, group = "direction", conflicts_with_all = ["forward", "extract"])]
    summary: bool,
    /// How to print the summary
    #[arg(long, value_enum)]
    format: Option<ListFormat>,
    /// Print the backward slice as a module of its own, whose entry is @slice
    #[arg(long, group = "direction")]
    #[arg(conflicts_with_all = ["forward", "use_def", "filter", "exclude_root", "skip_block_arguments", "skip_captured"])]
    extract: bool,
}

pub fn run(options: &SliceArguments, project: &Project) -> anyhow::Result<ExitCode> {
    let Place { path, line, column } = &options.place;
    anyhow::ensure!(options.summary || options.format.is_none(), "--format needs --summary");
    // An extracted slice is a copy of the text, so none of it may be lost in decoding.
    let parsed = if options.extract { Original::read(path, project)?.1 } else { project.parse(path)? };
    let (dataflow, document, name) = (parsed.dataflow(), parsed.document, source::name(path));
    let nothing_there = || format!("{name} has no value or operation at {line}:{column}");
    let offset = options.place.offset(&document).with_context(nothing_there)?;
    if options.extract {
        let module = extract_slice(&dataflow, offset).with_context(|| format!("{name}:{line}:{column}"))?;
        io::stdout().write_all(module.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    if options.summary {
        let found = slice_summary(&dataflow, offset, &options.of_slice()).with_context(nothing_there)?;
        match options.format {
            Some(ListFormat::Json) => summary::write_json(&mut out, &found, &document)?,
            Some(ListFormat::Human) | None => summary::write_text(&mut out, &found, &document, &name)?,
        }
        out.flush()?;
        return Ok(ExitCode::SUCCESS);
    }
    for (span, doubt) in graded_slice_at(&dataflow, offset, &options.of_slice()).with_context(nothing_there)? {
        let [line, column] = source::position(&document, span.start);
        let mut characters = document.text().byte_slice(span.range()).chars();
        let shown: String = characters.by_ref().take(MAX_SHOWN_CHARACTERS).collect();
        let one_line = shown.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        writeln!(
            out,
            "{name}:{line}:{column}: {one_line}{}{}",
            characters.next().map_or("", |_| "…"),
            remark(&document, doubt)
        )?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// What ends the line of something that is only possibly in the slice.
fn remark(document: &Document, doubt: Option<Doubt>) -> String {
    doubt.map(|doubt| format!("  {} {}", document.spelling().comment_sign(), doubt.reason())).unwrap_or_default()
}

impl SliceArguments {
    fn of_slice(&self) -> SliceOptions {
        SliceOptions {
            direction: if self.forward { Direction::Forward } else { Direction::Backward },
            mode: if self.use_def { Mode::UseDef } else { Mode::Dependence },
            include_root: !self.exclude_root,
            filter: NameFilter::new(&self.filter),
            skip_block_arguments: self.skip_block_arguments,
            skip_captured: self.skip_captured,
            stay_in_function: self.stay_in_function,
            certain: self.certain,
            ..SliceOptions::default()
        }
    }
}
