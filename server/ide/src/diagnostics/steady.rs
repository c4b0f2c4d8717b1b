//! Keeps hints still while the user types.
//!
//! Half-typed text gives cautious facts, so hints would come and go with each key. While typing has left an error in a function,
//! that function keeps the hints of its last clean version, less those that the new text refutes, and gets no others. While the
//! typing is in that function, the same holds for the rest of its section, whose facts depend on it through calls.
//!
//! An error that came with the file, or with a large paste, holds nothing back: there is no clean version to keep.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::constant::Scalar;
use ir_analyzer_dialects::{Effects, Traits};
use ir_analyzer_ir::lines::{blanks_after, line_start, whole_span};
use ir_analyzer_ir::structure::{group, outward_from};
use ir_analyzer_ir::{BodyId, BodyRef, Change, Code, Document, Operation, Target, Value};
use ir_analyzer_syntax::Span;
use rustc_hash::FxHashSet;

use super::{Diagnostic, dead_store, dead_value};

/// A longer insertion is a paste.
const MAX_TYPED_BYTES: u32 = 512;

/// Every span is in the newest text.
pub struct SteadyHints {
    /// For each function, the hints of its last clean version.
    kept: Vec<Diagnostic>,
    /// What has been typed in the functions that are not clean, the latest last.
    typed: Vec<Span>,
    pasted: Vec<Span>,
    /// Where the errors start that no typing caused, in order.
    old_errors: Vec<u32>,
    /// The last version, if every function in it was clean, and the changes since.
    clean: Option<(Document, Vec<Change>)>,
    /// How many uses each faded value had in the last clean version, by its name and its number in a group.
    old_uses: Vec<(Span, u32, usize)>,
}

impl Default for SteadyHints {
    fn default() -> SteadyHints {
        let everything = vec![Span::new(0, u32::MAX)];
        SteadyHints {
            kept: Vec::new(),
            typed: Vec::new(),
            pasted: everything,
            old_errors: Vec::new(),
            clean: None,
            old_uses: Vec::new(),
        }
    }
}

impl SteadyHints {
    /// Must be told of every change, in order.
    pub fn follow(&mut self, change: Change) {
        let moved_hint = |hint: Diagnostic| {
            let related = hint.related.and_then(|(span, words)| Some((surviving(change, span)?, words)));
            Some(Diagnostic { span: surviving(change, hint.span)?, related, ..hint })
        };
        self.kept = std::mem::take(&mut self.kept).into_iter().filter_map(moved_hint).collect();
        let moved_error = |start: u32| Some(change.shift(Span::new(start, start + 1))?.start);
        self.old_errors = std::mem::take(&mut self.old_errors).into_iter().filter_map(moved_error).collect();
        shift_names(&mut self.old_uses, change);
        let (old, new) = (Span::new(change.start, change.old_end), Span::new(change.start, change.new_end));
        let (own, other) = if new.len() > MAX_TYPED_BYTES {
            (&mut self.pasted, &mut self.typed)
        } else {
            (&mut self.typed, &mut self.pasted)
        };
        // What the change touches becomes part of it.
        let joined = own.extract_if(.., |span| span.meets(old)).map(|span| stretched(change, span));
        let written = joined.fold(new, Span::union);
        own.iter_mut().chain(other).for_each(|span| *span = stretched(change, *span));
        own.push(written);
        self.clean.iter_mut().for_each(|(_, changes)| changes.push(change));
    }

    /// The hints to show, given the `fresh` ones of the newest version. Both are in the order of the text.
    /// It asks for those only if they can make a difference.
    pub fn choose(&mut self, dataflow: &Dataflow, fresh: impl FnOnce() -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        let document = dataflow.document();
        let (errors, latest) = (self.new_errors(document), self.typed.last().copied());
        let is_unfinished = |function: &Span| errors.iter().any(|&error| function.touches(error));
        let mut held: Vec<Span> = self.typed.iter().map(|typed| function_around(document, typed.start)).collect();
        held.retain(is_unfinished);
        self.typed.retain(|typed| held.iter().any(|function| function.touches(typed.start)));
        if held.is_empty() {
            (self.kept, self.clean) = (fresh(), Some((document.clone(), Vec::new())));
            return self.kept.clone();
        }
        // Only the counts are kept, since the document may hold a large body that no other version shares.
        if let Some((clean, changes)) = self.clean.take() {
            self.old_uses = self.faded_uses(&clean, &changes);
        }
        let typing = latest.filter(|latest| self.typed.contains(latest));
        held.extend(typing.map(|typed| document.body(document.section_at(typed.start).body).span()));
        let is_held = |hint: &Diagnostic| held.iter().any(|span| span.touches(hint.span.start));

        let (revived, may_alter_facts) = (self.revived(dataflow), self.may_alter_facts(dataflow));
        let may_refute = may_alter_facts || !revived.is_empty();
        let is_all_held = held.iter().any(|span| span.covers(whole_span(document)));
        let fresh = if may_refute || !is_all_held { fresh() } else { Vec::new() };
        self.kept.retain(is_held);
        self.kept.extend(fresh.iter().filter(|hint| !is_held(hint)).cloned());
        self.kept.sort_by_key(|hint| (hint.span, hint.code));
        if !may_refute {
            return self.kept.clone();
        }
        let swallowed = self.swallowed(document);
        let still_found: FxHashSet<(&str, u32, &str)> = fresh.iter().map(identity).collect();
        let is_refuted = |hint: &Diagnostic| match dead_value_at(document, hint) {
            Some((body, value)) if self.typed.iter().any(|typed| body.span().touches(typed.start)) => {
                revived.contains(&(body.id, value))
            }
            _ if hint.code == dead_store::HINT.code && document.body_at(hint.span.start).has_errors() => {
                self.may_be_read_now(document, hint, &revived)
            }
            _ if swallowed.iter().any(|span| span.touches(hint.span.start)) => false,
            _ => !still_found.contains(&identity(hint)),
        };
        self.kept.iter().filter(|hint| !is_held(hint) || !is_refuted(hint)).cloned().collect()
    }

    /// Where the errors start that typing caused. A name that is only the start of an operation's counts as one.
    fn new_errors(&mut self, document: &Document) -> Vec<u32> {
        let found = document
            .faulty_bodies()
            .flat_map(BodyRef::diagnostic_spans)
            .filter(|&(code, _)| code != Code::OtherVersion);
        let is_old = |start: &u32| {
            self.old_errors.binary_search(start).is_ok() || self.pasted.iter().any(|it| it.touches(*start))
        };
        let (mut old, mut new): (Vec<u32>, Vec<u32>) = found.map(|(_, span)| span.start).partition(is_old);
        old.sort_unstable();
        (self.old_errors, self.pasted) = (old, Vec::new());
        let half_typed = self.typed_operations(document).filter(|&(body, op)| is_half_typed(body, op));
        new.extend(half_typed.map(|(body, op)| body.name_span(op).start));
        new
    }

    /// Those whose own text has been typed in.
    fn typed_operations<'a>(&self, document: &'a Document) -> impl Iterator<Item = (BodyRef<'a>, Operation)> {
        self.typed.iter().flat_map(move |&typed| {
            let body = document.body_at(typed.start);
            let around = body.operation_at(typed.start).filter(|&op| body.header_span(op).touches(typed.start));
            around.into_iter().chain(body.operations_in(typed)).map(move |op| (body, op))
        })
    }

    /// The operations that seem broken only because a line that ends in `%name =` has been typed above them.
    fn swallowed(&self, document: &Document) -> Vec<Span> {
        let is_below_typing = |&(body, op): &(BodyRef, Operation)| {
            let line = Span::new(line_start(document, body.name_span(op).start), body.header_span(op).end);
            !self.typed.iter().any(|typed| typed.meets(line))
        };
        self.typed_operations(document).filter(is_below_typing).map(|(body, op)| body.operation_span(op)).collect()
    }

    /// The values that the typed text has given one more use, and all that feeds them.
    fn revived(&self, dataflow: &Dataflow) -> FxHashSet<(BodyId, Value)> {
        let mut revived = FxHashSet::default();
        for (body, op) in self.typed_operations(dataflow.document()) {
            let (facts, used) = (dataflow.body(body.id), |operand| body.used_value(operand));
            let has_new_use =
                |&value: &Value| self.uses_when_clean(body, value).is_some_and(|old| old < body.uses_of(value).len());
            let was_dead = |&value: &Value| self.is_faded(body.value_span(value).start);
            let mut pending: Vec<Value> =
                body.operands(op).filter_map(used).filter(was_dead).filter(has_new_use).collect();
            while let Some(value) = pending.pop() {
                if revived.insert((body.id, value)) {
                    let operands = body.defining_operation(value).into_iter().flat_map(|op| body.operands(op));
                    let sources = facts.flow().sources(value).map(|(_, operand)| operand);
                    pending.extend(operands.chain(sources).filter_map(used).filter(was_dead));
                }
            }
        }
        revived
    }

    /// Memory is not followed in a body with an error. So a dead store counts as refuted once a typed read names its
    /// address, or its buffer comes alive.
    fn may_be_read_now(&self, document: &Document, hint: &Diagnostic, revived: &FxHashSet<(BodyId, Value)>) -> bool {
        let body = document.body_at(hint.span.start);
        let Some(store) = body.operation_at(hint.span.start) else { return true };
        let used = |op: Operation| body.operands(op).filter_map(move |operand| body.used_value(operand));
        let reads =
            |op: Operation| op != store && body.signature(op).effects.intersects(Effects::READ | Effects::UNKNOWN);
        let mut typed_reads = self.typed_operations(document).filter(|&(other, op)| other.id == body.id && reads(op));
        let is_number = |value: Value| Scalar::of(body.interner(), body[value].ty).is_some();
        let is_own_address = |value: Value| !is_number(value) && used(store).any(|own| own == value);
        used(store).any(|value| revived.contains(&(body.id, value)))
            || typed_reads.any(|(_, read)| used(read).any(is_own_address))
    }

    fn is_faded(&self, offset: u32) -> bool {
        self.kept.iter().any(|hint| hint.code == dead_value::HINT.code && hint.span.contains(offset))
    }

    fn uses_when_clean(&self, body: BodyRef, value: Value) -> Option<usize> {
        let key = (body.value_span(value), body[value].number);
        self.old_uses.iter().find(|&&(name, number, _)| (name, number) == key).map(|&(.., uses)| uses)
    }

    /// For [`SteadyHints::old_uses`]. `changes` lead from `clean` to the newest text.
    fn faded_uses(&self, clean: &Document, changes: &[Change]) -> Vec<(Span, u32, usize)> {
        let undo = |span, change: &Change| {
            surviving(Change { old_end: change.new_end, new_end: change.old_end, ..*change }, span)
        };
        let mut found = Vec::new();
        for hint in self.kept.iter().filter(|hint| hint.code == dead_value::HINT.code) {
            let Some(span) = changes.iter().rev().try_fold(hint.span, undo) else { continue };
            let Some((body, first)) = value_at(clean, span.start) else { continue };
            let results = body.operations_in(span).flat_map(|op| body.results(op));
            let count = |value| (body.value_span(value), body[value].number, body.uses_of(value).len());
            found.extend(group(body, first).chain(results).map(count));
        }
        changes.iter().for_each(|&change| shift_names(&mut found, change));
        found
    }

    /// Whether the typed text does more than add operations that nothing depends on yet.
    fn may_alter_facts(&self, dataflow: &Dataflow) -> bool {
        let document = dataflow.document();
        let is_depended_on = |(body, op): (BodyRef, Operation)| {
            body.results(op).any(|result| !body.uses_of(result).is_empty())
                || body.successors(op).len() > 0
                || !body.signature(op).symbol_references.is_empty()
        };
        let own: Vec<_> = self.typed_operations(document).map(|(body, op)| (body.id, op)).collect();
        let has_lost_definition = |typed: &Span| {
            let body = document.body_at(typed.start);
            dataflow.body(body.id).flow().users_of_undefined().iter().any(|&user| !own.contains(&(body.id, user)))
        };
        self.typed.iter().any(has_lost_definition) || self.typed_operations(document).any(is_depended_on)
    }
}

fn identity(hint: &Diagnostic) -> (&str, u32, &str) {
    (hint.code, hint.span.start, &hint.message)
}

/// The first value that a `dead-value` hint is about.
fn dead_value_at<'a>(document: &'a Document, hint: &Diagnostic) -> Option<(BodyRef<'a>, Value)> {
    if hint.code == dead_value::HINT.code { value_at(document, hint.span.start) } else { None }
}

fn value_at(document: &Document, offset: u32) -> Option<(BodyRef<'_>, Value)> {
    let (Target::Value { body, value, .. }, _) = document.target_at(offset)? else { return None };
    Some((document.body(body), value))
}

fn shift_names(uses: &mut Vec<(Span, u32, usize)>, change: Change) {
    uses.retain_mut(|(name, ..)| change.shift(*name).map(|shifted| *name = shifted).is_some());
}

fn is_half_typed(body: BodyRef, op: Operation) -> bool {
    let name = body.operation_name(op);
    let known = || body.document.registry().operation_names(name.split('.').next().unwrap_or_default());
    body.signature(op).def.is_none() && known().iter().any(|whole| whole.starts_with(name))
}

/// The function that holds `offset`, or else its section.
fn function_around(document: &Document, offset: u32) -> Span {
    let offset = offset.min(whole_span(document).end);
    let offset = offset.max(blanks_after(document, line_start(document, offset)));
    let body = document.body_at(offset);
    let mut around = outward_from(body.operation_at(offset).map(|op| (body, op)).or_else(|| body.owner()));
    let is_function = |&(body, op): &(BodyRef, Operation)| {
        body.signature(op).has(Traits::FUNCTION)
            || body.symbol_name(op).is_some() && body.regions_of(op).next().is_some()
    };
    around.find(is_function).map_or(document.body(body.section().body).span(), |(body, op)| body.operation_span(op))
}

/// Where a hint is after `change`. One that holds the change grows with it, and one that loses an end is gone.
fn surviving(change: Change, hint: Span) -> Option<Span> {
    change
        .shift(hint)
        .or_else(|| (hint.start < change.start && change.old_end < hint.end).then(|| stretched(change, hint)))
}

/// `span` after `change`, with all of the new text if the two overlap.
fn stretched(change: Change, span: Span) -> Span {
    let end = span.end.saturating_sub(change.old_end).saturating_add(change.new_end);
    change.shift(span).unwrap_or(Span::new(span.start.min(change.start), end))
}

#[cfg(test)]
mod tests;
