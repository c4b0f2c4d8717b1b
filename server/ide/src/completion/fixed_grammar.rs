//! Completion and signature help in a language with a fixed grammar, which says itself what is due at the cursor.

use ir_analyzer_dialects::FunctionType;
use ir_analyzer_ir::grammar::{Due, Instruction, Wanted, WordKind};
use ir_analyzer_ir::{BodyRef, Document, Region};
use ir_analyzer_syntax::{AliasTarget, Namespace, Type};

use super::signature_help::{SignatureHelp, in_parentheses};
use super::values::Scope;
use super::{CompletionKind, List, names, values};

pub fn complete(document: &Document, due: Due) -> List {
    let mut list = List { span: due.word, typed: document.slice(due.word).into_owned(), ..List::default() };
    let body = document.body_at(due.start);
    let section = document.body(body.section().body);
    let callee = due.call.as_ref().and_then(|(name, index)| Some((function_named(body, name)?, *index)));
    let parameter = callee.and_then(|(function, index)| function.inputs.get(index).copied());
    for wanted in due.wanted {
        match wanted {
            Wanted::Values { ty, is_incoming } => {
                let misfit = |own: Type| u8::from(ty.as_ref().is_some_and(|ty| *ty != body.interner().print_type(own)));
                values::add(
                    &mut list,
                    body,
                    if is_incoming { Scope::Body } else { Scope::Dominating },
                    due.start,
                    misfit,
                );
            }
            Wanted::Blocks { is_incoming } => blocks(&mut list, body, due.start, is_incoming),
            Wanted::Symbols => names::symbols_of(&mut list, due.start, section, Region::ROOT),
            Wanted::NamedTypes => aliases(&mut list, section, Namespace::TypeAlias),
            Wanted::AttributeGroups => aliases(&mut list, section, Namespace::AttributeAlias),
            Wanted::Instructions(instructions) => {
                for Instruction { name, form, summary, .. } in instructions {
                    if let Some(item) = list.add(CompletionKind::Operation, name, || Some(format!("{name} {form}"))) {
                        item.documentation = Some(summary.to_owned());
                    }
                }
            }
            Wanted::Words(kind, words) => {
                let first = parameter.filter(|_| kind == WordKind::Type).map(|ty| body.interner().print_type(ty));
                let kind = match kind {
                    WordKind::Type => CompletionKind::Type,
                    WordKind::Attribute => CompletionKind::Attribute,
                    WordKind::Intrinsic => CompletionKind::Symbol,
                    WordKind::Keyword => CompletionKind::Keyword,
                };
                first.iter().chain(&words).for_each(|word| _ = list.add(kind, word, || None));
            }
        }
    }
    // A sigil asks for another list.
    list.is_incomplete |= list.typed.is_empty();
    list
}

/// Nothing may branch to an entry block, though control may come from it.
fn blocks(list: &mut List, body: BodyRef, start: u32, is_incoming: bool) {
    let Some(home) = body.block_at(start) else { return };
    for (place, &block) in body.blocks_of(body[home].region).iter().enumerate() {
        let leads_here = || body.last_operation(block).is_some_and(|op| body.successors(op).any(|to| to == Some(home)));
        let fits = if is_incoming { leads_here() } else { place > 0 && body[block].label.is_some() };
        if let Some(name) = body.block_name(block).filter(|_| fits) {
            list.add(CompletionKind::Block, &name, || None);
        }
    }
}

fn aliases(list: &mut List, section: BodyRef, namespace: Namespace) {
    const MAX_DETAIL_BYTES: usize = 200;
    let document = section.document;
    for alias in document.alias_definitions(section.span()).filter(|it| it.mention.kind.namespace() == namespace) {
        let kind =
            if matches!(alias.target, AliasTarget::Type(_)) { CompletionKind::Type } else { CompletionKind::Alias };
        list.add(kind, &document.slice(alias.mention.span), || {
            let rest = document.text().byte_slice(alias.mention.span.end as usize..alias.span.end as usize);
            Some(ir_analyzer_ir::lines::head(rest, MAX_DETAIL_BYTES).trim_start_matches([' ', '=']).to_owned())
        });
    }
}

pub fn signature_help(document: &Document, due: Due) -> Option<SignatureHelp> {
    let body = document.body_at(due.start);
    if let Some((name, index)) = &due.call
        && let Some(function) = function_named(body, name)
    {
        return Some(of_call(body, name, function, *index));
    }
    let (Instruction { name, form, .. }, index) = due.instruction.filter(|(it, _)| !it.form.is_empty())?;
    let mut help = SignatureHelp { label: format!("{name} {form}"), ..SignatureHelp::default() };
    let (mut start, mut depth) = (name.len() + 1, 0);
    for (at, letter) in help.label.char_indices().chain([(help.label.len(), ',')]) {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        if letter == ',' && depth == 0 {
            help.parameters.push((start..at, None));
            start = at + ", ".len();
        }
    }
    let last = help.parameters.len() - 1;
    help.active = if form.ends_with("...") { Some(index.min(last)) } else { (index <= last).then_some(index) };
    Some(help)
}

fn of_call(body: BodyRef, name: &str, function: &FunctionType, index: usize) -> SignatureHelp {
    let interner = body.interner();
    let result = function.results.first().map_or("void".to_owned(), |&ty| interner.brief_type(ty));
    let inputs = function.inputs.iter().map(|&ty| interner.brief_type(ty));
    let inputs = inputs.chain(function.variadic.then(|| "...".to_owned())).map(|input| (input, None));
    let help = in_parentheses(&format!("{result} {}", body.document.spell_name(Namespace::Symbol, name)), inputs);
    let index = if function.variadic { index.min(function.inputs.len()) } else { index };
    SignatureHelp { active: (index < help.parameters.len()).then_some(index), ..help }
}

fn function_named<'a>(body: BodyRef<'a>, name: &str) -> Option<&'a FunctionType> {
    let symbol = body.symbol_of_section(body.interner().name(name))?;
    body.document.body(symbol.body).signature(symbol.op).function.as_deref()
}
