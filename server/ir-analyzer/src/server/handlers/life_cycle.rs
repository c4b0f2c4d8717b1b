//! Starting and stopping, and the notifications about files and settings.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::{offer, opt};
use crate::language::LanguageId;
use crate::server::protocol::capabilities::Support;
use crate::server::protocol::refresh::Refresher;
use crate::server::scheduling::file::OpenFile;
use crate::server::scheduling::publisher::Publisher;
use crate::server::{Server, start};
use crate::transport::Greeted;

impl Greeted for Server {
    fn greet(&self, params: &Value) {
        // tower-lsp refuses a second `initialize`.
        if self.support.set(Support::of(&params["capabilities"])).is_err() {
            return;
        }
        if let Some(process) = params["processId"].as_u64().and_then(|id| id.try_into().ok()) {
            start::exit_with_editor(process);
        }
        self.workspace.initialize(params);
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
        let info = ServerInfo { name: "ir-analyzer".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities: offer::capabilities(self.support()), server_info: Some(info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.workspace.start(self.support());
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.workspace.change_settings(params.settings, self.support());
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.workspace.change_folders(&params.event, self.support());
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.workspace.reload();
    }

    async fn shutdown(&self) -> Result<()> {
        self.workspace.shut_down();
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, language_id } = params.text_document;
        // Many set-ups call whatever they send us `mlir`, so only `llvm` says more than the file does.
        let declared = (language_id == LanguageId::Llvm.language().id()).then_some(LanguageId::Llvm);
        let language = self.language.or(declared).unwrap_or_else(|| LanguageId::of_file(Path::new(uri.path()), &text));
        self.close(&uri);
        let publisher = Publisher::new(uri.clone(), self.support(), self.output.clone())
            .refreshing(Refresher::new(self.client.clone(), self.support()));
        let progress = self.support().progress.then(|| self.workspace.progress(&uri));
        let file = OpenFile::open(
            language,
            version,
            text,
            self.support().encoding,
            self.workspace.first_setup(&uri),
            publisher,
            progress,
        );
        self.workspace.files.insert(uri.clone(), Arc::new(file));
        self.workspace.refresh(uri);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        if let Some(file) = self.file(&params.text_document.uri)
            && file.edit(params.text_document.version, params.content_changes)
        {
            self.workspace.refresh(params.text_document.uri);
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        opt::on_save::check(self, &params.text_document.uri);
        self.workspace.refresh_after_save(params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.close(&params.text_document.uri);
    }
}
