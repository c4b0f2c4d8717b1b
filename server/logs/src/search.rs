//! Finds the first dump that shows something.

use std::sync::atomic::{AtomicBool, Ordering};

use ir_analyzer_syntax::Span;
use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::{DumpId, DumpText, Error, ItemId, Log, SymbolId};

pub struct Finding {
    pub dump: DumpId,
    pub text: DumpText,
    /// In `text`.
    pub span: Span,
    /// That of an error.
    pub message: Option<String>,
}

impl Log {
    /// With `symbol`, only the text of that one counts.
    pub fn first_with_text(
        &self,
        wanted: &str,
        symbol: Option<SymbolId>,
        cancel: &AtomicBool,
    ) -> Result<Option<Finding>, Error> {
        let wanted = wanted.replace("\r\n", "\n");
        let finder = memmem::Finder::new(&wanted);
        self.first(symbol, cancel, |_, text, within| {
            let distance = finder.find(&text.text.as_bytes()[within.range()])?;
            let start = within.start + distance as u32;
            Some((Span::new(start, start + wanted.len() as u32), None))
        })
    }

    /// The first whose IR is invalid, or whose pass failed. A damaged dump is not the compiler's error, and is passed over.
    pub fn first_with_error(&self, symbol: Option<SymbolId>, cancel: &AtomicBool) -> Result<Option<Finding>, Error> {
        self.first(symbol, cancel, |dump, text, within| {
            let is_ir = |item: ItemId| self[item].is_whole_ir();
            let is_readable = self[dump].items().len() > 0 && self[dump].items().all(is_ir);
            let diagnostics = is_readable.then(|| self.parse(dump, &text.text).diagnostics());
            let error =
                diagnostics.into_iter().flatten().find(|it| it.code.is_error() && within.touches(it.span.start));
            let header = Span::new(0, text.text.find('\n').unwrap_or(0) as u32);
            let failure = self[dump].pass.has_failed.then(|| (header, Some("the pass failed".to_owned())));
            error.map(|error| (error.span, Some(error.message))).or(failure)
        })
    }

    fn first(
        &self,
        symbol: Option<SymbolId>,
        cancel: &AtomicBool,
        look: impl Fn(DumpId, &DumpText, Span) -> Option<(Span, Option<String>)>,
    ) -> Result<Option<Finding>, Error> {
        let places: Vec<_> = match symbol {
            Some(symbol) => self.occurrences(symbol).map(|item| (self[item].dump, Some(item))).collect(),
            None => self.dumps().map(|dump| (dump, None)).collect(),
        };
        let mut seen = FxHashSet::default();
        for (dump, item) in places {
            if cancel.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
            if !seen.insert((self[dump].hash, self[dump].pass.has_failed)) {
                continue;
            }
            let text = match self.text(dump) {
                Err(Error::DumpTooLarge) => continue,
                text => text?,
            };
            let body = Span::new((text.text.len() - text.body().len()) as u32, text.text.len() as u32);
            if let Some((span, message)) = look(dump, &text, item.map_or(body, |item| text.span_of(&self[item]))) {
                return Ok(Some(Finding { dump, text, span, message }));
            }
        }
        Ok(None)
    }
}
