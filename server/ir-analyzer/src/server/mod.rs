//! The language server: its start-up, and the list of the messages that it handles.
//!
//! A handler takes its file's revision before its first `.await`, so it sees exactly the edits sent before it. It then
//! waits for the parse, or for dataflow if it needs that, and computes its answer on a worker thread.

mod actions;
mod capabilities;
mod commands;
mod completion;
mod elided;
mod extract;
mod file;
mod formatting;
mod graphs;
mod inlay_hints;
mod inspect;
mod lane;
mod lenses;
mod names;
mod navigation;
mod notices;
mod opt;
mod pace;
mod positions;
mod publisher;
mod pull;
mod ranges;
mod scratch;
mod semantic_tokens;
mod slice_list;
mod workspace;

use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer, LspService};

use crate::transport::{self, InputStyle, Output};
use crate::{STACK_BYTES, log};
use capabilities::Support;
use file::{OpenFile, Revision};
use publisher::Publisher;
use workspace::Workspace;

#[derive(clap::Args)]
#[command(next_help_heading = "Server options")]
pub struct Options {
    /// Use standard input and output, which is also the default
    #[arg(long)]
    stdio: bool,
    /// How much to write to standard error
    #[arg(long, value_enum, default_value_t = log::Level::Info)]
    log: log::Level,
    /// Indent the JSON that is sent
    #[arg(long)]
    pretty: bool,
    /// How the input is cut into messages
    #[arg(long, value_enum, default_value_t = InputStyle::Standard)]
    input_style: InputStyle,
    /// Short for --input-style=delimited --pretty --log=verbose
    #[arg(long)]
    lit_test: bool,
}

pub fn run(options: &Options, is_trusted: bool) -> anyhow::Result<ExitCode> {
    log::start(if options.lit_test { log::Level::Verbose } else { options.log });
    log::info(format_args!("ir-analyzer {}", env!("CARGO_PKG_VERSION")));
    // The runtime's thread only wakes handlers. Parsing, dataflow and answers run on its blocking pool.
    let runtime = tokio::runtime::Builder::new_current_thread().thread_stack_size(STACK_BYTES).build()?;
    let handle = runtime.handle().clone();
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    let _context = handle.enter();
    let (output, writer) = Output::start(options.pretty || options.lit_test);
    let (service, socket) = LspService::new(|client| Server {
        workspace: Arc::new(Workspace::new(client.clone(), output.clone(), is_trusted)),
        client,
        output: output.clone(),
        support: OnceLock::new(),
    });
    let style = if options.lit_test { InputStyle::Delimited } else { options.input_style };
    let has_shut_down = transport::serve(service, socket, style, &output);
    output.finish(writer)?;
    Ok(if has_shut_down? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Server {
    client: Client,
    output: Output,
    support: OnceLock<Support>,
    workspace: Arc<Workspace>,
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.workspace.initialize(&params);
        let support = self.support.get_or_init(|| Support::of(params.capabilities));
        let info = ServerInfo { name: "ir-analyzer".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities: support.offer(), server_info: Some(info) })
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
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.close(&uri);
        let publisher =
            Publisher::new(uri.clone(), self.support(), self.output.clone()).refreshing(self.client.clone());
        let progress = self.support().progress.then(|| self.workspace.progress(&uri));
        let file = OpenFile::open(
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
        opt::check_on_save(self, &params.text_document.uri);
        self.workspace.refresh(params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.close(&params.text_document.uri);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        navigation::hover(self, params.text_document_position_params).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        completion::complete(self, params.text_document_position).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        semantic_tokens::full(self, params.text_document.uri, None).await
    }

    async fn semantic_tokens_full_delta(
        &self,
        params: SemanticTokensDeltaParams,
    ) -> Result<Option<SemanticTokensFullDeltaResult>> {
        semantic_tokens::full(self, params.text_document.uri, Some(params.previous_result_id)).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        semantic_tokens::range(self, params).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        ranges::folding(self, params.text_document.uri).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        ranges::selection(self, params).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        inlay_hints::list(self, params).await
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        pull::diagnostics(self, params.text_document.uri).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        completion::signature_help(self, params.text_document_position_params).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        navigation::definition(self, params.text_document_position_params).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        names::highlights(self, params.text_document_position_params).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        names::prepare_rename(self, params).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        names::rename(self, params).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        names::workspace_symbols(self, params.query).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        names::prepare_calls(self, params.text_document_position_params).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        names::incoming(self, params.item).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        names::outgoing(self, params.item).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        navigation::references(self, params).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        navigation::outline(self, params.text_document.uri).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        lenses::list(self, params.text_document.uri).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        formatting::format(self, params.text_document.uri, None).await
    }

    async fn range_formatting(&self, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        formatting::format(self, params.text_document.uri, Some(params.range)).await
    }

    async fn code_lens_resolve(&self, lens: CodeLens) -> Result<CodeLens> {
        inspect::resolve_lens(self, lens).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        inspect::locations::links(self, params.text_document.uri).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        actions::list(self, params).await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        actions::resolve(self, action).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(self, params).await
    }
}

impl Server {
    fn support(&self) -> Support {
        self.support.get().copied().unwrap_or_default()
    }

    fn file(&self, uri: &Url) -> Option<Arc<OpenFile>> {
        self.workspace.files.get(uri).map(|file| file.clone())
    }

    /// The newest revision of the file, if it is open, and the offset of the position in it.
    fn locate(&self, uri: &Url, position: Position) -> Option<(Arc<Revision>, u32)> {
        let file = self.file(uri)?;
        file.look_at(position);
        let revision = file.revision();
        let offset = revision.positions().offset(position);
        Some((revision, offset))
    }

    fn close(&self, uri: &Url) {
        if let Some((_, file)) = self.workspace.files.remove(uri) {
            file.close();
        }
    }
}

/// Runs `work` on a worker thread. If it panics, only the request fails.
async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::internal_error())
}

/// Answers the running request with what `work` returns, which a worker thread computes and writes as JSON.
async fn answer<T: Serialize, R>(work: impl FnOnce() -> T + Send + 'static) -> Result<Option<R>> {
    let json = compute(|| serde_json::value::to_raw_value(&work())).await?;
    transport::reply_with(json.map_err(|_| Error::internal_error())?);
    Ok(None)
}

fn parameters<T: DeserializeOwned>(json: Value) -> Result<T> {
    serde_json::from_value(json).map_err(|error| Error::invalid_params(error.to_string()))
}
