//! The hover on an operation's name: its signature, its effects, and where to learn more.

use ir_analyzer_dialects::{Effects, Form, Signature};
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::Type;

use super::{list, upstream_pages};
use crate::Markup;

const EFFECTS: [(Effects, &str); 5] = [
    (Effects::READ, "reads memory"),
    (Effects::WRITE, "writes memory"),
    (Effects::ALLOCATE, "allocates memory"),
    (Effects::FREE, "frees memory"),
    (Effects::NESTED, "those of its regions"),
];
/// More would be cut from the line anyway.
const MAX_TYPES: usize = 64;

pub(super) fn describe(out: &mut Markup, body: BodyRef, op: Operation) {
    let (name, signature) = (body.operation_name(op), body.signature(op));
    out.code(name);
    if let Some(types) = types(body, op, signature) {
        out.text(" : ").code(&types);
    }
    let dialect = name.split_once('.').map(|(dialect, _)| dialect);
    let Some(def) = &signature.def else { return describe_unknown(out.line_break(), body, dialect) };
    out.line_break().strong("Effects").text(": ");
    let mut effects = signature.effects;
    if body.regions_of(op).next().is_none() {
        effects -= Effects::NESTED;
    }
    let words: Vec<_> = EFFECTS.iter().filter(|(effect, _)| effects.contains(*effect)).map(|(_, word)| *word).collect();
    if effects.contains(Effects::UNKNOWN) {
        out.text("unknown");
    } else if words.is_empty() {
        out.text("none");
    } else {
        list(out, &words, |out, word| _ = out.text(word));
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
        let printed = types.iter().take(MAX_TYPES).map(|&ty| body.interner().print_type(ty).to_string());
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

fn unindent(text: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text.lines().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let lines: Vec<&str> = text.lines().map(|line| line.get(common..).unwrap_or_default().trim_end()).collect();
    lines.join("\n").trim().to_owned()
}
