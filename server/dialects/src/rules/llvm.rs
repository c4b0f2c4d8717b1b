use ir_analyzer_syntax::{AttrData, Cursor, Interner, Parsed, TokenKind, Type};

use super::Rule::{self, Complete, Verify};
use super::helpers::{integers, narrows, set_type, widens};
use crate::{Effects, Form, FunctionType, Signature};

pub(super) const RULES: &[Rule] = &[
    Complete("func", function),
    Complete("load", load),
    Complete("extractvalue", |op, interner| set_member_type(op, interner, "res")),
    Complete("insertvalue", |op, interner| set_member_type(op, interner, "value")),
    Verify("sext zext", widens),
    Verify("trunc", narrows),
];

/// The generic form gives the signature as `!llvm.func<result (inputs)>`.
fn function(op: &mut Signature, interner: &Interner) {
    if let Some(AttrData::Type(ty)) = op.attribute(interner, "function_type").map(|attr| interner.attr_data(attr))
        && let Some(function) = interner.parse_parameters(*ty, "llvm.func", function_type)
    {
        op.function = Some(Box::new(function));
    }
}

fn function_type(cursor: &mut Cursor) -> Parsed<FunctionType> {
    let result = cursor.type_within("llvm")?;
    let mut function = FunctionType::default();
    function.results.extend((cursor.interner.dialect_type_name(result) != Some("llvm.void")).then_some(result));
    cursor.expect(TokenKind::LParen)?;
    cursor.list_until(TokenKind::RParen, |cursor| {
        if cursor.eat(TokenKind::Ellipsis) {
            function.variadic = true;
        } else {
            function.inputs.push(cursor.type_within("llvm")?);
        }
        Ok(())
    })?;
    Ok(function)
}

fn load(op: &mut Signature, interner: &Interner) {
    let is_unordered = op.attribute(interner, "ordering").is_none()
        || ["not_atomic", "unordered"].iter().any(|ordering| op.has_keyword(interner, "ordering", ordering));
    if is_unordered && op.attribute(interner, "volatile_").is_none() {
        op.effects = Effects::READ;
    }
}

fn set_member_type(op: &mut Signature, interner: &Interner, group: &str) {
    let position = integers(op, interner, "position").filter(|_| op.form == Form::Custom);
    let descend = |path: Vec<i64>| path.into_iter().try_fold(op.ty("container"), |ty, at| member(interner, ty, at));
    if let Some(ty) = position.and_then(descend) {
        set_type(op, group, ty);
    }
}

fn member(interner: &Interner, aggregate: Type, index: i64) -> Option<Type> {
    let element = interner.parse_parameters(aggregate, "llvm.array", |cursor| {
        cursor.dimension()?;
        cursor.times()?;
        cursor.type_within("llvm")
    });
    element.or_else(|| {
        let fields = interner.parse_parameters(aggregate, "llvm.struct", |cursor| {
            if cursor.eat(TokenKind::String) {
                cursor.expect(TokenKind::Comma)?;
            }
            cursor.eat_word("packed");
            cursor.list(TokenKind::LParen, |cursor| cursor.type_within("llvm"))
        })?;
        fields.get(usize::try_from(index).ok()?).copied()
    })
}
