//! Derives descriptions of operations from the output of `llvm-tblgen --dump-json`.
//!
//! The input may come from any project and any LLVM version. What is not understood becomes "cannot tell", never a guess.

mod attributes;
mod cpp;
mod intrinsics;
mod predicates;
mod record;
mod traits;
mod types;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::{Arity, Documentation, Effects, OpDef, RegionDef, SuccessorDef, ValueGroup};
pub use intrinsics::import_intrinsics;
use record::Record;

/// Every operation that `json` defines, sorted by name.
pub fn import(json: &str) -> Result<Vec<OpDef>, String> {
    let records: Value = serde_json::from_str(json).map_err(|error| format!("not JSON: {error}"))?;
    if !records["!instanceof"].is_object() {
        return Err("not the output of `llvm-tblgen --dump-json`".to_owned());
    }
    let classes = Classes::new(&records);
    let mut defs: Vec<OpDef> = Record::instances(&records, "Op").filter_map(|op| operation(op, &classes)).collect();
    defs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(defs)
}

/// The MLIR name of each C++ class, by its path without `mlir::`.
#[derive(Default)]
struct Classes {
    operations: FxHashMap<String, String>,
    types: FxHashMap<String, (String, Parameters)>,
}

/// Upstream types whose `TypeDef`, if they have one, the files that use them leave out.
const NATIVE_TYPES: &[(&str, &str, Parameters)] = &[
    ("gpu::AsyncTokenType", "gpu.async.token", Parameters::None),
    ("gpu::SparseDnTensorHandleType", "gpu.sparse.dntensor_handle", Parameters::None),
    ("gpu::SparseSpGEMMOpHandleType", "gpu.sparse.spgemmop_handle", Parameters::None),
    ("gpu::SparseSpMatHandleType", "gpu.sparse.spmat_handle", Parameters::None),
    ("LLVM::LLVMArrayType", "llvm.array", Parameters::InAngles),
    ("LLVM::LLVMPointerType", "llvm.ptr", Parameters::InAngles),
    ("LLVM::LLVMStructType", "llvm.struct", Parameters::InAngles),
    ("LLVM::LLVMTokenType", "llvm.token", Parameters::None),
];

/// How a dialect type writes what follows its name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parameters {
    None,
    InAngles,
    Otherwise,
}

impl Parameters {
    fn of(ty: Record) -> Parameters {
        let format = ty.text("assemblyFormat").trim_start_matches(|c: char| c.is_whitespace() || "(`".contains(c));
        match ty.dag("parameters").next() {
            None => Parameters::None,
            Some(_) if format.is_empty() || format.starts_with('<') => Parameters::InAngles,
            Some(_) => Parameters::Otherwise,
        }
    }
}

impl Classes {
    fn new(records: &Value) -> Classes {
        let operations = Record::instances(records, "Op").filter_map(|op| {
            let class = op.name().split_once('_').map_or(op.name(), |(_, class)| class);
            Some((cpp::normalize(&format!("{}::{class}", op.text("cppNamespace"))), operation_name(op)?))
        });
        let types = Record::instances(records, "TypeDef").filter_map(|ty| {
            let name = ty.dialect_item_name().filter(|name| !name.starts_with("builtin."))?;
            Some((cpp::normalize(ty.text("cppType")), (name, Parameters::of(ty))))
        });
        let mut operations: FxHashMap<_, _> = operations.collect();
        // Dialects name these two without including their definitions.
        for (class, name) in [("ModuleOp", "builtin.module"), ("func::FuncOp", "func.func")] {
            operations.entry(class.to_owned()).or_insert(name.to_owned());
        }
        let native =
            NATIVE_TYPES.iter().map(|&(class, name, parameters)| (class.to_owned(), (name.to_owned(), parameters)));
        Classes { operations, types: native.chain(types).collect() }
    }

    /// Looks `class` up as C++ does from inside `namespace`.
    fn operation(&self, class: &str, namespace: &str) -> Option<String> {
        let (class, namespace) = (cpp::normalize(class), cpp::normalize(namespace));
        let scopes = std::iter::successors(Some(namespace.as_str()), |scope| Some(scope.rsplit_once("::")?.0));
        let mut paths = scopes.map(|scope| format!("{scope}::{class}")).chain([class.clone()]);
        paths.find_map(|path| self.operations.get(&path).cloned())
    }
}

fn operation_name(op: Record) -> Option<String> {
    let name = format!("{}.{}", op.record("opDialect")?.text("name"), op.text("opName"));
    name.chars().all(|c| c.is_ascii_alphanumeric() || "._$-".contains(c)).then_some(name)
}

fn operation(op: Record, classes: &Classes) -> Option<OpDef> {
    let format = op.text("assemblyFormat");
    let mut def = OpDef {
        name: operation_name(op)?,
        is_described: true,
        syntax: (!format.trim().is_empty()).then(|| cpp::format_grammar(format)),
        documentation: Some(documentation(op)),
        ..OpDef::default()
    };
    def.is_generic_only = def.syntax.is_none() && !op.flag("hasCustomAssemblyFormat");
    let mut states_effects = false;
    for (list, is_result) in [("arguments", false), ("results", true)] {
        for (position, (member, name)) in op.dag(list).enumerate() {
            let member = member?;
            let constraint = if member.is("OpVariable") { member.record("constraint")? } else { member };
            let decorators: Vec<Record> = member.records("decorators").filter(|it| it.is("SideEffect")).collect();
            states_effects |= !decorators.is_empty();
            let effects = decorators.into_iter().map(|effect| traits::effect(effect, is_result)).collect();
            let name = member_name(name, if is_result { "result" } else { "operand" }, position);
            if !constraint.is("TypeConstraint") {
                def.effects |= effects;
                def.attributes.push(attributes::attribute(constraint, name, format));
                continue;
            }
            let groups = if is_result { &mut def.results } else { &mut def.operands };
            let (group, parameters) = value_group(constraint, classes);
            // The format leaves out the type's name, and we cannot tell where the rest of it ends.
            let is_stripped = cpp::mentions(format, &format!("type(${name})"))
                && !cpp::mentions(format, &format!("qualified(type(${name}))"));
            if parameters == Parameters::Otherwise && is_stripped {
                def.syntax = None;
            }
            groups.push(ValueGroup { name, effects, ..group });
        }
    }
    for (position, (region, name)) in op.dag("regions").enumerate() {
        def.regions.push(region_def(region?, member_name(name, "region", position)));
    }
    for (position, (successor, name)) in op.dag("successors").enumerate() {
        let name = member_name(name, "successor", position);
        def.successors.push(SuccessorDef { name, variadic: successor?.is("VariadicSuccessor"), operands: None });
    }
    states_effects |= traits::apply(&mut def, op, classes);
    if !states_effects {
        def.effects |= Effects::UNKNOWN;
    }
    let code = [op.text("extraClassDeclaration"), op.text("extraClassDefinition")];
    if def.syntax.is_none() && code.iter().any(|code| code.contains("parseDefaultTorchOp(")) {
        def.syntax = Some(default_torch_format(&def));
    }
    def.default_dialect = code.into_iter().find_map(cpp::default_dialect).or(def.default_dialect.take());
    Some(def)
}

/// `%a, %b : A, B -> C`, which nearly all of Torch's operations share.
fn default_torch_format(def: &OpDef) -> String {
    let operands: Vec<String> = def.operands.iter().map(|group| format!("${} ", group.name)).collect();
    let types = match (def.operands.is_empty(), def.results.is_empty()) {
        (true, _) => "type(results)",
        (false, true) => "type(operands)",
        (false, false) => "type(operands) `->` type(results)",
    };
    format!("{}attr-dict `:` {types}", operands.join("`,` "))
}

fn member_name(name: &str, kind: &str, position: usize) -> String {
    if name.is_empty() { format!("{kind}{position}") } else { name.to_owned() }
}

fn value_group(constraint: Record, classes: &Classes) -> (ValueGroup, Parameters) {
    let arity = if constraint.is("VariadicOfVariadic") {
        Arity::Nested { sizes: constraint.text("segmentAttrName").to_owned() }
    } else if constraint.is("Variadic") {
        Arity::Variadic
    } else if constraint.is("Optional") {
        Arity::Optional
    } else {
        Arity::One
    };
    let single = if arity == Arity::One { constraint } else { constraint.record("baseType").unwrap_or(constraint) };
    let class = classes.types.get(&cpp::normalize(single.text("cppType")));
    let parameters = class.map_or(Parameters::None, |(_, parameters)| *parameters);
    let group = ValueGroup {
        arity,
        constraint: predicates::constraint(constraint.record("predicate"), classes),
        fixed_type: types::built_type(single.text("builderCall"), classes),
        dialect_type: class.filter(|_| parameters == Parameters::InAngles).map(|(name, _)| name.clone()),
        ..ValueGroup::default()
    };
    (group, parameters)
}

fn region_def(region: Record, name: String) -> RegionDef {
    let blocks = region.integer("blocks").and_then(|blocks| u32::try_from(blocks).ok());
    let is_limited = region.is("SizedRegion") || region.is("MaxSizedRegion");
    RegionDef { name, variadic: region.is("VariadicRegion"), max_blocks: if is_limited { blocks } else { None } }
}

fn documentation(op: Record) -> Documentation {
    let location = op.texts("!locs").next().and_then(|place| {
        let (file, line) = place.rsplit_once(':')?;
        Some((file.to_owned(), line.parse().ok()?))
    });
    Documentation { summary: op.text("summary").to_owned(), description: op.text("description").to_owned(), location }
}
