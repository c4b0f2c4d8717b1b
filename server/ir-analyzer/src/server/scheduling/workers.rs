//! Runs the work of requests on a few threads. Cancelling a request drops its future, and that stops its work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::channel::oneshot::channel;
use serde::Serialize;
use tower_lsp::jsonrpc::Result;

use super::pool::{Pool, Queue};
use crate::server::protocol::errors;
use crate::transport::Json;

static WORKERS: Pool = Pool::new(4);
static LOG_READERS: Pool = Pool::new(4);

/// Set once nobody waits for the result. Long work looks at it now and then, and may then return anything.
pub type Cancel = Arc<AtomicBool>;

/// Runs `work` on a worker thread, unless the request is cancelled first. If it panics, only the request fails.
pub async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    compute_cancellable(|_| work()).await
}

/// What `work` returns, which a worker thread computes and writes as JSON.
pub async fn answer<T: Serialize>(work: impl FnOnce() -> T + Send + 'static) -> Result<Json> {
    answer_cancellable(|_| work()).await
}

pub async fn compute_cancellable<T: Send + 'static>(work: impl FnOnce(&Cancel) -> T + Send + 'static) -> Result<T> {
    run_on(&WORKERS, work).await
}

pub async fn answer_cancellable<T: Serialize>(work: impl FnOnce(&Cancel) -> T + Send + 'static) -> Result<Json> {
    compute_cancellable(|cancel| {
        let result = work(cancel);
        if cancel.load(Ordering::Relaxed) { Json::null() } else { Json::of(&result) }
    })
    .await
}

/// Work on a whole log may take minutes, so it has threads of its own.
pub async fn compute_for_log<T: Send + 'static>(work: impl FnOnce(&Cancel) -> T + Send + 'static) -> Result<T> {
    run_on(&LOG_READERS, work).await
}

/// Waits until the work that is waiting now has started.
pub async fn caught_up() {
    if WORKERS.has_waiting_jobs() {
        let _ = compute(|| ()).await;
    }
}

async fn run_on<T: Send + 'static>(pool: &'static Pool, work: impl FnOnce(&Cancel) -> T + Send + 'static) -> Result<T> {
    let (awaited, (sender, result)) = (Awaited { pool, queue: Queue::unique(), cancel: Cancel::default() }, channel());
    let cancel = awaited.cancel.clone();
    pool.push(awaited.queue, move || _ = sender.send(work(&cancel)));
    result.await.map_err(|_| errors::bug())
}

/// Lives as long as the request waits for its work.
struct Awaited {
    pool: &'static Pool,
    queue: Queue,
    cancel: Cancel,
}

impl Drop for Awaited {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        self.pool.withdraw(self.queue);
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn cancelling_flags_running_work_and_drops_waiting_work() {
        static POOL: Pool = Pool::new(1);
        let ((release, gate), (sender, seen)) = (std::sync::mpsc::channel::<()>(), std::sync::mpsc::channel());
        let mut running = Box::pin(run_on(&POOL, move |cancel| {
            for () in gate {
                sender.send(cancel.load(Ordering::Relaxed)).unwrap();
            }
        }));
        let is_flagged = move || release.send(()).map(|()| seen.recv().unwrap()).unwrap();
        assert!(running.as_mut().now_or_never().is_none());

        let version = Arc::new(());
        let held = version.clone();
        assert!(run_on(&POOL, move |_| drop(held)).now_or_never().is_none());
        assert_eq!(Arc::strong_count(&version), 1);

        assert!(!is_flagged());
        drop(running);
        assert!(is_flagged());
    }

    #[tokio::test]
    async fn panic_fails_only_its_request() {
        static POOL: Pool = Pool::new(1);
        assert_eq!(run_on::<()>(&POOL, |_| panic!("faulty work")).await, Err(errors::bug()));
        assert_eq!(run_on(&POOL, |_| 7).await, Ok(7));
    }
}
