use expect_test::expect;

use super::{check, list, read};

pub(super) const LOG: &str = r#"
== After GlobalOptPass on [module]
; ModuleID = 'm'
@g = global i32 0

; Function Attrs: nounwind
define i32 @f(i32 %0) #3 {
  %2 = add i32 %0, 0
  %3 = load i32, ptr @g, !tbaa !7, !dbg !9
  ret i32 %3
}

attributes #3 = { nounwind }
== After SROAPass on f
; Function Attrs: nounwind
define i32 @f(i32 %0) #0 {
  %2 = add i32 %0, 0
  %3 = load i32, ptr @g, !tbaa !1, !dbg !2
  ret i32 %3
}
== After InstCombinePass on f
; Function Attrs: nounwind
define i32 @f(i32 %0) #0 {
  %2 = load i32, ptr @g, !tbaa !1, !dbg !2
  ret i32 %2
}
== After AnnotatePass on f
; Function Attrs: nounwind
define i32 @f(i32 %0) #0 {
  %2 = load i32, ptr @g, !tbaa !5, !dbg !2
  ret i32 %2
}
== After InlinerPass on (f)
; Function Attrs: nounwind
define i32 @f(i32 %0) #0 {
  %2 = load i32, ptr @g, !tbaa !0, !dbg !1
  ret i32 %2
}
== After PostOrderFunctionAttrsPass on (f)
; Function Attrs: nofree nounwind
define i32 @f(i32 %0) #0 {
  %2 = load i32, ptr @g, !tbaa !0, !dbg !1
  ret i32 %2
}
"#;

#[test]
fn numbers_of_metadata_count_only_where_both_dumps_number_alike() {
    check(
        LOG,
        Some("f"),
        expect![[r#"
        1 After GlobalOptPass: first
        13 After SROAPass: unchanged, Nothing since 1
        20 After InstCombinePass: +0 -1, Code since 13
        26 After AnnotatePass: changed, Code since 20
        32 After InlinerPass: unchanged, Nothing since 26
        38 After PostOrderFunctionAttrsPass: changed, Code since 32
    "#]],
    );
}

#[test]
fn a_loop_is_compared_with_its_blocks_and_shares_the_blame_afterwards() {
    let head = "head:   ; preds = %0, %head\n  %i = phi i8 [ 0, %0 ], [ %n, %head ]\n";
    let rest = "  %n = add i8 %i, 1\n  br i1 %c, label %head, label %end, !llvm.loop !4\n";
    let function = |work: &str| {
        format!("define void @f(i1 %c) {{\n  br label %head\n\n{head}{work}{rest}\nend:\n  ret void\n}}\n")
    };
    let part = |work: &str| {
        format!(
            "\n; Preheader:\n  br label %head\n\n; Loop:\n{head}{work}{}\n; Exit blocks\nend:\n  ret void\n",
            rest.replace("!4", "!0")
        )
    };
    let (work, on_loop) = ("  %w = mul i8 %i, 3\n", "on loop %head in function f");
    let dumps = [
        format!("== After LCSSAPass on f\n{}", function(work)),
        format!("== After LoopRotatePass {on_loop}\n{}", part(work)),
        format!("== After GVNPass on f\n{}", function(work)),
        format!("== After LoopRotatePass {on_loop}\n{}", part(work)),
        format!("== After LICMPass {on_loop}\n{}", part("")),
        format!("== After SROAPass on f\n{}", function("")),
    ];
    check(
        &dumps.concat(),
        Some("f"),
        expect![[r#"
        1 After LCSSAPass: first
        14 After LoopRotatePass: unchanged, Nothing since 1
        29 After GVNPass: unchanged, Nothing since 1
        42 After LoopRotatePass: unchanged, Nothing since 29
        57 After LICMPass: +0 -1, Code since 42
        71 After SROAPass: perhaps +0 -1, Code since 29
    "#]],
    );
}

#[test]
fn what_the_compiler_says_of_changes_is_believed() {
    let text = "*** IR Dump At Start ***
; ModuleID = 'm'
define void @f() {
  %1 = alloca i8
  ret void
}
*** IR Dump After AlwaysInlinerPass on [module] omitted because no change ***
*** IR Dump After GVNPass on f omitted because no change ***
*** IR Dump After SROAPass on f ***
define void @f() {
  ret void
}
*** IR Pass PassManager<Function> on f ignored ***
*** IR Dump After DSEPass on f filtered out ***
";
    expect![[r#"
        1 At Start: first
        7 After AlwaysInlinerPass: unchanged
        8 After GVNPass: unchanged, Nothing since 1
        9 After SROAPass: +0 -1, Code since 1
        14 After DSEPass: unknown, Unknown since 9
    "#]]
    .assert_eq(&list(&read(text), None));
}

#[test]
fn machine_code_goes_on_from_its_function() {
    let machine = |pass: &str, instruction: &str| {
        format!(
            "# *** IR Dump After {pass} ***:\n# Machine code for function f: IsSSA\n\nbb.0:\n  {instruction}\n\n# End machine code for function f.\n\n"
        )
    };
    let text = [
        "*** IR Dump After Run on demand (on-demand) ***\ndefine void @f() {\n  ret void\n}\n".to_owned(),
        machine("Instruction Selection (isel)", "RET 0"),
        machine("Machine CSE (machine-cse)", "RET 0"),
        machine("Expand Pseudos (expand)", "RET64"),
    ];
    expect![[r#"
        1 After Run on demand (on-demand): first
        5 After Instruction Selection (isel): changed, Code since 1
        13 After Machine CSE (machine-cse): unchanged, Nothing since 5
        21 After Expand Pseudos (expand): changed, Code since 13
    "#]]
    .assert_eq(&list(&read(text.concat()), Some("f")));
}

#[test]
fn another_module_starts_afresh() {
    let module = |name: &str, value: u8| {
        format!(
            "== After A on [module]\n; ModuleID = '{name}'\ndefine i8 @f() {{\n  ret i8 {value}\n}}\n== After B on f\ndefine i8 @f() {{\n  ret i8 {value}\n}}\n"
        )
    };
    check(
        &[module("a", 1), module("b", 2)].concat(),
        None,
        expect![[r#"
        1 After A: first
        6 After B: unchanged, Nothing since 1
        10 After A: first
        15 After B: unchanged, Nothing since 10
    "#]],
    );
}

#[test]
fn a_function_is_found_by_its_name_in_the_source() {
    let log = read("; *** IR Dump After A on _ZN1a1fEi ***\ndefine void @_ZN1a1fEi(i32 %0) {\n  ret void\n}\n");
    assert_eq!(["a::f", "f", "_ZN1a1fEi", "g"].map(|name| log.symbols_named(name).len()), [1, 1, 1, 0]);
}

#[test]
fn an_old_log_of_mlir_has_the_same_headers() {
    let log = read("*** IR Dump After CSE ***\nmodule {\n}\n");
    assert_eq!(Vec::from_iter(log.dumps().map(|dump| log[dump].language.id())), ["mlir"]);
}

#[test]
fn the_module_that_stands_for_a_deleted_loop_is_a_dump() {
    let text = "== After LCSSAPass on f
define void @f() {
  br label %1
1:
  br label %1
}
== After LoopDeletionPass on loop %1 in function f (invalidated)
; ModuleID = 'm'
define void @f() {
  unreachable
}
== After SROAPass on f
define void @f() {
  unreachable
}";
    check(
        text,
        Some("f"),
        expect![[r#"
        1 After LCSSAPass: first
        7 After LoopDeletionPass: +1 -2, Code since 1
        12 After SROAPass: unchanged, Nothing since 7
    "#]],
    );
}
