//! Links the rows of a module, or of one function, by LLVM's rules for names.

mod function;
mod module;
mod names;
mod outline;
mod phis;
mod references;

use ir_analyzer_ir::Code;
use ir_analyzer_ir::seam::{BodyBuilder, Finding, LinkInput, Place};
use ir_analyzer_syntax::{Name, spell_llvm_name};

pub(crate) use references::check_references;

pub(crate) fn link(input: LinkInput) -> BodyBuilder {
    match input.job.setting.owner {
        Some(header) => function::link(input, header),
        None => module::link(input),
    }
}

fn spelled(input: &LinkInput, sigil: &str, name: Name) -> String {
    spell_llvm_name(sigil, input.context.interner.text(name))
}

/// `name` is as the text spells it.
fn redefinition(name: &str, again: Place, first: Place) -> Finding {
    Finding::new(Code::Redefinition, again, format!("`{name}` is already defined"))
        .with_note(first, "first defined here")
}
