//! Slices: the operations that a value comes from, or that it affects.
//!
//! Each kind of slice finds a set of operations with a work list, so cycles end and nothing recurses. [`order`] then sorts it.

mod calls;
mod certainty;
mod control;
mod definitions;
mod dependence;
mod filter;
mod graph;
mod hazard;
mod inputs;
mod links;
mod member;
mod memory;
mod order;
mod root;
mod runs;
mod standalone;
mod summaries;
mod touches;
mod use_def;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ir_analyzer_ir::{Body, BodyId, Document, Operation, Region, Value};

pub use self::certainty::{Doubt, GradedSlice, graded_slice};
pub use self::definitions::is_definition;
pub use self::filter::NameFilter;
pub use self::hazard::{Hazard, hazard};
pub use self::links::{Dependence, Link, Linked, linked};
pub(crate) use self::member::is_debug_record;
pub use self::member::{Member, is_instruction};
pub use self::root::root_at;
pub use self::standalone::{Part, Standalone, opener, standalone};
use crate::Dataflow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Value(BodyId, Value),
    /// All that the operation reads, gives and does.
    Operation(BodyId, Operation),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    Forward,
    #[default]
    Backward,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Follows single values through block arguments, regions, calls and memory, and the conditions that decide what runs.
    #[default]
    Dependence,
    /// MLIR's slice. It follows whole operations, and stops at block arguments that are no `phi`.
    UseDef,
}

#[derive(Clone, Debug, Default)]
pub struct SliceOptions {
    pub direction: Direction,
    pub mode: Mode,
    /// Whether to list the root, or the operation that defines it. As in MLIR, a use-def slice also lists it if a cycle leads there.
    pub include_root: bool,
    pub filter: NameFilter,
    /// Whether to stop at block arguments, a function's and a `phi` included.
    pub skip_block_arguments: bool,
    /// Whether to ignore the uses, inside a region, of values from outside it.
    pub skip_captured: bool,
    /// Whether a call counts as one operation, and callers are left out. A use-def slice always stays.
    pub stay_in_function: bool,
    /// Whether to leave out what is there only with a [`Doubt`].
    pub certain: bool,
    /// Once this is set, the work stops soon, and the slice is incomplete.
    pub cancel: Arc<AtomicBool>,
}

impl SliceOptions {
    fn passes_through(&self, document: &Document, member: Member) -> bool {
        !(self.skip_block_arguments && member.operation().is_none()) && self.filter.admits(document, member)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}

/// Each statement once, after those that it depends on, as far as cycles allow.
pub fn slice(dataflow: &Dataflow, root: Root, options: &SliceOptions) -> Vec<Member> {
    if options.certain {
        return graded_slice(dataflow, root, options).members.into_iter().map(|(member, _)| member).collect();
    }
    let document = dataflow.document();
    let mut members = match options.mode {
        Mode::Dependence => dependence::members(dataflow, root, options),
        Mode::UseDef => use_def::members(document, root, options),
    };
    if options.is_cancelled() {
        return Vec::new();
    }
    if options.include_root {
        members.push(root.member(document));
    }
    order::topological(document, members)
}

impl Root {
    pub fn body(self) -> BodyId {
        let (Root::Value(body, _) | Root::Operation(body, _)) = self;
        body
    }

    pub fn region(self, body: &Body) -> Region {
        match self {
            Root::Value(_, value) => body[body.defining_block(value)].region,
            Root::Operation(_, op) => body.region_of(op),
        }
    }

    /// The operation that it is, or else what defines it.
    pub fn member(self, document: &Document) -> Member {
        match self {
            Root::Value(body, value) => Member::defining(document.body(body), value),
            Root::Operation(body, op) => Member::Operation(body, op),
        }
    }
}

#[cfg(test)]
mod tests;
