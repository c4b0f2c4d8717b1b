//! "Replace with the branch that is taken": a constant branch becomes a jump, or the contents of the region that runs.

use ir_analyzer_analysis::flow::Target;
use ir_analyzer_ir::Operation;
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::simplify::{self, Request, Steps, Subject, taken_edge};

use super::{ActionKind, Provider, Site};

pub(super) const PROVIDER: Provider =
    Provider { kind: ActionKind::QuickFix, fixes: Some("constant-branch"), title, edits };

fn title(site: &Site, op: Operation) -> Option<String> {
    if site.is_doubtful() {
        return None;
    }
    let edge = taken_edge(site, op)?;
    let title = match site.facts.flow().edge(edge).to {
        Target::Block(_) => "Replace with the branch that is taken",
        _ => "Remove dead regions",
    };
    Some(title.to_owned())
}

fn edits(site: &Site, op: Operation) -> Vec<TextEdit> {
    simplify::edits(site.dataflow, Request::of(Steps::BRANCH, site.body.id, [Subject::Operation(op)]))
}
