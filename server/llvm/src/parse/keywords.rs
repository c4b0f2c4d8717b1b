//! The words of the language, from LLVM 3.7 to today's.

pub(crate) const CASTS: [&str; 14] = [
    "trunc",
    "zext",
    "sext",
    "fptrunc",
    "fpext",
    "fptoui",
    "fptosi",
    "uitofp",
    "sitofp",
    "ptrtoint",
    "ptrtoaddr",
    "inttoptr",
    "bitcast",
    "addrspacecast",
];

pub(crate) const LINKAGES: [&str; 11] = [
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "weak",
    "common",
    "appending",
    "extern_weak",
    "linkonce_odr",
    "weak_odr",
    "external",
];

pub(crate) const ORDERINGS: [&str; 6] = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];
pub(crate) const FAST_MATH: [&str; 8] = ["fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"];
pub(crate) const INTEGER_PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

pub(crate) const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"];

pub(crate) const ATOMIC_OPERATIONS: [&str; 23] = [
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "fadd",
    "fsub",
    "fmax",
    "fmin",
    "fmaximum",
    "fminimum",
    "fmaximumnum",
    "fminimumnum",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
];

/// Makes a list of words, and a test for them that is faster than a search.
macro_rules! word_set {
    ($(#[$doc:meta])* $list:ident, $test:ident: $($word:literal)*) => {
        $(#[$doc])*
        pub(crate) const $list: &[&str] = &[$($word),*];

        #[inline]
        pub(crate) fn $test(word: &str) -> bool {
            matches!(word, $($word)|*)
        }
    };
}

word_set! {
    /// With the words that may come before `call`.
    INSTRUCTIONS, is_instruction:
    "add" "sub" "mul" "udiv" "sdiv" "urem" "srem" "shl" "lshr" "ashr" "and" "or" "xor" "fneg" "fadd" "fsub" "fmul" "fdiv" "frem"
    "trunc" "zext" "sext" "fptrunc" "fpext" "fptoui" "fptosi" "uitofp" "sitofp" "ptrtoint" "ptrtoaddr" "inttoptr" "bitcast"
    "addrspacecast" "icmp" "fcmp" "phi" "select" "freeze" "call" "tail" "musttail" "notail" "va_arg" "landingpad" "catchpad"
    "cleanuppad" "alloca" "load" "store" "fence" "cmpxchg" "atomicrmw" "getelementptr" "extractelement" "insertelement"
    "shufflevector" "extractvalue" "insertvalue" "ret" "br" "switch" "indirectbr" "invoke" "callbr" "resume" "catchswitch"
    "catchret" "cleanupret" "unreachable"
}

word_set! {
    /// Of functions, parameters and results.
    ATTRIBUTES, is_attribute:
    "align" "alignstack" "allocalign" "allockind" "allocptr" "allocsize" "alwaysinline" "argmemonly" "builtin" "byref" "byval"
    "captures" "cold" "convergent" "coro_elide_safe" "coro_only_destroy_when_complete" "dead_on_return" "dead_on_unwind"
    "denormal_fpenv" "dereferenceable" "dereferenceable_or_null" "disable_sanitizer_instrumentation" "elementtype" "flatten"
    "fn_ret_thunk_extern" "hot" "hybrid_patchable" "immarg" "inaccessiblemem_or_argmemonly" "inaccessiblememonly" "inalloca"
    "initializes" "inlinehint" "inreg" "jumptable" "memory" "minsize" "mustprogress" "naked" "nest" "noalias" "nobuiltin"
    "nocallback" "nocapture" "nocf_check" "nocreateundeforpoison" "nodivergencesource" "noduplicate" "noext" "nofpclass" "nofree"
    "noimplicitfloat" "noinline" "nomerge" "nonlazybind" "nonnull" "nooutline" "noprofile" "norecurse" "noredzone" "noreturn"
    "nosanitize_bounds" "nosanitize_coverage" "nosync" "noundef" "nounwind" "null_pointer_is_valid" "optdebug" "optforfuzzing"
    "optnone" "optsize" "preallocated" "presplitcoroutine" "range" "readnone" "readonly" "returned" "returns_twice" "safestack"
    "sanitize_address" "sanitize_alloc_token" "sanitize_hwaddress" "sanitize_memory" "sanitize_memtag"
    "sanitize_numerical_stability" "sanitize_realtime" "sanitize_realtime_blocking" "sanitize_thread" "sanitize_type"
    "shadowcallstack" "signext" "skipprofile" "speculatable" "speculative_load_hardening" "sret" "ssp" "sspreq" "sspstrong"
    "strictfp" "swiftasync" "swifterror" "swiftself" "uwtable" "vscale_range" "willreturn" "writable" "writeonly" "zeroext"
}

word_set! {
    MODULE_STATEMENTS, starts_module_statement:
    "define" "declare" "attributes" "target" "source_filename" "module" "deplibs" "uselistorder" "uselistorder_bb"
}

pub(crate) fn is_cast(word: &str) -> bool {
    CASTS.contains(&word)
}

/// Whether some version has a constant expression of this name.
pub(super) fn is_expression(word: &str) -> bool {
    const OTHERS: [&str; 28] = [
        "getelementptr",
        "add",
        "sub",
        "mul",
        "udiv",
        "sdiv",
        "urem",
        "srem",
        "shl",
        "lshr",
        "ashr",
        "and",
        "or",
        "xor",
        "fneg",
        "fadd",
        "fsub",
        "fmul",
        "fdiv",
        "frem",
        "icmp",
        "fcmp",
        "select",
        "extractelement",
        "insertelement",
        "shufflevector",
        "extractvalue",
        "insertvalue",
    ];
    OTHERS.contains(&word) || is_cast(word) || word == "ptrauth"
}

pub(crate) fn is_calling_convention(word: &str) -> bool {
    const FAMILIES: [&str; 4] = ["amdgpu_", "aarch64_", "ptx_", "spir_"];
    let is_numbered = word.strip_prefix("cc").is_some_and(|number| number.parse::<u32>().is_ok());
    word.ends_with("cc") || is_numbered || FAMILIES.iter().any(|family| word.starts_with(family))
}

/// The one of `known` that `word` misses by a slip or two.
pub(super) fn meant<'k>(word: &str, known: impl IntoIterator<Item = &'k &'k str>) -> Option<&'k str> {
    let most_slips = if word.len() > 5 { 2 } else { 1 };
    let near = known.into_iter().filter(|it| it.len().abs_diff(word.len()) <= most_slips);
    let (slips, best) = near.map(|&it| (strsim::osa_distance(it, word), it)).min()?;
    (slips <= most_slips).then_some(best)
}
