//! Finds the names, aliases, locations and comments in printed MLIR.

use ir_analyzer_ir::log::prefixes::HEAD_BYTES;
use ir_analyzer_ir::log::{Piece, PieceKind};
use ir_analyzer_syntax::{Span, pretty_location_length, string_length};

use super::line::{is_in_name, length_of};
use crate::pasted::ends_in_pretty_location;

/// The bytes at which a piece or a string can be seen to start. Nearly all others are passed over by this table alone.
const STOPS: [bool; 256] = {
    let (mut table, mut rest) = ([false; 256], b"%^#!\"/(b".as_slice());
    while let [first, others @ ..] = rest {
        (table[*first as usize], rest) = (true, others);
    }
    table
};

struct Finder<'a> {
    text: &'a str,
    found: &'a mut Vec<Piece>,
}

pub(super) fn find(text: &str, within: Span, found: &mut Vec<Piece>) {
    let tail = &text[text.floor_char_boundary(text.len().saturating_sub(HEAD_BYTES))..];
    let last_line = tail.rsplit('\n').find(|line| !line.trim_ascii_start().starts_with("at ")).unwrap_or(tail);
    let has_pretty_locations = ends_in_pretty_location(last_line);
    let (mut finder, mut at) = (Finder { text: &text[..within.end as usize], found }, within.start as usize);
    let is_stop = |&byte: &u8| STOPS[usize::from(byte)] || has_pretty_locations && byte == b' ';
    while let Some(distance) = finder.text.as_bytes()[at..].iter().position(is_stop) {
        at = finder.take(at + distance);
    }
}

/// The `#a.b` of each `#a.b<...>`, and likewise for types.
pub(super) fn qualifiers(code: &str) -> Vec<Span> {
    let names = memchr::memchr2_iter(b'#', b'!', code.as_bytes());
    let names = names.map(|at| span(at, at + 1 + length_of(&code[at + 1..], is_in_name)));
    names.filter(|name| code[name.end as usize..].starts_with('<')).collect()
}

impl Finder<'_> {
    /// Returns where to go on.
    fn take(&mut self, at: usize) -> usize {
        let (before, rest) = (&self.text.as_bytes()[..at], &self.text[at + 1..]);
        match self.text.as_bytes()[at] {
            b'"' => self.end_of_string(at),
            sigil @ (b'%' | b'^') => {
                let end = at + 1 + length_of(rest, is_in_name);
                self.add(at + 1, end, PieceKind::Local { sigil, is_definition: false })
            }
            b'#' | b'!' => self.alias(at),
            b'/' if rest.starts_with('/') => {
                self.add(at, at + 1 + rest.find('\n').unwrap_or(rest.len()), PieceKind::Comment)
            }
            b'(' if before.strip_suffix(b"loc").is_some_and(|word| !word.last().is_some_and(|&it| is_in_name(it))) => {
                match self.end_of_brackets(at) {
                    Some(end) => self.location(at - "loc".len(), end, span(at + 1, end - 1)),
                    None => at + 1 + rest.find('\n').unwrap_or(rest.len()),
                }
            }
            // A module that is dumped alone is printed without its dialect.
            b'b' if rest.starts_with("uiltin.module") && before.last() != Some(&b'"') => {
                self.add(at, at + "builtin.".len(), PieceKind::OptionalPrefix)
            }
            b' ' => self.pretty_location(at).unwrap_or(at + 1),
            _ => at + 1,
        }
    }

    fn alias(&mut self, at: usize) -> usize {
        let end = at + 1 + length_of(&self.text[at + 1..], is_in_name);
        let bare = &self.text[at + 1..end];
        // `#1` picks a result, and `#a.b` belongs to a dialect.
        let is_alias = !bare.starts_with(|first: char| first.is_ascii_digit()) && !bare.contains('.');
        if is_alias { self.add(at, end, PieceKind::Alias) } else { end }
    }

    fn location(&mut self, start: usize, end: usize, inside: Span) -> usize {
        self.add(start, end, PieceKind::Location { inside });
        let mut at = inside.start as usize;
        while let Some(distance) = self.text.as_bytes().get(at..end).and_then(|rest| memchr::memchr2(b'#', b'"', rest))
        {
            at += distance;
            at = if self.text.as_bytes()[at] == b'"' { self.end_of_string(at) } else { self.alias(at) };
        }
        end
    }

    /// One follows a whole operation or an argument's type. After punctuation, a string or a list is an attribute.
    fn pretty_location(&mut self, space: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        bytes[..space].last().filter(|last| !b" \n=,:([<".contains(last))?;
        let end = space + 1 + pretty_location_length(&self.text[space + 1..])?;
        let ends_statement = matches!(bytes.get(end), None | Some(b'\n' | b'\r' | b',' | b')'));
        ends_statement.then(|| self.location(space + 1, end, span(space + 1, end)))
    }

    fn end_of_string(&self, quote: usize) -> usize {
        quote + 1 + string_length(&self.text.as_bytes()[quote + 1..]).unwrap_or(0)
    }

    /// `None` if they do not close on their line.
    fn end_of_brackets(&self, open: usize) -> Option<usize> {
        let (bytes, mut at, mut depth) = (self.text.as_bytes(), open, 0);
        loop {
            match bytes.get(at).filter(|&&byte| byte != b'\n')? {
                b'"' => at = self.end_of_string(at) - 1,
                b'(' => depth += 1,
                b')' if depth == 1 => return Some(at + 1),
                b')' => depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }

    fn add(&mut self, start: usize, end: usize, kind: PieceKind) -> usize {
        self.found.push(Piece { span: span(start, end), kind });
        end
    }
}

fn span(start: usize, end: usize) -> Span {
    Span::new(start as u32, end as u32)
}
