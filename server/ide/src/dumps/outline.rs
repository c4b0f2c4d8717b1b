//! The outline of a log: an item for each pass, which says whether that changed anything.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use cranelift_entity::EntityRef;
use ir_analyzer_ir::lines::line_start;
use ir_analyzer_logs::lineage::Step;
use ir_analyzer_logs::{Aliases, Change, Fingerprint, Hole, NormalForm};
use ir_analyzer_syntax::Span;
use rustc_hash::FxHashMap;

use super::{Dump, Log};
use crate::OutlineKind;

/// Like an [`crate::OutlineItem`], but it borrows its text: a log has tens of thousands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineRow<'a> {
    pub name: &'a str,
    pub detail: Option<Cow<'a, str>>,
    pub kind: OutlineKind,
    pub span: Span,
    pub name_span: Span,
    /// The place in the list of the row that holds this one.
    pub parent: Option<usize>,
}

impl Log {
    /// The outline, with the symbols of each dump under a row for its pass.
    pub fn outline(&mut self) -> Vec<OutlineRow<'_>> {
        self.take_fingerprints();
        let (mut rows, mut copied) = (Vec::with_capacity(self.items.len() + self.dumps.len()), 0);
        for dump in &self.dumps {
            self.add_rows(&mut rows, copied..dump.items.start, None);
            let pass = rows.len();
            rows.push(self.pass_row(dump));
            self.add_rows(&mut rows, dump.items.clone(), Some(pass));
            copied = dump.items.end;
        }
        self.add_rows(&mut rows, copied..self.items.len(), None);
        rows
    }

    fn add_rows<'a>(&'a self, rows: &mut Vec<OutlineRow<'a>>, items: Range<usize>, pass: Option<usize>) {
        let shift = rows.len() - items.start;
        rows.extend(self.items[items].iter().map(|item| OutlineRow {
            name: item.source_name.as_deref().unwrap_or(&item.name),
            detail: item.detail.as_deref().map(Cow::from),
            kind: item.kind,
            span: item.span,
            name_span: item.name_span,
            parent: item.parent.map(|at| at + shift).or(pass),
        }));
    }

    fn pass_row<'a>(&'a self, dump: &'a Dump) -> OutlineRow<'a> {
        let (items, is_idle) = (&self.items[dump.items.clone()], self.changed_nothing(dump));
        let function = items.first().filter(|root| root.kind == OutlineKind::Function).map(|it| &it.name[..]);
        // The section ends where the next header starts, and a cursor there is not in this one.
        let end = items.iter().map(|item| item.span.end).fold((dump.span.end - 1).max(dump.header_span.end), u32::max);
        OutlineRow {
            name: &dump.title,
            detail: match function {
                Some(name) if is_idle => Some(["unchanged · ", name].concat().into()),
                _ => function.or(is_idle.then_some("unchanged")).map(Cow::from),
            },
            kind: if is_idle { OutlineKind::IdlePass } else { OutlineKind::Pass },
            span: Span::new(dump.header_span.start, end),
            name_span: dump.header_span,
            parent: None,
        }
    }

    /// Those that are missing. Each is of an item without the items in it, since those may have been dumped on their own
    /// in between.
    fn take_fingerprints(&mut self) {
        let document = &self.document;
        let Some(format) = document.language().log_format() else { return };
        // Most passes leave most text as it was, and hashing that is far quicker than lexing it.
        let mut known: FxHashMap<(u64, u64, u32), Fingerprint> = FxHashMap::default();
        let hasher = RandomState::new();
        let text_hash = |span: Span| hasher.hash_one(document.slice(span));
        for dump in &self.dumps {
            let (items, fingerprints) = (&self.items[dump.items.clone()], &mut self.fingerprints[dump.items.clone()]);
            if fingerprints.iter().all(Option::is_some) {
                continue;
            }
            let mut children = Vec::from_iter(items.iter().map(|_| Vec::new()));
            for (item, parent) in
                items.iter().filter_map(|item| Some((item, item.parent?.checked_sub(dump.items.start)?)))
            {
                children[parent].push(Hole { span: item.span, name: &item.name });
            }
            let definitions = document.alias_definitions(dump.span).filter(|it| dump.span.contains(it.span.start));
            let alias_text = hasher.hash_one(Vec::from_iter(definitions.map(|definition| text_hash(definition.span))));
            let aliases = LazyCell::new(|| Aliases::in_document(document, dump.span));
            for ((item, children), fingerprint) in items.iter().zip(&children).zip(fingerprints) {
                let key =
                    || (alias_text, text_hash(item.span), item.span.start - line_start(document, item.span.start));
                let compute = || NormalForm::in_document(document, item.span, children, &aliases).fingerprint(format);
                fingerprint.get_or_insert_with(|| *known.entry(key()).or_insert_with(compute));
            }
        }
    }

    fn changed_nothing(&self, dump: &Dump) -> bool {
        let other_side = Step::across(&dump.header.pass);
        let is_same = |index: usize| {
            let other =
                self.lineage.links[index].towards(other_side).and_then(|other| self.fingerprints[other.index()]);
            other.zip(self.fingerprints[index]).is_some_and(|(other, own)| other.change_to(own) == Change::Nothing)
        };
        dump.is_whole && !dump.header.pass.has_failed && dump.items.clone().all(is_same)
    }
}
