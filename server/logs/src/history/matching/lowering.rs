//! Shares out the new operations among the old ones that they replace.
//!
//! A pass puts what it makes of an operation where that stood. So the new operations of a gap fall into runs, one for each old
//! operation and in their order. A beam search finds the cuts at which the runs fit best.

use std::cmp::Reverse;

use super::fit::{Fit, MAX_NEIGHBOURS, Owner, WORST_FIT};
use super::order::Anchors;
use super::pairs::Pairs;
use super::slots::{HELPER_COST, SKIP_COST, Slot, slots};
use super::{Origin, Origins, Relation};
use crate::history::Evidence;
use crate::history::version::{Node, NodeId, Source, Statement};

const BEAM: usize = 48;
/// How many of the paths that may go on with one slot are tried.
const CUTS_PER_SLOT: usize = 2;
/// How many of the best paths may go on beyond [`REACH`].
const LEAPING_PATHS: usize = 4;
/// The search keeps all that it has tried, so a longer gap is decided this many new operations at a time.
const BATCH: usize = 4096;
/// How many slots ahead the next run may start, unless a use-def chain leads further.
const REACH: usize = 6;
/// For a run that ends before one of its inner values is used.
const DANGLING_COST: i32 = 8;
/// A run that has less in its favour is taken to be new.
const LEAST_RUN_SCORE: i32 = 2;

pub(super) fn find(pairs: &Pairs, anchors: &Anchors, origins: &mut Origins) {
    let new = pairs.new;
    if new.ids().all(|id| origins[id].is_some()) {
        return;
    }
    let fit = Fit::new(pairs);
    for gap in anchors.gaps() {
        let news: Vec<NodeId> = gap.news(new).filter(|&id| origins[id].is_none() && may_be_lowered(&new[id])).collect();
        let all_slots = if news.is_empty() { Vec::new() } else { slots(pairs, gap) };
        let (mut rest, mut open) = (&all_slots[..], None);
        for batch in news.chunks(BATCH) {
            let (slots, ends_gap) = (&rest[..rest.len().min(4 * BATCH)], batch.last() == news.last());
            let mut search = Search { pairs, fit: &fit, origins, slots, runs: Vec::new() };
            let Some(last) = search.best_cuts(open, batch, ends_gap) else { break };
            search.owners(last, batch).into_iter().for_each(|(id, old)| origins[id] = Some(derived(old)));
            (rest, open) = (&rest[last.slot..], Some(Run { slot: 0, previous: None, ..last }));
        }
    }
    for id in new.ids().rev() {
        origins[id] = origins[id].or_else(|| by_users(pairs, origins, id).map(derived));
    }
    for id in new.ids().filter(|&id| new[id].form.is_glue) {
        let Some(Source::Result(value, _)) = new[id].inputs.first().map(|input| input.source) else { continue };
        let owner = origins[value].map(|origin| origin.old).filter(|&old| pairs.locations_allow(old, id));
        origins[id] = origins[id].or(owner.map(derived));
    }
}

/// A `phi` serves all that use a variable, so it is made of none of them.
fn may_be_lowered(node: &Node) -> bool {
    !node.form.is_glue && !matches!(node.statement, Statement::Phi(_))
}

fn derived(old: NodeId) -> Origin {
    Origin { old, relation: Relation::Derived, evidence: Evidence::Guess }
}

/// For one that is out of order: the vanished operation whose place it takes in a user that survives.
fn by_users(pairs: &Pairs, origins: &Origins, id: NodeId) -> Option<NodeId> {
    let (old, new) = (pairs.old, pairs.new);
    if new[id].form.is_constant || !may_be_lowered(&new[id]) {
        return None;
    }
    let users = new[id].users.iter().take(MAX_NEIGHBOURS).filter_map(|&user| Some((origins[user]?, &new[user])));
    let users = users.filter(|(origin, _)| origin.relation == Relation::Same);
    let operands = users.flat_map(|(origin, user)| old[origin.old].inputs.iter().zip(&user.inputs));
    let replaced = operands.filter(|(_, now)| now.source.node() == Some(id)).filter_map(|(then, _)| then.source.node());
    replaced.filter(|&it| pairs.new_of(it).is_none()).find(|&it| pairs.locations_allow(it, id))
}

/// New operations in a row that belong to one slot.
#[derive(Clone, Copy)]
struct Run {
    slot: usize,
    first: NodeId,
    /// The last one with a result, not counting those in the regions of others.
    last_value: Option<NodeId>,
    /// The latest among the first users of its other values. A cut before that leaves a value dangling.
    needed_until: NodeId,
    kind_points: i32,
    score: i32,
    /// The finished run before it.
    previous: Option<usize>,
}

/// A finished run, with a pointer far back by which an owner is found in logarithmic time.
struct Finished {
    run: Run,
    depth: usize,
    far: usize,
}

/// One way to cut the operations so far.
#[derive(Clone, Copy)]
struct Path {
    total: i32,
    open: Run,
}

/// The end of a path's open run, and the slot of the next.
struct Cut {
    path: usize,
    slot: usize,
    total: i32,
}

struct Search<'a> {
    pairs: &'a Pairs<'a>,
    fit: &'a Fit<'a>,
    origins: &'a Origins,
    slots: &'a [Slot],
    runs: Vec<Finished>,
}

impl Search<'_> {
    /// The last run of the best way to cut `news`. `open` is the run that the batch before ended with.
    fn best_cuts(&mut self, open: Option<Run>, news: &[NodeId], ends_gap: bool) -> Option<Run> {
        let mut by_operation: Vec<(NodeId, usize)> = self.slots.iter().map(|slot| slot.old).zip(0..).collect();
        by_operation.sort_unstable();
        let mut paths = vec![open.map(|open| Path { total: 0, open })];
        for &id in news {
            let mut next = Vec::from_iter(paths.iter().flatten().map(|&path| self.extend(path, id)));
            let mut cuts = self.cuts_before(id, &paths, &by_operation);
            cuts.sort_by_key(|cut| (cut.slot, -cut.total));
            let mut finished = [None; BEAM];
            for cut in cuts.chunk_by(|a, b| a.slot == b.slot).flat_map(|rivals| rivals.iter().take(CUTS_PER_SLOT)) {
                let previous = finished[cut.path].or_else(|| paths[cut.path].map(|path| self.finish(path.open)));
                finished[cut.path] = previous;
                let (slot, score) = (cut.slot, -self.slots[cut.slot].opening_cost);
                let open = Run { slot, first: id, last_value: None, needed_until: id, kind_points: 0, score, previous };
                next.push(self.extend(Path { total: cut.total + score, open }, id));
            }
            next.sort_by_key(|path| (path.open.slot, -path.total, path.open.first));
            // Whether the last run has just begun decides what the next operation costs, so both ways are kept.
            next.sort_by_key(|path| (path.open.slot, path.open.first == id));
            next.dedup_by_key(|path| (path.open.slot, path.open.first == id));
            // Of equals, the one that is ahead leaves fewer slots empty.
            next.sort_by_key(|path| (-path.total, Reverse(path.open.slot)));
            paths = next.into_iter().take(BEAM).map(Some).collect();
        }
        let end = if ends_gap { self.slots.len() - 1 } else { 0 };
        let final_total =
            |path: &Path| path.total + self.closing_points(&path.open) - self.skip_cost(path.open.slot, end);
        paths.into_iter().flatten().rev().max_by_key(final_total).map(|path| path.open)
    }

    /// The ways to start a run with `id`. The best of `paths` come first.
    fn cuts_before(&self, id: NodeId, paths: &[Option<Path>], by_operation: &[(NodeId, usize)]) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for (rank, &path) in paths.iter().enumerate() {
            let first = path.map_or(0, |path| path.open.slot + 1);
            let total = path.map_or(0, |it| it.total + self.closing_points(&it.open) - self.cut_cost(&it.open, id));
            let suggested = if rank < LEAPING_PATHS { self.suggested_owners(path, id) } else { Vec::new() };
            let far_slots = suggested.into_iter().filter_map(|old| {
                let &(found, slot) = by_operation.get(by_operation.partition_point(|&it| it < (old, first)))?;
                (found == old && slot >= first + REACH).then_some(slot)
            });
            let slots = (first..self.slots.len().min(first + REACH)).chain(far_slots);
            let skipped = |slot: usize| self.slots[slot].skipped - self.slots[first].skipped;
            cuts.extend(slots.map(|slot| Cut { path: rank, slot, total: total - skipped(slot) }));
        }
        cuts
    }

    /// The old operations to which the neighbours and the location of `id` point.
    fn suggested_owners(&self, path: Option<Path>, id: NodeId) -> Vec<NodeId> {
        let (old, node) = (self.pairs.old, &self.pairs.new[id]);
        let here = self.slots[path.map_or(0, |path| path.open.slot)].old;
        let ahead = |all: &[NodeId]| all.get(all.partition_point(|&it| it <= here)).copied();
        let sources = node.inputs.iter().take(MAX_NEIGHBOURS).filter_map(|input| input.source.node());
        let producers = sources.filter_map(|source| self.owner(path.map(|path| path.open), source));
        let locations = self.pairs.bearers.sources(node.location.as_ref());
        let mut found: Vec<NodeId> = producers.filter_map(|producer| ahead(&old[producer.old].users)).collect();
        found.extend(locations.iter().filter_map(|location| ahead(self.pairs.bearers.of(location))));
        found.extend(self.fit.known_users(id, self.origins).take(2).flat_map(|user| self.fit.producers(user)));
        found
    }

    fn extend(&self, Path { total, mut open }: Path, id: NodeId) -> Path {
        let (old, new) = (self.slots[open.slot].old, self.pairs.new);
        let kind_points = if self.pairs.new_of(old).is_none() { self.fit.of_kind(old, id) } else { 0 };
        let points = self.points(open, id) + (kind_points - open.kind_points).max(0);
        open.kind_points = open.kind_points.max(kind_points);
        open.score += points;
        if new[id].form.result_count > 0 && !open.last_value.is_some_and(|value| new.encloses(value, id)) {
            // What comes from nothing is the start of the next run sooner than the end of this one.
            let is_last = open.last_value.is_none() || !new[id].inputs.is_empty();
            let other = if is_last { open.last_value.replace(id) } else { Some(id) };
            open.needed_until =
                other.and_then(|it| new[it].users.first()).map_or(id, |&user| user).max(open.needed_until);
        }
        Path { total: total + points, open }
    }

    fn points(&self, run: Run, id: NodeId) -> i32 {
        let old = self.slots[run.slot].old;
        if !self.pairs.locations_allow(old, id) {
            return 2 * WORST_FIT;
        }
        let owner = |source: NodeId| if source < id { self.owner(Some(run), source) } else { self.owner(None, source) };
        (self.fit.of_sources(old, id, run.first, owner) + self.fit.of_users(old, id, self.origins)).max(WORST_FIT)
    }

    fn closing_points(&self, run: &Run) -> i32 {
        let old = self.slots[run.slot].old;
        if self.pairs.new_of(old).is_none() { self.fit.of_result(old, run.last_value) } else { 0 }
    }

    fn cut_cost(&self, run: &Run, next: NodeId) -> i32 {
        let id = self.slots[run.slot].old;
        let has_one_value = self.pairs.old[id].form.result_count <= 1 && self.pairs.old[id].last == id;
        if has_one_value && run.needed_until >= next { DANGLING_COST } else { 0 }
    }

    fn skip_cost(&self, after: usize, until: usize) -> i32 {
        self.slots[until].skipped - self.slots[until.min(after + 1)].skipped
    }

    fn finish(&mut self, run: Run) -> usize {
        let own = self.runs.len();
        let (depth, far) = run.previous.map_or((0, own), |previous| {
            let (near, far) = (&self.runs[previous], &self.runs[self.runs[previous].far]);
            let are_equal_leaps = near.depth - far.depth == far.depth - self.runs[far.far].depth;
            (near.depth + 1, if are_equal_leaps { far.far } else { previous })
        });
        self.runs.push(Finished { run, depth, far });
        own
    }

    /// That of a new operation, on the path that ends in `last`.
    fn owner(&self, last: Option<Run>, id: NodeId) -> Option<Owner> {
        if let Some(origin) = self.origins[id] {
            return Some(Owner { old: origin.old, is_inner: false });
        }
        let mut run = last?;
        while id < run.first {
            let previous = &self.runs[run.previous?];
            let far = self.runs[previous.far].run;
            run = if id < far.first { far } else { previous.run };
        }
        Some(Owner { old: self.slots[run.slot].old, is_inner: run.last_value != Some(id) })
    }

    /// Those of `news` that have an owner on the path that ends in `last`, each with that.
    fn owners(&self, last: Run, news: &[NodeId]) -> Vec<(NodeId, NodeId)> {
        let (mut found, mut rest) = (Vec::new(), news);
        for run in std::iter::successors(Some(last), |run| Some(self.runs[run.previous?].run)) {
            let (old, members);
            (old, (rest, members)) =
                (self.slots[run.slot].old, rest.split_at(rest.partition_point(|&id| id < run.first)));
            let has_vanished = self.pairs.new_of(old).is_none();
            let least = if has_vanished { LEAST_RUN_SCORE - SKIP_COST } else { LEAST_RUN_SCORE - HELPER_COST + 1 };
            if old == NodeId::ROOT || run.score + self.closing_points(&run) >= least {
                let belong = members.iter().filter(|&&id| self.points(run, id) > WORST_FIT);
                found.extend(belong.map(|&id| (id, old)));
            }
        }
        found
    }
}
