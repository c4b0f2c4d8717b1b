//! The steps in the dumps of loops, which lie between two dumps of the whole function.
//!
//! Invariant: whole dumps alone decide what becomes of an operation, since a loop lacks whatever has left it. The dumps of
//! loops only tell which pass did that.

use std::iter::successors;

use ir_analyzer_ir::log::Extent;
use rustc_hash::FxHashSet;

use super::matching::Matching;
use super::outcome::Outcome;
use super::version::NodeId;
use super::view::View;
use super::walk::{Link, Walk};
use super::{Event, Evidence, Step};
use crate::{Change, Error, ItemId};

/// Each loop is compared with its whole function, so a history looks at no more loops after this many operations.
const MAX_LOOP_WORK: usize = 2_000_000;

impl Walk<'_> {
    /// Those after `old`, up to that of `new`. `direct` leads from one to the other.
    pub fn steps_between(&self, old: &View, new: &View, direct: Link) -> Result<Vec<Step>, Error> {
        if old.members().is_empty() && new.members().is_empty() {
            return Ok(Vec::new());
        }
        let next = |&item: &ItemId| self.log.links(item).next.expand();
        let between =
            successors(next(&old.item), next).take_while(|&item| self.log[item].dump < self.log[new.item].dump);
        let (mut steps, mut hidden, mut shown) = (Vec::new(), Vec::new(), None::<View>);
        let mut has_guessed = false;
        for item in between {
            let found = self.view_in_loop(item, [old, new], shown.as_ref())?;
            let Some((view, link)) = found.filter(|(view, link)| is_borne_out(view, link, [old, new], &direct)) else {
                hidden.push(item);
                continue;
            };
            let step = self.step(shown.as_ref().unwrap_or(old).item, &view, link, &hidden);
            let follows_guess = has_guessed;
            has_guessed |= step.is_guess();
            steps.push(Step { follows_guess, ..step });
            if view.members().is_empty() {
                return Ok(steps);
            }
            (hidden, shown) = (Vec::new(), Some(view));
        }
        // What this step tells is measured from the last loop, and so is no surer than that.
        let follows_guess = has_guessed && direct.event != Event::Unchanged;
        let link = match &shown {
            Some(shown) if !new.members().is_empty() => relink(shown, new, direct),
            _ => direct,
        };
        steps.push(Step { follows_guess, ..self.step(shown.as_ref().unwrap_or(old).item, new, link, &hidden) });
        Ok(steps)
    }

    /// `None` unless `item` is a loop that shows the operation, or its removal. `shown` is the last loop that did.
    fn view_in_loop(
        &self,
        item: ItemId,
        [old, new]: [&View; 2],
        shown: Option<&View>,
    ) -> Result<Option<(View, Link)>, Error> {
        let Some(partial) = self.log.partials.get(item).filter(|_| self.log[item].extent == Extent::Part) else {
            return Ok(None);
        };
        // A loop has no header that could stand for its function.
        if old.members().first().or(new.members().first()) == Some(&NodeId::ROOT) {
            return Ok(None);
        }
        let same_loop = shown.filter(|shown| partial.same_loop == Some(shown.item));
        let repeats_last = partial.same_loop.is_some() && partial.change == Change::Nothing;
        if repeats_last && same_loop.is_none() || same_loop.is_none() && self.loop_work.get() > MAX_LOOP_WORK {
            return Ok(None);
        }
        if let Some(last) = same_loop.filter(|_| repeats_last)
            && let Some(carried) = self.text(item)?.and_then(|text| last.carried_to(self.log, item, &text))
        {
            return Ok(Some((carried, Link::plain(Event::Unchanged, Evidence::SameCode))));
        }
        let Some(parsed) = self.parse(&[item])? else { return Ok(None) };
        if let Some(last) = same_loop {
            let (view, link) = self.follow(last, &parsed);
            let agrees = view.members().is_empty() == new.members().is_empty();
            return Ok((agrees || !view.members().is_empty()).then_some((view, link)));
        }
        self.loop_work.set(self.loop_work.get() + old.version.len().max(new.version.len()));
        let (view, mut link) = if old.members().is_empty() {
            let (view, link) = self.follow_back(&parsed, new);
            (view, Link::plain(Event::Made, link.evidence))
        } else {
            self.follow(old, &parsed)
        };
        // Structure cannot tell which of two like loops this is.
        if link.evidence > Evidence::Name {
            let is_in_doubt = link.evidence == Evidence::Guess;
            link.evidence = Evidence::Guess;
            if is_in_doubt {
                return Ok(None);
            }
        }
        // The counterparts that it lacks may lie in other blocks.
        if view.members().len() < old.members().len().max(1) {
            return Ok(None);
        }
        let link = if let Some(shown) = shown { relink(shown, &view, link) } else { link };
        Ok(Some((view, link)))
    }
}

/// Whether what a loop seems to show fits the whole dumps on its two sides, which `direct` links.
fn is_borne_out(view: &View, link: &Link, wholes: [&View; 2], direct: &Link) -> bool {
    let kind = |view: &View, id: NodeId| (view.version[id].form.name_hash, view.version[id].symbols);
    let known: FxHashSet<_> = wholes.iter().flat_map(|it| it.members().iter().map(|&id| kind(it, id))).collect();
    let is_undone = direct.event == Event::Unchanged && link.event != Event::Unchanged;
    !is_undone && view.members().iter().all(|&id| known.contains(&kind(view, id)))
}

/// What has happened since `shown`, so that nothing is told twice. `direct` tells it since the last whole dump.
fn relink(shown: &View, new: &View, direct: Link) -> Link {
    if direct.event == Event::Unchanged {
        return direct;
    }
    let matching = Matching::between(&shown.version, &new.version);
    let is_known =
        |&id: &_| matching.origin(id).is_some_and(|origin| shown.members().binary_search(&origin.old).is_ok());
    if !new.members().iter().all(is_known) {
        return direct;
    }
    Link::of(Outcome::of(&matching, shown.members(), new.members()), direct.evidence, None)
}
