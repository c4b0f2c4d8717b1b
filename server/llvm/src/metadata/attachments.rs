//! Where code names metadata: its attachments and its debug records.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::lines::blanks_before;
use ir_analyzer_ir::metadata::NodeReference;
use ir_analyzer_ir::{Document, StatementKind};
use ir_analyzer_syntax::{MentionKind, PartKind, Span};

/// Each `!dbg !7`, and the last operand of each record. Links want thousands, so it goes by the numbers that the parser noted.
pub(super) fn locations(document: &Document, span: Span) -> Vec<NodeReference> {
    let mut found = Vec::new();
    for statement in code_in(document, span) {
        let mut last = None;
        for mention in document.mentions_in(statement).filter(|mention| statement.covers(mention.span)) {
            let MentionKind::Metadata { number: node } = mention.kind else { continue };
            let key_end = blanks_before(document, mention.span.start);
            if document.text().bytes_at(key_end as usize).reversed().take(4).eq("!dbg".bytes().rev()) {
                found.push(NodeReference { span: Span::new(key_end - 4, mention.span.end), node });
            }
            last = Some(NodeReference { span: mention.span, node });
        }
        let is_record = || document.text().byte(statement.start as usize) == b'#';
        found.extend(last.filter(|last| last.span.end + 1 == statement.end && is_record()));
    }
    found
}

pub(super) fn noise(document: &Document, span: Span) -> Vec<Span> {
    let mut found = Vec::new();
    for statement in code_in(document, span) {
        let body = document.body_at(statement.start);
        if body.operation_at(statement.start).is_some_and(|op| body.signature(op).has(Traits::DEBUG_RECORD)) {
            found.push(statement);
            continue;
        }
        for part in document.parts_at(statement.start).within(statement) {
            let PartKind::Entry(key) = part.kind else { continue };
            let key = document.interner().text(key);
            // Types for alias analysis explain why an access moves or stays, so they are kept in view.
            if key.starts_with('!') && !key.starts_with("!tbaa") {
                let comma = part.previous_end.checked_sub(1).filter(|&at| document.text().byte(at as usize) == b',');
                found.push(Span::new(comma.unwrap_or(part.span.start), part.span.end));
            }
        }
    }
    found
}

fn code_in(document: &Document, span: Span) -> impl Iterator<Item = Span> {
    document.statements_in(span).filter(|it| it.kind == StatementKind::Operation).map(|statement| statement.span)
}
