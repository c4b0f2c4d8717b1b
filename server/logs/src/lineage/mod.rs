//! Which items of a log are the same symbol, and which of them show it before and after each pass.
//!
//! It reads only [`Shape`]s and [`Frame`]s, so it serves both an index and a log that is open in an editor.

mod candidates;
mod identity;
mod nesting;
mod restarts;

use std::iter::successors;
use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, entity_impl};
use ir_analyzer_ir::log::{Pass, SymbolKind, When};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Name, Names};
use nesting::InnerDumps;

/// Items are numbered through the whole log, each after the one that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(u32);
entity_impl!(ItemId);

/// Reading on in a log that has grown may renumber the symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(u32);
entity_impl!(SymbolId);

/// What tells an item from others.
#[derive(Clone, Copy)]
pub struct Shape {
    /// With its `@`, or else that of its operation.
    pub name: Name,
    pub operation: Name,
    /// A hash of its type.
    pub detail: u32,
    pub kind: SymbolKind,
    /// How many items before it the one that holds it comes. 0 if none does.
    pub parent_distance: u32,
}

/// One dump.
pub struct Frame<'a> {
    pub pass: &'a Pass,
    pub items: Range<usize>,
    /// The operation that the pass ran on, and its symbol, if the header names them.
    pub subject: [Option<Name>; 2],
    /// It shows all that its first item holds.
    pub is_whole: bool,
    /// Its pass may have run others.
    pub may_be_outer: bool,
}

/// The same symbol in other dumps.
#[derive(Clone, Copy, Default)]
pub struct Links {
    /// `None` if it fits several.
    pub symbol: PackedOption<SymbolId>,
    /// In the nearest dumps that hold it.
    pub previous: PackedOption<ItemId>,
    pub next: PackedOption<ItemId>,
    /// As the pass of this dump found it and left it, where the log shows that for certain.
    pub before_pass: PackedOption<ItemId>,
    pub after_pass: PackedOption<ItemId>,
    /// What a diff compares it with.
    pub compared: PackedOption<ItemId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Previous,
    Next,
}

#[derive(Default)]
pub struct Lineage {
    /// For each item.
    pub links: Vec<Links>,
    /// For each dump, that of the pass that ran its pass.
    pub outer_dumps: Vec<Option<u32>>,
    /// The last item of each symbol that a pass removed, and the first item of the dump that lacks it.
    pub removals: Vec<(ItemId, ItemId)>,
}

impl Lineage {
    pub fn trace(dumps: &[Frame], items: &[Shape]) -> Lineage {
        let (mut links, removals) = identity::follow_symbols(dumps, items);
        let inner_dumps = nesting::inner_dumps(dumps, items);
        skip_inner_dumps(&mut links, dumps, &inner_dumps);
        let mut outer_dumps = vec![None; dumps.len()];
        for (outer, inner) in (0..).zip(inner_dumps) {
            if let InnerDumps::These(inner) = inner {
                outer_dumps[inner].iter_mut().for_each(|known| *known = known.or(Some(outer)));
            }
        }
        Lineage { links, outer_dumps, removals }
    }
}

impl Shape {
    /// `symbol` has its `@`. `detail` tells namesakes apart.
    pub fn new(names: &mut Names, operation: &str, symbol: Option<&str>, detail: &str, kind: SymbolKind) -> Shape {
        let (name, operation) = (names.name(symbol.unwrap_or(operation)), names.name(operation));
        Shape { name, operation, detail: xxh3_64(detail.as_bytes()) as u32, kind, parent_distance: 0 }
    }

    pub fn is_named(&self) -> bool {
        self.name != self.operation
    }

    /// The place of the item that holds this one, which is at `own`.
    pub fn parent(&self, own: usize) -> Option<usize> {
        (self.parent_distance > 0).then(|| own - self.parent_distance as usize)
    }
}

impl Links {
    /// The symbol on one side of this dump's pass.
    pub fn towards(self, step: Step) -> Option<ItemId> {
        if step == Step::Next { self.after_pass } else { self.before_pass }.expand()
    }
}

impl Step {
    /// From a dump to the other side of its pass.
    pub fn across(pass: &Pass) -> Step {
        if pass.when == When::Before { Step::Next } else { Step::Previous }
    }
}

/// Makes the links of a pass that ran others lead past the dumps of those.
fn skip_inner_dumps(links: &mut [Links], dumps: &[Frame], inner_dumps: &[InnerDumps]) {
    // They are applied at the end, since each search follows the links between neighbours.
    let mut changes = Vec::new();
    for (dump, inner) in dumps.iter().zip(inner_dumps) {
        let inner_items = match inner {
            InnerDumps::These(inner) if !inner.is_empty() => {
                dumps[inner.start].items.start..dumps[inner.end - 1].items.end
            }
            InnerDumps::These(_) | InnerDumps::None => continue,
            InnerDumps::Unknown => {
                let unlinked = |item: usize| Links { before_pass: None.into(), after_pass: None.into(), ..links[item] };
                changes.extend(dump.items.clone().map(|item| (item, unlinked(item))));
                continue;
            }
        };
        let (step, adjacent) = (Step::across(dump.pass), &*links);
        for item in dump.items.clone() {
            let versions = || successors(adjacent[item].towards(step), |it| adjacent[it.index()].towards(step));
            let (mut own, outside) = (adjacent[item], versions().find(|other| !inner_items.contains(&other.index())));
            if step == Step::Next {
                own.after_pass = outside.into();
            } else {
                own.before_pass = outside.into();
                // If the log starts inside the pass, its first dump is the nearest there is to the pass's input.
                own.compared = outside.or_else(|| versions().last()).into();
            }
            changes.push((item, own));
        }
    }
    changes.into_iter().for_each(|(item, own)| links[item] = own);
}
