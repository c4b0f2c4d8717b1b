//! Loads from a global that always holds its initial value.

use ir_analyzer_dialects::{Atomicity, Extent, Signature};
use ir_analyzer_ir::Operation;
use ir_analyzer_syntax::{AttrData, Interner};

use crate::Constant;
use crate::solver::Scope;

/// Whether its result is just what lies at its only operand.
pub(super) fn is_plain_load(signature: &Signature, interner: &Interner) -> bool {
    let ([_], &[ty]) = (&*signature.operand_types, &*signature.result_types) else { return false };
    let [access] = &*signature.accesses(interner) else { return false };
    let reads_result = access.loaded == Some(0) && access.extent == Some(Extent::Type(ty)) && access.indices.is_none();
    signature.is_understood() && reads_result && !access.is_volatile && access.atomicity == Atomicity::NotAtomic
}

/// The result of the plain load `op`, if it reads all of such a global.
pub(super) fn loaded_constant(Scope { body, flow, .. }: Scope<'_>, op: Operation) -> Option<Constant> {
    let (interner, globals) = (body.interner(), Some(flow.fixed_globals()).filter(|all| !all.is_empty())?);
    let address = body.signature(body.defining_operation(body.operand(op, 0)?)?);
    let AttrData::SymbolRef(path) = interner.attr_data(address.attribute(interner, "global_name")?) else {
        return None;
    };
    let (_, value) = globals[globals.binary_search_by_key(path.first()?, |&(name, _)| name).ok()?];
    Constant::from_attribute(interner, value).filter(|it| it.fits(interner, body.signature(op).result_types[0]))
}
