//! The flow of region operations and calls beyond `scf.for`, `scf.if` and `func.call`.

use super::{named, valid};
use crate::Dataflow;

fn is_live(dataflow: &Dataflow, name: &str) -> bool {
    let (body, value) = named(dataflow.document(), name);
    dataflow.body(body.id).is_live(value)
}

fn constant(dataflow: &Dataflow, name: &str) -> Option<i64> {
    let (body, value) = named(dataflow.document(), name);
    dataflow.body(body.id).constant(value)?.as_i64()
}

#[test]
fn tested_loop_keeps_what_its_test_and_results_need() {
    let dataflow = valid(
        "!t = tensor<i32>
func.func @f(%count: !t, %sum: !t, %junk: !t) -> !t {
  %r:3 = tosa.while_loop (%a = %count, %b = %sum, %c = %junk) : (!t, !t, !t) -> (!t, !t, !t) {
    %go = tosa.greater %a, %a : (!t, !t) -> tensor<i1>
    tosa.yield %go : tensor<i1>
  } do {
  ^body(%x: !t, %y: !t, %z: !t):
    %less = tosa.abs %x : (!t) -> !t
    %more = tosa.abs %y : (!t) -> !t
    %waste = tosa.abs %z : (!t) -> !t
    tosa.yield %less, %more, %waste : !t, !t, !t
  }
  return %r#1 : !t
}",
    );
    assert!(["%count", "%sum", "%go", "%less", "%more"].iter().all(|name| is_live(&dataflow, name)));
    assert!(["%junk", "%waste"].iter().all(|name| !is_live(&dataflow, name)));
}

#[test]
fn shared_arguments_carry_values_apart() {
    let dataflow = valid(
        "!t = tensor<i1>
func.func @f(%kept: !t, %junk: !t) -> !t {
  %r:2 = stablehlo.while(%a = %kept, %b = %junk) : !t, !t cond {
    stablehlo.return %a : !t
  } do {
    %next = stablehlo.not %a : !t
    %waste = stablehlo.not %b : !t
    stablehlo.return %next, %waste : !t, !t
  }
  return %r#0 : !t
}",
    );
    assert_eq!(["%kept", "%next", "%junk", "%waste"].map(|name| is_live(&dataflow, name)), [true, true, false, false]);
}

#[test]
fn parallel_loop_runs_unless_its_bounds_are_empty() {
    let program = |upper: u32| {
        valid(&format!(
            "func.func @f(%m: memref<index>) {{
  %one = arith.constant 1 : index
  %end = arith.constant {upper} : index
  scf.parallel (%i) = (%one) to (%end) step (%one) {{
    memref.store %i, %m[] : memref<index>
  }}
  return
}}"
        ))
    };
    assert_eq!([1, 9].map(|upper| is_live(&program(upper), "%m")), [false, true]);
    assert_eq!(constant(&program(9), "%i"), None);
}

#[test]
fn reduction_is_not_its_initial_value() {
    let dataflow = valid(
        "func.func @f(%n: index) -> index {
  %one = arith.constant 1 : index
  %total = scf.parallel (%i) = (%one) to (%n) step (%one) init (%one) -> index {
    scf.reduce(%i : index) {
    ^pair(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  return %total : index
}",
    );
    assert_eq!((constant(&dataflow, "%total"), is_live(&dataflow, "%sum")), (None, true));
}

#[test]
fn vector_spread_over_lanes_is_not_forwarded() {
    let dataflow = valid(
        "func.func @f(%lane: index) -> vector<1xi32> {
  %part = gpu.warp_execute_on_lane_0(%lane)[2] -> (vector<1xi32>) {
    %whole = arith.constant dense<[1, 2]> : vector<2xi32>
    gpu.yield %whole : vector<2xi32>
  }
  return %part : vector<1xi32>
}",
    );
    let (body, part) = named(dataflow.document(), "%part");
    assert!(dataflow.body(body.id).constant(part).is_none() && is_live(&dataflow, "%whole"));
}

#[test]
fn asynchronous_function_takes_constants_and_gives_a_token() {
    let dataflow = valid(
        "async.func private @job(%n: i32) -> !async.token { return }
func.func @f(%x: i32) -> i32 {
  %four = arith.constant 4 : i32
  %token = async.call @job(%four) : (i32) -> !async.token
  %failed = async.runtime.is_error %token : !async.token
  cf.cond_br %failed, ^end, ^end
^end:
  return %x : i32
}",
    );
    assert_eq!((constant(&dataflow, "%n"), is_live(&dataflow, "%x")), (Some(4), true));
}

#[test]
fn mistyped_callee_may_mean_any_function() {
    let unused = |callee: &str| {
        let text = format!(
            "func.func private @helper() {{ return }}\nfunc.func @f() {{\ncall @{callee}() : () -> ()\nreturn\n}}"
        );
        Dataflow::of(&ir_analyzer_ir::Document::parse(&text)).unused_functions().len()
    };
    assert_eq!([unused("helpr"), unused("f")], [0, 1]);
}
