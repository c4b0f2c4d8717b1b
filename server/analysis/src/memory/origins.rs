//! Where what an operation reads may come from. The search goes back from the read.

use ir_analyzer_ir::Operation;
use rustc_hash::FxHashSet;

use super::events::Written;
use super::location::Overlap;
use super::{Action, Class, Memory, Version};

/// The search for one read gives up after this many steps, so that a hover stays quick.
const MAX_STEPS: usize = 200_000;

#[derive(Debug, Default)]
pub struct Origins {
    /// The operations that may have written it, in the order of the text.
    pub writers: Vec<Operation>,
    /// It may be as the body found it.
    pub is_from_outside: bool,
    /// It may be as it was allocated.
    pub is_unwritten: bool,
    /// The search was cut off, so there may be more.
    pub is_incomplete: bool,
}

impl Memory {
    /// `None` unless `op` reads memory and stands in code that is modelled. Ways that constants rule out count too.
    pub fn origins(&self, op: Operation) -> Option<Origins> {
        let reads = self.events_of(op).filter(|(_, event)| event.action.reads());
        let mut pending: Vec<_> = reads.map(|(_, event)| (event.before, event.location)).collect();
        pending.first()?;
        let (mut origins, mut seen) = (Origins::default(), FxHashSet::default());
        while let Some((version, location)) = pending.pop() {
            match version {
                _ if !seen.insert((version, location)) => {}
                _ if seen.len() > MAX_STEPS => origins.is_incomplete = true,
                Version::Untracked => origins.is_incomplete = true,
                Version::Entry => origins.is_from_outside |= self.objects.class(location.address.root) == Class::SHARED,
                Version::Join(join) => pending.extend(self.versions.inputs(join).iter().map(|input| {
                    (input.version, if input.is_back { self.objects.in_other_trip(location) } else { location })
                })),
                Version::After(id) => {
                    let event = &self.events[id];
                    let overlap = self.objects.overlap(event.location, location);
                    let is_own_buffer = event.location.address.root == location.address.root;
                    let hides_earlier = match event.action {
                        Action::Write(written) => written != Written::Partly && overlap.is_whole(),
                        Action::Begin | Action::End | Action::Free => is_own_buffer,
                        _ => false,
                    };
                    let writes = matches!(event.action, Action::Write(_) | Action::Clobber) && overlap != Overlap::None;
                    origins.writers.extend(writes.then_some(event.op));
                    origins.is_unwritten |= hides_earlier && event.action == Action::Begin;
                    pending.extend((!hides_earlier).then_some((event.before, location)));
                }
            }
        }
        origins.writers.sort_unstable();
        origins.writers.dedup();
        Some(origins)
    }
}
