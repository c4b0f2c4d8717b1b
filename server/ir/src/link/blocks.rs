//! Opens and closes regions and blocks, and resolves successors.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Traits;
use ir_analyzer_syntax::{MentionKind, Name, Span};
use rustc_hash::FxHashMap;

use super::values::Scope;
use super::{Ending, Linker, may_hold_graphs};
use crate::body::BraceFault;
use crate::chunks::RowRef;
use crate::parse::Binding;
use crate::shape::Shape;
use crate::{Block, BlockData, Code, Definition, Diagnostic, Ids, Operation, Region, RegionData};

pub(super) struct OpenRegion {
    pub region: Region,
    pub block: Option<Block>,
    pub scope: Scope,
    /// That of the operation that owns it.
    indent: Option<u16>,
    /// The last statement before the indentation says that the region has ended.
    apparent_end: Option<Span>,
    labels: FxHashMap<Name, Block>,
    /// Places in the body's successors, with the labels that they name.
    pub branches: Vec<(usize, Name)>,
}

impl Linker<'_> {
    /// `opening` is the row that ends with the body's `{`.
    pub(super) fn open_root(&mut self, opening: Option<RowRef>) {
        let meaning = self.job.setting.owner.map(|shape| self.context.meaning(shape));
        let brace = (self.job.placement.interior.start - self.shift).saturating_sub(1);
        let region = self.add_region(None, brace, meaning.is_none_or(|meaning| may_hold_graphs(&meaning.signature)));
        self.open_region(region, opening.and_then(|row| row.indent), true);
        let Some((opening, meaning)) = opening.zip(meaning) else { return };
        let arguments =
            opening.mentions().filter(|mention| mention.kind == MentionKind::Argument).zip(&meaning.argument_types);
        let is_broken = meaning.signature.form == ir_analyzer_dialects::Form::Broken;
        for (mention, &ty) in
            arguments.filter(|(mention, _)| is_broken || Binding::from_number(mention.number) < Binding::Weak)
        {
            self.add_argument(mention.name, self.local(mention.span), ty, Binding::from_number(mention.number));
        }
    }

    pub(super) fn add_region(&mut self, owner: Option<Operation>, brace: u32, may_be_graph: bool) -> Region {
        let span = Span::new(brace, brace + 1);
        self.body.regions.push(RegionData {
            owner: owner.into(),
            index: 0,
            may_be_graph,
            span,
            blocks: Default::default(),
            next: None.into(),
            hole: None,
        })
    }

    /// If the region `may_be_isolated`, it may define again a name from outside.
    pub(super) fn open_region(&mut self, region: Region, indent: Option<u16>, may_be_isolated: bool) {
        self.last_row = self.body[region].span;
        let scope = self.open_scope(may_be_isolated);
        self.regions.push(OpenRegion {
            region,
            block: None,
            scope,
            indent,
            apparent_end: None,
            labels: FxHashMap::default(),
            branches: Vec::new(),
        });
    }

    /// `end` is where its `}` starts.
    pub(super) fn close_region(&mut self, end: u32, ending: Ending) {
        self.close_block();
        let Some(open) = self.regions.pop() else { return };
        self.close_scope(open.scope);
        for (place, name) in open.branches {
            self.body.successors[place].block = open.labels.get(&name).copied().into();
            if self.body.successors[place].block.is_none() {
                let message = format!("`^{}` is not a block of this region", self.context.interner.text(name));
                self.report(Code::UndefinedBlock, self.body.successors[place].span, message);
            }
        }
        let brace = self.body[open.region].span;
        self.body.regions[open.region].span.end = end + u32::from(ending != Ending::Unclosed);
        let missing = BraceFault { open: brace, place: open.apparent_end.unwrap_or(self.last_row) };
        let (slot, fault) = match ending {
            Ending::Closed => return,
            Ending::Early => (&mut self.body.braces.early, BraceFault { open: brace, place: Span::new(end, end + 1) }),
            Ending::Late => (&mut self.body.braces.late, missing),
            Ending::Unclosed => (&mut self.body.braces.unclosed, missing),
        };
        slot.get_or_insert(fault);
    }

    /// Notes where an indented region first falls back to the level of its owner.
    #[inline]
    pub(super) fn note_indent(&mut self, indent: Option<u16>) {
        if let Some(open) = self.regions.last_mut().filter(|open| indent.is_some() && indent <= open.indent) {
            let is_first = self.last_row == self.body[open.region].span;
            open.apparent_end = Some(self.last_row).filter(|_| !is_first);
            open.indent = None;
        }
    }

    /// The block that the next operation goes into. `at` is where that starts.
    #[inline]
    pub(super) fn current_block(&mut self, at: u32) -> Block {
        self.regions.last().and_then(|open| open.block).unwrap_or_else(|| self.open_block(Span::empty_at(at)))
    }

    pub(super) fn label(&mut self, row: RowRef, shape: Shape) {
        let mut mentions = row.mentions();
        let Some(label) = mentions.next() else { return };
        let span = self.local(label.span);
        self.drop_replaced_entry();
        self.close_block();
        let block = self.open_block(self.local(row.span()));
        (self.body.blocks[block].label, self.body.blocks[block].label_span) = (Some(label.name).into(), span);
        let first = self.regions.last_mut().map_or(block, |open| *open.labels.entry(label.name).or_insert(block));
        if first != block {
            let error = Diagnostic::new(
                Code::Redefinition,
                span,
                format!("`^{}` is already defined", self.context.interner.text(label.name)),
            );
            self.body.diagnostics.push(error.with_related(self.body[first].label_span, "first defined here"));
        }
        let shape = self.resolve_aliases(shape);
        let mut types = self.context.meaning(shape).argument_types.iter();
        for mention in mentions {
            match types.as_slice().first().filter(|_| mention.kind == MentionKind::Argument) {
                Some(&ty) => {
                    types.next();
                    self.add_argument(mention.name, self.local(mention.span), ty, Binding::Certain);
                }
                None => self.check_alias(&mention),
            }
        }
    }

    /// Forgets the arguments from the header of an operation with [`Traits::LABELS_ENTRY`], if its first label is next.
    fn drop_replaced_entry(&mut self) {
        let is_first = self.body.operations.is_empty()
            && self.body.blocks.values().next().is_some_and(|entry| entry.label.is_none())
            && self.body.blocks.len() == 1;
        if is_first
            && self.job.setting.owner.is_some_and(|owner| self.context.signature(owner).has(Traits::LABELS_ENTRY))
        {
            self.body.values.values().for_each(|value| self.values.forget(value.name));
            self.body.values.clear();
            self.body.blocks.clear();
            self.body.regions[Region::ROOT].blocks.clear();
            self.regions.iter_mut().for_each(|open| open.block = None);
        }
    }

    pub(super) fn add_argument(&mut self, name: Name, span: Span, ty: ir_analyzer_syntax::Type, binding: Binding) {
        let brace_end = self.regions.last().map_or(0, |open| self.body[open.region].span.end);
        let block = self.current_block(brace_end);
        let value = self.define(name, span, Definition::Argument(block), &[ty], 1, binding);
        let arguments = &mut self.body.blocks[block].arguments;
        *arguments = Ids::new(arguments.indices().start, value.index() + 1);
    }

    fn open_block(&mut self, header_span: Span) -> Block {
        let (values, operations) = (self.body.values.len(), self.body.operations.len());
        let region = self.regions.last().map_or(Region::ROOT, |open| open.region);
        let block = self.body.blocks.push(BlockData {
            region,
            label: None.into(),
            label_span: header_span,
            header_span,
            arguments: Ids::new(values, values),
            operations: Ids::new(operations, operations),
            last: None.into(),
        });
        self.body.regions[region].blocks.push(block);
        self.regions.last_mut().into_iter().for_each(|open| open.block = Some(block));
        block
    }

    fn close_block(&mut self) {
        if let Some(block) = self.regions.last().and_then(|open| open.block) {
            self.body.blocks[block].operations =
                Ids::new(self.body[block].operations.indices().start, self.body.operations.len());
        }
    }
}
