//! Editor features for MLIR text, in offsets and text edits.
//!
//! Each feature is one module. It takes a [`ir_analyzer_ir::Document`], or a [`ir_analyzer_analysis::Dataflow`] only if it
//! needs one, so that a caller knows what to wait for. Nothing here does I/O or speaks LSP.

pub mod actions;
pub mod completion;
mod definition;
pub mod diagnostics;
pub mod edit;
mod extract;
#[cfg(test)]
mod fixture;
mod format;
pub mod graph;
mod hover;
mod markup;
mod outline;
mod references;
pub mod simplify;
mod slice;

pub use definition::{definition, tablegen_definition};
pub use diagnostics::{Diagnostic, HintCache, Severity};
pub use extract::{Refusal, can_extract_slice, extract_slice};
pub use format::format;
pub use hover::HoverSubject;
pub use markup::Markup;
pub use outline::{OutlineItem, OutlineKind, outline};
pub use references::references;
pub use slice::slice_at;
