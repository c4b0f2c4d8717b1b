//! Finds an operation's description by name.

use std::sync::Arc;

use crate::OpDef;

#[derive(Debug, Default)]
pub struct Registry {}

impl Registry {
    /// The dialects that need no set-up.
    pub fn builtin() -> Arc<Registry> {
        Arc::default()
    }

    pub fn operation(&self, _name: &str) -> Option<Arc<OpDef>> {
        None
    }

    /// The full names of the operations of `dialect`. Empty if it is unknown.
    pub fn operation_names(&self, _dialect: &str) -> Vec<&str> {
        Vec::new()
    }

    /// Whether `dialect` is described in full, so that a name it lacks may be a misspelling.
    pub fn is_complete(&self, _dialect: &str) -> bool {
        false
    }
}
