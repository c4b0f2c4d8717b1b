//! Reads an operation's results and name, hands the rest to the right reader, and recovers if that fails.

use ir_analyzer_dialects::{Form, Traits};
use ir_analyzer_syntax::TokenKind::*;
use ir_analyzer_syntax::{Checkpoint, MentionKind, Parsed, Span, SyntaxError, unescape};

use super::stack::{Frame, Names, Popped, Resume};
use super::{Parser, Part, RowKind};
use crate::shape::{Item, Kind};

/// An unclosed bracket makes a reader run on over later statements, each of which may do the same. If it ran further than
/// this, they count as part of the broken operation, so that they are not read once for each.
const MAX_OVERRUN_BYTES: u32 = 4096;

/// Where a reader stopped.
pub(super) struct Stop {
    pub form: Form,
    /// Set if it stopped after a region's `{`.
    pub resume: Option<Resume>,
}

impl Parser<'_> {
    pub(super) fn operation(&mut self) -> RowKind {
        let start = self.cursor.token().span.start;
        let mut error = self.results().err();
        let (token, text) = (self.cursor.token(), self.cursor.spelling());
        let has_name =
            matches!(token.kind, Word | String) && !(error.is_some() && token.starts_line && token.span.start > start);
        if !has_name {
            error = error.or_else(|| Some(self.cursor.expected("an operation's name")));
        }
        let kind = match token.kind {
            _ if !has_name => self.context.kind_named(""),
            String => self.context.kind_named(&unescape(text)),
            _ if text.contains('.') => self.context.kind_named(text),
            _ => self.undotted(text).unwrap_or_else(|| {
                error.get_or_insert_with(|| {
                    self.cursor
                        .error(token.span, format!("`{text}` is not an operation: names look like `dialect.operation`"))
                });
                self.context.kind_named(text)
            }),
        };
        if token.span.start == start && self.context.kind(kind).has(Traits::FUNCTION) {
            self.close_up_to_symbol_table(start);
        }
        let name = if has_name { self.cursor.bump().span } else { self.cursor.since(start) };
        let resume = match token.kind {
            String => Resume::Generic,
            _ if self.context.kind(kind).def.as_ref().is_some_and(|def| def.format().is_ok()) => {
                Resume::Format { step: 0 }
            }
            _ => Resume::ByShape { depth: 0, is_broken: false },
        };
        RowKind::Operation { part: self.part(kind, resume, true, error), name: name.minus(start) }
    }

    pub(super) fn continuation(&mut self, frame: Frame) -> RowKind {
        self.cursor.bump();
        RowKind::Continuation(self.part(frame.kind, frame.resume, false, None))
    }

    fn undotted(&mut self, word: &str) -> Option<Kind> {
        self.undotted_kind(word).or_else(|| match self.stack.names() {
            // A project may have added operations to a dialect that we know.
            Names::Unknown(dialect) | Names::Known(dialect) => {
                Some(self.context.kind_named(&format!("{}.{word}", self.context.interner.text(dialect))))
            }
            _ => None,
        })
    }

    /// `%a, %b:2 =`
    fn results(&mut self) -> Parsed<()> {
        let mut total = 0u32;
        while self.cursor.at(ValueName) {
            self.cursor.mention(MentionKind::Result, 1);
            let mut count = 1;
            if self.cursor.eat(Colon) {
                let span = self.cursor.token().span;
                count = u32::try_from(self.cursor.integer()?)
                    .ok()
                    .filter(|&count| count > 0)
                    .ok_or_else(|| self.cursor.error(span, "a group has at least one result"))?;
                self.cursor.mentions.last_mut().into_iter().for_each(|mention| mention.number = count);
            }
            total = total.saturating_add(count);
            if !self.cursor.eat(Comma) {
                self.items.push(Item::Results(total));
                return self.cursor.expect(Equal);
            }
        }
        if total == 0 { Ok(()) } else { Err(self.cursor.expected("a result's name")) }
    }

    /// A function can only stand in a symbol table, so one that stands elsewhere follows a missing `}`.
    fn close_up_to_symbol_table(&mut self, at: u32) {
        while self.indent.is_some() && !self.stack.holds_functions() && matches!(self.stack.pop(), Popped::Frame(_)) {
            self.push_row(RowKind::Abandon, Span::empty_at(at));
        }
    }

    fn part(&mut self, kind: Kind, resume: Resume, is_first: bool, error: Option<Box<SyntaxError>>) -> Part {
        let (checkpoint, items) = (self.cursor.checkpoint(), self.items.len());
        let mut location = None;
        let read = error.map_or(Ok(()), Err).and_then(|()| {
            let stop = match resume {
                Resume::Generic => self.generic(is_first)?,
                Resume::Format { step } if self.context.kind(kind).has(Traits::LENIENT) => {
                    self.custom_or_by_shape(kind, step, is_first)?
                }
                Resume::Format { step } => self.custom(kind, step)?,
                Resume::ByShape { depth, is_broken } => self.by_shape(kind, depth, is_broken, is_first)?,
            };
            if stop.resume.is_none() && stop.form != Form::Broken {
                location = self.cursor.trailing_location()?;
                if !self.at_possible_statement() {
                    return Err(self.unexpected("the operation"));
                }
            }
            Ok(stop)
        });
        let stop = read.unwrap_or_else(|error| self.recover(*error, kind, is_first, checkpoint, items));
        if let Some(resume) = stop.resume {
            self.stack.push(self.frame(kind, resume));
        }
        Part {
            shape: self.context.intern_shape(kind, stop.form, &self.items),
            location: location.into(),
            opens_region: stop.resume.is_some(),
        }
    }

    /// Reads the operation again by shape, so that it still uses its values and opens its regions.
    #[cold]
    fn recover(
        &mut self,
        error: SyntaxError,
        kind: Kind,
        is_first: bool,
        checkpoint: Checkpoint,
        items: usize,
    ) -> Stop {
        let row_start = self.rows.last().map_or(0, |row| row.span.end);
        let failed_at = self.cursor.previous_end();
        let too_deep_until = self.end_of_deep_nesting(&error, checkpoint).unwrap_or(0);
        let read_again = |parser: &mut Self, plain_until: u32| {
            parser.cursor.rewind(checkpoint);
            parser.items.truncate(items);
            parser.broken_by_shape(kind, is_first, plain_until).unwrap_or(Stop { form: Form::Broken, resume: None })
        };
        let mut stop = read_again(self, too_deep_until);
        if stop.resume.is_none() && failed_at > self.cursor.previous_end() + MAX_OVERRUN_BYTES {
            stop = read_again(self, failed_at);
        }
        // The reader may have run on into the next statement before it failed.
        let end = self.cursor.previous_end();
        let last = Span::new(self.cursor.source().floor_char_boundary(end as usize - 1) as u32, end);
        let span = if error.span.start >= end {
            last
        } else {
            Span::new(error.span.start.max(row_start), error.span.end.min(end))
        };
        self.report(SyntaxError { span, ..error });
        stop
    }

    fn frame(&self, kind: Kind, resume: Resume) -> Frame {
        let (interner, data) = (&self.context.interner, self.context.kind(kind));
        let default = data.def.as_ref().and_then(|def| def.default_dialect.as_deref());
        let names = match default {
            Some("func" | "builtin") => Names::Standard,
            Some(dialect) => Names::Known(interner.name(dialect)),
            None if data.is_described() || resume == Resume::Generic => Names::Standard,
            None => match interner.text(data.name).split_once('.') {
                Some((dialect, _)) if data.correction.is_none() => Names::Unknown(interner.name(dialect)),
                _ => Names::Standard,
            },
        };
        Frame { kind, resume, names, holds_functions: !data.is_described() || data.has(Traits::SYMBOL_TABLE) }
    }

    #[cold]
    pub(super) fn unexpected(&self, after: &str) -> Box<SyntaxError> {
        if let Some(error) = self.cursor.bad_token() {
            return error;
        }
        let found = self.cursor.spelling();
        let found = found[..found.floor_char_boundary(40)].escape_debug();
        self.cursor.error(self.cursor.token().span, format!("unexpected `{found}` after the end of {after}"))
    }
}
