//! The edges into, between and out of an operation's regions.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Form, RegionFlow, Traits};
use ir_analyzer_ir::{Block, Ids, Operation, Region, Use, Value};
use smallvec::SmallVec;

use super::build::Builder;
use super::{Guard, Marks, Target};

type PlannedEdge = (Operation, Target, Ids<Use>, Guard);

/// The edges of one operation. They count only if all of them fit.
#[derive(Default)]
struct Plan {
    edges: SmallVec<[PlannedEdge; 4]>,
    /// Operands of terminators that steer the operation.
    conditions: SmallVec<[Ids<Use>; 1]>,
}

impl Builder<'_> {
    pub fn connect_regions(&mut self, op: Operation) {
        let body = self.body;
        let Some(plan) = self.plan(op) else {
            for block in body.regions_of(op).flat_map(|region| self.entries_of(region)).copied().collect::<Vec<_>>() {
                self.add_edge(op, Target::Block(block), None, Guard::Always);
            }
            return self.mark_implicit_yields(op);
        };
        self.flow.marks[op.index()] |= Marks::STRUCTURED;
        for (from, to, operands, guard) in plan.edges {
            self.add_edge(from, to, Some(operands), guard);
        }
        plan.conditions.into_iter().chain([body.operands(op)]).for_each(|operands| self.steer(op, operands));
    }

    /// Results must come from somewhere. If no terminator gives them, the last operation may.
    fn mark_implicit_yields(&mut self, op: Operation) {
        let body = self.body;
        if self.result_count(op) == 0 {
            return;
        }
        let lasts = body.regions_of(op).flat_map(|region| self.exits(region)).flatten();
        for last in lasts.filter(|&last| !body.signature(last).has(Traits::TERMINATOR)).collect::<Vec<_>>() {
            self.flow.marks[last.index()] |= Marks::YIELDS | Marks::PINNED;
        }
    }

    fn plan(&self, op: Operation) -> Option<Plan> {
        let (body, signature) = (self.body, self.body.signature(op));
        let flow = signature.def.as_ref()?.flow.as_ref()?;
        let is_plain = |region| body.nested_body(region).is_none() && self.entries_of(region).len() <= 1;
        if signature.form == Form::ByShape || self.flow.is_faulty(op) || !body.regions_of(op).all(is_plain) {
            return None;
        }
        let mut plan = Plan::default();
        match flow {
            RegionFlow::Once => self.plan_choice(&mut plan, op, vec![Guard::Always]),
            RegionFlow::If { condition } => {
                let guards = condition.as_ref().and_then(|condition| Guard::of_condition(body, op, condition));
                self.plan_choice(&mut plan, op, guards.unwrap_or_else(|| vec![Guard::Always; 2]))
            }
            RegionFlow::Switch { selector, cases } => {
                let any = || vec![Guard::Always; body.regions_of(op).count()];
                self.plan_choice(&mut plan, op, Guard::of_switch(body, op, selector, cases).unwrap_or_else(any))
            }
            RegionFlow::For { initial, bounds } => self.plan_for(&mut plan, op, initial, bounds.as_ref()),
            RegionFlow::While => self.plan_while(&mut plan, op),
            RegionFlow::TestedLoop => self.plan_tested_loop(&mut plan, op),
            RegionFlow::Choice { arguments } => self.plan_any_region(&mut plan, op, arguments.as_deref()),
            RegionFlow::Repeat { bounds } => self.plan_repeat(&mut plan, op, bounds.as_ref()),
        }?;
        let fits = |(_, to, operands, _): &PlannedEdge| match *to {
            Target::Block(block) if matches!(flow, RegionFlow::For { .. } | RegionFlow::Repeat { .. }) => {
                operands.len() <= body.arguments(block).len()
            }
            Target::Block(block) => operands.len() == body.arguments(block).len(),
            _ => operands.len() == self.result_count(op),
        };
        let may_convert = matches!(flow, RegionFlow::TestedLoop | RegionFlow::Choice { .. });
        plan.edges.iter().all(|edge| fits(edge) && (!may_convert || self.keeps_types(edge))).then_some(plan)
    }

    /// A value that changes its type on the way, as a vector does when it is spread over lanes, is not the same value.
    fn keeps_types(&self, &(_, to, operands, _): &PlannedEdge) -> bool {
        let body = self.body;
        let same = |(operand, input): (Use, Value)| {
            body.used_value(operand).is_some_and(|value| body[value].ty == body[input].ty)
        };
        match to {
            Target::Block(block) => operands.zip(body.arguments(block)).all(same),
            Target::Results(op) => operands.zip(body.results(op)).all(same),
            Target::Caller => true,
        }
    }

    fn plan_any_region(&self, plan: &mut Plan, op: Operation, arguments: Option<&str>) -> Option<()> {
        let body = self.body;
        let passed = body.operands(op).slice(arguments.map_or(Some(0..0), |group| body.signature(op).group(group))?);
        for region in body.regions_of(op) {
            plan.edges.push((op, Target::Block(body.entry_block(region)?), passed, Guard::Always));
            self.plan_yields(plan, region, self.result_count(op), &[Target::Results(op)])?;
        }
        Some(())
    }

    fn plan_repeat(&self, plan: &mut Plan, op: Operation, bounds: Option<&[String; 2]>) -> Option<()> {
        let [(region, entry)] = self.entries(op)?;
        let (enters, skips) = Guard::of_loop(self.body, op, bounds.map_or(&[], |names| names));
        let nothing = self.body.operands(op).slice(0..0);
        plan.edges.extend([(op, Target::Block(entry), nothing, enters), (op, Target::Results(op), nothing, skips)]);
        self.plan_yields(plan, region, 0, &[Target::Block(entry), Target::Results(op)])
    }

    /// The test forwards nothing, so whatever enters it is also sent straight to the body and to the results.
    fn plan_tested_loop(&self, plan: &mut Plan, op: Operation) -> Option<()> {
        let body = self.body;
        let [(test, head), (step, tail)] = self.entries(op)?;
        let targets = [Target::Block(head), Target::Block(tail), Target::Results(op)];
        plan.edges.extend(targets.map(|to| (op, to, body.operands(op), Guard::Always)));
        for last in self.exits(test) {
            let last = last.filter(|&last| self.is_plain_terminator(last) && body.operands(last).len() == 1)?;
            plan.conditions.push(body.operands(last));
        }
        self.plan_yields(plan, step, body.operands(op).len(), &targets)
    }

    /// Region `n` runs once if guard `n` holds.
    fn plan_choice(&self, plan: &mut Plan, op: Operation, guards: Vec<Guard>) -> Option<()> {
        let mut regions: SmallVec<[Option<Region>; 2]> = smallvec::smallvec![None; guards.len()];
        for region in self.body.regions_of(op) {
            *regions.get_mut(self.body[region].index as usize)? = Some(region);
        }
        for (region, guard) in regions.into_iter().zip(guards) {
            let entry = region.and_then(|region| self.body.entry_block(region));
            let nothing = self.body.operands(op).slice(0..0);
            plan.edges.push((op, entry.map_or(Target::Results(op), Target::Block), nothing, guard));
            if let Some(region) = region {
                self.plan_yields(plan, region, self.result_count(op), &[Target::Results(op)])?;
            }
        }
        Some(())
    }

    fn plan_for(&self, plan: &mut Plan, op: Operation, initial: &str, bounds: Option<&[String; 3]>) -> Option<()> {
        let body = self.body;
        let [(region, entry)] = self.entries(op)?;
        let initial = body.operands(op).slice(body.signature(op).group(initial)?);
        let (enters, skips) = Guard::of_loop(body, op, bounds.map_or(&[], |names| names));
        plan.edges.extend([(op, Target::Block(entry), initial, enters), (op, Target::Results(op), initial, skips)]);
        self.plan_yields(plan, region, initial.len(), &[Target::Block(entry), Target::Results(op)])
    }

    fn plan_while(&self, plan: &mut Plan, op: Operation) -> Option<()> {
        let body = self.body;
        let [(before, head), (after, tail)] = self.entries(op)?;
        plan.edges.push((op, Target::Block(head), body.operands(op), Guard::Always));
        for last in self.exits(before) {
            let last = last.filter(|&last| self.is_plain_terminator(last))?;
            let operands = body.operands(last);
            let (condition, passed) = (operands.get(0)?, operands.slice(1..operands.len()));
            plan.edges.push((last, Target::Block(tail), passed, Guard::NonZero(condition)));
            plan.edges.push((last, Target::Results(op), passed, Guard::Equals(condition, 0)));
            plan.conditions.push(operands.slice(0..1));
        }
        self.plan_yields(plan, after, body.operands(op).len(), &[Target::Block(head)])
    }

    /// Each way out of `region` hands `count` values to all of `targets`.
    fn plan_yields(&self, plan: &mut Plan, region: Region, count: usize, targets: &[Target]) -> Option<()> {
        for last in self.exits(region) {
            let yields =
                |&last: &Operation| self.is_plain_terminator(last) && self.body.signature(last).has(Traits::RETURN);
            match last.filter(yields) {
                Some(last) if self.body.operands(last).len() == count => {
                    plan.edges.extend(targets.iter().map(|&to| (last, to, self.body.operands(last), Guard::Always)));
                }
                // The terminator is implicit, and leads nowhere new.
                None if count == 0 => {}
                _ => return None,
            }
        }
        Some(())
    }

    /// The regions of `op` with their entry blocks, if it has just so many.
    fn entries<const N: usize>(&self, op: Operation) -> Option<[(Region, Block); N]> {
        let entry = |index| self.body.region_at(op, index).and_then(|at| Some((at, self.body.entry_block(at)?)));
        let entries: SmallVec<[_; N]> = (0..N as u32).map(entry).collect::<Option<_>>()?;
        entries.into_inner().ok().filter(|_| self.body.regions_of(op).count() == N)
    }

    /// The last operation of each block that does not branch.
    fn exits(&self, region: Region) -> impl Iterator<Item = Option<Operation>> {
        let lasts = self.body.blocks_of(region).iter().map(|&block| self.body.last_operation(block));
        lasts.filter(|last| last.is_none_or(|last| self.body.successors(last).len() == 0))
    }

    fn is_plain_terminator(&self, op: Operation) -> bool {
        self.body.signature(op).has(Traits::TERMINATOR)
            && !self.flow.is_faulty(op)
            && self.body.regions_of(op).next().is_none()
    }

    fn result_count(&self, op: Operation) -> usize {
        self.body.results(op).len().max(self.body.signature(op).result_types.len())
    }
}
