//! Where a body has errors. No fact may rest on a guess at what that text was meant to be.

use ir_analyzer_dialects::Form;
use ir_analyzer_ir::{BodyRef, Code, Operation};
use ir_analyzer_syntax::Span;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Faults {
    pub is_garbled: bool,
    pub operations: Vec<Operation>,
    /// An error lies between operations, as in a block's header, or blocks are missing.
    pub has_loose_error: bool,
    /// Some text belongs to no operation, and may be meant as a call.
    pub has_loose_text: bool,
    pub has_undefined_symbol: bool,
}

impl Faults {
    pub fn of(body: BodyRef<'_>) -> Faults {
        let mut faults = Faults { is_garbled: body.is_garbled(), ..Faults::default() };
        if faults.is_garbled || !body.has_errors() {
            return faults;
        }
        faults.has_loose_error = body.is_excerpt();
        // The flow finds the users of undefined values by itself, at far less cost.
        let is_wanted = |code: Code| code.is_error() && code != Code::UndefinedValue;
        for error in body.diagnostics_meeting(Span::new(0, u32::MAX), is_wanted) {
            faults.has_undefined_symbol |= error.code == Code::UndefinedSymbol;
            // Of two definitions, either may be the one that is meant.
            let first = if error.code == Code::Redefinition { error.related.map(|(span, _)| span) } else { None };
            for span in first.into_iter().chain([error.span]) {
                faults.add(body, span.start, error.code == Code::Syntax);
            }
        }
        faults.operations.sort_unstable();
        faults.operations.dedup();
        faults
    }

    fn add(&mut self, body: BodyRef<'_>, offset: u32, is_syntax: bool) {
        let before = last_starting_by(body, offset);
        let around = || std::iter::successors(before, |&op| body.parent(op));
        let is_broken = |op: Operation| body.signature(op).form == Form::Broken;
        // A syntax error is often noticed only at the token after the operation.
        let previous = || offset.checked_sub(1).and_then(|offset| last_starting_by(body, offset));
        if is_syntax && around().chain(previous()).any(is_broken) {
            return;
        }
        let holder = around().find(|&op| offset < body.operation_span(op).end);
        let is_in_region = |op| {
            let mut spans = body.regions_of(op).map(|region| body.region_span(region));
            spans.any(|span| span.start < offset && offset < span.end)
        };
        self.operations.extend(holder);
        if holder.is_none_or(is_in_region) {
            self.has_loose_error = true;
            self.has_loose_text |= is_syntax;
        }
    }
}

fn last_starting_by(body: BodyRef<'_>, offset: u32) -> Option<Operation> {
    body.operations_in(Span::new(0, offset.saturating_add(1))).next_back()
}
