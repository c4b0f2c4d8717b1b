//! The types that only LLVM IR has, and how it prints all of its types. Its numbers and vectors are the builtin types.

use std::fmt::{self, Write};

use crate::{FloatKind, Interner, Name, Type, TypeData, spell_llvm_name};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LlvmType {
    /// A typed pointer such as `i8*` is one too.
    Pointer {
        space: u32,
    },
    Array {
        length: u64,
        element: Type,
    },
    Struct {
        fields: Box<[Type]>,
        is_packed: bool,
    },
    /// A structure that is told by its name. [`crate::AliasResolver::type_alias`] gives its body.
    Named(Name),
    Function {
        result: Type,
        inputs: Box<[Type]>,
        is_variadic: bool,
    },
    /// As it is printed: `void`, `label`, `metadata`, `token`, `opaque`, `ppc_fp128`, `target("name")` and the like.
    Other(Name),
}

const FLOATS: [(&str, FloatKind); 6] = [
    ("float", FloatKind::F32),
    ("double", FloatKind::F64),
    ("half", FloatKind::F16),
    ("bfloat", FloatKind::BF16),
    ("x86_fp80", FloatKind::F80),
    ("fp128", FloatKind::F128),
];

impl FloatKind {
    pub fn from_llvm_keyword(keyword: &str) -> Option<FloatKind> {
        FLOATS.iter().find(|(word, _)| *word == keyword).map(|&(_, kind)| kind)
    }

    pub fn llvm_keyword(self) -> Option<&'static str> {
        FLOATS.iter().find(|(_, kind)| *kind == self).map(|&(word, _)| word)
    }
}

impl LlvmType {
    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Type> {
        match self {
            LlvmType::Array { element, .. } => vec![element],
            LlvmType::Struct { fields, .. } => fields.iter_mut().collect(),
            LlvmType::Function { result, inputs, .. } => inputs.iter_mut().chain([result]).collect(),
            LlvmType::Pointer { .. } | LlvmType::Named(_) | LlvmType::Other(_) => Vec::new(),
        }
    }
}

impl Interner {
    #[inline]
    pub fn llvm_type(&self, ty: Type) -> Option<&LlvmType> {
        if let TypeData::Llvm(data) = self.type_data(ty) { Some(data) } else { None }
    }

    /// Whether `ty` is the [`LlvmType::Other`] that is printed as `keyword`.
    pub fn is_llvm_keyword_type(&self, ty: Type, keyword: &str) -> bool {
        matches!(self.llvm_type(ty), Some(&LlvmType::Other(name)) if self.text(name) == keyword)
    }
}

pub(crate) fn write_type(out: &mut impl Write, interner: &Interner, ty: Type) -> fmt::Result {
    let data = match interner.type_data(ty) {
        TypeData::Llvm(data) => data,
        TypeData::Integer { width, .. } => return write!(out, "i{width}"),
        TypeData::Float(kind) => return out.write_str(kind.llvm_keyword().unwrap_or(kind.keyword())),
        TypeData::Vector { shape, scalable, element } => {
            let scale = if scalable.contains(&true) { "vscale x " } else { "" };
            write!(out, "<{scale}{} x ", shape.iter().product::<i64>())?;
            return write_list(out, interner, &[*element], ">");
        }
        TypeData::Function { inputs, results } => {
            return write_function(out, interner, results.first().copied(), inputs, false);
        }
        _ => return out.write_str("?"),
    };
    match data {
        LlvmType::Pointer { space: 0 } => out.write_str("ptr"),
        LlvmType::Pointer { space } => write!(out, "ptr addrspace({space})"),
        LlvmType::Array { length, element } => {
            write!(out, "[{length} x ")?;
            write_list(out, interner, &[*element], "]")
        }
        LlvmType::Struct { fields, is_packed } => {
            let (open, close) = if *is_packed { ("<{", "}>") } else { ("{", "}") };
            let padding = if fields.is_empty() { "" } else { " " };
            write!(out, "{open}{padding}")?;
            write_list(out, interner, fields, padding)?;
            out.write_str(close)
        }
        LlvmType::Named(name) => out.write_str(&spell_llvm_name("%", interner.text(*name))),
        LlvmType::Function { result, inputs, is_variadic } => {
            write_function(out, interner, Some(*result), inputs, *is_variadic)
        }
        LlvmType::Other(text) => out.write_str(interner.text(*text)),
    }
}

fn write_function(
    out: &mut impl Write,
    interner: &Interner,
    result: Option<Type>,
    inputs: &[Type],
    is_variadic: bool,
) -> fmt::Result {
    match result {
        Some(result) => write_list(out, interner, &[result], " (")?,
        None => out.write_str("void (")?,
    }
    let end = match (is_variadic, inputs.is_empty()) {
        (false, _) => ")",
        (true, true) => "...)",
        (true, false) => ", ...)",
    };
    write_list(out, interner, inputs, end)
}

fn write_list(out: &mut impl Write, interner: &Interner, types: &[Type], end: &str) -> fmt::Result {
    for (index, &ty) in types.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        write_type(out, interner, ty)?;
    }
    out.write_str(end)
}
