//! Names, types and attributes, and MLIR's grammar for all that lies below an operation.
//!
//! Types, attributes and names are interned in an [`Interner`], so each is a 32-bit id. A [`Cursor`] reads them from text.

// The lexer lives here.
#![allow(clippy::disallowed_methods)]

mod affine;
mod aliases;
mod attributes;
mod brackets;
mod compare;
mod interner;
mod lexer;
mod llvm_names;
mod llvm_types;
mod lookalikes;
mod mention;
mod parameters;
mod parse;
mod parts;
mod pretty_location;
mod print;
mod span;
mod strings;
mod table;
mod types;

use attributes::MAX_LITERAL_BYTES;

pub use affine::{AffineExpr, AffineMap, AffineTerm, IntegerSet};
pub use aliases::{AliasResolver, AliasTarget};
pub use attributes::{Attr, AttrData, Elements, ElementsKind, Location};
pub use brackets::pair_brackets;
pub use interner::{Contents, Interner, Name, Notation};
pub use lexer::{Token, TokenKind, colour_code_length, comments, is_dump_header, lex, string_length, tokens};
pub use llvm_names::{bare_llvm_name, is_llvm_name_byte, quote_llvm, spell_llvm_name, unescape_llvm};
pub use llvm_types::LlvmType;
pub use lookalikes::Lookalike;
pub use mention::{Binding, Mention, MentionKind, Namespace};
pub use parameters::Parameter;
pub use parse::{AffineOperands, Checkpoint, Conventions, Cursor, Parsed, PartStart, SyntaxError, SyntaxErrorKind};
pub use parts::{LONG_LITERAL_BYTES, Part, PartKind, Parts};
pub use pretty_location::{is_pretty_location, pretty_location_length};
pub use print::MAX_BRIEF_BYTES;
pub use span::Span;
pub use strings::{is_bare_identifier, quote, unescape};
pub use table::Table;
pub use types::{
    DYNAMIC, DialectItem, FloatKind, MAX_INTEGER_WIDTH, Piece, Signedness, Type, TypeData, product_of_sizes,
    shapes_agree, sizes_agree,
};

/// How deep regions, types, attributes and affine expressions may nest.
pub const MAX_NESTING: u32 = 1000;
