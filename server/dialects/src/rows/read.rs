//! Applies the fields of a row to a description. Each field changes only what it mentions.

use super::{Definitions, Outcome, Term, parts, vocabulary};
use crate::access::{AccessDef, Displacement};
use crate::{
    Arity, AttributeDef, Call, Computation, Effects, OpDef, RegionDef, RegionFlow, Selector, Slot, SuccessorDef,
    ValueGroup,
};

pub(crate) fn apply(def: &mut OpDef, fields: &str, definitions: &Definitions) -> Outcome<()> {
    apply_each(def, parts(fields, 2), definitions)
}

/// Applies only the fields that fit every version of an operation, since they change none of its lists.
pub(crate) fn apply_meaning(def: &mut OpDef, fields: &str, definitions: &Definitions) -> Outcome<()> {
    apply_each(def, parts(fields, 2).filter(|(field, _)| matches!(*field, "computes" | "access")), definitions)
}

fn apply_each<'a>(
    def: &mut OpDef,
    fields: impl Iterator<Item = (&'a str, &'a str)>,
    definitions: &Definitions,
) -> Outcome<()> {
    for (field, value) in fields {
        let one_line = || value.split_whitespace().collect::<Vec<_>>().join(" ");
        match field {
            "syntax" => (def.syntax, def.is_generic_only) = (Some(one_line()), false),
            "replace" => {
                let text = one_line();
                let (old, new) = text.split_once(" =>").ok_or("`replace` needs `=>`")?;
                let syntax = def.syntax.as_mut().filter(|syntax| syntax.contains(old));
                let syntax = syntax.ok_or_else(|| format!("the syntax has no `{old}`"))?;
                *syntax = syntax.replace(old, new);
            }
            _ => set(def, field, &Term::parse_all(value, definitions)?)
                .ok_or_else(|| format!("cannot read `{field} {}`", one_line()))?,
        }
    }
    Ok(())
}

fn set(def: &mut OpDef, field: &str, terms: &[Term]) -> Option<()> {
    match (field, terms) {
        ("described", []) => def.is_described = true,
        ("generic-only", []) => (def.syntax, def.is_generic_only) = (None, true),
        ("by-shape", []) => (def.syntax, def.is_generic_only) = (None, false),
        ("operand", [name, details @ ..]) => set_group(&mut def.operands, &name.head, details)?,
        ("result", [name, details @ ..]) => set_group(&mut def.results, &name.head, details)?,
        ("attribute", [name, details @ ..]) => set_attribute(&mut def.attributes, &name.head, details)?,
        ("region", [name, details @ ..]) => set_region(&mut def.regions, &name.head, details)?,
        ("successor", [name, details @ ..]) => set_successor(def, &name.head, details)?,
        ("traits", _) => {
            for term in terms {
                let removed = term.head.strip_prefix('-');
                def.traits.set(vocabulary::flag(removed.unwrap_or(&term.head))?, removed.is_none());
            }
        }
        ("effects", _) => def.effects = effects(terms)?,
        ("access", [operand, details @ ..]) => {
            def.accesses.retain(|access| access.operand != operand.head);
            def.accesses.push(AccessDef::from_terms(operand, details)?);
        }
        ("computes", [word]) => def.computation = Some(Computation::from_word(&word.head)?),
        ("displaced", [word]) => def.displacement = Some(Displacement::from_word(&word.head)?),
        ("rules", _) => {
            for term in terms {
                match term.head.as_str() {
                    "none" => def.type_rules.clear(),
                    _ => def.type_rules.push(vocabulary::type_rule(term, def)?),
                }
            }
        }
        ("parents", _) => def.parents = terms.iter().map(|term| term.head.clone()).collect(),
        ("terminator", [] | [_]) => def.implicit_terminator = terms.first().map(|name| name.head.clone()),
        ("default-dialect", [name]) => def.default_dialect = Some(name.head.clone()),
        ("flow", [flow]) => def.flow = Some(RegionFlow::from_term(flow)?),
        ("selector", [selector]) => def.selector = Some(Selector::from_term(selector)?),
        ("call", [callee] | [callee, _]) => {
            def.call = Some(Call { callee: callee.head.clone(), arguments: terms.get(1).map(|name| name.head.clone()) })
        }
        _ => return None,
    }
    Some(())
}

fn set_group(groups: &mut Vec<ValueGroup>, marked: &str, details: &[Term]) -> Option<()> {
    let (group, arity) = entry(groups, marked, |group| &mut group.name);
    group.arity = arity.unwrap_or(group.arity.clone());
    for detail in details {
        match (detail.head.as_str(), &detail.arguments[..]) {
            ("type", [] | [_]) => group.fixed_type = detail.words().pop(),
            ("stripped", [] | [_]) => group.dialect_type = detail.words().pop(),
            ("sizes", [sizes]) => group.arity = Arity::Nested { sizes: sizes.head.clone() },
            ("effects", terms) => group.effects = effects(terms)?,
            _ => group.constraint = vocabulary::constraint(detail)?,
        }
    }
    Some(())
}

fn set_attribute(attributes: &mut Vec<AttributeDef>, marked: &str, details: &[Term]) -> Option<()> {
    let (attribute, arity) = entry(attributes, marked, |attribute| &mut attribute.name);
    attribute.optional = arity.map_or(attribute.optional, |arity| arity == Arity::Optional);
    for detail in details {
        if detail.head == "clause" {
            attribute.clause = Some(detail.words().pop()?);
            continue;
        }
        if detail.head == "piece" {
            attribute.is_piece = true;
            continue;
        }
        attribute.is_native = detail.head == "native";
        if !attribute.is_native {
            attribute.syntax = vocabulary::attribute_syntax(detail)?;
        }
    }
    Some(())
}

fn set_region(regions: &mut Vec<RegionDef>, marked: &str, details: &[Term]) -> Option<()> {
    let (region, arity) = entry(regions, marked, |region| &mut region.name);
    region.variadic = arity.map_or(region.variadic, |arity| arity == Arity::Variadic);
    for detail in details {
        if detail.head != "max-blocks" {
            return None;
        }
        region.max_blocks = Some(*detail.numbers()?.first()?);
    }
    Some(())
}

fn set_successor(def: &mut OpDef, marked: &str, details: &[Term]) -> Option<()> {
    let operands = match details.first().map(|group| def.slot(&group.head)) {
        Some(Some(Slot::Operand(index))) => Some(usize::from(index)),
        Some(_) => return None,
        None => None,
    };
    let (successor, arity) = entry::<SuccessorDef>(&mut def.successors, marked, |successor| &mut successor.name);
    successor.variadic = arity.map_or(successor.variadic, |arity| arity == Arity::Variadic);
    successor.operands = operands.or(successor.operands);
    Some(())
}

/// Finds or appends the entry that `marked` names, and gives the arity that its last character marks.
fn entry<'a, T: Default>(
    entries: &'a mut Vec<T>,
    marked: &str,
    name_of: fn(&mut T) -> &mut String,
) -> (&'a mut T, Option<Arity>) {
    let name = marked.trim_end_matches(['?', '*', '!']);
    let arity = match &marked[name.len()..] {
        "?" => Some(Arity::Optional),
        "*" => Some(Arity::Variadic),
        "!" => Some(Arity::One),
        _ => None,
    };
    let index = entries.iter_mut().position(|entry| name_of(entry) == name).unwrap_or_else(|| {
        entries.push(T::default());
        entries.len() - 1
    });
    name.clone_into(name_of(&mut entries[index]));
    (&mut entries[index], arity)
}

fn effects(terms: &[Term]) -> Option<Effects> {
    terms.iter().map(|term| vocabulary::flag::<Effects>(&term.head)).collect()
}
