//! What a language knows about making a file of its own from some symbols of a dump.
//!
//! The caller writes a *draft*, parses it, and asks for a declaration of each symbol that it lacks, until none is left.

use std::collections::BTreeSet;

use ir_analyzer_syntax::Span;

use crate::log::Pass;
use crate::{BodyRef, Document, Operation};

/// An operation in the document of one dump.
pub type Dumped<'a> = (BodyRef<'a>, Operation);

/// Sentences for the reader, on what was left out or guessed.
pub type Notes = BTreeSet<String>;

pub trait Standalone {
    /// How a symbol is to be written that the file is about. The error is a clause for the user.
    fn detached(&self, _subject: Detaching, _notes: &mut Notes) -> Result<Copied, String> {
        Ok(Copied::AsWritten)
    }

    /// How a symbol is to be written that is only named, by `user` among others. `None` if it cannot be the one that is meant.
    fn declaration(&self, _symbol: Dumped, _user: Option<Dumped>, _is_of_same_dump: bool) -> Option<Copied> {
        None
    }

    /// A declaration that fits the `uses` of one name in the draft.
    fn inferred_declaration(&self, _draft: &Document, _uses: &[Span]) -> Option<String> {
        None
    }

    /// The text before and after `symbol` that it needs to be valid, if the log does not show what holds it. The outermost is first.
    fn made_up_holders(&self, _symbol: Dumped) -> Vec<MadeUpHolder> {
        Vec::new()
    }

    /// `text`, which is copied from the dump on `line`, without the numbers of identities that another dump may give too.
    fn with_own_identities(&self, text: String, _line: usize) -> String {
        text
    }

    /// The draft with what else a file needs. It may come from the dump itself, or from `modules`, the nearest first.
    fn completed(&self, draft: &Document, _own: &Document, _modules: &[&Document], _notes: &mut Notes) -> String {
        draft.text().to_string()
    }

    /// The program and the arguments that run `pass` on a file with `code`, whose name follows them. `nesting` has the name of
    /// the operation that the pass ran on, after those around it.
    fn command(&self, _pass: &Pass, _nesting: &[&str], _code: &str, _notes: &mut Notes) -> Option<Vec<String>> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Detaching<'a> {
    pub symbol: Dumped<'a>,
    /// With its `@`. The dump of a loop has it in its header at most.
    pub name: Option<&'a str>,
    /// The same symbol in other dumps: the nearest that has all of it, and the nearest that has its module.
    pub elsewhere: &'a [Dumped<'a>],
}

pub enum Copied {
    /// With the aliases that it names.
    AsWritten,
    /// It may name the aliases of the dump that the file is about, but no others.
    Rewritten(String),
}

pub struct MadeUpHolder {
    pub operation: &'static str,
    pub header: String,
    pub trailer: &'static str,
}
