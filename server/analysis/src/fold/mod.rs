//! The table of folds. Constant propagation, hints and quick fixes all read it, so they cannot disagree.
//!
//! Invariants: poison and undefined behaviour give no constant. Folding is monotone: a result that is constant while an
//! operand is unknown is that same constant for every value of the operand. An operation on `index` folds only to what holds
//! at both 64 and 32 bits.

mod arith;
mod floats;
mod index;
mod integers;
mod laws;
mod llvm;
mod math;
mod options;
mod rewrite;
mod rule;
mod shapes;
mod spirv;

use ir_analyzer_dialects::{Form, Signature, Traits};
use ir_analyzer_syntax::{Interner, Type};
use smallvec::{SmallVec, smallvec};

use self::laws::Law;
use self::options::Options;
pub use self::rewrite::Rewrite;
use self::rule::{Dialect, Literal, Rule};
use crate::constant::{Constant, Scalar};

const DIALECTS: &[Dialect] =
    &[arith::DIALECT, index::DIALECT, llvm::DIALECT, math::DIALECT, shapes::MEMREF, shapes::TENSOR, spirv::DIALECT];

/// What one result folds to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded {
    Unknown,
    Constant(Constant),
    /// The operand with this index.
    Operand(usize),
}

/// How to fold the operations of one signature. Finding it takes a search, so keep it.
#[derive(Clone, Debug)]
pub struct Folder {
    rule: Rule,
    laws: &'static [Law],
    options: Options,
    /// `None` for a type that has no constants.
    operands: SmallVec<[Option<Scalar>; 3]>,
    results: SmallVec<[Option<Scalar>; 2]>,
}

impl Folder {
    /// `None` if such an operation never folds, or is not understood in full.
    pub fn of(signature: &Signature, interner: &Interner) -> Option<Folder> {
        if !matches!(signature.form, Form::Generic | Form::Custom) || signature.problem.is_some() {
            return None;
        }
        let (prefix, name) = interner.text(signature.name).split_once('.')?;
        let rows = DIALECTS.iter().find(|dialect| dialect.name == prefix).map_or(&[][..], |dialect| dialect.rows);
        let (rule, laws) = match rows.iter().find(|row| row.0 == name) {
            Some(&(_, rule, laws)) => (rule, laws),
            None if signature.has(Traits::CONSTANT) => (Rule::Whole(value_attribute), &[][..]),
            None => return None,
        };
        let scalar = |&ty: &Type| Scalar::of(interner, ty);
        Some(Folder {
            rule,
            laws,
            options: Options::of(signature, interner)?,
            operands: signature.operand_types.iter().map(scalar).collect(),
            results: signature.result_types.iter().map(scalar).collect(),
        })
    }

    /// One answer for each result. An operand is `None` if it is not a constant.
    pub fn fold(
        &self,
        signature: &Signature,
        interner: &Interner,
        operands: &[Option<&Constant>],
    ) -> SmallVec<[Folded; 2]> {
        if !self.accepts(operands) {
            return smallvec![Folded::Unknown; self.results.len()];
        }
        let fold_result = |result| match self.rule {
            Rule::Whole(fold) => fold(signature, interner, operands).filter(|_| self.results.len() == 1),
            _ if self.operands.iter().chain(&self.results).any(|&scalar| scalar == Some(Scalar::Index)) => {
                self.fold_at_both_widths(operands, result)
            }
            _ => self.fold_scalars(operands, result, self.results[result]?),
        };
        (0..self.results.len()).map(|result| fold_result(result).unwrap_or(Folded::Unknown)).collect()
    }

    /// What the only result is if the two operands are one value, whatever that holds: `x - x`, `x & x`.
    pub fn fold_identical_operands(&self) -> Option<Folded> {
        let ([_, _], [Some(result)]) = (&*self.operands, &*self.results) else { return None };
        self.laws.iter().find_map(|law| law.on_identical_operands(*result, self.options))
    }

    /// Whether the operands have the signature's types. In text with errors they may not.
    fn accepts(&self, operands: &[Option<&Constant>]) -> bool {
        let mut pairs = operands.iter().zip(&self.operands);
        operands.len() == self.operands.len()
            && pairs
                .all(|(operand, scalar)| operand.is_none_or(|operand| scalar.is_some_and(|ty| operand.has_type(ty))))
    }

    fn fold_scalars(&self, operands: &[Option<&Constant>], result: usize, ty: Scalar) -> Option<Folded> {
        match operands.iter().copied().collect::<Option<SmallVec<[&Constant; 3]>>>() {
            Some(known) => self.rule.evaluate(&known, result, ty, self.options).map(Folded::Constant),
            None => self.laws.iter().find_map(|law| law.on_one_constant(operands, ty, self.options)),
        }
    }

    fn fold_at_both_widths(&self, operands: &[Option<&Constant>], result: usize) -> Option<Folded> {
        let narrow = |constant: &Constant, scalar: Option<Scalar>| match (constant, scalar) {
            (Constant::Int(int), Some(Scalar::Index)) => int.resize_unsigned(32).into(),
            _ => constant.clone(),
        };
        let ty = self.results[result]?;
        let wide = self.fold_scalars(operands, result, ty)?;
        let halves: SmallVec<[Option<Constant>; 3]> =
            operands.iter().zip(&self.operands).map(|(operand, &scalar)| Some(narrow((*operand)?, scalar))).collect();
        let halves: SmallVec<[Option<&Constant>; 3]> = halves.iter().map(Option::as_ref).collect();
        let expected = match &wide {
            Folded::Constant(constant) => Folded::Constant(narrow(constant, Some(ty))),
            other => other.clone(),
        };
        let narrow_type = if ty == Scalar::Index { Scalar::Int(32) } else { ty };
        (self.fold_scalars(&halves, result, narrow_type)? == expected).then_some(wide)
    }
}

/// The operation that gives `constant` where `replaced` stood, from its name on: `arith.constant 42 : i32`. `type_text`
/// spells `ty`. `None` if the family of `replaced` has no such constant.
pub fn constant_operation(
    replaced: &Signature,
    interner: &Interner,
    constant: &Constant,
    ty: Type,
    type_text: &str,
) -> Option<String> {
    Some(spelling(replaced, interner, ty)?(&Literal { interner, constant, ty, type_text }))
}

/// Whether [`constant_operation`] has an answer.
pub fn has_constant_operation(replaced: &Signature, interner: &Interner, ty: Type) -> bool {
    spelling(replaced, interner, ty).is_some()
}

fn spelling(replaced: &Signature, interner: &Interner, ty: Type) -> Option<fn(&Literal) -> String> {
    let (prefix, _) = interner.text(replaced.name).split_once('.')?;
    let dialect = DIALECTS.iter().find(|dialect| dialect.name == prefix || dialect.family.contains(&prefix))?;
    (dialect.has_constant)(interner.type_data(ty)).then_some(dialect.constant)
}

/// A constant-like operation of any dialect whose attribute `value` has the type of its result.
fn value_attribute(signature: &Signature, interner: &Interner, _: &[Option<&Constant>]) -> Option<Folded> {
    let value = signature.attribute(interner, "value")?;
    let has_result_type = *signature.result_types == [interner.attr_type(value)?];
    Constant::from_attribute(interner, value).filter(|_| has_result_type).map(Folded::Constant)
}

#[cfg(test)]
mod tests;
