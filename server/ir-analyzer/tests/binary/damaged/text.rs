//! A text as a client holds it. Its lines and columns owe nothing to the server's code.

use std::ops::Range;

use serde_json::{Value, json};

pub struct Text {
    pub content: String,
    /// Without their ends.
    lines: Vec<Range<usize>>,
    pub counts_bytes: bool,
}

impl Text {
    pub fn new(content: String, counts_bytes: bool) -> Text {
        let (mut lines, mut start) = (Vec::new(), 0);
        while let Some(end) = content[start..].find(['\r', '\n']).map(|length| start + length) {
            lines.push(start..end);
            start = end + if content[end..].starts_with("\r\n") { 2 } else { 1 };
        }
        lines.push(start..content.len());
        Text { content, lines, counts_bytes }
    }

    pub fn line_count(&self) -> u64 {
        self.lines.len() as u64
    }

    pub fn position(&self, offset: usize) -> Value {
        let line = self.lines.partition_point(|line| line.start <= offset) - 1;
        let before = &self.content[self.lines[line].start..offset.min(self.lines[line].end)];
        json!({ "line": line, "character": before.chars().map(|it| self.width(it)).sum::<u64>() })
    }

    /// `None` if the position is past the end of its line or of the text, or inside a character.
    pub fn exact_offset(&self, position: &Value) -> Option<usize> {
        Some(self.offset(position)).filter(|&offset| self.position(offset) == *position)
    }

    /// The last place at or before the position.
    pub fn offset(&self, position: &Value) -> usize {
        let Some(line) = self.lines.get(position["line"].as_u64().unwrap() as usize) else { return self.content.len() };
        let (wanted, mut column) = (position["character"].as_u64().unwrap(), 0);
        let passed = self.content[line.clone()].find(|character| {
            column += self.width(character);
            column > wanted
        });
        passed.map_or(line.end, |length| line.start + length)
    }

    fn width(&self, character: char) -> u64 {
        (if self.counts_bytes { character.len_utf8() } else { character.len_utf16() }) as u64
    }
}
