//! The part of a body that computes a root on its own: a backward slice, widened to whole operations.
//!
//! It runs up to the first time that the root is computed. The operations around the root are left out, so the arguments of their
//! regions are inputs. A callee counts as a whole.

use cranelift_entity::EntitySet;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Block, BodyRef, Definition, Operation, Region, Value};
use rustc_hash::FxHashSet;

use super::certainty::ALL;
use super::definitions::is_definition;
use super::dependence::Dependences;
use super::graph::{Graph, GraphBuilder, Node, Owner, walk};
use super::memory::is_circuit;
use super::order::definitions_first;
use super::use_def::{inputs, operands};
use super::{Direction, Root, SliceOptions};
use crate::blocks::{predecessors, successors};
use crate::{Dataflow, Flow};

pub struct Standalone {
    /// What to write out, in order.
    pub parts: Vec<Part>,
    /// The operations of `parts`, and those nested in them that stay.
    pub kept: EntitySet<Operation>,
    /// The values that it uses and does not define.
    pub inputs: Vec<Value>,
    pub results: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Label(Block),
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
    let (results, last): (Vec<Value>, _) = match root {
        Root::Value(_, value) => (vec![value], body[value].definition),
        Root::Operation(_, op) if is_terminator(op) => (operands(body, op).collect(), Definition::Result(op)),
        Root::Operation(_, op) => (body.results(op).collect(), Definition::Result(op)),
    };
    let own = root.operation(document).map(|(_, op)| op).filter(|&op| !is_terminator(op));
    let mut parts = parts_before(dataflow, body, last, own, keeps_kind && is_circuit(body));
    parts.retain(|&part| !matches!(part, Part::Operation(op) if !can_move(op)));

    let mut is_candidate = EntitySet::new();
    let mut roots: Vec<Node> = results.iter().copied().map(Node::Value).chain(own.map(Node::Operation)).collect();
    for &part in &parts {
        let Part::Operation(op) = part else { continue };
        is_candidate.extend(body.with_nested(op));
        roots.extend((body.successors(op).len() > 0).then_some(Node::Operation(op)));
    }
    let options = SliceOptions { stay_in_function: true, ..SliceOptions::default() };
    let mut dependences = Dependences::around(dataflow, root, &options);
    dependences.allow(ALL);
    let mut graph = dependences.graph;
    add_wholes(body, dataflow.body(body.id).flow(), &mut graph);
    let may_stay = |&owner: &Owner| !matches!(owner, Owner::Operation(_, op) if !is_candidate.contains(op));
    let is_open: Vec<bool> = graph.owners.iter().map(may_stay).collect();
    let mut reached = roots.into_iter().map(|node| graph.vertex(node)).filter(|&at| is_open[at as usize]).collect();
    walk(&mut reached, &[&Graph::new(is_open.len(), &graph.edges, Direction::Backward)], &is_open);

    let mut kept = EntitySet::new();
    kept.extend(reached.into_iter().filter_map(|vertex| Some(graph.owners[vertex as usize].member()?.1)));
    parts.retain(|&part| !matches!(part, Part::Operation(op) if !kept.contains(op)));
    Standalone { inputs: undefined_values(body, &parts, &kept, &results), parts, kept, results }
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
        let (mut reached, mut pending) = (FxHashSet::default(), vec![body.blocks_of(region)[0]]);
        while let Some(block) = pending.pop() {
            if reached.insert(block) && block != goal && leading.contains(&block) {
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
            if is_circuit && region == Region::ROOT {
                let is_wanted = |op| Some(op) == own || Some(op) != stop && !body.signature(op).has(Traits::TERMINATOR);
                parts.extend(body.operations_of(block).filter(|&op| is_wanted(op)).map(Part::Operation));
            } else if block == goal {
                parts.extend(operations_before(body, block, stop, own).into_iter().map(Part::Operation));
            } else if leading.contains(&block) {
                parts.extend(body.operations_of(block).map(Part::Operation));
            } else {
                parts.push(Part::Missed);
            }
        }
        heads.push(head);
        let owner = body[region].owner.expand().filter(|&owner| !is_definition(dataflow, body, owner));
        level = owner.map(|owner| (body[owner].block, Some(owner)));
    }
    heads.into_iter().rev().flatten().chain(tail).collect()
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
        body.operands(op).for_each(|operand| graph.edge(Node::Handover(operand), Node::Operation(op)));
        let Some(parent) = body.parent(op) else { continue };
        if is_fixed.contains(parent) || !flow.is_structured(parent) {
            is_fixed.insert(op);
        }
        if is_fixed.contains(op) || body.signature(op).has(Traits::TERMINATOR) || body.successors(op).len() > 0 {
            graph.edge(Node::Operation(op), Node::Operation(parent));
        }
    }
}

fn undefined_values(body: BodyRef, parts: &[Part], kept: &EntitySet<Operation>, results: &[Value]) -> Vec<Value> {
    let label = |part: &Part| if let Part::Label(block) = *part { Some(block) } else { None };
    let labelled: FxHashSet<Block> = parts.iter().filter_map(label).collect();
    let is_defined = |value: Value| match body[value].definition {
        Definition::Result(op) => kept.contains(op),
        Definition::Argument(block) => {
            labelled.contains(&block) || body[body[block].region].owner.expand().is_some_and(|op| kept.contains(op))
        }
    };
    let used = body.operations().filter(|&op| kept.contains(op)).flat_map(|op| operands(body, op));
    let mut values: Vec<Value> = used.chain(results.iter().copied()).filter(|&value| !is_defined(value)).collect();
    values.sort_unstable();
    values.dedup();
    values
}
