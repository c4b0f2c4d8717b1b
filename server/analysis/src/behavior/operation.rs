//! Which promises of its function one operation keeps.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Access, Atomicity, Effects, Promises, RegionFlow, Signature, Traits};
use ir_analyzer_ir::{BodyRef, Operation, Region, Resolution, Value};
use ir_analyzer_syntax::{Interner, Type, TypeData};

use super::{INFERRED, with_consequences};
use crate::constant::Scalar;
use crate::memory::{addressed_global, viewed};
use crate::{BySignature, Flow};

const READS: Promises = Promises::NO_READ.union(Promises::NO_OTHER_READ);
const WRITES: Promises = Promises::NO_WRITE.union(Promises::NO_OTHER_WRITE);

/// Any other kind of call may also launch a kernel, start a task or wait for one.
const PLAIN_CALLS: [&str; 4] = ["func.call", "llvm.call", "llvm.invoke", "tt.call"];

/// Operations that the catalog keeps in place by unknown effects, each with the promises that it may break.
const KNOWN_OPERATIONS: &[(&str, Promises)] = &[
    ("llvm.unreachable", Promises::empty()),
    ("ub.unreachable", Promises::empty()),
    ("llvm.landingpad", Promises::empty()),
    ("llvm.resume", Promises::NO_UNWIND),
    ("llvm.cleanuppad", Promises::NO_UNWIND),
    ("llvm.cleanupret", Promises::NO_UNWIND),
    // Its caller would lose the assumption with the call.
    ("llvm.intr.assume", WRITES),
    ("llvm.va_arg", Promises::NO_ACCESS),
    ("llvm.fence", Promises::NO_ACCESS.union(Promises::NO_SYNC)),
];

/// In these dialects, an operation with regions and no stated flow runs them a bounded number of times.
const BOUNDED_DIALECTS: [&str; 4] = ["linalg", "scf", "stablehlo", "tensor"];

/// What a pointer may point into, from what matters least to a caller to what matters most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    OwnStack,
    /// Reading it does not count.
    Constants,
    Arguments,
    Anything,
}

/// What a call says without its callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CallShape {
    written: Promises,
    /// Of the pointers that it passes.
    reach: Reach,
}

impl CallShape {
    /// The promises of the caller that the call keeps, if its callee makes those of `callee`.
    pub fn kept_with(self, callee: Promises) -> Promises {
        let promised = with_consequences(self.written.with_callee(callee));
        let mut kept = promised & (INFERRED - Promises::NO_ACCESS);
        for (both, elsewhere) in [(READS, Promises::NO_OTHER_READ), (WRITES, Promises::NO_OTHER_WRITE)] {
            if promised.contains(both) {
                kept |= both;
            } else if promised.contains(elsewhere) {
                kept |= both - self.reach.breaks(both);
            }
        }
        kept
    }
}

impl Reach {
    /// Which of [`READS`] or [`WRITES`] such an access through the pointer breaks.
    fn breaks(self, both: Promises) -> Promises {
        match self {
            Reach::OwnStack => Promises::empty(),
            Reach::Constants => both - READS,
            Reach::Arguments => both & (Promises::NO_READ | Promises::NO_WRITE),
            Reach::Anything => both,
        }
    }

    /// For an operation that may write through either pointer.
    fn or(self, other: Reach) -> Reach {
        match (self.min(other), self.max(other)) {
            (Reach::Constants, Reach::Arguments) => Reach::Anything,
            (_, farther) => farther,
        }
    }
}

/// Whether the call does nothing but run its callee and wait for that.
pub fn only_runs_callee(call: &Signature) -> bool {
    call.def.as_ref().is_some_and(|def| PLAIN_CALLS.contains(&def.name.as_str()))
        && call.is_understood()
        && !call.has(Traits::INNER_SYMBOL)
}

pub(super) struct Operations<'a> {
    body: BodyRef<'a>,
    flow: &'a Flow,
    /// `None` where the operands matter.
    by_signature: BySignature<Option<Promises>>,
    /// By value. It is filled on first use.
    reaches: Vec<Option<Reach>>,
}

impl<'a> Operations<'a> {
    pub fn new(body: BodyRef<'a>, flow: &'a Flow) -> Operations<'a> {
        Operations { body, flow, by_signature: BySignature::default(), reaches: Vec::new() }
    }

    /// One of [`Flow::calls`] keeps them all here: see [`Operations::call`].
    #[inline]
    pub fn kept_by(&mut self, op: Operation) -> Promises {
        let (body, flow) = (self.body, self.flow);
        if !flow.is_understood(op) {
            return Promises::empty();
        }
        if flow.call_index(op).is_some() {
            return INFERRED;
        }
        let is_implied = body[op].is_implied;
        let kept = self.by_signature.get(body, op, || kept_whatever_the_operands(body.signature(op), body.interner()));
        let kept = if is_implied { INFERRED } else { kept.unwrap_or_else(|| self.kept_by_accesses(op)) };
        if flow.has_regions(op) { kept & self.kept_by_regions(op) } else { kept }
    }

    pub fn call(&mut self, op: Operation) -> CallShape {
        let signature = self.body.signature(op);
        let written = if only_runs_callee(signature) { signature.promises } else { Promises::IGNORES_CALLEE };
        CallShape { written, reach: self.reach_of_operands(op) }
    }

    fn kept_by_regions(&self, op: Operation) -> Promises {
        let (body, Some(def)) = (self.body, &self.body.signature(op).def) else { return Promises::empty() };
        if body.regions_of(op).any(|region| body.nested_body(region).is_some()) {
            return Promises::empty();
        }
        let is_bounded = match def.flow {
            Some(RegionFlow::While | RegionFlow::TestedLoop | RegionFlow::ForWhile { .. }) => false,
            Some(_) => true,
            None => def.is_described && BOUNDED_DIALECTS.contains(&def.dialect()),
        };
        if is_bounded { INFERRED } else { INFERRED - Promises::WILL_RETURN }
    }

    fn kept_by_accesses(&mut self, op: Operation) -> Promises {
        let (body, signature) = (self.body, self.body.signature(op));
        if signature.has(Traits::STARTS_LIFETIME | Traits::ENDS_LIFETIME) {
            return INFERRED - self.reach_of_operands(op).breaks(READS | WRITES);
        }
        // An intrinsic or assembly is a call in the text, with attributes of its own.
        let promised = if signature.promises.is_empty() {
            Promises::empty()
        } else {
            CallShape { written: signature.promises, reach: self.reach_of_operands(op) }.kept_with(Promises::empty())
        };
        let accesses = signature.settled_accesses(body.interner());
        let placed = accesses.iter().fold(Effects::NESTED, |all, access| all | access.effects);
        let on_operation = signature.def.as_ref().map_or(Effects::empty(), |def| def.effects);
        let unplaced = signature.effects & (!placed | (on_operation - Effects::NESTED));
        // With nothing to say where, a write may be output, a barrier or a failed assertion.
        let mut kept = match unplaced - Effects::ALLOCATE {
            _ if accesses.is_empty() && !signature.promises.is_empty() => return promised,
            rest if rest.is_empty() => INFERRED,
            Effects::READ => INFERRED - READS,
            _ => return promised,
        };
        if unplaced.contains(Effects::ALLOCATE) && !signature.has(Traits::ON_STACK) {
            kept -= WRITES;
        }
        accesses.iter().fold(kept, |kept, access| kept - self.broken_by(op, access)) | promised
    }

    fn broken_by(&mut self, op: Operation, access: &Access) -> Promises {
        let reach = self.body.operand(op, access.operand).map_or(Reach::Anything, |pointer| self.reach(pointer));
        let mut broken = Promises::empty();
        if access.effects.contains(Effects::READ) {
            broken |= reach.breaks(READS);
        }
        if access.effects.intersects(Effects::WRITE | Effects::ALLOCATE) {
            broken |= reach.breaks(WRITES);
        }
        if access.effects.contains(Effects::FREE) {
            broken |= WRITES | Promises::NO_FREE;
        } else if access.extent.is_none() {
            // Only a row that gives details vouches that the operation is no barrier or signal.
            broken |= Promises::NO_SYNC;
        }
        broken
    }

    fn reach_of_operands(&mut self, op: Operation) -> Reach {
        let body = self.body;
        let reach = |operand| match body.used_value(operand) {
            Some(value) if is_numbers(body.interner(), body[value].ty) => Reach::OwnStack,
            Some(value) => self.reach(value),
            None => Reach::Anything,
        };
        body.operands(op).map(reach).fold(Reach::OwnStack, Reach::or)
    }

    fn reach(&mut self, pointer: Value) -> Reach {
        self.reaches.resize(self.body.values().len(), None);
        let (mut views, mut value) = (Vec::new(), pointer);
        let reach = loop {
            if let Some(known) = self.reaches[value.index()] {
                break known;
            }
            let Some((_, source)) = viewed(self.body, value) else { break self.reach_of_root(value) };
            // In code that never runs, a view may be its own source. It then finds this.
            self.reaches[value.index()] = Some(Reach::Anything);
            views.push(value);
            value = source;
        };
        views.into_iter().chain([value]).for_each(|value| self.reaches[value.index()] = Some(reach));
        reach
    }

    fn reach_of_root(&self, root: Value) -> Reach {
        let (body, interner) = (self.body, self.body.interner());
        let Some(op) = body.defining_operation(root) else {
            let is_argument = body.entry_block(Region::ROOT) == Some(body.defining_block(root));
            return if is_argument && !is_numbers(interner, body[root].ty) {
                Reach::Arguments
            } else {
                Reach::Anything
            };
        };
        // Threads may share a buffer in any other space.
        let has_space = matches!(interner.type_data(body[root].ty), TypeData::MemRef { space: Some(_), .. });
        if body.signature(op).has(Traits::ON_STACK) && !has_space {
            return Reach::OwnStack;
        }
        let Some(Resolution::Found(symbol)) = addressed_global(body, op).map(|name| body.resolve(op, name)) else {
            return Reach::Anything;
        };
        let global = body.document.body(symbol.body).signature(symbol.op);
        let is_constant = global.has(Traits::VARIABLE) && global.attribute(interner, "constant").is_some();
        if is_constant { Reach::Constants } else { Reach::Anything }
    }
}

fn kept_whatever_the_operands(signature: &Signature, interner: &Interner) -> Option<Promises> {
    let Some(def) = &signature.def else { return Some(Promises::empty()) };
    if signature.has(Traits::DEBUG_RECORD) {
        return Some(INFERRED);
    }
    if let Some(&(_, broken)) = KNOWN_OPERATIONS.iter().find(|(name, _)| *name == def.name) {
        return Some(INFERRED - broken);
    }
    let accesses = signature.settled_accesses(interner);
    let is_volatile = accesses.iter().any(|access| access.is_volatile);
    if is_volatile || accesses.iter().any(|access| access.atomicity == Atomicity::Ordered) {
        // A volatile access may trap.
        let broken = if is_volatile { Promises::WILL_RETURN } else { Promises::empty() };
        return Some(INFERRED - broken - Promises::NO_ACCESS - Promises::NO_SYNC);
    }
    if !(signature.effects - Effects::NESTED).is_empty() || !signature.promises.is_empty() {
        return None;
    }
    let may_run_symbol =
        !signature.symbol_references.is_empty() && !signature.has(Traits::NAMES_GLOBAL | Traits::CONSTANT);
    Some(if may_run_symbol { INFERRED - Promises::NO_CALLBACK - Promises::WILL_RETURN } else { INFERRED })
}

/// Whether a value of type `ty` is a number or a vector of numbers, and so no pointer.
fn is_numbers(interner: &Interner, ty: Type) -> bool {
    let element = if let TypeData::Vector { element, .. } = *interner.type_data(ty) { element } else { ty };
    Scalar::of(interner, element).is_some()
}
