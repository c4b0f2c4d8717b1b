//! Gives the parser, which needs one string, the stretch of the file that it is about to read.

use std::borrow::Cow;

use ropey::Rope;

use super::Parser;
use crate::seam::{Chunk, Frame, Halt, Input};

const MARGIN: usize = if cfg!(fuzzing) { 32 } else { 1024 };
const BYTES_FOR_EDIT: usize = 96 * 1024;
/// The chunk that runs off the end of a window is parsed twice, so a long run of chunks needs larger ones.
const BYTES_FOR_FILE: usize = 512 * 1024;

#[derive(Clone)]
pub(crate) struct Window<'a> {
    /// `None` if `text` is the whole file.
    rope: Option<&'a Rope>,
    start: usize,
    text: Cow<'a, str>,
    usual_bytes: usize,
    pub(super) file_length: usize,
}

/// Where to parse, in offsets of the file.
#[derive(Clone, Copy)]
pub(super) struct Request<'s> {
    pub position: u32,
    pub stack: &'s [Frame],
    pub is_guess: bool,
    pub stop: u32,
}

impl<'a> Window<'a> {
    pub fn of_text(text: &'a str) -> Window<'a> {
        Window { rope: None, start: 0, text: text.into(), usual_bytes: 0, file_length: text.len() }
    }

    pub fn of_rope(rope: &'a Rope) -> Window<'a> {
        Window {
            rope: Some(rope),
            start: 0,
            text: "".into(),
            usual_bytes: BYTES_FOR_FILE,
            file_length: rope.len_bytes(),
        }
    }

    pub(super) fn for_edit(rope: &'a Rope) -> Window<'a> {
        Window { usual_bytes: BYTES_FOR_EDIT, ..Window::of_rope(rope) }
    }

    /// The first line break at or after `offset`, or else the end of the file.
    pub(super) fn line_end(&self, offset: usize) -> u32 {
        let is_break = |byte| matches!(byte, b'\n' | b'\r');
        let length = match self.rope {
            Some(rope) => rope.bytes_at(offset).position(is_break),
            None => self.text.as_bytes()[offset..].iter().copied().position(is_break),
        };
        length.map_or(self.file_length, |length| offset + length) as u32
    }

    /// The error is where the file ends, or where a guess meets a `}` that it cannot place.
    pub(super) fn parse(&mut self, parser: Parser, request: Request) -> Result<Vec<Chunk>, u32> {
        let Request { stack, is_guess, stop, .. } = request;
        let position = request.position as usize;
        let mut size = (stop as usize - position).min(self.usual_bytes) + MARGIN;
        loop {
            let (origin, end) = (self.start as u32, self.start + self.text.len());
            if (self.start..=end).contains(&position) {
                let input = Input {
                    text: &self.text,
                    starts_file: self.start == 0,
                    ends_file: end == self.file_length,
                    start: request.position - origin,
                    stack,
                    is_guess,
                    stop: stop - origin,
                };
                match parser.reader.parse(parser.context, &input) {
                    Ok(chunks) => return Ok(chunks),
                    Err(Halt::NoStatement(offset)) => return Err(origin + offset),
                    Err(Halt::NeedsMoreText) => size = size.max(4 * (end - position)),
                }
            }
            let rope = self.rope.ok_or(self.file_length as u32)?;
            let end = rope.byte_to_char((position + size).min(self.file_length));
            (self.start, self.text) = (position, rope.slice(rope.byte_to_char(position)..end).into());
        }
    }
}
