//! How far a `getelementptr` moves its pointer, and what it then points to.

use ir_analyzer_syntax::{AttrData, LlvmType, Type, TypeData};

use super::TypeLayouts;
use crate::{BodyRef, Operation, Value};

/// The result is the base, plus `bytes`, plus each of `scaled`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ElementOffset {
    /// Wrapped to the pointer's index width.
    pub bytes: i64,
    /// Each index that is not constant, with the bytes that one step of it moves.
    pub scaled: Vec<(Value, u64)>,
    /// The type that the first index steps over.
    pub source: Type,
    /// What each later index picks.
    pub path: Vec<Selection>,
    /// The type at the end of the path.
    pub element: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Field { structure: Type, number: usize },
    Element { sequence: Type, index: Value },
}

impl TypeLayouts<'_> {
    /// `None` unless `op` is a `getelementptr` that gives one pointer. Only literals count as constant indices.
    pub fn element_offset(&self, body: BodyRef, op: Operation) -> Option<ElementOffset> {
        let (interner, signature) = (self.interner, body.signature(op));
        signature.def.as_ref().filter(|def| def.name == "llvm.getelementptr" && signature.is_understood())?;
        let &AttrData::Type(source) = interner.attr_data(signature.attribute(interner, "elem_type")?) else {
            return None;
        };
        let &TypeData::Llvm(LlvmType::Pointer { space }) = interner.type_data(body[body.operand(op, 0)?].ty) else {
            return None;
        };
        let mut found = ElementOffset { bytes: 0, scaled: Vec::new(), source, path: Vec::new(), element: source };
        for (place, operand) in body.operands(op).skip(1).enumerate() {
            let index = body.used_value(operand)?;
            let TypeData::Integer { width, .. } = *interner.type_data(body[index].ty) else { return None };
            let literal = literal(body, index).map(|number| sign_extended(number, u64::from(width)));
            if place == 0 {
                found.advance(index, literal, self.of(source)?.size);
            } else {
                self.select(&mut found, index, literal)?;
            }
        }
        let index_width = Some(self.target.pointer(space).index_width).filter(|&width| width <= 64)?;
        found.bytes = sign_extended(found.bytes, index_width);
        Some(found)
    }

    fn select(&self, found: &mut ElementOffset, index: Value, literal: Option<i64>) -> Option<()> {
        let outer = found.element;
        if let Some(fields) = self.of(outer)?.fields {
            let number = usize::try_from(literal?).ok()?;
            let field = fields.get(number)?;
            (found.bytes, found.element) = (found.bytes.wrapping_add_unsigned(field.offset), field.ty);
            found.path.push(Selection::Field { structure: outer, number });
            return Some(());
        }
        let (element, stride) = match *self.interner.type_data(outer) {
            TypeData::Llvm(LlvmType::Array { element, .. }) => (element, self.of(element)?.size),
            TypeData::Vector { element, .. } => (element, self.scalar(element).filter(|it| it.0 % 8 == 0)?.0 / 8),
            _ => return None,
        };
        found.advance(index, literal, stride);
        found.element = element;
        found.path.push(Selection::Element { sequence: outer, index });
        Some(())
    }
}

impl ElementOffset {
    fn advance(&mut self, index: Value, literal: Option<i64>, stride: u64) {
        match literal {
            Some(steps) => self.bytes = self.bytes.wrapping_add(steps.wrapping_mul(stride.cast_signed())),
            None => self.scaled.push((index, stride)),
        }
    }
}

/// Its low 64 bits.
fn literal(body: BodyRef, value: Value) -> Option<i64> {
    let (interner, signature) = (body.interner(), body.signature(body.defining_operation(value)?));
    match signature.def.as_ref()?.name.as_str() {
        "llvm.mlir.zero" => Some(0),
        "llvm.mlir.constant" => match interner.attr_data(signature.attribute(interner, "value")?) {
            AttrData::Bool(truth) => Some(i64::from(*truth)),
            AttrData::Integer { text, .. } => interner.text(*text).parse::<i128>().ok().map(|number| number as i64),
            _ => None,
        },
        _ => None,
    }
}

fn sign_extended(number: i64, width: u64) -> i64 {
    let spare = 64 - width.clamp(1, 64);
    number << spare >> spare
}
