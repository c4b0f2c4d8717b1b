//! Finds names by their spelling, whatever the parser made of them.

use ir_analyzer_ir::{BodyRef, Document, Operation, Statement, StatementKind, Symbol, Target};
use ir_analyzer_syntax::{Namespace, Span};

/// Like [`Document::target_at`], but the string in `sym_name = "..."` is a symbol's name too, and so is any number inside a node.
pub(crate) fn name_at(document: &Document, offset: u32) -> Option<(Target, Span)> {
    document.target_at(offset).or_else(|| node_at(document, offset)).or_else(|| {
        let body = document.body_at(offset);
        let op = body.operation_at(offset)?;
        let span = name_string(body, op).filter(|span| span.touches(offset))?;
        Some((Target::Symbol(Symbol { body: body.id, op }), span))
    })
}

fn node_at(document: &Document, offset: u32) -> Option<(Target, Span)> {
    let mut found = None;
    visit_nodes(document, Span::empty_at(offset), |number, span| {
        found = found.or(span.touches(offset).then_some((Target::Metadata(number), span)));
    });
    found
}

/// Visits the numbers in the statements of metadata that meet `scope`. The parser does not note them all.
pub(crate) fn visit_nodes(document: &Document, scope: Span, mut visit: impl FnMut(u32, Span)) {
    for Statement { span, .. } in document.statements_in(scope).filter(|it| it.kind == StatementKind::Metadata) {
        document.spelling().spelled_names(&document.slice(span), Namespace::Metadata, &mut |name| {
            name.bare.parse().into_iter().for_each(|number| visit(number, name.span.plus(span.start)));
        });
    }
}

/// The `@name` or the string that gives the symbol its name.
pub(crate) fn symbol_span(document: &Document, symbol: Symbol) -> Span {
    let body = document.body(symbol.body);
    name_string(body, symbol.op).unwrap_or_else(|| body.symbol_name_span(symbol.op))
}

fn name_string(body: BodyRef, op: Operation) -> Option<Span> {
    let name = body.symbol_name(op)?;
    if body.spells_symbol(op, name) {
        return None;
    }
    let (parts, interner) = (body.parts(op), body.interner());
    let mut values = parts.entries().filter(|&(key, _)| interner.text(key) == "sym_name").map(|(_, value)| value);
    values.find_map(|value| spelled(body.document, value, Namespace::Symbol, interner.text(name)).pop())
}

/// Where `scope` spells `name`. For a symbol, strings count as well.
pub(crate) fn spelled(document: &Document, scope: Span, namespace: Namespace, name: &str) -> Vec<Span> {
    let mut found = Vec::new();
    document.spelling().spelled_names(&document.slice(scope), namespace, &mut |spelled| {
        found.extend((spelled.bare == name).then(|| spelled.span.plus(scope.start)));
    });
    found
}

/// The text in which the values of `body` can be named: a function's arguments stand in front of its body.
pub(crate) fn value_scope(body: BodyRef) -> Span {
    body.owner().map_or(body.span(), |(outer, op)| outer.operation_span(op).union(body.span()))
}
