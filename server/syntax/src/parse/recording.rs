//! Notes where the parts of the text lie.
//!
//! Every parse keeps the few sorts of part that features need for a whole file. The rest are noted only in recording mode, in
//! which a statement is read again when a feature asks about it.

use super::Cursor;
use crate::{MAX_LITERAL_BYTES, Part, PartKind, Token, TokenKind, lex, pair_brackets};

/// Where a part starts.
#[derive(Clone, Copy)]
pub struct PartStart {
    start: u32,
    previous_end: u32,
}

impl Cursor<'_> {
    pub fn recording(mut self) -> Self {
        self.is_recording = true;
        self
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    #[inline]
    pub fn part_start(&self) -> PartStart {
        PartStart { start: self.token.span.start, previous_end: self.previous_end }
    }

    /// In recording mode, notes the text that was read since `start`, if there is any.
    #[inline]
    pub fn record(&mut self, kind: PartKind, start: PartStart) {
        if self.is_recording && self.previous_end > start.start {
            self.keep(kind, start);
        }
    }

    /// Like [`Cursor::record`], but in any mode. Outside recording mode it replaces the parts inside it, so none overlap.
    pub fn keep(&mut self, kind: PartKind, PartStart { start, previous_end }: PartStart) {
        while !self.is_recording && self.parts.pop_if(|inner| inner.span.start >= start).is_some() {}
        self.parts.push(Part { kind, span: self.since(start), previous_end });
    }

    /// Notes `token`, which is about to be consumed.
    #[cold]
    pub(super) fn record_token(&mut self, token: Token) {
        let kind = match token.kind {
            TokenKind::Comma => PartKind::Comma,
            TokenKind::Arrow => PartKind::Arrow,
            kind if kind.spelling().is_some() => PartKind::Mark,
            _ => PartKind::Word,
        };
        self.parts.push(Part { kind, span: token.span, previous_end: self.previous_end });
    }

    /// Notes the type that starts here inside a dialect's type or attribute, if there is one.
    #[cold]
    pub(super) fn record_embedded_type(&mut self) {
        // Each level of nesting reads its text once more.
        if self.text.len() > MAX_LITERAL_BYTES || self.at(TokenKind::LParen) || self.at_word("none") {
            return;
        }
        let mut inner = Cursor::new(self.interner, self.text, self.token.span.start);
        // `index` is also a common key.
        if let Some(ty) = inner.ty().ok().filter(|_| !inner.at(TokenKind::Equal)) {
            let span = inner.since(self.token.span.start);
            self.parts.push(Part { kind: PartKind::Type(ty), span, previous_end: self.previous_end });
        }
    }

    /// Runs `parse` without recording if the text is long, since a constant may have millions of elements.
    pub(super) fn unrecorded_if_long<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let was_recording = self.is_recording;
        self.is_recording &= self.text.len() <= MAX_LITERAL_BYTES;
        let parsed = parse(self);
        self.is_recording = was_recording;
        parsed
    }

    /// All that was recorded, with the brackets paired and their items told apart.
    pub fn into_parts(self) -> Vec<Part> {
        pair_brackets(self.text, self.parts, |offset| lex(self.text, offset).span.start)
    }
}
