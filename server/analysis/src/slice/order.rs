//! Sorts a slice topologically, as close to the order of the text as that allows.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir_analyzer_ir::{BodyRef, Document, Operation, Region};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Member;
use super::use_def::{inputs, operands};
use crate::blocks::reverse_postorder;

/// Also drops repeats, and what a slice does not list. A body's members come after those of the body that holds it.
pub(super) fn topological(document: &Document, mut members: Vec<Member>) -> Vec<Member> {
    members.sort_unstable_by_key(|&member| (member.body(), member));
    members.dedup();
    members.retain(|member| member.is_listed(document));
    let mut sorted = Vec::with_capacity(members.len());
    for of_body in members.chunk_by(|a, b| a.body() == b.body()) {
        let body = document.body(of_body[0].body());
        // A `phi` goes in front of the first operation of its block.
        let place = |member: &Member| match *member {
            Member::Argument(_, phi) => body.operations_within(body.defining_block(phi)).get(0),
            Member::Operation(_, op) => Some(op),
        };
        let mut operations: Vec<Operation> = of_body.iter().filter_map(place).collect();
        body.sort_operations(&mut operations);
        if operations.iter().any(|&op| body[op].block != body[operations[0]].block) {
            let ranks = execution_ranks(body);
            operations.sort_unstable_by_key(|&op| ranks[op]);
        }
        let ranks: FxHashMap<Operation, usize> = definitions_first(body, &operations).into_iter().zip(0..).collect();
        let start = sorted.len();
        sorted.extend(of_body);
        sorted[start..].sort_by_cached_key(|member| place(member).map_or(usize::MAX, |op| ranks[&op]));
    }
    sorted
}

/// Numbers the operations, parents first, with the blocks of each region in reverse postorder.
fn execution_ranks(body: BodyRef) -> SecondaryMap<Operation, u32> {
    let (mut ranks, mut seen) = (SecondaryMap::new(), EntitySet::new());
    let mut push_reversed = |region: Region, pending: &mut Vec<Operation>| {
        let start = pending.len();
        for block in reverse_postorder(body, region, &mut seen) {
            pending.extend(body.operations_of(block));
        }
        pending[start..].reverse();
    };
    let (mut pending, mut next) = (Vec::new(), 0);
    push_reversed(Region::ROOT, &mut pending);
    while let Some(op) = pending.pop() {
        (ranks[op], next) = (next, next + 1);
        for region in body.regions_of(op).collect::<Vec<_>>().into_iter().rev() {
            push_reversed(region, &mut pending);
        }
    }
    ranks
}

/// Keeps the order of `operations`, except that one used above its definition, as a graph region allows, moves up.
pub(super) fn definitions_first(body: BodyRef, operations: &[Operation]) -> Vec<Operation> {
    let mut unplaced: FxHashSet<Operation> = operations.iter().copied().collect();
    let mut pending: Vec<(Operation, bool)> = operations.iter().rev().map(|&op| (op, false)).collect();
    let mut order = Vec::with_capacity(operations.len());
    while let Some((op, is_ready)) = pending.pop() {
        if is_ready {
            order.push(op);
        } else if unplaced.remove(&op) {
            pending.push((op, true));
            let mut need = |value| pending.extend(body.defining_operation(value).map(|source| (source, false)));
            if body[body.region_of(op)].may_be_graph {
                inputs(body, op).for_each(&mut need);
            } else {
                operands(body, op).for_each(&mut need);
            }
        }
    }
    order
}
