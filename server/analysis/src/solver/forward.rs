//! Solves a forward analysis in one body, and finds which of its blocks and edges can run.

use std::sync::atomic::{AtomicBool, Ordering};

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Block, Ids, Operation, Region, Use, Value};
use ir_analyzer_syntax::Type;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::cells::Cells;
use super::program::{BodySolver, Message, Port};
use super::worklist::Worklist;
use super::{Forward, Lattice, Operands, Scope};
use crate::call_graph::Interface;
use crate::flow::{Edge, EdgeId, Handover, Known, Role, Target};
use crate::memory::{Contents, Link, Memory, Sink, Source};

/// Each rise of an operand makes its operation read all operands again. One with more than this many has its visits counted.
const MAX_UNCOUNTED_OPERANDS: usize = 64;
/// It is given up on once it is past both of these.
const MAX_VISITS: usize = 16;
const MAX_OPERAND_READS: usize = 1 << 16;
/// Conditions narrow no more operands of one operation that computes.
const MAX_NARROWED_OPERANDS: usize = 4;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Reachability {
    blocks: FixedBitSet,
    edges: FixedBitSet,
}

impl Reachability {
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        self.blocks.contains(block.index())
    }

    pub fn has_all_blocks(&self) -> bool {
        self.blocks.is_full()
    }

    pub fn untaken_edges(&self) -> impl Iterator<Item = EdgeId> {
        self.edges.zeroes().map(EdgeId::new)
    }

    #[inline]
    pub fn has_edge(&self, edge: EdgeId) -> bool {
        self.edges.contains(edge.index())
    }
}

pub(crate) struct ForwardSolver<'a, A: Forward> {
    analysis: &'a A,
    scope: Scope<'a>,
    interface: &'a Interface,
    /// What an earlier analysis left reachable.
    within: Option<&'a Reachability>,
    /// Empty until there is work, so that it is still in the cache then.
    values: Cells<A::State>,
    returned: Cells<A::State>,
    /// `None` if memory is not followed.
    contents: Option<&'a Contents>,
    merges: Cells<A::State>,
    reachability: Reachability,
    /// The values that an operation has looked at. Others can rise without waking their users, which spares straight-line code
    /// the index of uses.
    seen: FixedBitSet,
    pending: Worklist,
    visits: FxHashMap<Operation, usize>,
    outbox: Vec<Message<A::State>>,
}

impl<A: Forward> BodySolver for ForwardSolver<'_, A> {
    type State = A::State;
    /// A callee then gets what its calls pass already joined, so its states rise, and widen, less often.
    const STARTS_IN_TURN: bool = false;

    fn receive(&mut self, message: &Message<A::State>) {
        let Scope { body, flow, .. } = self.scope;
        self.values.reserve(body.values().len());
        match message.port {
            Port::Own { index } => {
                let entry = body.entry_block(Region::ROOT);
                if let Some(argument) = entry.and_then(|entry| body.arguments(entry).get(index as usize)) {
                    self.merge(argument, &message.state);
                }
            }
            Port::Call { call, index } => {
                if let Some(result) = body.results(flow.calls()[call as usize].op).get(index as usize) {
                    self.merge(result, &self.analysis.call(self.scope, result, &message.state));
                }
            }
            Port::Entered => self.enter(),
            Port::Enters { .. } => unreachable!("only a caller sends this"),
        }
    }

    fn settle(&mut self, cancel: &AtomicBool) -> Option<Vec<Message<A::State>>> {
        while let Some(position) = self.pending.pop() {
            if cancel.load(Ordering::Relaxed) {
                return None;
            }
            self.visit(self.scope.body.operations().get(position).expect("only operations wait"));
        }
        Some(std::mem::take(&mut self.outbox))
    }
}

impl<'a, A: Forward> ForwardSolver<'a, A> {
    pub fn new(analysis: &'a A, scope: Scope<'a>, interface: &'a Interface, within: Option<&'a Reachability>) -> Self {
        let Scope { body, flow, .. } = scope;
        let blocks = FixedBitSet::with_capacity(body.blocks().len());
        let mut solver = ForwardSolver {
            analysis,
            scope,
            interface,
            within,
            values: Cells::new(0),
            returned: Cells::new(0),
            contents: flow.memory().filter(|_| A::FOLLOWS_MEMORY).map(Memory::contents),
            merges: Cells::new(0),
            reachability: Reachability { blocks, edges: FixedBitSet::with_capacity(flow.edges().len()) },
            seen: FixedBitSet::with_capacity(body.values().len()),
            pending: Worklist::new(body.operations().len()),
            visits: FxHashMap::default(),
            outbox: Vec::new(),
        };
        if !interface.own.callers {
            solver.enter();
        }
        solver
    }

    pub fn scope(&self) -> Scope<'a> {
        self.scope
    }

    pub fn finish(mut self) -> (Vec<A::State>, Reachability) {
        // A callee tells all its calls what it returns, those that never run included.
        let Scope { body, flow, .. } = self.scope;
        self.values.reserve(body.values().len());
        for call in flow.calls().iter().filter(|call| !self.reachability.has_block(body[call.op].block)) {
            body.results(call.op).for_each(|result| self.values.states[result.index()] = A::State::default());
        }
        (self.values.states, self.reachability)
    }

    fn enter(&mut self) {
        self.values.reserve(self.scope.body.values().len());
        if let Some(contents) = self.contents {
            contents.links_within_writes().for_each(|link| self.feed(contents, link));
        }
        for (index, &block) in self.scope.flow.entries().iter().enumerate() {
            self.reach(block);
            if index > 0 || !self.interface.own.callers {
                self.scope.body.arguments(block).for_each(|argument| self.give_up(argument));
            }
        }
    }

    fn reach(&mut self, block: Block) {
        if self.reachability.blocks.put(block.index()) {
            return;
        }
        let Scope { body, flow, .. } = self.scope;
        flow.operations_of(&body, block).for_each(|op| self.pending.insert(body.position(op)));
        // These have no guard and carry nothing, and lead back to blocks that control has already reached.
        flow.edges_from_end(block).for_each(|(id, _)| self.open_edge(id));
    }

    #[inline]
    fn open_edge(&mut self, edge: EdgeId) {
        if !self.reachability.edges.put(edge.index())
            && let Some(contents) = self.contents
        {
            contents.links_along(edge).for_each(|link| self.feed(contents, link));
        }
    }

    /// Returns whether `op` is a load whose result the links give.
    #[inline]
    fn visit_access(&mut self, contents: &Contents, op: Operation) -> bool {
        contents.links_from_store(op).for_each(|link| self.feed(contents, link));
        let &[link @ Link { sink: Sink::Load(_), .. }] = contents.links_into(Sink::Load(op)) else { return false };
        self.feed(contents, link);
        true
    }

    /// Moves a state along `link`, and on from each merge that this raises.
    fn feed(&mut self, contents: &Contents, link: Link) {
        self.merges.reserve(contents.merge_count());
        let mut pending: SmallVec<[Link; 8]> = smallvec![link];
        while let Some(Link { source, sink, edge }) = pending.pop() {
            let state = match source {
                _ if edge.is_some_and(|edge| !self.reachability.has_edge(edge)) => continue,
                Source::Stored(operand) => self.state(operand),
                Source::Merge(merge) => self.merges.states[merge.index()].clone(),
                Source::Constant(place) => self.analysis.in_memory(Some(contents.constant(place))),
                Source::Unwritten | Source::Unknown => self.analysis.in_memory(None),
                Source::Writer(_) => continue,
            };
            match sink {
                Sink::Load(op) if self.reachability.has_block(self.scope.body[op].block) => {
                    self.scope.body.results(op).for_each(|result| self.update(result, state.clone()));
                }
                Sink::Merge(merge) if self.merges.merge(merge.index(), &state) => {
                    pending.extend(contents.links_from_merge(merge));
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn visit(&mut self, op: Operation) {
        let Scope { body, flow, .. } = self.scope;
        if body.operands(op).len() > MAX_UNCOUNTED_OPERANDS {
            self.count_visit(op);
        }
        let mut is_ready = true;
        for operand in body.operands(op) {
            let Some(value) = body.used_value(operand) else { continue };
            self.seen.insert(value.index());
            // An `invoke` may pass its own result to a successor.
            is_ready &= !self.values.states[value.index()].is_bottom() || flow.role(operand) == Role::Forwarded;
        }
        if let Some(index) = flow.call_index(op) {
            self.visit_call(op, index, is_ready);
        }
        let is_linked_load = self.contents.is_some_and(|contents| self.visit_access(contents, op));
        if flow.is_incomputable(op) {
            body.results(op).for_each(|result| self.give_up(result));
        } else if is_ready && !is_linked_load && !flow.is_structured(op) && flow.call_index(op).is_none() {
            self.transfer(op);
        }
        if flow.has_edges(op) {
            self.take_edges(op);
        }
    }

    /// After too many, the operands that could still rise go to the top, so none wakes `op` again.
    #[cold]
    fn count_visit(&mut self, op: Operation) {
        let (body, visits) = (self.scope.body, self.visits.entry(op).or_default());
        *visits += 1;
        let is_too_many = *visits > MAX_VISITS && *visits * body.operands(op).len() > MAX_OPERAND_READS;
        if !is_too_many {
            return;
        }
        let Some(top) = A::State::top() else { return };
        for value in body.operands(op).filter_map(|operand| body.used_value(operand)) {
            if !body.defining_operation(value).is_some_and(|source| body.signature(source).has(Traits::CONSTANT)) {
                self.merge(value, &top);
            }
        }
    }

    #[inline(never)]
    fn take_edges(&mut self, op: Operation) {
        for (id, edge) in self.scope.flow.edges_from(op) {
            let is_allowed = self.within.is_none_or(|within| within.has_edge(id));
            if is_allowed && edge.guard.may_hold(|operand| self.known(operand)) {
                self.open_edge(id);
                self.follow(op, edge);
            }
        }
    }

    #[inline]
    fn transfer(&mut self, op: Operation) {
        let values = self.scope.body.results(op);
        if values.is_empty() {
            return;
        }
        let mut narrowed = SmallVec::<[(Use, A::State); MAX_NARROWED_OPERANDS]>::new();
        if self.scope.flow.narrows_any() {
            let operands = self.scope.body.operands(op).filter(|&it| self.scope.flow.narrowed_bounds(it).is_some());
            narrowed.extend(operands.take(MAX_NARROWED_OPERANDS).map(|operand| (operand, self.state(operand))));
            if narrowed.iter().any(|(_, state)| state.is_bottom()) {
                return;
            }
        }
        let operands = Operands { narrowed: &narrowed, ..self.operands(op) };
        if let (1, Some(value)) = (values.len(), values.get(0)) {
            let mut result = [A::State::default()];
            self.analysis.transfer(self.scope, op, operands, &mut result);
            let [state] = result;
            return self.update(value, state);
        }
        let mut results = vec![A::State::default(); values.len()];
        self.analysis.transfer(self.scope, op, operands, &mut results);
        values.zip(results).for_each(|(value, state)| self.update(value, state));
    }

    #[inline(always)]
    fn update(&mut self, value: Value, state: A::State) {
        let state = self.confined(value, &state).unwrap_or(state);
        if self.values.update(value.index(), state) {
            self.wake_readers(value);
        }
    }

    #[inline(never)]
    fn visit_call(&mut self, op: Operation, index: usize, is_ready: bool) {
        let (sharing, call) = (self.interface.calls[index], index as u32);
        if sharing.callers {
            self.outbox.push(Message { port: Port::Enters { call }, state: A::State::default() });
            for (index, operand) in (0..).zip(self.scope.flow.calls()[index].arguments) {
                let state = self.state(operand);
                if !state.is_bottom() {
                    self.outbox.push(Message { port: Port::Call { call, index }, state });
                }
            }
        }
        if !sharing.results && is_ready {
            for result in self.scope.body.results(op) {
                self.merge(result, &self.analysis.external_call(self.scope, result, self.operands(op)));
            }
        }
    }

    fn follow(&mut self, op: Operation, edge: &Edge) {
        let handovers = self.scope.flow.handovers(edge);
        for &Handover { operand, value } in handovers {
            let Some((used, value)) = self.scope.body.used_value(operand).zip(value) else { continue };
            if edge.combines {
                self.give_up(value);
                continue;
            }
            self.seen.insert(used.index());
            self.merge(value, &self.state(operand));
        }
        match edge.to {
            Target::Block(block) => {
                self.reach(block);
                self.fill_unfed(op, edge.unfed, block);
            }
            Target::Caller if self.interface.own.results => {
                self.returned.reserve(handovers.len());
                for (index, handover) in handovers.iter().enumerate() {
                    if self.returned.merge(index, &self.state(handover.operand)) {
                        let state = self.returned.states[index].clone();
                        self.outbox.push(Message { port: Port::Own { index: index as u32 }, state });
                    }
                }
            }
            Target::Caller | Target::Results(_) => {}
        }
    }

    fn fill_unfed(&mut self, op: Operation, unfed: Ids<Value>, block: Block) {
        let Scope { body, flow, .. } = self.scope;
        if unfed.is_empty() {
            return;
        }
        let enters_region = body[body[block].region].owner.expand() == Some(op);
        if !enters_region {
            // A loop's way back leaves its induction variables to the way in.
            if body.successors(op).len() > 0 {
                unfed.for_each(|argument| self.give_up(argument));
            }
        } else if flow.is_faulty(op) || body.entry_block(body[block].region) != Some(block) {
            unfed.for_each(|argument| self.give_up(argument));
        } else if flow.controls(op).all(|operand| !self.state(operand).is_bottom()) {
            for argument in unfed {
                self.merge(argument, &self.analysis.region_argument(self.scope, argument, self.operands(op)));
            }
        }
    }

    fn known(&self, operand: Use) -> Known {
        let Some(value) = self.scope.body.used_value(operand) else { return Known::Anything };
        let state = &self.state(operand);
        // An `index` decides only what also holds at 32 bits.
        let is_portable = |bound: i64| self.scope.body[value].ty != Type::INDEX || i32::try_from(bound).is_ok();
        match self.analysis.bounds(state) {
            _ if state.is_bottom() => Known::NotYet,
            Some((low, high)) if is_portable(low) && is_portable(high) => Known::Between(low, high),
            _ => Known::Anything,
        }
    }

    fn operands(&self, op: Operation) -> Operands<'_, A::State> {
        Operands {
            body: &self.scope.body,
            uses: self.scope.body.operands(op),
            states: &self.values.states,
            narrowed: &[],
        }
    }

    fn state(&self, operand: Use) -> A::State {
        let Some(value) = self.scope.body.used_value(operand) else { return A::State::default() };
        let state = &self.values.states[value.index()];
        match self.scope.flow.narrowed_bounds(operand) {
            Some(bounds) if !state.is_bottom() => self.analysis.narrow(state, bounds),
            _ => state.clone(),
        }
    }

    fn give_up(&mut self, value: Value) {
        self.merge(value, &self.analysis.entry(self.scope, value));
    }

    fn merge(&mut self, value: Value, state: &A::State) {
        let confined = self.confined(value, state);
        if self.values.merge(value.index(), confined.as_ref().unwrap_or(state)) {
            self.wake_readers(value);
        }
    }

    /// What is left of `state`, if an attribute states the range of `value`.
    #[inline(always)]
    fn confined(&self, value: Value, state: &A::State) -> Option<A::State> {
        let bounds = self.scope.flow.stated_bounds(value)?;
        (!state.is_bottom()).then(|| self.analysis.confine(state, bounds))
    }

    #[inline(always)]
    fn wake_readers(&mut self, value: Value) {
        if self.seen.contains(value.index()) {
            self.wake_all_readers(value);
        }
    }

    #[inline(never)]
    fn wake_all_readers(&mut self, value: Value) {
        let Scope { body, flow, .. } = self.scope;
        for reader in body.uses_of(value).iter().map(|&operand| flow.reader(&body, operand)) {
            if self.reachability.has_block(body[reader].block) {
                self.pending.insert(body.position(reader));
            }
        }
    }
}
