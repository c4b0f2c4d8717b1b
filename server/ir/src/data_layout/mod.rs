//! How LLVM's types lie in memory, by the module's `target datalayout`: sizes, alignments, fields and `getelementptr`.
//!
//! Invariant: an answer is the one that LLVM gives. A type with no fixed size, or one that does not fit 64 bits, gets none.

mod offsets;
mod specification;

use std::cell::RefCell;
use std::rc::Rc;

use ir_analyzer_syntax::{AliasResolver, AttrData, Interner, LlvmType, MAX_NESTING, Type, TypeData};
use rustc_hash::FxHashMap;

pub use offsets::{ElementOffset, Selection};
pub use specification::{DataLayout, PointerLayout};

use crate::{BodyRef, SectionKind};

/// The layouts of a section's types. It remembers each that it has worked out, so keep it for a run of questions.
pub struct TypeLayouts<'a> {
    pub target: &'a DataLayout,
    interner: &'a Interner,
    aliases: &'a AliasResolver,
    known: RefCell<FxHashMap<Type, Option<TypeLayout>>>,
}

/// In bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeLayout {
    /// From one element of an array to the next, as `sizeof` counts.
    pub size: u64,
    /// What a load or a store touches.
    pub stored_size: u64,
    pub alignment: u64,
    /// Of a structure.
    pub fields: Option<Rc<[Field]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub ty: Type,
    pub offset: u64,
    pub size: u64,
}

impl<'a> BodyRef<'a> {
    /// That of its section. `None` if it cannot be read, or if only a triple is given, from which LLVM would take it.
    /// A dump that gives none may be a part of a module that does.
    pub fn data_layout(self) -> Option<&'a DataLayout> {
        let section = self.document.body(self.section().body);
        section.body.data_layout.get_or_init(|| written_layout(section).map(Box::new)).as_deref()
    }

    pub fn type_layouts(self) -> Option<TypeLayouts<'a>> {
        let (target, aliases) = (self.data_layout()?, self.section().aliases());
        Some(TypeLayouts { target, interner: self.interner(), aliases, known: RefCell::default() })
    }
}

fn written_layout(section: BodyRef) -> Option<DataLayout> {
    let interner = section.interner();
    let (mut layout, mut has_triple) = (None, false);
    for signature in section.operations().map(|op| section.signature(op)) {
        if signature.def.as_ref().is_none_or(|def| def.name != "llvm.module_property") {
            continue;
        }
        let text = |name| match interner.attr_data(signature.attribute(interner, name)?) {
            AttrData::String(text) | AttrData::Keyword(text) => Some(interner.text(*text)),
            _ => None,
        };
        // A broken line may be the one that gives the layout.
        let key = text("key")?;
        if key == "datalayout" {
            layout = Some(text("value")?).filter(|text| !text.is_empty());
        }
        has_triple |= key == "triple";
    }
    let is_default = !has_triple && section.section().kind == SectionKind::Plain;
    layout.map_or_else(|| is_default.then(DataLayout::default), DataLayout::parse)
}

impl TypeLayouts<'_> {
    pub fn of(&self, ty: Type) -> Option<TypeLayout> {
        self.at_depth(ty, 0)
    }

    fn at_depth(&self, ty: Type, depth: u32) -> Option<TypeLayout> {
        if let Some(known) = self.known.borrow().get(&ty) {
            return known.clone();
        }
        if depth > MAX_NESTING {
            return None;
        }
        // A structure that holds itself finds this entry, and so has no size.
        self.known.borrow_mut().insert(ty, None);
        let layout = self.work_out(ty, depth + 1);
        self.known.borrow_mut().insert(ty, layout.clone());
        layout
    }

    fn work_out(&self, ty: Type, depth: u32) -> Option<TypeLayout> {
        match self.interner.type_data(ty) {
            TypeData::Llvm(LlvmType::Named(name)) => self.at_depth(self.aliases.type_alias(*name)?, depth),
            TypeData::Llvm(LlvmType::Array { length, element }) => {
                let element = self.at_depth(*element, depth)?;
                TypeLayout::new(element.size.checked_mul(*length)?, element.alignment)
            }
            TypeData::Llvm(LlvmType::Struct { fields, is_packed }) => self.structure(fields, *is_packed, depth),
            TypeData::Vector { element, .. } => {
                // The elements of a vector have no padding between them.
                let bits = self.scalar(*element)?.0.checked_mul(self.interner.element_count(ty)?)?;
                TypeLayout::new(bits.div_ceil(8), self.target.vector_alignment(bits))
            }
            _ => self.scalar(ty).and_then(|(bits, alignment)| TypeLayout::new(bits.div_ceil(8), alignment)),
        }
    }

    /// Its width in bits, and its alignment.
    fn scalar(&self, ty: Type) -> Option<(u64, u64)> {
        let float = |bits| (bits, self.target.float_alignment(bits));
        Some(match self.interner.type_data(ty) {
            TypeData::Integer { width, .. } => (u64::from(*width), self.target.integer_alignment(u64::from(*width))),
            TypeData::Float(kind) => float(u64::from(kind.width())),
            TypeData::Llvm(LlvmType::Pointer { space }) => {
                let pointer = self.target.pointer(*space);
                (pointer.width, pointer.alignment)
            }
            TypeData::Llvm(LlvmType::Other(name)) if self.interner.text(*name) == "ppc_fp128" => float(128),
            _ => return None,
        })
    }

    fn structure(&self, types: &[Type], is_packed: bool, depth: u32) -> Option<TypeLayout> {
        let (mut fields, mut end, mut alignment) = (Vec::with_capacity(types.len()), 0u64, 1);
        for &ty in types {
            let field = self.at_depth(ty, depth)?;
            let needed = if is_packed { 1 } else { field.alignment };
            let offset = end.checked_next_multiple_of(needed)?;
            fields.push(Field { ty, offset, size: field.size });
            (end, alignment) = (offset.checked_add(field.size)?, alignment.max(needed));
        }
        let stored_size = end.checked_next_multiple_of(alignment)?;
        let alignment = if is_packed { 1 } else { alignment.max(self.target.aggregate_alignment) };
        Some(TypeLayout { fields: Some(fields.into()), ..TypeLayout::new(stored_size, alignment)? })
    }
}

impl TypeLayout {
    fn new(stored_size: u64, alignment: u64) -> Option<TypeLayout> {
        Some(TypeLayout {
            size: stored_size.checked_next_multiple_of(alignment)?,
            stored_size,
            alignment,
            fields: None,
        })
    }
}
