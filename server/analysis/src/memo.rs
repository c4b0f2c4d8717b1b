//! One lazily computed value for each signature, shared among threads and among versions of a document.

use std::sync::OnceLock;

/// Bucket `n` holds the keys whose successor has `n + 1` bits, so it can grow without moving anything.
pub(crate) struct Memo<T> {
    buckets: [OnceLock<Box<[OnceLock<T>]>>; 33],
}

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo { buckets: std::array::from_fn(|_| OnceLock::new()) }
    }
}

impl<T> Memo<T> {
    #[inline]
    pub fn get(&self, key: u32, compute: impl FnOnce() -> T) -> &T {
        let place = key as usize + 1;
        let size = 1 << place.ilog2();
        let bucket = self.buckets[place.ilog2() as usize].get_or_init(|| (0..size).map(|_| OnceLock::new()).collect());
        bucket[place - size].get_or_init(compute)
    }
}
