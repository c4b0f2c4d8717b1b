//! Marks a comment that was meant as a FileCheck directive, but that FileCheck passes over.
//!
//! Only a file whose first lines have a `RUN:` is searched, and only if it is small enough to be a hand-written test.

use std::borrow::Cow;

use ir_analyzer_ir::Document;
use ir_analyzer_syntax::Span;

use super::{Diagnostic, Severity};

pub(super) const CODE: &str = "mistyped-directive";

const MAX_FILE_BYTES: usize = 512 * 1024;
/// Each comment is held against each prefix.
const MAX_PREFIXES: usize = 64;
const SUFFIXES: [&str; 7] = ["", "-NEXT", "-SAME", "-LABEL", "-NOT", "-DAG", "-EMPTY"];

pub(super) fn mistyped_directives(document: &Document) -> Vec<Diagnostic> {
    let rope = document.text();
    if rope.len_bytes() > MAX_FILE_BYTES || !super::is_lit_test(document) {
        return Vec::new();
    }
    let text = Cow::from(rope);
    let comments = document.spelling().comments(&text);
    let commands: Vec<&str> = comments.iter().filter_map(|it| Some(text[it.range()].split_once("RUN:")?.1)).collect();
    if !commands.iter().any(|command| command.contains("FileCheck")) {
        return Vec::new();
    }
    let prefixes = prefixes(&commands);
    if prefixes.len() > MAX_PREFIXES {
        return Vec::new();
    }
    let sign = document.spelling().comment_sign();
    let examine = |comment: Span| {
        let content = text[comment.range()].trim_start_matches(|c: char| sign.contains(c) || c == ' ' || c == '\t');
        let rest = content.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
        let span = Span::new(comment.end - content.len() as u32, comment.end - rest.len() as u32);
        let message = fault(&text[span.range()], rest.trim_start_matches("{LITERAL}"), &prefixes)?;
        Some(Diagnostic { code: CODE, severity: Severity::Hint, span, message, is_unnecessary: false, related: None })
    };
    comments.into_iter().filter_map(examine).collect()
}

fn prefixes<'a>(commands: &[&'a str]) -> Vec<&'a str> {
    let words = commands.iter().flat_map(|command| command.split([' ', '\t', '=', '\\', '"', '\'']));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let lists =
        words.windows(2).filter(|pair| matches!(pair[0].trim_start_matches('-'), "check-prefix" | "check-prefixes"));
    let mut prefixes: Vec<&str> = lists.flat_map(|pair| pair[1].split(',')).chain(["CHECK"]).collect();
    prefixes.retain(|prefix| !prefix.is_empty());
    prefixes.sort_unstable();
    prefixes.dedup();
    prefixes
}

/// What is wrong with a comment that starts with `word`, and goes on with `rest`.
fn fault(word: &str, rest: &str, prefixes: &[&str]) -> Option<String> {
    let is_count = |suffix: &str| suffix.strip_prefix("-COUNT-").is_some_and(|count| count.parse::<u32>().is_ok());
    let is_directive =
        |prefix: &&str| word.strip_prefix(prefix).is_some_and(|it| SUFFIXES.contains(&it) || is_count(it));
    if prefixes.iter().any(is_directive) {
        if rest.get(.."{LITERAL}".len()).is_some_and(|it| it.eq_ignore_ascii_case("{LITERAL}")) {
            return Some("FileCheck ignores this line: `{LITERAL}` must be in capitals".to_owned());
        }
        // A sentence may start with a bare prefix.
        let is_pattern = rest.trim_start().starts_with([':', '%']) || rest.contains("[[") || rest.contains("{{");
        let lacks_colon = !rest.starts_with(':') && (is_pattern || !prefixes.contains(&word));
        return lacks_colon.then(|| format!("FileCheck ignores this line: `{word}` needs a colon right after it"));
    }
    if !rest.starts_with(':') || !word.contains(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let directives = prefixes.iter().flat_map(|prefix| SUFFIXES.map(|suffix| format!("{prefix}{suffix}")));
    // `XCHECK:` is a line that was turned off, and `CHECK2:` or `CHECK-B:` is of another prefix.
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    let is_slip = |meant: &String| {
        meant.len() >= 5
            && meant.len().abs_diff(word.len()) <= 1
            && strsim::osa_distance(meant, word) == 1
            && !word.ends_with(meant.as_str())
            && digits(meant) == digits(word)
    };
    let meant = directives.into_iter().find(is_slip)?;
    Some(format!("FileCheck ignores this line: `{word}` is no directive. Did you mean `{meant}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(run: &str, lines: &[&str]) -> Vec<String> {
        let text =
            format!("// {run}\n{}acme.broken (", lines.iter().map(|it| format!("// {it}\n")).collect::<String>());
        mistyped_directives(&ir_analyzer_mlir::parse(&text))
            .iter()
            .map(|hint| text[hint.span.range()].to_owned())
            .collect()
    }

    #[test]
    fn slips_are_marked() {
        let lines =
            ["CHEKC: a", "CHECK-NXET: a", "CHECK_SAME: a", "CHECK-NEXT a", "CHECK : a", "CHECK %a", "GPU-LABLE: a"];
        assert_eq!(
            marked("RUN: opt %s | FileCheck %s \\\n// RUN: --check-prefixes=CHECK,GPU", &lines),
            ["CHEKC", "CHECK-NXET", "CHECK_SAME", "CHECK-NEXT", "CHECK", "CHECK", "GPU-LABLE"]
        );
    }

    #[test]
    fn directives_prose_and_other_prefixes_are_not() {
        let lines = [
            "CHECK: a",
            "CHECK-COUNT-2: a",
            "CHECK-NEXT{LITERAL}: [[a",
            "CHECKS: a",
            "CHECK that it folds",
            "CHECK that %a folds",
            "Check: a",
            "XCHECK: a",
            "CHECK2: a",
            "TODO: a",
        ];
        assert!(marked("RUN: opt %s | FileCheck %s -check-prefix CHECKS", &lines).is_empty());
    }

    #[test]
    fn a_modifier_in_small_letters_is_named() {
        assert!(fault("CHECK-SAME", "{literal}: [[0]]", &["CHECK"]).unwrap().contains("capitals"));
    }

    #[test]
    fn only_in_files_that_run_filecheck() {
        assert!(marked("A note on FileCheck", &["CHEKC: a"]).is_empty());
        assert!(marked("RUN: opt %s", &["CHEKC: a"]).is_empty());
    }
}
