//! MLIR text: that of the project's tests, damaged a token or a line at a time.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;

use fastrand::Rng;
use ir_analyzer_syntax::{Token, TokenKind, tokens};
use syn::buffer::{Cursor, TokenBuffer};

use crate::{CRATES, Inputs};

pub const INPUTS: Inputs = Inputs { seeds, mutate, max_bytes: 4096 };

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "2", "31", "32", "64", "255", "-128", "2147483647", "4294967295", "4294967296", "9223372036854775807",
    "-9223372036854775808", "18446744073709551616", "0x7FC00000", "-0.0", "1.0e+400", "?",
];
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "{", "}", "(", ")", "<", ">", "[", "]", ",", ":", "=", "->", "\"", "\\", "\n", "\r\n", "\r", "\t", "é", "😀", "\u{feff}", "#1", ":2",
    "i0", "i1", "i129", "ui8", "index", "f16", "tensor<0xi32>", "tensor<*xf32>", "vector<[4]xi1>", "memref<?x?xf32>", "!lost", " loc(unknown)",
    " // note\n", "\n// -----\n", "\n// -----// IR Dump After X //----- //\n", "\n// expected-error@+1 {{x}}\n", "{-#", "#-}", "\x1b[1m",
];

/// Every string in the project's Rust source that looks like MLIR.
fn seeds() -> Vec<String> {
    let mut found = BTreeSet::new();
    for entry in ignore::Walk::new(CRATES).flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(entry.path()).expect("the source is readable");
            strings(TokenBuffer::new2(source.parse().expect("the source is Rust")).begin(), &mut found);
        }
    }
    found.into_iter().filter(|text| text.contains(['%', '<']) && text.len() <= INPUTS.max_bytes).collect()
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

fn mutate(text: &str, donor: &str, rng: &mut Rng) -> String {
    let (range, replacement) = edit(text, donor, rng);
    [&text[..range.start], &replacement, &text[range.end..]].concat()
}

/// A range of `text`, and what to put there. Many of these edits leave valid text valid, so that the analyses get to run.
pub fn edit(text: &str, donor: &str, rng: &mut Rng) -> (Range<usize>, String) {
    let source = if rng.bool() { text } else { donor };
    let (own, others): (Vec<Token>, Vec<Token>) = (tokens(text).collect(), tokens(source).collect());
    let at = text.floor_char_boundary(rng.usize(..=text.len()));
    let line = line_start(text, at);
    let mut planned = || -> Option<(Range<usize>, &str)> {
        let token = *rng.choice(&own)?;
        Some(match rng.u8(..12) {
            0..=3 => (token.span.range(), &source[of_kind(&others, token.kind, rng)?]),
            4 => (of_kind(&own, TokenKind::ValueName, rng)?, &text[of_kind(&own, TokenKind::ValueName, rng)?]),
            5 => (of_kind(&own, TokenKind::Integer, rng)?, rng.choice(NUMBERS)?),
            6 => (run(&own, rng)?, ""),
            7 => (run(&own, rng)?, &source[run(&others, rng)?]),
            8 => (lines(text, rng), ""),
            9 => (line..line, &source[lines(source, rng)]),
            10 => (token.span.range().end..token.span.range().end, rng.choice(PIECES)?),
            _ => return None,
        })
    };
    let (range, replacement) = planned().unwrap_or_else(|| (at..at, PIECES[rng.usize(..PIECES.len())]));
    (range, replacement.to_owned())
}

fn of_kind(tokens: &[Token], kind: TokenKind, rng: &mut Rng) -> Option<Range<usize>> {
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
