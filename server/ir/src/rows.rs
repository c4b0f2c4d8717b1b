//! What a parser makes of text: rows, in chunks.
//!
//! Invariant: a chunk depends only on its own text, on a stated stretch after it, and on the open operations that its
//! [`StackEffect`] records. Its spans count from its first byte, so an edit above it changes nothing in it. Names are not
//! resolved here: that would tie one chunk to another.
//!
//! A region is a hole. The row of an operation ends at `{`, and another row goes on from the matching `}`.

use cranelift_entity::packed_option::PackedOption;
use ir_analyzer_syntax::{AliasTarget, Attr, Binding, Mention, MentionKind, Part, Span, SyntaxError};

use crate::mismatch::Mismatch;
use crate::shape::Shape;
use crate::stack::{Resume, StackEffect};

#[derive(Debug)]
pub struct Chunk {
    /// It ends with its last token. The space and comments after that belong to the next chunk.
    pub(crate) length: u32,
    /// How many bytes from its start the parser looked at.
    pub(crate) reach: u32,
    pub(crate) rows: Box<[Row]>,
    pub(crate) mentions: Box<[Mention]>,
    /// Those that every parse keeps. None overlaps another.
    pub(crate) parts: Box<[Part]>,
    /// Each with the index of its row.
    pub(crate) faults: Box<[(u32, Fault)]>,
    pub(crate) effect: StackEffect,
    pub(crate) concerns_sections: bool,
    pub(crate) census: Census,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub error: SyntaxError,
    /// Set if it may be no error, but another version's spelling. That depends on the rest of the file, so the linker decides.
    pub mismatch: Option<Mismatch>,
}

/// Roughly how much some rows add to a body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub operations: u32,
    pub values: u32,
    pub uses: u32,
}

impl Census {
    pub(crate) fn of(rows: &[Row], mentions: &[Mention]) -> Census {
        /// A group may claim billions of results.
        const MAX_GROUP: u32 = 16;
        let operations = rows.iter().filter(|row| matches!(row.kind, RowKind::Operation { .. })).count() as u32;
        let mut census = Census { operations, values: 0, uses: 0 };
        for mention in mentions {
            match mention.kind {
                MentionKind::Result { count } => census.values += count.min(MAX_GROUP),
                MentionKind::Operand { .. } => census.uses += 1,
                MentionKind::Literal { .. } => census.add(Census { operations: 1, values: 1, uses: 1 }),
                MentionKind::Argument(binding) => {
                    census.values += 1;
                    census.uses += u32::from(binding != Binding::Certain);
                }
                _ => {}
            }
        }
        census
    }

    pub(crate) fn add(&mut self, more: Census) {
        self.operations += more.operations;
        self.values += more.values;
        self.uses += more.uses;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub kind: RowKind,
    pub span: Span,
    /// Its column, if it starts a line.
    pub indent: Option<u16>,
    /// Where its run of the chunk's mentions ends.
    pub mentions_end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// An operation, up to its end or its first `{`. The name's span counts from the row's start.
    Operation {
        segment: Segment,
        name: Span,
    },
    /// From a `}` to the operation's end or its next `{`.
    Continuation {
        segment: Segment,
        resume: Resume,
    },
    /// Closes a region that lacks its `}`.
    Abandon,
    /// The shape holds the types of the arguments.
    Label(Shape),
    Alias(AliasTarget),
    SplitMarker,
    DumpHeader {
        has_failed: bool,
    },
    StrayBrace,
    /// Stands for the contents of a region that the printer left out.
    SkippedRegion,
    /// Diagnostics, a traceback or the like.
    ToolOutput,
    /// Stands before a program that a printer starts after other statements. In a log, the dump before it ends here.
    LaterProgram,
    /// Resources of which some are small. The dictionary has the bytes of those.
    Resources(Attr),
    /// A node that is indexed by its first mention, and parsed when someone asks. No fact rests on what it holds.
    Metadata,
    /// Other resources, or text that is no statement.
    Other,
}

/// What one row holds of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub shape: Shape,
    pub location: PackedOption<Attr>,
    pub opens_region: bool,
}

impl RowKind {
    pub fn ends_section(self) -> bool {
        matches!(self, RowKind::SplitMarker | RowKind::DumpHeader { .. })
    }

    pub(crate) fn concerns_sections(self) -> bool {
        self.ends_section() || matches!(self, RowKind::Alias(_) | RowKind::Resources(_) | RowKind::LaterProgram)
    }

    pub fn segment(self) -> Option<Segment> {
        match self {
            RowKind::Operation { segment, .. } | RowKind::Continuation { segment, .. } => Some(segment),
            _ => None,
        }
    }

    pub fn opens_region(self) -> bool {
        self.segment().is_some_and(|segment| segment.opens_region)
    }

    /// With or without a `}`.
    pub fn closes_region(self) -> bool {
        self.is_continuation() || self == RowKind::Abandon
    }

    pub fn is_continuation(self) -> bool {
        matches!(self, RowKind::Continuation { .. })
    }
}
