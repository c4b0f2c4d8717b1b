use expect_test::expect;

use super::{check, run, summary, valid};
use crate::DataflowOptions;

const CALLER: &str = "func.func @main(%x: i32) -> i32 {
  %three = arith.constant 3 : i32
  %r = call @f(%three, %x) : (i32, i32) -> i32
  return %r : i32
}\n";

fn program(visibility: &str, more: &str) -> String {
    format!("func.func {visibility} @f(%n: i32, %spare: i32) -> i32 {{ return %n : i32 }}\n{CALLER}{more}")
}

/// Whether facts crossed the call.
fn is_closed(text: &str) -> bool {
    summary(&valid(text)).contains("%n=3")
}

#[test]
fn private_function_shares_facts_with_its_callers() {
    check(
        &program("private", ""),
        expect![[r#"
        constant: %n=3 %r=3
        dead: %spare %x"#]],
    );
}

#[test]
fn public_signature_is_fixed() {
    check(&program("", ""), expect!["dead: %spare"]);
    assert!(!is_closed(&program("nested", "")));
}

#[test]
fn every_call_is_external_with_the_switch_off() {
    let document = ir_analyzer_mlir::parse(&program("private", "func.func private @idle()"));
    expect![[r#"
        dead: %spare
        unused: @idle"#]]
    .assert_eq(&summary(&run(&document, None, DataflowOptions { interprocedural: false, memory: true })));
}

#[test]
fn any_other_mention_hides_callers() {
    for mention in [
        "func.func @g() { %p = constant @f : (i32, i32) -> i32  return }",
        r#""some.table"() {entries = [{handler = @f}]} : () -> ()"#,
        "some.register @f",
        "func.func @g() attributes {fallback = #some.wrap<@f>} { return }",
        r#""some.scope"() ({ "some.use"() {of = @f} : () -> () }) : () -> ()"#,
    ] {
        assert!(!is_closed(&program("private", mention)), "{mention}");
    }
    assert!(!is_closed(&format!("module attributes {{some.entry = @f}} {{ {} }}", program("private", ""))));
    assert!(is_closed(&program("private", "some.register @other")));
}

#[test]
fn tables_and_sections_are_apart() {
    let taken = program("private", "func.func @g() { %p = constant @f : (i32, i32) -> i32  return }");
    let other = taken.replace("%n", "%m");
    assert!(is_closed(&format!("module @a {{ {} }} module @b {{ {other} }}", program("private", ""))));
    assert!(is_closed(&format!("{}// -----\n{other}", program("private", ""))));
}

#[test]
fn dump_of_less_than_a_module_knows_no_callers() {
    let (header, text) =
        ("// -----// IR Dump After CSE (cse) //----- //\n", program("private", "func.func private @g()"));
    check(&format!("{header}{text}"), expect!["dead: %spare"]);
    check(
        &format!("{header}module {{ {text} }}"),
        expect![[r#"
        constant: %n=3 %r=3
        dead: %spare %x
        unused: @g"#]],
    );
}

#[test]
fn unused_function_counts_as_public() {
    check(
        &(program("private", "").replace("@main", "private @main")),
        expect![[r#"
        constant: %n=3 %r=3
        dead: %spare %x
        unused: @main"#]],
    );
}

#[test]
fn call_that_never_runs_passes_nothing() {
    check(
        "func.func private @f(%n: i32) -> i32 { return %n : i32 }
        func.func private @g(%m: i32) -> i32 { return %m : i32 }
        func.func @main(%x: i32) -> i32 {
          %one = arith.constant 1 : i32
          %r = call @f(%one) : (i32) -> i32
          return %r : i32
        ^never:
          %s = call @f(%x) : (i32) -> i32
          %t = call @g(%s) : (i32) -> i32
          return %t : i32
        }",
        expect![[r#"
            constant: %n=1 %r=1
            dead: %x
            unreachable: %m %s %t"#]],
    );
}

#[test]
fn recursion_keeps_what_it_passes_on_unchanged() {
    check(
        "func.func private @down(%n: i32, %k: i32, %junk: i32) -> i32 {
          %done = arith.cmpi slt, %n, %k : i32
          %r = scf.if %done -> i32 { scf.yield %k : i32 } else {
            %less = arith.subi %n, %k : i32
            %inner = func.call @down(%less, %k, %junk) : (i32, i32, i32) -> i32
            scf.yield %inner : i32
          }
          return %r : i32
        }
        func.func @main(%x: i32) -> i32 {
          %two = arith.constant 2 : i32
          %out = call @down(%x, %two, %x) : (i32, i32, i32) -> i32
          return %out : i32
        }",
        expect![[r#"
            constant: %k=2 %r=2 %inner=2 %out=2
            dead: %junk"#]],
    );
}

#[test]
fn linkage_decides_for_llvm() {
    let facts = |linkage: &str| {
        summary(&valid(&format!(
            "llvm.func {linkage} @f(%n: i32) -> i32 {{
              %c = llvm.mlir.constant(4 : i32) : i32
              llvm.return %c : i32
            }}
            llvm.func @main(%x: i32) -> i32 {{
              %r = llvm.call @f(%x) : (i32) -> i32
              llvm.return %r : i32
            }}"
        )))
    };
    assert_eq!(facts("internal"), "constant: %r=4\ndead: %n %x");
    assert_eq!(facts(""), "constant: %r=4\ndead: %n");
    assert_eq!(facts("weak"), "dead: %n");
}

#[test]
fn wrapped_result_is_not_the_constant() {
    check(
        "async.func private @f() -> !async.value<i32> {
          %c = arith.constant 4 : i32
          async.return %c : i32
        }
        func.func @main() -> !async.value<i32> {
          %r = async.call @f() : () -> !async.value<i32>
          return %r : !async.value<i32>
        }",
        expect![],
    );
}
