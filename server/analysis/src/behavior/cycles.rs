//! Finds a loop that is made of branches.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{Block, BodyRef, Operation};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    Open,
    Done,
}

/// A branch that leads back to a block on the way to it from its region's entry.
pub(super) fn find(body: BodyRef<'_>) -> Option<Operation> {
    let mut visits = vec![Visit::NotYet; body.blocks().len()];
    let exits = |block: Block| {
        let branch = body.last_operation(block).into_iter();
        (block, branch.flat_map(move |op| body.body.successors(op).flatten().map(move |target| (op, target))))
    };
    for entry in body.regions().filter_map(|region| body.entry_block(region)) {
        visits[entry.index()] = Visit::Open;
        let mut path = vec![exits(entry)];
        while let Some((block, rest)) = path.last_mut() {
            let Some((branch, target)) = rest.next() else {
                visits[block.index()] = Visit::Done;
                path.pop();
                continue;
            };
            match visits[target.index()] {
                Visit::Open => return Some(branch),
                Visit::Done => {}
                Visit::NotYet => {
                    visits[target.index()] = Visit::Open;
                    path.push(exits(target));
                }
            }
        }
    }
    None
}
