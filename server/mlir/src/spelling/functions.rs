//! Writes a new function of the same kind as one that the text has.
//!
//! MLIR's own kinds all give a `func.func`, which takes any type and stands in any module. Other projects' tools may lack that.

use std::collections::BTreeMap;

use ir_analyzer_dialects::{Form, Traits};
use ir_analyzer_ir::extraction::{FunctionKind, NewFunction};
use ir_analyzer_ir::spelling::{ListOwner, Slot, Typed};
use ir_analyzer_ir::structure::{dialect_of, interior, outward_from, owner_of, owners, parent_of};
use ir_analyzer_ir::{BodyRef, Operation, Region, Value};
use ir_analyzer_syntax::{Namespace, Part, PartKind, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{lists, spell_name};

const MODULE: &str = "builtin.module";
const HARDWARE_MODULE: &str = "hw.module";
/// Its arguments' attributes, such as their divisibility, steer the compiler, and name neither a position nor a symbol.
const KERNEL: &str = "tt.func";

const LOWERED: &str = "llvm.func";
const WARP_COUNT: &str = "ttg.num-warps";

/// How the names start of the attributes that say what a function's operations mean or run on. Others may count its arguments.
const KEPT_ATTRIBUTES: &[&str] = &[
    "ttg.",
    "torch.onnx_meta.",
    "torch.assume_",
    "hal.executable.target",
    "translation_info",
    "tpu.core_type",
    "topology",
];

/// An operation that holds code, the function to write for that code, and its terminator.
const KINDS: &[(&str, &str, &str)] = &[
    (HARDWARE_MODULE, HARDWARE_MODULE, "hw.output"),
    (KERNEL, KERNEL, "tt.return"),
    ("util.func", "util.func", "util.return"),
    ("util.initializer", "util.func", "util.return"),
    ("vm.func", "vm.func", "vm.return"),
    ("vm.initializer", "vm.func", "vm.return"),
];

pub(super) fn kind_around(body: BodyRef<'_>, region: Region) -> FunctionKind<'_> {
    let plain = |source| FunctionKind { operation: "func.func", terminator: "return", source, region, holder: None };
    for (outer, op) in outward_from(owner_of(body, region)) {
        let (name, source) = (outer.operation_name(op), Some((outer, op)));
        let listed = KINDS.iter().find(|&&(holds_code, ..)| holds_code == name).map(|&(_, new, end)| (new, end));
        let listed =
            listed.or_else(|| (name == LOWERED && is_in_triton_module(outer)).then_some((name, "llvm.return")));
        if let Some((operation, terminator)) = listed.or_else(|| Some((name, unknown_functions_return(outer, op)?))) {
            let holder = parent_of(outer, op).filter(|&(around, parent)| around.operation_name(parent) != MODULE);
            return FunctionKind { operation, terminator, source, region, holder };
        }
        if outer.signature(op).has(Traits::FUNCTION) {
            return plain(source);
        }
    }
    plain(None)
}

fn is_in_triton_module(body: BodyRef) -> bool {
    let is_triton = |outer: BodyRef, op| {
        outer.signature(op).attributes.iter().any(|&(key, _)| outer.interner().text(key).starts_with("ttg."))
    };
    owners(body).any(|(outer, op)| is_triton(outer, op))
}

/// `my.return`, for a `my.func` that has one, and whose custom form we can only take to be the usual one.
fn unknown_functions_return(body: BodyRef<'_>, op: Operation) -> Option<&str> {
    let dialect = dialect_of(body, op);
    if body.signature(op).form != Form::ByShape || body.operation_name(op).strip_prefix(dialect) != Some(".func") {
        return None;
    }
    let (inner, region) = interior(body, body.regions_of(op).next()?);
    let lasts = inner.body.blocks_of(region).iter().filter_map(|&block| inner.last_operation(block));
    lasts.map(|last| inner.operation_name(last)).find(|name| name.strip_prefix(dialect) == Some(".return"))
}

pub(super) fn header(function: NewFunction) -> String {
    let NewFunction { kind, name, body, inputs, results, .. } = function;
    let name = spell_name(Namespace::Symbol, name);
    if kind.operation == HARDWARE_MODULE {
        return format!("{HARDWARE_MODULE} {name}{}({}) {{", parameters(kind), ports(function));
    }
    let written = written_arguments(kind, body).unwrap_or_default();
    let argument = |(original, Typed { value, ty }): &(Value, Typed)| match written.get(original) {
        Some(&whole) if kind.operation == KERNEL => body.document.slice(whole).into_owned(),
        Some(&whole) if let Some(location) = final_location(body, whole) => format!("{value}: {ty} {location}"),
        _ => format!("{value}: {ty}"),
    };
    let results = Vec::from_iter(results.iter().map(|(_, result)| result.ty.as_str()));
    let arrow = match results[..] {
        [] => String::new(),
        [only] if !only.starts_with('(') => format!(" -> {only}"),
        _ => format!(" -> ({})", results.join(", ")),
    };
    let arguments = Vec::from_iter(inputs.iter().map(argument)).join(", ");
    format!("{} {name}({arguments}){arrow}{} {{", kind.operation, attributes(kind, body))
}

fn attributes(kind: FunctionKind, body: BodyRef) -> String {
    let Some((outer, op)) = kind.source else { return String::new() };
    let (interner, warps) = (body.interner(), warps_of_partition(body, kind.region));
    let is_kept = |name: &str| {
        KEPT_ATTRIBUTES.iter().any(|start| name.starts_with(start))
            && outer.signature(op).attribute(interner, name).is_some_and(|value| !interner.attr_contents(value).symbol)
            && !(name == WARP_COUNT && warps.is_some())
    };
    let parts = outer.parts(op);
    // The function's own dictionary comes after those of its arguments, which may have the same names.
    let mut entries = BTreeMap::new();
    for Part { kind, span, .. } in parts.iter() {
        if let PartKind::Entry(name) = kind
            && is_kept(interner.text(name))
        {
            entries.insert(interner.text(name), body.document.slice(span).into_owned());
        }
    }
    entries.extend(warps.map(|count| (WARP_COUNT, format!("\"{WARP_COUNT}\" = {count} : i32"))));
    if entries.is_empty() {
        String::new()
    } else {
        format!(" attributes {{{}}}", Vec::from_iter(entries.into_values()).join(", "))
    }
}

/// The layouts in a partition of a Triton kernel are for its own warps, and not the module's.
fn warps_of_partition(body: BodyRef, region: Region) -> Option<i64> {
    let mut around = std::iter::successors(Some(region), |&inner| Some(body.region_of(body[inner].owner.expand()?)));
    around.find_map(|region| {
        let owner = body[region].owner.expand().filter(|&owner| body.signature(owner).form == Form::Custom)?;
        let counts =
            body.interner().integers(body.signature(owner).attribute(body.interner(), "partitionNumWarps")?)?;
        // The default region comes first.
        body.regions_of(owner).skip(1).zip(counts).find(|&(partition, _)| partition == region).map(|(_, count)| count)
    })
}

/// The whole text of each argument of the source, if `body` is that function's own.
fn written_arguments(kind: FunctionKind, body: BodyRef) -> Option<FxHashMap<Value, Span>> {
    let (outer, op) = kind.source?;
    let (inner, region) = interior(outer, outer.regions_of(op).next()?);
    let (arguments, found) =
        (inner.arguments(inner.entry_block(region)?), lists::find(outer, ListOwner::Function(op))?);
    let items = found.lists.into_iter().find(|list| inner.id == body.id && list.first == Slot::Input(0))?.items;
    Some(arguments.zip(items).filter(|&(value, item)| item.start == body.value_span(value).start).collect())
}

/// It often holds what the user calls the argument.
fn final_location(body: BodyRef, argument: Span) -> Option<String> {
    let mut parts = body.document.kept_parts(argument);
    let part = parts.find(|part| matches!(part.kind, PartKind::Location(_)) && part.span.end == argument.end)?;
    Some(body.document.slice(part.span).into_owned())
}

/// The `<...>` after a hardware module's name, which its operations may refer to.
fn parameters(kind: FunctionKind) -> String {
    let Some((outer, op)) = kind.source else { return String::new() };
    let (start, header) = (outer.symbol_name_span(op).end, outer.header_span(op));
    let rest = outer.document.slice(Span::new(start.min(header.end), header.end));
    let rest = rest.trim_start();
    let mut closers = rest.match_indices('>').map(|(at, _)| at + 1).filter(|_| rest.starts_with('<'));
    closers.find(|&end| rest[end..].trim_start().starts_with('(')).map_or("", |end| &rest[..end]).to_owned()
}

fn ports(NewFunction { inputs, results, .. }: NewFunction) -> String {
    let taken: FxHashSet<&str> = inputs.iter().map(|(_, input)| input.value.trim_start_matches('%')).collect();
    let names = (0..).map(|number| if number == 0 { "result".to_owned() } else { format!("result_{number}") });
    let outputs = results.iter().map(|(_, result)| &result.ty).zip(names.filter(|name| !taken.contains(name.as_str())));
    let inputs = inputs.iter().map(|(_, Typed { value, ty })| format!("in {value} : {ty}"));
    Vec::from_iter(inputs.chain(outputs.map(|(ty, name)| format!("out {name} : {ty}")))).join(", ")
}
