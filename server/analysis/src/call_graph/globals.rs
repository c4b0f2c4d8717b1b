//! Which globals always hold their initial value: the constant ones, and the private ones that are only read.

use ir_analyzer_dialects::{Atomicity, Computation, Effects, Signature, Traits};
use ir_analyzer_ir::{BodyRef, Operation, Resolution, Symbol, Use};
use ir_analyzer_syntax::{Attr, AttrData, Interner};
use rustc_hash::FxHashMap;

use crate::constant::Scalar;
use crate::memory::{FixedGlobal, addressed_global, viewed};

/// With any other, such as a section, something that the text does not show may write a private global.
const HARMLESS_ATTRIBUTES: [&str; 14] = [
    "sym_name",
    "sym_visibility",
    "linkage",
    "visibility_",
    "dso_local",
    "unnamed_addr",
    "thread_local_",
    "alignment",
    "addr_space",
    "dbg_exprs",
    "type",
    "global_type",
    "value",
    "initial_value",
];
const REPLACEABLE_LINKAGES: [&str; 5] = ["weak", "linkonce", "common", "appending", "extern_weak"];

/// A global with a known initial value that is constant or private, as one body uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GlobalUse {
    pub symbol: Symbol,
    pub global: FixedGlobal,
    pub usage: Usage,
    /// Whether a literal names it, and not an operation of the text.
    pub is_literal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    Constant,
    /// So many operations take its address, each with one mention in the text, and only to read.
    OnlyRead(u32),
    Other,
}

/// Sorted by reference. One that means two globals in the same body is left out.
pub(super) fn used_by(body: BodyRef<'_>) -> Vec<GlobalUse> {
    let mut all: Vec<GlobalUse> = body.symbol_users().iter().filter_map(|&op| global_use(body, op)).collect();
    all.sort_by_key(|it| it.global.reference);
    let merged = all.chunk_by(|a, b| a.global.reference == b.global.reference).filter_map(|same| {
        let usage = same.iter().map(|it| it.usage).reduce(Usage::and)?;
        same.iter().all(|it| it.symbol == same[0].symbol).then_some(GlobalUse { usage, ..same[0] })
    });
    merged.collect()
}

/// The private globals that are only read in `uses`, each with the number of mentions that those account for.
pub(super) fn only_read<'a>(uses: impl Iterator<Item = &'a GlobalUse>) -> impl Iterator<Item = (Symbol, usize)> {
    let mut usages: FxHashMap<Symbol, Usage> = FxHashMap::default();
    for found in uses.filter(|it| it.usage != Usage::Constant) {
        usages.entry(found.symbol).and_modify(|usage| *usage = usage.and(found.usage)).or_insert(found.usage);
    }
    let counted =
        |(symbol, usage)| if let Usage::OnlyRead(count) = usage { Some((symbol, count as usize)) } else { None };
    usages.into_iter().filter_map(counted)
}

impl Usage {
    fn and(self, other: Usage) -> Usage {
        match (self, other) {
            (Usage::Constant, Usage::Constant) => Usage::Constant,
            (Usage::OnlyRead(first), Usage::OnlyRead(second)) => Usage::OnlyRead(first + second),
            _ => Usage::Other,
        }
    }
}

fn global_use(body: BodyRef<'_>, address: Operation) -> Option<GlobalUse> {
    let (interner, reference) = (body.interner(), addressed_global(body, address)?);
    let Resolution::Found(symbol) = body.resolve(address, reference) else { return None };
    let holder = body.document.body(symbol.body);
    let signature = Some(holder.signature(symbol.op)).filter(|it| it.has(Traits::VARIABLE))?;
    let attribute = |names: [&str; 2]| names.into_iter().find_map(|name| signature.attribute(interner, name));
    let value = attribute(["value", "initial_value"]).filter(|&value| value != Attr::UNKNOWN && value != Attr::UNIT)?;
    let &AttrData::Type(ty) = interner.attr_data(attribute(["global_type", "type"])?) else { return None };
    let is_literal = body[address].is_implied;
    let usage = if is_constant(signature, interner) {
        Usage::Constant
    } else if is_private(signature, interner) {
        let is_spelled = is_literal || body.spells_symbol(address, holder.symbol_name(symbol.op)?);
        if is_spelled && !body.has_errors() && is_only_read(body, address) { Usage::OnlyRead(1) } else { Usage::Other }
    } else {
        return None;
    };
    Some(GlobalUse { symbol, global: FixedGlobal { reference, ty, value }, usage, is_literal })
}

/// Whether it is constant, and no other definition can give it another value.
fn is_constant(global: &Signature, interner: &Interner) -> bool {
    let has = |attribute| global.attribute(interner, attribute).is_some();
    has("constant")
        && !has("externally_initialized")
        && !REPLACEABLE_LINKAGES.iter().any(|word| global.has_keyword(interner, "linkage", word))
}

fn is_private(global: &Signature, interner: &Interner) -> bool {
    let is_hidden = match global.attribute(interner, "global_type") {
        Some(_) => ["internal", "private"].iter().any(|word| global.has_keyword(interner, "linkage", word)),
        None => global.has_keyword(interner, "sym_visibility", "private"),
    };
    is_hidden && global.attributes.iter().all(|&(name, _)| HARMLESS_ATTRIBUTES.contains(&interner.text(name)))
}

/// Whether the result of `address` and its views go nowhere but into plain reads.
fn is_only_read(body: BodyRef<'_>, address: Operation) -> bool {
    let mut pending: Vec<_> = body.results(address).collect();
    while let Some(pointer) = pending.pop() {
        for &operand in body.uses_of(pointer) {
            let user = body.user(operand);
            let is_view = body.operands(user).get(0) == Some(operand)
                && !body.signature(user).effects.must_stay()
                && body.results(user).get(0).is_some_and(|result| viewed(body, result).is_some());
            if is_view {
                pending.extend(body.results(user));
            } else if !only_reads(body, operand) {
                return false;
            }
        }
    }
    true
}

fn only_reads(body: BodyRef<'_>, operand: Use) -> bool {
    let (user, interner) = (body.user(operand), body.interner());
    let (signature, place) = (body.signature(user), body.operands(user).index_of(operand));
    if signature.has(Traits::DEBUG_RECORD) {
        return true;
    }
    if !signature.is_understood() || signature.effects.contains(Effects::UNKNOWN) {
        return false;
    }
    if matches!(signature.computation(), Some(Computation::Dimension | Computation::Rank)) {
        return true;
    }
    let Some(access) = signature.settled_accesses(interner).iter().find(|it| Some(it.operand) == place) else {
        return false;
    };
    // Any other result may be another way to the memory.
    let gives_only_data =
        access.loaded.is_some() || signature.result_types.iter().all(|&ty| Scalar::of(interner, ty).is_some());
    access.effects == Effects::READ && !access.is_volatile && access.atomicity != Atomicity::Ordered && gives_only_data
}
