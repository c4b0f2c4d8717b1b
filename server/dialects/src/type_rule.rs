//! How the types of an operation depend on one another. The same rules infer what a format leaves out and verify the rest.

use ir_analyzer_syntax::{Interner, Type};

use crate::Slot;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeRule {
    /// Every value of every slot has one type.
    Same(Vec<Slot>),
    /// The two groups have the same types, one for one.
    Pairwise(Slot, Slot),
    /// The types of `to` follow from the first type of `from`.
    Derived { from: Slot, to: Slot, transform: Transform },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transform {
    ElementType,
}

impl Transform {
    /// The types of the target: one for all its values, or one for each if [`Transform::gives_list`]. `None` if we cannot tell.
    pub fn apply(&self, interner: &Interner, ty: Type) -> Option<Vec<Type>> {
        match self {
            Transform::ElementType => Some(vec![interner.element_type(ty)]),
        }
    }

    pub fn gives_list(&self) -> bool {
        false
    }
}
