//! A slice with the direct dependences among its members.

use ir_analyzer_ir::{BodyId, Document, Operation, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::certainty::ALL;
use super::dependence::{Dependences, Reach};
use super::graph::{Graph, Node, Owner, Vertex};
use super::{Direction, Mode, Root, SliceOptions, use_def};
use crate::Dataflow;

/// What a link can join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LinkEnd {
    Argument(BodyId, Value),
    Operation(BodyId, Operation),
}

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
    pub items: Vec<LinkEnd>,
    /// At most one from each item to each other, sorted. One that only repeats a path may be left out, unless it carries a value.
    pub links: Vec<Link>,
}

/// Links can number the square of the items. So if the items are more than `limit`, this only counts them.
pub fn linked(dataflow: &Dataflow, root: Root, options: &SliceOptions, limit: usize) -> Result<Linked, usize> {
    let document = dataflow.document();
    let sorted = |mut items: Vec<LinkEnd>| {
        items.push(LinkEnd::of_root(document, root));
        items.sort_unstable();
        items.dedup();
        if items.len() > limit { Err(items.len()) } else { Ok(items) }
    };
    let (items, mut links);
    if options.mode == Mode::UseDef {
        let members = use_def::members(document, root, options).into_iter();
        items = sorted(members.map(|(body, op)| LinkEnd::Operation(body, op)).collect())?;
        links = use_def_links(document, &items, options);
    } else {
        let mut dependences = Dependences::around(dataflow, root, options);
        let reach = dependences.reach(root, if options.certain { None } else { ALL });
        items = sorted(reach.vertices.iter().filter_map(|&vertex| item_at(&reach, vertex)).collect())?;
        links = dependence_links(&reach, &items);
    }
    links.retain(|link| link.source != link.dependent);
    links.sort_unstable();
    links.dedup_by_key(|link| (link.source, link.dependent));
    let links = without_implied_effects(&links, items.len());
    Ok(Linked { links: without_implied_control(&links, items.len()), items })
}

impl LinkEnd {
    pub fn of_root(document: &Document, root: Root) -> LinkEnd {
        match root {
            Root::Value(body, value) => LinkEnd::defining(document, body, value),
            Root::Operation(body, op) => LinkEnd::Operation(body, op),
        }
    }

    fn defining(document: &Document, body: BodyId, value: Value) -> LinkEnd {
        let op = document.body(body).defining_operation(value);
        op.map_or(LinkEnd::Argument(body, value), |op| LinkEnd::Operation(body, op))
    }
}

fn use_def_links(document: &Document, items: &[LinkEnd], options: &SliceOptions) -> Vec<Link> {
    let mut links = Vec::new();
    for (dependent, &item) in items.iter().enumerate() {
        let LinkEnd::Operation(id, op) = item else { continue };
        let body = document.body(id);
        let mut link = |source: LinkEnd, kind| {
            links.extend(items.binary_search(&source).map(|source| Link { source, dependent, kind }));
        };
        let uses = |value| link(LinkEnd::defining(document, id, value), Dependence::Value);
        if options.direction == Direction::Backward && !options.skip_captured {
            use_def::inputs(body, op).for_each(uses);
        } else {
            use_def::operands(body, op).for_each(uses);
        }
        let parent = body.parent(op).map(|parent| (body, parent)).or_else(|| body.owner());
        if options.direction == Direction::Forward
            && let Some((body, parent)) = parent
        {
            link(LinkEnd::Operation(body.id, parent), Dependence::Control);
        }
    }
    links
}

fn item_at(reach: &Reach, vertex: Vertex) -> Option<LinkEnd> {
    match (reach.graph.owners[vertex as usize], reach.graph.node(vertex)) {
        (Owner::Operation(body, op), _) => Some(LinkEnd::Operation(body, op)),
        (_, (body, Node::Value(value))) => Some(LinkEnd::Argument(body, value)),
        _ => None,
    }
}

/// Follows the edges from each item through the vertices that are nobody's.
fn dependence_links(reach: &Reach, items: &[LinkEnd]) -> Vec<Link> {
    let place = |vertex| items.binary_search(&item_at(reach, vertex)?).ok();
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
                    let gives_value = kind == Dependence::Effect && is_value(next);
                    links.push(Link { source, dependent, kind: if gives_value { Dependence::Value } else { kind } });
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
