//! Applies a range rule to one operation, once for each width that an `index` can have.

use ir_analyzer_dialects::{Signature, Traits};
use ir_analyzer_ir::Operation;
use ir_analyzer_syntax::{DYNAMIC, Interner, Type};
use smallvec::SmallVec;

use super::bounds::{Bounds, Interval};
use super::site::{Ranges, Site};
use super::table::{self, Rule};
use super::{Range, Undefined, affine, gpu, integers, iteration, undefined};
use crate::constant::{Dense, MAX_RANK, Scalar};
use crate::fold::Modifiers;
use crate::solver::Scope;

/// The range rule of one signature. Making it reads attributes, so keep it.
pub(crate) struct RangeTransfer {
    rule: Rule,
    /// `None` for a type that has no ranges.
    operands: SmallVec<[Option<Scalar>; 3]>,
    result: Option<Scalar>,
    modifiers: Modifiers,
}

impl RangeTransfer {
    /// `None` if such an operation has no rule, or is not understood in full.
    pub fn of(signature: &Signature, interner: &Interner) -> Option<RangeTransfer> {
        if !signature.is_understood() || signature.has(Traits::FOUR_STATE) {
            return None;
        }
        Some(RangeTransfer {
            rule: table::rule(signature, interner)?,
            operands: signature.operand_types.iter().map(|&ty| ranged(interner, ty)).collect(),
            result: if let [ty] = *signature.result_types { ranged(interner, ty) } else { None },
            modifiers: Modifiers::of(signature, interner)?,
        })
    }

    /// Whether [`RangeTransfer::result`] finds nothing unless some operand has a range.
    #[inline]
    pub fn needs_range(&self) -> bool {
        self.result.is_none() || matches!(self.rule, Rule::Wrapping(_) | Rule::Binary(_))
    }

    /// Whether [`RangeTransfer::undefined`] can find anything.
    pub fn may_be_undefined(&self) -> bool {
        undefined::applies_to(self.rule)
    }

    /// The range of the only result of `op`.
    #[inline]
    pub fn result(&self, scope: Scope<'_>, op: Operation, ranges: Ranges<'_>) -> Option<Range> {
        let ty = self.result?;
        if self.needs_range() && ranges(0).is_none() && ranges(1).is_none() {
            return None;
        }
        self.on_both_targets(scope, op, ranges, ty, |site| self.evaluate(site, site.width(ty)))
    }

    /// The range of the only result of `op`, if that is an element of its first operand, the constant `table`.
    pub fn element(&self, scope: Scope<'_>, op: Operation, ranges: Ranges<'_>, table: &Dense) -> Option<Range> {
        let (Rule::Element(_), Some(ty)) = (self.rule, self.result) else { return None };
        if !scope.environment.index.is_usual() || table.shaped().element != ty {
            return None;
        }
        let (body, count) = (scope.body, table.shaped().count?);
        let shape = body.interner().shape(table.shaped().ty)?;
        let sites = [64, 32].map(|index_width| Site { body, op, index_width, types: &self.operands, ranges });
        let indices: Vec<_> = (0..shape.len()).map(|at| sites.map(|site| site.member("indices", at))).collect();
        let may_be_read = |&position: &usize| {
            let mut rest = position as i64;
            shape.iter().zip(&indices).rev().all(|(&size, index)| {
                let coordinate = rest % size;
                rest /= size;
                index.iter().any(|bounds| bounds.is_none_or(|bounds| bounds.contains(coordinate.into())))
            })
        };
        let mut elements = (0..count).filter(may_be_read).map(|position| Range::of_constant(table.get(position)?));
        let first = elements.next()??;
        // The index may also be out of bounds, so one value is no constant.
        elements.try_fold(first, |all, next| all.join(&next?)).filter(|range| range.constant().is_none())
    }

    /// The range of an argument of the region of `op`, such as an induction variable.
    pub fn argument(&self, scope: Scope<'_>, op: Operation, ranges: Ranges<'_>, at: usize, ty: Type) -> Option<Range> {
        if at >= MAX_RANK {
            return None;
        }
        let ty = ranged(scope.body.interner(), ty)?;
        self.on_both_targets(scope, op, ranges, ty, |site| {
            let bounds = match self.rule {
                Rule::Loop(kind) => kind.induction_variable(site, at),
                Rule::Launch => gpu::launch_argument(site, at),
                _ => None,
            };
            bounds.filter(|bounds| bounds.width == site.width(ty))
        })
    }

    /// What goes wrong whenever `op` runs, on both targets.
    pub fn undefined(&self, scope: Scope<'_>, op: Operation, ranges: Ranges<'_>) -> Option<Undefined> {
        let (body, [wide, narrow]) = (scope.body, self.index_widths(scope, self.result)?);
        let find =
            |index_width| undefined::find(self.rule, Site { body, op, index_width, types: &self.operands, ranges });
        let found = find(wide)?;
        find(narrow).is_some().then_some(found)
    }

    /// The widths to work at, the wider first. `None` if an `index` of an unusual width takes part.
    fn index_widths(&self, scope: Scope<'_>, result: Option<Scalar>) -> Option<[u32; 2]> {
        if scope.environment.index.is_usual() {
            return scope.environment.index.extremes();
        }
        (!self.operands.contains(&Some(Scalar::Index)) && result != Some(Scalar::Index)).then_some([64, 32])
    }

    fn on_both_targets(
        &self,
        scope: Scope<'_>,
        op: Operation,
        ranges: Ranges<'_>,
        ty: Scalar,
        evaluate: impl Fn(Site<'_>) -> Option<Bounds>,
    ) -> Option<Range> {
        let on = |index_width| evaluate(Site { body: scope.body, op, index_width, types: &self.operands, ranges });
        let [wide, narrow] = self.index_widths(scope, Some(ty))?;
        let bounds = on(wide)?;
        Some(match ty {
            Scalar::Index if wide == 32 => Range::new(integers::resize(bounds, 64, true)?, bounds),
            _ if wide == narrow => Range::portable(bounds),
            Scalar::Index => Range::new(bounds, on(narrow).unwrap_or(Bounds::full(narrow))),
            _ if self.operands.contains(&Some(Scalar::Index)) => Range::portable(bounds.join(on(narrow)?)),
            _ => Range::portable(bounds),
        })
    }

    fn evaluate(&self, site: Site<'_>, width: u32) -> Option<Bounds> {
        let same = |index| site.operand(index).filter(|bounds| bounds.width == width);
        let Modifiers { exact, disjoint, non_negative, may_poison_one_input, .. } = self.modifiers;
        let mut may_be_undefined = exact || disjoint || non_negative || may_poison_one_input;
        let bounds = match self.rule {
            Rule::Unary(apply) => apply(same(0)?),
            Rule::Guarded(apply, poisoned) => {
                let (a, poisoned) = (same(0)?, poisoned(width));
                let flag = site.operand(1).map_or(Some(0), Bounds::single);
                may_be_undefined |= flag != Some(0) && a.contains(poisoned);
                apply(if flag.is_some_and(|flag| flag != 0) { a.without(poisoned)? } else { a })
            }
            Rule::Saturating { signed, apply } => {
                let (low, high) = apply(same(0)?.read(signed), same(1)?.read(signed))?;
                let (least, most) = Bounds::full(width).read(signed);
                Some(Bounds::wrapping(width, (low.clamp(least, most), high.clamp(least, most))))
            }
            Rule::Binary(apply) => apply(same(0)?, same(1)?),
            Rule::Wrapping(apply) => {
                let (a, b) = (same(0)?, same(1)?);
                self.wrapping(width, &mut may_be_undefined, |signed| apply(a.read(signed), b.read(signed)))
            }
            Rule::Divide { signed, apply } => {
                let (a, b) = (same(0)?, same(1)?);
                let may_overflow = signed && b.contains(-1) && a.contains(1 << (width - 1));
                may_be_undefined |= b.contains(0) || may_overflow;
                integers::divide(a, b, signed, apply)
            }
            Rule::ShiftLeft => {
                let (a, (least, most)) = (same(0)?, integers::shift_amounts(same(1)?)?);
                may_be_undefined |= same(1)?.unsigned.1 >= width.into();
                self.wrapping(width, &mut may_be_undefined, |signed| {
                    integers::mul(a.read(signed), (1 << least, 1 << most))
                })
            }
            Rule::ShiftRight(apply) => {
                may_be_undefined |= same(1)?.unsigned.1 >= width.into();
                apply(same(0)?, same(1)?)
            }
            Rule::Resize { signed } => {
                let a = site.operand(0)?;
                if width < a.width {
                    self.wrapping(width, &mut may_be_undefined, |signed| Some(a.read(signed)))?
                        .meet(integers::resize(a, width, signed)?)
                } else {
                    integers::resize(a, width, signed)
                }
            }
            Rule::Compare => {
                let (a, b) = site.operand(0).zip(site.operand(1)).filter(|(a, b)| a.width == b.width)?;
                may_be_undefined |= self.modifiers.same_sign && a.join(b).halves().count() > 1;
                Some(Bounds::exactly(width, integers::compare(self.modifiers.predicate?, a, b)?.into()))
            }
            Rule::Select => match site.operand(0)?.single() {
                Some(condition) => same(if condition == 0 { 2 } else { 1 }),
                None => Some(same(1)?.join(same(2)?)),
            },
            Rule::Dimension => {
                let (bounds, is_valid) = dimension(site)?;
                may_be_undefined |= !is_valid;
                Some(bounds)
            }
            Rule::Affine(combine) => affine::combined(site, "map", 0, combine),
            Rule::IterationIndex => iteration::position(site),
            Rule::Id(count) => count.id(site),
            Rule::Size(count) => count.size(site),
            Rule::Element(_) | Rule::Loop(_) | Rule::Launch => None,
        }?;
        // A single value would become a constant, which an operation that may be undefined must not.
        let would_hide_poison = may_be_undefined && bounds.single().is_some();
        (bounds.width == width && !would_hide_poison).then_some(bounds)
    }

    /// Leaves out the results that a flag makes poison, and notes if there may be any.
    fn wrapping(
        &self,
        width: u32,
        may_be_poison: &mut bool,
        exact: impl Fn(bool) -> Option<Interval>,
    ) -> Option<Bounds> {
        let mut read = |signed: bool| {
            let (full, exact) = (Bounds::full(width), exact(signed));
            let must_not_wrap = if signed { self.modifiers.no_signed_wrap } else { self.modifiers.no_unsigned_wrap };
            if !must_not_wrap {
                return Some(exact.map_or(full, |interval| Bounds::wrapping(width, interval)));
            }
            let ((low, high), (least, most)) = (exact?, full.read(signed));
            *may_be_poison |= low < least || high > most;
            (low <= most && high >= least).then(|| Bounds::wrapping(width, (low.max(least), high.min(most))))
        };
        read(true)?.meet(read(false)?)
    }
}

fn ranged(interner: &Interner, ty: Type) -> Option<Scalar> {
    Scalar::of(interner, ty).filter(|scalar| matches!(scalar, Scalar::Index | Scalar::Int(..=64)))
}

/// The sizes that the position can select, and whether it always selects one.
fn dimension(site: Site<'_>) -> Option<(Bounds, bool)> {
    let any = site.index((0, Bounds::full(site.index_width).as_signed().1));
    let shape = site.body.interner().shape(*site.signature().operand_types.first()?);
    let Some(shape) = shape.filter(|shape| shape.len() <= MAX_RANK) else {
        return Some((any, false));
    };
    let position = site.operand(1)?;
    let sizes = (0..).zip(shape).filter(|&(at, _)| position.contains(at));
    let sizes = sizes.map(|(_, &size)| if size == DYNAMIC { any } else { site.index((size.into(), size.into())) });
    Some((sizes.reduce(Bounds::join)?, position.unsigned.1 < shape.len() as u64))
}
