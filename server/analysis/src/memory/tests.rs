use expect_test::{Expect, expect};
use ir_analyzer_ir::{BodyRef, Operation};

use crate::Dataflow;

fn line(body: BodyRef, op: Operation) -> usize {
    body.document.text().byte_to_line(body.operation_span(op).start as usize) + 1
}

/// What each load gives, and the lines of the accesses that are dead or mistaken.
fn check(text: &str, expected: Expect) {
    let document = if text.contains("define") { ir_analyzer_llvm::parse(text) } else { ir_analyzer_mlir::parse(text) };
    assert_eq!(document.diagnostics(), []);
    let (dataflow, mut found) = (Dataflow::of(&document), Vec::new());
    for body in document.bodies() {
        let facts = dataflow.body(body.id);
        let Some(memory) = facts.flow().memory() else { continue };
        for op in body.operations() {
            if let Some(result) = body.results(op).get(0).filter(|_| body.operation_name(op).ends_with("load")) {
                let constant = facts.constant(result).map(|it| it.display(body.interner(), body[result].ty));
                let same = || memory.loaded_value(body, op).map(|value| body.value_name(value));
                let range = || facts.range(result).map(|it| format!("{}..{}", it.signed.0, it.signed.1));
                let known = constant.or_else(same).or_else(range).unwrap_or("?".to_owned());
                found.push(format!("{}={known}", body.value_name(result)));
            }
            found.extend(facts.is_dead_access(op).then(|| format!("dead:{}", line(body, op))));
        }
        for (op, mistake) in memory.mistakes() {
            found.push(format!("{}:{}", format!("{mistake:?}").split(' ').next().unwrap(), line(body, *op)));
        }
    }
    expected.assert_eq(&found.join(" "));
}

#[test]
fn a_private_cell_holds_its_last_store_across_calls_and_branches() {
    check(
        "declare void @tick(...)
define void @f(i32 %x, i1 %c) {
  %cell = alloca i32
  store i32 %x, ptr %cell
  store i32 6, ptr %cell
  call void @tick()
  %six = load i32, ptr %cell
  br i1 %c, label %set, label %next
set:
  store i32 7, ptr %cell
  br label %next
next:
  %either = load i32, ptr %cell
  store i32 %x, ptr %cell
  br i1 false, label %never, label %end
never:
  store i32 8, ptr %cell
  br label %end
end:
  %last = load i32, ptr %cell
  call void @tick(i32 %six, i32 %either, i32 %last)
  ret void
}",
        expect!["dead:4 %six=6 %either=6..7 dead:17 %last=?"],
    );
}

#[test]
fn offsets_tell_cells_apart_and_other_sizes_give_no_value() {
    check(
        "declare void @use(...)
define void @f(i64 %i, i32 %x) {
  %pair = alloca { i32, [2 x i32] }
  %second = getelementptr { i32, [2 x i32] }, ptr %pair, i64 0, i32 1
  %third = getelementptr i8, ptr %pair, i64 8
  %some = getelementptr i32, ptr %second, i64 %i
  store i32 1, ptr %pair
  store i32 2, ptr %second
  store i32 3, ptr %third
  %a = load i32, ptr %second
  %half = load i16, ptr %third
  store i32 %x, ptr %some
  %b = load i32, ptr %some
  %c = load i32, ptr %third
  call void @use(i32 %a, i16 %half, i32 %b, i32 %c)
  ret void
}",
        expect!["dead:7 %a=2 %half=? %b=%x %c=?"],
    );
}

#[test]
fn what_has_escaped_may_change_at_any_call_or_through_any_pointer() {
    check(
        "@g = global i32 0
@h = global i32 0
@same = alias i32, ptr @g
declare ptr @use(...)
define void @f(ptr %p, ptr noalias %only) {
  %own = alloca i32
  %unknown = call ptr @use(ptr %own)
  store i32 1, ptr %own
  store i32 2, ptr %only
  store i32 3, ptr @g
  store i32 4, ptr @h
  %g = load i32, ptr @g
  store i32 5, ptr @same
  %aliased = load i32, ptr @g
  store i32 6, ptr @h
  store i32 7, ptr %p
  %h = load i32, ptr @h
  store i32 1, ptr %own
  store i32 8, ptr %p
  %beside_argument = load i32, ptr %own
  store i32 9, ptr %unknown
  %beside_unknown = load i32, ptr %own
  call ptr @use(i32 %g, i32 %aliased, i32 %h, i32 %beside_argument, i32 %beside_unknown)
  %exclusive = load i32, ptr %only
  store i32 %exclusive, ptr %own
  ret void
}",
        expect!["dead:8 dead:11 %g=3 %aliased=? %h=? %beside_argument=1 %beside_unknown=? %exclusive=2 dead:25"],
    );
}

#[test]
fn an_index_is_another_in_the_next_trip() {
    check(
        "define i32 @f(i64 %n) {
entry:
  %cells = alloca [9 x i32]
  store i32 0, ptr %cells
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr i32, ptr %cells, i64 %i
  %after = getelementptr i32, ptr %here, i64 1
  store i32 5, ptr %after
  %old = load i32, ptr %here
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %old
}",
        expect!["%old=?"],
    );
}

#[test]
fn fills_and_copies_carry_values_and_volatile_accesses_stay() {
    check(
        "declare void @use(...)
define void @f(i16 %x) {
  %a = alloca [4 x i16]
  %b = alloca [4 x i16]
  %port = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 8, i1 false)
  store i16 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @llvm.lifetime.end.p0(ptr %a)
  %last = getelementptr i16, ptr %b, i64 3
  %copied = load i16, ptr %b
  %filled = load i16, ptr %last
  store volatile i8 1, ptr %port
  store volatile i8 2, ptr %port
  %read = load volatile i8, ptr %port
  call void @use(i16 %copied, i16 %filled, i8 %read)
  ret void
}",
        expect!["%copied=%x %filled=257 %read=?"],
    );
}

#[test]
fn a_buffer_that_is_only_written_goes_with_its_free() {
    check(
        "declare ptr @malloc(i64)
declare void @free(ptr)
declare void @may_unwind() memory(none)
define void @f(ptr %out) {
  %log = call ptr @malloc(i64 4)
  store i32 1, ptr %log
  call void @free(ptr %log)
  store i32 1, ptr %out
  call void @may_unwind()
  store i32 2, ptr %out
  store i64 3, ptr %out
  ret void
}",
        expect!["dead:6 dead:7 dead:10"],
    );
}

#[test]
fn only_certain_mistakes_are_told() {
    check(
        "declare void @free(ptr)
define ptr @f(ptr %p, ptr %q, i1 %c) {
  %never = alloca i32
  %sometimes = alloca i32
  call void @free(ptr %p)
  br i1 %c, label %set, label %end
set:
  store i32 1, ptr %sometimes
  call void @free(ptr %q)
  br label %end
end:
  %a = load i32, ptr %never
  %b = load i32, ptr %sometimes
  store i32 %a, ptr %p
  store i32 %b, ptr %q
  call void @free(ptr %p)
  ret ptr %sometimes
}",
        expect!["%a=? %b=? dead:14 NeverWritten:12 UseAfterFree:14 DoubleFree:16 ReturnsStackAddress:17"],
    );
}

#[test]
fn views_and_loops_of_a_memref_are_followed_but_not_parallel_regions() {
    check(
        "func.func @f(%n: index, %x: i32) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %grid = memref.alloca() : memref<2x2xi32>
  %row = memref.subview %grid[1, 0] [1, 2] [1, 1] : memref<2x2xi32> to memref<2xi32, strided<[1], offset: 2>>
  memref.store %one, %grid[%c1, %c1] : memref<2x2xi32>
  memref.store %x, %grid[%c0, %c1] : memref<2x2xi32>
  affine.store %two, %row[1] : memref<2xi32, strided<[1], offset: 2>>
  %viewed = memref.load %grid[%c1, %c1] : memref<2x2xi32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %one, %row[%c1] : memref<2xi32, strided<[1], offset: 2>>
  }
  %looped = memref.load %grid[%c1, %c1] : memref<2x2xi32>
  %spared = memref.load %grid[%c0, %c1] : memref<2x2xi32>
  %cell = memref.alloca() : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  scf.parallel (%j) = (%c0) to (%n) step (%c1) {
    memref.store %two, %cell[] : memref<i32>
    %inside = memref.load %cell[] : memref<i32>
  }
  %after = memref.load %cell[] : memref<i32>
  return %viewed, %looped, %spared, %after : i32, i32, i32, i32
}",
        expect!["dead:8 %viewed=2 %looped=1..2 %spared=%x %inside=? %after=?"],
    );
}

#[test]
fn a_function_that_calls_setjmp_is_not_followed() {
    let text = |on_callee: &str, on_call: &str| {
        format!(
            "declare i32 @setjmp(ptr) {on_callee}
attributes #0 = {{ returns_twice }}
define i32 @f(ptr %state) {{
  %x = alloca i32
  store i32 1, ptr %x
  call i32 @setjmp(ptr %state) {on_call}
  %v = load i32, ptr %x
  store i32 2, ptr %x
  call void %state()
  ret i32 %v
}}"
        )
    };
    check(&text("", ""), expect!["%v=1 dead:8"]);
    check(&text("#0", ""), expect![""]);
    check(&text("", "#0"), expect![""]);
}
