//! A function in one dump: parsing it without the rest, and finding where its operations stand in the dump's text.

use std::rc::Rc;

use ir_analyzer_ir::log::{Extent, lines_with_starts};
use ir_analyzer_ir::{BodyId, Document, Operation};
use ir_analyzer_syntax::Span;
use memchr::{memchr, memchr_iter, memrchr};

use super::lineage::Lineage;
use super::version::{NodeId, Version, hash};
use super::{Counterpart, first_line};
use crate::{DumpText, ItemId, Log};

/// Some functions of one dump, parsed.
pub(super) struct Parsed {
    pub items: Vec<ItemId>,
    pub version: Rc<Version>,
    text: DumpText,
    /// Where each piece that was parsed starts: in the document, and in the dump's text.
    pieces: Vec<(u32, u32)>,
}

/// The counterparts in one dump.
#[derive(Clone)]
pub(super) struct View {
    pub item: ItemId,
    /// It may have been parsed from another dump with the same code.
    pub version: Rc<Version>,
    pub lineage: Lineage,
    pub counterparts: Vec<Counterpart>,
    marks: Rc<Marks>,
}

/// Where the counterparts stand in any printing of the same code.
struct Marks {
    line_count: usize,
    each: Vec<Mark>,
}

struct Mark {
    /// From the function's first.
    line: usize,
    /// These count from the end of the indentation.
    start: u32,
    name: Span,
    /// Of the line up to the end of the name.
    hash: u64,
}

impl Parsed {
    /// `text` is that of the dump that holds `items`. `None` if the parser finds no operation where one of them stands.
    pub fn of(log: &Log, items: &[ItemId], text: DumpText) -> Option<Parsed> {
        let dump = log[items[0]].dump;
        let mut around: Vec<ItemId> = items.iter().flat_map(|&item| log.outward(item).skip(1)).collect();
        around.sort_unstable();
        let is_around = |item: ItemId| around.binary_search(&item).is_ok();
        let is_left_out =
            |&item: &ItemId| !is_around(item) && !items.contains(&item) && log.parent(item).is_none_or(is_around);
        let (mut code, mut pieces, mut start) = (String::new(), Vec::new(), 0);
        let end = Span::empty_at(text.text.len() as u32);
        for hole in log[dump].items().filter(is_left_out).map(|item| text.span_of(&log[item])).chain([end]) {
            pieces.push((code.len() as u32, start));
            code += text.text.get(start as usize..hole.start as usize)?;
            start = hole.end;
        }
        let document = log.parse(dump, &code);
        let function = |&item: &ItemId| {
            let span = text.span_of(&log[item]);
            let start = translate(&pieces, span.start, |&(to, from)| (from, to));
            operation_in(&document, Span::new(start, start + span.len()), log[item].extent)
        };
        let functions = items.iter().map(function).collect::<Option<Vec<_>>>()?;
        Some(Parsed { items: items.to_vec(), version: Rc::new(Version::of(document, &functions)), text, pieces })
    }

    /// Where an offset of the dump's text lies in the document.
    pub fn offset_in_document(&self, offset: u32) -> u32 {
        translate(&self.pieces, offset, |&(to, from)| (from, to))
    }

    /// `nodes` are in the order of the text.
    pub fn counterparts(&self, nodes: &[NodeId]) -> Vec<Counterpart> {
        let in_dump = |offset: u32| translate(&self.pieces, offset, |&piece| piece);
        let place = |&id: &NodeId| {
            let (name, start) = (self.version.name_span(id), self.version.header_span(id).start);
            (in_dump(start), Span::new(in_dump(name.start), in_dump(name.start) + name.len()))
        };
        counterparts(&self.text, &self.version, nodes, nodes.iter().map(place).collect())
    }

    /// Of its first function.
    pub fn view(&self, log: &Log, lineage: Lineage) -> View {
        let (item, counterparts) = (self.items[0], self.counterparts(&lineage.members));
        let marks = Marks::of(&self.text, self.text.span_of(&log[item]), &counterparts);
        View { item, version: self.version.clone(), lineage, counterparts, marks: Rc::new(marks) }
    }
}

impl View {
    pub fn members(&self) -> &[NodeId] {
        &self.lineage.members
    }

    /// The same view of `item`, which has the same code and lies in `text`. `None` if that is laid out otherwise.
    pub fn carried_to(&self, log: &Log, item: ItemId, text: &DumpText) -> Option<View> {
        let span = text.span_of(&log[item]);
        let own = text.text.get(span.range()).filter(|own| line_count(own) == self.marks.line_count)?;
        let mut lines = lines_with_starts(own).enumerate().peekable();
        let place = |mark: &Mark| {
            while lines.next_if(|&(number, _)| number < mark.line).is_some() {}
            let &(_, (start, line)) = lines.peek()?;
            let code = line.trim_ascii_start();
            let start = span.start + (start + line.len() - code.len()) as u32;
            let fits = hash(code.get(..mark.name.end as usize)?) == mark.hash;
            fits.then(|| (start + mark.start, mark.name.plus(start)))
        };
        let places = self.marks.each.iter().map(place).collect::<Option<Vec<_>>>()?;
        Some(View {
            counterparts: counterparts(text, &self.version, self.members(), places),
            ..self.without_counterparts(item)
        })
    }

    /// The same view of `item`, for one that has no counterparts to place.
    pub fn without_counterparts(&self, item: ItemId) -> View {
        let (version, lineage, marks) = (self.version.clone(), self.lineage.clone(), self.marks.clone());
        View { item, version, lineage, counterparts: Vec::new(), marks }
    }
}

impl Marks {
    fn of(text: &DumpText, function: Span, counterparts: &[Counterpart]) -> Marks {
        let (mut line, mut counted) = (0, function.start as usize);
        let mark = |counterpart: &Counterpart| {
            let start = (counterpart.span.start as usize).max(counted);
            line += line_count(&text.text[counted..start]);
            counted = start;
            let line_start = memrchr(b'\n', &text.text.as_bytes()[..start]).map_or(0, |at| at + 1);
            let head = text.text[line_start..start.max(counterpart.name.end as usize)].trim_ascii_start();
            let name_end = head.len() as u32;
            let before_name = counterpart.name.end.saturating_sub(counterpart.span.start);
            let name = Span::new(name_end.saturating_sub(counterpart.name.len()), name_end);
            Mark { line, start: name_end.saturating_sub(before_name), name, hash: hash(head) }
        };
        Marks { each: counterparts.iter().map(mark).collect(), line_count: line_count(&text.text[function.range()]) }
    }
}

/// `places` has the start and the name of each of `nodes`.
fn counterparts(text: &DumpText, version: &Version, nodes: &[NodeId], places: Vec<(u32, Span)>) -> Vec<Counterpart> {
    let positions = text.positions_in_log(places.iter().map(|(_, name)| name.start));
    let counterpart = |((&(start, name), position), &id): ((&(u32, Span), [usize; 2]), &NodeId)| {
        let rest = &text.text[start as usize..];
        let line = rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())].trim_ascii_end();
        Counterpart {
            span: Span::new(start, start + line.len() as u32),
            name,
            position,
            text: first_line(line),
            is_constant: version[id].form.is_constant,
        }
    };
    places.iter().zip(positions).zip(nodes).map(counterpart).collect()
}

fn operation_in(document: &Document, span: Span, extent: Extent) -> Option<(BodyId, Operation)> {
    // The blocks of a loop have no header. The parser makes one up, which stands before them.
    if extent == Extent::Part {
        let excerpt = document.bodies().find(|body| body.is_excerpt())?;
        return excerpt.owner().map(|(body, op)| (body.id, op));
    }
    let body = document.body_at(span.start);
    Some((body.id, body.operations_in(span).find(|&op| !body[op].is_implied)?))
}

/// Moves `offset` from one text to the other. `starts` gives where a piece starts in each.
fn translate(pieces: &[(u32, u32)], offset: u32, starts: fn(&(u32, u32)) -> (u32, u32)) -> u32 {
    let (from, to) = starts(&pieces[pieces.partition_point(|piece| starts(piece).0 <= offset) - 1]);
    offset - from + to
}

fn line_count(text: &str) -> usize {
    memchr_iter(b'\n', text.as_bytes()).count()
}
