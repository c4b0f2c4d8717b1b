//! The hover on a symbol's name: what it is, where it is defined and what mentions it.

use ir_analyzer_ir::{BodyRef, NameLength, Operation, Symbol};
use ir_analyzer_syntax::AttrData;

use super::{link_operation, link_statement, list};
use crate::names::symbol_span;
use crate::outline::function_type;
use crate::{Markup, references};

pub(super) fn describe(out: &mut Markup, body: BodyRef, op: Operation) {
    let (document, interner, signature) = (body.document, body.interner(), body.signature(op));
    let name = body.symbol_name(op).map(|name| interner.print_symbol(name)).unwrap_or_default();
    let is_variadic = signature.function.as_ref().is_some_and(|function| function.variadic);
    let ty = function_type(body, op).filter(|&ty| !is_variadic || interner.llvm_type(ty).is_some()).or_else(|| {
        signature.attributes.iter().find_map(|&(key, attr)| match interner.attr_data(attr) {
            AttrData::Type(ty) if interner.text(key).ends_with("type") => Some(*ty),
            _ => None,
        })
    });
    out.code(&name);
    if let Some(ty) = ty {
        out.text(" : ").code(&interner.print_type(ty));
    }
    let language = document.language();
    if let Some(source) = body.symbol_name(op).and_then(|name| language.demangle(interner.text(name), NameLength::Full))
    {
        // A block has room for all of a long name.
        out.paragraph_break().block(&source).paragraph_break();
    } else {
        out.line_break();
    }
    link_operation(out.strong("Defined").text(" by "), body, op);
    let visibility = signature.attribute(interner, "sym_visibility").map(|attr| interner.attr_data(attr));
    if let Some(AttrData::String(word) | AttrData::Keyword(word)) = visibility {
        out.text(", ").code(interner.text(*word));
    }
    let mentions = references(document, symbol_span(document, Symbol { body: body.id, op }).start, false);
    if !mentions.is_empty() {
        list(out.line_break().strong("Used").text(" by "), &mentions, |out, span| {
            _ = link_statement(out, document, span.start)
        });
    }
}
