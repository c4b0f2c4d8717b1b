//! Makes a module of functions that a log shows without theirs.
//!
//! Invariant: nothing is taken from another dump by its number. `#3`, `!12`, `@0` and `%0 = type` mean something else in each.

mod commands;
mod declarations;
mod headers;
mod inferred_types;
mod loops;
mod module;
mod numbers;
mod pass_table;
mod words;

use ir_analyzer_ir::log::Pass;
use ir_analyzer_ir::standalone::{Copied, Detaching, Dumped, Notes, Standalone};
use ir_analyzer_ir::{BodyRef, Document, Use};
use ir_analyzer_syntax::{Span, Type};

use crate::Llvm;

impl Standalone for Llvm {
    fn detached(&self, subject: Detaching, notes: &mut Notes) -> Result<Copied, String> {
        let (section, op) = subject.symbol;
        let text = match function_body(subject.symbol) {
            Some(body) if body.is_excerpt() => numbers::removed(&loops::wrapped(subject, body, notes)?, notes),
            _ if module::is_whole(section) => module::with_metadata(section, op)?,
            _ => numbers::removed(&headers::with_attributes_restated(subject, notes), notes),
        };
        Ok(Copied::Rewritten(headers::made_visible(text, notes)))
    }

    fn declaration(&self, symbol: Dumped, _: Option<Dumped>, is_of_same_dump: bool) -> Option<Copied> {
        declarations::of_symbol(symbol, is_of_same_dump).map(Copied::Rewritten)
    }

    fn inferred_declaration(&self, draft: &Document, uses: &[Span]) -> Option<String> {
        declarations::inferred(draft, uses)
    }

    fn completed(&self, draft: &Document, own: &Document, modules: &[&Document], notes: &mut Notes) -> String {
        module::completed(draft, own, modules, notes)
    }

    fn command(&self, pass: &Pass, _: &[&str], _: &str, notes: &mut Notes) -> Option<Vec<String>> {
        commands::running(pass, notes)
    }
}

fn function_body<'a>((section, function): Dumped<'a>) -> Option<BodyRef<'a>> {
    section.nested_body(section.region_at(function, 0)?)
}

/// The type that the text gives a value where it is used.
fn type_at_use(body: BodyRef, operand: Use) -> Type {
    if let Some(phi) = body.phi_fed_by(operand) {
        return body[phi].ty;
    }
    let user = body.user(operand);
    let place = body.operands(user).index_of(operand);
    place.and_then(|place| body.signature(user).operand_types.get(place).copied()).unwrap_or(Type::UNKNOWN)
}
