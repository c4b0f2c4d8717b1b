//! An incremental, error-tolerant parser and verifier for MLIR text.
