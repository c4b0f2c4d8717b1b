//! The line that LLVM's pass managers print above a dump.

use ir_analyzer_ir::log::{Header, Omission, Pass, Subject};
use ir_analyzer_syntax::spell_llvm_name;

const OMISSIONS: [(&str, Omission); 3] = [
    (" omitted because no change", Omission::Unchanged),
    (" filtered out", Omission::Filtered),
    (" (invalidated)", Omission::Deleted),
];

pub(super) fn read(line: &str) -> Option<(usize, Header)> {
    let (before, framed) = line.split_once("*** IR D")?;
    let prefix = ["; ", "# "].iter().find_map(|sign| before.strip_suffix(sign)).unwrap_or(before);
    // A test's check line or a string may quote a header.
    if prefix.contains([';', '"']) || prefix.contains("// ") {
        return None;
    }
    let (words, deleted) = match framed.strip_prefix("eleted ") {
        Some(words) => (words, Some(Omission::Deleted)),
        None => (framed.strip_prefix("ump ")?, None),
    };
    let words = words.rsplit_once(" ***").map_or(words, |(words, _)| words);
    let omitted = OMISSIONS.iter().find_map(|&(end, omission)| Some((words.strip_suffix(end)?, Some(omission))));
    let (words, omission) = omitted.unwrap_or((words, deleted));
    let (pass, subject) = match split_subject(words) {
        _ if words == "At Start" => (Pass::default(), subject("module", None)),
        Some((pass, unit)) => (Pass::read(pass), read_subject(unit)),
        None => (Pass::read(words), Subject::default()),
    };
    Some((prefix.len(), Header { pass, subject, omission }))
}

/// The old pass manager's names are phrases, which may hold an `on`. They end in their flag.
fn split_subject(words: &str) -> Option<(&str, &str)> {
    let after_flag = words.find(") on ").map(|bracket| (&words[..=bracket], &words[bracket + ") on ".len()..]));
    let ends_in_flag = |unit: &str| unit.ends_with(')') && !unit.starts_with('(');
    after_flag.or_else(|| words.split_once(" on ").filter(|(_, unit)| !ends_in_flag(unit)))
}

fn read_subject(unit: &str) -> Subject {
    if unit == "[module]" {
        subject("module", None)
    } else if let Some(functions) = unit.strip_prefix('(').and_then(|unit| unit.strip_suffix(')')) {
        subject("cgscc", functions.split(", ").next())
    } else if let Some((_, function)) = unit.split_once(" in function ") {
        subject("loop", Some(function))
    } else if unit.starts_with("Loop at depth ") || unit.starts_with("Parallel Loop ") || unit == "<unnamed loop>" {
        subject("loop", None)
    } else {
        subject("function", Some(unit))
    }
}

fn subject(operation: &str, function: Option<&str>) -> Subject {
    Subject { operation: Some(operation.to_owned()), symbol: function.map(|name| spell_llvm_name("@", name)) }
}
