//! What the source calls a symbol whose name is mangled.

use std::sync::{Arc, Mutex, PoisonError};

use ir_analyzer_syntax::Name;
use rustc_hash::FxHashMap;

use crate::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameLength {
    /// With its parameters, and all arguments of its templates.
    Full,
    /// To fit a row of a list.
    Brief,
}

/// All versions of a document share these, since an outline wants thousands of them again after an edit.
#[derive(Default)]
pub(crate) struct BriefNames(Mutex<FxHashMap<Name, Option<Arc<str>>>>);

impl Document {
    /// `None` if the name is not mangled.
    pub fn brief_source_name(&self, symbol: Name) -> Option<Arc<str>> {
        let mut known = self.context.brief_names.0.lock().unwrap_or_else(PoisonError::into_inner);
        let demangle = || self.language().demangle(self.interner().text(symbol), NameLength::Brief).map(Arc::from);
        known.entry(symbol).or_insert_with(demangle).clone()
    }
}
