//! Adds to a function's attribute of the form `"key"="a,b"`.
//!
//! An attribute group is shared between functions, so it is never changed. It also overrides what is written on the function.

use ir_analyzer_ir::spelling::KeyedList;
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::{Attr, Interner, MentionKind, PartKind, Parts, Span, quote_llvm};

use super::lists::parameter_brackets;

pub(super) fn extend(body: BodyRef, function: Operation, more: KeyedList) -> Option<(Span, String)> {
    let (document, interner, parts) = (body.document, body.interner(), body.parts(function));
    let written = |items: &str| format!("{}={}", quote_llvm(more.key.as_bytes()), quote_llvm(items.as_bytes()));
    let Some(list) = parts.iter().rfind(|part| part.kind == PartKind::Attributes).map(|part| part.span) else {
        return Some((Span::empty_at(place_of_attributes(body, &parts)?), format!(" {}", written(more.items))));
    };
    let groups = document.mentions_in(list).filter(|it| matches!(it.kind, MentionKind::AttributeAlias { .. }));
    let groups =
        groups.filter_map(|it| Some((it.span, interner.members(body.section().aliases().attribute_alias(it.name)?)?)));
    let old_items = |entries: &[Attr]| entries.iter().rev().find_map(|&entry| value_under(interner, entry, more.key));
    let joined = |old: &str| written(&[old, more.items].join(if old.is_empty() { "" } else { "," }));

    match *Vec::from_iter(groups.filter(|(_, entries)| old_items(entries).is_some())) {
        [] => {}
        [(mention, entries)] => {
            let others = entries.iter().filter(|&&entry| value_under(interner, entry, more.key).is_none());
            let all = others.map(|&entry| spelled(interner, entry)).chain([Some(joined(old_items(entries)?))]);
            return Some((mention, all.collect::<Option<Vec<_>>>()?.join(" ")));
        }
        _ => return None,
    }
    // Of two with one key, the last counts.
    let (key, words) =
        (quote_llvm(more.key.as_bytes()), Vec::from_iter(parts.within(list).filter(|it| it.span != list)));
    let own = words.windows(3).rfind(|it| document.slice(it[0].span) == key && document.slice(it[1].span) == "=");
    let old =
        body.signature(function).attribute(interner, more.attribute).and_then(|it| old_items(interner.members(it)?));
    Some(match own {
        Some(own) => (own[0].span.union(own[2].span), joined(old?)),
        None => (Span::empty_at(list.end), format!(" {}", joined(old.unwrap_or_default()))),
    })
}

/// After the parameters, and what the grammar puts right behind them.
pub(super) fn place_of_attributes(body: BodyRef, parts: &Parts) -> Option<u32> {
    let mut end = parameter_brackets(parts)?.end;
    while let Some(next) = parts.iter().find(|part| part.span.start >= end) {
        let word = body.document.slice(next.span);
        if !matches!(&*word, "unnamed_addr" | "local_unnamed_addr" | "addrspace") && !word.starts_with('(') {
            break;
        }
        end = next.span.end;
    }
    Some(end)
}

fn value_under<'a>(interner: &'a Interner, entry: Attr, key: &str) -> Option<&'a str> {
    let &[found, value] = interner.members(entry)? else { return None };
    interner.string(value).filter(|_| interner.string(found) == Some(key))
}

/// An entry of a group, as it is written on a function.
fn spelled(interner: &Interner, entry: Attr) -> Option<String> {
    let (key, value) = match interner.members(entry) {
        Some(&[key, value]) => (interner.string(key)?, Some(interner.string(value)?)),
        _ => (interner.string(entry)?, None),
    };
    Some(match (crate::parse::keywords::ATTRIBUTES.contains(&key), value) {
        (true, None) => key.to_owned(),
        (true, Some(value)) if key == "align" => format!("align {value}"),
        (true, Some(value)) => format!("{key}({value})"),
        (false, None) => quote_llvm(key.as_bytes()),
        (false, Some(value)) => format!("{}={}", quote_llvm(key.as_bytes()), quote_llvm(value.as_bytes())),
    })
}
