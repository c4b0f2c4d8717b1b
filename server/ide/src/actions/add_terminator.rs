//! "Add `return`": ends a block that lacks its terminator. It hands on the latest values that have the types which are due.

use ir_analyzer_dialects::{Form, Traits};
use ir_analyzer_ir::spelling::{Phrase, Typed};
use ir_analyzer_ir::structure::{interior, owner_of};
use ir_analyzer_ir::{BodyRef, Code, Region, Value};
use ir_analyzer_rewrite::edit::{Notation, line_after, line_at_end};
use ir_analyzer_syntax::{Namespace, Span, Type};

use super::{Action, ActionKind, Recipe};

pub(super) fn action(body: BodyRef, cursor: Span) -> Option<Action> {
    if body.document.spelling().conventions().phis {
        return for_any_block(body, cursor);
    }
    let (body, region) = open_region(body, cursor)?;
    let (outer, owner) = owner_of(body, region)?;
    let signature = outer.signature(owner);
    let name = body.document.registry().terminator_name(signature.def.as_deref()?)?;
    // It is the verifier's to say that one is missing: some may be left out.
    let (span, header) = (body.region_span(region), outer.header_span(owner));
    let last = body.blocks_of(region).last().and_then(|&block| body.last_operation(block));
    let is_near =
        |at: Span| at.start == span.start || header.covers(at) || last.is_some_and(|last| body.name_span(last) == at);
    let mut errors = body.diagnostics_meeting(span.union(header), |code| code == Code::InvalidOperation).into_iter();
    let error = errors.find(|it| it.message.contains("terminator") && is_near(it.span))?;

    let types = signature.function.as_ref().map_or(&signature.result_types[..], |function| &function.results);
    let notation = Notation::of_operation(outer, owner);
    let typed = |(value, &ty)| Typed { value, ty: notation.type_text(ty) };
    let values: Vec<Typed> = latest_values(body, region, types).zip(types).map(typed).collect();
    let text = body.document.spelling().write(Phrase::Yield { operation: &name, values: &values });
    let (title, recipe) = (format!("Add `{text}`"), Recipe::Edit(line_at_end(body, region, &text)));
    Some(Action { title, kind: ActionKind::QuickFix, fixes: Some(error.code.name()), span: error.span, recipe })
}

/// Where a branch passes nothing, a block can also get one to the next.
fn for_any_block(body: BodyRef, cursor: Span) -> Option<Action> {
    let of_header = || body.nested_body(body.regions_of(body.operation_at(cursor.start)?).next()?);
    let body = Some(body).filter(|body| body.owner().is_some()).or_else(of_header)?;
    let ((outer, function), spelling) = (body.owner()?, body.document.spelling());
    let block = body.block_at(cursor.start);
    let is_open = |last| !body.signature(last).has(Traits::TERMINATOR) && body.signature(last).form != Form::Broken;
    if !body.has_errors() || body.is_garbled() || !block.and_then(|it| body.last_operation(it)).is_none_or(is_open) {
        return None;
    }
    let next = block.and_then(|block| body.blocks_of(Region::ROOT).get(body.block_position(block) + 1));
    let text = match next {
        Some(&next) => {
            let label = body.block_name(next)?;
            spelling.write(Phrase::Jump { operation: "llvm.br", is_generic: false, label: &label, passed: &[] })
        }
        None => {
            let types = &outer.signature(function).function.as_ref()?.results;
            let typed = |(value, &ty)| Typed { value, ty: body.interner().print_type(ty) };
            let values: Vec<Typed> = latest_values(body, Region::ROOT, types).zip(types).map(typed).collect();
            let operation = spelling.function_kind(body, Region::ROOT).terminator;
            spelling.write(Phrase::Yield { operation, values: &values })
        }
    };
    let edit = match block.filter(|_| next.is_some()) {
        Some(block) => line_after(body, block, &text),
        None => line_at_end(body, Region::ROOT, &text),
    };
    let span = block.map_or(body.region_span(Region::ROOT), |block| body.block_span(block));
    let (title, fixes) = (format!("Add `{text}`"), Some(Code::InvalidOperation.name()));
    Some(Action { title, kind: ActionKind::QuickFix, fixes, span, recipe: Recipe::Edit(edit) })
}

/// The region at the cursor, or that of the header at the cursor, if its last block does not end in a terminator.
fn open_region(body: BodyRef<'_>, cursor: Span) -> Option<(BodyRef<'_>, Region)> {
    let header = body.operation_at(cursor.start).filter(|&op| body.header_span(op).touches(cursor.start));
    let own = header.into_iter().flat_map(|op| body.body.regions_of(op)).map(|region| interior(body, region));
    let around = body.block_at(cursor.start).map_or(Region::ROOT, |block| body[block].region);
    own.chain([(body, around)]).find(|&(body, region)| {
        let last = body.blocks_of(region).last().and_then(|&block| body.last_operation(block));
        let is_open = |last| !body.signature(last).has(Traits::TERMINATOR) && body.signature(last).form != Form::Broken;
        body.has_errors() && !body.is_garbled() && last.is_none_or(is_open)
    })
}

/// For each type, the last value of the region's last block that has it and is not taken yet. Failing that, a name to fill in.
fn latest_values(body: BodyRef, region: Region, types: &[Type]) -> impl Iterator<Item = String> {
    let statements = |block| body.body.operations_of(block).filter(|&op| !body[op].is_implied);
    let in_block = |&block| body.arguments(block).chain(statements(block).flat_map(|op| body.results(op)));
    let mut free: Vec<Value> = body.blocks_of(region).last().into_iter().flat_map(in_block).collect();
    let mut take = |&ty: &Type| free.iter().rposition(|&value| body[value].ty == ty).map(|at| free.remove(at));
    let taken: Vec<Option<Value>> = types.iter().rev().map(&mut take).collect();
    let placeholder = body.document.spell_name(Namespace::Value, "result");
    taken.into_iter().rev().map(move |value| value.map_or(placeholder.clone(), |value| body.value_name(value)))
}

#[cfg(test)]
mod tests {

    use super::*;
    use ir_analyzer_rewrite::edit::TextEdit;

    fn mended(text: &str) -> Option<String> {
        let (document, offset) = crate::fixture::with_cursor(text);
        let Recipe::Edit(edit) = action(document.body_at(offset), Span::empty_at(offset))?.recipe else { return None };
        let text = TextEdit::apply_all(&document.text().to_string(), &[edit]);
        assert_eq!(ir_analyzer_mlir::parse(&text).diagnostics(), [], "{text}");
        Some(text)
    }

    #[test]
    fn a_function_returns_its_latest_values() {
        assert_eq!(
            mended("func.func @f(%a: i8) -> (i8, i8) {\n  %b = arith.ad$0di %a, %a : i8 // twice\n}").unwrap(),
            "func.func @f(%a: i8) -> (i8, i8) {\n  %b = arith.addi %a, %a : i8 // twice\n  return %a, %b : i8, i8\n}"
        );
        assert_eq!(mended("func.func @f() $0{\n}").unwrap(), "func.func @f() {\n  return\n}");
        assert_eq!(mended("llvm.func @f(%a: i8) $0{}").unwrap(), "llvm.func @f(%a: i8) {\n  llvm.return\n}");
    }

    #[test]
    fn a_loop_yields_only_if_it_has_results() {
        let text = "func.func @f(%n: index) {
  %r = scf.f$0or %i = %n to %n step %n iter_args(%a = %n) -> index {
    %b = arith.addi %a, %i : index
  }
  return
}";
        assert!(mended(text).unwrap().contains("index\n    scf.yield %b : index\n  }"));
        assert_eq!(mended("func.func @f(%n: index) {\n  scf.f$0or %i = %n to %n step %typo {\n  }\n  return\n}"), None);
    }
}
