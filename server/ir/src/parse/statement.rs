//! Reads one statement: picks its sort, and reads those that are no operations.

use ir_analyzer_dialects::Form;
use ir_analyzer_syntax::TokenKind::*;
use ir_analyzer_syntax::{AliasTarget, Attr, Lookalike, MentionKind, Parsed, TokenKind, Type};

use super::stack::Popped;
use super::{Parser, RowKind};
use crate::shape::{ArgumentType, Item};

impl Parser<'_> {
    /// Returns false, having read nothing, at a `}` whose operation is unknown because the stack was guessed.
    pub(super) fn statement(&mut self) -> bool {
        let start = self.cursor.token().span.start;
        self.indent = self.column();
        self.items.clear();
        let kind = match self.cursor.kind() {
            ValueName | Word | String => self.operation(),
            RBrace => match self.stack.pop() {
                Popped::Frame(frame) => self.continuation(frame),
                Popped::Empty => self.stray_brace(),
                Popped::Unknown => return false,
            },
            BlockName => self.label(),
            HashName | BangName => self.alias(),
            MetadataOpen => {
                self.recovering(Self::metadata);
                RowKind::Other
            }
            SplitMarker if self.context.is_unsplit_test && !self.stack.is_empty() => {
                self.cursor.bump();
                RowKind::Other
            }
            SplitMarker | DumpHeader => {
                self.stack.clear();
                if self.cursor.bump().kind == SplitMarker { RowKind::SplitMarker } else { RowKind::DumpHeader }
            }
            _ => self.junk(),
        };
        self.push_row(kind, self.cursor.since(start));
        true
    }

    /// Runs `parse`. If it fails, reports that and skips to the next statement.
    fn recovering<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let start = self.cursor.checkpoint();
        let error = match parse(self) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        if let Some(end) = self.end_of_deep_nesting(&error, start) {
            self.cursor.seek(end);
        }
        self.report(*error);
        self.skip_to_statement();
        None
    }

    fn skip_to_statement(&mut self) {
        let mut braces = 0u32;
        loop {
            let token = self.cursor.token();
            if self.at_certain_statement()
                || self.at_likely_operation()
                || token.kind == RBrace && token.starts_line && braces == 0
            {
                return;
            }
            match self.cursor.bump().kind {
                LBrace => braces += 1,
                RBrace => braces = braces.saturating_sub(1),
                _ => {}
            }
        }
    }

    fn junk(&mut self) -> RowKind {
        let token = self.cursor.token();
        if self.is_conflict_marker(token) {
            self.skip_line();
            let message = "this marks a merge conflict: keep one side, and delete the markers";
            self.report(*self.cursor.error(self.cursor.since(token.span.start), message));
            return RowKind::Other;
        }
        self.report(*self.cursor.bad_token().unwrap_or_else(|| self.cursor.error(token.span, "expected an operation")));
        let source = self.cursor.source();
        let is_blank = |token| Lookalike::of(source, token).is_some_and(Lookalike::is_blank);
        if is_blank(self.cursor.bump()) {
            // The statement that they indent may be sound.
            while is_blank(self.cursor.token()) {
                self.cursor.bump();
            }
        } else {
            self.skip_to_statement();
        }
        RowKind::Other
    }

    fn skip_line(&mut self) {
        self.cursor.bump();
        while !self.cursor.token().starts_line {
            self.cursor.bump();
        }
    }

    fn stray_brace(&mut self) -> RowKind {
        // The rest of the line is the end of an operation that was closed too early.
        self.skip_line();
        RowKind::StrayBrace
    }

    fn label(&mut self) -> RowKind {
        self.cursor.mention(MentionKind::Successor, 0);
        let start = self.cursor.checkpoint();
        if let Err(error) = self.label_arguments() {
            let end = self.end_of_deep_nesting(&error, start).inspect(|_| self.items.clear()).unwrap_or(0);
            self.report(*error);
            // Still define the arguments, so that their uses give no further errors.
            while !self.cursor.token().starts_line || self.cursor.token().span.start < end {
                if self.cursor.at(ValueName) {
                    self.cursor.mention(MentionKind::Argument, 0);
                    self.items.push(Item::Argument(ArgumentType::Given(Type::UNKNOWN)));
                } else {
                    self.cursor.bump();
                }
            }
        }
        RowKind::Label(self.context.intern_shape(self.context.kind_named(""), Form::ByShape, &self.items))
    }

    fn label_arguments(&mut self) -> Parsed<()> {
        if self.cursor.eat(LParen) {
            self.separated(RParen, |parser| parser.typed_argument().map(drop))?;
        }
        self.cursor.expect(Colon)
    }

    fn alias(&mut self) -> RowKind {
        let is_type = self.cursor.at(BangName);
        if !self.cursor.at_alias() {
            return self.junk();
        }
        self.cursor.mention(if is_type { MentionKind::TypeAlias } else { MentionKind::AttributeAlias }, 0);
        let target = self.recovering(|parser| {
            parser.cursor.expect(Equal)?;
            let target = if is_type {
                // MLIR 14 and older wrote `!name = type i32`.
                parser.cursor.eat_word("type");
                AliasTarget::Type(parser.cursor.ty()?)
            } else {
                AliasTarget::Attr(parser.cursor.attribute()?)
            };
            if parser.at_possible_statement() { Ok(target) } else { Err(parser.unexpected("the alias")) }
        });
        RowKind::Alias(target.unwrap_or(if is_type {
            AliasTarget::Type(Type::UNKNOWN)
        } else {
            AliasTarget::Attr(Attr::UNKNOWN)
        }))
    }

    /// `{-# dialect_resources: {builtin: {name: "0x..."}} #-}`
    fn metadata(&mut self) -> Parsed<()> {
        self.cursor.bump();
        let outcome = self.metadata_entries(MetadataClose, 0);
        if outcome.is_err() {
            while !self.at_certain_statement()
                && !self.at_likely_operation()
                && self.cursor.bump().kind != MetadataClose
            {}
        }
        outcome
    }

    fn metadata_entries(&mut self, close: TokenKind, depth: u32) -> Parsed<()> {
        self.separated(close, |parser| {
            parser.cursor.take(if parser.cursor.at(String) { String } else { Word }, "a name")?;
            parser.cursor.expect(Colon)?;
            if depth < 2 {
                parser.cursor.expect(LBrace)?;
                return parser.metadata_entries(RBrace, depth + 1);
            }
            parser.cursor.take(if parser.cursor.at(Word) { Word } else { String }, "a string").map(drop)
        })
    }
}
