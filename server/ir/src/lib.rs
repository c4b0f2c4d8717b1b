//! The core that every language shares: incremental parsing in chunks, linked bodies, symbols and the verifier.
//!
//! A [`Document`] is an immutable snapshot of one file. Its [`Language`] parses the text into chunks of rows, and links the
//! rows into one [`Body`] per section and per region of an isolated operation. [`Document::update`] redoes only the chunks and
//! bodies that an edit touches: the rest are shared, so `Arc::ptr_eq` on two bodies says that nothing in them has changed.

mod body;
mod body_ref;
mod builder;
mod chunking;
mod chunks;
mod context;
mod damage;
pub mod data_layout;
mod demangled;
mod diagnostic;
mod document;
mod dominators;
pub mod extraction;
mod finding;
pub mod formats;
pub mod grammar;
mod ids;
pub mod indentation;
mod job;
mod language;
mod layout;
mod likeness;
pub mod lines;
pub mod log;
mod lookup;
pub mod metadata;
mod mismatch;
mod name_table;
mod namesakes;
mod order;
mod parts;
mod place;
mod report;
mod rows;
mod sections;
mod shape;
mod side_tables;
mod signature;
pub mod spelling;
mod splice;
mod stack;
pub mod standalone;
mod statements;
pub mod structure;
mod verify;

pub use body::{
    Block, BlockData, Body, Definition, Operation, OperationData, Region, RegionData, Use, Value, ValueData,
};
pub use body_ref::BodyRef;
pub use chunks::{ChunkRef, PerChunk};
pub use damage::Change;
pub use demangled::NameLength;
pub use diagnostic::{Code, Diagnostic, counted};
pub use document::{Document, MAX_FILE_BYTES, Work};
pub use dominators::{Dominators, immediate_dominators};
pub use ids::Ids;
pub use language::Language;
pub use layout::{BodyId, NameRoles, Resolution, Symbol};
pub use lookup::{AliasDefinition, Target};
pub use sections::{Section, SectionKind};
pub use side_tables::{Arrival, BlockAddress};
pub use statements::{Statement, StatementKind};

/// What a language needs to implement [`Language`]. Features have no use for it.
pub mod seam {
    pub use crate::builder::{BodyBuilder, LocalMention, NextIds};
    pub use crate::chunking::{Halt, Input, StatementBuffers, StatementParser, read_chunks};
    pub use crate::chunks::{Chunks, RowRef, Rows};
    pub use crate::context::Context;
    pub use crate::finding::Finding;
    pub use crate::job::{Job, Setting};
    pub use crate::language::{BLANKED_BYTE, LinkInput, Reader};
    pub use crate::mismatch::Mismatch;
    pub use crate::name_table::NameTable;
    pub use crate::place::{MentionPlace, Place, RowSpan};
    pub use crate::rows::{Census, Chunk, Fault, Row, RowKind, Segment};
    pub use crate::sections::Aliases;
    pub use crate::shape::{ArgumentType, Item, Kind, KindData, Shape};
    pub use crate::side_tables::SideTables;
    pub use crate::signature::{INNER_SYMBOL, Meaning, VARIADIC};
    pub use crate::stack::{Frame, Names, Popped, Resume, Stack};

    /// Below this, several threads cost more than they save.
    pub const MIN_PARALLEL_BYTES: usize = 256 * 1024;
}
