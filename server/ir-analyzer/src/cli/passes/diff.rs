//! `passes --diff`: what one pass changed, as a patch.

use ir_analyzer_logs::{Diff, DiffSide, DumpId, Log, SymbolId, unified_diff};
use serde_json::json;

use crate::cli::project::Project;
use crate::cli::{ListFormat, print, printable};
use crate::project::Reporter;

pub(super) fn print_diff(
    log: &Log,
    dump: DumpId,
    scope: Option<SymbolId>,
    format: ListFormat,
    project: &Project,
) -> anyhow::Result<()> {
    let Diff { before, after } = log.diff(dump, scope)?;
    if let Some(doubt) = log.passes(scope).find(|entry| entry.dump == dump).and_then(|entry| log.doubt(&entry)) {
        project.problem(doubt.to_owned());
    }
    let text = match format {
        ListFormat::Json => {
            let side = |side: &DiffSide| json!({ "dump": side.dump.map(|dump| log[dump].line), "text": side.text });
            json!({ "before": side(&before), "after": side(&after) }).to_string() + "\n"
        }
        ListFormat::Human => {
            let title = |side: &DiffSide| match side.dump {
                Some(dump) => format!("line {}: {}", log[dump].line, log.title(dump)),
                None => "nothing".to_owned(),
            };
            let patch = unified_diff((&title(&before), &before.text), (&title(&after), &after.text));
            patch.lines().map(|line| printable(line) + "\n").collect()
        }
    };
    print(text.as_bytes())
}
