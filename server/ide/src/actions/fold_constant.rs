//! "Fold constant": `%sum = arith.addi %a, %b : i32` becomes `%sum = arith.constant 42 : i32`.
//!
//! An operation with effects or other results stays, and constants above it take over the uses. In a language with inline
//! literals, the literal takes over the uses, and the operation goes if it can.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::constant::Constant;
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_rewrite::edit::{
    ConstantWriter, FreshNames, Renaming, Styles, TextEdit, insert_before, rename_use, replace_operation,
};
use ir_analyzer_rewrite::removal::can_erase;
use ir_analyzer_rewrite::simplify::{self, Request, Steps, Subject};

use super::{Action, ActionKind, Provider, Recipe, Site, listed};

pub(super) const PROVIDER: Provider = Provider { kind: ActionKind::QuickFix, fixes: Some("foldable"), title, edits };

/// A longer number is left out of the title.
const MAX_TITLE_BITS: u32 = 128;

/// The operations of `body` that "Fold constant" is offered on, each with the first result that it would replace.
pub fn foldable_operations<'a>(
    body: BodyRef<'a>,
    dataflow: &'a Dataflow,
) -> impl Iterator<Item = (Operation, Value, &'a Constant)> {
    let site = Site::new(body, dataflow);
    let (mut previous, mut styles) = (None, Styles::default());
    let defining = site.constant_values().filter_map(move |value| body.defining_operation(value));
    let distinct = defining.filter(move |&op| previous.replace(op) != Some(op));
    distinct.filter_map(move |op| {
        folded_results(&site, op, &mut styles).next().map(|(value, constant)| (op, value, constant))
    })
}

/// The arguments of blocks that have a statement of their own, and that "Fold constant" is offered on.
pub(crate) fn foldable_phis(site: Site) -> impl Iterator<Item = Value> {
    let phis = site.body.body.side_tables().argument_rows.iter().map(|&(phi, _)| phi);
    phis.filter(move |&phi| folded_phi(&site, phi).is_some())
}

/// For the `phi` at `offset`.
pub(super) fn of_phi(site: &Site, offset: u32) -> Option<Action> {
    let (body, phi) = (site.body, site.body.argument_stated_at(offset)?);
    Some(Action {
        title: title_for(site, [(phi, folded_phi(site, phi)?)].into_iter())?,
        kind: PROVIDER.kind,
        fixes: PROVIDER.fixes,
        span: body.statement_span(phi)?,
        recipe: Recipe::Request(Request::of(Steps::FOLD | Steps::SHORTEN, body.id, [Subject::Value(phi)])),
    })
}

fn folded_phi<'a>(site: &Site<'a>, phi: Value) -> Option<&'a Constant> {
    site.foldable(phi).filter(|_| !site.is_doubtful()).map(|(constant, _)| constant)
}

fn title(site: &Site, op: Operation) -> Option<String> {
    title_for(site, folded_results(site, op, &mut Styles::default()))
}

fn title_for<'a>(site: &Site, folded: impl Iterator<Item = (Value, &'a Constant)>) -> Option<String> {
    let describe = |(value, constant): (Value, &Constant)| match constant.as_int() {
        Some(int) if int.width() > MAX_TITLE_BITS && int.to_i64().is_none() => site.body.value_name(value),
        _ => format!(
            "{} to {}",
            site.body.value_name(value),
            constant.display(site.body.interner(), site.body[value].ty)
        ),
    };
    Some(format!("Fold constant {}", listed(folded.map(describe))?))
}

fn edits(site: &Site, op: Operation) -> Vec<TextEdit> {
    let body = site.body;
    if site.conventions().inline_literals {
        return simplify::edits(site.dataflow, Request::of(Steps::FOLD, body.id, [Subject::Operation(op)]));
    }
    let (mut writer, mut names, mut edits) = (ConstantWriter::new(*site), None, Vec::new());
    for (value, _) in folded_results(site, op, &mut Styles::default()) {
        let operation = writer.operation(value);
        if is_replaced_whole(site, op) {
            return replace_operation(body, op, operation);
        }
        let name = match Renaming::new(body.is_in_group(value), names.get_or_insert_with(|| FreshNames::new(body))) {
            Renaming::Uses(name) => {
                edits.extend(body.uses_of(value).iter().map(|&operand| rename_use(body, operand, &name)));
                name
            }
            Renaming::Definition(name) => {
                edits.push(TextEdit::replace(body.value_span(value), name));
                body.value_name(value)
            }
        };
        edits.push(insert_before(body, op, &writer.statement(value, &name, &operation)));
    }
    edits
}

fn folded_results<'a>(
    site: &Site<'a>,
    op: Operation,
    styles: &mut Styles,
) -> impl Iterator<Item = (Value, &'a Constant)> {
    site.body.results(op).filter_map(move |value| {
        let (constant, _) = site.foldable_with(value, styles)?;
        let changes_anything = is_replaced_whole(site, op) || site.is_used(value);
        // A misspelled use would be left without its value.
        let is_doubtful = site.conventions().inline_literals && site.is_doubtful();
        (changes_anything && !is_doubtful).then_some((value, constant))
    })
}

fn is_replaced_whole(site: &Site, op: Operation) -> bool {
    site.body.results(op).len() == 1 && can_erase(site, op)
}
