//! Fades an operation that can be erased, or else the name of a value that nothing needs.
//!
//! A mistyped use may be all that a value lacks. So a body that uses an undefined value gets none of these hints, and its
//! callers and callees get them only for values that have no use at all.

use cranelift_entity::EntitySet;
use ir_analyzer_analysis::{Callers, Dataflow};
use ir_analyzer_ir::structure::{group, holder};
use ir_analyzer_ir::{BodyId, Operation, Value};
use ir_analyzer_rewrite::edit::Site;
use ir_analyzer_rewrite::removal::{is_dead_access, is_dead_operation, is_fixed_argument};

use super::{Anchor, Hint, Scope};

pub(super) const HINT: Hint = Hint { code: "dead-value", is_unnecessary: true, find, message };

fn find(Scope { body, dataflow, facts, surroundings }: Scope, report: &mut dyn FnMut(Anchor)) {
    if !facts.flow().users_of_undefined().is_empty() {
        return;
    }
    let site = Site { body, dataflow, facts };
    let dead: Vec<Value> = facts.dead_values().filter(|&value| !site.is_implied(value)).collect();
    let mut defining: Vec<Operation> = dead.iter().filter_map(|&value| body.defining_operation(value)).collect();
    body.sort_operations(&mut defining);
    let is_dead = |value| !facts.is_live(value) && (!surroundings.rests_on_undefined_use || !site.is_used(value));
    // Values come in no useful order, so mark what a faded operation already covers.
    let mut faded = EntitySet::new();
    for op in defining.into_iter().filter(|&op| is_dead_operation(&site, op) && body.results(op).all(is_dead)) {
        if !faded.contains(op) && facts.is_reachable(body[op].block) {
            faded.extend(body.with_nested(op));
            report(Anchor::Operation(op));
        }
    }
    let starts_dead_group = |value: Value| body[value].number == 0 && group(body, value).all(is_dead);
    for value in dead {
        let is_covered = holder(body, value).is_some_and(|op| faded.contains(op));
        if is_covered || !facts.is_reachable(body.defining_block(value)) {
            continue;
        }
        let has_text = body[value].mention.is_some() || body.has_own_statement(value);
        if has_text && !is_fixed_argument(&site, value) && starts_dead_group(value) {
            let namesakes = body.namesakes(value);
            if namesakes[0] == value && namesakes.into_iter().all(is_dead) {
                report(Anchor::Value(value));
            }
        }
    }
}

fn message(Scope { body, dataflow, facts, .. }: Scope, anchor: Anchor) -> String {
    let values: Vec<Value> = match anchor {
        Anchor::Operation(op) => body.results(op).collect(),
        Anchor::Value(first) => group(body, first).flat_map(|value| body.namesakes(value)).collect(),
        _ => unreachable!("`find` reports no other anchor"),
    };
    let is_used = values.iter().any(|&value| Site { body, dataflow, facts }.is_used(value));
    let is_one =
        values.iter().all(|&value| body[value].number == 0 && body.value_span(value) == body.value_span(values[0]));
    match (if is_one { &values[..1] } else { &values[..] }, is_used) {
        (&[value], false) => format!("`{}` is never used", body.value_name(value)),
        (&[value], true) if let Some(words) = only_in_memory(&Site { body, dataflow, facts }, value) => {
            format!("`{}` is dead: {words}", body.value_name(value))
        }
        (&[value], true) => format!("`{}` is dead: nothing live depends on it", body.value_name(value)),
        (_, false) => "these results are never used".to_owned(),
        (_, true) => "these results are dead: nothing live depends on them".to_owned(),
    }
}

/// What to say of a used value whose uses are all in dead stores and the like.
fn only_in_memory(site: &Site, value: Value) -> Option<&'static str> {
    let (body, flow) = (site.body, site.facts.flow());
    let (memory, uses) = (flow.memory()?, || flow.real_uses(&body, value));
    if !uses().all(|operand| is_dead_access(site, body.user(operand))) {
        None
    } else if uses().all(|operand| memory.stored_operand(body.user(operand)) == Some(operand)) {
        Some("it is only stored, and nothing live reads it")
    } else {
        let is_buffer = uses().all(|operand| memory.buffer_of(body.user(operand)) == Some(value));
        is_buffer.then_some("nothing live reads this memory")
    }
}

/// The bodies that get liveness through a call to or from a body that uses an undefined value.
pub(super) fn neighbours_of_undefined_uses(dataflow: &Dataflow) -> Vec<BodyId> {
    let has_known_callers = |&id: &BodyId| dataflow.body(id).callers() == Callers::Known;
    let has_undefined_use = |id: BodyId| !dataflow.body(id).flow().users_of_undefined().is_empty();
    let mut neighbours = Vec::new();
    for body in dataflow.document().faulty_bodies().filter(|body| has_undefined_use(body.id)) {
        neighbours.extend(
            body.symbol_users().iter().filter_map(|&op| dataflow.callee(body.id, op)).filter(has_known_callers),
        );
        if has_known_callers(&body.id) {
            neighbours.extend(dataflow.call_sites(body.id).map(|(caller, _)| caller));
        }
    }
    neighbours
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::HINT;
    use crate::diagnostics::check;

    #[test]
    fn an_argument_that_its_operation_fixes_gets_no_hint() {
        check(
            &HINT,
            r#"
my.import @declared(%port: i8)
func.func @f(%c: i1, %n: index, %t: tensor<4xi1>) -> tensor<4xi1> {
  my.loop (%early = %c, %spare = %c) {
    my.test %early
  }
  %idle = scf.for %i = %n to %n step %n iter_args(%carried = %c) -> i1 {
    my.act
    scf.yield %c : i1
  }
  %all = tensor.generate {
  ^bb0(%place: index):
    tensor.yield %c : i1
  } : tensor<4xi1>
  return %all : tensor<4xi1>
}"#,
            expect![[r#"
                2:33 %t | `%t` is never used
                6:3 %idle | `%idle` is never used
                6:51 %carried | `%carried` is never used
            "#]],
        );
    }

    #[test]
    fn operation_fades_whole_only_if_it_can_go() {
        check(
            &HINT,
            r#"
func.func @f(%a: i8, %spare: i8) -> i8 {
  %b = arith.addi %a, %a : i8
  %c = scf.execute_region -> i8 {
    %inner = arith.muli %b, %b : i8
    scf.yield %inner : i8
  }
  %d = "my.effect"() : () -> i8
  %half:2 = arith.mului_extended %a, %a : i8
  return %half#1 : i8
}"#,
            expect![[r#"
                1:22 %spare | `%spare` is never used
                2:3 %b = arith.addi %a, %a : i8 | `%b` is dead: nothing live depends on it
                3:3 %c = scf.execute_region -> i8 { | `%c` is never used
                7:3 %d | `%d` is never used
            "#]],
        );
    }

    #[test]
    fn typo_kills_nothing_here_or_across_a_call() {
        check(
            &HINT,
            "
func.func private @callee(%size: i8) -> i8 {
  return %szie : i8
}
func.func @caller(%a: i8, %spare: i8) -> i8 {
  %twice = arith.addi %a, %a : i8
  %r = call @callee(%twice) : (i8) -> i8
  return %r : i8
}",
            expect![[r#"
                4:27 %spare | `%spare` is never used
            "#]],
        );
    }

    #[test]
    fn unreachable_code_is_left_to_its_own_hint() {
        check(
            &HINT,
            "func.func @f() {\n  return\n^lost(%a: i8):\n  %b = arith.addi %a, %a : i8\n  return\n}",
            expect![""],
        );
    }
}
