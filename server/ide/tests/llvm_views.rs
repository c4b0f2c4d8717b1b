//! Slices, graphs, live ranges and memory of LLVM IR, as an editor gets them.

use std::collections::BTreeSet;

use expect_test::expect;
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::slice::SliceOptions;
use ir_analyzer_ide::graph::{Graph, control_flow_graph, slice_graph};
use ir_analyzer_ide::pressure::memory_of_each;
use ir_analyzer_ide::slice_summary::slice_summary;
use ir_analyzer_ide::{live_range_at, slice_at};

const CHOICE: &str = "define float @f(i1 %c, float %x, float %y) {
  %twice = fmul float %x, 2.0
  br i1 %c, label %1, label %end
  %ratio = fdiv float %y, 0x7FF0000000000000
  br label %end
end:
  %v = phi float [ %twice, %0 ], [ 1.0, %1 ]
  %w = fdiv float 1.0, %v
    #dbg_value(float %twice, !{}, !DIExpression(), !{})
  ret float %w
}";

fn at(needle: &str) -> (Dataflow, u32) {
    let document = ir_analyzer_llvm::parse(CHOICE);
    assert_eq!(document.diagnostics(), []);
    (Dataflow::of(&document), CHOICE.find(needle).unwrap() as u32)
}

fn with_root() -> SliceOptions {
    SliceOptions { include_root: true, ..SliceOptions::default() }
}

fn drawn(graph: Graph) -> String {
    let text = |index: usize| Vec::from_iter(graph.nodes[index].lines.iter().map(|line| &line.text[..])).join(" | ");
    let nodes = (0..graph.nodes.len()).map(|index| format!("{index}: {}\n", text(index)));
    nodes.chain(graph.edges.iter().map(|it| format!("{} -> {} {}\n", it.from, it.to, it.kind.name()))).collect()
}

#[test]
fn any_place_on_a_phi_stands_for_it() {
    let members = |needle| {
        let (dataflow, offset) = at(needle);
        let spans = slice_at(&dataflow, offset, &with_root()).unwrap();
        spans.into_iter().map(|span| format!("{}\n", &CHOICE[span.range()])).collect::<String>()
    };
    expect![[r#"
        %twice = fmul float %x, 2.0
        br i1 %c, label %1, label %end
        br label %end
        %v = phi float [ %twice, %0 ], [ 1.0, %1 ]
    "#]]
    .assert_eq(&members("%v ="));
    for needle in ["  %v =", "phi", "1.0, %1", "%0 ]"] {
        assert_eq!(members(needle), members("%v ="), "{needle}");
    }
}

#[test]
fn a_summary_has_inputs_and_hazards() {
    let summary = |needle| {
        let (dataflow, offset) = at(needle);
        let summary = slice_summary(&dataflow, offset, &with_root()).unwrap();
        let inputs = Vec::from_iter(summary.inputs.iter().map(|input| &input.name));
        let hazards = Vec::from_iter(summary.hazards.iter().map(|it| it.hazard.reason));
        format!("{} {inputs:?} {hazards:?}\n", summary.operations)
    };
    expect![[r#"
        5 ["%c", "%x"] ["infinity for a divisor of 0"]
        2 ["%c", "%y"] ["an operand is an infinity"]
    "#]]
    .assert_eq(&(summary("%w =") + &summary("%ratio =")));
}

#[test]
fn graphs_show_phis_and_hidden_numbers() {
    let (dataflow, offset) = at("%w =");
    expect![[r#"
        0: 0: | %twice = fmul float %x, 2.0 | br i1 %c, label %1, label %end
        1: 1: | %ratio = fdiv float %y, 0x7FF0000000000000 | br label %end
        2: end: | %v = phi float [ %twice, %0 ], [ 1.0, %1 ] | %w = fdiv float 1.0, %v | ret float %w
        0 -> 1 flow
        0 -> 2 flow
        1 -> 2 flow
    "#]]
    .assert_eq(&drawn(control_flow_graph(&dataflow, offset).unwrap()));
    expect![[r#"
        0: %c
        1: %x
        2: %v = phi float [ %twice, %0 ], [ 1.0, %1 ]
        3: %twice = fmul float %x, 2.0
        4: br i1 %c, label %1, label %end
        5: br label %end
        6: %w = fdiv float 1.0, %v
        0 -> 4 value
        1 -> 3 value
        2 -> 6 value
        3 -> 2 value
        4 -> 2 control
        4 -> 5 control
        5 -> 2 control
    "#]]
    .assert_eq(&drawn(slice_graph(&dataflow, offset, &with_root()).unwrap()));
}

#[test]
fn a_phi_uses_a_value_at_its_branch_and_a_debug_record_uses_none() {
    let line = |offset: u32| CHOICE[..offset as usize].matches('\n').count() + 1;
    let lines = |needle| {
        let (dataflow, offset) = at(needle);
        let range = live_range_at(&dataflow, offset).unwrap();
        let covered = BTreeSet::from_iter(range.covered.iter().flat_map(|span| line(span.start)..=line(span.end)));
        (Vec::from_iter(covered), Vec::from_iter(range.uses.iter().map(|span| line(span.start))))
    };
    assert_eq!(lines("%twice"), (vec![2, 3], vec![7]));
    assert_eq!(lines("%v ="), (vec![7, 8], vec![8]));
}

#[test]
fn sizes_follow_the_data_layout() {
    let text = r#"target datalayout = "e-p:32:32-i64:64"
%Pair = type { i8, i64 }
define void @f(ptr %p, i32 %n) {
  %pairs = alloca %Pair, i32 4
  %some = alloca i8, i32 %n
  %field = getelementptr %Pair, ptr %pairs, i32 1, i32 1
  %other = getelementptr i8, ptr %p, i32 1
  %v = load <3 x i16>, ptr %p
  call void @llvm.fake.use(ptr %field, ptr %other, ptr %some, <3 x i16> %v, i64 7)
  ret void
}"#;
    let document = ir_analyzer_llvm::parse(text);
    let memory = memory_of_each(&document).next().unwrap().unwrap();
    let values = Vec::from_iter(memory.values.iter().map(|value| (&value.name[..], value.bytes)));
    assert_eq!(values, [("%pairs", 64), ("%v", 6), ("%p", 4), ("%other", 4)]);
    assert_eq!((memory.peak.bytes, memory.without_size, &text[memory.peak.span.range()]), (78, 1, "load"));
}
