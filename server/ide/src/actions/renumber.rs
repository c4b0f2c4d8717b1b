//! "Renumber values and blocks": after a line has come or gone, the numbers of a function count from 0 again.

use ir_analyzer_ir::{BodyRef, Code};
use ir_analyzer_rewrite::numbering::needs_renumbering;

use super::{Action, ActionKind, Recipe};

/// For the function whose body or header holds `offset`.
pub(super) fn action(body: BodyRef, offset: u32) -> Option<Action> {
    body.document.spelling().conventions().rising_numbers.then_some(())?;
    let of_header = || body.nested_body(body.regions_of(body.operation_at(offset)?).next()?);
    let function = if body.owner().is_some() { body } else { of_header()? };
    let (outer, op) = function.owner()?;
    needs_renumbering(function).then(|| Action {
        title: "Renumber values and blocks".to_owned(),
        kind: ActionKind::QuickFix,
        fixes: function.has_errors().then_some(Code::Redefinition.name()),
        span: outer.operation_span(op),
        recipe: Recipe::Renumber(function.id),
    })
}
