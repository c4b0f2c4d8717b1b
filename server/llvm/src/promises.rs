//! Reads what the attributes of a function or a call guarantee: what it does not do, and the ranges of its integers.

use ir_analyzer_dialects::{Intrinsic, Promises, Signature, StatedRange};
use ir_analyzer_syntax::{Attr, AttrData, Interner};

/// These say where or how a call is made. Any other bundle may make it read or write more than its callee does.
const PLAIN_BUNDLES: [&str; 4] = ["funclet", "kcfi", "ptrauth", "convergencectrl"];

pub(crate) fn add_to_function(interner: &Interner, function: &mut Signature) {
    function.promises = written(interner, function);
    let of_arguments = function.attribute(interner, "arg_attrs").and_then(|all| interner.members(all));
    let of_arguments = (0..).zip(of_arguments.unwrap_or_default()).filter_map(|(index, &attributes)| {
        Some(StatedRange { argument: Some(index), ..range_among(text_of(interner, attributes))? })
    });
    function.stated_ranges = of_arguments.chain(result_range(interner, function)).collect();
}

/// The call graph adds those of a callee that is no intrinsic.
pub(crate) fn add_to_call(interner: &Interner, call: &mut Signature) {
    let callee = call.attribute(interner, "callee").and_then(|callee| match interner.attr_data(callee) {
        AttrData::SymbolRef(path) => Some(interner.text(*path.first()?)),
        _ => None,
    });
    let built_in = callee.and_then(Intrinsic::named).map(|it| it.attributes);
    call.stated_ranges = result_range(interner, call).into_iter().chain(built_in.and_then(range_among)).collect();
    call.promises = match built_in {
        _ if must_stay(interner, call) => Promises::IGNORES_CALLEE,
        // LLVM replaces the attributes that the text declares for an intrinsic.
        Some(list) => written(interner, call) | promised_by(split(list)) | Promises::IGNORES_CALLEE,
        None => written(interner, call),
    };
    // A dump of a function has neither the declaration nor the group that would say so.
    if has_undefined_group(interner, call) && callee.is_some_and(is_known_to_return_twice) {
        call.promises |= Promises::RETURNS_TWICE;
    }
}

fn has_undefined_group(interner: &Interner, signature: &Signature) -> bool {
    let entries = signature.attribute(interner, "passthrough").and_then(|list| interner.members(list));
    entries.is_some_and(|entries| entries.contains(&Attr::UNKNOWN))
}

fn is_known_to_return_twice(callee: &str) -> bool {
    callee.contains("setjmp") || matches!(callee.trim_start_matches('_'), "vfork" | "getcontext" | "savectx")
}

/// Takes in the `!range` of a load or a call.
pub(crate) fn add_range_node(interner: &Interner, signature: &mut Signature) {
    let Some(node) = signature.attribute(interner, "!range").and_then(|node| interner.string(node)) else { return };
    signature.range_node = node.strip_prefix('!').and_then(|number| number.parse().ok());
    signature.stated_ranges = signature.stated_ranges.iter().copied().chain(range_in_node(node)).collect();
}

/// Covers all pairs of the node `!{i8 0, i8 2, ...}` that `text` ends with. LLVM demands that they rise.
pub(crate) fn range_in_node(text: &str) -> Option<StatedRange> {
    let members = text.split_once("!{")?.1.strip_suffix('}')?;
    let numbers: Vec<i128> = members.split(',').map(number_in).collect::<Option<_>>()?;
    let (&lower, &upper) = numbers.first().zip(numbers.last())?;
    let is_rising = numbers[..numbers.len() - 1].is_sorted();
    (numbers.len().is_multiple_of(2) && is_rising).then_some(StatedRange { argument: None, lower, upper })
}

fn must_stay(interner: &Interner, call: &Signature) -> bool {
    let tags = call.attribute(interner, "op_bundle_tags").and_then(|tags| interner.members(tags)).unwrap_or_default();
    let is_plain = |&tag: &Attr| interner.string(tag).is_some_and(|tag| PLAIN_BUNDLES.contains(&tag));
    !tags.iter().all(is_plain)
        || call.has_keyword(interner, "TailCallKind", "musttail")
        || call.attribute(interner, "has_side_effects").is_some()
}

fn written(interner: &Interner, signature: &Signature) -> Promises {
    let entries = signature.attribute(interner, "passthrough").and_then(|list| interner.members(list));
    promised_by(entries.unwrap_or_default().iter().map(|&entry| match interner.members(entry) {
        Some(&[name, argument]) => (text_of(interner, name), text_of(interner, argument)),
        _ => (text_of(interner, entry), ""),
    }))
}

/// Each attribute is its name and the text of its argument.
fn promised_by<'a>(attributes: impl Iterator<Item = (&'a str, &'a str)>) -> Promises {
    let (mut promises, mut of_memory) = (Promises::empty(), Promises::empty());
    for attribute in attributes {
        match attribute {
            (word, "") => promises |= Promises::named(word),
            ("memory", places) => of_memory = places.split(',').map(never_done).fold(Promises::NO_ACCESS, |a, b| a & b),
            _ => {}
        }
    }
    promises | of_memory
}

/// What `read` or `argmem: read` rules out.
fn never_done(place: &str) -> Promises {
    let (kind, access) = place.split_once(':').unwrap_or(("", place));
    Promises::of_access(access.trim(), kind.trim() == "argmem")
}

fn result_range(interner: &Interner, signature: &Signature) -> Option<StatedRange> {
    range_among(text_of(interner, signature.attribute(interner, "res_attrs")?))
}

/// That of `range(i32 0, 10)`, if `list` has it.
fn range_among(list: &str) -> Option<StatedRange> {
    // A string or a comment could hold anything.
    if !list.contains("range") || list.contains(['"', ';', '/']) {
        return None;
    }
    let (lower, upper) = split(list).filter(|(name, _)| *name == "range").last()?.1.split_once(',')?;
    Some(StatedRange { argument: None, lower: number_in(lower)?, upper: number_in(upper)? })
}

/// The number in `7` or `i32 7`.
fn number_in(text: &str) -> Option<i128> {
    let mut words = text.split_ascii_whitespace();
    words.next_back()?.parse().ok().filter(|_| words.count() <= 1)
}

/// The attributes in `nounwind memory(argmem: read)`, each as its name and the text of its argument.
fn split(mut list: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        list = Some(list.trim_start()).filter(|rest| !rest.is_empty())?;
        let (name, rest) = list.split_at(list.find(|c: char| c == '(' || c.is_whitespace()).unwrap_or(list.len()));
        let argument;
        (argument, list) = rest.strip_prefix('(').map_or(Some(("", rest)), |inside| inside.split_once(')'))?;
        Some((name, argument))
    })
}

pub(crate) fn text_of(interner: &Interner, attr: Attr) -> &str {
    match *interner.attr_data(attr) {
        AttrData::String(text) | AttrData::Keyword(text) => interner.text(text),
        _ => "",
    }
}
