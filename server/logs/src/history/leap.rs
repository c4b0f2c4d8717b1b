//! Follows an operation from one function to another: when a pass outlines it, inlines its function, or renames that.
//!
//! The functions of each side are matched as one, so that what stays where it was is not taken for what has moved.

use ir_analyzer_ir::log::SymbolKind;

use super::lineage::Lineage;
use super::matching::{Matching, Relation};
use super::outcome::Outcome;
use super::version::{NodeId, Version};
use super::view::{Parsed, View};
use super::walk::{Link, Walk};
use super::{Event, Evidence};
use crate::lineage::Step as Towards;
use crate::{Change, DumpId, Error, ItemId};

/// How many functions are tried as the one that code came from, or was inlined into.
const MAX_TRIED: usize = 16;
/// A pass that makes more functions than this is not followed.
const MAX_NEW_FUNCTIONS: usize = 4096;

type Leap = Result<Option<(View, Link)>, Error>;

impl Walk<'_> {
    /// Into a function that `dump` is the first to show. `own` is the operation's function there, if that is left.
    pub fn leap_into_new_function(&self, old: &View, dump: DumpId, own: Option<ItemId>) -> Leap {
        let made = self.new_functions(dump);
        if made.is_empty() {
            return Ok(None);
        }
        let Some(new) = self.parse(&Vec::from_iter(own.into_iter().chain(made)))? else { return Ok(None) };
        self.leap(&old.version, &old.lineage, &new, own)
    }

    /// `among_others` is the last view in a dump that also shows the function's callers.
    pub fn leap_out_of_removed_function(&self, old: &View, among_others: Option<&View>) -> Leap {
        let (log, Some(dump)) = (self.log, self.removal(old.item)) else { return Ok(None) };
        if let Some(callee) = among_others.filter(|it| log.links(it.item).symbol == log.links(old.item).symbol) {
            for caller in self.callers(callee.item)? {
                let now = log.links(caller).symbol.expand().and_then(|symbol| log.item_in(dump, symbol));
                let Some(now) = now.filter(|&now| self.is_whole(now)) else { continue };
                let Some((both, new)) = self.parse(&[caller, callee.item])?.zip(self.parse(&[now])?) else { continue };
                let Some(lineage) = within(&both.version, 1, callee) else { continue };
                if let Some(found) = self.leap(&both.version, &lineage, &new, None)? {
                    return Ok(Some(found));
                }
            }
        }
        self.leap_into_new_function(old, dump, None)
    }

    /// From the first dump of a function, into one that the same pass changed or removed.
    pub fn leap_back(&self, new: &View) -> Leap {
        let (log, dump) = (self.log, self.log[new.item].dump);
        let made = self.new_functions(dump);
        let Some(place) = made.iter().position(|&item| item == new.item) else { return Ok(None) };
        let earlier = |item: ItemId| log.partials.nearest_whole(log.links(item).previous.expand(), Towards::Previous);
        let kept = log[dump].items().filter_map(|item| Some((earlier(item)?, Some(item))));
        let changed = kept.filter(|&(old, now)| now.is_some_and(|now| log.change_between(old, now) == Change::Code));
        let removals = log.lineage.removals.iter().filter(|&&(_, root)| log[root].dump == dump);
        let sources = changed.chain(removals.map(|&(last, _)| (last, None)));
        for (source, now) in sources.filter(|&(source, _)| self.is_function(source)).take(MAX_TRIED) {
            let items = Vec::from_iter(now.into_iter().chain(made.iter().copied()));
            let Some((old, all)) = self.parse(&[source])?.zip(self.parse(&items)?) else { continue };
            let Some(lineage) = within(&all.version, place + usize::from(now.is_some()), new) else { continue };
            let matching = Matching::between(&old.version, &all.version);
            let (found, evidence) = lineage.backward(&matching);
            if has_moved(&matching, &lineage.members) {
                let outcome = Outcome::of(&matching, &found.members, &lineage.members);
                return Ok(Some((old.view(log, found), self.link_into(new.item, outcome, evidence))));
            }
        }
        Ok(None)
    }

    /// To the function of `new` that has the most counterparts, other than `own`.
    fn leap(&self, old: &Version, lineage: &Lineage, new: &Parsed, own: Option<ItemId>) -> Leap {
        let matching = Matching::between(old, &new.version);
        let (found, evidence) = lineage.forward(&matching);
        let place_of = |id: &NodeId| new.version.functions.partition_point(|function| function <= id) - 1;
        let by_function = found.members.chunk_by(|a, b| place_of(a) == place_of(b));
        let elsewhere = by_function.filter(|it| Some(new.items[place_of(&it[0])]) != own && has_moved(&matching, it));
        let Some(members) = elsewhere.rev().max_by_key(|members| members.len()) else { return Ok(None) };
        let place = place_of(&members[0]);
        let (item, start) = (new.items[place], new.version.functions[place].as_u32());
        let Some(alone) = self.parse(&[item])? else { return Ok(None) };
        let outcome = Outcome::of(&matching, &lineage.members, members);
        let members = members.iter().map(|id| id.as_u32() - start).filter(|&id| (id as usize) < alone.version.len());
        let view = alone.view(self.log, Lineage::of(members.map(NodeId::from_u32).collect()));
        Ok(Some((view, self.link_into(item, outcome, evidence))))
    }

    fn link_into(&self, function: ItemId, outcome: Outcome, evidence: Evidence) -> Link {
        // Its operands are the other function's now, and its place there tells little.
        let kept = outcome.details.into_iter().filter(|detail| detail.starts_with("changed type: "));
        let details = std::iter::once(format!("moved into {}", self.log.name(function))).chain(kept).collect();
        let evidence = if evidence == Evidence::Location { evidence } else { Evidence::Guess };
        Link { details, ..Link::plain(Event::Moved, evidence) }
    }

    fn new_functions(&self, dump: DumpId) -> Vec<ItemId> {
        let is_new = |&item: &ItemId| self.log.links(item).previous.is_none() && self.is_function(item);
        let made: Vec<ItemId> = self.log[dump].items().filter(is_new).collect();
        if made.len() > MAX_NEW_FUNCTIONS { Vec::new() } else { made }
    }

    /// The other functions of its dump whose text has the name of `callee`.
    fn callers(&self, callee: ItemId) -> Result<Vec<ItemId>, Error> {
        let (log, Some(text)) = (self.log, self.text(callee)?) else { return Ok(Vec::new()) };
        let name = memchr::memmem::Finder::new(log.name(callee));
        let names_it = |item: ItemId| name.find(text.text[text.span_of(&log[item]).range()].as_bytes()).is_some();
        let functions = log[log[callee].dump].items().filter(|&item| item != callee && self.is_function(item));
        Ok(functions.filter(|&item| names_it(item)).take(MAX_TRIED).collect())
    }

    fn is_function(&self, item: ItemId) -> bool {
        self.log.kind(item) == SymbolKind::Function && self.is_whole(item)
    }
}

/// The counterparts of `view` in a version of several functions, of which it shows the one at `place`.
fn within(all: &Version, place: usize, view: &View) -> Option<Lineage> {
    let start = all.functions[place].as_u32();
    let end = all.functions.get(place + 1).map_or(all.len() as u32, |next| next.as_u32());
    let members = view.members().iter().map(|id| NodeId::from_u32(id.as_u32() + start));
    ((end - start) as usize == view.version.len()).then(|| Lineage::of(members.collect()))
}

/// Whether one of `news` is an old operation itself. A likeness to something in another function is not enough.
fn has_moved(matching: &Matching, news: &[NodeId]) -> bool {
    let origins = news.iter().filter(|&&id| id != NodeId::ROOT).filter_map(|&id| matching.origin(id));
    origins.into_iter().any(|origin| origin.relation != Relation::Derived || origin.evidence == Evidence::Location)
}
