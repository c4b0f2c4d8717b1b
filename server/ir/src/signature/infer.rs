//! Fills in the types that a custom form leaves out.

use ir_analyzer_dialects::format::{Group, Step};
use ir_analyzer_dialects::{Form, MAX_INFERRED_TYPES, OpDef, Signature, Slot, Traits, TypeRule};
use ir_analyzer_syntax::{Interner, Type};

use super::{groups, is_single};

pub(super) fn complete(interner: &Interner, def: &OpDef, named_results: usize, signature: &mut Signature) {
    if signature.form == Form::Custom {
        let operands = (0..def.operands.len() as u16).map(Slot::Operand);
        for slot in operands.chain((0..def.results.len() as u16).map(Slot::Result)) {
            if let Some(ty) =
                def.group(slot).and_then(|group| group.fixed_type.as_deref()).and_then(|text| interner.parse_type(text))
            {
                fill(signature, slot, ty);
            }
        }
        while apply_rules(interner, def, signature) {}
    }
    if let Some(hook) = def.hooks.complete {
        let results = signature.result_types.len();
        hook(signature, interner);
        if signature.result_types.len() != results
            && signature.result_ends.as_ref().and_then(|ends| ends.last())
                != Some(&(signature.result_types.len() as u32))
        {
            signature.result_ends = groups::split(&def.results, signature.result_types.len(), None, "result").ok();
        }
    }
    if signature.form == Form::Custom {
        add_unwritten_results(def, named_results, signature);
        while apply_rules(interner, def, signature) {}
    }
}

/// Only the names tell how many results there are of a group whose types the format never writes.
fn add_unwritten_results(def: &OpDef, named_results: usize, signature: &mut Signature) {
    let Some(missing) = named_results
        .checked_sub(signature.result_types.len())
        .filter(|missing| (1..=MAX_INFERRED_TYPES).contains(missing))
    else {
        return;
    };
    let writes = |step: &Step, index: u16| match step {
        Step::Types(group, _) | Step::FunctionalType(_, group) | Step::ResultTypes(group) | Step::SetType(group, _) => {
            [Group::Result(index), Group::AllResults].contains(group)
        }
        _ => false,
    };
    let is_tied = |index: u16| {
        def.type_rules
            .iter()
            .any(|rule| matches!(rule, TypeRule::Pairwise(a, b) if [*a, *b].contains(&Slot::Result(index))))
    };
    let is_unwritten = |index: u16| {
        !is_tied(index) && def.format().is_ok_and(|format| !format.steps.iter().any(|step| writes(step, index)))
    };
    let group = (0..).zip(&def.results).find(|&(index, group)| {
        !is_single(&group.arity) && signature.slot_types(Slot::Result(index)).is_empty() && is_unwritten(index)
    });
    if let Some((index, _)) = group {
        assign(signature, Slot::Result(index), &vec![Type::UNKNOWN; missing]);
    }
}

/// Returns whether it learned anything.
fn apply_rules(interner: &Interner, def: &OpDef, signature: &mut Signature) -> bool {
    let state = |signature: &Signature| (signature.operand_types.clone(), signature.result_types.clone());
    let before = state(signature);
    if signature.has(Traits::SAME_TYPE | Traits::SAME_OPERAND_TYPES) {
        let results = if signature.has(Traits::SAME_TYPE) { &mut signature.result_types[..] } else { &mut [] };
        let mut all: Vec<&mut Type> = signature.operand_types.iter_mut().chain(results).collect();
        let known = all.iter().map(|ty| **ty).find(|&ty| ty != Type::UNKNOWN).unwrap_or(Type::UNKNOWN);
        all.iter_mut().filter(|ty| ***ty == Type::UNKNOWN).for_each(|ty| **ty = known);
    }
    for rule in &def.type_rules {
        match rule {
            TypeRule::Same(slots) => {
                if let Some(ty) = slots.iter().find_map(|&slot| first_type(interner, def, signature, slot)) {
                    slots.iter().for_each(|&slot| fill(signature, slot, ty));
                }
            }
            TypeRule::Alike(..) => {}
            TypeRule::Pairwise(a, b) => {
                for (from, to) in [(*a, *b), (*b, *a)] {
                    let types = signature.slot_types(from).to_vec();
                    assign(signature, to, &types);
                }
            }
            TypeRule::Derived { from, to, transform } => {
                match first_type(interner, def, signature, *from).and_then(|ty| transform.apply(interner, ty)) {
                    Some(types) if transform.gives_list() => assign(signature, *to, &types),
                    Some(types) => types.into_iter().take(1).for_each(|ty| fill(signature, *to, ty)),
                    None => {}
                }
            }
        }
    }
    state(signature) != before
}

pub(super) fn first_type(interner: &Interner, def: &OpDef, signature: &Signature, slot: Slot) -> Option<Type> {
    let ty = match slot {
        Slot::Attribute(index) => {
            interner.attr_type(signature.attribute(interner, &def.attributes[usize::from(index)].name)?)
        }
        _ => signature.slot_types(slot).first().copied(),
    };
    ty.filter(|&ty| ty != Type::UNKNOWN)
}

fn slot_types_mut(signature: &mut Signature, slot: Slot) -> &mut [Type] {
    let range = signature.slot_range(slot).unwrap_or_default();
    let types =
        if matches!(slot, Slot::Operand(_)) { &mut signature.operand_types } else { &mut signature.result_types };
    types.get_mut(range).unwrap_or_default()
}

fn fill(signature: &mut Signature, slot: Slot, ty: Type) {
    slot_types_mut(signature, slot).iter_mut().filter(|known| **known == Type::UNKNOWN).for_each(|known| *known = ty);
}

/// Gives the values of `slot` their types one for one. A result group that is still empty gets as many values as there are types.
fn assign(signature: &mut Signature, slot: Slot, types: &[Type]) {
    if let (Slot::Result(index), Some(range)) = (slot, signature.slot_range(slot))
        && range.is_empty()
        && range.start <= signature.result_types.len()
    {
        signature.result_types.insert_from_slice(range.start, types);
        signature.result_ends.iter_mut().flatten().skip(usize::from(index)).for_each(|end| *end += types.len() as u32);
    }
    slot_types_mut(signature, slot)
        .iter_mut()
        .zip(types)
        .filter(|(known, _)| **known == Type::UNKNOWN)
        .for_each(|(known, &ty)| *known = ty);
}
