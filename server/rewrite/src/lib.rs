//! Turns facts into text edits: Simplify, extracted slices and indentation.
//!
//! [`edit`] has the pieces that these and the editor's quick fixes build their edits from.

pub mod edit;
mod extract;
mod format;
pub mod numbering;
pub mod redundancy;
pub mod removal;
pub mod simplify;

pub use extract::{Refusal, can_extract_slice, ends_of, extract_slice, needed_aliases, unindented};
pub use format::{format, format_lines};
