//! What the analyses found in one body.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{Block, Body, Operation, Use, Value};

use crate::flow::{EdgeId, Target};
use crate::fold::ConstantsInUse;
use crate::lazy::LazyResults;
use crate::liveness::Need;
use crate::propagation::Constants;
use crate::range::{Bounds, Range, Undefined};
use crate::{Callers, Constant, DeadReason, Environment, Flow, Reason};

/// Holds no position and no id of another body. In a garbled body all is reachable and live, and nothing is constant.
#[derive(Debug)]
pub struct BodyFacts {
    pub(crate) flow: Arc<Flow>,
    pub(crate) callers: Callers,
    pub(crate) environment: Environment,
    pub(crate) constants_in_section: ConstantsInUse,
    pub(crate) constants: Arc<Constants>,
    pub(crate) needs: Arc<Vec<Need>>,
    pub(crate) lazy: LazyResults,
}

impl BodyFacts {
    pub fn flow(&self) -> &Arc<Flow> {
        &self.flow
    }

    /// False for a garbled body, whose answers only say "change nothing".
    #[inline]
    pub fn is_analysed(&self) -> bool {
        !self.flow.is_garbled()
    }

    /// If they are [`Callers::Known`], the facts here may rest on the call sites.
    pub fn callers(&self) -> Callers {
        self.callers
    }

    pub fn environment(&self) -> Environment {
        self.environment
    }

    /// The constant operations that the text already has: first in this body, then anywhere in its section.
    pub fn constants_in_use(&self) -> [ConstantsInUse; 2] {
        [self.flow.constants_in_use(), self.constants_in_section]
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        !self.is_analysed() || self.constants.reachability.has_block(block)
    }

    pub fn is_all_reachable(&self) -> bool {
        !self.is_analysed() || self.constants.reachability.has_all_blocks()
    }

    pub fn is_taken(&self, edge: EdgeId) -> bool {
        !self.is_analysed() || self.constants.reachability.has_edge(edge)
    }

    /// For each edge out of `op`, where it leads and whether control can take it. For a branch, these are its successors.
    /// A reachable operation takes none if its condition comes from a call that never returns.
    pub fn targets(&self, op: Operation) -> impl Iterator<Item = (Target, bool)> {
        self.flow.edges_from(op).map(|(id, edge)| (edge.to, self.is_taken(id)))
    }

    /// If `op` has several edges and takes just one, its place among [`BodyFacts::targets`] and where it leads.
    pub fn only_target(&self, op: Operation) -> Option<(usize, Target)> {
        let mut taken = self.targets(op).enumerate().filter(|(_, (_, is_taken))| *is_taken);
        let (index, (target, _)) = taken.next()?;
        (taken.next().is_none() && self.targets(op).nth(1).is_some()).then_some((index, target))
    }

    /// The operations that have a [`BodyFacts::only_target`], in order.
    pub fn decided_operations(&self) -> impl Iterator<Item = Operation> {
        let mut previous = None;
        let sources =
            self.constants.reachability.untaken_edges().filter_map(|edge| self.flow.edge(edge).from.operation());
        sources.filter(move |&op| previous.replace(op) != Some(op) && self.only_target(op).is_some())
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        Some(&self.constants.values[self.constants.places.of(value.index())?].1)
    }

    /// Every value that has a constant, in the order of their ids.
    pub fn constants(&self) -> impl ExactSizeIterator<Item = (Value, &Constant)> {
        self.constants.values.iter().map(|(value, constant)| (*value, constant))
    }

    /// The bounds of an integer of up to 64 bits, if they say more than its type. Those of an `index` are for a 64-bit target.
    pub fn range(&self, value: Value) -> Option<Bounds> {
        let ranges = &self.constants.ranges;
        match ranges.binary_search_by_key(&value, |(value, _)| *value) {
            Ok(found) => Some(ranges[found].1),
            Err(_) => Some(Range::of_constant(self.constant(value)?)?.wide()),
        }
    }

    /// The reachable operations that go wrong whenever they run, in the order of their ids.
    pub fn undefined_behavior(&self) -> &[(Operation, Undefined)] {
        &self.constants.undefined
    }

    /// A value in an unreachable block is not live.
    #[inline]
    pub fn is_live(&self, value: Value) -> bool {
        !self.is_analysed() || self.reason(value).is_some()
    }

    /// The values that are not live, in the order of their ids.
    pub fn dead_values(&self) -> impl Iterator<Item = Value> {
        let needs = if self.is_analysed() { &self.needs[..self.value_count()] } else { &[] };
        needs.iter().enumerate().filter(|(_, need)| need.reason().is_none()).map(|(index, _)| Value::new(index))
    }

    /// Why `value` is live. [`crate::Dataflow::chain`] follows this to its end.
    #[inline]
    pub fn reason(&self, value: Value) -> Option<Reason> {
        self.needs[value.index()].reason()
    }

    /// Why `value` is not live.
    pub fn dead_reason(&self, body: &Body, value: Value) -> Option<DeadReason> {
        if self.is_live(value) {
            return None;
        }
        let is_reachable = |operand: Use| self.is_reachable(body[self.flow.reader(body, operand)].block);
        let mut uses = self.flow.real_uses(body, value).peekable();
        Some(if !self.is_reachable(body.defining_block(value)) {
            DeadReason::Unreachable
        } else if uses.peek().is_none() {
            DeadReason::NoUses
        } else if uses.any(is_reachable) {
            DeadReason::OnlyDeadUses
        } else {
            DeadReason::OnlyUnreachableUses
        })
    }

    /// Whether `op` is erasable and has no live result. Dead or unreachable code may still use those.
    pub fn is_dead(&self, body: &Body, op: Operation) -> bool {
        self.flow.is_erasable(op) && !body.results(op).any(|result| self.is_live(result))
    }

    /// Whether `op` is a write that nothing needed reads, or a free or a lifetime marker of a dead buffer.
    #[inline]
    pub fn is_dead_access(&self, op: Operation) -> bool {
        let place = self.flow.memory().and_then(|memory| memory.optional_place(op));
        place.is_some_and(|place| self.needs[self.value_count() + place] == Need::Dead)
    }

    /// The needs of the optional operations follow those of the values.
    fn value_count(&self) -> usize {
        self.needs.len() - self.flow.memory().map_or(0, |memory| memory.optional_count())
    }

    pub(crate) fn is_same(&self, other: &BodyFacts) -> bool {
        Arc::ptr_eq(&self.flow, &other.flow)
            && self.callers == other.callers
            && self.environment == other.environment
            && self.constants_in_section == other.constants_in_section
            && self.constants == other.constants
            && self.needs == other.needs
    }
}
