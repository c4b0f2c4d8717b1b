//! Types. A typed pointer is read as `ptr`, as LLVM does.

use ir_analyzer_syntax::{
    FloatKind, Interner, LlvmType, MentionKind, Name, Parsed, PartKind, Type, TypeData, quote_llvm, unescape_llvm,
};
use smallvec::smallvec;

use super::Parser;
use crate::lexer::TokenKind;

const MAX_INTEGER_WIDTH: u32 = 1 << 23;
const KEYWORD_TYPES: [&str; 7] = ["void", "label", "metadata", "token", "ppc_fp128", "x86_mmx", "x86_amx"];

/// What nearly every statement needs, interned once.
pub(super) struct CommonTypes {
    pub pointer: Type,
    pub void: Type,
    pub byte: Type,
    pub no_name: Name,
}

impl CommonTypes {
    pub fn new(interner: &Interner) -> CommonTypes {
        CommonTypes {
            pointer: interner.intern_type(TypeData::Llvm(LlvmType::Pointer { space: 0 })),
            void: interner.intern_type(TypeData::Llvm(LlvmType::Other(interner.name("void")))),
            byte: interner.integer_type(8),
            no_name: interner.name(""),
        }
    }
}

pub(super) fn is_type_word(word: &str) -> bool {
    matches!(word, "ptr" | "target")
        || width_after(word, 'i').is_some()
        || width_after(word, 'b').is_some()
        || KEYWORD_TYPES.contains(&word)
        || FloatKind::from_llvm_keyword(word).is_some()
}

fn width_after(word: &str, letter: char) -> Option<u64> {
    word.strip_prefix(letter)?.parse().ok()
}

impl Parser<'_> {
    #[inline]
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let start = self.part_start();
        let mut ty = self.type_without_suffix()?;
        if matches!(self.token.kind, TokenKind::Star | TokenKind::LParen) || self.word() == "addrspace" {
            ty = self.type_suffixes(ty)?;
        }
        self.record(PartKind::Type(ty), start);
        Ok(ty)
    }

    /// The type of a value, which `void` and a function's are not.
    #[inline]
    pub(super) fn value_type(&mut self) -> Parsed<Type> {
        let start = self.part_start();
        let ty = self.ty()?;
        if ty == self.common.void || matches!(self.interner.llvm_type(ty), Some(LlvmType::Function { .. })) {
            return Err(
                self.error(self.since(start), format!("no value has the type `{}`", self.interner.brief_type(ty)))
            );
        }
        Ok(ty)
    }

    pub(super) fn intern(&self, data: LlvmType) -> Type {
        self.interner.intern_type(TypeData::Llvm(data))
    }

    pub(super) fn keyword_type(&self, keyword: &str) -> Type {
        self.intern(LlvmType::Other(self.interner.name(keyword)))
    }

    /// A pointer, into the space that an `addrspace(...)` gives if one stands here.
    pub(super) fn pointer_in_space(&mut self) -> Parsed<Type> {
        if !self.eat_word("addrspace") {
            return Ok(self.common.pointer);
        }
        self.expect(TokenKind::LParen)?;
        // The data layout gives the number that a name stands for.
        let space = if self.eat(TokenKind::String) { None } else { u32::try_from(self.number()?).ok() };
        self.expect(TokenKind::RParen)?;
        Ok(space.map_or(Type::UNKNOWN, |space| self.intern(LlvmType::Pointer { space })))
    }

    #[inline]
    fn type_without_suffix(&mut self) -> Parsed<Type> {
        let ty = match self.word() {
            "ptr" => {
                self.advance();
                return self.pointer_in_space();
            }
            "i64" => Type::I64,
            "i32" => Type::I32,
            "i8" => self.common.byte,
            "i1" => Type::I1,
            "void" => self.common.void,
            _ => return self.nested(Self::rarer_type),
        };
        self.advance();
        Ok(ty)
    }

    fn rarer_type(&mut self) -> Parsed<Type> {
        let kind = self.token.kind;
        match kind {
            TokenKind::Word => self.named_by_word(),
            TokenKind::Local if !self.at_definition() => {
                let name = self.mention(MentionKind::TypeAlias { is_certain: true });
                Ok(self.intern(LlvmType::Named(name)))
            }
            TokenKind::LBrace => self.struct_type(false),
            TokenKind::LBracket => {
                self.advance();
                let length = self.number()?;
                self.expect_word("x")?;
                let element = self.value_type()?;
                self.expect(TokenKind::RBracket)?;
                Ok(self.intern(LlvmType::Array { length, element }))
            }
            TokenKind::Less => {
                self.advance();
                let ty = if self.at(TokenKind::LBrace) { self.struct_type(true)? } else { self.vector_type()? };
                self.expect(TokenKind::Greater)?;
                Ok(ty)
            }
            _ => Err(self.expected("a type")),
        }
    }

    fn named_by_word(&mut self) -> Parsed<Type> {
        let word = self.word();
        let ty = if let Some(width) = width_after(word, 'i') {
            if !(1..=u64::from(MAX_INTEGER_WIDTH)).contains(&width) {
                return Err(self.error(self.token.span, format!("an integer has 1 to {MAX_INTEGER_WIDTH} bits")));
            }
            self.interner.integer_type(width as u32)
        } else if let Some(kind) = FloatKind::from_llvm_keyword(word) {
            self.interner.intern_type(TypeData::Float(kind))
        } else if word == "target" && !self.at_statement() {
            return self.target_type();
        } else if word != "target" && is_type_word(word) {
            self.keyword_type(word)
        } else {
            return Err(self.expected("a type"));
        };
        self.advance();
        Ok(ty)
    }

    fn struct_type(&mut self, is_packed: bool) -> Parsed<Type> {
        let mut fields = Vec::new();
        self.advance();
        self.list_until(TokenKind::RBrace, |parser| parser.value_type().map(|field| fields.push(field)))?;
        Ok(self.intern(LlvmType::Struct { fields: fields.into(), is_packed }))
    }

    fn vector_type(&mut self) -> Parsed<Type> {
        let is_scalable = self.eat_word("vscale");
        if is_scalable {
            self.expect_word("x")?;
        }
        let span = self.token.span;
        let Some(length) = u32::try_from(self.number()?).ok().filter(|&length| length > 0) else {
            return Err(self.error(span, format!("a vector has 1 to {} elements", u32::MAX)));
        };
        self.expect_word("x")?;
        let element = self.value_type()?;
        let (shape, scalable) = (smallvec![length.into()], smallvec![is_scalable]);
        Ok(self.interner.intern_type(TypeData::Vector { shape, scalable, element }))
    }

    /// `target("spirv.Image", float, 1)`
    fn target_type(&mut self) -> Parsed<Type> {
        self.advance();
        self.expect(TokenKind::LParen)?;
        let mut text = format!("target({}", quote_llvm(&unescape_llvm(self.raw_string()?)));
        while self.eat(TokenKind::Comma) {
            let parameter = match self.token.kind {
                TokenKind::Integer => self.number()?.to_string(),
                _ => self.interner.print_type(self.ty()?),
            };
            text = text + ", " + &parameter;
        }
        self.expect(TokenKind::RParen)?;
        Ok(self.keyword_type(&(text + ")")))
    }

    /// Any `*` and lists of parameters after `ty`.
    fn type_suffixes(&mut self, mut ty: Type) -> Parsed<Type> {
        loop {
            if self.at(TokenKind::Star) || self.word() == "addrspace" {
                ty = self.pointer_in_space()?;
                self.expect(TokenKind::Star)?;
            } else if self.at(TokenKind::LParen) {
                if matches!(self.interner.llvm_type(ty), Some(LlvmType::Function { .. })) {
                    return Err(self.error(self.token.span, "a function cannot return a function"));
                }
                ty = self.nested(|parser| parser.function_type(ty))?;
            } else {
                return Ok(ty);
            }
        }
    }

    fn function_type(&mut self, result: Type) -> Parsed<Type> {
        let (mut inputs, mut is_variadic) = (Vec::new(), false);
        self.advance();
        self.list_until(TokenKind::RParen, |parser| {
            is_variadic = parser.eat(TokenKind::Ellipsis);
            if !is_variadic {
                inputs.push(parser.value_type()?);
            }
            Ok(())
        })?;
        Ok(self.intern(LlvmType::Function { result, inputs: inputs.into(), is_variadic }))
    }
}
