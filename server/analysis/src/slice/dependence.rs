//! Dependence slices, which follow single values through block arguments and regions, and the conditions under which
//! operations run.
//!
//! Each kind of dependence is one function that adds edges to the body's graph. A call counts as one operation, and memory
//! is not followed.

use ir_analyzer_ir::{Block, BodyRef, Document, Operation};

use super::graph::{Builder, Node};
use super::{Direction, Member, Root, control};
use crate::flow::{Flow, Role};

/// Without the root.
pub(super) fn members(document: &Document, root: Root, direction: Direction) -> Vec<Member> {
    let (Root::Value(id, _) | Root::Operation(id, _)) = root;
    let body = document.body(id);
    let flow = Flow::new(body);
    let mut graph = Builder::new(body);
    for op in body.operations() {
        add_values(body, &flow, op, &mut graph);
        add_execution(body, &flow, op, &mut graph);
        add_opaque_regions(body, &flow, op, &mut graph);
    }
    body.regions().for_each(|region| control::add_edges(body, region, &mut graph));

    let roots = match root {
        Root::Value(_, value) => vec![Node::Value(value)],
        Root::Operation(_, op) if direction == Direction::Forward => vec![Node::Operation(op)],
        Root::Operation(_, op) => {
            let parts = body.operands(op).map(Node::Handover).chain(body.results(op).map(Node::Value));
            parts.chain([Node::Operation(op), Node::Inside(op)]).collect()
        }
    };
    let own = root.operation(document);
    let reached = graph.finish(direction).reached_from(&roots).into_iter();
    reached.filter_map(|node| Some((id, operation_of(body, node)?))).filter(|&member| Some(member) != own).collect()
}

/// The operation that a slice lists for reaching `node`.
fn operation_of(body: BodyRef, node: Node) -> Option<Operation> {
    match node {
        Node::Value(value) => body.defining_operation(value),
        Node::Operation(op) => Some(op),
        Node::Handover(operand) => Some(body.user(operand)),
        Node::Block(_) | Node::Inside(_) | Node::Junction(_) => None,
    }
}

/// From operands to results, and to the values that operands become.
fn add_values(body: BodyRef, flow: &Flow, op: Operation, graph: &mut Builder) {
    for operand in body.operands(op) {
        let handover = Node::Handover(operand);
        if let Some(value) = body.used_value(operand) {
            graph.edge(
                Node::Value(value),
                if flow.role(operand) == Role::Forwarded { handover } else { Node::Operation(op) },
            );
        }
        graph.edge(Node::Operation(op), handover);
    }
    for (operand, input) in flow.edges_from(op).flat_map(|(_, edge)| edge.operands.zip(edge.inputs)) {
        graph.edge(Node::Handover(operand), Node::Value(input));
    }
    let is_branch = body.successors(op).len() > 0;
    let unfed = flow.edges_from(op).filter(|_| is_branch).flat_map(|(_, edge)| edge.unfed(&body));
    for value in body.results(op).chain(flow.induction_variables(&body, op)).chain(unfed) {
        graph.edge(Node::Operation(op), Node::Value(value));
    }
}

/// From a block to its operations, and from what steers a region operation to its blocks.
fn add_execution(body: BodyRef, flow: &Flow, op: Operation, graph: &mut Builder) {
    graph.edge(Node::Block(body[op].block), Node::Operation(op));
    // A while loop's condition is on a terminator.
    let deciding = flow.controls(op).map(|operand| body.user(operand)).filter(|&user| user != op);
    for decider in deciding.chain([op]) {
        blocks_in(body, op).for_each(|block| graph.edge(Node::Operation(decider), Node::Block(block)));
    }
}

/// If we do not know how an operation runs its regions, all that they hand back or do may reach all its values.
fn add_opaque_regions(body: BodyRef, flow: &Flow, op: Operation, graph: &mut Builder) {
    if let Some(parent) = body.parent(op).filter(|_| flow.has_effects(op)) {
        graph.edge(Node::Operation(op), Node::Inside(parent));
        graph.edge(Node::Inside(op), Node::Inside(parent));
    }
    if flow.is_structured(op) || blocks_in(body, op).next().is_none() {
        return;
    }
    let exits = blocks_in(body, op).filter_map(|block| body.last_operation(block));
    for exit in exits.filter(|&last| body.successors(last).len() == 0) {
        graph.edge(Node::Operation(exit), Node::Inside(op));
    }
    let arguments =
        body.regions_of(op).filter_map(|region| body.entry_block(region)).flat_map(|entry| body.arguments(entry));
    for value in arguments.chain(body.results(op)) {
        graph.edge(Node::Operation(op), Node::Value(value));
        graph.edge(Node::Inside(op), Node::Value(value));
    }
}

fn blocks_in(body: BodyRef, op: Operation) -> impl Iterator<Item = Block> {
    body.body.regions_of(op).flat_map(move |region| body.body.blocks_of(region)).copied()
}
