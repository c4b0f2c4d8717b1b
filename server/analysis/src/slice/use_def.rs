//! MLIR's slices, which step from whole operation to whole operation. A `phi` counts as one.

use ir_analyzer_ir::{BodyRef, Document, Operation, Region, Use, Value};
use rustc_hash::FxHashSet;

use super::member::is_debug_record;
use super::{Direction, Member, Root, SliceOptions};

/// Without the root, unless a cycle leads back to it.
pub(super) fn members(document: &Document, root: Root, options: &SliceOptions) -> Vec<Member> {
    let SliceOptions { direction, skip_captured, .. } = *options;
    let step = |member: Member, pending: &mut Vec<Member>| {
        let body = document.body(member.body());
        match (direction, member) {
            (Direction::Forward, Member::Operation(_, op)) => push_dependents(body, op, skip_captured, pending),
            (Direction::Forward, Member::Argument(_, phi)) => pending.extend(users(body, phi, skip_captured)),
            (Direction::Backward, _) => visit_used(body, member, !skip_captured, |value| {
                pending.extend(Some(Member::defining(body, value)).filter(|it| it.is_listed(document)));
            }),
        }
    };
    let mut pending = Vec::new();
    match (root, direction) {
        (Root::Value(id, value), Direction::Forward) => {
            let body = document.body(id);
            pending.extend(body.namesakes(value).into_iter().flat_map(|value| users(body, value, skip_captured)));
        }
        _ => step(root.member(document), &mut pending),
    }
    let mut found = FxHashSet::default();
    while !options.is_cancelled()
        && let Some(member) = pending.pop()
    {
        if options.passes_through(document, member) && found.insert(member) {
            step(member, &mut pending);
        }
    }
    found.into_iter().collect()
}

/// Visits the values that the statement of `member` names, and `with_captured` those from above that its regions use.
pub(super) fn visit_used(body: BodyRef, member: Member, with_captured: bool, visit: impl FnMut(Value)) {
    match member {
        Member::Argument(_, phi) => body.incoming(phi).filter_map(|operand| body.used_value(operand)).for_each(visit),
        Member::Operation(_, op) if with_captured => inputs(body, op).for_each(visit),
        Member::Operation(_, op) => operands(body, op).for_each(visit),
    }
}

/// The operands of `op`, and the values from above that its regions use.
pub(super) fn inputs(body: BodyRef, op: Operation) -> impl Iterator<Item = Value> {
    let nested = body.nested_operations(op);
    let is_outside = move |&value: &Value| {
        let owner = body[body[body.defining_block(value)].region].owner.expand();
        owner.is_none_or(|owner| owner != op && !body.encloses(op, owner))
    };
    operands(body, op).chain(nested.flat_map(move |inner| operands(body, inner)).filter(is_outside))
}

pub(super) fn operands(body: BodyRef, op: Operation) -> impl Iterator<Item = Value> {
    own_operands(body, op).filter_map(move |operand| body.used_value(operand))
}

/// Without those that a branch only brings to a `phi`.
pub(super) fn own_operands(body: BodyRef, op: Operation) -> impl Iterator<Item = Use> {
    body.operands(op).filter(move |&operand| body.phi_fed_by(operand).is_none())
}

/// Whether `value` comes from outside the region of `user`.
pub(super) fn is_captured(body: BodyRef, value: Value, user: Operation) -> bool {
    body[body.defining_block(value)].region != body.region_of(user)
}

fn users(body: BodyRef, value: Value, skip_captured: bool) -> impl Iterator<Item = Member> {
    let counts = move |user| !(is_debug_record(body, user) || skip_captured && is_captured(body, value, user));
    let uses = body.body.uses_of(value).iter().filter(move |&&operand| counts(body.user(operand)));
    uses.map(move |&operand| Member::using(body, operand))
}

/// The users of its results, and the operations directly in its regions.
fn push_dependents(body: BodyRef, op: Operation, skip_captured: bool, pending: &mut Vec<Member>) {
    pending.extend(body.results(op).flat_map(|value| users(body, value, skip_captured)));
    for region in body.regions_of(op) {
        let (body, region) = body.nested_body(region).map_or((body, region), |nested| (nested, Region::ROOT));
        for &block in body.blocks_of(region) {
            let phis = body.arguments(block).filter(|&value| body.has_own_statement(value));
            pending.extend(phis.map(|phi| Member::Argument(body.id, phi)));
            pending.extend(body.operations_of(block).map(|op| Member::Operation(body.id, op)));
        }
    }
}
