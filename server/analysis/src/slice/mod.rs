//! Slices: the operations that a value comes from, or that it affects.
//!
//! Each kind of slice finds a set of operations with a work list, so cycles end and nothing recurses. [`order`] then sorts it.

mod control;
mod dependence;
mod graph;
mod order;
mod use_def;

use ir_analyzer_ir::{BodyId, Document, Operation, Value};

/// An operation anywhere in a document.
pub type Member = (BodyId, Operation);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Value(BodyId, Value),
    /// All that the operation reads, gives and does.
    Operation(BodyId, Operation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Follows single values through block arguments and regions, and the conditions that decide what runs.
    #[default]
    Dependence,
    /// MLIR's slice. It follows whole operations, and stops at block arguments.
    UseDef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SliceOptions {
    pub direction: Direction,
    pub mode: Mode,
    /// Whether to list the root, or the operation that defines it. As in MLIR, a use-def slice also lists it if a cycle leads there.
    pub include_root: bool,
}

/// Each operation once, after those that it depends on, as far as cycles allow.
pub fn slice(document: &Document, root: Root, options: &SliceOptions) -> Vec<Member> {
    let mut members = match options.mode {
        Mode::Dependence => dependence::members(document, root, options.direction),
        Mode::UseDef => use_def::members(document, root, options.direction),
    };
    members.extend(root.operation(document).filter(|_| options.include_root));
    order::topological(document, members)
}

impl Root {
    /// The operation that it is, or that defines it. `None` for a block argument.
    pub fn operation(self, document: &Document) -> Option<Member> {
        match self {
            Root::Value(body, value) => Some((body, document.body(body).defining_operation(value)?)),
            Root::Operation(body, op) => Some((body, op)),
        }
    }
}

#[cfg(test)]
mod tests;
