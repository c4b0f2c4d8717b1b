//! Tokens with their text, for what is read only on demand: a metadata node, or a half-typed line.

use ir_analyzer_syntax::{Span, unescape_llvm};

use crate::lexer::{TokenKind, tokens};

#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    tokens(text).map(|token| Word { kind: token.kind, text: &text[token.span.range()], span: token.span })
}

/// Where the first bracket of `text` is, and the items between it and its match. `None` if it is not closed.
pub(crate) fn first_list(text: &str) -> Option<(u32, Vec<Span>)> {
    let mut tokens = tokens(text);
    let opening = tokens.find(|token| token.kind.nesting() > 0)?.span.start;
    let (mut items, mut item, mut depth) = (Vec::new(), None::<Span>, 1);
    for token in tokens {
        depth += token.kind.nesting();
        if depth == 0 {
            items.extend(item);
            return Some((opening, items));
        } else if depth == 1 && token.kind == TokenKind::Comma {
            items.extend(item.take());
        } else {
            item = Some(item.map_or(token.span, |item| item.union(token.span)));
        }
    }
    None
}

/// The contents of a string.
pub(crate) fn unquoted(text: &str) -> Option<String> {
    let inside = text.strip_prefix('"')?.strip_suffix('"')?;
    Some(if inside.contains('\\') {
        String::from_utf8_lossy(&unescape_llvm(inside)).into_owned()
    } else {
        inside.to_owned()
    })
}
