//! Files as people save, paste and merge them, and files that are not MLIR.

use expect_test::expect;
use ir_analyzer_syntax::Span;

use crate::{check_clean, check_errors, errors, outline};

const CLEAN: &str = r#"// note
acme.func @f(%a: i32) {
  acme.say "text"
  done %a
}
// -----
func.func private @f()
// -----// IR Dump After First (first) //----- //
func.func @f() {
  call @elsewhere() : () -> ()
  return
}
"#;

#[test]
fn line_ends_tabs_colours_and_byte_order_marks_change_nothing() {
    check_clean(CLEAN);
    for variant in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("done", "\x1b[1;31mdone\x1b[0m"),
        format!("\u{feff}{}", CLEAN.replace("\nfunc", "\n\u{feff}func").replace("\n//", "\n\u{feff}//")),
    ] {
        assert_eq!(
            outline(&ir_analyzer_mlir::parse(&variant)),
            outline(&ir_analyzer_mlir::parse(CLEAN)),
            "{variant:?}"
        );
    }
}

#[test]
fn a_pasted_character_is_named() {
    check_errors(
        "func.func @f(%a: i32) {
\u{a0}\u{a0}%b = arith.addi %a, %a : i32
  %c = arith.addi\u{a0}%b, %b : i32
  %d = arith.constant \u{2212}1 : i32
  acme.say “text”
  %e = “acme.make”() : () -> i1
  acme.say \"“\u{a0}” is fine in a string\" // and in a “comment”
\u{200b}  return
}",
        expect![[r#"
            2:1 syntax: this is a non-breaking space (U+00A0): type a plain space
            3:18 syntax: this is a non-breaking space (U+00A0): type a plain space
            4:23 syntax: this is a dash (U+2212): type `-`
            5:12 syntax: this is a curly quote (U+201C): type `"`
            6:8 syntax: this is a curly quote (U+201C): type `"`
            8:1 syntax: this is an invisible character (U+200B): delete it
        "#]],
    );
}

#[test]
fn a_merge_conflict_is_named() {
    check_errors(
        "func.func @f(%a: i32) {\n<<<<<<< HEAD\n  acme.use %a\n=======\n  acme.drop %a\n>>>>>>> 1a2b (Say \"no)\n  return\n}",
        expect![[r#"
            2:1 syntax: this marks a merge conflict: keep one side, and delete the markers
            4:1 syntax: this marks a merge conflict: keep one side, and delete the markers
            6:1 syntax: this marks a merge conflict: keep one side, and delete the markers
        "#]],
    );
}

#[test]
fn another_format_gets_one_message() {
    let wide: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 6] = [
        b"ML\xefR\x0dMLIR22\0\x01\x11{\n%\x03",
        b"BC\xc0\xde\x35\x14\0\0\x05",
        &wide,
        b"; ModuleID = 'a.c'\nsource_filename = \"a.c\"\n",
        b"; RUN: opt %s\r\n\r\ndefine i32 @f(i32 %a) {\r\n  %b = add i32 %a, 1\r\n  ret i32 %b\r\n}\r\n",
        b"@text = private constant [2 x i8] c\"a\\00\"\n",
    ];
    let found = files.map(|bytes| errors(&ir_analyzer_mlir::parse(&String::from_utf8_lossy(bytes))));
    expect![[r#"
        1:1 syntax: this is MLIR bytecode, not text: print it with `mlir-opt`
        1:1 syntax: this is LLVM bitcode, not text: print it with `llvm-dis`
        1:1 syntax: this text is full of NUL characters, as UTF-16 is when read as UTF-8: save it as UTF-8
        1:1 syntax: this is LLVM IR, not MLIR: name the file `.ll`, choose LLVM IR in the editor, or pass `--language llvm`
        1:1 syntax: this is LLVM IR, not MLIR: name the file `.ll`, choose LLVM IR in the editor, or pass `--language llvm`
        1:1 syntax: this is LLVM IR, not MLIR: name the file `.ll`, choose LLVM IR in the editor, or pass `--language llvm`
    "#]]
    .assert_eq(&found.concat());
}

#[test]
fn mlir_is_not_taken_for_another_format() {
    check_clean(&format!("func.func private @f()\n{}", "\0".repeat(100)));
    check_clean("; ModuleID = 'in a log'\n// -----// IR Dump After First (first) //----- //\nfunc.func private @f()");
    check_errors(
        "; no comment\nfunc.func private @f()",
        expect![[r#"
            1:1 syntax: expected an operation
        "#]],
    );
}

#[test]
fn the_message_follows_edits() {
    let (mlir, llvm) = (ir_analyzer_mlir::parse("a.b %lost"), "declare void @f()\n");
    let pasted = mlir.edit(Span::empty_at(0), llvm);
    assert!(errors(&pasted).contains("LLVM IR"));
    assert_eq!(errors(&pasted.edit(Span::new(0, llvm.len() as u32), "")), errors(&mlir));
}
