//! Errors from the IR, and hints from dataflow. A kind of hint is one file and one row of [`HINTS`].
//!
//! Finding a hint only notes its [`Anchor`]. Its message is written if it gets shown.

mod cache;
mod constant_branch;
mod dead_store;
mod dead_value;
mod duplicate_constant;
mod expected;
mod filecheck;
mod foldable;
mod inherited_assumption;
mod memory_mistakes;
mod redundant;
mod steady;
mod undefined_behavior;
mod unreachable;
mod unused_function;

use ir_analyzer_analysis::{BodyFacts, Dataflow};
use ir_analyzer_ir::{Block, BodyRef, Code, Document, Operation, Value};
use ir_analyzer_syntax::{Namespace, Span};

use ir_analyzer_ir::lines::character_start;

pub use cache::HintCache;
pub use steady::SteadyHints;

const HINTS: &[&Hint] = &[
    &dead_value::HINT,
    &dead_store::HINT,
    &unreachable::HINT,
    &unused_function::HINT,
    &foldable::HINT,
    &constant_branch::HINT,
    &duplicate_constant::HINT,
    &redundant::HINT,
    &undefined_behavior::HINT,
    &inherited_assumption::HINT,
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: &'static str,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// Whether editors should fade the text.
    pub is_unnecessary: bool,
    /// Another place that explains it.
    pub related: Option<(Span, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Information,
    Hint,
}

struct Hint {
    code: &'static str,
    is_unnecessary: bool,
    find: fn(Scope, &mut dyn FnMut(Anchor)),
    message: fn(Scope, Anchor) -> String,
}

/// A hint may depend only on its body, that body's facts and its surroundings: the cache compares nothing else.
#[derive(Clone, Copy)]
struct Scope<'a> {
    body: BodyRef<'a>,
    dataflow: &'a Dataflow,
    facts: &'a BodyFacts,
    surroundings: &'a Surroundings,
}

/// What other bodies decide about a body, beyond its facts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Surroundings {
    unused_functions: Vec<Operation>,
    /// The functions that inherit assumptions.
    inheriting_functions: Vec<Operation>,
    /// Whether liveness here rests on a caller or callee that uses an undefined value.
    rests_on_undefined_use: bool,
}

/// The text that a hint marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Anchor {
    Operation(Operation),
    /// The header of the operation that gives this result.
    Computation(Value),
    /// An operation without its regions.
    Header(Operation),
    /// The header of an operation that misuses memory.
    Mistake(Operation),
    /// An operation, and the earlier one that it repeats.
    Repetition(Operation, Operation),
    SymbolName(Operation),
    /// Its name, or its statement if it is a `phi`.
    Value(Value),
    Block(Block),
}

/// Errors, warnings and the hints that need no dataflow, in the order of the text.
pub fn errors(document: &Document) -> Vec<Diagnostic> {
    nearest_errors(document, 0, usize::MAX, &[]).0
}

/// The `limit` of [`errors`] that start nearest to `focus`, and how many there are in all. Codes that are `left_out` do not count.
pub fn nearest_errors(document: &Document, focus: u32, limit: usize, left_out: &[&str]) -> (Vec<Diagnostic>, usize) {
    let (found, mut total) = document.nearest_diagnostics(focus, limit, |code| !left_out.contains(&code.name()));
    let mut errors: Vec<Diagnostic> = found.into_iter().map(Diagnostic::of_finding).collect();
    expected::excuse_announced(document, &mut errors);
    if !left_out.contains(&filecheck::CODE) {
        let mistyped = filecheck::mistyped_directives(document);
        total += mistyped.len();
        errors.extend(mistyped);
    }
    if errors.len() > limit {
        errors.sort_by_key(|error| error.span.start.abs_diff(focus));
        errors.truncate(limit);
    }
    errors.sort_by_key(|error| error.span.start);
    (errors, total)
}

/// Whether a lit test expects `error`.
pub(crate) fn is_announced(document: &Document, error: ir_analyzer_ir::Diagnostic) -> bool {
    let mut error = Diagnostic::of_finding(error);
    expected::excuse_announced(document, [&mut error]);
    error.code == expected::CODE
}

/// Errors and every hint, in the order of the text.
pub fn all(dataflow: &Dataflow) -> Vec<Diagnostic> {
    let mut all = errors(dataflow.document());
    all.extend(HintCache::default().nearest(dataflow, 0, usize::MAX).0);
    all.sort_by_key(|diagnostic| diagnostic.span.start);
    all
}

/// Whether the first lines have a lit `RUN:` line.
pub fn is_lit_test(document: &Document) -> bool {
    const HEAD_BYTES: u32 = 4096;
    let head = document.slice(Span::new(0, character_start(document, HEAD_BYTES)));
    head.contains("RUN:")
        && document.spelling().comments(&head).iter().any(|comment| head[comment.range()].contains("RUN:"))
}

/// Every code that a diagnostic can have.
pub fn codes() -> impl Iterator<Item = &'static str> {
    Code::ALL
        .into_iter()
        .map(Code::name)
        .chain([expected::CODE, filecheck::CODE])
        .chain(HINTS.iter().map(|hint| hint.code))
}

impl Diagnostic {
    fn of_finding(found: ir_analyzer_ir::Diagnostic) -> Diagnostic {
        Diagnostic {
            code: found.code.name(),
            severity: match found.code {
                Code::OtherVersion => Severity::Information,
                code if code.is_error() => Severity::Error,
                _ => Severity::Warning,
            },
            span: found.span,
            message: found.message,
            is_unnecessary: false,
            related: found.related,
        }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Information => "information",
            Severity::Hint => "hint",
        }
    }
}

impl Hint {
    fn at(&self, scope: Scope, anchor: Anchor) -> Diagnostic {
        Diagnostic {
            code: self.code,
            severity: if self.code == undefined_behavior::HINT.code { Severity::Information } else { Severity::Hint },
            span: anchor.span(scope.body),
            message: (self.message)(scope, anchor),
            is_unnecessary: self.is_unnecessary,
            related: if let Anchor::Mistake(op) = anchor { memory_mistakes::related(scope, op) } else { None },
        }
    }
}

impl Anchor {
    /// The local row in which its span starts. Unlike the span, this costs no search.
    fn row(self, body: BodyRef) -> u32 {
        let of_operation = |op: Operation| body.name_place(op);
        let place = match self {
            Anchor::Operation(op) | Anchor::Repetition(op, _) | Anchor::Header(op) | Anchor::Mistake(op) => {
                of_operation(op)
            }
            Anchor::Computation(value) => of_operation(body.defining_operation(value).expect("it is a result")),
            Anchor::SymbolName(op) => body.symbol_name(op).map_or(of_operation(op), |name| body.symbol_place(op, name)),
            Anchor::Value(value) => body.value_place(value),
            Anchor::Block(block) => match body.operations_within(block).get(0) {
                Some(first) if body[block].label.is_none() => of_operation(first),
                _ => body.label_place(block),
            },
        };
        place.row()
    }

    fn span(self, body: BodyRef) -> Span {
        match self {
            Anchor::Operation(op) | Anchor::Repetition(op, _) => body.operation_span(op),
            Anchor::Computation(value) => body.header_span(body.defining_operation(value).expect("it is a result")),
            Anchor::Header(op) | Anchor::Mistake(op) => body.header_span(op),
            Anchor::SymbolName(op) => body.symbol_name_span(op),
            Anchor::Value(value) => body.statement_span(value).unwrap_or_else(|| body.value_span(value)),
            Anchor::Block(block) => body.block_span(block),
        }
    }
}

fn first_result_name(body: BodyRef, op: Operation) -> String {
    short_name(body, body.results(op).next().expect("only an operation with a result is repeated"))
}

/// It is cut short, since any number of hints may repeat one name.
fn short_name(body: BodyRef, value: Value) -> String {
    const MAX_CHARACTERS: usize = 80;
    let name = body.document.spell_name(Namespace::Value, body.interner().text(body[value].name));
    crate::text::shortened(name.chars(), MAX_CHARACTERS + 1)
}

/// Holds the hints of one kind in `text` against `wanted`.
#[cfg(test)]
fn check(hint: &Hint, text: &str, wanted: expect_test::Expect) {
    let dataflow = crate::fixture::analyze(text);
    let line = |it: &Diagnostic| format!("{} | {}\n", crate::fixture::show(dataflow.document(), it.span), it.message);
    wanted.assert_eq(&all(&dataflow).iter().filter(|it| it.code == hint.code).map(line).collect::<String>());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_errors_are_the_nearest_of_all() {
        let function = |n| format!("func.func @f{n}() {{\n  acme.use %x\n  // CHEKC: a\n  cf.br ^gone\n}}\n");
        let text = format!("// RUN: FileCheck\n{}", String::from_iter((0..9).map(function)));
        let document = ir_analyzer_mlir::parse(&text);
        for (left_out, total) in [(&[][..], 27), (&["undefined-block", filecheck::CODE], 9)] {
            for focus in (0..text.len() as u32).step_by(7) {
                let mut wanted = errors(&document);
                wanted.retain(|error| !left_out.contains(&error.code));
                wanted.sort_by_key(|error| error.span.start.abs_diff(focus));
                let farthest = wanted[3].span.start.abs_diff(focus);
                let (found, count) = nearest_errors(&document, focus, 4, left_out);
                assert_eq!((found.len(), count), (4, total));
                assert!(found.iter().all(|it| wanted.contains(it) && it.span.start.abs_diff(focus) <= farthest));
                assert!(found.is_sorted_by(|a, b| a.span.start < b.span.start));
            }
        }
    }
}
