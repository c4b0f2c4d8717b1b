//! One metadata node, split into its items when someone asks for it.

use std::borrow::Cow;

use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::Span;

use crate::words::{first_list, unquoted};

/// A longer node lists a whole program's types or globals, and says nothing about one place.
const MAX_NODE_BYTES: u32 = 1 << 18;

pub(super) struct Node<'a> {
    body: BodyRef<'a>,
    text: Cow<'a, str>,
    /// Up to its opening bracket.
    head: Span,
    items: Vec<Span>,
}

impl<'a> Node<'a> {
    pub fn numbered(body: BodyRef<'a>, number: u32) -> Option<Node<'a>> {
        let span = body.metadata_span(number).filter(|span| span.len() <= MAX_NODE_BYTES)?;
        Node::of_text(body, body.document.slice(span))
    }

    /// A reference such as `!7`, or a node that is written in place.
    pub fn written(body: BodyRef<'a>, text: &str) -> Option<Node<'a>> {
        match number_in(text) {
            Some(number) => Node::numbered(body, number),
            None => Node::of_text(body, Cow::Owned(text.starts_with(['!', 'd']).then(|| text.to_owned())?)),
        }
    }

    fn of_text(body: BodyRef<'a>, text: Cow<'a, str>) -> Option<Node<'a>> {
        let (opening, items) = first_list(&text)?;
        Some(Node { body, text, head: Span::new(0, opening), items })
    }

    /// Such as `DILocation`. It is empty for a tuple.
    pub fn kind(&self) -> &str {
        self.text[self.head.range()].rsplit('!').next().unwrap_or_default().trim()
    }

    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|item| &self.text[item.range()])
    }

    /// The text after `key:`.
    pub fn field(&self, key: &str) -> Option<&str> {
        self.items().find_map(|item| item.strip_prefix(key)?.strip_prefix(':')).map(str::trim_start)
    }

    pub fn number<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.field(key)?.parse().ok()
    }

    /// `None` if it is empty.
    pub fn string(&self, key: &str) -> Option<String> {
        unquoted(self.field(key)?).filter(|text| !text.is_empty())
    }

    pub fn node(&self, key: &str) -> Option<Node<'a>> {
        Node::written(self.body, self.field(key)?)
    }

    /// The nodes in a tuple.
    pub fn members(&self) -> impl Iterator<Item = Node<'a>> {
        self.items().filter_map(|item| Node::written(self.body, item))
    }
}

/// The 7 of `!7`.
pub(super) fn number_in(text: &str) -> Option<u32> {
    text.strip_prefix('!')?.parse().ok()
}
