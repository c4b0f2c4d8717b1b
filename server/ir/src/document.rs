//! One version of one file.

use std::borrow::Cow;
use std::sync::Arc;

use ir_analyzer_dialects::Registry;
use ir_analyzer_syntax::{Interner, Namespace, Span};
use ropey::Rope;

use crate::chunks::{Chunks, Parser, Window};
use crate::damage::{Damage, Version};
use crate::layout::Layout;
use crate::seam::{BLANKED_BYTE, Context, MIN_PARALLEL_BYTES, Reader};
use crate::spelling::{Phrase, Spelling};
use crate::{BodyId, BodyRef, Change, Ids, Language, Section};

pub const MAX_FILE_BYTES: usize = 2 << 30;
/// A smaller interner is not worth replacing.
const MIN_GARBAGE_BYTES: usize = 1 << 20;

/// Cheap to clone, and safe to share among threads. Parsing recurses up to the nesting limit, which needs a stack of 8 MB.
#[derive(Clone)]
pub struct Document {
    pub(crate) text: Rope,
    /// What the parser reads, if the lines have prefixes. Its offsets are those of `text`.
    blanked: Option<Rope>,
    pub(crate) reader: Arc<dyn Reader>,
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
    /// Those of a nested body count for each body around it that was linked.
    pub rows_linked: usize,
}

impl Document {
    /// Uses all cores on a large text.
    pub fn new(text: &str, language: &'static dyn Language, registry: Arc<Registry>) -> Document {
        let parse = || Parsed::of(text, language, registry);
        let (rope, parsed) = if text.len() < MIN_PARALLEL_BYTES {
            (Rope::from_str(text), parse())
        } else {
            rayon::join(|| Rope::from_str(text), parse)
        };
        parsed.link(rope)
    }

    /// Unless the language must survey the whole text, this never holds a second copy of it.
    pub fn of_rope(rope: Rope, language: &'static dyn Language, registry: Arc<Registry>) -> Document {
        let Some(reader) = language.fixed_reader().filter(|_| rope.len_bytes() <= MAX_FILE_BYTES) else {
            return Document::with_rope(rope.clone(), &Cow::from(&rope), language, registry);
        };
        let context = Arc::new(Context::new(language, registry));
        let chunks = Chunks::parse(Parser { reader: &*reader, context: &context }, Window::of_rope(&rope));
        Parsed { blanked: None, reader, context, chunks }.link(rope)
    }

    /// For a caller that already has `text` as a rope.
    pub fn with_rope(rope: Rope, text: &str, language: &'static dyn Language, registry: Arc<Registry>) -> Document {
        Parsed::of(text, language, registry).link(rope)
    }

    /// For a part of a file whose other parts share `reader` and `context`.
    pub(crate) fn of_part(text: &str, reader: Arc<dyn Reader>, context: Arc<Context>) -> Document {
        Parsed::with(text, reader, context).link(Rope::from_str(text))
    }

    /// Parses another text in the same language and dialects.
    pub fn with_text(&self, text: &str) -> Document {
        Document::new(text, self.context.language, self.registry().clone())
    }

    /// The document for `text`, which is this one's text after `changes` in turn.
    pub fn update(&self, text: Rope, changes: &[Change]) -> Document {
        let Some(whole) = changes.iter().copied().reduce(Change::then) else { return self.clone() };
        let context = &self.context;
        let afresh = || Document::of_rope(text.clone(), context.language, context.registry.clone());
        let has_doubled = context.bytes() > 2 * self.fresh_bytes + MIN_GARBAGE_BYTES;
        if has_doubled || text.len_bytes().max(self.text.len_bytes()) > MAX_FILE_BYTES {
            return afresh();
        }
        let lines = whole.whole_lines(&self.text, &text);
        let Some(reader) = self.reader.after_edit(&self.text, &text, lines) else { return afresh() };
        // An edit may change where its line's prefix ends.
        let blanked = self.blanked.clone().map(|mut blanked| {
            let new_lines = Cow::from(text.byte_slice(lines.start as usize..lines.new_end as usize));
            Change::apply(&mut blanked, Span::new(lines.start, lines.old_end), &reader.without_prefixes(&new_lines));
            blanked
        });
        let (whole, changes) = if blanked.is_some() { (lines, &[lines][..]) } else { (whole, changes) };
        let code = blanked.as_ref().unwrap_or(&text);
        let (chunks, bytes_parsed) = self.chunks.reparse(Parser { reader: &*reader, context }, code, changes);
        let (layout, work) = if chunks.systematic == self.chunks.systematic {
            let (old, new) =
                (Version { text: self.code(), chunks: &self.chunks }, Version { text: code, chunks: &chunks });
            self.layout.relink(context, &chunks, Damage::between(context, old, new, whole))
        } else {
            Layout::link(context, &chunks)
        };
        Document {
            text,
            blanked,
            reader,
            context: context.clone(),
            chunks: Arc::new(chunks),
            layout,
            fresh_bytes: self.fresh_bytes,
            work: Work { bytes_parsed, ..work },
        }
    }

    /// The document after one replacement. `span` must lie on character boundaries.
    pub fn edit(&self, span: Span, replacement: &str) -> Document {
        let mut text = self.text.clone();
        let change = Change::apply(&mut text, span, replacement);
        self.update(text, &[change])
    }

    /// As it is in the file, with any prefixes.
    pub fn text(&self) -> &Rope {
        &self.text
    }

    /// As the parser reads it, with spaces in the place of any prefixes.
    pub fn slice(&self, span: Span) -> Cow<'_, str> {
        let text = Cow::from(self.code().byte_slice(span.range()));
        if self.has_line_prefixes() { text.replace(char::from(BLANKED_BYTE), " ").into() } else { text }
    }

    /// What the parser reads.
    pub(crate) fn code(&self) -> &Rope {
        self.blanked.as_ref().unwrap_or(&self.text)
    }

    pub fn language(&self) -> &'static dyn Language {
        self.context.language
    }

    pub fn spelling(&self) -> &'static dyn Spelling {
        self.context.language.spelling()
    }

    /// How the text writes the name `bare`.
    pub fn spell_name(&self, namespace: Namespace, bare: &str) -> String {
        self.spelling().write(Phrase::Name(namespace, bare))
    }

    /// What the text is and what to do about it, if it is not in its language.
    pub fn other_format(&self) -> Option<&'static str> {
        self.context.language.other_format(self)
    }

    /// Whether a logger has put a prefix before the lines of IR.
    pub fn has_line_prefixes(&self) -> bool {
        self.blanked.is_some()
    }

    /// Now and then an update starts a new interner. It then shares no body with the old document either.
    #[inline]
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
    /// It does not visit the rest, whose text may have moved or changed its layout.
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

    /// The sections, then the bodies directly in those, and so on. Each level is in the order of the text.
    pub fn levels(&self) -> impl Iterator<Item = Ids<BodyId>> {
        let below = |level: &Ids<BodyId>| {
            let end = self.body(level.get(level.len() - 1)?).children().indices().end;
            Some(Ids::new(level.indices().end, end)).filter(|next| !next.is_empty())
        };
        std::iter::successors(Some(Ids::new(0, self.sections().len())), below)
    }

    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyRef<'_>> + DoubleEndedIterator {
        self.body_ids().map(|id| self.body(id))
    }

    #[inline]
    pub fn body(&self, id: BodyId) -> BodyRef<'_> {
        BodyRef { document: self, id, body: self.layout.body(id) }
    }
}

/// A whole text that is parsed, and not yet linked.
struct Parsed {
    blanked: Option<Rope>,
    reader: Arc<dyn Reader>,
    context: Arc<Context>,
    chunks: Chunks,
}

impl Parsed {
    fn of(text: &str, language: &'static dyn Language, registry: Arc<Registry>) -> Parsed {
        let text = if text.len() > MAX_FILE_BYTES { "" } else { text };
        Parsed::with(text, language.reader(&[text]), Arc::new(Context::new(language, registry)))
    }

    fn with(text: &str, reader: Arc<dyn Reader>, context: Arc<Context>) -> Parsed {
        let code = reader.without_prefixes(text);
        let chunks = Chunks::parse(Parser { reader: &*reader, context: &context }, Window::of_text(&code));
        let blanked = reader.has_line_prefixes().then(|| Rope::from_str(&code));
        Parsed { blanked, reader, context, chunks }
    }

    fn link(self, text: Rope) -> Document {
        let Parsed { blanked, reader, context, chunks } = self;
        let (layout, work) = Layout::link(&context, &chunks);
        Document {
            text,
            blanked,
            reader,
            fresh_bytes: context.bytes(),
            context,
            work: Work { bytes_parsed: chunks.text_length() as usize, ..work },
            chunks: Arc::new(chunks),
            layout,
        }
    }
}
