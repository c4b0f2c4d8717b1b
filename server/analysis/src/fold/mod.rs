//! Folds, by what the catalog says that an operation computes. Constant propagation, hints and quick fixes all use them,
//! so they cannot disagree.
//!
//! Invariants: poison and undefined behaviour give no constant. Folding is monotone: a result that is constant while an
//! operand is unknown is that same constant wherever it is defined. Nothing folds that the
//! [`Environment`] may compute otherwise.

mod affine;
mod basis;
mod bits;
mod complex;
mod constant_style;
mod elements;
mod environment;
mod floats;
mod hardware;
mod integers;
mod lanes;
mod laws;
mod literals;
mod math;
mod modifiers;
mod polynomial;
mod rearrange;
mod rewrite;
mod rule;
mod shapes;
mod table;
mod typed;

use ir_analyzer_dialects::{Computation, Signature, Traits};
use ir_analyzer_syntax::{Interner, Type};
use smallvec::SmallVec;

pub(crate) use self::affine::affine_map;
pub use self::constant_style::{ConstantStyle, ConstantsInUse};
use self::lanes::LaneType;
use self::laws::Law;
pub(crate) use self::modifiers::Modifiers;
pub use self::rewrite::Rewrite;
use self::rule::Rule;
use crate::Environment;
use crate::constant::{Constant, Scalar};
use crate::environment::FloatMode;

/// What one result folds to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded {
    Unknown,
    Constant(Constant),
    /// The operand with this index, which has the result's type.
    Operand(usize),
}

/// How to fold the operations of one signature. Finding it takes a search, so keep it.
#[derive(Clone, Debug)]
pub struct Folder {
    rule: Rule,
    laws: &'static [Law],
    modifiers: Modifiers,
    operands: Box<[LaneType]>,
    results: Box<[LaneType]>,
    /// What its own attributes say. `None` if it does no arithmetic on floats.
    float_mode: Option<FloatMode>,
    has_index: bool,
    /// It is a cast of bits between types of different shapes.
    regroups_lanes: bool,
    /// What the only result is wherever it is defined, whatever the operands are.
    regardless: Option<Box<Folded>>,
    /// What it is if one operand has the bits that the other lacks.
    of_complements: Option<Box<Constant>>,
}

impl Folder {
    /// `None` if such an operation never folds, or is not understood in full.
    pub fn of(signature: &Signature, interner: &Interner) -> Option<Folder> {
        let is_literal = signature.has(Traits::CONSTANT) && signature.is_understood();
        let computation = signature.computation();
        if computation.is_none() && !is_literal {
            return None;
        }
        // The rules do not tell the input that gives poison from the others.
        let modifiers = Modifiers::of(signature, interner).filter(|modifiers| !modifiers.may_poison_one_input)?;
        let (rule, laws) = match computation {
            Some(computation) => table::fold_of(computation, modifiers)?,
            None => (Rule::Whole(literals::plain), &[][..]),
        };
        let lane_types =
            |types: &[Type]| types.iter().map(|&ty| LaneType::of(interner, ty)).collect::<Box<[LaneType]>>();
        let (operands, results) = (lane_types(&signature.operand_types), lane_types(&signature.result_types));
        // Some dialects use one name for integers and floats, and the laws of integers hold for no others.
        let may_be_float = |lane_type: &LaneType| match lane_type.element {
            Some(element) => element.float_kind().is_some(),
            None => lane_type.has_elements || lane_type.ty == Type::UNKNOWN,
        };
        if rule.is_for_integers() && operands.iter().any(may_be_float) {
            return None;
        }
        let has_index = operands.iter().chain(&results).any(|lane_type| lane_type.element == Some(Scalar::Index));
        let regroups_lanes = computation == Some(Computation::Bitcast)
            && matches!((&*operands, &*results), ([from], [to]) if interner.shape(from.ty) != interner.shape(to.ty));
        let float_mode = environment::float_mode(signature, interner, rule);
        let regardless =
            (computation == Some(Computation::AffineApply)).then(|| affine::simplified(signature, interner));
        let of_complements = laws.iter().find_map(|law| {
            let (Law::Complements(special), [result]) = (law, &*results) else { return None };
            result.filled_with(special.value(result.element?)?).map(Box::new)
        });
        let regardless = regardless.flatten().map(Box::new);
        Some(Folder {
            rule,
            laws,
            modifiers,
            operands,
            results,
            float_mode,
            has_index,
            regroups_lanes,
            regardless,
            of_complements,
        })
    }

    /// One answer for each result. An operand is `None` if it is not a constant.
    pub fn fold(
        &self,
        signature: &Signature,
        interner: &Interner,
        operands: &[Option<&Constant>],
        environment: Environment,
    ) -> SmallVec<[Folded; 2]> {
        (0..self.results.len())
            .map(|result| self.fold_result(signature, interner, operands, environment, result))
            .collect()
    }

    /// The answer of [`Folder::fold`] for the result with the index `result`.
    pub(crate) fn fold_result(
        &self,
        signature: &Signature,
        interner: &Interner,
        operands: &[Option<&Constant>],
        environment: Environment,
        result: usize,
    ) -> Folded {
        if result >= self.results.len() || !self.accepts(interner, operands) {
            return Folded::Unknown;
        }
        if self.is_cast_to_same_type() {
            return operands[0].cloned().map_or(Folded::Operand(0), Folded::Constant);
        }
        let folded = match self.rule {
            Rule::Whole(fold) if self.results.len() == 1 => fold(signature, interner, operands)
                .or_else(|| self.regardless.as_deref().cloned().filter(|_| operands.contains(&None))),
            Rule::Whole(_) => None,
            Rule::EachResult(fold) => fold(signature, interner, operands, result),
            _ if self.regroups_lanes => (operands[0].zip(environment.byte_order))
                .and_then(|(source, order)| bits::regroup(source, self.operands[0], self.results[0], order))
                .map(Folded::Constant),
            _ => self.fold_elementwise(interner, operands, result, environment.index),
        };
        let fits = |folded: &Folded| match folded {
            Folded::Constant(constant) => self.results[result].holds(interner, constant),
            Folded::Operand(operand) => self.can_stand_for(*operand, result),
            Folded::Unknown => true,
        };
        match folded {
            Some(folded) if self.holds_in(environment, operands, result, &folded) && fits(&folded) => folded,
            _ => Folded::Unknown,
        }
    }

    /// Whether [`Folder::fold`] finds nothing unless some operand is a constant.
    #[inline]
    pub(crate) fn needs_constant(&self) -> bool {
        !self.rule.sees_whole() && !self.operands.is_empty() && !matches!(self.laws, [Law::Cast])
    }

    /// What the only result is if the last two operands are one value, whatever that holds: `x - x`, `select c, x, x`.
    pub fn fold_identical_operands(&self, environment: Environment) -> Option<Folded> {
        let [result] = *self.results else { return None };
        let folded = match (self.operands.len(), self.laws) {
            (3, [Law::Chooses]) => Folded::Operand(1),
            (2, laws) => laws.iter().find_map(|law| law.on_identical_operands(result.element?, self.modifiers))?,
            _ => return None,
        };
        match folded {
            _ if !self.holds_in(environment, &[], 0, &folded) => None,
            Folded::Constant(element) => result.filled_with(element).map(Folded::Constant),
            Folded::Operand(operand) => self.can_stand_for(operand, 0).then_some(folded),
            Folded::Unknown => None,
        }
    }

    /// What the only result is if one of two operands has just the bits that the other lacks: `x & ~x`.
    #[inline]
    pub(crate) fn fold_complements(&self) -> Option<&Constant> {
        self.of_complements.as_deref()
    }

    fn is_cast_to_same_type(&self) -> bool {
        matches!((self.laws, &*self.operands, &*self.results), ([Law::Cast], [_], [_])) && self.can_stand_for(0, 0)
    }

    fn can_stand_for(&self, operand: usize, result: usize) -> bool {
        let ty = self.results[result].ty;
        ty != Type::UNKNOWN && self.operands.get(operand).is_some_and(|operand| operand.ty == ty)
    }

    /// Whether the operands have the signature's types. In text with errors they may not.
    fn accepts(&self, interner: &Interner, operands: &[Option<&Constant>]) -> bool {
        let mut pairs = operands.iter().zip(&self.operands);
        operands.len() == self.operands.len()
            && pairs.all(|(operand, lane_type)| operand.is_none_or(|operand| lane_type.holds(interner, operand)))
    }

    fn fold_scalars(&self, operands: &[Option<&Constant>], result: usize, ty: Scalar) -> Option<Folded> {
        let evaluate =
            |known: &[&Constant]| self.rule.evaluate(known, result, ty, self.modifiers).map(Folded::Constant);
        match *operands {
            [Some(left), Some(right)] => evaluate(&[left, right]),
            _ if operands.contains(&None) => {
                self.laws.iter().find_map(|law| law.on_one_constant(operands, ty, self.modifiers))
            }
            _ => evaluate(&operands.iter().copied().flatten().collect::<SmallVec<[&Constant; 3]>>()),
        }
    }
}

#[cfg(test)]
mod tests;
