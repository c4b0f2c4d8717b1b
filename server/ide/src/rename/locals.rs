//! Renames a value or a block in a language where the two share their names, and one series of numbers.

use ir_analyzer_ir::{BodyRef, Document, StatementKind, Target};
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::numbering::{self, Local, bare_name};
use ir_analyzer_syntax::{Namespace, Span};

use super::has_numbers;
use crate::names::{name_at, spelled, value_scope};

/// `None` in any other language.
pub(super) fn of(document: &Document, target: Target) -> Option<(BodyRef<'_>, Local)> {
    match target {
        _ if !has_numbers(document) => None,
        Target::Value { body, value, .. } => Some((document.body(body), Local::Value(value))),
        Target::Block { body, block } => Some((document.body(body), Local::Block(block))),
        _ => None,
    }
}

/// The error is a token that has the `new` name already.
pub(super) fn edits(body: BodyRef, local: Local, new: String) -> Result<Vec<TextEdit>, Span> {
    let document = body.document;
    let label =
        body.blocks().find(|&block| bare_name(body, Local::Block(block)) == new).and_then(|it| body.label_span(it));
    let is_no_type = |span: &Span| !matches!(name_at(document, span.start), Some((Target::TypeAlias(_), _)));
    match label.or_else(|| spelled(document, value_scope(body), Namespace::Value, &new).into_iter().find(is_no_type)) {
        Some(taken) => Err(taken),
        None => Ok(numbering::rename(body, [(local, new)])),
    }
}

/// A name that may be that of the block, in a statement outside its function whose names are not linked, such as `uselistorder_bb`.
pub(super) fn unlinked_address(document: &Document, target: Target) -> Option<Span> {
    let (body, block @ Local::Block(_)) = of(document, target)? else { return None };
    let statements = document.statements_in(document.body(body.section().body).span());
    let mut unlinked = statements.filter(|it| it.kind == StatementKind::Other);
    let (outer, function) = body.owner()?;
    let function = body.interner().text(outer.symbol_name(function)?);
    unlinked.find_map(|statement| {
        spelled(document, statement.span, Namespace::Symbol, function).first()?;
        spelled(document, statement.span, Namespace::Block, bare_name(body, block)).pop()
    })
}
