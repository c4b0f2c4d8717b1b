//! MLIR's tokens, types and attributes.
