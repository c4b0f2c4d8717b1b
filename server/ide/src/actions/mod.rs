//! Quick fixes. Each is one file and one line in [`PROVIDERS`].
//!
//! Invariant: unless it corrects an error, an action keeps the program's meaning, and touches no text that has an error or is
//! read only by shape. Listing
//! actions builds no text, so an editor may ask on each move of the cursor and fetch the edits later.

mod append_assumptions;
mod fold_constant;
mod near_name;
mod remove_dead;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ir::{BodyId, BodyRef, Document, Operation};
use ir_analyzer_syntax::Span;

pub use self::fold_constant::foldable_operations;
use crate::edit::{Site, TextEdit, normalized};

const PROVIDERS: &[Provider] = &[
    near_name::OPERATION,
    near_name::VALUE,
    near_name::BLOCK,
    near_name::SYMBOL,
    append_assumptions::PROVIDER,
    fold_constant::PROVIDER,
    remove_dead::PROVIDER,
];

/// A selection gets actions for its first operations only: a longer menu helps nobody.
const MAX_OPERATIONS: usize = 16;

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
    body: BodyId,
    op: Operation,
    provider: &'static Provider,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
}

/// The actions for a cursor or a selection, always in the same order.
pub fn actions(document: &Document, dataflow: &Dataflow, span: Span) -> Vec<Action> {
    let body = document.body_at(span.start);
    let site = Site::new(body, dataflow);
    let mut found = Vec::new();
    for op in operations_at(body, span) {
        found.extend(PROVIDERS.iter().filter_map(|provider| {
            let Provider { kind, fixes, title, .. } = *provider;
            Some(Action {
                title: title(&site, op)?,
                kind,
                fixes,
                span: body.header_span(op),
                body: body.id,
                op,
                provider,
            })
        }));
    }
    found
}

impl Action {
    /// In the order of the text, and apart from one another.
    pub fn edits(&self, document: &Document, dataflow: &Dataflow) -> Vec<TextEdit> {
        normalized((self.provider.edits)(&Site::new(document.body(self.body), dataflow), self.op))
    }
}

/// The operation whose header `span` starts in, and those that start in `span`. Failing that, those that start on its line.
fn operations_at(body: BodyRef, span: Span) -> Vec<Operation> {
    let around = body.operation_at(span.start).filter(|&op| body.header_span(op).touches(span.start));
    let mut found: Vec<Operation> = around.into_iter().chain(body.operations_in(span)).take(MAX_OPERATIONS).collect();
    found.dedup();
    if found.is_empty() {
        let text = body.document.text();
        let line = text.byte_to_line(span.start as usize);
        let line = Span::new(text.line_to_byte(line) as u32, text.line_to_byte(line + 1) as u32);
        found.extend(body.operations_in(line).take(MAX_OPERATIONS));
    }
    found
}

#[cfg(test)]
mod tests;
