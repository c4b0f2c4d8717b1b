//! Decides which definition a mention means, where two have come to share a number.

use std::sync::Arc;

use ir_analyzer_ir::{Block, BodyRef, Dominators, Region, Use, Value};
use ir_analyzer_syntax::{Name, Type};
use rustc_hash::FxHashMap;

use super::{Local, numbered};

/// Each mention looks at no more definitions than this, since a pasted text may repeat one number without end.
const MAX_CANDIDATES: usize = 32;

pub(super) struct Namesakes<'a> {
    body: BodyRef<'a>,
    /// Each list is in the order of the text, and has at least two.
    values: FxHashMap<Name, Vec<Value>>,
    blocks: FxHashMap<Name, Vec<Block>>,
    dominators: Option<Arc<Dominators>>,
}

impl<'a> Namesakes<'a> {
    pub fn of(body: BodyRef<'a>) -> Namesakes<'a> {
        let mut found =
            Namesakes { body, values: FxHashMap::default(), blocks: FxHashMap::default(), dominators: None };
        if !body.has_errors() {
            return found;
        }
        let mut all = Vec::from_iter(numbered(body));
        all.sort_by_key(|&(_, number)| number);
        for &(local, _) in all.chunk_by(|a, b| a.1 == b.1).filter(|run| run.len() > 1).flatten() {
            match local {
                Local::Value(value) => found.values.entry(body[value].name).or_default().push(value),
                Local::Block(block) if let Some(name) = body[block].name() => {
                    found.blocks.entry(name).or_default().push(block)
                }
                Local::Block(_) => {}
            }
        }
        found.values.retain(|_, values| values.len() > 1);
        found.blocks.retain(|_, blocks| blocks.len() > 1);
        found.dominators = (!found.values.is_empty()).then(|| body.dominators());
        found
    }

    /// The linker has taken the nearest definition above. If that cannot be used here, it is the nearest that can.
    pub fn meant_by_use(&self, operand: Use, ty: Option<Type>, linked: Value) -> Value {
        let body = self.body;
        let Some((all, dominators)) = self.values.get(&body[linked].name).zip(self.dominators.as_ref()) else {
            return linked;
        };
        let user = body.user(operand);
        // The linker gives no edge to a block whose number is taken, so the nearest block above with one stands in for it.
        let earlier = body.blocks_of(Region::ROOT)[..=body.block_position(body[user].block)].iter().rev().copied();
        let Some(stand_in) = earlier.take(MAX_CANDIDATES).find(|&block| dominators.is_reachable(block)) else {
            return linked;
        };
        let fits = |&value: &Value| {
            let is_available = match body.defining_operation(value) {
                Some(op) if body[op].block == body[user].block => body.precedes(op, user),
                _ => {
                    let home = body.defining_block(value);
                    dominators.dominates(home, stand_in) || (stand_in..=body[user].block).contains(&home)
                }
            };
            is_available && ty.is_none_or(|ty| ty == body[value].ty)
        };
        let (above, below) = all.split_at(all.partition_point(|&value| value <= linked));
        let candidates = above.iter().rev().take(MAX_CANDIDATES).chain(below.iter().take(MAX_CANDIDATES));
        candidates.copied().find(fits).unwrap_or(linked)
    }

    /// The one whose comment names `from`. Failing that, the nearest label below, or else above.
    pub fn meant_by_branch(&self, from: Block, linked: Block) -> Block {
        let body = self.body;
        let Some(all) = body[linked].name().and_then(|name| self.blocks.get(&name)) else { return linked };
        let (above, below) = all.split_at(all.partition_point(|&block| block <= from));
        let candidates = below.iter().take(MAX_CANDIDATES).chain(above.iter().rev().take(MAX_CANDIDATES)).copied();
        let mut labelled = candidates.filter(|&block| body[block].label.is_some());
        let is_noted = |&block: &Block| {
            let notes = body.document.spelling().block_notes(body, block);
            notes.predecessors.iter().any(|&(_, name)| Some(name) == body[from].name())
        };
        labelled.clone().find(is_noted).or_else(|| labelled.next()).unwrap_or(linked)
    }
}
