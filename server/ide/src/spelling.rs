//! Finds names by their spelling, whatever the parser made of them.

use ir_analyzer_ir::{BodyRef, Document, Operation, Symbol, Target};
use ir_analyzer_syntax::{Span, Token, TokenKind, lex, tokens, unescape};

/// Like [`Document::target_at`], but the string in `sym_name = "..."` is a symbol's name too.
pub(crate) fn name_at(document: &Document, offset: u32) -> Option<(Target, Span)> {
    document.target_at(offset).or_else(|| {
        let body = document.body_at(offset);
        let op = body.operation_at(offset)?;
        let span = name_string(body, op).filter(|span| span.touches(offset))?;
        Some((Target::Symbol(Symbol { body: body.id, op }), span))
    })
}

/// The `@name` or the string that gives the symbol its name.
pub(crate) fn symbol_span(document: &Document, symbol: Symbol) -> Span {
    let body = document.body(symbol.body);
    name_string(body, symbol.op).unwrap_or_else(|| body.symbol_name_span(symbol.op))
}

fn name_string(body: BodyRef, op: Operation) -> Option<Span> {
    let name = body.interner().text(body.symbol_name(op)?);
    let (mut rest, mut pieces) = (body.operation_span(op), Vec::new());
    for region in body.regions_of(op).map(|region| body.region_span(region)) {
        pieces.push(Span::new(rest.start, region.start));
        rest.start = region.end.min(rest.end);
    }
    pieces.into_iter().chain([rest]).find_map(|piece| {
        let text = body.document.slice(piece);
        let keys = tokens(&text).filter(|token| text[token.span.range()].trim_matches('"') == "sym_name");
        let equals = keys.map(|key| lex(&text, key.span.end)).filter(|token| token.kind == TokenKind::Equal);
        let mut values = equals.map(|equal| lex(&text, equal.span.end));
        let value = values.find(|it| it.kind == TokenKind::String && unescape(&text[it.span.range()]) == name)?;
        Some(value.span.plus(piece.start))
    })
}

/// The tokens in `scope` that spell `name` after `sigil`. For `@`, strings count as well.
pub(crate) fn spelled(document: &Document, scope: Span, sigil: char, name: &str) -> Vec<Span> {
    let (text, mut start, mut found) = (document.slice(scope), scope.start, Vec::new());
    let needle = if sigil == '@' { name.to_owned() } else { format!("{sigil}{name}") };
    for line in text.split_inclusive('\n') {
        if line.contains(&needle) || sigil == '@' && line.contains('\\') {
            let is_match = |token: &Token| {
                let written = &line[token.span.range()];
                match token.kind {
                    TokenKind::SymbolName | TokenKind::String => sigil == '@' && bare_name(written) == name,
                    _ => sigil != '@' && written == needle,
                }
            };
            found.extend(tokens(line).filter(is_match).map(|token| token.span.plus(start)));
        }
        start += line.len() as u32;
    }
    found
}

/// A name token or a string, without its sigil, quotes and escapes.
pub(crate) fn bare_name(written: &str) -> String {
    let rest = if written.starts_with('"') { written } else { &written[1..] };
    if rest.starts_with('"') { unescape(rest).into_owned() } else { rest.to_owned() }
}

/// The text in which the values of `body` can be named: a function's arguments stand in front of its body.
pub(crate) fn value_scope(body: BodyRef) -> Span {
    body.owner().map_or(body.span(), |(outer, op)| outer.operation_span(op).union(body.span()))
}
