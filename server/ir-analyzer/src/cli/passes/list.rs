//! The lists of `passes`, as tables and as JSON.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use ir_analyzer_ir::counted;
use ir_analyzer_ir::log::When;
use ir_analyzer_logs::{Change, Log, PassEntry};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::PassesArguments;
use crate::cli::{ListFormat, print, printable};
use crate::log_file::LogFile;

/// A few long titles would push the last column off the screen.
const MAX_TITLE_WIDTH: usize = 60;

#[derive(Serialize)]
struct PassRecord<'a> {
    line: usize,
    pass: &'a str,
    when: &'static str,
    changed: Option<bool>,
    previous: Option<usize>,
    effect: &'static str,
    added: u32,
    removed: u32,
    failed: bool,
    damaged: bool,
    language: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flag: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<std::borrow::Cow<'a, str>>,
}

/// A list may have a million rows, so it is written as it is made.
pub(super) fn print_passes(
    log: &Log,
    file: &LogFile,
    entries: &[PassEntry],
    options: &PassesArguments,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if options.format == ListFormat::Json {
        serde_json::Serializer::new(&mut out).collect_seq(entries.iter().map(|entry| record(log, file, entry)))?;
        writeln!(out)?;
    } else if entries.is_empty() {
        writeln!(out, "no pass changed anything")?;
    } else {
        write_table(&mut out, log, entries, options.function.is_none())?;
    }
    out.flush()
}

pub(super) fn print_functions(log: &Log, format: ListFormat) -> anyhow::Result<()> {
    let functions = log.functions();
    let text = if format == ListFormat::Json {
        let records = functions.iter().map(|it| {
            json!({ "function": it.path, "source_name": it.source_name, "line": it.line, "dumps": it.dumps, "changes": it.changes })
        });
        serde_json::to_string(&Vec::from_iter(records))? + "\n"
    } else {
        let rows = functions.iter().map(|it| {
            let source_name = it.source_name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            let counts = format!("{} in {}", counted(it.changes, "change"), counted(it.dumps, "dump"));
            printable(&format!("{}{source_name}: {counts}", it.path)) + "\n"
        });
        rows.collect()
    };
    print(text.as_bytes())
}

fn record<'a>(log: &'a Log, file: &'a LogFile, entry: &PassEntry) -> PassRecord<'a> {
    let (dump, [operation, symbol]) = (&log[entry.dump], log.subject(entry.dump));
    PassRecord {
        line: dump.line,
        pass: &dump.pass.name,
        when: if dump.pass.when == When::Before { "before" } else { "after" },
        changed: (entry.since_previous != Change::Unknown).then_some(entry.since_previous != Change::Nothing),
        previous: entry.previous.map(|previous| log[previous].line),
        effect: entry.effect.name(),
        added: entry.added,
        removed: entry.removed,
        failed: dump.pass.has_failed,
        damaged: log.is_damaged(entry.dump),
        language: dump.language.id(),
        within: log.outer_dump(entry.dump).map(|outer| log[outer].line),
        flag: dump.pass.flag.as_deref(),
        options: dump.pass.options.as_deref(),
        operation,
        symbol,
        file: file.file_at(dump.offset()).map(Path::to_string_lossy),
    }
}

fn write_table(out: &mut impl Write, log: &Log, entries: &[PassEntry], shows_subjects: bool) -> io::Result<()> {
    let title = |entry: &PassEntry| printable(&log.title(entry.dump));
    let line_width = entries.last().map_or(0, |last| log[last.dump].line.to_string().len());
    let effect_width = entries.iter().map(|entry| log.summary(entry).len()).max().unwrap_or(0);
    let title_width = entries.iter().map(|entry| title(entry).len()).max().unwrap_or(0).min(MAX_TITLE_WIDTH);
    for entry in entries {
        let [operation, symbol] = log.subject(entry.dump);
        let subject = printable(symbol.or(operation).filter(|_| shows_subjects).unwrap_or_default());
        let (line, effect, title) = (log[entry.dump].line, log.summary(entry), title(entry));
        let row = format!("{line:>line_width$}  {effect:effect_width$}  {title:title_width$}  {subject}");
        writeln!(out, "{}", row.trim_end())?;
    }
    Ok(())
}
