//! Debug information. The reader only notes where each node lies, and these files read one when a feature asks for it.

mod attachments;
mod fields;
mod node;
mod places;
mod records;

use ir_analyzer_ir::metadata::{Metadata, NodeReference, SourceField, SourceFrame, SourceVariable};
use ir_analyzer_ir::{BodyRef, Document, Operation, Value};
use ir_analyzer_syntax::Span;

use crate::Llvm;

impl Metadata for Llvm {
    fn locations(&self, document: &Document, span: Span) -> Vec<NodeReference> {
        attachments::locations(document, span)
    }

    fn frame(&self, body: BodyRef, node: u32) -> Option<SourceFrame> {
        places::frame(body, node)
    }

    fn variable(&self, body: BodyRef, record: Operation, value: Value) -> Option<SourceVariable> {
        records::variable(body, record, value)
    }

    fn field(&self, body: BodyRef, op: Operation) -> Option<SourceField> {
        fields::field(body, op)
    }

    fn noise(&self, document: &Document, span: Span) -> Vec<Span> {
        attachments::noise(document, span)
    }
}
