//! The part of the `undefined-behavior` notice that is about memory.
//!
//! Compilers load unwritten memory on purpose: to set one bit field of a word, or to move a structure with its padding. Such a
//! value does no harm until something looks at it, so these loads get no notice.

use ir_analyzer_analysis::flow::Role;
use ir_analyzer_analysis::memory::Mistake;
use ir_analyzer_dialects::Computation;
use ir_analyzer_ir::{Operation, Use, Value};
use ir_analyzer_syntax::{Span, TypeData};

use super::{Anchor, Scope, short_name};

/// They take an undefined value without harm.
const CARRIERS: [&str; 4] = ["freeze", "insertelement", "insertvalue", "shufflevector"];

pub(super) fn find(scope @ Scope { body, facts, .. }: Scope, report: &mut dyn FnMut(Anchor)) {
    for &(op, mistake) in facts.flow().memory().map_or(&[][..], |memory| memory.mistakes()) {
        let is_harmless = || mistake == Mistake::NeverWritten && !is_looked_at(scope, op);
        let has_other_notice = facts.undefined_behavior().binary_search_by_key(&op, |&(op, _)| op).is_ok();
        if facts.is_reachable(body[op].block) && !has_other_notice && !is_harmless() {
            report(Anchor::Mistake(op));
        }
    }
}

pub(super) fn message(scope: Scope, op: Operation) -> String {
    match mistake_of(scope, op) {
        Mistake::NeverWritten => "reads memory that nothing wrote".to_owned(),
        Mistake::UseAfterFree { .. } => "uses memory that is already freed".to_owned(),
        Mistake::DoubleFree { .. } => "frees memory that is already freed".to_owned(),
        Mistake::ReturnsStackAddress { allocation } => {
            let buffer = scope.body.results(allocation).next().expect("it gives the address");
            format!("returns the address of `{}`, which ends with this function", short_name(scope.body, buffer))
        }
    }
}

pub(super) fn related(scope @ Scope { body, facts, .. }: Scope, op: Operation) -> Option<(Span, String)> {
    let (other, words) = match mistake_of(scope, op) {
        Mistake::NeverWritten => (body.defining_operation(facts.flow().memory()?.buffer_of(op)?)?, "allocated here"),
        Mistake::UseAfterFree { free } => (free, "freed here"),
        Mistake::DoubleFree { first } => (first, "first freed here"),
        Mistake::ReturnsStackAddress { allocation } => (allocation, "allocated on the stack here"),
    };
    Some((body.header_span(other), words.to_owned()))
}

fn mistake_of(scope: Scope, op: Operation) -> Mistake {
    let all = scope.facts.flow().memory().expect("it has a mistake").mistakes();
    all[all.partition_point(|&(other, _)| other < op)].1
}

/// Whether the result of `load` is live, and is more than carried along.
fn is_looked_at(Scope { body, facts, .. }: Scope, load: Operation) -> bool {
    let (flow, Some(memory)) = (facts.flow(), facts.flow().memory()) else { return false };
    let Some(result) = body.results(load).next().filter(|&result| facts.is_live(result)) else { return false };
    let buffer = memory.buffer_of(load);
    // A memref has neither padding nor bit fields.
    let is_memref = |buffer: Value| matches!(body.interner().type_data(body[buffer].ty), TypeData::MemRef { .. });
    let is_stored = |operand: Use| memory.stored_operand(body.user(operand)) == Some(operand);
    let is_in = |operand: Use, computation| body.signature(body.user(operand)).computation() == Some(computation);
    let clears_bit_field = |operand: Use| {
        let mut later_uses = body.results(body.user(operand)).flat_map(|cleared| flow.real_uses(&body, cleared));
        is_in(operand, Computation::And) && later_uses.all(|it| is_stored(it) || is_in(it, Computation::Or))
    };
    // A small structure is passed in registers, a part at a time.
    let passes_part = |operand: Use| flow.role(operand) == Role::Argument && body.operand(load, 0) != buffer;
    let is_carried = |operand: Use| {
        let name = body.operation_name(body.user(operand)).trim_start_matches("llvm.");
        is_stored(operand) || clears_bit_field(operand) || passes_part(operand) || CARRIERS.contains(&name)
    };
    buffer.is_some_and(is_memref) || !flow.real_uses(&body, result).all(is_carried)
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use ir_analyzer_analysis::Dataflow;
    use ir_analyzer_ir::Document;
    use ir_analyzer_ir::lines::line_number;

    use crate::diagnostics::{Diagnostic, all, undefined_behavior};

    fn check(document: Document, wanted: Expect) {
        let line = |it: Diagnostic| {
            let (other, words) = it.related.unwrap();
            let [here, there] = [it.span, other].map(|span| line_number(&document, span.start));
            format!("{here}: {} | {there}: {words}\n", it.message)
        };
        assert_eq!(document.diagnostics(), []);
        let notices = all(&Dataflow::of(&document)).into_iter().filter(|it| it.code == undefined_behavior::HINT.code);
        wanted.assert_eq(&notices.map(line).collect::<String>());
    }

    #[test]
    fn certain_mistakes_are_marked_and_possible_or_unreachable_ones_are_not() {
        let text = "func.func @f(%c: i1, %x: i8) -> (i8, i8, i8, memref<i8>) {
  %heap = memref.alloc() : memref<i8>
  %blank = memref.load %heap[] : memref<i8>
  scf.if %c {
    memref.store %x, %heap[] : memref<i8>
  }
  %perhaps = memref.load %heap[] : memref<i8>
  memref.dealloc %heap : memref<i8>
  %late = memref.load %heap[] : memref<i8>
  memref.dealloc %heap : memref<i8>
  %stack = memref.alloca() : memref<i8>
  %no = arith.constant false
  scf.if %no {
    memref.store %x, %heap[] : memref<i8>
  }
  return %blank, %perhaps, %late, %stack : i8, i8, i8, memref<i8>
}";
        check(
            ir_analyzer_mlir::parse(text),
            expect![[r#"
            3: reads memory that nothing wrote | 2: allocated here
            9: uses memory that is already freed | 8: freed here
            10: frees memory that is already freed | 8: first freed here
            16: returns the address of `%stack`, which ends with this function | 11: allocated on the stack here
        "#]],
        );
    }

    #[test]
    fn a_pointer_is_followed_through_its_variable() {
        let text = "declare ptr @malloc(i64)
declare void @free(ptr)
define ptr @f() {
  %p = alloca ptr
  %x = alloca i8
  %heap = call ptr @malloc(i64 4)
  store ptr %heap, ptr %p
  %1 = load ptr, ptr %p
  call void @free(ptr %1)
  %2 = load ptr, ptr %p
  store i8 1, ptr %2
  store ptr null, ptr %p
  %3 = load ptr, ptr %p
  call void @free(ptr %3)
  call void @free(ptr %3)
  store ptr %x, ptr %p
  %4 = load ptr, ptr %p
  ret ptr %4
}";
        check(
            ir_analyzer_llvm::parse(text),
            expect![[r#"
            11: uses memory that is already freed | 9: freed here
            18: returns the address of `%x`, which ends with this function | 5: allocated on the stack here
        "#]],
        );
    }

    #[test]
    fn idioms_of_compilers_get_no_notice() {
        let text = "declare void @take(i32)
define i8 @f(ptr %out) {
  %word = alloca i8
  %pair = alloca [2 x i32]
  %dead = load i8, ptr %word
  %wrong = load i8, ptr %word
  %old = load i8, ptr %word
  %cleared = and i8 %old, -8
  %set = or i8 %cleared, 3
  store i8 %set, ptr %out
  %second = getelementptr i32, ptr %pair, i64 1
  %padding = load i32, ptr %second
  call void @take(i32 %padding)
  store i32 %padding, ptr %out
  %low = and i8 %wrong, 1
  ret i8 %low
}";
        check(
            ir_analyzer_llvm::parse(text),
            expect![[r#"
            6: reads memory that nothing wrote | 3: allocated here
        "#]],
        );
    }
}
