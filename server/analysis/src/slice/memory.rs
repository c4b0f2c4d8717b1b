//! Dependences through memory, within one body.
//!
//! No write is taken to hide an earlier one. So the writes to a place form a chain in the order of execution, and a read needs one
//! edge, from the end of the chain. In a cycle every write comes before every read.

use cranelift_entity::EntitySet;
use ir_analyzer_dialects::RegionFlow;
use ir_analyzer_ir::{Block, BodyRef, Operation, Region, Value};
use rustc_hash::FxHashMap;

use super::aliasing::{Access, Aliasing, Base};
use super::graph::{Builder, Node};
use crate::Flow;
use crate::blocks::{predecessors, reverse_postorder};

/// Each choice lengthens all chains that its arms did. One nested deeper counts as a cycle, which costs nothing per level.
const MAX_CHOICE_DEPTH: usize = 64;

/// Where the contents of memory enter and leave a body or a call.
#[derive(Clone, Copy)]
pub(super) struct Ports {
    pub read: Node,
    pub written: Node,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Chain {
    Allocation(Value),
    /// Writes that may go to any memory but that of an allocation that does not escape.
    Unknown,
    /// Those, and the writes to allocations that escape.
    Shared,
}

enum Step {
    Region(Region),
    Operation(Operation),
    /// Operations that may run in any order, and more than once.
    Cycle(Vec<Operation>),
    EndArm,
    EndChoice,
}

/// An operation that runs at most one of its regions.
#[derive(Default)]
struct Choice {
    /// The ends, before the choice, of the chains that the present arm has lengthened.
    before: FxHashMap<Chain, Option<Node>>,
    /// The ends that finished arms left.
    after: Vec<(Chain, Node)>,
}

struct Walk<'a> {
    body: BodyRef<'a>,
    aliasing: &'a Aliasing<'a>,
    own: Ports,
    calls: &'a FxHashMap<Operation, Ports>,
    graph: &'a mut Builder,
    ends: FxHashMap<Chain, Node>,
    choices: Vec<Choice>,
}

/// An operation that is not among `calls` reads and writes as a whole.
pub(super) fn add_edges(
    body: BodyRef,
    flow: &Flow,
    aliasing: &Aliasing,
    own: Ports,
    calls: &FxHashMap<Operation, Ports>,
    graph: &mut Builder,
) {
    let mut walk = Walk { body, aliasing, own, calls, graph, ends: FxHashMap::default(), choices: Vec::new() };
    let (mut pending, mut seen) = (vec![Step::Region(Region::ROOT)], EntitySet::new());
    while let Some(step) = pending.pop() {
        match step {
            Step::Region(region) => pending.extend(steps_of(body, region, &mut seen).into_iter().rev()),
            Step::Operation(op) if body.regions_of(op).next().is_none() => {
                walk.read(op);
                walk.write(op);
            }
            Step::Operation(op) if is_choice(body, flow, op) && walk.choices.len() < MAX_CHOICE_DEPTH => {
                walk.read(op);
                walk.write(op);
                walk.choices.push(Choice::default());
                pending.push(Step::EndChoice);
                pending.extend(body.regions_of(op).flat_map(|region| [Step::EndArm, Step::Region(region)]));
            }
            Step::Operation(op) => pending.push(Step::Cycle(body.nested_operations(op).chain([op]).collect())),
            Step::Cycle(operations) => {
                operations.iter().for_each(|&op| walk.write(op));
                operations.iter().for_each(|&op| walk.read(op));
            }
            Step::EndArm => walk.end_arm(),
            Step::EndChoice => {
                let after = walk.choices.pop().into_iter().flat_map(|choice| choice.after);
                after.for_each(|(chain, end)| walk.lengthen(chain, end));
            }
        }
    }
    walk.draw_from(Chain::Shared, own.written);
}

fn is_choice(body: BodyRef, flow: &Flow, op: Operation) -> bool {
    let kind = body.signature(op).def.as_ref().and_then(|def| def.flow.as_ref());
    flow.is_structured(op) && matches!(kind, Some(RegionFlow::Once | RegionFlow::If { .. } | RegionFlow::Switch { .. }))
}

/// The strongly connected sets of blocks in topological order, by Kosaraju's algorithm.
fn steps_of(body: BodyRef, region: Region, seen: &mut EntitySet<Block>) -> Vec<Step> {
    let (mut unplaced, mut steps) = (predecessors(body, region), Vec::new());
    for head in reverse_postorder(body, region, seen) {
        let Some(mut pending) = unplaced.remove(&head) else { continue };
        let (loops_to_itself, mut blocks) = (pending.contains(&head), vec![head]);
        while let Some(block) = pending.pop() {
            if let Some(sources) = unplaced.remove(&block) {
                blocks.push(block);
                pending.extend(sources);
            }
        }
        if loops_to_itself || blocks.len() > 1 {
            steps.push(Step::Cycle(blocks.into_iter().flat_map(|block| body.operations_within(block)).collect()));
        } else {
            steps.extend(body.operations_of(head).map(Step::Operation));
        }
    }
    steps
}

impl Walk<'_> {
    fn read(&mut self, op: Operation) {
        let reader = self.calls.get(&op).map_or(Node::Operation(op), |ports| ports.read);
        for base in self.bases(op, Access::READ) {
            if let Base::Allocation(value) = base {
                self.draw_from(Chain::Allocation(value), reader);
                if self.aliasing.escapes(self.body.id, value) {
                    self.draw_from(Chain::Unknown, reader);
                }
            } else {
                self.draw_from(Chain::Shared, reader);
                self.graph.edge(self.own.read, reader);
            }
        }
    }

    fn write(&mut self, op: Operation) {
        let writer = self.calls.get(&op).map_or(Node::Operation(op), |ports| ports.written);
        for base in self.bases(op, Access::WRITE) {
            let (chain, is_shared) = match base {
                Base::Allocation(value) => (Chain::Allocation(value), self.aliasing.escapes(self.body.id, value)),
                Base::Argument(_) | Base::Unknown => (Chain::Unknown, true),
            };
            self.lengthen(chain, writer);
            if is_shared {
                self.lengthen(Chain::Shared, writer);
            }
        }
    }

    fn bases(&self, op: Operation, wanted: Access) -> impl Iterator<Item = Base> + use<> {
        let accesses = self.aliasing.accesses(self.body, op).into_iter();
        accesses.filter(move |(_, access)| access.contains(wanted)).map(|(base, _)| base)
    }

    fn draw_from(&mut self, chain: Chain, reader: Node) {
        if let Some(&end) = self.ends.get(&chain) {
            self.graph.edge(end, reader);
        }
    }

    fn lengthen(&mut self, chain: Chain, writer: Node) {
        let end = self.graph.junction();
        self.graph.edge(writer, end);
        self.draw_from(chain, end);
        let before = self.ends.insert(chain, end);
        if let Some(choice) = self.choices.last_mut() {
            choice.before.entry(chain).or_insert(before);
        }
    }

    /// The next arm does not see what this one wrote.
    fn end_arm(&mut self) {
        let Some(choice) = self.choices.last_mut() else { return };
        for (chain, before) in std::mem::take(&mut choice.before) {
            let end = match before {
                Some(before) => self.ends.insert(chain, before),
                None => self.ends.remove(&chain),
            };
            choice.after.extend(end.map(|end| (chain, end)));
        }
    }
}
