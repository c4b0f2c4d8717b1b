//! What each MLIR operation looks like and means.
//!
//! An [`OpDef`] describes a kind of operation, and a [`Registry`] finds it by name. A [`Signature`] is what the text of one
//! operation says. The parser, the verifier, the analyses and completion read these, and never name a dialect.

mod access;
mod computation;
mod constraint;
mod definition;
mod flow;
pub mod format;
mod import;
mod intrinsics;
mod origin;
mod plain;
mod promises;
mod registry;
mod rows;
mod rules;
mod shaped;
mod signature;
mod storage;
mod terminators;
mod traits;
mod type_rule;

pub use access::{Access, Atomicity, Displacement, Extent, Indices, Stored};
pub use computation::Computation;
pub use constraint::{TypeClass, TypeConstraint};
pub use definition::{
    Arity, AttributeDef, AttributeSyntax, BoundsHook, Documentation, Enumeration, Hooks, OpDef, RegionDef, RegionHook,
    RegionOutline, RegionTypes, Slot, SuccessorDef, ValueGroup,
};
pub use flow::{Call, RegionFlow, Selector};
pub use import::{import, import_intrinsics};
pub use intrinsics::Intrinsic;
pub use origin::is_downstream;
pub use plain::is_plain_value;
pub use promises::{Promises, StatedRange};
pub use registry::{ImportedRow, Registry};
pub use rows::{matches, write_rows};
pub use rules::llvm_array;
pub use shaped::ShapedView;
pub use signature::{Facet, Form, FunctionType, Problem, Signature};
pub use storage::{Storage, constant_size, size_in_bytes};
pub use traits::{Effects, Traits};
pub use type_rule::{Aspect, MAX_INFERRED_TYPES, Transform, TypeRule};
