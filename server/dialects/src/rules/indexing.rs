//! What the dialects that loop over tensors and buffers share: indexing maps, and effects that depend on types.

use ir_analyzer_syntax::{AffineMap, AffineTerm, AttrData, DYNAMIC, Interner, Type, TypeData};

use super::Verdict;
use crate::{Effects, Problem, Signature};

/// An operand is read or written only if it is a buffer. Tensors and scalars are values.
pub(super) fn effects_on_buffers(op: &mut Signature, interner: &Interner) {
    let Some(def) = &op.def else { return };
    let may_be_buffer =
        |ty: Type| matches!(interner.type_data(ty), TypeData::MemRef { .. } | TypeData::Dialect(_) | TypeData::Unknown);
    let buffers = op.operand_types.iter().enumerate().filter(|&(_, &ty)| may_be_buffer(ty));
    op.effects = def.effects | buffers.map(|(index, _)| op.operand_effects(index)).collect::<Effects>();
}

/// Replaces the attribute `aliased` by the entries of the dictionary that it stands for.
pub(super) fn spread_aliased(op: &mut Signature, interner: &Interner) {
    if let Some(AttrData::Dictionary(entries)) = op.attribute(interner, "aliased").map(|it| interner.attr_data(it)) {
        take_attribute(op, interner, "aliased");
        op.attributes.extend(entries);
    }
}

/// Removes an attribute by which a format tells a hook what it read. Returns whether it was there.
pub(super) fn take_attribute(op: &mut Signature, interner: &Interner, name: &str) -> bool {
    op.attributes.extract_if(.., |&mut (key, _)| interner.text(key) == name).count() > 0
}

pub(super) fn map<'a>(op: &Signature, interner: &'a Interner, name: &str) -> Option<&'a AffineMap> {
    match interner.attr_data(op.attribute(interner, name)?) {
        AttrData::AffineMap(map) => Some(map),
        _ => None,
    }
}

pub(super) fn indexing_maps<'a>(op: &Signature, interner: &'a Interner) -> Option<Vec<&'a AffineMap>> {
    let as_map = |&attr| if let AttrData::AffineMap(map) = interner.attr_data(attr) { Some(map) } else { None };
    interner.members(op.attribute(interner, "indexing_maps")?)?.iter().map(as_map).collect()
}

/// The length of the list attribute `name`.
pub(super) fn length(op: &Signature, interner: &Interner, name: &str) -> Option<usize> {
    interner.members(op.attribute(interner, name)?).map(<[_]>::len)
}

pub(super) fn rank(op: &Signature, interner: &Interner, group: &str) -> Option<usize> {
    interner.shape(op.ty(group)).map(<[i64]>::len)
}

/// Rejects two counts that are both known and differ. `what` names the things counted.
pub(super) fn check_count(what: &str, needed: impl Into<Option<usize>>, found: impl Into<Option<usize>>) -> Verdict {
    match needed.into().zip(found.into()) {
        Some((needed, found)) if needed != found => {
            Err(Problem::invalid(format!("needs the number of {what} to be {needed}, but it is {found}")))
        }
        _ => Ok(()),
    }
}

/// Rejects the group `name` unless its shape is `needed`, as far as both are static.
pub(super) fn check_shape(op: &Signature, interner: &Interner, name: &str, needed: &[i64]) -> Verdict {
    let fits = |shape: &[i64]| {
        shape.len() == needed.len() && shape.iter().zip(needed).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
    };
    let Some(&ty) = op.types(name).iter().find(|&&ty| !interner.shape(ty).is_none_or(fits)) else { return Ok(()) };
    let sizes: Vec<_> =
        needed.iter().map(|&size| if size == DYNAMIC { "?".into() } else { size.to_string() }).collect();
    let (sizes, ty) = (sizes.join(", "), interner.brief_type(ty));
    Err(Problem::mismatch(format!("needs `{name}` to have the shape [{sizes}], but it is `{ty}`")))
}

/// `positions` are distinct dimensions of something of rank `rank`.
pub(super) fn check_dimensions(name: &str, positions: &[i64], rank: usize) -> Verdict {
    let mut seen = vec![false; rank];
    for &position in positions {
        match usize::try_from(position).ok().and_then(|position| seen.get_mut(position)) {
            Some(seen) if !*seen => *seen = true,
            Some(_) => return Err(Problem::invalid(format!("has {position} twice in `{name}`"))),
            None => return Err(Problem::invalid(format!("has {position} in `{name}`, but the rank is {rank}"))),
        }
    }
    Ok(())
}

/// `items` in the order of the attribute `name`, which must be a permutation.
pub(super) fn permuted<T: Copy>(name: &str, order: &[i64], items: &[T]) -> Result<Vec<T>, Problem> {
    check_count(&format!("entries in `{name}`"), items.len(), order.len())?;
    check_dimensions(name, order, items.len())?;
    Ok(order.iter().map(|&position| items[position as usize]).collect())
}

/// `items` without the `positions` that the attribute `name` lists.
pub(super) fn without<T: Copy>(name: &str, positions: &[i64], items: &[T]) -> Result<Vec<T>, Problem> {
    check_dimensions(name, positions, items.len())?;
    let mut kept: Vec<_> = items.iter().copied().map(Some).collect();
    positions.iter().for_each(|&position| kept[position as usize] = None);
    Ok(kept.into_iter().flatten().collect())
}

/// Each operand has a map from the `loops` to its dimensions, and all agree on how long each loop is.
pub(super) fn check_maps(maps: &[&AffineMap], shapes: &[Option<&[i64]>], loops: Option<usize>) -> Verdict {
    check_count("indexing maps", shapes.len(), maps.len())?;
    let Some(loops) = loops.or(maps.first().map(|map| map.dimensions as usize)) else { return Ok(()) };
    for (position, (map, shape)) in maps.iter().zip(shapes).enumerate() {
        if map.dimensions as usize != loops {
            let message = format!("has {loops} loops, but map {position} has {} dimensions", map.dimensions);
            return Err(Problem::invalid(message));
        }
        if let Some(rank) = shape.map(<[i64]>::len).filter(|&rank| rank != map.results.len()) {
            let message =
                format!("needs operand {position} to have rank {}, but it has rank {rank}", map.results.len());
            return Err(Problem::mismatch(message));
        }
    }
    let Some(shapes) = shapes.iter().copied().collect::<Option<Vec<_>>>() else { return Ok(()) };
    let accesses = || {
        maps.iter().zip(&shapes).enumerate().flat_map(|(operand, (map, shape))| {
            map.results.iter().zip(*shape).enumerate().map(move |(at, (index, &size))| (operand, at, index, size))
        })
    };
    // As in MLIR, a loop is as long as the first dimension that it indexes, and one dynamic loop ends the check.
    let mut lengths = vec![None; loops];
    for (_, _, index, size) in accesses() {
        if let Some(length) = index.as_dimension().and_then(|position| lengths.get_mut(position as usize)) {
            length.get_or_insert(size);
        }
    }
    let Some(lengths) = lengths.into_iter().map(|it| it.filter(|&size| size > 0)).collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    for (operand, at, index, size) in accesses().filter(|&(.., size)| size > 0) {
        let Some(needed) = index.evaluate(|term, parts| last_index(term, parts, &lengths)) else { continue };
        let (needed, is_exact) = (needed.saturating_add(1), index.as_dimension().is_some());
        if needed > size || is_exact && needed != size {
            let bound = if is_exact { "" } else { "at least " };
            let message = format!("needs dimension {at} of operand {operand} to be {bound}{needed}, but it is {size}");
            return Err(Problem::mismatch(message));
        }
    }
    Ok(())
}

/// The value of a term in the last turn of all loops.
fn last_index(term: AffineTerm, parts: &[i64], lengths: &[i64]) -> Option<i64> {
    match (term, parts) {
        (AffineTerm::Dimension(position), _) => Some(lengths.get(position as usize)? - 1),
        (AffineTerm::Constant(value), _) => Some(value),
        (AffineTerm::Negate, &[a]) => a.checked_neg(),
        (AffineTerm::Add, &[a, b]) => a.checked_add(b),
        (AffineTerm::Subtract, &[a, b]) => a.checked_sub(b),
        (AffineTerm::Multiply, &[a, b]) => a.checked_mul(b),
        (AffineTerm::FloorDiv, &[a, b]) if b > 0 => Some(a.div_euclid(b)),
        (AffineTerm::Mod, &[a, b]) if b > 0 => Some(a.rem_euclid(b)),
        _ => None,
    }
}
