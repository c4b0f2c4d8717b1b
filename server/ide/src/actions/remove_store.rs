//! "Remove dead store" erases a write with the dead code that reads it. On a free or a lifetime marker, the whole buffer goes.

use ir_analyzer_ir::Operation;
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::{removal, simplify};

use super::{ActionKind, Provider, Site};

pub(super) const PROVIDER: Provider = Provider { kind: ActionKind::QuickFix, fixes: Some("dead-store"), title, edits };

fn title(site: &Site, op: Operation) -> Option<String> {
    let (removal, memory) = (removal::of_access(site, op)?, site.facts.flow().memory()?);
    Some(if !memory.is_write(op) {
        format!("Remove dead buffer {}", site.body.value_name(memory.buffer_of(op)?))
    } else if removal.is_alone {
        "Remove dead store".to_owned()
    } else {
        "Remove dead store and the dead code that reads it".to_owned()
    })
}

fn edits(site: &Site, op: Operation) -> Vec<TextEdit> {
    removal::of_access(site, op).map(|removal| simplify::edits(site.dataflow, removal.request)).unwrap_or_default()
}
