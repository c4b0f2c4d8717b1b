//! IR text: that of the project's tests, damaged a token or a line at a time.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;

use fastrand::Rng;
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::Span;
use syn::buffer::{Cursor, TokenBuffer};

use crate::CRATES;

pub const MAX_BYTES: usize = 4096;

/// What it takes to read and to damage the text of one language.
pub struct Grammar {
    pub parse: fn(&str) -> Document,
    pub tokens: fn(&str) -> Vec<Token>,
    /// Two kinds of token.
    pub value_name: u8,
    pub integer: u8,
    /// What to put in the place of an integer, and what to put anywhere.
    pub numbers: &'static [&'static str],
    pub pieces: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: u8,
    pub span: Span,
}

/// Every string in the project's Rust source that `is_wanted`.
pub fn seeds(is_wanted: fn(&str) -> bool) -> Vec<String> {
    let mut found = BTreeSet::new();
    for entry in ignore::Walk::new(CRATES).flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(entry.path()).expect("the source is readable");
            strings(TokenBuffer::new2(source.parse().expect("the source is Rust")).begin(), &mut found);
        }
    }
    found.into_iter().filter(|text| is_wanted(text) && text.len() <= MAX_BYTES).collect()
}

fn strings(mut cursor: Cursor, found: &mut BTreeSet<String>) {
    while let Some((_, next)) = cursor.token_tree() {
        if let Some((inside, ..)) = cursor.any_group() {
            strings(inside, found);
        } else if let Some(syn::Lit::Str(string)) = cursor.literal().map(|(literal, _)| syn::Lit::new(literal)) {
            found.insert(string.value().replace("$0", ""));
        }
        cursor = next;
    }
}

impl Grammar {
    pub fn mutate(&self, text: &str, donor: &str, rng: &mut Rng) -> String {
        let (range, replacement) = self.edit(text, donor, rng);
        [&text[..range.start], &replacement, &text[range.end..]].concat()
    }

    /// A range of `text`, and what to put there. Many of these edits leave valid text valid, so that the analyses get to run.
    pub fn edit(&self, text: &str, donor: &str, rng: &mut Rng) -> (Range<usize>, String) {
        let source = if rng.bool() { text } else { donor };
        let [own, others] = [text, source].map(self.tokens);
        let at = text.floor_char_boundary(rng.usize(..=text.len()));
        let line = line_start(text, at);
        let mut planned = || -> Option<(Range<usize>, &str)> {
            let token = *rng.choice(&own)?;
            Some(match rng.u8(..12) {
                0..=3 => (token.span.range(), &source[of_kind(&others, token.kind, rng)?]),
                4 => (of_kind(&own, self.value_name, rng)?, &text[of_kind(&own, self.value_name, rng)?]),
                5 => (of_kind(&own, self.integer, rng)?, rng.choice(self.numbers)?),
                6 => (run(&own, rng)?, ""),
                7 => (run(&own, rng)?, &source[run(&others, rng)?]),
                8 => (lines(text, rng), ""),
                9 => (line..line, &source[lines(source, rng)]),
                10 => (token.span.range().end..token.span.range().end, rng.choice(self.pieces)?),
                _ => return None,
            })
        };
        let (range, replacement) = planned().unwrap_or_else(|| (at..at, self.pieces[rng.usize(..self.pieces.len())]));
        (range, replacement.to_owned())
    }
}

fn of_kind(tokens: &[Token], kind: u8, rng: &mut Rng) -> Option<Range<usize>> {
    let fitting: Vec<_> = tokens.iter().filter(|token| token.kind == kind).collect();
    rng.choice(fitting).map(|token| token.span.range())
}

fn run(tokens: &[Token], rng: &mut Rng) -> Option<Range<usize>> {
    let first = rng.choice(0..tokens.len())?;
    let last = (first + rng.usize(..4)).min(tokens.len() - 1);
    Some(tokens[first].span.union(tokens[last].span).range())
}

fn lines(text: &str, rng: &mut Rng) -> Range<usize> {
    let start = line_start(text, text.floor_char_boundary(rng.usize(..=text.len())));
    let count = [1, 1, 1, 2, 5][rng.usize(..5)];
    start..start + text[start..].split_inclusive('\n').take(count).map(str::len).sum::<usize>()
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}
