//! Fades a write that nothing needs, and the frees and lifetime markers of a dead buffer.

use ir_analyzer_analysis::memory::Readers;
use ir_analyzer_rewrite::edit::Site;
use ir_analyzer_rewrite::removal::is_dead_access;

use super::{Anchor, Hint, Scope, short_name};

pub(super) const HINT: Hint = Hint { code: "dead-store", is_unnecessary: true, find, message };

fn find(Scope { body, dataflow, facts, surroundings }: Scope, report: &mut dyn FnMut(Anchor)) {
    // A load may seem dead only because a use of what it feeds is mistyped.
    if facts.flow().memory().is_none() || surroundings.rests_on_undefined_use {
        return;
    }
    let site = Site { body, dataflow, facts };
    body.operations().filter(|&op| is_dead_access(&site, op)).for_each(|op| report(Anchor::Operation(op)));
}

fn message(Scope { body, facts, .. }: Scope, anchor: Anchor) -> String {
    let (Anchor::Operation(op), Some(memory)) = (anchor, facts.flow().memory()) else {
        unreachable!("`find` reports nothing else")
    };
    let dead_buffer = memory.buffer_of(op).filter(|&buffer| !facts.is_live(buffer));
    match dead_buffer.map(|buffer| short_name(body, buffer)) {
        Some(name) if !memory.is_write(op) => format!("not needed, since `{name}` is dead"),
        _ if Readers::exist(facts, op) => "dead store: nothing live reads what it writes".to_owned(),
        _ => "dead store: nothing reads what it writes".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::HINT;
    use crate::diagnostics::{check, dead_value};

    const TEXT: &str = "
func.func @f(%a: i8, %out: memref<i8>) -> i8 {
  %twice = arith.addi %a, %a : i8
  %idle = memref.alloc() : memref<i8>
  memref.store %twice, %idle[] : memref<i8>
  %peek = memref.load %idle[] : memref<i8>
  memref.dealloc %idle : memref<i8>
  %cell = memref.alloca() : memref<i8>
  memref.store %a, %cell[] : memref<i8>
  %got = memref.load %cell[] : memref<i8>
  memref.store %a, %out[] : memref<i8>
  memref.store %got, %out[] : memref<i8>
  return %got : i8
^lost:
  memref.store %a, %cell[] : memref<i8>
  return %a : i8
}";

    #[test]
    fn unread_writes_fade_and_unreachable_ones_are_left_to_their_own_hint() {
        check(
            &HINT,
            TEXT,
            expect![[r#"
            4:3 memref.store %twice, %idle[] : memref<i8> | dead store: nothing live reads what it writes
            6:3 memref.dealloc %idle : memref<i8> | not needed, since `%idle` is dead
            10:3 memref.store %a, %out[] : memref<i8> | dead store: nothing reads what it writes
        "#]],
        );
    }

    #[test]
    fn what_only_feeds_them_is_dead() {
        check(
            &dead_value::HINT,
            TEXT,
            expect![[r#"
            2:3 %twice = arith.addi %a, %a : i8 | `%twice` is dead: it is only stored, and nothing live reads it
            3:3 %idle = memref.alloc() : memref<i8> | `%idle` is dead: nothing live depends on it
            5:3 %peek = memref.load %idle[] : memref<i8> | `%peek` is never used
        "#]],
        );
    }
}
