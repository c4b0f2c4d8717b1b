use ir_analyzer_syntax::{Interner, Type};

use super::Rule::{self, Complete};
use super::helpers::set_type;
use crate::Signature;

pub(super) const RULES: &[Rule] = &[Complete("Constant", constant)];

/// Only an array or a tensor is followed by the result's type.
fn constant(op: &mut Signature, interner: &Interner) {
    let own = op.attribute(interner, "value").and_then(|value| interner.attr_type(value));
    if let Some(ty) = own.filter(|_| op.ty("constant") == Type::UNKNOWN) {
        set_type(op, "constant", ty);
    }
}
