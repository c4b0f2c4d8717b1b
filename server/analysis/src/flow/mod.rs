//! The control-flow graph of one body: how control and values move along branches, through regions, and to and from calls.
//!
//! Invariant: branches and structured operations have an edge for each step that control can take, and no other. Any other
//! operation with regions has only edges into them, and may run them in any order and any number of times.
//!
//! Invariant: a flow depends only on its body, on where that has errors, and on what is declared about it elsewhere. Whatever is
//! not understood forwards nothing, so its operands count as used and the values that it reaches as unknown.

mod build;
mod declared;
mod edges;
mod faults;
mod guard;
mod reductions;
mod regions;
#[cfg(test)]
mod tests;

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Promises;
use ir_analyzer_ir::{Block, Body, BodyRef, Ids, Operation, Use, Value};
use ir_analyzer_syntax::Attr;

use crate::fold::ConstantsInUse;
use crate::grouped::{Grouped, Places};
use crate::memory::Memory;
use crate::range::{Bounds, Limits};
pub(crate) use declared::{Declared, DeclaredMemory};
use edges::Edges;
pub use edges::{Edge, EdgeId, Handover, Source, Target};
use faults::Faults;
pub(crate) use guard::{Guard, Known};
pub use regions::runs_at_most_one_region;

#[derive(Debug, Default)]
pub struct Flow {
    marks: Vec<Marks>,
    roles: Vec<Role>,
    edges: Edges,
    /// Each branch or region operation with an operand that steers it.
    controls: Grouped<(Operation, Use)>,
    /// Each structured operation with an argument of its regions that nothing feeds.
    counters: Grouped<(Operation, Value)>,
    calls: Vec<Call>,
    call_places: Places,
    constants: Vec<Operation>,
    users_of_undefined: Vec<Operation>,
    functions: Vec<Operation>,
    entries: Vec<Block>,
    returns: Returns,
    faults: Faults,
    has_assumptions: bool,
    constants_in_use: ConstantsInUse,
    is_all_understood: bool,
    declared: Declared,
    /// The operations that give a new buffer, in no order.
    allocations: Vec<Operation>,
    accesses_memory: bool,
    memory: Option<Box<Memory>>,
    /// The results whose range a node of metadata states, each with the number of that.
    range_nodes: Vec<(Value, u32)>,
    /// By value: what attributes say.
    stated: Limits,
    /// By use: what the conditions on the way to it say.
    narrowed: Limits,
}

/// What an operand is to its operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// The operation computes with it, or does something that we do not know.
    #[default]
    Input,
    /// It only becomes a block argument or the result of a region operation.
    Forwarded,
    /// It steers a branch or a region operation: a condition, a selector or a bound.
    Control,
    /// It belongs to a call.
    Argument,
    /// It leaves the body.
    Returned,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub op: Operation,
    /// The symbol reference. `None` if the call is indirect.
    pub callee: Option<Attr>,
    /// The operands that become the callee's arguments.
    pub arguments: Ids<Use>,
    /// Its own, and those of its callee.
    pub promises: Promises,
}

/// What the edges to [`Target::Caller`] say of a body's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Returns {
    #[default]
    Never,
    /// Each hands over this many, and there is no other way to.
    Values(usize),
    Unknown,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    struct Marks: u16 {
        const HAS_EDGES = 1 << 0;
        const STRUCTURED = 1 << 1;
        const CALL = 1 << 2;
        const EFFECT = 1 << 3;
        const NESTED_EFFECT = 1 << 4;
        /// A terminator, a symbol or a debug record.
        const PINNED = 1 << 5;
        const FAULTY = 1 << 6;
        const HOLDS_FAULT = 1 << 7;
        /// It may depend on its own results, as in a graph region.
        const CYCLIC = 1 << 8;
        const YIELDS = 1 << 9;
        /// Some of its text is not understood.
        const UNREAD = 1 << 10;
        const INNER_SYMBOL = 1 << 11;
        const HAS_REGIONS = 1 << 12;
        /// Some operand is no [`Role::Input`].
        const HAS_ROLES = 1 << 13;
        const REDUCES = 1 << 14;
        const DEBUG_RECORD = 1 << 15;
    }
}

impl Flow {
    /// Takes one pass over the body, and runs no analysis.
    pub fn new(body: BodyRef<'_>) -> Flow {
        build::build(body, Faults::of(body))
    }

    /// Whether this flow, made from the same `Arc<Body>`, still holds. An edit elsewhere can give a body errors.
    pub fn is_current(&self, body: BodyRef<'_>) -> bool {
        self.faults == Faults::of(body)
    }

    #[inline]
    pub fn role(&self, operand: Use) -> Role {
        self.roles[operand.index()]
    }

    /// The uses that become `value`, a block argument or the result of a region operation.
    pub fn sources(&self, value: Value) -> impl Iterator<Item = (EdgeId, Use)> {
        self.edges.feeding(value).iter().map(|&(edge, operand, _)| (edge, operand))
    }

    /// The values that `operand` becomes.
    pub fn destinations(&self, operand: Use) -> impl Iterator<Item = (EdgeId, Value)> {
        self.edges.carrying(operand).iter().filter_map(|&(edge, handover)| Some((edge, handover.value?)))
    }

    /// The operation at which `operand` is read: the source of the edges that forward it, or else its user.
    #[inline]
    pub fn reader(&self, body: &Body, operand: Use) -> Operation {
        if self.role(operand) == Role::Forwarded
            && let Some(&(edge, _)) = self.edges.carrying(operand).first()
            && let Source::Operation(source) = self.edge(edge).from
        {
            return source;
        }
        body.user(operand)
    }

    /// The operands that steer a branch or a structured operation. For a while loop they are on its terminators.
    pub fn controls(&self, op: Operation) -> impl Iterator<Item = Use> {
        self.controls.get(op.index()).iter().map(|&(_, operand)| operand)
    }

    /// The operation that an operand with [`Role::Control`] steers.
    pub fn steered_by(&self, body: &Body, operand: Use) -> Operation {
        let user = body.user(operand);
        let steers_itself = self.is_structured(user) || body.successors(user).len() > 0;
        if steers_itself { user } else { body.parent(user).unwrap_or(user) }
    }

    /// The induction variables of a structured operation: the arguments of its regions that nothing feeds.
    pub fn induction_variables(&self, op: Operation) -> impl Iterator<Item = Value> {
        self.counters.get(op.index()).iter().map(|&(_, counter)| counter)
    }

    #[inline]
    pub fn edge(&self, id: EdgeId) -> &Edge {
        self.edges.get(id)
    }

    pub fn edges(&self) -> impl ExactSizeIterator<Item = (EdgeId, &Edge)> {
        self.edges.iter()
    }

    /// What moves along `edge`. For a return, these are the body's results in order.
    #[inline]
    pub fn handovers(&self, edge: &Edge) -> &[Handover] {
        self.edges.handovers(edge)
    }

    /// A branch has one for each successor, in their order, unless one of those is undefined.
    pub fn edges_from(&self, op: Operation) -> impl Iterator<Item = (EdgeId, &Edge)> + Clone {
        self.edges.leaving(Source::Operation(op))
    }

    /// The edges whose source is [`Source::BlockEnd`].
    pub fn edges_from_end(&self, block: Block) -> impl Iterator<Item = (EdgeId, &Edge)> + Clone {
        self.edges.leaving(Source::BlockEnd(block))
    }

    #[inline]
    pub fn has_edges(&self, op: Operation) -> bool {
        self.has(op, Marks::HAS_EDGES)
    }

    pub fn edges_to(&self, target: Target) -> impl Iterator<Item = (EdgeId, &Edge)> + Clone {
        self.edges.entering(target)
    }

    /// The uses that become the body's result `place`, one for each return.
    pub fn returned(&self, place: usize) -> impl Iterator<Item = Use> {
        self.edges_to(Target::Caller).filter_map(move |(_, edge)| Some(self.handovers(edge).get(place)?.operand))
    }

    /// Which of the body's results an operand with [`Role::Returned`] becomes.
    pub fn returned_place(&self, body: &Body, operand: Use) -> Option<usize> {
        if self.role(operand) == Role::Returned { body.operands(body.user(operand)).index_of(operand) } else { None }
    }

    /// Where control enters the body: its entry block, and every block that an error may hide a branch to.
    pub fn entries(&self) -> &[Block] {
        &self.entries
    }

    /// In the order of the text. An operation with an error is not among them.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// The place of `op` in [`Flow::calls`].
    #[inline]
    pub fn call_index(&self, op: Operation) -> Option<usize> {
        if self.has(op, Marks::CALL) { self.call_places.of(op.index()) } else { None }
    }

    /// The operations that write a constant, in the order of the text.
    pub fn constant_operations(&self) -> &[Operation] {
        &self.constants
    }

    /// The operations that use an undefined value, in the order of the text.
    pub fn users_of_undefined(&self) -> &[Operation] {
        &self.users_of_undefined
    }

    /// Whether edges say all about how `op` runs its regions, and where its results come from.
    #[inline]
    pub fn is_structured(&self, op: Operation) -> bool {
        self.has(op, Marks::STRUCTURED)
    }

    /// Whether `op` is structured, and its results [combine](Edge::combines) what its runs give. Its lists are never shortened.
    #[inline]
    pub fn reduces(&self, op: Operation) -> bool {
        self.has(op, Marks::REDUCES)
    }

    /// Whether a terminator that the text leaves out may hand the results of `op` to its parent.
    #[inline]
    pub fn is_implicitly_yielded(&self, op: Operation) -> bool {
        self.has(op, Marks::YIELDS)
    }

    /// Whether other text may name the results of `op` without using them.
    #[inline]
    pub fn has_inner_symbol(&self, op: Operation) -> bool {
        self.has(op, Marks::INNER_SYMBOL)
    }

    /// Whether `op` only tells a debugger about its operands. It is not erasable, yet keeps none of them alive.
    #[inline]
    pub fn is_debug_record(&self, op: Operation) -> bool {
        self.has(op, Marks::DEBUG_RECORD)
    }

    /// The uses of `value` that are in no debug record.
    pub fn real_uses(&self, body: &Body, value: Value) -> impl Iterator<Item = Use> {
        body.uses_of(value).iter().copied().filter(|&operand| !self.is_debug_record(body.user(operand)))
    }

    /// Whether `op` has an error, so that we cannot tell what it does.
    #[inline]
    pub fn is_faulty(&self, op: Operation) -> bool {
        self.has(op, Marks::FAULTY)
    }

    /// Whether the text of `op` is read in full and has no error.
    #[inline]
    pub fn is_understood(&self, op: Operation) -> bool {
        !self.is_garbled() && !self.has(op, Marks::FAULTY | Marks::UNREAD)
    }

    /// Whether [`Flow::is_understood`] holds for every operation.
    pub fn is_all_understood(&self) -> bool {
        self.is_all_understood
    }

    /// Whether `op`, or something that it runs, may do more than read, allocate and give results.
    #[inline]
    pub fn has_effects(&self, op: Operation) -> bool {
        self.has(op, Marks::EFFECT | Marks::NESTED_EFFECT)
    }

    /// The operations that give `op` its effects, which may include `op` itself.
    pub fn effects_within(&self, body: &Body, op: Operation) -> impl Iterator<Item = Operation> {
        body.with_nested(op).filter(|&inner| self.has(inner, Marks::EFFECT))
    }

    /// Whether the program needs `op` only for its results.
    #[inline]
    pub fn is_erasable(&self, op: Operation) -> bool {
        !self.is_garbled() && !self.has(op, Marks::EFFECT | Marks::NESTED_EFFECT | Marks::PINNED | Marks::HOLDS_FAULT)
    }

    /// Whether edges to [`Target::Caller`] are the only way to return, and each hands over `count` values.
    pub fn always_returns(&self, count: usize) -> bool {
        self.returns.fits(count)
    }

    #[inline]
    pub fn is_garbled(&self) -> bool {
        self.faults.is_garbled
    }

    /// `None` unless memory is followed here.
    #[inline]
    pub fn memory(&self) -> Option<&Memory> {
        self.memory.as_deref()
    }

    #[inline]
    pub(crate) fn has_regions(&self, op: Operation) -> bool {
        self.has(op, Marks::HAS_REGIONS)
    }

    /// Whether some operation allocates, reads, writes or frees the memory behind one of its values.
    pub(crate) fn accesses_memory(&self) -> bool {
        self.accesses_memory
    }

    pub(crate) fn allocations(&self) -> impl Iterator<Item = Operation> {
        self.allocations.iter().copied()
    }

    /// The bounds outside which `value` is poison.
    #[inline]
    pub(crate) fn stated_bounds(&self, value: Value) -> Option<Bounds> {
        self.stated.get(value.index())
    }

    /// The bounds outside which control does not get to `operand`.
    #[inline]
    pub(crate) fn narrowed_bounds(&self, operand: Use) -> Option<Bounds> {
        self.narrowed.get(operand.index())
    }

    #[inline]
    pub(crate) fn narrows_any(&self) -> bool {
        !self.narrowed.is_empty()
    }

    /// Whether `op` is erasable, and gives its results by computing with all its operands and in no other way.
    #[inline]
    pub(crate) fn only_computes(&self, op: Operation) -> bool {
        let other_ways = Marks::STRUCTURED | Marks::HAS_ROLES | Marks::YIELDS | Marks::INNER_SYMBOL;
        self.is_erasable(op) && !self.has(op, other_ways)
    }

    /// Whether some operand of `op` is no [`Role::Input`].
    #[inline]
    pub(crate) fn has_roles(&self, op: Operation) -> bool {
        self.has(op, Marks::HAS_ROLES)
    }

    /// Like [`Body::operations_of`], but it reads the body only where an operation has regions.
    #[inline]
    pub(crate) fn operations_of(&self, body: &Body, block: Block) -> impl Iterator<Item = Operation> {
        let mut rest = body.operations_within(block);
        std::iter::from_fn(move || {
            let op = rest.next()?;
            if self.has(op, Marks::HAS_REGIONS) {
                rest = rest.slice(body.nested_operations(op).len()..usize::MAX);
            }
            Some(op)
        })
    }

    /// Whether the results of `op` cannot be worked out from its operands.
    #[inline]
    pub(crate) fn is_incomputable(&self, op: Operation) -> bool {
        self.has(op, Marks::FAULTY | Marks::CYCLIC)
    }

    /// Whether unread text or a mistyped symbol may be meant to name any function.
    pub(crate) fn may_mention_anything(&self) -> bool {
        self.faults.is_garbled || self.faults.has_loose_text || self.faults.has_undefined_symbol
    }

    /// Whether assumptions are written on a function or call here.
    pub(crate) fn has_assumptions(&self) -> bool {
        self.has_assumptions
    }

    pub(crate) fn constants_in_use(&self) -> ConstantsInUse {
        self.constants_in_use
    }

    /// The numbers of the nodes of metadata that state a range here, sorted and distinct.
    pub(crate) fn range_nodes(&self) -> Vec<u32> {
        let mut nodes: Vec<u32> = self.range_nodes.iter().map(|&(_, node)| node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    pub(crate) fn functions(&self) -> &[Operation] {
        &self.functions
    }

    pub(crate) fn returns(&self) -> Returns {
        self.returns
    }

    #[inline]
    fn has(&self, op: Operation, marks: Marks) -> bool {
        self.marks[op.index()].intersects(marks)
    }
}

impl Returns {
    /// Whether every way to return hands over `count` values.
    pub fn fits(self, count: usize) -> bool {
        self == Returns::Never || self == Returns::Values(count)
    }
}
