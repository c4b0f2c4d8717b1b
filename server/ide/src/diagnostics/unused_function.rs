//! Fades the name of a private function that nothing mentions.

use super::{Anchor, Hint, Scope};

pub(super) const HINT: Hint = Hint {
    code: "unused-function",
    is_unnecessary: true,
    find,
    message: |_, _| "this private function is never used".to_owned(),
};

fn find(scope: Scope, report: &mut dyn FnMut(Anchor)) {
    scope.surroundings.unused_functions.iter().for_each(|&op| report(Anchor::SymbolName(op)));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::HINT;
    use crate::diagnostics::check;

    #[test]
    fn public_and_called_functions_are_in_use() {
        check(
            &HINT,
            "
func.func private @unused() { return }
func.func private @called() { return }
func.func @public() {
  call @called() : () -> ()
  return
}",
            expect![[r#"
                1:19 @unused | this private function is never used
            "#]],
        );
    }
}
