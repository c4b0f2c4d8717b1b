//! Turns text into tokens. It keeps no state, so lexing can start at any token.

use logos::{Lexer, Logos};

use crate::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A keyword or an operation's name.
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$.]*")]
    Word,
    #[regex(r"%([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    ValueName,
    #[regex(r"\^([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    BlockName,
    #[regex(r"#([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    HashName,
    #[regex(r"!([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    BangName,
    #[regex(r"@[a-zA-Z_][a-zA-Z0-9_$.]*")]
    #[token("@\"", finish_string)]
    SymbolName,
    #[regex(r"[0-9]+|0x[0-9a-fA-F]+")]
    Integer,
    #[regex(r"[0-9]+\.[0-9]*([eE][+\-]?[0-9]+)?")]
    Float,
    #[token("\"", finish_string)]
    String,
    #[token("(")]
    LParen,
    #[token(")")]
    RParen,
    #[token("[")]
    LBracket,
    #[token("]")]
    RBracket,
    #[token("{")]
    LBrace,
    #[token("}")]
    RBrace,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token("->")]
    Arrow,
    #[token(":")]
    Colon,
    #[token(",")]
    Comma,
    #[token("=")]
    Equal,
    #[token("-")]
    Minus,
    #[token("+")]
    Plus,
    #[token("*")]
    Star,
    #[token("?")]
    Question,
    #[token("|")]
    Bar,
    #[token("/")]
    Slash,
    #[token("...")]
    Ellipsis,
    #[token("{-#")]
    MetadataOpen,
    #[token("#-}")]
    MetadataClose,
    /// `// -----`
    SplitMarker,
    /// `// -----// IR Dump After ...`
    DumpHeader,
    /// `a.py:1:2` at the end of a line. Only a [`crate::Cursor`] gives it, in a file that has such locations.
    PrettyLocation,
    /// A string that its line does not close.
    UnclosedString,
    /// A character that starts no token.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// Whether a line ends between the previous token and this one.
    pub starts_line: bool,
}

const MAX_COLOUR_PARAMETER_BYTES: usize = 20;
/// The lexer may read this far past a token to see that it has ended, as in `1.0e+` or an unfinished colour code.
pub(crate) const LEXER_LOOKAHEAD: u32 = 3 + MAX_COLOUR_PARAMETER_BYTES as u32;

/// The first token at or after `offset`.
#[inline]
pub fn lex(text: &str, offset: u32) -> Token {
    let bytes = text.as_bytes();
    let (mut start, mut starts_line) = (offset as usize, false);
    let token = |kind, start: usize, end: usize, starts_line| Token {
        kind,
        span: Span::new(start as u32, end as u32),
        starts_line,
    };
    loop {
        match bytes.get(start) {
            Some(b' ' | b'\t' | 0) => start += 1,
            Some(b'\n' | b'\r') => (start, starts_line) = (start + 1, true),
            Some(b'/') if bytes.get(start + 1) == Some(&b'/') => {
                let end = line_end(bytes, start);
                if let Some(kind) = section_break(&text[start..end]) {
                    return token(kind, start, end, true);
                }
                start = end;
            }
            Some(b'*') if text[start..].starts_with("*** IR Dump ") => {
                return token(TokenKind::DumpHeader, start, line_end(bytes, start), true);
            }
            // A log that was saved from a terminal keeps its colour codes.
            Some(0x1B) if let Some(length) = colour_code_length(&bytes[start..]) => start += length,
            Some(0xEF) if text[start..].starts_with('\u{feff}') => start += 3,
            Some(_) => break,
            None => return token(TokenKind::End, start, start, true),
        }
    }
    let rest = &text[start..];
    let mut lexer = TokenKind::lexer(rest);
    let (kind, length) = match lexer.next() {
        Some(Ok(kind)) => (kind, lexer.span().end),
        _ if rest.starts_with('"') || rest.starts_with("@\"") => {
            (TokenKind::UnclosedString, line_end(rest.as_bytes(), 0))
        }
        _ => (TokenKind::Stray, rest.chars().next().map_or(1, char::len_utf8)),
    };
    token(kind, start, start + length, starts_line)
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let all = std::iter::successors(Some(lex(text, 0)), |token| Some(lex(text, token.span.end)));
    all.take_while(|token| token.kind != TokenKind::End)
}

/// The comments of `text`, each from its `//` to the end of its line. Section markers count.
pub fn comments(text: &str) -> impl Iterator<Item = Span> {
    let (bytes, mut offset) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = offset + memchr::memchr2(b'/', b'"', &bytes[offset..])?;
            offset = start + 1;
            if bytes[start] == b'"' {
                offset =
                    string_length(&bytes[offset..]).map_or_else(|| line_end(bytes, start), |length| offset + length);
            } else if bytes.get(offset) == Some(&b'/') {
                offset = line_end(bytes, start);
                return Some(Span::new(start as u32, offset as u32));
            }
        }
    })
}

/// A longer run of dashes is a banner: `mlir-opt --split-input-file` could not read a file that had one.
fn section_break(comment: &str) -> Option<TokenKind> {
    let comment = comment.trim_ascii_end();
    if is_dump_header(comment) {
        Some(TokenKind::DumpHeader)
    } else {
        comment.ends_with("// -----").then_some(TokenKind::SplitMarker)
    }
}

/// Whether `line` starts with `IR Dump` in a frame. Compilers that imitate MLIR's log each draw the frame in their own way.
pub fn is_dump_header(line: &str) -> bool {
    const TITLE: &[u8] = b"IR Dump ";
    let frame = line.bytes().take_while(|byte| b"/ -*=#~+<>[".contains(byte)).count();
    let (frame, rest) = line.as_bytes().split_at(frame);
    let has_title = rest.get(..TITLE.len()).is_some_and(|words| words.eq_ignore_ascii_case(TITLE));
    has_title && frame.iter().filter(|byte| !b"/ ".contains(byte)).count() >= 2
}

/// The length of the terminal's colour code that `bytes` starts with.
pub fn colour_code_length(bytes: &[u8]) -> Option<usize> {
    let parameters = bytes
        .strip_prefix(b"\x1b[")?
        .iter()
        .take(MAX_COLOUR_PARAMETER_BYTES)
        .take_while(|byte| matches!(byte, b'0'..=b'9' | b';'))
        .count();
    matches!(bytes.get(2 + parameters), Some(b'm' | b'K')).then_some(3 + parameters)
}

pub(crate) fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |length| from + length)
}

fn finish_string(lexer: &mut Lexer<TokenKind>) -> bool {
    string_length(lexer.remainder().as_bytes()).map(|length| lexer.bump(length)).is_some()
}

/// The length of what follows an opening quote, up to and with the closing one.
pub fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut offset = 0;
    loop {
        let found = offset + memchr::memchr3(b'"', b'\n', b'\r', &bytes[offset..])?;
        if bytes[found] != b'"' {
            return None;
        }
        let backslashes = bytes[offset..found].iter().rev().take_while(|&&byte| byte == b'\\').count();
        if backslashes % 2 == 0 {
            return Some(found + 1);
        }
        offset = found + 1;
    }
}

impl TokenKind {
    /// How a punctuation token is written.
    pub fn spelling(self) -> Option<&'static str> {
        use TokenKind::*;
        const SPELLINGS: &[(TokenKind, &str)] = &[
            (LParen, "("),
            (RParen, ")"),
            (LBracket, "["),
            (RBracket, "]"),
            (LBrace, "{"),
            (RBrace, "}"),
            (Less, "<"),
            (Greater, ">"),
            (Arrow, "->"),
            (Colon, ":"),
            (Comma, ","),
            (Equal, "="),
            (Minus, "-"),
            (Plus, "+"),
            (Star, "*"),
            (Question, "?"),
            (Bar, "|"),
            (Slash, "/"),
            (Ellipsis, "..."),
            (MetadataOpen, "{-#"),
            (MetadataClose, "#-}"),
        ];
        SPELLINGS.iter().find(|(kind, _)| *kind == self).map(|(_, spelling)| *spelling)
    }

    /// The bracket that closes this one.
    pub fn closer(self) -> Option<TokenKind> {
        match self {
            TokenKind::LParen => Some(TokenKind::RParen),
            TokenKind::LBracket => Some(TokenKind::RBracket),
            TokenKind::LBrace => Some(TokenKind::RBrace),
            TokenKind::Less => Some(TokenKind::Greater),
            _ => None,
        }
    }

    /// Whether no construct can reach past this token.
    pub fn ends_section(self) -> bool {
        matches!(self, TokenKind::End | TokenKind::SplitMarker | TokenKind::DumpHeader)
    }
}
