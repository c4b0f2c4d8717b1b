//! Joins the segments of an operation, and gives it its operands, results and successors.

use ir_analyzer_dialects::{Form, Traits};
use ir_analyzer_ir::seam::{LocalMention, Meaning, NextIds, RowRef, Rows, Segment, Shape};
use ir_analyzer_ir::{Definition, Operation};
use ir_analyzer_syntax::{Binding, MentionKind, Name, Type};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Linker;
use super::regions::{BoundName, OpenRegions};
use super::values::{MAX_UNTYPED_GROUP, Operand};

/// An operation whose end has not been read.
pub(super) struct OpenOperation {
    op: Operation,
    segments: SmallVec<[Shape; 2]>,
    results: SmallVec<[LocalMention; 1]>,
    operands: SmallVec<[Operand; 4]>,
    /// Of the first so many `operands`.
    operand_names: (usize, FxHashSet<Name>),
    successors: SmallVec<[LocalMention; 1]>,
    /// How many names may be arguments.
    argument_count: usize,
    regions: OpenRegions,
}

impl OpenOperation {
    fn new(op: Operation) -> OpenOperation {
        OpenOperation {
            op,
            segments: SmallVec::new(),
            results: SmallVec::new(),
            operands: SmallVec::new(),
            operand_names: Default::default(),
            successors: SmallVec::new(),
            argument_count: 0,
            regions: OpenRegions::default(),
        }
    }

    fn has_operand(&mut self, name: Name) -> bool {
        let (count, names) = &mut self.operand_names;
        names.extend(self.operands[*count..].iter().map(|operand| operand.name));
        *count = self.operands.len();
        names.contains(&name)
    }
}

impl<'a> Linker<'a> {
    #[inline]
    pub(super) fn operation(&mut self, row: RowRef<'a>, segment: Segment, rows: &mut Rows<'a>) {
        let block = self.current_block();
        let op = self.body.add_operation(block, row, segment);
        if segment.opens_region || !self.link_plain(op, row, segment) {
            self.add_segment(OpenOperation::new(op), row, segment, rows);
        }
    }

    /// Links the commonest sort of operation with no buffer in between. Returns false, having done nothing, for any other.
    #[inline]
    fn link_plain(&mut self, op: Operation, row: RowRef<'a>, segment: Segment) -> bool {
        let shape = self.resolve_aliases(segment.shape);
        let meaning = self.context.meaning(shape);
        if !meaning.is_plain {
            return false;
        }
        let (ids, mentions, mut results) = (self.body.next_ids(), self.body.mentions(row), 0);
        for mention in mentions.clone() {
            match mention.kind {
                MentionKind::Operand { .. } => self.add_use(op, self.operand(mention), false),
                MentionKind::Result { .. } => results += 1,
                MentionKind::Block => self.add_successor(mention),
                MentionKind::Symbol { .. } => self.body.add_symbol_mention(op, mention),
                _ => self.check_alias(mention),
            }
        }
        let mut types = &meaning.signature.result_types[..];
        mentions.take(results).for_each(|group| self.add_results(op, group, &mut types));
        self.seal(op, ids, Segment { shape, ..segment }, meaning, row.number());
        true
    }

    pub(super) fn continuation(&mut self, row: RowRef<'a>, segment: Segment, rows: &mut Rows<'a>) {
        let Some(open) = self.operations.pop() else { return };
        if open.regions.is_inside {
            self.close_region(row.number(), false);
        }
        self.add_segment(open, row, segment, rows);
    }

    /// Ends the innermost operation, whose region lacks its `}`, before the row with the number `end`.
    pub(super) fn abandon_operation(&mut self, end: u32) {
        let Some(mut open) = self.operations.pop() else { return };
        if open.regions.is_inside {
            self.close_region(end, true);
        }
        let shape = self.context.intern_shape(self.context.shape(open.segments[0]).kind, Form::Broken, &[]);
        open.segments.push(shape);
        self.finish(open, Segment { shape, location: None.into(), opens_region: false }, &[], end);
    }

    #[inline]
    fn add_segment(&mut self, mut open: OpenOperation, row: RowRef<'a>, segment: Segment, rows: &mut Rows<'a>) {
        open.segments.push(segment.shape);
        let mut bound = Vec::new();
        for mention in self.body.mentions(row) {
            match mention.kind {
                MentionKind::Operand { .. } => open.operands.push(self.operand(mention)),
                MentionKind::Result { .. } => open.results.push(mention),
                MentionKind::Block => open.successors.push(mention),
                MentionKind::Argument(binding) => {
                    bound.extend(self.sort_argument(&mut open, mention, binding, segment))
                }
                MentionKind::Symbol { .. } => self.body.add_symbol_mention(open.op, mention),
                MentionKind::TypeAlias { .. } | MentionKind::AttributeAlias { .. } => self.check_alias(mention),
                MentionKind::Metadata { .. } | MentionKind::Literal { .. } | MentionKind::UnnamedArgument => {}
            }
        }
        if segment.opens_region {
            self.enter_region(open.op, &mut open.regions, bound, row, rows);
            return self.operations.push(open);
        }
        // With no region to bind them, these may yet turn out to be uses of values further down.
        let unbound =
            bound.iter().filter(|it| it.binding != Binding::Certain && !self.values.is_in_scope(it.mention.name));
        let possible_operands: Vec<Operand> = unbound.map(|it| self.operand(it.mention)).collect();
        self.finish(open, segment, &possible_operands, row.number());
    }

    /// Decides whether a name that may be a block argument is one, or a use, or both.
    fn sort_argument(
        &self,
        open: &mut OpenOperation,
        mention: LocalMention,
        binding: Binding,
        segment: Segment,
    ) -> Option<BoundName> {
        let is_defined = self.values.is_in_scope(mention.name) || self.values.known_uses.contains(&mention.place);
        let is_isolated = self.context.kind(self.context.shape(segment.shape).kind).has(Traits::ISOLATED);
        let is_use = match binding {
            Binding::Certain => false,
            // It hides a value from outside. In case it really is a use, keep that value alive.
            Binding::Strong => is_defined && !is_isolated && !open.has_operand(mention.name),
            Binding::Likely | Binding::Label => is_defined,
            Binding::Weak => is_defined || is_isolated,
        };
        if is_use {
            open.operands.push(self.operand(mention));
        }
        let index = open.argument_count;
        open.argument_count += 1;
        (!is_use || binding == Binding::Strong).then_some(BoundName { mention, binding, index })
    }

    #[inline]
    fn finish(&mut self, mut open: OpenOperation, last: Segment, possible_operands: &[Operand], last_row: u32) {
        let shape = self.resolve_aliases(self.joined(&open.segments));
        let (op, meaning, ids) = (open.op, self.context.meaning(shape), self.body.next_ids());
        let is_broken = meaning.signature.form == Form::Broken;
        match meaning.operand_order.as_deref().filter(|order| order.len() == open.operands.len()) {
            Some(order) => order.iter().for_each(|&place| self.add_use(op, open.operands[place as usize], is_broken)),
            None => open.operands.iter().for_each(|&operand| self.add_use(op, operand, is_broken)),
        }
        possible_operands
            .iter()
            .chain(open.regions.repeated_names())
            .for_each(|&operand| self.add_use(op, operand, true));
        let mut types = &meaning.signature.result_types[..];
        open.results.iter().for_each(|&group| self.add_results(op, group, &mut types));
        open.successors.iter().for_each(|&successor| self.add_successor(successor));
        self.finish_regions(&open.regions, meaning);
        self.seal(op, ids, Segment { shape, ..last }, meaning, last_row);
    }

    /// Defines a group of results, and takes their types off the front of `types`.
    #[inline]
    fn add_results(&mut self, op: Operation, group: LocalMention, types: &mut &[Type]) {
        let MentionKind::Result { count: named } = group.kind else { return };
        let count = named.min((types.len() as u32).max(MAX_UNTYPED_GROUP));
        if count < named {
            self.values.cut_groups.insert(group.name, named);
            self.values.rests_on_surroundings = true;
        }
        self.define(group, Definition::Result(op), types, count, Binding::Certain);
        *types = types.get(count as usize..).unwrap_or_default();
    }

    #[inline]
    fn seal(&mut self, op: Operation, ids: NextIds, whole: Segment, meaning: &Meaning, last_row: u32) {
        self.body.seal(op, ids, whole, meaning, last_row);
        if let Some(name) = meaning.symbol {
            self.define_symbol(op, name);
        }
    }

    #[inline]
    fn joined(&self, segments: &[Shape]) -> Shape {
        let [first, _, ..] = *segments else { return segments[0] };
        let (first, all) = (self.context.shape(first), || segments.iter().map(|&shape| self.context.shape(shape)));
        let worst = [Form::Broken, Form::ByShape].into_iter().find(|&form| all().any(|shape| shape.form == form));
        let items: SmallVec<[_; 32]> = all().flat_map(|shape| shape.items.iter().copied()).collect();
        self.context.intern_shape(first.kind, worst.unwrap_or(first.form), &items)
    }
}
