//! The folds that bits allow: results whose every bit is known, and masks that change no demanded bit.
//!
//! Invariant: any of them can be made together with any others. Each leaves every bit that is demanded for edits as it was, and
//! rests only on such bits.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Computation::{self, *};
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::Type;

use super::backward::Demanded;
use super::forward;
use super::pattern::Pattern;
use super::transfer::{Transfer, Transfers};
use crate::constant::{Int, Scalar};
use crate::{BodyAnalysis, BodyFacts, Constant};

impl BodyFacts {
    /// The constants that known bits give and propagation does not, in the order of their ids.
    pub fn decided_by_bits(&self, body: BodyRef<'_>) -> &[(Value, Constant)] {
        &self.analysis::<Decided>(body).0
    }

    /// [`BodyFacts::constant`], or else what known bits decide.
    #[inline]
    pub fn constant_with_bits(&self, body: BodyRef<'_>, value: Value) -> Option<&Constant> {
        self.constant(value).or_else(|| {
            body.signature(body.defining_operation(value)?).computation().filter(|&it| is_decidable(it))?;
            let decided = self.decided_by_bits(body);
            Some(&decided[decided.binary_search_by_key(&value, |(value, _)| *value).ok()?].1)
        })
    }

    /// If `op` is an `and` or an `or` that changes no demanded bit of one operand, the place of that.
    ///
    /// Dropping it changes other bits, also of the values that are computed from it. So values that were equal may then differ.
    pub fn needless_mask(&self, body: BodyRef<'_>, op: Operation) -> Option<usize> {
        body.signature(op).computation().filter(|&computation| is_mask(computation))?;
        let masks = &self.analysis::<NeedlessMasks>(body).0;
        Some(masks[masks.binary_search_by_key(&op, |&(op, _)| op).ok()?].1)
    }
}

fn is_mask(computation: Computation) -> bool {
    matches!(computation, And | AndAll | Or | OrAll)
}

fn is_comparison(computation: Computation) -> bool {
    matches!(computation, Compare | Equal | Unequal | Less | LessOrEqual | Greater | GreaterOrEqual)
}

/// These are defined for all operands, unless they have a flag.
fn is_decidable(computation: Computation) -> bool {
    is_comparison(computation) || is_mask(computation) || matches!(computation, Truncate | ExtractBits)
}

struct Decided(Box<[(Value, Constant)]>);

impl BodyAnalysis for Decided {
    fn compute(body: BodyRef<'_>, facts: &BodyFacts) -> Decided {
        if super::is_too_large(body) || !facts.is_analysed() || !has_candidate(body, facts) {
            return Decided(Box::default());
        }
        // The bits are not kept: few bodies are ever hovered over.
        let transfers = Transfers::new(body, facts);
        let known = forward::solve(body, facts, &transfers);
        let decided = |value: Value| {
            let (pattern, op) = (known[value.index()], body.defining_operation(value)?);
            let bits = pattern.single().filter(|_| pattern.width > 0 && facts.constant(value).is_none())?;
            let transfer = transfers.get(op).filter(|it| is_decidable(it.computation) && !it.modifiers.may_poison())?;
            let mut int = Int::from_unsigned(pattern.width, bits.into());
            if body[value].ty == Type::INDEX {
                int = int.resize_signed(Scalar::Index.width());
            }
            (!transfer.is_four_state).then(|| (value, int.into()))
        };
        Decided(body.values().filter_map(decided).collect())
    }
}

/// Whether one operation sets bits that a range cannot describe, and another may be decided by them.
fn has_candidate(body: BodyRef<'_>, facts: &BodyFacts) -> bool {
    let (mut sets_bits, mut reads_bits) = (false, false);
    body.operations().any(|op| {
        let Some(computation) = body.signature(op).computation() else { return false };
        let has_constant = || {
            let constants = body.operands(op).filter_map(|operand| facts.constant(body.used_value(operand)?));
            constants.filter_map(Constant::as_int).any(|int| int.width() > 1)
        };
        reads_bits |= sets_bits && is_decidable(computation) || is_comparison(computation);
        sets_bits = sets_bits
            || (is_mask(computation) || matches!(computation, Shl | TotalShl | Mul | MulAll | ConcatenateBits))
                && has_constant();
        sets_bits && reads_bits
    })
}

/// Each with the place of the operand that can stand for it. Sorted.
struct NeedlessMasks(Box<[(Operation, usize)]>);

impl BodyAnalysis for NeedlessMasks {
    fn compute(body: BodyRef<'_>, facts: &BodyFacts) -> NeedlessMasks {
        // A misspelled use may demand anything.
        if !facts.is_analysed() || body.has_errors() {
            return NeedlessMasks(Box::default());
        }
        let transfers = Transfers::new(body, facts);
        let known = forward::solve(body, facts, &transfers);
        let demands = Demanded { body, facts, transfers: &transfers, known: &known, for_edits: true }.solve();
        let needless = |op: Operation| {
            let (transfer, result) = (transfers.get(op)?, body.results(op).next()?);
            let operands = body.operands(op).filter_map(|operand| Some(known[body.used_value(operand)?.index()]));
            let demanded = demands[result.index()].0 & known[result.index()].all();
            let is_open = facts.is_live(result) && demanded != 0 && known[result.index()].single().is_none();
            Some((op, unchanged_operand(transfer, operands, demanded).filter(|_| is_open)?))
        };
        NeedlessMasks(body.operations().filter_map(needless).collect())
    }
}

pub(super) fn unchanged_operand(
    transfer: &Transfer,
    operands: impl Iterator<Item = Pattern>,
    demanded: u128,
) -> Option<usize> {
    // In four states a mask turns `z` into `x`.
    if !is_mask(transfer.computation) || transfer.is_four_state {
        return None;
    }
    // An `or` is an `and` of the inverted bits.
    let is_or = matches!(transfer.computation, Or | OrAll);
    let operands: Vec<Pattern> = operands.map(|operand| if is_or { operand.not() } else { operand }).collect();
    let is_unchanged = |&place: &usize| {
        let others = operands.iter().enumerate().filter(|&(other, _)| other != place);
        let may_be_cleared = others.fold(0, |bits, (_, other)| bits | !other.one);
        demanded & may_be_cleared & !operands[place].zero == 0
    };
    (0..operands.len()).filter(|&place| operands[place].single().is_none()).find(is_unchanged)
}
