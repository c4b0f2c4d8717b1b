//! Brings a [`Log`] up to date after an edit, with as little reading as that allows.

use ir_analyzer_ir::lines::line_span;
use ir_analyzer_ir::{Change, Document, SectionKind};
use ir_analyzer_syntax::Span;

use super::{Dump, Log};
use crate::outline::move_items;

impl Log {
    /// Makes this the log of `document`, another version of its file. Returns how many symbols it had to look at.
    pub fn follow(&mut self, document: &Document) -> usize {
        let reparsed = document.reparsed_since(&self.document);
        // The usual edit stays inside a function, so the symbols and their links only move.
        let keeps_symbols = document.replaced_since(&self.document).is_some();
        let touched = keeps_symbols.then(|| move_items(&mut self.items, document, reparsed)).flatten();
        let places = Vec::from_iter(self.dumps.iter().map(|dump| untouched(dump, reparsed)));
        if let Some(touched) = touched
            && self.move_dumps(document, &places)
        {
            self.forget_fingerprints(document, &touched, reparsed);
            self.document = document.clone();
            return touched.len();
        }
        let old = std::mem::replace(self, Log::of(document));
        for (dump, span) in old.dumps.iter().zip(places).filter_map(|(dump, span)| Some((dump, span?))) {
            let same = self.dumps.get(self.dumps.partition_point(|new| new.span.start < span.start));
            if let Some(same) = same.filter(|new| new.span == span && new.items.len() == dump.items.len()) {
                self.fingerprints[same.items.clone()].copy_from_slice(&old.fingerprints[dump.items.clone()]);
            }
        }
        self.items.len()
    }

    /// `places` has the new span of each dump that the edit spared. False if another differs in more than its span.
    fn move_dumps(&mut self, document: &Document, places: &[Option<Span>]) -> bool {
        let sections = document.sections().iter().filter(|section| section.kind == SectionKind::Dump);
        self.dumps.iter_mut().zip(places).zip(sections).all(|((dump, place), section)| {
            if let Some(span) = *place {
                (dump.span, dump.header_span) = (span, dump.header_span.minus(dump.span.start).plus(span.start));
                return true;
            }
            let new = Dump::read(document.body(section.body), &self.items);
            (dump.span, dump.header_span) = (new.span, new.header_span);
            *dump == new
        })
    }

    fn forget_fingerprints(&mut self, document: &Document, touched: &[usize], reparsed: Change) {
        if self.dumps.is_empty() {
            return;
        }
        touched.iter().for_each(|&item| self.fingerprints[item] = None);
        // A fingerprint also rests on the column where its item starts, and on the aliases of its dump.
        let before = |offset: u32| self.items.partition_point(|item| item.span.start < offset);
        self.fingerprints[before(reparsed.new_end)..before(line_span(document, reparsed.new_end).end)].fill(None);
        let span = Span::new(reparsed.start, reparsed.new_end);
        for alias in document.alias_definitions(span).filter(|_| !span.is_empty()) {
            let dump = self.dumps.get(self.dumps.partition_point(|dump| dump.span.end <= alias.span.start));
            dump.into_iter().for_each(|dump| self.fingerprints[dump.items.clone()].fill(None));
        }
    }
}

/// Where the dump now is, unless the change reaches it or the header that ends it.
fn untouched(dump: &Dump, reparsed: Change) -> Option<Span> {
    reparsed.shift(dump.span).filter(|_| !dump.span.meets(Span::new(reparsed.start, reparsed.old_end)))
}
