//! The hover on a type or an alias: what it is with all aliases expanded, and its size.

use ir_analyzer_dialects::ShapedView;
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_ir::{AliasDefinition, BodyRef, Document};
use ir_analyzer_syntax::{AliasTarget, Attr, Notation, PartKind, Span, Type, TypeData};

use super::{expansion, layout};
use crate::Markup;

/// The innermost type that is written around `offset`. The marks between the members of a function type show nothing.
pub(super) fn type_at(document: &Document, offset: u32) -> Option<(Type, Span)> {
    let is_function = |ty| matches!(document.interner().type_data(ty), TypeData::Function { .. });
    let (ty, span) =
        document.parts_at(offset).around(Span::new(offset, offset + 1)).find_map(|part| match part.kind {
            PartKind::Type(ty) if !is_function(ty) => Some((ty, part.span)),
            _ => None,
        })?;
    let ty = document.section_at(offset).aliases().resolve_type(document.interner(), ty);
    (ty != Type::UNKNOWN).then_some((ty, span))
}

pub(super) fn describe_type(out: &mut Markup, body: BodyRef, ty: Type) {
    describe_size(out.code(&body.interner().print_type(ty)), body, ty);
}

/// `name` is the span of the alias at its definition.
pub(super) fn describe_alias(out: &mut Markup, body: BodyRef, name: Span) {
    let (document, interner, aliases) = (body.document, body.interner(), body.section().aliases());
    let Some(alias) = document.alias_definitions(name).find(|alias| alias.mention.span == name) else { return };
    let ty = aliases.type_alias(alias.mention.name).filter(|_| matches!(alias.target, AliasTarget::Type(_)));
    let expanded = match alias.target {
        AliasTarget::Type(_) => ty.filter(|&ty| ty != Type::UNKNOWN).map(|ty| interner.print_type(ty)),
        AliasTarget::Attr(_) => {
            let attr = aliases.attribute_alias(alias.mention.name).filter(|&attr| attr != Attr::UNKNOWN);
            attr.map(|attr| interner.print_attr(attr))
        }
    };
    match expanded {
        _ if !document.language().expands_aliases() => {
            expansion::describe(out, document, alias.span, |span| definitions_named_in(body, span));
            &mut *out
        }
        Some(expanded) => out.block(&format!("{} = {expanded}", document.slice(name))),
        None => out.block(&document.slice(alias.span)),
    };
    out.paragraph_break()
        .link(name.start, |label| label.text("Defined on line ").number(line_number(body.document, name.start)));
    if let Some(ty) = ty {
        describe_size(out, body, ty);
    }
}

fn definitions_named_in(body: BodyRef, definition: Span) -> Vec<Span> {
    const MAX_NAMES: usize = 64;
    let document = body.document;
    let named = Vec::from_iter(
        document.mentions_in(definition).skip(1).take(MAX_NAMES).map(|it| (it.kind.namespace(), it.name)),
    );
    let all = document.alias_definitions(document.body(body.section().body).span());
    let place = |alias: &AliasDefinition| {
        named.iter().position(|&it| it == (alias.mention.kind.namespace(), alias.mention.name))
    };
    let mut found = Vec::from_iter(all.filter_map(|alias| Some((place(&alias)?, alias.span))));
    found.sort_unstable();
    found.into_iter().map(|(_, span)| span).collect()
}

fn describe_size(out: &mut Markup, body: BodyRef, ty: Type) {
    let interner = body.interner();
    if body.document.language().notation() == Notation::Llvm {
        return body.type_layouts().iter().for_each(|layouts| layout::describe_type(out, layouts, body, ty));
    }
    let bits_of = |ty| interner.bit_width(ty).map(|bits| bits as usize);
    let Some(view) = ShapedView::of(interner, ty) else {
        if let Some(bits) = bits_of(ty) {
            out.line_break().number(bits).text(if bits == 1 { " bit" } else { " bits" });
        }
        return;
    };
    out.line_break().text("Rank ").number(view.shape.len());
    let Some(count) = view.count.and_then(|count| usize::try_from(count).ok()) else { return };
    let bits = bits_of(view.element);
    out.text(", ").number(count).text(if count == 1 { " element" } else { " elements" });
    if let Some(bytes) =
        bits.filter(|bits| bits.is_power_of_two() && *bits >= 8).and_then(|it| count.checked_mul(it / 8))
    {
        out.text(", ").number(bytes).text(if bytes == 1 { " byte if dense" } else { " bytes if dense" });
    }
}
