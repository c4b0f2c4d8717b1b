//! Test input: MLIR with `$0` for the cursor, and ways to print what a feature finds in it.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::Span;

/// LLVM IR with debug information: a variable in memory, a structure, and a call of `twice` that is inlined.
pub const DEBUG_MODULE: &str = r#"target datalayout = "e-i64:64"
%struct.Box = type { i64, %struct.Size }
%struct.Size = type { i32, i32 }

define i32 @area(ptr %0) !dbg !4 {
  %2 = alloca ptr
  store ptr %0, ptr %2, !tbaa !30
    #dbg_declare(ptr %2, !10, !DIExpression(), !20)
  %3 = load ptr, ptr %2, !dbg !20
  %4 = getelementptr %struct.Box, ptr %3, i32 0, i32 1, i32 1, !dbg !20
  %5 = load i32, ptr %4, !dbg !20, !tbaa !30, !noundef !{}
    #dbg_value(i32 %5, !12, !DIExpression(), !21)
  %6 = shl i32 %5, 1, !dbg !21
    #dbg_value(i32 %6, !11, !DIExpression(), !20)
  %7 = add i32 %6, 1, !dbg !23
    #dbg_value(i32 %7, !11, !DIExpression(DW_OP_constu, 1, DW_OP_minus, DW_OP_stack_value), !20)
  %8 = getelementptr i8, ptr %3, i64 8
  br label %9
9:
  ret i32 %7, !dbg !22
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "box.c", directory: "/src")
!3 = !DIFile(filename: "/usr/include/twice.h", directory: "/src")
!4 = distinct !DISubprogram(name: "area", file: !2, line: 4, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "twice", file: !3, line: 1, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DILexicalBlock(scope: !4, file: !2, line: 5, column: 3)
!7 = !DISubroutineType(types: !{})
!10 = !DILocalVariable(name: "box", arg: 1, scope: !4, type: !13)
!11 = !DILocalVariable(name: "total", scope: !6, type: !19)
!12 = !DILocalVariable(name: "n", arg: 1, scope: !5, type: !19)
!13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64)
!14 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!15 = !DICompositeType(tag: DW_TAG_structure_type, name: "Box", size: 128, elements: !{!16})
!16 = !DIDerivedType(tag: DW_TAG_member, name: "size", baseType: !17, size: 64, offset: 64)
!17 = !DICompositeType(tag: DW_TAG_structure_type, name: "Size", size: 64, elements: !{!18, !24})
!18 = !DIDerivedType(tag: DW_TAG_member, name: "width", baseType: !19, size: 32)
!19 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!20 = !DILocation(line: 6, column: 9, scope: !6)
!21 = !DILocation(line: 2, column: 12, scope: !5, inlinedAt: !20)
!22 = !DILocation(line: 7, column: 3, scope: !4)
!23 = !DILocation(line: 0, scope: !4)
!24 = !DIDerivedType(tag: DW_TAG_member, name: "height", baseType: !19, size: 32, offset: 32)
!30 = !{!31, !31, i64 0}
!31 = !{!"any", !{!"root"}, i64 0}
"#;

/// The document without its `$0`, and where that was. A first line break is dropped, so that lines count as they look.
pub fn with_cursor(text: &str) -> (Document, u32) {
    let (before, after) = text.trim_start_matches('\n').split_once("$0").expect("the fixture has a `$0`");
    (ir_analyzer_mlir::parse(&format!("{before}{after}")), before.len() as u32)
}

/// Like [`with_cursor`], for LLVM IR.
pub fn llvm_with_cursor(text: &str) -> (Document, u32) {
    let (before, after) = text.trim_start_matches('\n').split_once("$0").expect("the fixture has a `$0`");
    (ir_analyzer_llvm::parse(&format!("{before}{after}")), before.len() as u32)
}

pub fn analyze(text: &str) -> Dataflow {
    Dataflow::of(&ir_analyzer_mlir::parse(text.trim_start_matches('\n')))
}

/// `line:column text`, both from 1, with the first line of the span's text.
pub fn show(document: &Document, span: Span) -> String {
    let line = document.text().byte_to_line(span.start as usize);
    let column = span.start as usize - document.text().line_to_byte(line);
    format!("{}:{} {}", line + 1, column + 1, document.slice(span).lines().next().unwrap_or_default())
}

pub fn show_all(document: &Document, spans: impl IntoIterator<Item = Span>) -> String {
    spans.into_iter().map(|span| show(document, span) + "\n").collect()
}

/// Makes many random edits to a text of several chunks, and gives `check` each version.
pub fn after_random_edits(unit: &str, mut check: impl FnMut(&Document)) {
    const INSERTED: [&str; 20] = [
        " ",
        "\n",
        "\n\n  ",
        "x",
        "%a",
        "%new = acme.op %a\n",
        "%a = acme.op\n",
        "acme.wrap {\n\n}\n",
        "{",
        "}",
        "^label(%b: i8):\n",
        "// one\n// two\n",
        "\n// -----\n",
        "\n// -----// IR Dump After New //----- //\n",
        "\n#place = loc(\"other.py\":9:9)\n",
        " loc(#place)",
        "func.func @new() {\n  return\n}\n",
        "\nfunc.func\n",
        "acme.global @f\n",
        "",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let text: String = (0..600 / unit.lines().count() + 1).map(|n| unit.replace('N', &n.to_string())).collect();
    let mut document = ir_analyzer_mlir::parse(&text);
    check(&document);
    for _ in 0..60 {
        let end = document.text().len_bytes() as u32;
        let anywhere = if random.u8(..10) == 0 { end } else { random.u32(..end) };
        let start = if random.bool() { anywhere } else { ir_analyzer_ir::lines::line_start(&document, anywhere) };
        let removed = Span::new(start, end.min(start + [0, 0, 1, 30][random.usize(..4)]));
        let inserted = INSERTED[random.usize(..INSERTED.len())];
        let edited = document.edit(removed, inserted);
        check(&edited);
        // Most edits are undone, or the text would soon be all broken.
        let undone = edited.edit(Span::new(0, inserted.len() as u32).plus(start), &document.slice(removed));
        document = if edited.faulty_bodies().count() <= document.faulty_bodies().count() { edited } else { undone };
        check(&document);
    }
}

/// A function of `lines` lines before and after a line is typed in its middle.
pub fn giant_function_and_edit(lines: usize, line: &str) -> [Document; 2] {
    let half = line.repeat(lines / 2);
    let head = format!("func.func @f(%a: i8) {{\n{half}");
    let before = ir_analyzer_mlir::parse(&format!("{head}{half}  return\n}}\n"));
    let after = before.edit(Span::empty_at(head.len() as u32), "  %new = acme.op %a\n");
    [before, after]
}

pub fn parsed_afresh(document: &Document) -> Document {
    document.with_text(&document.text().to_string())
}
