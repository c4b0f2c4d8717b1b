//! Marks the operations that compute what an earlier one already has.

use ir_analyzer_rewrite::edit::Site;
use ir_analyzer_rewrite::redundancy::redundant_operations;

use super::{Anchor, Hint, Scope, first_result_name};

pub(super) const HINT: Hint = Hint { code: "redundant", is_unnecessary: false, find, message };

fn find(scope: Scope, report: &mut dyn FnMut(Anchor)) {
    let redundant = redundant_operations(Site::new(scope.body, scope.dataflow));
    redundant.iter().for_each(|&(op, first)| report(Anchor::Repetition(op, first)));
}

fn message(Scope { body, .. }: Scope, anchor: Anchor) -> String {
    let Anchor::Repetition(_, first) = anchor else { unreachable!("`find` reports no other anchor") };
    format!("already computed as `{}` above", first_result_name(body, first))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::HINT;
    use crate::diagnostics::check;

    #[test]
    fn dead_and_foldable_operations_keep_their_own_hints() {
        check(
            &HINT,
            "
func.func @f(%a: i8) -> (i8, i8, i8, i8) {
  %dead = arith.muli %a, %a : i8
  %square = arith.muli %a, %a : i8
  %again = arith.muli %a, %a : i8
  %zero = arith.subi %a, %a : i8
  %nothing = arith.subi %a, %a : i8
  return %square, %again, %zero, %nothing : i8, i8, i8, i8
}",
            expect![[r#"
                4:3 %again = arith.muli %a, %a : i8 | already computed as `%square` above
            "#]],
        );
    }
}
