//! Cuts a log at its headers, in one pass and in a window of fixed size.

use std::ops::Range;

use ir_analyzer_ir::log::Header;
use ir_analyzer_ir::{Language, MAX_FILE_BYTES};
use memchr::{memchr, memchr_iter, memchr2, memmem, memrchr, memrchr2};

use super::Progress;
use crate::text::{Cleaned, HARD_SPACE};
use crate::{Error, Source};

/// It fits the processor's cache, where the several passes over each dump find it. A longer line is no header.
const WINDOW_BYTES: usize = 256 * 1024;

/// The start of a line.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub offset: u64,
    pub lines_before: usize,
}

/// Each language that could have printed a header, with how it reads it. There is at least one.
pub(super) type Readings = Vec<(&'static dyn Language, Header)>;

pub(super) struct FoundDump<'a> {
    pub start: Mark,
    pub end: u64,
    pub readings: Readings,
    /// From its header to the next. `None` if they are too many.
    pub bytes: Option<&'a [u8]>,
}

/// Hands each dump after `from` to `take`, and returns the end of the log.
pub(super) fn scan(
    source: &dyn Source,
    languages: &[&'static dyn Language],
    from: Mark,
    progress: Progress,
    take: &mut dyn FnMut(FoundDump),
) -> Result<Mark, Error> {
    let (mut buffer, mut spill) = (vec![0; WINDOW_BYTES], Vec::new());
    let (mut here, mut open) = (from, None::<(Mark, Readings)>);
    let titles = memmem::Finder::new("IR");
    loop {
        let (base, length) = (here.offset, source.read_at(here.offset, &mut buffer)?);
        let is_last = length < buffer.len();
        let window = if is_last { &buffer[..length] } else { whole_lines(&buffer) };
        let mut close = |open: Option<(Mark, Readings)>, end: u64| -> Result<(), Error> {
            let Some((start, readings)) = open else { return Ok(()) };
            let bytes = if start.offset >= base {
                Some(&window[(start.offset - base) as usize..(end - base) as usize])
            } else if end - start.offset <= MAX_FILE_BYTES as u64 {
                Some(read_range(source, start.offset..end, &mut spill)?)
            } else {
                None
            };
            take(FoundDump { start, end, readings, bytes });
            Ok(())
        };
        let mut searched = 0;
        while let Some(title) = titles.find(&window[searched..]).map(|distance| searched + distance) {
            searched = title + "IR".len();
            if ![" ", HARD_SPACE].iter().any(|space| window[searched..].starts_with(space.as_bytes())) {
                continue;
            }
            let line = line_around(window, title);
            searched = line.end;
            let readings = read_header(&window[line.clone()], languages);
            if !readings.is_empty() {
                here = here.after(&window[(here.offset - base) as usize..line.start]);
                close(open.replace((here, readings)), here.offset)?;
            }
        }
        here = here.after(&window[(here.offset - base) as usize..]);
        if is_last {
            return close(open, here.offset).map(|()| here);
        }
        if progress(here.offset).is_break() {
            return Err(Error::Cancelled);
        }
    }
}

pub(super) fn read_range<'a>(
    source: &dyn Source,
    range: Range<u64>,
    buffer: &'a mut Vec<u8>,
) -> Result<&'a [u8], Error> {
    let length = (range.end - range.start) as usize;
    if buffer.len() < length {
        *buffer = vec![0; length];
    }
    let bytes = &mut buffer[..length];
    if source.read_at(range.start, bytes)? == length { Ok(bytes) } else { Err(Error::Rewritten) }
}

fn read_header(line: &[u8], languages: &[&'static dyn Language]) -> Readings {
    let line = Cleaned::of(line).text;
    languages.iter().filter_map(|&language| Some((language, language.log_format()?.header(&line)?.1))).collect()
}

fn line_around(bytes: &[u8], offset: usize) -> Range<usize> {
    let start = memrchr2(b'\n', b'\r', &bytes[..offset]).map_or(0, |at| at + 1);
    start..memchr2(b'\n', b'\r', &bytes[offset..]).map_or(bytes.len(), |length| offset + length)
}

/// Never ends between a `\r` and its `\n`.
fn whole_lines(buffer: &[u8]) -> &[u8] {
    let certain = buffer.strip_suffix(b"\r").unwrap_or(buffer);
    memrchr(b'\n', certain).or_else(|| memrchr(b'\r', certain)).map_or(certain, |last| &certain[..=last])
}

impl Mark {
    /// A `\r` alone ends a line too, as it does in editors.
    fn after(self, bytes: &[u8]) -> Mark {
        let mut lines = memchr_iter(b'\n', bytes).count();
        if memchr(b'\r', bytes).is_some() {
            lines += memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n')).count();
        }
        Mark { offset: self.offset + bytes.len() as u64, lines_before: self.lines_before + lines }
    }
}
