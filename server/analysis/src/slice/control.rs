//! Control dependence among the blocks of a region: which branches decide whether a block runs.
//!
//! A branch decides the blocks from each successor up the post-dominator tree, short of the branch's own post-dominator.
//! Listing those pairs takes quadratic time on nested loops, so stretches of the tree are shared through junctions.

use ir_analyzer_ir::{Block, BodyRef, Operation, Region, immediate_dominators};

use super::graph::{GraphBuilder, Node};
use crate::blocks::successors;

const UNSEEN: u32 = u32::MAX;

/// Vertex 0 is the region's exit. The others are its blocks, numbered by a depth-first search back from there.
struct PostDominators {
    /// By a block's place in its region.
    vertices: Vec<u32>,
    parents: Vec<u32>,
}

/// What decides where control goes after `op`. A call that may unwind has a node for that, since its own only says that it runs.
pub(super) fn decision(body: BodyRef, op: Operation) -> Node {
    let is_call = || body.signature(op).def.as_ref().is_some_and(|def| def.call.is_some());
    if body.successors(op).len() > 1 && is_call() { Node::Inside(op) } else { Node::Operation(op) }
}

pub(super) fn add_edges(body: BodyRef, region: Region, graph: &mut GraphBuilder) {
    let blocks = body.blocks_of(region);
    if blocks.len() < 2 {
        return;
    }
    let places = |&block: &Block| successors(body, block).map(|target| body.block_position(target)).collect();
    let successors: Vec<Vec<usize>> = blocks.iter().map(places).collect();
    let PostDominators { vertices, parents } = PostDominators::new(&successors);

    // `stretches[v]` leads to the blocks from `v` up to, but not with, `tops[v]`.
    let mut stretches = vec![Node::Block(blocks[0]); parents.len()];
    vertices.iter().zip(blocks).for_each(|(&vertex, &block)| stretches[vertex as usize] = Node::Block(block));
    let mut tops = parents.clone();
    let limit_of = |place: usize| parents[vertices[place] as usize];
    // An ancestor has a lower number. Taking low branches first means that no stretch passes a later limit.
    let mut branches: Vec<usize> = (0..blocks.len()).filter(|&place| successors[place].len() > 1).collect();
    branches.sort_unstable_by_key(|&place| std::cmp::Reverse(limit_of(place)));
    for place in branches {
        let (limit, Some(branch)) = (limit_of(place), body.last_operation(blocks[place])) else { continue };
        for first in successors[place].iter().map(|&target| vertices[target]).filter(|&first| first > limit) {
            let climb = std::iter::successors(Some(first), |&vertex| Some(tops[vertex as usize]));
            let path: Vec<usize> = climb.take_while(|&vertex| vertex > limit).map(|vertex| vertex as usize).collect();
            for pair in path.windows(2).rev() {
                let junction = graph.junction();
                pair.iter().for_each(|&vertex| graph.edge(junction, stretches[vertex]));
                (stretches[pair[0]], tops[pair[0]]) = (junction, limit);
            }
            graph.edge(decision(body, branch), stretches[first as usize]);
        }
    }
}

impl PostDominators {
    fn new(successors: &[Vec<usize>]) -> PostDominators {
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (source, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&target| predecessors[target].push(source));
        }
        let (mut vertices, mut parents, mut edges) = (vec![UNSEEN; successors.len()], vec![0], Vec::new());
        // An endless loop has no way out, so its last block counts as one.
        let exits = (0..successors.len()).filter(|&place| successors[place].is_empty());
        for exit in exits.chain((0..successors.len()).rev()) {
            let mut pending = if vertices[exit] == UNSEEN { vec![(exit, 0)] } else { continue };
            while let Some((place, from)) = pending.pop() {
                if vertices[place] == UNSEEN {
                    vertices[place] = parents.len() as u32;
                    parents.push(from);
                    pending.extend(predecessors[place].iter().map(|&source| (source, vertices[place])));
                }
                edges.push((vertices[place], from));
            }
        }
        edges.sort_unstable();
        PostDominators { vertices, parents: immediate_dominators(parents, &edges) }
    }
}
