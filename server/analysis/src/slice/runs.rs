//! The order in which the operations of a body may touch memory, as segments for the memory SSA.
//!
//! Invariant: every operation is in a segment, also in code that never runs and in regions whose order we do not know.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Block, BodyRef, Operation, Region};
use rustc_hash::FxHashMap;

use super::definitions::is_definition;
use crate::blocks::successors;
use crate::flow::{Edge, EdgeId, Target, runs_at_most_one_region};
use crate::grouped::Grouped;
use crate::memory::{Segments, is_sequential};
use crate::{Dataflow, Flow};

pub(super) enum Item {
    Operation(Operation),
    /// They may run in any order, side by side, and more than once.
    Unordered(Vec<Operation>),
}

/// The segments of `body`, and the items of each.
pub(super) fn segments(dataflow: &Dataflow, body: BodyRef) -> (Segments, Vec<Vec<Item>>) {
    let (flow, start) = (dataflow.body(body.id).flow(), body.blocks().len());
    let (steps, after, visited, regions) = Default::default();
    let runs = (0..=start).map(|_| Vec::new()).collect();
    let mut builder = Builder { dataflow, body, flow, start, runs, steps, after, visited, regions };
    // Control may come back to a `setjmp` from any later call.
    if is_circuit(body) || flow.has_second_return() {
        builder.runs[start].push(Item::Unordered(body.operations().collect()));
    } else {
        builder.enter(start, Region::ROOT, None);
    }
    while let Some((region, exit)) = builder.regions.pop() {
        body.blocks_of(region).iter().for_each(|&block| builder.add_block(block, exit));
    }
    builder.link_unreached();
    let Builder { mut runs, mut steps, .. } = builder;
    steps.sort_unstable();
    steps.dedup();
    // A slice follows every step, so it never asks which edge of the flow one is.
    let steps = steps.into_iter().map(|(from, to)| (from as u32, to as u32, EdgeId::new(0))).collect();
    let (segments, places) = Segments::reached_from(start, runs.len(), steps);
    (segments, places.into_iter().map(|place| std::mem::take(&mut runs[place])).collect())
}

struct Builder<'a> {
    dataflow: &'a Dataflow,
    body: BodyRef<'a>,
    flow: &'a Flow,
    /// The run at which the body is entered. Those below it are the first of each block.
    start: usize,
    runs: Vec<Vec<Item>>,
    steps: Vec<(usize, usize)>,
    /// The run that follows each sequential operation.
    after: FxHashMap<Operation, usize>,
    visited: Vec<usize>,
    /// Those still to visit, each with the run that follows it if the flow has no edges for that.
    regions: Vec<(Region, Option<usize>)>,
}

impl Builder<'_> {
    fn add_block(&mut self, block: Block, exit: Option<usize>) {
        let (body, mut current) = (self.body, block.index());
        self.visited.push(current);
        for op in body.operations_of(block) {
            if body.regions_of(op).any(|region| body.entry_block(region).is_some()) {
                current = self.add_region_operation(op, current);
            } else {
                self.runs[current].push(Item::Operation(op));
                self.add_edges(current, self.flow.edges_from(op));
            }
        }
        self.add_edges(current, self.flow.edges_from_end(block));
        self.steps.extend(successors(body, block).map(|target| (current, target.index())));
        self.steps.extend(exit.filter(|_| successors(body, block).next().is_none()).map(|exit| (current, exit)));
    }

    /// Returns the run in which its block goes on.
    fn add_region_operation(&mut self, op: Operation, current: usize) -> usize {
        let (body, flow) = (self.body, self.flow);
        let unordered = || Item::Unordered(body.with_nested(op).collect());
        if is_definition(self.dataflow, body, op) {
            // Its body does not run where it stands.
            if let [only] = Vec::from_iter(body.regions_of(op))[..] {
                self.enter(self.start, only, None);
            } else {
                self.steps.push((self.start, self.runs.len()));
                self.runs.push(vec![unordered()]);
            }
            return current;
        }
        let has_edges = is_sequential(body, flow, op) && !body.has_errors();
        if !has_edges && (flow.is_faulty(op) || !runs_at_most_one_region(body, op)) {
            self.runs[current].push(unordered());
            return current;
        }
        let next = self.runs.len();
        self.runs.push(Vec::new());
        self.visited.push(next);
        self.runs[current].push(Item::Operation(op));
        if has_edges {
            self.after.insert(op, next);
            self.add_edges(current, flow.edges_from(op));
            self.regions.extend(body.regions_of(op).map(|region| (region, None)));
        } else {
            self.steps.push((current, next));
            body.regions_of(op).for_each(|region| self.enter(current, region, Some(next)));
        }
        next
    }

    fn enter(&mut self, from: usize, region: Region, exit: Option<usize>) {
        self.steps.extend(self.body.entry_block(region).map(|entry| (from, entry.index())));
        self.regions.push((region, exit));
    }

    fn add_edges<'e>(&mut self, from: usize, edges: impl Iterator<Item = (EdgeId, &'e Edge)>) {
        self.steps.extend(edges.filter_map(|(_, edge)| match edge.to {
            Target::Block(block) => Some((from, block.index())),
            Target::Results(op) => Some((from, *self.after.get(&op)?)),
            Target::Caller => None,
        }));
    }

    /// A run that nothing leads to starts with memory as the body found it. If an error may have cut it off, it follows the one before.
    fn link_unreached(&mut self) {
        let leaving = Grouped::new(self.steps.clone(), |&(from, _)| from);
        let (mut is_reached, mut previous) = (vec![false; self.runs.len()], self.start);
        for run in [self.start].into_iter().chain(self.visited.iter().copied()) {
            if !is_reached[run] && run != self.start {
                self.steps.push((if self.body.has_errors() { previous } else { self.start }, run));
            }
            let mut pending = vec![run];
            while let Some(next) = pending.pop() {
                if !std::mem::replace(&mut is_reached[next], true) {
                    pending.extend(leaving.get(next).iter().map(|&(_, to)| to));
                }
            }
            previous = run;
        }
    }
}

/// Whether all operations of `body` act at once and for ever, as in a hardware module.
pub(super) fn is_circuit(body: BodyRef) -> bool {
    body.owner().is_some_and(|(outer, op)| {
        let signature = outer.signature(op);
        signature.has(Traits::GRAPH_REGIONS) && !signature.has(Traits::SYMBOL_TABLE)
    })
}
