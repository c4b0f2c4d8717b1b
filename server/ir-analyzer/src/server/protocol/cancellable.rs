//! Progress with a percentage, which the user may cancel.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

use super::notices::as_plain_text;

/// Work that is this quick is over before it could be read about.
const SHOW_AFTER: Duration = Duration::from_millis(200);

/// All such work that is on show.
pub struct CancellableWork {
    client: Client,
    runtime: Handle,
    next_token: AtomicU64,
    flags: Mutex<FxHashMap<ProgressToken, Arc<AtomicBool>>>,
}

/// One piece of work. It is shown until this is dropped, and its thread never waits for the client.
pub struct Meter {
    work: Arc<CancellableWork>,
    title: String,
    flag: Arc<AtomicBool>,
    start: Instant,
    percentage: Option<watch::Sender<u32>>,
}

impl CancellableWork {
    pub fn new(client: Client) -> CancellableWork {
        CancellableWork { client, runtime: Handle::current(), next_token: 0.into(), flags: Mutex::default() }
    }

    /// `flag` is set if the user cancels.
    pub fn meter(self: &Arc<Self>, title: &str, flag: Arc<AtomicBool>) -> Meter {
        Meter { work: self.clone(), title: as_plain_text(title), flag, start: Instant::now(), percentage: None }
    }

    pub fn cancel(&self, token: &ProgressToken) {
        if let Some(flag) = self.flags.lock().get(token) {
            flag.store(true, Ordering::Relaxed);
        }
    }

    async fn show(self: Arc<Self>, title: String, flag: Arc<AtomicBool>, mut percentages: watch::Receiver<u32>) {
        // Other progress has numbers for tokens.
        let token = ProgressToken::String(format!("work-{}", self.next_token.fetch_add(1, Ordering::Relaxed)));
        let creation = WorkDoneProgressCreateParams { token: token.clone() };
        self.flags.lock().insert(token.clone(), flag);
        if self.client.send_request::<WorkDoneProgressCreate>(creation).await.is_ok() {
            let report = |value| {
                let value = ProgressParamsValue::WorkDone(value);
                self.client.send_notification::<Progress>(ProgressParams { token: token.clone(), value })
            };
            let begin = WorkDoneProgressBegin { title, cancellable: Some(true), message: None, percentage: Some(0) };
            report(WorkDoneProgress::Begin(begin)).await;
            while percentages.changed().await.is_ok() {
                let done = *percentages.borrow_and_update();
                // VS Code's status bar shows only the message.
                let (message, percentage) = (Some(format!("{done}%")), Some(done));
                report(WorkDoneProgress::Report(WorkDoneProgressReport { cancellable: None, message, percentage }))
                    .await;
            }
            report(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
        }
        self.flags.lock().remove(&token);
    }
}

impl Meter {
    pub fn report(&mut self, done: u64, total: u64) {
        if self.percentage.is_none() && self.start.elapsed() < SHOW_AFTER {
            return;
        }
        let sender = self.percentage.get_or_insert_with(|| {
            let (sender, receiver) = watch::channel(0);
            self.work.runtime.spawn(self.work.clone().show(self.title.clone(), self.flag.clone(), receiver));
            sender
        });
        // A log may grow while it is read.
        let percentage = (done.saturating_mul(100) / total.max(1)).min(100) as u32;
        sender.send_if_modified(|shown| std::mem::replace(shown, percentage) != percentage);
    }
}
