//! Finds what is at a position in the file.

use ir_analyzer_syntax::{AliasTarget, Mention, MentionKind, Name, Span};

use crate::seam::{MentionPlace, RowKind};
use crate::{Arrival, Block, BlockAddress, BodyId, BodyRef, Document, Operation, Region, Section, Symbol, Use, Value};

/// What a name in the text defines or refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// At `%x:2`, the first of the group.
    Value {
        body: BodyId,
        value: Value,
        operand: Option<Use>,
    },
    Block {
        body: BodyId,
        block: Block,
    },
    Symbol(Symbol),
    /// An operation's name.
    Operation {
        body: BodyId,
        op: Operation,
    },
    TypeAlias(Name),
    AttributeAlias(Name),
    /// The node with this number.
    Metadata(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AliasDefinition {
    /// The name, at its definition.
    pub mention: Mention,
    pub span: Span,
    /// As written, so it may hold other aliases.
    pub target: AliasTarget,
}

impl Document {
    /// What the name under a cursor at `offset` stands for, and that name's span. `None` if it is undefined.
    pub fn target_at(&self, offset: u32) -> Option<(Target, Span)> {
        let on_cursor = || self.mentions_in(Span::empty_at(offset));
        let Some(mention) = on_cursor().find(|mention| mention.span.contains(offset)).or_else(|| on_cursor().next())
        else {
            let body = self.body_at(offset);
            let op = body.operation_at(offset).filter(|&op| body.name_span(op).touches(offset))?;
            return Some((Target::Operation { body: body.id, op }, body.name_span(op)));
        };
        Some((self.target_of(mention)?, mention.span))
    }

    pub fn target_of(&self, mention: Mention) -> Option<Target> {
        let body = self.body_at(mention.span.start);
        let op = body.operation_at(mention.span.start);
        match mention.kind {
            MentionKind::TypeAlias { .. } => Some(Target::TypeAlias(mention.name)),
            MentionKind::AttributeAlias { .. } => Some(Target::AttributeAlias(mention.name)),
            MentionKind::Metadata { number } => Some(Target::Metadata(number)),
            MentionKind::Literal { .. } | MentionKind::UnnamedArgument => None,
            MentionKind::Symbol { depth } => match op {
                Some(op) => body.symbol_named_at(op, mention, depth),
                // In an alias of MLIR it means another symbol wherever the alias is used.
                None => body.symbol_of_section(mention.name).filter(|_| self.language().metadata().is_some()),
            }
            .map(Target::Symbol),
            MentionKind::Block if let Some(target) = body.block_named_in_operand(mention.span) => target,
            MentionKind::Block => {
                let branch = op.and_then(|op| {
                    body.successor_spans(op).zip(body.successors(op)).find(|(span, _)| *span == mention.span)
                });
                let block = branch.map_or_else(|| body.block_at(mention.span.start), |(_, block)| block)?;
                Some(Target::Block { body: body.id, block })
            }
            MentionKind::Result { .. } | MentionKind::Argument(_) | MentionKind::Operand { .. } => {
                body.value_named_at(op, mention.span)
            }
        }
    }

    /// Every name that meets `span`, in the order of the text. A name in an operation
    /// read by shape may be marked as an argument though it is a use: [`Document::target_of`] tells.
    pub fn mentions_in(&self, span: Span) -> impl Iterator<Item = Mention> {
        self.chunks.rows_meeting(span).flat_map(move |row| row.mentions_in(span)).filter(|it| it.kind.is_name())
    }

    pub fn alias_definitions(&self, span: Span) -> impl Iterator<Item = AliasDefinition> {
        self.section_rows_meeting(span).filter_map(|row| match row.kind {
            RowKind::Alias(target) => Some(AliasDefinition { mention: row.mention(0)?, span: row.span(), target }),
            _ => None,
        })
    }

    pub fn section_at(&self, offset: u32) -> &Section {
        match self.sections() {
            [only] => only,
            _ => self.body_at(offset).section(),
        }
    }

    /// The innermost body whose text holds `offset`. An isolated operation's header belongs to the body around it.
    pub fn body_at(&self, offset: u32) -> BodyRef<'_> {
        self.body(self.layout.body_at(&self.chunks, offset))
    }
}

impl BodyRef<'_> {
    /// The innermost operation of this body whose text holds `offset`.
    pub fn operation_at(self, offset: u32) -> Option<Operation> {
        let last = self.operations().get(self.operations_starting_before(offset.saturating_add(1)).checked_sub(1)?);
        std::iter::successors(last, |&op| self.parent(op)).find(|&op| self.operation_span(op).touches(offset))
    }

    /// The operations of this body that start in `span`.
    pub fn operations_in(self, span: Span) -> crate::Ids<Operation> {
        self.operations().slice(self.operations_starting_before(span.start)..self.operations_starting_before(span.end))
    }

    fn operations_starting_before(self, offset: u32) -> usize {
        let rows = self.rows_starting_before(offset);
        self.operations.values().as_slice().partition_point(|op| op.first_row < rows)
    }

    /// How many local rows do.
    fn rows_starting_before(self, offset: u32) -> u32 {
        self.positions().local_count(self.document.chunks.count_starting_before(offset))
    }

    /// The innermost block of this body that `offset` is in, or follows in its region.
    pub fn block_at(self, offset: u32) -> Option<Block> {
        let inside = |&region: &Region| {
            let span = self.region_span(region);
            span.start < offset && offset < span.end && self[region].hole.is_none()
        };
        let mut around = std::iter::successors(self.operation_at(offset), |&op| self.parent(op));
        let blocks = self.blocks_of(around.find_map(|op| self.regions_of(op).find(inside)).unwrap_or(Region::ROOT));
        let rows = self.rows_starting_before(offset.saturating_add(1));
        blocks.get(blocks.partition_point(|&block| self[block].first_row < rows).saturating_sub(1)).copied()
    }

    fn value_named_at(self, op: Option<Operation>, span: Span) -> Option<Target> {
        let among = |body: BodyRef, mut values: crate::Ids<Value>| {
            values.find(|&value| body.value_span(value) == span).map(|value| Target::Value {
                body: body.id,
                value,
                operand: None,
            })
        };
        let in_header = |op: Operation| {
            let bound = self.regions_of(op).find_map(|region| {
                let (body, region) = self.nested_body(region).map_or((self, region), |nested| (nested, Region::ROOT));
                among(body, body.arguments(body.entry_block(region)?))
            });
            bound.or_else(|| among(self, self.results(op))).or_else(|| {
                let operand = self.operands(op).find(|&operand| self.use_span(operand) == span)?;
                Some(Target::Value { body: self.id, value: self.used_value(operand)?, operand: Some(operand) })
            })
        };
        let in_arrival = || {
            let operand = self.arrival_at(span, |it| it.value_place)?.operand?;
            Some(Target::Value { body: self.id, value: self.used_value(operand)?, operand: Some(operand) })
        };
        op.and_then(in_header).or_else(in_arrival).or_else(|| among(self, self.arguments(self.block_at(span.start)?)))
    }

    /// The entry of a `phi` of which `side` is exactly `span`.
    fn arrival_at(self, span: Span, side: fn(&Arrival) -> MentionPlace) -> Option<Arrival> {
        let found = self.arrivals().binary_search_by_key(&span.end, |it| self.mention_span(side(it)).end);
        Some(self.arrivals()[found.ok()?])
    }

    /// `None` unless `span` is a block's name in a `phi` or in an address. Then what it stands for, if it is defined.
    fn block_named_in_operand(self, span: Span) -> Option<Option<Target>> {
        if let Some(arrival) = self.arrival_at(span, |it| it.block_place) {
            return Some(arrival.from.map(|block| Target::Block { body: self.id, block }));
        }
        let addresses = self.block_addresses();
        let address = addresses[addresses.binary_search_by_key(&span, |it| self.mention_span(it.place)).ok()?];
        Some(self.addressed_block(address).map(|(body, block)| Target::Block { body, block }))
    }

    pub fn addressed_block(self, address: BlockAddress) -> Option<(BodyId, Block)> {
        let function = self.symbol_of_section(address.function)?;
        let section = self.document.body(function.body);
        let body = section.nested_body(section.region_at(function.op, 0)?)?;
        Some((body.id, body.blocks().find(|&block| body[block].name() == Some(address.label))?))
    }

    /// The symbol that is defined at the top of this body's section.
    pub fn symbol_of_section(self, name: Name) -> Option<Symbol> {
        let body = self.section().body;
        Some(Symbol { body, op: self.document.body(body).root_symbol(name)? })
    }

    fn symbol_named_at(self, op: Operation, mention: Mention, depth: u32) -> Option<Symbol> {
        let own = Symbol { body: self.id, op };
        if self.symbol_name(op) == Some(mention.name) && self.symbol_name_span(op) == mention.span {
            return Some(own);
        }
        // The path is read from the text, since two in one operation may end in the same name.
        let start = if depth == 0 { mention.span.start } else { self.operation_span(op).start };
        let before = self.document.mentions_in(Span::new(start, mention.span.start));
        let mut path: Vec<Name> = before.filter(|it| it.span.start < mention.span.start).map(|it| it.name).collect();
        path.drain(..path.len().saturating_sub(depth as usize));
        path.push(mention.name);
        self.resolve_path(op, &path).symbol()
    }
}
