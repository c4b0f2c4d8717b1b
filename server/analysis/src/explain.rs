//! Explains liveness as a person would, by searching forward from a value to what it feeds.
//!
//! The solver keeps the first reason that it meets, which is true but often beside the point: a loop's bound is needed to run any
//! call in the loop, yet what matters is the sum that the loop gives.

use std::collections::VecDeque;

use ir_analyzer_dialects::Effects;
use ir_analyzer_ir::{BodyId, Operation, Region, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::Role;
use crate::memory::Readers;
use crate::{Callers, Dataflow, Reason};

/// The searches for one value give up after this many steps, so that a hover stays quick.
const MAX_STEPS: usize = 8000;

/// One link in the chain that keeps a value alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub body: BodyId,
    pub value: Value,
    pub reason: Reason,
    /// The operation that needs `value`, in the same body.
    pub op: Operation,
}

/// One value that a search has reached.
#[derive(Clone, Copy)]
struct Visit {
    body: BodyId,
    value: Value,
    /// The visit before, and how it led here.
    from: Option<(usize, Step)>,
    /// The visit whose step entered the present callee. A return goes back to that call alone.
    entered_by: Option<usize>,
}

/// What one use of a value leads to. Without a value, it is an end.
type Lead = (Reason, Option<(BodyId, Value)>);

/// The ways through memory that one search has already taken.
type Followed = FxHashMap<BodyId, Readers>;

/// Where all that a dead value feeds ends.
#[derive(Debug, Default)]
pub struct DeadEnds {
    /// Those without a use, the nearest first.
    pub values: Vec<(BodyId, Value)>,
    /// The writes that nothing reads, and the frees and the lifetime markers.
    pub accesses: Vec<(BodyId, Operation)>,
}

impl Dataflow {
    /// From `value` to what keeps it alive: the shortest chain to a return or a store, of data alone if there is one. Failing
    /// that, the solver's own [`Dataflow::chain`]. Empty if the value is dead.
    pub fn explain(&self, body: BodyId, value: Value) -> Vec<Step> {
        let mut steps_left = MAX_STEPS;
        let mut search = |through_control| self.shortest_chain(body, value, through_control, &mut steps_left);
        let found = self.body(body).reason(value).and_then(|_| search(false).or_else(|| search(true)));
        found.unwrap_or_else(|| self.chain(body, value).collect())
    }

    /// From `value` to the effect, branch, return or call that keeps it alive. Empty if it is dead.
    /// A chain can be as long as the program, and each step takes constant time.
    pub fn chain(&self, body: BodyId, value: Value) -> impl Iterator<Item = Step> {
        std::iter::successors(self.step(body, value), |step| {
            let (body, value) = self.needed_for(step)?;
            self.step(body, value)
        })
    }

    /// There are none if the dead `value` only goes round a loop. `None` if something else is among the ends, such as code that
    /// never runs.
    pub fn dead_ends(&self, body: BodyId, value: Value) -> Option<DeadEnds> {
        let (mut pending, mut seen, mut ends) = (VecDeque::from([(body, value)]), FxHashSet::default(), Vec::new());
        let (mut followed, mut accesses) = (Followed::default(), Vec::new());
        while let Some((id, value)) = pending.pop_front() {
            let (body, flow) = (self.document().body(id), self.body(id).flow());
            if !seen.insert((id, value)) {
                continue;
            }
            if seen.len() > MAX_STEPS || self.body(id).is_live(value) {
                return None;
            }
            if body.namesakes(value).iter().all(|&other| flow.real_uses(&body, other).next().is_none()) {
                ends.push((id, value));
            }
            for operand in flow.real_uses(&body, value) {
                let (user, leads) = (body.user(operand), self.leads(id, operand, None, &mut followed));
                if self.body(id).is_dead_access(user) && self.body(id).is_reachable(body[user].block) {
                    accesses.extend((!Readers::exist(self.body(id), user)).then_some((id, user)));
                } else if leads.is_empty() {
                    return None;
                }
                pending.extend(leads.into_iter().filter_map(|(_, next)| next));
            }
        }
        // One name in a loop's header may stand for several.
        let mut names = FxHashSet::default();
        ends.retain(|&(id, value)| names.insert((id, self.document().body(id).namesakes(value)[0])));
        accesses.sort_unstable();
        accesses.dedup();
        Some(DeadEnds { values: ends, accesses })
    }

    fn step(&self, body: BodyId, value: Value) -> Option<Step> {
        let reason = self.body(body).reason(value)?;
        Some(Step { body, value, reason, op: reason.operation(&self.document().body(body)) })
    }

    /// The live value that the reason of `step` rests on.
    fn needed_for(&self, step: &Step) -> Option<(BodyId, Value)> {
        let flow = &self.body(step.body).flow;
        match step.reason {
            Reason::Computes(_, value) | Reason::Forwarded(_, value) => Some((step.body, value)),
            Reason::Controls(_, result) | Reason::Induction(_, result) | Reason::Stored(_, result) => {
                Some((step.body, result?))
            }
            Reason::Argument(operand) => self.parameter_of(step.body, operand),
            Reason::ReturnedToCall(operand) => {
                let place = flow.returned_place(&self.document().body(step.body), operand)?;
                let (caller, call) = self.first_call_needing(step.body, place)?;
                Some((caller, self.document().body(caller).results(call).get(place)?))
            }
            _ => None,
        }
    }

    fn shortest_chain(
        &self,
        body: BodyId,
        value: Value,
        through_control: bool,
        steps_left: &mut usize,
    ) -> Option<Vec<Step>> {
        let mut visits = vec![Visit { body, value, from: None, entered_by: None }];
        let mut seen = FxHashSet::from_iter([(body, value)]);
        let mut followed = Followed::default();
        for index in 0.. {
            let visit = *visits.get(index)?;
            let (body, entry) = (self.document().body(visit.body), visit.entered_by.and_then(|at| visits[at].from));
            let call = entry.map(|(_, step)| (step.body, step.op));
            let uses = body.uses_of(visit.value).iter();
            let leads = uses.flat_map(|&operand| self.leads(visit.body, operand, call, &mut followed));
            for (reason, next) in leads.chain(self.leads_of_counter(visit.body, visit.value)) {
                *steps_left = steps_left.checked_sub(1)?;
                let step = Step { body: visit.body, value: visit.value, reason, op: reason.operation(&body) };
                let Some((id, value)) = next else {
                    if self.is_return_or_store(step) {
                        let earlier = std::iter::successors(visit.from, |&(before, _)| visits[before].from);
                        let mut chain: Vec<Step> = [step].into_iter().chain(earlier.map(|(_, step)| step)).collect();
                        chain.reverse();
                        return Some(chain);
                    }
                    continue;
                };
                let is_control = matches!(reason, Reason::Controls(..) | Reason::Induction(..));
                if (through_control || !is_control) && self.body(id).is_live(value) && seen.insert((id, value)) {
                    let entered_by = match reason {
                        Reason::Argument(_) => Some(visits.len()),
                        Reason::ReturnedToCall(_) => entry.and_then(|(caller, _)| visits[caller].entered_by),
                        _ => visit.entered_by,
                    };
                    visits.push(Visit { body: id, value, from: Some((index, step)), entered_by });
                }
            }
        }
        None
    }

    fn is_return_or_store(&self, step: Step) -> bool {
        let effects = self.document().body(step.body).signature(step.op).effects;
        match step.reason {
            Reason::Effect(_) => effects.contains(Effects::WRITE) && !effects.contains(Effects::UNKNOWN),
            reason => matches!(reason, Reason::Returned(_)),
        }
    }

    /// Nothing if the use never runs, or is in a debug record. `call` is the only one to return to, if that is known.
    fn leads(&self, id: BodyId, operand: Use, call: Option<(BodyId, Operation)>, followed: &mut Followed) -> Vec<Lead> {
        let (body, facts) = (self.document().body(id), self.body(id));
        let (flow, user) = (facts.flow(), body.user(operand));
        if flow.is_debug_record(user) || !facts.is_reachable(body[flow.reader(&body, operand)].block) {
            return Vec::new();
        }
        if flow.memory().is_some_and(|memory| memory.is_optional(user)) {
            return self.leads_through_memory(id, operand, followed.entry(id).or_default());
        }
        let computed = || body.results(user).map(move |result| (Reason::Computes(operand, result), Some((id, result))));
        match flow.role(operand) {
            Role::Input if flow.is_erasable(user) => computed().collect(),
            Role::Input => [(Reason::Effect(operand), None)].into_iter().chain(computed()).collect(),
            Role::Forwarded => {
                let taken = flow.destinations(operand).filter(|&(edge, _)| facts.is_taken(edge));
                taken.map(|(_, to)| (Reason::Forwarded(operand, to), Some((id, to)))).collect()
            }
            Role::Control => {
                let results = body.results(flow.steered_by(&body, operand));
                results.map(|result| (Reason::Controls(operand, Some(result)), Some((id, result)))).collect()
            }
            Role::Argument => match self.parameter_of(id, operand) {
                Some(parameter) => vec![(Reason::Argument(operand), Some(parameter))],
                None => computed().collect(),
            },
            Role::Returned if facts.callers() != Callers::Known => vec![(Reason::Returned(operand), None)],
            Role::Returned => {
                let place = flow.returned_place(&body, operand);
                let result = |(caller, call)| Some((caller, self.document().body(caller).results(call).get(place?)?));
                let calls: Vec<_> = call.map_or_else(|| self.call_sites(id).collect(), |call| vec![call]);
                calls.into_iter().filter_map(result).map(|to| (Reason::ReturnedToCall(operand), Some(to))).collect()
            }
        }
    }

    /// The results of the reads that may see what the user of `operand` writes, or a copy of that.
    fn leads_through_memory(&self, id: BodyId, operand: Use, readers: &mut Readers) -> Vec<Lead> {
        let (body, facts) = (self.document().body(id), self.body(id));
        let (mut writes, mut seen, mut leads) = (vec![body.user(operand)], FxHashSet::default(), Vec::new());
        while let Some(write) = writes.pop() {
            for reader in readers.of(facts, write).into_iter().filter(|&op| facts.is_reachable(body[op].block)) {
                let is_copy = facts.flow().memory().is_some_and(|memory| memory.is_optional(reader));
                writes.extend((is_copy && seen.insert(reader)).then_some(reader));
                leads.extend(body.results(reader).map(|it| (Reason::Stored(operand, Some(it)), Some((id, it)))));
            }
        }
        leads
    }

    /// A loop's counter decides the loop's results, even if nothing reads it.
    fn leads_of_counter(&self, id: BodyId, value: Value) -> Vec<Lead> {
        let (body, flow) = (self.document().body(id), self.body(id).flow());
        let owner = body[body[body.defining_block(value)].region].owner.expand();
        let counted = owner.filter(|&op| flow.induction_variables(op).any(|counter| counter == value));
        let leads = |op| body.results(op).map(move |result| (Reason::Induction(op, Some(result)), Some((id, result))));
        counted.into_iter().flat_map(leads).collect()
    }

    /// The argument that the operand of a call becomes, if the callee's callers are all known.
    fn parameter_of(&self, id: BodyId, operand: Use) -> Option<(BodyId, Value)> {
        let (call, flow) = (self.document().body(id).user(operand), self.body(id).flow());
        let place = flow.calls()[flow.call_index(call)?].arguments.index_of(operand)?;
        let callee = self.callee(id, call).filter(|&callee| self.body(callee).callers() == Callers::Known)?;
        let inner = self.document().body(callee);
        Some((callee, inner.arguments(inner.entry_block(Region::ROOT)?).get(place)?))
    }
}
