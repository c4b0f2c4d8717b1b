//! Logs of `--mlir-print-ir-after-all` and its kin: which pass each dump follows, and what became of each function.
//!
//! A dump holds a module or just one function, so a symbol's previous dump need not be the section above.

mod diff;
mod normal_form;
mod passes;

use ir_analyzer_ir::{Document, SectionKind};
use ir_analyzer_syntax::{Span, lex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{OutlineItem, OutlineKind, outline};
pub use normal_form::Change;
use normal_form::{Aliases, NormalForm};
pub use passes::outline_with_passes;

use crate::text::line_span;

pub struct Log<'a> {
    document: &'a Document,
    dumps: Vec<Dump>,
    /// The symbols of all sections, as the outline lists them. Empty if there is no dump.
    items: Vec<OutlineItem>,
    /// For each item.
    histories: Vec<History>,
}

struct Dump {
    span: Span,
    header: Span,
    /// Such as `After CSE (cse)`.
    title: String,
    items: std::ops::Range<usize>,
    /// Its first item is the whole of what was dumped, and its braces match.
    is_whole: bool,
}

/// The same symbol in the nearest dumps that hold it.
#[derive(Clone, Copy, Default)]
struct History {
    previous: Option<usize>,
    next: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Previous,
    Next,
}

/// One side of a diff.
pub struct Version {
    pub title: String,
    pub text: String,
}

pub struct FunctionDiff {
    pub name: String,
    pub before: Version,
    pub after: Version,
}

impl<'a> Log<'a> {
    pub fn of(document: &'a Document) -> Log<'a> {
        let sections = || document.sections().iter().filter(|section| section.kind == SectionKind::Dump);
        let items = if sections().next().is_some() { outline(document) } else { Vec::new() };
        let before = |offset: u32| items.partition_point(|item| item.span.start < offset);
        let dumps = sections().map(|section| {
            let body = document.body(section.body);
            let span = body.span();
            let (header, title) = read_header(document, span.start);
            let own = before(span.start)..before(span.end);
            let root = body.operations().get(0).map(|op| body.operation_span(op));
            let is_root = |item: &OutlineItem| root.is_some_and(|root| item.span.covers(root));
            let is_whole = !body.is_garbled() && items[own.clone()].first().is_some_and(is_root);
            Dump { span, header, title, items: own, is_whole }
        });
        let dumps: Vec<Dump> = dumps.collect();
        Log { document, histories: histories(&dumps, &items), dumps, items }
    }

    /// The names of the functions that an earlier dump holds too.
    pub fn comparable_functions(&self) -> impl Iterator<Item = Span> {
        let items = self.items.iter().zip(&self.histories);
        let comparable =
            items.filter(|(item, history)| item.kind == OutlineKind::Function && history.previous.is_some());
        comparable.map(|(item, _)| item.name_span)
    }

    /// How the function at `offset` differs from its previous dump.
    pub fn change_at(&self, offset: u32) -> Option<Change> {
        let [(_, before), (_, after)] = self.versions(self.function_at(offset)?)?;
        Some(before.fingerprint().change_to(after.fingerprint()))
    }

    /// Neither side has locations or aliases, and the earlier one takes the later one's names.
    pub fn diff_at(&self, offset: u32) -> Option<FunctionDiff> {
        let function = self.function_at(offset)?;
        let [(old_title, old), (new_title, new)] = self.versions(function)?;
        let (before, after) = diff::with_common_names(self.document, &old, &new);
        Some(FunctionDiff {
            name: self.items[function].name.clone(),
            before: Version { title: old_title.to_owned(), text: before },
            after: Version { title: new_title.to_owned(), text: after },
        })
    }

    /// The name of the same function in the nearest dump that holds it. Outside a function, the adjacent dump's header.
    pub fn step(&self, offset: u32, step: Step) -> Option<Span> {
        if let Some(function) = self.function_at(offset) {
            return Some(self.items[self.histories[function].towards(step)?].name_span);
        }
        let started = self.dumps.partition_point(|dump| dump.span.start <= offset);
        Some(self.dumps.get(if step == Step::Next { started } else { started.checked_sub(2)? })?.header)
    }

    fn function_at(&self, offset: u32) -> Option<usize> {
        let text = self.document.text();
        // A function's first line counts from its indentation on.
        let line = text.byte_to_line(offset as usize);
        let starts_by = |item: &OutlineItem| text.byte_to_line(item.span.start as usize) <= line;
        let last = self.items.partition_point(starts_by).checked_sub(1);
        let mut around = std::iter::successors(last, |&index| self.items[index].parent);
        around.find(|&index| self.items[index].kind == OutlineKind::Function && offset <= self.items[index].span.end)
    }

    /// The function in its previous dump and in this one, with their titles.
    fn versions(&self, function: usize) -> Option<[(&str, NormalForm); 2]> {
        Some([self.histories[function].previous?, function].map(|index| {
            let dump = &self.dumps[self.dumps.partition_point(|dump| dump.items.end <= index)];
            let aliases = Aliases::of(self.document, &Vec::from_iter(self.document.alias_definitions(dump.span)));
            (&dump.title[..], NormalForm::of(self.document, self.items[index].span, &[], &aliases))
        }))
    }
}

impl History {
    fn towards(self, step: Step) -> Option<usize> {
        if step == Step::Next { self.next } else { self.previous }
    }
}

/// The header's span, and its words without the frame and the `('func.func' operation)`.
fn read_header(document: &Document, start: u32) -> (Span, String) {
    let line = document.slice(Span::new(start, line_span(document, start).end));
    let header = lex(&line, 0).span;
    let words = line[header.range()].split_once("IR Dump ").map_or("", |(_, words)| words);
    let words = [" ('", "//-", "***"].iter().fold(words, |words, end| words.split(end).next().unwrap_or(words)).trim();
    (header.plus(start), if words.is_empty() { "Dump" } else { words }.to_owned())
}

/// Symbols are matched by name. Where a dump holds a name twice, the symbols around it must match too, so a dump of such a
/// function alone matches nothing.
fn histories(dumps: &[Dump], items: &[OutlineItem]) -> Vec<History> {
    let mut ambiguous = FxHashSet::default();
    for dump in dumps {
        let mut seen = FxHashSet::default();
        ambiguous.extend(items[dump.items.clone()].iter().map(|item| &item.name).filter(|&name| !seen.insert(name)));
    }
    let mut histories = vec![History::default(); items.len()];
    // An item's identity is the index of its first appearance.
    let (mut identities, mut latest) = (Vec::from_iter(0..items.len()), FxHashMap::default());
    for dump in dumps {
        let mut namesakes: FxHashMap<_, usize> = FxHashMap::default();
        for index in dump.items.clone() {
            let item = &items[index];
            let is_ambiguous = ambiguous.contains(&item.name);
            if is_ambiguous && item.parent.is_none() && item.kind == OutlineKind::Function {
                continue;
            }
            let path = (item.parent.filter(|_| is_ambiguous).map(|parent| identities[parent]), &item.name);
            let ordinal = *namesakes.entry(path).and_modify(|count| *count += 1).or_default();
            if let Some(previous) = latest.insert((path, ordinal), index) {
                (histories[index].previous, histories[previous].next) = (Some(previous), Some(index));
                identities[index] = identities[previous];
            }
        }
    }
    histories
}

#[cfg(test)]
mod tests;
