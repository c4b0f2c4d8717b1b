//! What each MLIR operation looks like and means.
