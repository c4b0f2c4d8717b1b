//! The dependence graph of one body, apart from what its edges mean.
//!
//! Both directions of a slice walk the same edges, so each is the exact converse of the other.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{Block, BodyRef, Operation, Use, Value};

use super::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Value(Value),
    /// That the operation runs, and what it does with the operands that it does not just hand on.
    Operation(Operation),
    /// One operand being handed on, apart from the others of its operation.
    Handover(Use),
    /// Whether and how often the block runs.
    Block(Block),
    /// What the regions of the operation hand back and do.
    Inside(Operation),
    /// Stands between many sources and many dependents, to keep the edges few.
    Junction(u32),
}

/// Gives the nodes of a body dense numbers, kind after kind.
#[derive(Clone, Copy)]
struct Numbering {
    starts: [u32; 6],
}

pub(super) struct Builder {
    numbering: Numbering,
    junctions: u32,
    /// Each as (source, dependent).
    edges: Vec<(u32, u32)>,
}

/// For each node, a run of `neighbors`.
pub(super) struct Graph {
    numbering: Numbering,
    ends: Vec<u32>,
    neighbors: Vec<u32>,
}

impl Builder {
    pub fn new(body: BodyRef) -> Builder {
        let operations = body.operations().len();
        let mut starts = [0, body.values().len(), operations, body.uses().len(), body.blocks().len(), operations];
        (1..starts.len()).for_each(|kind| starts[kind] += starts[kind - 1]);
        Builder { numbering: Numbering { starts: starts.map(|start| start as u32) }, junctions: 0, edges: Vec::new() }
    }

    pub fn edge(&mut self, source: Node, dependent: Node) {
        self.edges.push((self.numbering.number(source), self.numbering.number(dependent)));
    }

    pub fn junction(&mut self) -> Node {
        self.junctions += 1;
        Node::Junction(self.junctions - 1)
    }

    pub fn finish(mut self, direction: Direction) -> Graph {
        if direction == Direction::Backward {
            self.edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0));
        }
        let mut ends = vec![0; self.numbering.number(Node::Junction(self.junctions)) as usize + 2];
        self.edges.iter().for_each(|&(from, _)| ends[from as usize + 2] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut neighbors = vec![0; self.edges.len()];
        for (from, to) in self.edges {
            neighbors[ends[from as usize + 1] as usize] = to;
            ends[from as usize + 1] += 1;
        }
        Graph { numbering: self.numbering, ends, neighbors }
    }
}

impl Graph {
    /// Every node that is one edge or more from one of `roots`, each once.
    pub fn reached_from(&self, roots: &[Node]) -> Vec<Node> {
        let mut is_reached = vec![false; self.ends.len()];
        let mut pending: Vec<u32> = roots.iter().map(|&root| self.numbering.number(root)).collect();
        let mut reached = Vec::new();
        while let Some(node) = pending.pop() {
            for &next in &self.neighbors[self.ends[node as usize] as usize..self.ends[node as usize + 1] as usize] {
                if !std::mem::replace(&mut is_reached[next as usize], true) {
                    pending.push(next);
                    reached.push(self.numbering.node(next));
                }
            }
        }
        reached
    }
}

impl Numbering {
    fn number(self, node: Node) -> u32 {
        let (kind, index) = match node {
            Node::Value(value) => (0, value.as_u32()),
            Node::Operation(op) => (1, op.as_u32()),
            Node::Handover(operand) => (2, operand.as_u32()),
            Node::Block(block) => (3, block.as_u32()),
            Node::Inside(op) => (4, op.as_u32()),
            Node::Junction(index) => (5, index),
        };
        self.starts[kind] + index
    }

    fn node(self, number: u32) -> Node {
        let kind = self.starts.partition_point(|&start| start <= number) - 1;
        let index = (number - self.starts[kind]) as usize;
        match kind {
            0 => Node::Value(Value::new(index)),
            1 => Node::Operation(Operation::new(index)),
            2 => Node::Handover(Use::new(index)),
            3 => Node::Block(Block::new(index)),
            4 => Node::Inside(Operation::new(index)),
            _ => Node::Junction(index as u32),
        }
    }
}
