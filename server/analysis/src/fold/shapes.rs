//! Folds of the `memref` and `tensor` dialects: what a shaped type says about its values.

use ir_analyzer_dialects::Signature;
use ir_analyzer_syntax::{DYNAMIC, Interner};

use super::rule::Rule::Whole;
use super::rule::{Dialect, Row};
use super::{Folded, arith};
use crate::constant::{Constant, Int};

pub(super) const MEMREF: Dialect = Dialect { name: "memref", rows: ROWS, family: &[], ..arith::DIALECT };
pub(super) const TENSOR: Dialect = Dialect { name: "tensor", ..MEMREF };

const ROWS: &[Row] = &[("dim", Whole(dimension), &[]), ("rank", Whole(rank), &[])];

fn dimension(signature: &Signature, interner: &Interner, operands: &[Option<&Constant>]) -> Option<Folded> {
    let position = usize::try_from((*operands.get(1)?)?.as_i64()?).ok()?;
    let size = *interner.shape(*signature.operand_types.first()?)?.get(position)?;
    (size != DYNAMIC).then(|| index(size))
}

fn rank(signature: &Signature, interner: &Interner, _: &[Option<&Constant>]) -> Option<Folded> {
    Some(index(interner.shape(*signature.operand_types.first()?)?.len() as i64))
}

fn index(value: i64) -> Folded {
    Folded::Constant(Int::new(64, value).into())
}
