//! What the client can take, and what we offer it.

use tower_lsp::lsp_types::*;

use super::positions::Encoding;
use super::{commands, extract};

#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    pub encoding: Encoding,
    pub markdown_hover: bool,
    pub snippets: bool,
    pub pull_diagnostics: bool,
    pub refresh_diagnostics: bool,
    pub refresh_inlay_hints: bool,
    pub refresh_tokens: bool,
    pub folds_within_lines: bool,
    pub fold_limit: Option<u32>,
    pub parameter_offsets: bool,
    pub nested_symbols: bool,
    pub related_information: bool,
    pub unnecessary_tag: bool,
    pub action_literals: bool,
    pub action_resolve: bool,
    pub apply_edit: bool,
    pub versioned_edits: bool,
    pub pull_settings: bool,
    pub watch_files: bool,
    pub watch_settings: bool,
    pub progress: bool,
}

impl Support {
    pub fn of(client: ClientCapabilities) -> Support {
        let encodings = client.general.and_then(|general| general.position_encodings).unwrap_or_default();
        let workspace = client.workspace.unwrap_or_default();
        let document = client.text_document.unwrap_or_default();
        let hover_formats = document.hover.and_then(|hover| hover.content_format).unwrap_or_default();
        let folding = document.folding_range.unwrap_or_default();
        let parameters = document.signature_help.and_then(|it| it.signature_information?.parameter_information);
        let diagnostics = document.publish_diagnostics.unwrap_or_default();
        let actions = document.code_action.unwrap_or_default();
        let resolved = actions.resolve_support.map(|support| support.properties).unwrap_or_default();
        Support {
            encoding: if encodings.contains(&PositionEncodingKind::UTF8) { Encoding::Utf8 } else { Encoding::Utf16 },
            pull_diagnostics: document.diagnostic.is_some(),
            refresh_diagnostics: workspace.diagnostic.as_ref().and_then(|it| it.refresh_support) == Some(true),
            refresh_inlay_hints: workspace.inlay_hint.and_then(|it| it.refresh_support) == Some(true),
            refresh_tokens: workspace.semantic_tokens.and_then(|it| it.refresh_support) == Some(true),
            folds_within_lines: folding.line_folding_only != Some(true),
            fold_limit: folding.range_limit,
            snippets: document.completion.and_then(|it| it.completion_item?.snippet_support) == Some(true),
            parameter_offsets: parameters.and_then(|it| it.label_offset_support) == Some(true),
            markdown_hover: hover_formats.first() == Some(&MarkupKind::Markdown),
            nested_symbols: document.document_symbol.and_then(|it| it.hierarchical_document_symbol_support)
                == Some(true),
            related_information: diagnostics.related_information == Some(true),
            unnecessary_tag: diagnostics
                .tag_support
                .is_some_and(|it| it.value_set.contains(&DiagnosticTag::UNNECESSARY)),
            action_literals: actions.code_action_literal_support.is_some(),
            action_resolve: actions.data_support == Some(true) && resolved.iter().any(|property| property == "edit"),
            pull_settings: workspace.configuration == Some(true),
            watch_settings: workspace.did_change_configuration.and_then(|it| it.dynamic_registration) == Some(true),
            watch_files: workspace.did_change_watched_files.and_then(|it| it.dynamic_registration) == Some(true),
            progress: client.window.and_then(|window| window.work_done_progress) == Some(true),
            apply_edit: workspace.apply_edit == Some(true),
            versioned_edits: workspace.workspace_edit.and_then(|edit| edit.document_changes) == Some(true),
        }
    }

    pub fn offer(self) -> ServerCapabilities {
        let actions = CodeActionOptions {
            code_action_kinds: Some(vec![
                CodeActionKind::QUICKFIX,
                CodeActionKind::REFACTOR_REWRITE,
                extract::KIND,
                super::slice_list::KIND,
            ]),
            resolve_provider: Some(true),
            ..Default::default()
        };
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        ServerCapabilities {
            position_encoding: Some(match self.encoding {
                Encoding::Utf8 => PositionEncodingKind::UTF8,
                Encoding::Utf16 => PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(sync.into()),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                    supported: Some(true),
                    change_notifications: Some(OneOf::Left(true)),
                }),
                file_operations: None,
            }),
            document_formatting_provider: Some(OneOf::Left(true)),
            document_range_formatting_provider: Some(OneOf::Left(true)),
            completion_provider: Some(super::completion::options()),
            semantic_tokens_provider: Some(super::semantic_tokens::options()),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            diagnostic_provider: self.pull_diagnostics.then(super::pull::options),
            signature_help_provider: Some(super::completion::signature_options()),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            call_hierarchy_provider: Some(true.into()),
            references_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(true) }),
            code_action_provider: Some(if self.action_literals { actions.into() } else { self.apply_edit.into() }),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: commands::ALL.iter().chain(&super::inspect::COMMANDS).map(|&name| name.to_owned()).collect(),
                ..Default::default()
            }),
            ..Default::default()
        }
    }
}
