//! MLIR with locations.

use expect_test::expect;

use super::check;

#[test]
fn a_location_is_followed_through_aliases_fusion_and_calls() {
    check(
        r#"
== After Input
module {
  func.func @f(%a: f32) -> f32 {
    %0 = $0arith.mulf %a, %a : f32 loc(#loc1)
    %1 = arith.addf %0, %a : f32 loc(#loc2)
    return %1 : f32 loc(#loc3)
  } loc(#loc)
} loc(#loc)
#loc = loc("a.py":1:1)
#loc1 = loc("a.py":2:1)
#loc2 = loc("a.py":3:1)
#loc3 = loc("a.py":4:1)
== After Fuse
func.func @f(%a: f32) -> f32 {
  %0 = math.fma %a, %a, %a : f32 loc(fused["a.py":2:1, "a.py":3:1])
  return %0 : f32 loc("a.py":4:1)
} loc("a.py":1:1)
== After Expand
func.func @f(%a: f32) -> f32 {
  %0 = toy.wide %a : f32 loc(callsite("lib.py":7:1 at fused["a.py":2:1, "a.py":3:1]))
  %1 = toy.round %0 : f32 loc(callsite("lib.py":8:1 at fused["a.py":2:1, "a.py":3:1]))
  return %1 : f32 loc("a.py":4:1)
} loc("a.py":1:1)"#,
        expect![[r#"
            1 : first ()
                %0 = arith.mulf %a, %a : f32 loc(#loc1)
            2 Fuse: merged arith.mulf into math.fma (location)
                %0 = math.fma %a, %a, %a : f32 loc(fused["a.py":2:1, "a.py":3:1])
            3 Expand: lowered math.fma to toy.wide, toy.round (location)
                %0 = toy.wide %a : f32 loc(callsite("lib.py":7:1 at fused["a.py":2:1, "a.py":3:1]))
                %1 = toy.round %0 : f32 loc(callsite("lib.py":8:1 at fused["a.py":2:1, "a.py":3:1]))
        "#]],
    );
}

#[test]
fn going_back_through_a_fusion_finds_both() {
    check(
        r#"
== After Input
func.func @f(%a: f32) -> f32 {
  %0 = arith.mulf %a, %a : f32 loc("a.py":2:1)
  %1 = arith.addf %0, %a : f32 loc("a.py":3:1)
  return %1 : f32 loc("a.py":4:1)
}
== After Fuse
func.func @f(%a: f32) -> f32 {
  %0 = $0math.fma %a, %a, %a : f32 loc(fused["a.py":2:1, "a.py":3:1])
  return %0 : f32 loc("a.py":4:1)
}"#,
        expect![[r#"
            1 : first ()
                %0 = arith.mulf %a, %a : f32 loc("a.py":2:1)
                %1 = arith.addf %0, %a : f32 loc("a.py":3:1)
            2 Fuse: merged arith.mulf, arith.addf into math.fma (location)
                %0 = math.fma %a, %a, %a : f32 loc(fused["a.py":2:1, "a.py":3:1])
        "#]],
    );
}

#[test]
fn a_shared_or_unknown_location_proves_nothing() {
    let log = r#"
== After Input
func.func @f(%a: f32) -> f32 {
  %0 = $0arith.mulf %a, %a : f32 loc(PLACE)
  %1 = math.exp %0 : f32 loc(PLACE)
  return %1 : f32 loc(PLACE)
}
== After ToLLVM
func.func @f(%a: f32) -> f32 {
  %0 = llvm.fmul %a, %a : f32 loc(PLACE)
  %1 = llvm.intr.exp(%0) : (f32) -> f32 loc(PLACE)
  return %1 : f32 loc(PLACE)
}"#;
    check(
        &log.replace("PLACE", "\"a.py\":2:1"),
        expect![[r#"
            1 : first ()
                %0 = arith.mulf %a, %a : f32 loc("a.py":2:1)
            2 ToLLVM: lowered arith.mulf to llvm.fmul (guess)
                %0 = llvm.fmul %a, %a : f32 loc("a.py":2:1)
        "#]],
    );
    check(
        &log.replace("PLACE", "unknown"),
        expect![[r#"
            1 : first ()
                %0 = arith.mulf %a, %a : f32 loc(unknown)
            2 ToLLVM: lowered arith.mulf to llvm.fmul (guess)
                %0 = llvm.fmul %a, %a : f32 loc(unknown)
        "#]],
    );
}

#[test]
fn structure_takes_over_when_a_pass_strips_locations() {
    check(
        r#"
== After Input
func.func @f(%a: f32) -> f32 {
  %0 = $0math.exp %a : f32 loc("a.py":2:1)
  return %0 : f32 loc("a.py":3:1)
}
== After Strip
func.func @f(%a: f32) -> f32 {
  %0 = math.exp %a : f32 loc(unknown)
  return %0 : f32 loc(unknown)
}
== After Fast
func.func @f(%a: f32) -> f32 {
  %0 = math.exp %a fastmath<fast> : f32 loc(unknown)
  return %0 : f32 loc(unknown)
}"#,
        expect![[r#"
            1 : first ()
                %0 = math.exp %a : f32 loc("a.py":2:1)
            2 Strip: unchanged (same-code)
                %0 = math.exp %a : f32 loc(unknown)
            3 Fast: added attribute fastmath = fast (structure)
                %0 = math.exp %a fastmath<fast> : f32 loc(unknown)
        "#]],
    );
}
