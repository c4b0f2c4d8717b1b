//! Decides what takes the place of what: a constant, a value that exists, or the one way that a branch goes.

use std::cell::Cell;

use ir_analyzer_analysis::flow::Target;
use ir_analyzer_analysis::fold::{Folder, Rewrite};
use ir_analyzer_ir::{Operation, Value};
use rustc_hash::FxHashMap;

use super::branches::{taken_edge, yield_of};
use super::loads::stored_value;
use super::plan::BodyPlan;
use super::{Extent, Steps, Subject};
use crate::edit::{Site, Styles, is_spelled_as_call};
use crate::redundancy::{all_redundant_operations, redundant_operations};
use crate::removal::can_erase;

/// Finds folds to an operand and in place, and remembers how each signature folds.
#[derive(Default)]
pub struct Rewrites(FxHashMap<u32, Option<Folder>>);

impl Rewrites {
    /// The fold of `op` that the text allows, once each operand names `resolve` of its value.
    pub fn find(&mut self, site: &Site, op: Operation, resolve: impl Fn(Value) -> Value) -> Option<Rewrite> {
        let (body, signature) = (site.body, site.body.signature(op));
        let result = body.results(op).next()?;
        if body[op].is_implied
            || body.operands(op).is_empty()
            || !site.is_editable(op)
            || !site.facts.is_reachable(body[op].block)
        {
            return None;
        }
        let folder = self.0.entry(body.signature_key(op)).or_insert_with(|| Folder::of(signature, body.interner()));
        let folder = folder.as_ref()?;
        let operands = body.operands(op).map(|operand| body.used_value(operand).map(&resolve));
        let operands: Vec<Value> = operands.collect::<Option<_>>()?;
        let constants: Vec<_> = operands.iter().map(|&value| site.constant(value)).collect();
        let are_identical = matches!(operands[..], [.., a, b] if a == b);
        let rewrite = folder.rewrite(signature, body.interner(), &constants, are_identical, site.facts.environment());
        let rewrite = match rewrite {
            Some(Rewrite::Operand(_)) => rewrite?,
            _ => site.facts.needless_mask(body, op).map(Rewrite::Operand).or(rewrite)?,
        };
        let is_possible = match rewrite {
            Rewrite::Operand(place) => {
                let can_stand_in = operands[place] != result
                    && body[operands[place]].ty == body[result].ty
                    && !body.document.spelling().has_finer_types(body, op);
                let can_change_uses = site.can_rename(result) && site.uses_take_literal(result);
                body.results(op).len() == 1 && can_stand_in && can_change_uses && can_erase(site, op)
            }
            // An argument of a call may have attributes, which would not move with it.
            Rewrite::Swap => !is_spelled_as_call(body, op),
        };
        is_possible.then_some(rewrite)
    }
}

impl BodyPlan<'_> {
    pub fn choose_replacements(&mut self, rewrites: &mut Rewrites) {
        let Site { body, facts, .. } = self.site;
        for op in body.operations() {
            if self.may(Steps::BRANCH, Subject::Operation(op)) {
                self.take_branch(op);
            }
        }
        let mut styles = Styles::default();
        for value in self.site.constant_values() {
            self.fold(value, &mut styles);
        }
        for op in body.operations() {
            if !self.may(Steps::REWRITE, Subject::Operation(op)) || self.replaced.contains(op) {
                continue;
            }
            if let Some(stored) = stored_value(&self.site, op) {
                self.replaced.insert(op);
                self.substitute(body.results(op).next(), Some(stored));
                continue;
            }
            match rewrites.find(&self.site, op, |value| self.resolve(value)) {
                Some(Rewrite::Operand(place)) => {
                    self.replaced.insert(op);
                    self.substitute(body.results(op).next(), body.operand(op, place));
                }
                Some(Rewrite::Swap) => _ = self.swapped.insert(op),
                None => {}
            }
        }
        // Without a mask, two values that were equal may differ in the bits that one of them does not need.
        let is_needless_mask = |op| facts.needless_mask(body, op).is_some();
        if self.steps.contains(Steps::COMMON) && !self.replaced.iter().any(is_needless_mask) {
            self.merge_redundant();
        }
    }

    fn merge_redundant(&mut self) {
        let body = self.site.body;
        // A quick fix must name the operation that its hint does.
        let redundant = match self.extent {
            Extent::Subjects(_) => redundant_operations(self.site).to_vec(),
            Extent::Everything | Extent::Span(_) => all_redundant_operations(self.site),
        };
        for (op, first) in redundant {
            let has_other_fate = |op| self.replaced.contains(op) || self.taken.contains_key(&op);
            if self.may(Steps::COMMON, Subject::Operation(op)) && !has_other_fate(op) && !has_other_fate(first) {
                self.replaced.insert(op);
                body.results(op).zip(body.results(first)).for_each(|(old, new)| self.substitute(Some(old), Some(new)));
            }
        }
    }

    fn take_branch(&mut self, op: Operation) {
        let Some(id) = taken_edge(&self.site, op) else { return };
        let (body, flow) = (self.site.body, self.site.facts.flow());
        self.taken.insert(op, id);
        // The edge that gives `op` its results.
        let exit = match flow.edge(id).to {
            Target::Block(block) if flow.is_structured(op) => {
                yield_of(&self.site, block).and_then(|last| flow.edges_from(last).next()).map(|(_, edge)| edge)
            }
            Target::Results(_) => Some(flow.edge(id)),
            Target::Block(_) | Target::Caller => None,
        };
        for handover in exit.into_iter().flat_map(|edge| flow.handovers(edge)) {
            self.substitute(handover.value, body.used_value(handover.operand));
        }
    }

    fn substitute(&mut self, old: Option<Value>, new: Option<Value>) {
        if let Some((old, new)) = old.zip(new.map(|new| self.resolve(new))).filter(|(old, new)| old != new) {
            self.substitutes[old] = Cell::new(new.into());
        }
    }

    fn fold(&mut self, value: Value, styles: &mut Styles) {
        let (site, body) = (self.site, self.site.body);
        let op = body.defining_operation(value);
        let is_wanted = self.may(Steps::FOLD, op.map_or(Subject::Value(value), Subject::Operation));
        if !is_wanted
            || op.is_some_and(|op| self.taken.contains_key(&op))
            || site.foldable_with(value, styles).is_none()
        {
            return;
        }
        self.folded.insert(value);
        if let Some(op) = op.filter(|&op| body.results(op).len() == 1 && can_erase(&site, op)) {
            self.replaced.insert(op);
            if !self.steps.contains(Steps::REMOVE) {
                self.written.insert(value);
            }
        }
    }
}
