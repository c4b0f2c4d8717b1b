//! Finds each symbol of a dump in the dumps before it.
//!
//! A symbol's identity is its path through the symbol tables. A dump of a nested operation does not show the path to that
//! operation, so we keep the tree of all symbols as the dumps have left it, and look for the dumped one in there.

use std::hash::Hash;
use std::iter::successors;
use std::ops::Range;

use cranelift_entity::EntityRef;
use ir_analyzer_ir::log::{SymbolKind, When};
use rustc_hash::{FxHashMap, FxHashSet};

use super::restarts::Restarts;
use super::{Frame, ItemId, Links, Shape, SymbolId};
use crate::Name;

/// Links each item with its neighbours. Also returns the removals, as [`super::Lineage`] has them.
pub(super) fn follow_symbols(dumps: &[Frame], items: &[Shape]) -> (Vec<Links>, Vec<(ItemId, ItemId)>) {
    let shared_names = shared_names(dumps, items);
    let mut tree = Tree {
        items,
        ends: subtree_ends(items),
        named_holders: named_holders(dumps, items, &shared_names),
        shared_names,
        symbols: Vec::new(),
        by_name: FxHashMap::default(),
        links: vec![Links::default(); items.len()],
        removals: Vec::new(),
        lost: FxHashMap::default(),
    };
    let mut restarts = Restarts::new(dumps, items);
    for (place, dump) in dumps.iter().enumerate() {
        for root in dump.items.clone().filter(|&item| items[item].parent(item).is_none()) {
            if restarts.may_restart_at(place) && !tree.is_lost_in_crowd(root) {
                tree.mark_gaps(&tree.candidates(root));
            }
            tree.follow(root, dump.is_whole);
            if tree.links[root].symbol.is_some() && tree.links[root].previous.is_none() {
                restarts.note_start(place);
            }
        }
    }
    (tree.links, tree.removals)
}

pub(super) struct Symbol {
    /// The last item that showed it.
    pub item: usize,
    /// `None` at the top, and also until a dump shows what is around it.
    pub parent: Option<SymbolId>,
    children: Vec<SymbolId>,
    /// A dump since that item may be of this symbol or of a namesake.
    has_gap: bool,
}

pub(super) struct Tree<'a> {
    pub items: &'a [Shape],
    /// For each item, the index after the last item inside it.
    ends: Vec<u32>,
    pub shared_names: FxHashSet<(Name, Name)>,
    symbols: Vec<Symbol>,
    /// The symbols that no pass has removed yet.
    by_name: FxHashMap<Name, Vec<SymbolId>>,
    links: Vec<Links>,
    removals: Vec<(ItemId, ItemId)>,
    /// For each shared name, the first items of the dumps of named operations that hold it, in order.
    named_holders: FxHashMap<Name, Vec<usize>>,
    /// For each name, the last item that had too many namesakes to look into. It is a gap for them all.
    lost: FxHashMap<Name, usize>,
}

impl Tree<'_> {
    /// Matches `root` and the items in it with known symbols, and brings the tree up to date.
    fn follow(&mut self, root: usize, is_whole: bool) {
        if self.is_lost_in_crowd(root) {
            return self.lost.extend((root..self.end(root)).map(|item| (self.items[item].name, item)));
        }
        let (name, operation) = self.key(root);
        // Until a whole module has been seen, it may be of a namesake that no dump has shown yet.
        let is_doubtful = self.inside(root).is_empty() && self.shared_names.contains(&(name, operation));
        let candidates = self.candidates(root);
        let known = match candidates[..] {
            [only] if !is_doubtful || self.is_module(self.top(only)) => Some(only),
            [] if !is_doubtful => None,
            [_, _, ..] if let Some(likely) = self.by_later_dump(root, &candidates) => {
                self.mark_gaps(&[likely]);
                Some(likely)
            }
            _ => return self.mark_gaps(&candidates),
        };
        let old = known.map_or(Vec::new(), |id| self.subtree(id));
        if let Some(id) = known {
            self.match_by_path(root, id);
            self.match_moved(root, &old);
        }
        let adopted = self.match_dumped_alone(root);
        self.record(root, old.into_iter().chain(adopted).collect(), is_whole);
    }

    fn by_later_dump(&self, root: usize, candidates: &[SymbolId]) -> Option<SymbolId> {
        let named = (root..self.end(root)).find(|&item| self.is_named(item))?;
        let holders = self.named_holders.get(&self.items[named].name)?;
        self.only_one_in(*holders.get(holders.partition_point(|&holder| holder <= root))?, candidates)
    }

    fn mark_gaps(&mut self, symbols: &[SymbolId]) {
        for id in symbols.iter().flat_map(|&id| self.subtree(id)).collect::<Vec<_>>() {
            self.symbols[id.index()].has_gap = true;
        }
    }

    fn match_by_path(&mut self, item: usize, id: SymbolId) {
        self.links[item].symbol = id.into();
        let first = Some(item + 1).filter(|&first| first < self.end(item));
        let children = successors(first, |&child| Some(self.end(child)).filter(|&next| next < self.end(item)));
        let (new, old) = (Vec::from_iter(children), self.symbol(id).children.clone());
        for (child, id) in self.pair(new, old, usize::MAX) {
            self.match_by_path(child, id);
        }
    }

    /// A name that is gone from one place and new in one other is a symbol that the pass has moved.
    fn match_moved(&mut self, root: usize, old: &[SymbolId]) {
        let taken = self.matched_in(root);
        let gone = Vec::from_iter(old.iter().copied().filter(|id| !taken.contains(id)));
        let new = self.inside(root).filter(|&item| self.symbol_of(item).is_none() && self.is_named(item)).collect();
        for (item, id) in self.pair(new, gone, 1) {
            self.links[item].symbol = id.into();
        }
    }

    /// Matches new items with symbols that have so far only been dumped alone. Returns those, with all that they held.
    fn match_dumped_alone(&mut self, root: usize) -> Vec<SymbolId> {
        let (mut adopted, own_top) = (Vec::new(), self.symbol_of(root).map(|id| self.top(id)));
        let mut seen = FxHashSet::default();
        for item in self.inside(root) {
            let is_free = |id: SymbolId| self.symbol(id).parent.is_none() && Some(id) != own_top;
            if self.symbol_of(item).is_some()
                || self.is_crowded(item)
                || !self.namesakes(item).iter().any(|&id| is_free(id))
            {
                continue;
            }
            if let [id] = self.candidates(item)[..]
                && is_free(id)
                && self.is_only_claim(item, id, root)
                && self.inside(item).all(|inner| self.symbol_of(inner).is_none())
                && seen.insert(id)
            {
                adopted.extend(self.subtree(id));
                self.match_by_path(item, id);
            }
        }
        adopted
    }

    /// False if `id` has another operation than `item`, and `root` holds a namesake that it may have become instead.
    fn is_only_claim(&self, item: usize, id: SymbolId, root: usize) -> bool {
        self.items[self.symbol(id).item].operation == self.items[item].operation
            || self.inside(root).all(|other| other == item || self.items[other].name != self.items[item].name)
    }

    /// Makes the tree hold what `root` shows. Those of `old` that it does not show have been removed.
    fn record(&mut self, root: usize, old: Vec<SymbolId>, is_whole: bool) {
        let shown = self.matched_in(root);
        let missing = FxHashSet::from_iter(old.iter().copied().filter(|id| !shown.contains(id)));
        for id in old {
            // A dump that was cut short says nothing about what it lacks.
            self.symbols[id.index()].children.retain(|child| !is_whole && missing.contains(child));
        }
        let mut renamed = Vec::new();
        for item in root..self.end(root) {
            let id = self.symbol_of(item).unwrap_or(SymbolId::new(self.symbols.len()));
            if let Some(symbol) = self.symbols.get_mut(id.index()) {
                symbol.has_gap |= self.lost.get(&self.items[item].name).is_some_and(|&lost| lost > symbol.item);
                link(&mut self.links, symbol, item);
                if self.items[symbol.item].name != self.items[item].name {
                    renamed.push((symbol.item, id));
                    self.by_name.entry(self.items[item].name).or_default().push(id);
                }
                (symbol.item, symbol.has_gap) = (item, false);
            } else {
                self.symbols.push(Symbol { item, parent: None, children: Vec::new(), has_gap: false });
                self.by_name.entry(self.items[item].name).or_default().push(id);
            }
            self.links[item].symbol = id.into();
            if let Some(parent) = self.items[item].parent(item).and_then(|parent| self.symbol_of(parent)) {
                self.symbols[id.index()].parent = Some(parent);
                self.symbols[parent.index()].children.push(id);
            }
        }
        let removed = Vec::from_iter(missing.into_iter().filter(|_| is_whole).map(|id| (self.symbol(id).item, id)));
        self.removals.extend(removed.iter().map(|&(item, _)| (ItemId::new(item), ItemId::new(root))));
        for (item, id) in removed.into_iter().chain(renamed) {
            self.by_name.entry(self.items[item].name).or_default().retain(|&other| other != id);
        }
    }

    /// Pairs by name and operation, then what is left by name alone, since lowering changes the operation.
    fn pair(&self, mut new: Vec<usize>, mut old: Vec<SymbolId>, max_namesakes: usize) -> Vec<(usize, SymbolId)> {
        // Most passes leave the symbols as they are.
        let is_same = |(&item, &id): (&usize, &SymbolId)| self.key(item) == self.key(self.symbol(id).item);
        if new.len() == old.len() && new.len() <= max_namesakes && new.iter().zip(&old).all(is_same) {
            return new.into_iter().zip(old).collect();
        }
        let mut pairs = self.pair_by(&mut new, &mut old, max_namesakes, |item| self.key(item));
        pairs.extend(self.pair_by(&mut new, &mut old, 1, |item| (self.key(item), self.items[item].detail)));
        pairs.extend(self.pair_by(&mut new, &mut old, max_namesakes, |item| self.items[item].name));
        pairs
    }

    /// Takes out the pairs with equal keys. Several with one key are paired in order, if both sides have as many.
    fn pair_by<Key: Hash + Eq>(
        &self,
        new: &mut Vec<usize>,
        old: &mut Vec<SymbolId>,
        max_namesakes: usize,
        key: impl Fn(usize) -> Key,
    ) -> Vec<(usize, SymbolId)> {
        let (mut groups, mut pairs) = (FxHashMap::<Key, (Vec<usize>, Vec<SymbolId>)>::default(), Vec::new());
        new.drain(..).for_each(|item| groups.entry(key(item)).or_default().0.push(item));
        old.drain(..).for_each(|id| groups.entry(key(self.symbol(id).item)).or_default().1.push(id));
        for (items, ids) in groups.into_values() {
            if items.len() == ids.len() && items.len() <= max_namesakes {
                pairs.extend(items.into_iter().zip(ids));
            } else {
                new.extend(items);
                old.extend(ids);
            }
        }
        new.sort_unstable();
        old.sort_unstable_by_key(|&id| self.symbol(id).item);
        pairs
    }

    fn matched_in(&self, root: usize) -> FxHashSet<SymbolId> {
        (root..self.end(root)).filter_map(|item| self.symbol_of(item)).collect()
    }

    /// With `id` itself.
    pub fn subtree(&self, id: SymbolId) -> Vec<SymbolId> {
        let (mut found, mut pending) = (Vec::new(), vec![id]);
        while let Some(id) = pending.pop() {
            found.push(id);
            pending.extend(&self.symbol(id).children);
        }
        found
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }

    fn symbol_of(&self, item: usize) -> Option<SymbolId> {
        self.links[item].symbol.expand()
    }

    pub fn is_module(&self, id: SymbolId) -> bool {
        matches!(self.items[self.symbol(id).item].kind, SymbolKind::Module | SymbolKind::Program)
    }

    fn end(&self, item: usize) -> usize {
        self.ends[item] as usize
    }

    pub fn namesakes(&self, item: usize) -> &[SymbolId] {
        self.by_name.get(&self.items[item].name).map_or(&[], Vec::as_slice)
    }

    pub fn inside(&self, item: usize) -> Range<usize> {
        item + 1..self.end(item)
    }

    pub fn is_named(&self, item: usize) -> bool {
        self.items[item].is_named()
    }

    pub fn key(&self, item: usize) -> (Name, Name) {
        (self.items[item].name, self.items[item].operation)
    }
}

/// Makes `item` the next of `symbol`.
fn link(links: &mut [Links], symbol: &Symbol, item: usize) {
    let (old, new) = (ItemId::new(symbol.item).into(), ItemId::new(item).into());
    (links[item].previous, links[symbol.item].next) = (old, new);
    if !symbol.has_gap {
        (links[item].before_pass, links[item].compared, links[symbol.item].after_pass) = (old, old, new);
    }
}

fn subtree_ends(items: &[Shape]) -> Vec<u32> {
    let mut ends = Vec::from_iter(1..=items.len() as u32);
    for (index, item) in items.iter().enumerate().rev() {
        if let Some(parent) = item.parent(index) {
            ends[parent] = ends[parent].max(ends[index]);
        }
    }
    ends
}

/// The names, each with its operation, that several symbols have: twice in one dump, or in dumps of two siblings.
fn shared_names(dumps: &[Frame], items: &[Shape]) -> FxHashSet<(Name, Name)> {
    let (mut shared, mut last_roots, mut root) = (FxHashSet::default(), FxHashMap::default(), 0);
    for item in dumps.iter().flat_map(|dump| dump.items.clone()) {
        if items[item].parent(item).is_none() {
            root = item;
        }
        let key = (items[item].name, items[item].operation);
        let other_root = last_roots.insert((key, items[root].operation), root);
        if other_root.is_some_and(|other| other == root || items[other].name != items[root].name) {
            shared.insert(key);
        }
    }
    shared
}

fn named_holders(dumps: &[Frame], items: &[Shape], shared: &FxHashSet<(Name, Name)>) -> FxHashMap<Name, Vec<usize>> {
    let mut holders: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    let is_of_named_holder = |dump: &&Frame| dump.items.len() > 1 && items[dump.items.start].is_named();
    for dump in dumps.iter().filter(is_of_named_holder).filter(|dump| dump.pass.when == When::After) {
        for item in items[dump.items.clone()][1..].iter().filter(|it| shared.contains(&(it.name, it.operation))) {
            holders.entry(item.name).or_default().push(dump.items.start);
        }
    }
    holders
}
