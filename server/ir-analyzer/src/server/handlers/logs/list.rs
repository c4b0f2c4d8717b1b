//! A log's functions, and the list of passes. A list may have a million rows, so it is sent in parts.

use std::sync::Arc;

use ir_analyzer_logs::{Effect, Log, PassEntry, SymbolId};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::Url;

use super::index::{DumpName, Index};
use super::{AboutLog, ask};
use crate::server::Server;
use crate::transport::Json;

const MAX_ROWS: usize = 5000;

#[derive(Deserialize)]
pub struct Nothing {}

#[derive(Deserialize)]
struct Filter {
    function: Option<String>,
    /// Whether to list the passes that changed nothing too.
    #[serde(default)]
    all: bool,
}

#[derive(Deserialize)]
pub struct Part {
    #[serde(flatten)]
    filter: Filter,
    #[serde(default)]
    start: usize,
    count: Option<usize>,
    /// Whether to find the function in each dump, for which the dump must be read.
    #[serde(default)]
    lines: bool,
}

#[derive(Deserialize)]
pub struct Step {
    #[serde(flatten)]
    filter: Filter,
    dump: usize,
    /// Without one, the row of the dump itself is wanted.
    direction: Option<Direction>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Direction {
    Previous,
    Next,
}

#[derive(Serialize)]
struct Row {
    index: usize,
    #[serde(flatten)]
    name: DumpName,
    flag: Option<String>,
    options: Option<String>,
    subject: Option<String>,
    /// The pass that ran this one.
    within: Option<String>,
    failed: bool,
    repeated: bool,
    effect: &'static str,
    added: u32,
    removed: u32,
    summary: String,
    doubt: Option<&'static str>,
    /// In a folder of dumps.
    file: Option<Url>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

/// A client asks for one list again and again, as it unfolds it and steps through it.
#[derive(Default)]
pub struct LastList(Mutex<Option<List>>);

#[derive(Clone)]
struct List {
    scope: Option<SymbolId>,
    has_all: bool,
    entries: Arc<[PassEntry]>,
}

pub async fn summary(server: &Server, about: AboutLog<Nothing>) -> Result<Json> {
    ask(server, about, |index, _, _| {
        let functions = index.functions().0.iter().map(|(key, it)| {
            json!({ "key": key, "name": it.name, "demangled": it.source_name, "dumps": it.dumps, "changes": it.changes })
        });
        Ok(json!({
            "generation": index.generation,
            "dumps": index.log.dumps().len(),
            "lastDump": index.log.dumps().next_back().map(|dump| index.line_of(dump)),
            "functions": Vec::from_iter(functions),
        }))
    })
    .await
}

pub async fn passes(server: &Server, about: AboutLog<Part>) -> Result<Json> {
    ask(server, about, |index, Part { filter, start, count, lines }, _| {
        let List { entries, scope, .. } = list(index, &filter)?;
        let failed = (0..entries.len()).filter(|&place| index.log[entries[place].dump].pass.has_failed);
        let places = (start..entries.len()).take(count.unwrap_or(MAX_ROWS).min(MAX_ROWS));
        let rows = places.map(|place| {
            let line = lines.then(|| scope.and_then(|_| line_in_dump(&index.log, &entries[place])).unwrap_or(0));
            Row { line, ..row(index, &entries[place], place) }
        });
        Ok(json!({ "total": entries.len(), "failed": Vec::from_iter(failed), "passes": Vec::from_iter(rows) }))
    })
    .await
}

pub async fn step(server: &Server, about: AboutLog<Step>) -> Result<Json> {
    ask(server, about, |index, Step { filter, dump, direction }, _| {
        let (entries, from) = (list(index, &filter)?.entries, index.dump(dump)?);
        let place = match direction {
            Some(Direction::Next) => Some(entries.partition_point(|entry| entry.dump <= from)),
            Some(Direction::Previous) => entries.partition_point(|entry| entry.dump < from).checked_sub(1),
            None => entries.binary_search_by_key(&from, |entry| entry.dump).ok(),
        };
        Ok(place.and_then(|place| Some(row(index, entries.get(place)?, place))))
    })
    .await
}

fn list(index: &Index, filter: &Filter) -> anyhow::Result<List> {
    let (log, scope) = (&index.log, index.scope(filter.function.as_deref())?);
    if let Some(last) = index.last_list.0.lock().clone().filter(|it| it.scope == scope && it.has_all == filter.all) {
        return Ok(last);
    }
    let is_listed = |(place, entry): &(usize, PassEntry)| {
        // Nothing tells what the first pass did, but its dump is what the others start from.
        let is_start = *place == 0 && entry.effect == Effect::Unknown;
        filter.all || is_start || log.is_notable(entry)
    };
    let entries = log.passes(scope).enumerate().filter(is_listed).map(|(_, entry)| entry).collect();
    Ok(index.last_list.0.lock().insert(List { scope, has_all: filter.all, entries }).clone())
}

fn row(index: &Index, entry: &PassEntry, place: usize) -> Row {
    let (log, dump) = (&index.log, &index.log[entry.dump]);
    let [operation, symbol] = log.subject(entry.dump);
    let shown_alone = dump.items().next().filter(|&first| Some(log.name(first)) == symbol);
    let file = index.contents.file.as_ref().and_then(|file| file.file_at(dump.offset()));
    Row {
        index: place,
        name: index.name_of(entry.dump),
        flag: dump.pass.flag.clone(),
        options: dump.pass.options.clone(),
        subject: shown_alone.and_then(|item| log.source_name(item)).or_else(|| symbol.or(operation).map(str::to_owned)),
        within: log.outer_dump(entry.dump).map(|outer| log[outer].pass.name.clone()),
        failed: dump.pass.has_failed,
        repeated: entry.is_repeated,
        effect: entry.effect.name(),
        added: entry.added,
        removed: entry.removed,
        summary: log.summary(entry),
        doubt: log.doubt(entry),
        file: file.and_then(|path| Url::from_file_path(path).ok()),
        line: None,
    }
}

fn line_in_dump(log: &Log, entry: &PassEntry) -> Option<usize> {
    let (item, text) = (entry.item?, log.text(entry.dump).ok()?);
    Some(text.position_in_log(text.span_of(&log[item]).start)[0] - log[entry.dump].line)
}
