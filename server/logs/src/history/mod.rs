//! Follows one operation through the dumps of its function, and tells what each pass did to it.
//!
//! Invariant: a step that structure or locations do not bear out says that it is a guess.
//! Only the function is parsed, and only where its code differs from the dump before. Three versions are held at most.

mod differences;
mod leap;
mod lineage;
mod loops;
mod matching;
mod outcome;
mod version;
mod view;
mod walk;

use std::sync::atomic::AtomicBool;

use ir_analyzer_syntax::Span;

use crate::{DumpId, Error, ItemId, Log};
pub use version::Subject;

/// A longer line is cut, since a constant may hold megabytes.
const MAX_SHOWN_CHARACTERS: usize = 400;

pub struct History {
    /// How the position that was asked about stands to the operation.
    pub subject: Subject,
    /// In the order of the log, from the dump where the operation appears to the one where it is gone.
    pub steps: Vec<Step>,
}

/// The operation in one dump, and how it got there from the step before.
#[derive(Clone, Debug)]
pub struct Step {
    pub dump: DumpId,
    /// Its function in that dump, or in the last that had it.
    pub function: ItemId,
    /// In the order of the text. There are none once it is gone.
    pub counterparts: Vec<Counterpart>,
    pub event: Event,
    /// Whole phrases, such as `changed type: i32 → i64`. They hold text from the log.
    pub details: Vec<String>,
    /// The operation that the users of a merged or replaced one take in its place.
    pub replacement: Option<Counterpart>,
    /// The dump whose header names the pass. Among dumps before passes, that is an earlier one. `None` if no header does.
    pub pass: Option<DumpId>,
    /// Passes that may have done it instead, since their dumps do not show the operation.
    pub other_passes: Vec<DumpId>,
    /// `None` for [`Event::First`].
    pub evidence: Option<Evidence>,
    /// Whether a guess lies between this step and the dump that was asked about.
    pub follows_guess: bool,
}

/// Its spans are in the dump's [text](Log::text).
#[derive(Clone, Debug)]
pub struct Counterpart {
    /// Its first line, from its results on.
    pub span: Span,
    /// The operation's name.
    pub name: Span,
    /// The line and the column of that name in the log.
    pub position: [usize; 2],
    /// That of `span`, cut if it is long.
    pub text: String,
    pub is_constant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The log shows nothing earlier.
    First,
    Unchanged,
    Made,
    /// Its type, operands or attributes, or some of the operations that it had become.
    Changed,
    Moved,
    /// Other operations do its work.
    Lowered,
    Copied,
    /// With an equal operation, or by fusion.
    Merged,
    /// Its users take a value that is no counterpart.
    Replaced,
    Removed,
}

/// The strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The function's code is the same in both dumps.
    SameCode,
    /// No other operation has the location.
    Location,
    /// A name that passes keep.
    Name,
    /// Its label, operands and users agree.
    Structure,
    /// Only its place, or likeness.
    Guess,
}

impl Log {
    /// That of the operation at `offset` in the text of `dump`, or of the one that defines the value there.
    /// `None` if there is no such operation.
    pub fn history(&self, dump: DumpId, offset: u32, cancelled: &AtomicBool) -> Result<Option<History>, Error> {
        walk::Walk::new(self, cancelled).history(dump, offset)
    }
}

impl Step {
    pub fn is_guess(&self) -> bool {
        self.follows_guess || self.evidence == Some(Evidence::Guess)
    }

    /// Such as `changed type: i32 → i64; moved`.
    pub fn summary(&self) -> String {
        if self.details.is_empty() { self.event.word().to_owned() } else { self.details.join("; ") }
    }
}

impl Event {
    pub fn word(self) -> &'static str {
        match self {
            Event::First => "first",
            Event::Unchanged => "unchanged",
            Event::Made => "made",
            Event::Changed => "changed",
            Event::Moved => "moved",
            Event::Lowered => "lowered",
            Event::Copied => "copied",
            Event::Merged => "merged",
            Event::Replaced => "replaced",
            Event::Removed => "removed",
        }
    }
}

impl Evidence {
    pub fn word(self) -> &'static str {
        match self {
            Evidence::SameCode => "same-code",
            Evidence::Location => "location",
            Evidence::Name => "name",
            Evidence::Structure => "structure",
            Evidence::Guess => "guess",
        }
    }
}

fn first_line(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default().trim_ascii_end();
    match line.char_indices().nth(MAX_SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

#[cfg(test)]
mod tests;
