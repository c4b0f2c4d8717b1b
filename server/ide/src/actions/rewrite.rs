//! "Replace with `%x`" rewrites the uses of `x + 0` and drops it. "Move the constant to the right" folds in place.

use ir_analyzer_analysis::fold::Rewrite;
use ir_analyzer_ir::Operation;
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::simplify::{self, Request, Rewrites, Steps, Subject};

use super::{ActionKind, Provider, Site};

pub(super) const PROVIDER: Provider = Provider { kind: ActionKind::QuickFix, fixes: None, title, edits };

fn title(site: &Site, op: Operation) -> Option<String> {
    let body = site.body;
    Some(match Rewrites::default().find(site, op, |value| value).filter(|_| !site.is_doubtful())? {
        Rewrite::Operand(place) => format!("Replace with {}", body.value_name(body.operand(op, place)?)),
        Rewrite::Swap => "Move the constant to the right".to_owned(),
    })
}

fn edits(site: &Site, op: Operation) -> Vec<TextEdit> {
    simplify::edits(site.dataflow, Request::of(Steps::REWRITE, site.body.id, [Subject::Operation(op)]))
}
