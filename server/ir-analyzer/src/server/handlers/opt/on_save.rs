//! The tool's diagnostics, each time that a file is saved.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::sync::Semaphore;
use tower_lsp::lsp_types::Url;

use crate::project::opt::{Opt, verdict};
use crate::server::Server;
use crate::server::protocol::errors::cause_first;

/// "Save all" must not start a tool for each file at once.
static RUNNING_TOOLS: Semaphore = Semaphore::const_new(2);

/// Adds the tool's diagnostics to ours. An edit or a later save stops the tool, and an edit takes them away.
pub fn check(server: &Server, uri: &Url) {
    let Some(file) = server.file(uri) else { return };
    let language = file.language();
    if file.revision().setup.settings.tool(language).is_none() {
        return;
    }
    let (version, saves) = (file.revision().text_id.version, file.saves.fetch_add(1, Ordering::Relaxed) + 1);
    let (file, workspace) = (Arc::downgrade(&file), server.workspace.clone());
    let as_saved = move || {
        let file = file.upgrade()?;
        let is_current = file.revision().text_id.version == version && file.saves.load(Ordering::Relaxed) == saves;
        is_current.then_some(file)
    };
    tokio::spawn(async move {
        let Ok(turn) = RUNNING_TOOLS.acquire().await else { return };
        let Some(revision) = as_saved().map(|file| file.revision()) else { return };
        let settings = revision.setup.settings.clone();
        let Ok(document) = revision.document().await else { return };
        tokio::task::spawn_blocking(move || {
            let found = Opt::find(&workspace.context(), &settings, language, &|| as_saved().is_none())
                .and_then(|opt| verdict(&opt, &document, &settings));
            drop(turn);
            let Some(file) = as_saved() else { return };
            let found = found.inspect_err(|why| workspace.reporter().problem(cause_first(why)));
            file.background.publisher.set_from_tool(version, document.text(), &found.unwrap_or_default());
        });
    });
}
