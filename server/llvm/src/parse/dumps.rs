//! What only a log holds: the headers of dumps, the blocks of a loop without their function, and text that is no IR.

use ir_analyzer_dialects::Form;
use ir_analyzer_ir::seam::{Context, Frame, Item, Names, Resume, RowKind, Shape};
use ir_analyzer_syntax::{Attr, Span};

use super::Parser;
use super::statement::{FUNCTION, Sort};
use crate::lexer::{TokenKind, line_end, next_dump_header};

/// The attribute of the function that stands for the missing header of a loop's blocks.
pub(crate) const LOOP: &str = "!loop";
pub(crate) const PREHEADER: &str = "; Preheader:";
const PREDECESSORS: &str = "; preds = ";
const MODULE_ID: &str = "; ModuleID = ";

/// Whether `header` opens the blocks of a loop, and not a whole function.
pub(crate) fn is_loop(context: &Context, header: Shape) -> bool {
    let shape = context.shape(header);
    let is_mark = |item: &Item| matches!(*item, Item::Named(name, _) if context.interner.text(name) == LOOP);
    shape.form == Form::Broken && shape.items.iter().any(is_mark)
}

impl<'a> Parser<'a> {
    /// Also reads the start of the dump, since only what directly follows a header tells which kind of dump it is.
    pub(super) fn dump_header(&mut self) {
        let start = self.part_start();
        self.stack.clear();
        self.advance();
        self.add_row(RowKind::DumpHeader { has_failed: false }, self.since(start), self.indent_of(start));
        if let Some(opening) = self.loop_opening() {
            return self.open_loop(opening);
        }
        if matches!(self.token.kind, TokenKind::End | TokenKind::DumpHeader) {
            return;
        }
        match self.sort() {
            // Machine IR, a diff, or whatever the tool printed after a header without a dump.
            Sort::Instruction => self.skip_tool_output(),
            _ => _ = self.read_ir_statement(),
        }
    }

    /// The text that stands for the brace before a loop's blocks: its first comment, or else the break after the header.
    fn loop_opening(&mut self) -> Option<Span> {
        if let Some(start) = self.gap_text().find(PREHEADER) {
            return Some(Span::new(0, PREHEADER.len() as u32).plus(self.previous_end + start as u32));
        }
        // Without a preheader it starts with the loop's header. Unlike the entry of a function, that has predecessors.
        if !self.at(TokenKind::Label) {
            return None;
        }
        let end = line_end(self.text.as_bytes(), self.token.span.end as usize);
        self.furthest = self.furthest.max(end as u32);
        let has_predecessors = self.text[self.token.span.end as usize..end].trim_start().starts_with(PREDECESSORS);
        let line_break = if self.gap_text().starts_with("\r\n") { 2 } else { 1 };
        has_predecessors.then(|| Span::new(0, line_break).plus(self.previous_end))
    }

    /// The header counts as unreadable, since the function's arguments and attributes are not known.
    fn open_loop(&mut self, opening: Span) {
        let mark = self.interner.name(LOOP);
        self.items = vec![Item::Named(mark, Attr::UNIT), Item::Region(0)];
        let row = self.operation_row(FUNCTION, Form::Broken, opening.minus(opening.start), true);
        let kind = self.context.kind_named(FUNCTION);
        self.stack.push(Frame { kind, resume: Resume::Generic, names: Names::Known(mark), holds_functions: false });
        self.jump_to(opening.end);
        self.add_row(row, opening, Some(0));
    }

    /// No brace ends a loop's blocks. The first line does that is neither indented nor a label.
    #[inline]
    pub(super) fn at_end_of_loop(&mut self) -> bool {
        let is_indented = self.gap_text().ends_with("  ");
        if is_indented || self.at(TokenKind::End) || self.stack.names() == Names::Standard {
            return false;
        }
        let is_label = self.at(TokenKind::Label) && self.peek().starts_line;
        // A line that is being typed may lack its indentation.
        !is_label && !matches!(self.token.kind, TokenKind::Local | TokenKind::Record) && !self.at_instruction_word()
    }

    fn at_instruction_word(&self) -> bool {
        super::keywords::is_instruction(self.word())
    }

    pub(super) fn close_loop(&mut self) {
        self.stack.pop();
        self.add_row(RowKind::Abandon, Span::empty_at(self.token.span.start), None);
        self.skip_tool_output();
    }

    /// Up to the next header.
    fn skip_tool_output(&mut self) {
        let start = self.part_start();
        let header = next_dump_header(self.text, self.token.span.end as usize).unwrap_or(self.text.len());
        let end = self.text[..header].trim_ascii_end().len() as u32;
        self.jump_to(end.max(self.token.span.end));
        self.add_row(RowKind::ToolOutput, self.since(start), self.indent_of(start));
    }

    /// Whether a module starts here, though other statements come before it. In a log it is the tool's final output.
    pub(super) fn at_later_module(&self) -> bool {
        let is_first = self.starts_file && self.previous_end == 0;
        self.word() == "source_filename" && !is_first && self.gap_text().contains(MODULE_ID)
    }

    #[inline]
    fn gap_text(&self) -> &'a str {
        &self.text[self.previous_end as usize..self.token.span.start as usize]
    }
}
