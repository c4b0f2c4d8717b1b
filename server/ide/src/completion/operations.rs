//! Dialects and operations: those of the registry, and those that the file already uses.

use std::collections::BTreeSet;

use ir_analyzer_dialects::{Arity, OpDef, Traits};
use ir_analyzer_syntax::quote;
use rustc_hash::FxHashSet;

use super::statement::Statement;
use super::template::{Template, escape};
use super::{CompletionKind, List};

pub fn complete(list: &mut List, statement: &Statement) {
    let (registry, typed) = (statement.body.document.registry(), statement.typed());
    if let Some((dialect, _)) = typed.split_once('.') {
        let mut names: BTreeSet<&str> = registry.operation_names(dialect).into_iter().collect();
        if !registry.is_complete(dialect) {
            names.extend(used_names(statement).filter(|name| name.split('.').next() == Some(dialect)));
        }
        return names.into_iter().for_each(|name| add(list, statement, name, name));
    }
    if !statement.is_at_quoted_name() {
        let dialect = statement.default_dialect();
        for name in registry.operation_names(dialect) {
            // A name that still has a dot would be looked up in another dialect.
            if let Some((_, short)) = name.split_once('.').filter(|(_, short)| !short.contains('.')) {
                add(list, statement, short, name);
            }
        }
    }
    let used = used_names(statement).filter_map(|name| Some(name.split_once('.')?.0));
    for dialect in used.chain(registry.dialect_names()).collect::<BTreeSet<_>>() {
        list.add(CompletionKind::Dialect, dialect, || Some("dialect".to_owned()));
    }
    // A dot asks for another list.
    list.is_incomplete = true;
}

fn add(list: &mut List, statement: &Statement, label: &str, name: &str) {
    let document = statement.body.document;
    let def = document.registry().operation(name);
    if def.as_ref().is_some_and(|def| def.traits.contains(Traits::LLVM_TEXT_ONLY)) {
        return;
    }
    let Some((item, def)) = list.add(CompletionKind::Operation, label, || None).zip(def) else { return };
    item.documentation = def.documentation.as_ref().map(|it| it.summary.clone()).filter(|it| !it.is_empty());
    let (label, template) = match Template::of(&def, None) {
        _ if statement.is_at_quoted_name() => return,
        Some(template) => (label.to_owned(), template),
        None if def.is_generic_only && def.successors.is_empty() => (quote(name), Template::generic(&def)),
        None => return,
    };
    item.detail = Some(format!("{label}{}", template.text));
    let next = document.text().bytes_at(statement.word.end as usize).find(|byte| !matches!(byte, b' ' | b'\t'));
    if matches!(next, None | Some(b'\n' | b'\r')) && !template.holes.is_empty() && !is_whole_by_name(&def) {
        let is_function = def.traits.contains(Traits::FUNCTION);
        let terminator = is_function.then(|| document.registry().terminator_name(&def)).flatten();
        item.snippet = Some(escape(&label) + &template.snippet(terminator.as_deref()));
    }
}

/// A bare `return` is a whole statement, and Enter after it must only start a new line.
fn is_whole_by_name(def: &OpDef) -> bool {
    let may_lack_operands = def.operands.iter().all(|group| group.arity != Arity::One);
    def.traits.contains(Traits::TERMINATOR) && may_lack_operands && def.successors.is_empty() && def.regions.is_empty()
}

/// Each once, and without the one that is being typed.
fn used_names<'a>(statement: &Statement<'a>) -> impl Iterator<Item = &'a str> {
    let document = statement.body.document;
    let own = statement
        .body
        .operation_at(statement.word.start)
        .filter(|&op| statement.body.name_span(op).touches(statement.word.start));
    let mut names = FxHashSet::default();
    for body in document.bodies() {
        let others = body.operations().filter(|&op| body.id != statement.body.id || Some(op) != own);
        names.extend(others.map(|op| body.signature(op).name));
    }
    names.into_iter().map(|name| document.interner().text(name))
}
