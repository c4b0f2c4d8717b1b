//! Most passes keep most operations in their order. The pairs that do cut both versions into gaps that answer to each other.

use rustc_hash::FxHashSet;

use super::pairs::Pairs;
use crate::history::version::{NodeId, Version};

/// What two operations in the same gap need to become a pair.
const GAP_SCORE: i32 = 4;
/// A longer gap is aligned this many operations at a time.
const WINDOW: usize = 96;

/// The longest run of pairs that are in the same order in both versions. It starts with the function itself.
pub(super) struct Anchors(Vec<(NodeId, NodeId)>);

/// What lies strictly between two anchors. `None` is the end of the function.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub before: (NodeId, NodeId),
    pub after: Option<(NodeId, NodeId)>,
}

impl Anchors {
    pub fn of(pairs: &Pairs) -> Anchors {
        // Constants gather at the top, wherever they were.
        let placed = pairs.new.ids().filter(|&new| !pairs.new[new].form.is_constant);
        let all: Vec<(NodeId, NodeId)> = placed.filter_map(|new| Some((pairs.old_of(new)?, new))).collect();
        // A Fenwick tree over the old order, of the heaviest run that ends there.
        let mut best: Vec<(u32, Option<usize>)> = vec![(0, None); pairs.old.len() + 1];
        let heaviest_before = |best: &[(u32, Option<usize>)], end: usize| {
            let slots = std::iter::successors(Some(end), |&slot| (slot > 0).then(|| slot & (slot - 1)));
            slots.map(|slot| best[slot]).max().unwrap_or_default()
        };
        let mut previous = Vec::with_capacity(all.len());
        for (index, &(old, _)) in all.iter().enumerate() {
            let (weight, before) = heaviest_before(&best, old.as_u32() as usize);
            previous.push(before);
            // When an operation passes a loop or a jump, it is the operation that has moved.
            let is_frame = pairs.old[old].form.is_terminator || pairs.old[old].last != old;
            let (run, mut slot) = ((weight + if is_frame { 3 } else { 1 }, Some(index)), old.as_u32() as usize + 1);
            while slot < best.len() {
                best[slot] = best[slot].max(run);
                slot += slot & slot.wrapping_neg();
            }
        }
        let (_, last) = heaviest_before(&best, pairs.old.len());
        let mut run: Vec<_> = std::iter::successors(last, |&index| previous[index]).map(|index| all[index]).collect();
        run.reverse();
        Anchors(run)
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        self.0.iter().enumerate().map(|(index, &before)| Gap { before, after: self.0.get(index + 1).copied() })
    }

    pub fn keep_in_order(&self, old: NodeId, new: NodeId) -> bool {
        self.0.partition_point(|anchor| anchor.0 < old) == self.0.partition_point(|anchor| anchor.1 < new)
    }
}

impl Gap {
    pub fn olds(self, old: &Version) -> impl Iterator<Item = NodeId> + use<> {
        between(old, self.before.0, self.after.map(|after| after.0))
    }

    pub fn news(self, new: &Version) -> impl Iterator<Item = NodeId> + use<> {
        between(new, self.before.1, self.after.map(|after| after.1))
    }
}

fn between(version: &Version, before: NodeId, after: Option<NodeId>) -> impl Iterator<Item = NodeId> + use<> {
    (before.as_u32() + 1..after.map_or(version.len() as u32, NodeId::as_u32)).map(NodeId::from_u32)
}

pub(super) fn pair_in_gaps(pairs: &mut Pairs) {
    Anchors::of(pairs).gaps().for_each(|gap| pair_in_gap(pairs, gap));
    pairs.grow();
}

/// Code that a pass moves into other functions leaves its gap, but keeps its order.
pub(super) fn pair_across_gaps(pairs: &mut Pairs) {
    pair_in_gap(pairs, Gap { before: (NodeId::ROOT, NodeId::ROOT), after: None });
    pairs.grow();
}

fn pair_in_gap(pairs: &mut Pairs, gap: Gap) {
    let (old, new) = (pairs.old, pairs.new);
    let mut olds: Vec<NodeId> = gap.olds(old).filter(|&id| pairs.new_of(id).is_none()).collect();
    let mut news: Vec<NodeId> = gap.news(new).filter(|&id| pairs.old_of(id).is_none()).collect();
    keep_shared_names(&mut olds, old, &news, new);
    keep_shared_names(&mut news, new, &olds, old);
    pair_in_order(pairs, &olds, &news);
}

fn keep_shared_names(own: &mut Vec<NodeId>, version: &Version, others: &[NodeId], other_version: &Version) {
    let names: FxHashSet<u64> = others.iter().map(|&id| other_version[id].form.name_hash).collect();
    own.retain(|&id| names.contains(&version[id].form.name_hash));
}

fn pair_in_order(pairs: &mut Pairs, mut olds: &[NodeId], mut news: &[NodeId]) {
    while !olds.is_empty() && !news.is_empty() {
        let is_whole = olds.len() * news.len() <= 4 * WINDOW * WINDOW;
        let size = if is_whole { usize::MAX } else { WINDOW };
        let mut found = align(pairs, &olds[..olds.len().min(size)], &news[..news.len().min(size)]);
        if !is_whole {
            // The far half of a window is decided without what follows it.
            found.truncate(found.len().div_ceil(2));
        }
        found.iter().for_each(|&(old, new)| pairs.add(olds[old], news[new]));
        let (old_count, new_count) = match found.last() {
            _ if is_whole => return,
            Some(&(old, new)) => (old + 1, new + 1),
            None if olds.len() > news.len() => (WINDOW / 2, 0),
            None => (0, WINDOW / 2),
        };
        (olds, news) = (&olds[old_count..], &news[new_count..]);
    }
}

/// The places of the pairs, in order, whose scores have the highest sum. Of equal choices it takes the first.
fn align(pairs: &Pairs, olds: &[NodeId], news: &[NodeId]) -> Vec<(usize, usize)> {
    let score = |old: usize, new: usize| pairs.score(olds[old], news[new]).filter(|&score| score >= GAP_SCORE);
    let cell = |old: usize, new: usize| old * (news.len() + 1) + new;
    let mut rest = vec![0; cell(olds.len(), news.len()) + 1];
    for old in (0..olds.len()).rev() {
        for new in (0..news.len()).rev() {
            let paired = score(old, new).map_or(0, |score| score + rest[cell(old + 1, new + 1)]);
            rest[cell(old, new)] = paired.max(rest[cell(old + 1, new)]).max(rest[cell(old, new + 1)]);
        }
    }
    let (mut found, mut old, mut new) = (Vec::new(), 0, 0);
    while old < olds.len() && new < news.len() {
        let total = rest[cell(old, new)];
        if score(old, new).is_some_and(|score| score + rest[cell(old + 1, new + 1)] == total) {
            found.push((old, new));
            (old, new) = (old + 1, new + 1);
        } else if rest[cell(old + 1, new)] == total {
            old += 1;
        } else {
            new += 1;
        }
    }
    found
}
