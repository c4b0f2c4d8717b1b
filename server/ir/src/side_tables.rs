//! What a body notes about names that stand outside the operation that they concern: in a `phi`, in the address of a block,
//! and in metadata.

use ir_analyzer_syntax::{Name, Span};

use crate::seam::{MentionPlace, Place};
use crate::{Block, Body, BodyRef, Use, Value};

/// Each list but `metadata` is in the order of the text.
#[derive(Clone, Debug, Default)]
pub struct SideTables {
    pub arrivals: Vec<Arrival>,
    /// The block arguments that have a statement of their own, each with its local row.
    pub argument_rows: Vec<(Value, u32)>,
    pub block_addresses: Vec<BlockAddress>,
    /// The number and the local row of each node, in the order of the numbers.
    pub metadata: Vec<(u32, u32)>,
    pub metadata_uses: Vec<(u32, MentionPlace)>,
    /// Each `@name` in a statement that is no operation.
    pub loose_symbols: Vec<(Name, MentionPlace)>,
    /// Whether a statement counts the uses of a value or the instructions of a function, so that any edit may make it wrong.
    pub has_tally: bool,
    /// See [`Body::is_excerpt`].
    pub is_excerpt: bool,
}

/// One entry of a `phi`: what a block's argument takes from one edge.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub argument: Value,
    /// The operand of the branch. `None` if no edge fits the entry.
    pub operand: Option<Use>,
    /// `None` if the name is undefined.
    pub from: Option<Block>,
    pub value_place: MentionPlace,
    pub block_place: MentionPlace,
}

/// A constant that names a block, which may be another function's.
#[derive(Clone, Copy, Debug)]
pub struct BlockAddress {
    pub function: Name,
    pub label: Name,
    pub place: MentionPlace,
}

static EMPTY: SideTables = SideTables {
    arrivals: Vec::new(),
    argument_rows: Vec::new(),
    block_addresses: Vec::new(),
    metadata: Vec::new(),
    metadata_uses: Vec::new(),
    loose_symbols: Vec::new(),
    has_tally: false,
    is_excerpt: false,
};

impl Body {
    #[inline]
    pub fn side_tables(&self) -> &SideTables {
        self.side_tables.as_deref().unwrap_or(&EMPTY)
    }

    /// Whether it has only some blocks of a function, as the dump of a loop does. The others may define and use values, and
    /// branch to any of these.
    #[inline]
    pub fn is_excerpt(&self) -> bool {
        self.side_tables().is_excerpt
    }

    pub fn arrivals(&self) -> &[Arrival] {
        &self.side_tables().arrivals
    }

    /// The entries of the `phi` that defines `argument`.
    pub fn arrivals_of(&self, argument: Value) -> &[Arrival] {
        let from = &self.arrivals()[self.arrivals().partition_point(|it| it.argument < argument)..];
        &from[..from.partition_point(|it| it.argument == argument)]
    }

    pub fn block_addresses(&self) -> &[BlockAddress] {
        &self.side_tables().block_addresses
    }

    /// Whether a statement of its own defines the block argument `value`, as a `phi` does.
    pub fn has_own_statement(&self, value: Value) -> bool {
        self.argument_row(value).is_some()
    }

    /// The block argument in whose own statement `operand` stands.
    #[inline]
    pub fn phi_fed_by(&self, operand: Use) -> Option<Value> {
        let rows = &self.side_tables().argument_rows;
        Some(rows[rows.binary_search_by_key(&self.uses[operand].mention.row, |&(_, row)| row).ok()?].0)
    }

    /// The operands that stand in the statement of `argument`.
    pub fn incoming(&self, argument: Value) -> impl Iterator<Item = Use> {
        self.arrivals_of(argument).iter().filter_map(|arrival| arrival.operand)
    }

    pub(crate) fn argument_row(&self, value: Value) -> Option<u32> {
        let rows = &self.side_tables().argument_rows;
        Some(rows[rows.binary_search_by_key(&value, |&(value, _)| value).ok()?].1)
    }

    /// The local row that defines the node `number`.
    #[inline]
    pub fn metadata_row(&self, number: u32) -> Option<u32> {
        let nodes = &self.side_tables().metadata;
        // A printer numbers them from 0 without a gap.
        let guess = nodes.get(number as usize).filter(|node| node.0 == number);
        guess.or_else(|| nodes.get(nodes.binary_search_by_key(&number, |node| node.0).ok()?)).map(|node| node.1)
    }
}

impl BodyRef<'_> {
    /// The statement that defines the block argument `value`, if it has one of its own.
    pub fn statement_span(self, value: Value) -> Option<Span> {
        Some(self.place_span(Place::Row(self.argument_row(value)?)))
    }

    /// The block argument whose own statement holds `offset`.
    pub fn argument_stated_at(self, offset: u32) -> Option<Value> {
        let rows = &self.side_tables().argument_rows;
        let started = rows.partition_point(|&(_, row)| self.place_span(Place::Before(row)).start <= offset);
        let (value, row) = rows[started.checked_sub(1)?];
        self.place_span(Place::Row(row)).touches(offset).then_some(value)
    }

    /// The statement that defines the node `number` in this body's section.
    pub fn metadata_span(self, number: u32) -> Option<Span> {
        let section = self.document.body(self.section().body);
        Some(section.place_span(Place::Row(section.metadata_row(number)?)))
    }

    pub fn mention_span(self, place: MentionPlace) -> Span {
        self.place_span(Place::Mention(place))
    }

    fn place_span(self, place: Place) -> Span {
        self.positions().span(place)
    }
}
