//! How constraints, attribute syntax, type rules and flags are spelled as terms, in both directions.

use bitflags::Flags;
use ir_analyzer_syntax::TypeData;

use super::Term;
use crate::{Aspect, AttributeSyntax, Enumeration, OpDef, Slot, Transform, TypeClass, TypeConstraint, TypeRule};

pub(super) fn constraint(term: &Term) -> Option<TypeConstraint> {
    use TypeConstraint::*;
    let parts = || term.arguments.iter().map(constraint).collect::<Option<Vec<_>>>();
    Some(match (term.head.as_str(), &term.arguments[..]) {
        ("any", []) => Any,
        ("unknown", []) => Unknown,
        ("all", _) => All(parts()?),
        ("one-of", _) => OneOf(parts()?),
        ("not", [inner]) => Not(Box::new(constraint(inner)?)),
        ("element", [inner]) => Element(Box::new(constraint(inner)?)),
        ("width", _) => Width(term.numbers()?),
        ("rank", _) => Rank(term.numbers()?),
        ("min-rank", [rank]) => MinRank(rank.head.parse().ok()?),
        ("count", _) => Count(term.numbers()?),
        ("shape", _) => Shape(term.numbers()?),
        (word, []) if word.starts_with('!') => Dialect(word[1..].to_owned()),
        (word, []) if TypeData::from_keyword(word).is_some() => Exactly(word.to_owned()),
        (word, []) => Class(TypeClass::from_keyword(word)?),
        _ => return None,
    })
}

pub(super) fn constraint_term(constraint: &TypeConstraint) -> Term {
    use TypeConstraint::*;
    match constraint {
        Any => Term::word("any"),
        Unknown => Term::word("unknown"),
        All(parts) => Term::new("all", parts.iter().map(constraint_term)),
        OneOf(parts) => Term::new("one-of", parts.iter().map(constraint_term)),
        Not(inner) => Term::new("not", [constraint_term(inner)]),
        Element(inner) => Term::new("element", [constraint_term(inner)]),
        Class(class) => Term::word(class.keyword()),
        Exactly(word) => Term::word(word),
        Width(widths) => Term::of_words("width", widths),
        Dialect(name) => Term::word(format!("!{name}")),
        Rank(ranks) => Term::of_words("rank", ranks),
        MinRank(rank) => Term::of_words("min-rank", [rank]),
        Count(counts) => Term::of_words("count", counts),
        Shape(shape) => Term::of_words("shape", shape),
    }
}

pub(super) fn attribute_syntax(term: &Term) -> Option<AttributeSyntax> {
    use AttributeSyntax::*;
    Some(match (term.head.as_str(), &term.arguments[..]) {
        ("any", []) => Any,
        ("typed", [ty]) => Typed(ty.head.clone()),
        ("array", []) => Array,
        ("unit", []) => Unit,
        ("symbol-name", []) => SymbolName,
        ("symbol", []) => SymbolRef,
        ("type", []) => Type,
        ("dense", [element]) => DenseArray(element.head.clone()),
        ("bracketed", [name, start, cases @ ..]) => {
            let mut keywords: Vec<String> = start.head.split(' ').map(str::to_owned).collect();
            let open = keywords.pop()?.parse().ok().filter(|open| "<([{".contains(*open))?;
            let cases = match cases {
                [] => None,
                [cases] => Some(enumeration(cases)?),
                _ => return None,
            };
            Bracketed { name: name.head.clone(), keywords, open, cases }
        }
        _ => Enum(enumeration(term)?),
    })
}

pub(super) fn attribute_syntax_term(syntax: &AttributeSyntax) -> Term {
    use AttributeSyntax::*;
    match syntax {
        Any => Term::word("any"),
        Typed(ty) => Term::of_words("typed", [ty]),
        Array => Term::word("array"),
        Unit => Term::word("unit"),
        SymbolName => Term::word("symbol-name"),
        SymbolRef => Term::word("symbol"),
        Type => Term::word("type"),
        DenseArray(element) => Term::of_words("dense", [element]),
        Enum(cases) => enumeration_term(cases),
        Bracketed { name, keywords, open, cases } => {
            let start = keywords.iter().rfold(open.to_string(), |rest, keyword| format!("{keyword} {rest}"));
            Term::new("bracketed", [name, &start].map(Term::word).into_iter().chain(cases.iter().map(enumeration_term)))
        }
    }
}

const ENUMERATIONS: [(&str, Option<char>); 3] = [("enum", None), ("flags", Some(',')), ("bar-flags", Some('|'))];

/// A case without `=number` has the number after that of the case before it.
fn enumeration(term: &Term) -> Option<Enumeration> {
    let &(_, separator) = ENUMERATIONS.iter().find(|(head, _)| *head == term.head)?;
    let mut next = 0u64;
    let cases = term.arguments.iter().map(|case| {
        let (keyword, number) = match case.head.rsplit_once('=') {
            Some((keyword, number)) => (keyword, number.parse().ok()?),
            None => (case.head.as_str(), next),
        };
        next = number.wrapping_add(1);
        Some((keyword.to_owned(), number))
    });
    Some(Enumeration { cases: cases.collect::<Option<_>>()?, separator })
}

fn enumeration_term(enumeration: &Enumeration) -> Term {
    let head = ENUMERATIONS.iter().find(|(_, separator)| *separator == enumeration.separator);
    let mut next = 0u64;
    let cases = enumeration.cases.iter().map(|(keyword, number)| {
        let is_implied = std::mem::replace(&mut next, number.wrapping_add(1)) == *number && !keyword.contains('=');
        if is_implied { keyword.clone() } else { format!("{keyword}={number}") }
    });
    Term::of_words(head.map_or("flags", |(head, _)| head), cases)
}

const ASPECTS: [(&str, Aspect); 3] =
    [("same-element", Aspect::ElementType), ("same-shape", Aspect::Shape), ("same-rank", Aspect::Rank)];

const TRANSFORMS: [(&str, Transform); 12] = [
    ("element", Transform::ElementType),
    ("complex-part", Transform::ComplexPart),
    ("booleans", Transform::Booleans),
    ("slice", Transform::Slice),
    ("slice-mask", Transform::SliceMask),
    ("tensor", Transform::Tensor),
    ("parameter", Transform::Parameter),
    ("inputs", Transform::Inputs),
    ("results", Transform::Results),
    ("each-element", Transform::EachElement),
    ("indices", Transform::Indices),
    ("dynamic-sizes", Transform::DynamicSizes),
];

pub(super) fn type_rule(term: &Term, def: &OpDef) -> Option<TypeRule> {
    let slots = || term.arguments.iter().map(|name| def.slot(&name.head)).collect::<Option<Vec<Slot>>>();
    if let Some(&(_, aspect)) = ASPECTS.iter().find(|(head, _)| *head == term.head) {
        return Some(TypeRule::Alike(aspect, slots()?));
    }
    let (from, to, transform) = match (term.head.as_str(), &term.words()[..]) {
        ("same", _) => return Some(TypeRule::Same(slots()?)),
        ("pairwise", [a, b]) => return Some(TypeRule::Pairwise(def.slot(a)?, def.slot(b)?)),
        ("wrap", [from, to, name]) => (def.slot(from)?, def.slot(to)?, Transform::Wrap(name.clone())),
        (head, [from, to]) => {
            (def.slot(from)?, def.slot(to)?, TRANSFORMS.into_iter().find(|(name, _)| *name == head)?.1)
        }
        _ => return None,
    };
    Some(TypeRule::Derived { from, to, transform })
}

pub(super) fn type_rule_term(rule: &TypeRule, def: &OpDef) -> Term {
    let over = |head: &str, slots: &[Slot]| Term::of_words(head, slots.iter().map(|&slot| def.slot_name(slot)));
    match rule {
        TypeRule::Same(slots) => over("same", slots),
        TypeRule::Pairwise(a, b) => over("pairwise", &[*a, *b]),
        TypeRule::Alike(aspect, slots) => over(spelling(&ASPECTS, aspect), slots),
        TypeRule::Derived { from, to, transform: Transform::Wrap(name) } => {
            Term::of_words("wrap", [def.slot_name(*from), def.slot_name(*to), name])
        }
        TypeRule::Derived { from, to, transform } => over(spelling(&TRANSFORMS, transform), &[*from, *to]),
    }
}

fn spelling<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> &'static str {
    table.iter().find(|(_, known)| known == value).expect("every variant has a spelling").0
}

/// A trait or effect: `no-terminator` for `NO_TERMINATOR`.
pub(super) fn flag<T: Flags>(word: &str) -> Option<T> {
    if word == "none" { Some(T::empty()) } else { T::from_name(&word.replace('-', "_").to_uppercase()) }
}

pub(super) fn flag_words<T: Flags>(flags: T) -> Vec<String> {
    flags.iter_names().map(|(name, _)| name.replace('_', "-").to_lowercase()).collect()
}
