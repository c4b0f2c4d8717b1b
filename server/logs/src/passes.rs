//! The list of a log's passes, or of those that one symbol went through.

use ir_analyzer_ir::log::{Extent, Omission, PrintedForm, When};
use rustc_hash::FxHashMap;

use crate::effects::Outcome;
use crate::lineage::Step;
use crate::{Change, DumpId, Effect, ItemId, Log, Name, SymbolId};

#[derive(Clone, Copy, Debug)]
pub struct PassEntry {
    pub dump: DumpId,
    /// The symbol that was asked for, or else the dump's first item. A pass that removed the symbol has none.
    pub item: Option<ItemId>,
    /// The last earlier dump that holds the same, and how this one differs from it.
    pub previous: Option<DumpId>,
    pub since_previous: Change,
    /// What the pass itself did.
    pub effect: Effect,
    /// Operations, counted by name: one that takes the place of its like is neither.
    pub added: u32,
    pub removed: u32,
    /// It is the dump before a pass, and the dump after that pass tells the same.
    pub is_repeated: bool,
}

impl Log {
    /// One for each dump, or with `symbol` for each that holds it or whose pass created or removed it.
    pub fn passes(&self, symbol: Option<SymbolId>) -> impl Iterator<Item = PassEntry> {
        let all = self.dumps().filter(move |_| symbol.is_none()).map(|dump| self.pass(dump, None));
        all.chain(symbol.into_iter().flat_map(|symbol| self.passes_of(symbol)))
    }

    /// Whether `entry` belongs in the short list: its pass changed something, may have, or failed.
    pub fn is_notable(&self, entry: &PassEntry) -> bool {
        let [_, subject] = self.subject(entry.dump);
        // The dump of a whole module shows the functions that the pass did not run on too.
        let is_other_function =
            |item| self.parent(item).is_some() && subject.is_some_and(|it| !self.is_within(item, it));
        let has_failed = self[entry.dump].pass.has_failed && !entry.item.is_some_and(is_other_function);
        entry.effect.is_change() && !entry.is_repeated || has_failed
    }

    /// A few words for a row of a list, such as `+2 -5` or `unchanged`.
    pub fn summary(&self, entry: &PassEntry) -> String {
        let counts = (entry.added + entry.removed > 0).then(|| format!("+{} -{}", entry.added, entry.removed));
        let is_identified = entry.item.is_some_and(|item| self.links(item).symbol.is_some());
        let is_first = is_identified && entry.previous.is_none() && self[entry.dump].pass.when == When::After;
        let word = match entry.effect {
            _ if self[entry.dump].pass.has_failed => "failed",
            Effect::Unknown if self.is_damaged(entry.dump) => "damaged",
            Effect::Unknown if is_first => "first",
            Effect::Unknown => "unknown",
            Effect::Nothing => "unchanged",
            Effect::Locations => "locations",
            Effect::Shared => "perhaps",
            Effect::Created => "created",
            Effect::Removed => "removed",
            Effect::Code => return counts.unwrap_or_else(|| "changed".to_owned()),
        };
        counts.map_or_else(|| word.to_owned(), |counts| format!("{word} {counts}"))
    }

    /// Why the diff of `entry` may not be the work of its pass alone.
    pub fn doubt(&self, entry: &PassEntry) -> Option<&'static str> {
        match entry.effect {
            Effect::Shared => Some("other passes may have made these changes: the log does not set this one apart"),
            Effect::Unknown if self.is_damaged(entry.dump) => Some("this dump is cut off, or holds other output"),
            Effect::Unknown => Some("the log does not show both sides of this pass in a way that can be compared"),
            _ => None,
        }
    }

    fn is_within(&self, item: ItemId, name: &str) -> bool {
        self.outward(item).any(|it| self.name(it) == name)
    }

    fn passes_of(&self, symbol: SymbolId) -> Vec<PassEntry> {
        let mut entries = Vec::from_iter(self.occurrences(symbol).map(|item| self.pass(self[item].dump, Some(item))));
        for (dump, event) in self.events.of_symbol(symbol) {
            if let Err(place) = entries.binary_search_by_key(&dump, |entry| entry.dump) {
                let previous = event.old.map(|old| self[old].dump);
                let since_previous = if previous.is_some() { Change::Code } else { Change::Unknown };
                entries.insert(place, PassEntry { previous, since_previous, ..self.entry(dump, None, &[event]) });
            }
        }
        entries
    }

    pub(crate) fn pass(&self, dump: DumpId, scope: Option<ItemId>) -> PassEntry {
        let item = scope.or_else(|| self[dump].items().next());
        let mut entry = self.entry(dump, item, &self.outcomes(dump, scope));
        let roots = self[dump].items().filter(|&item| self.parent(item).is_none());
        let compared = match scope {
            Some(item) => Some(self.since_previous(item)),
            None => roots.map(|root| self.since_previous(root)).max(),
        };
        if let Some((change, previous)) = compared {
            (entry.since_previous, entry.previous) = (change, previous.map(|item| self[item].dump));
        }
        let is_subject = scope.is_none_or(|item| self.subject(dump)[1] == Some(self.name(item)));
        if let Some(said) = self.change_by_header(dump).filter(|_| is_subject) {
            entry.since_previous = said;
            entry.effect = if said == Change::Code { Effect::Code } else { Effect::Nothing };
        }
        entry
    }

    /// Where the compiler has compared the code itself.
    fn change_by_header(&self, dump: DumpId) -> Option<Change> {
        let own = &self[dump];
        let follows_pass = own.pass.when == When::After && !own.pass.name.is_empty();
        match own.omission {
            Some(Omission::Unchanged) => Some(Change::Nothing),
            Some(Omission::Deleted) => Some(Change::Code),
            Some(Omission::Filtered) => None,
            None => (self.events.dumps_only_changes && follows_pass).then_some(Change::Code),
        }
    }

    fn entry(&self, dump: DumpId, item: Option<ItemId>, outcomes: &[Outcome]) -> PassEntry {
        let effect = match outcomes {
            [own, ..] if matches!(own.effect, Effect::Created | Effect::Removed) => own.effect,
            _ => match outcomes.iter().map(|outcome| outcome.effect).max() {
                Some(Effect::Created | Effect::Removed) => Effect::Code,
                greatest => greatest.unwrap_or(Effect::Unknown),
            },
        };
        let other_side = item.and_then(|item| self.across(item)).map(|other| &self[self[other].dump].pass);
        let own = &self[dump].pass;
        let is_repeated =
            own.when == When::Before && other_side.is_some_and(|it| it.when == When::After && it.name == own.name);
        let (added, removed) = self.count_operations(outcomes);
        PassEntry { dump, item, previous: None, since_previous: Change::Unknown, effect, added, removed, is_repeated }
    }

    /// With all that `item` holds.
    fn since_previous(&self, item: ItemId) -> (Change, Option<ItemId>) {
        if let Some(partial) = self.partials.get(item) {
            return (partial.change, partial.same_loop.or(partial.earlier_whole));
        }
        let neighbour = self.links(item).previous.expand();
        let Some(previous) = self.partials.nearest_whole(neighbour, Step::Previous) else {
            return (Change::Unknown, None);
        };
        // The fingerprint of each holder has the names of what it holds, so unequal trees differ in some pair.
        let pairs = self.subtree(previous).zip(self.subtree(item));
        (pairs.map(|(old, new)| self.change_between(old, new)).max().unwrap_or(Change::Unknown), Some(previous))
    }

    fn count_operations(&self, outcomes: &[Outcome]) -> (u32, u32) {
        let mut balance: FxHashMap<Name, i64> = FxHashMap::default();
        for outcome in outcomes.iter().filter(|outcome| outcome.effect > Effect::Locations) {
            let kinds = [outcome.old, outcome.new]
                .map(|side| side.map(|it| (self[it].extent, self[it].form == PrintedForm::Text)));
            let are_alike =
                kinds[0] == kinds[1] || kinds.contains(&None) && kinds.contains(&Some((Extent::Whole, false)));
            for (side, sign) in [(outcome.old, -1), (outcome.new, 1)].into_iter().filter(|_| are_alike) {
                for &(name, count) in side.and_then(|item| self.version(item)).iter().flat_map(|it| &it.operations) {
                    *balance.entry(name).or_default() += sign * i64::from(count);
                }
            }
        }
        let sum = |sign: i64| balance.values().map(|net| (sign * net).max(0)).sum::<i64>() as u32;
        (sum(1), sum(-1))
    }
}
