//! Writes a plan as text edits.

use ir_analyzer_analysis::flow::Target;
use ir_analyzer_dialects::Form;
use ir_analyzer_ir::spelling::{Literal, Local, Phrase, Slot, Typed};
use ir_analyzer_ir::structure::owners;
use ir_analyzer_ir::{Block, BodyRef, Operation, Use, Value};
use ir_analyzer_syntax::Span;
use rustc_hash::FxHashSet;

use super::branches::{jump_name, yield_of};
use super::naming::Naming;
use super::plan::{BodyPlan, Plan};
use super::{Subject, phis};
use crate::edit::{
    ConstantWriter, Lists, Notation, OuterNames, TextEdit, insert_line, literal_text, normalized, operation_text,
    outdent, remove_spans, rename_use, replace_operation,
};
use crate::numbering::pin_hidden;

#[derive(Default)]
struct Output {
    edits: Vec<TextEdit>,
    removed: Vec<Span>,
    /// Where an inlined operation starts, and the text of the block that takes its place.
    inlined: Vec<(u32, Span)>,
}

struct Writer<'p, 'a> {
    plan: &'p BodyPlan<'a>,
    body: BodyRef<'a>,
    naming: Naming,
    hoisted: FxHashSet<Value>,
    constants: ConstantWriter<'a>,
    out: &'p mut Output,
}

pub(super) fn edits(plan: &Plan) -> Vec<TextEdit> {
    let (document, mut out, mut outer_names) = (plan.dataflow.document(), Output::default(), OuterNames::default());
    for own in &plan.bodies {
        let body = own.site.body;
        if !owners(body).any(|(outer, op)| plan.drops(outer.id, Subject::Operation(op))) {
            let hoisted = own.hoisted.iter().map(|&(value, _)| value).collect();
            let (naming, constants) = (Naming::new(own, &mut outer_names), ConstantWriter::new(own.site));
            Writer { plan: own, body, naming, hoisted, constants, out: &mut out }.write();
        }
    }
    let Output { mut edits, removed, inlined } = out;
    edits.extend(remove_spans(document, removed));
    if !inlined.is_empty() {
        edits.sort_by_key(|edit| edit.span);
        outdent(document, &inlined, &mut edits);
    }
    normalized(edits)
}

impl Writer<'_, '_> {
    fn write(&mut self) {
        let (plan, body) = (self.plan, self.body);
        self.shorten_signature();
        for &(value, block) in &plan.hoisted {
            self.define_at_top(block, value);
        }
        for block in body.blocks() {
            if plan.kept.blocks.contains(block) {
                self.write_block(block);
            } else if body[body[block].region].owner.expand().is_none_or(|op| self.stays_with_regions(op)) {
                self.out
                    .removed
                    .push(body.document.spelling().with_introduction(body.document, body.block_span(block)));
            }
        }
        if plan.site.conventions().phis {
            phis::shorten(plan, &mut self.out.edits);
        }
        if plan.site.conventions().rising_numbers {
            self.out.edits.extend(pin_hidden(body, |local| match local {
                Local::Value(value) => plan.kept.values.contains(value),
                Local::Block(block) => plan.kept.blocks.contains(block),
            }));
        }
        let renamed = self
            .naming
            .definitions
            .iter()
            .filter(|(value, _)| !self.hoisted.contains(*value) || plan.written.contains(**value));
        self.out.edits.extend(renamed.map(|(&value, name)| TextEdit::replace(body.value_span(value), name)));
    }

    fn stays_with_regions(&self, op: Operation) -> bool {
        self.plan.kept.operations.contains(op) && !self.plan.is_inlined(op)
    }

    fn shorten_signature(&mut self) {
        let (plan, parameters) = (self.plan, self.plan.parameters());
        let Some((results, (outer, op))) = plan.results.as_ref().zip(self.body.owner()) else { return };
        let stays = |slot| match slot {
            Slot::Input(place) => parameters.get(place).is_none_or(|value| plan.kept.values.contains(value)),
            Slot::Result(place) => results[place],
        };
        if !(0..parameters.len()).map(Slot::Input).chain((0..results.len()).map(Slot::Result)).all(stays) {
            Lists::of_function(outer, op).expect("it was found before").retain(outer, stays, &mut self.out.edits);
        }
    }

    fn write_block(&mut self, block: Block) {
        let (plan, body, arguments) = (self.plan, self.body, self.body.arguments(block));
        let mut dropped = arguments.filter(|&argument| !plan.kept.values.contains(argument));
        if plan.site.conventions().phis {
            self.out.removed.extend(dropped.filter_map(|argument| body.statement_span(argument)));
        } else if dropped.next().is_some()
            && let Some(lists) = Lists::of_label(body, block)
        {
            let stays = |slot| matches!(slot, Slot::Input(at) if arguments.get(at).is_some_and(|it| plan.kept.values.contains(it)));
            lists.retain(body, stays, &mut self.out.edits);
        }
        for argument in arguments {
            if self.is_written_here(argument) {
                self.define_at_top(block, argument);
            }
        }
        body.operations_of(block).filter(|&op| !body[op].is_implied).for_each(|op| self.write_operation(op));
    }

    fn write_operation(&mut self, op: Operation) {
        let (plan, body) = (self.plan, self.body);
        let is_moved = body.results(op).any(|it| self.hoisted.contains(&it) && !plan.written.contains(it));
        let stays = plan.kept.operations.contains(op) && !is_moved;
        for value in body.results(op) {
            if !self.is_written_here(value) {
                continue;
            }
            if !stays && body.results(op).len() == 1 {
                let renamed = self.naming.uses.get(&value).map(|name| TextEdit::replace(body.value_span(value), name));
                self.out.edits.extend(renamed);
                let constant = self.constants.operation(value);
                return self.out.edits.extend(replace_operation(body, op, constant));
            }
            let definition = self.definition(value);
            self.out.edits.push(insert_line(body, op, &definition));
        }
        if !stays {
            self.out.removed.push(body.operation_span(op));
        } else if plan.is_inlined(op) {
            self.inline(op);
        } else if plan.taken.contains_key(&op) {
            self.jump(op);
        } else if plan.site.is_debug_record(op) {
            self.mend_debug_record(op);
        } else {
            self.rename_operands(op);
            self.shorten(op);
        }
    }

    fn rename_operands(&mut self, op: Operation) {
        let (plan, body, operands) = (self.plan, self.body, self.body.operands(op));
        for (place, operand) in operands.enumerate().filter(|&(_, operand)| plan.kept.uses.contains(operand)) {
            let source = if plan.swapped.contains(op) { operands.len() - 1 - place } else { place };
            if let Some(new) = body.operand(op, source) {
                self.redirect(operand, plan.resolve(new));
            }
        }
    }

    fn redirect(&mut self, operand: Use, new: Value) {
        if Some(new) != self.body.used_value(operand) || self.naming.uses.contains_key(&new) {
            let edit = rename_use(self.body, operand, &self.name(new));
            if self.body.document.slice(edit.span) != edit.text {
                self.out.edits.push(edit);
            }
        }
    }

    /// In place of a value that goes, the record gets its constant, or else poison.
    fn mend_debug_record(&mut self, record: Operation) {
        let (plan, site, body) = (self.plan, self.plan.site, self.body);
        for operand in body.operands(record) {
            let Some(value) = body.used_value(operand).map(|value| plan.resolve(value)) else { continue };
            if plan.kept.values.contains(value) || site.is_implied(value) {
                self.redirect(operand, value);
                continue;
            }
            let literal = site.constant(value).and_then(|constant| literal_text(body, value, constant));
            let poison = || body.document.spelling().literal(&Literal::Poison);
            self.out.edits.extend(literal.or_else(poison).map(|text| rename_use(body, operand, &text)));
        }
    }

    fn shorten(&mut self, op: Operation) {
        let (kept, body) = (&self.plan.kept, self.body);
        let stays = |slot| match slot {
            Slot::Input(place) => body.operands(op).get(place).is_none_or(|operand| kept.uses.contains(operand)),
            Slot::Result(place) => body.results(op).get(place).is_none_or(|result| kept.values.contains(result)),
        };
        if self.plan.is_shortened(op) {
            self.plan.lists(op).expect("else all items were kept").retain(body, stays, &mut self.out.edits);
        }
    }

    fn inline(&mut self, op: Operation) {
        let (body, whole) = (self.body, self.body.operation_span(op));
        let Some(Target::Block(block)) = self.plan.edges(op).next().map(|edge| edge.to) else {
            return self.out.removed.push(whole);
        };
        let region = body.region_span(body[block].region);
        self.out.removed.extend([Span::new(whole.start, region.start + 1), Span::new(region.end - 1, whole.end)]);
        self.out.removed.extend(body.block_header_span(block));
        if let Some(first) = body.operations_within(block).get(0).or(yield_of(&self.plan.site, block)) {
            self.out
                .inlined
                .push((whole.start, Span::new(body.operation_span(first).start, body.block_span(block).end)));
        }
    }

    fn jump(&mut self, op: Operation) {
        let (plan, body) = (self.plan, self.body);
        let Some((edge, name)) = plan.edges(op).next().zip(jump_name(body, op)) else { return };
        let Target::Block(block) = edge.to else { return };
        let label = body.successors(op).zip(body.successor_spans(op)).find(|&(target, _)| target == Some(block));
        let label = label.map(|(_, span)| body.document.slice(span)).unwrap_or_default();
        if plan.site.conventions().phis {
            self.rename_operands(op);
        }
        let passed = plan.site.facts.flow().handovers(edge).iter().map(|handover| handover.operand);
        let passed = passed.filter(|&it| plan.kept.uses.contains(it)).filter_map(|it| body.used_value(it));
        let notation = Notation::of_operation(body, op);
        let typed =
            |value: Value| Typed { value: self.name(plan.resolve(value)), ty: notation.type_text(body[value].ty) };
        let (passed, is_generic) = (Vec::from_iter(passed.map(typed)), body.signature(op).form == Form::Generic);
        let text = body.document.spelling().write(Phrase::Jump {
            operation: name,
            is_generic,
            label: &label,
            passed: &passed,
        });
        self.out.edits.extend(replace_operation(body, op, text + &body.document.spelling().jump_suffix(body, op)));
    }

    fn is_written_here(&self, value: Value) -> bool {
        self.plan.written.contains(value)
            && !self.hoisted.contains(&value)
            && !self.plan.site.conventions().inline_literals
    }

    fn define_at_top(&mut self, block: Block, value: Value) {
        let (first, definition) = (self.body.operations_within(block).get(0), self.definition(value));
        self.out.edits.extend(first.map(|first| insert_line(self.body, first, &definition)));
    }

    /// The whole operation for a constant that is new, or that moves.
    fn definition(&mut self, value: Value) -> String {
        let (body, op) = (self.body, self.body.defining_operation(value));
        let written = op.filter(|_| !self.plan.written.contains(value)).map(|op| operation_text(body, op));
        let (name, operation) = (self.name(value), written.unwrap_or_else(|| self.constants.operation(value)));
        self.constants.statement(value, &name, &operation)
    }

    fn name(&self, value: Value) -> String {
        debug_assert!(
            !self.plan.written.contains(value)
                || !self.body.is_in_group(value)
                || self.naming.uses.contains_key(&value)
        );
        self.naming.uses.get(&value).cloned().unwrap_or_else(|| self.body.value_name(value))
    }
}
