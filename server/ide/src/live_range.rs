//! The text in which one value is live.

use std::ops::Range;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::live_range::{LastUse, LiveRanges};
use ir_analyzer_analysis::slice::is_instruction;
use ir_analyzer_ir::{Block, Operation, Target};
use ir_analyzer_syntax::Span;

/// Of more uses, or more stretches of text, only those nearest to the cursor are given.
const MAX_SPANS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueRange {
    pub definition: Span,
    /// They may overlap.
    pub covered: Vec<Span>,
    pub uses: Vec<Span>,
}

/// The live range of the value whose name is at `offset`, if it is live and has a use.
pub fn live_range_at(dataflow: &Dataflow, offset: u32) -> Option<ValueRange> {
    let document = dataflow.document();
    let (Target::Value { body, value, .. }, _) = document.target_at(offset)? else { return None };
    let body = Some(document.body(body))
        .filter(|body| !body.is_garbled() && !body.is_excerpt() && dataflow.body(body.id).is_live(value))?;
    let (ranges, definition) = (LiveRanges::new(body), body.value_span(value));
    let runs = ranges.covered(value).filter(|runs| !runs.is_empty())?;
    let range = ranges.of(value);
    // What stands for a literal may lie far away, in a `phi`.
    let written = |run: Range<usize>| body.operations().slice(run).filter(|&op| !body[op].is_implied);
    let here = body.positions(body.operations_in(Span::new(0, offset))).end;
    let runs = nearest(&runs, |run| run.end < here);
    let spans = runs.iter().filter_map(|run| {
        Some(body.header_span(written(run.clone()).next()?).union(body.header_span(written(run.clone()).next_back()?)))
    });
    let mut covered: Vec<Span> = spans.collect();
    // Labels, headers and closing braces lie between the runs of operations.
    let lead_in = |block| {
        let first = written(body.positions(body.operations_within(block))).next()?;
        Some(Span::empty_at(body.operation_span(first).start))
    };
    covered.extend(match body.defining_operation(value) {
        Some(op) => Some(body.operation_span(op)),
        None => lead_in(body.defining_block(value)).map(|first| definition.union(first)),
    });
    let starts_run = |&block: &Block| {
        runs.binary_search_by_key(&body.positions(body.operations_within(block)).start, |run| run.start).is_ok()
    };
    let entered = range.live_in.into_iter().filter(starts_run);
    covered.extend(entered.filter_map(|block| Some(body.label_span(block)?.union(lead_in(block)?))));
    let loops = range.last_uses.iter().filter(|last| matches!(last, LastUse::Loop(_))).map(|last| last.operation());
    let loops: Vec<Operation> = loops.collect();
    covered.extend(nearest(&loops, |&op| body.position(op) < here).iter().map(|&op| body.operation_span(op)));
    let mut uses = body.uses_of(value).to_vec();
    uses.retain(|&operand| is_instruction(body, body.user(operand)));
    uses.sort_by_key(|&operand| body.position(body.user(operand)));
    let uses = nearest(&uses, |&operand| body.position(body.user(operand)) < here);
    Some(ValueRange { definition, covered, uses: uses.iter().map(|&operand| body.use_span(operand)).collect() })
}

/// At most [`MAX_SPANS`] of `items`, around the first that is not before the cursor.
fn nearest<T>(items: &[T], is_before: impl Fn(&T) -> bool) -> &[T] {
    let end = (items.partition_point(is_before) + MAX_SPANS / 2).max(MAX_SPANS).min(items.len());
    &items[end.saturating_sub(MAX_SPANS)..end]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::fixture::with_cursor;

    fn covered_lines(text: &str) -> Vec<usize> {
        let (document, offset) = with_cursor(text);
        let line = |offset: u32| document.text().byte_to_line(offset as usize) + 1;
        let covered = live_range_at(&Dataflow::of(&document), offset).into_iter().flat_map(|range| range.covered);
        Vec::from_iter(BTreeSet::from_iter(covered.flat_map(|span| line(span.start)..=line(span.end))))
    }

    #[test]
    fn a_range_skips_blocks_that_lead_to_no_use() {
        let text = r#"
func.func @f(%v$0: i32, %c: i1) {
  cf.cond_br %c, ^left, ^right
^left:
  return
^right:
  "t.use"(%v) : (i32) -> ()
  return
}"#;
        assert_eq!(covered_lines(text), [1, 2, 5, 6]);
    }

    #[test]
    fn a_range_covers_a_whole_loop_but_not_the_rest_of_a_branch() {
        let text = r#"
func.func @f(%c: i1, %n: index) {
  %v = arith.constant 1 : i32
  scf.if %c {
    "t.use"(%v$0) : (i32) -> ()
    "t.other"() : () -> ()
  } else {
    scf.for %i = %n to %n step %n {
      "t.use"(%v) : (i32) -> ()
      "t.other"() : () -> ()
    }
  }
  return
}"#;
        assert_eq!(covered_lines(text), [2, 3, 4, 7, 8, 9, 10]);
    }

    #[test]
    fn of_very_many_uses_those_around_the_cursor_are_given() {
        let uses = "t.use %v\n".repeat(MAX_SPANS);
        let (document, offset) = with_cursor(&format!("func.func @f(%v: i32) {{\n{uses}t.use %v$0\n{uses}return\n}}"));
        let range = live_range_at(&Dataflow::of(&document), offset).unwrap();
        let before = range.uses.iter().filter(|span| span.start < offset).count();
        assert_eq!((range.uses.len(), before), (MAX_SPANS, MAX_SPANS / 2));
    }

    #[test]
    fn an_unused_value_has_no_range() {
        assert_eq!(covered_lines("func.func @f(%v$0: i32) {\n  return\n}"), [0; 0]);
    }
}
