//! Tells the members that a slice certainly has from those that it only may have.
//!
//! One graph is walked again with each kind of doubtful dependence left out. A member's doubt is the least that reaches it.

use ir_analyzer_ir::{BodyId, Value};
use rustc_hash::FxHashSet;

use super::dependence::{Dependences, Reach};
use super::{Member, Mode, Root, SliceOptions, inputs, order, use_def};
use crate::Dataflow;

/// Why something is only possibly in a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Each way to it takes two addresses for the same, which they may not be.
    Aliasing,
    /// Each way to it passes through what an operation that we do not know may do.
    UnknownEffects,
}

/// The greatest doubt that a walk accepts in a dependence. `None` accepts only certain ones.
pub(super) type Allowed = Option<Doubt>;
pub(super) const ALL: Allowed = Some(Doubt::UnknownEffects);

#[derive(Debug, Default)]
pub struct GradedSlice {
    /// As [`super::slice`] orders them.
    pub members: Vec<(Member, Option<Doubt>)>,
    /// The arguments at which a backward slice leaves the program, in the order of the text.
    pub inputs: Vec<((BodyId, Value), Option<Doubt>)>,
}

/// What one walk reaches.
struct Found {
    members: FxHashSet<Member>,
    inputs: FxHashSet<(BodyId, Value)>,
}

pub fn graded_slice(dataflow: &Dataflow, root: Root, options: &SliceOptions) -> GradedSlice {
    let (document, own) = (dataflow.document(), root.member(dataflow.document()));
    // From the widest walk to the narrowest.
    let mut walks: Vec<(Allowed, Found)> = Vec::new();
    if options.mode == Mode::UseDef {
        let members = use_def::members(document, root, options);
        let inputs = inputs::used_by(dataflow, root, &members, options).into_iter().collect();
        walks.push((None, Found { members: members.into_iter().collect(), inputs }));
    } else {
        let (mut dependences, mut allowed) = (Dependences::around(dataflow, root, options), ALL);
        loop {
            let reached = dependences.reach(root, allowed);
            walks.push((reached.doubt, Found::new(dataflow, &reached, own)));
            allowed = match reached.doubt {
                Some(Doubt::UnknownEffects) => Some(Doubt::Aliasing),
                Some(Doubt::Aliasing) => None,
                None => break,
            };
        }
    }
    if options.is_cancelled() {
        return GradedSlice::default();
    }
    walks.iter_mut().for_each(|(_, found)| found.members.extend(options.include_root.then_some(own)));
    let least_doubt = |has: &dyn Fn(&Found) -> bool| {
        let (doubt, _) = walks.iter().rfind(|(_, found)| has(found))?;
        (doubt.is_none() || !options.certain).then_some(*doubt)
    };
    let (_, widest) = &walks[0];
    let members = order::topological(document, widest.members.iter().copied().collect()).into_iter();
    let mut inputs: Vec<(BodyId, Value)> = widest.inputs.iter().copied().collect();
    inputs.sort_by_cached_key(|&(body, value)| (document.body(body).value_span(value).start, value));
    GradedSlice {
        members: members.filter_map(|it| Some((it, least_doubt(&|found| found.members.contains(&it))?))).collect(),
        inputs: (inputs.into_iter())
            .filter_map(|it| Some((it, least_doubt(&|found| found.inputs.contains(&it))?)))
            .collect(),
    }
}

impl Found {
    fn new(dataflow: &Dataflow, reach: &Reach, own: Member) -> Found {
        Found {
            members: reach.members().filter(|&member| member != own).collect(),
            inputs: inputs::reached(dataflow, reach).collect(),
        }
    }
}

impl Doubt {
    /// For scripts.
    pub fn name(self) -> &'static str {
        match self {
            Doubt::Aliasing => "aliasing",
            Doubt::UnknownEffects => "unknown-effects",
        }
    }

    /// For people.
    pub fn reason(self) -> &'static str {
        match self {
            Doubt::Aliasing => "only if two addresses reach the same memory",
            Doubt::UnknownEffects => "only through an operation whose effects are unknown",
        }
    }
}
