//! What the pass of a dump did to each symbol.
//!
//! That is not the same as how the dump differs from the one before. A dump before a pass shows the work of the pass before
//! that, and a module's dump shows the work of all the passes on its functions since the last one.

use ir_analyzer_ir::log::{Extent, Omission, When};

use crate::lineage::Step;
use crate::{Change, DumpId, ItemId, Log, SymbolId};

/// In rising order of what it tells, so that the effect on a whole is the greatest of those on its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Nothing,
    /// The log does not show the other side of the pass.
    Unknown,
    Locations,
    /// The code differs, but other passes that the log does not set apart may have done that.
    Shared,
    Created,
    Removed,
    Code,
}

/// The effect of one pass on one symbol, without the symbols in it.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub effect: Effect,
    /// What a diff shows. One is missing if the symbol was created or removed, or if the log lacks it.
    pub old: Option<ItemId>,
    pub new: Option<ItemId>,
}

#[derive(Default)]
pub(crate) struct Events {
    /// The symbols that were created or removed, by the dump of the pass that did it, in order.
    all: Vec<(DumpId, Outcome)>,
    /// The places in `all`, in the order of their symbols.
    by_symbol: Vec<(SymbolId, usize)>,
    /// Whether the compiler says which passes changed nothing, so that each dump is of a change.
    pub dumps_only_changes: bool,
}

impl Effect {
    /// Whether the pass belongs in a list of those that changed something.
    pub fn is_change(self) -> bool {
        self >= Effect::Locations
    }

    /// As JSON gives it.
    pub fn name(self) -> &'static str {
        match self {
            Effect::Nothing => "nothing",
            Effect::Unknown => "unknown",
            Effect::Locations => "locations",
            Effect::Shared => "shared",
            Effect::Created => "created",
            Effect::Removed => "removed",
            Effect::Code => "code",
        }
    }

    fn of(change: Change) -> Effect {
        match change {
            Change::Nothing => Effect::Nothing,
            Change::Locations => Effect::Locations,
            Change::Unknown => Effect::Unknown,
            Change::Code => Effect::Code,
        }
    }

    fn shared_if(self, is_shared: bool) -> Effect {
        if is_shared && self.is_change() { Effect::Shared } else { self }
    }
}

impl Outcome {
    pub fn item(self) -> Option<ItemId> {
        self.new.or(self.old)
    }

    fn unknown(item: ItemId) -> Outcome {
        Outcome { effect: Effect::Unknown, old: None, new: Some(item) }
    }
}

impl Events {
    pub fn of(log: &Log) -> Events {
        let is_new = |item: ItemId| log.links(item).previous.is_none() && log.links(item).symbol.is_some();
        let root = |item: ItemId| log.outward(item).skip(1).last();
        let created =
            log.tables.items.keys().filter(|&item| is_new(item)).filter_map(|item| {
                Some((root(item)?, Outcome { effect: Effect::Created, old: None, new: Some(item) }))
            });
        let removals = log.lineage.removals.iter();
        let removed = removals.map(|&(item, root)| {
            let old = log.partials.nearest_whole(Some(item), Step::Previous).or(Some(item));
            (root, Outcome { effect: Effect::Removed, old, new: None })
        });
        let mut all = Vec::from_iter(created.chain(removed).filter_map(|(root, outcome)| {
            let earlier = log.links(root).previous.expand()?;
            let blamed = if log.when(root) == When::After { root } else { earlier };
            let is_certain = log.outcome(blamed).effect != Effect::Shared && log.across(blamed).is_some();
            let is_between_passes = log.when(root) == When::Before && log.when(earlier) == When::After;
            let effect = outcome.effect.shared_if(!is_certain);
            (!is_between_passes).then_some((log[blamed].dump, Outcome { effect, ..outcome }))
        }));
        all.sort_by_key(|&(dump, outcome)| (dump, outcome.item()));
        let dumps_only_changes = log.dumps().any(|dump| log[dump].omission == Some(Omission::Unchanged));
        let symbol = |event: &Outcome| log.links(event.item()?).symbol.expand();
        let mut by_symbol = Vec::from_iter(all.iter().enumerate().filter_map(|(at, it)| Some((symbol(&it.1)?, at))));
        by_symbol.sort_unstable();
        Events { all, by_symbol, dumps_only_changes }
    }

    /// Its creation and its removal.
    pub fn of_symbol(&self, symbol: SymbolId) -> impl Iterator<Item = (DumpId, Outcome)> {
        let later = self.by_symbol[self.by_symbol.partition_point(|entry| entry.0 < symbol)..].iter();
        later.take_while(move |entry| entry.0 == symbol).map(|entry| self.all[entry.1])
    }

    fn in_dump(&self, dump: DumpId) -> impl Iterator<Item = Outcome> {
        let later = self.all[self.all.partition_point(|event| event.0 < dump)..].iter();
        later.take_while(move |event| event.0 == dump).map(|event| event.1)
    }
}

impl Log {
    /// Of the pass of `dump` on `scope` and all in it, or else on all that the dump holds. They are in the order of the text.
    pub(crate) fn outcomes(&self, dump: DumpId, scope: Option<ItemId>) -> Vec<Outcome> {
        let items = scope.map_or_else(|| Vec::from_iter(self[dump].items()), |it| self.subtree(it).collect());
        let mut outcomes = Vec::from_iter(items.into_iter().map(|item| self.outcome(item)));
        let symbol = |item: ItemId| self.links(item).symbol;
        let events = match scope.filter(|&item| !self.kind(item).holds_symbols()) {
            // A pass may create thousands of symbols, and each function's list asks.
            Some(leaf) => {
                let own = symbol(leaf).expand().into_iter().flat_map(|symbol| self.events.of_symbol(symbol));
                Vec::from_iter(own.filter(|event| event.0 == dump).map(|event| event.1))
            }
            None => self.events.in_dump(dump).collect(),
        };
        let is_in_scope = |event: &Outcome| {
            scope.is_none_or(|scope| {
                event.item().is_some_and(|item| self.outward(item).any(|it| symbol(it) == symbol(scope)))
            })
        };
        let first = scope.or(self[dump].items().next());
        for event in events.into_iter().filter(is_in_scope) {
            // An item of this dump has an outcome already, which knows nothing of the other side.
            let own = event.item().filter(|&item| self[item].dump == dump).zip(first);
            let place = own.and_then(|(item, first)| item.as_u32().checked_sub(first.as_u32()));
            match place.and_then(|place| outcomes.get_mut(place as usize)) {
                Some(known) => *known = event,
                None => outcomes.push(event),
            }
        }
        outcomes
    }

    /// How two whole items of one symbol differ, without the items in them.
    pub(crate) fn change_between(&self, old: ItemId, new: ItemId) -> Change {
        if self[old].version == self[new].version && self[old].version.is_some() {
            return Change::Nothing;
        }
        let Some((before, after)) = self.version(old).zip(self.version(new)) else { return Change::Unknown };
        // The numbers of attributes and metadata shift with other functions, and with what the pass ran on.
        let are_alone = self.parent(old).is_none() && self.parent(new).is_none() && !self.kind(new).holds_symbols();
        let are_numbered_alike =
            are_alone && self.are_adjacent(old, new) && self[self[old].dump].subject == self[self[new].dump].subject;
        match before.fingerprint.change_to(after.fingerprint) {
            _ if are_numbered_alike && before.fingerprint.references != after.fingerprint.references => Change::Code,
            Change::Unknown if self[old].form == self[new].form && before.operations != after.operations => {
                Change::Code
            }
            change => change,
        }
    }

    fn outcome(&self, item: ItemId) -> Outcome {
        let step = Step::across(&self[self[item].dump].pass);
        let links = self.links(item);
        let neighbour = if step == Step::Next { links.next } else { links.previous }.expand();
        let other = self.across(item).or(neighbour);
        if let Some(outcome) = self.outcome_on_part(item, other, step) {
            return outcome;
        }
        let opposite = if step == Step::Next { Step::Previous } else { Step::Next };
        let own_whole = self.partials.nearest_whole(Some(item), opposite);
        let Some((own_whole, other_whole)) = own_whole.zip(self.partials.nearest_whole(other, step)) else {
            return Outcome::unknown(item);
        };
        let (old, new) = if step == Step::Next { (own_whole, other_whole) } else { (other_whole, own_whole) };
        let is_shared = self.across(item).is_none() || self.may_differ_by_other_passes(old, new);
        let effect = match Effect::of(self.change_between(old, new)).shared_if(is_shared) {
            // A pass that ran others may have changed it, though the last of those did not.
            Effect::Nothing if self.across(item).is_none() => Effect::Unknown,
            effect => effect,
        };
        Outcome { effect, old: Some(old), new: Some(new) }
    }

    /// `None` if whole items must tell.
    fn outcome_on_part(&self, item: ItemId, other: Option<ItemId>, step: Step) -> Option<Outcome> {
        if self[item].extent == Extent::Damaged {
            return Some(Outcome::unknown(item));
        }
        let new = if step == Step::Next { other? } else { item };
        let partial =
            self.partials.get(new).filter(|partial| step == Step::Previous || partial.same_loop == Some(item))?;
        let effect = match partial.change {
            Change::Unknown if self[new].extent == Extent::Part && partial.earlier_whole.is_some() => Effect::Shared,
            change => Effect::of(change),
        };
        Some(Outcome { effect, old: partial.same_loop.or(partial.earlier_whole), new: Some(new) })
    }

    fn may_differ_by_other_passes(&self, old: ItemId, new: ItemId) -> bool {
        let [before, after] = [old, new].map(|item| &self[self[item].dump]);
        let last_partial = self.links(new).previous.expand().and_then(|previous| self.partials.get(previous));
        // With dumps before some passes and after others, any number of passes lie between.
        let spans_passes = before.pass.when != after.pass.when
            && (before.pass.when == When::After || before.pass.name != after.pass.name);
        let is_reached_from_inside = after.format().habits().passes_reach_outside
            && self.kind(new).holds_symbols()
            && !self.are_adjacent(old, new);
        last_partial.is_some_and(|partial| partial.hides_changes) || spans_passes || is_reached_from_inside
    }

    /// The same symbol on the other side of the pass of its dump, if the log shows that for certain.
    pub(crate) fn across(&self, item: ItemId) -> Option<ItemId> {
        self.links(item).towards(Step::across(&self[self[item].dump].pass))
    }

    fn are_adjacent(&self, old: ItemId, new: ItemId) -> bool {
        self[old].dump.as_u32() + 1 == self[new].dump.as_u32()
    }

    fn when(&self, item: ItemId) -> When {
        self[self[item].dump].pass.when
    }
}
