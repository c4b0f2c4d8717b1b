//! The attributes whose meaning we know. Any other may mean anything: callers outside the text, a body that is not what runs,
//! or a count of places in a list.

use std::sync::LazyLock;

use ir_analyzer_dialects::Signature;
use ir_analyzer_syntax::{Attr, Interner};
use rustc_hash::FxHashSet;

/// What an attribute of a function says about it, from the least doubt to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FunctionAttribute {
    Harmless,
    /// Code that the text does not show may call the function, or relies on its signature.
    Exposes,
    Unknown,
    /// The body is assembly, which takes the arguments and gives the results in registers.
    Naked,
}

/// Lists are separated by white space. LLVM's own names, as in `passthrough`, are among them with `_` for `-`.
const HARMLESS_ON_FUNCTIONS: &str = "
    sym_name sym_visibility function_type arg_attrs res_attrs linkage llvm.linkage function_control
    no_inline noinline always_inline alwaysinline inline_hint inlinehint optimize_none optnone optsize minsize cold hot
    no_unwind nounwind will_return willreturn noreturn mustprogress norecurse nofree nosync nocallback nomerge noduplicate
    speculatable convergent memory memory_effects readnone readonly writeonly argmemonly nobuiltin no_builtins nobuiltins
    dso_local unnamed_addr visibility_ alignment personality function_entry_count llvm.assume
    uwtable uwtable_kind frame_pointer noredzone ssp sspreq sspstrong stack_protector_buffer_size probe_stack nonlazybind
    target_cpu tune_cpu target_features min_legal_vector_width prefer_vector_width vscale_range
    no_trapping_math no_infs_fp_math no_nans_fp_math no_signed_zeros_fp_math approx_func_fp_math unsafe_fp_math fp_contract
    denormal_fp_math denormal_fp_math_f32 denormal_fpenv strictfp
    builtin noimplicitfloat norealign nocf_check noprofile skipprofile nooutline nodivergencesource nocreateundeforpoison optdebug
    null_pointer_is_valid returns_twice alignstack align inaccessiblememonly inaccessiblemem_or_argmemonly optforfuzzing
    safestack shadowcallstack speculative_load_hardening fn_ret_thunk_extern disable_sanitizer_instrumentation
    sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread sanitize_type sanitize_alloc_token
    nosanitize_bounds nosanitize_coverage stackrealign no_realign_stack stack_probe_size no_stack_arg_probe split_stack
    no_frame_pointer_elim no_frame_pointer_elim_non_leaf disable_tail_calls no_jump_tables no_inline_line_tables
    less_precise_fpmad use_soft_float correctly_rounded_divide_sqrt_fp_math reciprocal_estimates target_abi
    sign_return_address sign_return_address_key branch_target_enforcement guarded_control_stack zero_call_used_regs
    uniform_work_group_size sycl_module_id use_sample_profile warn_stack_size trap_func_name julia.fsig
    amdgpu_waves_per_eu amdgpu_flat_work_group_size amdgpu_agpr_alloc amdgpu_memory_bound amdgpu_wave_limiter";

/// Families of attributes that are harmless too.
const HARMLESS_PREFIXES: [&str; 3] = ["no-builtin-", "amdgpu-no-", "ptrauth-"];

const EXPOSING: &str = "
    llvm.emit_c_interface section comdat allocsize allockind alloc_family exported entry_point
    gpu.kernel nvvm.kernel rocdl.kernel spirv.entry_point_abi";

/// The others are those of kernels, interrupt handlers and runtimes, or fix where an argument stands.
const PLAIN_CALLING_CONVENTIONS: &str = "ccc fastcc coldcc spir_funccc ptx_devicecc spir_func ptx_device";

/// Of calls, branches, loops and their terminators. Those that have an entry for each operand are rewritten with the list.
const POSITION_FREE_ON_OPERATIONS: &str = "
    arg_attrs res_attrs operandSegmentSizes operand_segment_sizes case_operand_segments
    callee target failure_propagation_mode CConv TailCallKind fastmathFlags op_bundle_sizes op_bundle_tags
    access_groups alias_scopes noalias_scopes tbaa
    case_values cases literals condition branch_weights loop_annotation llvm.loop_annotation
    unsignedCmp lowerBoundMap upperBoundMap step warp_size
    tt.num_stages tt.loop_unroll_factor tt.flatten tt.disable_licm tt.disallow_acc_multi_buffer tt.warp_specialize";

/// Of one argument or result. Each speaks of that value alone, so it may go with it or move up with it.
const POSITION_FREE_ON_VALUES: &str = "
    llvm.align llvm.byref llvm.byval llvm.dead_on_unwind llvm.dereferenceable llvm.dereferenceable_or_null llvm.inreg
    llvm.noalias llvm.nocapture llvm.nofree llvm.nonnull llvm.noundef llvm.range llvm.readnone llvm.readonly llvm.signext
    llvm.sret llvm.writable llvm.writeonly llvm.zeroext llvm.captures llvm.dead_on_return llvm.initializes llvm.nofpclass
    bufferization.access bufferization.buffer_layout bufferization.writable
    tt.constancy tt.contiguity tt.divisibility tt.pointer_range
    jax.arg_info jax.result_info mhlo.layout_mode mhlo.memory_kind mhlo.sharding sdy.sharding";

/// How [`flattened`] gives a `#0` that the text does not define.
const UNDEFINED_GROUP: (&str, Attr) = ("", Attr::UNKNOWN);

impl FunctionAttribute {
    /// The most doubtful among those of `function`. A group of attributes that is not defined is empty to LLVM, if the text
    /// `is_whole`. In a part of a module it may hold anything.
    pub fn worst_of(function: &Signature, interner: &Interner, is_whole: bool) -> FunctionAttribute {
        let attributes = flattened(function, interner).filter(|&entry| !(is_whole && entry == UNDEFINED_GROUP));
        let kinds = attributes.map(|(name, value)| FunctionAttribute::of(interner, name, value));
        kinds.max().unwrap_or(FunctionAttribute::Harmless)
    }

    fn of(interner: &Interner, name: &str, value: Attr) -> FunctionAttribute {
        let exposes_unless = |harmless: &str| {
            let mut values = interner.members(value).unwrap_or(std::slice::from_ref(&value)).iter();
            let is_harmless = values.all(|&value| interner.keywords(value).all(|word| is_listed(harmless, word)));
            if is_harmless { FunctionAttribute::Harmless } else { FunctionAttribute::Exposes }
        };
        match name {
            "naked" => FunctionAttribute::Naked,
            "CConv" => exposes_unless(PLAIN_CALLING_CONVENTIONS),
            "specifiers" => exposes_unless("static inline"),
            _ if is_harmless(name) => FunctionAttribute::Harmless,
            _ if is_listed(EXPOSING, name) => FunctionAttribute::Exposes,
            _ => FunctionAttribute::Unknown,
        }
    }
}

/// Whether the attributes of a call, branch, loop or terminator stay true when it loses operands or results.
pub fn ignore_positions(signature: &Signature, interner: &Interner) -> bool {
    flattened(signature, interner).all(|(name, _)| is_harmless(name) || is_listed(POSITION_FREE_ON_OPERATIONS, name))
}

/// Whether the attribute `name` of an argument or result stays true when others go from the same signature.
pub fn is_about_one_value(name: &str) -> bool {
    is_listed(POSITION_FREE_ON_VALUES, name)
}

/// The attributes of an operation, with the entries of LLVM's `passthrough` in place of that list.
pub(crate) fn flattened<'a>(signature: &'a Signature, interner: &'a Interner) -> impl Iterator<Item = (&'a str, Attr)> {
    let entry = move |&entry: &Attr| {
        let (key, value) = match interner.members(entry) {
            Some(&[key, value]) => (key, value),
            _ if entry == Attr::UNKNOWN => return UNDEFINED_GROUP,
            _ => (entry, Attr::UNIT),
        };
        (interner.string(key).unwrap_or_default(), value)
    };
    signature.attributes.iter().flat_map(move |&(name, value)| {
        let name = interner.text(name);
        let entries = if matches!(name, "passthrough" | "llvm.passthrough") { interner.members(value) } else { None };
        let itself = entries.is_none().then_some((name, value));
        entries.unwrap_or_default().iter().map(entry).chain(itself)
    })
}

/// Every function asks this of each of its attributes, so the list is not searched.
fn is_harmless(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
        HARMLESS_ON_FUNCTIONS
            .split_ascii_whitespace()
            .flat_map(|name| [name.to_owned(), name.replace('_', "-")])
            .collect()
    });
    NAMES.contains(name) || HARMLESS_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn is_listed(list: &str, name: &str) -> bool {
    let is_same_letter = |(listed, given): (u8, u8)| listed == given || (listed, given) == (b'_', b'-');
    let is_name = |listed: &str| listed.len() == name.len() && listed.bytes().zip(name.bytes()).all(is_same_letter);
    // A search is far quicker than splitting, and rules out most names.
    (name.contains('-') || list.contains(name)) && list.split_ascii_whitespace().any(is_name)
}
