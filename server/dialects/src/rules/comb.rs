use ir_analyzer_syntax::{Interner, MAX_INTEGER_WIDTH, Signedness, TypeData};

use super::Rule::{self, Complete};
use super::shared::set_type;
use crate::{Form, Signature};

pub(super) const RULES: &[Rule] = &[Complete("concat", concat)];

/// The result is as wide as all operands together.
fn concat(op: &mut Signature, interner: &Interner) {
    let widths = op.operand_types.iter().map(|&ty| match interner.type_data(ty) {
        TypeData::Integer { width, signedness: Signedness::Signless } => Some(u64::from(*width)),
        _ => None,
    });
    if let Some(width) =
        widths.sum::<Option<u64>>().filter(|&width| op.form == Form::Custom && width <= MAX_INTEGER_WIDTH.into())
    {
        set_type(op, "result", interner.integer_type(width as u32));
    }
}
