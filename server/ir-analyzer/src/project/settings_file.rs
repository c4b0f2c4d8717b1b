//! Applies `ir-analyzer.toml` and the editor's JSON one value at a time, so that a bad one costs only itself.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::Reporter;
use super::settings::{Origin, Settings};

pub const NAME: &str = "ir-analyzer.toml";
/// The keys that the extension or `initialize` reads.
const EDITOR_ONLY: [&str; 6] = ["gutter", "passes", "server", "slice", "trace", "trusted"];
/// No key has more parts.
const MAX_DEPTH: usize = 3;
const MAX_BROKEN_LINES: usize = 32;
/// Stands in for a table's header that cannot be read.
const BROKEN_TABLE: &str = "-broken-";

/// The nearest one above the file at `path`.
pub fn find(path: &Path) -> Option<PathBuf> {
    path.ancestors().skip(1).map(|folder| folder.join(NAME)).find(|file| file.is_file())
}

pub fn apply_file(settings: &mut Settings, file: &Path, reporter: &dyn Reporter) {
    match fs::read(file) {
        Ok(bytes) => {
            let problems = apply_toml(settings, &encoding_rs::UTF_8.decode(&bytes).0, file);
            problems.into_iter().for_each(|problem| reporter.problem(format!("{}:{problem}", file.display())));
        }
        Err(error) => reporter.problem(format!("cannot read {}: {error}", file.display())),
    }
}

pub fn apply_editor(settings: &mut Settings, values: &Value, folder: Option<&Path>, reporter: &dyn Reporter) {
    let mut pending = vec![(Vec::<&str>::new(), values.get("ir-analyzer").unwrap_or(values))];
    while let Some((key, value)) = pending.pop() {
        if value.is_null() || key.first().is_some_and(|first| EDITOR_ONLY.contains(first)) {
            continue;
        }
        if let Some(table) = value.as_object().filter(|_| key.len() < MAX_DEPTH) {
            pending.extend(table.iter().map(|(name, value)| ([&key[..], &[name.as_str()]].concat(), value)));
        } else if let Err(error) = settings.set(&key, value, Origin { folder, file: None })
            // Lua's empty table arrives as a list.
            && *value != Value::Array(Vec::new())
        {
            reporter.problem(format!("{error}, so the setting ir-analyzer.{} is ignored", key.join(".")));
        }
    }
}

/// Returns the problems, each starting with its line.
fn apply_toml(settings: &mut Settings, text: &str, file: &Path) -> Vec<String> {
    let (text, mut problems) = without_broken_lines(text);
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line = |offset: usize| newlines.partition_point(|&newline| newline < offset) + 1;
    let root = DeTable::parse(&text).expect("the broken lines are gone");
    let mut pending = vec![(Vec::<&str>::new(), root.get_ref())];
    while let Some((prefix, table)) = pending.pop() {
        for (name, value) in table {
            let (key, line) = ([&prefix[..], &[name.get_ref().as_ref()]].concat(), line(name.span().start));
            match value.get_ref() {
                _ if key == [BROKEN_TABLE] => {}
                DeValue::Table(table) if key.len() < MAX_DEPTH => pending.push((key, table)),
                value => {
                    let origin = Origin { folder: file.parent(), file: Some(file) };
                    if let Err(error) = settings.set(&key, &json(value), origin) {
                        problems.push((line, format!("`{}` is ignored: {error}", key.join("."))));
                    }
                }
            }
        }
    }
    problems.sort();
    problems.into_iter().map(|(line, message)| format!("{line}: {message}")).collect()
}

/// Blanks each setting with a syntax error, since the parser's own recovery gives up on the rest of the file.
fn without_broken_lines(text: &str) -> (String, Vec<(usize, String)>) {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let mut problems = Vec::new();
    for _ in 0..MAX_BROKEN_LINES {
        let text = lines.join("\n");
        let Err(error) = DeTable::parse(&text) else { return (text, problems) };
        let before = &text.as_bytes()[..error.span().unwrap_or_default().start.min(text.len())];
        let reported = memchr::memchr_iter(b'\n', before).count();
        // An unclosed bracket or string is reported further down, where the text before is already unsound.
        let starts = (0..=reported).rev().filter(|&index| index == reported || starts_setting(&lines[index]));
        let follows_sound_text = |&index: &usize| DeTable::parse(&lines[..index].join("\n")).is_ok();
        let index = starts.take(MAX_BROKEN_LINES).find(follows_sound_text).unwrap_or(reported);
        let end = (index + 1..lines.len()).find(|&next| starts_setting(&lines[next])).unwrap_or(lines.len());
        let is_own_line = reported < end && !lines[reported].is_empty();
        problems.push((if is_own_line { reported } else { index } + 1, error.message().to_owned()));
        lines[index + 1..end].fill(String::new());
        // The keys under a broken header must not join the table above it.
        let is_header = lines[index].trim_start().starts_with('[') && !lines[index].contains(BROKEN_TABLE);
        lines[index] = if is_header { format!("[[{BROKEN_TABLE}]]") } else { String::new() };
    }
    problems.truncate(1);
    problems.iter_mut().for_each(|(_, message)| message.push_str("; the file has too many errors, and is ignored"));
    (String::new(), problems)
}

fn starts_setting(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    code.trim_start().starts_with('[') || code.contains('=')
}

/// Null for the kinds of value that no setting takes. The parser limits how deep arrays nest.
pub(super) fn json(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().into(),
        DeValue::Array(items) => items.iter().map(|item| json(item.get_ref())).collect(),
        _ => Value::Null,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Settings, Vec<String>) {
        let mut settings = Settings::default();
        let problems = apply_toml(&mut settings, text, &std::env::temp_dir().join(NAME));
        (settings, problems)
    }

    #[test]
    fn bad_value_costs_only_itself() {
        let (settings, problems) = read("timeout = 0\r\ninterprocedural = false\r\n[tablegen]\r\nflags = ['-o']\r\n");
        assert!(!settings.interprocedural);
        let wanted = [
            "1: `timeout` is ignored: expected a whole number of seconds, above 0",
            "4: `tablegen.flags` is ignored: there is no such setting",
        ];
        assert_eq!(problems, wanted);
    }

    #[test]
    fn lines_around_a_syntax_error_apply() {
        let (settings, problems) = read("timeout = 5\nwhat is this\n[severity]\nfoldable = 'off'\n");
        assert_eq!((settings.time_limit.as_secs(), settings.codes_turned_off()), (5, vec!["foldable"]));
        assert!(matches!(&problems[..], [only] if only.starts_with("2: ")), "{problems:?}");
    }

    #[test]
    fn syntax_error_costs_only_its_setting_and_names_its_line() {
        let cases = [
            ("tablegen.files = ['a.td',\n", "1"),
            ("tablegen.files = [\n  'a.td',\n  'b.td' 'c.td',\n]\n", "3"),
            ("opt.path = '''a\n", "1"),
            ("opt.path = \"C:\\opt\"\ninterprocedural = nope\n", "1 2"),
            ("timeout = 5\n", "2"),
        ];
        for (broken, wanted) in cases {
            let (settings, problems) = read(&format!("{broken}timeout = 5\n\n[severity]\nfoldable = 'off'\n"));
            let lines = Vec::from_iter(problems.iter().map(|problem| problem.split(':').next().unwrap()));
            assert_eq!(lines.join(" "), wanted, "{problems:?}");
            assert_eq!((settings.time_limit.as_secs(), settings.codes_turned_off()), (5, vec!["foldable"]), "{broken}");
            assert_eq!((settings.td_files, settings.opt), (Vec::new(), None));
        }
    }

    #[test]
    fn pattern_cannot_add_rows_of_its_own() {
        let (settings, problems) = read("[operations.\"toy.a\\nop arith.*\"]\neffects = 'pure'");
        assert_eq!((settings.operations.len(), problems.len()), (0, 1));
    }
}
