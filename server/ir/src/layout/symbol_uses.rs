//! Checks that symbols exist, and that calls fit their callees.

use ir_analyzer_dialects::{Signature, Traits};
use ir_analyzer_syntax::AttrData;

use super::Layout;
use super::symbols::resolve;
use crate::seam::{Context, Finding};
use crate::{BodyId, Code, Resolution, SectionKind, Symbol};

pub(super) fn check(context: &Context, layout: &Layout, id: BodyId) -> Vec<Finding> {
    let (interner, body, node) = (&context.interner, layout.body(id), layout.node(id));
    let section = &layout.sections[node.section as usize];
    let may_lack_symbols = section.kind != SectionKind::Plain || layout.node(section.body).is_garbled;
    if let Some(findings) = context.language.check_references(context, body, layout.body(section.body)) {
        return if may_lack_symbols || node.is_garbled { Vec::new() } else { findings };
    }
    let mut findings = Vec::new();
    for &op in body.symbol_users().iter().filter(|_| !node.is_garbled) {
        let signature = context.signature(body[op].shape);
        let Some(def) = signature.def.as_deref().filter(|def| {
            signature.operand_ends.is_some() && (def.call.is_some() || signature.has(Traits::SYMBOL_USER))
        }) else {
            continue;
        };
        for &(name, reference) in &signature.attributes {
            let (AttrData::SymbolRef(path), name) = (interner.attr_data(reference), interner.text(name)) else {
                continue;
            };
            let finding = |code: Code, message: String| Finding::new(code, body.symbol_place(op, path[0]), message);
            match resolve(context, layout, Symbol { body: id, op }, path) {
                Resolution::Missing if !may_lack_symbols && def.slot(name).is_some() => {
                    let message = format!("`{}` is not defined", interner.brief_attr(reference));
                    findings.push(finding(Code::UndefinedSymbol, message));
                }
                Resolution::Found(callee)
                    if def.call.as_ref().is_some_and(|call| call.callee == name) && signature.problem.is_none() =>
                {
                    let fault =
                        call_fault(context, signature, context.signature(layout.body(callee.body)[callee.op].shape));
                    let message = fault.map(|fault| format!("`{}` {fault}", interner.brief_attr(reference)));
                    findings.extend(message.map(|message| finding(Code::TypeMismatch, message).declared_by(callee)));
                }
                Resolution::Found(symbol) if signature.has(Traits::TYPED_BY_SYMBOL) => {
                    let declared = context.signature(layout.body(symbol.body)[symbol.op].shape);
                    let ty = ["type", "function_type"].into_iter().find_map(|name| declared.attribute(interner, name));
                    if let (Some(&AttrData::Type(ty)), Some(&result)) =
                        (ty.map(|ty| interner.attr_data(ty)), signature.result_types.first())
                        && interner.types_differ(ty, result)
                    {
                        let (name, ty, result) =
                            (interner.brief_attr(reference), interner.brief_type(ty), interner.brief_type(result));
                        let message = format!("`{name}` has type `{ty}`, but is used here as `{result}`");
                        findings.push(finding(Code::TypeMismatch, message).declared_by(symbol));
                    }
                }
                _ => {}
            }
        }
    }
    findings
}

fn call_fault(context: &Context, call: &Signature, callee: &Signature) -> Option<String> {
    let (interner, def) = (&context.interner, call.def.as_ref()?);
    // Across dialects, a call may wrap its arguments and results.
    let function = callee.function.as_deref().filter(|_| {
        call.has(Traits::EXACT_CALL) || callee.def.as_ref().is_some_and(|it| it.dialect() == def.dialect())
    })?;
    let passed = def.call.as_ref()?.arguments.as_ref().map_or(&call.operand_types[..], |group| call.types(group));
    let fixed = if function.variadic { &passed[..passed.len().min(function.inputs.len())] } else { passed };
    if interner.lists_differ(fixed, &function.inputs) {
        return Some(format!(
            "takes {}, but is given {}",
            interner.brief_types(&function.inputs),
            interner.brief_types(passed)
        ));
    }
    let (given, expected) = (&function.results, &call.result_types);
    let may_differ = call.has(Traits::CASTS_RESULTS) && given.len() == expected.len();
    (!may_differ && interner.lists_differ(given, expected)).then(|| {
        format!("returns {}, but this call expects {}", interner.brief_types(given), interner.brief_types(expected))
    })
}
