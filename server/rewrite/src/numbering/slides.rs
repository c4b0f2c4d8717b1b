//! Follows hidden numbers that have slid. A line that comes or goes above an unnamed definition changes its number, and leaves
//! its uses behind.
//!
//! Invariant: a slide is assumed only if it gives an undefined number a definition, and accounts for every mention of the
//! definitions that it moves.

use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::Namespace;
use rustc_hash::FxHashMap;

use super::mentions::Mention;
use super::{Local, definition_span, number_in, numbered};

/// Each place in a run is tried as the one where the line came or went, so a longer run would take quadratic time.
const MAX_RUN: usize = 64;

/// Makes the mentions that were left behind stand for their definitions again.
pub(super) fn follow(body: BodyRef, mentions: &mut [Mention]) {
    if mentions.iter().all(|mention| mention.local.is_some()) {
        return;
    }
    let mut by_number: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    for (place, mention) in mentions.iter().enumerate() {
        number_in(mention.name).into_iter().for_each(|number| by_number.entry(number).or_default().push(place));
    }
    let all = Vec::from_iter(numbered(body));
    for run in all.split(|&(local, _)| definition_span(body, local).is_some()).filter(|run| run.len() <= MAX_RUN) {
        let slides = (0..run.len()).rev().flat_map(|first| [1, -1].map(|distance| (&run[first..], distance)));
        let mut readings = slides.filter_map(|(moved, distance)| reading(body, mentions, &by_number, moved, distance));
        for (place, local) in readings.next().unwrap_or_default() {
            mentions[place].local = Some(local);
        }
    }
}

/// What each mention stands for, if the numbers of `moved` were greater by `distance` when it was written.
fn reading(
    body: BodyRef,
    mentions: &[Mention],
    by_number: &FxHashMap<u32, Vec<usize>>,
    moved: &[(Local, u32)],
    distance: i32,
) -> Option<Vec<(usize, Local)>> {
    let (&(_, first), &(_, last)) = (moved.first()?, moved.last()?);
    let old_first = first.checked_add_signed(distance)?;
    let numbers = first.min(old_first)..=last.max(last.checked_add_signed(distance)?);
    let (mut found, mut mends) = (Vec::new(), false);
    for (number, &place) in numbers.flat_map(|it| by_number.get(&it).into_iter().flatten().map(move |at| (it, at))) {
        let mention = &mentions[place];
        if mention.local.is_some_and(|local| moved.iter().all(|&(other, _)| other != local)) {
            continue;
        }
        let &(meant, _) = moved.get(number.checked_sub(old_first)? as usize)?;
        let fits = match meant {
            Local::Value(value) => {
                mention.namespace == Namespace::Value && mention.ty.is_none_or(|ty| ty == body[value].ty)
            }
            Local::Block(_) => mention.namespace == Namespace::Block,
        };
        fits.then_some(())?;
        mends |= mention.local.is_none() && !mention.is_comment;
        found.push((place, meant));
    }
    mends.then_some(found)
}
