//! Checks the maps by which a loop nest indexes its operands.

use ir_analyzer_syntax::{AffineMap, AffineTerm};

use super::check_count;
use crate::Problem;
use crate::definition::Verdict;

/// Each operand has a map from the `loops` to its dimensions, and all agree on how long each loop is.
pub(crate) fn check_maps(maps: &[&AffineMap], shapes: &[Option<&[i64]>], loops: Option<usize>) -> Verdict {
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
