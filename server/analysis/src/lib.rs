//! Sparse dataflow analyses and slices over MLIR text.
