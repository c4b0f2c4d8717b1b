//! Runs jobs one after another, on a pooled thread that it holds only while it has work.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::Mutex;

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

/// `S` is what each job leaves for the next. A job that panics fails alone, and the next starts from the default.
#[derive(Default)]
pub struct Lane<S> {
    queue: Arc<Mutex<Queue<S>>>,
}

struct Queue<S> {
    jobs: VecDeque<Job<S>>,
    /// `None` while a thread has it.
    state: Option<S>,
}

impl<S: Default> Default for Queue<S> {
    fn default() -> Queue<S> {
        Queue { jobs: VecDeque::new(), state: Some(S::default()) }
    }
}

impl<S: Default + Send + 'static> Lane<S> {
    pub fn push(&self, job: impl FnOnce(&mut S) + Send + 'static) {
        let idle_state = {
            let mut queue = self.queue.lock();
            queue.jobs.push_back(Box::new(job));
            queue.state.take()
        };
        if let Some(state) = idle_state {
            let queue = self.queue.clone();
            tokio::task::spawn_blocking(move || drain(&queue, state));
        }
    }
}

fn drain<S: Default>(queue: &Mutex<Queue<S>>, mut state: S) {
    loop {
        let mut waiting = queue.lock();
        let Some(job) = waiting.jobs.pop_front() else {
            waiting.state = Some(state);
            return;
        };
        drop(waiting);
        if catch_unwind(AssertUnwindSafe(|| job(&mut state))).is_err() {
            state = S::default();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn jobs_keep_their_order_and_outlive_a_panic() {
        let (lane, (sender, seen)) = (Lane::<Vec<u32>>::default(), tokio::sync::oneshot::channel());
        lane.push(|state| state.push(99));
        lane.push(|_| panic!("a faulty job"));
        (0..50).for_each(|number| lane.push(move |state| state.push(number)));
        lane.push(|state| sender.send(state.clone()).unwrap());
        assert_eq!(seen.await.unwrap(), Vec::from_iter(0..50));
    }
}
