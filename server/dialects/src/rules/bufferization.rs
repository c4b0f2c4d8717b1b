use ir_analyzer_syntax::{Interner, Type, TypeData};

use super::Rule::{self, Complete, Verify};
use super::Verdict;
use super::shared::{check_count, dynamic_count, effects_on_buffers, same_shape, set_results, set_type};
use crate::{Form, Signature};

pub(super) const RULES: &[Rule] = &[
    Complete("dealloc", updated_conditions),
    Complete("materialize_in_destination", effects_on_buffers),
    Complete("to_memref", memref_only),
    Complete("to_tensor", tensor_left_out),
    Verify("alloc_tensor", dynamic_sizes),
    Verify("clone", |op, interner| same_shape(op, interner, "input", "output")),
    Verify("dealloc", conditions),
    Verify("materialize_in_destination", destination),
];

fn updated_conditions(op: &mut Signature, _: &Interner) {
    if op.form == Form::Custom {
        set_results(op, vec![Type::I1; op.types("retained").len()]);
    }
}

fn tensor_of(interner: &Interner, buffer: Type) -> Type {
    let TypeData::MemRef { shape, element, .. } = interner.type_data(buffer) else { return Type::UNKNOWN };
    interner.intern_type(TypeData::Tensor { shape: shape.clone(), element: *element, encoding: None })
}

fn memref_only(op: &mut Signature, interner: &Interner) {
    let written = op.ty("tensor");
    if op.ty("buffer") == Type::UNKNOWN && matches!(interner.type_data(written), TypeData::MemRef { .. }) {
        set_type(op, "buffer", written);
        set_type(op, "tensor", tensor_of(interner, written));
    }
}

fn tensor_left_out(op: &mut Signature, interner: &Interner) {
    if op.ty("result") == Type::UNKNOWN {
        set_type(op, "result", tensor_of(interner, op.ty("buffer")));
    }
}

/// A copy takes its sizes from what it copies.
fn dynamic_sizes(op: &Signature, interner: &Interner) -> Verdict {
    let needed = if op.types("copy").is_empty() { dynamic_count(op, interner, "result") } else { Some(0) };
    check_count("dynamic sizes", needed, op.types("dynamic_sizes").len())
}

fn conditions(op: &Signature, _: &Interner) -> Verdict {
    check_count("conditions", op.types("memrefs").len(), op.types("conditions").len())?;
    check_count("results", op.types("retained").len(), op.result_types.len())
}

fn destination(op: &Signature, interner: &Interner) -> Verdict {
    let results = match interner.type_data(op.ty("dest")) {
        TypeData::Tensor { .. } => Some(1),
        TypeData::MemRef { .. } => Some(0),
        _ => None,
    };
    check_count("results", results, op.result_types.len())?;
    same_shape(op, interner, "source", "dest")
}
