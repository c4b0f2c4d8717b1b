//! Types, and questions about them.

use cranelift_entity::entity_impl;
use smallvec::SmallVec;

use crate::{Attr, AttrData, Contents, Interner, LlvmType, Name};

/// An interned type. Equal ids are equal types, but some unequal ids are too: see [`Interner::types_differ`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);
entity_impl!(Type);

impl Type {
    /// The text does not tell.
    pub const UNKNOWN: Type = Type(0);
    pub const INDEX: Type = Type(1);
    pub const I1: Type = Type(2);
    pub const I32: Type = Type(3);
    pub const I64: Type = Type(4);
}

/// A dimension, stride or offset written as `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// That of the widest integer type that MLIR has.
pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// Whether the sizes may be equal at run time.
pub fn sizes_agree(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

pub fn shapes_agree(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| sizes_agree(a, b))
}

/// `None` if a size is dynamic, or the product does not fit.
pub fn product_of_sizes(shape: &[i64]) -> Option<u64> {
    shape.iter().try_fold(1u64, |count, &size| count.checked_mul(u64::try_from(size).ok()?))
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Unknown,
    /// `!name`, before it is resolved. No type of a linked operation holds one.
    Alias(Name),
    Index,
    None,
    Integer {
        width: u32,
        signedness: Signedness,
    },
    Float(FloatKind),
    Complex(Type),
    Tuple(Box<[Type]>),
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    Vector {
        shape: SmallVec<[i64; 4]>,
        scalable: SmallVec<[bool; 8]>,
        element: Type,
    },
    /// `shape` is `None` if unranked.
    Tensor {
        shape: Option<SmallVec<[i64; 4]>>,
        element: Type,
        encoding: Option<Attr>,
    },
    /// An identity layout and the default memory space are `None`, however they were written.
    MemRef {
        shape: Option<SmallVec<[i64; 4]>>,
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    },
    Dialect(DialectItem),
    Llvm(LlvmType),
}

/// A dialect's type or attribute. Only its dialect knows the grammar of the body, so that stays text.
/// [`Interner::parameters`] reads a type's body.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DialectItem {
    /// Such as `llvm.ptr`.
    pub name: Name,
    /// What follows the name, brackets included, with runs of white space collapsed.
    pub body: Box<[Piece]>,
}

/// Part of a dialect item's body. Aliases and symbol references stand apart from the text around them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Text(Name),
    Type(Type),
    Attr(Attr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

macro_rules! float_kinds {
    ($($kind:ident $keyword:literal $width:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FloatKind { $($kind,)* }

        impl FloatKind {
            pub const ALL: &[FloatKind] = &[$(FloatKind::$kind,)*];

            pub fn from_keyword(keyword: &str) -> Option<FloatKind> {
                match keyword { $($keyword => Some(FloatKind::$kind),)* _ => None }
            }

            pub fn keyword(self) -> &'static str {
                match self { $(FloatKind::$kind => $keyword,)* }
            }

            pub fn width(self) -> u32 {
                match self { $(FloatKind::$kind => $width,)* }
            }
        }
    };
}

float_kinds! {
    F16 "f16" 16,
    BF16 "bf16" 16,
    TF32 "tf32" 19,
    F32 "f32" 32,
    F64 "f64" 64,
    F80 "f80" 80,
    F128 "f128" 128,
    F4E2M1FN "f4E2M1FN" 4,
    F6E2M3FN "f6E2M3FN" 6,
    F6E3M2FN "f6E3M2FN" 6,
    F8E3M4 "f8E3M4" 8,
    F8E4M3 "f8E4M3" 8,
    F8E4M3FN "f8E4M3FN" 8,
    F8E4M3FNUZ "f8E4M3FNUZ" 8,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8,
    F8E5M2 "f8E5M2" 8,
    F8E5M2FNUZ "f8E5M2FNUZ" 8,
    F8E5M3FNU "f8E5M3FNU" 8,
    F8E8M0FNU "f8E8M0FNU" 8,
}

impl Piece {
    pub(crate) fn contents(self, interner: &Interner) -> Contents {
        match self {
            Piece::Text(_) => Contents::default(),
            Piece::Type(ty) => interner.type_contents(ty),
            Piece::Attr(attr) => interner.attr_contents(attr),
        }
    }
}

impl TypeData {
    /// The type that one word names, such as `index`, `ui8` or `bf16`.
    pub fn from_keyword(word: &str) -> Option<TypeData> {
        let integer = |digits: &str, signedness| {
            let width = digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())??;
            Some(TypeData::Integer { width, signedness })
        };
        match word.as_bytes() {
            b"index" => Some(TypeData::Index),
            b"none" => Some(TypeData::None),
            [b'i', ..] => integer(&word[1..], Signedness::Signless),
            [b's', b'i', ..] => integer(&word[2..], Signedness::Signed),
            [b'u', b'i', ..] => integer(&word[2..], Signedness::Unsigned),
            _ => FloatKind::from_keyword(word).map(TypeData::Float),
        }
    }

    pub(crate) fn contents(&self, interner: &Interner) -> Contents {
        // LLVM lets a name stand for a type that is no structure, too.
        let alias = matches!(self, TypeData::Alias(_) | TypeData::Llvm(LlvmType::Named(_)));
        let unknown = matches!(self, TypeData::Unknown);
        let mut contents = Contents { alias, unknown, ..Contents::default() };
        self.clone().map_parts(|part| {
            contents.include(part.contents(interner));
            part
        });
        contents
    }

    /// Replaces each type and attribute directly inside this one by another of the same sort.
    pub(crate) fn map_parts(mut self, mut map: impl FnMut(Piece) -> Piece) -> TypeData {
        match &mut self {
            TypeData::Complex(element) | TypeData::Vector { element, .. } => map_types([element], &mut map),
            TypeData::Tuple(members) => map_types(members.iter_mut(), &mut map),
            TypeData::Function { inputs, results } => map_types(inputs.iter_mut().chain(results), &mut map),
            TypeData::Tensor { element, encoding, .. } => {
                map_types([element], &mut map);
                map_attrs(encoding, &mut map);
            }
            TypeData::MemRef { element, layout, space, .. } => {
                map_types([element], &mut map);
                map_attrs(layout.iter_mut().chain(space), &mut map);
            }
            TypeData::Dialect(item) => item.body.iter_mut().for_each(|piece| *piece = map(*piece)),
            TypeData::Llvm(data) => map_types(data.parts_mut(), &mut map),
            _ => {}
        }
        self
    }
}

pub(crate) fn map_types<'a>(types: impl IntoIterator<Item = &'a mut Type>, map: &mut impl FnMut(Piece) -> Piece) {
    for ty in types {
        if let Piece::Type(mapped) = map(Piece::Type(*ty)) {
            *ty = mapped;
        }
    }
}

pub(crate) fn map_attrs<'a>(attrs: impl IntoIterator<Item = &'a mut Attr>, map: &mut impl FnMut(Piece) -> Piece) {
    for attr in attrs {
        if let Piece::Attr(mapped) = map(Piece::Attr(*attr)) {
            *attr = mapped;
        }
    }
}

impl Interner {
    pub fn integer_type(&self, width: u32) -> Type {
        self.intern_type(TypeData::Integer { width, signedness: Signedness::Signless })
    }

    pub fn function_type(&self, inputs: &[Type], results: &[Type]) -> Type {
        self.intern_type(TypeData::Function { inputs: inputs.into(), results: results.into() })
    }

    /// A memref type in its one canonical form. `first` and `second` are the attributes after the element type.
    pub(crate) fn memref_type(
        &self,
        shape: Option<&[i64]>,
        element: Type,
        first: Option<Attr>,
        second: Option<Attr>,
    ) -> Type {
        let (layout, space) = match (first, second) {
            (Some(only), None) | (None, Some(only)) if self.is_layout(only) => (Some(only), None),
            (Some(only), None) => (None, Some(only)),
            both => both,
        };
        let layout =
            layout.filter(|&attr| !matches!(self.attr_data(attr), AttrData::AffineMap(map) if map.is_identity()));
        let space = space.filter(|&attr| self.integer(attr) != Some(0));
        self.intern_type(TypeData::MemRef { shape: shape.map(SmallVec::from_slice), element, layout, space })
    }

    pub(crate) fn is_layout(&self, attr: Attr) -> bool {
        matches!(self.attr_data(attr), AttrData::AffineMap(_) | AttrData::Strided { .. })
    }

    /// The element type of a vector, tensor or memref. Any other type is its own element type.
    pub fn element_type(&self, ty: Type) -> Type {
        match self.type_data(ty) {
            TypeData::Vector { element, .. } | TypeData::Tensor { element, .. } | TypeData::MemRef { element, .. } => {
                *element
            }
            _ => ty,
        }
    }

    /// `ty` with another element type. A type without elements becomes `new`.
    pub fn with_element_type(&self, ty: Type, new: Type) -> Type {
        let mut data = self.type_data(ty).clone();
        match &mut data {
            TypeData::Vector { element, .. } | TypeData::Tensor { element, .. } | TypeData::MemRef { element, .. } => {
                *element = new
            }
            TypeData::Unknown => return Type::UNKNOWN,
            _ => return new,
        }
        self.intern_type(data)
    }

    /// The dimensions of a vector, ranked tensor or ranked memref.
    pub fn shape(&self, ty: Type) -> Option<&[i64]> {
        match self.type_data(ty) {
            TypeData::Vector { shape, .. } => Some(shape),
            TypeData::Tensor { shape, .. } | TypeData::MemRef { shape, .. } => shape.as_deref(),
            _ => None,
        }
    }

    /// How many elements a shaped type has, if that is fixed and fits.
    pub fn element_count(&self, ty: Type) -> Option<u64> {
        if matches!(self.type_data(ty), TypeData::Vector { scalable, .. } if scalable.contains(&true)) {
            return None;
        }
        product_of_sizes(self.shape(ty)?)
    }

    /// The width of an integer or float type. `index` has none.
    pub fn bit_width(&self, ty: Type) -> Option<u32> {
        match self.type_data(ty) {
            TypeData::Integer { width, .. } => Some(*width),
            TypeData::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// The name of a dialect type, such as `llvm.ptr`.
    pub fn dialect_type_name(&self, ty: Type) -> Option<&str> {
        match self.type_data(ty) {
            TypeData::Dialect(item) => Some(self.text(item.name)),
            _ => None,
        }
    }
}
