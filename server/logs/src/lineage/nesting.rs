//! Passes that run other passes, as the inliner runs the canonicalizer.
//!
//! The dumps of the inner passes lie between the outer pass's start and its end. So the neighbouring dump does not show what
//! the outer pass began with, or ended with.

use std::ops::Range;

use ir_analyzer_ir::log::When;
use rustc_hash::FxHashMap;

use super::{Frame, Shape};
use crate::Name;

/// A pass with all the words of a row in its name runs a pipeline that its header does not tell.
const OUTER_PASSES: [&[&str]; 8] = [
    &["fixedpoint"],
    &["composite"],
    &["pipelinepass"],
    &["configure", "executable"],
    &["link", "executable"],
    &["lower", "executable"],
    &["serialize", "executable"],
    &["translate", "executable"],
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum InnerDumps {
    None,
    /// Those that lie next to the outer pass's own.
    These(Range<usize>),
    /// There may be some, and the log does not tell which.
    Unknown,
}

/// For each dump, those of the passes that its pass ran.
pub(super) fn inner_dumps(dumps: &[Frame], items: &[Shape]) -> Vec<InnerDumps> {
    let mut found = Vec::from_iter((0..dumps.len()).map(|index| by_name(dumps, items, index)));
    // A log with a dump on both sides of a pass leaves no doubt.
    let mut started = FxHashMap::default();
    for (index, dump) in dumps.iter().enumerate().filter(|(_, dump)| dump.may_be_outer) {
        let key = (&dump.pass.name, subject(dump, items));
        if dump.pass.when == When::Before {
            started.insert(key, index);
        } else if let Some(start) = started.remove(&key) {
            // With threads, what lies between may be the work on other functions.
            let is_of_symbol_table = dump.items.len() > 1 && Some(items[dump.items.start].operation) == key.1[0];
            if found[index] != InnerDumps::None || is_of_symbol_table {
                found[start] = InnerDumps::These(start + 1..index);
                found[index] = InnerDumps::These(start + 1..index);
            }
        }
    }
    found
}

/// The operation that the pass ran on, and its symbol.
pub(super) fn subject(dump: &Frame, items: &[Shape]) -> [Option<Name>; 2] {
    let root = items[dump.items.clone()].first().filter(|_| dump.subject[0].is_none());
    root.map_or(dump.subject, |root| [Some(root.operation), Some(root.name)])
}

fn by_name(dumps: &[Frame], items: &[Shape], index: usize) -> InnerDumps {
    if !dumps[index].may_be_outer {
        return InnerDumps::None;
    }
    let name = dumps[index].pass.name.to_ascii_lowercase();
    if matches!(&name[..], "inline" | "inliner" | "inlinerpass") {
        InnerDumps::These(of_inliner(dumps, items, index))
    } else if OUTER_PASSES.iter().any(|words| words.iter().all(|word| name.contains(word))) {
        InnerDumps::Unknown
    } else {
        InnerDumps::None
    }
}

/// The inliner runs its pipeline on each function, before and after it inlines into it.
fn of_inliner(dumps: &[Frame], items: &[Shape], index: usize) -> Range<usize> {
    let (inliner, is_before) = (&dumps[index], dumps[index].pass.when == When::Before);
    let neighbours: Box<dyn Iterator<Item = &Frame>> =
        if is_before { Box::new(dumps[index + 1..].iter()) } else { Box::new(dumps[..index].iter().rev()) };
    let is_inner =
        |dump: &&Frame| dump.pass.when == inliner.pass.when && subject(dump, items)[0] != subject(inliner, items)[0];
    let mut inner = neighbours.take_while(is_inner).peekable();
    // Newer headers list the options. Without them, the canonicalizer next to the inliner means that it has the default.
    let is_canonicalizer = |dump: &Frame| dump.pass.name.starts_with("Canonicalizer");
    let has_default = match inliner.pass.options.as_ref().and_then(|it| it.split_once("default-pipeline=")) {
        Some((_, options)) => options.split(' ').next() == Some("canonicalize") && !options.contains("op-pipelines="),
        None => inner.peek().is_some_and(|dump| is_canonicalizer(dump)),
    };
    let count = inner.take_while(|dump| !has_default || is_canonicalizer(dump)).count();
    if is_before { index + 1..index + 1 + count } else { index - count..index }
}
