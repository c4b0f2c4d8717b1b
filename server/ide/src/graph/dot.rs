//! Writes a graph in Graphviz's language.

use super::{Edge, EdgeKind, Graph, Node, NodeKind};

const FADED: &str = ", color=gray60, fontcolor=gray60";

impl Graph {
    pub fn to_dot(&self) -> String {
        let title = escape(&self.title);
        let nodes: String = self.nodes.iter().enumerate().map(|(index, node)| node_statement(index, node)).collect();
        let edges: String = self.edges.iter().map(edge_statement).collect();
        let style = "labelloc=t;\n  node [shape=box, fontname=monospace];";
        format!("digraph {{\n  label=\"{title}\";\n  {style}\n{nodes}{edges}}}\n")
    }
}

fn node_statement(index: usize, node: &Node) -> String {
    let label: String = node.lines.iter().map(|line| escape(&line.text) + "\\l").collect();
    let shape = if node.kind == NodeKind::Argument { ", style=rounded" } else { "" };
    let weight = if node.is_root { ", penwidth=2" } else { "" };
    let color = if node.is_unreachable { FADED } else { "" };
    format!("  n{index} [label=\"{label}\"{shape}{weight}{color}];\n")
}

fn edge_statement(edge: &Edge) -> String {
    let style = match edge.kind {
        EdgeKind::Flow | EdgeKind::Value => "solid",
        EdgeKind::Effect => "dashed",
        EdgeKind::Unknown | EdgeKind::Control => "dotted",
    };
    let label = edge.label.map(|label| format!(", label=\"{label}\"")).unwrap_or_default();
    let color = if edge.is_never_taken { FADED } else { "" };
    format!("  n{} -> n{} [style={style}{label}{color}];\n", edge.from, edge.to)
}

/// Graphviz also reads entities such as `&lt;` in a quoted string.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
