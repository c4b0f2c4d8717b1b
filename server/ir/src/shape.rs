//! What the parser learns about an operation, without positions or the names of values.
//!
//! Shapes are interned. All that follows from one (types, operand order, local errors) is worked out once, on first use.

use std::sync::Arc;

use cranelift_entity::entity_impl;
use ir_analyzer_dialects::format::Group;
use ir_analyzer_dialects::{OpDef, Slot, Traits};
use ir_analyzer_syntax::{AliasResolver, Attr, Interner, Name, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape(u32);
entity_impl!(Shape);

/// An operation's full name, with its description if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind(u32);
entity_impl!(Kind);

/// One thing that was read, in the order of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// How many results have names.
    Results(u32),
    Operands(Group, u32),
    /// An operand that goes after the others of its group, as an affine symbol does.
    LateOperand(u16),
    Type(Group, Type),
    /// An alias of a function type, whose inputs and results go to the two groups.
    FunctionalType(Group, Group, Type),
    /// The type of all values of a group.
    Fill(Group, Type),
    /// A list of types that was read, and was empty.
    NoTypes(Group),
    NextList(u16),
    /// The description's attribute with this index.
    Declared(u16, Attr),
    /// One more member of that attribute.
    Appended(u16, Attr),
    Named(Name, Attr),
    /// A symbol reference outside any attribute.
    Reference(Attr),
    Region(u16),
    Successor(u16),
    Argument(ArgumentType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArgumentType {
    Later,
    Given(Type),
    LikeNext(u16),
    WithinLast(u16),
    /// That of the value read last for the operand group.
    LikeLast(u16),
    Like(Slot),
}

impl Item {
    /// The type that it gives a result.
    pub fn result_type(self) -> Option<Type> {
        if let Item::Type(Group::Result(_), ty) = self { Some(ty) } else { None }
    }

    pub fn has_alias(self, interner: &Interner) -> bool {
        match self {
            Item::Type(_, ty)
            | Item::FunctionalType(_, _, ty)
            | Item::Fill(_, ty)
            | Item::Argument(ArgumentType::Given(ty)) => interner.type_contents(ty).alias,
            Item::Declared(_, attr) | Item::Appended(_, attr) | Item::Named(_, attr) | Item::Reference(attr) => {
                interner.attr_contents(attr).alias
            }
            _ => false,
        }
    }

    pub fn without_aliases(mut self, interner: &Interner, aliases: &AliasResolver) -> Item {
        match &mut self {
            Item::Type(_, ty)
            | Item::FunctionalType(_, _, ty)
            | Item::Fill(_, ty)
            | Item::Argument(ArgumentType::Given(ty)) => *ty = aliases.resolve_type(interner, *ty),
            Item::Declared(_, attr) | Item::Appended(_, attr) | Item::Named(_, attr) | Item::Reference(attr) => {
                *attr = aliases.resolve_attr(interner, *attr);
            }
            _ => {}
        }
        self
    }
}

/// What is known of an operation by its name alone.
pub struct KindData {
    pub name: Name,
    pub def: Option<Arc<OpDef>>,
    /// For an unknown operation of a known dialect, the name that was probably meant.
    pub correction: Option<String>,
}

impl KindData {
    pub fn has(&self, traits: Traits) -> bool {
        self.def.as_ref().is_some_and(|def| def.traits.intersects(traits))
    }

    pub fn is_described(&self) -> bool {
        self.def.as_ref().is_some_and(|def| def.is_described)
    }
}
