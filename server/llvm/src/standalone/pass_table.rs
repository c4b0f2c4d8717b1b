//! The flag by which `opt -passes` knows each class of pass.
//!
//! Each row is what `opt -print-before-all` of LLVM 22 prints when it runs that flag alone. A class that stands for several
//! unlike flags is left out. `instcombine` alone would demand a fixpoint, which it does not in any pipeline.

/// The pipeline around a pass, and the rows of the passes that run there.
pub(super) const LEVELS: [(&str, &str); 5] = [
    ("{}", ON_MODULES),
    ("cgscc({})", ON_CALL_GRAPHS),
    ("function({})", ON_FUNCTIONS),
    ("function(loop({}))", ON_LOOPS),
    ("function(loop-mssa({}))", ON_LOOPS_WITH_MEMORY_SSA),
];

const ON_MODULES: &str = "
    AddressSanitizerPass=asan AllocTokenPass=alloc-token AlwaysInlinerPass=always-inline
    Annotation2MetadataPass=annotation2metadata AssignGUIDPass=assign-guid AttributorLightPass=attributor-light
    AttributorPass=attributor BlockExtractorPass=extract-blocks CGProfilePass=cg-profile
    CalledValuePropagationPass=called-value-propagation CanonicalizeAliasesPass=canonicalize-aliases
    ConstantMergePass=constmerge CoroCleanupPass=coro-cleanup CoroEarlyPass=coro-early CrossDSOCFIPass=cross-dso-cfi
    DXILUpgradePass=dxil-upgrade DeadArgumentEliminationPass=deadargelim
    DeclareRuntimeLibcallsPass=declare-runtime-libcalls EliminateAvailableExternallyPass=elim-avail-extern
    EmbedBitcodePass=embed-bitcode ExpandVariadicsPass=expand-variadics FatLtoCleanup=fatlto-cleanup
    ForceFunctionAttrsPass=forceattrs GCOVProfilerPass=insert-gcov-profiling GlobalDCEPass=globaldce
    GlobalMergeFuncPass=global-merge-func GlobalMergePass=global-merge GlobalOptPass=globalopt
    GlobalSplitPass=globalsplit HWAddressSanitizerPass=hwasan
    HipStdParAcceleratorCodeSelectionPass=hipstdpar-select-accelerator-code
    HipStdParAllocationInterpositionPass=hipstdpar-interpose-alloc HipStdParMathFixupPass=hipstdpar-math-fixup
    HotColdSplittingPass=hotcoldsplit IPSCCPPass=ipsccp IROutlinerPass=iroutliner InferFunctionAttrsPass=inferattrs
    InstrProfilingLoweringPass=instrprof InternalizePass=internalize JMCInstrumenterPass=jmc-instrumenter
    LoopExtractorPass=loop-extract LowerEmuTLSPass=lower-emutls LowerGlobalDtorsPass=lower-global-dtors
    LowerIFuncPass=lower-ifunc LowerTypeTestsPass=lowertypetests
    MemProfContextDisambiguation=memprof-context-disambiguation MemProfRemoveInfo=memprof-remove-attributes
    MergeFunctionsPass=mergefunc MetaRenamerPass=metarenamer ModuleInlinerPass=module-inline
    ModuleMemProfilerPass=memprof-module ModuleThreadSanitizerPass=tsan-module NameAnonGlobalPass=name-anon-globals
    NewPMCheckDebugifyPass=check-debugify NewPMDebugifyPass=debugify NoRecurseLTOInferencePass=norecurse-lto-inference
    NoinlineNonPrevailing=noinline-nonprevailing NumericalStabilitySanitizerPass=nsan OpenMPOptPass=openmp-opt
    PGOCtxProfFlatteningPass=ctx-prof-flatten PGOCtxProfLoweringPass=ctx-instr-lower
    PGOForceFunctionAttrsPass=pgo-force-function-attrs PGOIndirectCallPromotion=pgo-icall-prom
    PartialInlinerPass=partial-inliner PreISelIntrinsicLoweringPass=pre-isel-intrinsic-lowering
    PseudoProbeUpdatePass=pseudo-probe-update RealtimeSanitizerPass=rtsan RecomputeGlobalsAAPass=recompute-globalsaa
    RelLookupTableConverterPass=rel-lookup-table-converter ReversePostOrderFunctionAttrsPass=rpo-function-attrs
    RewriteStatepointsForGC=rewrite-statepoints-for-gc RewriteSymbolPass=rewrite-symbols
    SampleProfileProbePass=pseudo-probe SanitizerBinaryMetadataPass=sanmd-module SanitizerCoveragePass=sancov-module
    ShadowStackGCLoweringPass=shadow-stack-gc-lowering SimplifyTypeTestsPass=simplify-type-tests
    StripDeadCGProfilePass=strip-dead-cg-profile StripDeadDebugInfoPass=strip-dead-debug-info
    StripDeadPrototypesPass=strip-dead-prototypes StripDebugDeclarePass=strip-debug-declare
    StripNonDebugSymbolsPass=strip-nondebug StripNonLineTableDebugInfoPass=strip-nonlinetable-debuginfo
    StripSymbolsPass=strip TypeSanitizerPass=tysan WholeProgramDevirtPass=wholeprogramdevirt";

const ON_CALL_GRAPHS: &str = "
    ArgumentPromotionPass=argpromotion AttributorCGSCCPass=attributor-cgscc
    AttributorLightCGSCCPass=attributor-light-cgscc CoroAnnotationElidePass=coro-annotation-elide
    CoroSplitPass=coro-split InlinerPass=inline OpenMPOptCGSCCPass=openmp-opt-cgscc
    PostOrderFunctionAttrsPass=function-attrs";

const ON_FUNCTIONS: &str = "
    AAEvaluator=aa-eval ADCEPass=adce AddDiscriminatorsPass=add-discriminators
    AggressiveInstCombinePass=aggressive-instcombine AlignmentFromAssumptionsPass=alignment-from-assumptions
    AnnotationRemarksPass=annotation-remarks AssignmentTrackingPass=declare-to-assign AssumeBuilderPass=assume-builder
    AssumeSimplifyPass=assume-simplify BDCEPass=bdce BoundsCheckingPass=bounds-checking
    BreakCriticalEdgesPass=break-crit-edges CFGuardPass=cfguard CallBrPreparePass=callbr-prepare
    CallSiteSplittingPass=callsite-splitting ConstantHoistingPass=consthoist
    ConstraintEliminationPass=constraint-elimination ControlHeightReductionPass=chr CoroElidePass=coro-elide
    CorrelatedValuePropagationPass=correlated-propagation CountVisitsPass=count-visits DCEPass=dce
    DFAJumpThreadingPass=dfa-jump-threading DSEPass=dse DivRemPairsPass=div-rem-pairs
    DropUnnecessaryAssumesPass=drop-unnecessary-assumes EarlyCSEPass=early-cse EntryExitInstrumenterPass=ee-instrument
    ExpandReductionsPass=expand-reductions FixIrreduciblePass=fix-irreducible FlattenCFGPass=flatten-cfg
    Float2IntPass=float2int FunctionPropertiesStatisticsPass=func-properties-stats GCLoweringPass=gc-lowering
    GVNHoistPass=gvn-hoist GVNPass=gvn GVNSinkPass=gvn-sink HardwareLoopsPass=hardware-loops IRCEPass=irce
    IRNormalizerPass=normalize InferAddressSpacesPass=infer-address-spaces InferAlignmentPass=infer-alignment
    InjectTLIMappings=inject-tli-mappings InstCombinePass=instcombine<no-verify-fixpoint>
    InstSimplifyPass=instsimplify InstructionNamerPass=instnamer JumpTableToSwitchPass=jump-table-to-switch
    JumpThreadingPass=jump-threading KCFIPass=kcfi LCSSAPass=lcssa LibCallsShrinkWrapPass=libcalls-shrinkwrap
    LintPass=lint LoadStoreVectorizerPass=load-store-vectorizer LoopDataPrefetchPass=loop-data-prefetch
    LoopDistributePass=loop-distribute LoopFusePass=loop-fusion LoopLoadEliminationPass=loop-load-elim
    LoopSimplifyPass=loop-simplify LoopSinkPass=loop-sink LoopUnrollPass=loop-unroll LoopVectorizePass=loop-vectorize
    LoopVersioningPass=loop-versioning LowerAllowCheckPass=lower-allow-check LowerAtomicPass=lower-atomic
    LowerConstantIntrinsicsPass=lower-constant-intrinsics LowerExpectIntrinsicPass=lower-expect
    LowerGuardIntrinsicPass=lower-guard-intrinsic LowerInvokePass=lower-invoke
    LowerMatrixIntrinsicsPass=lower-matrix-intrinsics LowerSwitchPass=lower-switch
    LowerWidenableConditionPass=lower-widenable-condition MakeGuardsExplicitPass=make-guards-explicit
    MemCpyOptPass=memcpyopt MemProfilerPass=memprof MergeICmpsPass=mergeicmps MergedLoadStoreMotionPass=mldst-motion
    MoveAutoInitPass=move-auto-init NaryReassociatePass=nary-reassociate NewGVNPass=newgvn
    ObjCARCContractPass=objc-arc-contract ObjCARCExpandPass=objc-arc-expand ObjCARCOptPass=objc-arc PAEvalPass=pa-eval
    PGOMemOPSizeOpt=pgo-memop-opt PartiallyInlineLibCallsPass=partially-inline-libcalls
    PlaceSafepointsPass=place-safepoints ProfileInjectorPass=prof-inject PromotePass=mem2reg
    ReassociatePass=reassociate RedundantDbgInstEliminationPass=redundant-dbg-inst-elim RegToMemPass=reg2mem
    ReplaceWithVeclib=replace-with-veclib SCCPPass=sccp SLPVectorizerPass=slp-vectorizer SROAPass=sroa
    SandboxVectorizerPass=sandbox-vectorizer ScalarizeMaskedMemIntrinPass=scalarize-masked-mem-intrin
    ScalarizerPass=scalarizer SeparateConstOffsetFromGEPPass=separate-const-offset-from-gep
    SimplifyCFGPass=simplifycfg SinkingPass=sink SjLjEHPreparePass=sjlj-eh-prepare
    SpeculativeExecutionPass=speculative-execution StraightLineStrengthReducePass=slsr
    StripGCRelocates=strip-gc-relocates StructurizeCFGPass=structurizecfg TailCallElimPass=tailcallelim
    ThreadSanitizerPass=tsan UnifyFunctionExitNodesPass=mergereturn UnifyLoopExitsPass=unify-loop-exits
    UnreachableBlockElimPass=unreachableblockelim VectorCombinePass=vector-combine
    WarnMissedTransformationsPass=transform-warning WasmEHPreparePass=wasm-eh-prepare WinEHPreparePass=win-eh-prepare";

const ON_LOOPS: &str = "
    CanonicalizeFreezeInLoopsPass=canon-freeze IndVarSimplifyPass=indvars LoopBoundSplitPass=loop-bound-split
    LoopDeletionPass=loop-deletion LoopFlattenPass=loop-flatten LoopFullUnrollPass=loop-unroll-full
    LoopIdiomRecognizePass=loop-idiom LoopIdiomVectorizePass=loop-idiom-vectorize
    LoopInstSimplifyPass=loop-instsimplify LoopInterchangePass=loop-interchange LoopPredicationPass=loop-predication
    LoopRotatePass=loop-rotate LoopSimplifyCFGPass=loop-simplifycfg LoopStrengthReducePass=loop-reduce
    LoopTermFoldPass=loop-term-fold LoopUnrollAndJamPass=loop-unroll-and-jam
    LoopVersioningLICMPass=loop-versioning-licm";

const ON_LOOPS_WITH_MEMORY_SSA: &str = "
    LICMPass=licm LNICMPass=lnicm SimpleLoopUnswitchPass=simple-loop-unswitch";
