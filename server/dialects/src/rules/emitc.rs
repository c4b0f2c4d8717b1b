use ir_analyzer_syntax::{Interner, Type};

use super::Rule::{self, Complete, Verify};
use super::Verdict;
use super::shared::{infer_type, require_type, type_parameter};
use crate::Signature;

pub(super) const RULES: &[Rule] = &[
    Complete("address_of", |op, interner| {
        infer_type(op, "result", rewrap(interner, op.ty("reference"), "emitc.lvalue", "emitc.ptr"))
    }),
    Complete("dereference", |op, interner| {
        infer_type(op, "result", rewrap(interner, op.ty("pointer"), "emitc.ptr", "emitc.lvalue"))
    }),
    Verify("assign", assign),
];

/// `!to<T>` from `!from<T>`
fn rewrap(interner: &Interner, ty: Type, from: &str, to: &str) -> Option<Type> {
    interner.parse_type(&format!("!{to}<{}>", interner.print_type(type_parameter(interner, ty, from, 0)?)))
}

fn assign(op: &Signature, interner: &Interner) -> Verdict {
    require_type(op, interner, "value", type_parameter(interner, op.ty("var"), "emitc.lvalue", 0), "the variable")
}
