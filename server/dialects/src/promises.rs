//! What the attributes of a function or of a call guarantee.

use crate::Effects;

bitflags::bitflags! {
    /// What a call is known not to do. Each source of knowledge only adds flags: the call, its callee and the catalog.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Promises: u8 {
        const NO_READ = 1 << 0;
        const NO_WRITE = 1 << 1;
        const NO_UNWIND = 1 << 2;
        const WILL_RETURN = 1 << 3;
        /// Of a call: what its callee promises does not hold for it, as when it carries a state for deoptimization.
        const IGNORES_CALLEE = 1 << 4;
    }
}

/// The values that an integer has unless it is poison: from `lower` up to but without `upper`, wrapping at its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatedRange {
    /// Which argument of a function it is about. `None` for the result.
    pub argument: Option<u32>,
    pub lower: i128,
    pub upper: i128,
}

impl Promises {
    /// All that holds for a call that promises `self`.
    pub fn with_callee(self, callee: Promises) -> Promises {
        if self.contains(Promises::IGNORES_CALLEE) { self } else { self | callee }
    }

    /// A call that may spin or unwind has an effect, even if it touches no memory.
    pub fn effects(self) -> Effects {
        if !self.contains(Promises::NO_WRITE | Promises::NO_UNWIND | Promises::WILL_RETURN) {
            Effects::UNKNOWN
        } else if self.contains(Promises::NO_READ) {
            Effects::empty()
        } else {
            Effects::READ
        }
    }
}
