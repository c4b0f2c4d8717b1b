//! Why some dead code has to stay in the text.

use ir_analyzer_analysis::Callers;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::structure::holder;
use ir_analyzer_ir::{Block, Definition, Operation, Region, Value};

use super::{
    can_erase, has_tally, is_dead_access, is_fixed_argument, may_be_empty, of_access, of_block, of_operation, of_values,
};
use crate::edit::{Site, origin};

/// A name is that of the operation that defines the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle<'a> {
    Error,
    /// An operation that stays needs the block.
    NeededBlock,
    /// Its block may not be empty.
    OnlyOperation,
    Effects(&'a str),
    LiveResult(&'a str),
    FixedArgument(&'a str),
    UnknownCallers,
    /// All callers are known, but the function or one of its calls cannot be rewritten.
    FixedSignature,
    /// Dead code that has to stay reads the memory.
    ReaderStays,
    /// An operation would have to change that we do not fully know, or that needs it.
    FixedText,
}

/// `None` if some removal takes the dead `value` out of the text.
pub fn obstacle_to_value<'a>(site: &Site<'a>, value: Value) -> Option<Obstacle<'a>> {
    let body = site.body;
    let holders = std::iter::successors(holder(body, value), |&op| body.parent(op));
    let mut dead_holders = holders.take_while(|&op| site.facts.is_dead(&body, op));
    let can_go = of_block(site, body.defining_block(value)).is_some()
        || dead_holders.any(|op| of_operation(site, op).is_some())
        || of_values(site.dataflow, &[(body.id, value)]).is_some();
    if can_go { None } else { Some(why_value_stays(site, value)) }
}

/// `None` if a removal takes the unreachable `block` out of the text.
pub fn obstacle_to_block(site: &Site, block: Block) -> Option<Obstacle<'static>> {
    match of_block(site, block) {
        Some(_) => None,
        None if site.body.has_errors() => Some(Obstacle::Error),
        None => Some(Obstacle::NeededBlock),
    }
}

/// `None` unless `op` is a dead write, free or lifetime marker that no removal takes out of the text.
pub fn obstacle_to_access(site: &Site, op: Operation) -> Option<Obstacle<'static>> {
    let (body, block) = (site.body, site.body[op].block);
    if !is_dead_access(site, op) || of_access(site, op).is_some() {
        None
    } else if site.is_doubtful() || !can_erase(site, op) || has_tally(body.document) {
        Some(Obstacle::FixedText)
    } else if body.operations_of(block).nth(1).is_none() && !may_be_empty(body, block) {
        Some(Obstacle::OnlyOperation)
    } else {
        Some(Obstacle::ReaderStays)
    }
}

/// `None` if the unused function `op` can be erased.
pub fn obstacle_to_function(site: &Site, op: Operation) -> Option<Obstacle<'static>> {
    let (body, block) = (site.body, site.body[op].block);
    let is_alone = body.operations_of(block).nth(1).is_none();
    if !site.is_editable(op) {
        Some(Obstacle::FixedText)
    } else if is_alone && !may_be_empty(body, block) {
        Some(Obstacle::OnlyOperation)
    } else {
        None
    }
}

fn why_value_stays<'a>(site: &Site<'a>, value: Value) -> Obstacle<'a> {
    let (body, facts) = (site.body, site.facts);
    let Some((outer, op)) = origin(body, value) else { return Obstacle::Error };
    let name = outer.operation_name(op);
    let is_parameter = outer.signature(op).has(Traits::FUNCTION)
        && body.entry_block(Region::ROOT).is_some_and(|entry| body.arguments(entry).contains(value));
    let has_live_result = || body.results(op).any(|result| facts.is_live(result));
    match body[value].definition {
        _ if body.has_errors() => Obstacle::Error,
        _ if !facts.is_reachable(body.defining_block(value)) => Obstacle::NeededBlock,
        Definition::Result(_) if facts.flow().has_effects(op) => Obstacle::Effects(name),
        Definition::Result(_) if has_live_result() && (facts.flow().reduces(op) || !facts.flow().is_structured(op)) => {
            Obstacle::LiveResult(name)
        }
        Definition::Argument(_) if is_parameter && facts.callers() == Callers::Known => Obstacle::FixedSignature,
        Definition::Argument(_) if is_parameter => Obstacle::UnknownCallers,
        Definition::Argument(_) if is_fixed_argument(site, value) => Obstacle::FixedArgument(name),
        _ => Obstacle::FixedText,
    }
}
