//! The formatter: indents as the language's own printer does, and drops the space at the ends of lines. Nothing else changes.
//!
//! A line that starts a statement or closes a region gets the indentation of its depth. The other lines of that statement move
//! with it, so hand-made alignment stays, and so does a comment that stood level with it.

use std::borrow::Cow;

use cranelift_entity::SecondaryMap;
use ir_analyzer_ir::lines::{blanks_before, is_blank, line_number, line_span, whole_span};
use ir_analyzer_ir::{BodyId, BodyRef, Code, Diagnostic, Document, Region, Statement, StatementKind};
use ir_analyzer_syntax::Span;
use ropey::RopeSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::TextEdit;

const STEP: usize = 2;

/// The edits, in the order of the text. There are none if the result would be read as another program.
pub fn format(document: &Document) -> Vec<TextEdit> {
    let edits = planned_edits(document, whole_span(document));
    if are_safe(document, &edits) { edits } else { Vec::new() }
}

/// The edits within `lines`, which costs little more than reading those. The error says why nothing changes in them,
/// though they may not be formatted yet.
pub fn format_lines(document: &Document, lines: Span) -> Result<Vec<TextEdit>, String> {
    let mut edits = planned_edits(document, with_context(document, lines));
    edits.retain(|edit| lines.covers(edit.span));
    if !edits.is_empty() && are_safe(document, &edits) {
        return Ok(edits);
    }
    let mut broken = broken_sections(document);
    broken.retain(|&section| document.body(section).span().meets(lines));
    let is_in_the_way =
        |error: &Diagnostic| error.code == Code::Syntax && broken.contains(&document.section_at(error.span.start).body);
    if !broken.is_empty()
        && let Some(error) = document.diagnostics().into_iter().find(is_in_the_way)
    {
        let line = line_number(document, error.span.start);
        return Err(format!("A syntax error on line {line} hides the structure, so the indentation stays as it is."));
    }
    if edits.is_empty() {
        Ok(edits)
    } else {
        Err("New indentation would change how this text is read, so it stays as it is.".to_owned())
    }
}

fn are_safe(document: &Document, edits: &[TextEdit]) -> bool {
    let Some((first, last)) = edits.first().zip(edits.last()) else { return true };
    // Behind a logger's prefix, a line's first blanks are not its indentation.
    if document.has_line_prefixes() {
        return false;
    }
    // Layout also tells where an operation of an unknown dialect ends, and where a dump gives way to a tool's other output.
    let span = first.span.union(last.span);
    let inside = Vec::from_iter(edits.iter().map(|edit| TextEdit::replace(edit.span.minus(span.start), &edit.text)));
    reads_alike(document, &document.edit(span, &TextEdit::apply_all(&document.slice(span), &inside)))
}

/// `lines`, with those that they move with: the first of their first statement, and that which their last comment is above.
fn with_context(document: &Document, lines: Span) -> Span {
    let line_at = |offset: u32| {
        let span = line_span(document, offset);
        (span, Line::new(document, document.text().byte_slice(span.range()), span.start))
    };
    let starts_statement = |offset: u32| {
        let mut here = document.statements_in(Span::empty_at(offset)).filter(|it| it.span.start == offset);
        here.any(|it| {
            matches!(
                it.kind,
                StatementKind::Operation
                    | StatementKind::Continuation
                    | StatementKind::Label
                    | StatementKind::Alias
                    | StatementKind::Metadata
            )
        })
    };
    let (mut first, mut last) = (line_at(lines.start), line_at(lines.end));
    while first.0.start > 0 && !starts_statement(first.1.indent.end) {
        first = line_at(first.0.start - 1);
    }
    while last.0.end < whole_span(document).end && (last.1.is_blank() || last.1.is_comment) {
        last = line_at(last.0.end);
    }
    first.0.union(last.0)
}

/// Whether two texts that differ only in blanks have the same operations and the same errors.
fn reads_alike(before: &Document, after: &Document) -> bool {
    fn operations(document: &Document) -> impl Iterator<Item = (&str, usize)> {
        let describe = |body, op| (BodyRef::operation_name(body, op), body.operands(op).len());
        document.bodies().flat_map(move |body| body.operations().map(move |op| describe(body, op)))
    }
    let errors = |document: &Document| document.diagnostics().into_iter().map(|error| error.code);
    operations(before).eq(operations(after)) && errors(before).eq(errors(after))
}

fn planned_edits(document: &Document, lines: Span) -> Vec<TextEdit> {
    let broken = broken_sections(document);
    let wanted = wanted_indents(document, lines, &broken);
    let (mut edits, mut comments) = (Vec::new(), Vec::<Line>::new());
    // The old and the new indentation of the statement that we are in.
    let mut statement: Option<(Cow<str>, usize)> = None;
    let mut start = lines.start;
    let verbatim = document.spelling().multiline_tokens(&document.slice(lines));
    let is_verbatim = |offset: u32| {
        let offset = offset - lines.start;
        verbatim.get(verbatim.partition_point(|it| it.end <= offset)).is_some_and(|it| it.start < offset)
    };
    for text in document.text().byte_slice(lines.range()).lines() {
        let line = Line::new(document, text, start);
        start += text.len_bytes() as u32;
        if !line.trailing.is_empty() && !is_verbatim(line.trailing.start) {
            edits.push(TextEdit::replace(line.trailing, ""));
        }
        if line.is_blank() || is_verbatim(line.indent.start) {
            continue;
        }
        if line.is_comment {
            comments.push(line);
            continue;
        }
        let old = document.slice(line.indent);
        let new = match (wanted.get(&line.indent.end), &statement) {
            (Some(&width), _) => {
                statement = Some((old.clone(), width));
                Some(" ".repeat(width))
            }
            (None, Some((first, width))) if is_in_statement(document, line.indent.end, &broken) => {
                let further = further_indent(document, line.indent.end);
                Some(further.map_or_else(|| moved(&old, first, *width), |further| " ".repeat(width + further)))
            }
            (None, _) => None,
        };
        let level = comments.drain(..).filter(|comment| document.slice(comment.indent) == old).chain([line]);
        if let Some(new) = new.filter(|new| *new != old) {
            edits.extend(level.map(|line| TextEdit::replace(line.indent, &new)));
        }
    }
    edits.sort_by_key(|edit| edit.span);
    edits
}

/// `indent`, after the first line of its statement has gone from `first` to `width` spaces.
fn moved(indent: &str, first: &str, width: usize) -> String {
    match indent.strip_prefix(first) {
        Some(further) => " ".repeat(width) + further,
        None => " ".repeat((indent.len() + width).saturating_sub(first.len())),
    }
}

/// The bodies of the sections with a syntax error. They keep their indentation, since only that tells where a broken
/// statement ends, or where a brace is missing.
fn broken_sections(document: &Document) -> FxHashSet<BodyId> {
    let has_syntax_error = |body: &BodyRef| body.diagnostics().iter().any(|error| error.code == Code::Syntax);
    let garbled = document.sections().iter().map(|section| section.body).filter(|&id| document.body(id).is_garbled());
    document.faulty_bodies().filter(has_syntax_error).map(|body| body.section().body).chain(garbled).collect()
}

/// Whether `offset` is in an operation or a `phi` of a section with no syntax error.
fn is_in_statement(document: &Document, offset: u32, broken: &FxHashSet<BodyId>) -> bool {
    let body = document.body_at(offset);
    !broken.contains(&body.section().body)
        && (body.operation_at(offset).is_some() || body.argument_stated_at(offset).is_some())
}

fn further_indent(document: &Document, start: u32) -> Option<usize> {
    let body = document.body_at(start);
    document.spelling().further_indent(body, body.operation_at(start)?, start)
}

/// The indentation of each statement and closing brace in `lines`, by where it starts.
fn wanted_indents(document: &Document, lines: Span, broken: &FxHashSet<BodyId>) -> FxHashMap<u32, usize> {
    let mut wanted = FxHashMap::default();
    let mut inside_bodies = SecondaryMap::<BodyId, usize>::new();
    for body in document.bodies_near(lines).filter(|body| !broken.contains(&body.section().body)) {
        let mut inside = SecondaryMap::<Region, usize>::with_default(inside_bodies[body.id]);
        for op in body.operations_overlapping(lines).filter(|&op| !body[op].is_implied) {
            let (indent, start) = (inside[body.region_of(op)], body.operation_span(op).start);
            wanted.insert(start, indent + document.spelling().further_indent(body, op, start).unwrap_or(0));
            for region in body.regions_of(op) {
                let span = body.region_span(region);
                let brace = indent + if hangs(body, start, span) { STEP } else { 0 };
                wanted.insert(span.end - 1, brace);
                inside[region] = brace + STEP;
                body.nested_body(region).into_iter().for_each(|nested| inside_bodies[nested.id] = brace + STEP);
            }
        }
        let labels =
            body.blocks().filter_map(|block| Some((body.label_span(block)?.start, inside[body[block].region])));
        wanted.extend(labels.map(|(start, indent)| (start, indent.saturating_sub(STEP))));
        for &(phi, _) in &body.side_tables().argument_rows {
            wanted.extend(
                body.statement_span(phi).map(|span| (span.start, inside[body[body.defining_block(phi)].region])),
            );
        }
    }
    let is_outermost = |it: &Statement| matches!(it.kind, StatementKind::Alias | StatementKind::Metadata);
    let outermost = document.statements_in(lines).filter(is_outermost).map(|it| it.span.start);
    let is_sound = |&start: &u32| !broken.contains(&document.body_at(start).section().body);
    wanted.extend(outermost.filter(is_sound).map(|start| (start, 0)));
    wanted
}

/// Whether the region opens on a line of its own, one step in, that starts with its arguments. MLIR prints `linalg.reduce` so.
fn hangs(body: BodyRef, operation: u32, region: Span) -> bool {
    let text = body.document.text();
    // Its `}` must start a line.
    if text
        .get_byte((blanks_before(body.document, region.end - 1) as usize).wrapping_sub(1))
        .is_none_or(|it| !matches!(it, b'\n' | b'\r'))
    {
        return false;
    }
    let line_of = |offset: u32| {
        let number = text.byte_to_line(offset as usize);
        Line::new(body.document, text.line(number), text.line_to_byte(number) as u32).indent
    };
    let (first, open, close) = (line_of(operation), line_of(region.start), line_of(region.end - 1));
    open.len() as usize == first.len() as usize + STEP
        && close.len() == open.len()
        && text.byte(open.end as usize) == b'('
}

#[derive(Clone, Copy)]
struct Line {
    indent: Span,
    /// On a blank line, all its space is here.
    trailing: Span,
    is_comment: bool,
}

impl Line {
    fn new(document: &Document, text: RopeSlice, start: u32) -> Line {
        let sign = document.spelling().comment_sign();
        let backwards = || text.bytes_at(text.len_bytes()).reversed();
        let ending = backwards().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
        let end = text.len_bytes() - ending;
        let code_end = end - backwards().skip(ending).take_while(is_blank).count();
        let indent = text.bytes().take(code_end).take_while(is_blank).count();
        let span = |from: usize, to: usize| Span::new(from as u32, to as u32).plus(start);
        Line {
            indent: span(0, indent),
            trailing: span(code_end, end),
            is_comment: text.bytes_at(indent).take(sign.len()).eq(sign.bytes()),
        }
    }

    fn is_blank(self) -> bool {
        self.indent.start == self.trailing.start
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    fn formatted(text: &str) -> String {
        formatted_as(ir_analyzer_mlir::parse, text)
    }

    fn formatted_as(parse: fn(&str) -> Document, text: &str) -> String {
        let document = parse(text);
        let edits = format(&document);
        for line in (0..text.len() as u32).map(|offset| ir_analyzer_ir::lines::line_content(&document, offset)) {
            let wanted = Vec::from_iter(edits.iter().filter(|edit| line.covers(edit.span)).cloned());
            let mut planned = planned_edits(&document, with_context(&document, line));
            planned.retain(|edit| line.covers(edit.span) && !document.has_line_prefixes());
            assert_eq!(planned, wanted, "a line alone is formatted differently");
        }
        let once = TextEdit::apply_all(text, &edits);
        assert_eq!(format(&parse(&once)), [], "a second run changes something");
        once
    }

    #[test]
    fn statements_get_their_depth_and_take_their_other_lines_along() {
        expect![[r#"
            #map = affine_map<(d0) -> (d0)>
            // CHECK-LABEL: @f
            func.func @f(%a: i32,
                         %c: i1) {
              // Level with the operation.
              scf.if %c {
                acme.use   %a,
                  %a
            // CHECK: far to the left
              } else {
              }

              cf.br ^end
            ^end:
              return
            }
        "#]]
        .assert_eq(&formatted(
            "  #map = affine_map<(d0) -> (d0)>
// CHECK-LABEL: @f\t
   func.func @f(%a: i32,
                %c: i1) {
\t// Level with the operation.
\tscf.if %c {
acme.use   %a,
  %a
// CHECK: far to the left
     } else {
}
   \n cf.br ^end
      ^end:
return
  }
",
        ));
    }

    #[test]
    fn llvm_gets_the_layout_of_its_printer() {
        let printed = "%T = type { i8 }
@g = global i8 0
define void @f(i8 %x) personality ptr null {
entry:
  switch i8 %x, label %call [
    i8 0, label %pad.not
  ]

call:                                             ; preds = %entry
  %p = phi i8 [ 1, %entry ]
    #dbg_value(i8 %p, !0, !DIExpression(), !0)
  invoke void @f(i8 1)
          to label %pad.not unwind label %pad
pad:
  %e = landingpad i8
          cleanup
          catch ptr null
  unreachable
pad.not:
  ret void
}
attributes #0 = { nounwind }
!0 = !{}
";
        for indent in ["", "\t", "     "] {
            let moved = |line: &str| format!("{indent}{} \n", line.trim_start());
            assert_eq!(formatted_as(ir_analyzer_llvm::parse, &printed.lines().map(moved).collect::<String>()), printed);
        }
    }

    #[test]
    fn blanks_in_a_string_are_no_layout() {
        let text = "@s = constant [8 x i8] c\"a \n \n  b\"\n/* a \n b */\n";
        assert_eq!(formatted_as(ir_analyzer_llvm::parse, &format!(" {text}")), text);
    }

    #[test]
    fn line_ends_stay() {
        assert_eq!(formatted("module { \r\nacme.op\t\r\n }"), "module {\r\n  acme.op\r\n}");
    }

    #[test]
    fn a_region_that_mlir_prints_one_step_in_stays_there() {
        let text = "acme.reduce\n  (%a: f32) {\n    acme.give %a\n  }\n";
        assert_eq!(formatted(text), text);
        assert_eq!(formatted(&text.replace("%a\n  }", "%a }")), "acme.reduce\n  (%a: f32) {\n  acme.give %a }\n");
    }

    #[test]
    fn trailing_space_makes_no_comment_a_header() {
        assert_eq!(formatted("// *** IR Dump \nacme.a\n acme.b"), "// *** IR Dump\nacme.a\nacme.b");
    }

    #[test]
    fn a_syntax_error_leaves_its_section_alone() {
        let broken =
            "func.func @f(%a: i8) -> i8 {\n    acme.a\n    =%b = acme.b %a : i8\n  return %b : i8\n}\n// -----\n";
        assert_eq!(formatted(&format!("{broken} acme.op ")), format!("{broken}acme.op"));
    }

    #[test]
    fn lines_behind_prefixes_stay() {
        let text = "[1] module { \n[1]       acme.op\n[1] }\n";
        assert_eq!(formatted(text), text);
    }

    #[test]
    fn other_errors_do_not_stop_it() {
        assert_eq!(formatted("module {\nacme.use %missing\n}"), "module {\n  acme.use %missing\n}");
    }

    #[test]
    fn a_missing_brace_leaves_its_section_alone() {
        let broken = "module {\n     func.func @f() {\n return\n}\n// -----\n";
        assert_eq!(formatted(&format!("{broken} acme.op")), format!("{broken}acme.op"));
    }

    #[test]
    fn lines_are_formatted_alone_or_it_is_said_why_not() {
        let text = "module {\nacme.a\nacme.b\n}\n// -----\n =";
        let lines = |needle: &str| {
            let span = Span::new(0, needle.len() as u32).plus(text.find(needle).unwrap() as u32);
            format_lines(&ir_analyzer_mlir::parse(text), span).map(|edits| TextEdit::apply_all(text, &edits))
        };
        assert_eq!(lines("acme.b"), Ok(text.replace("acme.b", "  acme.b")));
        assert!(lines(" =").unwrap_err().starts_with("A syntax error on line 6"));
    }
}
