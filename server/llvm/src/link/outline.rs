//! A first pass over a function, which finds its blocks and names what has no name.
//!
//! A branch carries what the `phi`s of its targets take, so they must be known before it is linked.

use std::ops::Range;

use ir_analyzer_dialects::{Form, Traits};
use ir_analyzer_ir::Code;
use ir_analyzer_ir::seam::{BodyBuilder, Finding, LinkInput, LocalMention, Meaning, Place, RowKind, RowRef, Shape};
use ir_analyzer_syntax::{MentionKind, Type};
use rustc_hash::FxHashSet;

use super::names::{LocalName, Numbering};
use crate::parse::PHI;
use crate::resolve::resolve;

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub arguments: Vec<LocalName>,
    pub blocks: Vec<PlannedBlock<'a>>,
    pub instructions: Vec<Instruction<'a>>,
    pub phis: Vec<Phi<'a>>,
    /// Some text is unreadable, so it may hide a number or an edge.
    pub is_doubtful: bool,
}

pub(super) struct PlannedBlock<'a> {
    pub name: LocalName,
    pub label: Option<LocalMention>,
    pub first: RowRef<'a>,
    pub instructions: Range<usize>,
    pub phis: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub row: RowRef<'a>,
    pub shape: Shape,
    pub meaning: &'a Meaning,
    pub result: Option<LocalName>,
}

#[derive(Clone, Copy)]
pub(super) struct Phi<'a> {
    pub row: RowRef<'a>,
    pub name: LocalName,
    pub ty: Type,
}

impl<'a> Outline<'a> {
    pub fn of(input: &LinkInput<'a>, header: Shape, body: &mut BodyBuilder) -> Outline<'a> {
        let (context, interior) = (input.context, input.job.interior);
        let mut outline = Outline { is_doubtful: context.shape(header).form == Form::Broken, ..Outline::default() };
        outline.instructions.reserve(interior.len() as usize);
        let mut numbering = Numbering::new(&context.interner);
        let mut rows = input.chunks.rows(input.job.origin()).take(1 + interior.len() as usize);
        for mention in rows.next().into_iter().flat_map(|header| body.mentions(header)) {
            match mention.kind {
                MentionKind::Argument(_) => outline.arguments.push(numbering.name(Some(mention))),
                MentionKind::UnnamedArgument => outline.arguments.push(numbering.name(None)),
                _ => {}
            }
        }
        let (phi, mut is_in_block) = (context.kind_named(PHI), false);
        let (is_excerpt, mut labels, mut is_repeated) = (body.is_excerpt(), FxHashSet::default(), false);
        for row in rows {
            let first = body.mentions(row).next();
            // The dump of a loop has an exit block once for each edge to it.
            if is_excerpt && matches!(row.kind, RowKind::Label(_)) {
                is_repeated = !labels.insert(first.map(|label| label.name));
            }
            if is_repeated {
                continue;
            }
            body.report_fault(input, row);
            let segment = match row.kind {
                RowKind::Operation { segment, .. } => segment,
                RowKind::Other => {
                    body.side_tables_mut().has_tally = true;
                    continue;
                }
                RowKind::Label(_) => {
                    outline.start_block(numbering.name(first), first, row);
                    is_in_block = true;
                    continue;
                }
                _ => continue,
            };
            let shape = resolve(context, input.aliases, segment.shape);
            let (meaning, written) =
                (context.meaning(shape), first.filter(|it| matches!(it.kind, MentionKind::Result { .. })));
            let (signature, is_broken) = (&meaning.signature, meaning.signature.form == Form::Broken);
            // Unreadable text after a terminator may as well be a label that lacks its colon.
            if !std::mem::replace(&mut is_in_block, !signature.has(Traits::TERMINATOR)) {
                outline.start_block(numbering.name(None), None, row);
            }
            outline.is_doubtful |= is_broken;
            if context.shape(shape).kind == phi && !is_broken {
                let ty = context.shape(shape).items.iter().find_map(|item| item.result_type()).unwrap_or(Type::UNKNOWN);
                outline.add_phi(Phi { row, name: numbering.name(written), ty }, body);
                continue;
            }
            let has_result = !signature.result_types.is_empty();
            if let Some(written) = written.filter(|_| !has_result && !is_broken) {
                let message =
                    format!("`{}` has no result here, so remove the name", context.interner.text(signature.name));
                body.report(Finding::new(Code::InvalidOperation, Place::Mention(written.place), message));
            }
            let result = (has_result || written.is_some()).then(|| numbering.name(written));
            outline.instructions.push(Instruction { row, shape, meaning, result });
            outline.blocks.last_mut().into_iter().for_each(|block| block.instructions.end += 1);
        }
        if is_excerpt {
            outline.name_function_entry(input, body);
        }
        numbering.fault.filter(|_| !outline.is_doubtful).into_iter().for_each(|fault| body.report(fault));
        outline
    }

    /// A loop's preheader may be the entry of the function, whose hidden number follows those of arguments that we cannot see.
    /// It is the one block without a label that a `phi` of the loop's header names.
    fn name_function_entry(&mut self, input: &LinkInput, body: &BodyBuilder) {
        let [PlannedBlock { label: None, .. }, header, ..] = &self.blocks[..] else { return };
        let labels: FxHashSet<_> = self.blocks.iter().filter_map(|block| Some(block.label?.name)).collect();
        let mut named = self.phis[header.phis.clone()].iter().flat_map(|phi| body.mentions(phi.row));
        let entry = named.find(|it| it.kind == MentionKind::Block && !labels.contains(&it.name));
        self.blocks[0].name.name = entry.map_or_else(|| input.context.interner.name(""), |it| it.name);
    }

    fn start_block(&mut self, name: LocalName, label: Option<LocalMention>, first: RowRef<'a>) {
        let [instructions, phis] = [self.instructions.len(), self.phis.len()].map(|count| count..count);
        self.blocks.push(PlannedBlock { name, label, first, instructions, phis });
    }

    fn add_phi(&mut self, phi: Phi<'a>, body: &mut BodyBuilder) {
        let Some(block) = self.blocks.last_mut() else { return };
        if !block.instructions.is_empty() && !self.is_doubtful {
            let place = Place::OperationName(body.local(phi.row.number()));
            body.report(Finding::new(
                Code::InvalidOperation,
                place,
                "a `phi` must come before the other instructions of its block",
            ));
        }
        block.phis.end += 1;
        self.phis.push(phi);
    }
}
