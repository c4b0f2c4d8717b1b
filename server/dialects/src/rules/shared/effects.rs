//! Effects that depend on types.

use ir_analyzer_syntax::{Interner, Type, TypeData};

use crate::{Effects, Signature};

/// An operand is read or written only if it is a buffer. Tensors and scalars are values.
pub(crate) fn effects_on_buffers(op: &mut Signature, interner: &Interner) {
    let Some(def) = &op.def else { return };
    let may_be_buffer =
        |ty: Type| matches!(interner.type_data(ty), TypeData::MemRef { .. } | TypeData::Dialect(_) | TypeData::Unknown);
    let buffers = op.operand_types.iter().enumerate().filter(|&(_, &ty)| may_be_buffer(ty));
    op.effects = def.effects | buffers.map(|(index, _)| op.operand_effects(index)).collect::<Effects>();
}
