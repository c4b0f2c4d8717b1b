//! Keeps each body's hints from one version of a document to the next, and picks those nearest to a place.
//!
//! It goes outward from that place, and searches a body only when it gets there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use ir_analyzer_analysis::{BodyFacts, Dataflow, PerBody};
use ir_analyzer_ir::{BodyId, BodyRef, Document, Ids};
use ir_analyzer_syntax::Span;
use rustc_hash::FxHashMap;

use super::{Anchor, Diagnostic, HINTS, Hint, Scope, Severity, Surroundings, dead_value, expected};

#[derive(Default)]
pub struct HintCache {
    /// For each body of the last document, if it has been searched.
    entries: Vec<Option<Entry>>,
    /// What the entries were made from.
    facts: PerBody<BodyFacts>,
    /// Those that are not the default.
    surroundings: FxHashMap<BodyId, Surroundings>,
    /// How many bodies the last call had to search.
    searched: usize,
    left_out: Vec<&'static str>,
}

struct Entry {
    facts: Arc<BodyFacts>,
    surroundings: Surroundings,
    /// In the order of the text.
    found: Vec<Found>,
}

/// It holds no position, since an entry outlasts edits to white space and comments.
#[derive(Clone, Copy)]
struct Found {
    hint: &'static Hint,
    anchor: Anchor,
    row: u32,
}

/// The next thing on one side of the focus. A body comes first, since it may hold a hint that is just as near.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Next {
    Body { id: BodyId, level: usize, side: Side },
    Hint { id: BodyId, index: usize, side: Side },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    After,
}

/// The state of one walk outward.
struct Outward<'a> {
    cache: &'a mut HintCache,
    dataflow: &'a Dataflow,
    focus: u32,
    levels: Vec<Ids<BodyId>>,
    /// By the distance from the focus.
    queue: BinaryHeap<Reverse<(u32, Next)>>,
}

impl HintCache {
    /// Stops looking for the hints with these codes, so that they do not count towards a limit.
    pub fn leave_out(&mut self, codes: Vec<&'static str>) {
        if self.left_out != codes {
            *self = HintCache { left_out: codes, ..HintCache::default() };
        }
    }

    /// The `limit` hints that start nearest to `focus`, in the order of the text, and whether there are more.
    pub fn nearest(&mut self, dataflow: &Dataflow, focus: u32, limit: usize) -> (Vec<Diagnostic>, bool) {
        self.forget_outdated(dataflow);
        let document = dataflow.document();
        let mut outward = Outward::from(focus, self, dataflow);
        let (nearest, has_more) = (Vec::from_iter(outward.by_ref().take(limit)), outward.next().is_some());
        let written = |(id, index): (BodyId, usize)| {
            let entry = self.entry(id);
            let Found { hint, anchor, .. } = entry.found[index];
            hint.at(entry.scope(dataflow, document.body(id)), anchor)
        };
        let mut hints: Vec<Diagnostic> = nearest.into_iter().map(written).collect();
        hints.sort_unstable_by_key(|hint| (hint.span, hint.code));
        expected::excuse_announced(document, hints.iter_mut().filter(|hint| hint.severity != Severity::Hint));
        (hints, has_more)
    }

    fn forget_outdated(&mut self, dataflow: &Dataflow) {
        let (ids, surroundings) = (dataflow.document().body_ids(), surroundings(dataflow));
        // Unless bodies have come or gone, each entry is where it was.
        let maybe_changed: Vec<BodyId> = if self.entries.len() == ids.len() {
            let changed = dataflow.bodies().changed_since(&self.facts);
            changed.chain(self.surroundings.keys().chain(surroundings.keys()).copied()).collect()
        } else {
            let by_facts = |entry: Entry| (Arc::as_ptr(&entry.facts), entry);
            let mut moved: FxHashMap<_, _> = self.entries.drain(..).flatten().map(by_facts).collect();
            self.entries.extend(ids.map(|id| moved.remove(&Arc::as_ptr(dataflow.body(id)))));
            ids.collect()
        };
        let usual = Surroundings::default();
        for id in maybe_changed {
            let around = surroundings.get(&id).unwrap_or(&usual);
            let is_current =
                |entry: &Entry| Arc::ptr_eq(&entry.facts, dataflow.body(id)) && entry.surroundings == *around;
            self.entries[id.index()].take_if(|entry| !is_current(entry));
        }
        (self.facts, self.surroundings, self.searched) = (dataflow.bodies().clone(), surroundings, 0);
    }

    fn search(&mut self, dataflow: &Dataflow, body: BodyRef) -> &Entry {
        self.entries[body.id.index()].get_or_insert_with(|| {
            self.searched += 1;
            let surroundings = self.surroundings.get(&body.id).cloned().unwrap_or_default();
            Entry::search(dataflow, body, surroundings, &self.left_out)
        })
    }

    fn entry(&self, id: BodyId) -> &Entry {
        self.entries[id.index()].as_ref().expect("a body is searched before its hints are taken")
    }
}

impl<'a> Outward<'a> {
    fn from(focus: u32, cache: &'a mut HintCache, dataflow: &'a Dataflow) -> Outward<'a> {
        let document = dataflow.document();
        let levels = document.levels().collect();
        let mut outward = Outward { cache, dataflow, focus, levels, queue: BinaryHeap::new() };
        for level in 0..outward.levels.len() {
            let ids = outward.levels[level];
            let middle = ids.partition_point(|id| outer_span(document, id).start < focus);
            outward.queue_body(level, ids.slice(0..middle), Side::Before);
            outward.queue_body(level, ids.slice(middle..ids.len()), Side::After);
        }
        outward
    }

    /// The one of `ids` that is nearest to the focus, and may have hints.
    fn queue_body(&mut self, level: usize, mut ids: Ids<BodyId>, side: Side) {
        let may_have_hints =
            |id: &BodyId| self.cache.entries[id.index()].as_ref().is_none_or(|it| !it.found.is_empty());
        let Some(id) = (if side == Side::Before { ids.rfind(may_have_hints) } else { ids.find(may_have_hints) }) else {
            return;
        };
        let span = outer_span(self.dataflow.document(), id);
        let distance = self.focus.clamp(span.start, span.end).abs_diff(self.focus);
        self.queue.push(Reverse((distance, Next::Body { id, level, side })));
    }

    fn queue_hint(&mut self, id: BodyId, index: Option<usize>, side: Side) {
        if let Some((index, found)) = index.and_then(|index| Some((index, self.cache.entry(id).found.get(index)?))) {
            let distance = found.anchor.span(self.dataflow.document().body(id)).start.abs_diff(self.focus);
            self.queue.push(Reverse((distance, Next::Hint { id, index, side })));
        }
    }
}

/// Gives each hint as its body, and its place among that body's.
impl Iterator for Outward<'_> {
    type Item = (BodyId, usize);

    fn next(&mut self) -> Option<(BodyId, usize)> {
        loop {
            match self.queue.pop()?.0.1 {
                Next::Hint { id, index, side } => {
                    self.queue_hint(
                        id,
                        if side == Side::Before { index.checked_sub(1) } else { Some(index + 1) },
                        side,
                    );
                    return Some((id, index));
                }
                Next::Body { id, level, side } => {
                    let (body, ids) = (self.dataflow.document().body(id), self.levels[level]);
                    let middle = self.cache.search(self.dataflow, body).count_before(body, self.focus);
                    self.queue_hint(id, middle.checked_sub(1), Side::Before);
                    self.queue_hint(id, Some(middle), Side::After);
                    let place = ids.index_of(id).expect("it was taken from that level");
                    self.queue_body(
                        level,
                        ids.slice(if side == Side::Before { 0..place } else { place + 1..ids.len() }),
                        side,
                    );
                }
            }
        }
    }
}

/// Where the hints of a body can be. Its arguments may be written in the header of its owner.
fn outer_span(document: &Document, id: BodyId) -> Span {
    let body = document.body(id);
    body.owner().map_or_else(|| body.span(), |(outer, op)| outer.operation_span(op))
}

fn surroundings(dataflow: &Dataflow) -> FxHashMap<BodyId, Surroundings> {
    let mut all: FxHashMap<BodyId, Surroundings> = FxHashMap::default();
    for function in dataflow.unused_functions() {
        all.entry(function.body).or_default().unused_functions.push(function.op);
    }
    for function in dataflow.assumptions().inheriting_functions(dataflow) {
        all.entry(function.body).or_default().inheriting_functions.push(function.op);
    }
    for body in dead_value::neighbours_of_undefined_uses(dataflow) {
        all.entry(body).or_default().rests_on_undefined_use = true;
    }
    all
}

impl Entry {
    fn search(dataflow: &Dataflow, body: BodyRef, surroundings: Surroundings, left_out: &[&str]) -> Entry {
        let facts = dataflow.body(body.id).clone();
        let (scope, mut found) = (Scope { body, dataflow, facts: &facts, surroundings: &surroundings }, Vec::new());
        if facts.is_analysed() {
            let wanted = HINTS.iter().filter(|hint| !left_out.contains(&hint.code));
            for &hint in wanted {
                (hint.find)(scope, &mut |anchor| found.push(Found { hint, anchor, row: anchor.row(body) }));
            }
        }
        found.sort_by_key(|found| found.row);
        for in_row in found.chunk_by_mut(|a, b| a.row == b.row).filter(|in_row| in_row.len() > 1) {
            in_row.sort_by_cached_key(|found| found.anchor.span(body).start);
        }
        Entry { facts, surroundings, found }
    }

    /// How many of its hints start before `offset`.
    fn count_before(&self, body: BodyRef, offset: u32) -> usize {
        let is_before = |found: &Found| found.anchor.span(body).start < offset;
        // Most bodies lie wholly on one side.
        match &self.found[..] {
            [first, ..] if !is_before(first) => 0,
            [.., last] if is_before(last) => self.found.len(),
            all => all.partition_point(is_before),
        }
    }

    fn scope<'a>(&'a self, dataflow: &'a Dataflow, body: BodyRef<'a>) -> Scope<'a> {
        Scope { body, dataflow, facts: &self.facts, surroundings: &self.surroundings }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use ir_analyzer_analysis::DataflowOptions;
    use ir_analyzer_syntax::Span;

    use super::*;
    use crate::fixture;

    fn functions() -> String {
        let function =
            |n| format!("func.func private @f{n}(%a: i8, %b: i8) {{\n  %x{n} = arith.addi %a, %a : i8\n  return\n}}\n");
        (0..20).map(function).collect()
    }

    #[test]
    fn nearest_are_those_that_a_sort_would_give() {
        let text = format!("{0}// -----\nmodule {{\nmodule {{\n{0}}}\n{0}}}", functions());
        let dataflow = fixture::analyze(&text);
        let (all, has_more) = HintCache::default().nearest(&dataflow, 0, usize::MAX);
        assert_eq!((all.len(), has_more), (240, false));
        assert_eq!([239, 240].map(|limit| HintCache::default().nearest(&dataflow, 0, limit).1), [true, false]);
        for focus in (0..text.len() as u32).step_by(17) {
            let distances = |hints: &[Diagnostic]| {
                let mut distances: Vec<u32> = hints.iter().map(|hint| hint.span.start.abs_diff(focus)).collect();
                distances.sort_unstable();
                distances
            };
            assert_eq!(distances(&HintCache::default().nearest(&dataflow, focus, 9).0), distances(&all)[..9]);
        }
    }

    #[test]
    fn far_bodies_are_not_searched() {
        let (dataflow, mut cache) = (fixture::analyze(&functions()), HintCache::default());
        assert_eq!(cache.nearest(&dataflow, functions().len() as u32 / 2, 6).0.len(), 6);
        assert_eq!(cache.searched, 3);
    }

    #[test]
    fn hints_follow_edits_to_white_space_without_a_search() {
        let gap = " ".repeat(500);
        let text = format!("func.func @f(%idle: i8){gap}{{\n  return\n}}\nfunc.func @g(%spare: i8) {{\n  return\n}}");
        let (mut dataflow, mut cache) = (fixture::analyze(&text), HintCache::default());
        cache.nearest(&dataflow, 0, usize::MAX);
        for (after, old, new) in [("%idle: i8)", 500, ""), ("%spare: i8)", 0, &*gap)] {
            let at = (dataflow.document().text().to_string().find(after).unwrap() + after.len()) as u32;
            let document = dataflow.document().edit(Span::new(at, at + old), new);
            dataflow = Dataflow::run(&document, Some(&dataflow), dataflow.options(), &false.into()).unwrap();
            let fresh = fixture::analyze(&document.text().to_string());
            for focus in 0..at {
                assert_eq!(cache.nearest(&dataflow, focus, 1), HintCache::default().nearest(&fresh, focus, 1));
                assert_eq!(cache.searched, 0);
            }
        }
    }

    #[test]
    fn edits_search_few_bodies_and_agree_with_a_fresh_start() {
        let (mut dataflow, mut cache) = (fixture::analyze(&functions()), HintCache::default());
        cache.nearest(&dataflow, 0, usize::MAX);
        for (before, inserted, most_searched) in [
            ("%x7", "%y = arith.muli %b, %b : i8\n  ", 1),
            ("%x3", "call @f9(%a, %b) : (i8, i8) -> ()\n  ", 3),
            ("%x9", "my.use %typo\n  ", 2),
            ("func.func private @f5", "func.func @new() {\n  return\n}\n", 3),
        ] {
            let at = dataflow.document().text().to_string().find(before).unwrap() as u32;
            let document = dataflow.document().edit(Span::empty_at(at), inserted);
            dataflow = Dataflow::run(&document, Some(&dataflow), &DataflowOptions::default(), &AtomicBool::new(false))
                .unwrap();
            let fresh = fixture::analyze(&document.text().to_string());
            assert_eq!(cache.nearest(&dataflow, at, 50), HintCache::default().nearest(&fresh, at, 50));
            assert!(cache.searched <= most_searched, "{inserted} searched {}", cache.searched);
        }
    }
}
