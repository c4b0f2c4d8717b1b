//! Calls of functions, intrinsics and assembly, and the debug records that older versions write as calls.

use ir_analyzer_dialects::format::Group;
use ir_analyzer_ir::seam::Item;
use ir_analyzer_syntax::{Attr, AttrData, LlvmType, MentionKind, Parsed, PartKind, Span, Type};
use smallvec::SmallVec;

use super::{Parser, keywords};
use crate::intrinsics;
use crate::lexer::TokenKind;

const DEBUG_RECORD: &str = "llvm.debug_record";
/// A longer string of metadata is not kept.
const MAX_KEPT_METADATA_BYTES: u32 = 64;

enum Callee<'a> {
    /// As it is written, without its `@`.
    Named(&'a str),
    Assembly,
    Pointer,
}

struct Call<'a> {
    callee: Callee<'a>,
    has_bundles: bool,
}

impl<'a> Parser<'a> {
    /// `#dbg_value(...)` and the like.
    pub(super) fn debug_record(&mut self) -> Parsed<&'static str> {
        let Some(kind) = self.token_text().strip_prefix("#dbg_") else { return Err(self.expected("an instruction")) };
        self.advance();
        self.debug_operands(kind, false).map(|()| DEBUG_RECORD)
    }

    fn debug_operands(&mut self, kind: &str, is_call: bool) -> Parsed<()> {
        let mut locals = Vec::new();
        self.set_keyword("kind", kind);
        self.expect(TokenKind::LParen)?;
        self.list_until(TokenKind::RParen, |parser| {
            // LLVM 5 and older pass an offset too.
            if is_call && !parser.eat_word("metadata") && parser.word() != "i64" {
                return Err(parser.expected("`metadata`"));
            }
            parser.metadata(&mut locals)
        })?;
        self.items.extend(locals.into_iter().map(|ty| Item::Type(Group::Operand(0), ty)));
        Ok(())
    }

    pub(super) fn call(&mut self) -> Parsed<&'static str> {
        let Call { callee, has_bundles } = self.call_parts(1, &[])?;
        Ok(match callee {
            Callee::Named(name) if debug_kind(name).is_some() => DEBUG_RECORD,
            Callee::Named(name) if !has_bundles && let Some(operation) = intrinsics::operation(name) => {
                self.give_each_argument_a_group();
                if intrinsics::ends_with_volatile_flag(operation) && !self.ends_with_false() {
                    self.set_attribute("isVolatile", Attr::UNIT);
                }
                operation
            }
            Callee::Assembly if !has_bundles => "llvm.inline_asm",
            _ => "llvm.call",
        })
    }

    pub(super) fn invoke(&mut self) -> Parsed<()> {
        self.call_parts(3, &["to"])?;
        self.expect_word("to")?;
        self.successor()?;
        self.expect_word("unwind")?;
        self.successor()
    }

    pub(super) fn call_branch(&mut self) -> Parsed<()> {
        self.call_parts(0, &["to"])?;
        self.expect_word("to")?;
        self.successor()?;
        self.successor_list()
    }

    /// Whether the last literal that was read is `false`.
    fn ends_with_false(&self) -> bool {
        let last =
            self.mentions.iter().rfind(|it| matches!(it.kind, MentionKind::Literal { .. } | MentionKind::OPERAND));
        last.is_some_and(|it| matches!(self.text.get(it.span.range()), Some("false" | "0")))
    }

    fn give_each_argument_a_group(&mut self) {
        let groups = self.items.iter_mut().filter_map(|item| match item {
            Item::Type(Group::Operand(group), _) => Some(group),
            _ => None,
        });
        groups.zip(0..=u16::MAX).for_each(|(group, place)| *group = place);
    }

    /// All up to the first of the words that `ends` a call. The operands of bundles go to `bundle_group`.
    fn call_parts(&mut self, bundle_group: u16, ends: &[&str]) -> Parsed<Call<'a>> {
        self.flags(&keywords::FAST_MATH);
        self.calling_convention()?;
        let written = self.result_with_attributes()?;
        let (callee_span, callee) = (self.token.span, self.callee()?);
        if let Callee::Named(name) = callee
            && let Some(kind) = debug_kind(name).filter(|_| ends.is_empty())
        {
            self.debug_operands(kind, true)?;
            self.function_attributes(ends)?;
            return Ok(Call { callee, has_bundles: false });
        }
        let given = self.arguments()?;
        let result = match self.interner.llvm_type(written) {
            Some(LlvmType::Function { result, inputs, is_variadic }) => {
                self.check_arguments(callee_span, &given, inputs, *is_variadic)?;
                self.set_attribute("var_callee_type", self.interner.intern_attr(AttrData::Type(written)));
                *result
            }
            _ => written,
        };
        if result != self.common.void {
            self.set_result(result);
        }
        self.function_attributes(ends)?;
        let has_bundles = self.at(TokenKind::LBracket);
        if has_bundles {
            self.bundles(bundle_group)?;
        }
        Ok(Call { callee, has_bundles })
    }

    fn callee(&mut self) -> Parsed<Callee<'a>> {
        if self.at(TokenKind::Global) && !self.at_definition() {
            let name = self.token_text()[1..].trim_matches('"');
            let reference = self.symbol_reference();
            self.set_attribute("callee", reference);
            return Ok(Callee::Named(name));
        }
        if !self.eat_word("asm") {
            // The data layout decides which address space it is in.
            return self.operand(0, Type::UNKNOWN).map(|()| Callee::Pointer);
        }
        self.eat_flag("sideeffect", "has_side_effects");
        self.eat_flag("alignstack", "is_align_stack");
        self.eat_flag("inteldialect", "asm_dialect");
        self.eat_flag("unwind", "may_unwind");
        let code = self.string()?;
        self.expect(TokenKind::Comma)?;
        let constraints = self.string()?;
        self.set_attribute("asm_string", code);
        self.set_attribute("constraints", constraints);
        Ok(Callee::Assembly)
    }

    /// Returns their types.
    fn arguments(&mut self) -> Parsed<SmallVec<[Type; 8]>> {
        let (mut types, mut attributes) = (SmallVec::new(), SmallVec::<[_; 8]>::new());
        self.expect(TokenKind::LParen)?;
        self.list_until(TokenKind::RParen, |parser| {
            // A `musttail` call hands on the caller's own variable arguments.
            if !parser.eat(TokenKind::Ellipsis) {
                let (ty, own) = parser.argument(0)?;
                types.push(ty);
                attributes.push(own);
            }
            Ok(())
        })?;
        self.set_argument_attributes(&attributes);
        Ok(types)
    }

    /// One operand of `group`. Returns its type and its attributes.
    pub(super) fn argument(&mut self, group: u16) -> Parsed<(Type, Option<Attr>)> {
        let (start, is_metadata) = (self.part_start(), self.word() == "metadata");
        let ty = self.value_type()?;
        self.record(PartKind::InputType(Some(group)), start);
        if is_metadata {
            return self.metadata_operand(group, ty).map(|()| (ty, None));
        }
        let attributes = self.value_attributes()?;
        self.operand(group, ty).map(|()| (ty, attributes))
    }

    /// A local value that is wrapped in metadata is an operand. Other metadata is a literal that holds its text.
    fn metadata_operand(&mut self, group: u16, metadata: Type) -> Parsed<()> {
        let (start, first_mention, mut locals) = (self.part_start(), self.mentions.len(), Vec::new());
        self.metadata(&mut locals)?;
        if locals.is_empty() {
            let span = self.since(start);
            let is_kept = span.len() <= MAX_KEPT_METADATA_BYTES && self.text[span.range()].starts_with("!\"");
            let value = if is_kept { self.interner.string_attr(&self.text[span.range()]) } else { Attr::UNKNOWN };
            self.add_literal(metadata, value, span, first_mention);
            locals.push(metadata);
        }
        self.items.extend(locals.into_iter().map(|ty| Item::Type(Group::Operand(group), ty)));
        Ok(())
    }

    fn check_arguments(&mut self, callee: Span, given: &[Type], inputs: &[Type], is_variadic: bool) -> Parsed<()> {
        let fixed = if is_variadic { &given[..given.len().min(inputs.len())] } else { given };
        let is_named = |&ty: &Type| self.interner.type_contents(ty).alias;
        if !self.interner.lists_differ(fixed, inputs)
            || fixed.len() == inputs.len() && fixed.iter().chain(inputs).any(is_named)
        {
            return Ok(());
        }
        let [inputs, given] = [inputs, given].map(|types| self.interner.brief_types(types));
        Err(self.error(callee, format!("the type of this call takes {inputs}, but it is given {given}")))
    }

    /// `[ "deopt"(i32 1), ... ]`
    fn bundles(&mut self, group: u16) -> Parsed<()> {
        let mut tags = Vec::new();
        self.advance();
        self.list_until(TokenKind::RBracket, |parser| {
            tags.push(parser.string()?);
            parser.expect(TokenKind::LParen)?;
            parser.list_until(TokenKind::RParen, |parser| parser.argument(group).map(drop))
        })?;
        self.set_attribute("op_bundle_tags", self.interner.intern_attr(AttrData::Array(tags.into())));
        Ok(())
    }
}

/// `value` for `llvm.dbg.value`.
fn debug_kind(callee: &str) -> Option<&str> {
    callee.strip_prefix("llvm.dbg.").filter(|kind| matches!(*kind, "value" | "declare" | "addr" | "assign" | "label"))
}
