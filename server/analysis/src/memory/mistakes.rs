//! The uses of memory that go wrong whenever they run.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::Type;
use rustc_hash::FxHashMap;

use super::addresses::viewed;
use super::events::Written;
use super::location::{Root, Size};
use super::{Action, EventId, Memory};
use crate::Flow;
use crate::flow::Target;

/// An address is followed back through so many views and loads.
const MAX_VIEWS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// On no way from where the buffer began does anything write what the load reads.
    NeverWritten,
    UseAfterFree {
        free: Operation,
    },
    /// Harmless only if the pointer is null.
    DoubleFree {
        first: Operation,
    },
    ReturnsStackAddress {
        allocation: Operation,
    },
}

pub(super) fn find(body: BodyRef<'_>, flow: &Flow, memory: &Memory) -> Vec<(Operation, Mistake)> {
    let loads = memory.events.values().filter(|event| event.action == Action::Load);
    let unwritten = loads.filter(|load| memory.contents.is_never_written(body, load.op));
    let mut found: Vec<_> = unwritten.map(|load| (load.op, Mistake::NeverWritten)).collect();
    if memory.events.values().any(|event| event.action == Action::Free) {
        find_uses_after_free(body, memory, &mut found);
    }
    for handover in flow.edges_to(Target::Caller).flat_map(|(_, edge)| flow.handovers(edge)) {
        let source = body.used_value(handover.operand).and_then(|value| source_of(body, memory, value));
        let allocation =
            source.and_then(|it| body.defining_operation(it)).filter(|&op| body.signature(op).has(Traits::ON_STACK));
        found.extend(
            allocation.map(|allocation| (body.user(handover.operand), Mistake::ReturnsStackAddress { allocation })),
        );
    }
    found.sort_by_key(|&(op, _)| op);
    found.dedup_by_key(|&mut (op, _)| op);
    found
}

/// What `address` is derived from, by views and by being stored and loaded again.
fn source_of(body: BodyRef<'_>, memory: &Memory, address: Value) -> Option<Value> {
    let stored = |loaded: Value| memory.contents.only_value(body, body.defining_operation(loaded)?);
    let earlier = |&value: &Value| viewed(body, value).map(|(_, source)| source).or_else(|| stored(value));
    // Some views give sizes too.
    std::iter::successors(Some(address), earlier).take(MAX_VIEWS).take_while(|&it| body[it].ty != Type::INDEX).last()
}

/// Whether `root` is a literal, such as a null pointer, which may be freed any number of times.
fn is_literal(body: BodyRef<'_>, root: Root) -> bool {
    let Root::Value(value) = root else { return false };
    body.defining_operation(value)
        .is_some_and(|op| body.operands(op).is_empty() && body.signature(op).effects.is_empty())
}

/// A free that dominates a use of the same root is on every way to it, with no new definition of that root in between.
fn find_uses_after_free(body: BodyRef<'_>, memory: &Memory, found: &mut Vec<(Operation, Mistake)>) {
    let mut freed: FxHashMap<Root, EventId> = FxHashMap::default();
    memory.segments.walk_dominator_tree(|segment, enters| {
        for id in memory.segments.events(segment).map(EventId::new) {
            let event = &memory.events[id];
            let root = match event.location.address.root {
                Root::Value(value) => Root::Value(source_of(body, memory, value).unwrap_or(value)),
                other => other,
            };
            let earlier = freed.get(&root).copied();
            let touches = matches!(event.location.size, Size::Bytes(1..) | Size::Like(_))
                && !matches!(event.action, Action::Read | Action::Write(Written::Partly));
            match (earlier.map(|free| memory.events[free].op), event.action) {
                _ if !enters && earlier == Some(id) => _ = freed.remove(&root),
                _ if !enters || is_literal(body, root) => {}
                (None, Action::Free) => _ = freed.insert(root, id),
                (Some(first), Action::Free) => found.push((event.op, Mistake::DoubleFree { first })),
                (Some(free), _) if touches => found.push((event.op, Mistake::UseAfterFree { free })),
                _ => {}
            }
        }
    });
}
