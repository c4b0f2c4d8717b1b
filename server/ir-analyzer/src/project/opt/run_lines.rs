//! Finds the `RUN:` commands that give the file to the configured tool.
//!
//! Only the leading stages of a pipe that run that tool are taken. The rest, such as `FileCheck`, never runs.

use std::path::Path;

use crate::language::LanguageId;

pub struct RunLine {
    /// Where the command starts, from 0.
    pub line: usize,
    /// The flags of each stage, without its input and output. There is at least one stage.
    pub stages: Vec<Vec<String>>,
}

pub fn run_lines(lines: impl Iterator<Item = impl AsRef<str>>, language: LanguageId, tool: &Path) -> Vec<RunLine> {
    let sign = language.language().spelling().comment_sign();
    let (mut found, mut command, mut start) = (Vec::new(), String::new(), None);
    for (number, line) in lines.enumerate() {
        let comment = line.as_ref().trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix(sign);
        let Some(piece) = comment
            .and_then(|it| it.trim_start_matches(|c: char| sign.contains(c) || c.is_whitespace()).strip_prefix("RUN:"))
        else {
            continue;
        };
        let (piece, line) = (piece.trim(), *start.get_or_insert(number));
        command.push_str(piece.strip_suffix('\\').unwrap_or(piece));
        if !piece.ends_with('\\') {
            found.extend(stages(&command, tool).map(|stages| RunLine { line, stages }));
            (command, start) = (String::new(), None);
        } else {
            command.push(' ');
        }
    }
    found
}

fn stages(command: &str, tool: &Path) -> Option<Vec<Vec<String>>> {
    let mut quote = None;
    let is_pipe = |c: char| {
        quote = match quote {
            None => matches!(c, '"' | '\'').then_some(c),
            Some(open) => (c != open).then_some(open),
        };
        c == '|' && quote.is_none()
    };
    let mut stages = Vec::new();
    for words in command.split(is_pipe).map_while(shlex::split) {
        let mut words = words.into_iter().skip_while(|word| word == "not");
        if words.next().is_none_or(|program| name(Path::new(&program)) != name(tool)) {
            break;
        }
        let (mut flags, mut reads_file, mut is_last) = (Vec::new(), false, false);
        while let Some(word) = words.next() {
            match word.as_str() {
                "%s" | "<%s" => reads_file = true,
                "-" | "<" | "2>&1" => {}
                "&&" | ";" => {
                    is_last = true;
                    break;
                }
                // The output is shown, not written.
                "-o" | ">" | "2>" => is_last |= words.next().is_some_and(|target| target != "-") && word != "2>",
                _ if word.starts_with('>') || word.starts_with("2>") => {}
                _ => flags.push(word),
            }
        }
        if reads_file != stages.is_empty() {
            break;
        }
        stages.push(flags);
        if is_last {
            break;
        }
    }
    (!stages.is_empty()).then_some(stages)
}

/// A test says `mlir-opt` for what is installed as `mlir-opt-22` or `mlir-opt.exe`.
fn name(program: &Path) -> Option<&str> {
    let name = program.file_stem()?.to_str()?;
    let versioned = name.rsplit_once('-').filter(|(_, version)| version.parse::<u32>().is_ok());
    Some(versioned.map_or(name, |(name, _)| name))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn takes_the_stages_that_run_the_tool() {
        let text = "// RUN: toy-opt %s --a \\\r
// RUN:   --b='x|y z' 2>&1|toy-opt --c | FileCheck %s
// RUN: not toy-opt --d -o %t < %s && touch x
// RUN: other-opt %s | toy-opt
// RUN: toy-opt %t
// CHECK: RUN: toy-opt %s";
        let found = run_lines(text.lines(), LanguageId::Mlir, Path::new("/bin/toy-opt-22"));
        let found: String = found.iter().map(|found| format!("{} {:?}\n", found.line, found.stages)).collect();
        expect![[r#"
            0 [["--a", "--b=x|y z"], ["--c"]]
            2 [["--d"]]
        "#]]
        .assert_eq(&found);
    }

    #[test]
    fn a_command_is_in_a_comment_of_the_files_language() {
        let text = "; RUN: opt < %s -passes=gvn -S | FileCheck %s\n;; RUN: opt %s -O2\n// RUN: opt %s\n; RUN: llc %s";
        let found = run_lines(text.lines(), LanguageId::Llvm, Path::new("opt-22"));
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.stages[0].join(" "))), ["-passes=gvn -S", "-O2"]);
    }
}
