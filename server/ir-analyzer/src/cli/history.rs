//! `ir-analyzer history`: one operation through all the passes of a log.

use std::fmt::Write;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use ir_analyzer_ir::counted;
use ir_analyzer_logs::history::{Counterpart, Event, Evidence, History, Step, Subject};
use ir_analyzer_logs::{DumpId, Log};
use serde::Serialize;

use super::place::Place;
use super::project::Project;
use super::{ListFormat, print, printable};
use crate::source;

const EXAMPLES: &str = "\
Examples:
  ir-analyzer history out.log:120:8                  the passes that made, changed, lowered or removed it
  ir-analyzer history out.log:120:8 --all            every dump, and all counterparts in each
  ir-analyzer history out.log:120:8 --format json    the same, for a program";

/// Without `--all`, a step lists this many counterparts.
const MAX_LISTED: usize = 8;
/// A step names this many of the passes that may have done it instead.
const MAX_OTHER_PASSES: usize = 4;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct HistoryArguments {
    /// Any place on an operation, or a use of its result, in any dump
    #[arg(value_name = "LOG:LINE:COLUMN", allow_hyphen_values = true)]
    place: Place,
    /// Also list the dumps in which it is unchanged, and every counterpart
    #[arg(long)]
    all: bool,
    /// How to print the history
    #[arg(long, value_enum, default_value = "human")]
    format: ListFormat,
}

#[derive(Serialize)]
struct StepRecord<'a> {
    dump: usize,
    at: Vec<[usize; 2]>,
    text: Vec<&'a str>,
    function: &'a str,
    event: &'static str,
    details: &'a [String],
    replacement: Option<[usize; 2]>,
    pass: Option<PassRecord<'a>>,
    other_passes: Vec<PassRecord<'a>>,
    evidence: Option<&'static str>,
    guess: bool,
}

#[derive(Serialize)]
struct PassRecord<'a> {
    line: usize,
    name: &'a str,
}

pub fn run(options: &HistoryArguments, project: &Project) -> anyhow::Result<ExitCode> {
    let Place { path, line, column } = &options.place;
    let (log, name) = (&project.read_log(path)?.0, source::name(path));
    let nothing_there = || format!("{name} has no operation of a dump at {line}:{column}");
    let dump = log.dump_at_line(line.get()).with_context(nothing_there)?;
    let offset = log.text(dump)?.offset_of([line.get(), column.get()]).with_context(nothing_there)?;
    let history = log.history(dump, offset, &AtomicBool::new(false))?.with_context(nothing_there)?;
    let text = match options.format {
        ListFormat::Json => {
            serde_json::to_string(&Vec::from_iter(history.steps.iter().map(|it| record(log, it))))? + "\n"
        }
        ListFormat::Human => describe(log, &history, dump, &name, options.all)?,
    };
    print(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn record<'a>(log: &'a Log, step: &'a Step) -> StepRecord<'a> {
    let pass = |&dump: &DumpId| PassRecord { line: log[dump].line, name: &log[dump].pass.name };
    StepRecord {
        dump: log[step.dump].line,
        at: step.counterparts.iter().map(|counterpart| counterpart.position).collect(),
        text: step.counterparts.iter().map(|counterpart| counterpart.text.as_str()).collect(),
        function: log.name(step.function),
        event: step.event.word(),
        details: &step.details,
        replacement: step.replacement.as_ref().map(|replacement| replacement.position),
        pass: step.pass.as_ref().map(pass),
        other_passes: step.other_passes.iter().map(pass).collect(),
        evidence: step.evidence.map(Evidence::word),
        guess: step.is_guess(),
    }
}

fn describe(log: &Log, history: &History, asked: DumpId, name: &str, lists_all: bool) -> anyhow::Result<String> {
    let mut text = String::from(match history.subject {
        Subject::Operation => "",
        Subject::Definition => "Following the operation that defines this value.\n\n",
        Subject::Opener => "Following the operation that gives this argument its value.\n\n",
    });
    let is_quiet = |step: &Step| !lists_all && step.event == Event::Unchanged && step.dump != asked;
    for run in history.steps.chunk_by(|a, b| is_quiet(a) && is_quiet(b)) {
        let step = &run[0];
        if is_quiet(step) {
            let has_guess = run.iter().any(|step| step.evidence == Some(Evidence::Guess));
            let doubt = if has_guess { " [with a guess]" } else { "" };
            writeln!(text, "  unchanged in {}{doubt}", counted(run.len(), "dump"))?;
            continue;
        }
        let mark = if step.dump == asked { "  <- asked here" } else { "" };
        writeln!(text, "{}{mark}", printable(&heading(log, step)))?;
        if step.details.len() > 1 {
            step.details.iter().try_for_each(|detail| writeln!(text, "  - {}", printable(detail)))?;
        }
        let mut listed = Vec::from_iter(&step.counterparts);
        if !lists_all && listed.len() > MAX_LISTED {
            listed.retain(|counterpart| !counterpart.is_constant);
            listed.truncate(MAX_LISTED);
        }
        let place = |counterpart: &Counterpart| {
            let [line, column] = counterpart.position;
            printable(&format!("{name}:{line}:{column}: {}", counterpart.text))
        };
        listed.iter().try_for_each(|counterpart| writeln!(text, "    {}", place(counterpart)))?;
        if listed.len() < step.counterparts.len() {
            writeln!(text, "    and {} more", step.counterparts.len() - listed.len())?;
        }
        step.replacement.iter().try_for_each(|replacement| writeln!(text, "    see {}", place(replacement)))?;
    }
    Ok(text)
}

/// Such as `CSE (line 120): merged into %3 [by structure]`.
fn heading(log: &Log, step: &Step) -> String {
    let pass = |dump: DumpId| format!("{} (line {})", log[dump].pass.name, log[dump].line);
    let Some(evidence) = step.evidence else {
        let dump = &log[step.dump];
        return format!("{} (line {}): first seen, in {}", dump.pass.title(), dump.line, log.name(step.function));
    };
    let unnamed = || format!("A pass before line {}", log[step.dump].line);
    let mut passes = vec![step.pass.map_or_else(unnamed, pass)];
    passes.extend(step.other_passes.iter().take(MAX_OTHER_PASSES).map(|&dump| pass(dump)));
    passes.extend((step.other_passes.len() > MAX_OTHER_PASSES).then(|| "others".to_owned()));
    let grounds = match evidence {
        Evidence::Guess => "a guess",
        _ if step.follows_guess => "rests on a guess",
        Evidence::SameCode => "same code",
        Evidence::Location => "by location",
        Evidence::Name => "by name",
        Evidence::Structure => "by structure",
    };
    let what = if step.details.len() > 1 { step.event.word().to_owned() } else { step.summary() };
    format!("{}: {what} [{grounds}]", passes.join(" or "))
}
