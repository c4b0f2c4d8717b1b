//! How hovers and hints write a constant.

use ir_analyzer_analysis::constant::Constant;
use ir_analyzer_ir::{BodyRef, Value};
use ir_analyzer_rewrite::edit::literal_text;

/// Spelling out more would take long, and be cut anyway.
const MAX_SPELLED_WIDTH: u32 = 128;

/// As the language writes it in the place of `value`. A float that it writes as bits has its decimal form first.
pub(crate) fn constant_text(body: BodyRef, value: Value, constant: &Constant) -> String {
    let (interner, ty) = (body.interner(), body[value].ty);
    let is_narrow = interner.bit_width(interner.element_type(ty)).is_some_and(|width| width <= MAX_SPELLED_WIDTH);
    match is_narrow.then(|| literal_text(body, value, constant)).flatten() {
        Some(bits) if bits.starts_with("0x") => format!("{} ({bits})", constant.display(interner, ty)),
        Some(literal) => literal,
        None => constant.display(interner, ty),
    }
}
