//! Globals that always hold their initial value.

use expect_test::expect;
use ir_analyzer_syntax::Span;

use super::{check_known, known, valid};
use crate::{Dataflow, DataflowOptions};

#[test]
fn members_are_found_by_their_offset() {
    check_known(
        r#"
%S = type { i8, i32, [2 x i16] }
@s = constant %S { i8 1, i32 2, [2 x i16] [i16 3, i16 4] }
@z = constant [4 x %S] zeroinitializer
@t = constant [3 x i8] c"a\FF\00"
@u = constant [2 x i8] [i8 undef, i8 5]
@v = constant <2 x i8> <i8 6, i8 7>
define void @f(i64 %i) {
  %first = load i8, ptr @s
  %padding = load i8, ptr getelementptr (i8, ptr @s, i64 1)
  %p = getelementptr %S, ptr @s, i64 0, i32 2, i64 1
  %last = load i16, ptr %p
  %wider = load i32, ptr getelementptr (i8, ptr @s, i64 8)
  %zero = load i32, ptr getelementptr (i8, ptr @z, i64 44)
  %beyond = load i32, ptr getelementptr (i8, ptr @z, i64 46)
  %letter = load i8, ptr getelementptr (i8, ptr @t, i64 1)
  %undefined = load i8, ptr @u
  %lane = load i8, ptr getelementptr (i8, ptr @v, i64 1)
  %q = getelementptr i8, ptr @t, i64 %i
  %anywhere = load i8, ptr %q
  %copy = alloca %S
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @s, i64 12, i1 false)
  %r = getelementptr %S, ptr %copy, i64 0, i32 1
  %copied = load i32, ptr %r
  ret void
}"#,
        expect!["%first=1 %last=4 %zero=0 %letter=-1 %lane=7 %copied=2"],
    );
}

fn reads(global: &str, elsewhere: &str) -> String {
    format!("@g = {global}\ndefine i8 @f() {{\n  %v = load i8, ptr @g\n  ret i8 %v\n}}\n{elsewhere}\n")
}

fn runs(statement: &str) -> String {
    format!("declare void @take(ptr)\ndefine void @other(ptr %p) {{\n  {statement}\n  ret void\n}}")
}

#[test]
fn private_global_keeps_its_value_only_if_all_mentions_are_reads() {
    let is_known = |global, elsewhere: &str| known(&valid(&reads(global, elsewhere))).contains("%v=3");
    assert!(is_known("internal global i8 3", ""));
    assert!(is_known(
        "private global [1 x i8] [i8 3]",
        &runs("call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @g, i64 1, i1 false)")
    ));
    let doubtful = [
        "global i8 3",
        "weak constant i8 3",
        "internal externally_initialized global i8 3",
        "internal global i8 3, section \"s\"",
    ];
    doubtful.into_iter().for_each(|global| assert!(!is_known(global, ""), "{global}"));
    let statements = [
        "store i8 0, ptr @g",
        "store i8 0, ptr getelementptr (i8, ptr @g, i64 0)",
        "store ptr @g, ptr %p",
        "store i64 ptrtoint (ptr @g to i64), ptr %p",
        "call void @take(ptr @g)",
        "%q = getelementptr i8, ptr @g, i64 0\n  store i8 0, ptr %q",
        "%q = select i1 true, ptr @g, ptr %p",
        "%w = load volatile i8, ptr @g",
        "%w = atomicrmw add ptr @g, i8 1 monotonic",
        "call void asm sideeffect \"incb g(%rip)\", \"\"()",
    ];
    let others = ["@p = global ptr @g", "@a = alias i8, ptr @g", "module asm \".globl g\""].map(String::from);
    for elsewhere in statements.map(runs).iter().chain(&others) {
        assert!(!is_known("internal global i8 3", elsewhere), "{elsewhere}");
    }
}

#[test]
fn edit_elsewhere_changes_what_a_private_global_holds() {
    let text = reads("internal global i8 3", &runs("%w = load i8, ptr @g"));
    let before = valid(&text);
    let after = |old: &str, new: &str| {
        let start = text.find(old).unwrap() as u32;
        let document = before.document().edit(Span::new(start, start + old.len() as u32), new);
        known(&Dataflow::run(&document, Some(&before), &DataflowOptions::default(), &false.into()).unwrap())
    };
    assert_eq!(after("%w = load i8,", "store i8 0,"), "");
    assert_eq!(after("%w = load i8,", "%w = lo i8,"), "");
    assert_eq!(after("global i8 3", "global i8 4"), "%v=4 %w=4");
}
