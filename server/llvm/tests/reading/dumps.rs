use expect_test::expect;
use ir_analyzer_ir::{Language, SectionKind};
use ir_analyzer_llvm::{Llvm, parse};

use crate::{check_clean, check_errors, check_outline};

const FUNCTION: &str = "; Function Attrs: nounwind
define linkonce_odr i32 @f(ptr %p) #3 comdat !dbg !7 {
  %a = getelementptr %pair, ptr @g, i64 0, i32 1, !dbg !12
  %b = call i32 @h(ptr %a) #4
  ret i32 %b
}
";

const LOOP: &str = "; *** IR Dump After LICMPass on loop %<unnamed loop> in function f ***

; Preheader:
  br label %9

; Loop:
9:                                                ; preds = %2, %4
  %i = phi i32 [ 0, %2 ], [ %5, %4 ]
  %10 = icmp eq i32 %i, %1
  br i1 %10, label %out, label %4

4:                                                ; preds = %9
  %5 = add i32 %i, 1
  br i1 %stop, label %out, label %9

; Exit blocks
out:                                              ; preds = %9, %4, %other
  %r = phi i32 [ %i, %9 ], [ %5, %4 ], [ 7, %other ]
  br label %end

out:                                              ; preds = %9, %4, %other
  %r = phi i32 [ %i, %9 ], [ %5, %4 ], [ 7, %other ]
  br label %end
";

#[test]
fn each_kind_of_header_starts_a_dump() {
    let log = format!(
        "$ opt -O2 a.ll\n*** IR Dump At Start ***\n{FUNCTION}; *** IR Dump After SROAPass on f ***\n{FUNCTION}\
         *** IR Dump After GVNPass on f omitted because no change ***\n*** IR Pass PassManager<Function> on f ignored ***\n\
         *** IR Deleted After InlinerPass on (f) ***\n*** IR Dump After Module Verifier (verify) ***\n{FUNCTION}"
    );
    let kinds = Vec::from_iter(parse(&log).sections().iter().map(|section| section.kind));
    assert_eq!(kinds, [&[SectionKind::Preamble][..], &[SectionKind::Dump; 6]].concat());
    check_clean(&log);
}

#[test]
fn a_test_that_expects_a_header_is_no_log() {
    let text = "; CHECK: *** IR Dump After SROAPass on f ***\n@g = global ptr @missing\n";
    check_errors(
        text,
        expect![[r#"
        2 `@missing` undefined-symbol: `@missing` is not defined
    "#]],
    );
}

#[test]
fn machine_code_diffs_and_messages_are_only_text() {
    check_clean(&format!(
        "# *** IR Dump After Machine Sink (machine-sink) ***:\n# Machine code for function f: IsSSA\nbb.0 (%ir-block.2):\n  \
         %1:gr32 = COPY $esi \"\n# End machine code for function f.\n\n*** IR Dump After SROAPass on f ***\n-entry:\n-  %3 = alloca i8\n\
         ; *** IR Dump After SROAPass on f ***\n{FUNCTION}error: it broke /* \"\n  %x = add i32 %y\n}}\n\
         {LOOP}remark: a.c:1:2: \"hoisted\" */\n{LOOP} Running pass 3 LICMPass on f\n"
    ));
}

#[test]
fn a_damaged_dump_spares_the_next() {
    let header = "; *** IR Dump After SROAPass on f ***\n";
    check_errors(
        &format!("{header}define void @f() {{\n  call void @g(i32\n{header}{FUNCTION}"),
        expect![[r#"
        3 `call void @g(i32` syntax: expected `}` after this statement
        3 `2` syntax: expected a value after this
    "#]],
    );
}

#[test]
fn the_final_output_lends_nothing_to_the_last_dump() {
    let log = format!(
        "; *** IR Dump After SROAPass on f ***\n{FUNCTION}; ModuleID = 'a'\nsource_filename = \"a\"\n{FUNCTION}\
         attributes #4 = {{ memory(none) }}\n"
    );
    check_clean(&log);
    let document = parse(&log);
    assert!(document.sections()[1].aliases().attribute_alias(document.interner().name("4")).is_none());
}

#[test]
fn a_loop_is_a_body_without_the_rest_of_its_function() {
    check_outline(
        LOOP,
        expect![[r#"
        %2()
          br i32 0, %9
        %9(i32 %i)
          icmp i32 %i, ?, -> i1 %10
          br i1 %10, i32 %i, %out, %4
        %4()
          add i32 %i, i32 1, -> i32 %5
          br ?, i32 %5, i32 %5, %out, %9
        %out(i32 %r)
          br ?
    "#]],
    );
    let (header, rest) = LOOP.split_once("\n\n; Preheader:\n  br label %9\n\n; Loop:").unwrap();
    let document = parse(&format!("{header}{rest}"));
    let body = document.bodies().last().unwrap();
    assert!(body.is_excerpt() && body.blocks().len() == 3 && document.diagnostics().is_empty());
}

#[test]
fn a_dump_has_only_the_data_layout_that_it_gives() {
    let has_layout = |text: &str| parse(text).bodies().last().unwrap().data_layout().is_some();
    assert!(has_layout(FUNCTION));
    assert!(!has_layout(&format!("; *** IR Dump After P on f ***\n{FUNCTION}")));
    assert!(has_layout(&format!("; *** IR Dump After P on [module] ***\ntarget datalayout = \"e\"\n{FUNCTION}")));
}

#[test]
fn a_log_is_recognized_by_its_first_header() {
    assert!(Llvm.recognizes(LOOP));
    assert!(Llvm.recognizes("warning: x\n*** IR Dump At Start ***\n"));
    assert!(Llvm.recognizes("# *** IR Dump After Machine Sink (machine-sink) ***:\n"));
    assert!(Llvm.recognizes(&format!("*** IR Dump After Module Verifier (verify) ***\n{FUNCTION}")));
    assert!(!Llvm.recognizes("*** IR Dump After CSE ***\nfunc @f() {\n}\n"));
    assert!(!Llvm.recognizes("// *** IR Dump After CSE ***\nfunc @f() {\n}\n"));
}
