//! LLVM IR as an input.

use ir_analyzer_llvm::lexer::{TokenKind, tokens};

use crate::Inputs;
use crate::text::{self, Grammar, Token};

const TOUR: &str = include_str!("../../../examples/tour.ll");

pub const INPUTS: Inputs = Inputs {
    seeds: || [text::seeds(is_seed), vec![TOUR.to_owned()]].concat(),
    mutate: |text, donor, rng| GRAMMAR.mutate(text, donor, rng),
    max_bytes: text::MAX_BYTES,
};

pub const GRAMMAR: Grammar = Grammar {
    parse: ir_analyzer_llvm::parse,
    tokens: |text| tokens(text).map(|token| Token { kind: token.kind as u8, span: token.span }).collect(),
    value_name: TokenKind::Local as u8,
    integer: TokenKind::Integer as u8,
    numbers: NUMBERS,
    pieces: PIECES,
};

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "2", "31", "32", "64", "255", "-128", "2147483647", "4294967295", "4294967296", "9223372036854775807",
    "-9223372036854775808", "18446744073709551616", "u0xFF", "0x7FF8000000000000", "0xH7C00", "-0.0", "-inf", "undef", "poison",
    "zeroinitializer", "null", "true", "ptrtoint (ptr @f to i32)",
];
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "{", "}", "(", ")", "<", ">", "[", "]", ",", ":", "=", "*", "\"", "\\", "\n", "\r\n", "\r", "\t", "é", "😀", "\u{feff}", "/*", "*/",
    "%", "@", "!", "#", "$", " %0", " %4294967296", " %\"1\"", " #0", " !0", "\n0:\n", "\nnew:\n", "i0", "i1", "i129", "i8388609", " ptr",
    "[0 x i8]", "<vscale x 4 x i1>", "%lost", " nsw", " volatile", ", !dbg !0", " ; note\n", "\n  unreachable\n", "\n  add i8 1, 2\n",
    "\n  #dbg_value(i32 %0, !0, !DIExpression(), !0)\n", "\n!0 = !{!0}\n", "\n%lost = type { %lost }\n",
    "\nattributes #0 = { memory(none) nounwind willreturn }\n", "\n; *** IR Dump After X on f ***\n",
];

pub fn is_seed(text: &str) -> bool {
    let starts = ["define ", "declare ", "attributes #", "target ", "!0 = "];
    let definitions =
        [" = type ", " = global ", " = constant ", " = phi ", " = load ", " = icmp ", " = getelementptr "];
    text.lines().any(|line| starts.iter().any(|start| line.trim_start().starts_with(start)))
        || definitions.iter().any(|words| text.contains(words))
}
