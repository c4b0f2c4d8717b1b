//! Checks on ranks, shapes and lists of dimensions.

use ir_analyzer_syntax::{DYNAMIC, Interner, shapes_agree};

use crate::definition::Verdict;
use crate::{Problem, Signature};

pub(crate) fn rank(op: &Signature, interner: &Interner, group: &str) -> Option<usize> {
    interner.shape(op.ty(group)).map(<[i64]>::len)
}

/// Rejects two counts that are both known and differ. `what` names the things counted.
pub(crate) fn check_count(what: &str, needed: impl Into<Option<usize>>, found: impl Into<Option<usize>>) -> Verdict {
    match needed.into().zip(found.into()) {
        Some((needed, found)) if needed != found => {
            Err(Problem::invalid(format!("needs the number of {what} to be {needed}, but it is {found}")))
        }
        _ => Ok(()),
    }
}

/// Rejects the group `name` unless its shape is `needed`, as far as both are static.
pub(crate) fn check_shape(op: &Signature, interner: &Interner, name: &str, needed: &[i64]) -> Verdict {
    let fits = |shape: &[i64]| shapes_agree(shape, needed);
    let Some(&ty) = op.types(name).iter().find(|&&ty| !interner.shape(ty).is_none_or(fits)) else { return Ok(()) };
    let (sizes, ty) = (interner.brief_shape(needed), interner.brief_type(ty));
    Err(Problem::mismatch(format!("needs `{name}` to have the shape {sizes}, but it is `{ty}`")))
}

/// How many `?` the shape of `group` has.
pub(crate) fn dynamic_count(op: &Signature, interner: &Interner, group: &str) -> Option<usize> {
    Some(interner.shape(op.ty(group))?.iter().filter(|&&size| size == DYNAMIC).count())
}

pub(crate) fn same_shape(op: &Signature, interner: &Interner, model: &str, others: &str) -> Verdict {
    interner.shape(op.ty(model)).map_or(Ok(()), |shape| check_shape(op, interner, others, shape))
}

/// `positions` are distinct dimensions of something of rank `rank`.
pub(crate) fn check_dimensions(name: &str, positions: &[i64], rank: usize) -> Verdict {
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
pub(crate) fn permuted<T: Copy>(name: &str, order: &[i64], items: &[T]) -> Result<Vec<T>, Problem> {
    check_count(&format!("entries in `{name}`"), items.len(), order.len())?;
    check_dimensions(name, order, items.len())?;
    Ok(order.iter().map(|&position| items[position as usize]).collect())
}

/// `items` without the `positions` that the attribute `name` lists.
pub(crate) fn without<T: Copy>(name: &str, positions: &[i64], items: &[T]) -> Result<Vec<T>, Problem> {
    check_dimensions(name, positions, items.len())?;
    let mut kept: Vec<_> = items.iter().copied().map(Some).collect();
    positions.iter().for_each(|&position| kept[position as usize] = None);
    Ok(kept.into_iter().flatten().collect())
}
