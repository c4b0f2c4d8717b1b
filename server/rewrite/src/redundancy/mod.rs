//! Finds the operations that compute what an earlier one already has. The hint, its quick fix and `fix --common` all ask here.
//!
//! It runs on each key, so most operations must cost next to nothing. Two equal operations have the same newest operand, and most
//! values are the newest operand of only one. Just the other operations get a fingerprint.

mod evidence;
mod fingerprint;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use cranelift_entity::{EntityRef, SecondaryMap, packed_option::PackedOption};
use ir_analyzer_analysis::{BodyAnalysis, BodyFacts, BySignature};
use ir_analyzer_ir::{Block, BodyRef, Dominators, Operation, Region, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::evidence::Purity;
pub(crate) use self::evidence::is_plain_control_flow;
use self::fingerprint::Fingerprint;
use crate::edit::Site;

/// The operations so far whose newest operand is some value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Readers {
    None,
    One(Operation),
    Several,
}

/// A scope, and the hash of a fingerprint.
type Key = (Region, u64);

struct Search<'a> {
    site: Site<'a>,
    takes_blanks: bool,
    /// For a result of a redundant operation, the value that can stand in for it.
    originals: SecondaryMap<Value, PackedOption<Value>>,
    latest: FxHashMap<Key, Operation>,
    /// The fingerprints without text whose operations are told apart by their text.
    by_text: FxHashSet<Key>,
    purities: BySignature<Purity>,
    verdicts: BySignature<bool>,
    last_scope: Option<(Block, Region)>,
    dominators: Option<Arc<Dominators>>,
    fingerprints: [Fingerprint; 2],
    found: Vec<(Operation, Operation)>,
}

/// Spares the quick fix a second search.
struct Found(OnceLock<Vec<(Operation, Operation)>>);

impl BodyAnalysis for Found {
    fn compute(_: BodyRef<'_>, _: &BodyFacts) -> Found {
        Found(OnceLock::new())
    }
}

/// Each redundant operation in the order of the text, with the earlier one whose results can take over its uses.
///
/// Written constants, and operations that are dead or foldable, are left to their own hints. Blank tensors are left out, since a
/// program has one for each destination on purpose.
pub fn redundant_operations<'a>(site: Site<'a>) -> &'a [(Operation, Operation)] {
    if site.is_doubtful() {
        return &[];
    }
    site.facts.analysis::<Found>(site.body).0.get_or_init(|| search(site, false))
}

/// [`redundant_operations`] of a body without errors, with the blank tensors and what follows from merging them.
pub(crate) fn all_redundant_operations(site: Site) -> Vec<(Operation, Operation)> {
    search(site, true)
}

fn search(site: Site, takes_blanks: bool) -> Vec<(Operation, Operation)> {
    let (body, mut constants) = (site.body, site.facts.flow().constant_operations());
    let (mut search, mut readers) = (Search::new(site, takes_blanks), vec![Readers::None; body.values().len()]);
    let has_literals = site.conventions().inline_literals;
    for op in body.operations() {
        // Most constants have a signature of their own, which is slow to look at.
        if constants.first() == Some(&op) {
            constants = &constants[1..];
            continue;
        }
        if body.results(op).is_empty() || body[op].is_implied {
            continue;
        }
        let operands = body.operands(op).filter_map(|operand| body.used_value(operand));
        // Each use of a literal has a value of its own.
        let operands = operands.filter(|&value| !has_literals || !site.is_implied(value));
        if let Some(newest) = operands.map(|value| original(&search.originals, value)).max() {
            let readers = &mut readers[newest.index()];
            match std::mem::replace(readers, Readers::Several) {
                Readers::None => {
                    *readers = Readers::One(op);
                    continue;
                }
                Readers::One(first) => search.look_up(first),
                Readers::Several => {}
            }
        }
        search.look_up(op);
    }
    search.found
}

#[inline]
fn original(originals: &SecondaryMap<Value, PackedOption<Value>>, value: Value) -> Value {
    originals[value].expand().unwrap_or(value)
}

impl<'a> Search<'a> {
    fn new(site: Site<'a>, takes_blanks: bool) -> Search<'a> {
        Search {
            site,
            takes_blanks,
            originals: SecondaryMap::new(),
            latest: FxHashMap::default(),
            by_text: FxHashSet::default(),
            purities: BySignature::default(),
            verdicts: BySignature::default(),
            last_scope: None,
            dominators: None,
            fingerprints: Default::default(),
            found: Vec::new(),
        }
    }

    /// Notes that `op` is redundant, or else that it may stand in for later operations.
    #[inline(never)]
    fn look_up(&mut self, op: Operation) {
        let Site { body, facts, .. } = self.site;
        let is_left_to_other_hint =
            |site: &Site| facts.is_dead(&body, op) || body.results(op).any(|result| site.foldable(result).is_some());
        let purity = self.purity(op);
        let is_wanted = purity == Purity::Pure || purity == Purity::Blank && self.takes_blanks;
        if !is_wanted || is_left_to_other_hint(&self.site) || !self.take_fingerprint(op, 0) {
            return;
        }
        let Some(key) = self.key(op) else { return };
        let first = *self.latest.entry(key).or_insert(op);
        if first == op {
            return;
        }
        if self.dominates(first, op) && self.are_equal(first, op) && evidence::can_take_over(&self.site, first, op) {
            body.results(op).zip(body.results(first)).for_each(|(old, new)| self.originals[old] = new.into());
            self.found.push((op, first));
        } else {
            self.latest.insert(key, op);
        }
    }

    /// Of `op`, whose fingerprint has been taken. Its text is read only once it can matter. `None` if there is nothing to compare.
    fn key(&mut self, op: Operation) -> Option<Key> {
        let (body, scope) = (self.site.body, self.scope(self.site.body[op].block));
        let key_of = |fingerprint: &Fingerprint| (scope, FxBuildHasher.hash_one(fingerprint));
        let without_text = key_of(&self.fingerprints[0]);
        if !self.fingerprints[0].needs_text {
            return Some(without_text);
        }
        if !self.by_text.contains(&without_text) {
            let first = self.latest.insert(without_text, op).filter(|&first| self.dominates(first, op))?;
            self.by_text.insert(without_text);
            if self.take_whole_fingerprint(first) {
                self.latest.insert(key_of(&self.fingerprints[1]), first);
            }
        }
        self.fingerprints[0].add_text(body, op).map(|()| key_of(&self.fingerprints[0]))
    }

    /// Into the second slot. Tells whether `op` has one.
    fn take_whole_fingerprint(&mut self, op: Operation) -> bool {
        self.take_fingerprint(op, 1)
            && (!self.fingerprints[1].needs_text || self.fingerprints[1].add_text(self.site.body, op).is_some())
    }

    fn purity(&mut self, op: Operation) -> Purity {
        let body = self.site.body;
        self.purities.get(body, op, || Purity::of(body.signature(op), body.interner()))
    }

    /// Tells whether `op` has one.
    fn take_fingerprint(&mut self, op: Operation, slot: usize) -> bool {
        self.fingerprints[slot].take(self.site.body, op, |value| original(&self.originals, value)).is_some()
    }

    /// The fingerprint of `op` has been taken.
    fn are_equal(&mut self, first: Operation, op: Operation) -> bool {
        let body = self.site.body;
        let is_same_each_time = |search: &mut Search, inner| {
            search.purity(inner) != Purity::Doubtful
                && search.verdicts.get(body, inner, || evidence::is_spelled_out(body.signature(inner), body.interner()))
        };
        self.take_whole_fingerprint(first)
            && self.fingerprints[0] == self.fingerprints[1]
            && (!self.site.conventions().inline_literals || fingerprint::say_the_same(body, first, op))
            && body.with_nested(op).all(|inner| is_same_each_time(self, inner))
    }

    /// The outermost region from which a value may be brought into `block`.
    fn scope(&mut self, block: Block) -> Region {
        let body = self.site.body;
        if let Some((_, scope)) = self.last_scope.filter(|&(last, _)| last == block) {
            return scope;
        }
        let mut scope = body[block].region;
        while let Some(owner) = body[scope].owner.expand().filter(|&owner| is_plain_control_flow(body, owner)) {
            scope = body.region_of(owner);
        }
        self.last_scope.insert((block, scope)).1
    }

    /// `first` comes before `op` in the text.
    fn dominates(&mut self, first: Operation, op: Operation) -> bool {
        let body = self.site.body;
        let above = body[first].block;
        body.block_holding(body[above].region, op).is_some_and(|below| {
            above == below || self.dominators.get_or_insert_with(|| body.dominators()).dominates(above, below)
        })
    }
}
