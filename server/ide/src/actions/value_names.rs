//! Gives the numbered values of a function readable names, or numbers them in the order of the text.

use ir_analyzer_dialects::{Form, Traits};
use ir_analyzer_ir::{BodyRef, Document, Target, Value};
use ir_analyzer_rewrite::edit::{FreshNames, TextEdit};
use ir_analyzer_syntax::{AttrData, Name, Namespace};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Action, ActionKind, Recipe, source_names};
use crate::names::value_scope;
use crate::rename::respell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scheme {
    Readable,
    Renumbered,
}

/// Offered on a numbered value, and on the name of its function.
pub(super) fn actions(document: &Document, offset: u32) -> Vec<Action> {
    let body = match document.target_at(offset) {
        Some((Target::Value { body, value, .. }, _)) if is_numbered(document.body(body), value) => {
            Some(document.body(body))
        }
        Some((Target::Symbol(symbol), span)) => {
            let outer = document.body(symbol.body);
            let region = outer.regions_of(symbol.op).next().filter(|_| outer.symbol_name_span(symbol.op) == span);
            region.and_then(|region| outer.nested_body(region))
        }
        _ => None,
    };
    let Some(body) = body.filter(|body| !body.is_garbled()) else { return Vec::new() };
    let values = numbered(body);
    let is_in_order = (0..).zip(&values).all(|(n, &value)| body.interner().text(body[value].name).parse() == Ok(n));
    let numbers_rise = document.spelling().conventions().rising_numbers;
    // Where a name may be used above its definition, a new one could capture a use that is undefined.
    let is_safe = !numbers_rise || !body.has_errors();
    let offers = [
        (
            is_safe && values.iter().any(|&it| may_be_named(body, it)),
            "Give numbered values readable names",
            Scheme::Readable,
        ),
        (!is_in_order && !numbers_rise, "Renumber values", Scheme::Renumbered),
    ];
    let action = |(_, title, scheme): (bool, &str, Scheme)| Action {
        title: title.to_owned(),
        kind: ActionKind::Rewrite,
        fixes: None,
        span: value_scope(body),
        recipe: Recipe::ValueNames(body.id, scheme),
    };
    offers.into_iter().filter(|offer| offer.0).map(action).collect()
}

pub(super) fn edits(body: BodyRef, scheme: Scheme) -> Vec<TextEdit> {
    if body.document.spelling().conventions().rising_numbers {
        return source_names::edits(body);
    }
    let (document, scope) = (body.document, value_scope(body));
    let text = document.slice(scope);
    let uses = body.uses().filter_map(|operand| Some((body.use_span(operand), body.used_value(operand)?)));
    let mut linked = Vec::from_iter(body.values().map(|value| (body.value_span(value), value)).chain(uses));
    // The sort is stable, and of a name that both defines and uses, the use counts.
    linked.sort_by_key(|&(span, _)| span);
    let mut linked = linked.into_iter().peekable();
    // A name with a mention that we cannot place is neither changed nor handed out.
    let (mut mentions, mut unclear) = (Vec::new(), FxHashSet::default());
    document.spelling().spelled_names(&text, Namespace::Value, &mut |name| {
        let span = name.span.plus(scope.start);
        let up_to_here = std::iter::from_fn(|| linked.next_if(|&(other, _)| other <= span));
        match up_to_here.last().filter(|&(other, _)| other == span) {
            Some((_, value)) => mentions.push((span, body[value].mention)),
            None if document.target_at(span.start).is_some() => {}
            None => _ = unclear.insert(name.bare.into_owned()),
        }
    });
    let (mut fresh, mut numbers) = (FreshNames::new(body), (0u32..).map(|number| number.to_string()));
    let mut names = FxHashMap::default();
    for value in numbered(body).into_iter().filter(|&it| !unclear.contains(body.interner().text(body[it].name))) {
        let name = match scheme {
            Scheme::Readable if !may_be_named(body, value) => None,
            Scheme::Readable => {
                let stem = stem(body, value);
                std::iter::repeat_with(|| fresh.take(&stem)).find(|name| !unclear.contains(&name[1..]))
            }
            Scheme::Renumbered => {
                let is_free = |number: &String| !unclear.contains(number.as_str()) && !fresh.is_in_other_body(number);
                numbers.find(is_free).map(|number| document.spell_name(Namespace::Value, &number))
            }
        };
        names.extend(name.map(|name| (body[value].mention, name)));
    }
    let changed = mentions.into_iter().filter_map(|(span, defined)| {
        let name = names.get(&defined).filter(|&name| *name != text[span.minus(scope.start).range()])?;
        Some(respell(document, span, name.clone()))
    });
    changed.collect()
}

fn is_numbered(body: BodyRef, value: Value) -> bool {
    body.interner().text(body[value].name).starts_with(|c: char| c.is_ascii_digit())
}

/// One value for each numbered name that the text defines, in its order.
fn numbered(body: BodyRef) -> Vec<Value> {
    let mut values = Vec::from_iter(body.values().filter(|&value| is_numbered(body, value)));
    values.sort_by_key(|&value| body[value].mention);
    values.dedup_by_key(|value| body[*value].mention);
    values
}

/// The parser of a custom form that we lack may keep a result's name as an attribute, as hardware dialects do.
fn may_be_named(body: BodyRef, value: Value) -> bool {
    body.defining_operation(value).is_none_or(|op| matches!(body.signature(op).form, Form::Generic | Form::Custom))
}

/// A constant goes by its value, a call or a global's address by the symbol, and any other result by its operation.
fn stem(body: BodyRef, value: Value) -> String {
    let Some(op) = body.defining_operation(value) else { return "arg".to_owned() };
    let (interner, signature) = (body.interner(), body.signature(op));
    let literal = signature.attribute(interner, "value").filter(|_| signature.has(Traits::CONSTANT));
    let last_name = |path: &[Name]| path.last().map_or("", |&name| interner.text(name)).to_owned();
    let word = match literal.or(signature.symbol_references.first().copied()).map(|attr| interner.attr_data(attr)) {
        Some(AttrData::Integer { text, .. }) => format!("c{}", interner.text(*text)),
        Some(AttrData::Bool(truth)) => truth.to_string(),
        Some(AttrData::SymbolRef(path)) => last_name(path),
        Some(_) => "cst".to_owned(),
        None => body.operation_name(op).rsplit('.').next().unwrap_or_default().to_owned(),
    };
    let word: String = word.chars().take(32).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if word.starts_with(|c: char| !c.is_ascii_digit()) { word } else { format!("v{word}") }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::actions::tests::check;

    const TEXT: &str = "
func.func @f$0(%addi: i8) -> i8 {
  %7 = arith.constant -5 : i8
  %0:2 = arith.mului_extended %7, %addi : i8
  %3 = arith.addi %0#0, %0#1 : i8
  %2 = my.wire %3 : i8
  %1 = call @f(%3) : (i8) -> i8
  return %1 : i8
}";

    #[test]
    fn names_come_from_operations() {
        check(
            "Give",
            TEXT,
            expect![[r#"
            Give numbered values readable names
            -  %7 = arith.constant -5 : i8
            -  %0:2 = arith.mului_extended %7, %addi : i8
            -  %3 = arith.addi %0#0, %0#1 : i8
            -  %2 = my.wire %3 : i8
            -  %1 = call @f(%3) : (i8) -> i8
            -  return %1 : i8
            +  %c_5 = arith.constant -5 : i8
            +  %mului_extended:2 = arith.mului_extended %c_5, %addi : i8
            +  %addi_1 = arith.addi %mului_extended#0, %mului_extended#1 : i8
            +  %2 = my.wire %addi_1 : i8
            +  %f = call @f(%addi_1) : (i8) -> i8
            +  return %f : i8
        "#]],
        );
    }

    #[test]
    fn numbers_follow_the_text() {
        check(
            "Renumber",
            TEXT,
            expect![[r#"
            Renumber values
            -  %7 = arith.constant -5 : i8
            -  %0:2 = arith.mului_extended %7, %addi : i8
            -  %3 = arith.addi %0#0, %0#1 : i8
            -  %2 = my.wire %3 : i8
            -  %1 = call @f(%3) : (i8) -> i8
            -  return %1 : i8
            +  %0 = arith.constant -5 : i8
            +  %1:2 = arith.mului_extended %0, %addi : i8
            +  %2 = arith.addi %1#0, %1#1 : i8
            +  %3 = my.wire %2 : i8
            +  %4 = call @f(%2) : (i8) -> i8
            +  return %4 : i8
        "#]],
        );
    }

    #[test]
    fn undefined_name_is_not_captured() {
        check(
            "Renumber",
            "%5$0 = my.a\nmy.use %5, %0",
            expect![[r#"
            Renumber values
            -%5 = my.a
            -my.use %5, %0
            +%1 = my.a
            +my.use %1, %0
        "#]],
        );
    }

    #[test]
    fn tidy_function_is_left_alone() {
        check("Renumber", "%0$0 = my.a\n%1 = my.a", expect!["not offered"]);
        check("Give", "func.func @f$0(%a: i1) { return }", expect!["not offered"]);
    }
}
