//! Dependence slices, which follow single values through block arguments, regions, calls and memory, and the conditions under
//! which operations run.
//!
//! Each kind of dependence is one function that adds edges to the graph. The edges that no [`Doubt`] bears on are added once. The
//! others come after them, and are chosen anew for each walk.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Block, BodyRef, Ids, Operation, Region, Use};
use rustc_hash::FxHashMap;

use super::calls::{Boundary, Calls, bodies_around, followed_call};
use super::certainty::{ALL, Allowed, Doubt};
use super::control::decision;
use super::definitions::is_definition;
use super::graph::{GraphBuilder, Node, Vertex};
use super::member::is_debug_record;
use super::memory::{self, DoubtfulEdge, Ports};
use super::summaries::Summaries;
use super::use_def::{is_captured, own_operands};
use super::{Direction, Member, Root, SliceOptions, control};
use crate::Dataflow;
use crate::flow::{Flow, Handover, Role, Target};

/// Without the root.
pub(super) fn members(dataflow: &Dataflow, root: Root, options: &SliceOptions) -> Vec<Member> {
    let own = root.member(dataflow.document());
    let mut dependences = Dependences::around(dataflow, root, options);
    dependences.reach(root, ALL).members().filter(|&member| member != own).collect()
}

/// A dependence graph, and the vertices that a slice reaches in it.
pub(super) struct Reach<'a> {
    pub graph: &'a GraphBuilder,
    pub calls: &'a Calls,
    pub vertices: Vec<Vertex>,
    /// How many of the vertices were reached without entering a callee. They come first.
    pub outside_callees: usize,
    /// The greatest that a dependence in the graph may have.
    pub doubt: Option<Doubt>,
}

impl Reach<'_> {
    /// With repeats, and with those that a slice does not list.
    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.vertices.iter().filter_map(|&vertex| self.graph.owners[vertex as usize])
    }
}

pub(super) struct Dependences<'a> {
    dataflow: &'a Dataflow,
    options: &'a SliceOptions,
    pub graph: GraphBuilder,
    calls: Calls,
    /// In the order in which the graph has them.
    bodies: Vec<AddedBody<'a>>,
    /// How many of the graph's vertices and edges every walk has.
    shared: (usize, usize),
    through_memory: Vec<DoubtfulEdge>,
}

/// What it takes to add a body's doubtful edges.
struct AddedBody<'a> {
    body: BodyRef<'a>,
    /// Of the calls that are followed.
    calls: FxHashMap<Operation, Ports>,
    /// The operations of which we do not know how they run their regions.
    opaque: Vec<Operation>,
}

impl<'a> Dependences<'a> {
    /// Of all bodies that a slice from `root` may come to. The root's own is the last.
    pub fn around(dataflow: &'a Dataflow, root: Root, options: &'a SliceOptions) -> Dependences<'a> {
        let (graph, calls, bodies, shared, through_memory) = Default::default();
        let mut dependences = Dependences { dataflow, options, graph, calls, bodies, shared, through_memory };
        let body = dataflow.document().body(root.body());
        let summaries = Summaries::around(dataflow, body, options);
        if !options.stay_in_function {
            bodies_around(body)
                .filter(|other| other.id != body.id)
                .for_each(|other| dependences.add_body(other, &summaries));
        }
        dependences.add_body(body, &summaries);
        dependences.shared = (dependences.graph.owners.len(), dependences.graph.edges.len());
        dependences
    }

    pub fn reach(&mut self, root: Root, allowed: Allowed) -> Reach<'_> {
        let (document, options) = (self.dataflow.document(), self.options);
        let doubt = self.allow(allowed);
        let Dependences { graph, calls, bodies, .. } = self;
        let Some(AddedBody { body, calls: ports, .. }) = bodies.last().filter(|_| !options.is_cancelled()) else {
            return Reach { graph, calls, vertices: Vec::new(), outside_callees: 0, doubt: None };
        };
        let roots = match root {
            Root::Value(_, value) => body.namesakes(value).into_iter().map(Node::Value).collect(),
            Root::Operation(_, op) if options.direction == Direction::Forward => vec![Node::Operation(op)],
            Root::Operation(_, op) => {
                let parts = own_operands(*body, op).map(Node::Handover).chain(body.results(op).map(Node::Value));
                let memory = ports.get(&op).into_iter().flat_map(|ports| [ports.read, ports.written]);
                parts.chain(memory).chain([Node::Operation(op), Node::Inside(op)]).collect()
            }
        };
        // An argument that is the root is no way through for what else reaches it.
        let own = Some(root.member(document)).filter(|own| own.is_listed(document));
        let is_open =
            |&owner: &Option<Member>| owner == own || owner.is_none_or(|it| options.passes_through(document, it));
        let is_open: Vec<bool> = graph.owners.iter().map(is_open).collect();
        let roots = roots.into_iter().map(|node| graph.vertex(node)).collect();
        let (vertices, outside_callees) = calls.reach(roots, &mut graph.edges, &is_open, options.direction);
        Reach { graph, calls, vertices, outside_callees, doubt }
    }

    /// Gives the graph the edges through memory and opaque regions that are `allowed`, and tells the greatest doubt among them.
    pub fn allow(&mut self, allowed: Allowed) -> Option<Doubt> {
        let (dataflow, graph) = (self.dataflow, &mut self.graph);
        graph.owners.truncate(self.shared.0);
        graph.edges.truncate(self.shared.1);
        let mut greatest = None;
        for edge in self.through_memory.iter().filter(|edge| Some(edge.doubt) <= allowed) {
            graph.edges.push((edge.source, edge.dependent));
            greatest = greatest.max(Some(edge.doubt));
        }
        for (index, &AddedBody { body, ref opaque, .. }) in self.bodies.iter().enumerate() {
            if self.options.is_cancelled() {
                return None;
            }
            graph.resume(index);
            for &op in opaque {
                add_opaque_regions(body, op, allowed, graph);
                let may_do_more = body.signature(op).def.is_none() || dataflow.body(body.id).flow().has_effects(op);
                if may_do_more && allowed == ALL {
                    greatest = ALL;
                }
            }
        }
        greatest
    }

    fn add_body(&mut self, body: BodyRef<'a>, summaries: &Summaries) {
        let (flow, mut ports, mut opaque) = (self.dataflow.body(body.id).flow(), FxHashMap::default(), Vec::new());
        self.graph.begin(body);
        for op in body.operations().filter(|&op| !is_debug_record(body, op)) {
            if self.options.is_cancelled() {
                return;
            }
            let call = if self.options.stay_in_function { None } else { followed_call(self.dataflow, body, op) };
            if let Some((callee, arguments)) = call {
                let (site, memory) = self.add_call(body, op, arguments);
                self.calls.sites.entry(callee).or_default().push(site);
                ports.insert(op, memory);
            }
            self.add_operands(body, op, call.map(|(_, arguments)| arguments));
            add_values(body, flow, op, &mut self.graph);
            self.graph.edge(Node::Block(body[op].block), Node::Operation(op));
            if decision(body, op) != Node::Operation(op) {
                self.graph.edge(Node::Operation(op), decision(body, op));
            }
            add_nested_effects(body, flow, op, &mut self.graph);
            if blocks_in(body, op).next().is_some() && !is_definition(self.dataflow, body, op) {
                add_execution(body, flow, op, &mut self.graph);
                opaque.extend((!flow.is_structured(op)).then_some(op));
            }
        }
        body.regions().for_each(|region| control::add_edges(body, region, &mut self.graph));
        let own = self.add_boundary(body);
        if !self.options.is_cancelled() {
            let doubtful = memory::add_edges(self.dataflow, body, summaries, own, &ports, &mut self.graph);
            self.through_memory.extend(doubtful);
        }
        self.bodies.push(AddedBody { body, calls: ports, opaque });
    }

    fn add_call(&mut self, body: BodyRef, op: Operation, arguments: Ids<Use>) -> (Boundary, Ports) {
        let [read, written] = [(); 2].map(|()| self.graph.owned_junction(Some(Member::Operation(body.id, op))));
        self.graph.edge(Node::Operation(op), written);
        if decision(body, op) != Node::Operation(op) {
            // Whether the callee unwinds may depend on all that it is given.
            let given = arguments.map(Node::Handover).chain([read, written]);
            given.for_each(|source| self.graph.edge(source, decision(body, op)));
        }
        let inputs = [Node::Operation(op), read].into_iter().chain(arguments.map(Node::Handover));
        let outputs = [written].into_iter().chain(body.results(op).map(Node::Value));
        let mut site = self.boundary(inputs, outputs);
        let distinct = site.distinct_outputs();
        if site.outputs.len() > distinct {
            let junction = self.graph.junction();
            let shared = self.graph.vertex(junction);
            self.graph.edges.extend(site.outputs[distinct..].iter().map(|&output| (shared, output)));
            site.other_outputs = Some(shared);
        }
        (site, Ports { read, written })
    }

    fn add_boundary(&mut self, body: BodyRef) -> Ports {
        let [runs, read, written] = [(); 3].map(|()| self.graph.junction());
        body.blocks_of(Region::ROOT).iter().for_each(|&block| self.graph.edge(runs, Node::Block(block)));
        let mut outputs = vec![written];
        let flow = self.dataflow.body(body.id).flow();
        for returned in flow.edges_to(Target::Caller).map(|(_, edge)| flow.handovers(edge)) {
            outputs.resize_with(outputs.len().max(1 + returned.len()), || self.graph.junction());
            for (handover, &result) in returned.iter().zip(&outputs[1..]) {
                self.graph.edge(Node::Handover(handover.operand), result);
            }
        }
        let arguments = body.entry_block(Region::ROOT).into_iter().flat_map(|entry| body.arguments(entry));
        let boundary = self.boundary([runs, read].into_iter().chain(arguments.map(Node::Value)), outputs.into_iter());
        self.calls.bodies.insert(body.id, boundary);
        Ports { read, written }
    }

    fn boundary(&self, inputs: impl Iterator<Item = Node>, outputs: impl Iterator<Item = Node>) -> Boundary {
        let vertex = |node| self.graph.vertex(node);
        Boundary { inputs: inputs.map(vertex).collect(), outputs: outputs.map(vertex).collect(), other_outputs: None }
    }

    /// From values to the operation that uses them. `arguments` go to a callee that is followed.
    fn add_operands(&mut self, body: BodyRef, op: Operation, arguments: Option<Ids<Use>>) {
        let flow = self.dataflow.body(body.id).flow();
        let is_barrier = body.signature(op).has(Traits::HANDS_ON)
            && flow.is_understood(op)
            && body.operands(op).len() >= body.results(op).len();
        let passing = body.operands(op).slice(0..if is_barrier { body.results(op).len() } else { 0 });
        for (operand, result) in passing.zip(body.results(op)) {
            self.graph.edge(Node::Handover(operand), Node::Value(result));
        }
        for operand in body.operands(op) {
            let handover = Node::Handover(operand);
            let is_phis = body.phi_fed_by(operand).is_some();
            let reader = if is_phis { decision(body, op) } else { Node::Operation(flow.reader(&body, operand)) };
            self.graph.edge(reader, handover);
            let is_followed = |&value: &_| !(self.options.skip_captured && is_captured(body, value, op));
            let Some(value) = body.used_value(operand).filter(is_followed) else { continue };
            let is_handed_on = passing.contains(operand)
                || matches!(flow.role(operand), Role::Forwarded | Role::Returned)
                || arguments.is_some_and(|arguments| arguments.contains(operand));
            self.graph.edge(Node::Value(value), if is_handed_on { handover } else { Node::Operation(op) });
        }
    }
}

/// If we do not know how an operation runs its regions, all that they hand back or do may reach all its values.
fn add_opaque_regions(body: BodyRef, op: Operation, allowed: Allowed, graph: &mut GraphBuilder) {
    let handed_back = graph.junction();
    let exits = blocks_in(body, op).filter_map(|block| body.last_operation(block));
    for exit in exits.filter(|&last| body.successors(last).len() == 0) {
        graph.edge(Node::Operation(exit), handed_back);
    }
    graph.edge(handed_back, Node::Inside(op));
    let is_known = body.signature(op).def.is_some();
    let arguments =
        body.regions_of(op).filter_map(|region| body.entry_block(region)).flat_map(|entry| body.arguments(entry));
    for value in arguments.chain(body.results(op)) {
        graph.edge(Node::Operation(op), Node::Value(value));
        if allowed == ALL {
            graph.edge(Node::Inside(op), Node::Value(value));
        } else if is_known || body.defining_operation(value).is_some() {
            graph.edge(handed_back, Node::Value(value));
        }
    }
}

/// From an operation to its results, and from operands to the values that they become.
fn add_values(body: BodyRef, flow: &Flow, op: Operation, graph: &mut GraphBuilder) {
    let is_branch = body.successors(op).len() > 0;
    for (_, edge) in flow.edges_from(op) {
        for &Handover { operand, value } in flow.handovers(edge) {
            if let Some(value) = value {
                graph.edge(Node::Handover(operand), Node::Value(value));
            }
        }
        if is_branch {
            edge.unfed.for_each(|value| graph.edge(Node::Operation(op), Node::Value(value)));
        }
    }
    for value in body.results(op).chain(flow.induction_variables(op)) {
        graph.edge(Node::Operation(op), Node::Value(value));
    }
}

/// From what steers a region operation to its blocks.
fn add_execution(body: BodyRef, flow: &Flow, op: Operation, graph: &mut GraphBuilder) {
    // A while loop's condition is on a terminator.
    let deciding = flow.controls(op).map(|operand| body.user(operand)).filter(|&user| user != op);
    for decider in deciding.chain([op]) {
        blocks_in(body, op).for_each(|block| graph.edge(Node::Operation(decider), Node::Block(block)));
    }
}

fn add_nested_effects(body: BodyRef, flow: &Flow, op: Operation, graph: &mut GraphBuilder) {
    if flow.has_effects(op)
        && let Some(parent) = body.parent(op)
    {
        graph.edge(Node::Operation(op), Node::Inside(parent));
        graph.edge(Node::Inside(op), Node::Inside(parent));
    }
}

fn blocks_in(body: BodyRef, op: Operation) -> impl Iterator<Item = Block> {
    body.body.regions_of(op).flat_map(move |region| body.body.blocks_of(region)).copied()
}
