//! The nodes of metadata that state ranges. They belong to no body, so an edit of one may leave every body as it was.

use ir_analyzer_dialects::StatedRange;
use ir_analyzer_ir::{BodyId, BodyRef, Document};
use rustc_hash::FxHashMap;

/// What each node said when it was read, by its section and its number.
#[derive(Clone, Debug, Default)]
pub(super) struct RangeNodes(FxHashMap<(BodyId, u32), Option<StatedRange>>);

impl RangeNodes {
    pub fn get(&mut self, body: BodyRef<'_>, node: u32) -> Option<StatedRange> {
        *self.0.entry((body.section().body, node)).or_insert_with(|| read(body, node))
    }

    /// `document` must have the same sections as the one that they were read from.
    pub fn are_same_in(&self, document: &Document) -> bool {
        self.0.iter().all(|(&(section, node), &range)| read(document.body(section), node) == range)
    }
}

fn read(body: BodyRef<'_>, node: u32) -> Option<StatedRange> {
    body.document.language().range_in_node(&body.document.slice(body.metadata_span(node)?))
}
