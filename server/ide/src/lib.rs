//! Editor features for MLIR text, in offsets and text edits.

pub mod actions;
mod definition;
pub mod diagnostics;
pub mod edit;
#[cfg(test)]
mod fixture;
mod outline;
mod references;

pub use definition::definition;
pub use diagnostics::{Diagnostic, Severity};
pub use outline::{OutlineItem, OutlineKind, outline};
pub use references::references;
