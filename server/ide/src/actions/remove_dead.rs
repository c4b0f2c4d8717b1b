//! "Remove dead": erases an operation whose results are dead, together with the dead operations that use them.
//!
//! If a result is handed to a block, a call or a loop that stays, `remove_passed` takes over.

use ir_analyzer_ir::Operation;
use ir_analyzer_rewrite::edit::{TextEdit, remove_operations};
use ir_analyzer_rewrite::removal;
use ir_analyzer_rewrite::simplify::{self, Request, Steps, Subject};
use ir_analyzer_syntax::Namespace;

use super::{ActionKind, Provider, Site};

pub(super) const PROVIDER: Provider = Provider { kind: ActionKind::QuickFix, fixes: Some("dead-value"), title, edits };

fn title(site: &Site, op: Operation) -> Option<String> {
    let others = match removal::of_operation(site, op)?.len() - 1 {
        0 => String::new(),
        1 => " and its dead user".to_owned(),
        count => format!(" and {count} dead users"),
    };
    let name = site.body.interner().text(site.body[site.body.results(op).next()?].name);
    Some(format!("Remove dead {}{others}", site.body.document.spell_name(Namespace::Value, name)))
}

fn edits(site: &Site, op: Operation) -> Vec<TextEdit> {
    let operations = removal::of_operation(site, op).unwrap_or_default();
    if !site.conventions().rising_numbers {
        return remove_operations(site.body, &operations);
    }
    // Simplify also mends hidden numbers and debug records.
    let subjects = operations.into_iter().map(Subject::Operation);
    simplify::edits(site.dataflow, Request::of(Steps::REMOVE, site.body.id, subjects))
}
