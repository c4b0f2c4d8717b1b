//! Where in the program one value is still needed: the blocks that it is live into and out of, and its last uses.
//!
//! This is the classic notion, so it follows every edge and counts every use, dead or not, but for a debug record's. A `phi` uses
//! a value at the end of the block that it comes from. A query walks only the value's own
//! range. The first one that leaves a block indexes the body's edges.

mod blocks;
mod necks;

use std::cell::{Cell, RefCell, RefMut};
use std::ops::Range;

use ir_analyzer_ir::{Block, BodyRef, Operation, Region, Value};
use smallvec::SmallVec;

use crate::blocks::reachable_from;
use crate::flow::runs_at_most_one_region;
use crate::slice::is_debug_record;
use blocks::{LiveBlocks, Mask, members};
use necks::{Necks, Stretch};

/// Many values that each cross many tangled blocks, or many regions, take quadratic time, so a caller that asks about them all stops here.
const MAX_STEPS: usize = 8_000_000;
/// A large body gets more, for its many short ranges.
const STEPS_PER_USE: usize = 8;
/// So many values cross a block in one step.
const BATCH: usize = Mask::BITS as usize;

/// Disjoint runs of the positions of operations, in order.
pub type Runs = SmallVec<[Range<usize>; 2]>;

/// Answers for the values of one body.
pub struct LiveRanges<'a> {
    body: BodyRef<'a>,
    blocks: RefCell<LiveBlocks<'a>>,
    steps: Cell<usize>,
}

/// All lists are in the order of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LiveRange {
    /// Blocks of the value's own region, here and in `live_out`. It is never live into the block that defines it.
    pub live_in: Vec<Block>,
    pub live_out: Vec<Block>,
    /// Empty if it has no use, or if every use can be reached again by a branch.
    pub last_uses: Vec<LastUse>,
    /// The last operation in the text that the range covers. It covers the regions of a loop too.
    pub end: Option<Operation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastUse {
    Operand(Operation),
    /// It is used in a region of this operation that may run again, so it lives to the operation's end.
    Loop(Operation),
}

/// How far a value is needed into a block that it is not live out of.
enum Reach {
    Last(LastUse),
    /// Into regions of this operation that run at most once.
    Into(Operation),
}

impl LastUse {
    pub fn operation(self) -> Operation {
        let (LastUse::Operand(op) | LastUse::Loop(op)) = self;
        op
    }
}

impl<'a> LiveRanges<'a> {
    pub fn new(body: BodyRef<'a>) -> LiveRanges<'a> {
        LiveRanges { body, blocks: RefCell::new(LiveBlocks::new(body)), steps: Cell::new(0) }
    }

    /// Whether the queries so far took too many steps. They still get answers.
    pub fn is_over_budget(&self) -> bool {
        self.steps.get() > MAX_STEPS + STEPS_PER_USE * self.body.uses().len()
    }

    pub fn of(&self, value: Value) -> LiveRange {
        let (body, mut range) = (self.body, LiveRange::default());
        let later = |a: Option<Operation>, b| a.into_iter().chain(b).max_by_key(|&op| body.position(op));
        let mut blocks = self.walk(&[value], &[], |_, _, reach| {
            if let Reach::Last(last) = reach {
                range.last_uses.push(last);
            }
        });
        let region = body[body.defining_block(value)].region;
        for (block, masks) in blocks.in_order() {
            if masks.live_out != 0 {
                range.end = later(range.end, body.last_operation(block));
            }
            if body[block].region == region {
                range.live_in.extend((masks.live_in != 0).then_some(block));
                range.live_out.extend((masks.live_out != 0).then_some(block));
            }
        }
        range.last_uses.sort_unstable_by_key(|last| body.position(last.operation()));
        range.end = later(range.end, range.last_uses.last().map(|last| last.operation()));
        range
    }

    /// Those of `values` that are live into `block`, which is of their own region, by their ids. `None` if that is over the budget.
    pub fn live_into(&self, block: Block, values: &[Value]) -> Option<Vec<Value>> {
        let (body, ahead) = (self.body, reachable_from(self.body, block));
        // Unless control can come to its definition again, a value is live if it can come to a use.
        let (walked, mut live): (Vec<Value>, Vec<Value>) =
            values.iter().partition(|&&value| ahead.contains(body.defining_block(value)));
        let holder = |user| body.block_holding(body[block].region, user);
        live.retain(|&value| users(body, value).filter_map(holder).any(|user| ahead.contains(user)));
        for batch in walked.chunks(BATCH) {
            live.extend(members(self.walk(batch, &[], |_, _, _| {}).masks(block).live_in).map(|place| batch[place]));
            if self.is_over_budget() {
                return None;
            }
        }
        live.sort_unstable();
        Some(live)
    }

    /// The operations at which the value exists and is still needed, its definition and last uses included. `None` if it is
    /// used above its definition, as in a graph region.
    pub fn covered(&self, value: Value) -> Option<Runs> {
        self.covered_by_each(&[value]).next()?
    }

    /// [`LiveRanges::covered`] for each of `values`, at far less cost than one by one.
    pub fn covered_by_each(&self, values: &[Value]) -> impl Iterator<Item = Option<Runs>> {
        // Finding them costs as much as walking one batch through the whole body.
        let necks = if values.len() > BATCH { Necks::of(self.body) } else { Necks::default() };
        values.chunks(BATCH).flat_map(move |batch| self.pieces(batch, &necks).into_iter().zip(batch)).map(
            |(mut runs, &value)| {
                if runs.iter().any(|run| run.end < run.start) {
                    return None;
                }
                if let Some(op) = self.body.defining_operation(value).filter(|_| !runs.is_empty()) {
                    runs.push(self.body.position(op)..self.body.position(op) + 1);
                }
                join_runs(&mut runs);
                Some(runs)
            },
        )
    }

    /// For each of `batch`, the runs that it covers after its definition, in no order.
    fn pieces(&self, batch: &[Value], necks: &Necks) -> Vec<Runs> {
        let (body, mut runs) = (self.body, vec![Runs::new(); batch.len()]);
        let within = |block: Block| body.positions(body.operations_within(block));
        let past_regions = |op: Operation| body.positions(body.with_nested(op)).end;
        // A result does not exist while the regions of its operation run.
        let start = |place: usize, block: Block| match body.defining_operation(batch[place]) {
            Some(op) if body[op].block == block => past_regions(op),
            _ => within(block).start,
        };
        let last_user = |value| users(body, value).max_by_key(|&op| body.position(op));
        let skipped: Vec<_> = batch.iter().map(|&value| necks.stretch(body, value, last_user(value)?)).collect();
        for (runs, stretch) in runs.iter_mut().zip(&skipped) {
            runs.extend(stretch.map(|Stretch { first, after }| first.start..after.start));
        }
        let mut blocks = self.walk(batch, &skipped, |place, block, reach| {
            let end = match reach {
                Reach::Last(LastUse::Loop(op)) => past_regions(op),
                Reach::Last(LastUse::Operand(op)) | Reach::Into(op) => body.position(op) + 1,
            };
            runs[place].push(start(place, block)..end);
        });
        // A run goes on through blocks that follow one another, so only a change between those costs a step for each value.
        let (mut open, mut starts, mut end): (Mask, _, _) = (0, [0; BATCH], 0);
        for (block, masks) in blocks.in_order().filter(|(_, masks)| masks.live_out != 0) {
            let going_on = if within(block).start == end { open & masks.live_out & !masks.defined } else { 0 };
            members(open & !going_on).for_each(|place| runs[place].push(starts[place]..end));
            members(masks.live_out & !going_on).for_each(|place| starts[place] = start(place, block));
            (open, end) = (masks.live_out, within(block).end);
        }
        members(open).for_each(|place| runs[place].push(starts[place]..end));
        self.count_steps(runs.iter().map(Runs::len).sum());
        runs
    }

    /// Finds the blocks that each of `batch` is live into and out of. Tells, by its place there, where it ends within a block.
    /// It leaves out the stretch that `skipped` has for a value, and takes up again on either side.
    fn walk(
        &self,
        batch: &[Value],
        skipped: &[Option<Stretch>],
        mut visit: impl FnMut(usize, Block, Reach),
    ) -> RefMut<'_, LiveBlocks<'a>> {
        let (body, mut blocks) = (self.body, self.blocks.borrow_mut());
        blocks.clear();
        let users_of = |&value: &Value| {
            let mut users: Vec<Operation> = users(body, value).collect();
            body.sort_operations(&mut users);
            users
        };
        let mut users: Vec<Vec<Operation>> = batch.iter().map(users_of).collect();
        for (place, stretch) in skipped.iter().enumerate() {
            if let Some(Stretch { first, after }) = stretch {
                users[place].retain(|&user| !(first.start..after.start).contains(&body.position(user)));
                blocks.define(after.block, 1 << place);
                blocks.need(first.block, 1 << place);
            }
        }
        let (mut pending, mut last_users) = (Vec::new(), Vec::new());
        for (place, &value) in batch.iter().enumerate() {
            let home = body.defining_block(value);
            blocks.define(home, 1 << place);
            pending.push((place, body[home].region, &users[place][..]));
        }
        // Each round goes one region further in.
        while !pending.is_empty() {
            for (place, region, users) in pending.drain(..) {
                for (block, op) in self.last_users(region, users) {
                    blocks.need(block, 1 << place);
                    last_users.push((place, users, block, op));
                }
            }
            self.count_steps(blocks.settle());
            for (place, users, block, op) in last_users.drain(..) {
                if blocks.masks(block).live_out & 1 << place != 0 {
                    continue;
                }
                match among(body, users, body.positions(body.nested_operations(op))) {
                    [] => visit(place, block, Reach::Last(LastUse::Operand(op))),
                    _ if !runs_at_most_one_region(body, op) => visit(place, block, Reach::Last(LastUse::Loop(op))),
                    inner => {
                        visit(place, block, Reach::Into(op));
                        pending.extend(body.regions_of(op).filter_map(|region| {
                            let within = |block: &Block| body.positions(body.operations_within(*block));
                            let blocks = body.blocks_of(region);
                            let positions = within(blocks.first()?).start..within(blocks.last()?).end;
                            Some((place, region, among(body, inner, positions)))
                        }));
                    }
                }
            }
        }
        blocks
    }

    /// Each block of `region` that has a user, with its last operation that is or holds one.
    fn last_users(&self, region: Region, users: &[Operation]) -> SmallVec<[(Block, Operation); 2]> {
        let body = self.body;
        let mut found = SmallVec::<[(Block, Operation); 2]>::new();
        for &user in users.iter().rev() {
            if let Some(block) = body.block_holding(region, user)
                && found.last().is_none_or(|&(last, _)| last != block)
            {
                let mut around =
                    std::iter::successors(Some(user), |&op| body.parent(op)).inspect(|_| self.count_steps(1));
                found.extend(around.find(|&op| body[op].block == block).map(|op| (block, op)));
            }
        }
        found
    }

    fn count_steps(&self, count: usize) {
        self.steps.update(|steps| steps + count);
    }
}

/// With repeats.
fn users(body: BodyRef, value: Value) -> impl Iterator<Item = Operation> {
    let users = body.body.uses_of(value).iter().map(move |&operand| body.user(operand));
    users.filter(move |&user| !is_debug_record(body, user))
}

/// Puts runs in order, and makes one of those that touch.
pub fn join_runs(runs: &mut Runs) {
    runs.retain(|run| run.start < run.end);
    runs.sort_unstable_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let joins = next.start <= run.end;
        if joins {
            run.end = run.end.max(next.end);
        }
        joins
    });
}

/// Those of `operations`, which are in the order of the text, that have one of `positions`.
fn among<'a>(body: BodyRef, operations: &'a [Operation], positions: Range<usize>) -> &'a [Operation] {
    let before = |position: usize| operations.partition_point(|&op| body.position(op) < position);
    &operations[before(positions.start)..before(positions.end)]
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    /// Describes the range of `%v`. Lines count from the function's header, which is 1.
    fn check(text: &str, expected: Expect) {
        let document = ir_analyzer_mlir::parse(text);
        assert_eq!(document.diagnostics(), []);
        let body = document.bodies().last().unwrap();
        let range = LiveRanges::new(body).of(body.values().find(|&value| body.value_name(value) == "%v").unwrap());
        let line = |op| document.text().byte_to_line(body.name_span(op).start as usize);
        let label = |&block: &Block| body[block].label.expand().map_or("entry", |label| body.interner().text(label));
        let last = |last: &LastUse| match *last {
            LastUse::Operand(op) => format!("line {}", line(op)),
            LastUse::Loop(op) => format!("loop {}", line(op)),
        };
        expected.assert_eq(&format!(
            "in [{}] out [{}] last [{}] end {:?}",
            range.live_in.iter().map(label).collect::<Vec<_>>().join(" "),
            range.live_out.iter().map(label).collect::<Vec<_>>().join(" "),
            range.last_uses.iter().map(last).collect::<Vec<_>>().join(", "),
            range.end.map(line),
        ));
    }

    #[test]
    fn only_paths_to_a_use_keep_a_value() {
        check(
            r#"
func.func @f(%v: i32, %c: i1) {
  "t.use"(%v) : (i32) -> ()
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^reads
^right:
  return
^reads:
  "t.use"(%v) : (i32) -> ()
  return
}"#,
            expect!["in [left reads] out [entry left] last [line 9] end Some(9)"],
        );
    }

    #[test]
    fn a_back_edge_keeps_a_value_past_its_use() {
        check(
            r#"
func.func @f(%v: i32, %c: i1) {
  cf.br ^head
^head:
  "t.use"(%v) : (i32) -> ()
  cf.cond_br %c, ^latch, ^exit
^latch:
  cf.br ^head
^exit:
  return
}"#,
            expect!["in [head latch] out [entry head latch] last [] end Some(7)"],
        );
    }

    #[test]
    fn a_use_in_a_loop_lasts_to_its_end_and_one_in_a_branch_does_not() {
        check(
            r#"
func.func @f(%v: i32, %c: i1, %n: index) {
  scf.if %c {
    "t.use"(%v) : (i32) -> ()
    "t.other"() : () -> ()
  } else {
    scf.for %i = %n to %n step %n {
      "t.use"(%v) : (i32) -> ()
    }
  }
  return
}"#,
            expect!["in [] out [] last [line 3, loop 6] end Some(6)"],
        );
    }

    #[test]
    fn values_that_are_walked_together_get_what_each_gets_alone_in_fewer_steps() {
        let (count, mut rng) = (300, fastrand::Rng::with_seed(1));
        let mut text = "func.func @f(%c: i1) {\n".to_owned();
        for n in 0..count {
            let (used, back) = (rng.usize(..=n), rng.usize(..=n));
            text += &format!("%v{n} = t.make\nscf.if %c {{\nt.use %v{used}\n}}\n");
            let branch = if back > 0 && n % 7 == 0 { format!("cond_br %c, ^b{},", back - 1) } else { "br".to_owned() };
            text += &format!("cf.{branch} ^b{n}\n^b{n}:\n");
        }
        let document = ir_analyzer_mlir::parse(&(text + "return\n}"));
        assert_eq!(document.diagnostics(), []);
        let body = document.bodies().last().unwrap();
        let (values, together, alone) = (Vec::from_iter(body.values()), LiveRanges::new(body), LiveRanges::new(body));
        assert!(together.covered_by_each(&values).eq(values.iter().map(|&value| alone.covered(value))));
        assert!(together.steps.get() * 3 < alone.steps.get(), "{:?} {:?}", together.steps, alone.steps);
        let block = body.blocks_of(Region::ROOT)[count / 2];
        let live = values.iter().copied().filter(|&value| alone.of(value).live_in.contains(&block));
        assert_eq!(together.live_into(block, &values), Some(live.collect()));
    }

    /// A chain of blocks that each define a value and use some. `branch` gives the other target of a block, if it has one.
    fn chain(
        count: usize,
        rng: &mut fastrand::Rng,
        branch: impl Fn(usize, &mut fastrand::Rng) -> Option<usize>,
    ) -> String {
        let mut text = "func.func @f(%c: i1) {\ncf.br ^b0\n".to_owned();
        for n in 0..count {
            let (used, nested) = (rng.usize(..=n), rng.usize(..=n));
            text += &format!("^b{n}:\n%v{n} = t.make\nt.use %v{used}\nscf.if %c {{\nt.use %v{nested}\n}}\n");
            text += &match branch(n, rng) {
                Some(other) if other == n + 1 => "return\n".to_owned(),
                Some(other) => format!("cf.cond_br %c, ^b{}, ^b{}\n", other.min(count), n + 1),
                None => format!("cf.br ^b{}\n", n + 1),
            };
        }
        text + &format!("^b{count}:\nreturn\n}}")
    }

    #[test]
    fn stretches_that_are_skipped_change_no_range() {
        for seed in 0..12 {
            let near =
                |n: usize, rng: &mut fastrand::Rng| (rng.u8(..8) == 0).then(|| (n + rng.usize(..7)).saturating_sub(2));
            // Some of these use a value that a branch has passed by, or have blocks that never run.
            let document = ir_analyzer_mlir::parse(&chain(140, &mut fastrand::Rng::with_seed(seed), |n, rng| {
                near(n, rng).filter(|&other| seed % 2 == 0 || other != n + 1)
            }));
            let body = document.bodies().last().unwrap();
            let (values, ranges) = (Vec::from_iter(body.values()), LiveRanges::new(body));
            assert!(ranges.covered_by_each(&values).eq(values.iter().map(|&value| ranges.covered(value))), "{seed}");
        }
    }

    #[test]
    fn long_ranges_take_steps_in_proportion_to_their_number() {
        let steps = |count| {
            let in_small_loops = |n: usize, _: &mut fastrand::Rng| (n % 3 == 2).then(|| n - 1);
            let document = ir_analyzer_mlir::parse(&chain(count, &mut fastrand::Rng::with_seed(1), in_small_loops));
            let body = document.bodies().last().unwrap();
            let ranges = LiveRanges::new(body);
            assert!(ranges.covered_by_each(&Vec::from_iter(body.values())).all(|runs| runs.is_some()));
            ranges.steps.get()
        };
        assert!(steps(4000) < 9 * steps(500), "{} {}", steps(4000), steps(500));
    }

    #[test]
    fn an_unused_value_has_no_range() {
        check("func.func @f(%v: i32) {\n  return\n}", expect!["in [] out [] last [] end None"]);
    }
}
