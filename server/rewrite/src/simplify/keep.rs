//! Marks what must stay in the text. All else goes.
//!
//! This is liveness once more, but of the text after the replacements, and with what the text demands: an operand stays with
//! everything that it becomes, and a list that we cannot rewrite stays whole. So what stays never names what goes.
//!
//! A read that stays keeps the writes that it may see, and a buffer its frees and its lifetime markers. So a store goes in the
//! same round that replaces its last load.

use ir_analyzer_analysis::flow::{Edge, Handover, Role, Target};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Block, BodyId, Definition, Ids, Operation, Region, Use, Value};

use super::branches::yield_of;
use super::plan::{BodyPlan, Plan};
use super::{Steps, Subject};
use crate::edit::{Lists, Site};
use crate::removal::{can_erase, can_erase_block, may_be_empty};

#[derive(Clone, Copy)]
enum Mark {
    Operation(Operation),
    Block(Block),
    Value(Value),
    Use(Use),
    Returned(usize),
}

/// What follows from one mark in `body`.
struct Marker<'p, 'a> {
    plan: &'p Plan<'a>,
    own: &'p BodyPlan<'a>,
    pending: &'p mut Vec<(BodyId, Mark)>,
}

pub(super) fn mark(plan: &mut Plan) {
    let (mut pending, mut unchecked) = (Vec::new(), Vec::new());
    for own in &plan.bodies {
        Marker { plan, own, pending: &mut pending }.start();
    }
    loop {
        while let Some((id, mark)) = pending.pop() {
            let Some(own) = plan.body_mut(id) else { continue };
            if !own.record(mark) {
                continue;
            }
            if let Mark::Operation(op) = mark {
                own.visit_needed_writes(op, |write| pending.push((id, Mark::Operation(write))));
            }
            let own = plan.body(id).expect("it was just marked");
            if let Mark::Operation(op) = mark
                && own.may_shorten(op)
            {
                unchecked.push((id, op));
            }
            Marker { plan, own, pending: &mut pending }.follow(mark);
        }
        // Lists are looked for last, since most operations turn out to keep all their items.
        let Some((id, op)) = unchecked.pop() else { return };
        let own = plan.body(id).expect("it was marked");
        if own.is_shortened(op) && own.lists(op).is_none() {
            Marker { plan, own, pending: &mut pending }.keep_whole(op);
        }
    }
}

impl Marker<'_, '_> {
    fn start(&mut self) {
        self.enter(Region::ROOT);
        let body = self.own.site.body;
        let has_unnamed_results = |(caller, call)| body.document.body(caller).results(call).is_empty();
        let is_fixed = self.own.results.is_some() && self.plan.dataflow.call_sites(body.id).any(has_unnamed_results);
        for place in 0..self.own.results.as_ref().map_or(0, Vec::len) {
            if is_fixed || !self.own.may(Steps::SHORTEN, Subject::Returned(place)) {
                self.keep([Mark::Returned(place)]);
            }
        }
        if self.own.results.is_none() {
            self.keep(self.own.parameters().map(Mark::Value));
        }
    }

    fn follow(&mut self, mark: Mark) {
        match mark {
            Mark::Operation(op) => self.follow_operation(op),
            Mark::Block(block) => self.follow_block(block),
            Mark::Value(value) => self.follow_value(value),
            Mark::Use(operand) => self.follow_use(operand),
            Mark::Returned(place) => self.follow_returned(place),
        }
    }

    fn enter(&mut self, region: Region) {
        let (own, body) = (self.own, self.own.site.body);
        let plan = self.plan;
        let may_go = |block: Block| {
            can_erase_block(body, block)
                && !plan.is_addressed(body, block)
                && own.may(Steps::REMOVE, Subject::Block(block))
        };
        self.keep(body.blocks_of(region).iter().copied().filter(|&block| !may_go(block)).map(Mark::Block));
    }

    fn follow_block(&mut self, block: Block) {
        let (own, site, body) = (self.own, self.own.site, self.own.site.body);
        let owner = body[body[block].region].owner.expand();
        let is_inlined = owner.is_some_and(|owner| own.is_inlined(owner));
        let dropped_yield = if is_inlined { yield_of(&site, block) } else { None };
        let may_remove = |op: Operation| {
            can_erase(&site, op) && !own.taken.contains_key(&op) && own.may(Steps::REMOVE, Subject::Operation(op))
        };
        let must_stay = |&op: &Operation| {
            !body[op].is_implied && !own.replaced.contains(op) && Some(op) != dropped_yield && !may_remove(op)
        };
        let before = self.pending.len();
        self.keep(body.operations_of(block).filter(must_stay).map(Mark::Operation));
        let is_emptied = self.pending.len() == before;
        if is_emptied && !is_inlined && !may_be_empty(body, block) {
            self.keep(body.last_operation(block).map(Mark::Operation));
        }
        self.keep(owner.map(Mark::Operation));
        self.keep(body.arguments(block).filter(|&it| !own.may(Steps::SHORTEN, Subject::Value(it))).map(Mark::Value));
    }

    fn follow_operation(&mut self, op: Operation) {
        let (own, body, flow) = (self.own, self.own.site.body, self.own.site.facts.flow());
        self.keep([Mark::Block(body[op].block)]);
        if own.site.is_debug_record(op) {
            return;
        }
        if own.is_inlined(op) {
            let blocks = own.edges(op).filter_map(|edge| if let Target::Block(it) = edge.to { Some(it) } else { None });
            return self.keep(blocks.map(Mark::Block));
        }
        body.regions_of(op).for_each(|region| self.enter(region));
        own.edges(op).for_each(|edge| self.follow_edge(edge));
        if own.taken.contains_key(&op) {
            return;
        }
        self.keep(body.successors(op).flatten().map(Mark::Block));
        if let Some(callee) = self.plan.open_callee(body.id, op) {
            let arguments = body.operands(op).zip(callee.parameters());
            self.keep(arguments.filter(|&(_, it)| callee.kept.values.contains(it)).map(|(it, _)| Mark::Use(it)));
            let results = body.results(op).enumerate().filter(|&(place, _)| callee.keeps(Subject::Returned(place)));
            return self.keep(results.map(|(_, result)| Mark::Value(result)));
        }
        let is_listed = |operand: Use| matches!(flow.role(operand), Role::Forwarded | Role::Returned);
        self.keep(body.operands(op).filter(|&operand| !is_listed(operand)).map(Mark::Use));
        let may_go = |result: Value| {
            flow.is_structured(op) && !flow.reduces(op) && own.may(Steps::SHORTEN, Subject::Value(result))
        };
        self.keep(body.results(op).filter(|&result| !may_go(result)).map(Mark::Value));
    }

    fn follow_edge(&mut self, edge: &Edge) {
        let own = self.own;
        if let Target::Block(block) = edge.to {
            self.keep([Mark::Block(block)]);
            self.keep(edge.unfed.map(Mark::Value));
        }
        let stays = |&(place, handover): &(usize, &Handover)| match edge.to {
            Target::Caller => own.keeps(Subject::Returned(place)),
            _ => handover.value.is_none_or(|value| own.kept.values.contains(value)),
        };
        let handovers = own.site.facts.flow().handovers(edge).iter().enumerate();
        self.keep(handovers.filter(stays).map(|(_, handover)| Mark::Use(handover.operand)));
    }

    fn follow_value(&mut self, value: Value) {
        let (own, body, flow) = (self.own, self.own.site.body, self.own.site.facts.flow());
        match body[value].definition {
            Definition::Result(op) => {
                self.keep([Mark::Operation(op)]);
                let companions = flow.memory().into_iter().flat_map(|memory| memory.companions(value));
                self.keep(companions.filter(|&it| own.site.facts.is_reachable(body[it].block)).map(Mark::Operation));
                if let Some(callee) = self.plan.open_callee(body.id, op) {
                    let place = body.results(op).index_of(value);
                    self.pending.extend(place.map(|place| (callee.site.body.id, Mark::Returned(place))));
                }
                if !flow.is_structured(op) {
                    return;
                }
            }
            Definition::Argument(block) => {
                self.keep([Mark::Block(block)]);
                if own.results.is_some()
                    && let Some(place) = own.parameters().index_of(value)
                {
                    self.keep_at_calls(|site, call| site.body.operands(call).get(place).map(Mark::Use));
                }
            }
        }
        let stays = |&(edge, operand): &(_, Use)| {
            own.kept.operations.contains(flow.reader(&body, operand)) && own.keeps_edge(edge)
        };
        self.keep(flow.sources(value).filter(stays).map(|(_, operand)| Mark::Use(operand)));
    }

    fn follow_use(&mut self, operand: Use) {
        let (own, body, flow) = (self.own, self.own.site.body, self.own.site.facts.flow());
        let used = body.used_value(operand).map(|value| own.resolve(value));
        self.keep(used.filter(|&value| !own.folded.contains(value) && !own.site.is_implied(value)).map(Mark::Value));
        let user = body.user(operand);
        match flow.role(operand) {
            Role::Input | Role::Control => {}
            Role::Forwarded => {
                let destinations = flow.destinations(operand).filter(|&(edge, _)| own.keeps_edge(edge));
                self.keep(destinations.map(|(_, value)| Mark::Value(value)));
            }
            Role::Returned => self.keep(flow.returned_place(&body, operand).map(Mark::Returned)),
            Role::Argument => {
                let Some(callee) = self.plan.open_callee(body.id, user) else { return };
                let parameter = body.operands(user).index_of(operand).and_then(|place| callee.parameters().get(place));
                self.pending.extend(parameter.map(|value| (callee.site.body.id, Mark::Value(value))));
            }
        }
    }

    fn follow_returned(&mut self, place: usize) {
        let (own, body) = (self.own, self.own.site.body);
        let returned = own.site.facts.flow().returned(place);
        self.keep(returned.filter(|&operand| own.kept.operations.contains(body.user(operand))).map(Mark::Use));
        self.keep_at_calls(|site, call| site.body.results(call).get(place).map(Mark::Value));
    }

    /// For the calls that stay so far. A later one catches up when it is marked.
    fn keep_at_calls(&mut self, mark: impl Fn(&Site, Operation) -> Option<Mark>) {
        for (id, call) in self.plan.dataflow.call_sites(self.own.site.body.id) {
            let caller = self.plan.body(id).filter(|caller| caller.kept.operations.contains(call));
            self.pending.extend(caller.and_then(|caller| Some((id, mark(&caller.site, call)?))));
        }
    }

    fn keep_whole(&mut self, op: Operation) {
        let body = self.own.site.body;
        self.keep(body.operands(op).map(Mark::Use).chain(body.results(op).map(Mark::Value)));
    }

    fn keep(&mut self, marks: impl IntoIterator<Item = Mark>) {
        let id = self.own.site.body.id;
        self.pending.extend(marks.into_iter().map(|mark| (id, mark)));
    }
}

impl BodyPlan<'_> {
    /// Tells whether the mark is new.
    fn record(&mut self, mark: Mark) -> bool {
        match mark {
            Mark::Operation(op) => self.kept.operations.insert(op),
            Mark::Block(block) => self.kept.blocks.insert(block),
            Mark::Value(value) => self.kept.values.insert(value),
            Mark::Returned(place) => {
                self.results.as_mut().is_some_and(|stays| !std::mem::replace(&mut stays[place], true))
            }
            Mark::Use(operand) => {
                let used = self.site.body.used_value(operand).map(|value| self.resolve(value));
                self.written.extend(used.filter(|&value| self.folded.contains(value)));
                self.kept.uses.insert(operand)
            }
        }
    }

    /// Code that never runs needs none, and is not needed.
    fn visit_needed_writes(&mut self, reader: Operation, mut visit: impl FnMut(Operation)) {
        let Site { body, facts, .. } = self.site;
        let runs = |op: Operation| facts.is_reachable(body[op].block);
        if let Some(needed) = self.needed_writes.as_mut().filter(|_| runs(reader)) {
            let is_taken = |edge| facts.is_taken(edge);
            needed.of(&body, reader, is_taken, |write| {
                if runs(write) {
                    visit(write);
                }
            });
        }
    }

    fn may_shorten(&self, op: Operation) -> bool {
        let flow = self.site.facts.flow();
        (flow.call_index(op).is_some() || flow.has_edges(op)) && !self.taken.contains_key(&op)
    }

    /// Whether `op` stays, but without some of its operands or results.
    pub fn is_shortened(&self, op: Operation) -> bool {
        let body = self.site.body;
        // What a `phi` takes is not in the text of the branch.
        let is_listed =
            |&operand: &Use| !self.site.conventions().phis || self.site.facts.flow().role(operand) != Role::Forwarded;
        let loses_operand = || body.operands(op).filter(is_listed).any(|operand| !self.kept.uses.contains(operand));
        let loses_result = || body.results(op).any(|result| !self.kept.values.contains(result));
        self.may_shorten(op) && (loses_operand() || loses_result())
    }

    pub fn lists(&self, op: Operation) -> Option<Lists> {
        let (site, body) = (self.site, self.site.body);
        let can_renumber = body.results(op).len() < 2 || body.results(op).all(|result| site.can_rename(result));
        let is_plain = site.is_editable(op) && can_renumber && !body.signature(op).has(Traits::RESULT_SEGMENTS);
        if is_plain { Lists::of_operation(body, op, &self.passed_runs(op)) } else { None }
    }

    /// The runs of the operands of `op` that go to its edges or its callee, in order.
    fn passed_runs(&self, op: Operation) -> Vec<Ids<Use>> {
        let (flow, operands) = (self.site.facts.flow(), self.site.body.operands(op));
        let run_of = |edge: &Edge| {
            let places = flow.handovers(edge).iter().filter_map(|handover| operands.index_of(handover.operand));
            Some((places.clone().min()?, places.max()? + 1))
        };
        let mut runs: Vec<(usize, usize)> = self.edges(op).filter_map(run_of).collect();
        if flow.call_index(op).is_some() {
            runs.push((0, operands.len()));
        }
        runs.sort_unstable();
        runs.dedup();
        runs.into_iter().map(|(start, end)| operands.slice(start..end)).collect()
    }

    /// The arguments of a function's body.
    pub fn parameters(&self) -> Ids<Value> {
        let body = self.site.body;
        body.entry_block(Region::ROOT).map_or(body.values().slice(0..0), |entry| body.arguments(entry))
    }
}
