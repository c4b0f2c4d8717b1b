//! Finds the values that a verifier would not take as literals.

use cranelift_entity::EntitySet;
use ir_analyzer_analysis::constant::Constant;
use ir_analyzer_analysis::{BodyAnalysis, BodyFacts, BySignature};
use ir_analyzer_ir::{BodyRef, Operation, Use, Value};
use ir_analyzer_syntax::{Attr, AttrData};

/// Which literals a verifier takes for an operand.
#[derive(Clone, Copy)]
enum Takes {
    Positive,
    /// That depends on more than the value.
    Unsure,
}

/// A verifier is meant to look only at its own operation. These also look at what defines an operand, so they may reject a
/// literal where they took a computed value. A row has the start of a name, and an operand group or `None` for all operands.
const PRYING_VERIFIERS: &[(&str, Option<&str>, Takes)] = &[
    ("scf.parallel", Some("step"), Takes::Positive),
    ("scf.for", Some("step"), Takes::Positive),
    ("linalg.pack", Some("inner_tiles"), Takes::Unsure),
    ("linalg.unpack", Some("inner_tiles"), Takes::Unsure),
    ("sparse_tensor.lvl", Some("index"), Takes::Unsure),
    ("sparse_tensor.push_back", Some("n"), Takes::Positive),
    ("sparse_tensor.sort", Some("n"), Takes::Unsure),
    ("spirv.GroupNonUniform", None, Takes::Unsure),
    ("stablehlo.dynamic_broadcast_in_dim", None, Takes::Unsure),
    ("stablehlo.dynamic_conv", None, Takes::Unsure),
    ("stablehlo.dynamic_gather", None, Takes::Unsure),
    ("stablehlo.dynamic_iota", None, Takes::Unsure),
    ("stablehlo.dynamic_pad", None, Takes::Unsure),
    ("stablehlo.dynamic_reshape", None, Takes::Unsure),
    ("stablehlo.real_dynamic_slice", None, Takes::Unsure),
    ("tensor.pack", None, Takes::Unsure),
    ("tensor.unpack", None, Takes::Unsure),
    ("tosa.", None, Takes::Unsure),
    ("xevm.block", None, Takes::Unsure),
];

/// What the verifiers of one body demand of the operations that define their operands.
#[derive(Default)]
pub(super) struct Demands {
    /// The constants that some user would not take as a literal.
    pub refused: EntitySet<Value>,
    pub has_tail_call: bool,
}

impl BodyAnalysis for Demands {
    fn compute(body: BodyRef<'_>, facts: &BodyFacts) -> Demands {
        let (mut demands, mut known) = (Demands::default(), BySignature::default());
        for op in body.operations() {
            let (pries, is_tail_call) =
                known.get(body, op, || (pries(body.operation_name(op)), is_tail_call(body, op)));
            demands.has_tail_call |= is_tail_call;
            if pries {
                let refused = |operand| {
                    let value = body.used_value(operand)?;
                    (!takes_literal(body, operand, facts.constant_with_bits(body, value)?)).then_some(value)
                };
                demands.refused.extend(body.operands(op).filter_map(refused));
            }
        }
        demands
    }
}

fn pries(name: &str) -> bool {
    PRYING_VERIFIERS.iter().any(|(start, ..)| name.bytes().next() == start.bytes().next() && name.starts_with(start))
}

/// A guaranteed tail call needs the caller and the callee to have one signature. A deoptimization stands in for one.
pub(crate) fn is_tail_call(body: BodyRef, op: Operation) -> bool {
    let (signature, interner) = (body.signature(op), body.interner());
    let deoptimizes = |&callee: &Attr| {
        let AttrData::SymbolRef(path) = interner.attr_data(callee) else { return false };
        path.iter().any(|&name| interner.text(name).starts_with("llvm.experimental.deoptimize"))
    };
    signature.has_keyword(interner, "TailCallKind", "musttail") || signature.symbol_references.iter().any(deoptimizes)
}

/// Whether the text calls a function, though the catalog may know that as an operation of its own.
pub(crate) fn is_spelled_as_call(body: BodyRef, op: Operation) -> bool {
    body.operation_name(op) == "call"
}

fn takes_literal(body: BodyRef, operand: Use, constant: &Constant) -> bool {
    let user = body.user(operand);
    let (name, place) = (body.operation_name(user), body.operands(user).index_of(operand));
    let is_among = |group: &str| {
        let signature = body.signature(user);
        // Without groups, as when it is read by shape, any operand may be the one.
        signature.operand_ends.is_none()
            || signature.group(group).zip(place).is_some_and(|(range, at)| range.contains(&at))
    };
    let mut rules =
        PRYING_VERIFIERS.iter().filter(|(start, group, _)| name.starts_with(start) && group.is_none_or(is_among));
    rules.all(|(.., takes)| match takes {
        Takes::Positive => constant.as_i64().is_some_and(|value| value > 0),
        Takes::Unsure => false,
    })
}
