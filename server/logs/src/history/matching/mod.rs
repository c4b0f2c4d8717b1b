//! Works out where each operation of one version of a function came from in the version before it.
//!
//! First the operations that survive are paired: from unique keys, outward along use-def chains, and then by their order.
//! Each new one that is left over is a copy of an old one, or part of what one was lowered to, or has no origin.
//!
//! Invariant: no link contradicts the locations. If a new operation's location leads to old ones, it comes from one of those.

mod bearers;
mod copies;
mod fit;
mod lowering;
mod order;
mod pairs;
mod seeds;
mod similarity;
mod slots;

use cranelift_entity::SecondaryMap;

use super::Evidence;
use super::version::{NodeId, Source, Version};
pub(super) use bearers::Bearers;
use order::Anchors;
use pairs::{Pairs, Taken};
use similarity::Kinds;

#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub old: NodeId,
    pub relation: Relation,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Same,
    Copy,
    Derived,
}

/// By new node.
type Origins = SecondaryMap<NodeId, Option<Origin>>;

pub(super) struct Matching<'a> {
    pub old: &'a Version,
    pub new: &'a Version,
    pairs: Pairs<'a>,
    anchors: Anchors,
    origins: Origins,
    /// By old node.
    has_offspring: SecondaryMap<NodeId, bool>,
}

impl<'a> Matching<'a> {
    pub fn between(old: &'a Version, new: &'a Version) -> Matching<'a> {
        let mut pairs = Pairs::new(old, new);
        seeds::pair_by_keys(&mut pairs);
        order::pair_in_gaps(&mut pairs);
        if new.functions.len() > 1 {
            order::pair_across_gaps(&mut pairs);
        }
        seeds::pair_leftovers(&mut pairs);
        pairs.prefer_first_twins();
        let (anchors, mut origins) = (Anchors::of(&pairs), Origins::new());
        let kinds = Kinds::count(old, new);
        for id in new.ids() {
            let same = |old| Origin { old, relation: Relation::Same, evidence: pairs.evidence(old, id, &kinds) };
            origins[id] = pairs.old_of(id).map(same);
        }
        pairs.bearers.find_sole_origins(new, &mut origins);
        copies::find(&pairs, &mut origins);
        lowering::find(&pairs, &anchors, &mut origins);
        let mut has_offspring = SecondaryMap::new();
        // An operation that was rewritten past recognition is still the last one of its name that came of it.
        for id in new.ids().rev() {
            let Some(origin) = origins[id].as_mut() else { continue };
            has_offspring[origin.old] = true;
            let is_namesake = old[origin.old].form.name_hash == new[id].form.name_hash && !new[id].form.is_constant;
            if is_namesake && pairs.new_of(origin.old).is_none() {
                origin.relation = Relation::Same;
                pairs.add(origin.old, id);
            }
        }
        Matching { old, new, pairs, anchors, origins, has_offspring }
    }

    /// That of a new node. What only stands beside an operation that survives is too often no part of it.
    pub fn origin(&self, id: NodeId) -> Option<Origin> {
        let is_bystander = |origin: &Origin| {
            let is_unproven = origin.evidence == Evidence::Guess || origin.old == NodeId::ROOT;
            origin.relation == Relation::Derived && is_unproven && self.survivor(origin.old).is_some()
        };
        self.origins[id].filter(|origin| !is_bystander(origin))
    }

    /// The new node that is the old node `id`.
    pub fn survivor(&self, id: NodeId) -> Option<NodeId> {
        self.pairs.new_of(id)
    }

    pub fn bearers(&self) -> &Bearers {
        &self.pairs.bearers
    }

    /// Whether a pair has left its place among its neighbours, or its region.
    pub fn has_moved(&self, old: NodeId, new: NodeId) -> bool {
        let (old_parent, new_parent) = (self.old[old].parent, self.new[new].parent);
        let has_left_region = match self.survivor(old_parent) {
            Some(parent) => parent != new_parent,
            None => !self.has_offspring[old_parent] && self.pairs.old_of(new_parent).is_some(),
        };
        let (old_end, new_end) = (self.old[old].block_end, self.new[new].block_end);
        let (was, is) = (self.survivor(old_end), self.pairs.old_of(new_end));
        // Blocks that are split or joined have a new end or lose one.
        let has_left_block = was.is_some_and(|end| end != new_end) && is.is_some();
        let moves_with_block = self.old.is_excerpt
            || self.new.is_excerpt
            || was == Some(new_end) && !self.anchors.keep_in_order(old_end, new_end);
        has_left_region || has_left_block || !moves_with_block && !self.anchors.keep_in_order(old, new)
    }

    /// What the users of the old node `id` take in the place of its result, if they agree on that.
    pub fn replacement(&self, id: NodeId) -> Option<Taken> {
        let mut taken = self.pairs.taken_in_place_of(id);
        let first = taken.next().filter(|first| first.input.source != Source::Undefined)?;
        taken.all(|other| other.input.source == first.input.source).then_some(first)
    }

    /// Whether the new operand is the old one, or what became of that. One that a version does not show may be.
    pub fn continues(&self, old: Source, new: Source) -> bool {
        if old == Source::Undefined || new == Source::Undefined {
            return true;
        }
        let (old, new) = (self.old.without_glue(old), self.new.without_glue(new));
        let (Some(old_node), Some(new_node)) = (old.node(), new.node()) else { return old == new };
        let origin = self.origin(new_node).filter(|origin| origin.old == old_node);
        let is_same_value = match (old, new) {
            (Source::Result(_, a), Source::Result(_, b)) | (Source::Argument(_, a), Source::Argument(_, b)) => a == b,
            _ => false,
        };
        origin.is_some_and(|origin| origin.relation != Relation::Same || is_same_value)
            || self.pairs.are_equal_constants(old, new)
    }
}
