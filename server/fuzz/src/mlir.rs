//! MLIR as an input.

use ir_analyzer_syntax::{TokenKind, tokens};

use crate::text::{self, Grammar, Token};
use crate::{Inputs, llvm};

pub const INPUTS: Inputs = Inputs {
    seeds: || text::seeds(|text| text.contains(['%', '<']) && !llvm::is_seed(text)),
    mutate: |text, donor, rng| GRAMMAR.mutate(text, donor, rng),
    max_bytes: text::MAX_BYTES,
};

pub const GRAMMAR: Grammar = Grammar {
    parse: ir_analyzer_mlir::parse,
    tokens: |text| tokens(text).map(|token| Token { kind: token.kind as u8, span: token.span }).collect(),
    value_name: TokenKind::ValueName as u8,
    integer: TokenKind::Integer as u8,
    numbers: NUMBERS,
    pieces: PIECES,
};

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "2", "31", "32", "64", "255", "-128", "2147483647", "4294967295", "4294967296", "9223372036854775807",
    "-9223372036854775808", "18446744073709551616", "0x7FC00000", "-0.0", "1.0e+400", "?",
];
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "{", "}", "(", ")", "<", ">", "[", "]", ",", ":", "=", "->", "\"", "\\", "\n", "\r\n", "\r", "\t", "é", "😀", "\u{feff}", "#1", ":2",
    "i0", "i1", "i129", "ui8", "index", "f16", "tensor<0xi32>", "tensor<*xf32>", "vector<[4]xi1>", "memref<?x?xf32>", "!lost", " loc(unknown)",
    " // note\n", "\n// -----\n", "\n// -----// IR Dump After X //----- //\n", "\n// expected-error@+1 {{x}}\n", "{-#", "#-}", "\x1b[1m",
];
