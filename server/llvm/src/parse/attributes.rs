//! The attributes of functions, calls, parameters and results.

use ir_analyzer_ir::seam::{Fault, Mismatch};
use ir_analyzer_syntax::{AliasTarget, Attr, AttrData, MentionKind, Parsed, PartKind, SyntaxErrorKind};

use super::types::is_type_word;
use super::{Parser, keywords};
use crate::lexer::TokenKind;

impl<'a> Parser<'a> {
    /// Those of a parameter, as one keyword that holds their text. `None` if there are none.
    #[inline]
    pub(super) fn value_attributes(&mut self) -> Parsed<Option<Attr>> {
        if !matches!(self.token.kind, TokenKind::Word | TokenKind::String) {
            return Ok(None);
        }
        let start = self.part_start();
        loop {
            if self.at(TokenKind::String) {
                self.string_attribute()?;
            } else if keywords::is_attribute(self.word()) || self.at_unknown_value_attribute() {
                self.word_attribute()?;
            } else {
                break;
            }
        }
        let span = self.since(start);
        let text = (!span.is_empty()).then(|| self.interner.keyword_attr(&self.text[span.range()]));
        text.inspect(|&text| self.record(PartKind::Attribute(text), start));
        Ok(text)
    }

    /// A type or a value follows the last attribute, so a word that we do not know is one if a name or a word comes after it.
    fn at_unknown_value_attribute(&mut self) -> bool {
        const VALUES: [&str; 12] = [
            "true",
            "false",
            "null",
            "undef",
            "poison",
            "zeroinitializer",
            "none",
            "c",
            "splat",
            "blockaddress",
            "no_cfi",
            "addrspace",
        ];
        let word = self.word();
        let is_known = is_type_word(word) || VALUES.contains(&word) || word == "dso_local_equivalent";
        if word.is_empty() || is_known || keywords::is_expression(word) || self.at_statement() {
            return false;
        }
        let next = self.peek();
        let may_end_parameter = matches!(next.kind, TokenKind::Comma | TokenKind::RParen) && !word.contains("0x");
        !next.starts_line
            && !matches!(word, "inf" | "nan" | "qnan" | "snan")
            && (may_end_parameter || next.kind.spelling().is_none() || next.kind.nesting() > 0)
    }

    /// Sets `arg_attrs`, unless no argument has any.
    pub(super) fn set_argument_attributes(&mut self, each: &[Option<Attr>]) {
        if each.iter().any(Option::is_some) {
            let members = each.iter().map(|it| it.unwrap_or_else(|| self.interner.keyword_attr(""))).collect();
            self.set_attribute("arg_attrs", self.interner.intern_attr(AttrData::Array(members)));
        }
    }

    /// Those of a function or a call, up to a word that `ends` them. They become the array `passthrough`.
    #[inline]
    pub(super) fn function_attributes(&mut self, ends: &[&str]) -> Parsed<()> {
        let start = self.part_start();
        let entries = self.attribute_entries(ends)?;
        if !entries.is_empty() {
            self.record(PartKind::Attributes, start);
            self.set_attribute("passthrough", self.interner.intern_attr(AttrData::Array(entries.into())));
        }
        Ok(())
    }

    /// What follows the name in `attributes #0 = { ... }`.
    pub(super) fn attribute_group(&mut self) -> Parsed<AliasTarget> {
        self.expect(TokenKind::Equal)?;
        self.expect(TokenKind::LBrace)?;
        let entries = self.attribute_entries(&[])?;
        self.expect(TokenKind::RBrace)?;
        Ok(AliasTarget::Attr(self.interner.intern_attr(AttrData::Array(entries.into()))))
    }

    fn attribute_entries(&mut self, ends: &[&str]) -> Parsed<Vec<Attr>> {
        let mut entries = Vec::new();
        loop {
            let kind = self.token.kind;
            let (key, value) = match kind {
                TokenKind::Group => {
                    let name = self.mention(MentionKind::AttributeAlias { is_certain: true });
                    entries.push(self.interner.intern_attr(AttrData::Alias(name)));
                    continue;
                }
                TokenKind::String => self.string_attribute()?,
                TokenKind::Word if self.at_function_attribute(ends) => {
                    let (word, argument) = self.word_attribute()?;
                    (self.interner.string_attr(word), argument.map(|text| self.interner.string_attr(text)))
                }
                _ => return Ok(entries),
            };
            entries.push(value.map_or(key, |value| self.interner.intern_attr(AttrData::Array([key, value].into()))));
        }
    }

    fn at_function_attribute(&mut self, ends: &[&str]) -> bool {
        let word = self.word();
        let may_be_unknown = !self.token.starts_line && !keywords::is_instruction(word) && !is_type_word(word);
        !ends.contains(&word)
            && (keywords::is_attribute(word) || may_be_unknown && !keywords::starts_module_statement(word))
    }

    fn string_attribute(&mut self) -> Parsed<(Attr, Option<Attr>)> {
        let key = self.string()?;
        Ok((key, if self.eat(TokenKind::Equal) { Some(self.string()?) } else { None }))
    }

    /// Its name, and the text of its argument.
    fn word_attribute(&mut self) -> Parsed<(&'a str, Option<&'a str>)> {
        let word = self.word();
        if !keywords::is_attribute(word) {
            self.note_unknown_attribute();
        }
        self.advance();
        let start = self.part_start();
        if !self.at(TokenKind::LParen) {
            if self.eat(TokenKind::Equal) || word == "align" {
                let digits = self.token_text();
                return self.alignment().map(|_| (word, Some(digits)));
            }
            return match word {
                "dereferenceable" | "dereferenceable_or_null" | "captures" | "memory" | "range" => {
                    Err(self.expected("`(`"))
                }
                _ => Ok((word, None)),
            };
        }
        if matches!(word, "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype") {
            self.advance();
            self.ty()?;
            self.expect(TokenKind::RParen)?;
        } else {
            self.skip_brackets()?;
        }
        Ok((word, Some(&self.text[start.start as usize + 1..self.previous_end as usize - 1])))
    }

    pub(super) fn alignment(&mut self) -> Parsed<u64> {
        let span = self.token.span;
        let bytes = self.number()?;
        // Older versions take 0 for the usual alignment.
        if bytes == 0 || bytes.is_power_of_two() {
            Ok(bytes)
        } else {
            Err(self.error(span, "an alignment is a power of two"))
        }
    }

    /// The statement is read on, and keeps the attribute as one that may mean anything.
    #[cold]
    fn note_unknown_attribute(&mut self) {
        let word = self.word();
        let meant = keywords::meant(word, keywords::ATTRIBUTES.iter().chain(&keywords::LINKAGES));
        let advice = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        let mut error = *self.error(self.token.span, format!("`{word}` is not a known attribute{advice}"));
        if meant.is_none() {
            error.kind = SyntaxErrorKind::OtherVersion;
        }
        let row = self.rows.len() as u32;
        if self.faults.last().is_none_or(|&(last, _)| last != row) {
            let mismatch = Some(Mismatch { kind: self.context.kind_named(word), step: Some(0) });
            self.faults.push((row, Fault { error, mismatch }));
        }
    }

    /// Passes over the bracket that opens here, and all that is in it.
    pub(super) fn skip_brackets(&mut self) -> Parsed<()> {
        self.expect(TokenKind::LParen)?;
        let mut depth = 1;
        while depth > 0 {
            let is_unreadable =
                matches!(self.token.kind, TokenKind::End | TokenKind::Stray | TokenKind::UnclosedString);
            if is_unreadable || self.token.starts_line && self.at_statement() && !self.at(TokenKind::Label) {
                return Err(self.expected("`)`"));
            }
            depth += self.token.kind.nesting();
            self.advance();
        }
        Ok(())
    }
}
