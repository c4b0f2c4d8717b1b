use ir_analyzer_syntax::{AttrData, Elements, ElementsKind, Interner};

use super::Rule::{self, Verify};
use super::Verdict;
use super::shared::{check_ranks, check_sizes, check_slice, collapses, expands, integers};
use crate::{Problem, Signature};

pub(super) const RULES: &[Rule] = &[
    Verify("collapse_shape", collapses),
    Verify("expand_shape", expands),
    Verify("global", global),
    Verify("reinterpret_cast", reinterpret_cast),
    Verify("subview", |op, interner| check_slice(op, interner, "source", "result")),
];

fn global(op: &Signature, interner: &Interner) -> Verdict {
    let data = |name| op.attribute(interner, name).map(|attr| interner.attr_data(attr));
    match (data("type"), data("initial_value")) {
        (Some(&AttrData::Type(ty)), Some(AttrData::Elements(Elements { kind: ElementsKind::List(written), .. })))
            if interner.shape(ty).is_some_and(|shape| *shape != **written && !shape.contains(&0)) =>
        {
            Err(Problem::mismatch(format!(
                "has an initial value of shape {}, which `{}` does not have",
                interner.brief_shape(written),
                interner.brief_type(ty)
            )))
        }
        _ => Ok(()),
    }
}

fn reinterpret_cast(op: &Signature, interner: &Interner) -> Verdict {
    check_ranks(op, interner, "result", &["sizes", "strides"])?;
    let sizes = integers(op, interner, "static_sizes").zip(interner.shape(op.ty("result")));
    sizes.map_or(Ok(()), |(sizes, shape)| check_sizes(op, interner, &sizes, shape, "its list"))
}
