//! What becomes of a write: who may read it, and what ends it. The search goes forward from the write.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::Operation;
use rustc_hash::FxHashSet;

use super::events::Written;
use super::location::{Overlap, Root};
use super::objects::Kind;
use super::segments::Segment;
use super::{Action, Class, EventId, Location, Memory};

/// How many events and segments are looked at to prove that nothing reads a write, and to tell a person about one.
const MAX_STEPS_TO_PROVE: usize = 48;
const MAX_STEPS_TO_TELL: usize = 200_000;

/// Each list is in the order in which the search met them.
#[derive(Debug, Default)]
pub struct Fate {
    pub readers: Vec<Operation>,
    pub endings: Vec<Ending>,
    /// Code outside the body may read it once the body has ended.
    pub outlives_body: bool,
    /// The search was cut off, so there may be more of each.
    pub is_incomplete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Overwritten(Operation),
    Freed(Operation),
    /// By a lifetime marker, or because the buffer is allocated anew.
    Expired(Operation),
    /// Its buffer ends with the body.
    OutOfScope,
}

impl Memory {
    /// `None` unless `op` writes one place.
    pub fn fate(&self, op: Operation) -> Option<Fate> {
        let (id, _) = self.events_of(op).find(|(_, event)| matches!(event.action, Action::Write(_)))?;
        Some(self.follow_write(id, MAX_STEPS_TO_TELL, |_| false))
    }

    pub(super) fn is_certainly_unread(&self, write: EventId) -> bool {
        let may_be_read = |fate: &Fate| !fate.readers.is_empty() || fate.outlives_body || fate.is_incomplete;
        let fate = self.follow_write(write, MAX_STEPS_TO_PROVE, may_be_read);
        !may_be_read(&fate)
    }

    fn follow_write(&self, write: EventId, mut steps_left: usize, is_enough: impl Fn(&Fate) -> bool) -> Fate {
        let (class, mut fate, mut seen) = (self.events[write].class, Fate::default(), FxHashSet::default());
        let mut pending = vec![(self.segments.holding(write.index()), write.index() + 1, self.events[write].location)];
        while let Some((segment, first, location)) = pending.pop().filter(|_| !is_enough(&fate)) {
            let mut ending = None;
            for event in (first..self.segments.events(segment).end).map(EventId::new) {
                steps_left = steps_left.saturating_sub(1);
                ending = self.meet(event, class, location, &mut fate);
                if ending.is_some() || steps_left == 0 || is_enough(&fate) {
                    break;
                }
            }
            steps_left = steps_left.saturating_sub(1);
            fate.is_incomplete |= ending.is_none() && steps_left == 0;
            match ending.or_else(|| self.end_of_body(segment, class, location, &mut fate)) {
                Some(ending) => {
                    fate.endings.extend((!fate.endings.last().is_some_and(|&it| it == ending)).then_some(ending))
                }
                None if fate.is_incomplete => break,
                None => {
                    for step in self.segments.leaving(segment) {
                        // Another thread may come to see what is written before a loop that never ends.
                        fate.outlives_body |= step.is_back && class == Class::SHARED;
                        let location = if step.is_back { self.objects.in_other_trip(location) } else { location };
                        if seen.insert((step.to.index(), location)) {
                            pending.push((step.to, self.segments.events(step.to).start, location));
                        }
                    }
                }
            }
        }
        fate
    }

    #[inline]
    fn meet(&self, id: EventId, class: Class, written: Location, fate: &mut Fate) -> Option<Ending> {
        let event = Some(&self.events[id]).filter(|event| event.class == class)?;
        let (root, overlap) = (event.location.address.root, self.objects.overlap(event.location, written));
        // What a call cannot reach, its caller's handler can if the call unwinds.
        if event.action.reads() && (overlap != Overlap::None || root == Root::Shared) {
            fate.readers.push(event.op);
        }
        let is_same_buffer = root == written.address.root;
        match event.action {
            Action::Write(what) if what != Written::Partly && overlap.is_whole() => Some(Ending::Overwritten(event.op)),
            Action::Free if is_same_buffer && root != Root::Shared => Some(Ending::Freed(event.op)),
            Action::End if is_same_buffer => Some(Ending::Expired(event.op)),
            // An address that has escaped may still lead to the buffer of an earlier trip.
            Action::Begin if is_same_buffer && class != Class::SHARED => Some(Ending::Expired(event.op)),
            _ => None,
        }
    }

    fn end_of_body(&self, segment: Segment, class: Class, written: Location, fate: &mut Fate) -> Option<Ending> {
        if !self.segments.leaving(segment).is_empty() {
            return None;
        }
        let ends_here = class != Class::SHARED || self.objects.kind(written.address.root) == Kind::Stack;
        fate.outlives_body |= !ends_here;
        ends_here.then_some(Ending::OutOfScope)
    }
}
