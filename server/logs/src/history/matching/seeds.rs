//! Pairs operations by keys that only one of each version has.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pairs::Pairs;
use super::similarity::NEIGHBOUR_SCORE;
use crate::history::version::{Node, NodeId, Version, hash};

type Key = fn(&Node) -> Option<u64>;
/// The old ones and the new ones.
type Class = [SmallVec<[NodeId; 1]>; 2];

/// The most telling first. Each group is tried in full before its pairs lead to their neighbours.
const KEYS: &[&[Key]] = &[
    &[
        |node| Some(hash((node.location.as_ref()?, node.keys.exact))),
        |node| Some(hash((node.lasting_name?, node.form.name_hash))),
        |node| Some(node.keys.exact),
        |node| Some(hash((node.location.as_ref()?, node.form.label()))),
    ],
    &[|node| Some(hash((node.location.as_ref()?, node.form.name_hash)))],
    &[|node| node.computes.then_some(node.keys.essence)],
];

pub(super) fn pair_by_keys(pairs: &mut Pairs) {
    // An excerpt lacks what the other keys rest on, but has the names that its function gives.
    if pairs.old.is_excerpt || pairs.new.is_excerpt {
        pair_unique(pairs, |version, id| Some(version.spelling(id)));
    }
    for group in KEYS {
        group.iter().for_each(|key| pair_unique(pairs, |version, id| key(&version[id])));
        pairs.grow();
    }
}

fn pair_unique(pairs: &mut Pairs, key: impl Fn(&Version, NodeId) -> Option<u64>) {
    for [olds, news] in classes(pairs, key) {
        if let (&[old], &[new]) = (&olds[..], &news[..]) {
            pair_if(pairs, old, new, i32::MIN);
        }
    }
}

/// For those that have moved, and have no neighbour that tells them apart.
pub(super) fn pair_leftovers(pairs: &mut Pairs) {
    let keys: [Key; 2] = [|node| Some(node.keys.exact), |node| Some(hash((node.form.label(), node.symbols)))];
    for key in keys {
        for [olds, news] in classes(pairs, |version, id| key(&version[id])) {
            olds.iter().zip(&news).for_each(|(&old, &new)| pair_if(pairs, old, new, NEIGHBOUR_SCORE + 1));
        }
        pairs.grow();
    }
}

fn pair_if(pairs: &mut Pairs, old: NodeId, new: NodeId, least_score: i32) {
    if pairs.score(old, new).is_some_and(|score| score >= least_score) {
        pairs.add(old, new);
    }
}

/// The unpaired nodes by their key, in the order of the old text.
fn classes(pairs: &Pairs, key: impl Fn(&Version, NodeId) -> Option<u64>) -> Vec<Class> {
    let (mut places, mut classes) = (FxHashMap::<u64, usize>::default(), Vec::<Class>::new());
    for old in pairs.old.ids().filter(|&old| pairs.new_of(old).is_none()) {
        let Some(key) = key(pairs.old, old) else { continue };
        let place = *places.entry(key).or_insert(classes.len());
        classes.resize_with(classes.len().max(place + 1), Class::default);
        classes[place][0].push(old);
    }
    for new in pairs.new.ids().filter(|&new| pairs.old_of(new).is_none()) {
        if let Some(&place) = key(pairs.new, new).and_then(|key| places.get(&key)) {
            classes[place][1].push(new);
        }
    }
    classes
}
