//! Reads a statement with an error again, for nothing but its names.
//!
//! It still defines what it names first, uses every other name in it, and opens its function's body.

use ir_analyzer_dialects::Form;
use ir_analyzer_ir::seam::{Fault, Item, Mismatch, RowKind};
use ir_analyzer_syntax::{AliasTarget, Attr, AttrData, Binding, Mention, MentionKind, Span, SyntaxError, Type};

use super::statement::{Checkpoint, FUNCTION, Sort};
use super::types::is_type_word;
use super::{Parser, keywords};
use crate::lexer::{Token, TokenKind, line_end};

/// The words that start the further lines of an instruction, as LLVM prints it.
const CONTINUATIONS: [&str; 5] = ["to", "unwind", "cleanup", "catch", "filter"];
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// What reading a statement again has shown.
#[derive(Default)]
struct Skimmed {
    /// Its first word.
    keyword: Option<Span>,
    ends_with_brace: bool,
}

impl Parser<'_> {
    #[cold]
    pub(super) fn recover(&mut self, sort: Sort, start: Checkpoint, mut error: SyntaxError) -> RowKind {
        let (step, row) = (self.failed_step.take(), self.rows.len() as u32);
        self.furthest = self.furthest.max(self.token.span.end);
        self.jump_to(start.position.previous_end);
        self.mentions.truncate(start.mentions);
        self.parts.truncate(start.parts);
        self.faults.pop_if(|(last, _)| *last == row);
        self.items.clear();
        if self.skip_conflict_marker() {
            let error = *self.error(
                self.since(start.position),
                "this marks a merge conflict: keep one side, and delete the markers",
            );
            self.faults.push((row, Fault { error, mismatch: None }));
            return RowKind::Other;
        }

        let skimmed = self.skim(sort);
        let whole = self.since(start.position);
        if !whole.covers(error.span) {
            error.span = Span::new(self.text.floor_char_boundary(whole.end as usize - 1) as u32, whole.end);
        }
        let keyword = skimmed.keyword.map_or("", |span| &self.text[span.range()]);
        let mismatch = step
            .filter(|_| !keyword.is_empty())
            .map(|step| Mismatch { kind: self.context.kind_named(keyword), step: Some(step) });
        self.faults.push((row, Fault { error, mismatch }));

        let name = skimmed.keyword.unwrap_or(whole).minus(whole.start);
        let first = self.mentions.get(start.mentions).copied();
        match sort {
            Sort::Instruction => {
                self.items = self.references_since(start.mentions);
                self.operation_row(super::instructions::operation_of(keyword), Form::Broken, name, false)
            }
            Sort::Function | Sort::Global => {
                self.items = self.references_since(start.mentions);
                if let Some(&Item::Reference(own)) = self.items.first()
                    && let AttrData::SymbolRef(path) = self.interner.attr_data(own)
                {
                    self.items.remove(0);
                    self.set_attribute("sym_name", self.interner.intern_attr(AttrData::String(path[0])));
                }
                // A body that lacks its `{` is better read as one than as many statements outside any function.
                // The header's last byte then stands for the brace, so it must be a whole character.
                let ends_in_ascii = self.text.as_bytes()[whole.end as usize - 1].is_ascii();
                let opens_body = keyword == "define" && (skimmed.ends_with_brace || ends_in_ascii && self.at_body());
                self.items.extend(opens_body.then_some(Item::Region(0)));
                let operation = if sort == Sort::Function { FUNCTION } else { "llvm.mlir.global" };
                self.operation_row(operation, Form::Broken, name, opens_body)
            }
            Sort::Type => RowKind::Alias(AliasTarget::Type(Type::UNKNOWN)),
            Sort::AttributeGroup | Sort::Comdat
                if first.is_some_and(|it| matches!(it.kind, MentionKind::AttributeAlias { .. })) =>
            {
                RowKind::Alias(AliasTarget::Attr(Attr::UNKNOWN))
            }
            Sort::Metadata => RowKind::Metadata,
            _ => RowKind::Other,
        }
    }

    fn skip_conflict_marker(&mut self) -> bool {
        let start = self.token.span.start as usize;
        let is_marker = CONFLICT_MARKERS.iter().any(|marker| self.text[start..].starts_with(marker));
        if is_marker {
            self.jump_to(line_end(self.text.as_bytes(), start) as u32);
        }
        is_marker
    }

    fn at_body(&mut self) -> bool {
        matches!(self.token.kind, TokenKind::Label | TokenKind::Local | TokenKind::RBrace)
            || keywords::is_instruction(self.word())
    }

    /// Goes to the start of the next statement, and notes the names on the way.
    fn skim(&mut self, sort: Sort) -> Skimmed {
        let (mut skimmed, mut depth, mut braces, mut previous) = (Skimmed::default(), 0, 0, None::<Token>);
        loop {
            let token = self.token;
            if previous.is_some() && self.ends_skimming(sort, depth, braces, skimmed.ends_with_brace) {
                return skimmed;
            }
            depth += token.kind.nesting();
            braces += i32::from(token.kind == TokenKind::LBrace) - i32::from(token.kind == TokenKind::RBrace);
            skimmed.ends_with_brace = token.kind == TokenKind::LBrace;
            if token.kind == TokenKind::Word {
                skimmed.keyword.get_or_insert(token.span);
            }
            match self.mention_kind(sort, previous) {
                Some(kind @ MentionKind::Metadata { .. }) => {
                    self.mentions.push(Mention { kind, name: self.common.no_name, span: token.span });
                    self.advance();
                }
                Some(kind) => _ = self.mention(kind),
                None => self.advance(),
            }
            previous = Some(token);
        }
    }

    fn ends_skimming(&mut self, sort: Sort, depth: i32, braces: i32, follows_brace: bool) -> bool {
        if matches!(self.token.kind, TokenKind::End | TokenKind::DumpHeader) {
            return true;
        }
        if !self.token.starts_line {
            // A whole function may stand on one line.
            let ends_body =
                sort == Sort::Instruction && self.at(TokenKind::RBrace) && braces == 0 && !self.stack.is_empty();
            let starts_body =
                sort == Sort::Function && follows_brace && self.may_start_statement() && !self.at(TokenKind::RBrace);
            return ends_body && self.peek().starts_line || starts_body;
        }
        match self.token.kind {
            TokenKind::RBrace => braces == 0 || matches!(sort, Sort::Instruction | Sort::Function),
            TokenKind::Label if sort == Sort::Metadata => false,
            TokenKind::Word if depth <= 0 && sort != Sort::Function && !is_type_word(self.word()) => {
                !CONTINUATIONS.contains(&self.word())
            }
            _ => sort == Sort::Function && follows_brace || self.may_start_statement(),
        }
    }

    /// What the current token most likely names.
    fn mention_kind(&mut self, sort: Sort, previous: Option<Token>) -> Option<MentionKind> {
        let previous = previous.map(|token| &self.text[token.span.range()]);
        Some(match (self.token.kind, sort, previous) {
            (TokenKind::Global, ..) => MentionKind::Symbol { depth: 0 },
            (TokenKind::Local, Sort::Type, None) => MentionKind::TypeAlias { is_certain: true },
            (TokenKind::Local, Sort::Instruction, None) => MentionKind::Result { count: 1 },
            (TokenKind::Local, Sort::Instruction, Some("label")) => MentionKind::Block,
            (TokenKind::Local, Sort::Instruction, _) => MentionKind::OPERAND,
            (TokenKind::Local, Sort::Function, Some(before)) if !matches!(before, "(" | "," | "define" | "declare") => {
                MentionKind::Argument(Binding::Likely)
            }
            (TokenKind::Group, Sort::AttributeGroup, Some("attributes")) | (TokenKind::Comdat, Sort::Comdat, None) => {
                MentionKind::AttributeAlias { is_certain: true }
            }
            (TokenKind::MetadataNumber, Sort::Metadata, None) => {
                MentionKind::Metadata { number: self.token_text()[1..].parse().ok()? }
            }
            _ => return None,
        })
    }
}
