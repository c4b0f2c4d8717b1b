//! Removes the metadata and the attribute groups that some text names by a number, and that its dump does not define.

use ir_analyzer_ir::standalone::Notes;
use ir_analyzer_syntax::Span;

use super::words::replaced;
use crate::lexer::{TokenKind, tokens};
use crate::spelling::whole_file::pruned;

/// How the names start of the intrinsics whose calls say nothing without their metadata.
const ANNOTATIONS: [&str; 2] = ["@llvm.dbg.", "@llvm.experimental.noalias.scope.decl"];
/// For the operand of any other intrinsic.
const UNKNOWN_NODE: &str = "!{!\"unknown\"}";

pub(super) fn removed(text: &str, notes: &mut Notes) -> String {
    let has = |kind: TokenKind| tokens(text).any(|token| token.kind == kind);
    if has(TokenKind::MetadataNumber) {
        notes.insert("Left out, since the dump only gives its numbers: metadata.".to_owned());
    }
    if has(TokenKind::Group) {
        notes.insert("Left out, since the dump only gives their numbers: the function attributes of calls.".to_owned());
    }
    without_numbers(text)
}

pub(super) fn without_numbers(text: &str) -> String {
    let code: String = text.split_inclusive('\n').filter(|line| !is_annotation(line)).collect();
    let code = pruned(&code, |_| false);
    let mut previous_end = 0;
    let edits = tokens(&code).filter_map(|token| {
        let with_space = Span::new(std::mem::replace(&mut previous_end, token.span.end), token.span.end);
        match token.kind {
            TokenKind::Group => Some((with_space, String::new())),
            TokenKind::MetadataNumber => Some((token.span, UNKNOWN_NODE.to_owned())),
            _ => None,
        }
    });
    replaced(&code, edits)
}

fn is_annotation(line: &str) -> bool {
    let Some((before, callee)) = line.find('@').map(|at| line.split_at(at)) else { return is_record(line) };
    is_record(line) || before.ends_with("call void ") && ANNOTATIONS.iter().any(|start| callee.starts_with(start))
}

fn is_record(line: &str) -> bool {
    line.trim_start().starts_with("#dbg_")
}
