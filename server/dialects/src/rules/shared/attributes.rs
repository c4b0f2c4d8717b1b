//! Reads and rewrites an operation's attributes.

use ir_analyzer_syntax::{AffineMap, AttrData, Interner, Type};

use crate::Signature;

pub(crate) fn integers(op: &Signature, interner: &Interner, attribute: &str) -> Option<Vec<i64>> {
    interner.integers(op.attribute(interner, attribute)?)
}

/// The type that the attribute `name` holds.
pub(crate) fn held_type(op: &Signature, interner: &Interner, name: &str) -> Option<Type> {
    match interner.attr_data(op.attribute(interner, name)?) {
        AttrData::Type(ty) => Some(*ty),
        _ => None,
    }
}

/// The length of the list attribute `name`.
pub(crate) fn length(op: &Signature, interner: &Interner, name: &str) -> Option<usize> {
    interner.members(op.attribute(interner, name)?).map(<[_]>::len)
}

pub(crate) fn map<'a>(op: &Signature, interner: &'a Interner, name: &str) -> Option<&'a AffineMap> {
    match interner.attr_data(op.attribute(interner, name)?) {
        AttrData::AffineMap(map) => Some(map),
        _ => None,
    }
}

pub(crate) fn indexing_maps<'a>(op: &Signature, interner: &'a Interner) -> Option<Vec<&'a AffineMap>> {
    let as_map = |&attr| if let AttrData::AffineMap(map) = interner.attr_data(attr) { Some(map) } else { None };
    interner.members(op.attribute(interner, "indexing_maps")?)?.iter().map(as_map).collect()
}

/// Replaces the attribute `aliased` by the entries of the dictionary that it stands for.
pub(crate) fn spread_aliased(op: &mut Signature, interner: &Interner) {
    if let Some(AttrData::Dictionary(entries)) = op.attribute(interner, "aliased").map(|it| interner.attr_data(it)) {
        take_attribute(op, interner, "aliased");
        op.attributes.extend(entries);
    }
}

/// Removes an attribute by which a format tells a hook what it read. Returns whether it was there.
pub(crate) fn take_attribute(op: &mut Signature, interner: &Interner, name: &str) -> bool {
    op.attributes.extract_if(.., |&mut (key, _)| interner.text(key) == name).count() > 0
}
