//! One version of one file.

use std::borrow::Cow;
use std::sync::Arc;

use ir_analyzer_dialects::Registry;
use ir_analyzer_syntax::{Interner, Span};
use ropey::Rope;

use crate::chunks::Chunks;
use crate::context::Context;
use crate::damage::Damage;
use crate::layout::{Layout, MIN_PARALLEL_BYTES};
use crate::sections::{RUN_LINE_BYTES, is_unsplit_test};
use crate::{BodyId, BodyRef, Change, Ids, Section};

pub const MAX_FILE_BYTES: usize = 2 << 30;
/// A smaller interner is not worth replacing.
const MIN_GARBAGE_BYTES: usize = 1 << 20;

/// Cheap to clone, and safe to share among threads. Parsing recurses up to the nesting limit, which needs a stack of 8 MB.
#[derive(Clone)]
pub struct Document {
    pub(crate) text: Rope,
    pub(crate) context: Arc<Context>,
    pub(crate) chunks: Arc<Chunks>,
    pub(crate) layout: Arc<Layout>,
    /// The size of the context when it held no garbage.
    fresh_bytes: usize,
    work: Work,
}

/// What it cost to make a document from the version before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub bytes_parsed: usize,
    pub bodies_linked: usize,
}

impl Document {
    /// Parses with the built-in dialects.
    pub fn parse(text: &str) -> Document {
        Document::new(text, Registry::builtin())
    }

    /// Uses all cores on a large text.
    pub fn new(text: &str, registry: Arc<Registry>) -> Document {
        let context = Context::new(registry, is_unsplit_test(text));
        let (rope, chunks) = if text.len() < MIN_PARALLEL_BYTES {
            (Rope::from_str(text), parse_within_limit(&context, text))
        } else {
            rayon::join(|| Rope::from_str(text), || parse_within_limit(&context, text))
        };
        Document::link(rope, context, chunks)
    }

    /// For a caller that already has `text` as a rope.
    pub fn with_rope(rope: Rope, text: &str, registry: Arc<Registry>) -> Document {
        let context = Context::new(registry, is_unsplit_test(text));
        let chunks = parse_within_limit(&context, text);
        Document::link(rope, context, chunks)
    }

    fn link(rope: Rope, context: Context, chunks: Chunks) -> Document {
        let (layout, context) = (Layout::link(&context, &chunks), Arc::new(context));
        let work = Work { bytes_parsed: chunks.text_length() as usize, bodies_linked: layout.bodies().len() };
        Document {
            text: rope,
            fresh_bytes: context.bytes(),
            context,
            chunks: Arc::new(chunks),
            layout: Arc::new(layout),
            work,
        }
    }

    /// The document for `text`, which is this one's text after `changes` in turn.
    pub fn update(&self, text: Rope, changes: &[Change]) -> Document {
        let Some(whole) = changes.iter().copied().reduce(Change::then) else { return self.clone() };
        let has_doubled = self.context.bytes() > 2 * self.fresh_bytes + MIN_GARBAGE_BYTES;
        let splits_otherwise = (whole.start as usize) < RUN_LINE_BYTES
            && is_unsplit_test(&head(&text, RUN_LINE_BYTES)) != self.context.is_unsplit_test;
        if has_doubled || splits_otherwise || text.len_bytes().max(self.text.len_bytes()) > MAX_FILE_BYTES {
            return Document::with_rope(text.clone(), &Cow::from(&text), self.registry().clone());
        }
        let (chunks, bytes_parsed) = self.chunks.reparse(&self.context, &text, changes);
        let damage = Damage::between(&self.chunks, &chunks, whole);
        let (layout, work) = self.layout.relink(&self.context, &chunks, damage);
        let (chunks, layout, work) = (Arc::new(chunks), Arc::new(layout), Work { bytes_parsed, ..work });
        Document { text, context: self.context.clone(), chunks, layout, fresh_bytes: self.fresh_bytes, work }
    }

    /// The document after one replacement. `span` must lie on character boundaries.
    pub fn edit(&self, span: Span, replacement: &str) -> Document {
        let mut text = self.text.clone();
        let change = Change::apply(&mut text, span, replacement);
        self.update(text, &[change])
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    pub fn slice(&self, span: Span) -> Cow<'_, str> {
        self.text.byte_slice(span.range()).into()
    }

    /// Now and then an update starts a new interner. It then shares no body with the old document either.
    pub fn interner(&self) -> &Interner {
        &self.context.interner
    }

    pub fn registry(&self) -> &Arc<Registry> {
        &self.context.registry
    }

    pub fn work(&self) -> Work {
        self.work
    }

    /// The bodies that differ from those of `other`, if all the rest keep their ids, symbols and errors.
    /// It does not visit the rest.
    pub fn replaced_since(&self, other: &Document) -> Option<Vec<BodyId>> {
        self.layout.replaced_since(&other.layout)
    }

    /// The bodies with an error or a warning of their own.
    pub fn faulty_bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.layout.faulty_bodies().map(|id| self.body(id))
    }

    /// At least one, in the order of the text.
    pub fn sections(&self) -> &[Section] {
        &self.layout.sections
    }

    /// Every body comes after the one that holds it.
    pub fn body_ids(&self) -> Ids<BodyId> {
        self.layout.bodies()
    }

    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyRef<'_>> + DoubleEndedIterator {
        self.body_ids().map(|id| self.body(id))
    }

    #[inline]
    pub fn body(&self, id: BodyId) -> BodyRef<'_> {
        BodyRef { document: self, id, body: self.layout.body(id) }
    }
}

/// At most the first `bytes` of `text`.
pub(crate) fn head(text: &Rope, bytes: usize) -> Cow<'_, str> {
    text.slice(..text.byte_to_char(text.len_bytes().min(bytes))).into()
}

fn parse_within_limit(context: &Context, text: &str) -> Chunks {
    Chunks::parse(context, if text.len() > MAX_FILE_BYTES { "" } else { text })
}
