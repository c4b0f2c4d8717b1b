//! The intrinsics that the catalog has a record for.

/// The record for a direct call of `name`, which has no `@`. Its operands are the call's arguments in order.
pub(crate) fn operation(name: &str) -> Option<&'static str> {
    let (base, _overloads) = name.strip_prefix("llvm.")?.split_once('.')?;
    Some(match base {
        "smax" => "llvm.intr.smax",
        "smin" => "llvm.intr.smin",
        "umax" => "llvm.intr.umax",
        "umin" => "llvm.intr.umin",
        _ => return None,
    })
}
