//! One dump as its compiler printed it, without what a logger or a terminal added.

use std::borrow::Cow;

use ir_analyzer_ir::log::prefixes::Pattern;
use ir_analyzer_ir::log::{LogFormat, lines_with_starts};
use ir_analyzer_syntax::{Span, colour_code_length};
use memchr::{memchr, memchr_iter, memchr3};

use crate::Item;

const ESCAPE: u8 = 0x1b;
/// A web page or a chat puts it in the place of a space. No printer of IR writes one.
pub(crate) const HARD_SPACE: &str = "\u{a0}";

/// Its first line is the header, and it ends with its IR. It has the same lines as the log, but may lack parts of them.
pub struct DumpText {
    pub text: String,
    /// That of the header in the log, from 1.
    line: usize,
    body_start: u32,
    cuts: Vec<Cut>,
}

/// Bytes of a line that were left out.
#[derive(Clone, Copy)]
struct Cut {
    /// In the text that is left.
    offset: u32,
    length: u32,
}

pub(crate) struct Cleaned<'t> {
    pub text: Cow<'t, str>,
    cuts: Vec<Cut>,
}

impl DumpText {
    /// `body_length` is where the IR ends, counted from the line below the header.
    pub(crate) fn new(cleaned: Cleaned, line: usize, body_length: usize) -> DumpText {
        let body_start = cleaned.text.len() - cleaned.body().len();
        let mut text = cleaned.text.into_owned();
        text.truncate(body_start + body_length);
        if !text.ends_with('\n') {
            text.push('\n');
        }
        DumpText { text, line, body_start: body_start as u32, cuts: cleaned.cuts }
    }

    /// Without the header.
    pub fn body(&self) -> &str {
        &self.text[self.body_start as usize..]
    }

    /// Where `item`, which must be of this dump, lies in the text.
    pub fn span_of(&self, item: &Item) -> Span {
        item.span.plus(self.body_start)
    }

    /// The line and the column in bytes that `offset` has in the log, both from 1.
    pub fn position_in_log(&self, offset: u32) -> [usize; 2] {
        self.positions_in_log([offset])[0]
    }

    /// The same for many. If they rise, the text is read once.
    pub fn positions_in_log(&self, offsets: impl IntoIterator<Item = u32>) -> Vec<[usize; 2]> {
        let (mut counted, mut line) = (0, self.line);
        let position = |offset: u32| {
            let before = &self.text.as_bytes()[..offset as usize];
            if before.len() < counted {
                (counted, line) = (0, self.line);
            }
            line += memchr_iter(b'\n', &before[counted..]).count();
            counted = before.len();
            let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1) as u32;
            let left_out: u32 =
                self.cuts_from(start).take_while(|cut| cut.offset <= offset).map(|cut| cut.length).sum();
            [line, (offset - start + left_out) as usize + 1]
        };
        offsets.into_iter().map(position).collect()
    }

    /// The reverse of [`DumpText::position_in_log`]. `None` if the text lacks that line. A column past its end means the end.
    pub fn offset_of(&self, [line, column]: [usize; 2]) -> Option<u32> {
        let (start, text) = lines_with_starts(&self.text).nth(line.checked_sub(self.line)?)?;
        let mut offset = start.saturating_add(column.saturating_sub(1));
        for cut in self.cuts_from(start as u32).take_while(|cut| cut.offset as usize <= start + text.len()) {
            offset -= offset.saturating_sub(cut.offset as usize).min(cut.length as usize);
        }
        Some((start + text.floor_char_boundary(offset - start)) as u32)
    }

    fn cuts_from(&self, offset: u32) -> impl Iterator<Item = &Cut> {
        self.cuts[self.cuts.partition_point(|cut| cut.offset < offset)..].iter()
    }
}

impl<'t> Cleaned<'t> {
    /// `bytes` start with a line that is a header in `format`.
    pub fn of_dump(bytes: &'t [u8], format: &dyn LogFormat) -> Cleaned<'t> {
        let plain = Cleaned::of(bytes);
        let mut lines = plain.text.split('\n');
        let header_line = lines.next().unwrap_or_default();
        let prefix = &header_line[..format.header(header_line).map_or(0, |(start, _)| start)];
        if prefix.is_empty() {
            return plain;
        }
        // Some loggers mark only the first line of a message.
        let first = lines.find(|line| !line.is_empty()).unwrap_or_default();
        let pattern = Pattern::of(prefix).filter(|pattern| pattern.length_in(first).is_some());
        let is_indented = prefix.trim_ascii().is_empty();
        let spaces = prefix.len() - prefix.trim_ascii_end().len();
        plain.without_prefixes(prefix.len(), |line| {
            let marked = if is_indented { Some(0) } else { pattern.as_ref().and_then(|it| it.length_in(line)) };
            marked.map_or(0, |end| end + line[end..].bytes().take(spaces).take_while(u8::is_ascii_whitespace).count())
        })
    }

    /// With `\n` for every line break, plain spaces, and no colour codes or byte-order mark.
    pub fn of(bytes: &'t [u8]) -> Cleaned<'t> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        // The lossy conversion checks valid text far more slowly.
        let text = std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        let next_oddity = |text: &str| memchr3(b'\r', ESCAPE, HARD_SPACE.as_bytes()[0], text.as_bytes());
        if next_oddity(&text).is_none() {
            return Cleaned { text, cuts: Vec::new() };
        }
        let (mut kept, mut cuts, mut rest) = (String::with_capacity(text.len()), Vec::new(), &text[..]);
        while let Some(at) = next_oddity(rest) {
            kept.push_str(&rest[..at]);
            rest = &rest[at..];
            if let Some(after) = rest.strip_prefix('\r') {
                kept.push('\n');
                rest = after.strip_prefix('\n').unwrap_or(after);
            } else if let Some(after) = rest.strip_prefix(HARD_SPACE) {
                kept.push(' ');
                cuts.push(Cut { offset: kept.len() as u32, length: 1 });
                rest = after;
            } else if let Some((other, after)) =
                rest.split_at_checked(HARD_SPACE.len()).filter(|(it, _)| !it.is_ascii())
            {
                kept.push_str(other);
                rest = after;
            } else {
                let length = colour_code_length(rest.as_bytes()).unwrap_or(1);
                cuts.push(Cut { offset: kept.len() as u32, length: length as u32 });
                rest = &rest[length..];
            }
        }
        Cleaned { text: (kept + rest).into(), cuts }
    }

    /// Without the header.
    pub fn body(&self) -> &str {
        memchr(b'\n', self.text.as_bytes()).map_or("", |end| &self.text[end + 1..])
    }

    fn without_prefixes(&self, of_header: usize, length_in: impl Fn(&str) -> usize) -> Cleaned<'static> {
        let (mut kept, mut cuts) = (String::with_capacity(self.text.len()), Vec::new());
        let (mut earlier_cuts, mut start) = (self.cuts.iter().peekable(), 0);
        for line in self.text.split_inclusive('\n') {
            let length = if start == 0 { of_header } else { length_in(line.trim_end_matches('\n')) };
            cuts.push(Cut { offset: kept.len() as u32, length: length as u32 });
            while let Some(cut) = earlier_cuts.next_if(|cut| (cut.offset as usize) < start + line.len()) {
                let column = (cut.offset as usize - start).saturating_sub(length);
                cuts.push(Cut { offset: (kept.len() + column) as u32, ..*cut });
            }
            kept.push_str(&line[length..]);
            start += line.len();
        }
        Cleaned { text: kept.into(), cuts }
    }
}
