//! Constants and ranges in the members of a small structure or array, such as a pair that a function returns.

use ir_analyzer_dialects::{Computation, Signature};
use ir_analyzer_ir::Operation;
use ir_analyzer_syntax::{Attr, AttrData, Interner};

use super::Level;
use crate::constant::{Constant, Int, Scalar};
use crate::range::WithOverflow;
use crate::solver::{Lattice, Operands, Scope};

/// Nothing is kept of later members.
const MAX_MEMBERS: usize = 16;

/// The first members, of which the last does not vary. None has members itself, so a state can rise only so often.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Members(Vec<Level>);

#[derive(Clone, Copy)]
pub(crate) enum MemberRule {
    Extract { index: usize, is_nested: bool },
    Insert { index: usize, is_nested: bool },
    Overflow(WithOverflow, u32),
}

impl Level {
    /// That of a literal whose attribute `value` lists its members.
    pub(super) fn of_listed(signature: &Signature, interner: &Interner) -> Option<Level> {
        let AttrData::Array(members) = interner.attr_data(signature.attribute(interner, "value")?) else { return None };
        let level = |&member: &Attr| Constant::from_attribute(interner, member).map_or(Level::Varying, Level::Constant);
        Some(aggregate(members.iter().take(MAX_MEMBERS).map(level).collect()))
    }
}

impl MemberRule {
    pub fn of(signature: &Signature, interner: &Interner) -> Option<MemberRule> {
        let position = || {
            let path = interner.integers(signature.attribute(interner, "position")?)?;
            Some((usize::try_from(*path.first()?).ok()?, path.len() > 1))
        };
        match (signature.computation()?, &*signature.operand_types, signature.result_types.len()) {
            (Computation::ExtractMember, [_], 1) => {
                position().map(|(index, is_nested)| MemberRule::Extract { index, is_nested })
            }
            (Computation::InsertMember, [_, _], 1) => {
                position().map(|(index, is_nested)| MemberRule::Insert { index, is_nested })
            }
            (computation, &[ty, _], 1) => match Scalar::of(interner, ty)? {
                Scalar::Int(width @ 1..=64) => Some(MemberRule::Overflow(WithOverflow::of(computation)?, width)),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn result(self, scope: Scope<'_>, op: Operation, operands: &Operands<'_, Level>) -> Level {
        match self {
            MemberRule::Extract { index, is_nested } => {
                let known = members(operands.get(0)).get(index).filter(|_| !is_nested);
                let result = scope.body.results(op).get(0);
                let known = known.filter(|level| result.is_some_and(|result| level.fits(scope, result)));
                known.cloned().or_else(|| member_of_zeros(scope, op).map(Level::Constant)).unwrap_or(Level::Varying)
            }
            MemberRule::Insert { index: MAX_MEMBERS.., .. } => operands.get(0).clone(),
            MemberRule::Insert { index, is_nested } => {
                let (mut all, member) = (members(operands.get(0)).to_vec(), operands.get(1));
                all.resize(all.len().max(index + 1), Level::Varying);
                all[index] =
                    if is_nested || matches!(member, Level::Members(_)) { Level::Varying } else { member.clone() };
                aggregate(all)
            }
            MemberRule::Overflow(rule, width) => {
                aggregate(rule.members(width, [0, 1].map(|index| operands.get(index).range())).map(Level::from).into())
            }
        }
    }
}

impl Members {
    pub fn join(&self, other: &Members) -> Level {
        let mut joined: Vec<Level> = self.0.iter().take(other.0.len()).cloned().collect();
        joined.iter_mut().zip(&other.0).for_each(|(member, other)| _ = member.join(other));
        aggregate(joined)
    }

    pub fn widen(&self, previous: &Members) -> Level {
        let mut wide = self.0.clone();
        wide.iter_mut().zip(&previous.0).for_each(|(member, previous)| member.widen(previous));
        aggregate(wide)
    }
}

fn members(level: &Level) -> &[Level] {
    if let Level::Members(members) = level { &members.0 } else { &[] }
}

fn aggregate(mut members: Vec<Level>) -> Level {
    while members.pop_if(|last| *last == Level::Varying).is_some() {}
    if members.is_empty() { Level::Varying } else { Level::Members(Box::new(Members(members))) }
}

/// The result of `op`, if it takes a number out of a literal that is all zeros.
fn member_of_zeros(Scope { body, .. }: Scope<'_>, op: Operation) -> Option<Constant> {
    let source = body.defining_operation(body.operand(op, 0)?)?;
    if body.signature(source).computation()? != Computation::ZeroBits {
        return None;
    }
    let ty = Scalar::of(body.interner(), body[body.results(op).get(0)?].ty)?;
    Constant::from_bits(ty, Int::new(ty.width(), 0))
}
