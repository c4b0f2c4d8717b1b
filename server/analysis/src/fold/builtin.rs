//! Folds of the `builtin` dialect, which has no constant of its own.

use super::arith;
use super::laws::Law::Cast;
use super::rule::Dialect;
use super::rule::Rule::Whole;

pub(super) const DIALECT: Dialect = Dialect {
    name: "builtin",
    rows: &[("unrealized_conversion_cast", Whole(|_, _, _| None), &[Cast])],
    family: &[],
    has_constant: |_, _| false,
    ..arith::DIALECT
};
