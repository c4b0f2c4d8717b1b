//! Finishes the signature of a statement: its name as the text has it, its effects, and its type errors.

use ir_analyzer_dialects::{Form, OpDef, Problem, Signature, Traits};
use ir_analyzer_ir::seam::{Item, KindData, Meaning};
use ir_analyzer_syntax::Interner;

use crate::parse::LOOP;
use crate::resolve::PROBLEM;
use crate::{check, promises};

pub(crate) fn of(interner: &Interner, kind: &KindData, form: Form, items: &[Item]) -> Meaning {
    Meaning::as_written(interner, kind, form, items, |signature| {
        let Some(def) = kind.def.as_deref() else { return };
        let record = def.name.trim_start_matches("llvm.");
        signature.name = interner.name(&written_name(interner, record, items, signature));
        if form == Form::Broken {
            return;
        }
        add_behavior(interner, def, record, items, signature);
        let found_earlier =
            signature.attribute(interner, PROBLEM).and_then(|it| interner.string(it)).map(str::to_owned);
        let problem = found_earlier.or_else(|| check::types(interner, record, signature).err());
        signature.problem = problem.map(|message| Box::new(Problem::mismatch(message)));
    })
}

/// What the Language Reference says of the statement, beyond its record.
fn add_behavior(interner: &Interner, def: &OpDef, record: &str, items: &[Item], signature: &mut Signature) {
    match record {
        "func" => promises::add_to_function(interner, signature),
        "load" | "store" | "bitcast" => {
            def.hooks.complete.into_iter().for_each(|refine_effects| refine_effects(signature, interner))
        }
        "cond_br" | "switch" | "intr.assume" => signature.traits |= Traits::NARROWS,
        "resume" | "cleanupret" | "catchswitch" => signature.traits |= Traits::UNWINDS,
        "invoke" => promises::add_to_call(interner, signature),
        _ if matches!(record, "call" | "inline_asm") || record.starts_with("intr.") => {
            promises::add_to_call(interner, signature);
            // The record of an intrinsic that writes says where.
            let promised = signature.promises.effects();
            if !(promised.must_stay() && signature.effects.must_stay()) {
                signature.effects = promised;
            }
        }
        _ => {}
    }
    promises::add_range_node(interner, signature);
    if record == "mlir.global" || record == "func" && items.contains(&Item::Region(0)) {
        signature.traits.set(Traits::PREEMPTIBLE, is_preemptible(interner, signature));
    }
}

fn is_preemptible(interner: &Interner, symbol: &Signature) -> bool {
    let is_any = |attribute, words: [&str; 2]| words.iter().any(|word| symbol.has_keyword(interner, attribute, word));
    let is_local = is_any("linkage", ["internal", "private"]) || is_any("visibility_", ["hidden", "protected"]);
    !is_local && symbol.attribute(interner, "dso_local").is_none()
}

/// The keyword of a statement that has the `record`.
fn written_name(interner: &Interner, record: &str, items: &[Item], signature: &Signature) -> String {
    let has = |attribute| signature.attribute(interner, attribute).is_some();
    let word = |attribute| {
        signature.attribute(interner, attribute).and_then(|it| interner.keywords(it).next()).unwrap_or_default()
    };
    let name = match record {
        "func" if has(LOOP) => "loop",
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
