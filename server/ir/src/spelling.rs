//! What features ask a language about its text: how to write something, and where its comments, names and lists are.

use std::borrow::Cow;
use std::ops::Range;

use ir_analyzer_dialects::Promises;
use ir_analyzer_syntax::{FloatKind, Name, Namespace, Span};

use crate::extraction::Extraction;
use crate::indentation::Indentation;
use crate::standalone::Standalone;
use crate::{Block, BodyRef, Document, Ids, Operation, Use, Value};

pub trait Spelling: Extraction + Indentation + Standalone {
    fn write(&self, phrase: Phrase) -> String;

    /// The bare name for what a user typed, with or without its sigil. The error is a sentence for the user.
    fn read_name(&self, namespace: Namespace, typed: &str) -> Result<String, &'static str>;

    /// What starts a comment, which runs to the end of its line.
    fn comment_sign(&self) -> &'static str;

    fn comments(&self, text: &str) -> Vec<Span>;

    /// Visits the names of `namespace` that `lines` spell outside comments, whatever the parser made of them.
    /// For symbols, that includes strings.
    fn spelled_names(&self, lines: &str, namespace: Namespace, visit: &mut dyn FnMut(SpelledName));

    /// `None` unless the text has a list for all that may go, so the answer does not depend on which items do.
    fn lists(&self, body: BodyRef, owner: ListOwner) -> Option<Lists>;

    /// What to replace by what, so that a function's attribute holds more.
    fn extend_attribute(&self, body: BodyRef, function: Operation, more: KeyedList) -> Option<(Span, String)>;

    /// What to insert where, so that a function's attributes make `promises`. `None` if that adds nothing.
    fn append_promises(&self, _: BodyRef, _function: Operation, _: Promises) -> Option<(Span, String)> {
        None
    }

    fn conventions(&self) -> Conventions {
        Conventions::default()
    }

    /// How a constant stands as an operand, if the language has [`Conventions::inline_literals`] and a spelling for it.
    fn literal(&self, _literal: &Literal) -> Option<String> {
        None
    }

    /// Where to insert what, so that a definition with a hidden number gets the name `bare`.
    fn name_hidden(&self, _body: BodyRef, _local: Local, _bare: &str) -> Option<(u32, String)> {
        None
    }

    /// The names of blocks in the comments that a printer puts beside the start of `block`.
    fn block_notes(&self, _body: BodyRef, _block: Block) -> BlockNotes {
        BlockNotes::default()
    }

    /// A block or a function that has the text `span`, with the lines that a printer puts above one.
    fn with_introduction(&self, _document: &Document, span: Span) -> Span {
        span
    }

    /// Whether `op` spells types that are one to us, but differ for the version that wrote the text.
    fn has_finer_types(&self, _body: BodyRef, _op: Operation) -> bool {
        false
    }

    /// What a jump keeps of the text after the last operand of the `branch` that it replaces.
    fn jump_suffix(&self, _body: BodyRef, _branch: Operation) -> String {
        String::new()
    }

    /// The text that only ties `op` to its source, if that is no location.
    fn debug_location(&self, _body: BodyRef, _op: Operation) -> Option<Span> {
        None
    }

    /// Why no symbol of `section` may get or lose the name `bare`, in a sentence for the user.
    fn reserved_symbol(&self, _section: BodyRef, _bare: &str) -> Option<String> {
        None
    }
}

/// How a language writes what the core sees as constants, block arguments and names. Edits follow these.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    /// A constant is an operand, and no statement.
    pub inline_literals: bool,
    /// A block's argument is a statement that lists what each edge brings, and a branch passes nothing.
    pub phis: bool,
    /// The numbered values and blocks of a function form one rising series, in which an unnamed one takes the next number.
    pub rising_numbers: bool,
    /// Every function can state its promises: see [`Spelling::append_promises`].
    pub promises: bool,
    /// A value keeps its name through the passes of a compiler, unless that is a number.
    pub lasting_names: bool,
}

/// What a name inside a function stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Local {
    Value(Value),
    Block(Block),
}

pub enum Literal {
    Poison,
    Bool(bool),
    /// In decimal, with its sign.
    Integer(String),
    Float(FloatKind, u128),
    /// A vector whose elements are all the same. Each element comes with the text of its type.
    Splat(String, Box<Literal>),
    Elements(String, Vec<Literal>),
}

#[derive(Default)]
pub struct BlockNotes {
    /// One for each edge that leads to the block. Each has its sigil.
    pub predecessors: Vec<(Span, Name)>,
    /// What to replace by what, in place of dropping all of those.
    pub emptied: (Span, &'static str),
    /// The bare number of a block that has no label.
    pub own_number: Option<(Span, Name)>,
}

/// Values and types are given as the text that stands for them.
#[derive(Clone, Copy)]
pub enum Phrase<'a> {
    /// With its sigil, and with quotes if it needs them.
    Name(Namespace, &'a str),
    /// A use of one result of the group that is written `group`.
    GroupMember {
        group: &'a str,
        number: u32,
    },
    /// What follows a group's name where it is defined.
    GroupSize(usize),
    /// An operation with one result. `operation` is its text from its name on.
    Definition {
        result: &'a str,
        operation: &'a str,
    },
    Constant(WrittenConstant<'a>),
    /// An unconditional branch.
    Jump {
        operation: &'a str,
        is_generic: bool,
        label: &'a str,
        passed: &'a [Typed],
    },
    /// A terminator that hands on values.
    Yield {
        operation: &'a str,
        values: &'a [Typed],
    },
    /// An operation that gives any value of a type.
    Poison {
        ty: &'a str,
    },
}

#[derive(Clone)]
pub struct Typed {
    pub value: String,
    pub ty: String,
}

#[derive(Clone, Copy)]
pub struct WrittenConstant<'a> {
    pub operation: &'a str,
    pub form: ConstantForm,
    /// The value alone, and as an attribute, which may have a type.
    pub literal: &'a str,
    pub attribute: &'a str,
    pub ty: &'a str,
}

/// What a constant operation says after its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantForm {
    Literal,
    Attribute,
    AttributeAndType,
    /// The generic form, which holds the attribute as a property or else in its dictionary.
    Generic {
        is_property: bool,
    },
}

pub struct SpelledName<'a> {
    /// With its sigil or quotes.
    pub span: Span,
    /// Without those, and without escapes.
    pub bare: Cow<'a, str>,
    pub is_string: bool,
}

/// Items to add to the comma-separated string that `attribute` holds under `key`.
#[derive(Clone, Copy)]
pub struct KeyedList<'a> {
    pub attribute: &'a str,
    pub key: &'a str,
    pub items: &'a str,
}

#[derive(Clone, Copy)]
pub enum ListOwner<'a> {
    /// A branch, call, terminator or region operation. Its results may go, and so may these runs of its operands.
    Operation(Operation, &'a [Ids<Use>]),
    /// A function's signature. A label that names its arguments is not included.
    Function(Operation),
    Label(Block),
}

/// The places in a text that have something for each operand, result or argument.
#[derive(Default)]
pub struct Lists {
    pub lists: Vec<List>,
    /// Numbers that count a run of operands.
    pub operand_counts: Vec<(Span, Range<usize>)>,
    /// The names of the results, which may each name several.
    pub groups: Vec<ResultGroup>,
    /// What goes with the last of those.
    pub all_groups: Span,
    /// The keys of the attributes that single items have. What may be a dictionary counts as a key.
    pub item_attributes: Vec<String>,
}

pub struct List {
    /// What the first item stands for. The others follow in order.
    pub first: Slot,
    pub items: Vec<Span>,
    /// What to replace by what, in place of dropping every item.
    pub emptied: (Span, &'static str),
}

pub struct ResultGroup {
    pub span: Span,
    /// Where its name ends and its size starts.
    pub name_end: u32,
    pub results: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// An operand, or the argument of a function or block.
    Input(usize),
    Result(usize),
}

impl Slot {
    pub fn plus(self, distance: usize) -> Slot {
        match self {
            Slot::Input(place) => Slot::Input(place + distance),
            Slot::Result(place) => Slot::Result(place + distance),
        }
    }
}
