//! The description of one kind of operation.

use std::sync::OnceLock;

use ir_analyzer_syntax::{Interner, Type};

use crate::access::{AccessDef, Displacement};
use crate::format::{Format, Macros, Step};
use crate::{Call, Computation, Effects, Problem, RegionFlow, Selector, Signature, Traits, TypeConstraint, TypeRule};

#[derive(Debug, Default)]
pub struct OpDef {
    /// In full, such as `arith.addi`.
    pub name: String,
    /// Whether the five lists below are complete. If not, only effects and roles are known.
    pub is_described: bool,
    pub operands: Vec<ValueGroup>,
    pub results: Vec<ValueGroup>,
    /// Attributes and properties alike.
    pub attributes: Vec<AttributeDef>,
    pub regions: Vec<RegionDef>,
    pub successors: Vec<SuccessorDef>,
    /// The custom form, in the language of [`crate::format`]. Without one that compiles, that form is read by shape.
    pub syntax: Option<String>,
    /// It has no custom form at all. Otherwise a missing `syntax` means that C++ parses it.
    pub is_generic_only: bool,
    /// What `custom<Name>` stands for in `syntax`.
    pub macros: Macros,
    pub traits: Traits,
    /// Besides those on single operands and results.
    pub effects: Effects,
    /// Read them through [`Signature::accesses`].
    pub(crate) accesses: Vec<AccessDef>,
    pub computation: Option<Computation>,
    /// Of a view. `None` means that it may lie anywhere in its source.
    pub displacement: Option<Displacement>,
    pub type_rules: Vec<TypeRule>,
    /// The operations that it may stand directly in. Empty means any.
    pub parents: Vec<String>,
    /// The operation that must end its blocks, and that its custom form may leave out.
    pub implicit_terminator: Option<String>,
    /// The dialect of undotted operation names in its regions.
    pub default_dialect: Option<String>,
    /// How control moves among its regions. `None` means that they may run any number of times, with any arguments.
    pub flow: Option<RegionFlow>,
    /// How a branch picks its successor. `None` means that it may pick any.
    pub selector: Option<Selector>,
    pub call: Option<Call>,
    pub hooks: Hooks,
    /// Only operations imported at run time have any.
    pub documentation: Option<Documentation>,
    pub(crate) format: OnceLock<Result<Format, String>>,
}

/// What a `.td` file says about an operation to its readers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Documentation {
    pub summary: String,
    pub description: String,
    /// The file, as `llvm-tblgen` names it, and the line, counted from 1.
    pub location: Option<(String, u32)>,
}

pub(crate) type Verdict = Result<(), Problem>;

/// What upstream says only in C++.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hooks {
    /// Fills in result types that the text leaves out, and refines effects. Runs after the type rules, and only on a
    /// signature whose operand groups are known.
    pub complete: Option<fn(&mut Signature, &Interner)>,
    /// Runs only on a signature that passed the checks that its description implies.
    pub verify: Option<fn(&Signature, &Interner) -> Verdict>,
    /// What a region must look like. Runs only on a signature without a problem.
    pub region: Option<RegionHook>,
    /// Whether a region's type differs from the one that `region` asks for, where they need not be equal.
    pub differ: Option<fn(&Interner, Type, Type) -> bool>,
    /// The values that each induction variable stays within, where attributes fix them. An empty range means that the
    /// body never runs. If all are known and none is empty, it runs at least once.
    pub bounds: Option<BoundsHook>,
}

pub type BoundsHook = fn(&Signature, &Interner) -> Vec<Option<std::ops::Range<i64>>>;

pub type RegionHook = fn(&Signature, &Interner, RegionOutline) -> RegionTypes;

/// The region that a [`RegionHook`] is asked about.
#[derive(Clone, Copy, Debug)]
pub struct RegionOutline {
    pub index: usize,
    /// How many arguments its entry block has.
    pub arguments: usize,
}

/// `None` leaves a list unchecked.
#[derive(Clone, Debug, Default)]
pub struct RegionTypes {
    /// Of the entry block.
    pub arguments: Option<Vec<Type>>,
    /// The operands of the terminator.
    pub yields: Option<Vec<Type>>,
}

/// A named operand or result, which may stand for several values.
#[derive(Clone, Debug, Default)]
pub struct ValueGroup {
    pub name: String,
    pub arity: Arity,
    pub constraint: TypeConstraint,
    /// The text of the only type that it can have, which formats then leave out.
    pub fixed_type: Option<String>,
    /// The name of the only dialect type that it can have, such as `async.value`. Formats may then write just `<...>`.
    pub dialect_type: Option<String>,
    /// What the operation does to the memory behind this value.
    pub effects: Effects,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Arity {
    #[default]
    One,
    Optional,
    Variadic,
    /// A list of lists, whose lengths the attribute `sizes` gives.
    Nested {
        sizes: String,
    },
}

#[derive(Clone, Debug, Default)]
pub struct AttributeDef {
    pub name: String,
    /// Also set if it has a default.
    pub optional: bool,
    pub syntax: AttributeSyntax,
    /// Only C++ knows how a format writes it, so a format that does is of no use.
    pub is_native: bool,
    /// Only the custom form has it, as a piece of another attribute or of a region. No dictionary does.
    pub is_piece: bool,
    /// The word that starts its clause in versions after MLIR 22, if that does not follow from its name.
    pub clause: Option<String>,
}

/// How a format writes an attribute. Wherever `#` starts one, it is read in full instead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum AttributeSyntax {
    /// As in a dictionary.
    #[default]
    Any,
    /// As in a dictionary, without `: type`. The type's text is given; `none` for a string.
    Typed(String),
    /// As in a dictionary, but it starts with `[`.
    Array,
    /// Present or not; it has no text.
    Unit,
    /// `@name`, for a string.
    SymbolName,
    /// `@name`, or `@outer::@inner`.
    SymbolRef,
    Type,
    /// `[1, 2]`, for `array<...>` of the element type whose text is given.
    DenseArray(String),
    /// A keyword or a string; flags are joined by `,` or `|`.
    Enum(Enumeration),
    /// The dialect attribute `name` without its `#name`: any `keywords`, then one balanced bracket that starts with `open`.
    /// If that holds an enumeration's cases, they are checked.
    Bracketed {
        name: String,
        keywords: Vec<String>,
        open: char,
        cases: Option<Enumeration>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Enumeration {
    /// Each keyword, with the number that the generic form may give instead.
    pub cases: Vec<(String, u64)>,
    /// Set if the cases are flags.
    pub separator: Option<char>,
}

#[derive(Clone, Debug, Default)]
pub struct RegionDef {
    pub name: String,
    pub variadic: bool,
    pub max_blocks: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct SuccessorDef {
    pub name: String,
    pub variadic: bool,
    /// The operand group that becomes its arguments; a nested group for a variadic successor.
    pub operands: Option<usize>,
}

/// Something that has a type, by its place in one of the lists of an [`OpDef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Operand(u16),
    Result(u16),
    Attribute(u16),
}

impl OpDef {
    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// The compiled `syntax`, or why there is none.
    pub fn format(&self) -> Result<&Format, &str> {
        self.format.get_or_init(|| self.compile_format()).as_ref().map_err(String::as_str)
    }

    pub(crate) fn compile_format(&self) -> Result<Format, String> {
        let format = Format::compile(self)?;
        for step in &format.steps {
            if let Step::Attribute(index) = step
                && let AttributeDef { name, is_native: true, .. } = &self.attributes[usize::from(*index)]
            {
                return Err(format!("the attribute `{name}` is parsed in C++"));
            }
        }
        Ok(format)
    }

    pub fn slot_name(&self, slot: Slot) -> &str {
        match slot {
            Slot::Operand(index) => &self.operands[usize::from(index)].name,
            Slot::Result(index) => &self.results[usize::from(index)].name,
            Slot::Attribute(index) => &self.attributes[usize::from(index)].name,
        }
    }

    pub fn slot(&self, name: &str) -> Option<Slot> {
        let among =
            |groups: &[ValueGroup]| groups.iter().position(|group| group.name == name).map(|index| index as u16);
        let attribute =
            || self.attributes.iter().position(|attribute| attribute.name == name).map(|index| index as u16);
        among(&self.operands)
            .map(Slot::Operand)
            .or_else(|| among(&self.results).map(Slot::Result))
            .or_else(|| attribute().map(Slot::Attribute))
    }

    pub fn group(&self, slot: Slot) -> Option<&ValueGroup> {
        match slot {
            Slot::Operand(index) => self.operands.get(usize::from(index)),
            Slot::Result(index) => self.results.get(usize::from(index)),
            Slot::Attribute(_) => None,
        }
    }
}
