//! What must be known before one operation may stand in for an equal one.

use ir_analyzer_dialects::{Effects, Signature, Traits};
use ir_analyzer_ir::structure::dialect_of;
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::{Interner, Type, TypeData};

use crate::edit::Site;
use crate::removal::can_erase;

/// The starts of names. Such an operation may be erasable and still give another result each time: it asks the hardware or the
/// other lanes, stands for foreign code, makes a buffer, holds a state, or declares something.
const MAY_DIFFER: &str = "
    amdg. amdgpu. arm_sme. gpu.subgroup_ nvg. nvgpu. nvvm. rocdl. xegpu. xevm. spirv.Group spirv.Image spirv.INTEL. spirv.KHR.
    emitc. llvm.call_intrinsic llvm.inline_asm call
    bufferization. seq. sv. verif. stablehlo.rng mhlo.rng
    acc. irdl. omp. pdl. pdl_interp. smt. transform. wasmssa.";

/// Their loops and branches only decide whether and how often a region runs.
const CONTROL_FLOW_DIALECTS: [&str; 4] = ["affine", "scf", "stablehlo", "torch"];

/// The starts of the names of dialects' types whose values nothing changes in place. Any other may be a fresh mutable object,
/// as a Torch list is.
const IMMUTABLE_TYPES: &str = "
    hw.array hw.struct hw.union llvm. ptr.ptr quant. shape. spirv. tt.ptr
    torch.bool torch.Device torch.float torch.int torch.none torch.number torch.str torch.vtensor";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purity {
    /// Its results depend on its operands and its regions alone.
    Pure,
    /// The same, but it is only compared as a part of another: a constant or a terminator.
    PureInRegion,
    /// It gives a tensor of any contents.
    Blank,
    Doubtful,
}

impl Purity {
    pub fn of(signature: &Signature, interner: &Interner) -> Purity {
        let has_no_effects = signature.def.is_some() && (signature.effects - Effects::NESTED).is_empty();
        if !has_no_effects || !signature.is_understood() {
            Purity::Doubtful
        } else if signature.has(Traits::CONSTANT | Traits::TERMINATOR) {
            Purity::PureInRegion
        } else if interner.text(signature.name) == "tensor.empty" {
            Purity::Blank
        } else if signature.computation().is_none() && starts_with_any(interner.text(signature.name), MAY_DIFFER) {
            Purity::Doubtful
        } else {
            Purity::Pure
        }
    }
}

/// Whether its attributes and types are all there. Two that were elided, or too long to keep, only look alike.
pub(super) fn is_spelled_out(signature: &Signature, interner: &Interner) -> bool {
    let is_whole = |text: String| !text.contains("elided") && !text.ends_with('…');
    let has_value = |attr| !interner.attr_contents(attr).unknown && is_whole(interner.print_attr(attr));
    signature.attributes.iter().all(|&(_, attr)| has_value(attr))
        && signature.result_types.iter().all(|&ty| !interner.type_contents(ty).unknown)
}

/// Whether the text lets the results of `first` take over the uses of the equal operation `op`.
pub(super) fn can_take_over(site: &Site, first: Operation, op: Operation) -> bool {
    let body = site.body;
    let can_replace = |(old, new): (Value, Value)| {
        let is_shareable =
            is_immutable(body.interner(), body[old].ty) || is_only_read(site, old) && is_only_read(site, new);
        body[old].ty == body[new].ty && is_shareable && site.can_rename(old)
    };
    site.is_editable(first)
        && site.is_editable(op)
        && site.facts.is_reachable(body[op].block)
        && can_erase(site, op)
        && body.results(op).zip(body.results(first)).all(can_replace)
}

/// Whether the regions of `op` may use any value from around it, and compute as the code around it does.
pub(crate) fn is_plain_control_flow(body: BodyRef, op: Operation) -> bool {
    let signature = body.signature(op);
    signature.is_understood()
        && signature.def.as_ref().is_some_and(|def| def.flow.is_some())
        && CONTROL_FLOW_DIALECTS.contains(&dialect_of(body, op))
}

/// Whether no user can change the object that `value` is, or hand it on.
fn is_only_read(site: &Site, value: Value) -> bool {
    /// The first of many equal operations is asked about once for each of the others.
    const MAX_USES: usize = 64;
    let body = site.body;
    let only_reads = |user: Operation| {
        site.facts.flow().is_erasable(user)
            && body.regions_of(user).next().is_none()
            && body.results(user).all(|result| is_immutable(body.interner(), body[result].ty))
    };
    let uses = body.uses_of(value);
    uses.len() <= MAX_USES && uses.iter().all(|&operand| only_reads(body.user(operand)))
}

/// A buffer counts, since an operation that allocates nothing can only give a view of one.
fn is_immutable(interner: &Interner, ty: Type) -> bool {
    match interner.type_data(ty) {
        TypeData::Dialect(item) => starts_with_any(interner.text(item.name), IMMUTABLE_TYPES),
        TypeData::Unknown | TypeData::Alias(_) => false,
        _ => true,
    }
}

fn starts_with_any(name: &str, starts: &str) -> bool {
    starts.split_ascii_whitespace().any(|start| name.starts_with(start))
}
