//! The statements of the text, as far as they can be told without linking.

use ir_analyzer_syntax::{MentionKind, Span};

use crate::Document;
use crate::seam::{RowKind, RowRef};

/// Of an operation with regions, the text between two of them.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
    /// The name of the operation, or that which the label or the alias defines.
    pub name: Option<Span>,
    /// Whether it ends with the `{` of a region.
    pub opens_region: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Operation,
    /// It starts with the `}` of a region.
    Continuation,
    /// It stands where a region ends that has no `}`.
    MissingBrace,
    Label,
    Alias,
    Metadata,
    /// It starts a section.
    Marker,
    Other,
}

impl Statement {
    pub(crate) fn of(row: RowRef) -> Statement {
        let (span, first) = (row.span(), || row.mention(0));
        let (kind, name) = match row.kind {
            RowKind::Operation { name, .. } => (StatementKind::Operation, Some(name.plus(span.start))),
            RowKind::Continuation { .. } => (StatementKind::Continuation, None),
            RowKind::Abandon => (StatementKind::MissingBrace, None),
            RowKind::Label(_) => {
                (StatementKind::Label, first().filter(|it| it.kind == MentionKind::Block).map(|it| it.span))
            }
            RowKind::Alias(_) => (StatementKind::Alias, first().map(|it| it.span)),
            RowKind::Metadata => {
                (StatementKind::Metadata, first().filter(|it| it.span.start == span.start).map(|it| it.span))
            }
            kind if kind.ends_section() => (StatementKind::Marker, None),
            _ => (StatementKind::Other, None),
        };
        Statement { span, kind, name, opens_region: row.kind.opens_region() }
    }
}

impl Document {
    /// Those that meet `span`, in the order of the text.
    pub fn statements_in(&self, span: Span) -> impl Iterator<Item = Statement> {
        self.chunks.rows_meeting(span).map(Statement::of)
    }
}
