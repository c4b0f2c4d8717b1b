//! Operands, and the constants that may stand for them.
//!
//! A constant is kept as an attribute. A number, a symbol or a vector of numbers is what MLIR would have, an aggregate is an
//! array, and `c"..."` a string with its escapes. `null`, `undef` and the like are keywords. An expression is a dictionary with
//! `opcode`, `operands` and perhaps `elem_type`. Whatever is too large to be worth keeping is unknown.

use ir_analyzer_dialects::Form;
use ir_analyzer_dialects::format::Group;
use ir_analyzer_ir::counted;
use ir_analyzer_ir::seam::Item;
use ir_analyzer_syntax::{
    Attr, AttrData, Elements, ElementsKind, LONG_LITERAL_BYTES, LlvmType, Mention, MentionKind, Parsed, Part, PartKind,
    Span, SyntaxError, Type, TypeData, unescape_llvm,
};
use smallvec::{SmallVec, smallvec};

use super::{Parser, floats, keywords};
use crate::lexer::TokenKind;

/// A constant with more numbers, symbols or bytes is checked but not kept.
const MAX_KEPT_PARTS: u32 = 256;
/// Of a longer constant, no parts are recorded.
const MAX_RECORDED_BYTES: usize = 16 * 1024;

impl Parser<'_> {
    /// `type value`, as an operand of the description's `group`.
    #[inline]
    pub(super) fn typed_operand(&mut self, group: u16) -> Parsed<Type> {
        let start = self.part_start();
        let ty = self.value_type()?;
        self.record(PartKind::InputType(Some(group)), start);
        self.operand(group, ty)?;
        Ok(ty)
    }

    #[inline]
    pub(super) fn operand(&mut self, group: u16, ty: Type) -> Parsed<()> {
        self.items.push(Item::Type(Group::Operand(group), ty));
        self.value(ty)
    }

    /// Adds one mention of an operand or a literal, after those of the names inside it.
    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Parsed<()> {
        let (start, first_mention) = (self.part_start(), self.mentions.len());
        if self.at(TokenKind::Local) && !self.at_definition() {
            self.mention(MentionKind::OPERAND);
        } else {
            let value = self.whole_constant(ty)?;
            self.add_literal(ty, value, self.since(start), first_mention);
        }
        self.record(PartKind::Operand, start);
        Ok(())
    }

    pub(super) fn add_literal(&mut self, ty: Type, value: Attr, span: Span, first_mention: usize) {
        let (operation, key) = match self.interner.attr_data(value) {
            AttrData::Integer { .. } | AttrData::Bool(_) | AttrData::Elements(_) => ("llvm.mlir.constant", "value"),
            AttrData::SymbolRef(_) => ("llvm.mlir.addressof", "global_name"),
            AttrData::Keyword(word) => match self.interner.text(*word) {
                "undef" => ("llvm.mlir.undef", ""),
                "poison" => ("llvm.mlir.poison", ""),
                "none" => ("llvm.mlir.none", ""),
                _ => ("llvm.mlir.zero", ""),
            },
            _ => ("llvm.constant_expression", "value"),
        };
        let mut items: SmallVec<[Item; 2]> = smallvec![Item::Type(Group::Result(0), ty)];
        if !key.is_empty() {
            items.push(Item::Named(self.interner.name(key), value));
        }
        if value == Attr::UNKNOWN {
            items.extend(self.references_since(first_mention));
        }
        let shape = self.context.intern_shape(self.context.kind_named(operation), Form::Custom, &items);
        let kind = MentionKind::Literal { shape: shape.as_u32() };
        self.mentions.push(Mention { kind, name: self.common.no_name, span });
    }

    /// An item for each symbol among the mentions from `first` on.
    pub(super) fn references_since(&self, first: usize) -> Vec<Item> {
        let symbols = self.mentions[first..].iter().filter(|it| matches!(it.kind, MentionKind::Symbol { .. }));
        symbols.map(|it| Item::Reference(self.interner.intern_attr(AttrData::SymbolRef([it.name].into())))).collect()
    }

    /// A constant that is no part of another.
    pub(super) fn whole_constant(&mut self, ty: Type) -> Parsed<Attr> {
        let (start, was_recording) = (self.part_start(), self.is_recording);
        self.constant_budget = MAX_KEPT_PARTS;
        self.is_recording &= self.text.len() <= MAX_RECORDED_BYTES;
        let parsed = self.constant(ty);
        self.is_recording = was_recording;
        let (value, span) = (parsed?, self.since(start));
        if span.len() >= LONG_LITERAL_BYTES {
            self.parts.push(Part { kind: PartKind::LongLiteral, span, previous_end: start.previous_end });
        }
        Ok(if self.constant_budget == 0 { Attr::UNKNOWN } else { value })
    }

    pub(super) fn typed_constant(&mut self) -> Parsed<(Type, Attr)> {
        let ty = self.value_type()?;
        Ok((ty, self.constant(ty)?))
    }

    #[inline]
    fn constant(&mut self, ty: Type) -> Parsed<Attr> {
        self.constant_budget = self.constant_budget.saturating_sub(1);
        let kind = self.token.kind;
        match kind {
            TokenKind::Integer => self.integer(ty, self.token_text()),
            TokenKind::Float => self.float(ty),
            TokenKind::Global if !self.at_definition() => {
                self.demand(
                    ty,
                    "the address of a global",
                    matches!(self.interner.llvm_type(ty), Some(LlvmType::Pointer { .. })),
                )?;
                Ok(self.symbol_reference())
            }
            TokenKind::LBracket | TokenKind::LBrace | TokenKind::Less => self.nested(|parser| parser.aggregate(ty)),
            TokenKind::Word => self.nested(|parser| parser.constant_by_word(ty)),
            _ => Err(self.expected("a value")),
        }
    }

    pub(super) fn symbol_reference(&mut self) -> Attr {
        let name = self.mention(MentionKind::Symbol { depth: 0 });
        self.interner.intern_attr(AttrData::SymbolRef([name].into()))
    }

    /// Refuses the current token, which is `what`, unless it `fits` the type. What a type's name stands for is not known here.
    #[inline]
    fn demand(&mut self, ty: Type, what: &str, fits: bool) -> Parsed<()> {
        if fits || self.is_unjudged(ty) { Ok(()) } else { Err(self.misfit(self.token.span, what, ty)) }
    }

    fn is_unjudged(&self, ty: Type) -> bool {
        ty == Type::UNKNOWN || matches!(self.interner.llvm_type(ty), Some(LlvmType::Named(_)))
    }

    #[cold]
    fn misfit(&mut self, span: Span, what: &str, ty: Type) -> Box<SyntaxError> {
        self.error(span, format!("this is {what}, but a value of type `{}` is needed", self.interner.brief_type(ty)))
    }

    #[inline]
    fn kept(&self, data: impl FnOnce() -> AttrData) -> Attr {
        if self.constant_budget == 0 { Attr::UNKNOWN } else { self.interner.intern_attr(data()) }
    }

    fn integer(&mut self, ty: Type, digits: &str) -> Parsed<Attr> {
        let is_byte = || matches!(self.interner.llvm_type(ty), Some(&LlvmType::Other(it)) if self.interner.text(it).starts_with('b'));
        self.demand(ty, "an integer", matches!(self.interner.type_data(ty), TypeData::Integer { .. }) || is_byte())?;
        self.advance();
        Ok(self.kept(|| AttrData::Integer { text: self.interner.name(digits), ty }))
    }

    fn float(&mut self, ty: Type) -> Parsed<Attr> {
        let text = self.token_text();
        let kind = if let TypeData::Float(kind) = *self.interner.type_data(ty) { Some(kind) } else { None };
        let keyword = kind.and_then(|kind| kind.llvm_keyword());
        let keyword = keyword.or_else(|| self.interner.is_llvm_keyword_type(ty, "ppc_fp128").then_some("ppc_fp128"));
        self.demand(ty, "a float", keyword.is_some())?;
        self.demand(ty, "a float of another format", keyword.is_some_and(|it| floats::prefix_fits(text, it)))?;
        self.demand(ty, "a `double` with too many digits", !kind.is_some_and(|it| floats::is_too_precise(text, it)))?;
        self.advance();
        if text.ends_with("nan") && self.at(TokenKind::LParen) {
            self.skip_brackets()?;
            return Ok(Attr::UNKNOWN);
        }
        let bits = kind.filter(|_| self.constant_budget > 0).and_then(|kind| floats::bits(text, kind));
        Ok(bits.map_or(Attr::UNKNOWN, |bits| {
            self.kept(|| AttrData::Integer { text: self.interner.name(&format!("{bits:#x}")), ty })
        }))
    }

    fn constant_by_word(&mut self, ty: Type) -> Parsed<Attr> {
        let word = self.word();
        match word {
            "true" | "false" => {
                self.demand(ty, "an `i1`", ty == Type::I1)?;
                self.advance();
                return Ok(self.interner.intern_attr(AttrData::Bool(word == "true")));
            }
            "null" => {
                self.demand(ty, "a pointer", matches!(self.interner.llvm_type(ty), Some(LlvmType::Pointer { .. })))?
            }
            "undef" | "poison" | "zeroinitializer" | "none" => {}
            "c" => return self.byte_string(ty),
            "splat" => return self.splat(ty),
            "blockaddress" => return self.block_address(),
            "dso_local_equivalent" | "no_cfi" => {
                self.advance();
                let target = self.constant(ty)?;
                return Ok(self.expression_attribute(word, vec![target], None));
            }
            "inf" | "qnan" | "snan" | "nan" => return self.float(ty),
            _ if word.starts_with("f0x") => return self.float(ty),
            _ if word.starts_with("u0x") => return self.integer(ty, &word[1..]),
            // Its sign is the highest bit that is set, which only the text tells.
            _ if word.starts_with("s0x") => return self.integer(ty, &word[1..]).map(|_| Attr::UNKNOWN),
            _ if keywords::is_expression(word) && !self.at_statement() => return self.expression(ty),
            _ => return Err(self.expected("a value")),
        }
        self.advance();
        Ok(self.interner.keyword_attr(word))
    }

    fn byte_string(&mut self, ty: Type) -> Parsed<Attr> {
        let start = self.part_start();
        self.advance();
        let raw = self.raw_string()?;
        let length = unescape_llvm(raw).len() as u64;
        let own = self.intern(LlvmType::Array { length, element: self.common.byte });
        if own != ty && !self.interner.type_contents(ty).alias {
            return Err(self.misfit(self.since(start), &format!("a `[{length} x i8]`"), ty));
        }
        self.constant_budget = self.constant_budget.saturating_sub(length.try_into().unwrap_or(u32::MAX));
        Ok(self.kept(|| AttrData::String(self.interner.name(raw))))
    }

    fn splat(&mut self, ty: Type) -> Parsed<Attr> {
        let start = self.part_start();
        self.advance();
        self.expect(TokenKind::LParen)?;
        let (element, value) = self.typed_constant()?;
        self.expect(TokenKind::RParen)?;
        if !self.may_be_same(self.interner.element_type(ty), element)
            || self.interner.shape(ty).is_none() && !self.is_unjudged(ty)
        {
            return Err(self.misfit(
                self.since(start),
                &format!("a vector of `{}`", self.interner.brief_type(element)),
                ty,
            ));
        }
        let dense = self.number_text(value).map(|text| self.dense(ElementsKind::Splat, text, ty));
        Ok(dense.unwrap_or_else(|| self.expression_attribute("splat", vec![value], None)))
    }

    fn block_address(&mut self) -> Parsed<Attr> {
        self.advance();
        self.expect(TokenKind::LParen)?;
        if !self.at(TokenKind::Global) {
            return Err(self.expected("a function's name"));
        }
        let function = self.symbol_reference();
        self.expect(TokenKind::Comma)?;
        let label = self.interner.intern_attr(AttrData::String(self.block_name()?));
        self.expect(TokenKind::RParen)?;
        Ok(self.expression_attribute("blockaddress", vec![function, label], None))
    }

    /// An array, a structure or a vector.
    fn aggregate(&mut self, ty: Type) -> Parsed<Attr> {
        let (start, opener) = (self.part_start(), self.token.kind);
        self.advance();
        let is_packed = opener == TokenKind::Less && self.eat(TokenKind::LBrace);
        let closer = match opener {
            TokenKind::LBracket => TokenKind::RBracket,
            TokenKind::Less if !is_packed => TokenKind::Greater,
            _ => TokenKind::RBrace,
        };
        let (fields, element, length) = match (closer, self.interner.type_data(ty)) {
            (TokenKind::RBracket, &TypeData::Llvm(LlvmType::Array { length, element })) => {
                (&[][..], Some(element), Some(length))
            }
            (TokenKind::Greater, TypeData::Vector { element, .. }) => {
                (&[][..], Some(*element), self.interner.element_count(ty))
            }
            (TokenKind::RBrace, TypeData::Llvm(LlvmType::Struct { fields, is_packed: packed }))
                if *packed == is_packed =>
            {
                (&fields[..], None, Some(fields.len() as u64))
            }
            _ if self.is_unjudged(ty) => (&[][..], None, None),
            _ => return Err(self.misfit(self.since(start), "another kind of aggregate", ty)),
        };
        let (mut members, mut count) = (Vec::new(), 0);
        self.list_until(closer, |parser| {
            let member_start = parser.part_start();
            let (found, value) = parser.typed_constant()?;
            if let Some(wanted) = element.or(fields.get(count).copied()).filter(|&it| !parser.may_be_same(it, found)) {
                let what = format!("of type `{}`", parser.interner.brief_type(found));
                return Err(parser.misfit(parser.since(member_start), &what, wanted));
            }
            members.extend((parser.constant_budget > 0).then_some(value));
            count += 1;
            Ok(())
        })?;
        if is_packed {
            self.expect(TokenKind::Greater)?;
        }
        if length.is_some_and(|length| length != count as u64) {
            let opener = Span::new(start.start, start.start + 1);
            return Err(self.misfit(opener, &format!("a list of {}", counted(count, "value")), ty));
        }
        let numbers = || members.iter().map(|&member| self.number_text(member)).collect::<Option<Vec<_>>>();
        if closer == TokenKind::Greater
            && self.constant_budget > 0
            && let Some(numbers) = numbers()
        {
            return Ok(self.dense(ElementsKind::List([count as i64].into()), &format!("[{}]", numbers.join(", ")), ty));
        }
        Ok(self.kept(|| AttrData::Array(members.into())))
    }

    /// A type's name may stand for any other type, but two names in the same place are far more likely a slip.
    fn may_be_same(&self, a: Type, b: Type) -> bool {
        !self.interner.types_differ(a, b)
            || self.interner.type_contents(a).alias != self.interner.type_contents(b).alias
    }

    fn number_text(&self, value: Attr) -> Option<&str> {
        match *self.interner.attr_data(value) {
            AttrData::Integer { text, .. } => Some(self.interner.text(text)),
            AttrData::Bool(truth) => Some(if truth { "true" } else { "false" }),
            _ => None,
        }
    }

    fn dense(&self, kind: ElementsKind, literal: &str, ty: Type) -> Attr {
        self.kept(|| AttrData::Elements(Elements { kind, literal: Some(self.interner.name(literal)), ty }))
    }

    /// Any instruction that some version allows in a constant.
    fn expression(&mut self, ty: Type) -> Parsed<Attr> {
        let (start, opcode) = (self.part_start(), self.word());
        self.advance();
        let mut words = vec![opcode];
        while self.at(TokenKind::Word) && !self.at_statement() {
            words.push(self.word());
            let is_range = self.word() == "inrange";
            self.advance();
            if is_range {
                self.skip_brackets()?;
            }
        }
        self.expect(TokenKind::LParen)?;
        let mut element = None;
        if opcode == "getelementptr" {
            element = Some(self.ty()?);
            self.expect(TokenKind::Comma)?;
        }
        let (mut operands, mut result) = (Vec::new(), None);
        self.list_until(TokenKind::RParen, |parser| {
            // The positions of `extractvalue` have no type.
            if parser.at(TokenKind::Integer) {
                return parser.integer(Type::I32, parser.token_text()).map(|position| operands.push(position));
            }
            parser.eat_word("inrange");
            operands.push(parser.typed_constant()?.1);
            if keywords::is_cast(opcode) {
                parser.expect_word("to")?;
                result = Some(parser.value_type()?);
            }
            Ok(())
        })?;
        if let Some(result) = result.filter(|&result| !self.may_be_same(ty, result)) {
            return Err(self.misfit(self.since(start), &format!("of type `{}`", self.interner.brief_type(result)), ty));
        }
        Ok(self.expression_attribute(&words.join(", "), operands, element.or(result)))
    }

    fn expression_attribute(&self, opcode: &str, operands: Vec<Attr>, element: Option<Type>) -> Attr {
        let interner = self.interner;
        self.kept(|| {
            let mut entries = vec![
                (interner.name("opcode"), interner.keyword_attr(opcode)),
                (interner.name("operands"), interner.intern_attr(AttrData::Array(operands.into()))),
            ];
            entries.extend(element.map(|ty| (interner.name("elem_type"), interner.intern_attr(AttrData::Type(ty)))));
            AttrData::Dictionary(entries.into())
        })
    }
}
