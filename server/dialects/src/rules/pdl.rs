//! The hooks of `pdl` and `pdl_interp`, which share their types.

use ir_analyzer_syntax::{Interner, Type};

use super::Rule::{self, Complete};
use super::shared::infer_type;
use crate::Signature;

pub(super) const RULES: &[Rule] = &[
    Complete("range create_range", |op, interner| infer_type(op, "result", range_of(interner, op.ty("arguments")))),
    Complete("extract", |op, interner| infer_type(op, "range", range_of(interner, op.ty("result")))),
    Complete("get_value_type", value_of_type),
];

/// The range that holds `ty`. Ranges do not nest.
fn range_of(interner: &Interner, ty: Type) -> Option<Type> {
    match interner.dialect_type_name(ty)?.strip_prefix("pdl.")? {
        "range" => Some(ty),
        element => interner.parse_type(&format!("!pdl.range<{element}>")),
    }
}

fn value_of_type(op: &mut Signature, interner: &Interner) {
    let is_range = interner.dialect_type_name(op.ty("result")).map(|name| name == "pdl.range");
    let text = is_range.map(|is_range| if is_range { "!pdl.range<value>" } else { "!pdl.value" });
    infer_type(op, "value", text.and_then(|text| interner.parse_type(text)));
}
