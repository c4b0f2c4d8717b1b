//! Marks the operations that "Fold constant" is offered on.

use ir_analyzer_rewrite::edit::Site;

use super::{Anchor, Hint, Scope};
use crate::actions::{foldable_operations, foldable_phis};

pub(super) const HINT: Hint = Hint { code: "foldable", is_unnecessary: false, find, message };

fn find(scope: Scope, report: &mut dyn FnMut(Anchor)) {
    foldable_operations(scope.body, scope.dataflow).for_each(|(_, value, _)| report(Anchor::Computation(value)));
    foldable_phis(Site::new(scope.body, scope.dataflow)).for_each(|phi| report(Anchor::Value(phi)));
}

fn message(Scope { body, facts, .. }: Scope, anchor: Anchor) -> String {
    let (Anchor::Computation(value) | Anchor::Value(value)) = anchor else {
        unreachable!("`find` reports no other anchor")
    };
    let constant = facts.constant_with_bits(body, value).expect("a foldable result is constant");
    format!("`{}` is always {}", body.value_name(value), constant.display(body.interner(), body[value].ty))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::HINT;
    use crate::diagnostics::check;

    #[test]
    fn computed_constants_are_marked_and_written_ones_are_not() {
        check(
            &HINT,
            "
func.func @f(%a: i8) -> (i8, i8, i8) {
  %c = arith.constant 6 : i8
  %square = arith.muli %c, %c : i8
  %low, %high = arith.mului_extended %c, %c : i8
  %open = arith.muli %a, %c : i8
  return %square, %high, %open : i8, i8, i8
}",
            expect![[r#"
                3:3 %square = arith.muli %c, %c : i8 | `%square` is always 36
                4:3 %low, %high = arith.mului_extended %c, %c : i8 | `%high` is always 0
            "#]],
        );
    }
}
