//! Instructions: which record each has, what all have in common, and those that only compute.

use ir_analyzer_dialects::Form;
use ir_analyzer_dialects::format::Group;
use ir_analyzer_ir::seam::{Item, RowKind};
use ir_analyzer_syntax::{Attr, LlvmType, MentionKind, Parsed, PartKind, SyntaxError, Type, TypeData};

use super::{Parser, keywords};
use crate::lexer::TokenKind;

/// It has no record, since the linker makes a block argument of it.
pub(crate) const PHI: &str = "phi";
/// The attribute of a `getelementptr` that has a number for each index after the first, to check those of structures.
pub(crate) const FIELDS: &str = "fields";
pub(crate) const DYNAMIC_INDEX: i64 = -1;
/// A constant that may pick a field, though we do not know which.
pub(crate) const UNREAD_INDEX: i64 = -2;

/// Reads what follows the opcode. It may name another record than the usual one.
pub(super) type Grammar = for<'p, 'a> fn(&'p mut Parser<'a>) -> Parsed<Option<&'static str>>;

macro_rules! instructions {
    ($($opcode:literal $(as $record:literal)? => |$parser:ident| $grammar:expr,)*) => {
        /// The usual record of an opcode, and its grammar.
        #[inline]
        fn look_up(opcode: &str) -> Option<(&'static str, Grammar)> {
            Some(match opcode {
                $($opcode => ([$($record,)? concat!("llvm.", $opcode)][0], |$parser| $grammar.map(Record::other)),)*
                _ => return None,
            })
        }
    };
}

/// What a grammar returns: nothing, or the record that it has chosen.
trait Record {
    fn other(self) -> Option<&'static str>;
}

impl Record for () {
    fn other(self) -> Option<&'static str> {
        None
    }
}

impl Record for &'static str {
    fn other(self) -> Option<&'static str> {
        Some(self)
    }
}

const WRAPS: &[&str] = &["nuw", "nsw"];
const EXACT: &[&str] = &["exact"];
const FAST: &[&str] = &keywords::FAST_MATH;

instructions! {
    "add" => |parser| parser.binary(WRAPS),
    "sub" => |parser| parser.binary(WRAPS),
    "mul" => |parser| parser.binary(WRAPS),
    "shl" => |parser| parser.binary(WRAPS),
    "udiv" => |parser| parser.binary(EXACT),
    "sdiv" => |parser| parser.binary(EXACT),
    "lshr" => |parser| parser.binary(EXACT),
    "ashr" => |parser| parser.binary(EXACT),
    "urem" => |parser| parser.binary(&[]),
    "srem" => |parser| parser.binary(&[]),
    "and" => |parser| parser.binary(&[]),
    "xor" => |parser| parser.binary(&[]),
    "or" => |parser| parser.binary(&["disjoint"]),
    "fadd" => |parser| parser.binary(FAST),
    "fsub" => |parser| parser.binary(FAST),
    "fmul" => |parser| parser.binary(FAST),
    "fdiv" => |parser| parser.binary(FAST),
    "frem" => |parser| parser.binary(FAST),
    "fneg" => |parser| parser.unary(FAST),
    "freeze" => |parser| parser.unary(&[]),
    "trunc" => |parser| parser.cast(WRAPS),
    "zext" => |parser| parser.cast(&["nneg"]),
    "sext" => |parser| parser.cast(&[]),
    "fptrunc" => |parser| parser.cast(FAST),
    "fpext" => |parser| parser.cast(FAST),
    "fptoui" => |parser| parser.cast(&[]),
    "fptosi" => |parser| parser.cast(&[]),
    "uitofp" => |parser| parser.cast(&["nneg"]),
    "sitofp" => |parser| parser.cast(&[]),
    "ptrtoint" => |parser| parser.cast(&[]),
    "ptrtoaddr" => |parser| parser.cast(&[]),
    "inttoptr" => |parser| parser.cast(&[]),
    "bitcast" => |parser| parser.cast(&[]),
    "addrspacecast" => |parser| parser.cast(&[]),
    "icmp" => |parser| parser.comparison(&["samesign"], &keywords::INTEGER_PREDICATES),
    "fcmp" => |parser| parser.comparison(FAST, &keywords::FLOAT_PREDICATES),
    "phi" as "phi" => |parser| parser.phi(),
    "select" => |parser| parser.select(),
    "extractelement" => |parser| parser.extract_element(),
    "insertelement" => |parser| parser.insert_element(),
    "shufflevector" => |parser| parser.shuffle(),
    "extractvalue" => |parser| parser.extract_value(),
    "insertvalue" => |parser| parser.insert_value(),
    "getelementptr" => |parser| parser.element_pointer(),
    "alloca" => |parser| parser.allocation(),
    "load" => |parser| parser.load(),
    "store" => |parser| parser.store(),
    "fence" => |parser| parser.ordering("ordering"),
    "cmpxchg" => |parser| parser.compare_exchange(),
    "atomicrmw" => |parser| parser.read_modify_write(),
    "va_arg" => |parser| parser.variable_argument(),
    "call" => |parser| parser.call(),
    "invoke" => |parser| parser.invoke(),
    "callbr" => |parser| parser.call_branch(),
    "landingpad" => |parser| parser.landing_pad(),
    "catchpad" => |parser| parser.funclet_pad(),
    "cleanuppad" => |parser| parser.funclet_pad(),
    "ret" as "llvm.return" => |parser| parser.function_return(),
    "br" => |parser| parser.branch(),
    "switch" => |parser| parser.switch(),
    "indirectbr" => |parser| parser.indirect_branch(),
    "resume" => |parser| parser.typed_operand(0).map(drop),
    "catchswitch" => |parser| parser.catch_switch(),
    "catchret" => |parser| parser.catch_return(),
    "cleanupret" => |parser| parser.cleanup_return(),
    "unreachable" => |_parser| Parsed::Ok(()),
}

/// The usual record of an opcode. One that we do not know stands for itself.
pub(super) fn operation_of(opcode: &str) -> &str {
    look_up(opcode).map_or(opcode, |(operation, _)| operation)
}

impl Parser<'_> {
    pub(super) fn instruction(&mut self) -> Parsed<RowKind> {
        let start = self.token.span.start;
        if self.at(TokenKind::Record) {
            let name = self.token.span.minus(start);
            return self.debug_record().map(|operation| self.operation_row(operation, Form::Custom, name, false));
        }
        if self.at(TokenKind::Local) {
            self.mention(MentionKind::Result { count: 1 });
            self.expect(TokenKind::Equal)?;
        }
        if let Some(kind) = self.eat_one_of(&["tail", "musttail", "notail"]) {
            self.set_keyword("TailCallKind", kind);
            if self.word() != "call" {
                return Err(self.expected("`call`"));
            }
        }
        let name = self.token.span.minus(start);
        let Some((operation, grammar)) = look_up(self.word()) else { return Err(self.unknown_instruction()) };
        self.advance();
        let operation = grammar(self)?.unwrap_or(operation);
        while self.at(TokenKind::Comma) {
            let start = self.part_start();
            self.advance();
            if !self.at(TokenKind::MetadataName) {
                return Err(self.expected("an attachment such as `!dbg`"));
            }
            self.attachment()?;
            self.record(PartKind::Optional, start);
        }
        Ok(self.operation_row(operation, Form::Custom, name, false))
    }

    #[cold]
    fn unknown_instruction(&mut self) -> Box<SyntaxError> {
        let (word, span) = (self.word(), self.token.span);
        let known = keywords::INSTRUCTIONS.iter().chain(keywords::MODULE_STATEMENTS);
        match keywords::meant(word, known).filter(|&meant| !word.is_empty() && meant != word) {
            Some(meant) => self.error(span, format!("`{word}` is not an instruction; did you mean `{meant}`?")),
            None => self.expected("an instruction"),
        }
    }

    /// Those of `allowed` that stand here, as the attributes that MLIR has for them.
    #[inline]
    pub(super) fn flags(&mut self, allowed: &[&str]) {
        if !allowed.contains(&self.word()) {
            return;
        }
        let start = self.part_start();
        let mut words: Vec<&str> = std::iter::from_fn(|| self.eat_one_of(allowed)).collect();
        self.record(PartKind::Optional, start);
        words.sort_unstable();
        match allowed[0] {
            "exact" => self.set_attribute("isExact", Attr::UNIT),
            "disjoint" => self.set_attribute("isDisjoint", Attr::UNIT),
            "nneg" => self.set_attribute("nonNeg", Attr::UNIT),
            "samesign" => self.set_attribute("sameSign", Attr::UNIT),
            "nuw" => self.set_keyword("overflowFlags", &words.join(", ")),
            "inbounds" => self.set_keyword("noWrapFlags", &words.join(", ")),
            _ => self.set_keyword("fastmathFlags", &words.join(", ")),
        }
    }

    /// `type a, b`
    fn operand_pair(&mut self) -> Parsed<Type> {
        let ty = self.typed_operand(0)?;
        self.expect(TokenKind::Comma)?;
        self.operand(1, ty).map(|()| ty)
    }

    /// `type a, type b, ...`, one for each of the first groups.
    pub(super) fn typed_operands<const COUNT: usize>(&mut self) -> Parsed<[Type; COUNT]> {
        let mut types = [Type::UNKNOWN; COUNT];
        for (group, ty) in (0..).zip(&mut types) {
            if group > 0 {
                self.expect(TokenKind::Comma)?;
            }
            *ty = self.typed_operand(group)?;
        }
        Ok(types)
    }

    pub(super) fn result_type(&mut self) -> Parsed<Type> {
        let start = self.part_start();
        let ty = self.value_type()?;
        self.record(PartKind::ResultType(None), start);
        self.set_result(ty);
        Ok(ty)
    }

    fn unary(&mut self, flags: &[&str]) -> Parsed<()> {
        self.flags(flags);
        self.typed_operand(0).map(|ty| self.set_result(ty))
    }

    fn binary(&mut self, flags: &[&str]) -> Parsed<()> {
        self.flags(flags);
        self.operand_pair().map(|ty| self.set_result(ty))
    }

    fn cast(&mut self, flags: &[&str]) -> Parsed<()> {
        self.flags(flags);
        self.typed_operand(0)?;
        self.expect_word("to")?;
        self.result_type().map(drop)
    }

    fn comparison(&mut self, flags: &[&str], predicates: &[&str]) -> Parsed<()> {
        self.flags(flags);
        let predicate = match self.eat_one_of(predicates) {
            Some("true") => "_true",
            Some("false") => "_false",
            Some(predicate) => predicate,
            None => return Err(self.expected(&format!("a predicate such as `{}`", predicates[1]))),
        };
        self.set_keyword("predicate", predicate);
        let ty = self.operand_pair()?;
        self.set_result(self.with_lanes_of(ty, Type::I1));
        Ok(())
    }

    /// A vector of `element` if `model` is a vector, and otherwise `element`.
    pub(super) fn with_lanes_of(&self, model: Type, element: Type) -> Type {
        let may_be_vector = matches!(self.interner.llvm_type(model), Some(LlvmType::Named(_)));
        if may_be_vector { Type::UNKNOWN } else { self.interner.with_element_type(model, element) }
    }

    /// Each entry adds the mention of a value, and then that of a block.
    fn phi(&mut self) -> Parsed<()> {
        self.flags(FAST);
        let ty = self.result_type()?;
        let mut has_more = self.at(TokenKind::LBracket);
        while has_more {
            self.expect(TokenKind::LBracket)?;
            self.value(ty)?;
            self.expect(TokenKind::Comma)?;
            self.block_name()?;
            self.expect(TokenKind::RBracket)?;
            has_more = self.eat_list_comma();
        }
        Ok(())
    }

    fn select(&mut self) -> Parsed<()> {
        self.flags(FAST);
        self.typed_operands().map(|[_, ty, _]| self.set_result(ty))
    }

    fn extract_element(&mut self) -> Parsed<()> {
        let [vector, _] = self.typed_operands()?;
        let is_vector = self.interner.shape(vector).is_some();
        self.set_result(if is_vector { self.interner.element_type(vector) } else { Type::UNKNOWN });
        Ok(())
    }

    fn insert_element(&mut self) -> Parsed<()> {
        self.typed_operands().map(|[vector, _, _]| self.set_result(vector))
    }

    /// The mask is an operand here, though MLIR has an attribute for it.
    fn shuffle(&mut self) -> Parsed<()> {
        let [vector, _] = self.typed_operands()?;
        self.expect(TokenKind::Comma)?;
        let mask = self.value_type()?;
        self.items.push(Item::Type(Group::Nowhere, mask));
        self.value(mask)?;
        let is_vector = |ty| matches!(self.interner.type_data(ty), TypeData::Vector { .. });
        let result = self.with_lanes_of(mask, self.interner.element_type(vector));
        self.set_result(if is_vector(vector) && is_vector(mask) { result } else { Type::UNKNOWN });
        Ok(())
    }

    /// The linker adds the type of the result, since that may lie in a named structure.
    fn extract_value(&mut self) -> Parsed<()> {
        self.typed_operand(0)?;
        self.positions()
    }

    fn insert_value(&mut self) -> Parsed<()> {
        self.typed_operands().map(|[aggregate, _]| self.set_result(aggregate))?;
        self.positions()
    }

    fn positions(&mut self) -> Parsed<()> {
        self.expect(TokenKind::Comma)?;
        let mut positions = vec![self.number()?];
        while self.eat_list_comma() {
            positions.push(self.number()?);
        }
        let positions = positions.into_iter().map(|position| position.try_into().unwrap_or(i64::MAX));
        self.set_attribute("position", self.interner.integers_attr(positions));
        Ok(())
    }
}
