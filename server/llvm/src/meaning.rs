//! Finishes the signature of a statement: its name as the text has it, its effects, and its type errors.

use ir_analyzer_dialects::{Form, Problem, Signature};
use ir_analyzer_ir::seam::{Item, KindData, Meaning};
use ir_analyzer_syntax::Interner;

use crate::check;
use crate::resolve::PROBLEM;

pub(crate) fn of(interner: &Interner, kind: &KindData, form: Form, items: &[Item]) -> Meaning {
    Meaning::as_written(interner, kind, form, items, |signature| {
        let Some(def) = kind.def.as_deref() else { return };
        let record = def.name.trim_start_matches("llvm.");
        signature.name = interner.name(&written_name(interner, record, items, signature));
        if form == Form::Broken {
            return;
        }
        if matches!(record, "load" | "store")
            && let Some(refine_effects) = def.hooks.complete
        {
            refine_effects(signature, interner);
        }
        let found_earlier =
            signature.attribute(interner, PROBLEM).and_then(|it| interner.string(it)).map(str::to_owned);
        let problem = found_earlier.or_else(|| check::types(interner, record, signature).err());
        signature.problem = problem.map(|message| Box::new(Problem::mismatch(message)));
    })
}

/// The keyword of a statement that has the `record`.
fn written_name(interner: &Interner, record: &str, items: &[Item], signature: &Signature) -> String {
    let has = |attribute| signature.attribute(interner, attribute).is_some();
    let word = |attribute| {
        signature.attribute(interner, attribute).and_then(|it| interner.keywords(it).next()).unwrap_or_default()
    };
    let name = match record {
        "func" if items.contains(&Item::Region(0)) => "define",
        "func" => "declare",
        "mlir.global" if has("constant") => "constant",
        "mlir.global" | "mlir.alias" | "mlir.ifunc" => record.trim_start_matches("mlir."),
        "module_property" => word("key"),
        "cond_br" => "br",
        "return" => "ret",
        "debug_record" if !has("callee") => return format!("#dbg_{}", word("kind")),
        _ if has("callee") && !matches!(record, "invoke" | "callbr") || record == "inline_asm" => "call",
        _ if record.starts_with("mlir.") || record == "constant_expression" => "constant",
        _ => record,
    };
    name.to_owned()
}
