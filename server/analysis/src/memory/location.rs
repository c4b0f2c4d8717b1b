//! A stretch of memory, and how two of them with one root overlap.

use ir_analyzer_ir::Value;
use ir_analyzer_syntax::{Attr, Type};

/// What an address is derived from, by views alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    Value(Value),
    /// By its symbol reference.
    Global(Attr),
    /// All that a call or an unknown operation can reach.
    Shared,
}

/// The part of an offset that is no known number. Equal terms are equal amounts, within one run of what they rest on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Term(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub root: Root,
    pub term: Term,
    /// In bytes.
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Size {
    Bytes(u32),
    /// That of a type whose layout we do not know.
    Like(Type),
    /// It may lie anywhere in its root, before its address too.
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub address: Address,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    None,
    Possible,
    /// The first holds all of the second, and more.
    Covers,
    Same,
}

impl Address {
    pub fn of(root: Root) -> Address {
        Address { root, term: Term::default(), offset: 0 }
    }
}

impl Location {
    pub fn anywhere_in(root: Root) -> Location {
        Location { address: Address::of(root), size: Size::Anywhere }
    }

    /// For two with the same root.
    #[inline]
    pub fn overlap_in_root(self, other: Location) -> Overlap {
        let (start, other_start) = (i64::from(self.address.offset), i64::from(other.address.offset));
        match (self.size, other.size) {
            _ if self.address.term != other.address.term => Overlap::Possible,
            (Size::Anywhere, _) | (_, Size::Anywhere) => Overlap::Possible,
            _ if self == other => Overlap::Same,
            (Size::Bytes(size), _) if start + i64::from(size) <= other_start => Overlap::None,
            (_, Size::Bytes(size)) if other_start + i64::from(size) <= start => Overlap::None,
            (Size::Bytes(size), Size::Bytes(other_size))
                if start <= other_start && other_start + i64::from(other_size) <= start + i64::from(size) =>
            {
                Overlap::Covers
            }
            _ => Overlap::Possible,
        }
    }
}

impl Overlap {
    pub fn is_whole(self) -> bool {
        matches!(self, Overlap::Covers | Overlap::Same)
    }
}
