//! Dependences through memory, within one body.
//!
//! No write is taken to hide an earlier one. So the writes to a place form a chain in the order of execution, and a read needs one
//! edge, from the end of the chain. In a cycle every write comes before every read.

use std::rc::Rc;

use cranelift_entity::EntitySet;
use ir_analyzer_dialects::{Effects, Traits};
use ir_analyzer_ir::{Block, BodyRef, Operation, Region, Value};
use rustc_hash::FxHashMap;

use super::aliasing::{Access, Aliasing, Base};
use super::definitions::is_definition;
use super::graph::{GraphBuilder, Node};
use crate::Dataflow;
use crate::blocks::{predecessors, reverse_postorder, successors};
use crate::flow::{Call, runs_at_most_one_region};

/// Each choice lengthens all chains that its arms did. One nested deeper counts as a cycle, which costs nothing per level.
const MAX_CHOICE_DEPTH: usize = 64;

/// Each block keeps the ends of all chains. Past this many, blocks count as running one after another, which costs nothing.
const MAX_KEPT_ENDS: usize = 1 << 20;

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
    /// Where no doubt is allowed, each base has a chain to itself.
    Certain(Base),
}

enum Step {
    Region(Region),
    Operation(Operation),
    /// Operations that may run in any order, and more than once.
    Cycle(Vec<Operation>),
    /// The chains from before a definition, whose body does not run where it stands.
    Resume(Ends),
    EndArm,
    EndChoice,
    /// Control comes from the end of any of these blocks.
    ComeFrom(Vec<Block>),
    /// What has run so far ends in any of these blocks.
    Leave(Vec<Block>),
}

type Ends = FxHashMap<Chain, Node>;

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
    graph: &'a mut GraphBuilder,
    ends: Ends,
    ends_after: FxHashMap<Block, Rc<Ends>>,
    choices: Vec<Choice>,
}

/// An operation that is not among `calls` reads and writes as a whole.
pub(super) fn add_edges(
    body: BodyRef,
    dataflow: &Dataflow,
    aliasing: &Aliasing,
    own: Ports,
    calls: &FxHashMap<Operation, Ports>,
    graph: &mut GraphBuilder,
) {
    let (ends, ends_after, choices) = Default::default();
    let mut walk = Walk { body, aliasing, own, calls, graph, ends, ends_after, choices };
    let flow = dataflow.body(body.id).flow();
    let starts_chain = if aliasing.allowed.is_none() { Effects::WRITE | Effects::UNKNOWN } else { Effects::ALLOCATE };
    let chains = body.operations().filter(|&op| body.signature(op).effects.intersects(starts_chain)).count();
    let follows_branches = chains * flow.edges().len() <= MAX_KEPT_ENDS;
    let is_one_cycle = is_circuit(body) || flow.calls().iter().any(|call| returns_twice(body, call));
    let first = if is_one_cycle { Step::Cycle(body.operations().collect()) } else { Step::Region(Region::ROOT) };
    let (mut pending, mut seen) = (vec![first], EntitySet::new());
    let is_choice = |op| !flow.is_faulty(op) && runs_at_most_one_region(body, op);
    while let Some(step) = pending.pop() {
        match step {
            Step::Region(region) => pending.extend(steps_of(body, region, &mut seen).into_iter().rev()),
            Step::Operation(op) if body.regions_of(op).next().is_none() => {
                walk.read(op);
                walk.write(op);
            }
            Step::Operation(op) if is_definition(dataflow, body, op) => {
                pending.push(Step::Resume(std::mem::take(&mut walk.ends)));
                pending.push(match Vec::from_iter(body.regions_of(op))[..] {
                    [only] => Step::Region(only),
                    _ => Step::Cycle(body.nested_operations(op).collect()),
                });
            }
            Step::Resume(ends) => walk.ends = ends,
            Step::Operation(op) if is_choice(op) && walk.choices.len() < MAX_CHOICE_DEPTH => {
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
            Step::ComeFrom(_) | Step::Leave(_) if !follows_branches => {}
            Step::ComeFrom(blocks) => walk.come_from(&blocks),
            Step::Leave(blocks) => {
                let ends = Rc::new(walk.ends.clone());
                walk.ends_after.extend(blocks.into_iter().map(|block| (block, ends.clone())));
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

/// Whether all operations of `body` act at once and for ever, as in a hardware module.
pub(super) fn is_circuit(body: BodyRef) -> bool {
    body.owner().is_some_and(|(outer, op)| {
        let signature = outer.signature(op);
        signature.has(Traits::GRAPH_REGIONS) && !signature.has(Traits::SYMBOL_TABLE)
    })
}

/// As `setjmp` does, to which control may come back from any later call.
fn returns_twice(body: BodyRef, call: &Call) -> bool {
    let interner = body.interner();
    let says_so = |body: BodyRef, op| {
        let entries = body.signature(op).attribute(interner, "passthrough").and_then(|list| interner.members(list));
        entries.unwrap_or_default().iter().any(|&entry| interner.string(entry) == Some("returns_twice"))
    };
    let callee = call.callee.and_then(|name| body.resolve(call.op, name).symbol());
    says_so(body, call.op) || callee.is_some_and(|callee| says_so(body.document.body(callee.body), callee.op))
}

/// The strongly connected sets of blocks in topological order, by Kosaraju's algorithm.
fn steps_of(body: BodyRef, region: Region, seen: &mut EntitySet<Block>) -> Vec<Step> {
    if let [only] = *body.blocks_of(region)
        && successors(body, only).next().is_none()
    {
        return body.operations_of(only).map(Step::Operation).collect();
    }
    let (mut unplaced, mut steps) = (predecessors(body, region), Vec::new());
    for head in reverse_postorder(body, region, seen) {
        let Some(mut sources) = unplaced.remove(&head) else { continue };
        let (loops_to_itself, mut blocks, mut next) = (sources.contains(&head), vec![head], 0);
        while let Some(&block) = sources.get(next) {
            next += 1;
            if let Some(earlier) = unplaced.remove(&block) {
                blocks.push(block);
                sources.extend(earlier);
            }
        }
        steps.push(Step::ComeFrom(sources));
        if loops_to_itself || blocks.len() > 1 {
            steps.push(Step::Cycle(blocks.iter().flat_map(|&block| body.operations_within(block)).collect()));
        } else {
            steps.extend(body.operations_of(head).map(Step::Operation));
        }
        steps.push(Step::Leave(blocks));
    }
    // Not only the exits: another thread may see what a loop without an end writes.
    steps.push(Step::ComeFrom(body.blocks_of(region).to_vec()));
    steps
}

impl Walk<'_> {
    fn read(&mut self, op: Operation) {
        let reader = self.calls.get(&op).map_or(Node::Operation(op), |ports| ports.read);
        for base in self.bases(op, Access::READ) {
            if self.aliasing.allowed.is_none() {
                self.draw_from(Chain::Certain(base), reader);
                if base.is_known_to_callers() {
                    self.graph.edge(self.own.read, reader);
                }
            } else if let Base::Allocation(value) = base {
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
                Base::Unknown if self.aliasing.allowed.is_none() => continue,
                _ if self.aliasing.allowed.is_none() => (Chain::Certain(base), base.is_known_to_callers()),
                Base::Allocation(value) => (Chain::Allocation(value), self.aliasing.escapes(self.body.id, value)),
                _ => (Chain::Unknown, true),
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
        self.set_end(chain, Some(end));
    }

    fn set_end(&mut self, chain: Chain, end: Option<Node>) {
        let before = match end {
            Some(end) => self.ends.insert(chain, end),
            None => self.ends.remove(&chain),
        };
        if let Some(choice) = self.choices.last_mut() {
            choice.before.entry(chain).or_insert(before);
        }
    }

    /// Goes on from the chains of those `blocks` that have been left, if there are any. So a block does not see what only the
    /// other side of a branch wrote.
    fn come_from(&mut self, blocks: &[Block]) {
        let mut sources = blocks.iter().filter_map(|block| self.ends_after.get(block));
        let Some(mut joined) = sources.next().map(|first| Ends::clone(first)) else { return };
        for (&chain, &end) in sources.flat_map(|ends| ends.iter()) {
            let known = joined.entry(chain).or_insert(end);
            if *known != end {
                let both = self.graph.junction();
                self.graph.edge(end, both);
                self.graph.edge(std::mem::replace(known, both), both);
            }
        }
        let chains: Vec<Chain> = self.ends.keys().chain(joined.keys()).copied().collect();
        for chain in chains {
            if self.ends.get(&chain) != joined.get(&chain) {
                self.set_end(chain, joined.get(&chain).copied());
            }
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
