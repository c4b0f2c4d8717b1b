//! A table with one entry for each body. Versions share its pages, so an edit costs nothing for the bodies that it spares.

use std::ops::Index;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use ir_analyzer_ir::BodyId;

const PAGE: usize = 64;

pub struct PerBody<T> {
    pages: Vec<Arc<Vec<Arc<T>>>>,
}

impl<T> PerBody<T> {
    /// The bodies whose entry is not the very one that `other` has, in order.
    pub fn changed_since<'a>(&'a self, other: &'a PerBody<T>) -> impl Iterator<Item = BodyId> + 'a {
        self.pages.iter().enumerate().flat_map(move |(number, page)| {
            let old = other.pages.get(number);
            let count = if old.is_some_and(|old| Arc::ptr_eq(old, page)) { 0 } else { page.len() };
            let is_kept =
                move |at: usize| old.and_then(|old| old.get(at)).is_some_and(|old| Arc::ptr_eq(old, &page[at]));
            (0..count).filter(move |&at| !is_kept(at)).map(move |at| BodyId::new(number * PAGE + at))
        })
    }

    pub(crate) fn set(&mut self, id: BodyId, entry: Arc<T>) {
        if !Arc::ptr_eq(&self[id], &entry) {
            Arc::make_mut(&mut self.pages[id.index() / PAGE])[id.index() % PAGE] = entry;
        }
    }
}

impl<T> Index<BodyId> for PerBody<T> {
    type Output = Arc<T>;

    #[inline]
    fn index(&self, id: BodyId) -> &Arc<T> {
        &self.pages[id.index() / PAGE][id.index() % PAGE]
    }
}

impl<T> FromIterator<Arc<T>> for PerBody<T> {
    fn from_iter<I: IntoIterator<Item = Arc<T>>>(entries: I) -> PerBody<T> {
        let mut entries = entries.into_iter().fuse();
        let pages = std::iter::repeat_with(|| Arc::new(entries.by_ref().take(PAGE).collect::<Vec<_>>()));
        PerBody { pages: pages.take_while(|page| !page.is_empty()).collect() }
    }
}

impl<T> Clone for PerBody<T> {
    fn clone(&self) -> PerBody<T> {
        PerBody { pages: self.pages.clone() }
    }
}

impl<T> Default for PerBody<T> {
    fn default() -> PerBody<T> {
        PerBody { pages: Vec::new() }
    }
}
