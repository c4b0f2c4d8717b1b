//! What each root of an address is, and so which two may be the same memory.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::Value;
use ir_analyzer_syntax::Attr;

use super::Class;
use super::location::{Location, Overlap, Root};
use crate::grouped::Places;

/// A call of the C library's allocator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeapCall {
    Allocates,
    Frees,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Stack,
    Heap,
    /// An argument that promises to be the only way to its memory.
    ExclusiveArgument,
    Argument,
    Variable,
    /// It may be any of the others, once their address has escaped.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Object {
    pub value: Value,
    pub kind: Kind,
    pub escapes: bool,
    /// Whether it is one and the same for a whole run of the body.
    pub is_invariant: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Objects {
    /// The allocations and the arguments, in the order of their values. The class of a private one is its place plus one.
    pub all: Vec<Object>,
    pub places: Places,
    /// Symbols that may be another's name.
    pub doubtful_globals: Vec<Attr>,
    pub varying_terms: Vec<bool>,
}

impl Objects {
    #[inline]
    pub fn get(&self, root: Root) -> Option<&Object> {
        if let Root::Value(value) = root { Some(&self.all[self.places.of(value.index())?]) } else { None }
    }

    #[inline]
    pub fn escape(&mut self, root: Root) {
        if let Root::Value(value) = root
            && let Some(place) = self.places.of(value.index())
        {
            self.all[place].escapes = true;
        }
    }

    #[inline]
    pub fn kind(&self, root: Root) -> Kind {
        match root {
            Root::Global(name) if !self.doubtful_globals.contains(&name) => Kind::Variable,
            _ => self.get(root).map_or(Kind::Unknown, |object| object.kind),
        }
    }

    #[inline]
    pub fn class(&self, root: Root) -> Class {
        let Root::Value(value) = root else { return Class::SHARED };
        let is_private =
            |&place: &usize| matches!(self.all[place], Object { kind: Kind::Stack | Kind::Heap, escapes: false, .. });
        self.places.of(value.index()).filter(is_private).map_or(Class::SHARED, |place| Class::new(place + 1))
    }

    pub fn class_count(&self) -> usize {
        self.all.len() + 1
    }

    #[inline]
    pub fn private_buffer(&self, class: Class) -> Option<Value> {
        class.index().checked_sub(1).map(|place| self.all[place].value)
    }

    /// For two locations of one class, with no way back through a loop between them.
    #[inline]
    pub fn overlap(&self, first: Location, second: Location) -> Overlap {
        let (a, b) = (first.address.root, second.address.root);
        if a == b {
            return first.overlap_in_root(second);
        }
        let is_hidden = |root| self.get(root).is_some_and(|it| it.kind == Kind::ExclusiveArgument && !it.escapes);
        let may_be_same = match (self.kind(a), self.kind(b)) {
            (Kind::Unknown, _) => !is_hidden(b),
            (_, Kind::Unknown) => !is_hidden(a),
            (Kind::Argument, Kind::Argument | Kind::Variable) | (Kind::Variable, Kind::Argument) => true,
            _ => false,
        };
        if may_be_same { Overlap::Possible } else { Overlap::None }
    }

    /// What is still known of `location` in an earlier or a later trip of a loop, where its values may be others.
    #[inline]
    pub fn in_other_trip(&self, location: Location) -> Location {
        let root = location.address.root;
        let is_invariant = matches!(root, Root::Global(_)) || self.get(root).is_some_and(|object| object.is_invariant);
        let is_allocation = matches!(self.kind(root), Kind::Stack | Kind::Heap);
        if !is_invariant && !is_allocation {
            Location::anywhere_in(Root::Shared)
        } else if self.varying_terms[location.address.term.0 as usize] {
            Location::anywhere_in(root)
        } else {
            location
        }
    }
}
