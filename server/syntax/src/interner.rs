//! The names, types and attributes of one document.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use compact_str::CompactString;
use cranelift_entity::entity_impl;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Attr, AttrData, Parameter, Signedness, Table, Type, TypeData};

/// An interned string: an identifier without its sigil, a keyword, or the text of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u32);
entity_impl!(Name);

/// What a type or attribute holds at any depth. Kept with each one, since aliases make walking them exponential.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub alias: bool,
    pub symbol: bool,
    /// An undefined alias, or a literal too large to keep: equal ids then say nothing about equal values.
    pub unknown: bool,
    /// How many levels of brackets. A dialect's body counts as one.
    pub(crate) depth: u16,
}

impl Contents {
    pub(crate) fn include(&mut self, part: Contents) {
        self.alias |= part.alias;
        self.symbol |= part.symbol;
        self.unknown |= part.unknown;
        self.depth = self.depth.max(part.depth.saturating_add(1));
    }
}

/// Whose way of writing types is used to print them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Mlir,
    Llvm,
}

/// Shared by all threads and all snapshots of a document. It only grows, so its owner replaces it now and then.
pub struct Interner {
    pub(crate) notation: Notation,
    names: Table<CompactString>,
    types: Table<(TypeData, Contents)>,
    attributes: Table<(AttrData, Contents)>,
    name_bytes: AtomicUsize,
    /// What [`Interner::types_differ`] has answered.
    pub(crate) differences: Mutex<FxHashMap<(Type, Type), bool>>,
    /// What [`Interner::parameters`] has answered.
    pub(crate) parameter_lists: Mutex<FxHashMap<Type, Option<Arc<[Parameter]>>>>,
}

impl Default for Interner {
    fn default() -> Interner {
        Interner::new(Notation::default())
    }
}

impl Interner {
    pub fn new(notation: Notation) -> Interner {
        let interner = Interner {
            notation,
            names: Table::default(),
            types: Table::default(),
            attributes: Table::default(),
            name_bytes: AtomicUsize::new(0),
            differences: Mutex::default(),
            parameter_lists: Mutex::default(),
        };
        // In the order of the constants of `Type` and `Attr`.
        interner.intern_type(TypeData::Unknown);
        interner.intern_type(TypeData::Index);
        for width in [1, 32, 64] {
            interner.intern_type(TypeData::Integer { width, signedness: Signedness::Signless });
        }
        interner.intern_attr(AttrData::Unknown);
        interner.intern_attr(AttrData::Unit);
        interner
    }

    #[inline]
    pub fn name(&self, text: &str) -> Name {
        let make = || {
            let name = CompactString::new(text);
            if name.is_heap_allocated() {
                self.name_bytes.fetch_add(text.len(), Ordering::Relaxed);
            }
            name
        };
        let (run, place) = match text.as_bytes() {
            [run @ .., digit @ b'0'..=b'9'] => (run, *digit),
            whole => (whole, 15),
        };
        Name(self.names.intern_in_run(run, place.into(), |known| known == text, make))
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        self.names.get(name.0)
    }

    pub fn name_count(&self) -> usize {
        self.names.count()
    }

    pub fn intern_type(&self, data: TypeData) -> Type {
        Type::from_u32(self.types.intern(&data, |(known, _)| *known == data, || (data.clone(), data.contents(self))))
    }

    #[inline]
    pub fn type_data(&self, ty: Type) -> &TypeData {
        &self.types.get(ty.as_u32()).0
    }

    pub fn type_contents(&self, ty: Type) -> Contents {
        self.types.get(ty.as_u32()).1
    }

    pub fn intern_attr(&self, data: AttrData) -> Attr {
        let make = || (data.clone(), data.contents(self));
        let is_match = |(known, _): &(AttrData, Contents)| *known == data;
        Attr::from_u32(match data {
            AttrData::Alias(Name(name)) => self.attributes.intern_in_run(name / 16, name, is_match, make),
            _ => self.attributes.intern(&data, is_match, make),
        })
    }

    #[inline]
    pub fn attr_data(&self, attr: Attr) -> &AttrData {
        &self.attributes.get(attr.as_u32()).0
    }

    pub fn attr_contents(&self, attr: Attr) -> Contents {
        self.attributes.get(attr.as_u32()).1
    }

    /// Every symbol reference at any depth of `attr`, each once.
    pub fn symbol_references(&self, attr: Attr, found: &mut Vec<Attr>) {
        if !self.attr_contents(attr).symbol {
            return;
        }
        let mut seen = FxHashSet::default();
        let mut pending: SmallVec<[Attr; 4]> = smallvec::smallvec![attr];
        while let Some(attr) = pending.pop() {
            match self.attr_data(attr) {
                AttrData::SymbolRef(_) => found.push(attr),
                data => data.for_each_part(|part| {
                    if let crate::Piece::Attr(part) = part
                        && self.attr_contents(part).symbol
                        && seen.insert(part)
                    {
                        pending.push(part);
                    }
                }),
            }
        }
    }

    /// Roughly how much memory the tables hold.
    pub fn bytes(&self) -> usize {
        self.name_bytes.load(Ordering::Relaxed)
            + 16 * self.differences.lock().len()
            + 128 * self.parameter_lists.lock().len()
            + 40 * self.names.count()
            + 80 * (self.types.count() + self.attributes.count())
    }
}
