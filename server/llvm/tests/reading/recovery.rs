use expect_test::expect;
use ir_analyzer_llvm::parse;

use crate::{check_each, check_errors, check_outline, outline};

const VALID: &str = "%t = type { i8, i8 }
@g = global %t { i8 1, i8 2 }, section \"data\"
define i8 @f(i8 %0, ptr noundef %p) #0 {
  %2 = load i8, ptr %p, !note !0
  br label %3
3:
  %4 = phi i8 [ %2, %1 ], [ %5, %3 ]
  %5 = call i8 @f(i8 %4, ptr @g)
  switch i8 %5, label %3 [
    i8 0, label %6
  ]
6:
  ret i8 %5
}
declare void @later(%t)
attributes #0 = { nounwind }
!0 = !{!1}
!1 = !DIFile(filename: \"a.c\", directory: \".\")
";

#[test]
fn a_lost_mark_costs_one_error() {
    let before_metadata = VALID.find("!0 =").unwrap();
    for (offset, _) in VALID[..before_metadata].match_indices([',', '=', '(', ')', '[', ']', '{', '}']) {
        let text = format!("{} {}", &VALID[..offset], &VALID[offset + 1..]);
        let errors = crate::errors(&parse(&text));
        assert_eq!(errors.lines().count(), 1, "{text}\n{errors}");
    }
}

#[test]
fn a_half_typed_line_spares_the_next() {
    check_outline(
        "define i8 @f(i8 %x) {
  %a = add i8 %x,
  %b = mul i8 %a, 2
  call void @f(i8 %b
  ret i8 %b
}",
        expect![[r#"
            %0(i8 %x)
              add i8 %x, -> ? %a
              mul ? %a, i8 2, -> i8 %b
              call i8 %b
              ret i8 %b
            2 `,` syntax: expected a value after this
            4 `b` syntax: expected `,` or `)` after this
        "#]],
    );
}

#[test]
fn the_message_names_the_cause() {
    check_each(
        &[
            "%r = lod i8, ptr %p",
            "%r\u{a0}= add i8 1, 2",
            "call void asm \"nop, \"\"()",
            "=======",
            "call void @f() nounwnd",
        ],
        expect![[r#"
            3 `lod` syntax: `lod` is not an instruction; did you mean `load`?
            3 ` ` syntax: this is a non-breaking space (U+00A0): type a plain space
            3 `"()` syntax: this string lacks its closing `"`
            3 `=======` syntax: this marks a merge conflict: keep one side, and delete the markers
            3 `nounwnd` syntax: `nounwnd` is not a known attribute; did you mean `nounwind`?
        "#]],
    );
}

#[test]
fn pasted_instructions_get_one_error() {
    check_errors(
        "  %a = add i8 %x, 1\nnext:\n  ret i8 %a\n}\n",
        expect![[r#"
        1 `%a = add i8 %x, 1` syntax: this belongs in a function: put `define ... {` before it
    "#]],
    );
}

#[test]
fn line_breaks_and_marks_of_an_editor_change_nothing() {
    let expected = outline(&parse(VALID));
    let one_line = VALID.replace('\n', " ");
    for text in [VALID.replace('\n', "\r\n"), VALID.replace(", ", ",\n/* , */\t"), format!("\u{feff}{VALID}"), one_line]
    {
        assert_eq!(outline(&parse(&text)), expected, "{text}");
    }
}

#[test]
fn a_header_that_ends_in_a_wide_character_gets_whole_spans() {
    let text = "define void @f() 😀\nret void";
    let found = parse(text).diagnostics();
    let mut spans = found.iter().flat_map(|it| it.related.iter().map(|(span, _)| *span).chain([it.span]));
    assert!(!found.is_empty() && spans.all(|span| text.get(span.range()).is_some()));
}
