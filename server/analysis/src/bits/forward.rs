//! Solves the known bits of one body.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{BodyRef, Operation, Value};
use smallvec::SmallVec;

use super::pattern::{Pattern, low_bits, up_to_highest};
use super::transfer::{Transfers, widths};
use crate::range::Bounds;
use crate::solver::{Forward, Lattice, Operands, Scope};
use crate::{BodyFacts, Constant};

/// The known bits of each value. One whose type has no bits has the width 0.
pub(super) fn solve(body: BodyRef<'_>, facts: &BodyFacts, transfers: &Transfers<'_>) -> Vec<Pattern> {
    let seeds = body.values().map(|value| seed(body, facts, value).unwrap_or(Pattern::unknown(0))).collect();
    let analysis = Known { transfers, seeds };
    let states = facts.forward(body, &analysis);
    let mut patterns = analysis.seeds;
    patterns.iter_mut().zip(states).for_each(|(seed, state)| *seed = state.within(*seed));
    patterns
}

/// What constants and ranges say. They know the callers and the callees, which the bits of one body do not.
fn seed(body: BodyRef<'_>, facts: &BodyFacts, value: Value) -> Option<Pattern> {
    let [wide, narrow] = widths(body.interner(), body[value].ty, facts.environment())?;
    let found = match facts.constant(value) {
        Some(constant) => constant.as_int().and_then(Pattern::of_int),
        // The range of an `index` may not hold at 32 bits.
        None => facts.range(value).filter(|_| wide == narrow).map(Pattern::of_bounds),
    };
    Some(found.map_or(Pattern::unknown(wide), |pattern| pattern.resized(wide)))
}

/// The bits that may be zero, and those that may be one. It has no width, since what lies in memory has no type.
#[derive(Clone, Copy, Default, PartialEq)]
struct Possible {
    zero: u128,
    one: u128,
}

impl Possible {
    const ANYTHING: Possible = Possible { zero: u128::MAX, one: u128::MAX };

    fn within(self, known: Pattern) -> Pattern {
        known.meet(Pattern::new(known.width, !self.one, !self.zero))
    }

    fn known(self) -> u128 {
        self.zero ^ self.one
    }
}

impl From<Pattern> for Possible {
    fn from(pattern: Pattern) -> Possible {
        Possible { zero: !pattern.one, one: !pattern.zero }
    }
}

impl Lattice for Possible {
    const WIDEN_AFTER: Option<u8> = Some(8);

    fn join(&mut self, other: &Possible) -> bool {
        let joined = Possible { zero: self.zero | other.zero, one: self.one | other.one };
        std::mem::replace(self, joined) != joined
    }

    /// A counter loses one bit in each trip. So all from the lowest lost bit up go at once, and the rest if that happens again.
    fn widen(&mut self, previous: &Possible) {
        let lost = previous.known() & !self.known();
        let knows_higher_bits = self.known() & !up_to_highest(lost) != 0;
        let forgotten = if knows_higher_bits { !low_bits(lost.trailing_zeros()) } else { u128::MAX };
        self.join(&Possible { zero: forgotten, one: forgotten });
    }

    fn top() -> Option<Possible> {
        Some(Possible::ANYTHING)
    }
}

struct Known<'a> {
    transfers: &'a Transfers<'a>,
    seeds: Vec<Pattern>,
}

impl Forward for Known<'_> {
    type State = Possible;

    const FOLLOWS_MEMORY: bool = true;

    fn in_memory(&self, constant: Option<&Constant>) -> Possible {
        constant.and_then(Constant::as_int).and_then(Pattern::of_int).map_or(Possible::ANYTHING, Possible::from)
    }

    fn entry(&self, _: Scope<'_>, value: Value) -> Possible {
        self.seeds[value.index()].into()
    }

    fn transfer(&self, scope: Scope<'_>, op: Operation, operands: Operands<'_, Possible>, results: &mut [Possible]) {
        let body = scope.body;
        results.iter_mut().zip(body.results(op)).for_each(|(result, value)| *result = self.entry(scope, value));
        let Some((transfer, result)) = self.transfers.get(op).zip(body.results(op).next()) else { return };
        let values = body.operands(op).filter_map(|operand| body.used_value(operand));
        let operands: SmallVec<[Pattern; 3]> =
            values.zip(operands.iter()).map(|(value, state)| state.within(self.seeds[value.index()])).collect();
        results[0] = self.seeds[result.index()].meet(transfer.known(&operands)).into();
    }

    fn narrow(&self, state: &Possible, bounds: Bounds) -> Possible {
        state.within(Pattern::of_bounds(bounds)).into()
    }
}
