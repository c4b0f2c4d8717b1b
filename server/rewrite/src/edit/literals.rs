//! Writes a constant as an operand, in a language that has no statement for one.

use ir_analyzer_analysis::constant::{Constant, Scalar};
use ir_analyzer_ir::spelling::Literal;
use ir_analyzer_ir::{BodyRef, Value};
use ir_analyzer_syntax::{Interner, Type, TypeData};

/// Whether the constants of `ty` are numbers or flat vectors of them.
pub(super) fn has_literals(interner: &Interner, ty: Type) -> bool {
    let is_flat_vector = matches!(interner.type_data(ty), TypeData::Vector { shape, .. } if shape.len() == 1);
    Scalar::of(interner, if is_flat_vector { interner.element_type(ty) } else { ty }).is_some()
}

/// The operand that stands for `constant`, which `value` always is.
pub fn literal_text(body: BodyRef, value: Value, constant: &Constant) -> Option<String> {
    let (interner, ty) = (body.interner(), body[value].ty);
    let literal = (has_literals(interner, ty) && constant.fits(interner, ty)).then(|| describe(interner, constant, ty));
    body.document.spelling().literal(&literal??)
}

fn describe(interner: &Interner, constant: &Constant, ty: Type) -> Option<Literal> {
    Some(match constant {
        Constant::Int(int) if int.width() == 1 => Literal::Bool(!int.is_zero()),
        Constant::Int(int) => Literal::Integer(int.signed().to_string()),
        Constant::Float(float) => Literal::Float(float.kind(), float.bits()),
        Constant::Complex(_) => return None,
        Constant::Dense(dense) => {
            let element_type = interner.element_type(ty);
            let (element, text) = (|it| describe(interner, it, element_type), interner.print_type(element_type));
            match dense.as_splat() {
                Some(splat) => Literal::Splat(text, Box::new(element(splat)?)),
                None => {
                    let elements = (0..dense.shaped().count?).map(|position| element(dense.get(position)?));
                    Literal::Elements(text, elements.collect::<Option<_>>()?)
                }
            }
        }
    })
}
