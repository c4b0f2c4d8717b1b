use ir_analyzer_syntax::{Interner, TokenKind, Type, TypeData};

use super::Rule::{self, Complete, Verify};
use super::Verdict;
use super::shared::{infer_type, integers, require_type, type_parameter};
use crate::{Problem, Signature};

pub(super) const RULES: &[Rule] = &[
    Complete("Constant", constant),
    Complete("Load Store INTEL.SubgroupBlockWrite", pointer),
    Complete("Variable", |op, interner| infer_type(op, "initializer", pointee(interner, op.ty("pointer")))),
    Complete("CompositeExtract", |op, interner| infer_type(op, "component", indexed(op, interner))),
    Complete("IAddCarry ISubBorrow SMulExtended UMulExtended", |op, interner| {
        infer_type(op, "operand1", member(interner, op.ty("result"), 0))
    }),
    Complete("Image", |op, interner| {
        infer_type(op, "result", type_parameter(interner, op.ty("sampled_image"), "spirv.sampled_image", 0))
    }),
    Verify("Load Store", |op, interner| {
        require_type(op, interner, "value", pointee(interner, op.ty("ptr")), "the pointer")
    }),
    Verify("CompositeExtract", |op, interner| check_member(op, interner, "component")),
    Verify("CompositeInsert", |op, interner| check_member(op, interner, "object")),
];

/// Only an array or a tensor is followed by the result's type.
fn constant(op: &mut Signature, interner: &Interner) {
    infer_type(op, "constant", op.attribute(interner, "value").and_then(|value| interner.attr_type(value)));
}

fn pointer(op: &mut Signature, interner: &Interner) {
    let class = op.attribute(interner, "pointer_class").and_then(|class| interner.string(class));
    let value = interner.print_type(op.ty("value"));
    infer_type(op, "ptr", class.and_then(|class| interner.parse_type(&format!("!spirv.ptr<{value}, {class}>"))));
}

fn pointee(interner: &Interner, pointer: Type) -> Option<Type> {
    type_parameter(interner, pointer, "spirv.ptr", 0)
}

fn check_member(op: &Signature, interner: &Interner, group: &str) -> Verdict {
    let first = integers(op, interner, "indices").and_then(|indices| indices.first().copied());
    if let (TypeData::Vector { shape, .. }, Some(index)) = (interner.type_data(op.ty("composite")), first)
        && let [length] = shape[..]
        && !(0..length).contains(&index)
    {
        return Err(Problem::invalid(format!("needs an index from 0 to {}, but has {index}", length - 1)));
    }
    require_type(op, interner, group, indexed(op, interner), "the composite")
}

/// The type of the part of `composite` that `indices` leads to.
fn indexed(op: &Signature, interner: &Interner) -> Option<Type> {
    let path = integers(op, interner, "indices")?;
    path.into_iter().try_fold(op.ty("composite"), |ty, index| member(interner, ty, index))
}

fn member(interner: &Interner, composite: Type, index: i64) -> Option<Type> {
    if let TypeData::Vector { element, .. } = interner.type_data(composite) {
        return Some(*element);
    }
    match interner.dialect_type_name(composite)? {
        "spirv.rtarray" => type_parameter(interner, composite, "spirv.rtarray", 0),
        name @ ("spirv.array" | "spirv.matrix" | "spirv.coopmatrix") => {
            interner.parse_parameters(composite, name, |cursor| {
                while cursor.dimension()?.is_some() {
                    cursor.times()?;
                }
                cursor.ty()
            })
        }
        _ => fields(interner, composite)?.get(usize::try_from(index).ok()?).copied(),
    }
}

/// `!spirv.struct<name, (type [decorations], ...)>`
fn fields(interner: &Interner, structure: Type) -> Option<Vec<Type>> {
    interner.parse_parameters(structure, "spirv.struct", |cursor| {
        if cursor.eat(TokenKind::Word) {
            cursor.expect(TokenKind::Comma)?;
        }
        cursor.list(TokenKind::LParen, |cursor| {
            let ty = cursor.ty()?;
            if cursor.at(TokenKind::LBracket) {
                cursor.balanced()?;
            }
            Ok(ty)
        })
    })
}
