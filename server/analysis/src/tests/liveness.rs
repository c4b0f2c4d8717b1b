use expect_test::{Expect, expect};

use super::{check, named, valid};

fn check_chain(text: &str, name: &str, expected: Expect) {
    let dataflow = valid(text);
    let (body, value) = named(dataflow.document(), name);
    let steps = dataflow.chain(body.id, value).map(|step| {
        let (body, reason) = (dataflow.document().body(step.body), format!("{:?}", step.reason));
        let kind = reason.split('(').next().unwrap();
        format!("{} {kind} {}", body.value_name(step.value), body.operation_name(step.op))
    });
    expected.assert_eq(&steps.collect::<Vec<_>>().join("\n"));
}

#[test]
fn carried_value_that_only_feeds_itself_is_dead() {
    check(
        "func.func @f(%n: index, %x: f32, %y: f32) -> f32 {
          %r:2 = scf.for %i = %n to %n step %n iter_args(%read = %x, %unread = %y) -> (f32, f32) {
            %a = arith.negf %read : f32
            %b = arith.addf %unread, %a : f32
            scf.yield %a, %b : f32, f32
          }
          return %r#0 : f32
        }",
        expect!["dead: %y %r#1 %unread %b"],
    );
}

#[test]
fn condition_is_live_only_if_its_operation_matters() {
    check(
        "func.func @f(%idle: i1, %stores: i1, %gives: i1, %x: i32, %cell: memref<i32>) -> i32 {
          scf.if %idle { %loaded = memref.load %cell[] : memref<i32> }
          scf.if %stores { scf.execute_region { memref.store %x, %cell[] : memref<i32>  scf.yield } }
          %r = scf.if %gives -> i32 { scf.yield %x : i32 } else { scf.yield %x : i32 }
          return %r : i32
        }",
        expect!["dead: %idle %loaded"],
    );
}

#[test]
fn while_condition_keeps_what_it_reads() {
    let text = |returned: &str| {
        format!(
            "func.func @f(%limit: i32, %x: i32) -> i32 {{
              %r:2 = scf.while (%n = %x, %v = %x) : (i32, i32) -> (i32, i32) {{
                %more = arith.cmpi slt, %n, %limit : i32
                scf.condition(%more) %n, %v : i32, i32
              }} do {{
              ^bb0(%m: i32, %w: i32):
                scf.yield %m, %w : i32, i32
              }}
              return {returned} : i32
            }}"
        )
    };
    check(&text("%r#1"), expect!["dead: %r#0"]);
    check(&text("%x"), expect!["dead: %limit %r#0 %r#1 %n %v %more %m %w"]);
}

#[test]
fn last_operation_feeds_a_terminator_that_is_left_out() {
    check(
        "func.func @f(%mask: vector<4xi1>, %v: vector<4xf32>, %w: vector<4xf32>, %x: f32) -> (f32, f32) {
          %a = vector.mask %mask { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
          %b = vector.mask %mask { %sum = vector.reduction <add>, %w : vector<4xf32> into f32 } : vector<4xi1> -> f32
          some.scope { %idle = arith.negf %x : f32 }
          return %a, %b : f32, f32
        }",
        expect!["dead: %x %idle"],
    );
}

#[test]
fn chain_crosses_blocks_regions_and_calls() {
    check_chain(
        "func.func private @negate(%p: f32) -> f32 {
          %n = arith.negf %p : f32
          return %n : f32
        }
        func.func @f(%x: f32, %c: i1, %cell: memref<f32>) {
          %ignored = call @negate(%x) : (f32) -> f32
          cf.br ^next(%x : f32)
        ^next(%y: f32):
          %z = call @negate(%y) : (f32) -> f32
          %w = scf.if %c -> f32 { scf.yield %z : f32 } else { scf.yield %z : f32 }
          memref.store %w, %cell[] : memref<f32>
          return
        }",
        "%y",
        expect![[r#"
            %y Argument func.call
            %p Computes arith.negf
            %n ReturnedToCall func.return
            %z Forwarded scf.yield
            %w Effect memref.store"#]],
    );
}

#[test]
fn chain_takes_the_shortest_way() {
    check_chain(
        "func.func @f(%x: f32, %cell: memref<f32>) -> f32 {
          %a = arith.negf %x : f32
          memref.store %a, %cell[] : memref<f32>
          %b = arith.negf %x : f32
          %c = arith.negf %b : f32
          return %c : f32
        }",
        "%x",
        expect![[r#"
            %x Computes arith.negf
            %a Effect memref.store"#]],
    );
}

#[test]
fn chain_through_recursion_ends() {
    check_chain(
        "func.func private @spin(%p: i32, %c: i1) -> i32 {
          cf.cond_br %c, ^again, ^done(%p : i32)
        ^again:
          %inner = call @spin(%p, %c) : (i32, i1) -> i32
          cf.br ^done(%inner : i32)
        ^done(%out: i32):
          return %out : i32
        }
        func.func @f(%x: i32, %c: i1) -> i32 {
          %r = call @spin(%x, %c) : (i32, i1) -> i32
          return %r : i32
        }",
        "%inner",
        expect![[r#"
            %inner Forwarded cf.br
            %out ReturnedToCall func.return
            %r Returned func.return"#]],
    );
}

#[test]
fn dead_values_say_why() {
    let dataflow = valid(
        "func.func @f(%none: i32, %dead: i32, %skipped: i32) {
          %sum = arith.addi %dead, %dead : i32
          return
        ^never:
          %lost = arith.addi %skipped, %skipped : i32
          return
        }",
    );
    let reason = |name| {
        let (body, value) = named(dataflow.document(), name);
        dataflow.body(body.id).dead_reason(&body, value).unwrap()
    };
    expect!["[NoUses, OnlyDeadUses, OnlyUnreachableUses, Unreachable]"]
        .assert_eq(&format!("{:?}", ["%none", "%dead", "%skipped", "%lost"].map(reason)));
}

#[test]
fn effects_at_any_depth_keep_an_operation() {
    let dataflow = valid(
        r#"func.func private @outside() -> i32
        func.func @f(%c: i1, %x: i32, %cell: memref<i32>) {
          %load = memref.load %cell[] : memref<i32>
          %alloc = memref.alloc() : memref<i32>
          %call = call @outside() : () -> i32
          %unknown = "some.op"() : () -> i32
          %pure = scf.execute_region -> i32 { scf.yield %x : i32 }
          %deep = scf.execute_region -> i32 {
            scf.if %c { memref.store %x, %cell[] : memref<i32> }
            scf.yield %x : i32
          }
          return
        }"#,
    );
    let is_dead = |name: &&str| {
        let (body, value) = named(dataflow.document(), name);
        dataflow.body(body.id).is_dead(&body, body.defining_operation(value).unwrap())
    };
    let dead: Vec<_> = ["%load", "%alloc", "%call", "%unknown", "%pure", "%deep"].into_iter().filter(is_dead).collect();
    assert_eq!(dead, ["%load", "%alloc", "%pure"]);
}
