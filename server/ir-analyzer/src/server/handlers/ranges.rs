//! Folding ranges and selection ranges.

use ir_analyzer_ide::folding::{Fold, FoldKind};
use ir_analyzer_ide::selection::selection_ranges;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use crate::server::handlers::AboutFile;
use crate::server::protocol::writer::ListWriter;
use crate::server::{Server, answer, compute};
use crate::transport::Json;

/// Clients and serde read nested JSON by recursion.
const MAX_SELECTION_DEPTH: usize = 64;

pub async fn folding(server: &Server, about: AboutFile) -> Result<Json> {
    let uri = about.text_document.uri;
    let Some((revision, views)) = server.views(&uri) else { return Ok(Json::null()) };
    let (document, support) = (revision.document().await?, server.support());
    compute(move || {
        let mut folds = views.folds.with(|cache| cache.folds(&document));
        if !support.folds_within_lines {
            folds.retain(|fold| fold.kind != FoldKind::Constant);
        }
        support.fold_limit.into_iter().for_each(|limit| keep_longest(&mut folds, limit as usize));
        let mut out = ListWriter::with_capacity(folds.len() * 40);
        for fold in folds {
            out.item().raw(r#"{"startLine":"#).value(&fold.first_line).raw(r#","endLine":"#).value(&fold.last_line);
            match fold.kind {
                FoldKind::Code => out.raw("}"),
                FoldKind::Comments => out.raw(r#","kind":"comment"}"#),
                FoldKind::Aliases | FoldKind::Metadata => out.raw(r#","kind":"imports"}"#),
                FoldKind::Section => out.raw(r#","kind":"region"}"#),
                FoldKind::Constant => {
                    let Range { start, end } = revision.positions().range(fold.span);
                    out.raw(r#","startCharacter":"#).value(&start.character);
                    out.raw(r#","endCharacter":"#).value(&end.character).raw("}")
                }
            };
        }
        out.finish()
    })
    .await
}

/// Of those that are equally long, the first stay.
fn keep_longest(folds: &mut Vec<Fold>, limit: usize) {
    if folds.len() <= limit {
        return;
    }
    let mut lengths = Vec::from_iter(folds.iter().map(|fold| fold.span.len()));
    let (_, &mut longest_dropped, kept) = lengths.select_nth_unstable(folds.len() - limit - 1);
    let mut ties = kept.iter().filter(|&&length| length == longest_dropped).count();
    folds.retain(|fold| {
        let is_kept_tie = fold.span.len() == longest_dropped && ties > 0;
        ties -= usize::from(is_kept_tie);
        is_kept_tie || fold.span.len() > longest_dropped
    });
}

pub async fn selection(server: &Server, params: SelectionRangeParams) -> Result<Json> {
    let Some(revision) = server.revision(&params.text_document.uri) else { return Ok(Json::null()) };
    let document = revision.document().await?;
    answer(move || {
        let positions = revision.positions();
        let chain = |&position: &Position| {
            let spans = selection_ranges(&document, positions.offset(position));
            let link = |parent, &span| Some(Box::new(SelectionRange { range: positions.range(span), parent }));
            spans.iter().take(MAX_SELECTION_DEPTH).rev().fold(None, link)
        };
        params.positions.iter().map(chain).collect::<Vec<_>>()
    })
    .await
}

#[cfg(test)]
mod tests {
    use ir_analyzer_syntax::Span;

    use super::*;

    #[test]
    fn the_longest_folds_stay_in_order() {
        let kept = |limit| {
            let fold = |(line, length)| Fold {
                span: Span::new(0, length),
                first_line: line,
                last_line: 9,
                kind: FoldKind::Code,
            };
            let mut folds = Vec::from_iter((0..).zip([2, 1, 2, 3, 2]).map(fold));
            keep_longest(&mut folds, limit);
            Vec::from_iter(folds.iter().map(|fold| fold.first_line))
        };
        assert_eq!([0, 1, 3, 5].map(kept), [vec![], vec![3], vec![0, 2, 3], vec![0, 1, 2, 3, 4]]);
    }
}
