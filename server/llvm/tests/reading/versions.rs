use expect_test::expect;

use crate::{check_clean, check_each, check_errors};

#[test]
fn older_text_is_clean() {
    check_clean(
        r#"$f = comdat noduplicates
@g = global i32 udiv (i32 ptrtoint (i32* @g to i32), i32 2)
@h = global i32 extractvalue ({ i32 } { i32 select (i1 icmp eq (i32* @g, i32* null), i32 1, i32 2) }, 0)
@same = alias i32* @g
define x86_mmx @f(i8** nocapture byval %p) argmemonly comdat {
  %q = load atomic i8*, i8** getelementptr inbounds (i8*, i8** null, inrange i32 1) singlethread acquire, align 8
  call void @llvm.dbg.value(metadata i8* %q, i64 0, metadata !{}, metadata !{})
  ret x86_mmx undef
}"#,
    );
}

#[test]
fn newer_floats_are_read() {
    let floats = ["-inf", "+qnan", "f0x3F800000", "0.1", "0x1.8p+3", "-nan(0x1)"];
    check_clean(&floats.iter().zip(0..).map(|(text, n)| format!("@{n} = global float {text}\n")).collect::<String>());
}

#[test]
fn a_new_attribute_is_another_version() {
    check_errors(
        "declare void @f(ptr stays_put(4)) #0\nattributes #0 = { nounwind never_heard_of }",
        expect![[r#"
            1 `stays_put` other-version: `stays_put` seems to come from another version of LLVM, so nothing is assumed about it
            2 `never_heard_of` other-version: `never_heard_of` seems to come from another version of LLVM, so nothing is assumed about it
        "#]],
    );
}

#[test]
fn a_new_spelling_is_another_version_only_if_it_is_frequent() {
    let once = "%a = mul saturating i32 %n, 2";
    let thrice = "%a = mul saturating i32 %n, 2\n  %b = mul saturating i32 %a, 3\n  %c = mul saturating i32 %b, 4";
    check_each(
        &[once, thrice, "flush ptr %p\n  flush ptr %p\n  flush ptr %p"],
        expect![[r#"
        3 `saturating` syntax: expected a type, but found `saturating`
        3 `saturating` other-version: `mul` seems to come from another version of LLVM, so nothing is assumed about it
        3 `flush` other-version: `flush` seems to come from another version of LLVM, so nothing is assumed about it
    "#]],
    );
}
