//! Marks reachable operations that go wrong whenever they run.

use ir_analyzer_analysis::range::Undefined;

use super::{Anchor, Hint, Scope, memory_mistakes};

pub(super) const HINT: Hint = Hint { code: "undefined-behavior", is_unnecessary: false, find, message };

fn find(scope: Scope, report: &mut dyn FnMut(Anchor)) {
    scope.facts.undefined_behavior().iter().for_each(|&(op, _)| report(Anchor::Header(op)));
    memory_mistakes::find(scope, report);
}

fn message(scope: Scope, anchor: Anchor) -> String {
    let op = match anchor {
        Anchor::Header(op) => op,
        Anchor::Mistake(op) => return memory_mistakes::message(scope, op),
        _ => unreachable!("`find` reports no other anchor"),
    };
    let all = scope.facts.undefined_behavior();
    match all[all.partition_point(|&(other, _)| other < op)].1 {
        Undefined::DivisionByZero => "the divisor is always zero".to_owned(),
        Undefined::OverWideShift { least_amount, width } => {
            format!("shifts by at least {least_amount} at width {width}, which gives poison")
        }
        Undefined::OutOfBounds { dimension, index: (low, high), size } => {
            let index = if low == high { low.to_string() } else { format!("{low} to {high}") };
            let size = size.map(|size| format!(", of size {size}")).unwrap_or_default();
            format!("index {index} is outside dimension {dimension}{size}")
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::HINT;
    use crate::diagnostics::check;

    #[test]
    fn certain_faults_are_marked_and_possible_or_unreachable_ones_are_not() {
        check(
            &HINT,
            "
func.func @f(%x: i8, %m: memref<4x?xi8>, %n: index) {
  %zero = arith.constant 0 : i8
  %eight = arith.constant 8 : i8
  %forty = arith.constant 40 : index
  %no = arith.constant false
  %a = arith.remsi %x, %zero : i8
  %b = arith.divui %eight, %x : i8
  %big = arith.maxui %x, %eight : i8
  %c = arith.shli %x, %big : i8
  %d = arith.shli %n, %forty : index
  affine.for %i = 3 to 9 {
    %e = memref.load %m[%i, %forty] : memref<4x?xi8>
    %f = affine.load %m[%i + 1, 0] : memref<4x?xi8>
    affine.store %x, %m[0, %i - 9] : memref<4x?xi8>
  }
  memref.store %x, %m[%forty, %n] : memref<4x?xi8>
  scf.if %no {
    %g = arith.divui %x, %zero : i8
  }
  return
}",
            expect![[r#"
                6:3 %a = arith.remsi %x, %zero : i8 | the divisor is always zero
                9:3 %c = arith.shli %x, %big : i8 | shifts by at least 8 at width 8, which gives poison
                13:5 %f = affine.load %m[%i + 1, 0] : memref<4x?xi8> | index 4 to 9 is outside dimension 0, of size 4
                14:5 affine.store %x, %m[0, %i - 9] : memref<4x?xi8> | index -6 to -1 is outside dimension 1
                16:3 memref.store %x, %m[%forty, %n] : memref<4x?xi8> | index 40 is outside dimension 0, of size 4
            "#]],
        );
    }
}
