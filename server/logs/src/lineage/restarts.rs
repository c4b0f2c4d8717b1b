//! Tells where a compiler may have started again on the same code, as it does for each configuration that it tunes.
//!
//! The log does not say so. Without this, the last pass of one run would be blamed for the input of the next.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::nesting::subject;
use super::{Frame, Shape};

/// So many headers in a row must be those that a symbol's first dumps had.
const TELLING_DUMPS: usize = 8;

pub(super) struct Restarts {
    /// For each dump, a hash of its pass and of what that ran on.
    headers: Vec<u64>,
    /// The dumps that first showed a symbol, by a hash of their headers and those after them.
    starts: FxHashMap<u64, usize>,
}

impl Restarts {
    pub fn new(dumps: &[Frame], items: &[Shape]) -> Restarts {
        let headers =
            dumps.iter().map(|dump| FxBuildHasher.hash_one((dump.pass.when, &dump.pass.name, subject(dump, items))));
        Restarts { headers: headers.collect(), starts: FxHashMap::default() }
    }

    pub fn note_start(&mut self, dump: usize) {
        if let Some(key) = self.key(dump) {
            self.starts.entry(key).or_insert(dump);
        }
    }

    pub fn may_restart_at(&self, dump: usize) -> bool {
        self.key(dump).and_then(|key| self.starts.get(&key)).is_some_and(|&start| start + TELLING_DUMPS <= dump)
    }

    fn key(&self, dump: usize) -> Option<u64> {
        self.headers.get(dump..dump + TELLING_DUMPS).map(|headers| FxBuildHasher.hash_one(headers))
    }
}
