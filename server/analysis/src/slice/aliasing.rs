//! Which memory each operation may read and write, calls included.
//!
//! Invariant: an allocation that does not escape is reached only through its views, and through the arguments that they become.
//!
//! Where no doubt is allowed, two addresses are the same only if they have one base, and [`Base::Unknown`] is the same as none.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Effects, Promises, Signature, Traits, is_plain_value};
use ir_analyzer_ir::{BodyId, BodyRef, Operation, Region, Use, Value};
use ir_analyzer_syntax::{Attr, AttrData, Interner, Type, TypeData};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calls::{bodies_around, followed_call};
use super::certainty::{ALL, Allowed};
use crate::{BodyAnalysis, BodyFacts, Dataflow};

/// What a value points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Base {
    Allocation(Value),
    /// Of the body, by its number.
    Argument(usize),
    /// This and the next are told from `Unknown` only where no doubt is allowed.
    Global(Attr),
    /// Any other address that is no view.
    Pointer(Value),
    Unknown,
}

impl Base {
    pub fn is_known_to_callers(self) -> bool {
        matches!(self, Base::Argument(_) | Base::Global(_))
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Access: u8 {
        const READ = 1 << 0;
        const WRITE = 1 << 1;
        /// The address goes where we do not follow it.
        const ESCAPE = 1 << 2;
        /// Reading and writing are only what unknown effects may do.
        const GUESSED = 1 << 3;
    }
}

/// Each call is asked about this many of its callee's globals. It reaches the others only possibly.
const MAX_GLOBALS: usize = 32;

type Place = (BodyId, Base);
pub(super) type Accesses = SmallVec<[(Base, Access); 2]>;

pub(super) struct Aliasing<'a> {
    dataflow: &'a Dataflow,
    /// All that a body and its callees do to each base.
    totals: FxHashMap<Place, Access>,
    /// The globals among those bases.
    globals: FxHashMap<BodyId, Vec<Base>>,
    pub allowed: Allowed,
}

impl<'a> Aliasing<'a> {
    /// For the section that holds `root`.
    pub fn new(dataflow: &'a Dataflow, root: BodyRef, allowed: Allowed) -> Aliasing<'a> {
        let mut aliasing = Aliasing { dataflow, totals: FxHashMap::default(), globals: FxHashMap::default(), allowed };
        let mut pending: Vec<(Place, Access)> = Vec::new();
        let mut callers: FxHashMap<Place, Vec<Place>> = FxHashMap::default();
        for body in bodies_around(root) {
            for op in body.operations() {
                let own = aliasing.own_accesses(body, op).into_iter();
                pending.extend(own.map(|(base, access)| ((body.id, base), access)));
                for (inner, outer) in aliasing.bindings(body, op) {
                    callers.entry(inner).or_default().push((body.id, outer));
                }
            }
        }
        while let Some((place, access)) = pending.pop() {
            if matches!(place.1, Base::Global(_)) && !aliasing.totals.contains_key(&place) {
                let globals = aliasing.globals.entry(place.0).or_default();
                if globals.len() == MAX_GLOBALS {
                    continue;
                }
                globals.push(place.1);
            }
            let total = aliasing.totals.entry(place).or_default();
            if total.contains(access) {
                continue;
            }
            *total |= access;
            pending.extend(callers.get(&place).into_iter().flatten().map(|&outer| (outer, *total)));
            if matches!(place.1, Base::Global(_)) {
                let calls = callers.get(&(place.0, Base::Unknown)).into_iter().flatten();
                pending.extend(calls.map(|&(caller, _)| ((caller, place.1), *total)));
            }
            if matches!(place.1, Base::Allocation(_)) && total.contains(Access::WRITE | Access::ESCAPE) {
                pending.push(((place.0, Base::Unknown), Access::WRITE));
            }
        }
        aliasing
    }

    /// Without those of the operations nested in `op`.
    pub fn accesses(&self, body: BodyRef, op: Operation) -> Accesses {
        let mut accesses = self.own_accesses(body, op);
        accesses.extend(self.bindings(body, op).map(|(inner, outer)| (outer, self.total(inner))));
        accesses
    }

    pub fn has_any(&self, access: Access) -> bool {
        self.totals.values().any(|total| total.contains(access))
    }

    pub fn escapes(&self, body: BodyId, allocation: Value) -> bool {
        self.total((body, Base::Allocation(allocation))).contains(Access::ESCAPE)
    }

    fn total(&self, place: Place) -> Access {
        self.totals.get(&place).copied().unwrap_or_default()
    }

    fn base(&self, body: BodyRef, operand: Use) -> Base {
        let Bases(bases) = self.dataflow.body(body.id).analysis(body);
        match body.used_value(operand).map_or(Base::Unknown, |value| bases[value.index()]) {
            Base::Global(_) | Base::Pointer(_) if self.allowed.is_some() => Base::Unknown,
            base => base,
        }
    }

    /// For a call, each base of the callee with what it is to the caller.
    fn bindings(&self, body: BodyRef, op: Operation) -> impl Iterator<Item = (Place, Base)> {
        followed_call(self.dataflow, body, op).into_iter().flat_map(move |(callee, arguments)| {
            let bind = move |(index, operand)| ((callee, Base::Argument(index)), self.base(body, operand));
            let shared = self.globals.get(&callee).into_iter().flatten().copied().chain([Base::Unknown]);
            arguments.enumerate().map(bind).chain(shared.map(move |base| ((callee, base), base)))
        })
    }

    /// Without those of its callee.
    fn own_accesses(&self, body: BodyRef, op: Operation) -> Accesses {
        let (signature, mut accesses) = (body.signature(op), Accesses::new());
        if signature.has(Traits::SYMBOL | Traits::DEBUG_RECORD)
            || followed_call(self.dataflow, body, op).is_some()
            || is_lifetime_marker(signature, body.interner())
        {
            return accesses;
        }
        let flow = self.dataflow.body(body.id).flow();
        let promises = flow.call_index(op).map_or(Promises::empty(), |index| flow.calls()[index].promises);
        let is_unknown = signature.def.is_none()
            || signature.effects.contains(Effects::UNKNOWN)
            || flow.call_index(op).is_some() && !promises.is_empty()
            || flow.is_faulty(op)
            || !signature.has(Traits::INERT_REGIONS) && body.regions_of(op).any(|it| body.nested_body(it).is_some());
        let (mut has_stated, mut has_address) = (false, false);
        for (index, operand) in body.operands(op).enumerate() {
            let ty = body.used_value(operand).map_or(Type::UNKNOWN, |value| body[value].ty);
            let (stated, base) = (signature.operand_effects(index), self.base(body, operand));
            let is_address = may_hold_address(body.interner(), ty);
            if !stated.is_empty() && !is_unknown {
                has_stated = true;
                // Some operations take a memref or a tensor, and have their effect only on the first.
                if is_address
                    || !matches!(body.interner().type_data(ty), TypeData::Tensor { .. } | TypeData::Dialect(_))
                {
                    accesses.push((base, access_of(stated)));
                }
            } else if is_address && (is_unknown || index > 0 || !signature.has(Traits::VIEW)) {
                has_address = true;
                accesses.push((base, Access::ESCAPE));
            }
        }
        // With nothing to say where, a write is output, such as printing, or only keeps a load in its place.
        let is_output = signature.effects == Effects::WRITE && signature.result_types.is_empty();
        let has_target = has_address || !signature.symbol_references.is_empty() || !(has_stated || is_output);
        if is_unknown {
            let mut anything = Access::empty();
            anything.set(Access::READ, !promises.contains(Promises::NO_READ));
            // What a callee throws is in memory, where a `landingpad` reads it.
            anything.set(Access::WRITE, !promises.contains(Promises::NO_WRITE | Promises::NO_UNWIND));
            if self.allowed == ALL && !anything.is_empty() {
                accesses.push((Base::Unknown, anything | Access::GUESSED));
            }
        } else if has_target && let Some(def) = &signature.def {
            let base = if self.allowed.is_none() { named_global(body, op) } else { None };
            accesses.push((
                base.unwrap_or(Base::Unknown),
                access_of(if has_stated { def.effects } else { signature.effects }),
            ));
        }
        accesses.retain(|(_, access)| !access.is_empty());
        accesses
    }
}

/// The base of each value of a body.
struct Bases(Vec<Base>);

impl BodyAnalysis for Bases {
    fn compute(body: BodyRef, _: &BodyFacts) -> Bases {
        let is_address = |value: Value| may_hold_address(body.interner(), body[value].ty);
        let allocates = |&op: &Operation| {
            let effects = body.signature(op).effects;
            effects.contains(Effects::ALLOCATE) && !effects.contains(Effects::UNKNOWN)
        };
        let allocations = body.operations().filter(allocates).filter_map(|op| body.results(op).get(0));
        let arguments = body.entry_block(Region::ROOT).into_iter().flat_map(|entry| body.arguments(entry).enumerate());
        let mut pending: Vec<(Value, Base)> = allocations.map(|value| (value, Base::Allocation(value))).collect();
        pending.extend(arguments.map(|(index, value)| (value, Base::Argument(index))));
        // These are taken last, so they are what is left.
        let others = body.values().filter_map(|value| match body.defining_operation(value) {
            Some(op) if body.signature(op).has(Traits::VIEW) => None,
            Some(op) if body.operands(op).is_empty() && body.signature(op).effects.is_empty() => {
                Some((value, named_global(body, op).unwrap_or(Base::Pointer(value))))
            }
            _ => Some((value, Base::Pointer(value))),
        });
        pending.splice(0..0, others);
        pending.retain(|&(value, _)| is_address(value));
        let mut bases = vec![Base::Unknown; body.values().len()];
        while let Some((value, base)) = pending.pop() {
            if bases[value.index()] != Base::Unknown {
                continue;
            }
            bases[value.index()] = base;
            for &operand in body.uses_of(value) {
                let user = body.user(operand);
                if body.signature(user).has(Traits::VIEW) && body.operands(user).get(0) == Some(operand) {
                    pending.extend(body.results(user).filter(|&view| is_address(view)).map(|view| (view, base)));
                }
            }
        }
        Bases(bases)
    }
}

/// It says when an allocation is in use, and gives no load its value. As an unknown call it would let each of them escape.
fn is_lifetime_marker(signature: &Signature, interner: &Interner) -> bool {
    let [reference] = *signature.symbol_references else { return false };
    let AttrData::SymbolRef(path) = interner.attr_data(reference) else { return false };
    path.first().is_some_and(|&name| interner.text(name).starts_with("llvm.lifetime."))
}

fn named_global(body: BodyRef, op: Operation) -> Option<Base> {
    if let [only] = *body.signature(op).symbol_references { Some(Base::Global(only)) } else { None }
}

fn may_hold_address(interner: &Interner, ty: Type) -> bool {
    let is_plain = |ty| {
        use TypeData::{Complex, Float, Index, Integer};
        matches!(interner.type_data(ty), Index | Integer { .. } | Float(_) | Complex(_))
    };
    match *interner.type_data(ty) {
        TypeData::Tensor { element, .. } | TypeData::Vector { element, .. } => !is_plain(element),
        _ => !is_plain(ty) && !is_plain_value(interner, ty),
    }
}

fn access_of(effects: Effects) -> Access {
    let mut access = Access::empty();
    access.set(Access::READ, effects.contains(Effects::READ));
    access.set(Access::WRITE, effects.contains(Effects::WRITE));
    access
}
