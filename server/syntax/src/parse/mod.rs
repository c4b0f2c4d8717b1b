//! A cursor over tokens, with one token of lookahead.
//!
//! Invariant: nothing here looks behind its starting offset, and [`Cursor::reach`] bounds how far ahead it has looked.
//! The incremental parser relies on both.

mod affine;
mod attributes;
mod conventions;
mod dialect;
mod elements;
mod locations;
mod recording;
mod types;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

pub use affine::AffineOperands;
pub use conventions::Conventions;
pub use recording::PartStart;

use crate::lexer::{LEXER_LOOKAHEAD, line_end};
use crate::{
    Interner, Lookalike, MAX_NESTING, Mention, MentionKind, Name, Part, PartKind, Span, Token, TokenKind, Type, lex,
    unescape,
};

pub type Parsed<T> = Result<T, Box<SyntaxError>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    Grammar,
    Limit,
    /// A word that we do not know, in a place where versions add words, and too far from ours to be a slip.
    OtherVersion,
}

pub struct Cursor<'a> {
    pub interner: &'a Interner,
    /// Every name read so far, in order. The owner drains it.
    pub mentions: Vec<Mention>,
    /// The parts noted so far, each after those inside it. The owner drains it.
    pub parts: Vec<Part>,
    is_recording: bool,
    text: &'a str,
    token: Token,
    previous_end: u32,
    reach: u32,
    depth: u32,
    /// `None` in most files, which keeps each token cheap.
    conventions: Option<&'a Conventions>,
    reads_pretty_locations: bool,
    /// Dumps repeat a few long types thousands of times.
    known_types: FxHashMap<&'a str, Type>,
}

/// A place to come back to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    token: Token,
    previous_end: u32,
    mentions: u32,
    parts: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(interner: &'a Interner, text: &'a str, offset: u32) -> Cursor<'a> {
        let token = lex(text, offset);
        Cursor {
            interner,
            mentions: Vec::new(),
            parts: Vec::new(),
            is_recording: false,
            text,
            token,
            previous_end: offset,
            reach: token.span.end,
            depth: 0,
            conventions: None,
            reads_pretty_locations: false,
            known_types: FxHashMap::default(),
        }
    }

    pub fn with_conventions(mut self, conventions: &'a Conventions) -> Cursor<'a> {
        if conventions.has_markers() || conventions.has_pretty_locations {
            self.conventions = Some(conventions);
            self.set_reads_pretty_locations(true);
        }
        self
    }

    pub fn reads_pretty_locations(&self) -> bool {
        self.reads_pretty_locations
    }

    /// Turns them off or on again, from the current token on. It stays off in a file that has none.
    pub fn set_reads_pretty_locations(&mut self, is_on: bool) {
        self.reads_pretty_locations =
            is_on && self.conventions.is_some_and(|conventions| conventions.has_pretty_locations);
        self.seek(self.previous_end);
    }

    /// The text from `offset` to the end of its line, but at most `limit` bytes. It counts as looked at.
    pub fn line_from(&mut self, offset: u32, limit: usize) -> &'a str {
        let rest = &self.text[offset as usize..];
        let length = line_end(&rest.as_bytes()[..rest.len().min(limit)], 0);
        self.reach = self.reach.max(offset + length as u32);
        &rest[..rest.floor_char_boundary(length)]
    }

    pub fn source(&self) -> &'a str {
        self.text
    }

    #[inline]
    pub fn token(&self) -> Token {
        self.token
    }

    #[inline]
    pub fn kind(&self) -> TokenKind {
        self.token.kind
    }

    #[inline]
    pub fn spelling(&self) -> &'a str {
        &self.text[self.token.span.range()]
    }

    /// Where the last consumed token ends.
    #[inline]
    pub fn previous_end(&self) -> u32 {
        self.previous_end
    }

    /// An offset past every byte that has been looked at. It exceeds the text's length once the end has been seen.
    pub fn reach(&self) -> u32 {
        self.reach + LEXER_LOOKAHEAD
    }

    /// The token that follows `token`, without moving.
    #[inline]
    pub fn after(&mut self, token: Token) -> Token {
        self.token_from(token.span.end)
    }

    #[inline]
    fn token_from(&mut self, offset: u32) -> Token {
        let mut token = lex(self.text, offset);
        self.reach = self.reach.max(token.span.end);
        if self.conventions.is_some() {
            token = self.by_conventions(offset, token);
            self.reach = self.reach.max(token.span.end);
        }
        token
    }

    #[inline]
    pub fn peek(&mut self) -> Token {
        self.after(self.token)
    }

    #[inline]
    pub fn bump(&mut self) -> Token {
        let token = self.token;
        if self.is_recording {
            self.record_token(token);
        }
        self.seek(token.span.end);
        token
    }

    /// Goes on as if a token had just ended at `offset`.
    #[inline]
    pub fn seek(&mut self, offset: u32) {
        self.previous_end = offset;
        self.token = self.token_from(offset);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let (mentions, parts) = (self.mentions.len() as u32, self.parts.len() as u32);
        Checkpoint { token: self.token, previous_end: self.previous_end, mentions, parts }
    }

    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        (self.token, self.previous_end) = (checkpoint.token, checkpoint.previous_end);
        self.mentions.truncate(checkpoint.mentions as usize);
        self.parts.truncate(checkpoint.parts as usize);
    }

    /// Runs `parse`, and goes back if it fails.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let checkpoint = self.checkpoint();
        parse(self).inspect_err(|_| self.rewind(checkpoint)).ok()
    }

    #[inline]
    pub fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    pub fn at_word(&self, word: &str) -> bool {
        self.at(TokenKind::Word) && self.spelling() == word
    }

    #[inline]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        self.at(kind).then(|| self.bump()).is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word).then(|| self.bump()).is_some()
    }

    /// Consumes a punctuation token.
    #[inline]
    pub fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(&format!("`{}`", kind.spelling().unwrap_or("?")))) }
    }

    pub fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Consumes a token of `kind`, which users know as `what`, and returns its text.
    #[inline]
    pub fn take(&mut self, kind: TokenKind, what: &str) -> Parsed<&'a str> {
        let text = self.spelling();
        if self.eat(kind) { Ok(text) } else { Err(self.expected(what)) }
    }

    /// The error for a missing `what`. If the line has ended, the fault is there and not at the next line's first token.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<SyntaxError> {
        let has_line_ended = self.token.starts_line && self.previous_end > 0;
        if let Some(error) = self.bad_token().filter(|_| !has_line_ended || self.at(TokenKind::UnclosedString)) {
            return error;
        }
        if has_line_ended {
            let last = self.text.floor_char_boundary(self.previous_end as usize - 1) as u32;
            return self.error(Span::new(last, self.previous_end), format!("expected {what} after this"));
        }
        let found = &self.spelling()[..self.spelling().floor_char_boundary(40)];
        let found: Cow<str> =
            if self.at(TokenKind::Stray) { found.escape_default().to_string().into() } else { found.into() };
        self.error(self.token.span, format!("expected {what}, found `{found}`"))
    }

    /// The error for the current token, if that is wrong wherever it stands.
    pub fn bad_token(&self) -> Option<Box<SyntaxError>> {
        let message = match self.kind() {
            TokenKind::UnclosedString => "this string has no closing quote".to_owned(),
            _ => Lookalike::of(self.text, self.token)?.to_string(),
        };
        Some(self.error(self.token.span, message))
    }

    #[cold]
    pub fn error(&self, span: Span, message: impl Into<String>) -> Box<SyntaxError> {
        Box::new(SyntaxError { kind: SyntaxErrorKind::Grammar, span, message: message.into() })
    }

    #[cold]
    fn too_deep(&self) -> Box<SyntaxError> {
        let message = format!("nesting is limited to {MAX_NESTING} levels");
        Box::new(SyntaxError { kind: SyntaxErrorKind::Limit, span: self.token.span, message })
    }

    /// The span from `start` to the end of the last consumed token.
    pub fn since(&self, start: u32) -> Span {
        Span::new(start, self.previous_end.max(start))
    }

    /// Parses `item, item, ...` up to and with `close`. The list may be empty.
    pub fn list_until(&mut self, close: TokenKind, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(TokenKind::Comma) {
                return Err(self.expected(&format!("`,` or `{}`", close.spelling().unwrap_or("?"))));
            }
        }
    }

    /// Parses a list in the brackets that `open` opens.
    pub fn list<T>(&mut self, open: TokenKind, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(open)?;
        let mut items = Vec::new();
        self.list_until(open.closer().unwrap_or(TokenKind::End), |cursor| item(cursor).map(|item| items.push(item)))?;
        Ok(items)
    }

    /// Consumes the current token, a sigil and a name, and records it.
    #[inline]
    pub fn mention(&mut self, kind: MentionKind) -> Name {
        let text = &self.spelling()[1..];
        let name = if text.starts_with('"') { self.interner.name(&unescape(text)) } else { self.interner.name(text) };
        self.mentions.push(Mention { kind, name, span: self.token.span });
        self.bump();
        name
    }

    /// A use of a value: `%name` or `%name#1`.
    pub fn operand(&mut self) -> Parsed<()> {
        if !self.at(TokenKind::ValueName) {
            return Err(self.expected("a value"));
        }
        let start = self.part_start();
        self.mention(MentionKind::OPERAND);
        if self.at(TokenKind::HashName)
            && let (Ok(number), Some(mention)) = (self.spelling()[1..].parse(), self.mentions.last_mut())
        {
            let Ok(suffix_bytes) = u16::try_from(self.token.span.end - mention.span.end) else {
                return Err(self.error(self.token.span, "this number is too far from its value's name"));
            };
            mention.kind = MentionKind::Operand { number, suffix_bytes };
            self.bump();
        }
        self.record(PartKind::Operand, start);
        Ok(())
    }

    /// An integer with an optional minus sign.
    pub fn integer(&mut self) -> Parsed<i64> {
        let start = self.token.span.start;
        let sign = if self.eat(TokenKind::Minus) { -1 } else { 1 };
        let value = crate::attributes::parse_integer(self.take(TokenKind::Integer, "an integer")?);
        value
            .and_then(|value| i64::try_from(sign * value).ok())
            .ok_or_else(|| self.error(self.since(start), "this integer does not fit in 64 bits"))
    }

    /// Every recursion passes through here, once for each level of brackets.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }
}
