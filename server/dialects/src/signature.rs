//! What the text of one operation says, apart from which values, blocks and regions it names.
//!
//! It holds no position and no alias, so thousands of operations share one, and it is inferred and verified once.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ir_analyzer_syntax::{Attr, Interner, Name, Type};
use smallvec::SmallVec;

use crate::{Access, Computation, Effects, OpDef, Promises, Slot, StatedRange, Traits};

#[derive(Clone, Debug)]
pub struct Signature {
    /// In full: `func.return`, even if written `return`.
    pub name: Name,
    pub def: Option<Arc<OpDef>>,
    pub form: Form,
    pub traits: Traits,
    /// All of them, those on single operands and results included.
    pub effects: Effects,
    /// Of a function, or of a call without regard to its callee.
    pub promises: Promises,
    pub stated_ranges: Box<[StatedRange]>,
    /// The number of a node of metadata that states the range of its result.
    pub range_node: Option<u32>,
    /// The type that the text gives each operand, in MLIR's order of operands. [`Type::UNKNOWN`] if it gives none.
    pub operand_types: SmallVec<[Type; 4]>,
    pub result_types: SmallVec<[Type; 4]>,
    /// Where each of the definition's operand groups ends. `None` if the groups are not known.
    pub operand_ends: Option<SmallVec<[u32; 4]>>,
    pub result_ends: Option<SmallVec<[u32; 4]>>,
    /// Attributes and properties. An enumeration given by number is turned into its keyword.
    pub attributes: Vec<(Name, Attr)>,
    /// Set on a function whose signature is known.
    pub function: Option<Box<FunctionType>>,
    /// For each successor, the operands that become its arguments. `None` if that is not known.
    pub successor_operands: Option<Box<[Range<u32>]>>,
    /// Every symbol reference in its attributes, at any depth.
    pub symbol_references: Box<[Attr]>,
    /// For [`Signature::settled_accesses`].
    pub known_accesses: OnceLock<Box<[Access]>>,
    /// Why MLIR would reject the operation, wherever it stood.
    pub problem: Option<Box<Problem>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// `"dialect.name"(...) : (...) -> ...`
    Generic,
    /// Read by its format.
    Custom,
    /// A custom form whose grammar we lack. Its operands are in the order of the text.
    ByShape,
    /// It has a syntax error, or is spelled as in another version. It counts as using every value that it names, with unknown effects.
    Broken,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FunctionType {
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    pub variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Goes after the operation's name: "needs 2 operands, but has 1".
    pub message: String,
    /// Whether it is about a type.
    pub is_type_mismatch: bool,
    /// Set if it rests on a part of the description that versions of a dialect disagree on.
    pub facet: Option<Facet>,
}

/// A part of an operation's description that a project may change from one version to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facet {
    Name,
    /// How many operands, results, regions and successors it has.
    Counts,
    /// Which attributes it needs, and what they may hold.
    Attributes,
    /// Which types an operand or a result may have, whatever the others are.
    Constraints,
    Parents,
}

impl Problem {
    pub fn invalid(message: impl Into<String>) -> Problem {
        Problem { message: message.into(), is_type_mismatch: false, facet: None }
    }

    pub fn mismatch(message: impl Into<String>) -> Problem {
        Problem { message: message.into(), is_type_mismatch: true, facet: None }
    }

    pub fn about(self, facet: Facet) -> Problem {
        Problem { facet: Some(facet), ..self }
    }
}

impl Signature {
    pub fn has(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Whether we know its operands, results, attributes, regions and successors, and not just its effects and roles.
    pub fn is_described(&self) -> bool {
        self.def.as_ref().is_some_and(|def| def.is_described)
    }

    /// What it computes, if its description says so and its text is understood in full.
    pub fn computation(&self) -> Option<Computation> {
        if self.is_understood() { self.def.as_ref()?.computation } else { None }
    }

    /// Whether it was read by a grammar, and has no problem.
    pub fn is_understood(&self) -> bool {
        matches!(self.form, Form::Generic | Form::Custom) && self.problem.is_none()
    }

    pub fn attribute(&self, interner: &Interner, name: &str) -> Option<Attr> {
        self.attributes.iter().find(|(key, _)| interner.text(*key) == name).map(|&(_, value)| value)
    }

    /// The value of the attribute `name`, if it is an integer.
    pub fn integer(&self, interner: &Interner, name: &str) -> Option<i128> {
        interner.integer(self.attribute(interner, name)?)
    }

    /// Whether the enumeration or flags attribute `name` holds `keyword`.
    pub fn has_keyword(&self, interner: &Interner, name: &str, keyword: &str) -> bool {
        self.attribute(interner, name).is_some_and(|attr| interner.keywords(attr).any(|word| word == keyword))
    }

    /// Which operands or results the group `name` stands for, if that is known.
    pub fn group(&self, name: &str) -> Option<Range<usize>> {
        self.slot_range(self.def.as_ref()?.slot(name)?)
    }

    /// The types of the operand or result group `name`. Empty if it is not known.
    pub fn types(&self, name: &str) -> &[Type] {
        self.def.as_ref().and_then(|def| def.slot(name)).map_or(&[], |slot| self.slot_types(slot))
    }

    /// The first type of the group `name`, or [`Type::UNKNOWN`].
    pub fn ty(&self, name: &str) -> Type {
        self.types(name).first().copied().unwrap_or(Type::UNKNOWN)
    }

    pub fn slot_range(&self, slot: Slot) -> Option<Range<usize>> {
        let (ends, index) = match slot {
            Slot::Operand(index) => (self.operand_ends.as_ref()?, usize::from(index)),
            Slot::Result(index) => (self.result_ends.as_ref()?, usize::from(index)),
            Slot::Attribute(_) => return None,
        };
        Some(index.checked_sub(1).map_or(0, |previous| ends[previous] as usize)..*ends.get(index)? as usize)
    }

    pub fn slot_types(&self, slot: Slot) -> &[Type] {
        let types = if matches!(slot, Slot::Operand(_)) { &self.operand_types } else { &self.result_types };
        self.slot_range(slot).and_then(|range| types.get(range)).unwrap_or_default()
    }

    /// What the operation does to the memory behind operand `index`, if its description says.
    pub fn operand_effects(&self, index: usize) -> Effects {
        let group = self.operand_ends.as_ref().and_then(|ends| ends.iter().position(|&end| index < end as usize));
        self.def.as_ref().zip(group).map_or(Effects::empty(), |(def, group)| def.operands[group].effects)
    }
}
