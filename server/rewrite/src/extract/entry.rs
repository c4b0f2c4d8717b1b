//! Writes the function that computes the slice.
//!
//! Values and blocks keep their numbers, so that they can be found in the source. A hidden number is written out, since it would
//! otherwise slide into the gap that a dropped statement leaves.

use std::cell::LazyCell;

use ir_analyzer_analysis::slice::{Part, Standalone};
use ir_analyzer_ir::extraction::{FunctionKind, NewFunction};
use ir_analyzer_ir::spelling::{Literal, Local, Phrase, Typed};
use ir_analyzer_ir::{Arrival, Block, BodyRef, Operation, Region, Value};
use ir_analyzer_syntax::{PartKind, Span, Type};

use super::names::Names;
use super::writer::Writer;
use super::{ENTRY, Refusal};
use crate::edit::{Notation, TextEdit, remove_operations};

struct Entry<'a> {
    body: BodyRef<'a>,
    slice: &'a Standalone,
    kind: FunctionKind<'a>,
    names: Names<'a>,
}

pub(super) fn write(body: BodyRef, slice: &Standalone, kind: FunctionKind, writer: &mut Writer) -> Result<(), Refusal> {
    let mut entry = Entry { body, slice, kind, names: Names::new(body, slice) };
    let notation = LazyCell::new(|| Notation::of_section(body));
    // Only a long type goes by its alias, which may be shorter by far.
    let type_text = |value: Value| {
        let ty = type_of(body, value)?;
        let brief = body.interner().brief_type(ty);
        let text = if brief.ends_with('…') { notation.type_text(ty) } else { brief };
        let refusal = || Refusal(format!("the type of {} is too long to write out", body.value_name(value)));
        if text.ends_with('…') { Err(refusal()) } else { Ok(text) }
    };
    let typed = |&value: &Value| Ok(Typed { value: entry.names.value(value), ty: type_text(value)? });
    let inputs: Vec<Typed> = slice.inputs.iter().map(typed).collect::<Result<_, _>>()?;
    let results: Vec<Typed> = slice.results.iter().map(typed).collect::<Result<_, _>>()?;
    let types: Vec<String> = results.iter().map(|result| result.ty.clone()).collect();
    let inputs = Vec::from_iter(slice.inputs.iter().copied().zip(inputs));
    let outputs = Vec::from_iter(slice.results.iter().copied().zip(results.iter().cloned()));
    let handles_exceptions = handles_exceptions(body, slice);
    let function = NewFunction { kind, name: ENTRY, body, inputs: &inputs, results: &outputs, handles_exceptions };
    let spelling = body.document.spelling();
    writer.line(&spelling.function_header(function).map_err(Refusal)?);
    writer.depth += 1;
    // A `phi` may name the first block, and without its label that would take a number.
    if spelling.conventions().phis
        && let Some(first) = body.entry_block(Region::ROOT)
        && (body[first].label.is_some() || slice.parts.iter().any(|part| matches!(part, Part::Label(_))))
    {
        entry.label(first, writer);
    }
    for &part in &slice.parts {
        match part {
            Part::Operation(op) if body[op].is_implied => {}
            Part::Operation(op) => writer.copy(body.operation_span(op), &entry.edits_of_operation(op)?),
            Part::Phi(phi) => entry.phi(phi, writer),
            Part::Label(block) => entry.label(block, writer),
            Part::Return => writer.line(&entry.returning(&results)),
            Part::Missed => entry.return_poison(&types, writer),
        }
    }
    writer.depth -= 1;
    writer.line("}");
    Ok(())
}

pub(super) fn handles_exceptions(body: BodyRef, slice: &Standalone) -> bool {
    slice.kept.iter().any(|op| body.document.spelling().opens_block(body, op))
}

impl Entry<'_> {
    fn label(&self, block: Block, writer: &mut Writer) {
        writer.depth -= 1;
        if let Some(header) = self.body.block_header_span(block) {
            writer.copy(header, &self.names.edits_of_label(block));
        } else if let Some(label) = self.written_number(Local::Block(block)) {
            writer.line(label.text.trim());
        }
        writer.depth += 1;
    }

    /// It loses the entries of the branches that are gone.
    fn phi(&self, phi: Value, writer: &mut Writer) {
        let body = self.body;
        let Some(statement) = body.statement_span(phi) else { return };
        let (parts, arrivals) = (body.document.parts_at(statement.start), body.arrivals_of(phi));
        let brought = |arrival: &Arrival| arrival.operand.filter(|&operand| self.slice.brings(body, operand));
        let brackets = |arrival: &Arrival| {
            let block = body.mention_span(arrival.block_place);
            parts.around(block).find(|part| part.kind == PartKind::Brackets).map_or(block, |part| part.span)
        };
        let entries = Vec::from_iter(arrivals.iter().map(brackets));
        let first_kept = arrivals.iter().position(|arrival| brought(arrival).is_some());
        let mut edits = Vec::from_iter(self.written_number(Local::Value(phi)));
        for (index, arrival) in arrivals.iter().enumerate() {
            // An entry takes the comma on the side of one that stays.
            let with_comma = match first_kept {
                Some(kept) if kept < index => Span::new(entries[index - 1].end, entries[index].end),
                _ => Span::new(entries[index].start, entries.get(index + 1).map_or(entries[index].end, |it| it.start)),
            };
            edits.extend(
                brought(arrival).map_or(Some(TextEdit::replace(with_comma, "")), |it| self.names.edit_of_use(it)),
            );
        }
        writer.copy(statement, &edits);
    }

    /// Drops what the slice does not need from the regions of `op`, and mends the names that leaned on where it stood.
    fn edits_of_operation(&self, op: Operation) -> Result<Vec<TextEdit>, Refusal> {
        let (body, spelling) = (self.body, self.body.document.spelling());
        let (kept, dropped): (Vec<_>, Vec<_>) =
            body.nested_operations(op).partition(|&inner| self.slice.kept.contains(inner));
        let mut edits = remove_operations(body, &dropped);
        edits.extend(kept.into_iter().chain([op]).flat_map(|op| self.names.edits_of_operation(op)));
        edits.extend(body.results(op).filter_map(|result| self.written_number(Local::Value(result))));
        if body.operation_name(op).contains('.') && !body.document.slice(body.name_span(op)).contains(['.', '"']) {
            edits.push(TextEdit::replace(body.name_span(op), body.operation_name(op)));
        }
        let mut replacements = spelling.moved(body, op).map_err(Refusal)?;
        if self.slice.unbranched == Some(op) {
            replacements.extend(spelling.unbranched(body, op).into_iter().flatten());
        }
        edits.extend(replacements.into_iter().map(|(span, text)| TextEdit::replace(span, text)));
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        Ok(edits)
    }

    /// `None` unless its number is hidden.
    fn written_number(&self, local: Local) -> Option<TextEdit> {
        let body = self.body;
        let number = match local {
            Local::Value(value) => body[value].mention.is_none().then_some(body[value].name)?,
            Local::Block(block) => body[block].hidden_name.expand()?,
        };
        let (offset, text) = body.document.spelling().name_hidden(body, local, body.interner().text(number))?;
        Some(TextEdit::replace(Span::empty_at(offset), text))
    }

    fn return_poison(&mut self, types: &[String], writer: &mut Writer) {
        let spelling = self.body.document.spelling();
        let mut poison = |ty: &String| {
            let value = spelling.literal(&Literal::Poison).unwrap_or_else(|| {
                let (result, operation) = (self.names.fresh.take("not_reached"), spelling.write(Phrase::Poison { ty }));
                writer.line(&spelling.write(Phrase::Definition { result: &result, operation: &operation }));
                result
            });
            Typed { value, ty: ty.clone() }
        };
        let values = Vec::from_iter(types.iter().map(&mut poison));
        writer.line(&self.returning(&values));
    }

    fn returning(&self, values: &[Typed]) -> String {
        self.body.document.spelling().write(Phrase::Yield { operation: self.kind.terminator, values })
    }
}

/// An operation that we read by shape may not tell, but one that uses its result may.
fn type_of(body: BodyRef, value: Value) -> Result<Type, Refusal> {
    let at_uses = body.uses_of(value).iter().filter_map(|&operand| {
        let user = body.user(operand);
        body.signature(user).operand_types.get(body.operands(user).index_of(operand)?).copied()
    });
    let known = [body[value].ty].into_iter().chain(at_uses).find(|&ty| !body.interner().type_contents(ty).unknown);
    known.ok_or_else(|| Refusal(format!("the type of {} is not known", body.value_name(value))))
}
