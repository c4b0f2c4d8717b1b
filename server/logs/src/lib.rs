//! Tells what each pass of a compiler did, from a log of its dumps.
//!
//! A [`Log`] is only an index: where each dump lies, the symbols in it, and a fingerprint of each. It never holds the log's
//! text. A dump is read again when someone looks at it, and equal dumps share their work.
//!
//! An *item* is one module, function or global in one dump. A *symbol* is all the items that show the same one.

mod diff;
mod effects;
mod fingerprint;
mod functions;
pub mod history;
mod index;
pub mod lineage;
mod names;
mod normal_form;
mod partial;
mod passes;
mod search;
mod source;
mod standalone;
mod text;

pub use diff::{Diff, DiffSide, comparable_texts, unified_diff, with_common_names};
pub use effects::Effect;
pub use fingerprint::{Change, Fingerprint};
pub use functions::Function;
pub use index::{Dump, DumpId, Item, Log, Progress};
pub use lineage::{ItemId, SymbolId};
pub use names::{Name, Names};
pub use normal_form::{Aliases, Hole, NormalForm};
pub use passes::PassEntry;
pub use search::Finding;
pub use source::{Error, Source};
pub use standalone::StandaloneError;
pub use text::DumpText;

#[cfg(test)]
mod tests;
