//! The arguments at which a backward slice leaves the program.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{BodyId, BodyRef, Definition, Region, Value};

use super::definitions::is_definition;
use super::dependence::Reach;
use super::graph::Node;
use super::{Member, Root, SliceOptions, use_def};
use crate::{Callers, Dataflow};

/// A callee's arguments are none, since the walk came in through a call and goes on at that call's operands.
pub(super) fn reached<'a>(dataflow: &'a Dataflow, reach: &'a Reach) -> impl Iterator<Item = (BodyId, Value)> + 'a {
    let has_unseen_callers = |id: BodyId| {
        let is_function = |(outer, op): (BodyRef, _)| outer.signature(op).has(Traits::FUNCTION);
        !reach.calls.sites.contains_key(&id)
            || dataflow.body(id).callers() != Callers::Known
                && dataflow.document().body(id).owner().is_some_and(is_function)
    };
    reach.vertices[..reach.outside_callees].iter().filter_map(move |&vertex| {
        let (body, Node::Value(value)) = reach.graph.node(vertex) else { return None };
        (is_parameter(dataflow, body, value) && has_unseen_callers(body)).then_some((body, value))
    })
}

/// Those that the root and the members of a use-def slice use.
pub(super) fn used_by(
    dataflow: &Dataflow,
    root: Root,
    members: &[Member],
    options: &SliceOptions,
) -> Vec<(BodyId, Value)> {
    let document = dataflow.document();
    let mut values = Vec::from_iter(if let Root::Value(body, value) = root { Some((body, value)) } else { None });
    for member in members.iter().copied().chain([root.member(document)]) {
        let body = document.body(member.body());
        use_def::visit_used(body, member, !options.skip_captured, |value| values.push((body.id, value)));
    }
    values.retain(|&(body, value)| is_parameter(dataflow, body, value));
    values
}

/// Whether it is an argument of a whole body, or of an operation that is shaped like a function.
fn is_parameter(dataflow: &Dataflow, id: BodyId, value: Value) -> bool {
    let body = dataflow.document().body(id);
    let Definition::Argument(block) = body[value].definition else { return false };
    let region = body[block].region;
    body.entry_block(region) == Some(block)
        && (region == Region::ROOT || body[region].owner.expand().is_some_and(|op| is_definition(dataflow, body, op)))
}
