//! Graphs to draw: a function's control flow, and a slice's dataflow.
//!
//! Every string in a graph is plain text, much of it the user's. Whoever draws it must escape it.

mod control_flow;
mod dataflow;
mod dot;
#[cfg(test)]
mod tests;

use std::fmt;

use ir_analyzer_ir::Document;
use ir_analyzer_syntax::Span;

pub use control_flow::control_flow_graph;
pub use dataflow::slice_graph;

/// Past these, a layout takes many seconds and nobody can read it.
pub const NODE_LIMIT: usize = 1_500;
pub const EDGE_LIMIT: usize = 6_000;
const LINE_WIDTH: usize = 56;

#[derive(Debug)]
pub struct Graph {
    pub title: String,
    /// The function, or the slice's root.
    pub span: Span,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
    /// Never empty. A block's first line is its heading.
    pub lines: Vec<Line>,
    pub is_unreachable: bool,
    /// Whether a slice starts here.
    pub is_root: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A block, or the part of one before, between or after operations with regions.
    Block,
    Operation,
    Argument,
}

#[derive(Debug)]
pub struct Line {
    pub text: String,
    /// Where a click on it leads.
    pub offset: u32,
}

/// Between two places in [`Graph::nodes`].
#[derive(Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub label: Option<&'static str>,
    pub is_never_taken: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    Flow,
    /// Into, out of or past the regions of an operation, when we do not know how it runs them.
    Unknown,
    Value,
    Effect,
    Control,
}

/// Why there is no graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoGraph {
    NoFunction,
    NoSlice,
    TooManyNodes(usize),
    TooManyEdges(usize),
}

impl Graph {
    fn within_limits(self) -> Result<Graph, NoGraph> {
        match (self.nodes.len(), self.edges.len()) {
            (nodes, _) if nodes > NODE_LIMIT => Err(NoGraph::TooManyNodes(nodes)),
            (_, edges) if edges > EDGE_LIMIT => Err(NoGraph::TooManyEdges(edges)),
            _ => Ok(self),
        }
    }
}

impl Line {
    /// The start of the text in `span`, on one line.
    fn quoting(document: &Document, span: Span) -> Line {
        let characters = document.text().byte_slice(span.range()).chars();
        let mut follows_space = true;
        let spaced = characters.map(|character| if character.is_control() { ' ' } else { character });
        let squeezed = spaced.filter(|&next| !(std::mem::replace(&mut follows_space, next == ' ') && next == ' '));
        Line::new(squeezed, span.start)
    }

    fn new(mut characters: impl Iterator<Item = char>, offset: u32) -> Line {
        let mut text: String = characters.by_ref().take(LINE_WIDTH).collect();
        if characters.next().is_some() {
            text.pop();
            text.push('…');
        }
        Line { text, offset }
    }
}

impl NodeKind {
    pub fn name(self) -> &'static str {
        match self {
            NodeKind::Block => "block",
            NodeKind::Operation => "operation",
            NodeKind::Argument => "argument",
        }
    }
}

impl EdgeKind {
    pub fn name(self) -> &'static str {
        match self {
            EdgeKind::Flow => "flow",
            EdgeKind::Unknown => "unknown",
            EdgeKind::Value => "value",
            EdgeKind::Effect => "effect",
            EdgeKind::Control => "control",
        }
    }
}

impl fmt::Display for NoGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoGraph::NoFunction => write!(f, "There is no function here. Put the cursor in one that has a body."),
            NoGraph::NoSlice => write!(f, "There is no slice here. Put the cursor on a value or an operation."),
            NoGraph::TooManyNodes(count) => write!(f, "This graph has {count} nodes, and the limit is {NODE_LIMIT}."),
            NoGraph::TooManyEdges(count) => write!(f, "This graph has {count} edges, and the limit is {EDGE_LIMIT}."),
        }
    }
}
