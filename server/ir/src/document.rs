//! One version of one file.

use std::borrow::Cow;
use std::sync::Arc;

use ir_analyzer_dialects::Registry;
use ir_analyzer_syntax::{Interner, Span};
use ropey::Rope;
use rustc_hash::FxHashMap;

use crate::chunks::Chunks;
use crate::context::Context;
use crate::damage::Damage;
use crate::layout::{Layout, MIN_PARALLEL_BYTES};
use crate::sections::{RUN_LINE_BYTES, is_unsplit_test};
use crate::verify::{Finding, Related};
use crate::{BodyId, BodyRef, Change, Code, Diagnostic, Ids, Section, Value};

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

    /// What MLIR would reject, in the order of the text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        if self.text.len_bytes() > MAX_FILE_BYTES {
            return vec![Diagnostic::new(Code::Limit, Span::empty_at(0), "files are limited to 2 GiB")];
        }
        if let Some(message) = self.other_format() {
            return vec![Diagnostic::new(Code::Syntax, Span::empty_at(0), message)];
        }
        let mut all: Vec<Diagnostic> = self.layout.faulty_bodies().flat_map(|id| self.body(id).diagnostics()).collect();
        all.sort_by(|a, b| (a.span, a.code, &a.message).cmp(&(b.span, b.code, &b.message)));
        all
    }
}

/// At most the first `bytes` of `text`.
pub(crate) fn head(text: &Rope, bytes: usize) -> Cow<'_, str> {
    text.slice(..text.byte_to_char(text.len_bytes().min(bytes))).into()
}

fn parse_within_limit(context: &Context, text: &str) -> Chunks {
    Chunks::parse(context, if text.len() > MAX_FILE_BYTES { "" } else { text })
}

impl<'a> BodyRef<'a> {
    /// The values of the body around this one, by name. A large one is not searched, since each body in it might ask.
    fn outer_values(self) -> FxHashMap<&'a str, Value> {
        const MAX_VALUES: usize = 256;
        let outer = self.owner().into_iter().filter(|(parent, _)| parent.values().len() <= MAX_VALUES);
        outer
            .flat_map(|(parent, _)| {
                parent.values().map(move |value| (parent.interner().text(parent[value].name), value))
            })
            .collect()
    }
    /// Those of this body alone, in no order.
    pub fn diagnostics(self) -> Vec<Diagnostic> {
        let layout = &self.document.layout;
        let outer_values = std::cell::LazyCell::new(|| self.outer_values());
        let own = layout.own_diagnostics(self.id).map(|local| {
            let span = self.absolute(local.span);
            let related = local.related.clone().map(|(span, message)| (self.absolute(span), message)).or_else(|| {
                let outside = (local.code == Code::UndefinedValue)
                    .then(|| outer_values.get(self.document.slice(span).get(1..)?))??;
                let (parent, owner) = self.owner()?;
                Some((
                    parent.value_span(*outside),
                    format!("it is defined here, but `{}` is isolated from above", parent.operation_name(owner)),
                ))
            });
            Diagnostic { related, ..Diagnostic::new(local.code, span, &local.message) }
        });
        let explain = |related: Related| match related {
            Related::Local(span, note) => (self.absolute(span), note.to_owned()),
            Related::Declaration(symbol) => {
                (self.document.body(symbol.body).symbol_name_span(symbol.op), "declared here".to_owned())
            }
        };
        let across = layout.findings(self.id).iter().map(|Finding { code, span, message, related }| Diagnostic {
            related: related.map(explain),
            ..Diagnostic::new(*code, self.absolute(*span), message)
        });
        own.chain(across).collect()
    }
}
