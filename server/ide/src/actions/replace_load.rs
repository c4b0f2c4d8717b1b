//! "Replace with `%x`" on a load that can only give what a store put there.

use ir_analyzer_ir::Operation;
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::simplify::{self, Request, Steps, Subject, stored_value};

use super::{ActionKind, Provider, Site};

pub(super) const PROVIDER: Provider = Provider { kind: ActionKind::QuickFix, fixes: None, title, edits };

fn title(site: &Site, op: Operation) -> Option<String> {
    let stored = stored_value(site, op).filter(|_| !site.is_doubtful())?;
    let is_left_to_fold = site.body.results(op).any(|result| site.foldable(result).is_some());
    (!is_left_to_fold).then(|| format!("Replace with {}", site.body.value_name(stored)))
}

fn edits(site: &Site, op: Operation) -> Vec<TextEdit> {
    simplify::edits(site.dataflow, Request::of(Steps::REWRITE, site.body.id, [Subject::Operation(op)]))
}
