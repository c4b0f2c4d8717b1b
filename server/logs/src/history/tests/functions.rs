//! Operations that leave their function, and functions that come and go.

use expect_test::expect;

use super::check;

#[test]
fn an_outlined_operation_is_followed_both_ways() {
    let log = r#"
== After Input
module {
  func.func @f(%a: f32) -> f32 {
    %0 = math.exp %a : f32
    %1 = math.sqrt %0 : f32
    return %1 : f32
  }
}
== After Outline
module {
  func.func @part(%x: f32) -> f32 {
    %0 = math.exp %x : f32
    return %0 : f32
  }
  func.func @f(%a: f32) -> f32 {
    %0 = call @part(%a) : (f32) -> f32
    %1 = math.sqrt %0 : f32
    return %1 : f32
  }
}
== After Fast
func.func @part(%x: f32) -> f32 {
  %0 = math.exp %x fastmath<fast> : f32
  return %0 : f32
}"#;
    check(
        &log.replacen("math.exp", "$0math.exp", 1),
        expect![[r#"
            1 : first ()
                %0 = math.exp %a : f32
            2 Outline: moved into @part (guess)
                %0 = math.exp %x : f32
            3 Fast: added attribute fastmath = fast (structure, after a guess)
                %0 = math.exp %x fastmath<fast> : f32
        "#]],
    );
    check(
        &log.replacen("math.exp %x fast", "$0math.exp %x fast", 1),
        expect![[r#"
            1 : first (, after a guess)
                %0 = math.exp %a : f32
            2 Outline: moved into @part (guess)
                %0 = math.exp %x : f32
            3 Fast: added attribute fastmath = fast (structure)
                %0 = math.exp %x fastmath<fast> : f32
        "#]],
    );
}

#[test]
fn a_pass_that_the_inliner_runs_shares_the_blame_with_it() {
    check(
        r#"
== After Input
module {
  func.func @part(%x: f32) -> f32 {
    %0 = math.exp %x : f32
    return %0 : f32
  }
  func.func @f(%a: f32) -> f32 {
    %0 = $0call @part(%a) : (f32) -> f32
    return %0 : f32
  }
}
== After Canonicalizer
func.func @f(%a: f32) -> f32 {
  %0 = math.exp %a : f32
  return %0 : f32
}
== After Inliner
module {
  func.func @part(%x: f32) -> f32 {
    %0 = math.exp %x : f32
    return %0 : f32
  }
  func.func @f(%a: f32) -> f32 {
    %0 = math.exp %a : f32
    return %0 : f32
  }
}"#,
        expect![[r#"
            1 : first ()
                %0 = call @part(%a) : (f32) -> f32
            2 Canonicalizer or Inliner: lowered func.call to math.exp (guess)
                %0 = math.exp %a : f32
            3 Inliner: unchanged (same-code, after a guess)
                %0 = math.exp %a : f32
        "#]],
    );
}

#[test]
fn an_operation_goes_where_its_function_is_inlined() {
    let log = r#"
== After Input
module {
  func.func private @part(%x: f32) -> f32 {
    %0 = math.exp %x : f32
    return %0 : f32
  }
  func.func private @unused(%x: f32) -> f32 {
    %0 = math.cos %x : f32
    return %0 : f32
  }
  func.func @f(%a: f32) -> f32 {
    %0 = call @part(%a) : (f32) -> f32
    return %0 : f32
  }
}
== After Inliner
module {
  func.func @f(%a: f32) -> f32 {
    %0 = math.exp %a : f32
    return %0 : f32
  }
}"#;
    check(
        &log.replacen("math.exp", "$0math.exp", 1),
        expect![[r#"
            1 : first ()
                %0 = math.exp %x : f32
            2 Inliner: moved into @f (guess)
                %0 = math.exp %a : f32
        "#]],
    );
    check(
        &log.replacen("math.cos", "$0math.cos", 1),
        expect![[r#"
            1 : first ()
                %0 = math.cos %x : f32
            2 Inliner: removed with its function (name)
        "#]],
    );
}

#[test]
fn a_step_into_what_may_be_another_run_is_a_guess() {
    let dump = |pass: usize| {
        let ty = if pass < 5 { "i32" } else { "i64" };
        format!(
            "== After P{pass}\nfunc.func @f(%a: {ty}) -> {ty} {{\n  %0 = arith.muli %a, %a : {ty}\n  return %0 : {ty}\n}}\n"
        )
    };
    let log = super::read(super::with_headers(&String::from_iter((0..9).map(dump)).repeat(2)));
    let steps = super::history_at(&log, [3, 3]).unwrap().steps;
    assert_eq!(Vec::from_iter(steps.iter().map(|step| step.is_guess())), [[false; 9], [true; 9]].concat());
}
