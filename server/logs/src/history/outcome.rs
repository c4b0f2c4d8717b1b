//! Says what a pass did, from an operation's counterparts before and after it.

use rustc_hash::FxHashSet;

use super::Event;
use super::differences::{differences, operand_text};
use super::matching::{Matching, Relation};
use super::version::{NodeId, Source, Version};

/// A step says this many things at most, and a list names this many operations.
const MAX_DETAILS: usize = 8;

pub(super) struct Outcome {
    pub event: Event,
    pub details: Vec<String>,
    /// What the users of a vanished operation take in its place.
    pub replacement: Option<NodeId>,
}

impl Outcome {
    pub fn plain(event: Event) -> Outcome {
        Outcome { event, details: Vec::new(), replacement: None }
    }

    /// Both lists are sorted.
    pub fn of(matching: &Matching, olds: &[NodeId], news: &[NodeId]) -> Outcome {
        if olds.is_empty() {
            return Outcome::plain(if news.is_empty() { Event::Unchanged } else { Event::Made });
        }
        if news.is_empty() {
            return Outcome::of_removal(matching, olds);
        }
        // What becomes of the constants that a lowering made would drown what becomes of the rest.
        let (olds, news) = match (without_constants(matching.old, olds), without_constants(matching.new, news)) {
            (olds, news) if !olds.is_empty() && !news.is_empty() => (olds, news),
            _ => (olds.to_vec(), news.to_vec()),
        };
        let kept = |&old: &NodeId| matching.survivor(old).filter(|new| news.binary_search(new).is_ok());
        let is_kept = |&new: &NodeId| {
            matching.origin(new).is_some_and(|it| it.relation == Relation::Same && olds.binary_search(&it.old).is_ok())
        };
        let lost: Vec<NodeId> = olds.iter().filter(|old| kept(old).is_none()).copied().collect();
        let gained: Vec<NodeId> = news.iter().filter(|new| !is_kept(new)).copied().collect();
        let pairs: Vec<(NodeId, NodeId)> = olds.iter().filter_map(|old| Some((*old, kept(old)?))).collect();
        let (turnover, words) = turnover(matching, &lost, &gained, &pairs).unzip();
        let (mut details, mut seen) = (Vec::from_iter(words), FxHashSet::default());
        for &(old, new) in &pairs {
            let which = if olds.len() > 1 { format!(" (in {})", matching.new[new].form.name) } else { String::new() };
            let found = differences(matching, old, new).into_iter().map(|difference| difference + &which);
            details.extend(found.filter(|detail| seen.insert(detail.clone())));
        }
        let has_changed = !details.is_empty();
        let moved: Vec<NodeId> =
            pairs.iter().filter(|&&(old, new)| matching.has_moved(old, new)).map(|it| it.1).collect();
        let event = turnover.unwrap_or(match (has_changed, moved.is_empty()) {
            (true, _) => Event::Changed,
            (false, false) => Event::Moved,
            (false, true) => Event::Unchanged,
        });
        details.extend(describe_move(matching, &pairs, &moved));
        if details.len() > MAX_DETAILS {
            let more = details.split_off(MAX_DETAILS - 1).len();
            details.push(format!("and {more} more"));
        }
        Outcome { event, details, replacement: None }
    }

    fn of_removal(matching: &Matching, olds: &[NodeId]) -> Outcome {
        let replaced = olds.iter().rev().find_map(|&old| Some((old, matching.replacement(old)?)));
        let Some((old, taken)) = replaced else { return Outcome::plain(Event::Removed) };
        let replacement = if let Source::Result(node, _) = taken.input.source { Some(node) } else { None };
        let twin = replacement.and_then(|new| matching.origin(new)).filter(|origin| origin.relation == Relation::Same);
        let is_equal = twin.is_some_and(|twin| matching.old[twin.old].keys.exact == matching.old[old].keys.exact);
        let name = operand_text(matching.new, taken.user, &taken.input);
        let (event, detail) = if is_equal {
            (Event::Merged, format!("merged into {name}"))
        } else {
            (Event::Replaced, format!("replaced by {name}"))
        };
        Outcome { event, details: vec![detail], replacement }
    }
}

/// The event and its words, if operations came or went.
fn turnover(
    matching: &Matching,
    lost: &[NodeId],
    gained: &[NodeId],
    pairs: &[(NodeId, NodeId)],
) -> Option<(Event, String)> {
    let (from, to) = (names(matching.old, lost), names(matching.new, gained));
    let is_copy = |&new: &NodeId| {
        let origin = matching.origin(new).map(|origin| origin.old);
        origin.is_some_and(|old| matching.old[old].form.label() == matching.new[new].form.label())
    };
    let is_survivor = |&new: &NodeId| matching.origin(new).is_some_and(|it| it.relation == Relation::Same);
    let is_fused = |&new: &NodeId| matching.bearers().sources(matching.new[new].location.as_ref()).len() > 1;
    let lost_are_elsewhere = lost.iter().all(|&old| matching.survivor(old).is_some());
    // Going back from one part of a lowering does not follow the others.
    let has_lost_origin = |new: NodeId| matching.origin(new).is_some_and(|it| lost.binary_search(&it.old).is_ok());
    let is_other_part = |new: NodeId| has_lost_origin(new) && gained.binary_search(&new).is_err();
    let is_partial =
        !lost.is_empty() && matching.new.ids().any(|new| is_other_part(new) && !matching.new[new].form.is_constant);
    let others = if is_partial { ", among others" } else { "" };
    Some(match (lost, gained) {
        ([], []) => return None,
        (_, []) if pairs.iter().any(|(_, new)| is_fused(new)) => (Event::Merged, format!("merged with {from}")),
        (_, []) => (Event::Changed, format!("removed {from}")),
        _ if gained.iter().all(|new| is_survivor(new) && is_fused(new)) => (Event::Merged, format!("merged into {to}")),
        _ if lost_are_elsewhere && gained.iter().all(is_copy) => (Event::Copied, format!("copied to {to}")),
        ([], _) => (Event::Changed, format!("added {to}")),
        _ if lost_are_elsewhere && pairs.is_empty() => (Event::Made, format!("made for {from}")),
        _ if gained.iter().all(is_fused) => (Event::Merged, format!("merged {from} into {to}")),
        _ => (Event::Lowered, format!("lowered {from} to {to}{others}")),
    })
}

fn without_constants(version: &Version, ids: &[NodeId]) -> Vec<NodeId> {
    ids.iter().filter(|&&id| !version[id].form.is_constant).copied().collect()
}

fn describe_move(matching: &Matching, pairs: &[(NodeId, NodeId)], moved: &[NodeId]) -> Option<String> {
    let &(old, new) = pairs.iter().find(|pair| moved.first() == Some(&pair.1))?;
    let (from, to) = (matching.old[old].parent, matching.new[new].parent);
    let way = match matching.survivor(from) {
        Some(from) if from == to => None,
        Some(from) if matching.new.encloses(from, to) => Some(format!("into {}", matching.new[to].form.name)),
        _ if from == NodeId::ROOT => None,
        _ => Some(format!("out of {}", matching.old[from].form.name)),
    };
    let verb = Some("moved".to_owned());
    let which = (pairs.len() > 1).then(|| names(matching.new, moved));
    let words: Vec<String> = [verb, which, way.filter(|_| moved.len() == 1)].into_iter().flatten().collect();
    Some(words.join(" "))
}

/// Such as `2 scf.for, memref.store`.
fn names(version: &Version, ids: &[NodeId]) -> String {
    let (mut counts, mut has_more) = (Vec::<(&str, usize)>::new(), false);
    for name in ids.iter().map(|&id| version[id].form.name.as_str()) {
        match counts.iter().position(|&(known, _)| known == name) {
            Some(place) => counts[place].1 += 1,
            None if counts.len() < MAX_DETAILS => counts.push((name, 1)),
            None => has_more = true,
        }
    }
    let counted = |&(name, count): &(&str, usize)| if count == 1 { name.to_owned() } else { format!("{count} {name}") };
    let listed: Vec<String> = counts.iter().map(counted).chain(has_more.then(|| "…".to_owned())).collect();
    listed.join(", ")
}
