//! `ir-analyzer passes`: the dumps of a log, and what their passes changed.

mod diff;
mod list;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use ir_analyzer_logs::{DumpId, Error, Finding, Log, PassEntry, SymbolId};
use serde_json::json;

use super::project::Project;
use super::{FOUND_ERRORS, ListFormat, print, printable};
use crate::source;

const EXAMPLES: &str = "\
Examples:
  ir-analyzer passes out.log --function @f --changed   the passes that changed one function
  ir-analyzer passes out.log --diff 1234               what the pass of the dump at line 1234 changed
  ir-analyzer passes out.log --show 1234 > test.mlir   that dump as a test
  ir-analyzer passes out.log --find vector.shuffle     the first dump with that text";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct PassesArguments {
    /// A file, or a folder with a file for each dump. `-` is standard input
    log: PathBuf,
    /// Only this function: its name, its path as in `@kernels::@k`, or its name in the source
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// List only the passes that changed something, may have, or failed
    #[arg(long, group = "task")]
    changed: bool,
    /// List the functions instead
    #[arg(long, group = "task", conflicts_with = "function")]
    functions: bool,
    /// Print the dump that holds this line as a test: a module of its own, with its pass in a `RUN:` line
    #[arg(long, group = "task", value_name = "LINE")]
    show: Option<usize>,
    /// Print what the pass of the dump that holds this line changed
    #[arg(long, group = "task", value_name = "LINE")]
    diff: Option<usize>,
    /// Name the first dump that holds this text
    #[arg(long, group = "task", value_name = "TEXT", allow_hyphen_values = true)]
    find: Option<String>,
    /// Name the first dump that has an error, or whose pass failed
    #[arg(long, group = "task")]
    first_error: bool,
    /// How to print the answer
    #[arg(long, value_enum, default_value = "human")]
    format: ListFormat,
}

pub fn run(options: &PassesArguments, project: &Project) -> anyhow::Result<ExitCode> {
    let ((log, file), name) = (project.read_log(&options.log)?, source::name(&options.log));
    let scopes = scopes(&log, options.function.as_deref(), &name)?;
    let never = AtomicBool::new(false);
    if let Some(line) = options.show {
        let (dump, scope) = choose(&log, &scopes, line)?;
        let text = if log.is_text(dump) { log.text(dump)?.body().to_owned() } else { log.standalone(dump, scope)? };
        print(text.as_bytes())?;
    } else if let Some(line) = options.diff {
        let (dump, scope) = choose(&log, &scopes, line)?;
        diff::print_diff(&log, dump, scope, options.format, project)?;
    } else if let Some(wanted) = &options.find {
        let found = earliest(&scopes, |scope| log.first_with_text(wanted, scope, &never))?;
        print_finding(&log, found.as_ref(), &name, "holds that text", options.format)?;
        return Ok(if found.is_some() { ExitCode::SUCCESS } else { FOUND_ERRORS.into() });
    } else if options.first_error {
        let found = earliest(&scopes, |scope| log.first_with_error(scope, &never))?;
        print_finding(&log, found.as_ref(), &name, "has an error", options.format)?;
        return Ok(if found.is_some() { FOUND_ERRORS.into() } else { ExitCode::SUCCESS });
    } else if options.functions {
        list::print_functions(&log, options.format)?;
    } else {
        let mut entries = Vec::from_iter(scopes.iter().flat_map(|&scope| log.passes(scope)));
        entries.retain(|entry| !options.changed || log.is_notable(entry));
        // Namesakes may share a dump.
        entries.sort_by_key(|entry| (entry.dump, std::cmp::Reverse(entry.effect)));
        entries.dedup_by_key(|entry| entry.dump);
        list::print_passes(&log, &file, &entries, options)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Each symbol that `function` names, or else the one scope that is the whole log.
fn scopes(log: &Log, function: Option<&str>, file: &str) -> anyhow::Result<Vec<Option<SymbolId>>> {
    let Some(function) = function else { return Ok(vec![None]) };
    let symbols = log.symbols_named(function);
    anyhow::ensure!(!symbols.is_empty(), "{file} has no function {}: --functions lists them", printable(function));
    Ok(symbols.into_iter().map(Some).collect())
}

/// The dump at `line`, and the scope that its pass has the most to do with.
fn choose(log: &Log, scopes: &[Option<SymbolId>], line: usize) -> anyhow::Result<(DumpId, Option<SymbolId>)> {
    let dump = log.dump_at_line(line).with_context(|| format!("line {line} comes before the first dump"))?;
    anyhow::ensure!(line <= log.line_count(), "the log has only {} lines", log.line_count());
    if scopes == [None] {
        return Ok((dump, None));
    }
    let in_dump = |&scope| Some((log.passes(scope).find(|entry: &PassEntry| entry.dump == dump)?.effect, scope));
    let (_, scope) = scopes
        .iter()
        .rev()
        .filter_map(in_dump)
        .max_by_key(|&(effect, _)| effect)
        .with_context(|| format!("the dump at line {} does not hold that function", log[dump].line))?;
    Ok((dump, scope))
}

fn earliest(
    scopes: &[Option<SymbolId>],
    search: impl Fn(Option<SymbolId>) -> Result<Option<Finding>, Error>,
) -> Result<Option<Finding>, Error> {
    let found: Vec<_> = scopes.iter().map(|&scope| search(scope)).collect::<Result<_, _>>()?;
    Ok(found.into_iter().flatten().min_by_key(|finding| finding.dump))
}

fn print_finding(
    log: &Log,
    found: Option<&Finding>,
    file: &str,
    wanted: &str,
    format: ListFormat,
) -> anyhow::Result<()> {
    let text = match (found, format) {
        (None, ListFormat::Json) => "null".to_owned(),
        (None, ListFormat::Human) => format!("no dump {wanted}"),
        (Some(Finding { dump, text, span, message }), _) => {
            let (dump, [line, column]) = (&log[*dump], text.position_in_log(span.start));
            if format == ListFormat::Json {
                json!({ "dump": dump.line, "pass": dump.pass.name, "at": [line, column], "message": message })
                    .to_string()
            } else {
                let message = message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
                printable(&format!("{file}:{line}:{column}: {} at line {}{message}", dump.pass.title(), dump.line))
            }
        }
    };
    print((text + "\n").as_bytes())
}
