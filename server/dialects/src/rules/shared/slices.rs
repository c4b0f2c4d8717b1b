//! Checks on slices and reshapes, which tensors and memrefs share.

use ir_analyzer_syntax::{DYNAMIC, Interner, shapes_agree};

use super::integers;
use crate::definition::Verdict;
use crate::{Problem, Signature};

/// Each of the attributes `static_<list>` has one entry for each dimension of the group `whole`.
pub(crate) fn check_ranks(op: &Signature, interner: &Interner, whole: &str, lists: &[&str]) -> Verdict {
    let Some(rank) = interner.shape(op.ty(whole)).map(<[i64]>::len) else { return Ok(()) };
    for list in lists {
        if let Some(found) = integers(op, interner, &format!("static_{list}")).filter(|found| found.len() != rank) {
            let (ty, found) = (interner.brief_type(op.ty(whole)), found.len());
            return Err(Problem::invalid(format!("needs {rank} entries in its {list} for {ty}, but has {found}")));
        }
    }
    Ok(())
}

/// The group `part` has the slice's sizes, less any that are 1.
pub(crate) fn check_slice(op: &Signature, interner: &Interner, whole: &str, part: &str) -> Verdict {
    check_ranks(op, interner, whole, &["offsets", "sizes", "strides"])?;
    let Some((sizes, shape)) = integers(op, interner, "static_sizes").zip(interner.shape(op.ty(part))) else {
        return Ok(());
    };
    let mut kept = shape.iter().peekable();
    if sizes.iter().all(|size| kept.next_if_eq(&size).is_some() || *size == 1) && kept.peek().is_none() {
        return Ok(());
    }
    let sizes = interner.brief_shape(&sizes);
    let ty = interner.brief_type(op.ty(part));
    Err(Problem::mismatch(format!("has a slice of sizes {sizes}, which {ty} does not fit")))
}

pub(crate) fn collapses(op: &Signature, interner: &Interner) -> Verdict {
    check_groups(op, interner, "src", "result")
}

pub(crate) fn expands(op: &Signature, interner: &Interner) -> Verdict {
    if let Some((written, shape)) = integers(op, interner, "static_output_shape").zip(interner.shape(op.ty("result"))) {
        check_sizes(op, interner, &written, shape, "its output shape")?;
    }
    check_groups(op, interner, "result", "src")
}

/// The result's `shape` is `expected`, which `source` gives, wherever both are static.
pub(crate) fn check_sizes(
    op: &Signature,
    interner: &Interner,
    expected: &[i64],
    shape: &[i64],
    source: &str,
) -> Verdict {
    if shapes_agree(expected, shape) {
        return Ok(());
    }
    let sizes = interner.brief_shape(expected);
    let ty = op.result_types.first().map_or_else(String::new, |&ty| interner.brief_type(ty));
    Err(Problem::mismatch(format!("gives `{ty}`, but by {source} the sizes are {sizes}")))
}

/// `reassociation` deals the dimensions of `expanded`, in order, to those of `collapsed`.
fn check_groups(op: &Signature, interner: &Interner, expanded: &str, collapsed: &str) -> Verdict {
    let lists = op.attribute(interner, "reassociation").and_then(|attr| interner.members(attr));
    let groups = lists.and_then(|lists| lists.iter().map(|&list| interner.integers(list)).collect::<Option<Vec<_>>>());
    let (Some(groups), Some(many), Some(few)) =
        (groups, interner.shape(op.ty(expanded)), interner.shape(op.ty(collapsed)))
    else {
        return Ok(());
    };
    if groups.len() != few.len() {
        let message = format!("needs {} groups of dimensions, but has {}", few.len(), groups.len());
        return Err(Problem::invalid(message));
    }
    if !groups.is_empty() && !groups.iter().flatten().copied().eq(0..many.len() as i64) {
        return Err(Problem::invalid(format!("needs groups that list {} dimensions in order", many.len())));
    }
    for (group, &size) in groups.iter().zip(few) {
        let mut sizes = group.iter().map(|&dimension| many[dimension as usize]);
        let product = sizes.try_fold(1i64, |product, size| (size != DYNAMIC).then(|| product.checked_mul(size))?);
        if let Some(product) = product.filter(|&product| product != size && size != DYNAMIC) {
            return Err(Problem::mismatch(format!("pairs dimensions of {product} elements with one of {size}")));
        }
    }
    Ok(())
}
