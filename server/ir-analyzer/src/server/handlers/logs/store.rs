//! Keeps the indexes of the last few logs, and brings one up to date before it is asked.
//!
//! Questions share an index, and reading on takes it alone. Both wait for it without a thread, so they can be cancelled.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ir_analyzer_ir::Language;
use parking_lot::Mutex;
use tokio::sync::{OwnedRwLockReadGuard, RwLock};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::Url;

use super::as_response;
use super::index::Index;
use super::origin::Origin;
use crate::language::LanguageId;
use crate::server::Server;
use crate::server::protocol::cancellable::CancellableWork;
use crate::server::protocol::errors::bug;
use crate::server::protocol::positions::Encoding;
use crate::server::protocol::uri::file_name;
use crate::server::scheduling::workers::{Cancel, compute_for_log};
use crate::server::scheduling::workspace::Workspace;

const MAX_KEPT_LOGS: usize = 3;

type Slot = Arc<RwLock<Option<Index>>>;

/// The one that was last used comes last.
#[derive(Default)]
pub struct LogStore(Mutex<Vec<(Url, Slot)>>);

/// What reading one log needs of the server.
struct Reader {
    uri: Url,
    origin: Origin,
    languages: Vec<&'static dyn Language>,
    encoding: Encoding,
    workspace: Arc<Workspace>,
    /// `None` if the client shows no progress.
    progress: Option<Arc<CancellableWork>>,
}

impl LogStore {
    pub(super) async fn current(
        &self,
        server: &Server,
        uri: Url,
        is_unsaved: bool,
    ) -> Result<OwnedRwLockReadGuard<Option<Index>, Index>> {
        let origin = Origin::of(server, &uri, is_unsaved)?;
        let looked_at = origin.clone();
        let stamp = compute_for_log(move |_| looked_at.stamp()).await?.map_err(as_response)?;
        let slot = self.slot(&uri);
        let mut kept = slot.clone().read_owned().await;
        if !kept.as_ref().is_some_and(|index| index.is_current(stamp)) {
            drop(kept);
            let reader = Reader {
                uri,
                origin,
                languages: LanguageId::in_logs(server.language),
                encoding: server.support().encoding,
                workspace: server.workspace.clone(),
                progress: server.support().progress.then(|| server.cancellable_work.clone()),
            };
            let mut outdated = slot.write_owned().await;
            let read =
                compute_for_log(move |cancel| reader.update(&mut outdated, cancel).map(|()| outdated.downgrade()));
            kept = read.await?.map_err(as_response)?;
        }
        OwnedRwLockReadGuard::try_map(kept, Option::as_ref).map_err(|_| bug())
    }

    fn slot(&self, uri: &Url) -> Slot {
        let mut slots = self.0.lock();
        let known = slots.iter().position(|(other, _)| other == uri).map(|place| slots.remove(place).1);
        let slot = known.unwrap_or_default();
        slots.push((uri.clone(), slot.clone()));
        if slots.len() > MAX_KEPT_LOGS {
            slots.remove(0);
        }
        slot
    }
}

impl Reader {
    /// What was read before a failure is kept, so that the next request goes on from there. A panic leaves nothing.
    fn update(&self, kept: &mut Option<Index>, cancel: &Cancel) -> anyhow::Result<()> {
        let contents = self.origin.open()?;
        // Another request may have read it while this one waited.
        if kept.as_ref().is_some_and(|index| index.is_current(contents.stamp)) {
            return Ok(());
        }
        let mut index = match kept.take().filter(|index| index.can_read_on(&contents)) {
            Some(index) => index.with_contents(contents),
            None => {
                let registry = self.workspace.registry_of_log(&self.uri, contents.head().into_owned());
                Index::unread(contents, &self.languages, registry, self.encoding)?
            }
        };
        let (title, length) = (format!("Reading {}", file_name(&self.uri)), index.contents.length);
        let mut meter = self.progress.as_ref().map(|work| work.meter(&title, cancel.clone()));
        let outcome = index.read(&mut |done| {
            meter.iter_mut().for_each(|meter| meter.report(done, length));
            if cancel.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        *kept = Some(index);
        Ok(outcome?)
    }
}
