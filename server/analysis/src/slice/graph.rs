//! The dependence graph of some bodies, apart from what its edges mean.
//!
//! Both directions of a slice walk the same edges, so each is the exact converse of the other.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{Block, BodyId, BodyRef, Operation, Use, Value};

use super::{Direction, Member};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Value(Value),
    /// That the operation runs, and what it does with the operands that it does not just hand on.
    Operation(Operation),
    /// One operand being handed on, apart from the others of its operation.
    Handover(Use),
    /// Whether and how often the block runs.
    Block(Block),
    /// What the regions of the operation hand back and do. For a call that is a branch, which way it goes on.
    Inside(Operation),
    /// Stands between many sources and many dependents, to keep the edges few.
    Junction(Vertex),
}

/// The number of a node among those of all bodies.
pub(super) type Vertex = u32;

/// Takes one body after another. A [`Node`] is one of the body that was begun or resumed last.
#[derive(Default)]
pub(super) struct GraphBuilder {
    /// The first vertex of each kind of node.
    starts: [Vertex; 5],
    /// The `starts` of each body so far.
    bodies: Vec<(BodyId, [Vertex; 5])>,
    /// What reaching each vertex adds to a slice.
    pub owners: Vec<Option<Member>>,
    /// Each as (source, dependent).
    pub edges: Vec<(Vertex, Vertex)>,
}

/// For each vertex, a run of `neighbors`.
pub(super) struct Graph {
    ends: Vec<u32>,
    neighbors: Vec<Vertex>,
}

impl GraphBuilder {
    pub fn begin(&mut self, body: BodyRef) {
        let counts = [0, body.values().len(), body.operations().len(), body.uses().len(), body.blocks().len()];
        let mut start = self.owners.len();
        self.starts = counts.map(|count| {
            start += count;
            start as Vertex
        });
        self.bodies.push((body.id, self.starts));
        self.owners.extend(body.values().map(|value| Some(Member::defining(body, value))));
        self.owners.extend(body.operations().map(|op| Some(Member::Operation(body.id, op))));
        self.owners.extend(body.uses().map(|operand| Some(Member::using(body, operand))));
        self.owners.extend(std::iter::repeat_n(None, body.blocks().len() + body.operations().len()));
    }

    /// Goes back to the body that was begun as number `index`.
    pub fn resume(&mut self, index: usize) {
        self.starts = self.bodies[index].1;
    }

    pub fn edge(&mut self, source: Node, dependent: Node) {
        self.edges.push((self.vertex(source), self.vertex(dependent)));
    }

    pub fn junction(&mut self) -> Node {
        self.owned_junction(None)
    }

    pub fn owned_junction(&mut self, owner: Option<Member>) -> Node {
        self.owners.push(owner);
        Node::Junction(self.owners.len() as Vertex - 1)
    }

    pub fn vertex(&self, node: Node) -> Vertex {
        let (kind, index) = match node {
            Node::Value(value) => (0, value.index()),
            Node::Operation(op) => (1, op.index()),
            Node::Handover(operand) => (2, operand.index()),
            Node::Block(block) => (3, block.index()),
            Node::Inside(op) => (4, op.index()),
            Node::Junction(vertex) => return vertex,
        };
        self.starts[kind] + index as Vertex
    }

    /// The converse of [`GraphBuilder::vertex`], for any body. A [`Node::Inside`] comes back as a junction.
    pub fn node(&self, vertex: Vertex) -> (BodyId, Node) {
        let (body, starts) = self.bodies[self.bodies.partition_point(|(_, starts)| starts[0] <= vertex) - 1];
        let kind = starts.partition_point(|&start| start <= vertex) - 1;
        let index = (vertex - starts[kind]) as usize;
        let node = match kind {
            0 => Node::Value(Value::new(index)),
            1 => Node::Operation(Operation::new(index)),
            2 => Node::Handover(Use::new(index)),
            3 => Node::Block(Block::new(index)),
            _ => Node::Junction(vertex),
        };
        (body, node)
    }
}

impl Graph {
    pub fn new(vertex_count: usize, edges: &[(Vertex, Vertex)], direction: Direction) -> Graph {
        let turned = || edges.iter().map(|&(a, b)| if direction == Direction::Forward { (a, b) } else { (b, a) });
        let mut ends = vec![0; vertex_count + 2];
        turned().for_each(|(from, _)| ends[from as usize + 2] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut neighbors = vec![0; edges.len()];
        for (from, to) in turned() {
            neighbors[ends[from as usize + 1] as usize] = to;
            ends[from as usize + 1] += 1;
        }
        Graph { ends, neighbors }
    }

    pub fn neighbors(&self, vertex: Vertex) -> &[Vertex] {
        &self.neighbors[self.ends[vertex as usize] as usize..self.ends[vertex as usize + 1] as usize]
    }
}

/// Adds to `reached` each open vertex that the edges of `graphs` lead to from there.
pub(super) fn walk(reached: &mut Vec<Vertex>, graphs: &[&Graph], is_open: &[bool]) {
    let mut is_open = is_open.to_vec();
    reached.iter().for_each(|&vertex| is_open[vertex as usize] = false);
    let mut done = 0;
    while let Some(&vertex) = reached.get(done) {
        done += 1;
        let neighbors = graphs.iter().flat_map(|graph| graph.neighbors(vertex));
        reached.extend(neighbors.filter(|&&next| std::mem::take(&mut is_open[next as usize])));
    }
}
