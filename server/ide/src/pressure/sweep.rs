//! Adds up what is live at each operation of a function, in time that follows the number of live ranges.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use ir_analyzer_analysis::live_range::{LiveRanges, Runs, join_runs};
use ir_analyzer_ir::{BodyRef, Ids, Operation, Value};
use rustc_hash::FxHashMap;

use super::owners::Owners;

/// What is live at one operation, or how that changes there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Total {
    pub values: i64,
    pub bytes: i128,
    /// How many of the values that own memory have no static size.
    pub without_size: i64,
}

pub(super) struct Sweep<'a, 'r> {
    body: BodyRef<'a>,
    operations: Ids<Operation>,
    owners: Owners<'a>,
    ranges: &'r LiveRanges<'a>,
    cancel: &'r AtomicBool,
}

enum Live {
    Value,
    /// That of this owner, with its size.
    Memory(Value, Option<u64>),
}

impl<'a, 'r> Sweep<'a, 'r> {
    /// `ranges` is that of `body`.
    pub fn new(
        body: BodyRef<'a>,
        operations: Ids<Operation>,
        ranges: &'r LiveRanges<'a>,
        cancel: &'r AtomicBool,
    ) -> Option<Self> {
        (!body.is_garbled() && !body.is_excerpt()).then(|| Sweep {
            body,
            operations,
            owners: Owners::new(body, operations),
            ranges,
            cancel,
        })
    }

    /// One for each operation. `None` if they have no order, if that takes too long, or once it is cancelled.
    /// It also tells `note` each run of operations in which an owner's memory is in use, if the size of that is known.
    pub fn totals(&mut self, mut note: impl FnMut(Value, u64, Range<usize>)) -> Option<Vec<Total>> {
        let mut totals = vec![Total::default(); self.operations.len() + 1];
        self.visit(|live, run| {
            for (index, sign) in [(run.start, 1), (run.end, -1)] {
                match live {
                    Live::Value => totals[index].values += sign,
                    Live::Memory(_, Some(bytes)) => totals[index].bytes += i128::from(sign) * i128::from(bytes),
                    Live::Memory(_, None) => totals[index].without_size += sign,
                }
            }
            if let Live::Memory(owner, Some(bytes)) = live {
                note(owner, bytes, run);
            }
        })?;
        totals.pop();
        let mut sum = Total::default();
        for total in &mut totals {
            sum.values += total.values;
            sum.bytes += total.bytes;
            sum.without_size += total.without_size;
            *total = sum;
        }
        Some(totals)
    }

    /// Tells each run of operations in which a value or an owner's memory is live. They count from the function's first.
    fn visit(&mut self, mut visit: impl FnMut(Live, Range<usize>)) -> Option<()> {
        let (body, within) = (self.body, self.body.positions(self.operations));
        let local = |run: &Range<usize>| run.start - within.start..run.end - within.start;
        let (ranges, values) = (self.ranges, Vec::from_iter(values_of(body, self.operations)));
        let mut shared: FxHashMap<Value, Runs> = FxHashMap::default();
        for (&value, runs) in values.iter().zip(ranges.covered_by_each(&values)) {
            let runs = runs.filter(|runs| runs.iter().all(|run| within.start <= run.start && run.end <= within.end))?;
            runs.iter().for_each(|run| visit(Live::Value, local(run)));
            if self.owners.is_alone(value) {
                let size = self.owners.size(value);
                runs.iter().for_each(|run| visit(Live::Memory(value, size), local(run)));
            } else {
                for owner in self.owners.needed_by(value) {
                    shared.entry(owner).or_default().extend(runs.iter().cloned());
                }
            }
            if ranges.is_over_budget() || self.cancel.load(Ordering::Relaxed) {
                return None;
            }
        }
        for (owner, mut runs) in shared {
            let size = self.owners.size(owner);
            join_runs(&mut runs);
            runs.iter().for_each(|run| visit(Live::Memory(owner, size), local(run)));
        }
        Some(())
    }
}

fn values_of(body: BodyRef, operations: Ids<Operation>) -> impl Iterator<Item = Value> {
    // A literal takes no room.
    let results = move |op| body.results(op).filter(move |_| !body[op].is_implied);
    operations.flat_map(move |op| {
        let block = body[op].block;
        let opens_block = body.operations_within(block).get(0) == Some(op);
        opens_block.then(|| body.arguments(block)).into_iter().flatten().chain(results(op))
    })
}
