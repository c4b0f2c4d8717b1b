//! Tokens lie in order on character boundaries, and lexing can start at any of them.

use ir_analyzer_llvm::lexer as llvm;
use ir_analyzer_syntax::{TokenKind, comments, lex, quote, tokens, unescape};

pub fn check_mlir(text: &str) {
    let (mut end, mut comments) = (0, comments(text).peekable());
    for token in tokens(text) {
        let spelling = &text[token.span.range()];
        assert!(end <= token.span.start && !spelling.is_empty(), "{token:?} makes no progress");
        let again = lex(text, token.span.start);
        assert_eq!((again.kind, again.span), (token.kind, token.span));
        if token.kind == TokenKind::String {
            let value = unescape(spelling);
            assert_eq!(unescape(&quote(&value)), value);
        }
        while let Some(comment) = comments.next_if(|comment| comment.end <= token.span.start) {
            assert!(text[comment.range()].starts_with("//"));
        }
        let is_in_comment = comments.peek().is_some_and(|comment| comment.start < token.span.end);
        let is_marker = matches!(token.kind, TokenKind::SplitMarker | TokenKind::DumpHeader);
        assert!(is_marker || !is_in_comment, "{token:?} lies in a comment");
        end = token.span.end;
    }
}

pub fn check_llvm(text: &str) {
    let (mut end, mut comments) = (0, llvm::comments(text).peekable());
    for token in llvm::tokens(text) {
        assert!(end <= token.span.start && !text[token.span.range()].is_empty(), "{token:?} makes no progress");
        let again = llvm::lex(text, token.span.start);
        assert_eq!((again.kind, again.span), (token.kind, token.span));
        while let Some(comment) = comments.next_if(|comment| comment.end <= token.span.start) {
            assert!(end <= comment.start && text[comment.range()].starts_with([';', '/']));
        }
        // A header is written as a comment.
        while comments.next_if(|it| token.kind == llvm::TokenKind::DumpHeader && it.start < token.span.end).is_some() {}
        assert!(comments.peek().is_none_or(|comment| token.span.end <= comment.start), "{token:?} lies in a comment");
        end = token.span.end;
    }
}
