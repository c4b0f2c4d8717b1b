//! Writes the operations and names that edits add.

use ir_analyzer_ir::spelling::{ConstantForm, Phrase, Typed, WrittenConstant};

use super::spell_name;

pub(super) fn write(phrase: Phrase) -> String {
    match phrase {
        Phrase::Name(namespace, bare) => spell_name(namespace, bare),
        Phrase::GroupMember { group, number } => format!("{group}#{number}"),
        Phrase::GroupSize(1) => String::new(),
        Phrase::GroupSize(count) => format!(":{count}"),
        Phrase::Definition { result, operation } => format!("{result} = {operation}"),
        Phrase::Constant(written) => constant(written),
        Phrase::Jump { operation, is_generic: true, label, passed } => {
            format!("\"{operation}\"({})[{label}] : ({}) -> ()", values(passed), types(passed))
        }
        Phrase::Jump { operation, label, passed: [], .. } => format!("{operation} {label}"),
        Phrase::Jump { operation, label, passed, .. } => {
            format!("{operation} {label}({} : {})", values(passed), types(passed))
        }
        Phrase::Yield { operation, values: [] } => operation.to_owned(),
        Phrase::Yield { operation, values: given } => format!("{operation} {} : {}", values(given), types(given)),
        Phrase::Poison { ty } => format!("ub.poison : {ty}"),
    }
}

fn constant(WrittenConstant { operation, form, literal, attribute, ty }: WrittenConstant) -> String {
    match form {
        ConstantForm::Literal => format!("{operation} {literal}"),
        ConstantForm::Attribute => format!("{operation} {attribute}"),
        ConstantForm::AttributeAndType => format!("{operation}({attribute}) : {ty}"),
        ConstantForm::Generic { is_property } => {
            let (open, close) = if is_property { ("<{", "}>") } else { ("{", "}") };
            format!("\"{operation}\"() {open}value = {attribute}{close} : () -> {ty}")
        }
    }
}

fn values(list: &[Typed]) -> String {
    joined(list.iter().map(|typed| typed.value.clone()))
}

fn types(list: &[Typed]) -> String {
    joined(list.iter().map(|typed| typed.ty.clone()))
}

fn joined(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}
