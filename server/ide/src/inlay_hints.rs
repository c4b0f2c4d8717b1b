//! Facts to show within the text: computed constants, and on request ranges, unwritten types and last uses.

use ir_analyzer_analysis::live_range::{LastUse, LiveRanges};
use ir_analyzer_analysis::range::Bounds;
use ir_analyzer_analysis::{BodyFacts, Dataflow};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::lines::{blanks_after, line_content, line_start};
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::{PartKind, Span, Type, TypeData};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::constant_text::constant_text;
use crate::text::shortened;

const MAX_LABEL_CHARS: usize = 40;
/// A longer operation holds a constant, and is not searched for its type.
const MAX_HEADER_BYTES: u32 = 2048;
/// They all stand at its end.
const MAX_FACTS_PER_LINE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlayOptions {
    pub constants: bool,
    pub ranges: bool,
    pub types: bool,
    pub last_uses: bool,
}

impl Default for InlayOptions {
    fn default() -> InlayOptions {
        InlayOptions { constants: true, ranges: false, types: false, last_uses: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlayHint {
    pub offset: u32,
    pub label: String,
    pub is_type: bool,
}

/// Those within `range`, in the order of the text.
pub fn inlay_hints(dataflow: &Dataflow, range: Span, options: InlayOptions) -> Vec<InlayHint> {
    let document = dataflow.document();
    let (mut hints, lines) = (Vec::new(), Span::new(line_start(document, range.start), range.end));
    // How many facts stand at each line's end.
    let mut fact_counts = FxHashMap::<u32, usize>::default();
    // The last line that has all that it can hold, and the bodies that reach beyond it.
    let (mut full_line, mut elsewhere) = (Span::default(), FxHashSet::default());
    for body in document.bodies_near(lines).filter(|&body| !body.is_garbled()) {
        let facts = dataflow.body(body.id);
        let wants_facts = facts.is_analysed() && (full_line.is_empty() || elsewhere.contains(&body.id));
        for value in (wants_facts || options.types).then(|| body.values_near(lines)).into_iter().flatten() {
            let name = body.value_span(value);
            if !lines.touches(name.start) || is_literal(body, value) {
                continue;
            }
            // A group such as `%x:2` has one name for several values.
            let ty = (options.types && !body.is_in_group(value)).then(|| unwritten_type(body, value)).flatten();
            hints.extend(ty.map(|ty| InlayHint { offset: name.end, label: shorten(format!(": {ty}")), is_type: true }));
            if !wants_facts || full_line.contains(name.start) {
                continue;
            }
            let Some(fact) = fact(body, facts, value, options) else { continue };
            // After the name, it would read as part of the code.
            let line = line_content(document, name.start);
            let count = fact_counts.entry(line.end).or_default();
            if *count == MAX_FACTS_PER_LINE {
                let rest = [Span::new(lines.start, line.start), Span::new(line.end.min(lines.end), lines.end)];
                elsewhere = rest.into_iter().flat_map(|span| document.bodies_near(span)).map(|it| it.id).collect();
                full_line = line;
                continue;
            }
            *count += 1;
            let starts_line = blanks_after(document, line.start) == name.start;
            let is_only_result = body.has_own_statement(value)
                || body.defining_operation(value).is_some_and(|op| body.results(op).len() == 1);
            let label = if starts_line && is_only_result { fact } else { format!("{} {fact}", body.value_name(value)) };
            hints.push(InlayHint {
                offset: line.end,
                label: shorten(format!("{} {label}", document.spelling().comment_sign())),
                is_type: false,
            });
        }
        // A use that did not parse would be missed.
        if options.last_uses && !body.has_errors() {
            last_uses(body, range, &mut hints);
        }
    }
    hints.retain(|hint| range.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    // One name in a loop's header may define an argument of each region.
    hints.dedup();
    hints
}

fn is_literal(body: BodyRef, value: Value) -> bool {
    body.defining_operation(value).is_some_and(|op| body[op].is_implied)
}

fn fact(body: BodyRef, facts: &BodyFacts, value: Value, options: InlayOptions) -> Option<String> {
    if body.defining_operation(value).is_some_and(|op| body.signature(op).has(Traits::CONSTANT)) {
        return None;
    }
    let ty = body[value].ty;
    if let Some(constant) = facts.constant_with_bits(body, value) {
        return options.constants.then(|| format!("always {}", constant_text(body, value, constant)));
    }
    let Bounds { width, signed, unsigned } = facts.range(value).filter(|_| options.ranges)?;
    if signed == Bounds::full(width).signed {
        return Some(format!("in [{}, {}] unsigned", unsigned.0, unsigned.1));
    }
    // Wider bounds of an `index` hold only for some targets.
    let is_portable = ty != Type::INDEX || i32::try_from(signed.0).is_ok() && i32::try_from(signed.1).is_ok();
    is_portable.then(|| format!("in [{}, {}]", signed.0, signed.1))
}

/// The type of a value, if the text that defines it has neither that type nor an alias that may stand for it.
fn unwritten_type(body: BodyRef, value: Value) -> Option<String> {
    let ty = Some(body[value].ty).filter(|&ty| ty != Type::UNKNOWN)?;
    let (document, name) = (body.document, body.value_span(value));
    let printed = Some(body.interner().brief_type(ty)).filter(|printed| !printed.ends_with('…'))?;
    // A fixed grammar has a place for the type of each argument.
    if body[value].mention.is_none()
        || body.defining_operation(value).is_none() && document.language().grammar().is_some()
    {
        return None;
    }
    let Some(op) = body.defining_operation(value) else {
        let next = document.text().bytes_at(name.end as usize).find(|byte| !byte.is_ascii_whitespace());
        return (next != Some(b':')).then_some(printed);
    };
    if body.header_span(op).len() > MAX_HEADER_BYTES {
        return None;
    }
    // The element of a shaped type does not show a value's type, while the member of a function type does.
    let (interner, mut shown_until) = (body.interner(), 0);
    for part in body.parts(op).iter() {
        let PartKind::Type(written) = part.kind else { continue };
        if part.span.start >= shown_until && body.section().aliases().resolve_type(interner, written) == ty {
            return None;
        }
        if !matches!(interner.type_data(written), TypeData::Function { .. }) {
            shown_until = shown_until.max(part.span.end);
        }
    }
    Some(printed)
}

fn last_uses(body: BodyRef, range: Span, hints: &mut Vec<InlayHint>) {
    let ranges = LiveRanges::new(body);
    let mut known: FxHashMap<Value, Vec<LastUse>> = FxHashMap::default();
    let is_ordered = |op: Operation| !body[body.region_of(op)].may_be_graph;
    for op in body.operations_in(range).filter(|&op| is_ordered(op)) {
        // Of several uses in one operation, the last in the text.
        let mut ends: FxHashMap<Value, u32> = FxHashMap::default();
        for (operand, value) in body.operands(op).filter_map(|it| Some((it, body.used_value(it)?))) {
            if is_literal(body, value) || body.argument_stated_at(body.use_span(operand).start).is_some() {
                continue;
            }
            let end = ends.entry(value).or_default();
            *end = body.whole_use_span(operand).end.max(*end);
        }
        for (value, end) in ends {
            if ranges.is_over_budget() {
                return;
            }
            let last_uses = known.entry(value).or_insert_with(|| ranges.of(value).last_uses);
            let place = last_uses.binary_search_by_key(&op, |last| last.operation());
            if place.is_ok_and(|place| last_uses[place] == LastUse::Operand(op)) {
                hints.push(InlayHint { offset: end, label: "last".to_owned(), is_type: false });
            }
        }
    }
}

fn shorten(label: String) -> String {
    shortened(label.chars(), MAX_LABEL_CHARS)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    const TEXT: &str = "!byte = i8
func.func @f(%a: i8, %n: index) -> (i8, i1) {
  %six = arith.constant 6 : i8
  %square = arith.muli %six, %six : !byte
  %low = arith.minui %a, %square : i8
  %less = arith.cmpi slt, %a, %low : i8
  %pair:2 = acme.split %a : (i8) -> (i8, i8)
  scf.for %i = %n to %n step %n {
    acme.use %low
  }
  return %pair#1, %less : i8, i1
}
";

    fn annotated(text: &str, options: InlayOptions) -> String {
        let hints = inlay_hints(&crate::fixture::analyze(text), Span::new(0, text.len() as u32), options);
        let mut text = text.to_owned();
        hints.iter().rev().for_each(|hint| text.insert_str(hint.offset as usize, &format!("«{}»", hint.label)));
        text
    }

    #[test]
    fn by_default_only_computed_constants() {
        assert_eq!(annotated(TEXT, InlayOptions::default()), TEXT.replacen(": !byte", ": !byte«// always 36»", 1));
    }

    #[test]
    fn everything() {
        let options = InlayOptions { constants: true, ranges: true, types: true, last_uses: true };
        expect![[r#"
            !byte = i8
            func.func @f(%a: i8, %n: index) -> (i8, i1) {
              %six = arith.constant 6 : i8
              %square = arith.muli %six, %six«last» : !byte«// always 36»
              %low = arith.minui %a, %square«last» : i8«// in [0, 36]»
              %less«: i1» = arith.cmpi slt, %a, %low : i8
              %pair:2 = acme.split %a«last» : (i8) -> (i8, i8)
              scf.for %i«: index» = %n to %n step %n«last» {
                acme.use %low
              }
              return %pair#1«last», %less«last» : i8, i1
            }
        "#]]
        .assert_eq(&annotated(TEXT, options));
    }

    #[test]
    fn a_fact_names_its_value_if_the_line_has_others() {
        let text = "%c = arith.constant 6 : i8\r\n%both:2 = arith.mului_extended %c, %c : i8\r\n";
        assert!(
            annotated(text, InlayOptions::default()).ends_with("i8«// %both#0 always 36»«// %both#1 always 0»\r\n")
        );
    }

    #[test]
    fn nothing_outside_the_range() {
        assert_eq!(inlay_hints(&crate::fixture::analyze(TEXT), Span::new(0, 60), InlayOptions::default()), []);
    }

    #[test]
    fn each_line_has_the_hints_that_the_whole_gives_it() {
        let options = InlayOptions { constants: true, ranges: true, types: true, last_uses: true };
        let dataflow = crate::fixture::analyze(TEXT);
        let all = inlay_hints(&dataflow, Span::new(0, TEXT.len() as u32), options);
        for line in (0..TEXT.len() as u32).map(|offset| line_content(dataflow.document(), offset)) {
            let wanted = Vec::from_iter(all.iter().filter(|hint| line.touches(hint.offset)).cloned());
            assert_eq!(inlay_hints(&dataflow, line, options), wanted);
        }
    }

    #[test]
    fn one_line_holds_only_so_many_facts() {
        let function =
            |n| format!("func.func @f{n}() {{ %c = arith.constant 6 : i8 %d{n} = arith.addi %c, %c : i8 return }} ");
        let text = format!("{}\n{}", String::from_iter((0..50).map(function)), function(50));
        let counts =
            Vec::from_iter(annotated(&text, InlayOptions::default()).lines().map(|it| it.matches('«').count()));
        assert_eq!(counts, [MAX_FACTS_PER_LINE, 1]);
    }

    #[test]
    fn llvm_has_none_for_literals() {
        let mut text = "define i1 @f(i8 %a, i1 %c) {
  %six = mul i8 2, 3
  %low = and i8 %a, 7
  br label %end
end:
  %p = phi i8 [ %six, %0 ]
  %less = icmp ult i8 %low, 3
  ret i1 %less
}
"
        .to_owned();
        let dataflow = Dataflow::of(&ir_analyzer_llvm::parse(&text));
        let options = InlayOptions { constants: true, ranges: true, types: true, last_uses: true };
        for hint in inlay_hints(&dataflow, Span::new(0, text.len() as u32), options).iter().rev() {
            text.insert_str(hint.offset as usize, &format!("«{}»", hint.label));
        }
        expect![[r#"
            define i1 @f(i8 %a, i1 %c) {
              %six = mul i8 2, 3«; always 6»
              %low = and i8 %a«last», 7«; in [0, 7]»
              br label %end
            end:
              %p = phi i8 [ %six, %0 ]«; always 6»
              %less«: i1» = icmp ult i8 %low«last», 3
              ret i1 %less«last»
            }
        "#]]
        .assert_eq(&text);
    }
}
