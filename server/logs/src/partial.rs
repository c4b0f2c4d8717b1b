//! Items that do not show all of their symbol: loops, damaged dumps, and headers that stand alone.
//!
//! Whole items are compared across these. A loop is compared with the dump of the same loop before it, or else block by
//! block with its function.

use ir_analyzer_ir::log::{Extent, Omission, PieceKind};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::lineage::Step;
use crate::{Aliases, Change, ItemId, Log, NormalForm};

#[derive(Default)]
pub(crate) struct Partials(FxHashMap<ItemId, Partial>);

#[derive(Clone, Copy)]
pub(crate) struct Partial {
    /// The nearest whole items of the symbol.
    pub earlier_whole: Option<ItemId>,
    pub later_whole: Option<ItemId>,
    /// What it shows that the items before it did not.
    pub change: Change,
    /// Whether it, or another partial item since the earlier whole one, may have changed the code.
    pub hides_changes: bool,
    /// The dump of the same loop before it.
    pub same_loop: Option<ItemId>,
    /// The first loop since the earlier whole item. Each loop's passes start with that one's.
    first_loop: Option<ItemId>,
}

/// The blocks of the last whole function that a loop was compared with.
#[derive(Default)]
struct KnownBlocks {
    function: Option<ItemId>,
    hashes: FxHashSet<u64>,
}

impl Partials {
    pub fn of(log: &Log) -> Partials {
        let (mut partials, mut known) = (Partials::default(), KnownBlocks::default());
        let items = || log.tables.items.keys().filter(|&item| log[item].extent != Extent::Whole);
        for item in items() {
            let partial = partials.follow(log, item, &mut known);
            partials.0.insert(item, partial);
        }
        for item in items().rev() {
            let later_whole = partials.nearest_whole(log.links(item).next.expand(), Step::Next);
            partials.0.entry(item).and_modify(|partial| partial.later_whole = later_whole);
        }
        partials
    }

    pub fn get(&self, item: ItemId) -> Option<Partial> {
        self.0.get(&item).copied()
    }

    /// `item` itself, if it is whole.
    pub fn nearest_whole(&self, item: Option<ItemId>, step: Step) -> Option<ItemId> {
        match self.get(item?) {
            Some(partial) if step == Step::Next => partial.later_whole,
            Some(partial) => partial.earlier_whole,
            None => item,
        }
    }

    fn follow(&self, log: &Log, item: ItemId, known: &mut KnownBlocks) -> Partial {
        let previous = log.links(item).previous.expand();
        let before = previous.and_then(|previous| self.get(previous));
        let earlier_whole = self.nearest_whole(previous, Step::Previous);
        let (is_loop, was_hidden) = (log[item].extent == Extent::Part, before.is_some_and(|it| it.hides_changes));
        let first_loop = before.and_then(|before| before.first_loop).or(is_loop.then_some(item));
        let pass = |item: ItemId| &log[log[item].dump].pass;
        let starts_loop = first_loop.is_some_and(|first| pass(first) == pass(item));
        let same_loop = previous.filter(|&previous| is_loop && !starts_loop && log[previous].extent == Extent::Part);
        let change = match (log[log[item].dump].omission, same_loop) {
            (Some(Omission::Unchanged), _) => Change::Nothing,
            (Some(Omission::Deleted), _) => Change::Code,
            _ if !is_loop => Change::Unknown,
            (_, Some(same)) if log[same].version == log[item].version => Change::Nothing,
            (_, Some(_)) => Change::Code,
            (_, None) => match earlier_whole.and_then(|function| known.has_all(log, function, item)) {
                Some(true) => Change::Nothing,
                // A change to another loop renumbers this one.
                Some(false) if !was_hidden => Change::Code,
                _ => Change::Unknown,
            },
        };
        let hides_changes = was_hidden || change != Change::Nothing;
        Partial { earlier_whole, later_whole: None, change, hides_changes, same_loop, first_loop }
    }
}

impl KnownBlocks {
    /// Whether each block of the loop `part` stands in `function` too. `None` if a dump cannot be read.
    fn has_all(&mut self, log: &Log, function: ItemId, part: ItemId) -> Option<bool> {
        if self.function != Some(function) {
            *self =
                KnownBlocks { function: Some(function), hashes: block_hashes(log, function)?.into_iter().collect() };
        }
        Some(block_hashes(log, part)?.iter().all(|hash| self.hashes.contains(hash)))
    }
}

/// Of the indented lines of each block, which are its instructions. A loop's dump numbers metadata in a way of its own.
fn block_hashes(log: &Log, item: ItemId) -> Option<Vec<u64>> {
    let dump = log[item].dump;
    let text = log.text(dump).ok()?;
    let form = NormalForm::of(log[dump].format(), &text.text, text.span_of(&log[item]), &[], &Aliases::default());
    let code = form.with_names(|_, name| match name.kind {
        PieceKind::Reference { .. } => ["", ""],
        _ => ["", form.spelling(name)],
    });
    let lines = Vec::from_iter(code.lines());
    let blocks = lines.split(|line| !line.starts_with(' ')).filter(|block| !block.is_empty());
    Some(blocks.map(|block| xxh3_64(block.concat().as_bytes())).collect())
}
