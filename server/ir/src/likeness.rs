//! Whether two bodies have the same structure, so that an id means the same in both.
//!
//! Each table's entry is taken apart in full, so that whoever adds a field has to say here whether it counts.

use crate::body::{SuccessorData, UseData};
use crate::{BlockData, Body, Operation, OperationData, RegionData, ValueData};

impl Body {
    /// Names, locations and places in the text do not count. `is_alike` judges each operation whose shape differs.
    pub fn has_structure_of(&self, other: &Body, is_alike: impl Fn(Operation) -> bool) -> bool {
        let sizes = |body: &Body| {
            let Body { operations, values, uses, blocks, regions, successors, .. } = body;
            [operations.len(), values.len(), uses.len(), blocks.len(), regions.len(), successors.len()]
        };
        let is_same_operation = |((op, a), b): ((Operation, &OperationData), &OperationData)| {
            same_operation(a, b) && (a.shape == b.shape || is_alike(op))
        };
        sizes(self) == sizes(other)
            && self.operations.iter().zip(other.operations.values()).all(is_same_operation)
            && self.uses.values().zip(other.uses.values()).all(|(a, b)| same_use(a, b))
            && self.values.values().zip(other.values.values()).all(|(a, b)| same_value(a, b))
            && self.blocks.values().zip(other.blocks.values()).all(|(a, b)| same_block(a, b))
            && self.regions.values().zip(other.regions.values()).all(|(a, b)| same_region(a, b))
            && self.successors.iter().zip(&other.successors).all(|(a, b)| same_successor(a, b))
    }
}

fn same_operation(a: &OperationData, b: &OperationData) -> bool {
    let OperationData {
        block,
        is_implied,
        next,
        results,
        operands,
        ref successors,
        first_region,
        location: _,
        shape: _,
        first_row: _,
        last_row: _,
    } = *a;
    (block, is_implied, next, first_region) == (b.block, b.is_implied, b.next, b.first_region)
        && (results, operands, successors) == (b.results, b.operands, &b.successors)
}

fn same_use(a: &UseData, b: &UseData) -> bool {
    let UseData { value, user, mention: _ } = *a;
    (value, user) == (b.value, b.user)
}

fn same_value(a: &ValueData, b: &ValueData) -> bool {
    let ValueData { ty, definition, number, name: _, mention: _ } = *a;
    (ty, definition, number) == (b.ty, b.definition, b.number)
}

fn same_block(a: &BlockData, b: &BlockData) -> bool {
    let BlockData { region, arguments, operations, last, label: _, hidden_name: _, first_row: _ } = *a;
    (region, arguments, operations, last) == (b.region, b.arguments, b.operations, b.last)
}

fn same_region(a: &RegionData, b: &RegionData) -> bool {
    let RegionData { owner, index, may_be_graph, ref blocks, next, hole, rows: _ } = *a;
    (owner, index, may_be_graph, blocks, next, hole) == (b.owner, b.index, b.may_be_graph, &b.blocks, b.next, b.hole)
}

fn same_successor(a: &SuccessorData, b: &SuccessorData) -> bool {
    let SuccessorData { block, passed, mention: _ } = *a;
    (block, passed) == (b.block, b.passed)
}
