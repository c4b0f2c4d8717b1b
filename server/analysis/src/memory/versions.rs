//! Puts each class of memory in SSA form: every event gets the version of its class that it sees.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use fixedbitset::FixedBitSet;

use super::events::Written;
use super::location::Overlap;
use super::objects::Objects;
use super::segments::{Segment, Segments};
use super::{Action, Class, Event, EventId};
use crate::flow::EdgeId;
use crate::grouped::Grouped;

/// For each segment, edge and event of a body, so many steps may go into placing its joins and giving them inputs.
const STEPS_PER_ITEM: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Version {
    /// As the body found it.
    Entry,
    After(EventId),
    Join(Join),
    /// Its class has no SSA form.
    Untracked,
}

/// Where versions of one class meet, at the start of a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Join(u32);
entity_impl!(Join);

#[derive(Clone, Copy, Debug)]
pub(crate) struct JoinInput {
    join: Join,
    pub version: Version,
    pub edge: EdgeId,
    pub is_back: bool,
}

#[derive(Debug)]
pub(crate) struct Versions {
    inputs: Grouped<JoinInput>,
    /// The classes that cost too much to follow. All their writes count as read.
    untracked: FixedBitSet,
}

impl Versions {
    pub fn of(segments: &Segments, events: &mut PrimaryMap<EventId, Event>, objects: &Objects) -> Versions {
        let mut versions =
            Versions { inputs: Grouped::default(), untracked: FixedBitSet::with_capacity(objects.class_count()) };
        let joins = if segments.steps.all().len() < segments.count() {
            Vec::new()
        } else {
            versions.place_joins(segments, events, objects)
        };
        let joins = Grouped::new(joins, |(segment, _)| segment.index());
        let joins_at =
            |segment: Segment| joins.range(segment.index()).map(|place| (Join::new(place), joins.all()[place].1));
        let mut current = vec![Version::Entry; objects.class_count()];
        let (mut replaced, mut marks, mut inputs) = (Vec::<(Class, Version)>::new(), Vec::new(), Vec::new());
        segments.walk_dominator_tree(|segment, enters| {
            if !enters {
                let undone = replaced.drain(marks.pop().unwrap_or(0)..).rev();
                return undone.for_each(|(class, version)| current[class.index()] = version);
            }
            marks.push(replaced.len());
            for (join, class) in joins_at(segment) {
                replaced.push((class, std::mem::replace(&mut current[class.index()], Version::Join(join))));
            }
            for id in segments.events(segment).map(EventId::new) {
                let (class, changes) = (events[id].class, events[id].action.changes());
                events[id].before =
                    if versions.is_tracked(class) { current[class.index()] } else { Version::Untracked };
                if changes {
                    replaced.push((class, std::mem::replace(&mut current[class.index()], Version::After(id))));
                }
            }
            for step in segments.leaving(segment) {
                let input = |(join, class): (Join, Class)| JoinInput {
                    join,
                    version: current[class.index()],
                    edge: step.edge,
                    is_back: step.is_back,
                };
                inputs.extend(joins_at(step.to).map(input));
            }
        });
        versions.inputs = Grouped::new(inputs, |input| input.join.index());
        versions
    }

    #[inline]
    pub fn inputs(&self, join: Join) -> &[JoinInput] {
        self.inputs.get(join.index())
    }

    #[inline]
    pub fn is_tracked(&self, class: Class) -> bool {
        !self.untracked.contains(class.index())
    }

    pub(super) fn stop_tracking(&mut self, class: Class) {
        self.untracked.insert(class.index());
    }

    /// At the iterated dominance frontier of the segments that change each class.
    fn place_joins(
        &mut self,
        segments: &Segments,
        events: &PrimaryMap<EventId, Event>,
        objects: &Objects,
    ) -> Vec<(Segment, Class)> {
        let mut steps_left = STEPS_PER_ITEM * (segments.count() + segments.steps.all().len() + events.len());
        let mut entering = vec![0; segments.count()];
        segments.steps.all().iter().for_each(|step| entering[step.to.index()] += 1);
        let Some(frontiers) = frontiers(segments, &mut steps_left) else {
            self.untracked.insert_range(..);
            return Vec::new();
        };
        let placed = (0..segments.count())
            .map(Segment::new)
            .flat_map(|it| segments.events(it).map(move |id| (it, EventId::new(id))));
        let by_class = Grouped::new(placed.collect(), |&(_, id)| events[id].class.index());
        let (mut joins, mut last_class, mut pending) = (Vec::new(), vec![usize::MAX; segments.count()], Vec::new());
        for class in
            (0..objects.class_count()).filter(|&class| class == 0 || !stays_in_one_segment(by_class.get(class), events))
        {
            let first = joins.len();
            pending.extend(
                by_class.get(class).iter().filter(|&&(_, id)| events[id].action.changes()).map(|&(segment, _)| segment),
            );
            pending.dedup();
            while let Some(segment) = pending.pop().filter(|_| steps_left > 0) {
                for &(_, frontier) in frontiers.get(segment.index()) {
                    steps_left = steps_left.saturating_sub(1);
                    if std::mem::replace(&mut last_class[frontier.index()], class) != class {
                        steps_left = steps_left.saturating_sub(entering[frontier.index()]);
                        joins.push((frontier, Class::new(class)));
                        pending.push(frontier);
                    }
                }
            }
            if steps_left == 0 {
                joins.truncate(first);
                pending.clear();
                self.untracked.insert(class);
            }
        }
        joins
    }
}

/// Each segment with each one where its dominance ends. `None` if there are too many.
fn frontiers(segments: &Segments, steps_left: &mut usize) -> Option<Grouped<(Segment, Segment)>> {
    let entering = Grouped::new(segments.steps.all().to_vec(), |step| step.to.index());
    let (mut pairs, mut last_target) = (Vec::new(), vec![None; segments.count()]);
    for step in entering.all() {
        let (mut above, stop) = (step.from.index(), segments.dominators[step.to.index()] as usize);
        while above != stop && last_target[above].replace(step.to) != Some(step.to) {
            *steps_left = steps_left.checked_sub(1)?;
            pairs.push((Segment::new(above), step.to));
            above = segments.dominators[above] as usize;
        }
    }
    Some(Grouped::new(pairs, |(segment, _)| segment.index()))
}

/// Whether a private buffer is a temporary that carries nothing from one segment to another, and so needs no joins.
fn stays_in_one_segment(placed: &[(Segment, EventId)], events: &PrimaryMap<EventId, Event>) -> bool {
    let uses = placed.get(1..).unwrap_or_default();
    let Some(&(segment, first)) = uses.first() else { return true };
    let first = events[first];
    let fills_all = matches!(first.action, Action::Write(written) if written != Written::Partly)
        && uses.iter().all(|&(_, id)| {
            !events[id].action.reads() || first.location.overlap_in_root(events[id].location) == Overlap::Same
        });
    uses.iter().all(|&(other, _)| other == segment) && (first.action == Action::Begin || fills_all)
}
