//! `history`.

use expect_test::expect;

use crate::command_line::run;

const LOG: &str = "\
[cc] // -----// IR Dump After Input (input) //----- //
[cc] func.func @f(%a: i32) -> i32 {
[cc]   %0 = arith.muli %a, %a : i32
[cc]   return %0 : i32
[cc] }
[cc] // -----// IR Dump After CSE (cse) //----- //
[cc] func.func @f(%a: i32) -> i32 {
[cc]   %0 = arith.muli %a, %a : i32
[cc]   return %0 : i32
[cc] }
[cc] // -----// IR Dump After ToLLVM (to-llvm) //----- //
[cc] func.func @f(%a: i32) -> i32 {
[cc]   %0 = llvm.mul %a, %a {note = \"\x07\"} : i32
[cc]   return %0 : i32
[cc] }
";

#[test]
fn a_person_gets_the_passes_that_did_something() {
    expect![[r#"
        Following the operation that defines this value.

        After Input (input) (line 1): first seen, in @f  <- asked here
            <stdin>:3:13: %0 = arith.muli %a, %a : i32
          unchanged in 1 dump
        ToLLVM (line 11): lowered arith.muli to llvm.mul [a guess]
            <stdin>:13:13: %0 = llvm.mul %a, %a {note = "\u{7}"} : i32
    "#]]
    .assert_eq(&run(&["history", "-:4:15"], LOG).stdout);
}

#[test]
fn a_program_gets_every_dump_with_positions_in_the_log() {
    let printed = run(&["history", "-:3:1", "--format", "json"], LOG).stdout;
    expect![[r#"
        [{"dump":1,"at":[[3,13]],"text":["%0 = arith.muli %a, %a : i32"],"function":"@f","event":"first","details":[],"replacement":null,"pass":null,"other_passes":[],"evidence":null,"guess":false},
        {"dump":6,"at":[[8,13]],"text":["%0 = arith.muli %a, %a : i32"],"function":"@f","event":"unchanged","details":[],"replacement":null,"pass":{"line":6,"name":"CSE"},"other_passes":[],"evidence":"same-code","guess":false},
        {"dump":11,"at":[[13,13]],"text":["%0 = llvm.mul %a, %a {note = \"\u0007\"} : i32"],"function":"@f","event":"lowered","details":["lowered arith.muli to llvm.mul"],"replacement":null,"pass":{"line":11,"name":"ToLLVM"},"other_passes":[],"evidence":"guess","guess":true}]
    "#]].assert_eq(&printed.replace("},{", "},\n{"));
}

#[test]
fn a_place_without_an_operation_is_refused() {
    for place in ["-:1:9", "-:99:1"] {
        let outcome = run(&["history", place], LOG);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""));
        assert!(outcome.stderr.contains("has no operation of a dump at"), "{}", outcome.stderr);
    }
}
