//! Reads what the attributes of MLIR's `llvm.func` and `llvm.call` guarantee.

use ir_analyzer_syntax::{Attr, Interner};

use crate::{Promises, Signature};

pub(crate) fn add_promises(op: &mut Signature, interner: &Interner) {
    let attribute = |name| op.attribute(interner, name);
    let has_bundles = attribute("op_bundle_tags").is_some_and(|tags| interner.members(tags) != Some(&[]));
    if has_bundles || op.has_keyword(interner, "TailCallKind", "musttail") {
        op.promises = Promises::IGNORES_CALLEE;
        return;
    }
    let passed = attribute("passthrough").and_then(|list| interner.members(list)).unwrap_or_default();
    let passed = passed.iter().filter_map(|&entry| interner.string(entry)).map(Promises::named);
    let flags = [("no_unwind", Promises::NO_UNWIND), ("will_return", Promises::WILL_RETURN)];
    let flags = flags.into_iter().filter(|(name, _)| attribute(name).is_some()).map(|(_, promise)| promise);
    let of_memory = attribute("memory_effects").and_then(|effects| never_done(interner, effects));
    op.promises = passed.chain(flags).chain(of_memory).collect();
}

/// What `#llvm.memory_effects<other = none, argMem = read, ...>` rules out.
fn never_done(interner: &Interner, effects: Attr) -> Option<Promises> {
    let text = interner.print_attr(effects);
    let places =
        text.split_once('<')?.1.strip_suffix('>').filter(|it| it.contains("other") && it.contains("argMem"))?;
    places.split(',').try_fold(Promises::NO_ACCESS, |all, place| {
        let (name, access) = place.split_once('=')?;
        Some(all & Promises::of_access(access.trim(), name.trim() == "argMem"))
    })
}
