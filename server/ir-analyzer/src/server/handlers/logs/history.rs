//! The history of one operation.

use anyhow::Context;
use ir_analyzer_logs::Log;
use ir_analyzer_logs::history::{Counterpart, Event, Evidence, Step};
use serde::Serialize;
use tower_lsp::jsonrpc::Result;

use super::index::{DumpName, Index};
use super::places::{InDump, Place};
use super::{AboutLog, ask};
use crate::server::Server;
use crate::transport::Json;

/// A step names this many of the passes that may have done it.
const MAX_NAMED_PASSES: usize = 4;

#[derive(Serialize)]
struct HistoryRecord {
    /// Its text in the dump that was asked about.
    operation: String,
    function: Option<String>,
    steps: Vec<StepRecord>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StepRecord {
    #[serde(flatten)]
    name: DumpName,
    function: Option<String>,
    /// Such as `CSE` or `CSE or LICM`. Among dumps before passes, it is not the pass of the step's own dump.
    cause: String,
    cause_dump: Option<usize>,
    /// Whether a short list should have it.
    notable: bool,
    event: &'static str,
    summary: String,
    details: Vec<String>,
    evidence: Option<&'static str>,
    guess: bool,
    counterparts: Vec<Line>,
    replacement: Option<Line>,
}

/// The first line of an operation, counted from its dump's header.
#[derive(Serialize)]
struct Line {
    line: usize,
    text: String,
}

pub async fn history(server: &Server, about: AboutLog<Place>) -> Result<Json> {
    ask(server, about, |index, place, cancel| {
        let nothing_there = "the cursor is on no operation of a function in a dump";
        let InDump { dump, span, .. } = place.find(index)?.context(nothing_there)?;
        let steps = index.log.history(dump, span.start, cancel)?.context(nothing_there)?.steps;
        let asked = steps.iter().find(|step| step.dump == dump).context(nothing_there)?;
        Ok(HistoryRecord {
            operation: asked.counterparts.first().map(|it| it.text.clone()).unwrap_or_default(),
            function: index.function_key(asked.function),
            steps: steps.iter().map(|step| record(index, step)).collect(),
        })
    })
    .await
}

fn record(index: &Index, step: &Step) -> StepRecord {
    let header = index.log[step.dump].line;
    let line = |it: &Counterpart| Line { line: it.position[0] - header, text: it.text.clone() };
    let name = index.name_of(step.dump);
    StepRecord {
        function: index.function_key(step.function),
        cause: if step.event == Event::First { name.title.clone() } else { cause(&index.log, step) },
        name,
        cause_dump: step.pass.map(|dump| index.line_of(dump)),
        notable: step.event != Event::Unchanged || step.evidence == Some(Evidence::Guess),
        event: step.event.word(),
        summary: step.summary(),
        details: step.details.clone(),
        evidence: step.evidence.map(Evidence::word),
        guess: step.is_guess(),
        counterparts: step.counterparts.iter().map(line).collect(),
        replacement: step.replacement.as_ref().map(line),
    }
}

fn cause(log: &Log, step: &Step) -> String {
    let own = step.pass.map_or("An unnamed pass", |dump| &log[dump].pass.name);
    let others = step.other_passes.iter().map(|&dump| log[dump].pass.name.as_str());
    let mut names = Vec::from_iter([own].into_iter().chain(others).take(MAX_NAMED_PASSES));
    names.extend((step.other_passes.len() >= MAX_NAMED_PASSES).then_some("others"));
    names.join(" or ")
}
