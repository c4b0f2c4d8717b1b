//! Solves the demanded bits of one body.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{BodyRef, Operation, Use, Value};
use smallvec::SmallVec;

use super::demanded::ALL;
use super::pattern::Pattern;
use super::table::Question;
use super::transfer::Transfers;
use crate::BodyFacts;
use crate::flow::Role;
use crate::solver::{Backward, Lattice, Scope, UnwrittenUse};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Demand(pub u128);

impl Lattice for Demand {
    /// A shift in a loop demands one more bit in each trip. Many users of one value also raise it in turn, so this comes late.
    const WIDEN_AFTER: Option<u8> = Some(16);

    fn join(&mut self, other: &Demand) -> bool {
        let grows = other.0 & !self.0 != 0;
        self.0 |= other.0;
        grows
    }

    fn widen(&mut self, _: &Demand) {
        self.0 = ALL;
    }
}

pub(super) struct Demanded<'a> {
    pub body: BodyRef<'a>,
    pub facts: &'a BodyFacts,
    pub transfers: &'a Transfers<'a>,
    pub known: &'a [Pattern],
    /// If so, dead operations count too. An edit may keep them, and must not make one divide by zero.
    pub for_edits: bool,
}

impl Demanded<'_> {
    /// By value. Bits above its width may be set.
    pub fn solve(&self) -> Vec<Demand> {
        self.facts.backward(self.body, self)
    }
}

impl Backward for Demanded<'_> {
    type State = Demand;

    fn exit(&self, _: Scope<'_>, _: Use) -> Demand {
        Demand(ALL)
    }

    fn unwritten_use(&self, _: Scope<'_>, _: Operation, _: Value, _: UnwrittenUse) -> Demand {
        Demand(ALL)
    }

    fn transfer(&self, scope: Scope<'_>, op: Operation, results: &[Demand], mut demand: impl FnMut(Use, Demand)) {
        let Scope { body, flow, .. } = scope;
        if !self.for_edits && self.facts.is_dead(&body, op) {
            return;
        }
        let has_stated_range = || body.results(op).any(|result| flow.stated_bounds(result).is_some());
        let Some(transfer) = self.transfers.get(op).filter(|_| flow.only_computes(op) && !has_stated_range()) else {
            let inputs = body.operands(op).filter(|&operand| flow.role(operand) == Role::Input);
            return inputs.for_each(|operand| demand(operand, Demand(ALL)));
        };
        let values = body.operands(op).filter_map(|operand| body.used_value(operand));
        let operands: SmallVec<[Pattern; 3]> = values.map(|value| self.known[value.index()]).collect();
        for (place, operand) in body.operands(op).enumerate() {
            let question = Question { place, result: results[0].0, for_edits: self.for_edits };
            demand(operand, Demand(transfer.demanded(&operands, question)));
        }
    }

    fn forwarded(&self, operand: Use, to: Value, state: &Demand) -> Demand {
        let (body, flow) = (self.body, self.facts.flow());
        let keeps_type = body.used_value(operand).is_some_and(|value| body[value].ty == body[to].ty);
        let is_copied = keeps_type && flow.destinations(operand).all(|(edge, _)| !flow.edge(edge).combines);
        if is_copied { *state } else { Demand(ALL) }
    }
}
