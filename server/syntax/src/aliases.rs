//! Replaces aliases by what they stand for, and gives small resources their contents.

use rustc_hash::FxHashMap;

use crate::{Attr, AttrData, Elements, ElementsKind, Interner, LlvmType, MAX_NESTING, Name, Piece, Type, TypeData};

/// What an alias is defined as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AliasTarget {
    Type(Type),
    Attr(Attr),
}

/// The aliases of one section. Results share their parts, so an alias that doubles at each step costs only its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AliasResolver {
    types: FxHashMap<Name, Type>,
    attributes: FxHashMap<Name, Attr>,
    /// `None` for a name that several resources have.
    resources: FxHashMap<Name, Option<Name>>,
}

impl AliasResolver {
    /// `blobs` is a dictionary of strings: the bytes of each resource, by its name.
    pub fn define_resources(&mut self, interner: &Interner, blobs: Attr) {
        let AttrData::Dictionary(blobs) = interner.attr_data(blobs) else { return };
        for &(name, blob) in blobs {
            let bytes = if let AttrData::String(bytes) = *interner.attr_data(blob) { Some(bytes) } else { None };
            self.resources.entry(name).and_modify(|earlier| *earlier = None).or_insert(bytes);
        }
    }

    /// Defines an alias in terms of the earlier ones. Returns false, and makes it unknown, if that nests too deep.
    pub fn define(&mut self, interner: &Interner, name: Name, target: AliasTarget) -> bool {
        let fits = |depth: u16| u32::from(depth) <= MAX_NESTING;
        match target {
            AliasTarget::Type(ty) => {
                let ty = Some(self.resolve_type(interner, ty)).filter(|&ty| fits(interner.type_contents(ty).depth));
                self.types.entry(name).or_insert(ty.unwrap_or(Type::UNKNOWN));
                ty.is_some()
            }
            AliasTarget::Attr(attr) => {
                let attr =
                    Some(self.resolve_attr(interner, attr)).filter(|&attr| fits(interner.attr_contents(attr).depth));
                self.attributes.entry(name).or_insert(attr.unwrap_or(Attr::UNKNOWN));
                attr.is_some()
            }
        }
    }

    pub fn type_alias(&self, name: Name) -> Option<Type> {
        self.types.get(&name).copied()
    }

    pub fn attribute_alias(&self, name: Name) -> Option<Attr> {
        self.attributes.get(&name).copied()
    }

    /// `ty` with no alias in it. An undefined one becomes unknown.
    pub fn resolve_type(&self, interner: &Interner, ty: Type) -> Type {
        if !interner.type_contents(ty).alias {
            return ty;
        }
        match interner.type_data(ty).clone().map_parts(|part| self.resolve(interner, part)) {
            TypeData::Alias(name) => self.type_alias(name).unwrap_or(Type::UNKNOWN),
            TypeData::Llvm(LlvmType::Named(name)) => {
                let is_structure = |&body: &Type| {
                    matches!(interner.llvm_type(body), Some(LlvmType::Struct { .. }))
                        || interner.is_llvm_keyword_type(body, "opaque")
                };
                self.type_alias(name).filter(|body| !is_structure(body)).unwrap_or(ty)
            }
            // Only now can we tell a layout from a memory space.
            TypeData::MemRef { shape, element, layout, space } => {
                interner.memref_type(shape.as_deref(), element, layout, space)
            }
            data => interner.intern_type(data),
        }
    }

    pub fn resolve_attr(&self, interner: &Interner, attr: Attr) -> Attr {
        if !interner.attr_contents(attr).alias {
            return attr;
        }
        match interner.attr_data(attr).clone().map_parts(|part| self.resolve(interner, part)) {
            AttrData::Alias(name) => self.attribute_alias(name).unwrap_or(Attr::UNKNOWN),
            AttrData::Elements(elements @ Elements { kind: ElementsKind::Resource, literal: Some(name), .. }) => {
                let kind =
                    self.resources.get(&name).copied().flatten().map_or(ElementsKind::Resource, ElementsKind::Blob);
                interner.intern_attr(AttrData::Elements(Elements { kind, ..elements }))
            }
            data => interner.intern_attr(data),
        }
    }

    fn resolve(&self, interner: &Interner, part: Piece) -> Piece {
        match part {
            Piece::Text(_) => part,
            Piece::Type(ty) => Piece::Type(self.resolve_type(interner, ty)),
            Piece::Attr(attr) => Piece::Attr(self.resolve_attr(interner, attr)),
        }
    }
}
