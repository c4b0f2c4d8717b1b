//! Highlights, rename, workspace symbols and the call hierarchy.

use ir_analyzer_ide::{self as ide, OutlineItem, Rename};
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::Span;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::actions::workspace_edit;
use super::navigation::symbol_kind;
use super::positions::Positions;
use super::{Server, answer, compute};

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);
/// The client asks again as the user types on.
const MAX_SYMBOLS_PER_FILE: usize = 1000;

pub async fn highlights(server: &Server, at: TextDocumentPositionParams) -> Result<Option<Vec<DocumentHighlight>>> {
    let Some((revision, offset)) = server.locate(&at.text_document.uri, at.position) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || {
        let highlight = |(span, is_definition)| DocumentHighlight {
            range: revision.positions().range(span),
            kind: Some(if is_definition { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ }),
        };
        ide::highlights(&document, offset).into_iter().map(highlight).collect::<Vec<_>>()
    })
    .await
}

pub async fn prepare_rename(server: &Server, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
    let Some((revision, offset)) = server.locate(&at.text_document.uri, at.position) else { return Ok(None) };
    let document = revision.document().await?;
    let span = compute(move || Rename::at(&document, offset).map(|rename| rename.span)).await?.map_err(refusal)?;
    Ok(Some(PrepareRenameResponse::Range(revision.positions().range(span))))
}

pub async fn rename(server: &Server, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let (at, name, support) = (params.text_document_position, params.new_name, server.support());
    let Some((revision, offset)) = server.locate(&at.text_document.uri, at.position) else { return Ok(None) };
    let document = revision.document().await?;
    let edits = compute(move || Rename::at(&document, offset)?.edits(&name)).await?.map_err(refusal)?;
    answer(move || workspace_edit(&at.text_document.uri, &revision, support, edits)).await
}

fn refusal(reason: String) -> Error {
    Error { code: REQUEST_FAILED, message: reason.into(), data: None }
}

#[expect(deprecated, reason = "the field `deprecated` has no default")]
pub async fn workspace_symbols(server: &Server, query: String) -> Result<Option<Vec<SymbolInformation>>> {
    let mut open: Vec<_> = server.workspace.files.iter().map(|file| (file.key().clone(), file.revision())).collect();
    open.sort_by(|a, b| a.0.cmp(&b.0));
    let mut files = Vec::new();
    for (uri, revision) in open {
        // A file that was closed meanwhile has no symbols.
        files.extend(revision.document().await.ok().map(|document| (uri, revision, document)));
    }
    answer(move || {
        let mut found = Vec::new();
        for (uri, revision, document) in files {
            let symbols = ide::search_symbols(&document, &query, MAX_SYMBOLS_PER_FILE).into_iter();
            found.extend(symbols.map(|(item, container_name)| SymbolInformation {
                name: item.name,
                kind: symbol_kind(item.kind),
                location: Location::new(uri.clone(), revision.positions().range(item.name_span)),
                container_name,
                tags: None,
                deprecated: None,
            }));
        }
        found
    })
    .await
}

pub async fn prepare_calls(server: &Server, at: TextDocumentPositionParams) -> Result<Option<Vec<CallHierarchyItem>>> {
    let uri = at.text_document.uri;
    let Some((revision, offset)) = server.locate(&uri, at.position) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || ide::function_at(&document, offset).map(|item| [call_item(item, &uri, revision.positions())])).await
}

pub async fn incoming(server: &Server, item: CallHierarchyItem) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
    calls(server, item, ide::incoming_calls, |from, from_ranges| CallHierarchyIncomingCall { from, from_ranges }).await
}

pub async fn outgoing(server: &Server, item: CallHierarchyItem) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
    calls(server, item, ide::outgoing_calls, |to, from_ranges| CallHierarchyOutgoingCall { to, from_ranges }).await
}

async fn calls<T: serde::Serialize + 'static>(
    server: &Server,
    item: CallHierarchyItem,
    find: fn(&Document, u32) -> Vec<ide::Calls>,
    convert: fn(CallHierarchyItem, Vec<Range>) -> T,
) -> Result<Option<Vec<T>>> {
    let Some((revision, offset)) = server.locate(&item.uri, item.selection_range.start) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || {
        // An edit may have put another function where the item was.
        ide::function_at(&document, offset).filter(|function| function.name == item.name)?;
        let positions = revision.positions();
        let call = |(other, spans): (OutlineItem, Vec<Span>)| {
            let ranges = spans.into_iter().map(|span| positions.range(span)).collect();
            convert(call_item(other, &item.uri, positions), ranges)
        };
        Some(find(&document, offset).into_iter().map(call).collect::<Vec<T>>())
    })
    .await
}

fn call_item(item: OutlineItem, uri: &Url, positions: Positions) -> CallHierarchyItem {
    CallHierarchyItem {
        name: item.name,
        kind: symbol_kind(item.kind),
        detail: item.detail,
        uri: uri.clone(),
        range: positions.range(item.span),
        selection_range: positions.range(item.name_span),
        tags: None,
        data: None,
    }
}
