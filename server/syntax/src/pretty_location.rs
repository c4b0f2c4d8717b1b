//! The grammar of a location under `--mlir-pretty-debuginfo`, which leaves out `loc(...)` and the quotes of a file's name.
//!
//! A bare path is no sequence of tokens, so this reads bytes.

use crate::Span;
use crate::lexer::{line_end, string_length};

/// Each caller counts as a level, as it does in `callsite(...)`.
const MAX_DEPTH: u32 = 256;
const MAX_PATH_BYTES: usize = 1024;

/// With spans in the text that was read.
pub(crate) enum PrettyLocation {
    /// `[unknown]`
    Unknown,
    /// `a.py:1:2`
    File { path: Span, line: u32, column: u32 },
    /// `"name"` or `"name"(child)`
    Named { literal: Span, child: Option<Box<PrettyLocation>> },
    /// `callee at caller at ...`, of which there are at least two.
    Calls(Vec<PrettyLocation>),
    /// `[a, b]` or `<metadata>[a, b]`
    Fused(Vec<PrettyLocation>),
    /// `#loc1`
    Alias(Span),
}

/// Whether `text` is one location, or the first line of one, and then at most a comment.
pub fn is_pretty_location(text: &str) -> bool {
    let mut reader = PrettyReader::new(text, 0, true);
    let is_location = if text.starts_with('#') {
        text.starts_with("#loc") && reader.calls(0).is_some()
    } else {
        reader.outermost().is_some()
    };
    is_location && reader.at_line_end()
}

/// The length of the location that `text` starts with, if its path has no spaces.
pub fn pretty_location_length(text: &str) -> Option<usize> {
    let mut reader = PrettyReader::new(text, 0, false);
    reader.outermost().map(|_| reader.position)
}

pub(crate) struct PrettyReader<'a> {
    bytes: &'a [u8],
    pub position: usize,
    /// No byte more than a few past this has been looked at.
    pub furthest: usize,
    /// Whether the outermost path may hold spaces. Its start is then only known from what stands before it.
    allows_spaces: bool,
}

impl<'a> PrettyReader<'a> {
    pub fn new(text: &'a str, start: u32, allows_spaces: bool) -> PrettyReader<'a> {
        PrettyReader { bytes: text.as_bytes(), position: start as usize, furthest: start as usize, allows_spaces }
    }

    /// MLIR writes an alias only for a part of a location, so an alias alone is some other attribute.
    pub fn outermost(&mut self) -> Option<PrettyLocation> {
        self.calls(0).filter(|location| !matches!(location, PrettyLocation::Alias(_)))
    }

    pub fn at_line_end(&mut self) -> bool {
        let next = self.end_of_run(self.position, |byte| matches!(byte, b' ' | b'\t'));
        matches!(self.bytes[next..], [] | [b'\n' | b'\r', ..] | [b'/', b'/', ..])
    }

    fn calls(&mut self, depth: u32) -> Option<PrettyLocation> {
        let mut frames = vec![self.single(depth)?];
        loop {
            // A caller may stand on the next line.
            let next = self.end_of_run(self.position, |byte| byte.is_ascii_whitespace() || byte == 0);
            if next == self.position || !self.bytes[next..].starts_with(b"at ") {
                return if frames.len() == 1 { frames.pop() } else { Some(PrettyLocation::Calls(frames)) };
            }
            self.position = next + "at ".len();
            frames.push(self.single(depth + frames.len() as u32)?);
        }
    }

    fn single(&mut self, depth: u32) -> Option<PrettyLocation> {
        let start = self.position;
        let first = *self.bytes.get(start).filter(|_| depth < MAX_DEPTH)?;
        match first {
            _ if self.eat("[unknown]") => Some(PrettyLocation::Unknown),
            b'"' => self.named(depth),
            b'[' => self.fused(depth),
            b'#' => {
                self.position = self.end_of_run(start + 1, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
                (self.position > start + 1).then(|| PrettyLocation::Alias(self.since(start)))
            }
            // A path may be `<stdin>`.
            b'<' => self.file(depth).or_else(|| self.skip_metadata().and_then(|()| self.fused(depth))),
            _ => self.file(depth),
        }
    }

    fn named(&mut self, depth: u32) -> Option<PrettyLocation> {
        let start = self.position;
        self.skip_string()?;
        let (literal, mut child) = (self.since(start), None);
        if self.eat("(") {
            child = Some(Box::new(self.calls(depth + 1)?));
            self.eat(")").then_some(())?;
        }
        Some(PrettyLocation::Named { literal, child })
    }

    fn fused(&mut self, depth: u32) -> Option<PrettyLocation> {
        self.eat("[").then_some(())?;
        let mut members = vec![self.calls(depth + 1)?];
        while self.eat(", ") {
            members.push(self.calls(depth + 1)?);
        }
        self.eat("]").then_some(PrettyLocation::Fused(members))
    }

    /// Does not move if it fails.
    fn file(&mut self, depth: u32) -> Option<PrettyLocation> {
        let start = self.position;
        let (mut has_space, mut has_angle) = (false, false);
        for end in start..self.bytes.len().min(start + MAX_PATH_BYTES) {
            self.furthest = self.furthest.max(end);
            let byte = self.bytes[end];
            match byte {
                b':' if end > start
                    && let Some((line, column)) = self.line_and_column(end) =>
                {
                    return Some(PrettyLocation::File { path: Span::new(start as u32, end as u32), line, column });
                }
                b' ' if end > start && (self.allows_spaces || depth > 0) => has_space = true,
                b'<' | b'>' | b'=' => has_angle = true,
                b' ' | b'"' | b'%' | b',' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'\n' | b'\r' => return None,
                _ => {}
            }
            // `flags<a> x.py` is a clause and then a path.
            if has_space && has_angle && depth == 0 {
                return None;
            }
        }
        None
    }

    /// Moves past `:1:2` and any ` to 3:4`, if that is at `colon`.
    fn line_and_column(&mut self, colon: usize) -> Option<(u32, u32)> {
        let (line, end) = self.number(colon + 1)?;
        let (column, end) = self.bytes[end..].starts_with(b":").then(|| self.number(end + 1))??;
        self.position = end;
        if self.eat(" to ") {
            self.position = self.end_of_run(self.position, |byte| byte.is_ascii_digit() || byte == b':');
        }
        Some((line, column))
    }

    fn number(&mut self, start: usize) -> Option<(u32, usize)> {
        let end = self.end_of_run(start, |byte| byte.is_ascii_digit());
        Some((str::from_utf8(&self.bytes[start..end]).ok()?.parse().ok()?, end))
    }

    fn skip_metadata(&mut self) -> Option<()> {
        let (mut open, limit) = (0u32, self.position + MAX_PATH_BYTES);
        while self.position < limit {
            self.furthest = self.furthest.max(self.position);
            let byte = *self.bytes.get(self.position)?;
            match byte {
                b'\n' | b'\r' => return None,
                b'"' => self.skip_string()?,
                _ if self.eat("->") => {}
                _ if self.eat("<") => open += 1,
                _ if self.eat(">") => open -= 1,
                _ => self.position += 1,
            }
            if open == 0 {
                return Some(());
            }
        }
        None
    }

    fn skip_string(&mut self) -> Option<()> {
        let Some(length) = string_length(&self.bytes[self.position + 1..]) else {
            self.furthest = self.furthest.max(line_end(self.bytes, self.position));
            return None;
        };
        self.position += 1 + length;
        Some(())
    }

    fn eat(&mut self, literal: &str) -> bool {
        self.furthest = self.furthest.max(self.position);
        let is_there = self.bytes[self.position..].starts_with(literal.as_bytes());
        if is_there {
            self.position += literal.len();
        }
        is_there
    }

    fn end_of_run(&mut self, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
        let end = start + self.bytes[start..].iter().take_while(|&&byte| belongs(byte)).count();
        self.furthest = self.furthest.max(end);
        end
    }

    fn since(&self, start: usize) -> Span {
        Span::new(start as u32, self.position as u32)
    }
}
