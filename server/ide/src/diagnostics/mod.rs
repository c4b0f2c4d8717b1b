//! Errors from the IR.

use ir_analyzer_ir::{Code, Document};
use ir_analyzer_syntax::Span;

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

/// Errors and warnings, in the order of the text. They need no dataflow.
pub fn errors(document: &Document) -> Vec<Diagnostic> {
    let convert = |found: ir_analyzer_ir::Diagnostic| Diagnostic {
        code: found.code.name(),
        severity: if found.code.is_error() { Severity::Error } else { Severity::Warning },
        span: found.span,
        message: found.message,
        is_unnecessary: false,
        related: found.related,
    };
    document.diagnostics().into_iter().map(convert).collect()
}

/// Every code that a diagnostic can have.
pub fn codes() -> impl Iterator<Item = &'static str> {
    Code::ALL.into_iter().map(Code::name)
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
