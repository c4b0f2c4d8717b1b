//! What a logger puts before each line, with the parts that vary left open, and how to blank it.

use std::borrow::Cow;

use ir_analyzer_syntax::{Span, colour_code_length};

use crate::seam::BLANKED_BYTE;

/// How much of a line is looked at. A prefix must end within it.
pub const HEAD_BYTES: usize = 512;
/// Each line is tried against each pattern.
const MAX_PATTERNS: usize = 32;

/// The fields of a prefix. Spaces and colour codes are none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern(Vec<Field>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Literal(String),
    AnyWord,
    /// A time, a line number or an id.
    WordWithDigit,
}

/// The patterns that a file's lines have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prefixes(Vec<Pattern>);

impl Pattern {
    /// `None` if `prefix` is empty, or may be IR itself.
    pub fn of(prefix: &str) -> Option<Pattern> {
        let texts: Vec<&str> = fields(prefix).map(|(text, _)| text).collect();
        let last_mark = texts.iter().rposition(|text| !is_word(text));
        let is_operation = |word: &str| word == "return" || word.starts_with(char::is_lowercase) && word.contains('.');
        if last_mark.is_none() && is_operation(texts.first()?) {
            return None;
        }
        let field = |(index, text): (usize, &&str)| match text {
            _ if !is_word(text) => Field::Literal(text.to_string()),
            // The mark after it tells it from the first word of the IR.
            _ if Some(index) < last_mark => Field::AnyWord,
            _ if has_digit(text) => Field::WordWithDigit,
            _ => Field::Literal(text.to_string()),
        };
        Some(Pattern(texts.iter().enumerate().map(field).collect()))
    }

    /// Where the prefix ends, if `line` has it.
    pub fn length_in(&self, line: &str) -> Option<usize> {
        let mut found = fields(head(line));
        self.0.iter().try_fold(0, |_, field| {
            let (text, end) = found.next()?;
            let fits = match field {
                Field::Literal(literal) => text == literal,
                Field::AnyWord => is_word(text),
                Field::WordWithDigit => has_digit(text),
            };
            fits.then_some(end)
        })
    }
}

impl Prefixes {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> Prefixes {
        Prefixes(patterns.take(MAX_PATTERNS).cloned().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `text`, which starts a line, with as many blank bytes in the place of each prefix. They do not count as
    /// indentation, so prefixes of different widths leave the IR aligned.
    pub fn blank<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.is_empty() {
            return text.into();
        }
        let mut bytes = text.as_bytes().to_vec();
        for span in lines(text) {
            let line = &text[span.range()];
            // One logger may pass on the lines of another.
            let length = self.0.iter().filter_map(|pattern| pattern.length_in(line)).max();
            bytes[span.range()][..length.unwrap_or(0)].fill(BLANKED_BYTE);
        }
        String::from_utf8(bytes).expect("a prefix ends between characters").into()
    }
}

/// The words and marks of `line` up to any comment, each with its end.
fn fields(line: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &line[start..];
            match rest.chars().next().filter(|_| !rest.starts_with("//"))? {
                blank @ (' ' | '\t' | '\0' | '\u{feff}') => start += blank.len_utf8(),
                '\x1b' if let Some(length) = colour_code_length(rest.as_bytes()) => start += length,
                first => {
                    let word = rest.find(|character| !is_word_character(character)).unwrap_or(rest.len());
                    let length = word.max(first.len_utf8());
                    start += length;
                    return Some((&rest[..length], start));
                }
            }
        }
    })
}

/// Dates, paths and the names of services are single words.
fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '-' | '/')
}

fn is_word(field: &str) -> bool {
    field.starts_with(is_word_character)
}

fn has_digit(field: &str) -> bool {
    field.bytes().any(|byte| byte.is_ascii_digit())
}

/// Without their breaks. `\r\n` gives an empty line more.
pub fn lines(text: &str) -> impl Iterator<Item = Span> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| Some(Span::new(std::mem::replace(start, end + 1) as u32, end as u32)))
}

pub fn head(line: &str) -> &str {
    &line[..line.floor_char_boundary(HEAD_BYTES)]
}
