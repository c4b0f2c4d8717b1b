//! Semantic tokens: all of them, those of a range, and the difference from the last answer.

use ir_analyzer_ide::semantic_tokens::{NameKind, semantic_tokens};
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::Span;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::positions::Positions;
use super::{Server, answer};

const LEGEND: [(NameKind, &str); 7] = [
    (NameKind::Operation, "method"),
    (NameKind::Result, "variable"),
    (NameKind::Argument, "parameter"),
    (NameKind::Block, "label"),
    (NameKind::Symbol, "function"),
    (NameKind::TypeAlias, "type"),
    (NameKind::AttributeAlias, "macro"),
];

/// The five numbers that the protocol has for a token.
type Encoded = [u32; 5];

/// A file's last full answer.
#[derive(Default)]
pub struct SentTokens {
    id: u64,
    tokens: Vec<Encoded>,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    result_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edits: Option<Vec<Value>>,
}

pub fn options() -> SemanticTokensServerCapabilities {
    let legend = SemanticTokensLegend {
        token_types: LEGEND.map(|(_, name)| SemanticTokenType::new(name)).into(),
        token_modifiers: vec![SemanticTokenModifier::DECLARATION],
    };
    let full = Some(SemanticTokensFullOptions::Delta { delta: Some(true) });
    SemanticTokensOptions { legend, range: Some(true), full, ..Default::default() }.into()
}

/// Gives edits if `previous` names the last answer.
pub async fn full<R>(server: &Server, uri: Url, previous: Option<String>) -> Result<Option<R>> {
    let Some(file) = server.file(&uri) else { return Ok(None) };
    let revision = file.revision();
    let document = revision.document().await?;
    answer(move || {
        let tokens = encode(&document, revision.positions(), Span::new(0, revision.text.len_bytes() as u32));
        let mut sent = file.sent_tokens.lock();
        let edits = (previous == Some(sent.id.to_string())).then(|| Vec::from_iter(edit(&sent.tokens, &tokens)));
        let data = edits.is_none().then(|| tokens.concat());
        *sent = SentTokens { id: sent.id + 1, tokens };
        Answer { result_id: sent.id.to_string(), data, edits }
    })
    .await
}

pub async fn range(server: &Server, params: SemanticTokensRangeParams) -> Result<Option<SemanticTokensRangeResult>> {
    let Some(revision) = server.file(&params.text_document.uri).map(|file| file.revision()) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || {
        let positions = revision.positions();
        json!({ "data": encode(&document, positions, positions.span(params.range)).as_flattened() })
    })
    .await
}

fn encode(document: &Document, positions: Positions, range: Span) -> Vec<Encoded> {
    let text = document.text();
    // Most lines are ASCII, and then a column needs no search of the rope.
    let (mut line, mut line_span, mut is_ascii, mut last) = (0, Span::default(), true, Position::default());
    let encode_one = |token: ir_analyzer_ide::semantic_tokens::NameToken| {
        if !line_span.contains(token.span.start) {
            line = text.byte_to_line(token.span.start as usize);
            let (start, slice) = (text.line_to_byte(line) as u32, text.line(line));
            line_span = Span::new(start, start + slice.len_bytes() as u32);
            is_ascii = slice.len_bytes() == slice.len_chars();
        }
        let at = |offset: u32| Position::new(line as u32, offset - line_span.start);
        let Range { start, end } =
            if is_ascii { Range::new(at(token.span.start), at(token.span.end)) } else { positions.range(token.span) };
        let previous = std::mem::replace(&mut last, start);
        let column = start.character - if previous.line == start.line { previous.character } else { 0 };
        let kind = LEGEND.iter().position(|(kind, _)| *kind == token.kind).expect("the legend has every kind");
        [start.line - previous.line, column, end.character - start.character, kind as u32, token.is_definition.into()]
    };
    semantic_tokens(document, range).into_iter().map(encode_one).collect()
}

/// One edit that replaces all between the common start and the common end.
fn edit(old: &[Encoded], new: &[Encoded]) -> Option<Value> {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (old, new) = (old[..old.len() - end].as_flattened(), new[..new.len() - end].as_flattened());
    (old != new).then(|| json!({ "start": start * 5, "deleteCount": old.len(), "data": new }))
}
