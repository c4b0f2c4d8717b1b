//! The list of the requests that the server handles. Each feature has a file.
//!
//! A handler takes its file's revision before its first `.await`, so it sees exactly the edits sent before it. It then
//! waits for the parse, or for dataflow if it needs that, and computes its answer on a worker thread.

mod actions;
mod calls;
mod commands;
mod completion;
mod elided;
mod formatting;
mod graphs;
mod hover;
mod inlay_hints;
mod inspect;
mod lenses;
mod life_cycle;
pub mod logs;
mod navigation;
mod offer;
mod opt;
mod pull;
mod ranges;
mod rename;
mod semantic_tokens;
mod show;
mod slices;
mod symbols;
pub mod views;

use serde::Deserialize;
use tower_lsp::LspServiceBuilder;
use tower_lsp::lsp_types::notification::{Notification, WorkDoneProgressCancel};
use tower_lsp::lsp_types::request;
use tower_lsp::lsp_types::{Range, TextDocumentIdentifier};

use crate::server::Server;
use crate::transport::route;

/// A new request is one row. Unlike the methods of `LanguageServer`, these can answer with ready-made JSON.
pub fn with_requests(server: LspServiceBuilder<Server>) -> LspServiceBuilder<Server> {
    server
        .custom_method(route::<request::HoverRequest>(), hover::hover)
        .custom_method(route::<request::Completion>(), completion::complete)
        .custom_method(route::<request::SignatureHelpRequest>(), completion::signature_help)
        .custom_method(route::<request::SemanticTokensFullRequest>(), semantic_tokens::full)
        .custom_method(route::<request::SemanticTokensFullDeltaRequest>(), semantic_tokens::full)
        .custom_method(route::<request::SemanticTokensRangeRequest>(), semantic_tokens::range)
        .custom_method(route::<request::FoldingRangeRequest>(), ranges::folding)
        .custom_method(route::<request::SelectionRangeRequest>(), ranges::selection)
        .custom_method(route::<request::InlayHintRequest>(), inlay_hints::list)
        .custom_method(route::<request::DocumentDiagnosticRequest>(), pull::diagnostics)
        .custom_method(route::<request::GotoDefinition>(), navigation::definition)
        .custom_method(route::<request::References>(), navigation::references)
        .custom_method(route::<request::DocumentHighlightRequest>(), navigation::highlights)
        .custom_method(route::<request::PrepareRenameRequest>(), rename::prepare)
        .custom_method(route::<request::Rename>(), rename::rename)
        .custom_method(route::<request::DocumentSymbolRequest>(), symbols::outline)
        .custom_method(route::<request::WorkspaceSymbolRequest>(), symbols::search)
        .custom_method(route::<request::CallHierarchyPrepare>(), calls::prepare)
        .custom_method(route::<request::CallHierarchyIncomingCalls>(), calls::incoming)
        .custom_method(route::<request::CallHierarchyOutgoingCalls>(), calls::outgoing)
        .custom_method(route::<request::CodeLensRequest>(), lenses::list)
        .custom_method(route::<request::CodeLensResolve>(), inspect::resolve_lens)
        .custom_method(route::<request::DocumentLinkRequest>(), inspect::locations::links)
        .custom_method(route::<request::Formatting>(), formatting::format)
        .custom_method(route::<request::RangeFormatting>(), formatting::format)
        .custom_method(route::<request::CodeActionRequest>(), actions::list)
        .custom_method(route::<request::CodeActionResolveRequest>(), actions::resolve)
        .custom_method(route::<request::ExecuteCommand>(), commands::execute)
        .custom_method(WorkDoneProgressCancel::METHOD, logs::cancel_progress)
}

/// The parameters of the requests about a file as a whole. Each uses some.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AboutFile {
    text_document: TextDocumentIdentifier,
    range: Option<Range>,
    previous_result_id: Option<String>,
}
