//! Makes a module of some functions and globals that were copied from another.
//!
//! Debug information stays behind, since one location leads to all of its compile unit. So does whatever speaks of text that
//! is not copied: comdats, the order of uses, profiles, and the scopes of `noalias`.

use std::collections::BTreeMap;

use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::Span;

use crate::lexer::{Token, TokenKind, lex, tokens};

/// Each says something about its own instruction or global only.
const KEPT_ATTACHMENTS: [&str; 12] = [
    "!absolute_symbol",
    "!align",
    "!dereferenceable",
    "!dereferenceable_or_null",
    "!fpmath",
    "!invariant.load",
    "!nonnull",
    "!nontemporal",
    "!noundef",
    "!range",
    "!tbaa",
    "!tbaa.struct",
];

pub(super) fn complete(source: BodyRef, text: &str) -> Result<String, String> {
    let text = pruned(text, |attachment| KEPT_ATTACHMENTS.contains(&attachment));
    let names_nothing = |node: &str| {
        !tokens(node).any(|it| matches!(it.kind, TokenKind::Global | TokenKind::Local | TokenKind::MetadataName))
    };
    let nodes = needed_nodes(source, &text, names_nothing)?;
    Ok(nodes.into_values().fold(target(source) + &text, |whole, node| whole + &node + "\n"))
}

pub(crate) fn target(source: BodyRef) -> String {
    let module = source.document.body(source.section().body);
    let properties = module.operations().filter(|&op| matches!(module.operation_name(op), "datalayout" | "triple"));
    properties.map(|op| module.document.slice(module.operation_span(op)).into_owned() + "\n").collect()
}

/// `text` without comdats, orders of uses, and the attachments that are not kept.
pub(crate) fn pruned(text: &str, is_kept: fn(&str) -> bool) -> String {
    let (mut kept, mut copied) = (String::with_capacity(text.len()), 0);
    // Where the last token ends, and the last that is no comma.
    let (mut end, mut end_before_comma) = (0, 0);
    loop {
        let token = lex(text, end);
        if token.kind == TokenKind::End {
            return kept + &text[copied..];
        }
        let dropped = end_of_dropped(text, token, is_kept);
        end = dropped.unwrap_or(token.span.end);
        if dropped.is_some() {
            kept += &text[copied..end_before_comma];
            copied = end as usize;
        }
        if token.kind != TokenKind::Comma {
            end_before_comma = end as usize;
        }
    }
}

/// Where the clause that starts with `first` ends, if it stays behind.
fn end_of_dropped(text: &str, first: Token, is_kept: fn(&str) -> bool) -> Option<u32> {
    let written = &text[first.span.range()];
    if first.kind != TokenKind::MetadataName && !matches!(written, "comdat" | "uselistorder") {
        return None;
    }
    let mut rest =
        tokens(&text[first.span.end as usize..]).map(|it| (it.kind, it.span.plus(first.span.end))).peekable();
    let &(next, span) = rest.peek()?;
    match (written, next) {
        ("comdat", TokenKind::LParen) => end_of_brackets(rest),
        ("comdat", _) => Some(first.span.end),
        ("uselistorder", _) => {
            let mut previous = [next; 2];
            rest.find(|&(kind, _)| {
                let is_in_list = previous == [TokenKind::Comma, TokenKind::LBrace] && kind == TokenKind::Integer;
                previous = [previous[1], kind];
                is_in_list
            })?;
            rest.find(|&(kind, _)| kind == TokenKind::RBrace).map(|(_, brace)| brace.end)
        }
        // A name with brackets after it is a kind of node.
        _ if next == TokenKind::LParen || is_kept(written) => None,
        (_, TokenKind::MetadataNumber) => Some(span.end),
        _ => end_of_brackets(rest),
    }
}

fn end_of_brackets(mut tokens: impl Iterator<Item = (TokenKind, Span)>) -> Option<u32> {
    let mut depth = 0;
    let closing = tokens.find(|(kind, _)| {
        depth += kind.nesting();
        depth == 0 && kind.nesting() < 0
    });
    closing.map(|(_, span)| span.end)
}

/// The statements of the nodes that `text` names, and of those that they name in turn.
pub(crate) fn needed_nodes(
    source: BodyRef,
    text: &str,
    can_move: fn(&str) -> bool,
) -> Result<BTreeMap<u32, String>, String> {
    let numbers = |text: &str| {
        let references = tokens(text).filter(|token| token.kind == TokenKind::MetadataNumber);
        Vec::from_iter(references.filter_map(|token| text[token.span.range()][1..].parse::<u32>().ok()))
    };
    let (mut nodes, mut pending) = (BTreeMap::new(), numbers(text));
    while let Some(number) = pending.pop() {
        if nodes.contains_key(&number) {
            continue;
        }
        let span = source.metadata_span(number).ok_or_else(|| format!("it needs !{number}, which is not defined"))?;
        let node = source.document.slice(span).into_owned();
        if !can_move(&node) {
            return Err(format!("it needs !{number}, which names a global, a type or debug information"));
        }
        pending.extend(numbers(&node));
        nodes.insert(number, node);
    }
    Ok(nodes)
}
