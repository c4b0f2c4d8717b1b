//! The text that a reader of code can do without, for an editor to dim: debug records and attachments, or MLIR's locations.

use ir_analyzer_ir::Document;
use ir_analyzer_syntax::{PartKind, Span};

/// That of the statements that meet `range`, in the order of the text.
pub fn noise(document: &Document, range: Span) -> Vec<Span> {
    let locations = || document.kept_parts(range).filter(|part| matches!(part.kind, PartKind::Location(_)));
    match document.language().metadata() {
        Some(metadata) => metadata.noise(document, range),
        None => locations().map(|part| part.span).collect(),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use ir_analyzer_ir::lines::whole_span;

    use super::*;
    use crate::fixture::{DEBUG_MODULE, show_all};

    fn all(document: &Document) -> String {
        show_all(document, noise(document, whole_span(document)))
    }

    #[test]
    fn records_and_attachments_are_noise_but_tbaa_is_not() {
        expect![[r#"
            5:26 !dbg !4
            8:5 #dbg_declare(ptr %2, !10, !DIExpression(), !20)
            9:24 , !dbg !20
            10:62 , !dbg !20
            11:24 , !dbg !20
            11:45 , !noundef !{}
            12:5 #dbg_value(i32 %5, !12, !DIExpression(), !21)
            13:21 , !dbg !21
            14:5 #dbg_value(i32 %6, !11, !DIExpression(), !20)
            15:21 , !dbg !23
            16:5 #dbg_value(i32 %7, !11, !DIExpression(DW_OP_constu, 1, DW_OP_minus, DW_OP_stack_value), !20)
            20:13 , !dbg !22
        "#]]
        .assert_eq(&all(&ir_analyzer_llvm::parse(DEBUG_MODULE)));
    }

    #[test]
    fn a_debug_intrinsic_is_noise_but_another_metadata_operand_is_not() {
        let text = "define void @f(i8 %x) {
  tail call void @llvm.dbg.value(metadata i8 %x, metadata !0, metadata !DIExpression()), !dbg !0
  call void @llvm.experimental.noalias.scope.decl(metadata !0) ; , !dbg !0
  ret void
}
!named = !{!0}
!0 = !{}";
        expect![[r#"
            2:3 tail call void @llvm.dbg.value(metadata i8 %x, metadata !0, metadata !DIExpression()), !dbg !0
        "#]]
        .assert_eq(&all(&ir_analyzer_llvm::parse(text)));
    }

    #[test]
    fn a_location_is_noise() {
        assert_eq!(all(&ir_analyzer_mlir::parse("acme.op loc(unknown)")), "1:9 loc(unknown)\n");
    }
}
