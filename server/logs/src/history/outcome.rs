//! Says what a pass did, from an operation's counterparts before and after it.

use std::collections::BTreeMap;

use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::{Attr, Type};

use super::Event;
use super::matching::{Matching, Relation};
use super::version::{Input, NodeId, Source, Statement, Version, bare_text};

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
        let kept = |&old: &NodeId| matching.survivor(old).filter(|new| news.binary_search(new).is_ok());
        let is_kept = |&new: &NodeId| {
            matching.origin(new).is_some_and(|it| it.relation == Relation::Same && olds.binary_search(&it.old).is_ok())
        };
        let lost: Vec<NodeId> = olds.iter().filter(|old| kept(old).is_none()).copied().collect();
        let gained: Vec<NodeId> = news.iter().filter(|new| !is_kept(new)).copied().collect();
        let pairs: Vec<(NodeId, NodeId)> = olds.iter().filter_map(|old| Some((*old, kept(old)?))).collect();
        let mut changes = Changes { matching, details: Vec::new(), names_operations: olds.len() > 1 };
        let turnover = changes.turnover(&lost, &gained, &pairs);
        pairs.iter().for_each(|&(old, new)| changes.compare(old, new));
        let has_changed = !changes.details.is_empty();
        let moved: Vec<NodeId> =
            pairs.iter().filter(|&&(old, new)| matching.has_moved(old, new)).map(|it| it.1).collect();
        let event = turnover.unwrap_or(match (has_changed, moved.is_empty()) {
            (true, _) => Event::Changed,
            (false, false) => Event::Moved,
            (false, true) => Event::Unchanged,
        });
        let mut details = changes.details;
        details.extend(describe_move(matching, &pairs, &moved));
        let mut seen = std::collections::HashSet::new();
        details.retain(|detail| seen.insert(detail.clone()));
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

struct Changes<'a> {
    matching: &'a Matching<'a>,
    details: Vec<String>,
    /// Whether there are several operations, so that a detail must say which it is about.
    names_operations: bool,
}

impl Changes<'_> {
    /// The event, if operations came or went.
    fn turnover(&mut self, lost: &[NodeId], gained: &[NodeId], pairs: &[(NodeId, NodeId)]) -> Option<Event> {
        let matching = self.matching;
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
        let (event, detail) = match (lost, gained) {
            ([], []) => return None,
            (_, []) if pairs.iter().any(|(_, new)| is_fused(new)) => (Event::Merged, format!("merged with {from}")),
            (_, []) => (Event::Changed, format!("removed {from}")),
            _ if gained.iter().all(|new| is_survivor(new) && is_fused(new)) => {
                (Event::Merged, format!("merged into {to}"))
            }
            _ if lost_are_elsewhere && gained.iter().all(is_copy) => (Event::Copied, format!("copied to {to}")),
            ([], _) => (Event::Changed, format!("added {to}")),
            _ if lost_are_elsewhere && pairs.is_empty() => (Event::Made, format!("made for {from}")),
            _ if gained.iter().all(is_fused) => (Event::Merged, format!("merged {from} into {to}")),
            _ => (Event::Lowered, format!("lowered {from} to {to}{others}")),
        };
        self.details.push(detail);
        Some(event)
    }

    fn compare(&mut self, old: NodeId, new: NodeId) {
        if self.details.len() > 4 * MAX_DETAILS {
            return;
        }
        let (matching, first) = (self.matching, self.details.len());
        let (before, after) = (Described::of(matching.old, old), Described::of(matching.new, new));
        if let Some((a, b)) = before.types.zip(after.types).filter(|(a, b)| a.whole != b.whole) {
            self.details.push(format!("changed type: {} → {}", a.brief, b.brief));
        }
        self.compare_operands(old, new);
        self.compare_attributes(&before.attributes, &after.attributes);
        if self.details.len() == first && before.text.zip(after.text).is_some_and(|(a, b)| a != b) {
            self.details.push("changed its attributes or types".to_owned());
        }
        if self.names_operations {
            let name = &matching.new[new].form.name;
            self.details[first..].iter_mut().for_each(|detail| *detail = format!("{detail} (in {name})"));
        }
    }

    fn compare_operands(&mut self, old: NodeId, new: NodeId) {
        let matching = self.matching;
        let (before, after) = (&matching.old[old].inputs, &matching.new[new].inputs);
        if before.len() != after.len() {
            return self.details.push(format!("changed the number of operands: {} → {}", before.len(), after.len()));
        }
        for (place, (a, b)) in before.iter().zip(after).enumerate() {
            let (from, to) = (|| operand_text(matching.old, old, a), || operand_text(matching.new, new, b));
            let types = operand_type(matching.old, old, a).zip(operand_type(matching.new, new, b));
            if !matching.continues(a.source, b.source) && !(a.source.node().is_none() && from() == to()) {
                let (from, to) = (from(), to());
                let change =
                    if from == to { format!("another value, now called {to}") } else { format!("{from} → {to}") };
                self.details.push(format!("changed operand {place}: {change}"));
            } else if let Some((a, b)) = types.filter(|(a, b)| a.whole != b.whole)
                && !self.details.last().is_some_and(|last| last.ends_with(&format!("{} → {}", a.brief, b.brief)))
            {
                self.details.push(format!("changed type of operand {place}: {} → {}", a.brief, b.brief));
            }
        }
    }

    fn compare_attributes(&mut self, before: &Attributes, after: &Attributes) {
        for (key, old) in before {
            match (old, after.get(key)) {
                (Some(_), None) => self.details.push(format!("removed attribute {key}")),
                (Some(a), Some(Some(b))) if a.whole != b.whole => {
                    self.details.push(format!("changed attribute {key}: {} → {}", a.brief, b.brief));
                }
                _ => {}
            }
        }
        for (key, new) in after.iter().filter(|(key, _)| !before.contains_key(*key)) {
            self.details.extend(new.as_ref().map(|value| match value.brief.as_str() {
                "unit" => format!("added attribute {key}"),
                brief => format!("added attribute {key} = {brief}"),
            }));
        }
    }
}

struct Printed {
    whole: String,
    brief: String,
}

/// A value is `None` if this dump does not tell it.
type Attributes<'a> = BTreeMap<&'a str, Option<Printed>>;

#[derive(Default)]
struct Described<'a> {
    types: Option<Printed>,
    attributes: Attributes<'a>,
    /// Of an operation whose attributes are not known.
    text: Option<String>,
}

impl<'a> Described<'a> {
    fn of(version: &'a Version, id: NodeId) -> Described<'a> {
        let body = version.body(id);
        let op = match version[id].statement {
            Statement::Operation(op) => op,
            Statement::Phi(value) => {
                return Described { types: types(body, &[body[value].ty]), ..Described::default() };
            }
        };
        let (interner, signature, is_read_by_shape) =
            (body.interner(), body.signature(op), version[id].form.is_read_by_shape);
        let printed = |value: Attr| {
            let is_known = !interner.attr_contents(value).unknown;
            is_known.then(|| Printed { whole: interner.print_attr(value), brief: interner.brief_attr(value) })
        };
        let lacks_types = is_read_by_shape && signature.result_types.len() != body.results(op).len();
        Described {
            types: types(body, &signature.result_types).filter(|_| !lacks_types),
            attributes: signature.attributes.iter().map(|&(key, value)| (interner.text(key), printed(value))).collect(),
            text: is_read_by_shape.then(|| bare_text(body, op)),
        }
    }
}

fn types(body: BodyRef, types: &[Type]) -> Option<Printed> {
    let interner = body.interner();
    types.iter().all(|&ty| !interner.type_contents(ty).unknown).then(|| match *types {
        [only] => Printed { whole: interner.print_type(only), brief: interner.brief_type(only) },
        _ => Printed { whole: interner.print_types(types), brief: interner.brief_types(types) },
    })
}

fn operand_type(version: &Version, user: NodeId, input: &Input) -> Option<Printed> {
    let body = version.body(user);
    types(body, &[body[body.used_value(input.operand?)?].ty])
}

fn operand_text(version: &Version, user: NodeId, input: &Input) -> String {
    super::first_line(&version.operand_text(user, input))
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
