//! Turns the C++ that builds a type into the type's text.

use ir_analyzer_syntax::{FloatKind, TypeData};

use super::Classes;
use super::cpp::{self, between};

/// Real builder calls are far shorter. The limit bounds the recursion.
const MAX_CALL_BYTES: usize = 512;

pub(super) fn built_type(builder_call: &str, classes: &Classes) -> Option<String> {
    let call = cpp::normalize(builder_call);
    if call.len() > MAX_CALL_BYTES {
        return None;
    }
    if let Some(width) = between(&call, "$_builder.getIntegerType(", ")") {
        return scalar(match width.split_once(',') {
            None => format!("i{width}"),
            Some((width, sign)) => format!("{}i{width}", if sign.ends_with("true") { 's' } else { 'u' }),
        });
    }
    if let Some(name) = between(&call, "$_builder.get", "Type()") {
        return scalar(name.to_lowercase());
    }
    let (class, arguments) = match between(&call, "$_builder.getType<", ")") {
        Some(rest) => rest.split_once(">(")?,
        None => call.strip_suffix(')')?.split_once("::get(")?,
    };
    match (class, arguments) {
        ("VectorType", _) => {
            let (size, element) = arguments.strip_prefix('{')?.split_once("},")?;
            Some(format!("vector<{}x{}>", size.parse::<u32>().ok()?, built_type(element, classes)?))
        }
        ("pdl::RangeType", _) => {
            Some(format!("!pdl.range<{}>", built_type(arguments, classes)?.strip_prefix("!pdl.")?))
        }
        ("LLVM::LLVMPointerType", "0") => Some("!llvm.ptr".to_owned()),
        ("LLVM::LLVMPointerType", _) => Some(format!("!llvm.ptr<{}>", arguments.parse::<u32>().ok()?)),
        (_, "" | "$_builder.getContext()") => {
            scalar_class(class).or_else(|| Some(format!("!{}", classes.types.get(class)?.0)))
        }
        _ => None,
    }
}

/// The keyword of the builtin type that is the only instance of `class`.
pub(super) fn scalar_class(class: &str) -> Option<String> {
    let name = class.strip_suffix("Type")?;
    let float = name.replace("BFloat", "bf").replace("FloatTF", "tf").replace("Float", "f");
    match name {
        "Index" | "None" => Some(name.to_lowercase()),
        _ => FloatKind::from_keyword(&float).map(|_| float),
    }
}

pub(super) fn scalar(keyword: String) -> Option<String> {
    TypeData::from_keyword(&keyword).map(|_| keyword)
}
