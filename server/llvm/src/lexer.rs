//! The tokens of LLVM IR. Keywords are all words here, since each version adds some.

use ir_analyzer_ir::formats::starts_llvm_dump_header;
use ir_analyzer_syntax::{Span, colour_code_length};
use logos::Logos;

/// How far a string or a `/*` comment may run on past its first line. More would let one typed character swallow the file.
pub(crate) const MAX_MULTILINE_BYTES: usize = 16 * 1024;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern name = r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
#[logos(subpattern string = r#""[^"\n\r]*""#)]
pub enum TokenKind {
    /// `%x`, `%5` or `%"a b"`
    #[regex(r"%((?&name)|[0-9]+|(?&string))")]
    Local,
    #[regex(r"@((?&name)|[0-9]+|(?&string))")]
    Global,
    #[regex(r"\$((?&name)|(?&string))")]
    Comdat,
    /// With its colon. The fields of metadata look the same.
    #[regex(r"([-a-zA-Z$._0-9]+|(?&string)):")]
    Label,
    /// `!dbg` or `!DILocation`
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex(r"![0-9]+")]
    MetadataNumber,
    /// `#3`
    #[regex(r"#[0-9]+")]
    Group,
    /// `#dbg_value`
    #[regex(r"#[a-z_]+")]
    Record,
    /// `^3`
    #[regex(r"\^[0-9]+")]
    Summary,
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    #[regex(r"-?[0-9]+")]
    Integer,
    /// Also `-inf` and `+qnan`. The spelling `f0x...` is a word.
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    #[regex(r"0x[KLMHR]?[0-9a-fA-F]+")]
    #[regex(r"[-+]?0x[0-9a-fA-F]+\.[0-9a-fA-F]*[pP][-+]?[0-9]+")]
    #[regex(r"[-+](inf|qnan|snan|nan)")]
    Float,
    #[regex(r"(?&string)")]
    String,
    #[token("!")]
    Bang,
    #[token("=")]
    Equal,
    #[token(",")]
    Comma,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token(":")]
    Colon,
    #[token("...")]
    Ellipsis,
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
    /// `; *** IR Dump After ...` and the like, to the end of its line.
    DumpHeader,
    /// To the end of its line.
    UnclosedString,
    /// A character that starts no token.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// Whether a line break lies between it and the offset that it was lexed from.
    pub starts_line: bool,
}

impl TokenKind {
    /// The text of a punctuation mark.
    pub fn spelling(self) -> Option<&'static str> {
        use TokenKind::*;
        Some(match self {
            Bang => "!",
            Equal => "=",
            Comma => ",",
            Star => "*",
            Bar => "|",
            Colon => ":",
            Ellipsis => "...",
            LParen => "(",
            RParen => ")",
            LBracket => "[",
            RBracket => "]",
            LBrace => "{",
            RBrace => "}",
            Less => "<",
            Greater => ">",
            _ => return None,
        })
    }

    /// By how much it changes the number of open brackets.
    pub fn nesting(self) -> i32 {
        use TokenKind::*;
        match self {
            LParen | LBracket | LBrace | Less => 1,
            RParen | RBracket | RBrace | Greater => -1,
            _ => 0,
        }
    }
}

/// The first token at or after `offset`.
#[inline]
pub fn lex(text: &str, offset: u32) -> Token {
    let bytes = text.as_bytes();
    let (mut start, mut starts_line) = (offset as usize, false);
    loop {
        match bytes.get(start) {
            Some(b' ' | b'\t' | 0) => start += 1,
            Some(b'\n' | b'\r') => (start, starts_line) = (start + 1, true),
            Some(b';' | b'#' | b'*') if starts_llvm_dump_header(&bytes[start..]) => {
                let span = Span::new(start as u32, line_end(bytes, start) as u32);
                return Token { kind: TokenKind::DumpHeader, span, starts_line: true };
            }
            Some(b';') => start = line_end(bytes, start),
            Some(b'/') if let Some(length) = block_comment_length(&bytes[start..]) => start += length,
            // A log that was saved from a terminal keeps its colour codes.
            Some(0x1B) if let Some(length) = colour_code_length(&bytes[start..]) => start += length,
            Some(0xEF) if text[start..].starts_with('\u{feff}') => start += 3,
            Some(_) => break,
            None => return Token { kind: TokenKind::End, span: Span::empty_at(start as u32), starts_line: true },
        }
    }
    let rest = &text[start..];
    let mut lexer = TokenKind::lexer(rest);
    let (kind, length) = match lexer.next() {
        Some(Ok(kind)) => (kind, lexer.span().end),
        _ => odd_token(rest),
    };
    Token { kind, span: Span::new(start as u32, (start + length) as u32), starts_line }
}

#[cold]
fn odd_token(rest: &str) -> (TokenKind, usize) {
    let bytes = rest.as_bytes();
    if !matches!(bytes, [b'"', ..] | [b'%' | b'@' | b'$', b'"', ..]) {
        return (TokenKind::Stray, rest.chars().next().map_or(1, char::len_utf8));
    }
    // A string may span lines. If a letter follows the next quote, that one more likely starts another string.
    let closing = memchr::memchr(b'"', &bytes[1..bytes.len().min(MAX_MULTILINE_BYTES)]).filter(|_| bytes[0] == b'"');
    match closing.map(|inside| inside + 2).filter(|&end| next_dump_header(&rest[..end], 0).is_none()) {
        Some(end) if bytes.get(end).is_none_or(|after| b" \t,)}\r\n".contains(after)) => (TokenKind::String, end),
        _ => (TokenKind::UnclosedString, line_end(bytes, 0)),
    }
}

fn block_comment_length(rest: &[u8]) -> Option<usize> {
    let inside = rest[..rest.len().min(MAX_MULTILINE_BYTES)].strip_prefix(b"/*")?;
    let length = memchr::memmem::find(inside, b"*/")?;
    header_in(&inside[..length]).is_none().then_some(length + 4)
}

/// Where the first header at or after `offset` starts. No string or comment runs over one, so a damaged dump spares the next.
pub(crate) fn next_dump_header(text: &str, offset: usize) -> Option<usize> {
    Some(offset + header_in(&text.as_bytes()[offset..])?)
}

fn header_in(bytes: &[u8]) -> Option<usize> {
    let stars = memchr::memmem::find_iter(bytes, b"*** ").find(|&at| starts_llvm_dump_header(&bytes[at..]))?;
    Some(if matches!(bytes[..stars], [.., b';' | b'#', b' ']) { stars - 2 } else { stars })
}

pub(crate) fn line_end(bytes: &[u8], start: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |length| start + length)
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let all = std::iter::successors(Some(lex(text, 0)), |token| Some(lex(text, token.span.end)));
    all.take_while(|token| token.kind != TokenKind::End)
}

/// The comments of `text`. One that starts with `;` runs to the end of its line.
pub fn comments(text: &str) -> impl Iterator<Item = Span> {
    let (bytes, mut offset) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = offset + memchr::memchr3(b';', b'"', b'/', &bytes[offset..])?;
            let length = match bytes[start] {
                b';' => Some(line_end(bytes, start) - start),
                b'/' => block_comment_length(&bytes[start..]),
                _ => {
                    // The quote may belong to a name, which cannot span lines as a string can.
                    let follows_sigil = matches!(bytes[offset..start], [.., b'%' | b'@' | b'$']);
                    offset = if follows_sigil { offset } else { start };
                    while offset <= start {
                        offset = lex(text, offset as u32).span.end as usize;
                    }
                    continue;
                }
            };
            offset = start + length.unwrap_or(1);
            if length.is_some() {
                return Some(Span::new(start as u32, offset as u32));
            }
        }
    })
}
