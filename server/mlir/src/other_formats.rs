//! Recognises a file that is not MLIR text, so that one message can stand for all its errors.

use ir_analyzer_ir::formats::{HEAD_BYTES, is_bitcode, is_bytecode, is_llvm_text, is_wide_text};
use ir_analyzer_ir::lines::head;
use ir_analyzer_ir::{Document, SectionKind};

/// A test of the start of the text, and what to say.
type Format = (fn(&str) -> bool, &'static str);

const FIRRTL: &str = "this is FIRRTL, not MLIR: convert it with `firtool --parse-only`";

const FORMATS: [Format; 4] = [
    (is_bytecode, "this is MLIR bytecode, not text: print it with `mlir-opt`"),
    (is_bitcode, "this is LLVM bitcode, not text: print it with `llvm-dis`"),
    (is_wide_text, "this text is full of NUL characters, as UTF-16 is when read as UTF-8: save it as UTF-8"),
    (
        is_llvm_text,
        "this is LLVM IR, not MLIR: name the file `.ll`, choose LLVM IR in the editor, or pass `--language llvm`",
    ),
];

/// How much of a text is looked at to tell its format.
pub const FORMAT_HEAD_BYTES: usize = HEAD_BYTES;

/// What the text is and what to do about it, if it is not MLIR.
pub(crate) fn explain(document: &Document) -> Option<&'static str> {
    // Valid text needs no excuse, and a log may hold anything before its first dump.
    if document.faulty_bodies().next().is_none() || document.sections().iter().any(|it| it.kind == SectionKind::Dump) {
        return None;
    }
    let head = head(document.text().slice(..), FORMAT_HEAD_BYTES);
    let head = head.trim_start_matches('\u{feff}');
    // FIRRTL's tests are split by the same markers as MLIR's, so it alone may have several sections.
    if is_firrtl(head) {
        return Some(FIRRTL);
    }
    if document.sections().len() > 1 {
        return None;
    }
    FORMATS.iter().find(|(is_match, _)| is_match(head)).map(|&(_, message)| message)
}

/// Whether a text that starts with `head` is FIRRTL, which shares the extension `.fir` with Flang's MLIR.
pub fn is_firrtl(head: &str) -> bool {
    let mut lines = head.split(['\n', '\r']).map(str::trim_start);
    let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with(';') && !line.starts_with("//")) else {
        return false;
    };
    let mut words = line.split_whitespace();
    match words.next() {
        Some("FIRRTL") => words.next() == Some("version"),
        Some("circuit") => line.contains(':'),
        _ => false,
    }
}
