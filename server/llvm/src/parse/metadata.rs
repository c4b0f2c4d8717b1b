//! Metadata, which is over half of a file with debug information. Nothing of a node is kept but the names in it, and most are
//! only skimmed.

use ir_analyzer_syntax::{Mention, MentionKind, Parsed, PartKind, Span, Type};

use super::Parser;
use crate::lexer::TokenKind;

/// These say something about an instruction's result, so two instructions that differ in them are not the same.
const ATTACHMENTS_ON_RESULTS: [&str; 7] =
    ["!range", "!nonnull", "!align", "!noundef", "!dereferenceable", "!dereferenceable_or_null", "!fpmath"];

impl Parser<'_> {
    /// `!17 = ...` or `!llvm.ident = ...`
    pub(super) fn metadata_definition(&mut self) -> Parsed<()> {
        let is_numbered = !self.eat(TokenKind::MetadataName);
        if is_numbered {
            self.metadata_number()?;
        }
        self.expect(TokenKind::Equal)?;
        self.eat_word("distinct");
        let kind = self.token.kind;
        match kind {
            TokenKind::MetadataName if is_numbered && !self.is_recording && self.skim_node() => Ok(()),
            TokenKind::MetadataName | TokenKind::Bang => self.metadata(&mut Vec::new()),
            _ => Err(self.expected("a node such as `!{...}`")),
        }
    }

    /// Passes over a node such as `!DILocation(...)` without lexing it, if it ends on its line and names nothing but other
    /// nodes. Of those it notes only the highest, if that comes later, which is enough to notice that a file is cut short.
    fn skim_node(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let (mut offset, mut depth, mut highest) = (self.token.span.end as usize, 0, None);
        if bytes.get(offset) != Some(&b'(') {
            return false;
        }
        loop {
            let Some(plain) = bytes[offset..].iter().position(|&byte| MATTERS_IN_NODE[usize::from(byte)]) else {
                return false;
            };
            offset += plain + 1;
            match bytes[offset - 1] {
                b'(' => depth += 1,
                b')' if depth == 1 => break,
                b')' => depth -= 1,
                b'"' => match memchr::memchr3(b'"', b'\n', b'\r', &bytes[offset..]) {
                    Some(length) if bytes[offset + length] == b'"' => offset += length + 1,
                    _ => return false,
                },
                b'!' => {
                    let start = offset as u32 - 1;
                    let mut number = 0u32;
                    while let Some(digit @ b'0'..=b'9') = bytes.get(offset) {
                        (number, offset) =
                            (number.saturating_mul(10).saturating_add(u32::from(digit - b'0')), offset + 1);
                    }
                    if offset as u32 > start + 1 {
                        highest = highest.max(Some((number, Span::new(start, offset as u32))));
                    }
                }
                _ => return false,
            }
        }
        let is_lower =
            |own: &Mention, number| matches!(own.kind, MentionKind::Metadata { number: own } if own < number);
        let highest = highest.filter(|&(number, _)| self.mentions.last().is_some_and(|own| is_lower(own, number)));
        let name = self.common.no_name;
        self.mentions.extend(highest.map(|(number, span)| Mention {
            kind: MentionKind::Metadata { number },
            name,
            span,
        }));
        self.jump_to(offset as u32);
        true
    }

    #[inline]
    fn metadata_number(&mut self) -> Parsed<()> {
        let Ok(number) = self.token_text()[1..].parse() else {
            return Err(self.error(self.token.span, "this number is too large"));
        };
        self.mentions.push(Mention {
            kind: MentionKind::Metadata { number },
            name: self.common.no_name,
            span: self.token.span,
        });
        self.advance();
        Ok(())
    }

    /// A reference, a string, a node or a value. The types of the local values in it go to `locals`.
    #[inline]
    pub(super) fn metadata(&mut self, locals: &mut Vec<Type>) -> Parsed<()> {
        if self.at(TokenKind::MetadataNumber) && !self.at_definition() {
            return self.metadata_number();
        }
        self.nested(|parser| parser.written_out_metadata(locals))
    }

    fn written_out_metadata(&mut self, locals: &mut Vec<Type>) -> Parsed<()> {
        self.eat_word("distinct");
        if self.eat(TokenKind::Bang) {
            if self.eat(TokenKind::String) {
                return Ok(());
            }
            self.expect(TokenKind::LBrace)?;
            return self.list_until(TokenKind::RBrace, |parser| parser.metadata(locals));
        }
        if self.at(TokenKind::MetadataName) && !self.at_definition() {
            self.advance();
            self.expect(TokenKind::LParen)?;
            return self.list_until(TokenKind::RParen, |parser| parser.field(locals));
        }
        if self.eat_word("null") {
            return Ok(());
        }
        let ty = self.value_type()?;
        if !self.at(TokenKind::Local) {
            let kept = self.parts.len();
            self.whole_constant(ty)?;
            self.parts.truncate(if self.is_recording { usize::MAX } else { kept });
            return Ok(());
        }
        locals.push(ty);
        self.value(ty)
    }

    /// `name: value` or only a value. Which fields a node has differs among versions, so that is not checked.
    fn field(&mut self, locals: &mut Vec<Type>) -> Parsed<()> {
        self.eat(TokenKind::Label);
        if self.eat(TokenKind::LBrace) {
            return self.list_until(TokenKind::RBrace, |parser| parser.metadata(locals));
        }
        let is_plain = |parser: &Self| match parser.token.kind {
            TokenKind::Word => !super::types::is_type_word(parser.word()) && parser.word() != "distinct",
            kind => matches!(kind, TokenKind::Integer | TokenKind::String | TokenKind::Float),
        };
        if !is_plain(self) {
            return self.metadata(locals);
        }
        self.advance();
        while self.eat(TokenKind::Bar) {
            if !is_plain(self) {
                return Err(self.expected("a flag"));
            }
            self.advance();
        }
        Ok(())
    }

    /// `!dbg !17`, without any comma before it.
    #[inline]
    pub(super) fn attachment(&mut self) -> Parsed<()> {
        let (start, key) = (self.part_start(), self.token_text());
        self.advance();
        let node = self.part_start();
        if !matches!(self.token.kind, TokenKind::MetadataNumber | TokenKind::MetadataName | TokenKind::Bang) {
            return Err(self.expected("a node such as `!0`"));
        }
        self.metadata(&mut Vec::new())?;
        if self.is_recording {
            self.record(PartKind::Entry(self.interner.name(key)), start);
        }
        if key != "!dbg" && ATTACHMENTS_ON_RESULTS.contains(&key) {
            self.set_attribute(key, self.interner.string_attr(&self.text[self.since(node).range()]));
        }
        Ok(())
    }

    /// `^0 = gv: (...)`, of the index for link-time optimization.
    pub(super) fn summary_entry(&mut self) -> Parsed<()> {
        self.advance();
        self.expect(TokenKind::Equal)?;
        if !self.eat(TokenKind::Label) {
            return Err(self.expected("a kind of entry, such as `gv:`"));
        }
        if self.eat(TokenKind::Integer) { Ok(()) } else { self.skip_brackets() }
    }
}

/// The bytes at which skimming a node stops to look.
static MATTERS_IN_NODE: [bool; 256] = {
    let (mut table, mut rest) = ([false; 256], b"()\"!%@;/\n\r".as_slice());
    while let [byte, others @ ..] = rest {
        (table[*byte as usize], rest) = (true, others);
    }
    table
};
