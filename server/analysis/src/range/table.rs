//! The range rule of each computation.

use ir_analyzer_dialects::{self as dialects, Computation, Signature};
use ir_analyzer_syntax::{Attr, Interner};

use super::bounds::Bounds;
use super::gpu::{Count, Extent};
use super::integers::{self as int, Exact};
use super::loops::LoopBounds;

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Unary(fn(Bounds) -> Option<Bounds>),
    /// A second operand, if it has one that is true, makes the result poison for one input. The function gives that by the width.
    Guarded(fn(Bounds) -> Option<Bounds>, fn(u32) -> i128),
    Binary(fn(Bounds, Bounds) -> Option<Bounds>),
    Saturating {
        signed: bool,
        apply: Exact,
    },
    Wrapping(Exact),
    Divide {
        signed: bool,
        apply: Exact,
    },
    ShiftLeft,
    ShiftRight(fn(Bounds, Bounds) -> Option<Bounds>),
    Resize {
        signed: bool,
    },
    Compare,
    Select,
    Dimension,
    IterationIndex,
    /// Combines the results of the attribute `map`.
    Affine(fn(Bounds, Bounds) -> Option<Bounds>),
    /// Reads or writes one element of a buffer, a tensor or a vector.
    Element(Place),
    /// A position below a count.
    Id(Count),
    Size(Count),
    Loop(LoopBounds),
    Launch,
}

/// Which element an operation names. Operands go by their number.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub container: usize,
    /// The first index and how many there are, if they are all operands.
    pub indices: Option<(usize, usize)>,
    /// If there is a map, those are its inputs.
    pub map: Option<Attr>,
}

pub(super) fn rule(signature: &Signature, interner: &Interner) -> Option<Rule> {
    use Computation as C;
    use Rule::*;
    let Some(computation) = signature.computation() else { return accessed_element(signature, interner).map(Element) };
    let element_of = |container| {
        let indices = signature.group("indices").map(|indices| (indices.start, indices.len()));
        Element(Place { container, indices, map: None })
    };
    Some(match computation {
        C::Add => Wrapping(int::add),
        C::Sub => Wrapping(int::sub),
        C::Mul => Wrapping(int::mul),
        C::DivUnsigned => Divide { signed: false, apply: int::quotient },
        C::DivSigned => Divide { signed: true, apply: int::quotient },
        C::CeilDivUnsigned => Divide { signed: false, apply: int::quotient_up },
        C::CeilDivSigned => Divide { signed: true, apply: int::quotient_up },
        C::FloorDivSigned => Divide { signed: true, apply: int::quotient_down },
        C::RemUnsigned => Divide { signed: false, apply: int::remainder },
        C::RemSigned => Divide { signed: true, apply: int::remainder },
        C::And => Binary(int::and),
        C::Or => Binary(int::or),
        C::Xor => Binary(int::xor),
        C::MaxSigned => Binary(int::max::<true>),
        C::MaxUnsigned => Binary(int::max::<false>),
        C::MinSigned => Binary(int::min::<true>),
        C::MinUnsigned => Binary(int::min::<false>),
        C::Shl => ShiftLeft,
        C::ShrSigned => ShiftRight(int::shift_right::<true>),
        C::ShrUnsigned => ShiftRight(int::shift_right::<false>),
        C::ResizeSigned | C::Truncate => Resize { signed: true },
        C::ResizeUnsigned => Resize { signed: false },
        C::Compare | C::Equal | C::Unequal | C::Less | C::LessOrEqual | C::Greater | C::GreaterOrEqual => Compare,
        C::Select => Select,
        C::Abs => Guarded(int::abs, |width| 1 << (width - 1)),
        C::LeadingZeros => Guarded(int::leading_zeros, |_| 0),
        C::TrailingZeros => Guarded(int::trailing_zeros, |_| 0),
        C::CountOnes => Unary(int::count_ones),
        C::AddSaturatingSigned => Saturating { signed: true, apply: int::add },
        C::AddSaturatingUnsigned => Saturating { signed: false, apply: int::add },
        C::SubSaturatingSigned => Saturating { signed: true, apply: int::sub },
        C::SubSaturatingUnsigned => Saturating { signed: false, apply: int::sub },

        C::Dimension => Dimension,
        C::IterationIndex => IterationIndex,
        C::AffineApply | C::AffineMin => Affine(int::min::<true>),
        C::AffineMax => Affine(int::max::<true>),
        C::Extract => element_of(0),
        C::Insert => element_of(1),

        C::ThreadId => Id(Count::Known(Extent::Block)),
        C::BlockSize => Size(Count::Known(Extent::Block)),
        C::BlockId => Id(Count::Known(Extent::Grid)),
        C::GridSize => Size(Count::Known(Extent::Grid)),
        C::GroupId => Id(Count::ANY),
        C::GroupCount => Size(Count::ANY),
        C::GlobalId => Id(Count::AtMost(i64::MAX)),
        C::LaneId => Id(Count::LANES),
        C::LaneCount => Size(Count::LANES),

        C::LaunchIds => Launch,
        C::LoopByOperands => Loop(LoopBounds::in_operands(signature)?),
        C::LoopByLists => Loop(LoopBounds::Mixed),
        C::LoopByMaps => Loop(LoopBounds::Maps),
        C::ParallelLoopByMaps => Loop(LoopBounds::ParallelMaps),
        _ => return None,
    })
}

fn accessed_element(signature: &Signature, interner: &Interner) -> Option<Place> {
    let accesses = signature.accesses(interner);
    let access = accesses.into_iter().find(|access| access.extent == Some(dialects::Extent::Element))?;
    let dialects::Indices { operands, map } = access.indices?;
    Some(Place { container: access.operand, indices: Some((operands.start, operands.len())), map })
}
