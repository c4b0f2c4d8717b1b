//! A slice with the direct dependences among its members.

use ir_analyzer_ir::Document;
use rustc_hash::{FxHashMap, FxHashSet};

use super::certainty::ALL;
use super::dependence::{Dependences, Reach};
use super::graph::{Graph, Node, Vertex};
use super::{Direction, Member, Mode, Root, SliceOptions, use_def};
use crate::Dataflow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dependence {
    Value,
    /// The source may do something that the dependent sees, such as write what it reads.
    Effect,
    /// The source decides whether the dependent runs.
    Control,
}

/// Between two places in [`Linked::items`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub source: usize,
    pub dependent: usize,
    pub kind: Dependence,
}

#[derive(Debug)]
pub struct Linked {
    /// The root, the slice's operations, and the block arguments that it passes through. Sorted.
    pub items: Vec<Member>,
    /// At most one from each item to each other, sorted. One that only repeats a path may be left out, unless it carries a value.
    pub links: Vec<Link>,
}

/// Links can number the square of the items. So if the items are more than `limit`, this only counts them.
pub fn linked(dataflow: &Dataflow, root: Root, options: &SliceOptions, limit: usize) -> Result<Linked, usize> {
    let document = dataflow.document();
    let sorted = |mut items: Vec<Member>| {
        items.retain(|item| item.operation().is_none() || item.is_listed(document));
        items.push(root.member(document));
        items.sort_unstable();
        items.dedup();
        if items.len() > limit { Err(items.len()) } else { Ok(items) }
    };
    let (items, mut links);
    if options.mode == Mode::UseDef {
        items = sorted(use_def::members(document, root, options))?;
        links = use_def_links(document, &items, options);
    } else {
        let mut dependences = Dependences::around(dataflow, root, options);
        let reach = dependences.reach(root, if options.certain { None } else { ALL });
        items = sorted(reach.vertices.iter().filter_map(|&vertex| reach.graph.owners[vertex as usize]).collect())?;
        links = dependence_links(&reach, &items);
    }
    links.retain(|link| link.source != link.dependent);
    links.sort_unstable();
    links.dedup_by_key(|link| (link.source, link.dependent));
    let links = without_implied_effects(&links, items.len());
    Ok(Linked { links: without_implied_control(&links, items.len()), items })
}

fn use_def_links(document: &Document, items: &[Member], options: &SliceOptions) -> Vec<Link> {
    let mut links = Vec::new();
    for (dependent, &item) in items.iter().enumerate() {
        let body = document.body(item.body());
        let mut link = |source: Member, kind| {
            links.extend(items.binary_search(&source).map(|source| Link { source, dependent, kind }));
        };
        let with_captured = options.direction == Direction::Backward && !options.skip_captured;
        use_def::visit_used(body, item, with_captured, |value| link(Member::defining(body, value), Dependence::Value));
        let Some(op) = item.operation() else { continue };
        let parent = body.parent(op).map(|parent| (body, parent)).or_else(|| body.owner());
        if options.direction == Direction::Forward
            && let Some((body, parent)) = parent
        {
            link(Member::Operation(body.id, parent), Dependence::Control);
        }
    }
    links
}

/// Follows the edges from each item through the vertices that are nobody's.
fn dependence_links(reach: &Reach, items: &[Member]) -> Vec<Link> {
    let place = |vertex| items.binary_search(&reach.graph.owners[vertex as usize]?).ok();
    let places: FxHashMap<Vertex, Option<usize>> = reach.vertices.iter().map(|&at| (at, place(at))).collect();
    let mut edges = reach.calls.crossings().concat();
    edges.extend(&reach.graph.edges);
    edges.retain(|(from, to)| places.contains_key(from) && places.contains_key(to));
    let graph = Graph::new(reach.graph.owners.len(), &edges, Direction::Forward);

    let mut links = Vec::new();
    for (&start, source) in places.iter().filter_map(|(vertex, &place)| Some((vertex, place?))) {
        let is_value = |vertex| matches!(reach.graph.node(vertex).1, Node::Value(_) | Node::Handover(_));
        let mut pending = vec![(start, if is_value(start) { Dependence::Value } else { Dependence::Effect })];
        let mut seen = FxHashSet::default();
        while let Some((vertex, kind)) = pending.pop() {
            for &next in graph.neighbors(vertex) {
                if let Some(dependent) = places[&next] {
                    let kind = match (kind, items[dependent], reach.graph.node(next).1) {
                        // A branch picks the entry of a `phi`.
                        (Dependence::Effect, Member::Argument(..), Node::Handover(_)) => Dependence::Control,
                        (Dependence::Effect, ..) if is_value(next) => Dependence::Value,
                        _ => kind,
                    };
                    links.push(Link { source, dependent, kind });
                } else if seen.insert(next) {
                    let is_block = matches!(reach.graph.node(next).1, Node::Block(_));
                    pending.push((next, if is_block { Dependence::Control } else { kind }));
                }
            }
        }
    }
    links
}

/// Operations with unknown effects all depend on each other. A chain, with one link back if they are in a loop, says as much.
fn without_implied_effects(links: &[Link], item_count: usize) -> Vec<Link> {
    let (mut writers, mut has_link) = (vec![Vec::new(); item_count], vec![vec![false; item_count]; item_count]);
    for link in links {
        has_link[link.source][link.dependent] = true;
        writers[link.dependent].extend((link.kind == Dependence::Effect).then_some(link.source));
    }
    // A link gives way only to shorter links down the text, or longer ones up it, so some path always stays.
    let is_implied = |&Link { source, dependent, .. }: &Link| {
        let is_on_the_way = |via: usize| {
            if source < dependent { source < via && via < dependent } else { source < via || via < dependent }
        };
        writers[dependent].iter().rev().any(|&via| is_on_the_way(via) && has_link[source][via])
    };
    links.iter().filter(|link| link.kind != Dependence::Effect || !is_implied(link)).copied().collect()
}

/// A branch decides all the operations of a block. One that uses an earlier one of those needs no link of its own.
fn without_implied_control(links: &[Link], item_count: usize) -> Vec<Link> {
    let mut inputs = vec![Vec::new(); item_count];
    for link in links.iter().filter(|link| link.kind == Dependence::Value && link.source < link.dependent) {
        inputs[link.dependent].push(link.source);
    }
    let has_link = |ends| links.binary_search_by_key(&ends, |link| (link.source, link.dependent)).is_ok();
    let is_implied = |link: &Link| inputs[link.dependent].iter().any(|&input| has_link((link.source, input)));
    links.iter().filter(|link| link.kind != Dependence::Control || !is_implied(link)).copied().collect()
}
