//! The comments above a test: its `RUN:` line, and what the reader should know.
//!
//! Invariant: no text of the log becomes a command, for the shell or for lit.

use ir_analyzer_ir::standalone::Notes;

/// lit takes a line with one of these for a directive, wherever it stands.
const DIRECTIVES: [&str; 7] = ["RUN:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:", "ALLOW_RETRIES:", "DEFINE:", "END."];

/// `sign` starts a comment. `code` is what will follow.
pub(super) fn write(sign: &str, command: Option<&[String]>, origin: &str, notes: &Notes, code: &str) -> String {
    let is_one_line = |words: &&[String]| !words.iter().any(|word| word.contains(char::is_control));
    let run = command.filter(is_one_line).map(|words| Vec::from_iter(words.iter().map(|it| quoted(it))).join(" "));
    let remarks = Vec::from_iter([origin].into_iter().chain(notes.iter().map(String::as_str)));
    let has_directive = |text: &&str| DIRECTIVES.iter().any(|directive| text.contains(directive));
    let end = remarks.iter().chain([&code]).any(has_directive).then(|| "END.".to_owned());
    let remarks = remarks.iter().map(|remark| remark.replace(char::is_control, " "));
    let lines = run.map(|run| format!("RUN: {run} %s")).into_iter().chain(end).chain(remarks);
    lines.map(|line| format!("{sign} {line}\n")).collect::<String>() + "\n"
}

/// lit expands `%` even between quotes.
fn quoted(word: &str) -> String {
    let is_plain = |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || "-_=.".contains(it));
    let (option, value) = match word.split_once('=') {
        _ if is_plain(word) => return word.to_owned(),
        Some((option, _)) if is_plain(option) => word.split_at(option.len() + 1),
        _ => ("", word),
    };
    format!("{option}'{}'", value.replace('\'', r#"'"'"'"#).replace('%', "%%"))
}
