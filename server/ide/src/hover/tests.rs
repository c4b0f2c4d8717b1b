use expect_test::{Expect, expect};

use super::*;
use crate::fixture;

pub(super) fn hover(text: &str) -> Option<Markup> {
    let (document, offset) = fixture::with_cursor(text);
    Some(HoverSubject::at(&document, offset)?.describe(&Dataflow::of(&document)))
}

pub(super) fn check(text: &str, wanted: Expect) {
    wanted.assert_eq(&(hover(text).unwrap().to_plain_text() + "\n"));
}

#[test]
fn constant_comes_from_the_branch_that_runs() {
    check(
        "
func.func @f(%x: i32) -> i32 {
  %no = arith.constant false
  %c9 = arith.constant 9 : i32
  cf.cond_br %no, ^end(%x : i32), ^end(%c9 : i32)
^end(%r: i32):
  return %r$0 : i32
}",
        expect![[r#"
            %r: i32
            Live: needed by func.return on line 6, as a result of @f
            Constant: always 9
            Live range: lines 5–6, last used by func.return on line 6
        "#]],
    );
}

#[test]
fn the_name_in_a_location_is_shown_as_code() {
    let markup = hover("func.func @f(%a$0: i8 loc(\"w['`x`'](command:y)\")) -> i8 {\n  return %a : i8\n}").unwrap();
    assert_eq!(markup.to_markdown(&|_| String::new()).lines().nth(1), Some("**Name**: `` w['`x`'](command:y) ``  "));
}

#[test]
fn chain_leads_through_a_call_to_a_store() {
    check(
        "
func.func private @put(%v: i8, %to: memref<i8>) {
  memref.store %v, %to[] : memref<i8>
  return
}
func.func @f(%a$0: i8, %m: memref<i8>) {
  %twice = arith.addi %a, %a : i8
  call @put(%twice, %m) : (i8, memref<i8>) -> ()
  return
}",
        expect![[r#"
            %a: i8
            Live: needed by memref.store on line 2, which has side effects
            %a → %twice → %v → memref.store
            Live range: lines 5–6, last used by arith.addi on line 6
        "#]],
    );
}

#[test]
fn long_chain_loses_its_middle() {
    let chain: String = (0..40).map(|n| format!("  %v{} = arith.addi %v{n}, %v{n} : i8\n", n + 1)).collect();
    check(
        &format!("func.func @f(%v0$0: i8) -> i8 {{\n{chain}  return %v40 : i8\n}}"),
        expect![[r#"
        %v0: i8
        Live: needed by func.return on line 42, as a result of @f
        %v0 → %v1 → %v2 → 37 more → %v40 → func.return
        Live range: lines 1–2, last used by arith.addi on line 2
    "#]],
    );
}

#[test]
fn range_covers_a_loop_and_later_blocks() {
    check(
        r#"
func.func @f(%n$0: index, %lo: index) {
  cf.br ^next
^next:
  scf.for %i = %lo to %lo step %lo {
    "my.print"(%n) : (index) -> ()
  }
  return
}"#,
        expect![[r#"
            %n: index
            Live: needed by my.print on line 5, whose effects are unknown
            Live range: lines 1–6, live into ^next, last used inside scf.for on line 4
        "#]],
    );
}

#[test]
fn dead_value_names_its_users() {
    check(
        "
func.func @f(%a$0: i8) {
  %b = arith.addi %a, %a : i8
  %c = arith.muli %a, %b : i8
  return
}",
        expect![[r#"
            %a: i8
            Dead: it only feeds %c, which is never used
            Used by arith.addi on line 2 and arith.muli on line 3
            It cannot be removed: callers that are not in this text may rely on the signature
        "#]],
    );
}

#[test]
fn dead_value_owns_up_to_a_possible_typo() {
    check(
        "func.func @f(%size$0: i8) -> i8 {\n  return %szie : i8\n}",
        expect![[r#"
        %size: i8
        Dead: nothing uses it
        This may change once the undefined values here are mended
    "#]],
    );
}

#[test]
fn value_in_a_block_that_never_runs_is_unreachable() {
    check(
        "func.func @f() {\n  return\n^lost(%a$0: i8):\n  return\n}",
        expect![[r#"
            %a: i8
            Unreachable: no branch that is taken leads to this block
        "#]],
    );
}

#[test]
fn group_shows_each_value() {
    check(
        "%$0x:2 = my.pair\nmy.use %x#1",
        expect![[r#"
            %x#0, of unknown type
            Dead: nothing uses it
            It cannot be removed: my.pair may have effects
            %x#1, of unknown type
            Live: needed by my.use on line 2, whose effects are unknown
            Live range: lines 1–2, last used by my.use on line 2
        "#]],
    );
}

#[test]
fn symbol_stays_text() {
    let markup = hover("func.func @\"`[x](command:y)<img>\"(%a$0: i8) -> i8 { return %a : i8 }").unwrap();
    expect![[r#"
        `%a: i8`  
        **Live**: needed by [`func.return` on line 1](f:50), as a result of `` @"`[x](command:y)<img>" ``

        **Live range**: line 1, last used by [`func.return` on line 1](f:50)"#]]
    .assert_eq(&markup.to_markdown(&|offset| format!("f:{offset}")));
}

#[test]
fn keywords_and_undefined_names_show_nothing() {
    assert_eq!(hover("func.func @f() attri$0butes {} { return }"), None);
    assert_eq!(hover("func.func @f() -> i8 { return %a$0 : i8 }"), None);
}

#[test]
fn operation_shows_its_types_and_effects() {
    check(
        "func.func @f(%m: memref<f32>) { %x = memref.lo$0ad %m[] : memref<f32> return }",
        expect![[r#"
            memref.load : (memref<f32>) -> f32
            Effects: reads memory
            Generic form, without implied attributes:
            "memref.load"(%m) : (memref<f32>) -> f32
            MLIR's documentation: https://mlir.llvm.org/docs/Dialects/MemRef/
            Reads: what was there when the function began
        "#]],
    );
}

#[test]
fn unknown_dialect_says_how_to_teach_it() {
    check(
        "%x = toy.ma$0ke 3",
        expect![[r#"
            toy.make
            Unknown dialect toy: it is not checked, and may have any effect.
            To teach it, list its .td file under tablegen.files in ir-analyzer.toml, or declare its effects there under operations.
        "#]],
    );
}

#[test]
fn facts_say_when_they_rest_on_calls() {
    let text = "
func.func private @f(%n: i8, %spare: i8, %go: i1) -> i8 {
  %one = arith.constant 1 : i8
  %two = arith.addi %one, %one : i8
  %sum = arith.addi %n, %two : i8
  scf.if %go {
    %never = t.make : i8
  }
  return %sum : i8
}
func.func @main(%x: i8) -> i8 {
  %no = arith.constant false
  %c = arith.constant 4 : i8
  %waste = arith.muli %x, %x : i8
  %r = call @f(%c, %waste, %no) : (i8, i8, i1) -> i8
  return %r : i8
}";
    let line = |name: &str| {
        let shown = hover(&text.replacen(name, &format!("{name}$0"), 1)).unwrap().to_plain_text();
        format!("{name}: {}\n", shown.lines().find(|line| line.contains("because of calls")).unwrap_or("-"))
    };
    expect![[r#"
        %two: -
        %sum: Constant because of calls: this function is called only by func.call on line 14
        %never: Unreachable because of calls: this function is called only by func.call on line 14
        %spare: -
        %waste: Dead because of calls: this function runs func.call on line 14
        %r: Constant because of calls: this function runs func.call on line 14
    "#]]
    .assert_eq(&["%two", "%sum", "%never", "%spare", "%waste", "%r"].map(line).concat());
}

#[test]
fn bound_names_the_effect_that_needs_it() {
    check(
        "
func.func @f(%n$0: index) {
  scf.for %i = %n to %n step %n {
    func.call @f(%i) : (index) -> ()
  }
  return
}",
        expect![[r#"
            %n: index
            Live: needed by scf.for on line 2, to run func.call on line 3, whose effects are unknown
            Live range: lines 1–2, last used by scf.for on line 2
        "#]],
    );
}

#[test]
fn assumptions_name_their_source() {
    let text = r#"
llvm.func internal @leaf() attributes {passthrough = [["llvm.assume", "own"]]} { llvm.return }
llvm.func @main() attributes {passthrough = [["llvm.assume", "a,b"]]} {
  llvm.call @leaf() : () -> ()
  llvm.return
}"#;
    let lines = |name: &str| {
        let shown = hover(&text.replacen(name, &format!("{name}$0"), 1)).unwrap().to_plain_text();
        shown.lines().filter(|line| line.starts_with("Assum")).map(|line| format!("{line}\n")).collect::<String>()
    };
    assert_eq!(lines("@le"), lines("llvm.func"));
    expect![[r#"
        Assumptions written here: own
        Assumptions inherited: a, b, from every call: llvm.call on line 3 in @main
        --
        Assumptions inherited: a, b, from the caller @main
        Assumptions inherited: own, from the callee @leaf
        --
    "#]]
    .assert_eq(&["llvm.func", "llvm.call", "llvm.return"].map(lines).join("--\n"));
}

#[test]
fn shared_argument_is_live_if_any_region_needs_it() {
    let text = "!t = tensor<i1>
func.func @f(%x: !t) -> !t {
  %r:3 = stablehlo.while(%tested = %x, %carried = %x, %idle = %x) : !t, !t, !t cond {
    stablehlo.return %tested : !t
  } do {
    stablehlo.return %carried, %carried, %x : !t, !t, !t
  }
  return %r#0 : !t
}";
    let is_live =
        |name| hover(&text.replacen(name, &format!("{name}$0"), 1)).unwrap().to_plain_text().contains("Live:");
    assert_eq!(["%tested", "%carried", "%idle"].map(is_live), [true, true, false]);
}

#[test]
fn the_tour_gets_the_reasons_that_a_person_would_give() {
    let tour = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/tour.mlir")).unwrap();
    let shown =
        |name: &str| hover(&tour.replace(&format!("{name} ="), &format!("{name}$0 ="))).unwrap().to_plain_text();
    assert!(shown("%size").contains("%size → scf.for → %sum → func.return"), "{}", shown("%size"));
    assert!(shown("%highest").contains("it only feeds %peak, which is never used"), "{}", shown("%highest"));
}

#[test]
fn types_aliases_and_names_of_operations_need_no_dataflow() {
    let text = "!byte = i8
llvm.func @f(%a: i16, %b: !byte) {
  %c = llvm.add %a, %a : i16
  llvm.call @f(%c, %b) : (i16, !byte) -> ()
  llvm.return
}";
    let document = ir_analyzer_mlir::parse(text);
    let dataflow = Dataflow::of(&document);
    let needs_dataflow = |needle: &str| {
        let subject = HoverSubject::at(&document, text.find(needle).unwrap() as u32 + 1).unwrap();
        let is_same = subject.describe_text(&document).to_plain_text() == subject.describe(&dataflow).to_plain_text();
        assert!(subject.needs_dataflow(&document) || is_same, "{needle}");
        subject.needs_dataflow(&document)
    };
    assert_eq!(["i16", "!byte)", "llvm.add"].map(needs_dataflow), [false; 3]);
    assert_eq!(["%c", "llvm.call"].map(needs_dataflow), [true; 2]);
}
