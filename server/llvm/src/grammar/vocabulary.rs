//! The words that completion offers, beside those that the parser lists. These are today's, with the common ones first.

pub(super) const STATEMENTS: &[&str] = &["define", "declare", "attributes", "target", "source_filename"];
pub(super) const TARGET: &[&str] = &["datalayout", "triple"];
pub(super) const CALL_MARKERS: &[&str] = &["tail", "musttail", "notail"];
pub(super) const GLOBALS: &[&str] =
    &["global", "constant", "alias", "ifunc", "unnamed_addr", "local_unnamed_addr", "thread_local", "addrspace"];
pub(super) const TYPES: &[&str] =
    &["i32", "i64", "ptr", "i1", "i8", "i16", "i128", "float", "double", "half", "bfloat", "fp128", "x86_fp80", "void"];
pub(super) const CONSTANTS: &[&str] = &["poison", "undef", "zeroinitializer"];
pub(super) const ATTACHMENTS: &[&str] = &[
    "!dbg",
    "!tbaa",
    "!range",
    "!nonnull",
    "!noundef",
    "!align",
    "!dereferenceable",
    "!invariant.load",
    "!nontemporal",
    "!alias.scope",
    "!noalias",
    "!prof",
    "!unpredictable",
    "!fpmath",
    "!llvm.loop",
    "!llvm.access.group",
];
pub(super) const PARAMETER_ATTRIBUTES: &[&str] = &[
    "noundef",
    "nonnull",
    "noalias",
    "readonly",
    "readnone",
    "writeonly",
    "captures",
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "signext",
    "zeroext",
    "inreg",
    "byval",
    "byref",
    "sret",
    "returned",
    "nofree",
    "range",
    "nofpclass",
    "writable",
    "initializes",
    "dead_on_unwind",
    "dead_on_return",
    "immarg",
    "elementtype",
    "nest",
];
pub(super) const FUNCTION_ATTRIBUTES: &[&str] = &[
    "nounwind",
    "willreturn",
    "memory",
    "mustprogress",
    "nofree",
    "nosync",
    "norecurse",
    "noreturn",
    "nocallback",
    "speculatable",
    "noinline",
    "alwaysinline",
    "inlinehint",
    "optnone",
    "optsize",
    "minsize",
    "cold",
    "hot",
    "convergent",
    "naked",
    "nobuiltin",
    "builtin",
    "noduplicate",
    "nomerge",
    "nonlazybind",
    "noredzone",
    "returns_twice",
    "strictfp",
    "uwtable",
    "ssp",
    "sspreq",
    "sspstrong",
    "allockind",
    "allocsize",
    "alignstack",
    "vscale_range",
    "null_pointer_is_valid",
    "sanitize_address",
    "sanitize_memory",
    "sanitize_thread",
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grammar::instructions;
    use crate::parse::keywords::{INSTRUCTIONS, is_attribute};

    #[test]
    fn the_parser_and_completion_agree() {
        assert!(PARAMETER_ATTRIBUTES.iter().chain(FUNCTION_ATTRIBUTES).all(|word| is_attribute(word)));
        let offered = instructions::all().map(|instruction| instruction.name).chain(CALL_MARKERS.iter().copied());
        let [mut offered, mut read] = [Vec::from_iter(offered), INSTRUCTIONS.to_vec()];
        offered.sort_unstable();
        read.sort_unstable();
        assert_eq!(offered, read);
    }
}
