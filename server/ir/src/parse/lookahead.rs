//! Tells from a few tokens what starts here. Reading by shape and recovering from errors both rest on this.

use ir_analyzer_syntax::TokenKind::*;
use ir_analyzer_syntax::{Token, TokenKind};

use super::Parser;
use super::stack::Names;
use crate::shape::Kind;

impl<'a> Parser<'a> {
    pub(super) fn text_of(&self, token: Token) -> &'a str {
        &self.cursor.source()[token.span.range()]
    }

    /// The column of the current token, if it starts a line.
    pub(super) fn column(&self) -> Option<u16> {
        let gap = &self.cursor.source().as_bytes()
            [self.cursor.previous_end() as usize..self.cursor.token().span.start as usize];
        gap.iter().rev().position(|&byte| byte == b'\n' || byte == b'\r').map(|column| column as u16)
    }

    /// The token after `%a, %b:2 =`, if that starts at `token`.
    fn after_results(&mut self, mut token: Token) -> Option<Token> {
        // Operand lists look the same, so a bound keeps a long one from being scanned once for each operand.
        for _ in 0..if token.starts_line { 4096 } else { 1 } {
            if token.kind != ValueName {
                return None;
            }
            token = self.cursor.after(token);
            if token.kind == Colon {
                token = Some(self.cursor.after(token)).filter(|count| count.kind == Integer)?;
                token = self.cursor.after(token);
            }
            match token.kind {
                Equal => return Some(self.cursor.after(token)),
                Comma => token = self.cursor.after(token),
                _ => return None,
            }
        }
        None
    }

    /// Whether results and an operation's name start at `token`.
    fn defines_results_at(&mut self, token: Token) -> bool {
        self.after_results(token).is_some_and(|name| match name.kind {
            String => self.cursor.after(name).kind == LParen,
            Word if self.text_of(name).contains('.') => true,
            Word => {
                token.starts_line
                    && (matches!(self.stack.names(), Names::Unknown(_))
                        || self.undotted_kind(self.text_of(name)).is_some())
            }
            _ => false,
        })
    }

    /// Whether a value is next that belongs to the current operation, and not to the results of the next.
    #[inline]
    pub(super) fn at_operand(&mut self) -> bool {
        let token = self.cursor.token();
        token.kind == ValueName && !(token.starts_line && self.defines_results_at(token))
    }

    /// Whether what starts here is a statement in any dialect.
    pub(super) fn at_certain_statement(&mut self) -> bool {
        let token = self.cursor.token();
        match token.kind {
            ValueName => self.defines_results_at(token),
            HashName | BangName => token.starts_line && self.cursor.at_alias() && self.cursor.peek().kind == Equal,
            BlockName => token.starts_line && self.at_label(),
            kind => kind == MetadataOpen || kind.ends_section(),
        }
    }

    /// Whether an operation without results probably starts here, at the start of a line.
    pub(super) fn at_likely_operation(&mut self) -> bool {
        let (token, text) = (self.cursor.token(), self.cursor.spelling());
        if !token.starts_line || !matches!(token.kind, Word | String) {
            return false;
        }
        let next = self.cursor.peek().kind;
        match token.kind {
            String => next == LParen,
            _ if next == Equal => false,
            _ if text.contains('.') || self.undotted_kind(text).is_some() => true,
            // In an unknown dialect, only the layout tells a statement from a clause.
            _ => {
                matches!(self.stack.names(), Names::Unknown(_))
                    && next != LBrace
                    && self.indent.is_some()
                    && self.column() <= self.indent
            }
        }
    }

    /// `^name:` or `^name(...):`, and no successor.
    fn at_label(&mut self) -> bool {
        let mut token = self.cursor.peek();
        if token.kind == LParen {
            let mut depth = 1;
            while depth > 0 {
                token = self.cursor.after(token);
                match token.kind {
                    LParen => depth += 1,
                    RParen => depth -= 1,
                    BlockName => return false,
                    kind if kind.ends_section() => return false,
                    _ => {}
                }
            }
            token = self.cursor.after(token);
        }
        token.kind == Colon && !token.starts_line && {
            let next = self.cursor.after(token);
            next.starts_line
                || matches!(next.kind, ValueName | String)
                || self.text_of(next).contains('.') && next.kind == Word
        }
    }

    /// The known operation that `word`, which has no dot, names here.
    pub(super) fn undotted_kind(&mut self, word: &str) -> Option<Kind> {
        let context = self.context;
        let known = |dialect: &str| {
            let name = format!("{dialect}.{word}");
            context.registry.operation(&name).map(|_| context.kind_named(&name))
        };
        if word == "module" {
            return known("builtin");
        }
        match self.stack.names() {
            Names::Standard => known("func").or_else(|| known("builtin")),
            Names::Known(dialect) => {
                known(context.interner.text(dialect)).or_else(|| known("func")).or_else(|| known("builtin"))
            }
            Names::Unknown(dialect) => known(context.interner.text(dialect)),
        }
    }

    /// What the `{` here opens.
    pub(super) fn brace(&mut self) -> Brace {
        let first = self.cursor.peek();
        let second = self.cursor.after(first);
        let is_entry = matches!(second.kind, Equal | Comma);
        let text = self.text_of(first);
        match first.kind {
            RBrace => Brace::Either,
            BlockName => Brace::Region,
            ValueName
                if self
                    .after_results(Token { starts_line: true, ..first })
                    .is_some_and(|name| matches!(name.kind, Word | String)) =>
            {
                Brace::Region
            }
            Word | String if is_entry => Brace::Dictionary,
            String if second.kind == LParen => Brace::Region,
            Word if second.kind == RBrace && !first.starts_line => {
                if matches!(text.rsplit('.').next(), Some("yield" | "return" | "terminator")) {
                    Brace::Region
                } else {
                    Brace::Either
                }
            }
            Word if second.kind == RBrace => Brace::Either,
            String if second.kind == RBrace => Brace::Dictionary,
            Word if text.contains('.')
                || first.starts_line && second.kind != Colon
                || self.undotted_kind(text).is_some() =>
            {
                Brace::Region
            }
            kind if kind.ends_section() => Brace::Region,
            _ => Brace::Other,
        }
    }

    /// Whether a statement could start here at all. If not, the fault lies in the statement before.
    pub(super) fn at_possible_statement(&mut self) -> bool {
        let token = self.cursor.token();
        match token.kind {
            ValueName | Word | String | BlockName if token.starts_line => true,
            HashName | BangName if token.starts_line => true,
            _ if token.starts_line && self.column() <= self.indent.or(Some(0)) => true,
            ValueName => self.after_results(Token { starts_line: true, ..token }).is_some(),
            Word => self.cursor.spelling().contains('.') || self.undotted_kind(self.cursor.spelling()).is_some(),
            String => self.cursor.peek().kind == LParen,
            HashName | BangName => self.cursor.peek().kind == Equal,
            kind => matches!(kind, RBrace | BlockName | MetadataOpen) || TokenKind::ends_section(kind),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Brace {
    Region,
    Dictionary,
    /// `{}` or `{word}`
    Either,
    Other,
}
