//! Marks branches that always go the same way.

use ir_analyzer_analysis::flow::{Target, runs_at_most_one_region};

use super::{Anchor, Hint, Scope};

pub(super) const HINT: Hint = Hint { code: "constant-branch", is_unnecessary: false, find, message };

fn find(Scope { body, facts, .. }: Scope, report: &mut dyn FnMut(Anchor)) {
    // A loop that is certainly entered is decided too, but that is no news.
    let is_choice = |&op: &_| body.successors(op).len() > 0 || runs_at_most_one_region(body, op);
    let is_no_call = |&op: &_| facts.flow().call_index(op).is_none();
    facts.decided_operations().filter(is_choice).filter(is_no_call).for_each(|op| report(Anchor::Header(op)));
}

fn message(Scope { body, facts, .. }: Scope, anchor: Anchor) -> String {
    let Anchor::Header(op) = anchor else { unreachable!("`find` reports no other anchor") };
    match facts.only_target(op) {
        Some((_, Target::Block(block))) => match body.block_name(block) {
            Some(label) if body.successors(op).len() > 0 => format!("this always branches to `{label}`"),
            _ => "this always runs the same region".to_owned(),
        },
        _ => "this never runs its region".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::HINT;
    use crate::diagnostics::check;

    #[test]
    fn decided_branches_are_marked_and_loops_that_run_are_not() {
        check(
            &HINT,
            "
func.func @f(%maybe: i1) {
  %no = arith.constant false
  scf.if %no {}
  scf.if %maybe {}
  affine.for %i = 0 to 4 {}
  cf.cond_br %no, ^a, ^b
^a:
  return
^b:
  return
}",
            expect![[r#"
                3:3 scf.if %no { | this never runs its region
                6:3 cf.cond_br %no, ^a, ^b | this always branches to `^b`
            "#]],
        );
    }
}
