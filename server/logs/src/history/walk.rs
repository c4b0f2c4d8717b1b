//! Goes from the dump that was asked about through the whole dumps of its function, in both directions.

use std::cell::Cell;
use std::iter::successors;
use std::sync::atomic::{AtomicBool, Ordering};

use ir_analyzer_ir::log::{PrintedForm, When};

use super::lineage::Lineage;
use super::matching::Matching;
use super::outcome::Outcome;
use super::version::NodeId;
use super::view::{Parsed, View};
use super::{Counterpart, Event, Evidence, History, Step};
use crate::{Change, DumpId, DumpText, Effect, Error, ItemId, Log};

pub(super) struct Walk<'a> {
    pub log: &'a Log,
    cancelled: &'a AtomicBool,
    /// How many operations have been compared with the dumps of loops.
    pub loop_work: Cell<usize>,
}

/// What leads from one view to another.
pub(super) struct Link {
    pub event: Event,
    pub details: Vec<String>,
    pub replacement: Option<Counterpart>,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Backward,
    Forward,
}

impl Link {
    pub fn plain(event: Event, evidence: Evidence) -> Link {
        Link { event, details: Vec::new(), replacement: None, evidence }
    }

    pub fn of(outcome: Outcome, evidence: Evidence, new: Option<&Parsed>) -> Link {
        let replacement = outcome.replacement.zip(new).and_then(|(node, new)| new.counterparts(&[node]).pop());
        Link { event: outcome.event, details: outcome.details, replacement, evidence }
    }
}

impl<'a> Walk<'a> {
    pub fn new(log: &'a Log, cancelled: &'a AtomicBool) -> Walk<'a> {
        Walk { log, cancelled, loop_work: Cell::new(0) }
    }

    pub fn history(&self, dump: DumpId, offset: u32) -> Result<Option<History>, Error> {
        let (log, text) = (self.log, self.log.text(dump)?);
        let Some(rest) = text.text.as_bytes().get(offset as usize..) else { return Ok(None) };
        let is_indentation =
            text.text.as_bytes()[..offset as usize].iter().rev().find(|&&byte| byte != b' ') == Some(&b'\n');
        let offset = offset + rest.iter().take_while(|&&byte| is_indentation && byte == b' ').count() as u32;
        let holds = |&item: &ItemId| log[item].form != PrintedForm::Text && text.span_of(&log[item]).touches(offset);
        let parsed = log[dump].items().filter(holds).last().and_then(|item| Parsed::of(log, &[item], text));
        let Some(parsed) = parsed else { return Ok(None) };
        let Some((node, subject)) = parsed.version.node_at(parsed.offset_in_document(offset)) else { return Ok(None) };
        if node == NodeId::ROOT && parsed.version.is_excerpt {
            return Ok(None);
        }
        let asked = parsed.view(log, Lineage::of(vec![node]));
        drop(parsed);
        let mut steps = self.steps_until(asked.clone())?;
        self.add_steps_after(asked, &mut steps)?;
        Ok(Some(History { subject, steps }))
    }

    /// The last is that of `asked`.
    fn steps_until(&self, asked: View) -> Result<Vec<Step>, Error> {
        let (mut steps, mut new, mut has_guessed) = (Vec::new(), asked, false);
        while !new.members().is_empty() {
            let earlier = match self.neighbour(&new, Direction::Backward)? {
                None => self.leap_back(&new)?,
                found => found,
            };
            let Some((old, link)) = earlier else {
                steps.push(self.first_step(&new).after_guess_if(has_guessed));
                break;
            };
            let is_guess = link.evidence == Evidence::Guess;
            let found = self.steps_between(&old, &new, link)?.into_iter().rev().enumerate();
            steps.extend(found.map(|(back, it)| it.after_guess_if(has_guessed || is_guess && back > 0)));
            (new, has_guessed) = (old, has_guessed || is_guess);
        }
        steps.reverse();
        Ok(steps)
    }

    fn add_steps_after(&self, asked: View, steps: &mut Vec<Step>) -> Result<(), Error> {
        // The last view in a dump that also shows the function's callers.
        let mut among_others: Option<View> = None;
        let (mut old, mut has_guessed) = (asked, false);
        while !old.lineage.has_ended() {
            if self.log.parent(old.item).is_some() {
                among_others = Some(old.clone());
            }
            let next = self.neighbour(&old, Direction::Forward)?;
            let leap = match &next {
                _ if old.members().is_empty() => None,
                // An operation that is outlined looks like one that is lowered to the call.
                Some((new, _)) if new.members().len() > old.members().len() => None,
                Some((new, link)) if new.members().len() == old.members().len() && link.event != Event::Lowered => None,
                Some((new, _)) => self.leap_into_new_function(&old, self.log[new.item].dump, Some(new.item))?,
                None => self.leap_out_of_removed_function(&old, among_others.as_ref())?,
            };
            let Some((new, link)) = leap.or(next) else {
                steps.extend(self.last_step(&old).map(|step| step.after_guess_if(has_guessed)));
                break;
            };
            let is_guess = link.evidence == Evidence::Guess;
            let found = self.steps_between(&old, &new, link)?;
            steps.extend(found.into_iter().map(|step| step.after_guess_if(has_guessed)));
            (old, has_guessed) = (new, has_guessed || is_guess);
        }
        Ok(())
    }

    /// The view in the nearest dump that shows the whole function and can be parsed.
    fn neighbour(&self, view: &View, direction: Direction) -> Result<Option<(View, Link)>, Error> {
        let log = self.log;
        let adjacent = |&item: &ItemId| match direction {
            Direction::Backward => log.links(item).previous.expand(),
            Direction::Forward => log.links(item).next.expand(),
        };
        for item in successors(adjacent(&view.item), adjacent).filter(|&item| self.is_whole(item)) {
            let change = match direction {
                _ if !self.is_whole(view.item) => Change::Unknown,
                Direction::Backward => log.change_between(item, view.item),
                Direction::Forward => log.change_between(view.item, item),
            };
            let same_code = Link::plain(Event::Unchanged, Evidence::SameCode);
            if change == Change::Nothing && view.members().is_empty() {
                return Ok(Some((view.without_counterparts(item), same_code)));
            }
            let Some(text) = self.text(item)? else { continue };
            if let Some(carried) = (change == Change::Nothing).then(|| view.carried_to(log, item, &text)).flatten() {
                return Ok(Some((carried, same_code)));
            }
            let Some(parsed) = Parsed::of(log, &[item], text) else { continue };
            let keeps_nodes = change <= Change::Locations && !log.kind(item).holds_symbols();
            let (found, link) = match direction {
                _ if keeps_nodes && parsed.version.len() == view.version.len() => {
                    (parsed.view(log, view.lineage.clone()), same_code)
                }
                Direction::Backward => self.follow_back(&parsed, view),
                Direction::Forward => self.follow(view, &parsed),
            };
            // The later dump may be of a namesake, or of another run of the compiler.
            let has_gap = log.links(item.max(view.item)).compared.is_none();
            return Ok(Some((found, if has_gap { Link { evidence: Evidence::Guess, ..link } } else { link })));
        }
        Ok(None)
    }

    pub fn follow(&self, old: &View, new: &Parsed) -> (View, Link) {
        let matching = Matching::between(&old.version, &new.version);
        let (lineage, evidence) = old.lineage.forward(&matching);
        let link = Link::of(Outcome::of(&matching, old.members(), &lineage.members), evidence, Some(new));
        (new.view(self.log, lineage), link)
    }

    pub fn follow_back(&self, old: &Parsed, new: &View) -> (View, Link) {
        let matching = Matching::between(&old.version, &new.version);
        let (lineage, evidence) = new.lineage.backward(&matching);
        let link = Link::of(Outcome::of(&matching, &lineage.members, new.members()), evidence, None);
        (old.view(self.log, lineage), link)
    }

    /// That of `new`. The dumps `hidden` lie between the two, and do not show the operation.
    pub fn step(&self, old: ItemId, new: &View, link: Link, hidden: &[ItemId]) -> Step {
        let (pass, other_passes) = match link.event {
            Event::Unchanged => (self.blamed(old, self.log[new.item].dump), Vec::new()),
            _ => self.suspects(old, self.log[new.item].dump, hidden),
        };
        Step {
            dump: self.log[new.item].dump,
            function: new.item,
            counterparts: new.counterparts.clone(),
            event: link.event,
            details: link.details,
            replacement: link.replacement,
            pass,
            other_passes,
            evidence: Some(link.evidence),
            follows_guess: false,
        }
    }

    /// The pass whose work the dump `new` is the first to show, of those since the dump of `old`.
    fn blamed(&self, old: ItemId, new: DumpId) -> Option<DumpId> {
        let (log, earlier) = (self.log, self.log[old].dump);
        let blamed = match (log[earlier].pass.when, log[new].pass.when) {
            (_, When::After) => new,
            (When::Before, When::Before) => earlier,
            (When::After, When::Before) => return log.outer_dump(new),
        };
        // With the whole module in each dump, a pass on one function shows what the pass that ran it did to another.
        let around = || log.outward(old).map(|it| log.name(it));
        let ran_elsewhere = log.subject(blamed)[1].is_some_and(|subject| around().all(|name| name != subject));
        Some(log.outer_dump(blamed).filter(|_| ran_elsewhere).unwrap_or(blamed))
    }

    fn suspects(&self, old: ItemId, new: DumpId, hidden: &[ItemId]) -> (Option<DumpId>, Vec<DumpId>) {
        let (log, blamed) = (self.log, self.blamed(old, new));
        let unfinished = (log[log[old].dump].pass.when == When::Before).then_some(log[old].dump);
        let may_have_changed = |item: &&ItemId| log.pass(log[**item].dump, Some(**item)).effect != Effect::Nothing;
        // A pass that runs others does its own work between theirs, where only dumps on both sides set it apart.
        let outer =
            blamed.and_then(|it| log.outer_dump(it)).filter(|_| log[log[old].dump].pass.when == log[new].pass.when);
        let mut others = Vec::from_iter(outer);
        for dump in unfinished.into_iter().chain(hidden.iter().filter(may_have_changed).map(|&item| log[item].dump)) {
            let is_named = |&other: &DumpId| log[other].pass.name == log[dump].pass.name;
            if !blamed.iter().chain(&others).any(is_named) && log.outer_dump(dump) != blamed.or(Some(new)) {
                others.push(dump);
            }
        }
        (blamed, others)
    }

    fn first_step(&self, view: &View) -> Step {
        let step = self.step(view.item, view, Link::plain(Event::First, Evidence::SameCode), &[]);
        let first = Step { pass: None, other_passes: Vec::new(), evidence: None, ..step };
        let is_first_item = self.log.links(view.item).previous.is_none();
        match self.log.creation(view.item).filter(|_| is_first_item) {
            Some(pass) => {
                let details = vec!["made with its function".to_owned()];
                Step { event: Event::Made, details, pass: Some(pass), evidence: Some(Evidence::Name), ..first }
            }
            None => first,
        }
    }

    /// `None` unless a later dump lacks the function.
    fn last_step(&self, view: &View) -> Option<Step> {
        let dump = self.removal(view.item).filter(|_| !view.members().is_empty())?;
        let link = Link {
            details: vec!["removed with its function".to_owned()],
            ..Link::plain(Event::Removed, Evidence::Name)
        };
        let step = self.step(view.item, &view.without_counterparts(view.item), link, &[]);
        Some(Step { dump, pass: self.blamed(view.item, dump), other_passes: Vec::new(), ..step })
    }

    /// The first dump that lacks the symbol of `item`, though it would show it.
    pub fn removal(&self, item: ItemId) -> Option<DumpId> {
        let symbol = self.log.links(item).symbol.expand()?;
        let mut removals = self.log.lineage.removals.iter();
        removals.find(|&&(last, _)| self.log.links(last).symbol == symbol.into()).map(|&(_, root)| self.log[root].dump)
    }

    pub fn is_whole(&self, item: ItemId) -> bool {
        self.log[item].is_whole_ir()
    }

    /// That of the dump of `item`. `None` if it is too large, which costs that dump alone.
    pub fn text(&self, item: ItemId) -> Result<Option<DumpText>, Error> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        match self.log.text(self.log[item].dump) {
            Err(Error::DumpTooLarge) => Ok(None),
            text => text.map(Some),
        }
    }

    /// They are of one dump.
    pub fn parse(&self, items: &[ItemId]) -> Result<Option<Parsed>, Error> {
        Ok(self.text(items[0])?.and_then(|text| Parsed::of(self.log, items, text)))
    }
}

impl Step {
    fn after_guess_if(self, has_guessed: bool) -> Step {
        Step { follows_guess: self.follows_guess || has_guessed, ..self }
    }
}

impl Log {
    /// The dump of the pass that made the symbol of `item`.
    fn creation(&self, item: ItemId) -> Option<DumpId> {
        let mut events = self.events.of_symbol(self.links(item).symbol.expand()?);
        events.find(|(_, event)| event.old.is_none()).map(|(dump, _)| dump)
    }
}
