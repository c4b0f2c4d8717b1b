//! Solves a backward analysis in the reachable code of one body.
//!
//! It works breadth first from the operations that demand something of their own accord, so the first demand on a value comes
//! by a shortest path.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use ir_analyzer_ir::{Body, Definition, Ids, Operation, Region, Use, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::cells::Cells;
use super::program::{BodySolver, Message, Port};
use super::{Backward, Lattice, Reachability, Scope, UnwrittenUse};
use crate::call_graph::Interface;
use crate::flow::Role;
use crate::memory::{Memory, NeededWrites};

/// So many waiting values are loaded together.
const BATCH: usize = 32;
/// The tables of a smaller body stay in the processor's cache.
const MIN_PRELOADED_OPERATIONS: usize = 4096;

pub(crate) struct BackwardSolver<'a, A: Backward> {
    analysis: &'a A,
    scope: Scope<'a>,
    interface: &'a Interface,
    reachability: &'a Reachability,
    /// Spares looking up the block of each value.
    is_all_reachable: bool,
    values: Cells<A::State>,
    risen: VecDeque<Value>,
    /// The operations whose transfer has seen all that it must of their results. One transfer serves many results.
    transferred: FixedBitSet,
    /// `None` if memory is not followed.
    memory: Option<(&'a Memory, NeededWrites<'a>)>,
    /// What callees demand of the erasable calls that have no needed result so far.
    deferred: FxHashMap<Operation, Vec<(Use, A::State)>>,
    outbox: Vec<Message<A::State>>,
}

impl<A: Backward> BodySolver for BackwardSolver<'_, A> {
    type State = A::State;
    const STARTS_IN_TURN: bool = true;

    fn receive(&mut self, message: &Message<A::State>) {
        let Scope { body, flow, .. } = self.scope;
        match message.port {
            Port::Own { index } => {
                for operand in flow.returned(index as usize) {
                    if self.runs(body.user(operand)) {
                        self.demand(operand, &self.analysis.returned(operand, &message.state));
                    }
                }
            }
            Port::Call { call, index } => {
                let call = &flow.calls()[call as usize];
                if self.runs(call.op)
                    && let Some(operand) = call.arguments.get(index as usize)
                {
                    let state = self.analysis.call(operand, &message.state);
                    let is_unused =
                        || self.values.states[body.results(call.op).indices()].iter().all(Lattice::is_bottom);
                    if A::IGNORES_UNUSED && flow.is_erasable(call.op) && is_unused() {
                        self.deferred.entry(call.op).or_default().push((operand, state));
                    } else {
                        self.demand(operand, &state);
                    }
                }
            }
            Port::Entered | Port::Enters { .. } => unreachable!("only the forward solver sends these"),
        }
    }

    fn settle(&mut self, cancel: &AtomicBool) -> Option<Vec<Message<A::State>>> {
        let is_large = self.scope.body.operations().len() >= MIN_PRELOADED_OPERATIONS;
        while !self.risen.is_empty() {
            if cancel.load(Ordering::Relaxed) {
                return None;
            }
            let count = self.risen.len().min(BATCH);
            if is_large && count >= BATCH / 8 {
                self.preload(count);
            }
            for _ in 0..count {
                let value = self.risen.pop_front().expect("they were counted");
                self.visit(value);
            }
        }
        Some(std::mem::take(&mut self.outbox))
    }
}

impl<'a, A: Backward> BackwardSolver<'a, A> {
    pub fn new(analysis: &'a A, scope: Scope<'a>, interface: &'a Interface, reachability: &'a Reachability) -> Self {
        let memory = scope.flow.memory().filter(|_| A::FOLLOWS_MEMORY);
        let mut solver = BackwardSolver {
            analysis,
            scope,
            interface,
            reachability,
            is_all_reachable: reachability.has_all_blocks(),
            values: Cells::new(scope.body.values().len() + memory.map_or(0, Memory::optional_count)),
            memory: memory.map(|memory| (memory, memory.needed_writes())),
            risen: VecDeque::with_capacity(32),
            transferred: FixedBitSet::with_capacity(scope.body.operations().len()),
            deferred: FxHashMap::default(),
            outbox: Vec::new(),
        };
        if interface.is_naked
            && let Some(entry) = scope.body.entry_block(Region::ROOT)
            && let Some(first) = scope.body.operations_of(entry).next()
        {
            solver.demand_unwritten(first, scope.body.arguments(entry), UnwrittenUse::Register);
        }
        for op in scope.body.operations() {
            let demands_nothing = A::IGNORES_UNUSED && scope.flow.only_computes(op) || scope.flow.is_debug_record(op);
            if !demands_nothing && solver.runs(op) && !memory.is_some_and(|memory| memory.is_optional(op)) {
                solver.seed(op);
                if !scope.flow.is_erasable(op) {
                    solver.demand_writes(op, None);
                }
            }
        }
        if scope.body.is_excerpt() {
            solver.demand_all_values();
        }
        solver
    }

    pub fn into_states(self) -> Vec<A::State> {
        self.values.states
    }

    /// Pulls what the next visits read into the cache. These loads overlap, while those of one visit wait for one another.
    #[inline(never)]
    fn preload(&self, count: usize) {
        let (body, mut operations, mut operands): (&Body, _, _) = (&self.scope.body, [None; BATCH], [None; BATCH]);
        operations.iter_mut().zip(&self.risen).for_each(|(op, &value)| *op = body.defining_operation(value));
        for (operand, op) in operands.iter_mut().zip(&operations[..count]) {
            *operand = op.and_then(|op| body.operands(op).get(0));
        }
        for operand in operands[..count].iter().flatten() {
            std::hint::black_box(body.used_value(*operand).map(|value| self.values.states[value.index()].is_bottom()));
        }
    }

    #[inline]
    fn seed(&mut self, op: Operation) {
        let (analysis, scope @ Scope { body, flow, .. }) = (self.analysis, self.scope);
        if let Some(parent) = flow.is_implicitly_yielded(op).then(|| body.parent(op)).flatten() {
            self.demand_unwritten(parent, body.results(op), UnwrittenUse::Yield);
        }
        if flow.has_inner_symbol(op) {
            self.demand_unwritten(op, body.results(op), UnwrittenUse::InnerSymbol);
        }
        if flow.is_structured(op) {
            return self.steer(op, None);
        }
        self.transfer(op);
        if !flow.has_roles(op) {
            return;
        }
        for operand in body.operands(op) {
            let state = match flow.role(operand) {
                Role::Control if flow.steered_by(&body, operand) == op => analysis.branch_operand(scope, operand),
                Role::Argument if A::IGNORES_UNUSED && flow.is_erasable(op) => continue,
                Role::Argument if !self.reaches_callee(op, operand) => analysis.external_call(scope, operand),
                Role::Returned if !self.interface.own.callers => analysis.exit(scope, operand),
                _ => continue,
            };
            self.demand(operand, &state);
        }
    }

    #[inline]
    fn visit(&mut self, value: Value) {
        let Scope { body, flow, .. } = self.scope;
        match body[value].definition {
            Definition::Result(op) if flow.is_structured(op) => {
                self.feed(value);
                self.steer(op, Some(value));
            }
            Definition::Result(op) => {
                if !self.transferred.put(op.index()) {
                    self.transfer(op);
                    self.demand_writes(op, Some(value));
                    self.demand_companions(value);
                    if A::IGNORES_UNUSED && flow.call_index(op).is_some() && flow.is_erasable(op) {
                        self.demand_for_call(op, value);
                    }
                }
                let call = flow.call_index(op).filter(|&call| self.interface.calls[call].callers);
                if let Some((call, index)) = call.zip(body.results(op).index_of(value)) {
                    self.send(Port::Call { call: call as u32, index: index as u32 }, value);
                }
            }
            Definition::Argument(block) => {
                self.feed(value);
                let is_own = self.interface.own.callers && body.entry_block(Region::ROOT) == Some(block);
                if is_own && let Some(index) = body.arguments(block).index_of(value) {
                    self.send(Port::Own { index: index as u32 }, value);
                }
            }
        }
    }

    #[inline(always)]
    fn transfer(&mut self, op: Operation) {
        let (analysis, scope) = (self.analysis, self.scope);
        // The demands may raise the results themselves, so the analysis reads a copy.
        let (one, many);
        let results: &[A::State] = match &self.values.states[scope.body.results(op).indices()] {
            [only] => {
                one = only.clone();
                std::slice::from_ref(&one)
            }
            results => {
                many = SmallVec::<[A::State; 4]>::from(results);
                &many
            }
        };
        analysis.transfer(
            scope,
            op,
            results,
            #[inline(always)]
            |operand, state| self.demand(operand, &state),
        );
    }

    /// Demands the optional writes that `reader` may read, and then those that a copy among them may read.
    #[inline]
    fn demand_writes(&mut self, reader: Operation, loaded: Option<Value>) {
        let (body, reachability) = (self.scope.body, self.reachability);
        let mut readers: SmallVec<[Operation; 4]> = smallvec![reader];
        while let Some(((_, needed), reader)) = self.memory.as_mut().zip(readers.pop()) {
            let mut writes = SmallVec::<[Operation; 4]>::new();
            needed.of(&body, reader, |edge| reachability.has_edge(edge), |write| writes.push(write));
            let analysis = self.analysis;
            let demand = |scope, operand| analysis.stored(scope, operand, loaded);
            readers.extend(writes.into_iter().filter(|&write| self.demand_optional(write, demand)));
        }
    }

    /// A buffer that stays keeps its frees and its lifetime markers.
    #[inline]
    fn demand_companions(&mut self, buffer: Value) {
        let (analysis, Some(&(memory, _))) = (self.analysis, self.memory.as_ref()) else { return };
        for companion in memory.companions(buffer) {
            self.demand_optional(companion, |scope, operand| analysis.stored(scope, operand, None));
        }
    }

    /// Returns whether `op` is optional, and was not needed so far.
    fn demand_optional(&mut self, op: Operation, demand: impl Fn(Scope<'a>, Use) -> A::State) -> bool {
        let Some(place) = self.memory.as_ref().and_then(|(memory, _)| memory.optional_place(op)) else { return false };
        let (scope, cell) = (self.scope, self.scope.body.values().len() + place);
        if !self.values.states[cell].is_bottom() || !self.runs(op) {
            return false;
        }
        for operand in scope.body.operands(op) {
            self.values.merge(cell, &demand(scope, operand));
            self.demand(operand, &demand(scope, operand));
        }
        true
    }

    /// Demands the operands of an erasable call, now that it has a needed result.
    #[inline(never)]
    fn demand_for_call(&mut self, op: Operation, result: Value) {
        for (operand, state) in self.deferred.remove(&op).unwrap_or_default() {
            self.demand(operand, &state);
        }
        for operand in self.scope.body.operands(op) {
            if !self.reaches_callee(op, operand) {
                self.demand(operand, &self.analysis.erasable_call(self.scope, operand, result));
            }
        }
    }

    /// Passes the demand on a block argument or region result to the uses that become it.
    #[inline(never)]
    fn feed(&mut self, value: Value) {
        let flow = self.scope.flow;
        for (id, operand) in flow.sources(value) {
            // A loop cannot be written without the operands that it would give back if it never ran.
            let is_running_loop = |op| flow.is_structured(op) && self.runs(op);
            if self.reachability.has_edge(id) || flow.edge(id).from.operation().is_some_and(is_running_loop) {
                self.demand(operand, &self.analysis.forwarded(operand, value, &self.values.states[value.index()]));
            }
        }
    }

    #[inline(never)]
    fn steer(&mut self, op: Operation, result: Option<Value>) {
        let (analysis, scope) = (self.analysis, self.scope);
        let body: &Body = &scope.body;
        let result = result.map(|result| (result, self.values.states[result.index()].clone()));
        let result = result.as_ref().map(|(value, state)| (*value, state));
        for operand in scope.flow.controls(op) {
            if self.runs(body.user(operand)) {
                self.demand(operand, &analysis.control(scope, op, operand, result));
            }
        }
        for argument in scope.flow.induction_variables(op) {
            self.raise(argument, &analysis.region_argument(scope, op, argument, result));
        }
    }

    fn reaches_callee(&self, op: Operation, operand: Use) -> bool {
        let flow = self.scope.flow;
        let reaches =
            |call: usize| self.interface.calls[call].callers && flow.calls()[call].arguments.contains(operand);
        flow.call_index(op).is_some_and(reaches)
    }

    fn send(&mut self, port: Port, value: Value) {
        self.outbox.push(Message { port, state: self.analysis.summarize(&self.values.states[value.index()]) });
    }

    #[inline]
    fn runs(&self, op: Operation) -> bool {
        self.is_all_reachable || self.reachability.has_block(self.scope.body[op].block)
    }

    #[inline(always)]
    fn demand(&mut self, operand: Use, state: &A::State) {
        if let Some(value) = self.scope.body.used_value(operand) {
            self.raise(value, state);
        }
    }

    fn demand_all_values(&mut self) {
        let body = self.scope.body;
        for block in body.blocks() {
            let Some(last) = body.last_operation(block) else { continue };
            self.demand_unwritten(last, body.arguments(block), UnwrittenUse::OutsideExcerpt);
        }
        for op in body.operations().filter(|&op| !body[op].is_implied) {
            self.demand_unwritten(op, body.results(op), UnwrittenUse::OutsideExcerpt);
        }
    }

    fn demand_unwritten(&mut self, op: Operation, values: Ids<Value>, how: UnwrittenUse) {
        values.for_each(|value| self.raise(value, &self.analysis.unwritten_use(self.scope, op, value, how)));
    }

    #[inline(always)]
    fn raise(&mut self, value: Value, state: &A::State) {
        let body = self.scope.body;
        if state.is_bottom() || !self.is_all_reachable && !self.reachability.has_block(body.defining_block(value)) {
            return;
        }
        if self.values.merge(value.index(), state) {
            self.risen.push_back(value);
            if !A::FIRST_RESULT_DECIDES
                && let Some(op) = body.defining_operation(value)
            {
                self.transferred.remove(op.index());
            }
        }
    }
}
