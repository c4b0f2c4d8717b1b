//! Finds the dumps nearest to one that show a symbol or what holds it, and parses each of them once.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ir_analyzer_ir::log::SymbolKind;
use ir_analyzer_ir::standalone::{Dumped, MadeUpHolder};
use ir_analyzer_ir::{BodyId, Document, Operation};
use ir_analyzer_syntax::MAX_NESTING;
use rustc_hash::FxHashMap;

use crate::{DumpId, DumpText, Error, ItemId, Log, SymbolId};

pub(super) struct Sources<'a> {
    pub log: &'a Log,
    /// The dump that the test is made of.
    pub own: DumpId,
    parsed: RefCell<FxHashMap<DumpId, Rc<Parsed>>>,
    by_name: OnceCell<FxHashMap<&'a str, Vec<SymbolId>>>,
}

pub(super) struct Parsed {
    text: DumpText,
    pub document: Document,
}

/// An item as an operation.
pub(super) struct Found {
    pub dump: DumpId,
    parsed: Rc<Parsed>,
    body: BodyId,
    op: Operation,
}

/// What is known of a holder of symbols.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a> {
    pub operation: Option<&'a str>,
    pub symbol: Option<SymbolId>,
}

impl Found {
    pub fn dumped(&self) -> Dumped<'_> {
        (self.parsed.document.body(self.body), self.op)
    }
}

impl<'a> Sources<'a> {
    pub fn new(log: &'a Log, own: DumpId) -> Sources<'a> {
        Sources { log, own, parsed: RefCell::default(), by_name: OnceCell::new() }
    }

    pub fn parse(&self, dump: DumpId) -> Result<Rc<Parsed>, Error> {
        if let Some(parsed) = self.parsed.borrow().get(&dump) {
            return Ok(parsed.clone());
        }
        let text = self.log.text(dump)?;
        let parsed = Rc::new(Parsed { document: self.log.parse(dump, &text.text), text });
        self.parsed.borrow_mut().insert(dump, parsed.clone());
        Ok(parsed)
    }

    /// `None` if its dump cannot be read, or if it is a module that is no operation.
    pub fn find(&self, item: ItemId) -> Option<Found> {
        let dump = Some(self.log[item].dump).filter(|_| self.log.kind(item) != SymbolKind::Program)?;
        let parsed = self.parse(dump).ok()?;
        let span = parsed.text.span_of(&self.log[item]);
        let body = parsed.document.body_at(span.start);
        let (body, op) = if body.is_excerpt() { body.owner()? } else { (body, body.operations_in(span).next()?) };
        Some(Found { dump, body: body.id, op, parsed: parsed.clone() })
    }

    /// The last whole item of the same symbol up to the own dump, and then the first after it.
    pub fn nearest(&self, symbol: SymbolId, is_wanted: impl Fn(ItemId) -> bool) -> impl Iterator<Item = ItemId> {
        let log = self.log;
        let is_usable = |&item: &ItemId| log[item].is_whole_ir();
        let (mut earlier, mut later) = (None, None);
        for item in log.occurrences(symbol).filter(is_usable).filter(|&item| is_wanted(item)) {
            if log[item].dump > self.own {
                later = Some(item);
                break;
            }
            earlier = Some(item);
        }
        earlier.into_iter().chain(later)
    }

    /// The items of the same symbol that show what holds it, the nearest first.
    pub fn held(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        let symbol = self.log.links(item).symbol.expand();
        symbol.into_iter().flat_map(|symbol| self.nearest(symbol, |other| self.log.parent(other).is_some()))
    }

    /// The operations around `item`, the outermost first. Each is from the nearest dump that shows it.
    pub fn holders(&self, item: ItemId) -> Vec<ItemId> {
        let log = self.log;
        let outward = std::iter::successors(self.holder(item), |&inner| self.holder(inner));
        // Two dumps may nest the same symbols in opposite ways.
        let operations = outward.take(MAX_NESTING as usize).filter(|&it| log.kind(it) != SymbolKind::Program);
        let mut holders = Vec::from_iter(operations);
        holders.reverse();
        holders
    }

    pub fn holder(&self, item: ItemId) -> Option<ItemId> {
        let log = self.log;
        if let Some(parent) = log.parent(item).filter(|_| log[item].dump == self.own) {
            return Some(parent);
        }
        let parent = log.parent(item).or_else(|| log.parent(self.held(item).next()?))?;
        let is_alike = |other: ItemId| log.operation(other) == log.operation(parent);
        let nearest = log.links(parent).symbol.expand().and_then(|symbol| self.nearest(symbol, is_alike).next());
        nearest.or(Some(parent))
    }

    pub fn scope(&self, holder: ItemId) -> Scope<'a> {
        Scope { operation: Some(self.log.operation(holder)), symbol: self.log.links(holder).symbol.expand() }
    }

    pub fn made_up_holders(&self, outermost: ItemId) -> Vec<MadeUpHolder> {
        let spelling = self.log[self.own].language.spelling();
        self.find(outermost).map(|found| spelling.made_up_holders(found.dumped())).unwrap_or_default()
    }

    /// The other dumps of the whole program that holds `item`, the nearest first.
    pub fn programs(&self, item: ItemId) -> Vec<Rc<Parsed>> {
        let log = self.log;
        let is_program = |&item: &ItemId| log.kind(item) == SymbolKind::Program;
        // A function that a pass has made may be in no dump of its module.
        let last_program = || {
            log.dumps().take(self.own.as_u32() as usize).rev().find_map(|it| log[it].items().next().filter(is_program))
        };
        let program = self.holder(item).or_else(last_program).filter(is_program);
        let nearest =
            program.and_then(|it| log.links(it).symbol.expand()).into_iter().flat_map(|it| self.nearest(it, |_| true));
        let is_own_whole = log.parent(item).is_some();
        nearest.filter(|_| !is_own_whole).filter_map(|program| self.parse(log[program].dump).ok()).collect()
    }

    /// The items with that `name` which `holder` may hold, the best first. If the log does not show where a symbol stands, it may
    /// stand in the innermost holder.
    pub fn candidates(&self, name: &str, holder: Scope, is_innermost: bool) -> Vec<ItemId> {
        let log = self.log;
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<&str, Vec<SymbolId>> = FxHashMap::default();
            for (symbol, first) in log.symbols() {
                by_name.entry(log.name(first)).or_default().push(symbol);
            }
            by_name
        });
        let fits = |&symbol: &SymbolId| {
            let Some(own) = log.occurrences(symbol).find_map(|item| log.parent(item)).map(|it| self.scope(it)) else {
                return is_innermost;
            };
            match own.symbol.zip(holder.symbol) {
                Some((own, wanted)) => own == wanted,
                None => is_innermost && holder.operation.is_none_or(|wanted| own.operation == Some(wanted)),
            }
        };
        let symbols = by_name.get(name).into_iter().flatten().copied().filter(fits);
        let mut items = Vec::from_iter(symbols.flat_map(|symbol| self.nearest(symbol, |_| true)));
        items.sort_by_key(|&item| (log[item].dump > self.own, log[item].dump.as_u32().abs_diff(self.own.as_u32())));
        items
    }
}
