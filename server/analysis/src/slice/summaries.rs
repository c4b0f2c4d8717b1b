//! What each function reads and writes of its callers' memory, with its own callees, and so what each call does.
//!
//! Invariant: an allocation that does not escape is reached only through its views, and through the arguments that they become.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{BodyId, BodyRef, Operation, Region, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::SliceOptions;
use super::calls::bodies_around;
use super::touches::{Deed, Place, Site, Touch, Touches};
use crate::Dataflow;
use crate::memory::{Class, Objects, Root};

/// A summary has so many reads and writes of globals. It takes the others for any shared memory.
const MAX_GLOBALS: usize = 32;

/// Memory as a caller knows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Outside {
    Argument(usize),
    Global(Place),
    Elsewhere,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Effect {
    on: Outside,
    deed: Deed,
    is_guess: bool,
}

#[derive(Default)]
struct Summary {
    effects: Vec<Effect>,
    global_count: usize,
}

#[derive(Default)]
pub(super) struct Summaries {
    touches: FxHashMap<BodyId, Touches>,
    by_callee: FxHashMap<BodyId, Summary>,
}

/// By callee: each caller, and the place of the call among its sites.
type Callers<'a> = FxHashMap<BodyId, Vec<(BodyRef<'a>, usize)>>;

impl Summaries {
    /// For the bodies that a slice from `root` may come to, and their callees.
    pub fn around(dataflow: &Dataflow, root: BodyRef, options: &SliceOptions) -> Summaries {
        let (mut summaries, mut callers, mut bodies) = (Summaries::default(), Callers::default(), Vec::new());
        let mut pending = if options.stay_in_function { vec![root] } else { bodies_around(root).collect() };
        while let Some(body) = pending.pop() {
            if options.is_cancelled() {
                return summaries;
            }
            summaries.touches.entry(body.id).or_insert_with(|| {
                let touches = Touches::of(dataflow, body);
                for (index, site) in touches.sites.iter().enumerate() {
                    callers.entry(site.callee).or_default().push((body, index));
                    pending.push(body.document.body(site.callee));
                }
                bodies.push(body);
                touches
            });
        }
        bodies.retain(|body| callers.contains_key(&body.id));
        summaries.spread_escapes(&bodies, &callers);
        summaries.spread_effects(&bodies, &callers);
        summaries
    }

    pub fn objects(&self, body: BodyId) -> &Objects {
        &self.touches[&body].objects
    }

    /// Adds to `found` what `op` and its callee do, but not what its regions do.
    pub fn touches(&self, body: BodyId, op: Operation, found: &mut Vec<Touch>) {
        let Touches { own, sites, .. } = &self.touches[&body];
        found.extend(own.get(op.index()));
        if let Ok(index) = sites.binary_search_by_key(&op, |site| site.op)
            && let Some(summary) = self.by_callee.get(&sites[index].callee)
        {
            found.extend(summary.effects.iter().map(|effect| effect.at(&sites[index])));
        }
    }

    /// What a call is given escapes if the callee lets that argument escape.
    fn spread_escapes(&mut self, callees: &[BodyRef], callers: &Callers) {
        let mut pending = Vec::new();
        for &body in callees {
            let escaped = self.objects(body.id).all.iter().filter(|object| object.escapes);
            pending.extend(escaped.filter_map(|object| Some((body.id, argument_number(body, object.value)?))));
        }
        while let Some((callee, argument)) = pending.pop() {
            for &(caller, site) in callers.get(&callee).into_iter().flatten() {
                let Touches { objects, sites, .. } = self.touches.get_mut(&caller.id).expect("it has a site");
                let root = sites[site].arguments[argument].root();
                let Some(object) = objects.get(root).filter(|object| !object.escapes) else { continue };
                pending.extend(argument_number(caller, object.value).map(|number| (caller.id, number)));
                objects.escape(root);
            }
        }
    }

    fn spread_effects(&mut self, callees: &[BodyRef], callers: &Callers) {
        let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
        for &body in callees {
            let Touches { objects, own, .. } = &self.touches[&body.id];
            let effects = own.all().iter().filter_map(|touch| Effect::of(body, objects, touch));
            pending.extend(effects.map(|effect| (body.id, effect)).filter(|&it| seen.insert(it)));
        }
        while let Some((callee, effect)) = pending.pop() {
            let Some(sites) = callers.get(&callee) else { continue };
            let summary = self.by_callee.entry(callee).or_default();
            summary.global_count += usize::from(matches!(effect.on, Outside::Global(_)));
            if matches!(effect.on, Outside::Global(_)) && summary.global_count > MAX_GLOBALS {
                let vague = (callee, Effect { on: Outside::Elsewhere, ..effect });
                pending.extend(seen.insert(vague).then_some(vague));
                continue;
            }
            summary.effects.push(effect);
            for &(caller, site) in sites {
                let Touches { objects, sites, .. } = &self.touches[&caller.id];
                let outer = Effect::of(caller, objects, &effect.at(&sites[site]));
                pending.extend(outer.map(|effect| (caller.id, effect)).filter(|&it| seen.insert(it)));
            }
        }
    }
}

impl Outside {
    /// `None` for a private buffer.
    pub fn of(body: BodyRef, objects: &Objects, place: Place) -> Option<Outside> {
        match place.origin {
            Root::Value(value) if let Some(number) = argument_number(body, value) => Some(Outside::Argument(number)),
            Root::Global(_) => {
                Some(Outside::Global(Place { origin: place.origin, ..Place::anywhere_in(place.root()) }))
            }
            origin => (objects.class(origin) == Class::SHARED).then_some(Outside::Elsewhere),
        }
    }
}

impl Effect {
    fn of(body: BodyRef, objects: &Objects, touch: &Touch) -> Option<Effect> {
        let deed = match touch.deed {
            Deed::Begin => return None,
            Deed::Read => Deed::Read,
            Deed::Write | Deed::Overwrite => Deed::Write,
        };
        Some(Effect { on: Outside::of(body, objects, touch.place)?, deed, is_guess: touch.is_guess })
    }

    fn at(self, site: &Site) -> Touch {
        let place = match self.on {
            Outside::Argument(number) => site.arguments[number],
            Outside::Global(place) => place,
            Outside::Elsewhere => Place::shared(Root::Shared),
        };
        Touch { op: site.op, deed: self.deed, place, is_guess: self.is_guess }
    }
}

fn argument_number(body: BodyRef, value: Value) -> Option<usize> {
    let arguments = body.arguments(body.entry_block(Region::ROOT)?);
    arguments.get(0).filter(|_| arguments.contains(value)).map(|first| value.index() - first.index())
}
