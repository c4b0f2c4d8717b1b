//! A slice as a graph: its operations and block arguments, and what each depends on.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::slice::{Dependence, Direction, Link, Member, Root, SliceOptions, linked, root_at};
use ir_analyzer_ir::Document;

use super::{Edge, EdgeKind, Graph, Line, NODE_LIMIT, NoGraph, Node, NodeKind};

/// The root is drawn whatever `options` say of it.
pub fn slice_graph(dataflow: &Dataflow, offset: u32, options: &SliceOptions) -> Result<Graph, NoGraph> {
    let document = dataflow.document();
    let root = root_at(document, offset).ok_or(NoGraph::NoSlice)?;
    let slice = linked(dataflow, root, options, NODE_LIMIT).map_err(NoGraph::TooManyNodes)?;
    let body = document.body(root.body());
    let (name, span) = match root {
        Root::Value(_, value) => (body.value_name(value), body.value_span(value)),
        Root::Operation(_, op) => (Line::quoting(document, body.name_span(op)).text, body.header_span(op)),
    };
    let direction = if options.direction == Direction::Forward { "Forward" } else { "Backward" };
    let root = root.member(document);
    let nodes = slice.items.iter().map(|&item| node(document, item, item == root)).collect();
    let edges = slice.links.iter().map(edge).collect();
    Graph { title: format!("{direction} slice of {name}"), span, nodes, edges }.within_limits()
}

fn node(document: &Document, item: Member, is_root: bool) -> Node {
    let kind = if item.operation().is_some() { NodeKind::Operation } else { NodeKind::Argument };
    let span = item.span(document);
    Node { kind, span, lines: vec![Line::quoting(document, span)], is_unreachable: false, is_root }
}

fn edge(link: &Link) -> Edge {
    let kind = match link.kind {
        Dependence::Value => EdgeKind::Value,
        Dependence::Effect => EdgeKind::Effect,
        Dependence::Control => EdgeKind::Control,
    };
    Edge { from: link.source, to: link.dependent, kind, label: None, is_never_taken: false }
}
