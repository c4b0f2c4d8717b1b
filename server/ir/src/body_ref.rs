//! A body at its place in a document, which gives it file positions, signatures and neighbours.

use std::ops::Deref;
use std::sync::Arc;

use ir_analyzer_dialects::Signature;
use ir_analyzer_syntax::{Interner, MentionKind, Namespace, Span};

use crate::layout::Positions;
use crate::place::{MentionPlace, Place};
use crate::spelling::Phrase;
use crate::{Block, Body, BodyId, Document, Ids, Operation, Region, Section, Use, Value};

#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub document: &'a Document,
    pub id: BodyId,
    pub body: &'a Arc<Body>,
}

impl Deref for BodyRef<'_> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        self.body
    }
}

impl<'a> BodyRef<'a> {
    #[inline]
    pub fn interner(self) -> &'a Interner {
        self.document.interner()
    }

    #[inline]
    pub fn signature(self, op: Operation) -> &'a Signature {
        self.document.context.signature(self[op].shape)
    }

    /// The same number for operations with the same signature, for as long as the document keeps its interner.
    #[inline]
    pub fn signature_key(self, op: Operation) -> u32 {
        self[op].shape.as_u32()
    }

    /// Such as `func.return`.
    pub fn operation_name(self, op: Operation) -> &'a str {
        self.interner().text(self.signature(op).name)
    }

    /// How a use spells the value: `%x`, or `%x#1` in a group. One with no name goes by the text that stands for it.
    pub fn value_name(self, value: Value) -> String {
        if self.interner().text(self[value].name).is_empty() && self[value].mention.is_none() {
            return self.document.slice(self.value_span(value)).into_owned();
        }
        let name = self.document.spell_name(Namespace::Value, self.interner().text(self[value].name));
        if !self.is_in_group(value) {
            return name;
        }
        self.document.spelling().write(Phrase::GroupMember { group: &name, number: self[value].number })
    }

    /// How a branch spells the block. An entry block may have no name.
    pub fn block_name(self, block: Block) -> Option<String> {
        Some(self.document.spell_name(Namespace::Block, self.interner().text(self[block].name()?)))
    }

    /// The isolated operation whose region this body is. `None` for a section.
    pub fn owner(self) -> Option<(BodyRef<'a>, Operation)> {
        let owner = self.document.layout.owner(self.id)?;
        Some((self.document.body(owner.body), owner.op))
    }

    /// The body that `region` is, if its owner is isolated.
    pub fn nested_body(self, region: Region) -> Option<BodyRef<'a>> {
        Some(self.document.body(self.children().get(self[region].hole? as usize)?))
    }

    /// The bodies directly inside this one, in the order of the text.
    pub fn children(self) -> Ids<BodyId> {
        self.document.layout.node(self.id).children
    }

    pub fn section(self) -> &'a Section {
        &self.document.sections()[self.document.layout.node(self.id).section as usize]
    }

    /// Whether a missing or extra brace, a limit or a `{...}` has garbled its structure. Nothing can then be said about its values.
    pub fn is_garbled(self) -> bool {
        self.document.layout.node(self.id).is_garbled
    }

    /// Whether it has an error of its own, not counting nested bodies. An [excerpt](Body::is_excerpt) is no valid function either.
    pub fn has_errors(self) -> bool {
        self.is_garbled()
            || self.is_excerpt()
            || self.document.layout.findings(self.id).any(|found| found.code.is_error())
    }

    /// The text between its braces, or the whole section.
    pub fn span(self) -> Span {
        self.positions().interior_span()
    }

    /// From its first result to the end of its location, regions included.
    pub fn operation_span(self, op: Operation) -> Span {
        self.positions().operation_span(op)
    }

    /// Up to and with the `{` of its first region, or all of it if it has none.
    pub fn header_span(self, op: Operation) -> Span {
        if self[op].is_implied { self.name_span(op) } else { self.positions().span(Place::Row(self[op].first_row)) }
    }

    /// With the quotes, in generic form.
    pub fn name_span(self, op: Operation) -> Span {
        self.positions().span(self.name_place(op))
    }

    /// The `%name` that defines it, without any `:2`. One with no name has that of its operation, or else its type.
    pub fn value_span(self, value: Value) -> Span {
        let unnamed = self[value].mention.is_none().then(|| self.unnamed_parameter(value)).flatten();
        self.positions().span(unnamed.map_or_else(|| self.value_place(value), Place::Mention))
    }

    /// Where the header of a function has the type of its argument `value`, and no name.
    fn unnamed_parameter(self, value: Value) -> Option<MentionPlace> {
        let place = self.arguments(self.entry_block(Region::ROOT)?).index_of(value)?;
        let header = self[Region::ROOT].rows.start.checked_sub(1)?;
        let mentions = self.positions().row(header).mentions_in_chunk().iter().enumerate();
        let mut parameters =
            mentions.filter(|(_, it)| matches!(it.kind, MentionKind::Argument(_) | MentionKind::UnnamedArgument));
        let (index, mention) = parameters.nth(place)?;
        (mention.kind == MentionKind::UnnamedArgument).then(|| MentionPlace::new(header, index))
    }

    /// The `%name`, without any `#1`.
    pub fn use_span(self, operand: Use) -> Span {
        self.positions().span(Place::Mention(self.uses[operand].mention))
    }

    /// The `^name` of each successor.
    pub fn successor_spans(self, op: Operation) -> impl Iterator<Item = Span> {
        self.body.successor_data(op).iter().map(move |it| self.positions().span(Place::Mention(it.mention)))
    }

    /// The `^name` that defines the block.
    pub fn label_span(self, block: Block) -> Option<Span> {
        self[block].label.is_some().then(|| self.positions().span(self.label_place(block)))
    }

    /// From `^` to `:`.
    pub fn block_header_span(self, block: Block) -> Option<Span> {
        self[block].label.is_some().then(|| self.positions().span(Place::Row(self[block].first_row)))
    }

    /// From its label or first operation to the end of its last.
    pub fn block_span(self, block: Block) -> Span {
        self.positions().block_span(block)
    }

    /// From `{` to `}`. For the root of a section, all of it.
    pub fn region_span(self, region: Region) -> Span {
        let is_section = region == Region::ROOT && self.document.layout.node(self.id).parent.is_none();
        if is_section { self.span() } else { self.positions().region_span(region) }
    }

    #[inline]
    pub(crate) fn positions(self) -> Positions<'a> {
        Positions { chunks: &self.document.chunks, layout: &self.document.layout, id: self.id, body: self.body }
    }
}
