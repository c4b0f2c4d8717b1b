//! A backward slice in the user's terms: the inputs that feed a value, the lines of the source on the way, and the operations
//! there that can make a NaN or an infinity.

use std::collections::BTreeMap;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::slice::{
    Direction, Doubt, Hazard, Member, Root, SliceOptions, graded_slice, hazard, root_at,
};
use ir_analyzer_ir::structure::owner_of;
use ir_analyzer_ir::{BodyRef, Value};
use ir_analyzer_syntax::Span;
use rustc_hash::FxHashMap;

use crate::locations::{SourcePlace, operation_origin, own_place};
use crate::provenance::{value_label, value_source};

pub struct SliceSummary<'a> {
    /// The name of the value, or else of the operation.
    pub root: String,
    /// How many operations the slice has, and how many of those it only may have.
    pub operations: usize,
    pub possible: usize,
    /// In the order of the text.
    pub inputs: Vec<SummaryInput<'a>>,
    /// By file and line.
    pub sources: Vec<SummarySource<'a>>,
    /// Each after those that feed it.
    pub hazards: Vec<SummaryHazard<'a>>,
}

pub struct SummaryInput<'a> {
    pub name: String,
    pub span: Span,
    pub label: Option<&'a str>,
    pub ty: Option<String>,
    /// The symbol whose argument it is.
    pub function: Option<&'a str>,
    pub doubt: Option<Doubt>,
}

pub struct SummarySource<'a> {
    /// Of its first operation.
    pub place: SourcePlace<'a>,
    /// The header of each member that comes from the line.
    pub operations: Vec<Span>,
}

pub struct SummaryHazard<'a> {
    pub operation: &'a str,
    /// Its header.
    pub span: Span,
    pub hazard: Hazard,
    pub source: Option<SourcePlace<'a>>,
    pub doubt: Option<Doubt>,
}

/// The direction of `options` is ignored. `None` if there is nothing at `offset` to start from.
pub fn slice_summary<'a>(dataflow: &'a Dataflow, offset: u32, options: &SliceOptions) -> Option<SliceSummary<'a>> {
    let document = dataflow.document();
    let root = root_at(document, offset)?;
    let slice = graded_slice(dataflow, root, &SliceOptions { direction: Direction::Backward, ..options.clone() });
    let (mut sources, mut hazards, mut places) = (BTreeMap::new(), Vec::new(), FxHashMap::default());
    for &(member, doubt) in &slice.members {
        let (body, span) = (document.body(member.body()), member.span(document));
        let source = match member {
            Member::Argument(_, phi) => value_source(body, phi),
            Member::Operation(_, op) => {
                operation_origin(body, op).and_then(|it| *places.entry(it).or_insert_with(|| own_place(document, it)))
            }
        };
        if let Some(place) = source {
            let new = || SummarySource { place, operations: Vec::new() };
            sources.entry((place.file, place.line)).or_insert_with(new).operations.push(span);
        }
        if let Some(op) = member.operation()
            && let Some(hazard) = hazard(body, dataflow.body(body.id), op)
        {
            hazards.push(SummaryHazard { operation: body.operation_name(op), span, hazard, source, doubt });
        }
    }
    Some(SliceSummary {
        root: match root {
            Root::Value(body, value) => document.body(body).value_name(value),
            Root::Operation(body, op) => document.body(body).operation_name(op).to_owned(),
        },
        operations: slice.members.len(),
        possible: slice.members.iter().filter(|(_, doubt)| doubt.is_some()).count(),
        inputs: slice.inputs.iter().map(|&((body, value), doubt)| input(document.body(body), value, doubt)).collect(),
        sources: sources.into_values().collect(),
        hazards,
    })
}

fn input(body: BodyRef<'_>, value: Value, doubt: Option<Doubt>) -> SummaryInput<'_> {
    let (interner, ty) = (body.interner(), body[value].ty);
    let owner = owner_of(body, body[body.defining_block(value)].region);
    SummaryInput {
        name: body.value_name(value),
        span: body.value_span(value),
        label: value_label(body, value),
        ty: (!interner.type_contents(ty).unknown).then(|| interner.brief_type(ty)),
        function: owner.and_then(|(outer, op)| outer.symbol_name(op)).map(|name| interner.text(name)),
        doubt,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;
    use crate::fixture::with_cursor;

    fn check(text: &str, expected: Expect) {
        let (document, offset) = with_cursor(text);
        let (dataflow, options) = (Dataflow::of(&document), SliceOptions { include_root: true, ..Default::default() });
        let summary = slice_summary(&dataflow, offset, &options).unwrap();
        let inputs = summary.inputs.iter().map(|it| {
            let doubt = it.doubt.map_or("certain", Doubt::name);
            format!("{} of @{}, {}, {doubt}\n", it.name, it.function.unwrap(), it.label.unwrap_or("no label"))
        });
        let sources = summary
            .sources
            .iter()
            .map(|it| format!("{}:{} has {}\n", it.place.file, it.place.line, it.operations.len()));
        let hazards = summary.hazards.iter().map(|it| {
            format!("{} {}\n", document.slice(it.span).split(' ').next().unwrap(), it.hazard.makes().join(" "))
        });
        expected.assert_eq(&inputs.chain(sources).chain(hazards).collect::<String>());
    }

    const CALLS: &str = r#"
func.func private @first(%p: f32, %q: f32) -> f32 {
  %log = math.log %p : f32 loc(callsite("/env/site-packages/nn.py":7:1 at "m.py":2:1))
  return %log : f32
}
func.func @main(%w: f32 loc("params['w']"), %idle: f32 loc("idle"), %x: f32) -> f32 {
  %y = call @first(%w, %idle) : (f32, f32) -> f32 loc("m.py":5:1)
  %z = arith.addf %y, %x : f32 loc("m.py":5:9)
  %apart = math.sqrt %idle : f32 loc("m.py":6:1)
  return %z : f32
}"#;

    #[test]
    fn inputs_are_the_outermost_arguments_that_matter() {
        check(
            &CALLS.replace("%z =", "%z$0 ="),
            expect![[r#"
                %w of @main, params['w'], certain
                %x of @main, no label, certain
                m.py:2 has 1
                m.py:5 has 2
                %log nan infinity
            "#]],
        );
    }

    #[test]
    fn a_root_in_a_callee_is_fed_by_its_callers() {
        check(
            &CALLS.replace("%log =", "%log$0 ="),
            expect![[r#"
                %w of @main, params['w'], certain
                m.py:2 has 1
                m.py:5 has 1
                %log nan infinity
            "#]],
        );
    }

    #[test]
    fn an_unknown_function_has_inputs_too() {
        check(
            "my.func @f(%a: f32, %b: f32, %c: f32) {\n  my.log %b\n  %r$0 = my.twice %a : f32\n  my.return %r, %c\n}",
            expect![[r#"
                %a of @f, no label, certain
                %b of @f, no label, unknown-effects
            "#]],
        );
    }

    #[test]
    fn hazards_are_found_in_tensor_dialects() {
        check(
            r#"
func.func @f(%x: tensor<2xf32>, %n: tensor<2xi32>, %t: !torch.vtensor<[2],f32>) {
  %log = stablehlo.log %x : tensor<2xf32>
  %ratio = stablehlo.divide %x, %log : tensor<2xf32>
  %whole = stablehlo.divide %n, %n : tensor<2xi32>
  %two = torch.constant.int 2
  %square = torch.aten.pow.Tensor_Scalar %t, %two : !torch.vtensor<[2],f32>, !torch.int -> !torch.vtensor<[2],f32>
  %root = torch.aten.sqrt %square : !torch.vtensor<[2],f32> -> !torch.vtensor<[2],f32>
  "t.$0use"(%ratio, %whole, %root) : (tensor<2xf32>, tensor<2xi32>, !torch.vtensor<[2],f32>) -> ()
  return
}"#,
            expect![[r#"
                %x of @f, no label, certain
                %n of @f, no label, certain
                %t of @f, no label, certain
                %log nan infinity
                %ratio nan infinity
                %root nan
            "#]],
        );
    }

    #[test]
    fn constants_and_types_rule_hazards_out() {
        check(
            r#"
func.func @f(%x: f32, %n: i32) {
  %two = arith.constant 2.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %half = arith.divf %x, %two : f32
  %inverse = arith.divf %two, %half : f32
  %ratio = arith.divf %x, %inverse : f32
  %square = math.powf %ratio, %two : f32
  %power = math.powf %square, %x : f32
  %top = arith.maximumf %power, %lowest : f32
  %brain = arith.truncf %top : f32 to bf16
  %wide = arith.extf %brain : bf16 to f32
  %narrow = arith.truncf %wide : f32 to f16
  %whole = arith.divsi %n, %n : i32
  %float = arith.sitofp %whole : i32 to f32
  "t.$0use"(%narrow, %float) : (f16, f32) -> ()
  return
}"#,
            expect![[r#"
                %x of @f, no label, certain
                %n of @f, no label, certain
                %lowest infinity
                %inverse infinity
                %ratio nan infinity
                %power nan infinity
                %narrow infinity
            "#]],
        );
    }
}
