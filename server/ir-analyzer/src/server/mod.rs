//! The language server: its state, and what all handlers share.

mod handlers;
mod protocol;
mod scheduling;
mod start;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Position, Url};

use crate::language::LanguageId;
use crate::transport::Output;
use handlers::logs::LogStore;
use handlers::views::Views;
use protocol::cancellable::CancellableWork;
use protocol::capabilities::Support;
use scheduling::file::OpenFile;
use scheduling::revision::{Revision, TextId};
use scheduling::workers::{answer, answer_cancellable, compute, compute_cancellable};
use scheduling::workspace::Workspace;
pub use start::{ServerOptions, run};

struct Server {
    client: Client,
    output: Output,
    support: OnceLock<Support>,
    /// What `--language` says.
    language: Option<LanguageId>,
    workspace: Arc<Workspace>,
    logs: LogStore,
    cancellable_work: Arc<CancellableWork>,
}

impl Server {
    fn support(&self) -> Support {
        self.support.get().copied().unwrap_or_default()
    }

    fn file(&self, uri: &Url) -> Option<Arc<OpenFile>> {
        self.workspace.files.get(uri).map(|file| file.clone())
    }

    /// For a file that is not open, its name decides.
    fn language_of(&self, uri: &Url) -> LanguageId {
        self.file(uri).map_or_else(|| LanguageId::of_file(Path::new(uri.path()), ""), |file| file.language())
    }

    fn revision(&self, uri: &Url) -> Option<Arc<Revision>> {
        self.file(uri).map(|file| file.revision())
    }

    /// The newest revision of the file, if it is open, and what earlier requests have left for later ones.
    fn views(&self, uri: &Url) -> Option<(Arc<Revision>, Arc<Views>)> {
        self.file(uri).map(|file| (file.revision(), file.views.clone()))
    }

    /// Fails if the file no longer has the text that an action or a lens was made for.
    fn unchanged(&self, uri: &Url, id: TextId) -> Result<Arc<Revision>> {
        self.revision(uri).filter(|revision| revision.text_id == id).ok_or_else(Error::content_modified)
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
            file.background.publisher.close();
        }
    }
}
