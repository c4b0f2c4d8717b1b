//! What one round does to each body.

use std::cell::Cell;
use std::collections::BTreeSet;

use cranelift_entity::{EntitySet, SecondaryMap, packed_option::PackedOption};
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::flow::{Edge, EdgeId};
use ir_analyzer_analysis::memory::{Memory, NeededWrites};
use ir_analyzer_ir::{Block, BodyId, BodyRef, Document, Ids, Operation, Use, Value};
use ir_analyzer_syntax::{Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Extent, Request, Rewrites, Steps, Subject, keep, section_number, signatures, write};
use crate::edit::{Site, TextEdit};
use crate::removal::has_tally;

pub struct Plan<'a> {
    pub(super) dataflow: &'a Dataflow,
    /// Those that may change, in order.
    pub(super) bodies: Vec<BodyPlan<'a>>,
    places: FxHashMap<BodyId, usize>,
    /// The blocks that a constant names, by their functions and their labels.
    addressed_blocks: FxHashSet<(Name, Name)>,
}

pub(super) struct BodyPlan<'a> {
    pub site: Site<'a>,
    pub steps: Steps,
    pub extent: &'a Extent,
    /// Branches that become jumps, and region operations that give way to one region, or to none.
    pub taken: FxHashMap<Operation, EdgeId>,
    /// Operations whose two operands change places.
    pub swapped: EntitySet<Operation>,
    /// Operations that go because something else takes over all their results.
    pub replaced: EntitySet<Operation>,
    /// The value that takes over a value's uses.
    pub substitutes: SecondaryMap<Value, Cell<PackedOption<Value>>>,
    /// Values whose uses a new constant takes over.
    pub folded: EntitySet<Value>,
    /// Those of `folded` whose constant is used.
    pub written: EntitySet<Value>,
    /// Constants that move to the top of a block.
    pub hoisted: Vec<(Value, Block)>,
    pub kept: Kept,
    /// Finds the writes that the reads among `kept` need.
    pub needed_writes: Option<NeededWrites<'a>>,
    /// Set for a function whose signature may change: which of its results stay.
    pub results: Option<Vec<bool>>,
}

/// What is still in the text afterwards.
#[derive(Default)]
pub(super) struct Kept {
    pub operations: EntitySet<Operation>,
    pub blocks: EntitySet<Block>,
    pub values: EntitySet<Value>,
    pub uses: EntitySet<Use>,
}

impl<'a> Plan<'a> {
    /// `allowed` limits the steps in each section.
    pub fn new(dataflow: &'a Dataflow, request: &'a Request, allowed: &[Steps]) -> Plan<'a> {
        let document = dataflow.document();
        let addresses = document.bodies().flat_map(|it| it.body.block_addresses());
        let addressed_blocks = addresses.map(|address| (address.function, address.label)).collect();
        let mut plan = Plan { dataflow, bodies: Vec::new(), places: FxHashMap::default(), addressed_blocks };
        let is_tallied = has_tally(document);
        let mut rewrites = Rewrites::default();
        for body in affected_bodies(dataflow, &request.extent).into_iter().map(|id| document.body(id)) {
            let (site, steps) = (Site::new(body, dataflow), request.steps & allowed[section_number(body)]);
            if !steps.is_empty() && !is_tallied && site.facts.is_analysed() && !site.is_doubtful() {
                let mut body_plan = BodyPlan::new(site, steps, &request.extent);
                body_plan.choose_replacements(&mut rewrites);
                plan.places.insert(body.id, plan.bodies.len());
                plan.bodies.push(body_plan);
            }
        }
        signatures::open(&mut plan);
        keep::mark(&mut plan);
        plan.bodies.iter_mut().filter(|it| it.steps.contains(Steps::MERGE)).for_each(BodyPlan::merge_constants);
        plan
    }

    pub fn edits(&self) -> Vec<TextEdit> {
        write::edits(self)
    }

    /// Whether `subject` goes.
    pub fn drops(&self, body: BodyId, subject: Subject) -> bool {
        self.body(body).is_some_and(|plan| !plan.keeps(subject))
    }

    pub(super) fn body(&self, id: BodyId) -> Option<&BodyPlan<'a>> {
        Some(&self.bodies[*self.places.get(&id)?])
    }

    pub(super) fn body_mut(&mut self, id: BodyId) -> Option<&mut BodyPlan<'a>> {
        Some(&mut self.bodies[*self.places.get(&id)?])
    }

    pub(super) fn is_addressed(&self, body: BodyRef, block: Block) -> bool {
        let names = || Some((body.owner().and_then(|(outer, op)| outer.symbol_name(op))?, body[block].name()?));
        !self.addressed_blocks.is_empty() && names().is_some_and(|names| self.addressed_blocks.contains(&names))
    }

    /// The function that `op` calls, if its signature may change.
    pub(super) fn open_callee(&self, body: BodyId, op: Operation) -> Option<&BodyPlan<'a>> {
        self.body(self.dataflow.callee(body, op)?).filter(|callee| callee.results.is_some())
    }
}

/// Those that the extent reaches into, and their callers.
fn affected_bodies(dataflow: &Dataflow, extent: &Extent) -> BTreeSet<BodyId> {
    let reached: BTreeSet<BodyId> = match extent {
        Extent::Everything => return dataflow.document().body_ids().collect(),
        Extent::Span(span) => bodies_meeting(dataflow.document(), *span),
        Extent::Subjects(subjects) => subjects.iter().map(|&(body, _)| body).collect(),
    };
    let callers = reached.iter().flat_map(|&body| dataflow.call_sites(body)).map(|(caller, _)| caller);
    callers.chain(reached.iter().copied()).collect()
}

fn bodies_meeting(document: &Document, span: Span) -> BTreeSet<BodyId> {
    let meeting = |in_order: Ids<BodyId>| {
        let first = in_order.partition_point(|id| document.body(id).span().end < span.start);
        in_order.slice(first..in_order.len()).take_while(|&id| document.body(id).span().meets(span))
    };
    let (mut pending, mut found) = (Vec::from_iter(document.levels().take(1).flat_map(meeting)), BTreeSet::new());
    while let Some(id) = pending.pop() {
        pending.extend(meeting(document.body(id).children()));
        if !only_surrounds(document.body(id), span) {
            found.insert(id);
        }
    }
    found
}

/// Whether `span` lies in an operation of `body` that does nothing but hold other bodies, as a function does.
fn only_surrounds(body: BodyRef, span: Span) -> bool {
    body.operation_at(span.start).is_some_and(|op| {
        let holds_bodies =
            body.regions_of(op).next().is_some() && body.regions_of(op).all(|it| body.nested_body(it).is_some());
        holds_bodies
            && body.results(op).is_empty()
            && body.operands(op).is_empty()
            && body.operation_span(op).covers(span)
    })
}

impl<'a> BodyPlan<'a> {
    fn new(site: Site<'a>, steps: Steps, extent: &'a Extent) -> BodyPlan<'a> {
        BodyPlan {
            site,
            steps,
            extent,
            taken: FxHashMap::default(),
            swapped: EntitySet::new(),
            replaced: EntitySet::new(),
            substitutes: SecondaryMap::new(),
            folded: EntitySet::new(),
            written: EntitySet::new(),
            hoisted: Vec::new(),
            kept: Kept::default(),
            needed_writes: site.facts.flow().memory().map(Memory::needed_writes),
            results: None,
        }
    }

    pub fn may(&self, step: Steps, subject: Subject) -> bool {
        self.steps.contains(step) && self.extent.has(self.site.body, subject)
    }

    pub fn keeps(&self, subject: Subject) -> bool {
        match subject {
            Subject::Operation(op) => self.kept.operations.contains(op),
            Subject::Value(value) => self.kept.values.contains(value),
            Subject::Block(block) => self.kept.blocks.contains(block),
            Subject::Returned(place) => self.results.as_ref().is_none_or(|results| results.get(place) != Some(&false)),
        }
    }

    /// The value that a use of `value` names afterwards.
    pub fn resolve(&self, value: Value) -> Value {
        let mut last = value;
        while let Some(next) = self.substitutes[last].get().expand() {
            last = next;
        }
        // Where blocks run against the order of the text, a chain can be as long as the function. It is walked only once.
        let mut link = Some(value);
        while let Some(old) = link
            && old != last
        {
            link = self.substitutes[old].replace(last.into()).expand();
        }
        last
    }

    /// The edges out of `op` that are still there afterwards.
    pub fn edges(&self, op: Operation) -> impl Iterator<Item = &'a Edge> + use<'a> {
        let taken = self.taken.get(&op).copied();
        let edges = self.site.facts.flow().edges_from(op);
        edges.filter(move |(id, _)| taken.is_none_or(|taken| taken == *id)).map(|(_, edge)| edge)
    }

    /// Whether `edge` is still there afterwards, if its source is.
    pub fn keeps_edge(&self, edge: EdgeId) -> bool {
        let source = self.site.facts.flow().edge(edge).from.operation();
        source.and_then(|op| self.taken.get(&op)).is_none_or(|&taken| taken == edge)
    }

    /// Whether `op` gives way to the contents of one of its regions, or to nothing.
    pub fn is_inlined(&self, op: Operation) -> bool {
        self.site.facts.flow().is_structured(op) && self.taken.contains_key(&op)
    }
}
