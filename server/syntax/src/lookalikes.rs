//! Characters that a web page or a word processor puts into text, and that are hard to see there.

use std::fmt;

use crate::{Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookalike {
    character: char,
    what: &'static str,
    remedy: &'static str,
}

const DELETE: &str = "delete it";
const TYPE_A_SPACE: &str = "type a plain space";

impl Lookalike {
    pub fn of(text: &str, token: Token) -> Option<Lookalike> {
        Lookalike::of_character((token.kind == TokenKind::Stray).then(|| text[token.span.range()].chars().next())??)
    }

    pub fn of_character(character: char) -> Option<Lookalike> {
        let (what, remedy) = match character {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", TYPE_A_SPACE),
            _ if character.is_whitespace() => ("an unusual kind of white space", TYPE_A_SPACE),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => ("an invisible character", DELETE),
            '“' | '”' | '„' => ("a curly quote", "type `\"`"),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a dash", "type `-`"),
            _ => return None,
        };
        Some(Lookalike { character, what, remedy })
    }

    /// Whether it shows as a space, or not at all.
    pub fn is_blank(self) -> bool {
        [DELETE, TYPE_A_SPACE].contains(&self.remedy)
    }
}

impl fmt::Display for Lookalike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this is {} (U+{:04X}): {}", self.what, u32::from(self.character), self.remedy)
    }
}
