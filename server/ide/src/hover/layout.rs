//! What the module's data layout says: the size and the fields of a type, and where a `getelementptr` points.

use ir_analyzer_ir::data_layout::{ElementOffset, Selection, TypeLayouts};
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::Type;

use super::{link_value, list};
use crate::Markup;

const MAX_FIELDS: usize = 40;

pub(super) fn describe_type(out: &mut Markup, layouts: &TypeLayouts, body: BodyRef, ty: Type) {
    let Some(layout) = layouts.of(ty) else { return };
    bytes(out.line_break().strong("Size").text(": "), layout.size);
    if layout.stored_size != layout.size {
        out.text(", of which a store writes ").number(layout.stored_size as usize);
    }
    note_default(out.text(", aligned to ").number(layout.alignment as usize), layouts);
    let Some(fields) = layout.fields.filter(|fields| !fields.is_empty()) else { return };
    let row = |number: &str, offset: &dyn ToString, size: &dyn ToString, what: &str| {
        format!("{number:>5} {:>7} {:>6}  {what}", offset.to_string(), size.to_string())
    };
    let mut rows = vec![row("field", &"offset", &"size", "type")];
    for (number, field) in fields.iter().enumerate().take(MAX_FIELDS) {
        rows.push(row(&number.to_string(), &field.offset, &field.size, &body.interner().brief_type(field.ty)));
        let (end, next) = (field.offset + field.size, fields.get(number + 1).map_or(layout.size, |next| next.offset));
        rows.extend((end < next).then(|| row("", &end, &(next - end), "(padding)")));
    }
    rows.extend((fields.len() > MAX_FIELDS).then(|| format!("and {} more", fields.len() - MAX_FIELDS)));
    out.paragraph_break().block(&rows.join("\n"));
}

/// It says nothing unless `op` is a `getelementptr`.
pub(super) fn describe_offset(out: &mut Markup, body: BodyRef, op: Operation) {
    let Some(layouts) = body.type_layouts() else { return };
    let (Some(offset), Some(base)) = (layouts.element_offset(body, op), body.operand(op, 0)) else { return };
    let ElementOffset { bytes: constant, scaled, path, element, .. } = offset;
    let mut terms = Vec::from_iter(scaled.iter().map(|&(index, stride)| match stride {
        1 => body.value_name(index),
        _ => format!("{} × {stride}", body.value_name(index)),
    }));
    terms.extend((constant != 0 || terms.is_empty()).then(|| constant.to_string()));
    let sum = terms.join(" + ").replace(" + -", " - ");
    out.paragraph_break().strong("Offset").text(": ").code(&sum);
    link_value(out.text(if sum == "1" { " byte from " } else { " bytes from " }), body, base);
    note_default(out, &layouts);
    if !path.is_empty() {
        let interner = body.interner();
        out.line_break().strong("Points to").text(": ").code(&interner.brief_type(element)).text(", by ");
        list(out, &path, |out, selection| {
            match selection {
                Selection::Field { structure, number } => {
                    out.text("field ").number(number).text(" of ").code(&interner.brief_type(structure))
                }
                Selection::Element { sequence, index } => {
                    out.text("element ").code(&body.value_name(index)).text(" of ").code(&interner.brief_type(sequence))
                }
            };
        });
    }
    if let Some(field) = body.document.language().metadata().and_then(|metadata| metadata.field(body, op)) {
        out.line_break().strong("Source field").text(": ").code(&field.path);
        if let Some(owner) = field.owner {
            out.text(" of ").code(&owner);
        }
    }
}

fn bytes(out: &mut Markup, count: u64) {
    out.number(count as usize).text(if count == 1 { " byte" } else { " bytes" });
}

fn note_default(out: &mut Markup, layouts: &TypeLayouts) {
    if layouts.target.is_default {
        out.text(", in the default data layout");
    }
}
