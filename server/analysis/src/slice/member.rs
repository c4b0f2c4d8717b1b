//! What a slice is made of.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{BodyId, BodyRef, Document, Operation, Use, Value};
use ir_analyzer_syntax::Span;

/// An operation or a block argument anywhere in a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Member {
    /// A slice lists it only if it is a `phi`, which has a statement.
    Argument(BodyId, Value),
    Operation(BodyId, Operation),
}

impl Member {
    pub fn defining(body: BodyRef, value: Value) -> Member {
        body.defining_operation(value).map_or(Member::Argument(body.id, value), |op| Member::Operation(body.id, op))
    }

    /// The one in whose text `operand` stands.
    pub(super) fn using(body: BodyRef, operand: Use) -> Member {
        match body.phi_fed_by(operand) {
            Some(phi) => Member::Argument(body.id, phi),
            None => Member::Operation(body.id, body.user(operand)),
        }
    }

    pub fn body(self) -> BodyId {
        let (Member::Argument(body, _) | Member::Operation(body, _)) = self;
        body
    }

    pub fn operation(self) -> Option<Operation> {
        if let Member::Operation(_, op) = self { Some(op) } else { None }
    }

    /// Its statement, up to any region. An argument that has none gives its name.
    pub fn span(self, document: &Document) -> Span {
        let body = document.body(self.body());
        match self {
            Member::Argument(_, value) => body.statement_span(value).unwrap_or_else(|| body.value_span(value)),
            Member::Operation(_, op) => body.header_span(op),
        }
    }

    /// The name of the operation, or of the argument.
    pub fn name_span(self, document: &Document) -> Span {
        match self {
            Member::Argument(body, value) => document.body(body).value_span(value),
            Member::Operation(body, op) => document.body(body).name_span(op),
        }
    }

    /// Whether it is a statement of the program.
    pub(super) fn is_listed(self, document: &Document) -> bool {
        let body = document.body(self.body());
        match self {
            Member::Argument(_, value) => body.has_own_statement(value),
            Member::Operation(_, op) => is_instruction(body, op),
        }
    }
}

/// Whether `op` has a statement, and is more than a note for a debugger.
pub fn is_instruction(body: BodyRef, op: Operation) -> bool {
    !body[op].is_implied && !is_debug_record(body, op)
}

pub(crate) fn is_debug_record(body: BodyRef, op: Operation) -> bool {
    body.signature(op).has(Traits::DEBUG_RECORD)
}
