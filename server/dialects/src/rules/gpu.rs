use ir_analyzer_syntax::{Interner, shapes_agree};

use super::Rule::{self, Verify};
use super::Verdict;
use super::shared::dynamic_count;
use crate::{Problem, Signature};

pub(super) const RULES: &[Rule] = &[Verify("alloc", alloc), Verify("memcpy", memcpy)];

fn alloc(op: &Signature, interner: &Interner) -> Verdict {
    let Some(needed) = dynamic_count(op, interner, "memref") else { return Ok(()) };
    let found = op.types("dynamicSizes").len();
    if needed == found {
        return Ok(());
    }
    let ty = interner.brief_type(op.ty("memref"));
    Err(Problem::invalid(format!("needs one size for each `?` in `{ty}`, but has {found}")))
}

fn memcpy(op: &Signature, interner: &Interner) -> Verdict {
    let (from, to) = (op.ty("src"), op.ty("dst"));
    let Some((a, b)) = interner.shape(from).zip(interner.shape(to)) else { return Ok(()) };
    if shapes_agree(a, b) && !interner.types_differ(interner.element_type(from), interner.element_type(to)) {
        return Ok(());
    }
    let (from, to) = (interner.brief_type(from), interner.brief_type(to));
    Err(Problem::mismatch(format!("cannot copy `{from}` to `{to}`: they need one shape and element type")))
}
