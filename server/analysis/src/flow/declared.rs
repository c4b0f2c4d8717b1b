//! What the text outside a body says about it: the attributes of its own function and of its callees, its constant globals
//! and its metadata.
//!
//! The call graph gathers this. What it infers from the body of a callee takes the same path.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Promises, StatedRange};
use ir_analyzer_ir::{BodyRef, Region};
use ir_analyzer_syntax::Attr;

use super::build::mark_nested_effects;
use super::{Flow, Marks};
use crate::memory::{FixedGlobal, HeapCall, Memory};
use crate::range::Bounds;

/// Calls go by their place in [`Flow::calls`], so this outlasts most edits of the body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Declared {
    /// Of each callee that promises anything.
    pub promises: Vec<(u32, Promises)>,
    /// Of the results of callees.
    pub results: Vec<(u32, StatedRange)>,
    pub arguments: Vec<StatedRange>,
    /// Sorted by reference: the globals that it names and that always hold their initial value.
    pub globals: Vec<FixedGlobal>,
    /// By the number of a node of metadata, in order.
    pub nodes: Vec<(u32, StatedRange)>,
    /// Whether some callee may return twice.
    pub has_second_return: bool,
    /// `None` if memory is not to be followed.
    pub memory: Option<DeclaredMemory>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct DeclaredMemory {
    /// The places of the arguments that promise to be the only way to their memory.
    pub exclusive: Vec<u32>,
    /// The symbols whose address the body takes, and that may be another name for some variable.
    pub doubtful_globals: Vec<Attr>,
    /// In order.
    pub heap_calls: Vec<(u32, HeapCall)>,
    /// A hash of the data layout, on which offsets rest.
    pub layout: u64,
}

impl Flow {
    /// Whether it has taken in just that.
    pub(crate) fn rests_on(&self, declared: &Declared) -> bool {
        self.declared == *declared
    }

    pub(crate) fn fixed_globals(&self) -> &[FixedGlobal] {
        &self.declared.globals
    }

    /// Whether control may come back to one of its calls from a later one, along no edge.
    pub(crate) fn has_second_return(&self) -> bool {
        self.declared.has_second_return || self.calls.iter().any(|it| it.promises.contains(Promises::RETURNS_TWICE))
    }

    pub(crate) fn declared_memory(&self) -> Option<&DeclaredMemory> {
        self.declared.memory.as_ref()
    }

    /// What the call with this place in [`Flow::calls`] does, if it goes to the C library's allocator.
    pub(crate) fn heap_call(&self, index: usize) -> Option<HeapCall> {
        let calls = &self.declared_memory()?.heap_calls;
        Some(calls[calls.binary_search_by_key(&(index as u32), |&(index, _)| index).ok()?].1)
    }

    /// Takes in `declared`. The flow must be as [`Flow::new`] gave it.
    pub(crate) fn declare(&mut self, body: BodyRef<'_>, declared: &Declared) {
        let mut has_lost_effect = false;
        for &(index, promises) in &declared.promises {
            let call = &mut self.calls[index as usize];
            call.promises = call.promises.with_callee(promises);
        }
        for call in &self.calls {
            let must_stay = call.promises.effects().must_stay()
                || self.marks[call.op.index()].intersects(Marks::PINNED | Marks::INNER_SYMBOL);
            if !must_stay {
                self.marks[call.op.index()].remove(Marks::EFFECT);
                has_lost_effect = true;
            }
        }
        for &(index, kind) in declared.memory.iter().flat_map(|memory| &memory.heap_calls) {
            let op = self.calls[index as usize].op;
            self.accesses_memory = true;
            if kind == HeapCall::Allocates {
                self.allocations.push(op);
                self.marks[op.index()].remove(Marks::EFFECT);
                has_lost_effect = true;
            }
        }
        if has_lost_effect && body.regions().len() > 1 {
            mark_nested_effects(body, &mut self.marks, body.operations());
        }
        let result = |index: u32| body.results(self.calls[index as usize].op).get(0);
        let argument = |index: u32| body.arguments(body.entry_block(Region::ROOT)?).get(index as usize);
        let results = declared.results.iter().filter_map(|&(index, range)| Some((result(index)?, range)));
        let arguments = declared.arguments.iter().filter_map(|&range| Some((argument(range.argument?)?, range)));
        let in_node = |node: u32| Some(declared.nodes[declared.nodes.binary_search_by_key(&node, |it| it.0).ok()?].1);
        let attached = self.range_nodes.iter().filter_map(|&(value, node)| Some((value, in_node(node)?)));
        let stated = results
            .chain(arguments)
            .chain(attached)
            .filter_map(|(value, range)| Some((value.index(), Bounds::stated(body, value, range)?)));
        self.stated.extend(stated);
        self.declared = declared.clone();
        self.memory = declared.memory.as_ref().and_then(|_| Memory::of(body, self)).map(Box::new);
    }
}
