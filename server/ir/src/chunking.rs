//! Runs a language's parser statement by statement, and cuts what it reads into chunks.

use ir_analyzer_syntax::{Mention, Part, Span};

use crate::rows::{Census, Chunk, Fault, Row, RowKind};
use crate::stack::{Frame, Stack};

/// A fuzzer's inputs are short, and must still cross from chunk to chunk.
const MAX_ROWS: usize = if cfg!(fuzzing) { 3 } else { 256 };
/// A longer statement gets a chunk of its own, so that an edit beside it does not read it again.
const MAX_BYTES: u32 = 32 * 1024;

/// Where to parse.
pub struct Input<'a> {
    /// A stretch of the file. Offsets count from its start.
    pub text: &'a str,
    pub starts_file: bool,
    pub ends_file: bool,
    pub start: u32,
    /// The open operations, outermost first.
    pub stack: &'a [Frame],
    /// Whether more may be open than `stack` has. The parser then stops at a `}` that closes one of those.
    pub is_guess: bool,
    /// Where a reusable chunk starts. The parser stops there, or at the first statement's end after it.
    pub stop: u32,
}

/// Why there is no chunk.
pub enum Halt {
    /// The text ended before the parser had seen all that it needs.
    NeedsMoreText,
    /// At this offset the file ends, or a guess meets a `}` that it cannot place.
    NoStatement(u32),
}

pub trait StatementParser<'a> {
    /// Adds the rows of one statement. Returns false, having read nothing, at the end or at a `}` that a guess cannot place.
    fn statement(&mut self) -> bool;

    /// From the end of the last token that it read to the start of the next.
    fn gap(&self) -> Span;

    /// An offset past every byte that it has looked at. It exceeds the text's length once the end has been seen.
    fn reach(&self) -> u32;

    fn buffers(&mut self) -> StatementBuffers<'_, 'a>;
}

/// What a parser has read and no chunk has taken yet.
pub struct StatementBuffers<'p, 'a> {
    pub stack: &'p mut Stack<'a>,
    pub rows: &'p mut Vec<Row>,
    pub mentions: &'p mut Vec<Mention>,
    pub parts: &'p mut Vec<Part>,
    /// Each with the index of its row.
    pub faults: &'p mut Vec<(u32, Fault)>,
}

/// One chunk, or two if the last statement is long.
pub fn read_chunks<'a>(mut parser: impl StatementParser<'a>, input: &Input) -> Result<Vec<Chunk>, Halt> {
    parser.buffers().rows.reserve(MAX_ROWS + 1);
    parser.buffers().mentions.reserve(4 * MAX_ROWS);
    let (mut chunks, mut start) = (Vec::new(), input.start);
    loop {
        let (before, reach_before, rows_before) = (parser.gap().start, parser.reach(), parser.buffers().rows.len());
        let is_done = !parser.statement();
        let (Span { start: end, end: next }, reach) = (parser.gap(), parser.reach());
        if !input.ends_file && reach as usize > input.text.len() {
            return Err(Halt::NeedsMoreText);
        }
        let mut buffers = parser.buffers();
        let is_long = end - before > MAX_BYTES;
        if is_long && rows_before > 0 && matches!(&buffers.rows[rows_before..], [only] if leaves_stack_alone(only)) {
            chunks.push(buffers.take_chunk(rows_before, Span::new(start, before), reach_before));
            start = before;
        }
        // Running on to a near chunk saves leaving a crumb before it.
        let slack = if input.stop.saturating_sub(end) < (end - start) / 2 { 2 } else { 1 };
        let is_full = buffers.rows.len() >= slack * MAX_ROWS || end - start >= slack as u32 * MAX_BYTES;
        if is_done || is_long || is_full || end >= input.stop {
            if buffers.rows.is_empty() {
                return Err(Halt::NoStatement(next));
            }
            chunks.push(buffers.take_chunk(buffers.rows.len(), Span::new(start, end), reach));
            return Ok(chunks);
        }
    }
}

fn leaves_stack_alone(row: &Row) -> bool {
    matches!(
        row.kind,
        RowKind::Operation { .. } | RowKind::Alias(_) | RowKind::Resources(_) | RowKind::Metadata | RowKind::Other
    ) && !row.kind.opens_region()
}

impl StatementBuffers<'_, '_> {
    /// Moves the first `count` rows into a chunk.
    fn take_chunk(&mut self, count: usize, span: Span, reach: u32) -> Chunk {
        let (origin, mentions_end) = (span.start, self.rows[count - 1].mentions_end);
        let rows: Box<[Row]> =
            self.rows.drain(..count).map(|row| Row { span: row.span.minus(origin), ..row }).collect();
        let mentions = self.mentions.drain(..mentions_end as usize);
        let mentions: Box<[Mention]> = mentions.map(|it| Mention { span: it.span.minus(origin), ..it }).collect();
        let parts_end = self.parts.partition_point(|part| part.span.end <= span.end);
        let mut faults: Box<[(u32, Fault)]> = self.faults.extract_if(.., |(row, _)| (*row as usize) < count).collect();
        faults.iter_mut().for_each(|(_, fault)| fault.error.span = fault.error.span.minus(origin));
        self.rows.iter_mut().for_each(|row| row.mentions_end -= mentions_end);
        self.faults.iter_mut().for_each(|(row, _)| *row -= count as u32);
        Chunk {
            length: span.len(),
            reach: reach - origin,
            census: Census::of(&rows, &mentions),
            concerns_sections: rows.iter().any(|row| row.kind.concerns_sections()),
            rows,
            mentions,
            parts: self.parts.drain(..parts_end).map(|part| part.minus(origin)).collect(),
            faults,
            effect: self.stack.split(),
        }
    }
}
