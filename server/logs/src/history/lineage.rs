//! The counterparts of one operation in one version, and from those its counterparts in the next or the last.
//!
//! Invariant: a location is proof only if every operation that has it is a counterpart. One that others share only narrows
//! the choice, and structure decides.

use rustc_hash::FxHashSet;

use super::Evidence;
use super::matching::{Matching, Relation};
use super::version::{Location, NodeId, Version};

/// How many locations that no operation has any more are looked for inside larger ones.
const MAX_SOUGHT: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Lineage {
    /// In the order of the text.
    pub members: Vec<NodeId>,
    /// The locations that only counterparts have had. A pass may hand one on by way of a block's argument.
    owned: Vec<Location>,
}

impl Lineage {
    pub fn of(members: Vec<NodeId>) -> Lineage {
        Lineage { members, owned: Vec::new() }
    }

    /// Whether no later version can have a counterpart.
    pub fn has_ended(&self) -> bool {
        self.members.is_empty() && self.owned.is_empty()
    }

    fn has(&self, id: NodeId) -> bool {
        self.members.binary_search(&id).is_ok()
    }

    /// That in the new version, for this one in the old, and the weakest evidence for it.
    pub fn forward(&self, matching: &Matching) -> (Lineage, Evidence) {
        let (old, new) = (matching.old, matching.new);
        let owned = self.owned_locations(matching);
        let is_owned: FxHashSet<&Location> = owned.iter().collect();
        let is_located = |&id: &NodeId| {
            let Some(location) = new[id].location.as_ref().filter(|_| id != NodeId::ROOT) else { return false };
            match matching.bearers().sources(Some(location)) {
                [] => owned.iter().take(MAX_SOUGHT).any(|own| location.holds(own)),
                sources => sources.iter().any(|source| is_owned.contains(source)),
            }
        };
        let mut members: Vec<NodeId> = new.ids().filter(is_located).collect();
        let (has_located, mut evidence) = (!members.is_empty(), Evidence::Location);
        let is_located = |id: NodeId| old[id].location.as_ref().is_some_and(|location| is_owned.contains(location));
        for id in new.ids() {
            let Some(origin) = matching.origin(id).filter(|origin| self.has(origin.old)) else { continue };
            let is_folded = new[id].form.is_constant && origin.relation != Relation::Same;
            let locations_have_spoken = is_located(origin.old) && (has_located || is_folded);
            if !locations_have_spoken && !self.is_shared_constant(matching, id) {
                members.push(id);
                evidence = evidence.max(origin.evidence);
            }
        }
        members.sort_unstable();
        members.dedup();
        if members.is_empty() && !self.members.iter().all(|&id| is_located(id)) {
            evidence = self.evidence_of_removal(matching);
        }
        (Lineage { members, owned }, evidence)
    }

    /// That in the old version, for this one in the new, and the weakest evidence for it.
    pub fn backward(&self, matching: &Matching) -> (Lineage, Evidence) {
        let (mut members, mut evidence) = (Vec::new(), Evidence::Location);
        for &id in &self.members {
            let sources = matching.bearers().sources(matching.new[id].location.as_ref());
            let bearers = sources.iter().map(|source| matching.bearers().of(source));
            let sole: Vec<NodeId> = bearers.filter(|all| all.len() == 1).map(|all| all[0]).collect();
            if let Some(origin) = matching.origin(id).filter(|origin| !sole.contains(&origin.old)) {
                members.push(origin.old);
                evidence = evidence.max(origin.evidence);
            }
            members.extend(sole.into_iter().filter(|&old| old != NodeId::ROOT || id == NodeId::ROOT));
        }
        members.sort_unstable();
        members.dedup();
        if members.is_empty() {
            let nothing_vanished = matching.old.ids().all(|id| matching.survivor(id).is_some());
            evidence = if nothing_vanished { Evidence::Structure } else { Evidence::Guess };
        }
        (Lineage::of(members), evidence)
    }

    fn owned_locations(&self, matching: &Matching) -> Vec<Location> {
        let mut owned = self.owned.clone();
        let mut seen: FxHashSet<&Location> = self.owned.iter().collect();
        let members = self.members.iter().filter(|&&id| id != NodeId::ROOT);
        for location in members.filter_map(|&id| matching.old[id].location.as_ref()) {
            if seen.insert(location) && matching.bearers().of(location).iter().all(|&bearer| self.has(bearer)) {
                owned.push(location.clone());
            }
        }
        owned
    }

    /// A constant that was made for the operation is no longer a part of it once others use it too.
    fn is_shared_constant(&self, matching: &Matching, id: NodeId) -> bool {
        let is_foreign = |&user: &NodeId| !matching.origin(user).is_some_and(|origin| self.has(origin.old));
        let node = &matching.new[id];
        node.form.is_constant && !self.has_only_constants(matching.old) && node.users.iter().any(is_foreign)
    }

    fn has_only_constants(&self, version: &Version) -> bool {
        self.members.iter().all(|&id| version[id].form.is_constant)
    }

    /// It is a guess if the pass made anything that the operation may have become.
    fn evidence_of_removal(&self, matching: &Matching) -> Evidence {
        let is_old = |id: NodeId| matching.origin(id).is_some_and(|origin| origin.relation == Relation::Same);
        let is_replaced_by_old =
            |&id: &NodeId| matching.replacement(id).is_some_and(|it| it.input.source.node().is_none_or(is_old));
        let made_nothing = matching.new.ids().all(|id| is_old(id) || matching.new[id].form.is_constant);
        if made_nothing || self.members.iter().all(is_replaced_by_old) { Evidence::Structure } else { Evidence::Guess }
    }
}
