//! Finds the known symbols that a dumped operation may be. Its dump does not show what is around it.

use std::iter::successors;

use ir_analyzer_ir::log::SymbolKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::SymbolId;
use super::identity::Tree;
use crate::Name;

/// A name that more symbols have says little about where it is, and would take long to look into.
const MAX_TELLING_NAMESAKES: usize = 64;
/// With more, an operation is not looked for by its own name either.
const MAX_NAMESAKES: usize = 512;

impl Tree<'_> {
    pub(super) fn is_crowded(&self, item: usize) -> bool {
        self.namesakes(item).len() > MAX_NAMESAKES
    }

    /// Whether neither its own name nor any inside it can tell which symbol it is.
    pub(super) fn is_lost_in_crowd(&self, item: usize) -> bool {
        self.is_crowded(item) && !self.inside(item).any(|inner| self.is_telling(inner))
    }

    fn is_telling(&self, item: usize) -> bool {
        self.is_named(item) && self.namesakes(item).len() <= MAX_TELLING_NAMESAKES
    }

    /// The symbols that fit `item` best.
    pub(super) fn candidates(&self, item: usize) -> Vec<SymbolId> {
        let votes = self.votes(item);
        let mut found: Vec<SymbolId> = votes.keys().copied().collect();
        if found.is_empty() && !self.is_crowded(item) {
            // Where many have the name, two that hold nothing in common are no pair.
            let holds_names = |item: usize| self.inside(item).any(|inner| self.is_named(inner));
            let needs_votes =
                holds_names(item) && (!self.is_named(item) || self.shared_names.contains(&self.key(item)));
            let may_fit = |id: &SymbolId| !needs_votes || !holds_names(self.symbol(*id).item);
            found.extend(self.namesakes(item).iter().copied().filter(may_fit));
            // Only a pass on the operation around it can turn it into another, and a log may leave that dump out.
            found.retain(|&id| self.is_like(self.symbol(id).item, item));
        }
        if found.len() < 2 {
            return found;
        }
        let names = FxHashSet::from_iter(self.inside(item).map(|inner| self.items[inner].name));
        let rank = |id: SymbolId| {
            let (theirs, ours) = (&self.items[self.symbol(id).item], &self.items[item]);
            let by_contents = (self.likeness(id, &names), votes.get(&id).copied());
            (theirs.operation == ours.operation, theirs.name == ours.name, by_contents, theirs.detail == ours.detail)
        };
        let ranked = Vec::from_iter(found.into_iter().map(|id| (rank(id), id)));
        let best = ranked.iter().map(|&(rank, _)| rank).max();
        let mut found = Vec::from_iter(ranked.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, id)| id));
        // Several outermost modules are several runs of the compiler, and only the last goes on.
        let are_outermost = !self.is_named(item) && found.iter().all(|&id| self.symbol(id).parent.is_none());
        if are_outermost || found.iter().all(|&id| self.is_module(self.top(id))) {
            let last_run = found.iter().map(|&id| self.top(id)).max_by_key(|&top| self.symbol(top).item);
            found.retain(|&id| Some(self.top(id)) == last_run);
        }
        found
    }

    /// Of several `candidates`, the only one inside `later`, which is the next named operation to be dumped around a namesake.
    /// The passes inside an operation are dumped just before the pass on it, unless threads mix them with others.
    pub(super) fn only_one_in(&self, later: usize, candidates: &[SymbolId]) -> Option<SymbolId> {
        let [holder] = self.candidates(later)[..] else { return None };
        let mut held = candidates.iter().copied().filter(|&id| self.outward(id).any(|outer| outer == holder));
        held.next().filter(|_| held.next().is_none())
    }

    /// Each named item inside `item` votes for what holds its like.
    fn votes(&self, item: usize) -> FxHashMap<SymbolId, usize> {
        let mut votes: FxHashMap<SymbolId, usize> = FxHashMap::default();
        for inner in self.inside(item).filter(|&inner| self.is_telling(inner)) {
            for &id in self.namesakes(inner) {
                let (theirs, ours) = (&self.items[self.symbol(id).item], &self.items[inner]);
                if let Some(holder) = self.holder(id, inner, item) {
                    *votes.entry(holder).or_default() += if theirs.operation == ours.operation { 2 } else { 1 };
                } else if let Some(parent) = self.symbol(id).parent
                    && theirs.kind == ours.kind
                    && self.items[self.symbol(parent).item].name == self.items[item].name
                    && self.may_be(parent, item)
                {
                    // The pass may have put something around it.
                    votes.entry(parent).or_default();
                }
            }
        }
        votes
    }

    /// The symbol that holds `id` by the same path as the item `outer` holds `inner`.
    fn holder(&self, mut id: SymbolId, mut inner: usize, outer: usize) -> Option<SymbolId> {
        while inner != outer {
            if self.items[self.symbol(id).item].name != self.items[inner].name {
                return None;
            }
            (id, inner) = (self.symbol(id).parent?, self.items[inner].parent(inner)?);
        }
        self.may_be(id, outer).then_some(id)
    }

    /// By its own name and operation, for one that holds others.
    fn may_be(&self, id: SymbolId, item: usize) -> bool {
        let (theirs, ours) = (&self.items[self.symbol(id).item], &self.items[item]);
        // A pass may give a module its name, or take it away.
        let is_same_name = theirs.name == ours.name || theirs.is_named() != ours.is_named();
        let is_other_program = ours.kind == SymbolKind::Program && theirs.detail != ours.detail;
        is_same_name && theirs.operation == ours.operation && !is_other_program
    }

    /// Of `names` and those inside `id`, how many in a thousand are in both.
    fn likeness(&self, id: SymbolId, names: &FxHashSet<Name>) -> usize {
        let inner = self.subtree(id).into_iter().skip(1);
        let own = FxHashSet::from_iter(inner.map(|inner| self.items[self.symbol(inner).item].name));
        let common = own.intersection(names).count();
        1000 * common / (own.len() + names.len() - common).max(1)
    }

    fn is_like(&self, old: usize, new: usize) -> bool {
        let is_leaf = |item: usize| self.inside(item).is_empty();
        self.items[old].operation == self.items[new].operation
            || is_leaf(old) && is_leaf(new) && self.items[old].kind == self.items[new].kind
    }

    /// `id`, and then the symbols around it.
    fn outward(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        successors(Some(id), |&id| self.symbol(id).parent)
    }

    pub(super) fn top(&self, id: SymbolId) -> SymbolId {
        self.outward(id).last().unwrap_or(id)
    }
}
