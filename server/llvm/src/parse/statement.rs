//! Tells which statement starts, and makes its row.

use ir_analyzer_dialects::Form;
use ir_analyzer_ir::seam::{Frame, Names, Popped, Resume, Row, RowKind, Segment};
use ir_analyzer_syntax::{AliasTarget, Mention, MentionKind, Parsed, Span, bare_llvm_name};

use super::cursor::PartStart;
use super::{Parser, keywords};
use crate::lexer::TokenKind;

pub(super) const FUNCTION: &str = "llvm.func";

/// What the first tokens say that a statement is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Instruction,
    Function,
    Global,
    Property,
    Type,
    AttributeGroup,
    Comdat,
    Metadata,
    Summary,
    UseListOrder,
}

/// Where a statement starts, in the text and in the parser's lists.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub position: PartStart,
    pub mentions: usize,
    pub parts: usize,
}

impl Parser<'_> {
    pub(super) fn read_statement(&mut self) -> bool {
        if self.at(TokenKind::DumpHeader) {
            self.dump_header();
        } else if self.at_end_of_loop() {
            self.close_loop();
        } else {
            if self.at_later_module() {
                self.add_row(RowKind::LaterProgram, Span::empty_at(self.token.span.start), None);
            }
            return self.read_ir_statement();
        }
        true
    }

    pub(super) fn read_ir_statement(&mut self) -> bool {
        let start = Checkpoint { position: self.part_start(), mentions: self.mentions.len(), parts: self.parts.len() };
        self.statement_start = start.position.start;
        self.items.clear();
        let kind = match self.token.kind {
            TokenKind::End => return false,
            TokenKind::RBrace => match self.closing_brace() {
                Some(kind) => kind,
                None => return false,
            },
            TokenKind::Label => self.label(),
            _ => {
                let sort = self.sort();
                if !matches!(sort, Sort::Instruction | Sort::UseListOrder) && !self.stack.is_empty() {
                    self.stack.pop();
                    self.add_row(RowKind::Abandon, Span::empty_at(self.token.span.start), None);
                }
                self.statement_of(sort).unwrap_or_else(|error| self.recover(sort, start, *error))
            }
        };
        if kind.opens_region() {
            let kind = self.context.kind_named(FUNCTION);
            self.stack.push(Frame { kind, resume: Resume::Generic, names: Names::Standard, holds_functions: false });
        }
        self.add_row(kind, self.since(start.position), self.indent_of(start.position));
        true
    }

    pub(super) fn add_row(&mut self, kind: RowKind, span: Span, indent: Option<u16>) {
        self.rows.push(Row { kind, span, indent, mentions_end: self.mentions.len() as u32 });
    }

    pub(super) fn indent_of(&self, PartStart { start, previous_end }: PartStart) -> Option<u16> {
        let gap = &self.text.as_bytes()[previous_end as usize..start as usize];
        let at_top = (self.starts_file && previous_end == 0).then_some(gap.len());
        let column = gap.iter().rev().position(|byte| matches!(byte, b'\n' | b'\r')).or(at_top)?;
        Some(column.try_into().unwrap_or(u16::MAX))
    }

    pub(super) fn sort(&mut self) -> Sort {
        let kind = self.token.kind;
        match kind {
            TokenKind::Local if self.at_type_definition() => Sort::Type,
            TokenKind::MetadataNumber | TokenKind::MetadataName if self.at_definition_anywhere() => Sort::Metadata,
            TokenKind::Global if self.at_definition_anywhere() => Sort::Global,
            TokenKind::Comdat => Sort::Comdat,
            TokenKind::Summary => Sort::Summary,
            TokenKind::Word => match self.word() {
                "define" | "declare" => Sort::Function,
                "attributes" => Sort::AttributeGroup,
                "target" | "source_filename" | "module" | "deplibs" => Sort::Property,
                "uselistorder" | "uselistorder_bb" => Sort::UseListOrder,
                _ => Sort::Instruction,
            },
            // With its `=` missing, it still defines the name.
            TokenKind::Global if self.stack.is_empty() => Sort::Global,
            TokenKind::MetadataNumber | TokenKind::MetadataName if self.stack.is_empty() => Sort::Metadata,
            _ => Sort::Instruction,
        }
    }

    #[inline]
    fn at_type_definition(&mut self) -> bool {
        // Most results are followed by ` = ` and a letter that settles it, which saves lexing twice.
        let after = &self.text.as_bytes()[self.token.span.end as usize..];
        if matches!(after, [b' ', b'=', b' ', b'a'..=b's' | b'u'..=b'z', ..]) {
            return false;
        }
        let mut next = self.peek();
        if next.kind == TokenKind::Equal {
            next = self.token_after(next);
        }
        &self.text[next.span.range()] == "type"
    }

    #[inline]
    fn at_definition_anywhere(&mut self) -> bool {
        self.text[self.token.span.end as usize..].starts_with(" = ") && {
            self.furthest = self.furthest.max(self.token.span.end + 3);
            true
        } || self.peek().kind == TokenKind::Equal
    }

    /// Whether the current name starts a line and is followed by `=`, so that it is no operand of the statement before.
    #[inline]
    pub(super) fn at_definition(&mut self) -> bool {
        self.token.starts_line && self.at_definition_anywhere()
    }

    /// Whether the current token starts a line with what looks like a statement.
    pub(super) fn at_statement(&mut self) -> bool {
        self.token.starts_line && self.may_start_statement()
    }

    pub(super) fn may_start_statement(&mut self) -> bool {
        use TokenKind::*;
        match self.token.kind {
            End | DumpHeader | RBrace | Label | Record => true,
            Local | Global | Comdat | MetadataName | MetadataNumber | Summary => self.at_definition_anywhere(),
            // With a bracket after it, it is a constant expression or a type.
            Word if keywords::is_instruction(self.word()) || keywords::starts_module_statement(self.word()) => {
                let mut next = self.peek();
                while matches!(&self.text[next.span.range()], "inbounds" | "nuw" | "nsw" | "nusw" | "exact") {
                    next = self.token_after(next);
                }
                next.kind != LParen
            }
            _ => false,
        }
    }

    fn statement_of(&mut self, sort: Sort) -> Parsed<RowKind> {
        let kind = match sort {
            Sort::Instruction => self.instruction()?,
            Sort::Function => self.function()?,
            Sort::Global => self.global()?,
            Sort::Property => self.module_property()?,
            Sort::Type => RowKind::Alias(self.type_definition()?),
            Sort::Comdat => RowKind::Alias(self.comdat_definition()?),
            Sort::AttributeGroup => RowKind::Alias(self.group_definition()?),
            Sort::Metadata => self.metadata_definition().map(|()| RowKind::Metadata)?,
            Sort::Summary => self.summary_entry().map(|()| RowKind::Other)?,
            Sort::UseListOrder => self.use_list_order().map(|()| RowKind::Other)?,
        };
        if self.token.starts_line || kind.opens_region() || self.may_start_statement() {
            return Ok(kind);
        }
        Err(self.expected("the end of the statement"))
    }

    fn group_definition(&mut self) -> Parsed<AliasTarget> {
        self.advance();
        if !self.at(TokenKind::Group) {
            return Err(self.expected("a number such as `#0`"));
        }
        self.mention(MentionKind::AttributeAlias { is_certain: true });
        self.attribute_group()
    }

    /// The row of an operation with the items that were read. Its `name` counts from the start of the statement.
    #[inline]
    pub(super) fn operation_row(&self, operation: &str, form: Form, name: Span, opens_region: bool) -> RowKind {
        let shape = self.context.intern_shape(self.context.kind_named(operation), form, &self.items);
        RowKind::Operation { segment: Segment { shape, location: None.into(), opens_region }, name }
    }

    fn label(&mut self) -> RowKind {
        let span = Span::new(self.token.span.start, self.token.span.end - 1);
        let name = self.interner.name(&bare_llvm_name(&self.text[span.range()]));
        self.mentions.push(Mention { kind: MentionKind::Block, name, span });
        self.advance();
        RowKind::Label(self.context.intern_shape(self.context.kind_named(""), Form::Custom, &[]))
    }

    /// `None` if we are guessing, and cannot tell what it closes.
    fn closing_brace(&mut self) -> Option<RowKind> {
        let kind = match self.stack.pop() {
            Popped::Unknown => return None,
            Popped::Empty => RowKind::StrayBrace,
            Popped::Frame(frame) => {
                let shape = self.context.intern_shape(frame.kind, Form::Custom, &[]);
                let segment = Segment { shape, location: None.into(), opens_region: false };
                RowKind::Continuation { segment, resume: frame.resume }
            }
        };
        self.advance();
        Some(kind)
    }
}
