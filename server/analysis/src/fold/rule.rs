//! The kinds of function that compute a result from constants.

use ir_analyzer_dialects::Signature;
use ir_analyzer_syntax::Interner;

use super::Folded;
use super::modifiers::Modifiers;
use crate::constant::{Constant, Float, Int, Scalar};

pub(super) type Operands<'a> = [Option<&'a Constant>];

/// `None` means poison, undefined behaviour, or a result on which targets differ.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    Int1(fn(&Int) -> Int),
    /// A second operand, if it has one that is true, makes the result poison for the input that the test picks.
    Guarded(fn(&Int) -> Int, fn(&Int) -> bool),
    Int2(fn(&Int, &Int, Modifiers) -> Option<Int>),
    /// Over one or more operands.
    Chain(fn(&Int, &Int) -> Int),
    /// With two results.
    IntPair(fn(&Int, &Int) -> [Int; 2]),
    /// To the given width.
    Resize(fn(&Int, u32, Modifiers) -> Option<Int>),
    Float1(fn(Float) -> Option<Float>),
    Float2(fn(Float, Float) -> Option<Float>),
    FloatTest(fn(Float) -> bool),
    /// Any scalars, to a result of the given type.
    Scalars(fn(&[&Constant], Scalar, Modifiers) -> Option<Constant>),
    /// Sees the whole operation, also when operands are unknown. It must keep the table's invariants itself.
    Whole(fn(&Signature, &Interner, &Operands) -> Option<Folded>),
    /// The same, for the result with the given index.
    EachResult(fn(&Signature, &Interner, &Operands, usize) -> Option<Folded>),
}

impl Rule {
    #[inline]
    pub fn sees_whole(self) -> bool {
        matches!(self, Rule::Whole(_) | Rule::EachResult(_))
    }

    pub fn is_for_integers(self) -> bool {
        matches!(
            self,
            Rule::Int1(_) | Rule::Guarded(..) | Rule::Int2(_) | Rule::Chain(_) | Rule::IntPair(_) | Rule::Resize(_)
        )
    }

    /// Result number `result`, of type `ty`.
    pub fn evaluate(self, operands: &[&Constant], result: usize, ty: Scalar, modifiers: Modifiers) -> Option<Constant> {
        use Constant::{Float, Int};
        let value: Constant = match (self, operands) {
            (Rule::Int1(compute) | Rule::Guarded(compute, _), [Int(a)]) => compute(a).into(),
            (Rule::Guarded(compute, is_poisoned), [Int(a), Int(flag)]) if flag.is_zero() || !is_poisoned(a) => {
                compute(a).into()
            }
            (Rule::Int2(compute), [Int(a), Int(b)]) if a.width() == b.width() => compute(a, b, modifiers)?.into(),
            (Rule::Chain(compute), [Int(first), rest @ ..]) => {
                let mut rest = rest.iter().map(|next| next.as_int().filter(|next| next.width() == first.width()));
                rest.try_fold(first.clone(), |so_far, next| Some(compute(&so_far, next?)))?.into()
            }
            (Rule::IntPair(compute), [Int(a), Int(b)]) if a.width() == b.width() => {
                compute(a, b).into_iter().nth(result)?.into()
            }
            (Rule::Resize(compute), [Int(a)]) => compute(a, ty.width(), modifiers)?.into(),
            (Rule::Float1(compute), [Float(a)]) => compute(*a)?.into(),
            (Rule::Float2(compute), [Float(a), Float(b)]) if a.kind() == b.kind() => compute(*a, *b)?.into(),
            (Rule::FloatTest(compute), [Float(a)]) => compute(*a).into(),
            (Rule::Scalars(compute), _) => compute(operands, ty, modifiers)?,
            _ => return None,
        };
        let is_poison = operands.iter().copied().chain([&value]).any(|constant| modifiers.forbids(constant));
        (value.has_type(ty) && !is_poison).then_some(value)
    }
}
