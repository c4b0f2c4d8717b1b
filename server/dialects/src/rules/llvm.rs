use ir_analyzer_syntax::{AttrData, Interner, LlvmType, Parameter, TokenKind, Type, TypeData};

use super::Rule::{self, Complete, Verify};
use super::Verdict;
use super::shared::{add_promises, held_type, infer_type, integers, set_type, widens};
use crate::{Atomicity, Effects, Form, FunctionType, Problem, Signature, Traits};

pub(super) const RULES: &[Rule] = &[
    Complete("func", function),
    Complete("call invoke", add_promises),
    Complete("inline_asm", inline_assembly),
    Complete("intr.experimental.constrained.*", constrained),
    Complete("load", load),
    Complete("bitcast", view_pointer),
    Complete("extractvalue", |op, interner| set_member_type(op, interner, "res")),
    Complete("insertvalue", |op, interner| set_member_type(op, interner, "value")),
    Complete("store", store),
    Complete("cmpxchg", compare_exchange),
    Complete("shufflevector", shuffle),
    Verify("bitcast", bitcast),
    Verify("extractvalue", |op, interner| has_member(op, interner, "res")),
    Verify("insertvalue", |op, interner| has_member(op, interner, "value")),
    Verify("getelementptr", element_pointer),
    Verify("load", |op, interner| check_access(op, interner, "res", "release")),
    Verify("store", |op, interner| check_access(op, interner, "value", "acquire")),
    Verify("mlir.constant", constant),
    Verify("mlir.global", global),
    Verify("sext zext", widens),
];

/// The generic form gives the signature as `!llvm.func<result (inputs)>`.
fn function(op: &mut Signature, interner: &Interner) {
    add_promises(op, interner);
    if let Some(AttrData::Type(ty)) = op.attribute(interner, "function_type").map(|attr| interner.attr_data(attr))
        && let Some(function) = function_type(interner, *ty)
    {
        op.function = Some(Box::new(function));
    }
}

fn function_type(interner: &Interner, ty: Type) -> Option<FunctionType> {
    let [result, Parameter::List(inputs)] = &*interner.parameters_if(ty, "llvm.func")? else { return None };
    let result = result.type_within(interner, "llvm")?;
    let is_void = interner.dialect_type_name(result) == Some("llvm.void");
    let fixed = inputs.strip_suffix(&[Parameter::Punctuation(TokenKind::Ellipsis)]);
    Some(FunctionType {
        inputs: types(interner, fixed.unwrap_or(inputs))?,
        results: if is_void { Vec::new() } else { vec![result] },
        variadic: fixed.is_some(),
    })
}

fn types(interner: &Interner, parameters: &[Parameter]) -> Option<Vec<Type>> {
    parameters.iter().map(|parameter| parameter.type_within(interner, "llvm")).collect()
}

/// Assembly only computes its result, unless it says otherwise.
fn inline_assembly(op: &mut Signature, interner: &Interner) {
    let Some(constraints) = op.attribute(interner, "constraints").and_then(|text| interner.string(text)) else {
        return;
    };
    // `*` marks an operand that is reached through a pointer.
    let touches_memory = constraints.contains('*') || constraints.to_ascii_lowercase().contains("{memory}");
    let is_marked = ["has_side_effects", "convergent"].iter().any(|flag| op.attribute(interner, flag).is_some());
    let must_be_tail = op.has_keyword(interner, "tail_call_kind", "musttail");
    let has_output = constraints.starts_with('=') && !op.result_types.is_empty();
    if has_output && !touches_memory && !is_marked && !must_be_tail {
        let may_take_pointer = op.operand_types.iter().any(|&ty| !is_number(interner, interner.element_type(ty)));
        op.effects = if may_take_pointer { Effects::READ } else { Effects::empty() };
    }
}

fn constrained(op: &mut Signature, interner: &Interner) {
    if op.has_keyword(interner, "fpExceptionBehavior", "ignore") {
        let reads_mode = op.has_keyword(interner, "roundingmode", "dynamic");
        op.effects = if reads_mode { Effects::READ } else { Effects::empty() };
    }
}

fn view_pointer(op: &mut Signature, interner: &Interner) {
    let is_pointer = |ty| {
        interner.dialect_type_name(ty) == Some("llvm.ptr")
            || matches!(interner.llvm_type(ty), Some(LlvmType::Pointer { .. }))
    };
    op.traits.set(Traits::VIEW, is_pointer(op.ty("arg")) && is_pointer(op.ty("res")));
}

fn load(op: &mut Signature, interner: &Interner) {
    if is_plain_access(op, interner) {
        op.effects = Effects::READ;
    }
    infer_type(op, "res", pointee(interner, op.ty("addr")));
}

fn store(op: &mut Signature, interner: &Interner) {
    if !is_plain_access(op, interner) {
        op.effects |= Effects::UNKNOWN;
    }
    // The only type that LLVM 17 writes is the pointer's.
    let written = op.ty("value");
    if op.ty("addr") == Type::UNKNOWN
        && let Some(ty) = pointee(interner, written)
    {
        set_type(op, "addr", written);
        set_type(op, "value", ty);
    }
}

fn is_plain_access(op: &Signature, interner: &Interner) -> bool {
    let accesses = op.accesses(interner);
    accesses.first().is_some_and(|access| !access.is_volatile && access.atomicity != Atomicity::Ordered)
}

/// What one of LLVM 17's typed pointers points to.
fn pointee(interner: &Interner, pointer: Type) -> Option<Type> {
    interner.parameters_if(pointer, "llvm.ptr")?.first()?.type_within(interner, "llvm")
}

fn check_access(op: &Signature, interner: &Interner, value: &str, forbidden: &str) -> Verdict {
    let unknown = [op.ty(value), op.ty("addr")].map(|ty| ty == Type::UNKNOWN);
    if unknown[0] != unknown[1] {
        return Err(Problem::invalid("needs the types of both the pointer and the value"));
    }
    let ordering = [forbidden, "acq_rel"].into_iter().find(|word| op.has_keyword(interner, "ordering", word));
    ordering.map_or(Ok(()), |word| Err(Problem::invalid(format!("cannot have the ordering `{word}`"))))
}

fn compare_exchange(op: &mut Signature, interner: &Interner) {
    let value = interner.print_type(op.ty("val"));
    let pair = interner.parse_type(&format!("!llvm.struct<({}, i1)>", value.trim_start_matches("!llvm.")));
    if let Some(pair) = pair
        && op.form == Form::Custom
        && op.ty("val") != Type::UNKNOWN
    {
        set_type(op, "res", pair);
    }
}

fn shuffle(op: &mut Signature, interner: &Interner) {
    if let TypeData::Vector { scalable, element, .. } = interner.type_data(op.ty("v1"))
        && op.form == Form::Custom
        && scalable.len() <= 1
        && let Some(mask) = integers(op, interner, "mask")
    {
        let shape = [mask.len() as i64].into_iter().collect();
        set_type(
            op,
            "res",
            interner.intern_type(TypeData::Vector { shape, scalable: scalable.clone(), element: *element }),
        );
    }
}

fn bitcast(op: &Signature, interner: &Interner) -> Verdict {
    let [from, to] = ["arg", "res"].map(|name| interner.element_type(op.ty(name)));
    let is_pointer = |ty| interner.dialect_type_name(ty) == Some("llvm.ptr");
    if is_pointer(from) && is_number(interner, to) || is_number(interner, from) && is_pointer(to) {
        return Err(Problem::mismatch("can cast pointers only from and to pointers"));
    }
    Ok(())
}

fn is_number(interner: &Interner, ty: Type) -> bool {
    matches!(interner.type_data(ty), TypeData::Integer { .. } | TypeData::Float(_))
}

fn constant(op: &Signature, interner: &Interner) -> Verdict {
    let Some(value) = op.attribute(interner, "value") else { return Ok(()) };
    let (ty, written) = (op.ty("res"), interner.attr_type(value).unwrap_or(Type::UNKNOWN));
    let data = interner.attr_data(value);
    // A float's bits in hexadecimal are an integer literal, so the type decides.
    let is_literal = matches!(data, AttrData::Integer { .. } | AttrData::Float { .. });
    let is_float = is_literal && matches!(interner.type_data(written), TypeData::Float(_));
    let fits = match (data, interner.type_data(ty)) {
        (AttrData::String(_), _) => return holds_string(op, interner, ty),
        (_, TypeData::Float(_)) if is_float => !interner.types_differ(written, ty),
        (_, TypeData::Integer { width, .. }) if is_float => interner.bit_width(written) == Some(*width),
        (AttrData::Integer { .. }, TypeData::Float(_) | TypeData::Vector { .. }) => {
            is_float || written == Type::UNKNOWN
        }
        (AttrData::Elements(_), TypeData::Integer { .. } | TypeData::Float(_)) => false,
        (AttrData::Elements(_), TypeData::Vector { scalable, .. }) if !scalable.contains(&true) => {
            interner.element_count(written).zip(interner.element_count(ty)).is_none_or(|(a, b)| a == b)
        }
        _ => true,
    };
    if fits {
        return Ok(());
    }
    let (written, ty) = (interner.brief_type(written), interner.brief_type(ty));
    Err(Problem::mismatch(format!("has a value of type `{written}`, which does not fit `{ty}`")))
}

fn global(op: &Signature, interner: &Interner) -> Verdict {
    held_type(op, interner, "global_type").map_or(Ok(()), |ty| holds_string(op, interner, ty))
}

/// Only ASCII is judged: other bytes may have another length once they are read.
fn holds_string(op: &Signature, interner: &Interner, ty: Type) -> Verdict {
    let text = op.attribute(interner, "value").and_then(|value| interner.string(value));
    match text.filter(|text| text.is_ascii()).zip(array(interner, ty)) {
        Some((text, (length, element))) if length != text.len() as i64 || element != interner.integer_type(8) => {
            Err(Problem::mismatch(format!("needs the type `!llvm.array<{} x i8>` for its string", text.len())))
        }
        _ => Ok(()),
    }
}

fn element_pointer(op: &Signature, interner: &Interner) -> Verdict {
    if op.attribute(interner, "elem_type").is_none() {
        let base = op.ty("base");
        let is_opaque = interner.dialect_type_name(base) == Some("llvm.ptr") && pointee(interner, base).is_none();
        return if is_opaque { Err(Problem::invalid("needs the type of the elements")) } else { Ok(()) };
    }
    let mut ty = held_type(op, interner, "elem_type").unwrap_or(Type::UNKNOWN);
    for index in integers(op, interner, "rawConstantIndices").unwrap_or_default().into_iter().skip(1) {
        ty = match array(interner, ty) {
            Some((_, element)) => element,
            // A value stands here. Older versions accept one that is constant.
            None if index == i64::from(i32::MIN) && !is_number(interner, ty) => return Ok(()),
            None => member(interner, ty, index)?,
        };
    }
    Ok(())
}

fn set_member_type(op: &mut Signature, interner: &Interner, group: &str) {
    if let (Form::Custom, Ok(ty)) = (op.form, member_at_position(op, interner)) {
        set_type(op, group, ty);
    }
}

fn has_member(op: &Signature, interner: &Interner, group: &str) -> Verdict {
    let (expected, found) = (member_at_position(op, interner)?, op.ty(group));
    if interner.types_differ(expected, found) {
        let (expected, found) = (interner.brief_type(expected), interner.brief_type(found));
        return Err(Problem::mismatch(format!("names a member of type `{expected}`, but has `{found}`")));
    }
    Ok(())
}

fn member_at_position(op: &Signature, interner: &Interner) -> Result<Type, Problem> {
    let Some(path) = integers(op, interner, "position") else { return Ok(Type::UNKNOWN) };
    path.into_iter().try_fold(op.ty("container"), |ty, index| member(interner, ty, index))
}

/// Unknown if the aggregate's members are.
fn member(interner: &Interner, aggregate: Type, index: i64) -> Result<Type, Problem> {
    let found = if let Some((length, element)) = array(interner, aggregate) {
        (0..length).contains(&index).then_some(element)
    } else if let Some(fields) = fields(interner, aggregate) {
        usize::try_from(index).ok().and_then(|index| fields.get(index).copied())
    } else {
        (!is_number(interner, aggregate)).then_some(Type::UNKNOWN)
    };
    found.ok_or_else(|| Problem::invalid(format!("has an index that is outside `{}`", interner.brief_type(aggregate))))
}

/// The length and the element type of an `!llvm.array`.
pub fn array(interner: &Interner, ty: Type) -> Option<(i64, Type)> {
    let [Parameter::Integer(length), element] = &*interner.parameters_if(ty, "llvm.array")? else { return None };
    Some((*length, element.type_within(interner, "llvm")?))
}

/// `!llvm.struct<"name", packed (fields)>`
fn fields(interner: &Interner, ty: Type) -> Option<Vec<Type>> {
    types(interner, interner.parameters_if(ty, "llvm.struct")?.last()?.as_list()?)
}
