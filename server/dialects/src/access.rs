//! Which memory an operation reads and writes through each of its operands.
//!
//! An operand's effects say whether it is read or written. The `access` field of a row adds where, how much and with what.
//! A detail that names something that the operation lacks is unknown, since a project's own version may differ from ours.

use std::ops::Range;

use ir_analyzer_syntax::{AffineTerm, Attr, AttrData, Interner, Type, TypeData};

use crate::rows::Term;
use crate::{Effects, Signature, Slot};

/// What one operation does to the memory behind one operand. Operands and results go by their number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    pub operand: usize,
    pub effects: Effects,
    /// Where a buffer's extent starts. Without indices, it starts where the operand points.
    pub indices: Option<Indices>,
    /// `None` if it may touch any part of the memory, before the start too.
    pub extent: Option<Extent>,
    /// Whether all of the extent is certainly touched. A mask or a condition may leave some out.
    pub is_whole: bool,
    /// The result that holds what was read.
    pub loaded: Option<usize>,
    pub stored: Option<Stored>,
    pub is_volatile: bool,
    pub atomicity: Atomicity,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Indices {
    pub operands: Range<usize>,
    /// If there is a map, the operands are its inputs and the indices its results.
    pub map: Option<Attr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Element,
    /// As much as a value of this type holds. In a buffer, a vector's dimensions are the last ones.
    Type(Type),
    /// Every element of the operand, which may be a view of a larger buffer.
    Buffer,
    Bytes(u64),
    /// As many bytes as this operand says.
    BytesInOperand(usize),
}

/// What is written, in terms of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    Value(usize),
    RepeatedByte(usize),
    /// What is read through that operand.
    CopyOf(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomicity {
    NotAtomic,
    /// It is indivisible, but orders no other access.
    Unordered,
    Ordered,
}

/// How far a view lies from the start of what it is a view of. The `displaced` field of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Displacement {
    None,
    /// By the attribute `static_offsets`, which has an index for each dimension. Operands fill its gaps.
    Indices,
    /// By as many bytes as the second operand says.
    Bytes,
    /// It starts `static_offsets` elements after the start of the whole allocation.
    FromStart,
    /// To the member of the attribute `elem_type` that its indices pick.
    Members,
}

impl Displacement {
    pub(crate) fn from_word(word: &str) -> Option<Displacement> {
        Some(match word {
            "none" => Displacement::None,
            "indices" => Displacement::Indices,
            "bytes" => Displacement::Bytes,
            "from-start" => Displacement::FromStart,
            "members" => Displacement::Members,
            _ => return None,
        })
    }
}

/// The `access` field of a row. Groups and attributes go by name.
#[derive(Clone, Debug)]
pub(crate) struct AccessDef {
    pub operand: String,
    details: Vec<Detail>,
}

/// `docs/internals/catalog.md` says what each means.
#[derive(Clone, Debug)]
enum Detail {
    At { indices: String, map: Option<String> },
    Element,
    Like(String),
    Buffer,
    Bytes(String),
    Permuted(String),
    Partly,
    Loads(String),
    Stores(String),
    Fills(String),
    Copies(String),
    Volatile(String),
    Atomic { ordering: Option<String> },
}

impl Signature {
    /// [`Signature::accesses`] of a signature that will not change again. They are worked out once.
    #[inline]
    pub fn settled_accesses(&self, interner: &Interner) -> &[Access] {
        self.known_accesses.get_or_init(|| self.accesses(interner).into())
    }

    /// One for each operand whose memory it reads, writes or frees. It is empty if the operand groups are not known.
    ///
    /// The operation may do more: `effects` also covers memory that no operand leads to.
    pub fn accesses(&self, interner: &Interner) -> Vec<Access> {
        let Some(def) = &self.def else { return Vec::new() };
        let mut accesses = Vec::new();
        for (index, group) in def.operands.iter().enumerate().filter(|(_, group)| !group.effects.is_empty()) {
            let details = def.accesses.iter().find(|access| access.operand == group.name);
            for operand in self.slot_range(Slot::Operand(index as u16)).unwrap_or_default() {
                if self.operand_types.get(operand).is_some_and(|&ty| is_tensor_of_data(interner, ty)) {
                    continue;
                }
                let mut access = Access::anywhere(operand, group.effects);
                if let Some(details) = details {
                    details.refine(&mut access, self, interner);
                }
                accesses.push(access);
            }
        }
        accesses
    }
}

/// Some operations take a memref or a tensor in one place, and have their effect only on a memref.
/// A tensor of a dialect's type may hold pointers.
fn is_tensor_of_data(interner: &Interner, ty: Type) -> bool {
    let TypeData::Tensor { element, .. } = *interner.type_data(ty) else { return crate::is_plain_value(interner, ty) };
    !matches!(interner.type_data(element), TypeData::Dialect(_) | TypeData::Unknown)
}

impl Access {
    fn anywhere(operand: usize, effects: Effects) -> Access {
        Access {
            operand,
            effects,
            indices: None,
            extent: None,
            is_whole: false,
            loaded: None,
            stored: None,
            is_volatile: false,
            atomicity: Atomicity::NotAtomic,
        }
    }
}

impl AccessDef {
    pub fn from_terms(operand: &Term, details: &[Term]) -> Option<AccessDef> {
        let details = details.iter().map(Detail::from_term).collect::<Option<_>>()?;
        Some(AccessDef { operand: operand.head.clone(), details })
    }

    fn refine(&self, access: &mut Access, op: &Signature, interner: &Interner) {
        let first = |group: &str| op.group(group)?.next();
        let attribute = |name: &str| op.attribute(interner, name);
        let (mut is_located, mut is_partial) = (true, false);
        for detail in &self.details {
            match detail {
                Detail::At { indices, map } => {
                    let map = map.as_deref().and_then(attribute);
                    access.indices = op.group(indices).map(|operands| Indices { operands, map });
                    is_located &= access.indices.is_some();
                }
                Detail::Element => access.extent = Some(Extent::Element),
                Detail::Like(group) => {
                    access.extent = Some(op.ty(group)).filter(|&ty| ty != Type::UNKNOWN).map(Extent::Type);
                }
                Detail::Buffer => access.extent = Some(Extent::Buffer),
                Detail::Bytes(length) => {
                    let written = || u64::try_from(interner.integer(attribute(length)?)?).ok();
                    access.extent = first(length).map(Extent::BytesInOperand).or_else(|| written().map(Extent::Bytes));
                }
                Detail::Permuted(map) => {
                    is_located &= attribute(map).is_none_or(|map| keeps_last_dimensions(interner, map));
                }
                Detail::Partly => is_partial = true,
                Detail::Loads(result) => access.loaded = first(result),
                Detail::Stores(value) => access.stored = first(value).map(Stored::Value),
                Detail::Fills(byte) => access.stored = first(byte).map(Stored::RepeatedByte),
                Detail::Copies(source) => access.stored = first(source).map(Stored::CopyOf),
                Detail::Volatile(flag) => {
                    access.is_volatile = attribute(flag).is_some_and(|flag| interner.integer(flag) != Some(0));
                }
                Detail::Atomic { ordering: None } => access.atomicity = Atomicity::Ordered,
                Detail::Atomic { ordering: Some(name) } => access.atomicity = atomicity(interner, attribute(name)),
            }
        }
        if !is_located {
            (access.extent, access.loaded, access.stored) = (None, None, None);
        }
        access.is_whole = access.extent.is_some() && !is_partial;
    }
}

impl Detail {
    /// The groups and attributes that it reads.
    #[cfg(test)]
    fn names(&self) -> Vec<&String> {
        use Detail::*;
        match self {
            At { indices, map } => [indices].into_iter().chain(map).collect(),
            Like(name) | Bytes(name) | Permuted(name) | Volatile(name) => vec![name],
            Loads(name) | Stores(name) | Fills(name) | Copies(name) => vec![name],
            Atomic { ordering } => ordering.iter().collect(),
            Element | Buffer | Partly => Vec::new(),
        }
    }

    fn from_term(term: &Term) -> Option<Detail> {
        Some(match (term.head.as_str(), &term.words()[..]) {
            ("at", [indices]) => Detail::At { indices: indices.clone(), map: None },
            ("at", [indices, map]) => Detail::At { indices: indices.clone(), map: Some(map.clone()) },
            ("element", []) => Detail::Element,
            ("like", [group]) => Detail::Like(group.clone()),
            ("buffer", []) => Detail::Buffer,
            ("bytes", [length]) => Detail::Bytes(length.clone()),
            ("permuted", [map]) => Detail::Permuted(map.clone()),
            ("partly", []) => Detail::Partly,
            ("loads", [result]) => Detail::Loads(result.clone()),
            ("stores", [value]) => Detail::Stores(value.clone()),
            ("fills", [byte]) => Detail::Fills(byte.clone()),
            ("copies", [source]) => Detail::Copies(source.clone()),
            ("volatile", [flag]) => Detail::Volatile(flag.clone()),
            ("atomic", []) => Detail::Atomic { ordering: None },
            ("atomic", [ordering]) => Detail::Atomic { ordering: Some(ordering.clone()) },
            _ => return None,
        })
    }
}

fn atomicity(interner: &Interner, ordering: Option<Attr>) -> Atomicity {
    let Some(ordering) = ordering else { return Atomicity::NotAtomic };
    match interner.keywords(ordering).last() {
        Some("not_atomic") => Atomicity::NotAtomic,
        Some("unordered") => Atomicity::Unordered,
        _ => Atomicity::Ordered,
    }
}

/// Whether the results of `map` are its last dimensions, in order.
fn keeps_last_dimensions(interner: &Interner, map: Attr) -> bool {
    let AttrData::AffineMap(map) = interner.attr_data(map) else { return false };
    let mut pairs = map.results.iter().rev().zip((0..map.dimensions).rev());
    map.results.len() <= map.dimensions as usize
        && pairs.all(|(result, dimension)| *result.0 == [AffineTerm::Dimension(dimension)])
}

#[cfg(test)]
mod tests {
    use crate::Registry;

    /// A misspelled name would only make the access less precise, without a word.
    #[test]
    fn shipped_rows_name_only_what_their_operation_has() {
        let registry = Registry::builtin();
        let names = registry.dialect_names().into_iter().flat_map(|dialect| registry.operation_names(dialect));
        for def in names.filter_map(|name| registry.operation(name)) {
            for access in &def.accesses {
                let operand = def.operands.iter().find(|group| group.name == access.operand);
                assert!(operand.is_some_and(|group| !group.effects.is_empty()), "{}: {}", def.name, access.operand);
                for name in access.details.iter().flat_map(super::Detail::names) {
                    assert!(def.slot(name).is_some(), "{}: {name}", def.name);
                }
            }
        }
    }
}
