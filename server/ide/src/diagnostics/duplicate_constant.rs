//! Marks the constants that "Merge duplicate constants" would remove.

use ir_analyzer_rewrite::edit;
use ir_analyzer_rewrite::simplify::duplicate_constants;

use super::{Anchor, Hint, Scope, first_result_name};

pub(super) const HINT: Hint = Hint { code: "duplicate-constant", is_unnecessary: false, find, message };

fn find(scope: Scope, report: &mut dyn FnMut(Anchor)) {
    let duplicates = duplicate_constants(edit::Site::new(scope.body, scope.dataflow));
    duplicates.for_each(|(op, first)| report(Anchor::Repetition(op, first)));
}

fn message(Scope { body, .. }: Scope, anchor: Anchor) -> String {
    let Anchor::Repetition(_, first) = anchor else { unreachable!("`find` reports no other anchor") };
    format!("the same constant as `{}` above", first_result_name(body, first))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::HINT;
    use crate::diagnostics::check;

    #[test]
    fn equal_bits_of_one_type_in_one_scope_are_duplicates() {
        check(
            &HINT,
            r#"
func.func @f() {
  %zero = arith.constant 0.0 : f32
  %again = arith.constant 0.000000e+00 : f32
  %negative = arith.constant -0.0 : f32
  %wide = arith.constant 0.0 : f64
  "maybe.isolated"() ({
    %inner = arith.constant 0.0 : f32
    "t.end"() : () -> ()
  }) : () -> ()
  return
}"#,
            expect![[r#"
                3:3 %again = arith.constant 0.000000e+00 : f32 | the same constant as `%zero` above
            "#]],
        );
    }
}
