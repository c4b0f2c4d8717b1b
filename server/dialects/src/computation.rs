//! What an operation computes, in words that no dialect owns. Folds and ranges go by these, never by an operation's name.

macro_rules! computations {
    ($($(#[$doc:meta])* $variant:ident $word:literal,)*) => {
        /// The function that gives an operation's results, element by element, or the arguments of its region.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Computation { $($(#[$doc])* $variant,)* }

        impl Computation {
            /// Reads the `computes` field of a row.
            pub(crate) fn from_word(word: &str) -> Option<Computation> {
                match word { $($word => Some(Computation::$variant),)* _ => None }
            }
        }
    };
}

computations! {
    // Integers. Flags such as `nsw` and `exact` are attributes. `sub`, `mul`, `negate` and the comparisons also take floats.
    Add "add",
    Sub "sub",
    Mul "mul",
    DivUnsigned "div-unsigned",
    DivSigned "div-signed",
    CeilDivUnsigned "ceil-div-unsigned",
    CeilDivSigned "ceil-div-signed",
    FloorDivSigned "floor-div-signed",
    RemUnsigned "rem-unsigned",
    RemSigned "rem-signed",
    /// It has the sign of the divisor.
    FloorRemSigned "floor-rem-signed",
    And "and",
    Or "or",
    Xor "xor",
    Not "not",
    Negate "negate",
    /// This and the next two are undefined for an amount of the width or more.
    Shl "shl",
    ShrUnsigned "shr-unsigned",
    ShrSigned "shr-signed",
    MaxSigned "max-signed",
    MinSigned "min-signed",
    MaxUnsigned "max-unsigned",
    MinUnsigned "min-unsigned",
    /// By the attribute `predicate`, `pred` or `comparison_direction`.
    Compare "compare",
    /// This and the next five compare with sign.
    Equal "equal",
    Unequal "unequal",
    Less "less",
    LessOrEqual "less-or-equal",
    Greater "greater",
    GreaterOrEqual "greater-or-equal",
    /// Of any type: the second operand if the first is true, else the third.
    Select "select",
    /// To a greater width, or to a smaller one.
    ResizeSigned "resize-signed",
    ResizeUnsigned "resize-unsigned",
    Truncate "truncate",
    /// This and the next two may have a second operand, which makes the result poison for the least value or for zero.
    Abs "abs",
    LeadingZeros "leading-zeros",
    TrailingZeros "trailing-zeros",
    CountOnes "count-ones",
    Power "power",
    /// Two results: the sum and the carry.
    AddWithCarry "add-with-carry",
    /// Two results: the low half and the high half.
    WideMulSigned "wide-mul-signed",
    WideMulUnsigned "wide-mul-unsigned",
    SwapBytes "swap-bytes",
    ReverseBits "reverse-bits",
    /// The operands are the high half, the low half and an amount, which counts modulo the width.
    FunnelLeft "funnel-left",
    FunnelRight "funnel-right",
    /// This and the next three give the nearest value that the type holds.
    AddSaturatingSigned "add-saturating-signed",
    AddSaturatingUnsigned "add-saturating-unsigned",
    SubSaturatingSigned "sub-saturating-signed",
    SubSaturatingUnsigned "sub-saturating-unsigned",
    /// The third operand of this and the next three says how many bits come after the point. Rounding is left to the target.
    FixedMulSigned "fixed-mul-signed",
    FixedMulUnsigned "fixed-mul-unsigned",
    FixedMulSaturatingSigned "fixed-mul-saturating-signed",
    FixedMulSaturatingUnsigned "fixed-mul-saturating-unsigned",
    /// -1, 0 or 1.
    OrderSigned "order-signed",
    OrderUnsigned "order-unsigned",
    /// This and the next five give a structure: the wrapped result, and whether it has wrapped.
    AddOverflowSigned "add-overflow-signed",
    AddOverflowUnsigned "add-overflow-unsigned",
    SubOverflowSigned "sub-overflow-signed",
    SubOverflowUnsigned "sub-overflow-unsigned",
    MulOverflowSigned "mul-overflow-signed",
    MulOverflowUnsigned "mul-overflow-unsigned",

    // Integers as hardware has them.
    /// This and the next four take any number of operands.
    AddAll "add-all",
    MulAll "mul-all",
    AndAll "and-all",
    OrAll "or-all",
    XorAll "xor-all",
    /// This and the next two are defined for every amount.
    TotalShl "total-shl",
    TotalShrUnsigned "total-shr-unsigned",
    TotalShrSigned "total-shr-signed",
    Parity "parity",
    /// The first operand is the most significant.
    ConcatenateBits "concatenate-bits",
    ReplicateBits "replicate-bits",
    /// From the attribute `lowBit` up.
    ExtractBits "extract-bits",

    // Integers whose type gives their signedness, and of which `i1` is a boolean. These also take floats.
    /// The sum of booleans is their `or`.
    TypedAdd "typed-add",
    TypedDiv "typed-div",
    TypedRem "typed-rem",
    TypedMax "typed-max",
    TypedMin "typed-min",
    TypedAbs "typed-abs",
    TypedSign "typed-sign",
    /// The operands are the lower bound, the value and the upper bound.
    TypedClamp "typed-clamp",
    TypedConvert "typed-convert",

    // Floats.
    FloatNegate "float-negate",
    FloatAdd "float-add",
    FloatSub "float-sub",
    FloatMul "float-mul",
    FloatDiv "float-div",
    FloatRem "float-rem",
    /// A NaN wins.
    FloatMax "float-max",
    FloatMin "float-min",
    /// A quiet NaN loses.
    FloatMaxNumber "float-max-number",
    FloatMinNumber "float-min-number",
    FloatCompare "float-compare",
    FloatConvert "float-convert",
    SignedToFloat "signed-to-float",
    UnsignedToFloat "unsigned-to-float",
    FloatToSigned "float-to-signed",
    FloatToUnsigned "float-to-unsigned",
    Bitcast "bitcast",
    FloatAbs "float-abs",
    CopySign "copy-sign",
    RoundUp "round-up",
    RoundDown "round-down",
    RoundTowardZero "round-toward-zero",
    RoundTiesAway "round-ties-away",
    RoundTiesEven "round-ties-even",
    FusedMultiplyAdd "fused-multiply-add",
    IsFinite "is-finite",
    IsInfinite "is-infinite",
    IsNan "is-nan",
    IsNormal "is-normal",

    // Functions of floats, which targets round differently.
    Sqrt "sqrt",
    Cbrt "cbrt",
    Rsqrt "rsqrt",
    FloatPower "float-power",
    FloatIntegerPower "float-integer-power",
    Exp2 "exp2",
    Log2 "log2",
    Log10 "log10",
    Atan2 "atan2",
    Exp "exp",
    Cos "cos",
    Cosh "cosh",
    Erfc "erfc",
    Log "log",
    Acos "acos",
    Acosh "acosh",
    Sin "sin",
    Sinh "sinh",
    Asin "asin",
    Asinh "asinh",
    Tan "tan",
    Tanh "tanh",
    Atan "atan",
    Atanh "atanh",
    Erf "erf",
    Expm1 "expm1",
    Log1p "log1p",
    Logistic "logistic",

    // Complex numbers.
    /// The attribute `value` lists its two parts.
    ComplexLiteral "complex-literal",
    ComplexFromParts "complex-from-parts",
    RealPart "real-part",
    ImaginaryPart "imaginary-part",
    ComplexNegate "complex-negate",
    Conjugate "conjugate",
    ComplexAdd "complex-add",
    ComplexSub "complex-sub",
    ComplexMul "complex-mul",
    ComplexEqual "complex-equal",
    ComplexUnequal "complex-unequal",

    // Literals and casts.
    /// The attribute `value`, which as an integer may have another width than the result.
    ResizedLiteral "resized-literal",
    ZeroBits "zero-bits",
    /// The operand if that has the result's type. Nothing else is known.
    OpaqueCast "opaque-cast",
    /// The operand if that is defined, or else any one value.
    Freeze "freeze",

    // Structures and arrays. The attribute `position` leads to the member.
    ExtractMember "extract-member",
    /// The operands are the whole and the member.
    InsertMember "insert-member",

    // Vectors, tensors and shapes.
    /// The operands are the whole and the indices. The attribute `static_position` may give some of those.
    Extract "extract",
    /// The operands are the part, the whole and the indices.
    Insert "insert",
    /// The operands are the vector and the index.
    ExtractLane "extract-lane",
    /// The operands are the vector, the element and the index.
    InsertLane "insert-lane",
    FromElements "from-elements",
    /// Each element of the result is some element of the first operand.
    Spread "spread",
    /// Adds outer dimensions, and repeats those of size one.
    Broadcast "broadcast",
    /// The same elements in the same order.
    Reshape "reshape",
    /// Each element is its own position.
    Step "step",
    /// Each element is its coordinate in the dimension `iota_dimension`.
    Iota "iota",
    /// The elements count up from the attribute `start`.
    CountFrom "count-from",
    /// One result for each element.
    ToElements "to-elements",
    /// The attribute `broadcast_dimensions` says where each dimension of the operand goes.
    BroadcastAlong "broadcast-along",
    /// By the attribute `permutation` or `order`.
    Transpose "transpose",
    /// From the attribute `start_indices` or `offsets`, in steps of `strides`.
    Slice "slice",
    /// In the dimensions that the attribute `dimensions` lists.
    Reverse "reverse",
    /// Along the attribute `dimension` or `dim`.
    Concatenate "concatenate",
    /// With the second operand, by the attributes `edge_padding_low` and `interior_padding`.
    Pad "pad",
    Dimension "dimension",
    /// A negative position counts from the end.
    DimensionFromEitherEnd "dimension-from-either-end",
    /// The size at the attribute `dimension`, as a tensor.
    NamedDimension "named-dimension",
    Rank "rank",
    /// The results are a buffer's base, its offset, its sizes and its strides.
    Layout "layout",
    /// The position in the dimension `dim` of the space that the parent's `indexing_maps` span.
    IterationIndex "iteration-index",
    /// This and the next go by the attribute `static_basis`, in which operands fill the gaps.
    Linearize "linearize",
    Delinearize "delinearize",

    // The results of the attribute `map`.
    AffineApply "affine-apply",
    AffineMin "affine-min",
    AffineMax "affine-max",

    // Ids and counts on a GPU. The attribute `upper_bound` may limit them.
    ThreadId "thread-id",
    BlockSize "block-size",
    BlockId "block-id",
    GridSize "grid-size",
    /// Of a cluster, of a block in its cluster, or of a subgroup.
    GroupId "group-id",
    GroupCount "group-count",
    GlobalId "global-id",
    LaneId "lane-id",
    LaneCount "lane-count",

    // The arguments of a region.
    /// The ids and the sizes of a grid and of its blocks.
    LaunchIds "launch-ids",
    /// Induction variables, whose bounds and steps are operands.
    LoopByOperands "loop-by-operands",
    /// Their bounds and steps are lists of numbers, in which operands fill the gaps.
    LoopByLists "loop-by-lists",
    /// One induction variable, with a map for each bound.
    LoopByMaps "loop-by-maps",
    /// Induction variables, with one affine expression for each bound.
    ParallelLoopByMaps "parallel-loop-by-maps",
}
