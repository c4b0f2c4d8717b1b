//! Finds what must go from a header, a call or a `ret` when a function loses an argument or its result.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::spelling::{List, ListOwner, Lists, ResultGroup, Slot};
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::{Part, PartKind, Parts, Span};

/// They stay true of a call that loses arguments or its result. Others, such as `!range`, may not.
const HARMLESS_ATTACHMENTS: [&str; 9] = [
    "!dbg",
    "!prof",
    "!tbaa",
    "!noalias",
    "!alias.scope",
    "!llvm.access.group",
    "!annotation",
    "!nosanitize",
    "!srcloc",
];

pub(super) fn find(body: BodyRef, owner: ListOwner) -> Option<Lists> {
    match owner {
        // Any attachment of a function may count its arguments, as the type in its debug info does.
        ListOwner::Function(op) => of_signature(body, op, &body.parts(op), &[]),
        ListOwner::Operation(op, _) if body.signature(op).has(Traits::RETURN) => of_return(body, op),
        ListOwner::Operation(op, _) => of_call(body, op),
        ListOwner::Label(_) => None,
    }
}

/// The brackets around the parameters of a function, or the arguments of a direct call.
pub(super) fn parameter_brackets(parts: &Parts) -> Option<Span> {
    let result = parts.iter().find(|part| part.kind == PartKind::ResultType(None))?;
    parts
        .iter()
        .find(|part| part.kind == PartKind::Brackets && part.span.start >= result.span.end)
        .map(|part| part.span)
}

fn of_return(body: BodyRef, op: Operation) -> Option<Lists> {
    let ty = body.parts(op).iter().find(|part| matches!(part.kind, PartKind::InputType(_)))?;
    let returned = ty.span.union(body.use_span(body.operands(op).next()?));
    Some(Lists { lists: vec![single(Slot::Input(0), returned, "void")], ..Lists::default() })
}

fn of_call(body: BodyRef, op: Operation) -> Option<Lists> {
    let (signature, parts) = (body.signature(op), body.parts(op));
    let has = |attribute| signature.attribute(body.interner(), attribute).is_some();
    if !has("callee") || has("var_callee_type") || has("op_bundle_tags") {
        return None;
    }
    let mut lists = of_signature(body, op, &parts, &HARMLESS_ATTACHMENTS)?;
    let before_result = Span::new(body.operation_span(op).start, parameter_brackets(&parts)?.start);
    // Only a call that gives a float may have fast-math flags.
    let flags = parts.within(before_result).find(|part| part.kind == PartKind::Optional);
    lists.lists.extend(flags.map(|flags| single(Slot::Result(0), flags.padded_span(), "")));
    if let Some(result) = body.results(op).next().filter(|&result| body[result].mention.is_some()) {
        let name = body.value_span(result);
        let equals = parts.within(before_result).find(|part| part.kind == PartKind::Mark)?;
        let keyword = parts.within(before_result).find(|part| part.span.start >= equals.span.end)?;
        lists.groups.push(ResultGroup { span: name, name_end: name.end, results: 0..1 });
        lists.all_groups = Span::new(name.start, keyword.span.start);
    }
    Some(lists)
}

fn of_signature(body: BodyRef, op: Operation, parts: &Parts, harmless_attachments: &[&str]) -> Option<Lists> {
    let is_doubtful = |part: Part| matches!(part.kind, PartKind::Entry(key) if !harmless_attachments.contains(&body.interner().text(key)));
    if parts.iter().any(is_doubtful) {
        return None;
    }
    let brackets = parameter_brackets(parts)?;
    let inside = Span::new(brackets.start + 1, brackets.end - 1);
    let mut lists = vec![List { first: Slot::Input(0), items: parts.items(brackets)?, emptied: (inside, "") }];

    let attributes = || parts.iter().filter(|part| matches!(part.kind, PartKind::Attribute(_)));
    let ty = parts.iter().find(|part| part.kind == PartKind::ResultType(None))?;
    let signature = body.signature(op);
    if !signature.function.as_ref().map_or(signature.result_types.is_empty(), |function| function.results.is_empty()) {
        let own = attributes().find(|part| part.span.end <= ty.span.start);
        // An address space may stand between the two.
        lists.extend(own.map(|own| single(Slot::Result(0), own.padded_span(), "")));
        lists.push(single(Slot::Result(0), ty.span, "void"));
    }
    let item_attributes = attributes().flat_map(|part| attribute_names(body, parts, part.span)).collect();
    Some(Lists { lists, item_attributes, ..Lists::default() })
}

/// Those in `span`, as MLIR's dialect calls them.
fn attribute_names(body: BodyRef, parts: &Parts, span: Span) -> Vec<String> {
    let arguments = parts.outermost(span, PartKind::Brackets);
    let words = parts.within(span).filter(|part| part.kind == PartKind::Word);
    let names = words.filter(|word| !arguments.iter().any(|brackets| brackets.covers(word.span)));
    let names = names.map(|word| body.document.slice(word.span));
    names.filter(|name| name.parse::<u64>().is_err()).map(|name| format!("llvm.{name}")).collect()
}

fn single(first: Slot, item: Span, in_its_place: &'static str) -> List {
    List { first, items: vec![item], emptied: (item, in_its_place) }
}
