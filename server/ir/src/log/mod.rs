//! The seam to the logs that compilers write between their passes.
//!
//! A log may be gigabytes long, so a language reads its dumps by their layout here, which is far quicker than parsing.
//! Invariant: a text that a [`LogFormat`] is given ends its lines with `\n`, and has no prefixes or colour codes.

mod distinct;
mod header;
pub mod prefixes;

use std::borrow::Cow;

use ir_analyzer_dialects::Traits;
use ir_analyzer_syntax::Span;

pub use distinct::{DistinctDump, DistinctDumps};
pub use header::{Header, Omission, Pass, Subject, When};

pub trait LogFormat: Send + Sync {
    /// The header on `line`, and where it starts. What stands before that is a logger's prefix.
    fn header(&self, line: &str) -> Option<(usize, Header)>;

    /// `text` is all that lies between `header` and the next one. `traits` knows the operations of the catalog.
    fn layout<'t>(&self, header: &Header, text: &'t str, traits: &mut dyn FnMut(&str) -> Option<Traits>) -> Layout<'t>;

    /// Adds the pieces that lie `within` the text of a symbol or of an alias's value, in order.
    fn pieces(&self, text: &str, within: Span, found: &mut Vec<Piece>);

    /// The names of attributes and types in `code` that may go unwritten where they stand, though an alias would have them.
    fn qualifiers(&self, _code: &str) -> Vec<Span> {
        Vec::new()
    }

    /// The name of the operation that starts on `line`, for counting.
    fn operation_name<'t>(&self, line: &'t str) -> Option<&'t str>;

    fn habits(&self) -> Habits;
}

/// How a language's compilers differ from others in what they print.
#[derive(Clone, Copy)]
pub struct Habits {
    /// Sibling regions of a function use one name for different values.
    pub reuses_names: bool,
    /// A pass that runs other passes has a dump of its own, beside theirs.
    pub dumps_outer_passes: bool,
    /// A pass on a function may add declarations, attributes or metadata to the module around it, or delete functions.
    pub passes_reach_outside: bool,
}

/// What one dump holds.
#[derive(Default)]
pub struct Layout<'t> {
    /// Each comes after the one that holds it.
    pub symbols: Vec<DumpedSymbol<'t>>,
    /// The name and the value of each alias.
    pub aliases: Vec<(Span, Span)>,
    /// Where the IR ends. What follows is other output.
    pub end: usize,
}

pub struct DumpedSymbol<'t> {
    pub operation: &'t str,
    /// With its `@`. `None` if it has none, or if the dump does not tell which function it is a part of.
    pub name: Option<Cow<'t, str>>,
    /// Text that tells namesakes apart, such as the type.
    pub detail: &'t str,
    pub kind: SymbolKind,
    pub extent: Extent,
    pub form: PrintedForm,
    pub span: Span,
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A module that nothing can hold. Its names are all different.
    Program,
    /// A module that is the outermost, unless a dump shows it inside another operation.
    Module,
    /// Any other holder of symbols.
    Container,
    Function,
    Global,
}

/// How much of a symbol a dump shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Some of its blocks, as after a pass on a loop.
    Part,
    /// It is cut off, or other output lies in it.
    Damaged,
    /// The header alone names it.
    Omitted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PrintedForm {
    #[default]
    Custom,
    /// The same code reads otherwise than in its custom form.
    Generic,
    /// Not the language's IR: machine IR, or a patch.
    Text,
}

/// Text that a printer may vary from dump to dump while the code stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub span: Span,
    pub kind: PieceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// The name of a value or a block, without its sigil. Names with different sigils are unrelated.
    Local {
        sigil: u8,
        is_definition: bool,
    },
    /// The number of something that is defined outside the function, without its sigil.
    Reference {
        sigil: u8,
    },
    /// What may be the name of an alias.
    Alias,
    /// The aliases in it follow as pieces of their own. `inside` leaves out what only frames it.
    Location {
        inside: Span,
    },
    /// A location that is known only by a number, which another dump gives to another.
    NumberedLocation,
    Comment,
    /// A prefix of an operation's name that is printed in some places only.
    OptionalPrefix,
}

impl SymbolKind {
    pub fn holds_symbols(self) -> bool {
        matches!(self, SymbolKind::Program | SymbolKind::Module | SymbolKind::Container)
    }
}

/// The lines of `text` without their `\n`, each with its start.
pub fn lines_with_starts(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let unfinished = (!text.ends_with('\n') && !text.is_empty()).then_some(text.len());
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain(unfinished);
    ends.scan(0, |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, &text[start..end]))
    })
}
