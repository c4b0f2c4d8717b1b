//! Branches, returns, and the instructions for exceptions.

use ir_analyzer_ir::seam::Item;
use ir_analyzer_syntax::{Attr, AttrData, MentionKind, Name, Parsed, PartKind};

use super::Parser;
use crate::lexer::TokenKind;

impl Parser<'_> {
    pub(super) fn block_name(&mut self) -> Parsed<Name> {
        if !self.at(TokenKind::Local) || self.at_definition() {
            return Err(self.expected("a block's name"));
        }
        Ok(self.mention(MentionKind::Block))
    }

    /// `label %name`
    pub(super) fn successor(&mut self) -> Parsed<()> {
        self.expect_word("label")?;
        let start = self.part_start();
        self.block_name()?;
        self.record(PartKind::Successor, start);
        self.items.push(Item::Successor(0));
        Ok(())
    }

    pub(super) fn successor_list(&mut self) -> Parsed<()> {
        self.expect(TokenKind::LBracket)?;
        self.list_until(TokenKind::RBracket, Self::successor)
    }

    pub(super) fn function_return(&mut self) -> Parsed<()> {
        if self.word() == "void" && self.peek().kind != TokenKind::LParen {
            return self.ty().map(drop);
        }
        self.typed_operand(0).map(drop)
    }

    pub(super) fn branch(&mut self) -> Parsed<&'static str> {
        if self.word() == "label" {
            return self.successor().map(|()| "llvm.br");
        }
        self.typed_operand(0)?;
        for _ in 0..2 {
            self.expect(TokenKind::Comma)?;
            self.successor()?;
        }
        Ok("llvm.cond_br")
    }

    pub(super) fn switch(&mut self) -> Parsed<()> {
        let ty = self.typed_operand(0)?;
        self.expect(TokenKind::Comma)?;
        self.successor()?;
        self.expect(TokenKind::LBracket)?;
        let mut cases = Vec::new();
        while !self.eat(TokenKind::RBracket) {
            if self.at_statement() {
                return Err(self.expected("`]`"));
            }
            let start = self.part_start();
            let case_type = self.value_type()?;
            if self.interner.types_differ(case_type, ty) {
                let message = format!("each case needs the type `{}` of the value", self.interner.brief_type(ty));
                return Err(self.error(self.since(start), message));
            }
            cases.push(self.whole_constant(ty)?);
            self.expect(TokenKind::Comma)?;
            self.successor()?;
        }
        self.set_attribute("case_values", self.interner.intern_attr(AttrData::Array(cases.into())));
        Ok(())
    }

    pub(super) fn indirect_branch(&mut self) -> Parsed<()> {
        self.typed_operand(0)?;
        self.expect(TokenKind::Comma)?;
        self.successor_list()
    }

    pub(super) fn landing_pad(&mut self) -> Parsed<()> {
        self.result_type()?;
        let mut has_clause = self.eat_word("cleanup");
        if has_clause {
            self.set_attribute("cleanup", Attr::UNIT);
        }
        while self.eat_one_of(&["catch", "filter"]).is_some() {
            self.typed_operand(0)?;
            has_clause = true;
        }
        if has_clause { Ok(()) } else { Err(self.expected("`cleanup`, `catch` or `filter`")) }
    }

    /// `catchpad` and `cleanuppad`.
    pub(super) fn funclet_pad(&mut self) -> Parsed<()> {
        self.token_after_word("within")?;
        self.set_result(self.keyword_type("token"));
        self.expect(TokenKind::LBracket)?;
        self.list_until(TokenKind::RBracket, |parser| parser.argument(0).map(drop))
    }

    pub(super) fn catch_switch(&mut self) -> Parsed<()> {
        self.token_after_word("within")?;
        self.set_result(self.keyword_type("token"));
        self.successor_list()?;
        self.unwind_destination()
    }

    pub(super) fn catch_return(&mut self) -> Parsed<()> {
        self.token_after_word("from")?;
        self.expect_word("to")?;
        self.successor()
    }

    pub(super) fn cleanup_return(&mut self) -> Parsed<()> {
        self.token_after_word("from")?;
        self.unwind_destination()
    }

    fn token_after_word(&mut self, word: &str) -> Parsed<()> {
        self.expect_word(word)?;
        self.operand(0, self.keyword_type("token"))
    }

    fn unwind_destination(&mut self) -> Parsed<()> {
        self.expect_word("unwind")?;
        if self.eat_word("to") { self.expect_word("caller") } else { self.successor() }
    }
}
