//! How an operation that survives a pass differs from what it was: in its types, operands, successors and attributes.

use std::collections::BTreeMap;

use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::{Attr, Type};

use super::matching::{Matching, Relation};
use super::version::{Input, NodeId, Source, Statement, Version, bare_text};

/// A longer type or attribute is cut.
const MAX_SHOWN_BYTES: usize = 80;
/// How much is kept on each side of the part that differs.
const CONTEXT_BYTES: usize = 20;

pub(super) fn differences(matching: &Matching, old: NodeId, new: NodeId) -> Vec<String> {
    let mut found = Differences { matching, details: Vec::new() };
    let (before, after) = (Described::of(matching.old, old), Described::of(matching.new, new));
    if let Some((a, b)) = before.types.zip(after.types).filter(|(a, b)| a != b) {
        found.details.push(format!("changed type: {}", a.change_to(&b)));
    }
    found.compare_operands(old, new);
    found.compare_successors(old, new);
    found.compare_attributes(&before.attributes, &after.attributes);
    if found.details.is_empty() && before.text.zip(after.text).is_some_and(|(a, b)| a != b) {
        found.details.push("changed its attributes or types".to_owned());
    }
    found.details
}

struct Differences<'a> {
    matching: &'a Matching<'a>,
    details: Vec<String>,
}

impl Differences<'_> {
    fn compare_operands(&mut self, old: NodeId, new: NodeId) {
        let matching = self.matching;
        let (before, after) = (&matching.old[old].inputs, &matching.new[new].inputs);
        if before.len() != after.len() {
            return self.details.push(format!("changed the number of operands: {} → {}", before.len(), after.len()));
        }
        for (place, (a, b)) in before.iter().zip(after).enumerate() {
            let (from, to) = (|| operand_text(matching.old, old, a), || operand_text(matching.new, new, b));
            let types = operand_type(matching.old, old, a).zip(operand_type(matching.new, new, b));
            let is_same_literal = a.source.node().is_none() && from() == to();
            // Once a block has more or fewer arguments, their places do not tell which is which.
            let counts = argument_count(matching.old, old, a).zip(argument_count(matching.new, new, b));
            let may_be_shifted = counts.is_some_and(|(before, after)| before != after)
                && a.source.node().and_then(|opener| matching.survivor(opener)) == b.source.node();
            // A block is known by the first jump to it, which a pass may well take away.
            let may_be_same_block = is_passed_by_jump(matching.old, a) && is_passed_by_jump(matching.new, b);
            if !matching.continues(a.source, b.source) && !is_same_literal && !may_be_shifted && !may_be_same_block {
                let (from, to) = (from(), to());
                let change =
                    if from == to { format!("another value, now called {to}") } else { format!("{from} → {to}") };
                self.details.push(format!("changed operand {place}: {change}"));
            } else if let Some((a, b)) = types.filter(|(a, b)| a != b)
                && !self.details.last().is_some_and(|last| last.ends_with(&a.change_to(&b)))
            {
                self.details.push(format!("changed type of operand {place}: {}", a.change_to(&b)));
            }
        }
    }

    /// A block is known by its last operation, so one that got another is not compared.
    fn compare_successors(&mut self, old: NodeId, new: NodeId) {
        let matching = self.matching;
        let (before, after) = (&matching.old[old].successors, &matching.new[new].successors);
        if matching.old.is_excerpt || matching.new.is_excerpt || before.len() != after.len() {
            return;
        }
        let is_old = |new: NodeId| matching.origin(new).is_some_and(|origin| origin.relation == Relation::Same);
        let differs = |(&a, &b): (&NodeId, &NodeId)| matching.survivor(a).is_some_and(|it| it != b) && is_old(b);
        if before.iter().zip(after).any(differs) {
            self.details.push("changed where it jumps".to_owned());
        }
    }

    fn compare_attributes(&mut self, before: &Attributes, after: &Attributes) {
        for (key, old) in before {
            match (old, after.get(key)) {
                (Some(_), None) => self.details.push(format!("removed attribute {key}")),
                (Some(a), Some(Some(b))) if a != b => {
                    self.details.push(format!("changed attribute {key}: {}", a.change_to(b)));
                }
                _ => {}
            }
        }
        for (key, new) in after.iter().filter(|(key, _)| !before.contains_key(*key)) {
            self.details.extend(new.as_ref().map(|value| match value.0.as_str() {
                "unit" => format!("added attribute {key}"),
                value => format!("added attribute {key} = {}", excerpt(value, 0, 0)),
            }));
        }
    }
}

/// A type or an attribute.
#[derive(PartialEq, Eq)]
struct Printed(String);

impl Printed {
    /// Of long ones, it shows only the part that differs.
    fn change_to(&self, new: &Printed) -> String {
        let (old, new) = (self.0.as_str(), new.0.as_str());
        let is_long = old.len().max(new.len()) > MAX_SHOWN_BYTES;
        let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let end = old.bytes().skip(start).rev().zip(new.bytes().skip(start).rev()).take_while(|(a, b)| a == b).count();
        let [start, end] = [start, end].map(|shared| if is_long { shared.saturating_sub(CONTEXT_BYTES) } else { 0 });
        format!("{} → {}", excerpt(old, start, end), excerpt(new, start, end))
    }
}

/// `text` without so many bytes at its start and at its end, and cut if it is still long.
fn excerpt(text: &str, start: usize, end: usize) -> String {
    let start = text.floor_char_boundary(start);
    let end = text.floor_char_boundary((text.len() - end).min(start + MAX_SHOWN_BYTES));
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &text[start..end], mark(end < text.len()))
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
            is_known.then(|| Printed(interner.print_attr(value)))
        };
        let attributes = signature.attributes.iter().map(|&(key, value)| (interner.text(key), value));
        // These only count operands and results.
        let attributes = attributes.filter(|(key, _)| !key.ends_with("SegmentSizes"));
        let lacks_types = is_read_by_shape && signature.result_types.len() != body.results(op).len();
        Described {
            types: types(body, &signature.result_types).filter(|_| !lacks_types),
            attributes: attributes.map(|(key, value)| (key, printed(value))).collect(),
            text: is_read_by_shape.then(|| bare_text(body, op)),
        }
    }
}

fn types(body: BodyRef, types: &[Type]) -> Option<Printed> {
    let interner = body.interner();
    types.iter().all(|&ty| !interner.type_contents(ty).unknown).then(|| match *types {
        [only] => Printed(interner.print_type(only)),
        _ => Printed(interner.print_types(types)),
    })
}

fn operand_type(version: &Version, user: NodeId, input: &Input) -> Option<Printed> {
    let body = version.body(user);
    types(body, &[body[body.used_value(input.operand?)?].ty])
}

fn is_passed_by_jump(version: &Version, input: &Input) -> bool {
    matches!(input.source, Source::Argument(opener, _) if !version[opener].successors.is_empty())
}

/// That of the block of which the operand is an argument.
fn argument_count(version: &Version, user: NodeId, input: &Input) -> Option<usize> {
    let (body, Source::Argument(..)) = (version.body(user), input.source) else { return None };
    Some(body.arguments(body.defining_block(body.used_value(input.operand?)?)).len())
}

pub(super) fn operand_text(version: &Version, user: NodeId, input: &Input) -> String {
    super::first_line(&version.operand_text(user, input))
}
