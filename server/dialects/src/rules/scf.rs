use ir_analyzer_syntax::{Interner, Type};

use super::Rule::{self, Complete, Region, Verify};
use super::Verdict;
use super::shared::{check_count, integers, length, take_attribute};
use crate::{Problem, RegionOutline, RegionTypes, Signature, Traits};

pub(super) const RULES: &[Rule] = &[
    Complete("reduce", single_reduction),
    Verify("forall", forall_bounds),
    Verify("index_switch", distinct_cases),
    Verify("parallel", parallel_bounds),
    Region("for", for_body),
    Region("forall", forall_body),
    Region("parallel", parallel_body),
    Region("reduce", reduction_body),
];

/// In LLVM 17's spelling it is no terminator, and matters although nothing uses it.
fn single_reduction(op: &mut Signature, interner: &Interner) {
    if take_attribute(op, interner, "single") {
        op.traits.remove(Traits::TERMINATOR);
        op.effects = crate::Effects::UNKNOWN;
    }
}

fn forall_bounds(op: &Signature, interner: &Interner) -> Verdict {
    let loops = length(op, interner, "staticUpperBound");
    check_count("lower bounds", loops, length(op, interner, "staticLowerBound"))?;
    check_count("steps", loops, length(op, interner, "staticStep"))?;
    check_count("entries in `mapping`", loops, length(op, interner, "mapping").filter(|&n| n > 0 && Some(n) < loops))
}

fn parallel_bounds(op: &Signature, _: &Interner) -> Verdict {
    let loops = op.types("upperBound").len();
    if loops == 0 {
        return Err(Problem::invalid("needs at least one upper bound"));
    }
    check_count("lower bounds", loops, op.types("lowerBound").len())?;
    check_count("steps", loops, op.types("step").len())
}

fn distinct_cases(op: &Signature, interner: &Interner) -> Verdict {
    let mut cases = integers(op, interner, "cases").unwrap_or_default();
    cases.sort_unstable();
    let repeated = cases.windows(2).find(|pair| pair[0] == pair[1]);
    repeated.map_or(Ok(()), |pair| Err(Problem::invalid(format!("has the case {} twice", pair[0]))))
}

fn for_body(op: &Signature, _: &Interner, _: RegionOutline) -> RegionTypes {
    RegionTypes { arguments: Some([op.types("lowerBound"), op.types("initArgs")].concat()), yields: None }
}

fn forall_body(op: &Signature, interner: &Interner, _: RegionOutline) -> RegionTypes {
    let arguments = |loops| [&vec![Type::INDEX; loops], op.types("outputs")].concat();
    RegionTypes { arguments: length(op, interner, "staticUpperBound").map(arguments), yields: None }
}

fn parallel_body(op: &Signature, _: &Interner, _: RegionOutline) -> RegionTypes {
    RegionTypes { arguments: Some(op.types("upperBound").to_vec()), yields: Some(op.result_types.to_vec()) }
}

fn reduction_body(op: &Signature, _: &Interner, region: RegionOutline) -> RegionTypes {
    let ty = op.operand_types.get(region.index);
    RegionTypes { arguments: ty.map(|&ty| vec![ty; 2]), yields: ty.map(|&ty| vec![ty]) }
}
