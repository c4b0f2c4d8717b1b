//! A log that is open in an editor: which pass each dump follows, and what became of each function.
//!
//! It is made from the parsed document and follows its edits, where the index of `ir_analyzer_logs` reads a file on disk.

mod follow;
mod outline;

use std::iter::successors;

use cranelift_entity::EntityRef;
use ir_analyzer_ir::lines::line_content;
use ir_analyzer_ir::log::{Header, SymbolKind};
use ir_analyzer_ir::{BodyRef, Document, SectionKind};
use ir_analyzer_logs::lineage::{Frame, Lineage, Links, Shape, Step};
use ir_analyzer_logs::{Aliases, Change, Fingerprint, Names, NormalForm, with_common_names};
use ir_analyzer_syntax::Span;

use crate::{OutlineItem, OutlineKind};
pub use outline::OutlineRow;

/// A file's symbols, and its dumps if it has any.
pub struct Log {
    document: Document,
    dumps: Vec<Dump>,
    /// The symbols of all sections, as the outline lists them.
    items: Vec<OutlineItem>,
    lineage: Lineage,
    /// For each item of a dump, once the outline has needed it.
    fingerprints: Vec<Option<Fingerprint>>,
}

#[derive(PartialEq)]
struct Dump {
    span: Span,
    header_span: Span,
    header: Header,
    /// Such as `After CSE (cse)`.
    title: String,
    items: std::ops::Range<usize>,
    /// Its first item is the whole of what was dumped, and its braces match.
    is_whole: bool,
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

/// Whether the text records what a compiler printed: it has dumps, or a logger's prefixes.
pub fn is_log(document: &Document) -> bool {
    document.has_line_prefixes() || document.sections().iter().any(|section| section.kind == SectionKind::Dump)
}

impl Log {
    pub fn of(document: &Document) -> Log {
        let sections = document.sections().iter().filter(|section| section.kind == SectionKind::Dump);
        let items = crate::outline(document);
        let dumps = Vec::from_iter(sections.map(|section| Dump::read(document.body(section.body), &items)));
        let mut lineage = if dumps.is_empty() { Lineage::default() } else { trace(document, &dumps, &items) };
        lineage.links.resize(items.len(), Links::default());
        Log { document: document.clone(), lineage, dumps, fingerprints: vec![None; items.len()], items }
    }

    /// The outline, without the passes.
    pub fn symbols(&self) -> &[OutlineItem] {
        &self.items
    }

    /// Whether the symbol at that place is a function that an earlier dump holds too.
    pub fn is_comparable(&self, symbol: usize) -> bool {
        self.items[symbol].kind == OutlineKind::Function && self.lineage.links[symbol].compared.is_some()
    }

    /// How the function at `offset` differs from its previous dump.
    pub fn change_at(&self, offset: u32) -> Option<Change> {
        let [(_, before), (_, after)] = self.versions(self.function_at(offset)?)?;
        let format = self.document.language().log_format()?;
        Some(before.fingerprint(format).change_to(after.fingerprint(format)))
    }

    /// Neither side has locations or aliases, and the earlier one takes the later one's names.
    pub fn diff_at(&self, offset: u32) -> Option<FunctionDiff> {
        let function = self.function_at(offset)?;
        let [(old_title, old), (new_title, new)] = self.versions(function)?;
        let (before, after) = with_common_names((Some(&self.document), &old), (Some(&self.document), &new));
        Some(FunctionDiff {
            name: self.items[function].name.clone(),
            before: Version { title: old_title, text: before },
            after: Version { title: new_title, text: after },
        })
    }

    /// The name of the same function in the nearest dump that holds it. Outside a function, the adjacent dump's header.
    pub fn step(&self, offset: u32, step: Step) -> Option<Span> {
        if let Some(function) = self.function_at(offset) {
            let Links { previous, next, .. } = self.lineage.links[function];
            return Some(self.items[if step == Step::Next { next } else { previous }.expand()?.index()].name_span);
        }
        let started = self.dumps.partition_point(|dump| dump.span.start <= offset);
        Some(self.dumps.get(if step == Step::Next { started } else { started.checked_sub(2)? })?.header_span)
    }

    fn function_at(&self, offset: u32) -> Option<usize> {
        let text = self.document.text();
        // A function's first line counts from its indentation on.
        let line = text.byte_to_line(offset as usize);
        let starts_by = |item: &OutlineItem| text.byte_to_line(item.span.start as usize) <= line;
        let last = self.items.partition_point(starts_by).checked_sub(1);
        let mut around = successors(last, |&index| self.items[index].parent);
        around.find(|&index| self.items[index].kind == OutlineKind::Function && offset <= self.items[index].span.end)
    }

    /// The function in its previous dump and in this one, with their titles.
    fn versions(&self, function: usize) -> Option<[(String, NormalForm); 2]> {
        Some([self.lineage.links[function].compared.expand()?.index(), function].map(|item| {
            let place = self.dumps.partition_point(|dump| dump.items.end <= item);
            let (dump, outer) = (&self.dumps[place], self.lineage.outer_dumps[place]);
            let outer = outer.map(|outer| &self.dumps[outer as usize].header.pass);
            let aliases = Aliases::in_document(&self.document, dump.span);
            let form = NormalForm::in_document(&self.document, self.items[item].span, &[], &aliases);
            (dump.header.pass.title_within(outer), form)
        }))
    }
}

impl Dump {
    /// `items` is the outline of the whole file.
    fn read(body: BodyRef, items: &[OutlineItem]) -> Dump {
        let (document, span) = (body.document, body.span());
        let header_span = Span::new(span.start, line_content(document, span.start).end.max(span.start));
        let read = document.language().log_format().and_then(|format| format.header(&document.slice(header_span)));
        let header = read.map(|(_, header)| header).unwrap_or_default();
        let before = |offset: u32| items.partition_point(|item| item.span.start < offset);
        let own = before(span.start)..before(span.end);
        let root = body.operations().get(0).map(|op| body.operation_span(op));
        let has_root = items[own.clone()].first().zip(root).is_some_and(|(item, root)| item.span.covers(root));
        Dump {
            span,
            header_span,
            title: header.pass.title(),
            header,
            items: own,
            is_whole: has_root && !body.is_garbled(),
        }
    }
}

fn trace(document: &Document, dumps: &[Dump], items: &[OutlineItem]) -> Lineage {
    let mut names = Names::default();
    let shapes = Vec::from_iter(items.iter().enumerate().map(|(index, item)| Shape {
        parent_distance: item.parent.map_or(0, |parent| index - parent) as u32,
        ..shape(document, item, &mut names)
    }));
    let may_be_outer = document.language().log_format().is_some_and(|format| format.habits().dumps_outer_passes);
    let frames = dumps.iter().map(|Dump { header, items, is_whole, .. }| Frame {
        pass: &header.pass,
        items: items.clone(),
        subject: [&header.subject.operation, &header.subject.symbol].map(|it| it.as_ref().map(|it| names.name(it))),
        is_whole: *is_whole,
        may_be_outer,
    });
    Lineage::trace(&Vec::from_iter(frames), &shapes)
}

fn shape(document: &Document, item: &OutlineItem, names: &mut Names) -> Shape {
    let body = document.body_at(item.name_span.start);
    let operation = body.operation_at(item.name_span.start).map_or("", |op| body.operation_name(op));
    let kind = match item.kind {
        _ if operation == "builtin.module" => SymbolKind::Module,
        OutlineKind::Module => SymbolKind::Container,
        OutlineKind::Function => SymbolKind::Function,
        _ => SymbolKind::Global,
    };
    Shape::new(names, operation, Some(&item.name), item.detail.as_deref().unwrap_or_default(), kind)
}

#[cfg(test)]
mod tests;
