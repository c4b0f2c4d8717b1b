use ir_analyzer_syntax::{AttrData, Interner, Type, TypeData};

use super::Rule::{self, Complete, Verify};
use super::Verdict;
use super::helpers::set_results;
use crate::{Effects, Form, Problem, Signature};

pub(super) const RULES: &[Rule] = &[
    Complete("*", effects_on_buffers),
    Complete("generic", generic),
    Complete("broadcast map reduce transpose", results_like_outputs),
    Verify("*", results_match_outputs),
    Verify("generic", maps_match_operands),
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

fn results_match_outputs(op: &Signature, interner: &Interner) -> Verdict {
    let (outputs, results) = (op.types("outputs"), op.types("result_tensors"));
    let is_tensor = |ty: &Type| matches!(interner.type_data(*ty), TypeData::Tensor { .. });
    if op.group("result_tensors").is_none() || !outputs.iter().all(is_tensor) {
        return Ok(());
    }
    if outputs.len() != results.len() || outputs.iter().zip(results).any(|(&a, &b)| interner.types_differ(a, b)) {
        let (outputs, results) = (interner.print_types(outputs), interner.print_types(results));
        return Err(Problem::mismatch(format!("must return the types of its outputs ({outputs}), not ({results})")));
    }
    Ok(())
}

fn maps_match_operands(op: &Signature, interner: &Interner) -> Verdict {
    let list = |name: &str| interner.members(op.attribute(interner, name)?);
    let Some((maps, loops)) = list("indexing_maps").zip(list("iterator_types")) else { return Ok(()) };
    if maps.len() != op.operand_types.len() {
        let message =
            format!("needs an indexing map for each of {} operands, but has {}", op.operand_types.len(), maps.len());
        return Err(Problem::invalid(message));
    }
    for (position, (&map, &ty)) in maps.iter().zip(&op.operand_types).enumerate() {
        let AttrData::AffineMap(map) = interner.attr_data(map) else { continue };
        if map.dimensions as usize != loops.len() {
            let message = format!("has {} loops, but map {position} has {} dimensions", loops.len(), map.dimensions);
            return Err(Problem::invalid(message));
        }
        // A vector counts as a scalar here.
        let shape = interner.shape(ty).filter(|_| !matches!(interner.type_data(ty), TypeData::Vector { .. }));
        if let Some(rank) = shape.map(<[i64]>::len).filter(|&rank| rank != map.results.len()) {
            let message =
                format!("has rank {rank} for operand {position}, but its map has {} results", map.results.len());
            return Err(Problem::mismatch(message));
        }
    }
    results_match_outputs(op, interner)
}
