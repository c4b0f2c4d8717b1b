use ir_analyzer_syntax::{AttrData, Interner, Type, TypeData};

use super::Rule::{self, Complete};
use super::helpers::set_results;
use crate::{Effects, Form, Signature};

pub(super) const RULES: &[Rule] = &[
    Complete("*", effects_on_buffers),
    Complete("generic", generic),
    Complete("broadcast map reduce transpose", results_like_outputs),
];

/// An operand is read or written only if it is a buffer. Tensors and scalars are values.
fn effects_on_buffers(op: &mut Signature, interner: &Interner) {
    let Some(def) = &op.def else { return };
    let may_be_buffer =
        |ty: Type| matches!(interner.type_data(ty), TypeData::MemRef { .. } | TypeData::Dialect(_) | TypeData::Unknown);
    let buffers = op.operand_types.iter().enumerate().filter(|&(_, &ty)| may_be_buffer(ty));
    op.effects = def.effects | buffers.map(|(index, _)| op.operand_effects(index)).collect::<Effects>();
}

fn generic(op: &mut Signature, interner: &Interner) {
    if let Some(AttrData::Dictionary(entries)) = op.attribute(interner, "aliased").map(|it| interner.attr_data(it)) {
        op.attributes.retain(|&(name, _)| interner.text(name) != "aliased");
        op.attributes.extend(entries);
    }
    effects_on_buffers(op, interner);
}

fn results_like_outputs(op: &mut Signature, interner: &Interner) {
    if op.form == Form::Custom {
        let mut outputs = [op.types("init"), op.types("inits")].concat();
        outputs.retain(|&ty| matches!(interner.type_data(ty), TypeData::Tensor { .. } | TypeData::Unknown));
        set_results(op, outputs);
    }
    effects_on_buffers(op, interner);
}
