//! A function's control-flow graph.
//!
//! A block is cut after each operation whose regions are drawn, so that a loop or an `if` looks as it would with branches.
//! Regions are drawn if we know how they run, or if they hold control flow.

use ir_analyzer_analysis::flow::Target;
use ir_analyzer_analysis::slice::is_instruction;
use ir_analyzer_analysis::{BodyFacts, Dataflow};
use ir_analyzer_dialects::{RegionFlow, Selector};
use ir_analyzer_ir::structure::interior;
use ir_analyzer_ir::{Block, BodyRef, Document, Operation, Region};
use ir_analyzer_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edge, EdgeKind, Graph, Line, NODE_LIMIT, NoGraph, Node, NodeKind};
use crate::outline::function_around;

/// A longer run of operations is shown by its two ends.
const SHOWN_OPERATIONS: usize = 8;

pub fn control_flow_graph(dataflow: &Dataflow, offset: u32) -> Result<Graph, NoGraph> {
    let document = dataflow.document();
    let (outer, function) = function_around(document, offset).ok_or(NoGraph::NoFunction)?;
    let name = match outer.symbol_name(function) {
        Some(_) => outer.symbol_name_span(function),
        None => outer.name_span(function),
    };
    let title = format!("Control flow of {}", Line::quoting(document, name).text);
    let mut graph = Graph { title, span: outer.operation_span(function), nodes: Vec::new(), edges: Vec::new() };
    for region in outer.regions_of(function) {
        let (body, region) = interior(outer, region);
        Drawing::new(document, body, dataflow.body(body.id), region, graph.nodes.len()).add_to(&mut graph)?;
    }
    if graph.nodes.is_empty() { Err(NoGraph::NoFunction) } else { graph.within_limits() }
}

/// The operations of one node.
struct Run {
    block: Block,
    /// Where control enters: at the block's start, or after an operation with regions.
    start: Target,
    operations: Vec<Operation>,
}

struct Drawing<'a> {
    document: &'a Document,
    body: BodyRef<'a>,
    facts: &'a BodyFacts,
    region: Region,
    opened: FxHashSet<Operation>,
    runs: Vec<Run>,
    /// The node of each block's first run, and of the run after each opened operation.
    starts: FxHashMap<(Block, Option<Operation>), usize>,
    /// False if a mistyped label may be all that keeps control from a block.
    knows_reachability: bool,
}

impl<'a> Drawing<'a> {
    fn new(document: &'a Document, body: BodyRef<'a>, facts: &'a BodyFacts, region: Region, first: usize) -> Self {
        let operations = || body.blocks_of(region).iter().flat_map(|&block| body.operations_within(block));
        let mut opened = FxHashSet::default();
        for op in operations().filter(|&op| facts.flow().is_structured(op) || body.successors(op).len() > 0) {
            let mut next = if facts.flow().is_structured(op) { Some(op) } else { body.parent(op) };
            while let Some(op) = next.filter(|&op| opened.insert(op)) {
                next = body.parent(op);
            }
        }
        let (mut runs, mut starts) = (Vec::new(), FxHashMap::default());
        let mut blocks = body.blocks_of(region).to_vec();
        for op in operations().filter(|op| opened.contains(op)) {
            blocks.extend(body.regions_of(op).flat_map(|inner| body.blocks_of(inner)));
        }
        for block in blocks {
            let mut run = Run { block, start: Target::Block(block), operations: Vec::new() };
            starts.insert((block, None), first + runs.len());
            for op in body.operations_of(block).filter(|&op| is_instruction(body, op)) {
                run.operations.push(op);
                if opened.contains(&op) {
                    let rest = Run { block, start: Target::Results(op), operations: Vec::new() };
                    runs.push(std::mem::replace(&mut run, rest));
                    starts.insert((block, Some(op)), first + runs.len());
                }
            }
            runs.push(run);
        }
        let knows_reachability = operations().all(|op| body.successors(op).all(|block| block.is_some()));
        Drawing { document, body, facts, region, opened, runs, starts, knows_reachability }
    }

    fn add_to(&self, graph: &mut Graph) -> Result<(), NoGraph> {
        if self.runs.len() > NODE_LIMIT {
            return Err(NoGraph::TooManyNodes(graph.nodes.len() + self.runs.len()));
        }
        for run in &self.runs {
            let (from, node) = (graph.nodes.len(), self.node(run));
            let (kind, exits) = self.exits(run);
            let labels = if exits.len() == 2 { self.labels(run) } else { None };
            for (index, (target, is_taken)) in exits.into_iter().enumerate() {
                let Some(to) = self.node_at(target) else { continue };
                let is_never_taken = node.is_unreachable || self.knows_reachability && !is_taken;
                graph.edges.push(Edge { from, to, kind, label: labels.map(|labels| labels[index]), is_never_taken });
            }
            graph.nodes.push(node);
        }
        Ok(())
    }

    fn node_at(&self, target: Target) -> Option<usize> {
        match target {
            Target::Block(block) => self.starts.get(&(block, None)).copied(),
            Target::Results(op) => self.starts.get(&(self.body[op].block, Some(op))).copied(),
            Target::Caller => None,
        }
    }

    /// Where control may go after `run`, and whether it can.
    fn exits(&self, run: &Run) -> (EdgeKind, Vec<(Target, bool)>) {
        let (body, flow) = (self.body, self.facts.flow());
        let always = |target| (target, true);
        if let Some(&op) = run.operations.last() {
            let successors = body.successors(op).flatten().map(Target::Block);
            let is_opened = self.opened.contains(&op);
            if is_opened && !flow.is_structured(op) {
                let entries = body.regions_of(op).filter_map(|region| body.entry_block(region)).map(Target::Block);
                return (
                    EdgeKind::Unknown,
                    entries.chain([Target::Results(op)]).chain(successors).map(always).collect(),
                );
            }
            let is_branch = body.successors(op).len() > 0;
            if is_branch && !flow.has_edges(op) {
                return (EdgeKind::Flow, successors.map(always).collect());
            }
            let has_hidden_regions = !is_opened && body.regions_of(op).next().is_some();
            if is_branch && has_hidden_regions {
                let is_successor = |&(target, _): &(Target, bool)| successors.clone().any(|it| it == target);
                return (EdgeKind::Flow, self.facts.targets(op).filter(is_successor).collect());
            }
            if flow.has_edges(op) && !has_hidden_regions {
                return (EdgeKind::Flow, self.facts.targets(op).collect());
            }
        }
        match self.owner(run.block) {
            Some(owner) if !flow.is_structured(owner) => (EdgeKind::Unknown, vec![always(Target::Results(owner))]),
            _ => (EdgeKind::Flow, flow.edges_from_end(run.block).map(|(_, edge)| always(edge.to)).collect()),
        }
    }

    /// The operation around `block`, unless that is the function.
    fn owner(&self, block: Block) -> Option<Operation> {
        let region = self.body[block].region;
        if region == self.region { None } else { self.body[region].owner.expand() }
    }

    fn region_flow(&self, op: Operation) -> Option<&RegionFlow> {
        if self.facts.flow().is_structured(op) { self.body.signature(op).def.as_ref()?.flow.as_ref() } else { None }
    }

    fn labels(&self, run: &Run) -> Option<[&'static str; 2]> {
        let &op = run.operations.last()?;
        let selector = self.body.signature(op).def.as_ref()?.selector.as_ref();
        let is_test = matches!(selector, Some(Selector::Condition(_)))
            || matches!(self.region_flow(op), Some(RegionFlow::If { .. }));
        is_test.then_some(["true", "false"])
    }

    fn node(&self, run: &Run) -> Node {
        let body = self.body;
        let quote = |&span: &Span| Line::quoting(self.document, span);
        let phis = body.arguments(run.block).filter_map(|value| body.statement_span(value));
        let statements = Vec::from_iter(phis.chain(run.operations.iter().map(|&op| body.header_span(op))));
        let mut lines = vec![self.heading(run, statements.first().map(|span| span.start))];
        if statements.len() <= SHOWN_OPERATIONS {
            lines.extend(statements.iter().map(quote));
        } else {
            let (head, rest) = statements.split_at(SHOWN_OPERATIONS - 3);
            let (hidden, tail) = rest.split_at(rest.len() - 2);
            lines.extend(head.iter().map(quote));
            lines.push(Line { text: format!("… {} more", hidden.len()), offset: hidden[0].start });
            lines.extend(tail.iter().map(quote));
        }
        let end_of = |&op: &Operation| {
            if self.opened.contains(&op) { body.header_span(op).end } else { body.operation_span(op).end }
        };
        let span = Span::new(lines[0].offset, run.operations.last().map_or(lines[0].offset, end_of));
        let is_unreachable = self.knows_reachability && !self.facts.is_reachable(run.block);
        Node { kind: NodeKind::Block, span, lines, is_unreachable, is_root: false }
    }

    /// `first` is where its first statement starts.
    fn heading(&self, run: &Run, first: Option<u32>) -> Line {
        let (body, region) = (self.body, self.body[run.block].region);
        let name = |op| Line::quoting(self.document, body.name_span(op)).text;
        if let Target::Results(op) = run.start {
            return Line::new(format!("after {}", name(op)).chars(), first.unwrap_or(body.operation_span(op).end));
        }
        if let Some(header) = body.block_header_span(run.block) {
            return Line::quoting(self.document, header);
        }
        let text = match self.owner(run.block) {
            None if let Some(number) = body[run.block].hidden_name.expand() => {
                format!("{}:", body.interner().text(number))
            }
            None => "entry".to_owned(),
            Some(owner) => match (self.region_flow(owner), body[region].index) {
                (Some(RegionFlow::If { .. }), 0) => format!("{} then", name(owner)),
                (Some(RegionFlow::If { .. }), _) => format!("{} else", name(owner)),
                _ if body.regions_of(owner).nth(1).is_none() => format!("{} body", name(owner)),
                (_, index) => format!("{} region {index}", name(owner)),
            },
        };
        Line::new(text.chars(), first.unwrap_or(body.region_span(region).start))
    }
}
