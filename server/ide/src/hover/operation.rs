//! The hover on an operation's name: its signature, its effects, its generic form, and where to learn more.

use ir_analyzer_analysis::behavior::only_runs_callee;
use ir_analyzer_dialects::{Effects, Form, Signature};
use ir_analyzer_ir::grammar::Instruction;
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::{Attr, AttrData, Name, Type, is_bare_identifier, quote};

use super::{layout, list, upstream_pages};
use crate::Markup;

const EFFECTS: [(Effects, &str); 5] = [
    (Effects::READ, "reads memory"),
    (Effects::WRITE, "writes memory"),
    (Effects::ALLOCATE, "allocates memory"),
    (Effects::FREE, "frees memory"),
    (Effects::NESTED, "those of its regions"),
];
/// More would be cut from the line anyway.
const MAX_ITEMS: usize = 64;

pub(super) fn describe(out: &mut Markup, body: BodyRef, op: Operation) {
    let (name, signature) = (body.operation_name(op), body.signature(op));
    out.code(name);
    if let Some(grammar) = body.document.language().grammar() {
        return describe_instruction(out, body, op, grammar.instruction(name));
    }
    if let Some(types) = types(body, op, signature) {
        out.text(" : ").code(&types);
    }
    let dialect = name.split_once('.').map(|(dialect, _)| dialect);
    let Some(def) = &signature.def else { return describe_unknown(out.line_break(), body, dialect) };
    describe_effects(out, body, op);
    if let Some(generic) = generic_form(body, op, signature) {
        out.paragraph_break()
            .strong("Generic form")
            .text(", without implied attributes:")
            .paragraph_break()
            .block(&generic);
    }
    if let Some(documentation) = &def.documentation {
        let parts = [documentation.summary.trim().to_owned(), unindent(&documentation.description)];
        let text = parts.join("\n\n");
        if !text.trim().is_empty() {
            out.paragraph_break().block(text.trim());
        }
    }
    if let Some(page) = dialect.and_then(upstream_pages::address) {
        out.paragraph_break().web_link("MLIR's documentation", page);
    }
}

/// `instruction` is `None` for what is none, such as a definition or a debug record.
fn describe_instruction(out: &mut Markup, body: BodyRef, op: Operation, instruction: Option<Instruction>) {
    let Some(Instruction { form, summary, page: (title, address), .. }) = instruction else { return };
    if !form.is_empty() {
        out.text(" ").code(form);
    }
    describe_effects(out.line_break().text(summary), body, op);
    layout::describe_offset(out, body, op);
    out.paragraph_break().web_link(title, address);
}

fn describe_effects(out: &mut Markup, body: BodyRef, op: Operation) {
    out.line_break().strong("Effects").text(": ");
    let mut effects = body.signature(op).effects;
    if body.regions_of(op).next().is_none() {
        effects -= Effects::NESTED;
    }
    let words: Vec<_> = EFFECTS.iter().filter(|(effect, _)| effects.contains(*effect)).map(|(_, word)| *word).collect();
    if effects.contains(Effects::UNKNOWN) && only_runs_callee(body.signature(op)) {
        out.text("those of its callee");
    } else if effects.contains(Effects::UNKNOWN) {
        out.text("unknown");
    } else if words.is_empty() {
        out.text("none");
    } else {
        list(out, &words, |out, word| _ = out.text(word));
    }
}

fn describe_unknown(out: &mut Markup, body: BodyRef, dialect: Option<&str>) {
    match dialect.filter(|dialect| !body.document.registry().dialect_names().contains(dialect)) {
        Some(dialect) => out.strong("Unknown dialect").text(" ").code(dialect),
        None => out.strong("Unknown operation"),
    };
    out.text(": it is not checked, and may have any effect.").paragraph_break();
    out.text("To teach it, list its ").code(".td").text(" file under ").code("tablegen.files").text(" in ");
    out.code("ir-analyzer.toml").text(", or declare its effects there under ").code("operations").text(".");
}

/// `None` unless the types are all known, and in MLIR's order.
fn types(body: BodyRef, op: Operation, signature: &Signature) -> Option<String> {
    let print = |types: &[Type]| {
        let printed = types.iter().take(MAX_ITEMS).map(|&ty| body.interner().print_type(ty));
        (!types.contains(&Type::UNKNOWN)).then(|| printed.collect::<Vec<_>>().join(", "))
    };
    if !matches!(signature.form, Form::Generic | Form::Custom) {
        return None;
    }
    let operands =
        body.operands(op).map(|operand| body.used_value(operand).map_or(Type::UNKNOWN, |value| body[value].ty));
    let (operands, results) = (print(&operands.collect::<Vec<_>>())?, print(&signature.result_types)?);
    Some(match signature.result_types.len() {
        1 if !results.starts_with('(') => format!("({operands}) -> {results}"),
        _ => format!("({operands}) -> ({results})"),
    })
}

/// Regions are left out, and so are keywords, for which each dialect has a generic spelling of its own.
fn generic_form(body: BodyRef, op: Operation, signature: &Signature) -> Option<String> {
    let interner = body.interner();
    let is_whole =
        body.operands(op).len().max(signature.result_types.len()).max(signature.attributes.len()) <= MAX_ITEMS;
    let types = types(body, op, signature).filter(|_| signature.form == Form::Custom && is_whole)?;
    let attribute = |&(key, value): &(Name, Attr)| {
        let key = interner.text(key);
        let key = if is_bare_identifier(key) { key.to_owned() } else { quote(key) };
        match interner.attr_data(value) {
            AttrData::Unit => key,
            AttrData::Keyword(_) | AttrData::Unknown => format!("{key} = …"),
            _ => format!("{key} = {}", interner.print_attr(value)),
        }
    };
    let operands = body.operands(op).filter_map(|operand| Some(body.value_name(body.used_value(operand)?)));
    let mut text = format!("{}({})", quote(body.operation_name(op)), operands.collect::<Vec<_>>().join(", "));
    let lists: [(&str, Vec<String>, &str); 3] = [
        ("[", body.successor_spans(op).map(|span| body.document.slice(span).into_owned()).collect(), "]"),
        (" (", body.regions_of(op).map(|_| "{…}".to_owned()).collect(), ")"),
        (" {", signature.attributes.iter().map(attribute).collect(), "}"),
    ];
    for (open, items, close) in lists.iter().filter(|(_, items, _)| !items.is_empty()) {
        text.extend([open, items.join(", ").as_str(), close]);
    }
    Some(format!("{text} : {types}"))
}

fn unindent(text: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text.lines().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let lines: Vec<&str> = text.lines().map(|line| line.get(common..).unwrap_or_default().trim_end()).collect();
    lines.join("\n").trim().to_owned()
}
