//! Editor features for MLIR text, in offsets and text edits.
//!
//! Each feature is one module. It takes a [`ir_analyzer_ir::Document`], or a [`ir_analyzer_analysis::Dataflow`] only if it
//! needs one, so that a caller knows what to wait for. Nothing here does I/O or speaks LSP.

pub mod actions;
mod call_hierarchy;
pub mod completion;
mod constant_text;
mod definition;
pub mod diagnostics;
pub mod dumps;
#[cfg(test)]
mod fixture;
pub mod folding;
pub mod graph;
mod highlights;
mod hover;
pub mod inlay_hints;
pub mod links;
mod live_range;
pub mod locations;
mod markup;
mod names;
mod noise;
mod outline;
pub mod pressure;
pub mod provenance;
mod references;
mod rename;
pub mod selection;
pub mod semantic_tokens;
mod slice;
pub mod slice_summary;
mod symbol_search;
mod text;

pub use call_hierarchy::{Calls, function_at, incoming_calls, outgoing_calls};
pub use definition::{definition, tablegen_definition};
pub use diagnostics::{Diagnostic, HintCache, Severity, SteadyHints};
pub use highlights::highlights;
pub use hover::HoverSubject;
pub use live_range::{ValueRange, live_range_at};
pub use markup::Markup;
pub use noise::noise;
pub use outline::{OutlineItem, OutlineKind, outline};
pub use references::references;
pub use rename::Rename;
pub use slice::{graded_slice_at, slice_at};
pub use symbol_search::search_symbols;
