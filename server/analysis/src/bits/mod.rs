//! Known and demanded bits, by what the catalog says that an operation computes. A body is solved alone, when someone asks.
//!
//! Invariants: known bits hold of every value that is not poison. Changing bits that are not demanded changes nothing that the
//! program does. An `index` has only the bits that hold at both 32 and 64 bits.

mod backward;
mod demanded;
mod folds;
mod forward;
mod known;
mod pattern;
mod table;
#[cfg(test)]
mod tests;
mod transfer;

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{BodyRef, Value};

use self::backward::Demanded;
pub use self::pattern::Pattern;
use self::transfer::Transfers;
use crate::{BodyAnalysis, BodyFacts, Reason};

const MAX_OPERATIONS: usize = 20_000;

/// Whether solving `body` after each key would take more than a frame. Hints and hovers then do without its bits.
pub fn is_too_large(body: BodyRef) -> bool {
    body.operations().len() > MAX_OPERATIONS
}

/// What is known of the bits of one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueBits {
    pub known: Pattern,
    /// The bits that live uses demand, if the value is live and those are not all.
    pub demanded: Option<u128>,
}

/// The bits of the integers of one body.
pub struct Bits(Box<[(Value, ValueBits)]>);

impl Bits {
    /// `None` if there is nothing to say.
    pub fn of(&self, value: Value) -> Option<ValueBits> {
        Some(self.0[self.0.binary_search_by_key(&value, |&(value, _)| value).ok()?].1)
    }
}

impl BodyAnalysis for Bits {
    fn compute(body: BodyRef<'_>, facts: &BodyFacts) -> Bits {
        if !facts.is_analysed() {
            return Bits(Box::default());
        }
        let transfers = Transfers::new(body, facts);
        let known = forward::solve(body, facts, &transfers);
        let demands = Demanded { body, facts, transfers: &transfers, known: &known, for_edits: false }.solve();
        let bits = |value: Value| {
            let known = known[value.index()];
            // A misspelled use may demand anything, and so may the assembly of a naked function.
            let has_only_plain_uses =
                !body.has_errors() && !matches!(facts.reason(value), None | Some(Reason::Unwritten(..)));
            let demanded = demands[value.index()].0 & known.all();
            let demanded = (has_only_plain_uses && demanded != known.all()).then_some(demanded);
            (known.known() != 0 || demanded.is_some()).then_some((value, ValueBits { known, demanded }))
        };
        Bits(body.values().filter(|&value| facts.is_reachable(body.defining_block(value))).filter_map(bits).collect())
    }
}
