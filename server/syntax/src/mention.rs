//! The names that stand in the text.

use crate::{Name, Span};

/// A name in the text that defines something or refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub kind: MentionKind,
    pub name: Name,
    /// With the sigil, and without any `#1` or `:2`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionKind {
    /// It names a group of `count` results.
    Result {
        count: u32,
    },
    /// A block argument, in a label or in the operation that owns the block.
    Argument(Binding),
    /// It picks the result `number` of a group. The text that says so ends `suffix_bytes` after the name.
    Operand {
        number: u32,
        suffix_bytes: u16,
    },
    /// A block's label, in a branch or at its definition.
    Block,
    /// It follows `depth` others in a path such as `@a::@b`.
    Symbol {
        depth: u32,
    },
    /// Inside a dialect's type or attribute it is not certain: it may be something else there.
    TypeAlias {
        is_certain: bool,
    },
    AttributeAlias {
        is_certain: bool,
    },
    /// A numbered node, where it is defined or used. There are too many to intern, so its name is empty.
    Metadata {
        number: u32,
    },
    /// No name, but an operand that is written in place. It stands for an implied operation of the shape with this number,
    /// and comes after the names inside it.
    Literal {
        shape: u32,
    },
    /// No name, but an argument that lacks one.
    UnnamedArgument,
}

/// How much the text around a value's name suggests that it names a block argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    /// A format or a label says so.
    Certain,
    /// `(%a: i32)` or `%a = %initial`
    Strong,
    /// `(%a : i32)`, `(%a "label" : i32)`, `%a in ...` or `... as %a`
    Likely,
    Weak,
    /// A use if it is defined, and otherwise nothing.
    Label,
}

/// Names in different namespaces never clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Value,
    Block,
    Symbol,
    TypeAlias,
    AttributeAlias,
    Metadata,
}

impl Mention {
    /// With any `#1`.
    pub fn whole_span(self) -> Span {
        match self.kind {
            MentionKind::Operand { suffix_bytes, .. } => {
                Span::new(self.span.start, self.span.end + u32::from(suffix_bytes))
            }
            _ => self.span,
        }
    }
}

impl MentionKind {
    /// A use of a value that is in no group, or is the first of one.
    pub const OPERAND: MentionKind = MentionKind::Operand { number: 0, suffix_bytes: 0 };

    pub fn namespace(self) -> Namespace {
        match self {
            MentionKind::Result { .. } | MentionKind::Argument(_) | MentionKind::Operand { .. } => Namespace::Value,
            MentionKind::Literal { .. } | MentionKind::UnnamedArgument => Namespace::Value,
            MentionKind::Metadata { .. } => Namespace::Metadata,
            MentionKind::Block => Namespace::Block,
            MentionKind::Symbol { .. } => Namespace::Symbol,
            MentionKind::TypeAlias { .. } => Namespace::TypeAlias,
            MentionKind::AttributeAlias { .. } => Namespace::AttributeAlias,
        }
    }

    pub fn is_name(self) -> bool {
        !matches!(self, MentionKind::Literal { .. } | MentionKind::UnnamedArgument)
    }

    pub fn is_uncertain_alias(self) -> bool {
        matches!(self, MentionKind::TypeAlias { is_certain: false } | MentionKind::AttributeAlias { is_certain: false })
    }
}
