//! Declares a function by its type, and a symbol that no dump has by its uses.

use std::collections::BTreeMap;

use ir_analyzer_dialects::FunctionType;
use ir_analyzer_ir::Document;
use ir_analyzer_ir::standalone::Dumped;
use ir_analyzer_ir::structure::{dialect_of, interior};
use ir_analyzer_syntax::{AttrData, Interner, Span, Type, TypeData};

pub(super) const LAUNCH: &str = "gpu.launch_func";
/// The dialects whose `func` may lack a body. A function of any other is copied whole.
const DECLARING_DIALECTS: [&str; 5] = ["func", "llvm", "tt", "util", "async"];
/// An operation of these names only symbols of its own dialect.
const CLOSED_DIALECTS: [&str; 4] = ["func", "llvm", "memref", "ml_program"];

/// Whether `symbol` can be what `user` names, and is not that before or after a lowering.
pub(super) fn suits((holder, symbol): Dumped, (body, user): Dumped) -> bool {
    // A kernel usually has the name of its module.
    if body.operation_name(user) == LAUNCH {
        return matches!(holder.operation_name(symbol), "gpu.module" | "gpu.binary");
    }
    let dialect = dialect_of(body, user);
    !CLOSED_DIALECTS.contains(&dialect) || dialect == dialect_of(holder, symbol)
}

/// `None` unless it is a function whose body can go.
pub(super) fn of_function((holder, op): Dumped) -> Option<String> {
    let (dialect, interner) = (holder.operation_name(op).strip_suffix(".func")?, holder.interner());
    let (body, region) = interior(holder, holder.regions_of(op).next()?);
    body.entry_block(region)?;
    function(
        interner,
        dialect,
        &interner.print_symbol(holder.symbol_name(op)?),
        holder.signature(op).function.as_deref()?,
    )
}

pub(super) fn inferred(draft: &Document, uses: &[Span]) -> Option<String> {
    let name = draft.slice(*uses.first()?);
    let user = |at: &Span| Some((draft.body_at(at.start), draft.body_at(at.start).operation_at(at.start)?));
    let mut users = Vec::from_iter(uses.iter().filter_map(user));
    if users.iter().any(|&(body, op)| body.operation_name(op) == LAUNCH) {
        return Some(kernel_module(&name, &users));
    }
    // A call tells more than an address does.
    users.sort_by_key(|&(body, op)| body.signature(op).def.as_ref().is_none_or(|def| def.call.is_none()));
    users.into_iter().find_map(|user| as_used(&name, user))
}

fn as_used(name: &str, user @ (body, op): Dumped) -> Option<String> {
    let (signature, interner, dialect) = (body.signature(op), body.interner(), dialect_of(body, op));
    if signature.def.as_ref()?.call.is_some() {
        return function(interner, dialect, name, &called_type(user)?);
    }
    let ty = *signature.result_types.first().or(signature.operand_types.first())?;
    let printed = interner.print_type(ty);
    Some(match (body.operation_name(op), interner.type_data(ty)) {
        ("func.constant", TypeData::Function { inputs, results }) => {
            let ty = FunctionType { inputs: inputs.to_vec(), results: results.to_vec(), variadic: false };
            function(interner, dialect, name, &ty)?
        }
        ("memref.get_global", _) => format!("memref.global \"private\" {name} : {printed}"),
        ("llvm.mlir.addressof", _) => {
            let space = printed.strip_prefix("!llvm.ptr<").and_then(|rest| rest.strip_suffix('>')).unwrap_or("0");
            format!("llvm.mlir.global external {name}() {{addr_space = {space} : i32}} : !llvm.array<0 x i8>")
        }
        ("ml_program.global_load_const", _) => {
            format!("ml_program.global private {name}(#ml_program.extern<{printed}>) : {printed}")
        }
        ("ml_program.global_load" | "ml_program.global_store" | "util.global.load" | "util.global.store", _) => {
            format!("{dialect}.global private mutable {name} : {printed}")
        }
        _ => return None,
    })
}

fn called_type((body, op): Dumped) -> Option<FunctionType> {
    let (signature, interner) = (body.signature(op), body.interner());
    let group = signature.def.as_ref()?.call.as_ref()?.arguments.as_ref();
    let mut inputs = group.map_or(&signature.operand_types[..], |group| signature.types(group)).to_vec();
    let stated = signature.attribute(interner, "var_callee_type").and_then(|attr| match *interner.attr_data(attr) {
        AttrData::Type(ty) => Some(interner.print_type(ty)),
        _ => None,
    });
    if let Some(stated) = &stated {
        inputs.truncate(fixed_parameter_count(stated));
    }
    Some(FunctionType { inputs, results: signature.result_types.to_vec(), variadic: stated.is_some() })
}

/// In `!llvm.func<i32 (ptr, ...)>`, a comma follows each.
fn fixed_parameter_count(function_type: &str) -> usize {
    let mut depth = 0;
    let is_separator = |&byte: &u8| {
        depth += i32::from(matches!(byte, b'<' | b'(')) - i32::from(matches!(byte, b'>' | b')'));
        byte == b',' && depth == 2
    };
    function_type.bytes().filter(is_separator).count()
}

fn function(interner: &Interner, dialect: &str, name: &str, ty: &FunctionType) -> Option<String> {
    if !DECLARING_DIALECTS.contains(&dialect) || ty.inputs.iter().chain(&ty.results).any(|&it| it == Type::UNKNOWN) {
        return None;
    }
    let print = |types: &[Type]| Vec::from_iter(types.iter().map(|&ty| interner.print_type(ty)));
    let (mut inputs, results) = (print(&ty.inputs), print(&ty.results));
    inputs.extend(ty.variadic.then(|| "...".to_owned()));
    let arrow = match &results[..] {
        [] => String::new(),
        [only] if !only.starts_with('(') => format!(" -> {only}"),
        _ => format!(" -> ({})", results.join(", ")),
    };
    let visibility = if dialect == "llvm" { "" } else { " private" };
    Some(format!("{dialect}.func{visibility} {name}({}){arrow}", inputs.join(", ")))
}

/// With an empty kernel for each that is launched.
fn kernel_module(name: &str, launches: &[Dumped]) -> String {
    let kernel = |&(body, op): &Dumped| {
        let (signature, interner) = (body.signature(op), body.interner());
        let AttrData::SymbolRef(path) = interner.attr_data(signature.attribute(interner, "kernel")?) else {
            return None;
        };
        let argument = |(place, &ty): (usize, &Type)| format!("%arg{place}: {}", interner.print_type(ty));
        let arguments = Vec::from_iter(signature.types("kernelOperands").iter().enumerate().map(argument));
        Some((interner.print_symbol(*path.last()?), arguments.join(", ")))
    };
    let define = |(kernel, arguments)| format!("  gpu.func {kernel}({arguments}) kernel {{\n    gpu.return\n  }}\n");
    let kernels: String = BTreeMap::from_iter(launches.iter().filter_map(kernel)).into_iter().map(define).collect();
    format!("gpu.module {name} {{\n{kernels}}}")
}
