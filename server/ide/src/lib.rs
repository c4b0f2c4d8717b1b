//! Editor features for MLIR text, in offsets and text edits.
