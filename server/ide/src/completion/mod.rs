//! What can be typed at the cursor. The sigil of the unfinished word picks the kind of name, and the operation's format the rest.

// A half-typed line has no parts, so only its tokens tell what is due.
#![allow(clippy::disallowed_methods)]

mod expected;
mod fixed_grammar;
mod names;
mod operations;
mod signature_help;
mod statement;
mod template;
mod values;
mod words;

use ir_analyzer_dialects::format::Step;
use ir_analyzer_dialects::{AttributeSyntax, OpDef};
use ir_analyzer_ir::Document;
use ir_analyzer_syntax::{Span, TokenKind};
use rustc_hash::FxHashSet;

pub use signature_help::{SignatureHelp, signature_help};
use statement::Statement;
use template::Template;

use crate::text::has_letters;

const MAX_ITEMS: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct List {
    /// What an item replaces.
    pub span: Span,
    /// The best first.
    pub items: Vec<Completion>,
    /// Whether typing on may bring up items that are not here.
    pub is_incomplete: bool,
    /// The placeholder of a snippet that the items replace. A client must not filter them by it.
    pub placeholder: Option<String>,
    typed: String,
    labels: FxHashSet<String>,
}

#[derive(Clone, Debug)]
pub struct Completion {
    /// Also the plain text to insert.
    pub label: String,
    pub kind: CompletionKind,
    pub detail: Option<String>,
    pub documentation: Option<String>,
    pub snippet: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Dialect,
    Operation,
    Value,
    Block,
    Symbol,
    Type,
    Alias,
    Attribute,
    Case,
    Keyword,
}

pub fn complete(document: &Document, offset: u32) -> List {
    if let Some(grammar) = document.language().grammar() {
        return grammar.due(document, offset).map(|due| fixed_grammar::complete(document, due)).unwrap_or_default();
    }
    let Some(mut statement) = Statement::at(document, offset) else { return List::default() };
    let list = complete_word(&statement);
    let (word, def) = (statement.typed().to_owned(), statement.definition());
    let template = def.and_then(|def| Template::of(&def, None));
    if list.labels.contains(&word)
        || word.is_empty()
        || !template.is_some_and(|template| template.has_placeholder(&word))
    {
        return list;
    }
    statement.forget_letters();
    List { span: list.span, placeholder: Some(word), ..complete_word(&statement) }
}

fn complete_word(statement: &Statement) -> List {
    let mut list = List { span: statement.word, typed: statement.typed().to_owned(), ..List::default() };
    let sigil = statement.typed().chars().next().filter(|first| "%^@#!".contains(*first));
    let Some(name_index) = statement.name_index() else { return list };
    if name_index == statement.tokens.len() || statement.is_at_quoted_name() {
        // A name with a sigil is being defined here.
        if sigil.is_none() {
            operations::complete(&mut list, statement);
        }
        return list;
    }
    let def = statement.definition();
    let def = def.as_deref();
    let steps = def.map(|def| expected::expected_steps(statement, def)).unwrap_or_default();
    match sigil {
        Some('%' | '@') if is_new_name(statement, def, &steps) => {}
        Some('%') => values::complete(&mut list, statement, def, &steps),
        Some('^') => names::blocks(&mut list, statement),
        Some('@') => names::symbols(&mut list, statement),
        Some(sigil) => {
            names::aliases(&mut list, statement, sigil);
            if sigil == '!' {
                words::used_types(&mut list, statement);
            }
        }
        None => words::complete(&mut list, statement, def, &steps),
    }
    if statement.typed().is_empty() && steps.iter().any(|(_, step)| matches!(step, Step::Operands(..))) {
        values::complete(&mut list, statement, def, &steps);
    }
    list
}

fn is_new_name(statement: &Statement, def: Option<&OpDef>, steps: &[(usize, &Step)]) -> bool {
    let defines = |step: &Step| match step {
        Step::Attribute(index) => def.is_some_and(|def| {
            let attribute = &def.attributes[usize::from(*index)];
            attribute.syntax == AttributeSyntax::SymbolName && attribute.name == "sym_name"
        }),
        _ => matches!(step, Step::Bind(_) | Step::FunctionSignature | Step::PortSignature),
    };
    let uses = |step: &Step| matches!(step, Step::Operands(..));
    statement.tokens[0].kind == TokenKind::BlockName
        || steps.iter().any(|(_, step)| defines(step)) && !steps.iter().any(|(_, step)| uses(step))
}

impl List {
    /// Gives the new item, unless it does not match what was typed, is there already, or is one too many.
    fn add(
        &mut self,
        kind: CompletionKind,
        label: &str,
        detail: impl FnOnce() -> Option<String>,
    ) -> Option<&mut Completion> {
        if !has_letters(label, &self.typed) || self.labels.contains(label) {
            return None;
        }
        if self.items.len() >= MAX_ITEMS && label != self.typed {
            self.is_incomplete = true;
            return None;
        }
        self.labels.insert(label.to_owned());
        let (label, detail) = (label.to_owned(), detail());
        self.items.push(Completion { label, kind, detail, documentation: None, snippet: None });
        self.items.last_mut()
    }
}

#[cfg(test)]
mod llvm_tests;
#[cfg(test)]
mod tests;
