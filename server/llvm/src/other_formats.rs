//! Recognises a file that is not the text of LLVM IR, so that one message can stand for all its errors.

use ir_analyzer_ir::Document;
use ir_analyzer_ir::formats::{HEAD_BYTES, is_bitcode, is_bytecode, is_mlir_text, is_wide_text};
use ir_analyzer_ir::lines::head;

/// A test of the start of the text, and what to say.
type Format = (fn(&str) -> bool, &'static str);

const FORMATS: [Format; 4] = [
    (is_bitcode, "this is LLVM bitcode, not text: print it with `llvm-dis`"),
    (is_bytecode, "this is MLIR bytecode, not LLVM IR: print it with `mlir-opt`"),
    (is_wide_text, "this text is full of NUL characters, as UTF-16 is when read as UTF-8: save it as UTF-8"),
    (is_mlir_text, "this is MLIR, not LLVM IR: name the file `.mlir`, or choose the language `mlir`"),
];

pub(crate) fn explain(document: &Document) -> Option<&'static str> {
    document.faulty_bodies().next()?;
    let head = head(document.text().slice(..), HEAD_BYTES);
    FORMATS.iter().find(|(is_match, _)| is_match(head.trim_start_matches('\u{feff}'))).map(|&(_, message)| message)
}
