//! What a branch or an assumption says about the integers in its condition, at the uses that can only run after it.
//!
//! Invariant: the bounds come from literals and types alone. So they are known before the solver runs, and add no dependence to it.

use std::cmp::Ordering;
use std::ops::Range;

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use ir_analyzer_dialects::{Computation, Traits};
use ir_analyzer_ir::{Block, BodyRef, Dominators, Operation, Value};

use super::Bounds;
use super::limits::{Limits, width_of};
use crate::flow::{Guard, Target};
use crate::fold::{Folded, Folder, Modifiers};
use crate::predicate::Predicate;
use crate::{BySignature, Environment, Flow};

/// How many of the operations that make up one condition are looked at.
const MAX_PARTS: usize = 12;

/// The number of a block in a walk of the dominator tree, and a position in it. What an operation dominates is a run of these.
type Point = (u32, usize);

/// From `position` in `block` on, and in all that the block dominates, `value` is within `bounds`.
struct Fact {
    value: Value,
    bounds: Bounds,
    block: Block,
    position: usize,
}

struct Reader<'a> {
    body: BodyRef<'a>,
    /// Only these values have a use besides that in the condition.
    used_twice: FixedBitSet,
    literals: BySignature<Option<Bounds>>,
    predicates: BySignature<Option<Predicate>>,
    /// What the last condition says.
    found: Vec<(Value, Bounds)>,
}

/// The bounds of uses. `sources` are the operations with [`Traits::NARROWS`], in a body of one region and without errors.
pub(crate) fn narrowed_uses(body: BodyRef<'_>, flow: &Flow, sources: &[Operation]) -> Limits {
    let (mut reader, mut facts, mut narrowed) = (Reader::new(body), Vec::new(), Vec::new());
    let mut ways_in = vec![0u8; body.blocks().len()];
    for (_, edge) in flow.edges() {
        if let Target::Block(block) = edge.to {
            ways_in[block.index()] = ways_in[block.index()].saturating_add(1);
        }
    }
    for &op in sources {
        if !flow.has_edges(op) {
            let (block, position) = (body[op].block, body.position(op) + 1);
            let found = body.operand(op, 0).map_or(&[][..], |condition| reader.read(condition, 1));
            facts.extend(found.iter().map(|&(value, bounds)| Fact { value, bounds, block, position }));
        }
        for (_, edge) in flow.edges_from(op) {
            let (operand, case) = match edge.guard {
                Guard::NonZero(operand) => (operand, 1),
                Guard::Equals(operand, case) => (operand, case),
                _ => continue,
            };
            let (Some(selector), Target::Block(block)) = (body.used_value(operand), edge.to) else { continue };
            for &(value, bounds) in reader.read(selector, case) {
                let passed = flow.handovers(edge).iter().filter(|it| body.used_value(it.operand) == Some(value));
                narrowed.extend(passed.map(|handover| (handover.operand.index(), bounds)));
                if ways_in[block.index()] == 1 && !flow.entries().contains(&block) {
                    facts.push(Fact { value, bounds, block, position: 0 });
                }
            }
        }
    }
    if !facts.is_empty() {
        spread(body, &body.dominators(), &facts, &mut narrowed);
    }
    let mut limits = Limits::default();
    limits.extend(narrowed);
    limits
}

/// Gives each use the facts about its value that dominate it.
fn spread(body: BodyRef<'_>, dominators: &Dominators, facts: &[Fact], narrowed: &mut Vec<(usize, Bounds)>) {
    let scope = |fact: &Fact| {
        let blocks = dominators.subtree(fact.block);
        (fact.value, (blocks.start, fact.position)..(blocks.end, 0), fact.bounds)
    };
    let mut scopes: Vec<(Value, Range<Point>, Bounds)> =
        facts.iter().filter(|fact| dominators.is_reachable(fact.block)).map(scope).collect();
    scopes.sort_by_key(|(value, points, _)| (*value, points.start));
    let mut is_subject = FixedBitSet::with_capacity(body.values().len());
    is_subject.extend(scopes.iter().map(|(value, ..)| value.index()));
    let located = |operand| {
        let value = body.used_value(operand).filter(|value| is_subject.contains(value.index()))?;
        let (user, block) = (body.user(operand), body[body.user(operand)].block);
        dominators.is_reachable(block).then(|| (value, (dominators.subtree(block).start, body.position(user)), operand))
    };
    let mut uses: Vec<_> = body.uses().filter_map(located).collect();
    uses.sort_unstable();

    // The scopes around the present point, the outermost first. The bounds of each take in those before it.
    let mut open: Vec<((Value, Point), Bounds)> = Vec::new();
    let innermost_at = |open: &mut Vec<((Value, Point), Bounds)>, here: (Value, Point)| {
        while open.pop_if(|(end, _)| *end <= here).is_some() {}
        open.last().map(|&(_, bounds)| bounds)
    };
    let mut scopes = scopes.into_iter().peekable();
    for (value, point, operand) in uses {
        while let Some((subject, points, bounds)) = scopes.next_if(|it| (it.0, it.1.start) <= (value, point)) {
            let outer = innermost_at(&mut open, (subject, points.start));
            open.push(((subject, points.end), outer.and_then(|outer| outer.meet(bounds)).unwrap_or(bounds)));
        }
        narrowed.extend(innermost_at(&mut open, (value, point)).map(|bounds| (operand.index(), bounds)));
    }
}

impl<'a> Reader<'a> {
    fn new(body: BodyRef<'a>) -> Reader<'a> {
        let mut used = FixedBitSet::with_capacity(body.values().len());
        let mut used_twice = used.clone();
        for value in body.uses().filter_map(|operand| body.used_value(operand)) {
            if used.put(value.index()) {
                used_twice.insert(value.index());
            }
        }
        Reader { body, used_twice, literals: Default::default(), predicates: Default::default(), found: Vec::new() }
    }

    /// What follows if `selector` equals `case`.
    fn read(&mut self, selector: Value, case: i64) -> &[(Value, Bounds)] {
        self.found.clear();
        match width_of(self.body, selector) {
            Some(1) => self.read_truth(selector, case != 0, &mut { MAX_PARTS }),
            Some(width) => self.note(selector, Bounds::exactly(width, case.into())),
            None => {}
        }
        &self.found
    }

    fn read_truth(&mut self, condition: Value, is_true: bool, parts_left: &mut usize) {
        let body = self.body;
        self.note(condition, Bounds::exactly(1, is_true.into()));
        let Some(op) = body.defining_operation(condition).filter(|_| *parts_left > 0) else { return };
        *parts_left -= 1;
        let [Some(first), Some(second), third] = [0, 1, 2].map(|index| body.operand(op, index)) else { return };
        let (one, other) = match (body.signature(op).computation(), third) {
            (Some(Computation::Compare), None) => return self.read_comparison(op, [first, second], is_true),
            (Some(Computation::Xor), None) if self.is_literal(second, true) => {
                return self.read_truth(first, !is_true, parts_left);
            }
            (Some(Computation::And), None) if is_true => (first, second),
            (Some(Computation::Or), None) if !is_true => (first, second),
            // These are `and` and `or` too, but stop poison in the second operand.
            (Some(Computation::Select), Some(third)) if is_true && self.is_literal(third, false) => (first, second),
            (Some(Computation::Select), Some(third)) if !is_true && self.is_literal(second, true) => (first, third),
            _ => return,
        };
        self.read_truth(one, is_true, parts_left);
        self.read_truth(other, is_true, parts_left);
    }

    fn read_comparison(&mut self, op: Operation, [left, right]: [Value; 2], is_true: bool) {
        let body = self.body;
        for (value, other, is_left) in [(left, right, true), (right, left, false)] {
            if !self.used_twice.contains(value.index()) {
                continue;
            }
            let predicate =
                self.predicates.get(body, op, || Modifiers::of(body.signature(op), body.interner())?.predicate);
            let Some((predicate, width)) = predicate.zip(width_of(body, value)) else { return };
            let allows = |ordering: Ordering| {
                predicate.holds(Some(if is_left { ordering } else { ordering.reverse() })) == is_true
            };
            let other = self.literal(other).filter(|other| other.width == width).unwrap_or(Bounds::full(width));
            if let Some(bounds) = related_to(other, !predicate.unsigned, allows) {
                self.note(value, bounds);
            }
        }
    }

    fn note(&mut self, value: Value, bounds: Bounds) {
        if self.used_twice.contains(value.index()) && !bounds.is_full() {
            self.found.push((value, bounds));
        }
    }

    fn is_literal(&mut self, value: Value, truth: bool) -> bool {
        self.literal(value) == Some(Bounds::exactly(1, truth.into()))
    }

    fn literal(&mut self, value: Value) -> Option<Bounds> {
        let (body, op) = (self.body, self.body.defining_operation(value)?);
        self.literals.get(body, op, || {
            let (signature, interner) =
                (Some(body.signature(op)).filter(|it| it.has(Traits::CONSTANT))?, body.interner());
            match &*Folder::of(signature, interner)?.fold(signature, interner, &[], Environment::default()) {
                [Folded::Constant(constant)] => Some(super::Range::of_constant(constant)?.wide()),
                _ => None,
            }
        })
    }
}

/// Covers the values that stand in an allowed order to some value within `other`. `None` if there is none.
fn related_to(other: Bounds, signed: bool, allows: impl Fn(Ordering) -> bool) -> Option<Bounds> {
    let ((least, most), (low, high)) = (Bounds::full(other.width).read(signed), other.read(signed));
    let runs =
        [(Ordering::Less, (least, high - 1)), (Ordering::Equal, (low, high)), (Ordering::Greater, (low + 1, most))];
    let allowed = runs.into_iter().filter(|&(ordering, (first, last))| allows(ordering) && first <= last);
    allowed.flat_map(|(_, run)| Bounds::wrapping(other.width, run).halves()).reduce(Bounds::join)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_that_passes_a_comparison_is_within_its_bounds() {
        for word in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] {
            let predicate = Predicate::parse(word).unwrap();
            let number = |bits: i128| Bounds::exactly(4, bits).read(!predicate.unsigned).0;
            let allows = |ordering| predicate.holds(Some(ordering));
            for (value, other) in (0..16).flat_map(|value| (0..16).map(move |other| (value, other))) {
                for known in [Bounds::exactly(4, other), Bounds::full(4)] {
                    let is_within = related_to(known, !predicate.unsigned, allows).is_some_and(|it| it.contains(value));
                    assert!(is_within || !allows(number(value).cmp(&number(other))), "{value} {word} {other}");
                }
            }
        }
    }
}
