; A tour of ir-analyzer in LLVM IR. Each numbered comment is something to try.
target datalayout = "e-i64:64-n32:64"

%Sample = type { i8, i32 }

define i32 @_Z10scaled_sumP6Samplei(ptr %in, i32 %gain) #0 !dbg !3 {
entry:
  ; 1. Hover %size: it is always 42. Its quick fix (Ctrl+.) folds it.
  %rows = add i64 2, 4
  %size = mul i64 %rows, 7
  ; 2. This branch always goes one way. Show Backward Slice on %empty tells why.
  %empty = icmp eq i64 %size, 0
  br i1 %empty, label %never, label %loop
never:
  ret i32 0
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %total, %loop ]
  ; 3. Hover getelementptr for its offset, %Sample for its layout, and !5.
  %field = getelementptr inbounds %Sample, ptr %in, i64 %i, i32 1
  %x = load i32, ptr %field, align 4, !dbg !5, !tbaa !7
    #dbg_value(i32 %x, !6, !DIExpression(), !5)
  %scaled = call i32 @scale(i32 %x, i32 %gain), !dbg !5
  ; 4. Hover %total to see what keeps it alive. %energy is dead, and so is faded.
  %total = add i32 %acc, %scaled
  %energy = mul i32 %total, %total
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %size
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}

; 5. Copy the line of %4 below itself. The quick fix on the error renumbers.
define internal i32 @scale(i32 %0, i32 %1) #0 {
  %3 = mul nsw i32 %0, %1
  %4 = xor i32 %0, %1
  %5 = ashr i32 %3, 8
  ret i32 %5
}

; 6. Hover #0 above to read this in place. Then run two commands (F1):
;    Dim or Show Debug Info, and Fold Metadata.
attributes #0 = { nounwind willreturn memory(argmem: read) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "tour.cpp", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "scaled_sum", file: !1, line: 5, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 8, column: 9, scope: !3)
!6 = !DILocalVariable(name: "sample", scope: !3, file: !1, line: 8, type: !10)
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"Simple C++ TBAA"}
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
