//! Checks a compiler's log a dump at a time, and each distinct dump once.

use std::sync::atomic::AtomicBool;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ide::Diagnostic;
use ir_analyzer_ir::Code;
use ir_analyzer_ir::log::{DistinctDump, DistinctDumps};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Checker, Finding};

/// A finding, with what it takes to give it its place among those of the other dumps.
struct Placed {
    lines_before: usize,
    /// The message, if a file gets it only once.
    once: Option<String>,
    finding: Finding,
}

/// What checking the whole text would give. `None` if a dump has a syntax error, since only that can judge it.
pub(super) fn check(log: &DistinctDumps, checker: &Checker) -> Option<Vec<Finding>> {
    let dumps = log.dumps().par_iter().map_init(|| None, |previous, dump| check_dump(log, dump, checker, previous));
    let mut all: Vec<Placed> = dumps.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    all.sort_by_key(|placed| placed.lines_before);
    let mut told = FxHashSet::default();
    let mut is_news = |once: Option<String>| once.is_none_or(|message| told.insert(message));
    Some(all.into_iter().filter_map(|placed| is_news(placed.once).then_some(placed.finding)).collect())
}

/// `previous` passes on what the analyses have worked out about operations and types.
fn check_dump(
    log: &DistinctDumps,
    dump: &DistinctDump,
    checker: &Checker,
    previous: &mut Option<Dataflow>,
) -> Option<Vec<Placed>> {
    let document = log.parse(dump);
    if document.diagnostics().iter().any(|found| found.code == Code::Syntax) {
        return None;
    }
    let dataflow = Dataflow::run(&document, previous.as_ref(), &checker.settings.analysis(), &AtomicBool::new(false))?;
    let found = checker.diagnostics(previous.insert(dataflow));
    let placed = |lines_before: usize, diagnostic: &Diagnostic| Placed {
        lines_before,
        once: (diagnostic.code == Code::OtherVersion.name()).then(|| diagnostic.message.clone()),
        finding: checker.render(&document, lines_before, diagnostic),
    };
    Some(dump.lines_before.iter().flat_map(|&lines| found.iter().map(move |it| placed(lines, it))).collect())
}
