//! Text to rows. Each statement is read once, into a shape and the names that it mentions.
//!
//! Line breaks end nothing in LLVM IR. They only tell where to take up again after an error.

mod attributes;
mod calls;
mod constants;
mod cursor;
mod dumps;
mod floats;
mod functions;
mod globals;
mod instructions;
pub(crate) mod keywords;
mod memory;
mod metadata;
mod recovery;
mod statement;
mod terminators;
mod types;

use ir_analyzer_ir::seam::{Context, Fault, Input, Item, Row, Stack, StatementBuffers, StatementParser};
use ir_analyzer_syntax::{Interner, Mention, Part, Span, is_llvm_name_byte, pair_brackets};

use crate::lexer::{Token, TokenKind, lex};
pub(crate) use dumps::{LOOP, PREHEADER, is_loop};
pub(crate) use instructions::{DYNAMIC_INDEX, FIELDS, PHI, UNREAD_INDEX};
use types::CommonTypes;

pub(crate) struct Parser<'a> {
    context: &'a Context,
    interner: &'a Interner,
    text: &'a str,
    starts_file: bool,
    token: Token,
    previous_end: u32,
    /// How far it has looked ahead of `token`, or looked before it went back.
    furthest: u32,
    is_recording: bool,
    /// How many types, constants and nodes are open.
    depth: u32,
    /// How many more parts of the current constant are worth keeping.
    constant_budget: u32,
    /// What the last error expected, if another version might have something else there.
    failed_step: Option<u32>,
    statement_start: u32,
    common: CommonTypes,
    stack: Stack<'a>,
    /// Of the operation that is being read.
    items: Vec<Item>,
    rows: Vec<Row>,
    mentions: Vec<Mention>,
    parts: Vec<Part>,
    faults: Vec<(u32, Fault)>,
}

impl<'a> Parser<'a> {
    pub fn new(context: &'a Context, input: &Input<'a>) -> Parser<'a> {
        let mut parser = Parser {
            context,
            interner: &context.interner,
            text: input.text,
            starts_file: input.starts_file,
            token: Token { kind: TokenKind::End, span: Span::empty_at(0), starts_line: true },
            previous_end: input.start,
            furthest: 0,
            is_recording: false,
            depth: 0,
            constant_budget: 0,
            failed_step: None,
            statement_start: 0,
            common: CommonTypes::new(&context.interner),
            stack: Stack::new(input.stack, input.is_guess),
            items: Vec::new(),
            rows: Vec::new(),
            mentions: Vec::new(),
            parts: Vec::new(),
            faults: Vec::new(),
        };
        parser.jump_to(input.start);
        parser
    }
}

impl<'a> StatementParser<'a> for Parser<'a> {
    fn statement(&mut self) -> bool {
        self.read_statement()
    }

    fn gap(&self) -> Span {
        Span::new(self.previous_end, self.token.span.start)
    }

    fn reach(&self) -> u32 {
        // To tell a word from a label, the lexer looks to the end of all that could be a name.
        let end = (self.token.span.end.max(self.furthest) as usize).min(self.text.len());
        let run = self.text.as_bytes()[end..].iter().take_while(|&&byte| is_llvm_name_byte(byte) || byte == b'+');
        ((end + run.count() + 1) as u32).max(self.furthest + 1)
    }

    fn buffers(&mut self) -> StatementBuffers<'_, 'a> {
        let Parser { stack, rows, mentions, parts, faults, .. } = self;
        StatementBuffers { stack, rows, mentions, parts, faults }
    }
}

/// The parts of the one statement that `text` is.
pub(crate) fn record(context: &Context, text: &str) -> Vec<Part> {
    let input = Input { text, starts_file: true, ends_file: true, start: 0, stack: &[], is_guess: false, stop: 0 };
    let mut parser = Parser::new(context, &input);
    parser.is_recording = true;
    parser.read_statement();
    pair_brackets(text, parser.parts, |offset| lex(text, offset).span.start)
}
