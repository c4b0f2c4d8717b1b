//! Tells in which chunks linking has given the names other roles, though the text is the same.
//!
//! A name's *role* is what only linking knows about it: that it uses a result, that it uses an argument, or that it
//! defines a symbol. One edit links a giant function again, and changes the roles in few of its chunks.

use cranelift_entity::EntityRef;

use crate::seam::{MentionPlace, RowSpan};
use crate::{BodyRef, Document};

/// The roles of the names in one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameRoles {
    /// As in the earlier version.
    Kept,
    /// A hash of them, which does not depend on where the chunk is.
    Hash(u64),
    /// They may have changed.
    Unknown,
}

#[derive(Clone, Copy)]
enum Role {
    UsesResult,
    UsesArgument,
    DefinesSymbol,
}

impl Document {
    /// For each chunk. It visits only the bodies that were linked since `earlier`, where those are known.
    pub fn name_roles(&self, earlier: Option<&Document>) -> Vec<NameRoles> {
        let chunks = Vec::from_iter(self.chunk_refs().map(|chunk| chunk.rows()));
        let mut hashes = vec![0; chunks.len()];
        let Some(replaced) = earlier.and_then(|earlier| self.replaced_since(earlier)) else {
            self.bodies().for_each(|body| add_roles(body, &chunks, &mut hashes));
            return hashes.into_iter().map(NameRoles::Hash).collect();
        };
        let mut roles = vec![NameRoles::Kept; chunks.len()];
        for id in replaced {
            add_roles(self.body(id), &chunks, &mut hashes);
            let rows = self.layout.interior(id);
            for index in
                chunks.partition_point(|it| it.end <= rows.start)..chunks.partition_point(|it| it.start < rows.end)
            {
                // The hash of a chunk that other bodies share lacks their part.
                roles[index] =
                    if rows.covers(chunks[index]) { NameRoles::Hash(hashes[index]) } else { NameRoles::Unknown };
            }
        }
        roles
    }
}

/// A chunk's hash is a sum, so the order of bodies and of uses does not matter.
fn add_roles(body: BodyRef, chunks: &[RowSpan], hashes: &mut [u64]) {
    let (positions, mut chunk) = (body.positions(), 0);
    let origin_of_leaf = body.holes.is_empty().then(|| positions.row_number(0));
    let mut add = |place: MentionPlace, role: Role| {
        let row = origin_of_leaf.map_or_else(|| positions.row_number(place.row), |origin| origin + place.row);
        if !chunks[chunk].contains(row) {
            chunk = chunks.partition_point(|rows| rows.end <= row);
        }
        let key = u64::from(row - chunks[chunk].start) << 34 | (place.index() as u64) << 2 | role as u64;
        hashes[chunk] = hashes[chunk].wrapping_add(scrambled(key));
    };
    let mut is_argument = vec![false; body.values.len()];
    body.blocks.values().for_each(|block| is_argument[block.arguments.indices()].fill(true));
    // To a reader, a `phi` has a result.
    body.side_tables().argument_rows.iter().for_each(|(value, _)| is_argument[value.index()] = false);
    for operand in body.uses.values() {
        let uses_argument = operand.value.expand().is_some_and(|value| is_argument[value.index()]);
        add(operand.mention, if uses_argument { Role::UsesArgument } else { Role::UsesResult });
    }
    for &(op, name, place) in &body.symbol_mentions {
        if body.symbol_name(op) == Some(name) {
            add(place, Role::DefinesSymbol);
        }
    }
}

/// The step of SplitMix64. With a weaker hash, two changes could cancel in a sum.
#[inline]
fn scrambled(key: u64) -> u64 {
    let key = key.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}
