//! Sparse dataflow analyses and slices over MLIR text.

pub mod constant;
pub mod fold;
pub mod live_range;
