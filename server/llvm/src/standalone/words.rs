//! The tokens of a printed statement, cut up at its commas and brackets.

use ir_analyzer_syntax::Span;

use crate::lexer::{TokenKind, tokens};

#[derive(Clone, Copy)]
pub(super) struct Word<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    pub span: Span,
}

impl Word<'_> {
    /// Whether it is `@0` or `%0`.
    pub fn is_numbered_name(self) -> bool {
        matches!(self.kind, TokenKind::Global | TokenKind::Local) && self.text.as_bytes()[1].is_ascii_digit()
    }
}

pub(super) fn words(text: &str) -> Vec<Word<'_>> {
    tokens(text).map(|token| Word { kind: token.kind, text: &text[token.span.range()], span: token.span }).collect()
}

/// The part of `text` from the first of `words` to the last.
pub(super) fn text_of<'t>(text: &'t str, words: &[Word]) -> &'t str {
    words.first().zip(words.last()).map_or("", |(first, last)| &text[first.span.union(last.span).range()])
}

/// The items of a list, which ends with `words` or at a bracket that closes one before them.
pub(super) fn items<'w, 't>(words: &'w [Word<'t>]) -> Vec<&'w [Word<'t>]> {
    let (mut found, mut start, mut end, mut depth) = (Vec::new(), 0, words.len(), 0);
    for (place, word) in words.iter().enumerate() {
        depth += word.kind.nesting();
        if depth < 0 {
            end = place;
            break;
        }
        if depth == 0 && word.kind == TokenKind::Comma {
            found.push(&words[start..place]);
            start = place + 1;
        }
    }
    found.extend((start < end).then(|| &words[start..end]));
    found
}

/// How many of `words` the first one takes, with all that it encloses if it is a bracket.
pub(super) fn group_length(words: &[Word]) -> usize {
    let mut depth = 0;
    let closes = |word: &Word| {
        depth += word.kind.nesting();
        depth <= 0
    };
    words.iter().position(closes).map_or(words.len(), |last| last + 1)
}

/// The type that `words` start with, unless it is that of a function.
pub(super) fn leading_type<'w, 't>(words: &'w [Word<'t>]) -> &'w [Word<'t>] {
    let length = match words {
        [first, second, rest @ ..] if first.text == "ptr" && second.text == "addrspace" => 2 + group_length(rest),
        [first, rest @ ..] if first.text == "target" => 1 + group_length(rest),
        _ => group_length(words),
    };
    &words[..length + words[length..].iter().take_while(|word| word.kind == TokenKind::Star).count()]
}

/// `text` with other text in the place of some spans, which are in order.
pub(super) fn replaced(text: &str, edits: impl IntoIterator<Item = (Span, String)>) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, new) in edits {
        result.extend([&text[copied..span.start as usize], &new]);
        copied = span.end as usize;
    }
    result + &text[copied..]
}
