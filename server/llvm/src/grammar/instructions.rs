//! The form and the meaning of each instruction, in brief, for hover, completion and signature help.

use ir_analyzer_ir::grammar::Instruction;

const REFERENCE: &str = "https://llvm.org/docs/LangRef.html";

const PLAIN: &str = "<type> <left>, <right>";
const WRAPPING: &str = "[nuw] [nsw] <type> <left>, <right>";
const EXACT: &str = "[exact] <type> <left>, <right>";
const FLOAT: &str = "[fast-math flags] <type> <left>, <right>";
const CAST: &str = "<type> <value> to <type>";

/// Each with its name, its form and its summary. The common ones come first, as completion lists them.
const INSTRUCTIONS: &[(&str, &str, &str)] = &[
    ("load", "[atomic] [volatile] <type>, ptr <address> [ordering], [align <bytes>]", "Reads a value from memory."),
    (
        "store",
        "[atomic] [volatile] <type> <value>, ptr <address> [ordering], [align <bytes>]",
        "Writes a value to memory.",
    ),
    ("call", "<result type> <callee>(<arguments>) [attributes]", "Calls a function, and goes on when it returns."),
    (
        "br",
        "i1 <condition>, label <if true>, label <if false>",
        "Goes to one of two blocks. With a label alone, always to that one.",
    ),
    ("ret", "<type> <value>", "Returns to the caller, with a value unless the type is void."),
    (
        "getelementptr",
        "[inbounds] [nuw] <type>, ptr <base>, <type> <index>...",
        "Computes the address of an element or a field. It reads no memory.",
    ),
    ("alloca", "<type>, [<type> <count>], [align <bytes>]", "Reserves stack memory until the function returns."),
    ("icmp", "[samesign] <predicate> <type> <left>, <right>", "Compares integers or pointers."),
    ("phi", "<type> [<value>, <block>]...", "Takes the value that belongs to the block from which control came."),
    ("select", "i1 <condition>, <type> <if true>, <type> <if false>", "Picks one of two values, without a branch."),
    ("add", WRAPPING, "Adds integers. The result wraps, or is poison if a flag rules that out."),
    ("sub", WRAPPING, "Subtracts integers. The result wraps, or is poison if a flag rules that out."),
    ("mul", WRAPPING, "Multiplies integers. The result wraps, or is poison if a flag rules that out."),
    ("udiv", EXACT, "Divides unsigned integers. A divisor of zero is undefined behavior."),
    (
        "sdiv",
        EXACT,
        "Divides signed integers, rounding toward zero. A divisor of zero or an overflow is undefined behavior.",
    ),
    ("urem", PLAIN, "The remainder of an unsigned division. A divisor of zero is undefined behavior."),
    ("srem", PLAIN, "The remainder of a signed division, with the sign of the left operand."),
    ("shl", WRAPPING, "Shifts left. An amount of the width or more gives poison."),
    ("lshr", EXACT, "Shifts right, filling with zeros. An amount of the width or more gives poison."),
    ("ashr", EXACT, "Shifts right, filling with the sign bit. An amount of the width or more gives poison."),
    ("and", PLAIN, "Keeps the bits that both operands have."),
    ("or", "[disjoint] <type> <left>, <right>", "Keeps the bits that either operand has."),
    ("xor", PLAIN, "Keeps the bits in which the operands differ."),
    ("fneg", "[fast-math flags] <type> <value>", "Flips the sign of a float."),
    ("fadd", FLOAT, "Adds floats."),
    ("fsub", FLOAT, "Subtracts floats."),
    ("fmul", FLOAT, "Multiplies floats."),
    ("fdiv", FLOAT, "Divides floats."),
    ("frem", FLOAT, "The remainder of a division of floats, as C's fmod gives it."),
    (
        "fcmp",
        "[fast-math flags] <predicate> <type> <left>, <right>",
        "Compares floats. With a NaN, an ordered predicate is false and an unordered one true.",
    ),
    ("trunc", "[nuw] [nsw] <type> <value> to <type>", "Drops the high bits of an integer."),
    ("zext", "[nneg] <type> <value> to <type>", "Widens an integer with zeros."),
    ("sext", CAST, "Widens an integer with its sign bit."),
    ("fptrunc", CAST, "Rounds a float to a narrower type."),
    ("fpext", CAST, "Converts a float to a wider type."),
    ("fptoui", CAST, "Rounds a float toward zero, to an unsigned integer. If that does not fit, it is poison."),
    ("fptosi", CAST, "Rounds a float toward zero, to a signed integer. If that does not fit, it is poison."),
    ("uitofp", "[nneg] <type> <value> to <type>", "Converts an unsigned integer to a float."),
    ("sitofp", CAST, "Converts a signed integer to a float."),
    ("ptrtoint", CAST, "The bits of a pointer, as an integer."),
    ("ptrtoaddr", CAST, "The address in a pointer, without its provenance."),
    ("inttoptr", CAST, "Makes a pointer of an integer."),
    ("bitcast", CAST, "The same bits, as another type of that size."),
    ("addrspacecast", CAST, "Converts a pointer to another address space."),
    ("extractvalue", "<type> <aggregate>, <index>...", "Takes a member out of a structure or an array."),
    (
        "insertvalue",
        "<type> <aggregate>, <type> <member>, <index>...",
        "Copies a structure or an array, with one member replaced.",
    ),
    ("extractelement", "<type> <vector>, <type> <index>", "Takes an element out of a vector."),
    (
        "insertelement",
        "<type> <vector>, <type> <element>, <type> <index>",
        "Copies a vector, with one element replaced.",
    ),
    (
        "shufflevector",
        "<type> <first>, <type> <second>, <type> <mask>",
        "Makes a vector of the elements that the mask picks from two others.",
    ),
    ("freeze", "<type> <value>", "Its operand, or some fixed value if that is undef or poison."),
    (
        "switch",
        "<type> <value>, label <default> [<type> <case>, label <block>...]",
        "Goes to the block of the case that matches, or else to the default.",
    ),
    ("unreachable", "", "Promises that control never gets here."),
    (
        "invoke",
        "<result type> <callee>(<arguments>) to label <normal> unwind label <handler>",
        "Calls a function, and goes to one block if it returns and another if it unwinds.",
    ),
    (
        "landingpad",
        "<type> [cleanup] [catch <type> <value>] [filter <type> <value>]",
        "Receives the exception that an invoke unwinds with.",
    ),
    ("resume", "<type> <exception>", "Goes on unwinding with an exception that a landingpad received."),
    ("fence", "[syncscope(<name>)] <ordering>", "Orders the memory accesses around it, as other threads see them."),
    (
        "cmpxchg",
        "[weak] [volatile] ptr <address>, <type> <expected>, <type> <new> <ordering> <ordering on failure>",
        "Atomically stores a value if memory holds the expected one. It gives the old value, and whether it stored.",
    ),
    (
        "atomicrmw",
        "[volatile] <operation> ptr <address>, <type> <value> <ordering>",
        "Atomically changes a value in memory, and gives the old one.",
    ),
    ("va_arg", "ptr <list>, <type>", "Takes the next of a function's variable arguments."),
    ("indirectbr", "ptr <address>, [label <block>...]", "Goes to the block whose address it is given."),
    (
        "callbr",
        "<result type> <callee>(<arguments>) to label <next> [label <block>...]",
        "Makes a call that may go on at one of several blocks, as asm goto does.",
    ),
    (
        "catchswitch",
        "within <parent> [label <handler>...] unwind <destination>",
        "Lists the handlers that may catch an exception.",
    ),
    ("catchpad", "within <catchswitch> [<arguments>]", "Starts a handler that may catch an exception."),
    ("catchret", "from <catchpad> to label <block>", "Ends a handler, and goes back to normal code."),
    ("cleanuppad", "within <parent> [<arguments>]", "Starts code that cleans up while an exception unwinds."),
    ("cleanupret", "from <cleanuppad> unwind <destination>", "Ends a cleanup, and goes on unwinding."),
];

pub(super) fn all() -> impl Iterator<Item = Instruction> {
    INSTRUCTIONS.iter().map(instruction)
}

pub(super) fn named(name: &str) -> Option<Instruction> {
    INSTRUCTIONS.iter().find(|row| row.0 == name).map(instruction)
}

fn instruction(&(name, form, summary): &(&'static str, &'static str, &'static str)) -> Instruction {
    // The reference heads a cast's section `trunc .. to`.
    let title = if form.ends_with(CAST) { format!("{name}-to") } else { name.replace('_', "-") };
    Instruction { name, form, summary, page: ("LLVM's Language Reference", format!("{REFERENCE}#{title}-instruction")) }
}
