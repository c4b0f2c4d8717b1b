//! The line that a compiler prints above a dump.

use ir_analyzer_ir::log::{Header, Pass, Subject};
use ir_analyzer_syntax::is_dump_header;

use crate::pasted::landmark;

const TITLE: &str = "ir dump ";

pub(crate) fn tells_of_failure(header: &str) -> bool {
    header.contains(" Failed")
}

pub(super) fn read(line: &str) -> Option<(usize, Header)> {
    let indented = line.trim_ascii_start();
    // Old versions print no comment.
    let is_bare = indented.starts_with("*** IR Dump ");
    let start = if is_bare { line.len() - indented.len() } else { landmark(line)?.0 };
    let framed = Some(&line[start..]).filter(|framed| is_dump_header(framed))?;
    let words = &framed[framed.to_ascii_lowercase().find(TITLE)? + TITLE.len()..];
    let words = [" //-", " ***"].iter().find_map(|end| words.rsplit_once(end)).map_or(words, |(words, _)| words);
    let words = words.trim_end_matches([' ', '\t', '/', '-', '*', '=', '#', '~', '+']).trim_start();
    let (words, subject) = split_subject(words).unwrap_or((words, Subject::default()));
    Some((start, Header { pass: Pass::read(words), subject, omission: None }))
}

/// Takes off a final `('func.func' operation: @f)`.
fn split_subject(words: &str) -> Option<(&str, Subject)> {
    let (rest, subject) = words.strip_suffix(')')?.rsplit_once(" ('")?;
    let (operation, symbol) = subject.split_once("' operation")?;
    let symbol = symbol.strip_prefix(": ").map(str::to_owned);
    Some((rest, Subject { operation: Some(operation.to_owned()), symbol }))
}
