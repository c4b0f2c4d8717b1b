//! Fills the tables of a body. A language's linker decides what each name means, and this keeps the tables consistent.
//!
//! Operations and blocks must be added in the order of the text, parents first.

use std::ops::Deref;

use cranelift_entity::EntityRef;
use ir_analyzer_syntax::{MentionKind, Name, SyntaxErrorKind, Type};

use crate::body::{SuccessorData, UseData};
use crate::seam::{
    Census, Finding, Job, LinkInput, Meaning, MentionPlace, Place, RowRef, RowSpan, Segment, Setting, SideTables,
};
use crate::{
    Block, BlockData, Body, Code, Definition, Ids, Operation, OperationData, Region, RegionData, SectionKind, Use,
    Value, ValueData,
};

pub struct BodyBuilder {
    body: Body,
    /// The bodies directly inside it.
    nested: Vec<Job>,
    /// What to take from the number of a row to make it local. Each nested body adds its rows.
    shift: u32,
}

/// A mention as a body sees it.
#[derive(Clone, Copy)]
pub struct LocalMention {
    pub kind: MentionKind,
    pub name: Name,
    pub place: MentionPlace,
}

/// The next use, value and successor.
#[derive(Clone, Copy)]
pub struct NextIds {
    first_use: usize,
    first_value: usize,
    first_successor: usize,
}

impl Deref for BodyBuilder {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        &self.body
    }
}

impl BodyBuilder {
    /// It starts with [`Region::ROOT`], which is open.
    pub fn new(job: Job, expected: Census, may_be_graph: bool) -> BodyBuilder {
        let mut body = Body::default();
        body.operations.reserve_exact(expected.operations as usize);
        body.values.reserve_exact(expected.values as usize);
        body.uses.reserve_exact(expected.uses as usize);
        let mut builder = BodyBuilder { body, nested: Vec::new(), shift: job.origin() };
        builder.push_region(None, job.interior.start - job.origin(), may_be_graph);
        builder
    }

    pub(crate) fn finish(mut self) -> (Body, Vec<Job>) {
        if !self.nested.is_empty() {
            // The room was reckoned with the nested bodies, and each of those reckons it again.
            self.body.operations.shrink_to_fit();
            self.body.values.shrink_to_fit();
            self.body.uses.shrink_to_fit();
        }
        self.body.implied.shrink_to_fit();
        self.body.regions.shrink_to_fit();
        self.body.blocks.shrink_to_fit();
        self.body.symbol_mentions.shrink_to_fit();
        if let Some(tables) = &mut self.body.side_tables {
            tables.metadata.shrink_to_fit();
            tables.metadata_uses.shrink_to_fit();
        }
        (self.body, self.nested)
    }

    /// For the number of a row that follows all nested bodies so far.
    #[inline]
    pub fn local(&self, number: u32) -> u32 {
        number - self.shift
    }

    #[inline]
    pub fn mentions<'a>(&self, row: RowRef<'a>) -> impl Iterator<Item = LocalMention> + Clone + use<'a> {
        let local = self.local(row.number());
        let mentions = row.mentions_in_chunk().iter().enumerate();
        mentions.map(move |(index, it)| LocalMention {
            kind: it.kind,
            name: it.name,
            place: MentionPlace::new(local, index),
        })
    }

    /// The region of `owner` that `opening` opens. It follows `previous`.
    pub fn add_region(
        &mut self,
        owner: Operation,
        previous: Option<Region>,
        opening: RowRef,
        may_be_graph: bool,
    ) -> Region {
        let region = self.push_region(Some(owner), self.local(opening.number()) + 1, may_be_graph);
        match previous {
            Some(previous) => self.body.regions[previous].next = region.into(),
            None => self.body.operations[owner].first_region = region.into(),
        }
        region
    }

    fn push_region(&mut self, owner: Option<Operation>, first_row: u32, may_be_graph: bool) -> Region {
        let (rows, blocks) = (RowSpan::empty_at(first_row), Default::default());
        let data =
            RegionData { owner: owner.into(), index: 0, may_be_graph, rows, blocks, next: None.into(), hole: None };
        self.body.regions.push(data)
    }

    /// Ends `region` before the row with the number `end`.
    pub fn close_region(&mut self, region: Region, end: u32, lacks_brace: bool) {
        self.close_last_block(region);
        self.body.regions[region].rows.end = self.local(end);
        if lacks_brace {
            self.body.braces.unclosed.get_or_insert(region);
        }
    }

    /// Makes `region`, which has the rows `interior`, a body of its own.
    pub fn nest_body(&mut self, region: Region, interior: RowSpan, setting: Setting) {
        self.nested.push(Job { interior, setting });
        self.body.regions[region].hole = Some(self.body.holes.len() as u32);
        self.body.holes.push(region);
        self.shift += interior.len();
    }

    /// What a region is to its owner is known only once all of that has been read.
    pub fn set_region_role(&mut self, region: Region, index: u32, may_be_graph: bool) {
        let data = &mut self.body.regions[region];
        (data.index, data.may_be_graph) = (index, may_be_graph);
    }

    /// Ends the region's last block, and starts another. A label is the first mention of its row.
    pub fn add_block(&mut self, region: Region, label: Option<LocalMention>) -> Block {
        self.close_last_block(region);
        let (values, operations) = (self.body.values.len(), self.body.operations.len());
        let block = self.body.blocks.push(BlockData {
            region,
            label: label.map(|label| label.name).into(),
            hidden_name: None.into(),
            first_row: label.map_or(self.body[region].rows.start, |label| label.place.row),
            arguments: Ids::new(values, values),
            operations: Ids::new(operations, operations),
            last: None.into(),
        });
        self.body.regions[region].blocks.push(block);
        block
    }

    /// Like [`BodyBuilder::add_block`], for a block that has a name but no label. `first` is its first statement.
    pub fn add_unlabelled_block(&mut self, region: Region, name: Name, first: RowRef) -> Block {
        let (block, first_row) = (self.add_block(region, None), self.local(first.number()));
        let data = &mut self.body.blocks[block];
        (data.hidden_name, data.first_row) = (name.into(), first_row);
        block
    }

    pub fn side_tables_mut(&mut self) -> &mut SideTables {
        self.body.side_tables.get_or_insert_default()
    }

    fn close_last_block(&mut self, region: Region) {
        if let Some(&block) = self.body.blocks_of(region).last() {
            let start = self.body[block].operations.indices().start;
            self.body.blocks[block].operations = Ids::new(start, self.body.operations.len());
        }
    }

    /// Takes back the entry block and its arguments, when nothing else has been added.
    pub fn remove_entry_block(&mut self) {
        self.body.values.clear();
        self.body.blocks.clear();
        self.body.regions[Region::ROOT].blocks.clear();
    }

    /// Starts the operation that `row` starts. [`BodyBuilder::seal`] ends it.
    #[inline]
    pub fn add_operation(&mut self, block: Block, row: RowRef, segment: Segment) -> Operation {
        let first_row = self.local(row.number());
        let op = self.body.operations.push(OperationData {
            block,
            location: None.into(),
            shape: segment.shape,
            is_implied: false,
            first_row,
            last_row: first_row,
            next: 0,
            results: Ids::new(0, 0),
            operands: Ids::new(0, 0),
            successors: 0..0,
            first_region: None.into(),
        });
        self.body.blocks[block].last = op.into();
        op
    }

    /// Says that `op` has no statement of its own: it goes before that of its row, and `text` stands for it.
    pub fn mark_implied(&mut self, op: Operation, text: MentionPlace) {
        self.body.operations[op].is_implied = true;
        self.body.implied.push((op, text));
    }

    #[inline]
    pub fn next_ids(&self) -> NextIds {
        let Body { uses, values, successors, .. } = &self.body;
        NextIds { first_use: uses.len(), first_value: values.len(), first_successor: successors.len() }
    }

    /// Gives `op` the uses, values and successors that were added since `ids`. `whole` is all of its segments in one, without
    /// aliases, and `last_row` is the number of the row that ends it.
    #[inline]
    pub fn seal(&mut self, op: Operation, ids: NextIds, whole: Segment, meaning: &Meaning, last_row: u32) {
        let (next, last_row) = (self.body.operations.len() as u32, self.local(last_row));
        let operands = Ids::new(ids.first_use, self.body.uses.len());
        let data = &mut self.body.operations[op];
        (data.shape, data.location, data.next, data.last_row) = (whole.shape, whole.location, next, last_row);
        data.operands = operands;
        data.results = Ids::new(ids.first_value, self.body.values.len());
        data.successors = ids.first_successor as u32..self.body.successors.len() as u32;
        if let Some(ranges) = &meaning.signature.successor_operands {
            for (successor, range) in self.body.successors[ids.first_successor..].iter_mut().zip(ranges) {
                successor.passed = Some(operands.slice(range.start as usize..range.end as usize));
            }
        }
        if !meaning.signature.symbol_references.is_empty() {
            self.body.symbol_users.push(op);
        }
    }

    /// An argument must follow the others of its block, and a result those of its operation.
    #[inline]
    pub fn add_value(&mut self, data: ValueData) -> Value {
        let definition = data.definition;
        let value = self.body.values.push(data);
        if let Definition::Argument(block) = definition {
            let arguments = &mut self.body.blocks[block].arguments;
            *arguments = Ids::new(arguments.indices().start, value.index() + 1);
        }
        value
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.body.values[value].ty = ty;
    }

    #[inline]
    pub fn add_use(&mut self, user: Operation, mention: MentionPlace, value: Option<Value>) -> Use {
        self.body.uses.push(UseData { value: value.into(), user, mention })
    }

    pub fn resolve_use(&mut self, operand: Use, value: Value) {
        self.body.uses[operand].value = value.into();
    }

    /// For each use that is left without a value, whether or not that is an error.
    pub fn note_unresolved(&mut self, operand: Use, name: Name) {
        self.body.unresolved.push((operand, name));
    }

    /// Returns its place among the successors of the whole body.
    pub fn add_successor(&mut self, mention: MentionPlace) -> usize {
        self.body.successors.push(SuccessorData { block: None.into(), mention, passed: None });
        self.body.successors.len() - 1
    }

    pub fn resolve_successor(&mut self, successor: usize, block: Block) {
        self.body.successors[successor].block = block.into();
    }

    pub fn add_symbol_mention(&mut self, op: Operation, mention: LocalMention) {
        self.body.symbol_mentions.push((op, mention.name, mention.place));
    }

    pub fn symbol(&self, table: Region, name: Name) -> Option<Operation> {
        self.body.symbols.get(&(table, name)).copied()
    }

    pub fn define_symbol(&mut self, op: Operation, name: Name) {
        self.body.symbols.insert((self.body.region_of(op), name), op);
    }

    pub fn report(&mut self, finding: Finding) {
        self.body.findings.push(finding);
    }

    pub fn finding_count(&self) -> usize {
        self.body.findings.len()
    }

    /// Reports the syntax error of `row`, if it has one.
    #[inline]
    pub fn report_fault(&mut self, input: &LinkInput, row: RowRef) {
        let Some(fault) = row.fault() else { return };
        let (context, place) = (input.context, Place::Fault(self.local(row.number())));
        let is_printed = input.job.setting.section == SectionKind::Dump;
        let code = if fault.error.kind == SyntaxErrorKind::Limit { Code::Limit } else { Code::Syntax };
        let is_certain = is_printed || fault.error.kind == SyntaxErrorKind::OtherVersion;
        self.report(match fault.mismatch {
            Some(mismatch) if is_certain || input.chunks.systematic.contains(mismatch) => {
                let name = context.interner.text(context.kind(mismatch.kind).name);
                Finding::other_version(context, name, place, &fault.error.message)
            }
            _ => Finding::new(code, place, &fault.error.message),
        });
    }

    /// Gives up on the body's structure, with one error.
    pub fn refuse(&mut self, place: Place, message: String) {
        if !std::mem::replace(&mut self.body.braces.past_limit, true) {
            self.report(Finding::new(Code::Limit, place, message));
        }
    }

    pub fn note_stray_brace(&mut self, row: RowRef) {
        let local = self.local(row.number());
        self.body.braces.stray.get_or_insert(local);
    }

    pub fn note_skipped_region(&mut self) {
        self.body.braces.has_skipped_region = true;
    }
}
