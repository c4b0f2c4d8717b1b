//! Reads one statement: picks its sort, and reads those that are no operations.

use ir_analyzer_dialects::Form;
use ir_analyzer_ir::seam::Mismatch;
use ir_analyzer_ir::seam::Popped;
use ir_analyzer_ir::seam::RowKind;
use ir_analyzer_ir::seam::{ArgumentType, Item};
use ir_analyzer_syntax::TokenKind::*;
use ir_analyzer_syntax::{AliasTarget, Attr, Binding, Lookalike, MentionKind, Parsed, SyntaxError, Type};

use super::Parser;

impl Parser<'_> {
    /// Returns false, having read nothing, at a `}` whose operation is unknown because the stack was guessed.
    pub(super) fn read_statement(&mut self) -> bool {
        let start = self.cursor.token().span.start;
        self.indent = None;
        let is_output = self.at_tool_output();
        self.indent = self.column();
        self.items.clear();
        let kind = match self.cursor.kind() {
            _ if is_output => self.tool_output(),
            ValueName | Word | String => self.operation(None),
            Stray if self.at_bare_sigil() => self.operation(None),
            RBrace => match self.stack.pop() {
                Popped::Frame(frame) => self.continuation(frame.kind, frame.resume),
                Popped::Empty => self.stray_brace(),
                Popped::Unknown => return false,
            },
            BlockName => self.label(),
            HashName | BangName => self.alias(),
            MetadataOpen => self.recovering(Self::metadata).unwrap_or(RowKind::Other),
            Ellipsis if self.at_skipped_region() => {
                self.cursor.bump();
                RowKind::SkippedRegion
            }
            SplitMarker if self.style.is_unsplit_test && !self.stack.is_empty() => {
                self.cursor.bump();
                RowKind::Other
            }
            SplitMarker | DumpHeader => {
                self.stack.clear();
                let has_failed = crate::log::tells_of_failure(self.cursor.spelling());
                if self.cursor.bump().kind == SplitMarker {
                    RowKind::SplitMarker
                } else {
                    RowKind::DumpHeader { has_failed }
                }
            }
            _ => self.junk(),
        };
        match self.skipped.take() {
            Some(skipped) => self.push_with_skipped_names(kind, start, skipped),
            None => self.push_row(kind, self.cursor.since(start)),
        }
        true
    }

    /// Only as MLIR prints it: `{...}`, with no spaces.
    fn at_skipped_region(&mut self) -> bool {
        let (dots, next) = (self.cursor.token().span, self.cursor.peek());
        dots.start == self.cursor.previous_end()
            && next.kind == RBrace
            && next.span.start == dots.end
            && !self.stack.is_empty()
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
        self.report_in_type_or_attribute(*error);
        self.skip_to_statement();
        None
    }

    /// A keyword that we do not know may be a builtin type or attribute of another version.
    fn report_in_type_or_attribute(&mut self, error: SyntaxError) {
        let is_at_keyword = self.cursor.at(Word) && error.span == self.cursor.token().span;
        let mismatch = is_at_keyword.then(|| Mismatch { kind: self.context.kind_named(""), step: None });
        self.report_mismatch(error, mismatch);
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
            match self.skip_token() {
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
        if is_blank(token) {
            // The statement that they indent may be sound.
            while is_blank(self.cursor.token()) {
                self.cursor.bump();
            }
        } else {
            self.skip_token();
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
        self.cursor.mention(MentionKind::Block);
        let start = self.cursor.checkpoint();
        if let Err(error) = self.label_arguments() {
            let end = self.end_of_deep_nesting(&error, start).inspect(|_| self.items.clear()).unwrap_or(0);
            self.report_in_type_or_attribute(*error);
            // Still define the arguments, so that their uses give no further errors.
            while !self.cursor.token().starts_line || self.cursor.token().span.start < end {
                if self.cursor.at(ValueName) {
                    self.cursor.mention(MentionKind::Argument(Binding::Certain));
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
        let is_location = self.cursor.spelling().starts_with("#loc");
        let is_certain = true;
        self.cursor.mention(if is_type {
            MentionKind::TypeAlias { is_certain }
        } else {
            MentionKind::AttributeAlias { is_certain }
        });
        let target = self.recovering(|parser| {
            parser.cursor.expect(Equal)?;
            let target = if is_type {
                // MLIR 14 and older wrote `!name = type i32`.
                parser.cursor.eat_word("type");
                AliasTarget::Type(parser.cursor.ty()?)
            } else {
                AliasTarget::Attr(parser.aliased_attribute(is_location)?)
            };
            if parser.at_possible_statement() { Ok(target) } else { Err(parser.unexpected("the alias")) }
        });
        RowKind::Alias(target.unwrap_or(if is_type {
            AliasTarget::Type(Type::UNKNOWN)
        } else {
            AliasTarget::Attr(Attr::UNKNOWN)
        }))
    }

    /// A pretty location may look like a string or an array, so the alias's name decides.
    fn aliased_attribute(&mut self, is_location: bool) -> Parsed<Attr> {
        if !self.cursor.reads_pretty_locations() {
            return self.cursor.attribute();
        }
        if is_location && let Some(location) = self.cursor.pretty_location() {
            return Ok(location);
        }
        self.cursor.set_reads_pretty_locations(false);
        let attribute = self.cursor.attribute();
        self.cursor.set_reads_pretty_locations(true);
        attribute
    }
}
