//! The variables of the source that a value stands for, as its debug records say.

use ir_analyzer_ir::metadata::Relation;
use ir_analyzer_ir::{BodyRef, Value};

use super::list;
use crate::Markup;
use crate::provenance::{loaded_variable, value_variables};

pub(super) fn describe(out: &mut Markup, body: BodyRef, value: Value) {
    let variables = value_variables(body, value);
    if variables.is_empty() {
        if let Some(variable) = loaded_variable(body, value) {
            out.line_break().strong("Variable").text(": loaded from ").code(&variable.name);
        }
        return;
    }
    list(out.line_break().strong("Variable").text(": "), &Vec::from_iter(&variables), |out, variable| {
        out.text(match variable.relation {
            Relation::Value => "",
            Relation::Address => "the address of ",
            Relation::Part => "a part of ",
        });
        match body.metadata_span(variable.node) {
            Some(node) => out.link(node.start, |label| label.code(&variable.name)),
            None => out.code(&variable.name),
        };
        out.text(if variable.is_inlined { " (inlined)" } else { "" });
    });
}
