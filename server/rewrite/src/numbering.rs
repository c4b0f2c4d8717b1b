//! Names and numbers the values and blocks of a function, in a language with [`Conventions::rising_numbers`].
//!
//! Invariant: after the edits the numbers rise, and every mention means the definition that it meant before. A hidden number
//! stays hidden as long as it is one more than the number before it. A name that is undefined stays undefined.
//!
//! [`Conventions::rising_numbers`]: ir_analyzer_ir::spelling::Conventions::rising_numbers

mod mentions;
mod namesakes;
mod slides;
#[cfg(test)]
mod tests;

use ir_analyzer_dialects::Form;
pub use ir_analyzer_ir::spelling::Local;
use ir_analyzer_ir::{BodyRef, Code};
use ir_analyzer_syntax::{Namespace, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use self::mentions::Mention;
use crate::edit::{TextEdit, normalized};

/// Whether [`renumber`] changes anything, and can be trusted to.
pub fn needs_renumbering(body: BodyRef) -> bool {
    let may_take_number = |op| body.results(op).is_empty() && body.signature(op).form == Form::Broken;
    let has_broken_header = body.owner().is_some_and(|(outer, op)| outer.signature(op).form == Form::Broken);
    if body.is_garbled() || has_broken_header || body.operations().any(may_take_number) {
        return false;
    }
    if body.diagnostic_spans().any(|(code, _)| matches!(code, Code::UndefinedValue | Code::UndefinedBlock)) {
        return !renumber(body).is_empty();
    }
    !(0..).zip(numbered(body)).all(|(due, (_, number))| due == number)
}

/// Numbers the values and blocks that have no name from 0 up, in the order of the text.
pub fn renumber(body: BodyRef) -> Vec<TextEdit> {
    let mut mentions = mentions::find(body);
    slides::follow(body, &mut mentions);
    let undefined = undefined_numbers(&mentions);
    let free = (0u32..).filter(|number| !undefined.contains(number));
    let names = numbered(body).zip(free).map(|((local, _), number)| (local, number.to_string())).collect();
    write(body, &mentions, &names)
}

/// Gives each of `names` that bare name, at its definition and wherever it is mentioned. A hidden one gets it written out.
///
/// The caller has checked that the names are free. All other numbers stay, unless a new one forces those after it up. A new
/// number that would not rise is raised too.
pub fn rename(body: BodyRef, names: impl IntoIterator<Item = (Local, String)>) -> Vec<TextEdit> {
    let (mut names, mentions) = (FxHashMap::from_iter(names), mentions::find(body));
    let (undefined, mut next) = (undefined_numbers(&mentions), 0);
    for local in locals(body) {
        let name = names.get(&local).map_or(bare_name(body, local), String::as_str);
        let Some(wanted) = number_in(name) else { continue };
        let number = (wanted.max(next)..u32::MAX).find(|number| !undefined.contains(number)).unwrap_or(wanted);
        if number != wanted {
            names.insert(local, number.to_string());
        }
        next = number.saturating_add(1);
    }
    write(body, &mentions, &names)
}

/// Writes out the hidden numbers that would slide into a gap, once only the definitions that `stay` are left.
pub(crate) fn pin_hidden(body: BodyRef, stays: impl Fn(Local) -> bool) -> Vec<TextEdit> {
    let (mut next, mut edits) = (0, Vec::new());
    for (local, number) in numbered(body).filter(|&(local, _)| stays(local)) {
        let is_hidden = definition_span(body, local).is_none();
        if is_hidden && number != next && !may_be_mentioned(body, local) {
            next += 1;
            continue;
        }
        edits.extend((is_hidden && number != next).then(|| name_hidden(body, local, &number.to_string())).flatten());
        next = number.saturating_add(1);
    }
    edits
}

/// The values and blocks that have a name or a number, in the order in which they are numbered.
pub fn locals(body: BodyRef<'_>) -> impl Iterator<Item = Local> {
    body.blocks().enumerate().flat_map(move |(place, block)| {
        // A function's arguments stand before its first label, and a `phi` after its own.
        let [before, after] = [place > 0, place == 0].map(|is_here| is_here.then_some(Local::Block(block)));
        let statements = body.body.operations_within(block).filter(move |&op| !body[op].is_implied);
        let results = statements.flat_map(move |op| body.results(op)).map(Local::Value);
        before.into_iter().chain(body.arguments(block).map(Local::Value)).chain(after).chain(results)
    })
}

fn numbered(body: BodyRef<'_>) -> impl Iterator<Item = (Local, u32)> {
    locals(body).filter_map(move |local| Some((local, number_in(bare_name(body, local))?)))
}

/// `names` has the bare names that change, or that may.
fn write(body: BodyRef, mentions: &[Mention], names: &FxHashMap<Local, String>) -> Vec<TextEdit> {
    let (document, mut next, mut edits) = (body.document, 0, Vec::new());
    let name_of = |local| names.get(&local).map_or(bare_name(body, local), String::as_str);
    for local in locals(body) {
        let (name, number) = (name_of(local), number_in(name_of(local)));
        match definition_span(body, local) {
            None if number == Some(next) || name.is_empty() => {}
            None => edits.extend(name_hidden(body, local, name)),
            Some(_) if name == bare_name(body, local) => {}
            Some(span) => edits.push(TextEdit::replace(span, spelled_definition(body, local, name))),
        }
        next = number.map_or(next, |number| number.saturating_add(1));
    }
    for mention in mentions {
        let Some(name) = mention.local.map(name_of).filter(|&name| name != mention.name) else { continue };
        let text = if mention.is_bare { name.to_owned() } else { document.spell_name(mention.namespace, name) };
        edits.push(TextEdit::replace(mention.span, text));
    }
    normalized(edits)
}

/// A label has no sigil.
fn spelled_definition(body: BodyRef, local: Local, bare: &str) -> String {
    match local {
        Local::Value(_) => body.document.spell_name(Namespace::Value, bare),
        Local::Block(_) => body.document.spell_name(Namespace::Block, bare).split_off(1),
    }
}

fn name_hidden(body: BodyRef, local: Local, bare: &str) -> Option<TextEdit> {
    let (offset, text) = body.document.spelling().name_hidden(body, local, bare)?;
    Some(TextEdit::replace(Span::empty_at(offset), text))
}

/// Any block with an edge may be named by a `phi` or a comment.
fn may_be_mentioned(body: BodyRef, local: Local) -> bool {
    match local {
        Local::Value(value) => !body.uses_of(value).is_empty(),
        Local::Block(_) => body.blocks().len() > 1,
    }
}

fn undefined_numbers(mentions: &[Mention]) -> FxHashSet<u32> {
    let undefined = mentions.iter().filter(|mention| mention.local.is_none() && !mention.is_comment);
    undefined.filter_map(|mention| number_in(mention.name)).collect()
}

/// `None` if its number is hidden.
fn definition_span(body: BodyRef, local: Local) -> Option<Span> {
    match local {
        Local::Value(value) => body[value].mention.map(|_| body.value_span(value)),
        Local::Block(block) => body.label_span(block),
    }
}

pub fn bare_name(body: BodyRef<'_>, local: Local) -> &str {
    let name = match local {
        Local::Value(value) => Some(body[value].name),
        Local::Block(block) => body[block].name(),
    };
    name.map_or("", |name| body.interner().text(name))
}

fn number_in(name: &str) -> Option<u32> {
    name.starts_with(|first: char| first.is_ascii_digit()).then(|| name.parse().ok())?
}
