//! Applies the rules to the operations of one body, once for each width that an `index` can have.
//!
//! Invariant: an `index` has one pattern and one demand, at its greater width. Their low halves hold on a 32-bit target too.

use ir_analyzer_dialects::{Computation, Signature, Traits};
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::{Interner, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pattern::{Pattern, low_bits};
use super::table::{self, Case, Question, Rule};
use crate::constant::Scalar;
use crate::fold::Modifiers;
use crate::{BodyFacts, Environment};

/// The demand on each operand takes a look at all of them, so an operation with more has no rule.
const MAX_OPERANDS: usize = 128;

/// The width of a type on the wider target, and on the narrower one.
pub(super) type Widths = [u32; 2];

pub(super) fn widths(interner: &Interner, ty: Type, environment: Environment) -> Option<Widths> {
    match Scalar::of(interner, ty)? {
        Scalar::Int(width @ ..=u128::BITS) => Some([width; 2]),
        Scalar::Index if environment.index.is_usual() => environment.index.extremes(),
        _ => None,
    }
}

/// The rules of one signature.
pub(super) struct Transfer {
    rule: Rule,
    pub computation: Computation,
    pub modifiers: Modifiers,
    pub is_four_state: bool,
    /// An attribute makes it poison if an operand or the result leaves a range.
    states_range: bool,
    low_bit: u32,
    operands: SmallVec<[Widths; 3]>,
    result: Widths,
    /// 2 if the targets differ.
    target_count: usize,
}

/// The [`Transfer`] of each signature of a body.
pub(super) struct Transfers<'a> {
    body: BodyRef<'a>,
    facts: &'a BodyFacts,
    by_signature: FxHashMap<u32, Option<Transfer>>,
}

impl<'a> Transfers<'a> {
    pub fn new(body: BodyRef<'a>, facts: &'a BodyFacts) -> Transfers<'a> {
        let mut by_signature = FxHashMap::default();
        for op in body.operations().filter(|&op| body.signature(op).computation().is_some()) {
            let new = || Transfer::of(body.signature(op), body.interner(), facts.environment());
            by_signature.entry(body.signature_key(op)).or_insert_with(new);
        }
        Transfers { body, facts, by_signature }
    }

    pub fn get(&self, op: Operation) -> Option<&Transfer> {
        let (body, flow) = (self.body, self.facts.flow());
        let transfer = self.by_signature.get(&body.signature_key(op))?.as_ref()?;
        let is_whole = body.operands(op).len() == transfer.operands.len() && body.results(op).len() == 1;
        (is_whole && flow.is_understood(op) && !flow.is_incomputable(op)).then_some(transfer)
    }
}

impl Transfer {
    pub fn of(signature: &Signature, interner: &Interner, environment: Environment) -> Option<Transfer> {
        let (computation, &[result]) = (signature.computation()?, &*signature.result_types) else { return None };
        let rule = table::rule(computation)?;
        let is_four_state = signature.has(Traits::FOUR_STATE) && signature.attribute(interner, "twoState").is_none();
        if !signature.is_understood() || is_four_state && !table::holds_in_four_states(computation) {
            return None;
        }
        let result = widths(interner, result, environment).filter(|_| signature.operand_types.len() <= MAX_OPERANDS)?;
        let operands = signature.operand_types.iter().map(|&ty| widths(interner, ty, environment));
        let operands: SmallVec<[Widths; 3]> = operands.collect::<Option<_>>()?;
        let names_range = |name| {
            signature.attribute(interner, name).is_some_and(|list| {
                let text = interner.print_attr(list);
                text.contains("range") || text.ends_with('…')
            })
        };
        let low_bit = if computation == Computation::ExtractBits { signature.integer(interner, "lowBit")? } else { 0 };
        let transfer = Transfer {
            rule,
            computation,
            modifiers: Modifiers::of(signature, interner)?,
            is_four_state,
            states_range: !signature.stated_ranges.is_empty() || names_range("arg_attrs") || names_range("res_attrs"),
            low_bit: low_bit.try_into().ok()?,
            target_count: if operands.iter().chain([&result]).all(|[wide, narrow]| wide == narrow) { 1 } else { 2 },
            operands,
            result,
        };
        let unknown = vec![Pattern::unknown(1); transfer.operands.len()];
        let fits = (0..transfer.target_count).all(|target| transfer.on(target, &unknown, |case| rule.shape.fits(case)));
        fits.then_some(transfer)
    }

    pub fn known(&self, operands: &[Pattern]) -> Pattern {
        let wide = self.on(0, operands, self.rule.known);
        if self.target_count == 1 {
            return wide;
        }
        let narrow = self.on(1, operands, self.rule.known);
        wide.without(narrow.all() & !wide.join(narrow).known())
    }

    pub fn demanded(&self, operands: &[Pattern], question: Question) -> u128 {
        let on = |target: usize| {
            let question = Question { result: question.result & low_bits(self.result[target]), ..question };
            let demanded = self.on(target, operands, |case| (self.rule.demanded)(case, question));
            (if self.states_range { u128::MAX } else { demanded }) & low_bits(self.operands[question.place][target])
        };
        (0..self.target_count).fold(0, |bits, target| bits | on(target))
    }

    fn on<T>(&self, target: usize, operands: &[Pattern], apply: impl Fn(Case<'_>) -> T) -> T {
        let resized = operands.iter().zip(&self.operands).map(|(operand, widths)| operand.resized(widths[target]));
        let operands: SmallVec<[Pattern; 3]> = resized.collect();
        apply(Case {
            operands: &operands,
            width: self.result[target],
            modifiers: self.modifiers,
            low_bit: self.low_bit,
        })
    }
}
