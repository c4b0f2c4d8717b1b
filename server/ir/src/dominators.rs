//! The dominator trees of a body's regions, by the Semi-NCA algorithm, without recursion.

use cranelift_entity::SecondaryMap;

use crate::{Block, Body, Region};

const NONE: u32 = u32::MAX;

/// "Reachable" here means by any path from the entry block, whatever the branch conditions are.
#[derive(Debug)]
pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Its subtree is numbered from `first` up to `end`. Both are 0 for an unreachable block.
    first: u32,
    end: u32,
}

impl Dominators {
    pub fn new(body: &Body) -> Dominators {
        let mut nodes = SecondaryMap::with_default(Node { first: 0, end: 0 });
        let mut numbers = SecondaryMap::with_default(NONE);
        for region in body.regions() {
            match *body.blocks_of(region) {
                [] => {}
                [only] => nodes[only].end = 1,
                _ => build(body, region, &mut numbers, &mut nodes),
            }
        }
        Dominators { nodes }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].end > 0
    }

    /// In a walk of the tree, the number of a reachable block and then those of all that it dominates.
    pub fn subtree(&self, block: Block) -> std::ops::Range<u32> {
        self.nodes[block].first..self.nodes[block].end
    }

    /// For two reachable blocks of one region. A block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        self.is_reachable(below) && (self.nodes[above].first..self.nodes[above].end).contains(&self.nodes[below].first)
    }
}

fn build(body: &Body, region: Region, numbers: &mut SecondaryMap<Block, u32>, nodes: &mut SecondaryMap<Block, Node>) {
    // Number the blocks in depth-first order, and collect the edges as (target, source).
    let (mut order, mut parents, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    let mut pending = vec![(body.blocks_of(region)[0], 0)];
    while let Some((block, source)) = pending.pop() {
        if numbers[block] == NONE {
            numbers[block] = order.len() as u32;
            order.push(block);
            parents.push(source);
            let successors = body.last_operation(block).into_iter().flat_map(|last| body.successors(last)).flatten();
            pending.extend(successors.map(|successor| (successor, numbers[block])));
        }
        edges.push((numbers[block], source));
    }
    edges.sort_unstable();

    let dominators = immediate_dominators(parents, &edges);
    let mut sizes = vec![1; order.len()];
    (1..order.len()).rev().for_each(|number| sizes[dominators[number] as usize] += sizes[number]);
    let mut free = vec![1; order.len()];
    nodes[order[0]] = Node { first: 0, end: sizes[0] };
    for number in 1..order.len() {
        let parent = dominators[number] as usize;
        let first = free[parent];
        free[parent] += sizes[number];
        free[number] = first + 1;
        nodes[order[number]] = Node { first, end: first + sizes[number] };
    }
}

/// Vertices are depth-first numbers, `parents` is the search tree, and `edges` is sorted.
pub fn immediate_dominators(parents: Vec<u32>, edges: &[(u32, u32)]) -> Vec<u32> {
    let mut ancestors = parents.clone();
    let mut semi: Vec<u32> = (0..parents.len() as u32).collect();
    let mut least = semi.clone();
    let mut path = Vec::new();
    for into in edges.chunk_by(|a, b| a.0 == b.0).rev().filter(|into| into[0].0 > 0) {
        let vertex = into[0].0;
        for &(_, source) in into {
            let mut top = source;
            while top > vertex && ancestors[top as usize] > vertex {
                path.push(top as usize);
                top = ancestors[top as usize];
            }
            while let Some(below) = path.pop() {
                let above = ancestors[below] as usize;
                least[below] = least[below].min(least[above]);
                ancestors[below] = ancestors[above];
            }
            semi[vertex as usize] = semi[vertex as usize].min(least[source as usize]);
        }
        least[vertex as usize] = semi[vertex as usize];
    }
    let mut dominators = parents;
    // Climbing the tree one step at a time is quadratic where a long chain ends in a wide branch. Skew-binary jumps are not.
    let (mut jumps, mut depths) = (vec![0; dominators.len()], vec![0u32; dominators.len()]);
    for vertex in 1..dominators.len() {
        let (mut above, bound) = (dominators[vertex] as usize, semi[vertex] as usize);
        while above > bound {
            above = if jumps[above] as usize > bound { jumps[above] } else { dominators[above] } as usize;
        }
        let (near, far) = (jumps[above] as usize, jumps[jumps[above] as usize] as usize);
        jumps[vertex] = if depths[above] - depths[near] == depths[near] - depths[far] { far } else { above } as u32;
        (dominators[vertex], depths[vertex]) = (above as u32, depths[above] + 1);
    }
    dominators
}
