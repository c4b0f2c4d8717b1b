//! Shows the form of the operation that is being typed, or the type of the function that it calls.

use std::ops::Range;

use ir_analyzer_dialects::format::{Group, Step};
use ir_analyzer_dialects::{FunctionType, OpDef, TypeConstraint};
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::{Interner, TokenKind};

use super::expected::expected_steps;
use super::statement::Statement;
use super::template::Template;

#[derive(Clone, Debug, Default)]
pub struct SignatureHelp {
    pub label: String,
    /// The bytes of each in the label, and what it must be.
    pub parameters: Vec<(Range<usize>, Option<String>)>,
    pub active: Option<usize>,
}

pub fn signature_help(document: &Document, offset: u32) -> Option<SignatureHelp> {
    if let Some(grammar) = document.language().grammar() {
        return super::fixed_grammar::signature_help(document, grammar.due(document, offset)?);
    }
    let statement = Statement::at(document, offset)?;
    if let Some((name, function, index)) = statement.call() {
        return Some(of_call(document.interner(), name, function, index));
    }
    let def = statement.definition().filter(|def| def.is_described)?;
    if statement.is_generic() {
        return of_operands(&statement, &def);
    }
    let steps = &def.format().ok()?.steps;
    let expected = expected_steps(&statement, &def);
    let is_hole = |step: &Step| !matches!(step, Step::Literal(_) | Step::AttributeDictionary { .. } | Step::Properties);
    let active = expected.iter().find(|(_, step)| is_hole(step)).map(|&(counter, _)| counter);
    let mut template = Template::of(&def, active).filter(|template| !template.holes.is_empty())?;
    template.holes.retain(|hole| !hole.range.is_empty());
    let parameter = |hole: &super::template::Hole| {
        let needs = match steps[hole.step] {
            Step::Operands(Group::Operand(index), _) => describe(&def.operands[usize::from(index)].constraint),
            _ => None,
        };
        (def.name.len() + hole.range.start..def.name.len() + hole.range.end, needs)
    };
    Some(SignatureHelp {
        label: format!("{}{}", def.name, template.text),
        parameters: template.holes.iter().map(parameter).collect(),
        active: template.holes.iter().position(|hole| Some(hole.step) == active),
    })
}

fn of_call(interner: &Interner, name: &str, function: &FunctionType, index: usize) -> SignatureHelp {
    let mut help = in_parentheses(name, function.inputs.iter().map(|&ty| (interner.brief_type(ty), None)));
    help.label += &format!(" -> {}", interner.print_types(&function.results));
    SignatureHelp { active: (index < function.inputs.len()).then_some(index), ..help }
}

/// Past a group whose size varies, the text does not say which operand comes next.
fn of_operands(statement: &Statement, def: &OpDef) -> Option<SignatureHelp> {
    let arguments = statement.arguments();
    if arguments.is_empty() || arguments.iter().any(|token| token.kind == TokenKind::RParen) {
        return None;
    }
    let index = arguments.iter().filter(|token| token.kind == TokenKind::Comma).count();
    let varying = def.operands.iter().position(|group| group.arity != ir_analyzer_dialects::Arity::One);
    let active = Some(index).filter(|&index| index < varying.map_or(def.operands.len(), |first| first + 1));
    let operands = def.operands.iter().map(|group| (format!("%{}", group.name), describe(&group.constraint)));
    Some(SignatureHelp { active, ..in_parentheses(&format!("\"{}\"", def.name), operands) })
}

pub(super) fn in_parentheses(name: &str, parameters: impl Iterator<Item = (String, Option<String>)>) -> SignatureHelp {
    let mut help = SignatureHelp { label: format!("{name}("), ..SignatureHelp::default() };
    for (text, needs) in parameters {
        help.label.extend([if help.parameters.is_empty() { "" } else { ", " }, &text]);
        help.parameters.push((help.label.len() - text.len()..help.label.len(), needs));
    }
    help.label.push(')');
    help
}

fn describe(constraint: &TypeConstraint) -> Option<String> {
    (!matches!(constraint, TypeConstraint::Any | TypeConstraint::Unknown)).then(|| constraint.describe())
}
