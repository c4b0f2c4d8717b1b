//! "Fold constant": `%sum = arith.addi %a, %b : i32` becomes `%sum = arith.constant 42 : i32`.
//!
//! An operation with effects or other results stays, and constants above it take over the uses.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::constant::Constant;
use ir_analyzer_analysis::fold::{constant_operation, has_constant_operation};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{BodyRef, Operation, Value};

use super::{ActionKind, Provider, Site, listed};
use crate::edit::{FreshNames, Notation, TextEdit, insert_before, location_text, rename_use, replace_operation};

pub(super) const PROVIDER: Provider = Provider { kind: ActionKind::QuickFix, fixes: Some("foldable"), title, edits };

/// A longer number is left out of the title.
const MAX_TITLE_BITS: u32 = 128;

/// The operations of `body` that "Fold constant" is offered on, each with the first result that it would replace.
pub fn foldable_operations<'a>(
    body: BodyRef<'a>,
    dataflow: &'a Dataflow,
) -> impl Iterator<Item = (Operation, Value, &'a Constant)> {
    let site = Site::new(body, dataflow);
    let mut previous = None;
    let defining = site.facts.constants().filter_map(move |(value, _)| body.defining_operation(value));
    let distinct = defining.filter(move |&op| previous.replace(op) != Some(op));
    distinct.filter_map(move |op| folded_results(&site, op).next().map(|(value, constant)| (op, value, constant)))
}

fn title(site: &Site, op: Operation) -> Option<String> {
    let describe = |(value, constant): (Value, &Constant)| match constant.as_int() {
        Some(int) if int.width() > MAX_TITLE_BITS && int.to_i64().is_none() => site.body.value_name(value),
        _ => format!(
            "{} to {}",
            site.body.value_name(value),
            constant.display(site.body.interner(), site.body[value].ty)
        ),
    };
    Some(format!("Fold constant {}", listed(folded_results(site, op).map(describe))?))
}

fn edits(site: &Site, op: Operation) -> Vec<TextEdit> {
    let body = site.body;
    let (notation, location, mut names) = (Notation::of_operation(body, op), location_text(body, op), None);
    let mut edits = Vec::new();
    for (value, constant) in folded_results(site, op) {
        let ty = body[value].ty;
        let spelled = constant_operation(body.signature(op), body.interner(), constant, ty, &notation.type_text(ty));
        let Some(text) = spelled else { continue };
        if is_replaced_whole(site, op) {
            return replace_operation(body, op, text);
        }
        let names = names.get_or_insert_with(|| FreshNames::new(body));
        let mut name = body.value_name(value);
        if body.is_in_group(value) {
            name = names.take("cst");
            edits.extend(body.uses_of(value).iter().map(|&operand| rename_use(body, operand, &name)));
        } else {
            // The constant takes the name, so no use changes.
            edits.push(TextEdit::replace(body.value_span(value), names.take("unused")));
        }
        edits.push(insert_before(body, op, &format!("{name} = {text}{location}")));
    }
    edits
}

fn folded_results<'a>(site: &Site<'a>, op: Operation) -> impl Iterator<Item = (Value, &'a Constant)> {
    let (body, signature) = (site.body, site.body.signature(op));
    let can_take_uses = move |value: Value| {
        let uses = body.uses_of(value);
        !uses.is_empty()
            && (!body.is_in_group(value) || uses.iter().all(|&operand| site.is_editable(body.user(operand))))
    };
    let constants = body.results(op).filter(|_| !signature.has(Traits::CONSTANT));
    constants.filter_map(|value| Some((value, site.constant(value)?))).filter(move |&(value, _)| {
        site.is_editable(op)
            && has_constant_operation(signature, body.interner(), body[value].ty)
            && (is_replaced_whole(site, op) || can_take_uses(value))
    })
}

fn is_replaced_whole(site: &Site, op: Operation) -> bool {
    site.body.results(op).len() == 1 && site.is_erasable(op)
}
