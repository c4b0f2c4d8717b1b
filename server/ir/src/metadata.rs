//! What features ask of a language that keeps debug information in numbered nodes, apart from the code.
//!
//! Invariant: nothing is kept. Each answer is read from the text of the nodes when it is asked for.

use ir_analyzer_syntax::Span;

use crate::{BodyRef, Document, Operation, Value};

/// Names and paths in the answers are the user's text, and may hold anything.
pub trait Metadata {
    /// Where the statements that meet `span` name their place in the source, in order.
    fn locations(&self, document: &Document, span: Span) -> Vec<NodeReference>;

    /// The place that a node of `body`'s section stands for.
    fn frame(&self, body: BodyRef, node: u32) -> Option<SourceFrame>;

    /// What a debug record says about one of its operands.
    fn variable(&self, body: BodyRef, record: Operation, value: Value) -> Option<SourceVariable>;

    /// The field of a source type whose address `op` computes.
    fn field(&self, body: BodyRef, op: Operation) -> Option<SourceField>;

    /// The debug records and the attachments that a reader can do without, in the statements that meet `span`.
    fn noise(&self, document: &Document, span: Span) -> Vec<Span>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeReference {
    pub span: Span,
    pub node: u32,
}

/// Lines and columns count from 1, and 0 means unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFrame {
    pub file: Option<String>,
    pub line: u32,
    pub column: u32,
    /// Of the function, or of the global variable.
    pub name: Option<String>,
    /// The node of the call into which the code was inlined.
    pub caller: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceVariable {
    pub name: String,
    pub node: u32,
    pub relation: Relation,
    /// Whether it belongs to a function that was inlined.
    pub is_inlined: bool,
}

/// What a value is to a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Value,
    Address,
    Part,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceField {
    /// Such as `inner.count`.
    pub path: String,
    /// The name of the type in which the path starts.
    pub owner: Option<String>,
}
