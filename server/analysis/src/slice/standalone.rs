//! The part of a body that computes a root on its own: a backward slice, widened to whole operations.
//!
//! It runs up to the first time that the root is computed. The operations around the root are left out, so the arguments of their
//! regions are inputs. A callee counts as a whole.

use cranelift_entity::EntitySet;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Block, BodyRef, Definition, Operation, Region, Use, Value};
use rustc_hash::FxHashSet;

use super::certainty::ALL;
use super::definitions::is_definition;
use super::dependence::Dependences;
use super::graph::{Graph, GraphBuilder, Node, walk};
use super::member::is_instruction;
use super::order::definitions_first;
use super::runs::is_circuit;
use super::use_def::{inputs, operands, own_operands};
use super::{Direction, Member, Root, SliceOptions};
use crate::blocks::{predecessors, successors};
use crate::{Dataflow, Flow};

pub struct Standalone {
    /// What to write out, in order.
    pub parts: Vec<Part>,
    /// The operations of `parts`, and those nested in them that stay.
    pub kept: EntitySet<Operation>,
    /// The root's operation, if that is a branch with a result. It is to be written as one that goes on to the next.
    pub unbranched: Option<Operation>,
    /// The values that it uses and does not define.
    pub inputs: Vec<Value>,
    pub results: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Label(Block),
    /// It keeps the entries for which [`Standalone::brings`] holds.
    Phi(Value),
    Operation(Operation),
    /// The results are ready.
    Return,
    /// Control has gone where it cannot reach the root.
    Missed,
}

/// `can_move` says whether an operation may stand outside its parent. The results of one that may not are inputs.
/// If it `keeps_kind`, the parts go into an operation like the one that the body is in.
pub fn standalone(
    dataflow: &Dataflow,
    root: Root,
    keeps_kind: bool,
    can_move: impl Fn(Operation) -> bool,
) -> Standalone {
    let document = dataflow.document();
    let body = document.body(root.body());
    let is_terminator = |op| body.signature(op).has(Traits::TERMINATOR) || body.successors(op).len() > 0;
    let own = root.member(document).operation();
    let unbranched = own.filter(|&op| is_terminator(op) && document.spelling().unbranched(body, op).is_some());
    let own = own.filter(|&op| !is_terminator(op)).or(unbranched);
    let (results, last): (Vec<Value>, _) = match root {
        Root::Value(_, value) => (vec![value], body[value].definition),
        Root::Operation(_, op) if own.is_none() => (operands(body, op).collect(), Definition::Result(op)),
        Root::Operation(_, op) => (body.results(op).collect(), Definition::Result(op)),
    };
    let mut parts = parts_before(dataflow, body, last, own, keeps_kind && is_circuit(body));
    parts.retain(|&part| !matches!(part, Part::Operation(op) if !can_move(op)));

    let mut roots: Vec<Node> = results.iter().copied().map(Node::Value).chain(own.map(Node::Operation)).collect();
    let (mut is_candidate, mut phis) = (EntitySet::new(), EntitySet::new());
    for &part in &parts {
        match part {
            Part::Phi(phi) => _ = phis.insert(phi),
            Part::Operation(op) => {
                is_candidate.extend(body.with_nested(op));
                let shapes_control = body.successors(op).len() > 0 || document.spelling().opens_block(body, op);
                roots.extend(shapes_control.then_some(Node::Operation(op)));
            }
            Part::Label(_) | Part::Return | Part::Missed => {}
        }
    }
    let candidates = Standalone { parts, kept: is_candidate, unbranched, inputs: Vec::new(), results };
    let needed = needed(dataflow, root, roots, &candidates, &phis);

    let mut slice = Standalone { kept: EntitySet::new(), ..candidates };
    slice.kept.extend(needed.iter().filter_map(|member| member.operation()));
    slice.parts.retain(|&part| match part {
        Part::Phi(phi) => needed.contains(&Member::Argument(body.id, phi)),
        Part::Operation(op) => slice.kept.contains(op),
        Part::Label(_) | Part::Return | Part::Missed => true,
    });
    slice.inputs = undefined_values(body, &slice);
    slice
}

impl Standalone {
    /// Whether the branch that brings `operand` to a `phi` is still there.
    pub fn brings(&self, body: BodyRef, operand: Use) -> bool {
        self.kept.contains(body.user(operand)) && Some(body.user(operand)) != self.unbranched
    }
}

/// What `roots` depend on, among the operations of `candidates` and their `phis`.
fn needed(
    dataflow: &Dataflow,
    root: Root,
    roots: Vec<Node>,
    candidates: &Standalone,
    phis: &EntitySet<Value>,
) -> FxHashSet<Member> {
    let body = dataflow.document().body(root.body());
    let options = SliceOptions { stay_in_function: true, ..SliceOptions::default() };
    let mut dependences = Dependences::around(dataflow, root, &options);
    dependences.allow(ALL);
    let mut graph = dependences.graph;
    add_wholes(body, dataflow.body(body.id).flow(), &mut graph);
    let may_stay = |&owner: &Option<Member>| match owner {
        Some(Member::Operation(_, op)) => candidates.kept.contains(op),
        Some(Member::Argument(_, value)) => !body.has_own_statement(value) || phis.contains(value),
        None => true,
    };
    let mut is_open: Vec<bool> = graph.owners.iter().map(may_stay).collect();
    for operand in phis.iter().flat_map(|phi| body.incoming(phi)).filter(|&it| !candidates.brings(body, it)) {
        is_open[graph.vertex(Node::Handover(operand)) as usize] = false;
    }
    let mut reached = roots.into_iter().map(|node| graph.vertex(node)).filter(|&at| is_open[at as usize]).collect();
    walk(&mut reached, &[&Graph::new(is_open.len(), &graph.edges, Direction::Backward)], &is_open);
    reached.into_iter().filter_map(|vertex| graph.owners[vertex as usize]).collect()
}

/// All that may run before `last` is first defined, and `own`, with each region around it spliced into the next one out.
/// In a circuit that is every operation, since a register may be fed from below.
fn parts_before(
    dataflow: &Dataflow,
    body: BodyRef,
    last: Definition,
    own: Option<Operation>,
    is_circuit: bool,
) -> Vec<Part> {
    let mut level = Some(match last {
        Definition::Result(op) => (body[op].block, Some(op)),
        Definition::Argument(block) => (block, None),
    });
    // The parts before and after the return, both from the inside out.
    let (mut heads, mut tail) = (Vec::new(), vec![Part::Return]);
    while let Some((goal, stop)) = level {
        let region = body[goal].region;
        let (mut unseen, mut pending, mut leading) = (predecessors(body, region), vec![goal], FxHashSet::default());
        while let Some(block) = pending.pop() {
            leading.insert(block);
            pending.extend(unseen.remove(&block).into_iter().flatten());
        }
        let is_whole = |block: Block| {
            leading.contains(&block) || opener(body, block).is_some_and(|op| body.successors(op).len() > 0)
        };
        let (mut reached, mut pending) = (FxHashSet::default(), vec![body.blocks_of(region)[0]]);
        while let Some(block) = pending.pop() {
            if reached.insert(block) && block != goal && is_whole(block) {
                pending.extend(successors(body, block));
            }
        }
        // What a block that never runs uses may be defined in any other.
        let is_dead = !reached.contains(&goal);
        let (mut head, goal_position) = (Vec::new(), body.block_position(goal));
        for (index, &block) in body.blocks_of(region).iter().enumerate() {
            let parts = if index <= goal_position { &mut head } else { &mut tail };
            if !is_dead && !reached.contains(&block) {
                continue;
            }
            parts.extend((index > 0).then_some(Part::Label(block)));
            parts.extend(body.arguments(block).filter(|&value| body.has_own_statement(value)).map(Part::Phi));
            if is_circuit && region == Region::ROOT {
                let is_wanted = |op| Some(op) == own || Some(op) != stop && !body.signature(op).has(Traits::TERMINATOR);
                parts.extend(body.operations_of(block).filter(|&op| is_wanted(op)).map(Part::Operation));
            } else if block == goal && stop.is_some() {
                parts.extend(operations_before(body, block, stop, own).into_iter().map(Part::Operation));
            } else if block != goal && is_whole(block) {
                parts.extend(body.operations_of(block).map(Part::Operation));
            } else {
                let opener = opener(body, block);
                parts.extend(operations_before(body, block, opener, opener).into_iter().map(Part::Operation));
                parts.extend((block != goal).then_some(Part::Missed));
            }
        }
        heads.push(head);
        let owner = body[region].owner.expand().filter(|&owner| !is_definition(dataflow, body, owner));
        level = owner.map(|owner| (body[owner].block, Some(owner)));
    }
    heads.into_iter().rev().flatten().chain(tail).collect()
}

/// The operation without which control cannot come to `block`, such as a `landingpad`.
pub fn opener(body: BodyRef, block: Block) -> Option<Operation> {
    let first = body.operations_of(block).find(|&op| is_instruction(body, op))?;
    body.document.spelling().opens_block(body, first).then_some(first)
}

/// Those above `stop`, `stop` if it is `own`, and in a graph region those below that they use.
fn operations_before(body: BodyRef, block: Block, stop: Option<Operation>, own: Option<Operation>) -> Vec<Operation> {
    let Some(stop) = stop else { return Vec::new() };
    let mut operations: Vec<Operation> = body.operations_of(block).take_while(|&op| !body.precedes(stop, op)).collect();
    if body[body[block].region].may_be_graph {
        let (mut later, mut done) = (FxHashSet::default(), 0);
        while let Some(&op) = operations.get(done) {
            done += 1;
            let sources = inputs(body, op).filter_map(|value| body.defining_operation(value));
            operations
                .extend(sources.filter(|&op| body.precedes(stop, op) && body[op].block == block && later.insert(op)));
        }
        operations = definitions_first(body, &operations);
    }
    operations.retain(|&op| op != stop || Some(op) == own);
    operations
}

/// Text that stays must stay valid: an operation needs all its operands, its terminators, and all of a region that we do not know.
fn add_wholes(body: BodyRef, flow: &Flow, graph: &mut GraphBuilder) {
    let mut is_fixed = EntitySet::new();
    for op in body.operations() {
        own_operands(body, op).for_each(|operand| graph.edge(Node::Handover(operand), Node::Operation(op)));
        let Some(parent) = body.parent(op) else { continue };
        if is_fixed.contains(parent) || !flow.is_structured(parent) {
            is_fixed.insert(op);
        }
        if is_fixed.contains(op) || body.signature(op).has(Traits::TERMINATOR) || body.successors(op).len() > 0 {
            graph.edge(Node::Operation(op), Node::Operation(parent));
        }
    }
}

fn undefined_values(body: BodyRef, slice: &Standalone) -> Vec<Value> {
    let (mut arguments, mut values) = (EntitySet::new(), slice.results.clone());
    for &part in &slice.parts {
        match part {
            Part::Label(block) => {
                arguments.extend(body.arguments(block).filter(|&value| !body.has_own_statement(value)))
            }
            Part::Phi(phi) => {
                arguments.insert(phi);
                let brought = body.incoming(phi).filter(|&operand| slice.brings(body, operand));
                values.extend(brought.filter_map(|operand| body.used_value(operand)));
            }
            Part::Operation(_) | Part::Return | Part::Missed => {}
        }
    }
    values.extend(slice.kept.iter().flat_map(|op| operands(body, op)));
    values.retain(|&value| match body[value].definition {
        Definition::Result(op) => !slice.kept.contains(op),
        Definition::Argument(block) => {
            let owner = body[body[block].region].owner.expand();
            !arguments.contains(value) && owner.is_none_or(|op| !slice.kept.contains(op))
        }
    });
    values.sort_unstable();
    values.dedup();
    values
}
