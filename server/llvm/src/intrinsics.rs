//! The intrinsics whose record in the catalog says what they compute or access. A call of any other is an `llvm.call`.

use ir_analyzer_dialects::Intrinsic;

macro_rules! records {
    ($($name:literal)*) => {
        fn record(name: &str) -> Option<&'static str> {
            match name { $($name => Some(concat!("llvm.intr.", $name)),)* _ => None }
        }
    };
}

// Each record starts with the operands of the call, in every version. What follows those, MLIR keeps in attributes.
records! {
    "smax" "smin" "umax" "umin" "abs" "ctlz" "cttz" "ctpop" "bswap" "bitreverse" "fshl" "fshr" "scmp" "ucmp"
    "sadd.sat" "uadd.sat" "ssub.sat" "usub.sat" "smul.fix" "umul.fix" "smul.fix.sat" "umul.fix.sat"
    "sadd.with.overflow" "uadd.with.overflow" "ssub.with.overflow" "usub.with.overflow"
    "smul.with.overflow" "umul.with.overflow"
    "fabs" "copysign" "maximum" "minimum" "maxnum" "minnum" "ceil" "floor" "trunc" "round" "roundeven" "fma"
    "sqrt" "pow" "powi" "exp" "exp2" "log" "log2" "log10" "sin" "cos"
    "lifetime.start" "lifetime.end" "assume" "memcpy" "memcpy.inline" "memmove" "memset" "memset.inline"
    "masked.load" "masked.store" "masked.gather" "masked.scatter" "masked.expandload" "masked.compressstore"
    "vp.load" "vp.store"
}

/// The record for a direct call of `name`, which has no `@`. Its operands are the call's arguments in order.
pub(crate) fn operation(name: &str) -> Option<&'static str> {
    record(Intrinsic::named(name)?.name)
}

/// Whether the calls of `name` must fit its declaration. LLVM rewrites the calls of an intrinsic that once had another
/// signature without looking at the declaration, and those of a target change with most releases.
pub(crate) fn is_called_as_declared(name: &str) -> bool {
    const RESHAPED: [&str; 12] = [
        "lifetime.",
        "masked.",
        "mem",
        "ctlz",
        "cttz",
        "objectsize",
        "coro.end",
        "dbg.",
        "ptr.annotation",
        "var.annotation",
        "thread.pointer",
        "vector.splice",
    ];
    Intrinsic::named(name).is_some_and(|it| !it.has_target && !RESHAPED.iter().any(|start| it.name.starts_with(start)))
}

/// Whether the last argument of `operation` stands for its attribute `isVolatile`.
pub(crate) fn ends_with_volatile_flag(operation: &str) -> bool {
    operation.starts_with("llvm.intr.mem")
}
