use expect_test::expect;

use crate::{check_each, check_errors};

#[test]
fn an_instruction_refuses_the_wrong_types() {
    check_each(
        &[
            "%r = add float %x, %x",
            "%r = add i64 %n, 1",
            "%r = fadd float %x, 1",
            "%r = fadd float %x, 0x3FB999999999999A",
            "%r = zext i32 %n to i8",
            "%r = sitofp <2 x i32> %v to float",
            "%r = bitcast i32 %n to double",
            "%r = select i32 %n, i8 1, i8 2",
            "%r = load i8, i32 %n",
            "%r = extractvalue %pair %s, 2",
            "%r = insertvalue %pair %s, i8 1, 0",
            "%r = getelementptr %pair, ptr %p, i32 0, i32 %n",
            "%r = add <2 x i32> %v, <i32 1, i32 2, i32 3>",
            "store [2 x i8] c\"abc\", ptr %p",
            "%r = store i8 0, ptr %p",
            "call void (i8, ...) %p(i32 %n)",
        ],
        expect![[r#"
            3 `add` type-mismatch: `add` needs an integer, but has `float`
            3 `%n` type-mismatch: `%n` has type `i32`, but is used here as `i64`
            3 `1` syntax: this is an integer, but a value of type `float` is needed
            3 `0x3FB999999999999A` syntax: this is a `double` with too many digits, but a value of type `float` is needed
            3 `zext` type-mismatch: `zext` needs a wider result, but has `i32` and `i8`
            3 `sitofp` type-mismatch: `sitofp` needs the same number of elements, but has `<2 x i32>` and `float`
            3 `bitcast` type-mismatch: `bitcast` needs types of one size, but has `i32` and `double`
            3 `select` type-mismatch: `select` needs its condition to be `i1`, but it is `i32`
            3 `load` type-mismatch: `load` needs a pointer, but has `i32`
            3 `extractvalue` type-mismatch: `extractvalue` names member 2, which `%pair` does not have
            3 `insertvalue` type-mismatch: `insertvalue` names a member of type `i32`, but is given `i8`
            3 `getelementptr` type-mismatch: `getelementptr` needs an `i32` constant to pick a field of `%pair`
            3 `<` syntax: this is a list of 3 values, but a value of type `<2 x i32>` is needed
            3 `c"abc"` syntax: this is a `[3 x i8]`, but a value of type `[2 x i8]` is needed
            3 `%r` invalid-operation: `store` has no result here, so remove the name
            3 `%p` syntax: the type of this call takes (i8), but it is given (i32)
        "#]],
    );
}

#[test]
fn every_name_needs_a_definition() {
    check_each(
        &[
            "%r = add i32 %m, 1",
            "br label %nowhere",
            "br label %n",
            "call void @g()",
            "%r = alloca %single",
            "fence seq_cst, !note !4",
            "store ptr blockaddress(@f, %nowhere), ptr %p",
        ],
        expect![[r#"
            3 `%m` undefined-value: `%m` is not defined
            3 `%nowhere` undefined-block: `%nowhere` is not defined
            3 `%n` undefined-block: `%n` is a value, not a block
            3 `@g` undefined-symbol: `@g` is not defined
            3 `%single` undefined-symbol: the type `%single` is not defined
            3 `!4` undefined-symbol: `!4` is not defined
            3 `%nowhere` undefined-block: `%nowhere` is not defined
        "#]],
    );
}

#[test]
fn no_name_has_two_definitions() {
    check_errors(
        "%t = type {}
%t = type {}
@g = global i8 0, comdat
declare void @g()
define void @f(i8 %x) {
x:
  %y = add i8 1, 1
  %y = add i8 1, 1
  ret void
}
!0 = !{}
!0 = !{}",
        expect![[r#"
            2 `%t` redefinition: `%t` is already defined
            3 `global` undefined-symbol: the comdat `$g` is not defined: add `$g = comdat any`
            4 `@g` redefinition: `@g` is already defined
            6 `x` redefinition: `%x` is already defined
            8 `%y` redefinition: `%y` is already defined
            12 `!0 = !{}` redefinition: `!0` is already defined
        "#]],
    );
}

#[test]
fn an_inserted_line_gets_one_error_about_numbers() {
    check_errors(
        "define i8 @f(i8 %0) {
  %2 = add i8 %0, 1
  %2 = add i8 %2, 2
  %3 = add i8 %2, 3
  ret i8 %3
}",
        expect![[r#"
            3 `%2` redefinition: numbers must rise, so `%2` must be `%3` or higher: renumber the function
        "#]],
    );
}

#[test]
fn a_phi_has_one_entry_for_each_edge() {
    check_errors(
        "define void @f(i1 %c) {
start:
  br i1 %c, label %end, label %end
other:
  ret void
end:
  %few = phi i8 [ 1, %start ]
  %stranger = phi i8 [ 1, %start ], [ 1, %start ], [ 2, %other ]
  %unlike = phi i1 [ %c, %start ], [ true, %start ]
  fence seq_cst
  %late = phi i8 [ 1, %start ], [ 1, %start ]
  ret void
}",
        expect![[r#"
            7 `phi` invalid-operation: this `phi` needs an entry for each edge from `%start`
            8 `%other` invalid-operation: no edge from `%other` is left for this entry: remove it
            9 `true` invalid-operation: all entries for `%start` need the same value
            11 `phi` invalid-operation: a `phi` must come before the other instructions of its block
        "#]],
    );
}

#[test]
fn blocks_end_well_and_values_come_before_their_uses() {
    check_errors(
        "define i8 @f(i1 %c) {
start:
  br i1 %c, label %left, label %end
left:
  %x = add i8 1, 2
open:
  br label %start
end:
  %y = add i8 %x, %y
  switch i8 %y, label %out [ i8 1, label %out  i8 1, label %out ]
out:
  ret i16 0
}",
        expect![[r#"
            5 `add` invalid-operation: `add` ends its block, which needs a terminator, such as `ret` or `br`
            7 `br` invalid-operation: `br` branches to `%start`, but nothing may branch to an entry block
            9 `%x` dominance: `%x` is not defined on every path to this use
            9 `%y` dominance: `%y` is used before it is defined
            10 `switch` type-mismatch: `switch` has the case 1 twice
            12 `ret` type-mismatch: `ret` hands on (i16), but the function returns (i8)
        "#]],
    );
}

#[test]
fn only_an_intrinsic_must_be_called_as_it_is_declared() {
    let text = |name: &str| {
        format!("declare i8 @{name}(i8, i8)\ndefine void @f() {{\n  call i8 @{name}(i8 1)\n  ret void\n}}")
    };
    for name in ["larger", "llvm.lifetime.end.p0", "llvm.x86.avx512.vpdpwssds.512", "llvm.flt.rounds"] {
        check_errors(&text(name), expect![""]);
    }
    check_errors(
        &text("llvm.smax.i8"),
        expect![[r#"
        3 `@llvm.smax.i8` type-mismatch: `@llvm.smax.i8` takes (i8, i8), but this call has (i8)
    "#]],
    );
}

#[test]
fn a_variable_takes_attributes_without_a_comma() {
    check_errors("@g = global ptr null align 8\n@h = global i8 0, align 1 \"key\"=\"value\"", expect![""]);
}

#[test]
fn another_format_gets_one_error() {
    check_errors(
        "BC\u{fffd}\u{fffd}5\u{14}\0\0",
        expect![[r#"
        1 `` syntax: this is LLVM bitcode, not text: print it with `llvm-dis`
    "#]],
    );
    check_errors(
        "func.func @f() {\n  return\n}",
        expect![[r#"
        1 `` syntax: this is MLIR, not LLVM IR: name the file `.mlir`, or choose the language `mlir`
    "#]],
    );
}
