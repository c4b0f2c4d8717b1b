//! An operation's roles and effects.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u64 {
        const TERMINATOR = 1 << 0;
        /// A terminator that hands its operands to its parent, or to the callers of its function.
        const RETURN = 1 << 1;
        /// Its regions see no value from outside. Each is linked as a body of its own.
        const ISOLATED = 1 << 2;
        /// Its blocks need no terminator.
        const NO_TERMINATOR = 1 << 3;
        /// In its regions a value may be used above its definition.
        const GRAPH_REGIONS = 1 << 4;
        /// Defines the symbol that its attribute `sym_name` names, if it has one.
        const SYMBOL = 1 << 5;
        const SYMBOL_TABLE = 1 << 6;
        /// The symbols that its own attributes name must exist.
        const SYMBOL_USER = 1 << 7;
        /// Its result has the type that its symbol's attribute `type` or `function_type` gives.
        const TYPED_BY_SYMBOL = 1 << 8;
        /// Its first region is a function's body, and its attribute `function_type` the signature.
        const FUNCTION = 1 << 9;
        const CONSTANT = 1 << 10;
        const COMMUTATIVE = 1 << 11;
        /// Its result is a view of the memory of its first operand.
        const VIEW = 1 << 12;
        /// In generic form, `operandSegmentSizes` says how many operands each group has.
        const OPERAND_SEGMENTS = 1 << 13;
        const RESULT_SEGMENTS = 1 << 14;
        /// All result groups of variable size have the same size.
        const EQUAL_RESULT_GROUPS = 1 << 15;
        /// All operands and results have one type.
        const SAME_TYPE = 1 << 16;
        const SAME_OPERAND_TYPES = 1 << 17;
        const SAME_ELEMENT_TYPE = 1 << 18;
        const SAME_OPERAND_ELEMENT_TYPES = 1 << 19;
        const SAME_SHAPE = 1 << 20;
        const SAME_OPERAND_SHAPES = 1 << 21;
        /// Its description is a guess, with no `.td` file or C++ of that version behind it.
        /// Text that does not fit it is read by shape, with no error.
        const LENIENT = 1 << 22;
        /// The block arguments that its format names serve each of its regions.
        const SHARED_ARGUMENTS = 1 << 23;
        /// Read by shape, its one result has the type after the last `:`.
        const LAST_TYPE = 1 << 24;
        /// It has a meaning only in its parent, though that is not one of a list of names.
        const NEEDS_PARENT = 1 << 25;
        /// Its regions see the values from outside, but may define their names again.
        const SHADOWS = 1 << 26;
        /// If its isolated region starts with a label, that names the arguments in place of the format.
        const LABELS_ENTRY = 1 << 27;
        /// A call whose results may have other types than the callee returns, or a function whose returns may.
        const CASTS_RESULTS = 1 << 28;
        /// A call whose types are the callee's, though that is of another dialect.
        const EXACT_CALL = 1 << 40;
        /// Others may name it by its attribute `inner_sym`, so its results are needed even without a use.
        /// No row states this: a signature gets it from that attribute.
        const INNER_SYMBOL = 1 << 29;
        /// Its regions only say how its parent's results are put together, so their effects are not its own.
        const INERT_REGIONS = 1 << 30;
        /// Older versions give it no result. Written without one, it stays.
        const ONCE_RESULTLESS = 1 << 31;
        /// Some versions lack its last operand group, so `operandSegmentSizes` may have no entry for it.
        const OPTIONAL_LAST_SEGMENT = 1 << 32;
        /// Its custom form refuses an empty `{}`, which others take for a declaration.
        const NONEMPTY_BODY = 1 << 33;
        /// A bit of its values may be neither 0 nor 1, as in hardware, so they have no ranges.
        const FOUR_STATE = 1 << 34;
        /// Its custom form may write a result as the name of the operand or argument that it takes the place of.
        /// Its last operand group holds the values that are so named again, and the generic form lacks that group.
        const TIES_RESULTS = 1 << 44;
        /// Its regions say where their code runs. They keep that code and their lists, even where `flow` would let those go.
        const BOUNDARY = 1 << 45;
        /// Each result is the operand in its place, as with a barrier to optimization. Slices see through it, and folds do not.
        const HANDS_ON = 1 << 35;
        /// It stands for the function of its name in another symbol table.
        const ENTRY_POINT = 1 << 46;
        /// Its condition holds wherever it leads, since an undefined one is undefined behaviour. With no successor, it is true.
        const NARROWS = 1 << 56;
        /// A terminator that leaves its function by an exception, if it has no successor.
        const UNWINDS = 1 << 57;
        /// A definition that the dynamic linker may swap for one that behaves otherwise, if its module's flags allow that.
        const PREEMPTIBLE = 1 << 59;
        /// It only tells a debugger about its operands. It keeps none alive, and need not come after their definitions.
        const DEBUG_RECORD = 1 << 47;
        /// It is an operation of LLVM IR that MLIR's dialect does not have.
        const LLVM_TEXT_ONLY = 1 << 48;
        /// Its result is a new buffer that ends with its function, or its scope.
        const ON_STACK = 1 << 36;
        /// Its result is a new buffer that lasts until it is freed.
        const ON_HEAP = 1 << 37;
        /// It frees its operand at once, and whatever else holds.
        const FREES = 1 << 38;
        /// Its result is the address of the symbol that it names.
        const NAMES_GLOBAL = 1 << 39;
        /// Its regions run where its `flow` says, one after another, in the thread that runs it. It does nothing else.
        const SEQUENTIAL = 1 << 41;
        /// The buffer that its last operand points to holds nothing from here on, and may be used.
        const STARTS_LIFETIME = 1 << 42;
        const ENDS_LIFETIME = 1 << 43;
        /// Its symbol names memory that no other symbol with this trait overlaps.
        const VARIABLE = 1 << 49;
    }
}

bitflags::bitflags! {
    /// What running an operation does, besides giving results. Empty means nothing.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        const READ = 1 << 0;
        const WRITE = 1 << 1;
        /// Of its own results.
        const ALLOCATE = 1 << 2;
        const FREE = 1 << 3;
        /// Those of the operations in its regions.
        const NESTED = 1 << 4;
        const UNKNOWN = 1 << 5;
    }
}

impl Effects {
    /// Whether the operation must stay even if nothing uses its results, whatever its regions hold.
    pub fn must_stay(self) -> bool {
        self.intersects(Effects::WRITE | Effects::FREE | Effects::UNKNOWN)
    }
}
