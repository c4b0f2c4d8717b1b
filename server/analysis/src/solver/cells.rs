//! States that only rise, and widen where they keep rising.

use super::Lattice;

pub(super) struct Cells<S> {
    pub states: Vec<S>,
    /// Empty unless the lattice widens.
    rises: Vec<u8>,
}

impl<S: Lattice> Cells<S> {
    pub fn new(count: usize) -> Cells<S> {
        let mut cells = Cells { states: Vec::new(), rises: Vec::new() };
        cells.reserve(count);
        cells
    }

    /// Makes sure that there are at least `count`.
    pub fn reserve(&mut self, count: usize) {
        if count > self.states.len() {
            self.states.resize(count, S::default());
            self.rises.resize(if S::WIDEN_AFTER.is_some() { count } else { 0 }, 0);
        }
    }

    /// Joins at a place where paths meet. Every cycle has one, so only these need to widen.
    #[inline]
    pub fn merge(&mut self, index: usize, other: &S) -> bool {
        let state = &mut self.states[index];
        let Some(limit) = S::WIDEN_AFTER else { return state.join(other) };
        let previous = state.clone();
        if !state.join(other) {
            return false;
        }
        if self.rises[index] < limit {
            self.rises[index] += 1;
        } else {
            state.widen(&previous);
        }
        true
    }
}
