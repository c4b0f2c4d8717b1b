//! Which values are certainly neither `undef` nor poison. Constants and ranges do not say: they hold wherever a value is defined.

use ir_analyzer_dialects::Computation;
use ir_analyzer_ir::Value;

use super::{Propagation, Rule};
use crate::fold::Modifiers;
use crate::solver::Scope;

/// How many operations are looked at for one value.
const MAX_STEPS: usize = 16;

impl Propagation<'_> {
    /// Whether `value` comes from numbers and frozen values alone, by operations that are defined for all operands.
    pub(super) fn is_defined(&self, scope: Scope<'_>, value: Value) -> bool {
        let (body, mut pending) = (scope.body, vec![value]);
        for _ in 0..MAX_STEPS {
            let Some(value) = pending.pop() else { break };
            let Some(op) = body.defining_operation(value).filter(|&op| !scope.flow.is_faulty(op)) else { return false };
            if matches!(self.rule(scope, op), Some(Rule::Literal(_) | Rule::Freeze)) {
                continue;
            }
            let signature = body.signature(op);
            let has_no_flags = Modifiers::of(signature, body.interner()).is_some_and(|it| !it.may_poison());
            if !(signature.computation().is_some_and(is_total) && has_no_flags && signature.stated_ranges.is_empty()) {
                return false;
            }
            pending.extend(body.operands(op).filter_map(|operand| body.used_value(operand)));
        }
        pending.is_empty()
    }
}

fn is_total(computation: Computation) -> bool {
    use Computation::*;
    matches!(
        computation,
        Add | Sub | Mul | And | Or | Xor | Compare | Select | ResizeSigned | ResizeUnsigned | Truncate
    )
}
