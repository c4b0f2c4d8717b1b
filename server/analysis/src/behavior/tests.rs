use expect_test::{Expect, expect};
use ir_analyzer_dialects::Promises;
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::Span;

use crate::{Dataflow, DataflowOptions};

const DEEDS: [(Promises, &str); 7] = [
    (Promises::NO_READ, "reads"),
    (Promises::NO_WRITE, "writes"),
    (Promises::NO_FREE, "frees"),
    (Promises::NO_SYNC, "syncs"),
    (Promises::NO_UNWIND, "unwinds"),
    (Promises::NO_RECURSE, "recurses"),
    (Promises::WILL_RETURN, "spins"),
];

/// What each function may do, and then the calls that can go if they are unused.
fn describe(dataflow: &Dataflow) -> String {
    let (document, mut lines, mut erasable) = (dataflow.document(), String::new(), Vec::new());
    for body in document.bodies() {
        let Some(name) = body.owner().and_then(|(outer, op)| outer.symbol_name(op)) else { continue };
        let (promises, flow) = (dataflow.behaviors().of(body.id), dataflow.body(body.id).flow());
        let deeds = Vec::from_iter(DEEDS.iter().filter(|(promise, _)| !promises.contains(*promise)).map(|it| it.1));
        let deeds = match deeds.len() {
            0 => "nothing".to_owned(),
            count if count == DEEDS.len() => "anything".to_owned(),
            _ => deeds.join(" "),
        };
        lines += &format!("{}: {deeds}\n", document.interner().text(name));
        let calls = flow.calls().iter().filter(|call| flow.is_erasable(call.op));
        erasable.extend(calls.filter_map(|call| Some(document.interner().brief_attr(call.callee?))));
    }
    format!("{lines}erasable: [{}]\n", erasable.join(" "))
}

fn check(document: Document, expected: Expect) {
    assert_eq!(document.diagnostics(), []);
    expected.assert_eq(&describe(&Dataflow::of(&document)));
}

#[test]
fn own_stack_and_constants_do_not_count() {
    let text = "@c = constant i8 1\n@g = global i8 1
define void @sets(ptr %p) {\n  store i8 0, ptr %p\n  ret void\n}
define i8 @local() {\n  %s = alloca i8\n  call void @sets(ptr %s)\n  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @c, i64 1, i1 false)
  %v = load i8, ptr %s\n  ret i8 %v\n}
define void @global() {\n  call void @sets(ptr @g)\n  ret void\n}
define void @through(ptr %p) {\n  %q = load ptr, ptr %p\n  store i8 0, ptr %q\n  ret void\n}
define void @indirectly() {\n  %s = alloca ptr\n  store ptr @g, ptr %s\n  call void @through(ptr %s)\n  ret void\n}
define void @device() {\n  %s = alloca i8\n  store volatile i8 0, ptr %s\n  ret void\n}
define void @waits(ptr %p) {\n  %v = load atomic i8, ptr %p acquire, align 1\n  ret void\n}
define void @main() {\n  call i8 @local()\n  call void @global()\n  call void @indirectly()\n  call void @device()\n  ret void\n}\n";
    check(
        ir_analyzer_llvm::parse(text),
        expect![[r#"
        sets: writes
        local: nothing
        global: writes
        through: reads writes
        indirectly: writes
        device: reads writes syncs spins
        waits: reads writes syncs
        main: reads writes syncs spins
        erasable: [@local]
    "#]],
    );
}

#[test]
fn loops_and_recursion_return_only_if_they_must_make_progress() {
    let text = "define void @even() {\n  call void @odd()\n  ret void\n}
define void @odd() {\n  call void @even()\n  ret void\n}
define void @loops() {\n  br label %l\nl:\n  br label %l\n}
define void @ends(i1 %c) mustprogress {\n  br label %l\nl:\n  br i1 %c, label %l, label %e\ne:\n  ret void\n}
define void @upward() {\n  br label %b\na:\n  ret void\nb:\n  br label %a\n}
define void @ping(ptr %p) {\n  call void @pong(ptr %p)\n  ret void\n}
define void @pong(ptr %p) {\n  store i8 0, ptr %p\n  call void @ping(ptr %p)\n  ret void\n}
define void @main() {\n  call void @even()\n  call void @loops()\n  call void @ends(i1 true)\n  call void @upward()\n  ret void\n}\n";
    check(
        ir_analyzer_llvm::parse(text),
        expect![[r#"
        even: recurses spins
        odd: recurses spins
        loops: spins
        ends: nothing
        upward: nothing
        ping: writes recurses spins
        pong: writes recurses spins
        main: recurses spins
        erasable: [@ends @upward]
    "#]],
    );
}

#[test]
fn only_an_exact_definition_and_a_plain_call_give_facts() {
    let kinds = ["weak void @a()", "linkonce_odr void @b()", "void @c() naked", "void @d() \"odd\"", "void @e()"];
    let functions = kinds.map(|header| format!("define {header} {{\n  ret void\n}}\n")).concat();
    let calls =
        ["a()", "b()", "c()", "d()", "e(i8 0)", "e() [\"deopt\"()]", "e()"].map(|it| format!("  call void @{it}\n"));
    let text = format!("{functions}define void @main() {{\n{}  ret void\n}}\n", calls.concat());
    check(
        ir_analyzer_llvm::parse(&text),
        expect![[r#"
        a: anything
        b: anything
        c: anything
        d: anything
        e: nothing
        main: anything
        erasable: [@e]
    "#]],
    );
    let flag = "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"SemanticInterposition\", i32 1}\n";
    let text =
        format!("define void @open() {{\n  ret void\n}}\ndefine dso_local void @own() {{\n  ret void\n}}\n{flag}");
    check(
        ir_analyzer_llvm::parse(&text),
        expect![[r#"
        open: anything
        own: nothing
        erasable: []
    "#]],
    );
}

#[test]
fn recursion_is_ruled_out_from_the_callers_or_by_closed_callees() {
    let text = "declare void @unknown()\ndeclare void @once() norecurse\ndeclare void @leaf() nocallback
define internal void @inner() {\n  call void @unknown()\n  ret void\n}
define void @top() norecurse {\n  call void @inner()\n  ret void\n}
define void @called_back() {\n  call void @once()\n  ret void\n}
define void @closed() {\n  call void @leaf()\n  ret void\n}\n";
    check(
        ir_analyzer_llvm::parse(text),
        expect![[r#"
        inner: reads writes frees syncs unwinds spins
        top: reads writes frees syncs unwinds spins
        called_back: anything
        closed: reads writes frees syncs unwinds spins
        erasable: []
    "#]],
    );
}

#[test]
fn functions_of_mlir() {
    let text = r#"
func.func private @counts(%n: index) {
  %s = memref.alloca() : memref<index>
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    memref.store %i, %s[] : memref<index>
  }
  return
}
func.func private @waits(%c: i1) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}
func.func private @asserts(%c: i1) {
  cf.assert %c, "no"
  return
}
func.func private @allocates() -> memref<i8> {
  %m = memref.alloc() : memref<i8>
  return %m : memref<i8>
}
func.func private @frees(%m: memref<i8>) {
  memref.dealloc %m : memref<i8>
  return
}
llvm.func @pure() attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none>, no_unwind, will_return}
llvm.func @impure() attributes {memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = write>, no_unwind, will_return}
func.func @main(%n: index, %c: i1) {
  call @counts(%n) : (index) -> ()
  call @waits(%c) : (i1) -> ()
  call @asserts(%c) : (i1) -> ()
  %m = call @allocates() : () -> memref<i8>
  call @frees(%m) : (memref<i8>) -> ()
  llvm.call @pure() : () -> ()
  llvm.call @impure() : () -> ()
  return
}"#;
    check(
        ir_analyzer_mlir::parse(text),
        expect![[r#"
        counts: nothing
        waits: spins
        asserts: anything
        allocates: writes
        frees: writes frees
        main: anything
        erasable: [@counts @pure]
    "#]],
    );
}

const CHAIN: &str = "define internal i8 @leaf(i8 %n, ptr %p) {\n  %m = add i8 %n, 1\n  ret i8 %m\n}
define i8 @main(i8 %a, ptr %p) {\n  %idle = add i8 %a, 2\n  %unused = call i8 @leaf(i8 %idle, ptr %p)
  store i8 7, ptr %p\n  %used = call i8 @leaf(i8 %a, ptr %p)\n  %kept = load i8, ptr %p\n  %r = add i8 %used, %kept\n  ret i8 %r\n}\n";

/// Whether `%idle` is live, and what `%kept` is.
fn through_calls(dataflow: &Dataflow) -> (bool, Option<i64>) {
    let main = dataflow.document().bodies().last().unwrap();
    let value = |name| main.values().find(|&value| main.value_name(value) == name).unwrap();
    let facts = dataflow.body(main.id);
    (facts.is_live(value("%idle")), facts.constant(value("%kept")).and_then(|it| it.as_i64()))
}

#[test]
fn idle_call_needs_no_argument_and_clobbers_nothing() {
    let document = ir_analyzer_llvm::parse(CHAIN);
    assert_eq!(through_calls(&Dataflow::of(&document)), (false, Some(7)));
    for (memory, interprocedural) in [(false, true), (true, false)] {
        let dataflow = Dataflow::run(&document, None, &DataflowOptions { memory, interprocedural }, &false.into());
        assert_eq!(through_calls(&dataflow.unwrap()), (true, None));
    }
}

#[test]
fn edit_reaches_the_callers_only_if_it_changes_what_the_callee_does() {
    let before = Dataflow::of(&ir_analyzer_llvm::parse(CHAIN));
    let after = |statement: &str| {
        let document = before.document().edit(Span::empty_at(CHAIN.find("  ret i8 %m").unwrap() as u32), statement);
        let run = Dataflow::run(&document, Some(&before), &DataflowOptions::default(), &false.into()).unwrap();
        assert_eq!(describe(&run), describe(&Dataflow::of(&document)));
        (through_calls(&run), run.work().flows_built)
    };
    assert_eq!(after("  %s = alloca i8\n  store i8 %m, ptr %s\n"), ((false, Some(7)), 1));
    assert_eq!(after("  store i8 %m, ptr %p\n"), ((true, None), 2));
    assert_eq!(after("  sto\n"), ((true, None), 2));
}
