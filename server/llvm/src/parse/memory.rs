//! The instructions that address, allocate or access memory.

use ir_analyzer_syntax::{Attr, AttrData, LlvmType, Parsed, PartKind, Type};
use smallvec::SmallVec;

use super::{DYNAMIC_INDEX, FIELDS, Parser, UNREAD_INDEX, keywords};
use crate::lexer::TokenKind;

impl Parser<'_> {
    pub(super) fn element_pointer(&mut self) -> Parsed<()> {
        self.flags(&["inbounds", "nusw", "nuw"]);
        self.element_type()?;
        self.expect(TokenKind::Comma)?;
        let mut result = self.typed_operand(0)?;
        let mut fields = SmallVec::<[i64; 4]>::new();
        while self.eat_list_comma() {
            let start = self.part_start();
            let ty = self.value_type()?;
            self.record(PartKind::InputType(Some(1)), start);
            fields.push(match self.token.kind {
                TokenKind::Local => DYNAMIC_INDEX,
                // Only an `i32` can pick a field. Leaving out the others lets more instructions share a shape.
                TokenKind::Integer if ty != Type::I32 => DYNAMIC_INDEX,
                _ => self.token_text().parse::<u32>().map_or(UNREAD_INDEX, i64::from),
            });
            self.operand(1, ty)?;
            if self.interner.shape(ty).is_some() {
                result = self.with_lanes_of(ty, self.interner.element_type(result));
            }
        }
        if fields.len() > 1 {
            self.set_attribute(FIELDS, self.interner.integers_attr(fields[1..].iter().copied()));
        }
        self.set_result(result);
        Ok(())
    }

    fn element_type(&mut self) -> Parsed<()> {
        let ty = self.value_type()?;
        self.set_attribute("elem_type", self.interner.intern_attr(AttrData::Type(ty)));
        Ok(())
    }

    /// Without a count, it has no operand.
    pub(super) fn allocation(&mut self) -> Parsed<()> {
        self.eat_flag("inalloca", "inalloca");
        self.eat_flag("swifterror", "swifterror");
        self.element_type()?;
        let (mut pointer, mut may_count) = (self.common.pointer, true);
        while self.eat_list_comma() {
            match self.word() {
                "addrspace" => pointer = self.pointer_in_space()?,
                _ if self.eat_word("align") => _ = self.alignment()?,
                _ if may_count => _ = self.typed_operand(0)?,
                _ => return Err(self.expected("`align` or `addrspace`")),
            }
            may_count = false;
        }
        self.set_result(pointer);
        Ok(())
    }

    pub(super) fn load(&mut self) -> Parsed<()> {
        let is_atomic = self.access_flags();
        self.result_type()?;
        self.expect(TokenKind::Comma)?;
        self.typed_operand(0)?;
        self.access_end(is_atomic)
    }

    pub(super) fn store(&mut self) -> Parsed<()> {
        let is_atomic = self.access_flags();
        self.typed_operands::<2>()?;
        self.access_end(is_atomic)
    }

    pub(super) fn compare_exchange(&mut self) -> Parsed<()> {
        self.eat_flag("weak", "weak");
        self.eat_flag("volatile", "volatile_");
        let [_, ty, _] = self.typed_operands()?;
        self.set_result(self.intern(LlvmType::Struct { fields: [ty, Type::I1].into(), is_packed: false }));
        self.ordering("success_ordering")?;
        self.ordering("failure_ordering")?;
        self.access_end(false)
    }

    pub(super) fn read_modify_write(&mut self) -> Parsed<()> {
        self.eat_flag("volatile", "volatile_");
        let operation =
            self.eat_one_of(&keywords::ATOMIC_OPERATIONS).ok_or_else(|| self.expected("an operation such as `add`"))?;
        self.set_keyword("bin_op", operation);
        self.typed_operands().map(|[_, ty]| self.set_result(ty))?;
        self.access_end(true)
    }

    pub(super) fn variable_argument(&mut self) -> Parsed<()> {
        self.typed_operand(0)?;
        self.expect(TokenKind::Comma)?;
        self.result_type().map(drop)
    }

    /// Returns whether the access is atomic.
    #[inline]
    fn access_flags(&mut self) -> bool {
        let is_atomic = self.eat_word("atomic");
        if self.eat_word("volatile") {
            self.set_attribute("volatile_", Attr::UNIT);
        }
        is_atomic
    }

    #[inline]
    fn access_end(&mut self, is_atomic: bool) -> Parsed<()> {
        if is_atomic {
            self.ordering("ordering")?;
        }
        if self.eat_list_comma() {
            self.expect_word("align")?;
            self.alignment()?;
        }
        Ok(())
    }

    /// With any scope before it.
    pub(super) fn ordering(&mut self, attribute: &str) -> Parsed<()> {
        self.eat_word("singlethread");
        if self.eat_word("syncscope") {
            self.expect(TokenKind::LParen)?;
            let scope = self.string()?;
            self.set_attribute("syncscope", scope);
            self.expect(TokenKind::RParen)?;
        }
        let ordering =
            self.eat_one_of(&keywords::ORDERINGS).ok_or_else(|| self.expected("an ordering such as `seq_cst`"))?;
        self.set_keyword(attribute, ordering);
        Ok(())
    }
}
