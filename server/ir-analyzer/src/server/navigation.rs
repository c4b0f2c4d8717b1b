//! Hover, definition, references and the outline.

use ir_analyzer_ide::{self as ide, OutlineItem, OutlineKind};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::positions::Positions;
use super::{Server, answer, compute};

/// Clients and serde read nested JSON by recursion. Deeper symbols are listed beside the last that nests.
const MAX_OUTLINE_DEPTH: usize = 32;

pub async fn hover(server: &Server, at: TextDocumentPositionParams) -> Result<Option<Hover>> {
    let (uri, is_markdown) = (at.text_document.uri, server.support().markdown_hover);
    let Some((revision, offset)) = server.locate(&uri, at.position) else { return Ok(None) };
    let document = revision.document().await?;
    if let Some(hover) = super::inspect::locations::hover(&uri, &revision, offset, is_markdown).await? {
        return Ok(Some(hover));
    }
    let Some(subject) = compute(move || ide::HoverSubject::at(&document, offset)).await? else { return Ok(None) };
    let dataflow = revision.dataflow().await?;
    answer(move || {
        let (markup, positions) = (subject.describe(&dataflow), revision.positions());
        let address = |offset: u32| {
            let Position { line, character } = positions.position(offset);
            format!("{uri}#L{},{}", line + 1, character + 1)
        };
        let contents = if is_markdown {
            MarkupContent { kind: MarkupKind::Markdown, value: markup.to_markdown(&address) }
        } else {
            MarkupContent { kind: MarkupKind::PlainText, value: markup.to_plain_text() }
        };
        Hover { contents: HoverContents::Markup(contents), range: Some(positions.range(subject.span)) }
    })
    .await
}

pub async fn definition(server: &Server, at: TextDocumentPositionParams) -> Result<Option<GotoDefinitionResponse>> {
    let uri = at.text_document.uri;
    let Some((revision, offset)) = server.locate(&uri, at.position) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || match ide::tablegen_definition(&document, offset) {
        Some((file, line)) => {
            let start = Position::new(line.saturating_sub(1), 0);
            Some(vec![Location::new(Url::from_file_path(file).ok()?, Range::new(start, start))])
        }
        None => ide::definition(&document, offset).map(|span| revision.positions().locations(&uri, [span])),
    })
    .await
}

pub async fn references(server: &Server, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
    let (at, with_definition) = (params.text_document_position, params.context.include_declaration);
    let uri = at.text_document.uri;
    let Some((revision, offset)) = server.locate(&uri, at.position) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || revision.positions().locations(&uri, ide::references(&document, offset, with_definition))).await
}

pub async fn outline(server: &Server, uri: Url) -> Result<Option<DocumentSymbolResponse>> {
    let Some(revision) = server.file(&uri).map(|file| file.revision()) else { return Ok(None) };
    let (document, is_nested) = (revision.document().await?, server.support().nested_symbols);
    answer(move || {
        let (items, positions) = (ide::dumps::outline_with_passes(&document), revision.positions());
        if is_nested {
            DocumentSymbolResponse::Nested(nested_symbols(items, positions))
        } else {
            DocumentSymbolResponse::Flat(flat_symbols(&items, &uri, positions))
        }
    })
    .await
}

#[expect(deprecated, reason = "the field `deprecated` has no default")]
fn nested_symbols(items: Vec<OutlineItem>, positions: Positions) -> Vec<DocumentSymbol> {
    let mut places: Vec<(Option<usize>, usize)> = Vec::with_capacity(items.len());
    for item in &items {
        places.push(match item.parent.map(|parent| places[parent]) {
            Some(place @ (_, MAX_OUTLINE_DEPTH)) => place,
            Some((_, depth)) => (item.parent, depth + 1),
            None => (None, 0),
        });
    }
    let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); items.len()]);
    for (index, item) in items.into_iter().enumerate().rev() {
        let own: Vec<DocumentSymbol> = children[index].drain(..).rev().collect();
        places[index].0.map_or(&mut roots, |parent| &mut children[parent]).push(DocumentSymbol {
            name: item.name,
            detail: item.detail,
            kind: symbol_kind(item.kind),
            range: positions.range(item.span),
            selection_range: positions.range(item.name_span),
            children: (!own.is_empty()).then_some(own),
            tags: None,
            deprecated: None,
        });
    }
    roots.reverse();
    roots
}

#[expect(deprecated, reason = "the field `deprecated` has no default")]
fn flat_symbols(items: &[OutlineItem], uri: &Url, positions: Positions) -> Vec<SymbolInformation> {
    let symbol = |item: &OutlineItem| SymbolInformation {
        name: item.name.clone(),
        kind: symbol_kind(item.kind),
        location: Location::new(uri.clone(), positions.range(item.span)),
        container_name: item.parent.map(|parent| items[parent].name.clone()),
        tags: None,
        deprecated: None,
    };
    items.iter().map(symbol).collect()
}

pub fn symbol_kind(kind: OutlineKind) -> SymbolKind {
    match kind {
        OutlineKind::Module => SymbolKind::MODULE,
        OutlineKind::Function => SymbolKind::FUNCTION,
        OutlineKind::IdlePass => SymbolKind::CONSTANT,
        OutlineKind::Pass => SymbolKind::EVENT,
        OutlineKind::Global => SymbolKind::VARIABLE,
    }
}
