//! Text with code, emphasis and links, which can be written as Markdown or as plain text.
//!
//! Invariant: whatever comes from the user's file goes in as code, and code is always written as an inert code span or block.

use std::fmt::Write;

use crate::text::shortened;

/// Longer code is cut, so that one huge type or constant cannot bury the rest.
const MAX_CODE_CHARACTERS: usize = 200;
const MAX_BLOCK_CHARACTERS: usize = 8000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup {
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(&'static str),
    Strong(&'static str),
    Number(usize),
    Code(String),
    Block(String),
    Link(Markup, u32),
    FileLink(Markup, String),
    WebLink(&'static str, String),
    LineBreak,
    ParagraphBreak,
}

impl Markup {
    /// `address` gives the URL of an offset in the file.
    pub fn to_markdown(&self, address: &dyn Fn(u32) -> String) -> String {
        let mut out = String::new();
        for piece in &self.pieces {
            let _ = match piece {
                Piece::Text(text) => write!(out, "{text}"),
                Piece::Strong(text) => write!(out, "**{text}**"),
                Piece::Number(number) => write!(out, "{number}"),
                Piece::Code(code) => write!(out, "{}", code_span(code)),
                Piece::Link(label, offset) => {
                    write!(out, "[{}]({})", label.to_markdown(address), link_target(&address(*offset)))
                }
                Piece::FileLink(label, url) => write!(out, "[{}]({})", label.to_markdown(address), link_target(url)),
                Piece::Block(text) => {
                    let fence = "`".repeat(longest_backtick_run(text) + 3);
                    write!(out, "{fence}text\n{text}\n{fence}")
                }
                Piece::WebLink(label, url) => write!(out, "[{label}]({})", link_target(url)),
                Piece::LineBreak => writeln!(out, "  "),
                Piece::ParagraphBreak => writeln!(out, "\n"),
            };
        }
        out
    }

    pub fn to_plain_text(&self) -> String {
        let plain = |piece: &Piece| match piece {
            Piece::Text(text) | Piece::Strong(text) => text.to_string(),
            Piece::Number(number) => number.to_string(),
            Piece::Code(code) | Piece::Block(code) => code.clone(),
            Piece::WebLink(label, url) => format!("{label}: {url}"),
            Piece::Link(label, _) | Piece::FileLink(label, _) => label.to_plain_text(),
            Piece::LineBreak | Piece::ParagraphBreak => "\n".to_owned(),
        };
        self.pieces.iter().map(plain).collect()
    }

    pub(crate) fn text(&mut self, text: &'static str) -> &mut Markup {
        self.push(Piece::Text(text))
    }

    pub(crate) fn strong(&mut self, text: &'static str) -> &mut Markup {
        self.push(Piece::Strong(text))
    }

    pub(crate) fn number(&mut self, number: usize) -> &mut Markup {
        self.push(Piece::Number(number))
    }

    /// A line break in `code` would end its span, so control characters become spaces.
    pub(crate) fn code(&mut self, code: &str) -> &mut Markup {
        let characters = code.chars().map(|c| if c.is_control() { ' ' } else { c });
        self.push(Piece::Code(shortened(characters, MAX_CODE_CHARACTERS)))
    }

    /// Several lines of foreign text. It must be a paragraph of its own.
    pub(crate) fn block(&mut self, text: &str) -> &mut Markup {
        let characters = text.chars().filter(|&c| !c.is_control() || c == '\n' || c == '\t');
        self.push(Piece::Block(shortened(characters, MAX_BLOCK_CHARACTERS)))
    }

    pub(crate) fn web_link(&mut self, label: &'static str, url: String) -> &mut Markup {
        self.push(Piece::WebLink(label, url))
    }

    pub(crate) fn link(&mut self, offset: u32, write_label: impl FnOnce(&mut Markup) -> &mut Markup) -> &mut Markup {
        let mut label = Markup::default();
        write_label(&mut label);
        self.push(Piece::Link(label, offset))
    }

    pub(crate) fn file_link(&mut self, code: &str, url: String) -> &mut Markup {
        let mut label = Markup::default();
        label.code(code);
        self.push(Piece::FileLink(label, url))
    }

    pub(crate) fn line_break(&mut self) -> &mut Markup {
        self.push(Piece::LineBreak)
    }

    pub(crate) fn paragraph_break(&mut self) -> &mut Markup {
        self.push(Piece::ParagraphBreak)
    }

    fn push(&mut self, piece: Piece) -> &mut Markup {
        self.pieces.push(piece);
        self
    }
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn code_span(code: &str) -> String {
    let longest_run = longest_backtick_run(code);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 || code.is_empty() { " " } else { "" });
    format!("{fence}{padding}{code}{padding}{fence}")
}

/// A file's name may hold characters that would end the link.
fn link_target(url: &str) -> String {
    let escape = |c: char| if "()<>\\` ".contains(c) { format!("%{:02X}", c as u8) } else { c.to_string() };
    url.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_addresses_cannot_break_out() {
        let mut markup = Markup::default();
        markup.link(7, |label| label.code("`` <b>\n\n[x](command:y)`"));
        assert_eq!(
            markup.to_markdown(&|offset| format!("file:///a).mlir#L{offset}")),
            "[``` `` <b>  [x](command:y)` ```](file:///a%29.mlir#L7)"
        );
    }

    #[test]
    fn long_code_is_cut() {
        assert_eq!(Markup::default().code(&"é".repeat(999)).to_plain_text(), "é".repeat(MAX_CODE_CHARACTERS) + "…");
    }
}
