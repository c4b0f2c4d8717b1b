//! Steps through the tokens, and notes names, parts and errors.

use std::hash::BuildHasher;

use ir_analyzer_dialects::format::Group;
use ir_analyzer_ir::formats::LLVM_HEADER_START_BYTES;
use ir_analyzer_ir::seam::Item;
use ir_analyzer_syntax::{
    Attr, Lookalike, MAX_NESTING, Mention, MentionKind, Name, Parsed, Part, PartKind, Span, SyntaxError,
    SyntaxErrorKind, Type, bare_llvm_name, unescape_llvm,
};
use rustc_hash::FxBuildHasher;

use super::Parser;
use crate::lexer::{MAX_MULTILINE_BYTES, Token, TokenKind, lex};

/// Of a token in a message.
const MAX_SHOWN_BYTES: usize = 40;

/// Where a part starts.
#[derive(Clone, Copy)]
pub(super) struct PartStart {
    pub start: u32,
    pub previous_end: u32,
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn word(&self) -> &'a str {
        if self.at(TokenKind::Word) { self.token_text() } else { "" }
    }

    #[inline]
    pub(super) fn token_text(&self) -> &'a str {
        &self.text[self.token.span.range()]
    }

    #[inline]
    pub(super) fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    pub(super) fn advance(&mut self) {
        if self.is_recording {
            self.record_token();
        }
        self.jump_to(self.token.span.end);
    }

    /// Goes on as if the last token had ended at `offset`.
    #[inline]
    pub(super) fn jump_to(&mut self, offset: u32) {
        self.previous_end = offset;
        self.token = self.lex_from(offset);
    }

    #[inline]
    fn lex_from(&mut self, offset: u32) -> Token {
        let token = lex(self.text, offset);
        if matches!(token.kind, TokenKind::UnclosedString | TokenKind::Stray) {
            // The lexer has searched for the end of a string or a comment.
            let searched = (token.span.start as usize + MAX_MULTILINE_BYTES).min(self.text.len()) as u32;
            self.furthest = self.furthest.max(searched);
        } else if token.kind == TokenKind::Star {
            // It has looked whether a header starts here.
            let looked = (token.span.start as usize + LLVM_HEADER_START_BYTES).min(self.text.len()) as u32;
            self.furthest = self.furthest.max(looked);
        }
        token
    }

    pub(super) fn token_after(&mut self, token: Token) -> Token {
        let next = self.lex_from(token.span.end);
        self.furthest = self.furthest.max(next.span.end);
        next
    }

    pub(super) fn peek(&mut self) -> Token {
        self.token_after(self.token)
    }

    #[inline]
    pub(super) fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(TokenKind::Word)
    }

    /// Takes the current word if it is one of `words`.
    pub(super) fn eat_one_of(&mut self, words: &[&str]) -> Option<&'a str> {
        let word = self.word();
        (words.contains(&word) && self.eat(TokenKind::Word)).then_some(word)
    }

    /// Takes a comma, unless an attachment follows it.
    #[inline]
    pub(super) fn eat_list_comma(&mut self) -> bool {
        self.at(TokenKind::Comma) && self.peek().kind != TokenKind::MetadataName && self.eat(TokenKind::Comma)
    }

    #[inline]
    pub(super) fn expect(&mut self, mark: TokenKind) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{}`", mark.spelling().unwrap_or_default()))) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Items with commas between them, up to and with `closer`.
    #[inline]
    pub(super) fn list_until(
        &mut self,
        closer: TokenKind,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        if self.eat(closer) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(closer) {
                return Ok(());
            }
            if !self.eat(TokenKind::Comma) {
                return Err(self.expected(&format!("`,` or `{}`", closer.spelling().unwrap_or_default())));
            }
        }
    }

    pub(super) fn number(&mut self) -> Parsed<u64> {
        let Ok(number) = self.token_text().parse() else { return Err(self.expected("a number")) };
        self.advance();
        Ok(number)
    }

    /// The text between the quotes, with its escapes.
    pub(super) fn raw_string(&mut self) -> Parsed<&'a str> {
        let text = self.token_text();
        if self.eat(TokenKind::String) { Ok(&text[1..text.len() - 1]) } else { Err(self.expected("a string")) }
    }

    pub(super) fn string(&mut self) -> Parsed<Attr> {
        let raw = self.raw_string()?;
        if !raw.contains('\\') {
            return Ok(self.interner.string_attr(raw));
        }
        Ok(self.interner.string_attr(&String::from_utf8_lossy(&unescape_llvm(raw))))
    }

    /// Takes the current token, which is a name with a sigil.
    #[inline]
    pub(super) fn mention(&mut self, kind: MentionKind) -> Name {
        let name = self.interner.name(&bare_llvm_name(&self.token_text()[1..]));
        self.mentions.push(Mention { kind, name, span: self.token.span });
        self.advance();
        name
    }

    #[inline]
    pub(super) fn set_attribute(&mut self, name: &str, value: Attr) {
        self.items.push(Item::Named(self.interner.name(name), value));
    }

    pub(super) fn set_keyword(&mut self, name: &str, keyword: &str) {
        self.set_attribute(name, self.interner.keyword_attr(keyword));
    }

    /// Takes `word` if it is there, and then sets the attribute `name`.
    #[inline]
    pub(super) fn eat_flag(&mut self, word: &str, name: &str) {
        if self.eat_word(word) {
            self.set_attribute(name, Attr::UNIT);
        }
    }

    #[inline]
    pub(super) fn set_result(&mut self, ty: Type) {
        self.items.push(Item::Type(Group::Result(0), ty));
    }

    /// Runs `parse` one level deeper.
    #[inline]
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            let message = format!("nesting is limited to {MAX_NESTING} levels");
            return Err(Box::new(SyntaxError { kind: SyntaxErrorKind::Limit, span: self.token.span, message }));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    #[inline]
    pub(super) fn part_start(&self) -> PartStart {
        PartStart { start: self.token.span.start, previous_end: self.previous_end }
    }

    /// The text that was read since `start`.
    #[inline]
    pub(super) fn since(&self, start: PartStart) -> Span {
        Span::new(start.start, self.previous_end.max(start.start))
    }

    /// In recording mode, notes the text that was read since `start`, if there is any.
    #[inline]
    pub(super) fn record(&mut self, kind: PartKind, start: PartStart) {
        if self.is_recording && self.previous_end > start.start {
            self.parts.push(Part { kind, span: self.since(start), previous_end: start.previous_end });
        }
    }

    #[cold]
    fn record_token(&mut self) {
        let kind = match self.token.kind {
            TokenKind::Comma => PartKind::Comma,
            kind if kind.spelling().is_some() => PartKind::Mark,
            _ => PartKind::Word,
        };
        self.parts.push(Part { kind, span: self.token.span, previous_end: self.previous_end });
    }

    /// The error for a current token that is not `what`.
    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Box<SyntaxError> {
        let text = self.token_text();
        if self.at(TokenKind::UnclosedString) {
            return self.error(self.token.span, "this string lacks its closing `\"`");
        }
        if let Some(lookalike) = text.chars().next().and_then(Lookalike::of_character) {
            return self.error(self.token.span, lookalike.to_string());
        }
        let is_cut_short = self.at(TokenKind::End) || self.token.starts_line && self.at_statement();
        if is_cut_short && self.previous_end > self.statement_start {
            let last = self.text.floor_char_boundary(self.previous_end as usize - 1) as u32;
            return self.error(Span::new(last, self.previous_end), format!("expected {what} after this"));
        }
        let shown = &text[..text.floor_char_boundary(MAX_SHOWN_BYTES)];
        let error = self.error(self.token.span, format!("expected {what}, but found `{shown}`"));
        self.failed_step = Some(FxBuildHasher.hash_one((what, self.token.kind as u8, self.word())) as u32);
        error
    }

    #[cold]
    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) -> Box<SyntaxError> {
        self.failed_step = None;
        Box::new(SyntaxError { kind: SyntaxErrorKind::Grammar, span, message: message.into() })
    }
}
