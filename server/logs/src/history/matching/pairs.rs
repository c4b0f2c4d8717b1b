//! The operations that are in both versions, and how one pair leads to its neighbours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Bearers;
use super::similarity::NEIGHBOUR_SCORE;
use crate::history::version::{Input, NodeId, Source, Version};

/// More users of one value that are alike than this are left to be paired by their order.
const MAX_RIVALS: usize = 8;

pub(super) struct Pairs<'a> {
    pub old: &'a Version,
    pub new: &'a Version,
    pub bearers: Bearers,
    new_of: SecondaryMap<NodeId, Option<NodeId>>,
    old_of: SecondaryMap<NodeId, Option<NodeId>>,
    /// Those whose neighbours have not been looked at.
    fresh: Vec<(NodeId, NodeId)>,
}

/// An operand of a new node.
#[derive(Clone, Copy)]
pub(in crate::history) struct Taken {
    pub user: NodeId,
    pub input: Input,
}

/// The best first, and of equals the first in the text.
type Candidates = BinaryHeap<(i32, Reverse<(NodeId, NodeId)>)>;

impl<'a> Pairs<'a> {
    pub fn new(old: &'a Version, new: &'a Version) -> Pairs<'a> {
        let (new_of, old_of) = (SecondaryMap::new(), SecondaryMap::new());
        let mut pairs = Pairs { old, new, bearers: Bearers::new(old, new), new_of, old_of, fresh: Vec::new() };
        pairs.add(NodeId::ROOT, NodeId::ROOT);
        pairs
    }

    pub fn new_of(&self, old: NodeId) -> Option<NodeId> {
        self.new_of[old]
    }

    pub fn old_of(&self, new: NodeId) -> Option<NodeId> {
        self.old_of[new]
    }

    pub fn add(&mut self, old: NodeId, new: NodeId) {
        (self.new_of[old], self.old_of[new]) = (Some(new), Some(old));
        self.fresh.push((old, new));
    }

    pub fn locations_allow(&self, old: NodeId, new: NodeId) -> bool {
        self.bearers.allow(self.old[old].location.as_ref(), self.new[new].location.as_ref())
    }

    pub fn are_equal_constants(&self, old: Source, new: Source) -> bool {
        let (Source::Result(old, _), Source::Result(new, _)) = (old, new) else { return false };
        let (old, new) = (&self.old[old].form, &self.new[new].form);
        old.is_constant && new.is_constant && old.attribute_values == new.attribute_values
    }

    /// Pairs the neighbours of the newest pairs, and theirs in turn, as long as they are alike.
    pub fn grow(&mut self) {
        let mut candidates = Candidates::new();
        loop {
            while let Some((old, new)) = self.fresh.pop() {
                self.offer_neighbours(old, new, &mut candidates);
            }
            let Some((offered, Reverse((old, new)))) = candidates.pop() else { return };
            match self.score(old, new) {
                Some(score) if score >= offered => self.add(old, new),
                _ => self.offer(old, new, &mut candidates),
            }
        }
    }

    fn offer(&self, old: NodeId, new: NodeId, candidates: &mut Candidates) {
        let score = self.score(old, new).filter(|&score| score >= NEIGHBOUR_SCORE);
        candidates.extend(score.map(|score| (score, Reverse((old, new)))));
    }

    fn offer_neighbours(&self, old: NodeId, new: NodeId, candidates: &mut Candidates) {
        let (before, after) = (&self.old[old], &self.new[new]);
        for (a, b) in before.inputs.iter().zip(&after.inputs) {
            for (a, b) in [(a.source, b.source), (a.far_source, b.far_source)] {
                a.node().zip(b.node()).into_iter().for_each(|(a, b)| self.offer(a, b, candidates));
            }
        }
        self.offer(before.parent, after.parent, candidates);
        if let Some((a, b)) = self.old.last_child(old).zip(self.new.last_child(new)) {
            self.offer(a, b, candidates);
        }
        before.successors.iter().zip(&after.successors).for_each(|(&a, &b)| self.offer(a, b, candidates));
        if !before.form.is_constant {
            self.offer(before.block_end, after.block_end, candidates);
            self.offer_users(old, new, candidates);
        }
    }

    fn offer_users(&self, old: NodeId, new: NodeId, candidates: &mut Candidates) {
        let mut by_name: FxHashMap<u64, [SmallVec<[NodeId; 2]>; 2]> = FxHashMap::default();
        for (side, version, id, partners) in [(0, self.old, old, &self.new_of), (1, self.new, new, &self.old_of)] {
            for &user in version[id].users.iter().chain(&version[id].far_users).filter(|&&it| partners[it].is_none()) {
                by_name.entry(version[user].form.name_hash).or_default()[side].push(user);
            }
        }
        let are_few = |rivals: &&[SmallVec<[NodeId; 2]>; 2]| rivals.iter().all(|side| side.len() <= MAX_RIVALS);
        for [olds, news] in by_name.values().filter(are_few) {
            for &old in olds {
                let Some(new) = clearly_best(news, |new| self.score(old, new)) else { continue };
                if clearly_best(olds, |old| self.score(old, new)) == Some(old) {
                    self.offer(old, new, candidates);
                }
            }
        }
    }

    /// What the surviving users of the old node `id` have where they had its result.
    pub fn taken_in_place_of(&self, id: NodeId) -> impl Iterator<Item = Taken> {
        let users = self.old[id].users.iter().filter_map(|&user| Some((&self.old[user].inputs, self.new_of(user)?)));
        users.filter(|&(before, user)| before.len() == self.new[user].inputs.len()).flat_map(move |(before, user)| {
            let operands = before.iter().zip(&self.new[user].inputs);
            let own = operands.filter(move |(old, _)| matches!(old.source, Source::Result(it, _) if it == id));
            own.map(move |(_, &input)| Taken { user, input })
        })
    }

    /// Of equal operations that a pass merges, the first is the one that stays.
    pub fn prefer_first_twins(&mut self) {
        // Users come first, since they show what took the place of their operands.
        for twin in self.old.ids().rev() {
            if self.new_of(twin).is_some() {
                continue;
            }
            let survivor = self.taken_in_place_of(twin).find_map(|taken| {
                let new = taken.input.source.node()?;
                let old = self.old_of(new)?;
                (twin < old && self.old[old].keys.exact == self.old[twin].keys.exact).then_some((old, new))
            });
            if let Some((old, new)) = survivor.filter(|&(_, new)| self.locations_allow(twin, new)) {
                self.hand_over(old, twin, new);
            }
        }
    }

    /// Pairs `new` and all in it with `twin` in the place of `old`.
    fn hand_over(&mut self, old: NodeId, twin: NodeId, new: NodeId) {
        let within = |id: NodeId| (id.as_u32()..=self.old[id].last.as_u32()).map(NodeId::from_u32);
        for (from, to) in within(old).zip(within(twin)) {
            let held = self.new_of[from].filter(|&it| it == new || self.new.encloses(new, it));
            if let Some(held) = held.filter(|_| self.new_of[to].is_none()) {
                self.new_of[from] = None;
                (self.new_of[to], self.old_of[held]) = (Some(held), Some(to));
            }
        }
    }
}

/// `None` if two share the best score.
fn clearly_best(rivals: &[NodeId], score: impl Fn(NodeId) -> Option<i32>) -> Option<NodeId> {
    let scored: SmallVec<[(i32, NodeId); MAX_RIVALS]> =
        rivals.iter().filter_map(|&id| Some((score(id)?, id))).collect();
    let &(best, id) = scored.iter().max()?;
    scored.iter().all(|&(score, other)| score < best || other == id).then_some(id)
}
