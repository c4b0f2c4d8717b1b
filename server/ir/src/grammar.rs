//! What features ask of a language whose instructions are a fixed set, which no format in the catalog describes.

use ir_analyzer_syntax::Span;

use crate::Document;

pub trait Grammar {
    /// `name` is as the text has it.
    fn instruction(&self, name: &str) -> Option<Instruction>;

    /// What can be typed at `offset`. `None` in a comment or a string.
    fn due(&self, document: &Document, offset: u32) -> Option<Due>;
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub name: &'static str,
    /// What follows the name. Its operands are parted by commas outside brackets.
    pub form: &'static str,
    pub summary: &'static str,
    /// The title and the address of its page in the language's reference.
    pub page: (&'static str, String),
}

#[derive(Clone, Debug, Default)]
pub struct Due {
    /// Where the unfinished statement starts.
    pub start: u32,
    /// The unfinished word before the cursor, with its sigil.
    pub word: Span,
    /// The likeliest first.
    pub wanted: Vec<Wanted>,
    /// The instruction that is being typed, and the number of the operand at the cursor.
    pub instruction: Option<(Instruction, usize)>,
    /// Within a call's parentheses: the callee's bare name, and the number of the argument.
    pub call: Option<(String, usize)>,
}

#[derive(Clone, Debug)]
pub enum Wanted {
    Values {
        /// As it is written in front of the value.
        ty: Option<String>,
        /// Whether the value comes from a predecessor, so that it need not dominate the statement.
        is_incoming: bool,
    },
    /// With `is_incoming`, the predecessors of the statement's block.
    Blocks {
        is_incoming: bool,
    },
    Symbols,
    NamedTypes,
    AttributeGroups,
    Instructions(Vec<Instruction>),
    Words(WordKind, Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Type,
    Attribute,
    Intrinsic,
    Keyword,
}
