//! What each operation of a body reads and writes itself, apart from its regions and from a callee that is followed.
//!
//! The memory core says where an access lands and what escapes. It takes all that it cannot place for a read and a write of all
//! shared memory, which would tie each load to each print. So here an operation does only what its effects state.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Access, Effects, Promises, Traits, is_plain_value};
use ir_analyzer_ir::{BodyId, BodyRef, Operation, Use};
use ir_analyzer_syntax::{Interner, Type, TypeData};

use super::calls::followed_call;
use crate::grouped::Grouped;
use crate::memory::{Kind, Location, Locator, Objects, Root};
use crate::{Dataflow, Flow};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Deed {
    /// A buffer is allocated or starts its lifetime.
    Begin,
    Read,
    /// It may leave any of its location as it was.
    Write,
    Overwrite,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub op: Operation,
    pub deed: Deed,
    pub place: Place,
    /// It is only what unknown effects may do.
    pub is_guess: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub location: Location,
    /// What the address starts from, even if the location has to say less. Only a dependence within one origin is certain.
    pub origin: Root,
}

/// A call that is followed.
pub(super) struct Site {
    pub op: Operation,
    pub callee: BodyId,
    pub arguments: Vec<Place>,
}

pub(super) struct Touches {
    /// An address that goes to a site has not escaped by that.
    pub objects: Objects,
    /// By operation.
    pub own: Grouped<Touch>,
    pub sites: Vec<Site>,
}

impl Place {
    pub fn anywhere_in(root: Root) -> Place {
        Place { location: Location::anywhere_in(root), origin: root }
    }

    /// It may be any memory that is not private.
    pub fn shared(origin: Root) -> Place {
        Place { location: Location::anywhere_in(Root::Shared), origin }
    }

    pub fn root(self) -> Root {
        self.location.address.root
    }
}

impl Touches {
    pub fn of(dataflow: &Dataflow, body: BodyRef) -> Touches {
        let flow = dataflow.body(body.id).flow();
        let allocations = body.operations().filter_map(|op| {
            let effects = body.signature(op).effects;
            let allocates = effects.contains(Effects::ALLOCATE) && !effects.contains(Effects::UNKNOWN);
            body.results(op).get(0).filter(|&it| allocates && may_hold_address(body.interner(), body[it].ty))
        });
        let mut finder = Finder { body, flow, locator: Locator::new(body, flow, allocations), found: Vec::new() };
        let mut sites = Vec::new();
        for op in body.operations() {
            let Some((callee, arguments)) = followed_call(dataflow, body, op) else {
                finder.add_operation(op);
                continue;
            };
            body.operands(op).filter(|&it| !arguments.contains(it)).for_each(|it| finder.locator.escape(it));
            sites.push(Site { op, callee, arguments: arguments.map(|it| finder.behind(it)).collect() });
        }
        let own = Grouped::new(finder.found, |touch| touch.op.index());
        Touches { objects: finder.locator.into_objects(), own, sites }
    }
}

struct Finder<'a> {
    body: BodyRef<'a>,
    flow: &'a Flow,
    locator: Locator<'a>,
    found: Vec<Touch>,
}

impl Finder<'_> {
    fn add_operation(&mut self, op: Operation) {
        let (body, flow, signature) = (self.body, self.flow, self.body.signature(op));
        if let Some(buffer) = self.locator.visit(op) {
            self.found.push(Touch { op, deed: Deed::Begin, place: Place::anywhere_in(buffer), is_guess: false });
        }
        let call = flow.call_index(op);
        let gives_no_data = Traits::SYMBOL | Traits::DEBUG_RECORD | Traits::STARTS_LIFETIME | Traits::ENDS_LIFETIME;
        if signature.has(gives_no_data) || call.is_some_and(|index| flow.heap_call(index).is_some()) {
            return;
        }
        let promises = call.map_or(Promises::empty(), |index| flow.calls()[index].promises);
        let hides_code =
            !signature.has(Traits::INERT_REGIONS) && body.regions_of(op).any(|it| body.nested_body(it).is_some());
        let is_unknown = signature.def.is_none() || signature.effects.contains(Effects::UNKNOWN) || flow.is_faulty(op);
        if is_unknown || hides_code || !promises.is_empty() {
            let mut effects = Effects::empty();
            effects.set(Effects::READ, !promises.contains(Promises::NO_READ));
            // What a callee throws is in memory, where a `landingpad` reads it.
            effects.set(Effects::WRITE, !promises.contains(Promises::NO_WRITE | Promises::NO_UNWIND));
            self.add(op, effects, Place::shared(Root::Shared), Deed::Write, true);
        } else if signature.effects.intersects(Effects::READ | Effects::WRITE) {
            let accesses = signature.settled_accesses(body.interner());
            accesses.iter().for_each(|access| self.add_access(op, access));
            self.add_unplaced(op, accesses);
        }
    }

    fn add_access(&mut self, op: Operation, access: &Access) {
        let (body, interner) = (self.body, self.body.interner());
        // Some operations take a memref or a tensor, and have their effect only on the first.
        let is_data = |ty| {
            matches!(interner.type_data(ty), TypeData::Tensor { .. } | TypeData::Dialect(_))
                && !may_hold_address(interner, ty)
        };
        if body.operand(op, access.operand).is_some_and(|value| is_data(body[value].ty)) {
            return;
        }
        let (location, overwrites) = self.locator.locate(op, access);
        let write = if overwrites { Deed::Overwrite } else { Deed::Write };
        self.add(op, access.effects, self.place(location), write, false);
    }

    /// The effects that are on none of its operands.
    fn add_unplaced(&mut self, op: Operation, accesses: &[Access]) {
        let (body, signature) = (self.body, self.body.signature(op));
        let has_other_address = body.operands(op).enumerate().any(|(index, operand)| {
            let ty = body.used_value(operand).map_or(Type::UNKNOWN, |value| body[value].ty);
            accesses.iter().all(|access| access.operand != index) && may_hold_address(body.interner(), ty)
        });
        // With nothing to say where, a write is output, such as printing, or only keeps a load in its place.
        let is_output = signature.effects == Effects::WRITE && signature.result_types.is_empty();
        let has_target =
            has_other_address || !signature.symbol_references.is_empty() || accesses.is_empty() && !is_output;
        if has_target && let Some(def) = &signature.def {
            let origin = if let [only] = *signature.symbol_references { Root::Global(only) } else { Root::Shared };
            let effects = if accesses.is_empty() { signature.effects } else { def.effects };
            self.add(op, effects, Place::shared(origin), Deed::Write, false);
        }
    }

    fn add(&mut self, op: Operation, effects: Effects, place: Place, write: Deed, is_guess: bool) {
        for (effect, deed) in [(Effects::READ, Deed::Read), (Effects::WRITE, write)] {
            self.found.extend(effects.contains(effect).then_some(Touch { op, deed, place, is_guess }));
        }
    }

    /// All that a callee can reach from `operand` by views.
    fn behind(&mut self, operand: Use) -> Place {
        let root = self.body.used_value(operand).map_or(Root::Shared, |value| self.locator.root(value));
        self.place(Location::anywhere_in(root))
    }

    fn place(&self, location: Location) -> Place {
        let origin = location.address.root;
        // Where memory is not followed, nobody has checked that a symbol is no other name for some variable.
        let is_variable =
            self.flow.declared_memory().is_some() && self.locator.objects().kind(origin) == Kind::Variable;
        match origin {
            Root::Global(_) if !is_variable => Place::shared(origin),
            _ if self.body.has_errors() => Place::anywhere_in(origin),
            _ => Place { location, origin },
        }
    }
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
