//! Lines and blanks: what can be told of text without the parser.

use std::borrow::Cow;
use std::ops::Range;

use ir_analyzer_syntax::Span;
use ropey::{Rope, RopeSlice};

use crate::Document;

pub fn whole_span(document: &Document) -> Span {
    Span::new(0, document.text().len_bytes() as u32)
}

/// The line that holds `offset`, with its line break.
pub fn line_span(document: &Document, offset: u32) -> Span {
    let (text, line) = (document.text(), document.text().byte_to_line(offset as usize));
    Span::new(text.line_to_byte(line) as u32, text.line_to_byte(line + 1) as u32)
}

/// The line that holds `offset`, without its line break.
pub fn line_content(document: &Document, offset: u32) -> Span {
    let line = line_span(document, offset);
    let backwards = document.text().bytes_at(line.end as usize).reversed().take(line.len() as usize);
    Span::new(line.start, line.end - backwards.take_while(|byte| matches!(byte, b'\n' | b'\r')).count() as u32)
}

pub fn line_start(document: &Document, offset: u32) -> u32 {
    document.text().line_to_byte(document.text().byte_to_line(offset as usize)) as u32
}

/// What ends the lines around `offset`.
pub fn line_break(document: &Document, offset: u32) -> &'static str {
    let (text, start) = (document.text(), line_start(document, offset));
    // The first line has no break before it, so it goes by the one after it.
    let after_break = if start > 0 { start as usize } else { text.line_to_byte(1) };
    let byte = |back: usize| after_break.checked_sub(back).map(|offset| text.byte(offset));
    match (byte(2), byte(1)) {
        (Some(b'\r'), Some(b'\n')) => "\r\n",
        (_, Some(b'\r')) => "\r",
        _ => "\n",
    }
}

/// Counted from 1, for people.
pub fn line_number(document: &Document, offset: u32) -> usize {
    document.text().byte_to_line(offset as usize) + 1
}

/// The start of the character that holds `offset`, or the end of the text.
pub fn character_start(document: &Document, offset: u32) -> u32 {
    let text = document.text();
    text.char_to_byte(text.byte_to_char(text.len_bytes().min(offset as usize))) as u32
}

/// Where the blanks that start at `offset` end.
pub fn blanks_after(document: &Document, offset: u32) -> u32 {
    offset + document.text().bytes_at(offset as usize).take_while(is_blank).count() as u32
}

pub fn blanks_before(document: &Document, offset: u32) -> u32 {
    offset - document.text().bytes_at(offset as usize).reversed().take_while(is_blank).count() as u32
}

pub fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// At most the first `bytes` of `text`.
pub fn head(text: RopeSlice<'_>, bytes: usize) -> Cow<'_, str> {
    text.slice(..text.byte_to_char(text.len_bytes().min(bytes))).into()
}

/// The lines of `old` and of `new` outside which the two are the same. It compares the parts that the ropes share by address.
pub fn changed_lines(old: &Rope, new: &Rope) -> [Range<usize>; 2] {
    fn shared<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> usize {
        old.zip(new).take_while(|(old, new)| std::ptr::eq(*old, *new)).map(|(old, _)| old.len()).sum()
    }
    let backward = |text| Rope::chunks_at_byte(text, text.len_bytes()).0.reversed();
    let before = shared(old.chunks(), new.chunks());
    let after = shared(backward(old), backward(new)).min(old.len_bytes().min(new.len_bytes()) - before);
    [old, new].map(|text| {
        let (first, last) = (text.byte_to_line(before), text.byte_to_line(text.len_bytes() - after));
        text.line_to_byte(first)..text.line_to_byte(last + 1)
    })
}
