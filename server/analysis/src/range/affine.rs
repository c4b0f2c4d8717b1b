//! The bounds of affine expressions.

use ir_analyzer_syntax::{AffineExpr, AffineMap, AffineTerm, AttrData};

use super::bounds::Bounds;
use super::integers::{self, Exact};
use super::ranger::Site;

pub(super) fn map<'a>(site: Site<'a>, attribute: &str) -> Option<&'a AffineMap> {
    let interner = site.body.interner();
    match interner.attr_data(site.signature().attribute(interner, attribute)?) {
        AttrData::AffineMap(map) => Some(map),
        _ => None,
    }
}

/// Combines the results of a map whose inputs start at the operand `first`.
pub(super) fn combined(
    site: Site<'_>,
    attribute: &str,
    first: usize,
    combine: fn(Bounds, Bounds) -> Option<Bounds>,
) -> Option<Bounds> {
    let map = map(site, attribute)?;
    let mut results = map.results.iter().map(|result| evaluate(site, map, result, first));
    let start = results.next()??;
    results.try_fold(start, |all, next| combine(all, next?))
}

/// An expression means nothing if it overflows, or divides by a number that is not positive. The bounds at 64 bits leave those
/// cases out. Those at 32 bits do not, which keeps such an expression from becoming a constant.
pub(super) fn evaluate(site: Site<'_>, map: &AffineMap, expression: &AffineExpr, first: usize) -> Option<Bounds> {
    let arithmetic = |apply: Exact, a: Bounds, b: Bounds| {
        let (low, high) = apply(a.as_signed(), b.as_signed())?;
        if site.index_width < 64 {
            return Some(site.index((low, high)));
        }
        let (low, high) = (low.max(i64::MIN.into()), high.min(i64::MAX.into()));
        (low <= high).then(|| site.index((low, high)))
    };
    let positive = |divisor: Bounds| divisor.meet(site.index((1, i64::MAX.into())));
    expression.evaluate(|term, parts: &[Bounds]| match (term, parts) {
        (AffineTerm::Dimension(at), _) => site.operand(first + at as usize),
        (AffineTerm::Symbol(at), _) => site.operand(first + map.dimensions as usize + at as usize),
        (AffineTerm::Constant(value), _) => Some(site.index((value.into(), value.into()))),
        (AffineTerm::Negate, &[a]) => arithmetic(integers::sub, site.index((0, 0)), a),
        (AffineTerm::Add, &[a, b]) => arithmetic(integers::add, a, b),
        (AffineTerm::Subtract, &[a, b]) => arithmetic(integers::sub, a, b),
        (AffineTerm::Multiply, &[a, b]) => arithmetic(integers::mul, a, b),
        (_, [_, divisor]) if divisor.signed.0 <= 0 && site.index_width < 64 => None,
        (AffineTerm::FloorDiv, &[a, b]) => arithmetic(integers::quotient_down, a, positive(b)?),
        (AffineTerm::CeilDiv, &[a, b]) => arithmetic(integers::quotient_up, a, positive(b)?),
        (AffineTerm::Mod, &[a, b]) => arithmetic(integers::modulo, a, positive(b)?),
        _ => None,
    })
}
