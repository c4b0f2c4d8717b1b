//! Builds a flow: each operation's effects, and the edges of branches, calls and returns.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Effects, Form, Selector, Signature, Traits};
use ir_analyzer_ir::{Block, BodyRef, Ids, Operation, Region, Use, Value};
use smallvec::{SmallVec, smallvec};

use super::edges::EdgesBuilder;
use super::{Call, Faults, Flow, Guard, Handover, Marks, Returns, Role, Source, Target};
use crate::BySignature;
use crate::grouped::Grouped;
use crate::range::{Bounds, narrowed_uses};

pub(super) struct Builder<'a> {
    pub body: BodyRef<'a>,
    pub flow: Flow,
    edges: EdgesBuilder,
    controls: Vec<(Operation, Use)>,
    counters: Vec<(Operation, Value)>,
    /// The operations with [`Traits::NARROWS`].
    narrowing: Vec<Operation>,
}

/// What the signature of an operation says of it.
#[derive(Clone, Copy)]
struct Nature {
    marks: Marks,
    is_function: bool,
    is_constant: bool,
    is_call: bool,
    narrows: bool,
    allocates: bool,
    states_range: bool,
    /// A pattern that declares a whole dialect pure does not say which of its operations are terminators.
    may_be_terminator: bool,
}

/// An edge whose operands are not yet paired with values.
pub(super) struct PlannedEdge {
    pub from: Source,
    pub to: Target,
    pub guard: Guard,
    pub operands: Ids<Use>,
    /// The operands become the last values of each of these. Mostly that is `to` alone.
    pub receivers: SmallVec<[Target; 3]>,
    /// In place of `operands`, for an edge that [combines](super::Edge::combines).
    pub combined: Vec<Handover>,
}

impl PlannedEdge {
    pub fn new(from: Operation, to: Target, operands: Ids<Use>, guard: Guard) -> PlannedEdge {
        PlannedEdge {
            from: Source::Operation(from),
            to,
            guard,
            operands,
            receivers: smallvec![to],
            combined: Vec::new(),
        }
    }
}

pub(super) fn build(body: BodyRef<'_>, faults: Faults) -> Flow {
    let flow = Flow { roles: vec![Role::Input; body.uses().len()], faults, ..Flow::default() };
    let mut builder = Builder {
        body,
        flow,
        edges: EdgesBuilder::default(),
        controls: Vec::new(),
        counters: Vec::new(),
        narrowing: Vec::new(),
    };
    let control_operations = builder.mark_operations();
    mark_nested_effects(body, &mut builder.flow.marks, control_operations.iter().copied());
    if builder.flow.is_garbled() {
        builder.flow.returns = Returns::Unknown;
    } else {
        builder.mark_cycles();
        control_operations.into_iter().for_each(|op| builder.connect(op));
        builder.connect_root();
    }
    builder.finish()
}

impl Builder<'_> {
    /// Returns the operations that move control: branches, calls and those with regions.
    fn mark_operations(&mut self) -> Vec<Operation> {
        const BROKEN: Marks = Marks::FAULTY.union(Marks::HOLDS_FAULT).union(Marks::EFFECT);
        let (body, mut control_operations, mut natures) = (self.body, Vec::new(), BySignature::default());
        let (mut all, mut stated) = (Vec::with_capacity(body.operations().len()), Vec::new());
        for op in body.operations() {
            let nature = natures.get(body, op, || self.note(body.signature(op)));
            let (is_branch, has_regions) = (body.successors(op).len() > 0, body.regions_of(op).next().is_some());
            let mut marks = nature.marks;
            if nature.may_be_terminator
                && body.results(op).is_empty()
                && body.last_operation(body[op].block) == Some(op)
            {
                marks |= Marks::EFFECT;
            }
            if nature.is_function {
                self.flow.functions.push(op);
            }
            if nature.is_constant {
                self.flow.constants.push(op);
            }
            if nature.allocates {
                self.flow.allocations.push(op);
            }
            if nature.narrows {
                self.narrowing.push(op);
            }
            if nature.states_range
                && let Some(result) = body.results(op).get(0)
            {
                let bounds =
                    body.signature(op).stated_ranges.iter().filter_map(|&range| Bounds::stated(body, result, range));
                self.flow.range_nodes.extend(body.signature(op).range_node.map(|node| (result, node)));
                stated.extend(bounds.map(|bounds| (result.index(), bounds)));
            }
            if is_branch || nature.is_call || has_regions {
                marks |= if is_branch { Marks::PINNED } else { Marks::empty() };
                marks.set(Marks::HAS_REGIONS, has_regions);
                control_operations.push(op);
            }
            all.push(marks);
        }
        // The error that hides a definition may lie outside the body, in its header.
        if body.has_errors() || body.has_unresolved_uses() {
            let undefined = body.uses().filter(|&operand| body.used_value(operand).is_none());
            self.flow.users_of_undefined = undefined.map(|operand| body.user(operand)).collect();
            body.sort_operations(&mut self.flow.users_of_undefined);
        }
        for op in self.flow.faults.operations.iter().chain(&self.flow.users_of_undefined) {
            all[op.index()] |= BROKEN;
        }
        self.flow.marks = all;
        self.flow.stated.extend(stated);
        control_operations
    }

    /// Notes that the body has an operation of this signature.
    #[inline(never)]
    fn note(&mut self, signature: &Signature) -> Nature {
        let is_faulty = signature.form == Form::Broken || signature.problem.is_some();
        let (def, mut marks) = (signature.def.as_ref(), Marks::empty());
        marks.set(Marks::FAULTY | Marks::HOLDS_FAULT, is_faulty);
        marks.set(Marks::EFFECT, is_faulty || def.is_none() || signature.effects.must_stay());
        marks.set(Marks::UNREAD, !matches!(signature.form, Form::Generic | Form::Custom));
        marks.set(Marks::INNER_SYMBOL, signature.has(Traits::INNER_SYMBOL));
        marks.set(Marks::PINNED, signature.has(Traits::TERMINATOR | Traits::SYMBOL | Traits::DEBUG_RECORD));
        marks.set(Marks::DEBUG_RECORD, signature.has(Traits::DEBUG_RECORD) && !is_faulty);
        let nature = Nature {
            marks,
            is_function: signature.has(Traits::FUNCTION),
            is_constant: signature.has(Traits::CONSTANT),
            is_call: def.is_some_and(|def| def.call.is_some()),
            allocates: signature.has(Traits::ON_STACK | Traits::ON_HEAP) && !is_faulty,
            narrows: signature.has(Traits::NARROWS),
            states_range: (!signature.stated_ranges.is_empty() || signature.range_node.is_some()) && !is_faulty,
            may_be_terminator: def.is_some_and(|def| !def.is_described) && !signature.has(Traits::TERMINATOR),
        };
        if !signature.effects.is_empty() && !self.flow.accesses_memory {
            self.flow.accesses_memory =
                nature.allocates || !signature.settled_accesses(self.body.interner()).is_empty();
        }
        if nature.is_constant {
            self.flow.constants_in_use.note(signature);
        }
        if nature.is_call || nature.is_function {
            self.flow.has_assumptions |= crate::assumptions::written(signature, self.body.interner()).next().is_some();
        }
        nature
    }

    /// A cycle of uses would wait on itself for ever. Each has a use above its definition, so cut there.
    fn mark_cycles(&mut self) {
        let body = self.body;
        if !body.regions().any(|region| body[region].may_be_graph) {
            return;
        }
        let definition = |operand| body.defining_operation(body.used_value(operand)?);
        let is_later = |defined: Operation, user: Operation| {
            let is_finished = body.precedes(defined, user) && !body.encloses(defined, user);
            !is_finished && body[body.region_of(defined)].may_be_graph
        };
        let later = |operand| definition(operand).filter(|&defined| is_later(defined, body.user(operand)));
        let used_early: Vec<Operation> = body.uses().filter_map(later).collect();
        if used_early.is_empty() {
            return;
        }
        let mut may_wait = vec![false; body.operations().len()];
        for op in body.operations() {
            let waits_on = |defined: Operation| is_later(defined, op) || may_wait[defined.index()];
            may_wait[op.index()] =
                body.regions_of(op).next().is_some() || body.operands(op).filter_map(definition).any(waits_on);
        }
        for op in used_early.into_iter().filter(|op| may_wait[op.index()]) {
            self.flow.marks[op.index()] |= Marks::CYCLIC;
        }
    }

    fn connect(&mut self, op: Operation) {
        if self.body.successors(op).len() > 0 {
            self.connect_branch(op);
        }
        if self.body.regions_of(op).next().is_some() {
            self.connect_regions(op);
        } else if !self.flow.is_faulty(op) {
            self.connect_call(op);
        }
    }

    fn connect_branch(&mut self, op: Operation) {
        let (body, signature) = (self.body, self.body.signature(op));
        let is_sound = !self.flow.is_faulty(op);
        let trusted_def = if is_sound { signature.def.as_ref() } else { None };
        let selector = trusted_def.and_then(|def| def.selector.as_ref());
        let guards = selector.and_then(|selector| match selector {
            Selector::Condition(condition) => Guard::of_condition(body, op, condition),
            Selector::Switch { operand, cases } => Guard::of_switch(body, op, operand, cases),
        });
        let mut guards =
            guards.filter(|guards| guards.len() == body.successors(op).len()).unwrap_or_default().into_iter();
        let passed = |index: usize, block: Block| {
            let operands = body.passed_to_successor(op, index)?;
            (is_sound && operands.len() == body.arguments(block).len()).then_some(operands)
        };
        for (index, block) in body.successors(op).enumerate() {
            let guard = guards.next().unwrap_or(Guard::Always);
            if let Some(block) = block {
                let operands = passed(index, block).unwrap_or(self.no_operands());
                self.add_edge(&PlannedEdge::new(op, Target::Block(block), operands, guard));
            }
        }
        if trusted_def.is_some_and(|def| def.call.is_none()) && !self.flow.has_effects(op) {
            self.steer(op, body.operands(op));
        }
    }

    fn connect_call(&mut self, op: Operation) {
        let (body, signature) = (self.body, self.body.signature(op));
        let Some(call) = signature.def.as_ref().and_then(|def| def.call.as_ref()) else { return };
        let operands = body.operands(op);
        let range = call.arguments.as_ref().map_or(Some(0..operands.len()), |group| signature.group(group));
        let callee = match (signature.form, &*signature.symbol_references) {
            _ if range.is_none() => None,
            (Form::ByShape, &[only]) => Some(only),
            _ => signature.attribute(body.interner(), &call.callee),
        };
        let arguments = operands.slice(range.unwrap_or(0..0));
        self.flow.calls.push(Call { op, callee, arguments, promises: signature.promises });
        self.flow.marks[op.index()] |= Marks::CALL;
        self.assign(operands, Role::Argument);
    }

    fn connect_root(&mut self) {
        let body = self.body;
        let blocks = body.blocks_of(Region::ROOT);
        self.flow.entries = self.entries_of(Region::ROOT).to_vec();
        let mut knows_all_returns = !blocks.is_empty() && !self.flow.faults.has_loose_error;
        let mut dialect = None;
        for &block in blocks {
            let last = body.last_operation(block).filter(|&last| !self.flow.is_faulty(last));
            knows_all_returns &= last.is_some();
            let Some(last) = last.filter(|&last| body.successors(last).len() == 0) else { continue };
            let (signature, operands) = (body.signature(last), body.operands(last));
            dialect = dialect.or(dialect_of(signature));
            if signature.has(Traits::RETURN) {
                knows_all_returns &= self.flow.returns.fits(operands.len());
                self.flow.returns = Returns::Values(operands.len());
                self.assign(operands, Role::Returned);
                self.add_edge(&PlannedEdge::new(last, Target::Caller, operands, Guard::Always));
            } else {
                knows_all_returns &= self.is_dead_end(last);
            }
        }
        // Some dialects return from inside a region.
        let mut answers = BySignature::default();
        let may_return = |op: Operation| {
            let is_own_terminator = || {
                let signature = body.signature(op);
                signature.has(Traits::TERMINATOR) && dialect_of(signature) == dialect
            };
            body.successors(op).len() == 0 && !body.operands(op).is_empty() && answers.get(body, op, is_own_terminator)
        };
        let nested = body.blocks().filter(|&block| body[block].region != Region::ROOT);
        if !knows_all_returns || nested.filter_map(|block| body.last_operation(block)).any(may_return) {
            self.flow.returns = Returns::Unknown;
        }
    }

    fn finish(self) -> Flow {
        let Builder { body, mut flow, edges, mut controls, counters, narrowing } = self;
        flow.edges = edges.finish(body.operations().len());
        controls.sort_unstable();
        flow.controls = Grouped::new(controls, |(op, _)| op.index());
        flow.counters = Grouped::new(counters, |(op, _)| op.index());
        flow.call_places = flow.calls.iter().map(|call| call.op.index()).collect();
        let any = flow.marks.iter().fold(Marks::empty(), |any, &marks| any | marks);
        flow.is_all_understood =
            flow.marks.is_empty() || !flow.is_garbled() && !any.intersects(Marks::FAULTY | Marks::UNREAD);
        if !narrowing.is_empty() && flow.is_all_understood && body.regions().len() == 1 && !body.has_errors() {
            flow.narrowed = narrowed_uses(body, &flow, &narrowing);
        }
        flow
    }
}

impl<'a> Builder<'a> {
    /// The entry block, or all blocks if an error may hide a branch.
    pub fn entries_of(&self, region: Region) -> &'a [Block] {
        let body: &'a ir_analyzer_ir::Body = self.body.body;
        let blocks = body.blocks_of(region);
        let may_hide_branch = |&block: &Block| {
            let may_be_broken_branch = |op: Operation| {
                self.flow.is_faulty(op)
                    && (body.last_operation(block) == Some(op) || self.body.signature(op).has(Traits::TERMINATOR))
            };
            self.flow.operations_of(body, block).any(may_be_broken_branch)
        };
        let is_open = blocks.len() > 1
            && self.body.has_errors()
            && (self.flow.faults.has_loose_error || blocks.iter().any(may_hide_branch));
        if is_open { blocks } else { &blocks[..blocks.len().min(1)] }
    }

    /// Whether `op` is a terminator such as `llvm.unreachable`. One that belongs to a kind of parent may go back to that, with a
    /// result that the text does not name.
    pub fn is_dead_end(&self, op: Operation) -> bool {
        let signature = self.body.signature(op);
        let fits_any_parent = signature.def.as_ref().is_some_and(|def| def.parents.is_empty());
        signature.has(Traits::UNWINDS)
            || signature.has(Traits::TERMINATOR) && fits_any_parent && self.body.operands(op).is_empty()
    }

    pub fn add_edge(&mut self, edge: &PlannedEdge) {
        let PlannedEdge { from, to, ref guard, operands, ref receivers, ref combined } = *edge;
        let body = self.body;
        let split = |target: Target| {
            let values = values_of(body, target);
            let first_fed = values.len().saturating_sub(operands.len());
            (values.slice(0..first_fed), values.slice(first_fed..values.len()))
        };
        let handovers = receivers.iter().flat_map(|&receiver| {
            let (_, fed) = split(receiver);
            operands.enumerate().map(move |(place, operand)| Handover { operand, value: fed.get(place) })
        });
        let sets_arguments = matches!(to, Target::Block(_)) && receivers.contains(&to);
        let unfed = if sets_arguments { split(to).0 } else { body.values().slice(0..0) };
        let first_combined = combined.iter().filter_map(|handover| unfed.index_of(handover.value?)).min();
        let unfed = unfed.slice(0..first_combined.unwrap_or(unfed.len()));
        self.edges.add(from, to, guard.clone(), unfed, !combined.is_empty(), handovers.chain(combined.iter().copied()));
        self.assign(operands.chain(combined.iter().map(|handover| handover.operand)), Role::Forwarded);
        if let Source::Operation(op) = from {
            self.flow.marks[op.index()] |= Marks::HAS_EDGES;
            let enters = || matches!(to, Target::Block(block) if body.entry_block(body[block].region) == Some(block));
            if !unfed.is_empty() && self.flow.is_structured(op) && enters() {
                self.counters.extend(unfed.map(|counter| (op, counter)));
            }
        }
    }

    pub fn no_operands(&self) -> Ids<Use> {
        self.body.uses().slice(0..0)
    }

    /// Makes those of `operands` that have no role yet steer `op`.
    pub fn steer(&mut self, op: Operation, operands: Ids<Use>) {
        let free = operands.filter(|operand| self.flow.roles[operand.index()] == Role::Input);
        self.controls.extend(free.map(|operand| (op, operand)));
        self.assign(operands, Role::Control);
    }

    fn assign(&mut self, operands: impl Iterator<Item = Use>, role: Role) {
        for operand in operands {
            if self.flow.role(operand) == Role::Input {
                self.flow.roles[operand.index()] = role;
                self.flow.marks[self.body.user(operand).index()] |= Marks::HAS_ROLES;
            }
        }
    }
}

/// `operations` must have all those with regions, in order.
pub(super) fn mark_nested_effects(
    body: BodyRef<'_>,
    marks: &mut [Marks],
    operations: impl DoubleEndedIterator<Item = Operation>,
) {
    for op in operations.rev() {
        if !marks[op.index()].contains(Marks::HAS_REGIONS) {
            continue;
        }
        let mut inner = Marks::empty();
        for region in body.regions_of(op) {
            let children = body.blocks_of(region).iter().flat_map(|&block| body.operations_of(block));
            children.for_each(|child| inner |= marks[child.index()]);
            // What another body does is not known here.
            if body.nested_body(region).is_some() {
                marks[op.index()] |= Marks::EFFECT;
            }
        }
        let has_effect = inner.intersects(Marks::EFFECT | Marks::NESTED_EFFECT);
        let inherits = || inner.contains(Marks::HOLDS_FAULT) || body.signature(op).effects.contains(Effects::NESTED);
        marks[op.index()].set(Marks::NESTED_EFFECT, has_effect && inherits());
        marks[op.index()] |= inner & Marks::HOLDS_FAULT;
    }
}

/// The arguments or the named results that control finds at `target`.
pub(super) fn values_of(body: BodyRef<'_>, target: Target) -> Ids<Value> {
    match target {
        Target::Block(block) => body.arguments(block),
        Target::Results(op) => body.results(op),
        Target::Caller => body.values().slice(0..0),
    }
}

pub(super) fn dialect_of(signature: &Signature) -> Option<&str> {
    signature.def.as_ref().map(|def| def.dialect())
}
