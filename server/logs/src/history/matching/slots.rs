//! The places in a gap of the old version for which a pass may have made something.

use super::order::Gap;
use super::pairs::Pairs;
use crate::history::version::NodeId;

/// For an operation that vanished and left nothing.
pub(super) const SKIP_COST: i32 = 2;
/// For a run beside an operation that is still there.
pub(super) const HELPER_COST: i32 = 3;

/// A place in the old text at which a run may stand: an operation, or the end of its regions.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub old: NodeId,
    /// The cost of leaving all the slots before it empty.
    pub skipped: i32,
    pub opening_cost: i32,
}

pub(super) fn slots(pairs: &Pairs, gap: Gap) -> Vec<Slot> {
    let (old, mut slots, mut skipped) = (pairs.old, Vec::new(), 0);
    let mut add = |id: NodeId, is_start: bool| {
        let has_vanished = pairs.new_of(id).is_none();
        let opening_cost = if has_vanished || id == NodeId::ROOT { 0 } else { HELPER_COST };
        slots.push(Slot { old: id, skipped, opening_cost });
        skipped += if has_vanished && is_start && !old[id].form.is_constant { SKIP_COST } else { 0 };
    };
    for id in std::iter::once(gap.before.0).chain(gap.olds(old)) {
        let (node, has_vanished) = (&old[id], pairs.new_of(id).is_none());
        let goes_with_parent =
            node.form.is_terminator && node.targets.is_empty() && pairs.new_of(node.parent).is_none();
        if id == gap.before.0 || has_vanished && !goes_with_parent && !node.form.is_glue {
            add(id, true);
        }
        // An operation may have more to do after each of its regions.
        if goes_with_parent && old[node.parent].last != node.last {
            add(node.parent, false);
        }
        let outward = std::iter::successors(Some(node.parent), |&inner| Some(old[inner].parent));
        outward.take_while(|&it| it != NodeId::ROOT && old[it].last == id).for_each(|closed| add(closed, false));
    }
    if let Some((after, _)) = gap.after {
        add(after, true);
    }
    slots
}
