//! The header of a function.

use ir_analyzer_dialects::Form;
use ir_analyzer_ir::seam::{Item, RowKind, VARIADIC};
use ir_analyzer_syntax::{Attr, AttrData, Binding, Mention, MentionKind, Name, Parsed, PartKind, Type};

use super::statement::FUNCTION;
use super::{Parser, keywords};
use crate::lexer::TokenKind;

/// What may follow the attributes.
const CLAUSES: [&str; 9] =
    ["section", "partition", "comdat", "align", "prefalign", "gc", "prefix", "prologue", "personality"];

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Parsed<RowKind> {
        let (keyword, is_definition) = (self.token.span.minus(self.token.span.start), self.word() == "define");
        self.advance();
        while !is_definition && self.at(TokenKind::MetadataName) {
            self.attachment()?;
        }
        self.linkage_and_visibility();
        self.calling_convention()?;
        let result = self.result_with_attributes()?;
        let name = self.own_symbol()?;
        let inputs = self.parameters(is_definition)?;
        let results = if result == self.common.void { &[][..] } else { &[result] };
        let ty = self.interner.function_type(&inputs, results);
        self.set_attribute("function_type", self.interner.intern_attr(AttrData::Type(ty)));
        self.unnamed_address();
        self.pointer_in_space()?;
        self.function_clauses(name)?;
        if is_definition {
            while self.at(TokenKind::MetadataName) && !self.at_definition() {
                self.attachment()?;
            }
            self.expect(TokenKind::LBrace)?;
            self.items.push(Item::Region(0));
        }
        Ok(self.operation_row(FUNCTION, Form::Custom, keyword, is_definition))
    }

    pub(super) fn calling_convention(&mut self) -> Parsed<()> {
        let word = self.word();
        if matches!(word, "void" | "ptr" | "noundef") || !keywords::is_calling_convention(word) {
            return Ok(());
        }
        self.set_keyword("CConv", word);
        self.advance();
        match word {
            "cc" => self.number().map(drop),
            _ if self.at(TokenKind::LParen) => self.skip_brackets(),
            _ => Ok(()),
        }
    }

    /// The type that a function or a call starts with.
    pub(super) fn result_with_attributes(&mut self) -> Parsed<Type> {
        if let Some(attributes) = self.value_attributes()? {
            self.set_attribute("res_attrs", attributes);
        }
        self.pointer_in_space()?;
        let start = self.part_start();
        let ty = self.ty()?;
        self.record(PartKind::ResultType(None), start);
        Ok(ty)
    }

    fn parameters(&mut self, is_definition: bool) -> Parsed<Vec<Type>> {
        let (mut types, mut attributes) = (Vec::new(), Vec::new());
        self.expect(TokenKind::LParen)?;
        self.list_until(TokenKind::RParen, |parser| {
            if parser.eat(TokenKind::Ellipsis) {
                parser.set_attribute(VARIADIC, Attr::UNIT);
                return if parser.at(TokenKind::RParen) { Ok(()) } else { Err(parser.expected("`)`")) };
            }
            let start = parser.part_start();
            types.push(parser.value_type()?);
            parser.record(PartKind::InputType(None), start);
            attributes.push(parser.value_attributes()?);
            if !is_definition {
                parser.eat(TokenKind::Local);
            } else if parser.at(TokenKind::Local) {
                parser.mention(MentionKind::Argument(Binding::Certain));
            } else {
                let (name, span) = (parser.common.no_name, parser.since(start));
                parser.mentions.push(Mention { kind: MentionKind::UnnamedArgument, name, span });
            }
            Ok(())
        })?;
        self.set_argument_attributes(&attributes);
        Ok(types)
    }

    fn function_clauses(&mut self, own: Name) -> Parsed<()> {
        // An alignment may also stand among the attributes.
        while self.word() == "align" {
            self.placement_clause(own)?;
        }
        self.function_attributes(&CLAUSES)?;
        loop {
            if self.placement_clause(own)? {
                self.function_attributes(&CLAUSES)?;
                continue;
            }
            match self.eat_one_of(&CLAUSES) {
                None => return Ok(()),
                Some("prefalign") => self.skip_brackets()?,
                Some("gc") => {
                    let collector = self.string()?;
                    self.set_attribute("garbageCollector", collector);
                }
                Some(clause) => {
                    let (first_mention, ty) = (self.mentions.len(), self.value_type()?);
                    let value = self.whole_constant(ty)?;
                    self.set_attribute(clause, value);
                    if value == Attr::UNKNOWN {
                        self.items.extend(self.references_since(first_mention));
                    }
                }
            }
        }
    }
}
