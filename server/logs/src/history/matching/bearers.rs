//! Which old operations a location leads to.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Origin, Origins, Relation};
use crate::history::Evidence;
use crate::history::version::{Location, NodeId, Version};

/// How many old locations are tried for each part of a new one.
const MAX_TRIED: usize = 64;

pub(in crate::history) struct Bearers {
    old: FxHashMap<Location, Vec<NodeId>>,
    /// For each new location: itself if the old version has it, or else the largest old ones that it holds.
    sources: FxHashMap<Location, SmallVec<[Location; 1]>>,
}

impl Bearers {
    pub fn new(old_version: &Version, new: &Version) -> Bearers {
        let mut old: FxHashMap<Location, Vec<NodeId>> = FxHashMap::default();
        for id in old_version.ids() {
            if let Some(location) = &old_version[id].location {
                old.entry(location.clone()).or_default().push(id);
            }
        }
        let by_part = by_rarest_part(old.keys());
        let mut sources = FxHashMap::default();
        for location in new.ids().filter_map(|id| new[id].location.as_ref()) {
            if !sources.contains_key(location) {
                let is_old = old.contains_key(location);
                let found = if is_old { [location.clone()].into() } else { largest_within(location, &by_part) };
                sources.insert(location.clone(), found);
            }
        }
        Bearers { old, sources }
    }

    /// The old operations that have exactly this location.
    pub fn of(&self, location: &Location) -> &[NodeId] {
        self.old.get(location).map_or(&[], Vec::as_slice)
    }

    /// The old locations that a new one leads to. With none, it says nothing about its operation's origin.
    pub fn sources(&self, new: Option<&Location>) -> &[Location] {
        new.and_then(|location| self.sources.get(location)).map_or(&[], SmallVec::as_slice)
    }

    pub fn allow(&self, old: Option<&Location>, new: Option<&Location>) -> bool {
        let sources = self.sources(new);
        sources.is_empty() || old.is_some_and(|old| sources.contains(old))
    }

    /// The old operation that a new location leads to, if there is only one.
    pub fn sole(&self, new: Option<&Location>) -> Option<NodeId> {
        let [source] = self.sources(new) else { return None };
        let &[only] = self.of(source) else { return None };
        Some(only)
    }

    pub(super) fn find_sole_origins(&self, new: &Version, origins: &mut Origins) {
        for id in new.ids() {
            let derived = |old| Origin { old, relation: Relation::Derived, evidence: Evidence::Location };
            origins[id] = origins[id].or_else(|| self.sole(new[id].location.as_ref()).map(derived));
        }
    }
}

/// The frames of a call stack are in many locations, so each is listed under the part that the fewest others have.
fn by_rarest_part<'a>(locations: impl Iterator<Item = &'a Location> + Clone) -> FxHashMap<u64, Vec<&'a Location>> {
    let mut counts: FxHashMap<u64, u32> = FxHashMap::default();
    locations.clone().flat_map(Location::parts).for_each(|&part| *counts.entry(part).or_default() += 1);
    let mut by_part: FxHashMap<u64, Vec<&Location>> = FxHashMap::default();
    for location in locations {
        if let Some(&rarest) = location.parts().iter().min_by_key(|&part| counts[part]) {
            by_part.entry(rarest).or_default().push(location);
        }
    }
    by_part
}

fn largest_within(location: &Location, by_part: &FxHashMap<u64, Vec<&Location>>) -> SmallVec<[Location; 1]> {
    let listed = location.parts().iter().filter_map(|part| by_part.get(part));
    let within: Vec<&Location> =
        listed.flat_map(|list| list.iter().take(MAX_TRIED)).copied().filter(|old| location.holds(old)).collect();
    let is_largest = |old: &&&Location| !within.iter().any(|other| other != *old && other.holds(old));
    within.iter().filter(is_largest).map(|&old| old.clone()).collect()
}
