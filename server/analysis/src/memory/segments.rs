//! The runs of operations that control passes through in a row, and the edges between them.
//!
//! A segment starts a block or follows a sequential region operation. The regions of any other operation may run at any time or
//! side by side, so they have no segments, and that operation stands for all that they do.

use std::ops::Range;

use cranelift_entity::{EntityRef, entity_impl};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{BodyRef, Operation, Region, immediate_dominators};
use rustc_hash::FxHashMap;

use crate::Flow;
use crate::flow::{Edge, EdgeId, Target};
use crate::grouped::Grouped;

/// They are numbered depth first from the entry, so each comes after those that dominate it. One that no edge leads to has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Segment(u32);
entity_impl!(Segment);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub from: Segment,
    pub to: Segment,
    pub edge: EdgeId,
    /// Whether it leads to another trip of a loop.
    pub is_back: bool,
}

#[derive(Debug)]
pub(crate) struct Segments {
    pub steps: Grouped<Step>,
    pub dominators: Vec<u32>,
    /// Where the events of each start, and then where the last end.
    pub event_starts: Vec<u32>,
}

/// The operations of each segment.
pub(super) struct SegmentOperations {
    all: Vec<Operation>,
    runs: Vec<Range<usize>>,
}

impl SegmentOperations {
    pub fn runs(&self) -> impl Iterator<Item = &[Operation]> {
        self.runs.iter().map(|run| &self.all[run.clone()])
    }
}

/// Segments by a number that follows from the text: that of their block, or a higher one.
struct Unordered {
    operations: SegmentOperations,
    steps: Vec<(u32, u32, EdgeId)>,
    after: FxHashMap<Operation, u32>,
}

impl Segments {
    /// `None` if there is no code, or control moves in a way that segments cannot show.
    pub(super) fn of(body: BodyRef<'_>, flow: &Flow) -> Option<(Segments, SegmentOperations)> {
        let entry = body.entry_block(Region::ROOT)?.index();
        let Unordered { operations, steps, .. } = Unordered::of(body, flow)?;
        let (segments, places) = Segments::reached_from(entry, operations.runs.len(), steps);
        let runs = places.into_iter().map(|place| operations.runs[place].clone()).collect();
        Some((segments, SegmentOperations { runs, ..operations }))
    }

    /// The segments of `count` runs that `steps` join, and for each the number of its run.
    pub fn reached_from(entry: usize, count: usize, steps: Vec<(u32, u32, EdgeId)>) -> (Segments, Vec<usize>) {
        let leaving = Grouped::new(steps, |&(from, ..)| from as usize);
        let (mut numbers, mut is_open) = (vec![None; count], vec![false; count]);
        let (mut runs, mut parents, mut steps) = (vec![entry], vec![0], Vec::new());
        (numbers[entry], is_open[entry]) = (Some(Segment(0)), true);
        let mut path = vec![(entry, Segment(0), leaving.get(entry).iter())];
        while let Some((place, from, rest)) = path.last_mut() {
            let (from, Some(&(_, target, edge))) = (*from, rest.next()) else {
                is_open[*place] = false;
                path.pop();
                continue;
            };
            let (target, is_back) = (target as usize, is_open[target as usize]);
            let to = *numbers[target].get_or_insert_with(|| {
                let to = Segment::new(runs.len());
                runs.push(target);
                parents.push(from.0);
                path.push((target, to, leaving.get(target).iter()));
                is_open[target] = true;
                to
            });
            steps.push(Step { from, to, edge, is_back });
        }
        let mut entering: Vec<(u32, u32)> = steps.iter().map(|step| (step.to.0, step.from.0)).collect();
        entering.sort_unstable();
        let (dominators, steps) = (immediate_dominators(parents, &entering), Grouped::new(steps, |it| it.from.index()));
        (Segments { steps, dominators, event_starts: Vec::new() }, runs)
    }

    pub fn count(&self) -> usize {
        self.dominators.len()
    }

    #[inline]
    pub fn leaving(&self, segment: Segment) -> &[Step] {
        self.steps.get(segment.index())
    }

    /// The numbers of its events.
    #[inline]
    pub fn events(&self, segment: Segment) -> Range<usize> {
        self.event_starts[segment.index()] as usize..self.event_starts[segment.index() + 1] as usize
    }

    pub fn holding(&self, event: usize) -> Segment {
        Segment::new(self.event_starts.partition_point(|&start| start as usize <= event) - 1)
    }

    /// Calls `visit` with each segment and `true`, then does those that it dominates, and then calls it with `false`.
    pub fn walk_dominator_tree(&self, mut visit: impl FnMut(Segment, bool)) {
        let children =
            Grouped::new((1..self.count() as u32).collect(), |&child| self.dominators[child as usize] as usize);
        let mut pending = vec![(0, true)];
        while let Some((segment, enters)) = pending.pop() {
            visit(Segment(segment), enters);
            if enters {
                pending.push((segment, false));
                pending.extend(children.get(segment as usize).iter().map(|&child| (child, true)));
            }
        }
    }
}

impl Unordered {
    fn of(body: BodyRef<'_>, flow: &Flow) -> Option<Unordered> {
        let operations = SegmentOperations {
            all: Vec::with_capacity(body.operations().len()),
            runs: vec![0..0; body.blocks().len()],
        };
        let mut found = Unordered { operations, steps: Vec::new(), after: FxHashMap::default() };
        let mut regions = vec![Region::ROOT];
        while let Some(region) = regions.pop() {
            for &block in body.blocks_of(region) {
                let (mut current, mut start) = (block.index() as u32, found.operations.all.len());
                for op in flow.operations_of(&body, block) {
                    if !flow.has_regions(op) {
                        found.operations.all.extend((!body[op].is_implied).then_some(op));
                        if flow.has_edges(op) {
                            found.add_steps(current, flow.edges_from(op));
                        }
                    } else if body.successors(op).len() > 0 {
                        return None;
                    } else if is_sequential(body, flow, op) {
                        let next = found.operations.runs.len() as u32;
                        found.after.insert(op, next);
                        found.operations.runs.push(0..0);
                        found.operations.runs[current as usize] = start..found.operations.all.len();
                        found.add_steps(current, flow.edges_from(op));
                        regions.extend(body.regions_of(op));
                        (current, start) = (next, found.operations.all.len());
                    } else {
                        found.operations.all.push(op);
                    }
                }
                found.operations.runs[current as usize] = start..found.operations.all.len();
                found.add_steps(current, flow.edges_from_end(block));
            }
        }
        Some(found)
    }

    fn add_steps<'e>(&mut self, from: u32, edges: impl Iterator<Item = (EdgeId, &'e Edge)>) {
        self.steps.extend(edges.filter_map(|(id, edge)| match edge.to {
            Target::Block(block) => Some((from, block.index() as u32, id)),
            Target::Results(op) => Some((from, *self.after.get(&op)?, id)),
            Target::Caller => None,
        }));
    }
}

#[inline]
pub(crate) fn is_sequential(body: BodyRef<'_>, flow: &Flow, op: Operation) -> bool {
    flow.is_structured(op) && body.signature(op).has(Traits::SEQUENTIAL)
}
