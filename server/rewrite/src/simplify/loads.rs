//! Which loads can give way to the value that was stored.

use ir_analyzer_ir::{Operation, Use, Value};

use crate::edit::Site;
use crate::removal::can_erase;

/// The value that `load` certainly gives, if the text lets that take over its uses.
///
/// It is defined in the load's region or around that, so it is a valid affine symbol wherever the load's result is one.
pub fn stored_value(site: &Site, load: Operation) -> Option<Value> {
    let (body, flow) = (site.body, site.facts.flow());
    let (stored, result) = (flow.memory()?.loaded_value(body, load)?, body.results(load).next()?);
    // A call that becomes direct may need what an indirect one does not, such as a debug location.
    let is_callee = |&operand: &Use| {
        let user = body.user(operand);
        let is_indirect = flow.call_index(user).is_some_and(|index| flow.calls()[index].callee.is_none());
        is_indirect && body.operands(user).next() == Some(operand)
    };
    let can_stand_in = stored != result
        && body[stored].ty == body[result].ty
        && !body.document.spelling().has_finer_types(body, load)
        && !(site.is_implied(stored) && body.uses_of(result).iter().any(is_callee));
    let can_change_uses = site.can_rename(result) && site.uses_take_literal(result);
    let can_go = site.is_editable(load) && !flow.is_implicitly_yielded(load) && can_erase(site, load);
    (can_stand_in && can_change_uses && can_go && site.facts.is_reachable(body[load].block)).then_some(stored)
}
