//! Links the body of a function. A `phi` becomes an argument of its block, and a literal an implied operation.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Form;
use ir_analyzer_dialects::format::Group;
use ir_analyzer_ir::seam::{
    BodyBuilder, Finding, Item, LinkInput, LocalMention, MentionPlace, NameTable, Place, RowRef, RowSpan, Segment,
    Shape,
};
use ir_analyzer_ir::{Block, Code, Definition, Operation, Region, Use, Value, ValueData};
use ir_analyzer_syntax::{MentionKind, Name, Type};
use smallvec::SmallVec;

use super::names::{LocalName, number_of};
use super::outline::{Instruction, Outline};
use super::phis::Entries;
use super::references::References;
use super::{redefinition, spelled};
use crate::parse::is_loop;
use crate::resolve::resolve;

pub(super) fn link(input: LinkInput, header: Shape) -> BodyBuilder {
    let (job, names) = (input.job, input.context.interner.name_count());
    let census = input.chunks.census(RowSpan::new(job.origin(), job.interior.end));
    let mut body = BodyBuilder::new(job, census, false);
    if is_loop(input.context, header) {
        body.side_tables_mut().is_excerpt = true;
    }
    let outline = Outline::of(&input, header, &mut body);
    let blocks = name_blocks(&input, &outline, &mut body);
    let mut linker = FunctionLinker {
        input,
        entries: Entries::of(&input, &outline, &blocks, &mut body),
        outline: &outline,
        body,
        blocks,
        values: NameTable::new(outline.instructions.len(), names),
        no_name: input.context.interner.name(""),
        phi_values: Vec::new(),
        pending: Vec::new(),
    };
    linker.link_blocks(header);
    linker.resolve_pending();
    linker.check_own_block_addresses(header);
    let FunctionLinker { mut body, entries, phi_values, .. } = linker;
    entries.finish(&input, &outline, &phi_values, &mut body);
    if outline.blocks.is_empty() && !outline.is_doubtful {
        let message = "this body is empty: add an instruction such as `ret`, or write `declare`";
        body.report(Finding::new(Code::InvalidOperation, body.opening_brace(Region::ROOT), message));
    }
    if !outline.phis.is_empty() {
        body.side_tables_mut().block_addresses.sort_by_key(|address| address.place);
    }
    body.close_region(Region::ROOT, job.interior.end, job.setting.lacks_closing_brace);
    body
}

/// The number of each block, by its name.
fn name_blocks(input: &LinkInput, outline: &Outline, body: &mut BodyBuilder) -> NameTable {
    let interner = &input.context.interner;
    let mut table = NameTable::new(outline.blocks.len(), interner.name_count());
    for (number, LocalName { name, place }) in (0..).zip(outline.blocks.iter().map(|block| block.name)) {
        let Some(first) = table.get(name) else {
            table.set(name, Some(number));
            continue;
        };
        if let Some((again, first)) = place.zip(outline.blocks[first as usize].name.place)
            && number_of(interner, name).is_none()
        {
            body.report(redefinition(&spelled(input, "%", name), Place::Mention(again), Place::Mention(first)));
        }
    }
    table
}

struct FunctionLinker<'a> {
    input: LinkInput<'a>,
    outline: &'a Outline<'a>,
    body: BodyBuilder,
    blocks: NameTable,
    /// The nearest definition above.
    values: NameTable,
    no_name: Name,
    entries: Entries,
    phi_values: Vec<Value>,
    /// The uses of names that are not defined above them.
    pending: Vec<(Use, LocalMention)>,
}

/// An operand whose use has not been added. A literal has its value already.
#[derive(Clone, Copy)]
struct Operand {
    mention: LocalMention,
    literal: Option<Value>,
    /// Its place among the entries, if it is written in a `phi`.
    entry: Option<usize>,
}

type Operands = SmallVec<[Operand; 8]>;

impl<'a> FunctionLinker<'a> {
    fn link_blocks(&mut self, header: Shape) {
        let outline = self.outline;
        for planned in &outline.blocks {
            let block = match planned.label {
                Some(label) => self.body.add_block(Region::ROOT, Some(label)),
                None if planned.name.name == self.no_name => self.body.add_block(Region::ROOT, None),
                None => self.body.add_unlabelled_block(Region::ROOT, planned.name.name, planned.first),
            };
            if block.index() == 0 {
                let function = self.input.context.signature(header).function.as_deref();
                for (place, &name) in outline.arguments.iter().enumerate() {
                    let ty = function.and_then(|function| function.inputs.get(place).copied());
                    self.define(name, ty.unwrap_or(Type::UNKNOWN), Definition::Argument(block));
                }
            }
            for phi in &outline.phis[planned.phis.clone()] {
                let value = self.define(phi.name, phi.ty, Definition::Argument(block));
                self.phi_values.push(value);
            }
            outline.instructions[planned.instructions.clone()].iter().for_each(|&it| self.instruction(block, it));
        }
    }

    #[inline]
    fn define(&mut self, LocalName { name, place }: LocalName, ty: Type, definition: Definition) -> Value {
        let value = self.body.add_value(ValueData { name, ty, definition, number: 0, mention: place });
        let earlier = self.values.set(name, Some(value.as_u32()));
        // A number that is used twice does not rise, which is reported as that.
        if let Some(place) = place.filter(|_| number_of(&self.input.context.interner, name).is_none()) {
            let block = || self.outline.blocks[self.blocks.get(name)? as usize].name.place;
            if let Some(other) = earlier.and_then(|it| self.body[Value::from_u32(it)].mention).or_else(block) {
                let (first, again) = (other.min(place), other.max(place));
                self.body.report(redefinition(
                    &spelled(&self.input, "%", name),
                    Place::Mention(again),
                    Place::Mention(first),
                ));
            }
        }
        value
    }

    #[inline]
    fn instruction(&mut self, block: Block, Instruction { row, mut shape, mut meaning, result }: Instruction<'a>) {
        let is_broken = meaning.signature.form == Form::Broken;
        let (mut operands, mut successors) = (Operands::new(), SmallVec::<[LocalMention; 2]>::new());
        let (mut others, mut follows_symbol) = (SmallVec::<[LocalMention; 4]>::new(), false);
        for mention in self.body.mentions(row) {
            match mention.kind {
                MentionKind::Operand { .. } if is_broken && self.is_no_value(mention) => {}
                MentionKind::Operand { .. } | MentionKind::Literal { .. } => {
                    operands.push(self.operand(block, row, mention, None))
                }
                MentionKind::Block if is_broken || !follows_symbol || self.is_successor(row, mention) => {
                    successors.push(mention)
                }
                MentionKind::Result { .. } => {}
                _ => others.push(mention),
            }
            follows_symbol = matches!(mention.kind, MentionKind::Symbol { .. });
        }
        if !successors.is_empty() && !self.outline.phis.is_empty() {
            let passed = self.pass_to_phis(block, row, &successors, &mut operands);
            if !is_broken && passed.iter().any(|types| !types.is_empty()) {
                shape = self.with_passed_types(shape, passed);
                meaning = self.input.context.meaning(shape);
            }
        }

        let segment = Segment { shape, location: None.into(), opens_region: false };
        let (op, ids) = (self.body.add_operation(block, row, segment), self.body.next_ids());
        let mut references = References::of(Some(op));
        others.into_iter().for_each(|mention| _ = references.note(&self.input, &mut self.body, mention));
        operands.into_iter().for_each(|operand| self.add_use(op, operand));
        if let Some(name) = result {
            let ty = meaning.signature.result_types.first().copied().unwrap_or(Type::UNKNOWN);
            self.define(name, ty, Definition::Result(op));
        }
        successors.into_iter().for_each(|successor| self.add_successor(successor, is_broken));
        self.body.seal(op, ids, segment, meaning, row.number());
    }

    /// In unreadable text, a name with `%` may also be that of a type or a block.
    fn is_no_value(&self, mention: LocalMention) -> bool {
        let is_other =
            self.blocks.get(mention.name).is_some() || self.input.aliases.resolver.type_alias(mention.name).is_some();
        is_other && self.values.get(mention.name).is_none()
    }

    /// The block of an address is followed by the literal that holds it, or by more of that.
    fn is_successor(&self, row: RowRef, block: LocalMention) -> bool {
        !self.body.mentions(row).any(|it| it.place > block.place && matches!(it.kind, MentionKind::Literal { .. }))
    }

    #[inline]
    fn operand(&mut self, block: Block, row: RowRef, mention: LocalMention, entry: Option<usize>) -> Operand {
        let MentionKind::Literal { shape } = mention.kind else { return Operand { mention, literal: None, entry } };
        let shape = resolve(self.input.context, self.input.aliases, Shape::from_u32(shape));
        let (segment, meaning) =
            (Segment { shape, location: None.into(), opens_region: false }, self.input.context.meaning(shape));
        let (op, ids) = (self.body.add_operation(block, row, segment), self.body.next_ids());
        self.body.mark_implied(op, mention.place);
        let ty = meaning.signature.result_types[0];
        let value = self.body.add_value(ValueData {
            name: self.no_name,
            ty,
            definition: Definition::Result(op),
            number: 0,
            mention: None,
        });
        self.body.seal(op, ids, segment, meaning, row.number());
        Operand { mention, literal: Some(value), entry }
    }

    /// Adds to `operands` what the `phi`s of each successor take from `block`. Returns their types, for each successor.
    fn pass_to_phis(
        &mut self,
        block: Block,
        row: RowRef,
        successors: &[LocalMention],
        operands: &mut Operands,
    ) -> Vec<Vec<Type>> {
        let outline = self.outline;
        let mut pass = |successor: &LocalMention| {
            let phis =
                self.blocks.get(successor.name).map_or(0..0, |target| outline.blocks[target as usize].phis.clone());
            for phi in phis.clone() {
                operands.push(match self.entries.take(block, phi) {
                    Some(entry) => self.operand(block, row, self.entries.all[entry].value, Some(entry)),
                    // The use stays without a value, and the `phi` gets the error.
                    None => Operand { mention: *successor, literal: None, entry: None },
                });
            }
            outline.phis[phis].iter().map(|phi| phi.ty).collect()
        };
        successors.iter().map(&mut pass).collect()
    }

    fn with_passed_types(&self, branch: Shape, passed: Vec<Vec<Type>>) -> Shape {
        let data = self.input.context.shape(branch);
        let mut items: Vec<Item> =
            data.items.iter().copied().filter(|item| !matches!(item, Item::Successor(_))).collect();
        for types in passed {
            items.push(Item::Successor(0));
            items.extend(types.into_iter().map(|ty| Item::Type(Group::Nowhere, ty)));
        }
        self.input.context.intern_shape(data.kind, data.form, &items)
    }

    #[inline]
    fn add_use(&mut self, user: Operation, Operand { mention, literal, entry }: Operand) {
        let is_name = matches!(mention.kind, MentionKind::Operand { .. });
        let value = if is_name { self.values.get(mention.name).map(Value::from_u32) } else { literal };
        let operand = self.body.add_use(user, mention.place, value);
        if value.is_none() {
            self.pending.push((operand, mention));
        }
        if let Some(entry) = entry {
            self.entries.all[entry].operand = Some(operand);
        }
    }

    fn add_successor(&mut self, mention: LocalMention, is_broken: bool) {
        let successor = self.body.add_successor(mention.place);
        match self.blocks.get(mention.name) {
            Some(block) => self.body.resolve_successor(successor, Block::from_u32(block)),
            None if is_broken || self.outline.is_doubtful => {}
            None => self.report_undefined(Code::UndefinedBlock, mention.name, mention.place),
        }
    }

    fn resolve_pending(&mut self) {
        for (operand, LocalMention { kind, name, place }) in std::mem::take(&mut self.pending) {
            if let Some(value) = self.values.get(name).filter(|_| kind != MentionKind::Block) {
                self.body.resolve_use(operand, Value::from_u32(value));
                continue;
            }
            self.body.note_unresolved(operand, name);
            let is_broken = self.input.context.shape(self.body[self.body.user(operand)].shape).form == Form::Broken;
            let may_be_hidden = self.body.is_excerpt()
                || self.outline.is_doubtful && number_of(&self.input.context.interner, name).is_some();
            if kind != MentionKind::Block && !is_broken && !may_be_hidden {
                self.report_undefined(Code::UndefinedValue, name, place);
            }
        }
    }

    /// Those of other functions are not checked, since an edit there would not be noticed here.
    fn check_own_block_addresses(&mut self, header: Shape) {
        let own = self.input.context.meaning(header).symbol.filter(|_| !self.outline.is_doubtful);
        for address in self.body.block_addresses().to_vec() {
            if Some(address.function) == own && self.blocks.get(address.label).is_none() {
                self.report_undefined(Code::UndefinedBlock, address.label, address.place);
            }
        }
    }

    #[cold]
    fn report_undefined(&mut self, code: Code, name: Name, place: MentionPlace) {
        let fault = match code {
            Code::UndefinedValue if self.blocks.get(name).is_some() => "is a block, not a value",
            Code::UndefinedBlock if self.values.get(name).is_some() => "is a value, not a block",
            _ => "is not defined",
        };
        self.body.report(Finding::new(
            code,
            Place::Mention(place),
            format!("`{}` {fault}", spelled(&self.input, "%", name)),
        ));
    }
}
