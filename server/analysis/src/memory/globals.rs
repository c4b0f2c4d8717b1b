//! What lies in a global that always holds its initial value.

use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::{AttrData, Type};

use super::Location;
use super::location::{Address, Root};
use crate::{Constant, Flow};

/// What a load of `ty` finds at `location`, if that lies in such a global.
#[inline]
pub(super) fn fixed_value(body: BodyRef<'_>, flow: &Flow, location: Location, ty: Type) -> Option<Constant> {
    let (interner, globals) = (body.interner(), flow.fixed_globals());
    let Root::Global(reference) = location.address.root else { return None };
    let AttrData::SymbolRef(path) = interner.attr_data(reference) else { return None };
    let (_, value) = globals[globals.binary_search_by_key(path.first()?, |&(name, _)| name).ok()?];
    let is_whole = location.address == Address::of(location.address.root);
    Constant::from_attribute(interner, value).filter(|it| is_whole && it.fits(interner, ty))
}
