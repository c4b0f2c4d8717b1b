//! Reads the diagnostics that LLVM's `opt` prints.
//!
//! Its parser gives a line and a column. Its verifier gives a sentence, and then prints the instructions or nodes that it means.

use ir_analyzer_ide::Severity;
use rustc_hash::FxHashMap;

use super::{Finding, mlir_findings};

/// What follows the verifier's sentences.
const VERDICTS: [(&str, Severity); 3] = [
    ("input module is broken", Severity::Error),
    ("Broken module found", Severity::Error),
    ("ignoring invalid debug info", Severity::Warning),
];
const TYPES: [&str; 9] = ["ptr", "label", "metadata", "token", "half", "bfloat", "float", "double", "fp128"];
const MAX_QUOTED_CHARACTERS: usize = 200;

pub fn all(log: &str, text: &str) -> Vec<Finding> {
    let of_parser = log.lines().filter_map(|line| {
        let (program, _) = line.split_once("<stdin>:")?;
        mlir_findings::parse(&line[program.len()..]).filter(|finding| finding.place.is_some())
    });
    of_parser.chain(of_verifier(log, text)).collect()
}

fn of_verifier(log: &str, text: &str) -> Vec<Finding> {
    let verdict = |&(words, severity): &(&str, Severity)| Some((log.find(words)?, severity));
    let Some((end, severity)) = VERDICTS.iter().find_map(verdict) else { return Vec::new() };
    let is_remark = |line: &str| line.is_empty() || line.starts_with("warning: ") || line.contains(": warning: ");
    let lines = Vec::from_iter(log[..log[..end].rfind('\n').unwrap_or(0)].lines().filter(|line| !is_remark(line)));
    let places = places(text);
    let finding = |report: &[&str]| {
        // Of a definition and its use, the use comes last.
        // A type is printed with no line break, so an instruction may follow it after its indentation.
        let place = report[1..].iter().rev().find_map(|quote| *places.get(key(quote.rsplit("  ").next()?))?);
        let message = match report.get(1).filter(|_| place.is_none()) {
            Some(quote) => format!("{} `{:.MAX_QUOTED_CHARACTERS$}`", report[0], quote.trim()),
            None => report[0].to_owned(),
        };
        Finding { place, severity, message }
    };
    lines.chunk_by(|_, next| is_quote(next)).map(finding).collect()
}

/// An instruction is indented. Any other value is printed as an operand, which starts with its type.
fn is_quote(line: &str) -> bool {
    let Some((first, rest)) = line.split_once(' ') else { return true };
    let is_integer = first.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok());
    // A sentence may start with the name of a type too, but then it is longer.
    let is_operand = is_integer || (TYPES.contains(&first) && rest.split(' ').count() <= 2);
    is_operand || line.starts_with([' ', '!', '@', '%', '#', ';', '<', '[', '{'])
}

/// The line and column of each line's [`key`]. `None` if several lines have it.
fn places(text: &str) -> FxHashMap<&str, Option<(usize, usize)>> {
    let mut places = FxHashMap::default();
    for (number, line) in text.lines().enumerate() {
        let column = line.len() - line.trim_start().len();
        places.entry(key(line)).and_modify(|place| *place = None).or_insert(Some((number, column)));
    }
    places.remove("");
    places
}

/// What a line of the file has in common with the verifier's quote of it. For a global that is its name. Metadata is
/// numbered afresh when it is printed, so nodes and attachments have nothing.
fn key(line: &str) -> &str {
    let line = line.split(';').next().unwrap_or_default().trim();
    let is_global = ["@", "define ", "declare ", "ptr @"].iter().any(|start| line.starts_with(start));
    match line.find('@').filter(|_| is_global) {
        Some(start) => line[start..].split(['(', '=']).next().unwrap_or_default().trim_end(),
        None if line.starts_with(['!', '#']) => "",
        None => line.split(", !").next().unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    fn check(log: &str, text: &str, expected: Expect) {
        let show = |it: &Finding| format!("{:?} {:?} {}\n", it.place, it.severity, it.message);
        expected.assert_eq(&all(log, text).iter().map(show).collect::<String>());
    }

    #[test]
    fn the_parser_names_a_place() {
        let log = "/bin/opt: <stdin>:2:11: error: expected type\n  ret 1\n      ^\n";
        check(
            log,
            "",
            expect![[r#"
            Some((1, 10)) Error expected type
        "#]],
        );
    }

    #[test]
    fn the_verifier_is_placed_by_what_it_quotes() {
        let text = "define void @f() {
  %x = add i32 %y, 1, !dbg !7 ; early
  %y = add i32 0, 1
  ret void
}
define void @g() {
  ret void
}";
        let log = "opt: warning: no target
Instruction does not dominate all uses!
  %y = add i32 0, 1
  %x = add i32 %y, 1, !dbg !3
Attributes are incompatible!
ptr @g
immarg operand has non-immediate parameter
i1 undef
 i32  %y = add i32 0, 1
A bad return!
  ret void
opt: -: error: input module is broken!
";
        check(
            log,
            text,
            expect![[r#"
            Some((1, 2)) Error Instruction does not dominate all uses!
            Some((5, 0)) Error Attributes are incompatible!
            Some((2, 2)) Error immarg operand has non-immediate parameter
            None Error A bad return! `ret void`
        "#]],
        );
    }

    #[test]
    fn any_other_failure_is_no_verdict() {
        check("opt: unrecognized architecture 'toy' provided.\n", "", expect![""]);
    }
}
