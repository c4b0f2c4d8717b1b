//! The seam between the core and a language. Nothing above it lexes or prints IR by itself.

use std::borrow::Cow;
use std::sync::Arc;

use ir_analyzer_dialects::{Form, StatedRange};
use ir_analyzer_syntax::{Interner, Notation, Part};
use ropey::Rope;

use crate::grammar::Grammar;
use crate::log::LogFormat;
use crate::metadata::Metadata;
use crate::seam::{
    Aliases, BodyBuilder, Chunk, Chunks, Context, Finding, Halt, Input, Item, Job, KindData, Meaning, Row,
};
use crate::spelling::Spelling;
use crate::{Body, Change, Document, NameLength, ValueData};

/// Stands for each byte of a line's prefix in the text that the parser reads. It must be white space to the lexer.
pub const BLANKED_BYTE: u8 = 0;

pub trait Language: Send + Sync {
    /// As editors and `--language` call it.
    fn id(&self) -> &'static str;

    /// The project whose versions change the language, for messages.
    fn project(&self) -> &'static str;

    fn notation(&self) -> Notation {
        Notation::Mlir
    }

    /// Whether a text that starts with `head` is clearly in this language.
    fn recognizes(&self, _head: &str) -> bool {
        false
    }

    /// The reader that suits the way in which a file is written. Each of its `parts` has whole lines, and repeats may be left out.
    fn reader(&self, parts: &[&str]) -> Arc<dyn Reader>;

    /// The reader for every file, if the language has only one. It blanks no prefixes.
    fn fixed_reader(&self) -> Option<Arc<dyn Reader>> {
        None
    }

    /// `None` if its compilers write no logs.
    fn log_format(&self) -> Option<&dyn LogFormat> {
        None
    }

    /// What an operation means whose text gave `items`.
    fn meaning(&self, interner: &Interner, kind: &KindData, form: Form, items: &[Item]) -> Meaning {
        Meaning::by_description(interner, kind, form, items)
    }

    /// What is wrong with the names in `body` that its `section` defines. `None` leaves that to the rules of symbol tables.
    fn check_references(&self, _context: &Context, _body: &Body, _section: &Body) -> Option<Vec<Finding>> {
        None
    }

    /// The range that the `statement` of a node of metadata states, for an operation that names it as its `range_node`.
    fn range_in_node(&self, _statement: &str) -> Option<StatedRange> {
        None
    }

    /// How a message names the operations that may end a block, if the catalog's names will not do.
    fn terminators(&self) -> Option<&'static str> {
        None
    }

    /// Makes a body from its rows, by the language's rules for the scope of names. The core then verifies it.
    fn link(&self, input: LinkInput) -> BodyBuilder;

    /// Links the rows of the job alone, which are whole operations of one block. The first values of the result are `visible`, as
    /// arguments of its one block. `None` makes the core link the whole body, which is always right.
    fn link_fragment(&self, _input: LinkInput, _visible: &[ValueData]) -> Option<BodyBuilder> {
        None
    }

    fn spelling(&self) -> &dyn Spelling;

    /// Whether its tools read `expected-error` comments.
    fn announces_errors(&self) -> bool {
        true
    }

    /// `None` if the catalog's formats say how its operations are written.
    fn grammar(&self) -> Option<&dyn Grammar> {
        None
    }

    /// `None` if its locations are attributes.
    fn metadata(&self) -> Option<&dyn Metadata> {
        None
    }

    /// What the source calls a symbol, if that has a mangled name.
    fn demangle(&self, _symbol: &str, _length: NameLength) -> Option<String> {
        None
    }

    /// Whether an alias is only short for its text, and so is shown with those in it expanded.
    fn expands_aliases(&self) -> bool {
        true
    }

    /// What the text is and what to do about it, if it is in some other format. That one message stands for all its errors.
    fn other_format(&self, document: &Document) -> Option<&'static str>;
}

/// Turns the text of one version of a file into rows. It knows whatever the file as a whole says about how to read its parts.
pub trait Reader: Send + Sync {
    /// The reader for `new`, which is `old` after whole `lines` were replaced. `None` if all of it must be parsed afresh.
    fn after_edit(&self, old: &Rope, new: &Rope, lines: Change) -> Option<Arc<dyn Reader>>;

    /// Whether a logger has put a prefix before the lines of IR.
    fn has_line_prefixes(&self) -> bool;

    /// `lines` with [`BLANKED_BYTE`] in the place of each prefix.
    fn without_prefixes<'t>(&self, lines: &'t str) -> Cow<'t, str>;

    /// Hands the language's parser to [`crate::seam::read_chunks`]. An operation's [`crate::seam::Kind`] gives its meaning.
    fn parse(&self, context: &Context, input: &Input) -> Result<Vec<Chunk>, Halt>;

    /// Runs that same parser on `text`, which is exactly that of `row`, and tells where each part of it lies.
    fn record(&self, context: &Context, row: &Row, text: &str) -> Vec<Part>;
}

#[derive(Clone, Copy)]
pub struct LinkInput<'a> {
    pub context: &'a Context,
    pub chunks: &'a Chunks,
    /// Of the body's section.
    pub aliases: &'a Aliases,
    pub job: Job,
}
