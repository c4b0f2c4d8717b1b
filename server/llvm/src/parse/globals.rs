//! The statements of a module besides functions and metadata.

use ir_analyzer_dialects::Form;
use ir_analyzer_ir::seam::RowKind;
use ir_analyzer_syntax::{AliasTarget, Attr, AttrData, MentionKind, Name, Parsed, PartKind, Type};

use super::{Parser, keywords};
use crate::lexer::TokenKind;

const COMDAT_KINDS: [&str; 6] = ["any", "exactmatch", "largest", "nodeduplicate", "noduplicates", "samesize"];
const SANITIZER_FLAGS: [&str; 4] =
    ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit"];

impl<'a> Parser<'a> {
    /// A variable, an alias or an ifunc.
    pub(super) fn global(&mut self) -> Parsed<RowKind> {
        let (start, first_mention) = (self.token.span.start, self.mentions.len());
        let name = self.own_symbol()?;
        self.expect(TokenKind::Equal)?;
        let linkage = self.linkage_and_visibility();
        self.eat_flag("thread_local", "thread_local_");
        if self.at(TokenKind::LParen) {
            self.skip_brackets()?;
        }
        self.unnamed_address();
        self.pointer_in_space()?;
        self.eat_flag("externally_initialized", "externally_initialized");
        let keyword = self.token.span.minus(start);
        let operation = match self.eat_one_of(&["global", "constant", "alias", "ifunc"]) {
            Some("alias") => "llvm.mlir.alias",
            Some("ifunc") => "llvm.mlir.ifunc",
            Some(word) => {
                if word == "constant" {
                    self.set_attribute("constant", Attr::UNIT);
                }
                "llvm.mlir.global"
            }
            None => return Err(self.expected("`global`, `constant`, `alias` or `ifunc`")),
        };
        let ty = self.ty()?;
        self.set_attribute("global_type", self.interner.intern_attr(AttrData::Type(ty)));
        let value = if operation != "llvm.mlir.global" {
            Some(self.aliased_constant(ty)?)
        } else if matches!(linkage, Some("external" | "extern_weak")) {
            None
        } else {
            Some(self.whole_constant(ty)?)
        };
        if let Some(value) = value {
            self.set_attribute("value", value);
        }
        if value == Some(Attr::UNKNOWN) {
            self.items.extend(self.references_since(first_mention + 1));
        }
        while self.at(TokenKind::Comma) {
            let start = self.part_start();
            self.advance();
            self.global_clause(name)?;
            self.record(PartKind::Optional, start);
        }
        let at_attribute = !self.token.starts_line && keywords::is_attribute(self.word());
        if at_attribute || matches!(self.token.kind, TokenKind::Group | TokenKind::String) {
            self.function_attributes(&[])?;
        }
        Ok(self.operation_row(operation, Form::Custom, keyword, false))
    }

    /// The `@name` that the statement defines.
    pub(super) fn own_symbol(&mut self) -> Parsed<Name> {
        if !self.at(TokenKind::Global) {
            return Err(self.expected("a name such as `@f`"));
        }
        let name = self.mention(MentionKind::Symbol { depth: 0 });
        self.set_attribute("sym_name", self.interner.intern_attr(AttrData::String(name)));
        Ok(name)
    }

    /// Returns the linkage, if it is written.
    pub(super) fn linkage_and_visibility(&mut self) -> Option<&'a str> {
        let linkage = self.eat_one_of(&keywords::LINKAGES);
        linkage.inspect(|linkage| self.set_keyword("linkage", linkage));
        self.eat_flag("dso_local", "dso_local");
        self.eat_word("dso_preemptable");
        self.eat_one_of(&["default", "hidden", "protected"]).inspect(|word| self.set_keyword("visibility_", word));
        self.eat_word("dllimport");
        self.eat_flag("dllexport", "exported");
        linkage
    }

    pub(super) fn unnamed_address(&mut self) {
        self.eat_one_of(&["unnamed_addr", "local_unnamed_addr"]).inspect(|word| self.set_keyword("unnamed_addr", word));
    }

    /// LLVM 3.7 has only the type of the pointer, and an expression may go without it.
    fn aliased_constant(&mut self, ty: Type) -> Parsed<Attr> {
        if !self.eat(TokenKind::Comma) {
            return self.whole_constant(ty);
        }
        let ty = if keywords::is_expression(self.word()) { Type::UNKNOWN } else { self.value_type()? };
        self.whole_constant(ty)
    }

    fn global_clause(&mut self, own: Name) -> Parsed<()> {
        if self.at(TokenKind::MetadataName) {
            return self.attachment();
        }
        if self.eat_one_of(&SANITIZER_FLAGS).is_some() || self.placement_clause(own)? {
            return Ok(());
        }
        Err(self.expected("a clause such as `align` or `section`"))
    }

    /// A clause that functions and variables share, if one stands here.
    pub(super) fn placement_clause(&mut self, own: Name) -> Parsed<bool> {
        let Some(word) = self.eat_one_of(&["section", "partition", "code_model", "align", "comdat"]) else {
            return Ok(false);
        };
        match word {
            "align" => _ = self.alignment()?,
            "comdat" => {
                let mut name = own;
                if self.eat(TokenKind::LParen) {
                    if !self.at(TokenKind::Comdat) {
                        return Err(self.expected("a name such as `$f`"));
                    }
                    name = self.mention(MentionKind::AttributeAlias { is_certain: true });
                    self.expect(TokenKind::RParen)?;
                }
                self.set_attribute("comdat", self.interner.intern_attr(AttrData::String(name)));
            }
            _ => {
                let text = self.string()?;
                self.set_attribute(word, text);
            }
        }
        Ok(true)
    }

    /// Its name shares the aliases' namespace with the numbers of attribute groups, which it cannot be.
    pub(super) fn comdat_definition(&mut self) -> Parsed<AliasTarget> {
        self.mention(MentionKind::AttributeAlias { is_certain: true });
        self.expect(TokenKind::Equal)?;
        self.expect_word("comdat")?;
        match self.eat_one_of(&COMDAT_KINDS) {
            Some(kind) => Ok(AliasTarget::Attr(self.interner.keyword_attr(kind))),
            None => Err(self.expected("a kind of comdat, such as `any`")),
        }
    }

    pub(super) fn type_definition(&mut self) -> Parsed<AliasTarget> {
        self.mention(MentionKind::TypeAlias { is_certain: true });
        self.expect(TokenKind::Equal)?;
        self.expect_word("type")?;
        Ok(AliasTarget::Type(if self.eat_word("opaque") { self.keyword_type("opaque") } else { self.ty()? }))
    }

    /// `target triple = "..."` and the like. The key is the last word.
    pub(super) fn module_property(&mut self) -> Parsed<RowKind> {
        let (start, mut key) = (self.part_start(), self.word());
        self.advance();
        key = match key {
            "target" => {
                self.eat_one_of(&["triple", "datalayout"]).ok_or_else(|| self.expected("`triple` or `datalayout`"))?
            }
            "module" => self.expect_word("asm").map(|()| "asm")?,
            _ => key,
        };
        let name = self.since(start).minus(start.start);
        if key != "asm" {
            self.expect(TokenKind::Equal)?;
        }
        self.set_attribute("key", self.interner.string_attr(key));
        if key == "deplibs" {
            self.expect(TokenKind::LBracket)?;
            self.list_until(TokenKind::RBracket, |parser| parser.raw_string().map(drop))?;
        } else {
            let value = self.string()?;
            self.set_attribute("value", value);
        }
        Ok(self.operation_row("llvm.module_property", Form::Custom, name, false))
    }

    /// It only orders a list inside LLVM, so nothing of it is kept.
    pub(super) fn use_list_order(&mut self) -> Parsed<()> {
        let (first_mention, is_of_block) = (self.mentions.len(), self.word() == "uselistorder_bb");
        self.advance();
        if is_of_block {
            self.value(Type::UNKNOWN)?;
            self.expect(TokenKind::Comma)?;
            self.block_name()?;
        } else {
            self.typed_operand(0)?;
        }
        self.mentions.truncate(first_mention);
        self.expect(TokenKind::Comma)?;
        self.expect(TokenKind::LBrace)?;
        self.list_until(TokenKind::RBrace, |parser| parser.number().map(drop))
    }
}
