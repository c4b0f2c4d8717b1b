//! Sparse dataflow analyses and slices over MLIR text.
//!
//! [`Dataflow::run`] finds the constants, the reachable blocks and the live values of a document. It builds on three parts that
//! also work alone: the [`Flow`] of each body, the [`CallGraph`], and the [`solver`], whose page shows how to add an analysis.
//! A further analysis is a [`BodyAnalysis`] or a [`ProgramAnalysis`].

pub mod assumptions;
pub mod attributes;
pub mod behavior;
pub mod bits;
mod blocks;
mod by_signature;
mod call_graph;
pub mod constant;
mod dataflow;
mod environment;
mod explain;
mod facts;
pub mod flow;
pub mod fold;
mod grouped;
mod lazy;
pub mod live_range;
mod liveness;
mod memo;
pub mod memory;
mod per_body;
mod predicate;
mod propagation;
pub mod range;
pub mod slice;
pub mod solver;
#[cfg(test)]
mod tests;
mod unchanged;

pub use by_signature::BySignature;
pub use call_graph::{CallGraph, CallSite, Callers};
pub use constant::Constant;
pub use dataflow::{Dataflow, DataflowOptions, Work};
pub use environment::Environment;
pub use explain::{DeadEnds, Step};
pub use facts::BodyFacts;
pub use flow::Flow;
pub use lazy::{BodyAnalysis, ProgramAnalysis};
pub use liveness::{DeadReason, Reason};
pub use per_body::PerBody;
