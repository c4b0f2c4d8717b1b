//! Quick fixes and Simplify. A fix for one operation is one file and one line in [`PROVIDERS`].
//!
//! Invariant: unless it corrects an error, an action keeps the program's meaning, and changes only names in text that has an error
//! or is read only by shape. Listing actions builds no text, so an editor may ask on each move of the cursor and fetch the edits
//! later.

mod add_terminator;
mod append_assumptions;
mod append_attributes;
mod expect_error;
mod fold_constant;
mod merge_constants;
mod near_name;
mod remove_dead;
mod remove_function;
mod remove_passed;
mod remove_store;
mod remove_unreachable;
mod renumber;
mod replace_load;
mod replace_redundant;
mod rewrite;
mod source_names;
mod take_branch;
mod value_names;
mod wide;

use std::sync::atomic::AtomicBool;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ir::{BodyId, BodyRef, Code, Document, Operation};
use ir_analyzer_syntax::Span;

pub use self::fold_constant::foldable_operations;
pub(crate) use self::fold_constant::foldable_phis;
use ir_analyzer_ir::lines::line_span;
use ir_analyzer_rewrite::edit::{Site, TextEdit, normalized};
use ir_analyzer_rewrite::numbering;
use ir_analyzer_rewrite::removal::has_tally;
use ir_analyzer_rewrite::simplify::{self, Request};

const PROVIDERS: &[Provider] = &[
    near_name::OPERATION,
    near_name::VALUE,
    near_name::BLOCK,
    near_name::SYMBOL,
    append_assumptions::PROVIDER,
    fold_constant::PROVIDER,
    rewrite::PROVIDER,
    replace_load::PROVIDER,
    replace_redundant::PROVIDER,
    take_branch::PROVIDER,
    merge_constants::PROVIDER,
    remove_dead::PROVIDER,
    remove_store::PROVIDER,
    remove_function::PROVIDER,
    append_attributes::PROVIDER,
];

/// A selection gets actions for its first operations only: a longer menu helps nobody.
const MAX_OPERATIONS: usize = 16;

const MAX_NAMES_IN_TITLE: usize = 8;

#[derive(Debug)]
struct Provider {
    kind: ActionKind,
    fixes: Option<&'static str>,
    /// `None` if the action does not apply.
    title: fn(&Site, Operation) -> Option<String>,
    edits: fn(&Site, Operation) -> Vec<TextEdit>,
}

/// Holds ids, so it is good only for the document that it was listed for.
#[derive(Clone, Debug)]
pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    /// The code of the diagnostic that it fixes.
    pub fixes: Option<&'static str>,
    /// The operation that it is about, without its regions.
    pub span: Span,
    recipe: Recipe,
}

#[derive(Clone, Debug)]
enum Recipe {
    Provider(&'static Provider, BodyId, Operation),
    Request(Request),
    ValueNames(BodyId, value_names::Scheme),
    Renumber(BodyId),
    Edit(TextEdit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    Rewrite,
}

/// The actions for a cursor or a selection, always in the same order.
pub fn actions(document: &Document, dataflow: &Dataflow, span: Span) -> Vec<Action> {
    let body = document.body_at(span.start);
    let site = Site::new(body, dataflow);
    let mut found = Vec::from_iter(renumber::action(body, span.start));
    let operations = operations_at(body, span);
    for &op in &operations {
        found.extend(PROVIDERS.iter().filter_map(|provider| {
            let Provider { kind, fixes, title, .. } = *provider;
            Some(Action {
                title: title(&site, op)?,
                kind,
                fixes,
                span: body.header_span(op),
                recipe: Recipe::Provider(provider, body.id, op),
            })
        }));
    }
    found.extend(fold_constant::of_phi(&site, span.start));
    let unreachable = body.block_at(span.start).and_then(|block| remove_unreachable::action(&site, block));
    found.extend(unreachable.or_else(|| remove_passed::action(&site, operations.first().copied(), span.start)));
    if !found.is_empty() && has_tally(document) {
        found.retain(Action::keeps_every_use);
    }
    found.extend(near_name::in_phi(&site, span.start));
    found.extend(add_terminator::action(body, span));
    found.extend(expect_error::action(body, span));
    found.extend(wide::actions(&site, span));
    found.extend(value_names::actions(document, span.start));
    found
}

impl Action {
    /// It mends an error, or changes nothing but names and attributes.
    fn keeps_every_use(&self) -> bool {
        let mends = |code: Code| self.fixes == Some(code.name());
        matches!(self.recipe, Recipe::Renumber(_))
            || self.fixes == append_assumptions::PROVIDER.fixes
            || Code::ALL.into_iter().any(mends)
    }

    /// In the order of the text, and apart from one another.
    pub fn edits(&self, document: &Document, dataflow: &Dataflow) -> Vec<TextEdit> {
        self.edits_until(document, dataflow, &AtomicBool::new(false))
    }

    /// Once `cancel` is set, long work stops soon, and some edits are missing.
    pub fn edits_until(&self, document: &Document, dataflow: &Dataflow, cancel: &AtomicBool) -> Vec<TextEdit> {
        match self.recipe {
            Recipe::Provider(provider, id, op) => {
                normalized((provider.edits)(&Site::new(document.body(id), dataflow), op))
            }
            Recipe::Request(ref request) => simplify::edits_until(dataflow, request.clone(), cancel),
            Recipe::ValueNames(id, scheme) => value_names::edits(document.body(id), scheme),
            Recipe::Renumber(id) => numbering::renumber(document.body(id)),
            Recipe::Edit(ref edit) => vec![edit.clone()],
        }
    }
}

/// The operation whose header `span` starts in, and those that start in `span`. Failing that, those that start on its line.
fn operations_at(body: BodyRef, span: Span) -> Vec<Operation> {
    let around = body.operation_at(span.start).filter(|&op| body.header_span(op).touches(span.start));
    let is_statement = |&op: &Operation| !body[op].is_implied;
    let all = around.into_iter().chain(body.operations_in(span));
    let mut found: Vec<Operation> = all.filter(is_statement).take(MAX_OPERATIONS).collect();
    found.dedup();
    if found.is_empty() {
        found
            .extend(body.operations_in(line_span(body.document, span.start)).filter(is_statement).take(MAX_OPERATIONS));
    }
    found
}

/// `a, b, …` for a title. `None` if there are none.
fn listed(mut names: impl Iterator<Item = String>) -> Option<String> {
    let mut shown: Vec<String> = names.by_ref().take(MAX_NAMES_IN_TITLE).collect();
    shown.extend(names.next().map(|_| "…".to_owned()));
    (!shown.is_empty()).then(|| shown.join(", "))
}

#[cfg(test)]
mod llvm_tests;
#[cfg(test)]
mod memory_tests;
#[cfg(test)]
mod tests;
