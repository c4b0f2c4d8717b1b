//! Tells from the start of a text which format it is in.

/// How much of a text is looked at.
pub const HEAD_BYTES: usize = 64 * 1024;

/// A magic number is no UTF-8, so it arrives with replacement characters, or read as Latin-1.
pub fn is_bytecode(head: &str) -> bool {
    ["ML\u{fffd}R", "ML\u{ef}R"].iter().any(|magic| head.starts_with(magic))
}

/// Bare, or in the wrapper that Apple's tools write.
pub fn is_bitcode(head: &str) -> bool {
    let magics = ["BC\u{fffd}", "BC\u{c0}\u{de}", "\u{fffd}\u{fffd}\x17\x0b", "\u{de}\u{c0}\x17\x0b"];
    magics.iter().any(|magic| head.starts_with(magic))
}

/// A lexer takes NUL for white space, so padding is no sign. One after most characters is.
pub fn is_wide_text(head: &str) -> bool {
    let before_nul = head.as_bytes().windows(2).filter(|pair| pair[0] != 0 && pair[1] == 0).count();
    2 * before_nul > head.chars().filter(|&character| character != '\0').count()
}

/// How many bytes [`starts_llvm_dump_header`] looks at.
pub const LLVM_HEADER_START_BYTES: usize = 32;

/// Whether `text` starts like a line that LLVM prints about a pass, above a dump or in place of one.
#[inline]
pub fn starts_llvm_dump_header(text: &[u8]) -> bool {
    const TITLES: [&[u8]; 4] = [b"IR Dump ", b"IR Pass ", b"IR Deleted ", b"Dump of "];
    let stars = if let [b';' | b'#', b' ', rest @ ..] = text { rest } else { text };
    stars.strip_prefix(b"*** ").is_some_and(|words| TITLES.iter().any(|title| words.starts_with(title)))
}

/// A module or a part of one, or a log of LLVM's passes.
pub fn is_llvm_text(head: &str) -> bool {
    starts_as_llvm_module(head) || is_llvm_log(head)
}

/// Old versions of MLIR print the same bare header as LLVM, so there the line after it decides.
fn is_llvm_log(head: &str) -> bool {
    let Some(stars) = head.find("*** IR ").filter(|&at| starts_llvm_dump_header(&head.as_bytes()[at..])) else {
        return false;
    };
    let (before, rest) = head.split_at(stars);
    let (header, dump) = rest.split_once(['\n', '\r']).unwrap_or((rest, ""));
    let names_unit = header.contains(" on ") || header.contains(" At Start ");
    match before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start() {
        "; " | "# " => true,
        "" => names_unit || starts_as_llvm_module(dump) || dump.trim_start().starts_with("; Preheader:"),
        _ => false,
    }
}

fn starts_as_llvm_module(head: &str) -> bool {
    const STARTS: [&str; 8] = [
        "; ModuleID",
        "source_filename ",
        "target datalayout",
        "target triple",
        "module asm ",
        "define ",
        "declare ",
        "attributes #",
    ];
    let is_comment = |line: &str| line.starts_with("//") || line.starts_with(';') && !line.starts_with(STARTS[0]);
    let mut lines = head.split(['\n', '\r']).map(str::trim_start);
    let Some(line) = lines.find(|line| !line.is_empty() && !is_comment(line)) else { return false };
    let defined_as = line.split_once(" = ").map_or("", |(_, rest)| rest);
    match line.as_bytes()[0] {
        b'@' => defined_as.split(' ').any(|word| matches!(word, "global" | "constant" | "alias" | "ifunc")),
        b'%' => defined_as.starts_with("type "),
        b'$' => defined_as.starts_with("comdat "),
        b'!' => defined_as.starts_with("!{") || defined_as.starts_with("distinct !"),
        _ => STARTS.iter().any(|start| line.starts_with(start)),
    }
}

pub fn is_mlir_text(head: &str) -> bool {
    const STARTS: [&str; 7] =
        ["module {", "module @", "module attributes ", "\"builtin.module\"", "func.func ", "llvm.func ", "#loc"];
    let mut lines = head.split(['\n', '\r']).map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("//"));
    first.is_some_and(|line| STARTS.iter().any(|start| line.starts_with(start)))
}
