//! Turns a backward slice into a module of its own, whose entry is `@slice`, a function of the source's own kind.
//!
//! Invariant: operations are copied as they are written, so any dialect works. The result is parsed and verified again, and is
//! refused if that finds an error.

mod entry;
mod names;
mod preamble;
mod symbols;
mod writer;

use std::fmt;

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::slice::{Root, is_definition, is_instruction, opener, root_at, standalone};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::extraction::FunctionKind;
use ir_analyzer_ir::structure::owners;
use ir_analyzer_ir::{BodyRef, Document, Operation};
use ir_analyzer_syntax::Span;

pub use self::preamble::needed_aliases;
use self::symbols::Symbols;
use self::writer::Writer;
pub use self::writer::unindented;

const ENTRY: &str = "slice";
const MODULE: &str = "builtin.module";

/// Why a slice cannot stand alone.
#[derive(Debug)]
pub struct Refusal(String);

/// The module for the value, or else the operation, at `offset`.
pub fn extract_slice(dataflow: &Dataflow, offset: u32) -> Result<String, Refusal> {
    let document = dataflow.document();
    let root = root_at(document, offset).ok_or_else(|| Refusal("there is no value or operation here".into()))?;
    let body = document.body(root.body());
    let kind = kind_at(body, root);
    check_root(body, root, kind)?;
    if let Root::Operation(_, op) = root
        && is_definition(dataflow, body, op)
    {
        return Err(computes_nothing(body, op));
    }
    let keeps_kind = body.owner().is_some_and(|(outer, op)| outer.operation_name(op) == kind.operation);
    let slice = standalone(dataflow, root, keeps_kind, |op| can_move(body, op, kind) || body.successors(op).len() > 0);
    let kept = || body.operations().filter(|&op| slice.kept.contains(op));
    let holder = kind.holder.map_or(MODULE, |(outer, op)| outer.operation_name(op));
    let header = kind.source.filter(|_| entry::handles_exceptions(body, &slice));
    let symbols = Symbols::needed_by(body, kept(), header, holder)?;

    let mut writer = Writer::new(document);
    let wrappers = Vec::from_iter(module_with_attributes(body).into_iter().chain(kind.holder).filter_map(ends_of));
    for &(header, _) in &wrappers {
        writer.copy(header, &[]);
        writer.depth += 1;
    }
    symbols.write(&mut writer);
    entry::write(body, &slice, kind, &mut writer)?;
    for &(_, trailer) in wrappers.iter().rev() {
        writer.depth -= 1;
        writer.copy(trailer, &[]);
    }
    let text = preamble::complete(body, &writer.text).map_err(Refusal)?;
    match document.with_text(&text).diagnostics().iter().find(|found| found.code.is_error()) {
        Some(error) => {
            let culprit = text[error.span.range()].lines().next().unwrap_or_default();
            Err(Refusal(format!(
                "as a function of its own it would have an error at `{culprit:.80}`: {}",
                error.message
            )))
        }
        None => Ok(text),
    }
}

/// Whether there is something at `offset` to extract. [`extract_slice`] may still refuse.
pub fn can_extract_slice(document: &Document, offset: u32) -> bool {
    root_at(document, offset).is_some_and(|root| {
        let body = document.body(root.body());
        check_root(body, root, kind_at(body, root)).is_ok()
    })
}

fn kind_at(body: BodyRef<'_>, root: Root) -> FunctionKind<'_> {
    body.document.spelling().function_kind(body, root.region(&body))
}

fn check_root(body: BodyRef, root: Root, kind: FunctionKind) -> Result<(), Refusal> {
    // An operation that we cannot read may be just the store or the branch that matters.
    if body.has_errors() {
        return Err(Refusal("the code around it has errors".into()));
    }
    if body.document.spelling().conventions().phis {
        check_return(body, root)?;
    }
    match root {
        Root::Operation(_, op) if body.signature(op).has(Traits::SYMBOL | Traits::SYMBOL_TABLE) => {
            Err(computes_nothing(body, op))
        }
        Root::Operation(_, op) if !body.signature(op).has(Traits::TERMINATOR) && !can_move(body, op, kind) => {
            Err(Refusal(format!("`{}` cannot stand in a `{}`", body.operation_name(op), kind.operation)))
        }
        _ => Ok(()),
    }
}

/// A function returns its result in the block that defines it, which no branch may have ended by then.
fn check_return(body: BodyRef, root: Root) -> Result<(), Refusal> {
    let (block, own) = match root {
        Root::Value(_, value) => (body.defining_block(value), body.defining_operation(value)),
        Root::Operation(_, op) if !is_instruction(body, op) => {
            return Err(Refusal("a debug record computes no value".into()));
        }
        Root::Operation(_, op) => (body[op].block, Some(op)),
    };
    let own = own.filter(|&op| !body.results(op).is_empty() && body.document.spelling().unbranched(body, op).is_none());
    match opener(body, block).into_iter().chain(own).find(|&op| body.successors(op).len() > 0) {
        Some(op) => Err(Refusal(format!("nothing can be returned at a `{}`", body.operation_name(op)))),
        None => Ok(()),
    }
}

fn computes_nothing(body: BodyRef, op: Operation) -> Refusal {
    Refusal(format!("`{}` computes no value: pick one inside it", body.operation_name(op)))
}

fn can_move(body: BodyRef, op: Operation, kind: FunctionKind) -> bool {
    fits_in(body, op, kind.operation) && !body.signature(op).has(Traits::NEEDS_PARENT)
}

fn fits_in(body: BodyRef, op: Operation, parent: &str) -> bool {
    let parents = body.signature(op).def.as_ref().map_or(&[][..], |def| &def.parents);
    parents.is_empty() || parents.iter().any(|allowed| allowed == parent)
}

/// The nearest module, if that has attributes. A data layout or a target may matter.
fn module_with_attributes(body: BodyRef<'_>) -> Option<(BodyRef<'_>, Operation)> {
    let (outer, op) = owners(body).find(|&(outer, op)| outer.operation_name(op) == MODULE)?;
    let has_attributes = outer.signature(op).attributes.iter().any(|&(key, value)| {
        !outer.interner().text(key).starts_with("sym_") && !outer.interner().attr_contents(value).symbol
    });
    has_attributes.then_some((outer, op))
}

/// The text before and after an operation's region.
pub fn ends_of((body, op): (BodyRef, Operation)) -> Option<(Span, Span)> {
    let closer = body.region_span(body.regions_of(op).next()?).end - 1;
    Some((body.header_span(op), Span::new(closer, body.operation_span(op).end)))
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the slice cannot be extracted: {}", self.0)
    }
}

impl std::error::Error for Refusal {}

#[cfg(test)]
mod llvm_tests;
#[cfg(test)]
mod tests;
